//! Where a move lands when it looks at the map: on a vertex, or at rest on a surface.

use dh_geometry::{Aabb, Ray};
use dh_world::{Handle, Hit, Object, Scene, Shape};
use glam::{Vec2, Vec3};

use super::chassis::Chassis;
use super::members::Members;
use crate::viewport::tools::{fine_step, snapped};

/// What a vertex's score gains, in pixels, each time that its depth grows e-fold. Of two on one
/// pixel, as the corners of a box are from above, the nearer wins.
const DEPTH_PENALTY: f32 = 0.5;

/// The map as one pointer position sees it.
pub(super) struct Sight<'a> {
    pub scene: &'a Scene,
    pub chassis: &'a Chassis,
    pub members: &'a Members,
    /// Whether an object is in the picture.
    pub is_shown: &'a dyn Fn(Handle, &Object) -> bool,
    pub pointer: Vec2,
    /// How far from the pointer, in pixels, another object's vertex still counts.
    pub reach: f32,
}

/// How far the members reach below the handles, along the last normal that was asked about.
#[derive(Default)]
pub(super) struct Clearance(Option<(Vec3, f32)>);

/// The point with the least score so far.
struct Best {
    point: Option<Vec3>,
    score: f32,
}

impl Sight<'_> {
    /// The members' vertex that is nearest to the pointer. One with no shape offers its pivot.
    pub(super) fn own_vertex(&self) -> Option<Vec3> {
        let surface = self.surface(|handle, object| {
            self.members.contains(handle) && (self.is_shown)(handle, object)
        });
        let score = |bounds: &Aabb| self.score(bounds, surface);
        let mut best = Best::under(f32::INFINITY);
        for (handle, object) in self.members.placed(self.scene) {
            if object.shape().is_none() || (self.is_shown)(handle, object) {
                best.try_object(object, &score);
            }
        }
        best.point
    }

    /// The vertex of anything else that is nearest to the pointer, within reach.
    pub(super) fn other_vertex(&self) -> Option<Vec3> {
        let surface = self.surface(|handle, object| self.is_target(handle, object));
        let score = |bounds: &Aabb| self.score(bounds, surface);
        let mut best = Best::under(self.reach);
        self.scene.search(best.score, score, |handle, object| {
            if self.is_target(handle, object) {
                best.try_object(object, &score);
            }
            best.score
        });
        best.point
    }

    /// The move that rests the members, which have come `offset` so far, on what the pointer meets.
    pub(super) fn rest(
        &self,
        offset: Vec3,
        grid: Option<f32>,
        below: &mut Clearance,
    ) -> Option<Vec3> {
        let is_target = |handle, object: &Object| self.is_target(handle, object);
        let hit = self.surface(is_target)?;
        let (normal, chassis) = (hit.normal, self.chassis);
        let lift = match below.0 {
            Some((known, lift)) if known.abs_diff_eq(normal, 1e-6) => lift,
            _ => self.clearance(chassis.pivot + offset, normal),
        };
        below.0 = Some((normal, lift));

        // The handles stay under the pointer, so what rests here already does not jump. Where that
        // would leave it over an edge, it stands on the very point that the pointer meets.
        let direction = chassis.ray(self.pointer).direction;
        let backed = hit.point + direction * (lift / direction.dot(normal));
        let sag = lift * 1.05 + chassis.metres_per_pixel(hit.point);
        let supported = (backed - chassis.camera.eye).dot(direction) > 0.0
            && (self.scene.cast(&Ray::new(backed, -normal), sag, is_target))
                .is_some_and(|under| under.distance > lift * 0.95);
        let place = if supported {
            backed
        } else {
            hit.point + normal * lift
        };

        // Two axes are rounded, and the one nearest the normal keeps the contact.
        let exact = place - chassis.pivot;
        let fine = fine_step(chassis.metres_per_pixel(place));
        let mut rounded = match grid {
            Some(step) => (chassis.origin + exact).map(|at| snapped(at, step)) - chassis.origin,
            None => exact.map(|travel| snapped(travel, fine)),
        };
        let steepest = normal.abs().max_position();
        rounded[steepest] += (exact - rounded).dot(normal) / normal[steepest];
        Some(rounded).filter(|offset| offset.is_finite())
    }

    /// How far the members reach from `point` against `normal`.
    fn clearance(&self, point: Vec3, normal: Vec3) -> f32 {
        let height = |bounds: &Aabb| {
            let lowest = Vec3::select(normal.cmplt(Vec3::ZERO), bounds.max, bounds.min);
            (lowest - point).dot(normal)
        };
        let mut lowest = Best::under(f32::INFINITY);
        let members = || self.members.placed(self.scene).map(|(_, object)| object);
        let shaped = members().filter(|object| object.shape().is_some());
        shaped.for_each(|object| lowest.try_object(object, &height));
        if lowest.point.is_none() {
            members().for_each(|object| lowest.try_object(object, &height));
        }
        lowest.point.map_or(0.0, |_| -lowest.score)
    }

    fn is_target(&self, handle: Handle, object: &Object) -> bool {
        !self.members.contains(handle) && (self.is_shown)(handle, object)
    }

    fn surface(&self, accept: impl FnMut(Handle, &Object) -> bool) -> Option<Hit> {
        (self.scene).cast(&self.chassis.ray(self.pointer), f32::INFINITY, accept)
    }

    /// The fewest pixels from the pointer to a point of the box. What lies well behind the
    /// `surface` under the pointer is out of sight, and out of the running.
    fn score(&self, bounds: &Aabb, surface: Option<Hit>) -> f32 {
        let (chassis, camera) = (self.chassis, &self.chassis.camera);
        let span = |from: Vec3, direction: Vec3| {
            let middle = (bounds.center() - from).dot(direction);
            let half = bounds.size().dot(direction.abs()) / 2.0;
            (middle - half, middle + half)
        };
        let buried = surface.is_some_and(|hit| {
            span(hit.point, hit.normal).1 < -self.reach * chassis.metres_per_pixel(hit.point) / 4.0
        });
        let (nearest, farthest) = span(camera.eye, camera.forward());
        if buried || farthest <= 0.0 {
            return f32::INFINITY;
        }
        // Along each axis of the picture, in pixels for each metre of depth where that counts.
        let depths = [nearest.max(1e-4), farthest];
        let gap = |direction: Vec3, pointer: f32| {
            let (low, high) = span(camera.eye, direction);
            let [near, far] = depths.map(|depth| self.pixels_per_metre(depth));
            let (low, high) = ((low * near).min(low * far), (high * near).max(high * far));
            (low - pointer).max(pointer - high).max(0.0)
        };
        let pointer = self.pointer - chassis.view.center();
        let miss = Vec2::new(gap(camera.right(), pointer.x), gap(-camera.up(), pointer.y));
        miss.length() + nearest.max(0.0).ln_1p() * DEPTH_PENALTY
    }

    fn pixels_per_metre(&self, depth: f32) -> f32 {
        let camera = dh_geometry::Camera {
            eye: Vec3::ZERO,
            ..self.chassis.camera
        };
        let at_a_metre = camera.metres_per_pixel(camera.forward(), self.chassis.view.size());
        if self.chassis.is_orthographic() {
            at_a_metre.recip()
        } else {
            (at_a_metre * depth).recip()
        }
    }
}

impl Best {
    fn under(score: f32) -> Self {
        Self { point: None, score }
    }

    /// `score` gives the least that any point of a box in the world can score.
    fn try_object(&mut self, object: &Object, score: &impl Fn(&Aabb) -> f32) {
        let world = object.world();
        let limit = self.score;
        let mut offer = |local: Vec3| {
            let point = world.transform_point3(local);
            let score = score(&Aabb::new(point, point));
            if score < self.score {
                (self.point, self.score) = (Some(point), score);
            }
            self.score
        };
        let least = |bounds: &Aabb| score(&bounds.transformed(&world));
        match object.shape() {
            Some(Shape::Mesh(rest)) => object
                .posed_mesh()
                .unwrap_or(rest)
                .tree()
                .search(limit, least, offer),
            Some(Shape::Terrain(ground)) => ground.field.search(limit, least, offer),
            Some(shape) => {
                for corner in shape.bounds().corners() {
                    offer(corner);
                }
            }
            None => {
                offer(Vec3::ZERO);
            }
        }
    }
}
