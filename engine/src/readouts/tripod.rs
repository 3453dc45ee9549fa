//! The world's three axes, as the eye sees them.

use glam::{Quat, Vec2, Vec3};
use halcyon::{Painter, Role, Sense, Style, Ui};

use super::{AXIS_NAMES, MARGIN};

const SIZE: f32 = 72.0;
const ARM: f32 = 20.0;
/// How far from the middle an axis' letter stands.
const LETTER: f32 = 28.0;

pub(super) fn show(ui: &mut Ui, eye: Quat) {
    let style = Style::new().size(Vec2::splat(SIZE)).margin(MARGIN);
    let style = style.pin(Vec2::ONE, Vec2::ZERO);
    let mut node = ui.node(Role::Image, style, Sense::NONE);
    node.set_label("Axes");
    node.paint(eye, paint);
}

fn paint(painter: &mut Painter, eye: &Quat) {
    let (middle, theme) = (painter.rect().center(), painter.theme());
    painter.circle(middle, SIZE / 2.0, theme.popup.with_alpha(0.975));
    let mut arms = [0, 1, 2].map(|axis| (axis, eye.inverse() * Vec3::AXES[axis]));
    arms.sort_by(|(_, one), (_, other)| one.z.total_cmp(&other.z));
    for (axis, arm) in arms {
        let (across, color) = (Vec2::new(arm.x, -arm.y), theme.axes[axis]);
        painter.line(middle, middle + across * ARM, 2.0, color);
        painter.circle(middle + across * ARM, 2.0, color);
        let letter = across * ARM + across.normalize_or(Vec2::NEG_ONE.normalize()) * (LETTER - ARM);
        let centred = Vec2::splat(0.5);
        painter.label(
            AXIS_NAMES[axis],
            theme.small,
            middle + letter,
            centred,
            color,
        );
    }
}
