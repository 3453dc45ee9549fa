//! Being carried by what is underfoot, and shoved by what moves into the body.

use dh_geometry::Aabb;
use glam::Vec3;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{Collider, ColliderHandle, Pose, QueryFilter};

use super::movement::Body;
use super::{Collision, STANDING_HEIGHT};
use crate::physics::Sighting;
use crate::{Handle, Scene};

/// What moves more metres in one tick has jumped, and takes nobody along.
const LONGEST_RIDE: f32 = 1.5;

/// Where the things about a pawn stood in its last tick.
///
/// Only the difference from there counts, so ticks that are run again over a scene that stands still
/// are carried nowhere.
#[derive(Clone, Default)]
pub(super) struct Riding {
    footing: Option<Sighting>,
    movers: Vec<Sighting>,
}

impl Riding {
    pub(super) fn forget(&mut self) {
        self.footing = None;
        self.movers.clear();
    }

    /// Notes what is underfoot, and what play has moved in a region.
    pub(super) fn look(&mut self, scene: &Scene, region: &Aabb, footing: Option<Handle>) {
        self.footing = footing.and_then(|handle| Sighting::of(scene, handle));
        self.movers.clear();
        scene.overlapping(region, |handle, object| {
            if object.carry().is_some() && object.solid() && scene.prop_of(handle).is_none() {
                self.movers.extend(Sighting::of(scene, handle));
            }
        });
    }

    /// How far the ground has taken the feet since the last tick.
    pub(super) fn ride(&self, scene: &Scene, feet: Vec3) -> Vec3 {
        let ride = self
            .footing
            .and_then(|footing| footing.carries(scene, feet));
        ride.filter(|ride| ride.length() < LONGEST_RIDE)
            .unwrap_or_default()
    }

    /// Where the feet are once they have ridden, been shoved, and come free of all that they can.
    pub(super) fn carried(
        &self,
        scene: &Scene,
        collision: &Collision,
        crouching: bool,
        before: Vec3,
    ) -> Vec3 {
        let all = collision.queries();
        let body = Body::new(&all, crouching);
        let owner = |collider| collision.owner(collider).map(|(object, _)| object);
        let is_still = |collider: ColliderHandle, _: &Collider| {
            let object = owner(collider).and_then(|handle| scene.get(handle));
            object.is_none_or(|object| object.carry().is_none())
        };
        // A body between a door and a wall must not be driven into the wall.
        let still = all.with_filter(QueryFilter::new().predicate(&is_still));
        let among_walls = |feet: Vec3, shove: Vec3| match shove.length() > 1e-5 {
            true => feet + Body::new(&still, crouching).moved(feet, shove, |_| ()),
            false => feet,
        };
        let mut feet = among_walls(before, self.ride(scene, before));
        for mover in &self.movers {
            let chest = before + Vec3::Y * STANDING_HEIGHT / 2.0;
            let swept = mover.carries(scene, chest).unwrap_or_default();
            // The body's way as the mover sees it, from where it was to where it is.
            let way = (feet - before) - swept;
            if swept == Vec3::ZERO || !(1e-4..LONGEST_RIDE).contains(&way.length()) {
                continue;
            }
            let is_it = |collider, _: &Collider| owner(collider) == Some(mover.object);
            let it = all.with_filter(QueryFilter::new().predicate(&is_it));
            let options = ShapeCastOptions {
                max_time_of_impact: 1.0,
                target_distance: 0.01,
                stop_at_penetration: false,
                compute_impact_geometry_on_penetration: true,
            };
            let from = Pose::from_translation(feet - way);
            if let Some((_, hit)) = it.cast_shape(&from, way, &body.capsule, options) {
                let depth = -way.dot(hit.normal1) * (1.0 - hit.time_of_impact);
                feet = among_walls(feet, hit.normal1 * depth.max(0.0));
            }
        }
        let freed = body.freed(feet);
        match freed != feet && Body::new(&still, crouching).fits(feet) {
            true => among_walls(feet, freed - feet),
            false => freed,
        }
    }
}
