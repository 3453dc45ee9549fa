//! Picks a colour by eye: a square of saturation and value, a strip of hues, and one of opacity.

use std::fmt::Write;

use super::hsv::{Hex, Hsv, decode, parse_hex};
use super::{paint_checker, paint_swatch};
use crate::widgets::edit::{Drag, take_arrow};
use crate::{Color, EditResponse, Painter, Role, Sense, Style, TextField, Ui, Vec2, Widget, vec2};

const WIDTH: f32 = 192.0;
const SQUARE_HEIGHT: f32 = 136.0;
const STRIP_HEIGHT: f32 = 12.0;

/// A square of saturation and value, a strip of hues, and a box for hexadecimal.
///
/// Tab reaches each part and arrows move its mark. The colour that it began with stays beside the
/// current one, and a click on it goes back to it.
#[must_use = "show it with `ui.add`"]
pub struct ColorPicker {
    color: Color,
    has_alpha: bool,
}

#[derive(Default)]
struct State {
    hsv: Hsv,
    /// The colour that `hsv` stands for.
    color: Option<Color>,
    first: Option<Color>,
    /// What a cancelled drag puts back, which going through `hsv` would round.
    before_drag: Color,
    hex: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Square,
    Hue,
    Alpha,
}

impl ColorPicker {
    /// A picker that stands at `color`, and leaves its opacity alone.
    pub fn new(color: Color) -> Self {
        Self {
            color,
            has_alpha: false,
        }
    }

    /// With `true`, adds a strip for the opacity.
    pub fn with_alpha(mut self, has_alpha: bool) -> Self {
        self.has_alpha = has_alpha;
        self
    }

    fn show_part(
        &self,
        ui: &mut Ui,
        part: Part,
        state: &mut State,
        edit: &mut EditResponse<Color>,
    ) {
        let moved = part.show(ui, state.hsv);
        if moved.began() {
            state.before_drag = self.color;
        }
        let color_at = |point: Vec2| match part {
            _ if moved.cancelled() => state.before_drag,
            Part::Alpha => self.color.with_alpha(point.x),
            _ => part.moved(state.hsv, point).color(),
        };
        edit.adopt(moved, color_at);
        if let Some(point) = moved.changed() {
            (state.hsv, state.color) = (part.moved(state.hsv, point), edit.changed());
        }
    }

    fn show_foot(&self, ui: &mut Ui, state: &mut State, edit: &mut EditResponse<Color>) {
        let color = edit.changed().unwrap_or(self.color);
        let first = *state.first.get_or_insert(self.color);
        let style = Style::new().size(vec2(48.0, ui.theme().control_height));
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        node.set_label("Earlier colour");
        node.paint(
            (first, color, response.focus_visible()),
            |painter, &(first, color, ring)| {
                let (mut rect, radius) = (painter.rect(), painter.theme().radius);
                paint_swatch(painter, rect.cut_left(23.0), first);
                paint_swatch(painter, rect.cut_right(23.0), color);
                if ring {
                    painter.focus_ring(painter.rect().expand(2.0), radius);
                }
            },
        );
        response.tooltip(&mut node, "Go back to the earlier colour");
        drop(node);

        state.hex.clear();
        _ = write!(state.hex, "{}", Hex(color, self.has_alpha));
        let field = TextField::new(&state.hex)
            .label("Hex")
            .mono()
            .select_all_on_focus();
        let typed = ui
            .add(field.style(Style::new().grow(1.0)))
            .committed()
            .and_then(parse_hex);
        let typed = typed.map(|(typed, alpha)| {
            typed.with_alpha(alpha.filter(|_| self.has_alpha).unwrap_or(color.alpha))
        });
        if let Some(to) = typed
            .or(response.clicked().then_some(first))
            .filter(|&to| to != color)
        {
            edit.set(to);
        }
    }
}

impl Widget for ColorPicker {
    type Response = EditResponse<Color>;

    fn show(self, ui: &mut Ui) -> EditResponse<Color> {
        let mut node = ui.node(
            Role::Group,
            Style::column().width(WIDTH).gap(8.0),
            Sense::NONE,
        );
        let mut edit = EditResponse::new(node.response());
        node.with_state(|ui, state: &mut State| {
            // An application that keeps bytes hands back a rounded colour, which must not move the hue.
            if state.color.map(Color::to_srgb) != Some(self.color.to_srgb()) {
                state.hsv.follow(self.color);
                state.color = Some(self.color);
            }
            for part in [Part::Square, Part::Hue]
                .into_iter()
                .chain(self.has_alpha.then_some(Part::Alpha))
            {
                self.show_part(ui, part, state, &mut edit);
            }
            ui.row(|ui| self.show_foot(ui, state, &mut edit));
        });
        edit
    }
}

