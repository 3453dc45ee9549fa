//! A switch that is on or off.

use super::checkbox::spell;
use crate::{Align, Edges, Painter, Response, Role, Sense, Style, Text, Ui, Vec2, Widget, vec2};

const SIZE: Vec2 = vec2(26.0, 14.0);
const LABEL_GAP: f32 = 6.0;

/// A switch for a setting that takes effect at once, with its label beside it.
#[must_use = "show it with `ui.add`"]
pub struct Toggle<'a, T> {
    on: &'a mut bool,
    label: T,
    bare: bool,
    enabled: bool,
}

#[derive(PartialEq)]
struct Look {
    /// From 0 when off to 1 when on.
    travel: f32,
    bare: bool,
    enabled: bool,
    hovered: bool,
    ring: bool,
}

impl<'a, T: Text> Toggle<'a, T> {
    /// A switch that flips `on`.
    pub fn new(on: &'a mut bool, label: T) -> Self {
        Self {
            on,
            label,
            bare: false,
            enabled: true,
        }
    }

    /// Shows the switch alone. The label still names it for screen readers and tests.
    pub fn bare(mut self) -> Self {
        self.bare = true;
        self
    }

    /// With `false`, it is drawn dead and takes no clicks.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }
}

impl<T: Text> Widget for Toggle<'_, T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let (font, height) = (ui.theme().body, ui.theme().control_height);
        let gap = if self.bare { 0.0 } else { LABEL_GAP };
        let style = Style::new()
            .height(height)
            .padding(Edges::new(SIZE.x + gap, 0.0, gap, 0.0));
        let mut node = ui.node(Role::Switch, style.hug(), Sense::CLICK | Sense::FOCUS);
        node.set_enabled(self.enabled);
        let mut response = node.response();
        if response.clicked() {
            *self.on ^= true;
            response.mark_changed();
        }
        if self.bare {
            node.set_label(self.label);
        } else {
            node.text(self.label, font);
        }
        node.set_value(spell(*self.on));
        let look = Look {
            travel: f32::from(*self.on),
            bare: self.bare,
            enabled: response.enabled(),
            hovered: response.hovered(),
            ring: response.focus_visible(),
        };
        node.paint(look, paint);
        response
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
    painter.fill(track, radius, off.mix(on, look.travel));
    let center = track.min + vec2(radius + (SIZE.x - SIZE.y) * look.travel, radius);
    painter.circle(center, radius - 2.0, knob.mix(theme.on_accent, look.travel));
    if look.ring {
        painter.focus_ring(track.expand(2.0), radius + 2.0);
    }
    if !look.bare {
        let ink = if look.enabled { theme.ink } else { theme.faint };
        painter.text(0, painter.content(), Align::Start, ink);
    }
}

impl Ui {
    /// Shows a switch. [`Toggle`] has the options.
    #[track_caller]
    pub fn toggle(&mut self, on: &mut bool, label: impl Text) -> Response {
        self.add(Toggle::new(on, label))
    }
}
