//! The wireframe box that marks where something would land.

use dh_engine::Game;
use glam::{Affine3A, Vec3};
use halcyon::{Color, Role, Sense, Style, Ui};

use super::lines::{Lens, Lines, Stroke};

/// A box of `size` metres that stands on the spot, with a cross in its floor.
pub(crate) fn draw(ui: &mut Ui, game: &Game, spot: Vec3, size: f32) {
    let mut node = ui.node(Role::Image, Style::new().at(game.view.rect()), Sense::NONE);
    node.set_label("Landing spot");
    node.set_value(format_args!("{} {} {}", spot.x, spot.y, spot.z));
    node.paint(
        (game.view.camera, spot, size),
        |painter, &(camera, spot, size)| {
            let (rect, accent) = (painter.rect(), painter.theme().accent);
            let mut lines = Lines::new(painter, Lens { camera, rect });
            let middle = Affine3A::from_translation(spot + Vec3::Y * size / 2.0);
            lines.place(middle * Affine3A::from_scale(Vec3::splat(size)));
            let shadow = Stroke::new(3.5, Color::BLACK).faded(0.6);
            for stroke in [shadow, Stroke::new(1.5, accent)] {
                lines.stroke = stroke;
                lines.cube();
                for arm in [Vec3::X * 0.15, Vec3::Z * 0.15] {
                    lines.line(Vec3::NEG_Y / 2.0 - arm, Vec3::NEG_Y / 2.0 + arm);
                }
            }
        },
    );
}
