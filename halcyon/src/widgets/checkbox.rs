//! A box that is ticked or not.

use crate::{
    Align, Edges, Painter, Rect, Response, Role, Sense, Style, Text, Ui, Vec2, Widget, vec2,
};

const SIDE: f32 = 14.0;
const RADIUS: f32 = 3.0;
const LABEL_GAP: f32 = 6.0;

/// A box that is ticked or not, with its label beside it.
#[must_use = "show it with `ui.add`"]
pub struct Checkbox<'a, T> {
    checked: &'a mut bool,
    label: T,
    bare: bool,
    mixed: bool,
    enabled: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    pub(super) checked: bool,
    mixed: bool,
    bare: bool,
    pub(super) enabled: bool,
    pub(super) hovered: bool,
    pub(super) ring: bool,
}

impl<'a, T: Text> Checkbox<'a, T> {
    /// A checkbox that flips `checked`.
    pub fn new(checked: &'a mut bool, label: T) -> Self {
        Self {
            checked,
            label,
            bare: false,
            mixed: false,
            enabled: true,
        }
    }

    /// Shows the box alone. The label still names it for screen readers and tests.
    pub fn bare(mut self) -> Self {
        self.bare = true;
        self
    }

    /// Shows a dash, for several things that disagree. A click then ticks it.
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.mixed = mixed;
        self
    }

    /// With `false`, it is drawn dead and takes no clicks.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }

    /// Shows it with any mark of this `width` before its label.
    pub(super) fn show_as(
        self,
        ui: &mut Ui,
        role: Role,
        width: f32,
        paint: fn(&mut Painter, &Look),
    ) -> Response {
        let gap = if self.bare { 0.0 } else { LABEL_GAP };
        let style = Style::new()
            .height(ui.theme().control_height)
            .padding(Edges::new(width + gap, 0.0, gap, 0.0));
        let mut node = ui.node(role, style.hug(), Sense::CLICK | Sense::FOCUS);
        node.set_enabled(self.enabled);
        let mut response = node.response();
        if response.clicked() {
            *self.checked = self.mixed || !*self.checked;
            response.mark_changed();
        }
        if self.bare {
            node.set_label(self.label);
        } else {
            let font = node.theme().body;
            node.text(self.label, font);
        }
        node.set_value(if self.mixed {
            "mixed"
        } else {
            spell(*self.checked)
        });
        let look = Look {
            checked: *self.checked,
            mixed: self.mixed,
            bare: self.bare,
            enabled: response.enabled(),
            hovered: response.hovered(),
            ring: response.focus_visible(),
        };
        node.paint(look, paint);
        response
    }
}

impl<T: Text> Widget for Checkbox<'_, T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        self.show_as(ui, Role::CheckBox, SIDE, paint)
    }
}

/// The value of anything that is on or off.
pub(super) fn spell(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

fn paint(painter: &mut Painter, look: &Look) {
    let theme = painter.theme();
    let square = painter.rect().align(vec2(0.0, 0.5), Vec2::splat(SIDE));
    if look.checked || look.mixed {
        let fill = match (look.enabled, look.hovered) {
            (false, _) => theme.faint,
            (true, false) => theme.accent,
            (true, true) => theme.accent_hover,
        };
        painter.fill(square, RADIUS, fill);
        if look.mixed {
            painter.fill(
                Rect::from_center_size(square.center(), vec2(8.0, 2.0)),
                1.0,
                theme.on_accent,
            );
        } else {
            let [start, turn, end] =
                [vec2(3.6, 7.3), vec2(6.0, 9.7), vec2(10.4, 4.6)].map(|point| square.min + point);
            painter.line(start, turn, 2.0, theme.on_accent);
            painter.line(turn, end, 2.0, theme.on_accent);
        }
    } else {
        painter.fill(square, RADIUS, theme.well);
        let edge = match (look.enabled, look.hovered) {
            (false, _) => theme.line,
            (true, false) => theme.faint,
            (true, true) => theme.dim,
        };
        painter.border(square, RADIUS, 1.0, edge);
    }
    if look.ring {
        painter.focus_ring(square.expand(2.0), RADIUS + 2.0);
    }
    paint_label(painter, look);
}

pub(super) fn paint_label(painter: &mut Painter, look: &Look) {
    let theme = painter.theme();
    if !look.bare {
        let ink = if look.enabled { theme.ink } else { theme.faint };
        painter.text(0, painter.content(), Align::Start, ink);
    }
}

impl Ui {
    /// Shows a checkbox. [`Checkbox`] has the options.
    #[track_caller]
    pub fn checkbox(&mut self, checked: &mut bool, label: impl Text) -> Response {
        self.add(Checkbox::new(checked, label))
    }
}
