//! What a ray or a rectangle meets: triangles, markers and players, less all that is locked or hidden.

use std::sync::LazyLock;

use dh_engine::{Game, Preference, preferences};
use dh_geometry::{Camera, Frustum, Mesh, Ray};
use dh_world::{Handle, Hit, Object, PawnState, Shape};
use glam::{Affine3A, Vec2, Vec3};

use crate::viewport::hiding::Hiding;
use crate::viewport::markers::{Markers, PickShape};

preferences! {
    pub(super) const PREFERENCES;
    /// Whether a click takes a model's part by the box around it, and not by its triangles.
    PICK_BOUNDS: bool = Preference::switch("client.editor.pickBounds", false);
}

static UNIT_BOX: LazyLock<Mesh> = LazyLock::new(Mesh::unit_box);

/// Something that a ray met.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub object: Handle,
    pub distance: f32,
}

#[derive(Default)]
pub(crate) struct Targets {
    pub(in crate::viewport) markers: Markers,
    hits: Vec<Hit>,
    stack: Vec<Target>,
}

impl Targets {
    /// Everything along a ray with a unit direction, from near to far, for an eye at its origin.
    pub(crate) fn along(&mut self, game: &Game, hiding: &Hiding, ray: &Ray) -> &[Target] {
        let camera = Camera::looking(ray.origin, ray.at(1.0));
        self.cast(game, hiding, &camera, ray)
    }

    /// Everything under a point of the view, from near to far.
    pub(crate) fn under(&mut self, game: &Game, hiding: &Hiding, pointer: Vec2) -> &[Target] {
        self.cast(game, hiding, &game.view.camera, &game.view.ray(pointer))
    }

    /// The point of the world that a pixel shows. A locked floor cannot be picked, but is a place.
    pub(in crate::viewport) fn place_under(
        &mut self,
        game: &Game,
        hiding: &Hiding,
        pointer: Vec2,
    ) -> Option<Vec3> {
        let picked = (self.under(game, hiding, pointer).first()).map(|front| front.distance);
        let surface = self.hits.iter().find(|hit| !hiding.is_hidden(hit.object));
        let distances = picked.into_iter().chain(surface.map(|hit| hit.distance));
        Some(game.view.ray(pointer).at(distances.reduce(f32::min)?))
    }

    /// The normal of the surface that the last ray met at that place.
    pub(super) fn normal_at(&self, place: Vec3) -> Option<Vec3> {
        let hit = self
            .hits
            .iter()
            .find(|hit| hit.point.distance(place) < 0.01);
        hit.map(|hit| hit.normal)
    }

    /// A bone's dot takes the place of all that the last ray met, so that no click on it goes deeper.
    pub(super) fn prefer_bone(&mut self, game: &Game, pointer: Vec2) {
        if let Some((object, distance)) = self.markers.bone_under(pointer, game) {
            self.stack.clear();
            self.stack.push(Target { object, distance });
        }
    }

    /// What the last ray met, from near to far.
    pub(super) fn objects(&self) -> impl Iterator<Item = Handle> {
        self.stack.iter().map(|target| target.object)
    }

    /// Where the last ray met an object's triangles.
    pub(super) fn point_on(&self, object: Handle) -> Option<Vec3> {
        Some(self.hits.iter().find(|hit| hit.object == object)?.point)
    }

    /// Replaces `found` with everything that reaches into a frustum of the view, in authored order.
    pub(super) fn within(
        &mut self,
        game: &Game,
        hiding: &Hiding,
        frustum: &Frustum,
        found: &mut Vec<Handle>,
    ) {
        let scene = game.scene();
        let is_hidden = |handle| hiding.is_hidden(handle);
        found.clear();
        scene.touched_by(frustum, |handle| found.push(handle));
        let marked = self.markers.seen_from(game, &game.view.camera, &is_hidden);
        found
            .extend(marked.filter_map(|(handle, shape)| touches(frustum, shape).then_some(handle)));
        found.retain(|handle| !hiding.is_hidden(*handle) && !scene.is_locked(*handle));
        found.sort_unstable_by_key(|handle| (scene.order_key(*handle), *handle));
        found.dedup();
    }

