//! Keeps a pawn on top of ground that is raised over it, and leaves alone one that belongs beneath.

use dh_geometry::{Aabb, Ray};
use glam::{Vec3, Vec3Swizzles};

use super::{STANDING_HEIGHT, STEP_HEIGHT};
use crate::{Handle, Object, Scene};

/// How a pawn stood to the terrains at its last tick.
#[derive(Clone, Copy, Default)]
pub(super) enum Burial {
    /// It has just been put where it is.
    #[default]
    Unknown,
    Over(Handle),
    /// There was none under it.
    Clear,
}

impl Burial {
    /// Where the feet belong, if that is on a terrain overhead.
    pub(super) fn rescue(&mut self, scene: &Scene, feet: Vec3) -> Option<Vec3> {
        let lifted = match *self {
            Self::Unknown => surface_over(scene, feet, f32::INFINITY),
            Self::Over(terrain) => (scene.get(terrain).filter(|it| it.solid()))
                .and_then(|it| it.ground_at(feet.xz()))
                .filter(|top| top.y > feet.y + STEP_HEIGHT),
            Self::Clear => None,
        };
        let (knee, mut highest) = (lifted.unwrap_or(feet).y + STEP_HEIGHT, f32::NEG_INFINITY);
        *self = Self::Clear;
        each_terrain(scene, feet, |terrain, _, top| {
            if top.y <= knee && top.y > highest {
                (*self, highest) = (Self::Over(terrain), top.y);
            }
        });
        lifted
    }
}

/// Where a pawn starts at a spawn point.
pub(super) fn start_at(scene: &Scene, spawn: Vec3) -> Vec3 {
    surface_over(scene, spawn, STANDING_HEIGHT).unwrap_or(spawn)
}

/// The ground over a point that is inside a hill, or under a terrain with no floor within `reach`.
/// A cellar, and the land under a floating island, are neither.
fn surface_over(scene: &Scene, point: Vec3, reach: f32) -> Option<Vec3> {
    let has_floor = || {
        let down = Ray::new(point + Vec3::Y * STEP_HEIGHT, Vec3::NEG_Y);
        (scene.cast(&down, STEP_HEIGHT + reach, |_, it| it.solid())).is_some()
    };
    let mut surface: Option<Vec3> = None;
    each_terrain(scene, point, |_, object, top| {
        let is_in_a_hill = point.y >= object.pivot().y - STEP_HEIGHT;
        if top.y > surface.unwrap_or(point).y && (is_in_a_hill || !has_floor()) {
            surface = Some(top);
        }
    });
    surface
}

/// Visits each solid terrain that is straight over or under a point, with its surface there.
fn each_terrain(scene: &Scene, point: Vec3, mut visit: impl FnMut(Handle, &Object, Vec3)) {
    let column = Aabb::new(point.with_y(f32::MIN), point.with_y(f32::MAX));
    scene.overlapping(&column, |handle, object| {
        if let Some(top) = object.ground_at(point.xz()).filter(|_| object.solid()) {
            visit(handle, object, top);
        }
    });
}
