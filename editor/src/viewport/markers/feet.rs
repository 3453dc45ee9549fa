//! The ring on the ground about a selected or hovered player.

use dh_engine::Game;
use dh_world::{Handle, PawnState};
use glam::Vec3;
use halcyon::Color;

use super::lines::{Lines, Stroke};
use super::settings;
use crate::selection::Selection;
use crate::viewport::outline;

const RADIUS: f32 = 1.5 * PawnState::RADIUS;

pub(super) fn draw(lines: &mut Lines, game: &Game, selection: &Selection, hovered: Option<Handle>) {
    let preferences = &game.preferences;
    for (handle, object) in game.scene().transients() {
        let hue = match selection.contains(handle) {
            _ if !preferences.on(&outline::ENABLED) => return,
            true if preferences.on(&settings::SELECTION_OUTLINE) => Color::WHITE,
            _ if hovered == Some(handle) => preferences.color(&outline::HOVER_COLOR),
            _ => continue,
        };
        let inner = preferences.number(&outline::INNER);
        let backing = inner + 2.0 * preferences.number(&outline::OUTER);
        lines.place(object.world());
        for (width, color) in [(backing, Color::BLACK), (inner, hue)] {
            lines.stroke = Stroke::new(width, color);
            lines.arc(Vec3::ZERO, Vec3::X * RADIUS, Vec3::Z * RADIUS, 1.0);
        }
    }
}
