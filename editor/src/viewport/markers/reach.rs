//! How far from a camera things are marked, and how they fade toward that limit.

use dh_engine::{Game, Preferences};
use dh_geometry::{Aabb, Camera, Projection};
use glam::{Vec2, Vec3};

use super::settings;

/// The space in which a camera is shown markers: a ball about its eye or, since depth changes
/// nothing in an orthographic picture, a tube about its line of sight.
pub(crate) struct Reach {
    pub camera: Camera,
    pub size: Vec2,
    pub metres: f32,
}

impl Reach {
    pub(crate) fn new(camera: Camera, game: &Game) -> Self {
        Self {
            camera,
            size: game.view.size(),
            metres: game.preferences.number(&settings::SHOW_WITHIN),
        }
    }

    /// A box around it.
    pub(crate) fn region(&self) -> Aabb {
        let eye = self.camera.eye;
        let ends = Aabb::from_points([eye, eye + self.camera.forward() * self.tube_length()]);
        Aabb::new(ends.min - self.metres, ends.max + self.metres)
    }

    fn tube_length(&self) -> f32 {
        match self.camera.projection {
            Projection::Perspective { .. } => 0.0,
            Projection::Orthographic { .. } => Camera::ORTHOGRAPHIC_FAR,
        }
    }

    pub(super) fn distance(&self, bounds: &Aabb) -> f32 {
        let (eye, forward) = (self.camera.eye, self.camera.forward());
        let depth = (bounds.center() - eye).dot(forward);
        let from = eye + forward * depth.clamp(0.0, self.tube_length());
        from.distance(from.max(bounds.min).min(bounds.max))
    }

    /// Whether any of a ball may be in the picture.
    pub(super) fn may_show(&self, center: Vec3, radius: f32) -> bool {
        let camera = &self.camera;
        let local = camera.rotation.inverse() * (center - camera.eye);
        let deepest = center + camera.forward() * radius;
        let half = self.size / 2.0 * camera.metres_per_pixel(deepest, self.size);
        -local.z + radius > 0.0 && local.truncate().abs().cmple(half + radius).all()
    }
}

/// How much is left, at `distance`, of something that reaches to `limit`.
pub(super) fn opacity(distance: f32, limit: f32, preferences: &Preferences) -> f32 {
    if distance >= limit {
        0.0
    } else if preferences.on(&settings::FADE) {
        ((limit - distance) / (limit / 4.0)).min(1.0)
    } else {
        1.0
    }
}

/// Sorts by `rank`, and keeps the first `most`.
pub(super) fn keep_first<T>(items: &mut Vec<T>, most: usize, rank: impl Fn(&T) -> (f32, usize)) {
    let order = |one: &T, other: &T| {
        let (one, other) = (rank(one), rank(other));
        one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
    };
    if items.len() > most {
        items.select_nth_unstable_by(most, order);
        items.truncate(most);
    }
    items.sort_unstable_by(order);
}