    /// Hovering, clicking, the menu and `scene.pick` all come through here.
    fn cast(&mut self, game: &Game, hiding: &Hiding, camera: &Camera, ray: &Ray) -> &[Target] {
        let scene = game.scene();
        let is_hidden = |handle| hiding.is_hidden(handle);
        let by_bounds = game.preferences.on(&PICK_BOUNDS);
        let is_boxed =
            |object: &Object| by_bounds && matches!(object.shape(), Some(Shape::Mesh(_)));
        self.stack.clear();
        let mut offer = |object, distance: Option<f32>| {
            if let Some(distance) = distance.filter(|it| it.is_finite())
                && !hiding.is_hidden(object)
                && !scene.is_locked(object)
            {
                self.stack.push(Target { object, distance });
            }
        };
        scene.pick_all(ray, &mut self.hits);
        for hit in &self.hits {
            if !scene.get(hit.object).is_some_and(is_boxed) {
                offer(hit.object, Some(hit.distance));
            }
        }
        if by_bounds {
            scene.along(ray, |handle, object| {
                if let Some(bounds) = object
                    .bounds()
                    .filter(|_| object.visible() && is_boxed(object))
                {
                    let local = Ray::new(ray.origin - bounds.center(), ray.direction);
                    offer(handle, span(&local, bounds.size() / 2.0).map(first_wall));
                }
            });
        }
        for (handle, object) in scene.transients() {
            offer(handle, meet_hull(ray, object));
        }
        for (handle, shape) in self.markers.seen_from(game, camera, &is_hidden) {
            offer(handle, meet(ray, shape));
            let ball = crate::reflections::balls::shape(handle, game, camera.eye);
            offer(handle, ball.and_then(|ball| meet(ray, ball)));
        }
        // What has both triangles and a marker counts once, at the nearer.
        let nearer = |a: &Target, b: &Target| a.distance.total_cmp(&b.distance);
        (self.stack).sort_unstable_by(|a, b| a.object.cmp(&b.object).then(nearer(a, b)));
        self.stack.dedup_by_key(|target| target.object);
        (self.stack).sort_unstable_by(|a, b| nearer(a, b).then(a.object.cmp(&b.object)));
        &self.stack
    }
}

/// How far along a ray a marker is ranked. A volume stands behind all that it holds.
fn meet(ray: &Ray, shape: PickShape) -> Option<f32> {
    let through = |world: Affine3A| span(&ray.transformed(&world.inverse()), Vec3::splat(0.5));
    match shape {
        PickShape::Ball { center, radius } => {
            let along = (center - ray.origin).dot(ray.direction);
            let inside = radius * radius - ray.at(along).distance_squared(center);
            (along > 0.0 && inside >= 0.0).then(|| (along - inside.sqrt()).max(0.0))
        }
        PickShape::Box { world } => through(world).map(first_wall),
        PickShape::Volume { world } => through(world).map(|(_, leave)| leave),
    }
}

/// A player is taken by the box that it turns with, and never from inside, where it cannot be seen.
fn meet_hull(ray: &Ray, object: &Object) -> Option<f32> {
    let half = Vec3::splat(PawnState::RADIUS).with_y(object.bounds()?.size().y / 2.0);
    let frame = object.world() * Affine3A::from_translation(Vec3::Y * half.y);
    let (enter, _) = span(&ray.transformed(&frame.inverse()), half)?;
    (enter > 0.0).then_some(enter)
}

/// A volume is taken by its middle, or every rectangle drawn inside a room would take it too.
fn touches(frustum: &Frustum, shape: PickShape) -> bool {
    match shape {
        PickShape::Ball { center, radius } => frustum.touches_ball(center, radius),
        PickShape::Box { world } => {
            let local = frustum.within(&world);
            (UNIT_BOX.triangles()).any(|corners| local.touches_triangle(corners))
        }
        PickShape::Volume { world } => frustum.touches_ball(world.translation.into(), 0.0),
    }
}

/// Where a ray's line enters and leaves a box about the origin, unless all of it is behind.
fn span(ray: &Ray, half: Vec3) -> Option<(f32, f32)> {
    let (mut enter, mut leave) = (f32::NEG_INFINITY, f32::INFINITY);
    for axis in 0..3 {
        let (origin, direction) = (ray.origin[axis], ray.direction[axis]);
        if direction != 0.0 {
            let onward = half[axis].copysign(direction);
            enter = enter.max((-onward - origin) / direction);
            leave = leave.min((onward - origin) / direction);
        } else if origin.abs() > half[axis] {
            return None;
        }
    }
    (enter <= leave && leave >= 0.0).then_some((enter, leave))
}

/// From inside a box it is the far wall, or a sky would win every click.
fn first_wall((enter, leave): (f32, f32)) -> f32 {
    if enter >= 0.0 { enter } else { leave }
}
