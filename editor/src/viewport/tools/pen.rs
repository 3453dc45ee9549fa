//! What a tool draws with: lines, translucent polygons and handle dots, placed in the world.

use std::f32::consts::TAU;

use dh_engine::Game;
use glam::Vec3;
use halcyon::{Color, Style, Theme, Ui};

use super::lifecycle::lend;
use super::{Stroke, readout};
use crate::editor::Editor;
use crate::viewport::manipulators::HIGHLIGHT;
use crate::viewport::markers::{Lens, Lines, Offcuts};

/// A dot's radius in pixels, at rest and lit.
const DOT: (f32, f32) = (4.0, 5.5);
const CIRCLE_SIDES: usize = 48;

/// All that it draws lies over the picture, and nothing in the world hides it.
pub(crate) struct Pen<'a, 'p> {
    lines: Lines<'a, 'p>,
    offcuts: &'a mut Offcuts,
    /// The colour of a hovered or held handle.
    pub highlight: Color,
}

impl<'p> Pen<'_, 'p> {
    pub(crate) fn theme(&self) -> &'p Theme {
        self.lines.painter.theme()
    }

    /// The points of a circle, for [`Self::outline`] or [`Self::polygon`].
    pub(crate) fn circle(
        centre: Vec3,
        normal: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = Vec3> + Clone {
        let (across, up) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        (0..CIRCLE_SIDES).map(move |side| {
            let (sine, cosine) = (side as f32 / CIRCLE_SIDES as f32 * TAU).sin_cos();
            centre + (across * cosine + up * sine) * radius
        })
    }

    pub(crate) fn line(&mut self, from: Vec3, to: Vec3, stroke: Stroke) {
        self.lines.stroke = stroke;
        self.lines.line(from, to);
    }

    /// A line through some points.
    pub(crate) fn path(&mut self, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        let mut last = None;
        for point in points {
            if let Some(last) = last.replace(point) {
                self.line(last, point, stroke);
            }
        }
    }

    /// The same, and back to the first.
    pub(crate) fn outline(&mut self, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        let mut points = points.into_iter().peekable();
        let first = points.peek().copied();
        self.path(points.chain(first), stroke);
    }

    /// Fills a flat, convex polygon.
    pub(crate) fn polygon(&mut self, points: impl IntoIterator<Item = Vec3>, color: Color) {
        self.lines.polygon(points, color, self.offcuts);
    }

    /// A rectangle of the screen that is being dragged out.
    pub(crate) fn rectangle(&mut self, rect: halcyon::Rect) {
        crate::viewport::picking::paint_rectangle(self.lines.painter, rect);
    }

    /// A handle of one size on the screen. It is lit while it is hovered or held.
    pub(crate) fn dot(&mut self, point: Vec3, color: Color, is_lit: bool) {
        let lens = self.lines.lens;
        let Some(pixel) = lens.project(point).filter(|it| lens.rect.contains(*it)) else {
            return;
        };
        let (radius, color) = match is_lit {
            true => (DOT.1, self.highlight),
            false => (DOT.0, color),
        };
        let painter = &mut *self.lines.painter;
        painter.circle(pixel, radius + 1.25, Color::BLACK.with_alpha(0.7));
        painter.circle(pixel, radius, color);
    }
}

/// Has the tool draw, and shows its readout.
pub(crate) fn draw(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    lend(editor, game, |tool, cx| {
        let mut offcuts = std::mem::take(&mut cx.editor.tools.offcuts);
        let lens = Lens::of(cx.game);
        (ui.keyed("tool")).canvas(Style::new().at(lens.rect), |painter| {
            let mut pen = Pen {
                lines: Lines::new(painter, lens),
                offcuts: &mut offcuts,
                highlight: cx.game.preferences.color(&HIGHLIGHT).with_alpha(1.0),
            };
            tool.draw(&mut pen, cx);
        });
        cx.editor.tools.offcuts = offcuts;
        readout::of_tool(ui, tool, cx);
    });
}
