//! A switch that is on or off.

use super::checkbox::{Checkbox, Look, paint_label};
use crate::{Painter, Response, Role, Text, Ui, Vec2, Widget, vec2};

const SIZE: Vec2 = vec2(26.0, 14.0);

/// A switch for a setting that takes effect at once, with its label beside it.
#[must_use = "show it with `ui.add`"]
pub struct Toggle<'a, T>(Checkbox<'a, T>);

impl<'a, T: Text> Toggle<'a, T> {
    /// A switch that flips `on`.
    pub fn new(on: &'a mut bool, label: T) -> Self {
        Self(Checkbox::new(on, label))
    }

    /// Shows the switch alone. The label still names it for screen readers and tests.
    pub fn bare(self) -> Self {
        Self(self.0.bare())
    }

    /// With `false`, it is drawn dead and takes no clicks.
    pub fn enabled(self, enabled: bool) -> Self {
        Self(self.0.enabled(enabled))
    }
}

impl<T: Text> Widget for Toggle<'_, T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        self.0.show_as(ui, Role::Switch, SIZE.x, paint)
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let theme = painter.theme();
    let (track, radius) = (painter.rect().align(vec2(0.0, 0.5), SIZE), SIZE.y / 2.0);
    let (off, on, knob) = match (look.enabled, look.hovered) {
        (false, _) => (theme.line, theme.faint, theme.faint),
        (true, false) => (theme.control_hover, theme.accent, theme.dim),
        (true, true) => (theme.control_hover, theme.accent_hover, theme.bright),
    };
    let travel = f32::from(look.checked);
    painter.fill(track, radius, off.mix(on, travel));
    let center = track.min + vec2(radius + (SIZE.x - SIZE.y) * travel, radius);
    painter.circle(center, radius - 2.0, knob.mix(theme.on_accent, travel));
    if look.ring {
        painter.focus_ring(track.expand(2.0), radius + 2.0);
    }
    paint_label(painter, look);
}

impl Ui {
    /// Shows a switch. [`Toggle`] has the options.
    #[track_caller]
    pub fn toggle(&mut self, on: &mut bool, label: impl Text) -> Response {
        self.add(Toggle::new(on, label))
    }
}
