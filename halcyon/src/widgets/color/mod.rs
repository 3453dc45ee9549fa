//! A colour as a swatch and three numbers, and the picker that the swatch raises.

mod hsv;
mod picker;

pub use picker::ColorPicker;

use crate::color::encode;
use crate::{
    Color, EditResponse, Painter, Popover, Rect, Role, ScalarCell, Sense, Style, Ui, Vec2, Widget,
};
use hsv::{Hex, decode};

const CHECKER: f32 = 5.0;

/// A swatch that raises a [`ColorPicker`], and a [`ScalarCell`] each for red, green and blue.
///
/// The cells show sRGB from 0 to 1. An edit to one leaves the others exactly as given.
#[must_use = "show it with `ui.add`"]
pub struct ColorRow<'a> {
    label: &'a str,
    color: Color,
    has_alpha: bool,
    has_cells: bool,
    linear: bool,
    mixed: bool,
}

impl<'a> ColorRow<'a> {
    /// A row whose swatch is labelled `label`, and whose cells add R, G or B, as in "Tint R".
    pub fn new(label: &'a str, color: Color) -> Self {
        Self {
            label,
            color,
            has_alpha: false,
            has_cells: true,
            linear: false,
            mixed: false,
        }
    }

    /// Lets the picker set the opacity.
    pub fn with_alpha(mut self) -> Self {
        self.has_alpha = true;
        self
    }

    /// Shows the swatch alone.
    pub fn bare(mut self) -> Self {
        self.has_cells = false;
        self
    }

    /// Shows linear light in the cells, which may then go above 1.
    pub fn linear(mut self) -> Self {
        self.linear = true;
        self
    }

    /// With `true`, the cells show dashes, for a selection whose members disagree.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    fn show_swatch(&self, ui: &mut Ui) -> EditResponse<Color> {
        let style = Style::new().size(Vec2::splat(ui.theme().control_height));
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        let mut edit = EditResponse::new(response);
        let picker = ColorPicker::new(self.color).with_alpha(self.has_alpha);
        let picked = Popover::new(&response, "Colour picker").show(&mut node, |ui| ui.add(picker));
        if let Some(picked) = picked {
            edit.adopt(picked, |color: Color| color);
        }
        let color = edit.changed().unwrap_or(self.color);
        node.set_label(self.label);
        node.set_value(format_args!("{}", Hex(color, self.has_alpha)));
        let look = (
            color,
            response.hovered(),
            picked.is_some() || response.focus_visible(),
        );
        node.paint(look, |painter, &(color, hovered, active)| {
            let (theme, rect) = (painter.theme(), painter.rect());
            paint_swatch(painter, rect, color);
            let border = match (active, hovered) {
                (true, _) => theme.accent,
                (false, true) => theme.dim,
                (false, false) => theme.line,
            };
            painter.border(rect, theme.radius, 1.0, border);
        });
        edit
    }

    fn show_cell(&self, ui: &mut Ui, axis: usize, label: &str, edit: &mut EditResponse<Color>) {
        let Color {
            red,
            green,
            blue,
            alpha,
        } = edit.changed().unwrap_or(self.color);
        let channels = [red, green, blue];
        let (shown, most) = match self.linear {
            true => (channels[axis], f32::MAX),
            false => (encode(channels[axis]), 1.0),
        };
        let cell = ScalarCell::new(shown)
            .letter(["R", "G", "B"][axis], ui.theme().axes[axis])
            .label(label)
            .range(0.0..=most.into())
            .mixed(self.mixed);
        edit.adopt(ui.add(cell), |number: f64| {
            let mut channels = channels;
            channels[axis] = if self.linear {
                number as f32
            } else {
                decode(number as f32)
            };
            Color::linear(channels[0], channels[1], channels[2], alpha)
        });
    }
}

impl Widget for ColorRow<'_> {
    type Response = EditResponse<Color>;

    fn show(self, ui: &mut Ui) -> EditResponse<Color> {
        let style = Style::row()
            .grow(f32::from(self.has_cells && ui.is_in_row()))
            .gap(4.0);
        let mut node = ui.node(Role::Group, style, Sense::NONE);
        let mut edit = self.show_swatch(&mut node);
        if self.has_cells {
            node.with_state(|ui, label: &mut String| {
                for (axis, letter) in [" R", " G", " B"].into_iter().enumerate() {
                    self.label.clone_into(label);
                    label.push_str(letter);
                    self.show_cell(ui, axis, label, &mut edit);
                }
            });
        }
        edit
    }
}

fn paint_swatch(painter: &mut Painter, rect: Rect, color: Color) {
    let radius = painter.theme().radius;
    if color.alpha < 1.0 {
        paint_checker(painter, rect.inset(1.0));
    }
    painter.fill(rect, radius, color);
}

/// The ground that shows how much a colour lets through.
fn paint_checker(painter: &mut Painter, rect: Rect) {
    painter.fill(rect, 0.0, Color::hex(0x999999));
    let counts = (rect.size() / CHECKER).ceil().as_uvec2();
    for row in 0..counts.y {
        for column in (row % 2..counts.x).step_by(2) {
            let corner = rect.min + Vec2::new(column as f32, row as f32) * CHECKER;
            let square = Rect::from_min_size(corner, Vec2::splat(CHECKER));
            painter.fill(square.intersect(rect), 0.0, Color::hex(0x555555));
        }
    }
}

impl Ui {
    /// A [`ColorRow`] that edits `color` in place.
    #[track_caller]
    pub fn color(&mut self, label: &str, color: &mut Color) -> EditResponse<Color> {
        let edit = self.add(ColorRow::new(label, *color));
        *color = edit.changed().unwrap_or(*color);
        edit
    }
}
