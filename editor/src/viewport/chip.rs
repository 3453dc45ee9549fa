//! The plate on which the editor says something of itself over the world: a speed, or a name.

use glam::Vec2;
use halcyon::{Painter, Rect, Text, TextStyle};

pub(super) fn paint(
    painter: &mut Painter,
    plate: Rect,
    (text, style): (impl Text, TextStyle),
    opacity: f32,
) {
    let theme = painter.theme();
    painter.fill(
        plate,
        theme.card_radius,
        theme.panel.with_alpha(0.92 * opacity),
    );
    painter.border(
        plate,
        theme.card_radius,
        1.0,
        theme.line.with_alpha(opacity),
    );
    let ink = theme.bright.with_alpha(opacity);
    painter.label(text, style, plate.center(), Vec2::splat(0.5), ink);
}