impl Part {
    /// Where the mark stands, from 0 to 1 rightwards and upwards.
    fn point(self, hsv: Hsv) -> Vec2 {
        match self {
            Self::Square => vec2(hsv.saturation, hsv.value),
            Self::Hue => vec2(hsv.hue, 0.5),
            Self::Alpha => vec2(hsv.alpha, 0.5),
        }
    }

    fn moved(self, mut hsv: Hsv, point: Vec2) -> Hsv {
        match self {
            Self::Square => (hsv.saturation, hsv.value) = point.into(),
            Self::Hue => hsv.hue = point.x,
            Self::Alpha => hsv.alpha = point.x,
        }
        hsv
    }

    fn show(self, ui: &mut Ui, hsv: Hsv) -> EditResponse<Vec2> {
        let (label, height) = match self {
            Self::Square => ("Saturation and value", SQUARE_HEIGHT),
            Self::Hue => ("Hue", STRIP_HEIGHT),
            Self::Alpha => ("Opacity", STRIP_HEIGHT),
        };
        let mut node = ui.node(
            Role::Slider,
            Style::new().height(height),
            Sense::DRAG | Sense::FOCUS,
        );
        let (response, point) = (node.response(), self.point(hsv));
        let within = |to: Vec2| self.point(self.moved(hsv, to.clamp(Vec2::ZERO, Vec2::ONE)));
        let mut edit = node.with_state(|node, drag: &mut Drag<Vec2>| {
            drag.follow(node, response, point, |pointer| {
                let along = (pointer - response.rect.min) / response.rect.size().max(Vec2::ONE);
                within(vec2(along.x, 1.0 - along.y))
            })
        });
        if response.has_focus() && !response.held() {
            let to = take_arrow(&mut node).map(|step| within(point + step / 100.0));
            if let Some(to) = to.filter(|&to| to != point) {
                edit.set(to);
            }
        }
        let point = edit.changed().unwrap_or(point);
        let Vec2 { x, y } = point * 100.0;
        node.set_label(label);
        match self {
            Self::Square => node.set_value(format_args!("{x:.0}%, {y:.0}%")),
            Self::Hue => node.set_value(format_args!("{:.0}°", x * 3.6)),
            Self::Alpha => node.set_value(format_args!("{x:.0}%")),
        }
        let look = (self, self.moved(hsv, point), response.focus_visible());
        node.paint(look, |painter, &(part, hsv, ring)| {
            part.paint(painter, hsv, ring)
        });
        edit
    }

    /// A gradient in linear light would not match the colours picked, so each is drawn in slices.
    fn paint(self, painter: &mut Painter, hsv: Hsv, ring: bool) {
        let (rect, pixel) = (painter.rect(), 1.0 / painter.scale());
        let color_at = |along: f32| match self {
            Self::Square => Hsv::opaque(hsv.hue, along, 1.0).color(),
            Self::Hue => Hsv::opaque(along, 1.0, 1.0).color(),
            Self::Alpha => hsv.color().with_alpha(along),
        };
        if self == Self::Alpha {
            paint_checker(painter, rect);
        }
        let counts = (rect.size() / pixel).round();
        let mut rest = rect;
        for column in 0..counts.x as u32 {
            painter.fill(
                rest.cut_left(pixel),
                0.0,
                color_at((column as f32 + 0.5) / counts.x),
            );
        }
        if self == Self::Square {
            let mut rest = rect;
            for row in 0..counts.y as u32 {
                let light = decode((row as f32 + 0.5) / counts.y);
                painter.fill(
                    rest.cut_bottom(pixel),
                    0.0,
                    Color::BLACK.with_alpha(1.0 - light),
                );
            }
        }
        if ring {
            painter.focus_ring(rect.expand(2.0), 2.0);
        }
        let point = self.point(hsv);
        let center = rect.min + vec2(point.x, 1.0 - point.y) * rect.size();
        let under = if self == Self::Hue {
            color_at(point.x)
        } else {
            hsv.color()
        };
        painter.circle(center, 7.5, Color::BLACK.with_alpha(0.6));
        painter.circle(center, 6.5, Color::WHITE);
        painter.circle(center, 4.5, under.with_alpha(1.0));
    }
}
