//! A plate of frosted glass, for readouts that lie over a picture.

use crate::{Painter, Role, Sense, Style, Ui, Vec2};

/// A translucent, ringed plate over a blur of what lies behind it. The pointer passes through,
/// except where a widget on it stops it.
///
/// ```
/// # use halcyon::{HudPlate, vec2};
/// # fn describe(ui: &mut halcyon::Ui) {
/// let corner = HudPlate::new("Speed").pin(vec2(1.0, 0.0));
/// corner.show(ui, |ui| ui.label("4.2 m/s"));
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct HudPlate<'a> {
    label: &'a str,
    style: Style,
    blur: f32,
    opacity: f32,
}

impl<'a> HudPlate<'a> {
    /// A padded row, with its name for screen readers and tests.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            style: Style::row().padding((12.0, 7.0)).gap(6.0).hug(),
            blur: 8.0,
            opacity: 0.85,
        }
    }

    /// Puts it a little inside its parent's edges, at an `anchor` from (0, 0) to (1, 1).
    pub fn pin(mut self, anchor: Vec2) -> Self {
        self.style = self.style.margin(12.0).pin(anchor, Vec2::ZERO);
        self
    }

    /// Sizes and places the plate, and arranges the content on it.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Sets the blur's deviation, which is 8 pixels. Zero leaves what is behind sharp.
    pub fn blur(mut self, blur: f32) -> Self {
        self.blur = blur;
        self
    }

    /// Sets how much the tint hides, from 0 to 1. It is 0.85, which keeps text readable over a sky.
    pub fn opacity(mut self, opacity: f32) -> Self {
        self.opacity = opacity.clamp(0.0, 1.0);
        self
    }

    /// Describes the plate and its content.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
        let mut node = ui.node(Role::Status, self.style, Sense::NONE);
        node.set_label(self.label);
        node.paint((self.blur, self.opacity), paint);
        content(&mut node)
    }
}

fn paint(painter: &mut Painter, &(blur, opacity): &(f32, f32)) {
    let (rect, theme, ring) = (painter.rect(), painter.theme(), painter.hairline());
    let radius = theme.card_radius + 2.0;
    painter.blur(rect, radius, blur);
    painter.fill(rect, radius, theme.popup.with_alpha(opacity));
    painter.border(rect, radius, 1.0, theme.shadow);
    painter.border(
        rect.inset(ring),
        radius - ring,
        1.0,
        theme.dim.with_alpha(0.25),
    );
}
