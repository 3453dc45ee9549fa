//! The outline of a selected or hovered marker, in the widths and hues of the picture's own.

use dh_engine::Game;
use glam::{Affine3A, Vec3};
use halcyon::Color;

use super::labels::DOT_RADIUS;
use super::lines::{Lines, Stroke};
use super::{Mark, PickShape, settings};
use crate::viewport::outline;

/// Why a marker is ringed.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Ring {
    Hovered,
    Selected,
    /// The active member of several.
    Active,
}

/// The least room between a dot and its ring, in the interface's pixels.
const CLEARANCE: f32 = 2.5;

pub(super) fn draw(lines: &mut Lines, mark: &Mark, game: &Game) {
    let preferences = &game.preferences;
    let Some(ring) = mark.ring.filter(|_| preferences.on(&outline::ENABLED)) else {
        return;
    };
    let (extra, hue) = match ring {
        Ring::Hovered => (0.0, preferences.color(&outline::HOVER_COLOR)),
        _ if !preferences.on(&settings::SELECTION_OUTLINE) => return,
        Ring::Selected => (0.0, Color::WHITE),
        Ring::Active => (preferences.number(&outline::ACTIVE_DELTA), Color::WHITE),
    };
    let world = match mark.shape {
        PickShape::Box { world } | PickShape::Volume { world } => world,
        PickShape::Ball { center, .. } => {
            let dot = 2.0 * (DOT_RADIUS * preferences.number(&settings::SIZE) + 2.0 * CLEARANCE);
            let least = dot * game.view.camera.metres_per_pixel(center, game.view.size());
            let side = preferences.number(&settings::MARKER_SIZE).max(least);
            Affine3A::from_translation(center) * Affine3A::from_scale(Vec3::splat(side))
        }
    };
    let strength = match is_behind_something(world, mark, game) {
        true => preferences.number(&outline::OCCLUDED_DIM),
        false => 1.0,
    };
    let inner = preferences.number(&outline::INNER) + extra;
    let backing = inner + 2.0 * preferences.number(&outline::OUTER);
    lines.place(world);
    for (width, color) in [(backing, Color::BLACK), (inner, hue)] {
        lines.stroke = Stroke::new(width, color).faded(strength);
        lines.silhouette();
    }
}

/// Whether something that is drawn lies between the eye and the box, on the way to its middle.
fn is_behind_something(world: Affine3A, mark: &Mark, game: &Game) -> bool {
    let center = Vec3::from(world.translation);
    game.view.project(center).is_some_and(|pixel| {
        let ray = game.view.ray(pixel);
        let radius = world.transform_vector3(Vec3::splat(0.5)).length();
        let reach = (center - ray.origin).dot(ray.direction) - radius;
        let blocks = |handle, object: &dh_world::Object| handle != mark.handle && object.visible();
        reach > 0.0 && game.scene().cast(&ray, reach, blocks).is_some()
    })
}
