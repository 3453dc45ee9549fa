//! What a click takes: the nearest triangle or marker, and on a second click what lies behind it.

use dh_engine::{Game, Preference, preferences};
use dh_geometry::{Aabb, Camera, Ray};
use dh_world::{Handle, Hit};
use glam::{Vec2, Vec3};
use halcyon::{Response, Ui};

use super::markers::{Markers, PickShape};
use crate::selection::Selection;

preferences! {
    pub(super) const PREFERENCES;
    /// How far the pointer may move between two clicks, in interface pixels, for the second to reach deeper.
    CYCLE_THRESHOLD: f32 = Preference::number("client.editor.cycleThreshold", 4.0, 0.0, 64.0);
}

/// Something that a ray met.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub object: Handle,
    pub distance: f32,
}

#[derive(Default)]
pub(crate) struct Picker {
    pub(super) markers: Markers,
    hits: Vec<Hit>,
    stack: Vec<Target>,
    last_click: Option<Click>,
}

struct Click {
    pointer: Vec2,
    stack: Vec<Handle>,
    depth: usize,
}

impl Picker {
    /// Everything along a ray, from near to far. Hovering, clicking and `scene.pick` all read this.
    pub(crate) fn cast(&mut self, game: &Game, ray: &Ray) -> &[Target] {
        game.scene().pick_all(ray, &mut self.hits);
        self.stack.clear();
        self.stack.extend(self.hits.iter().map(|hit| Target {
            object: hit.object,
            distance: hit.distance,
        }));
        let camera = Camera {
            projection: game.view.camera.projection,
            ..Camera::looking(ray.origin, ray.at(1.0))
        };
        for (object, shape) in self.markers.seen_from(game, &camera, &|_| false) {
            let distance = match shape {
                PickShape::Ball { center, radius } => {
                    let along = (center - ray.origin).dot(ray.direction);
                    let inside = radius * radius - ray.at(along).distance_squared(center);
                    (along > 0.0 && inside >= 0.0).then(|| (along - inside.sqrt()).max(0.0))
                }
                PickShape::Box { world } | PickShape::Volume { world } => {
                    let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::ONE);
                    cube.hit(&ray.transformed(&world.inverse()))
                }
            };
            self.stack
                .extend(distance.map(|distance| Target { object, distance }));
        }
        self.stack.sort_unstable_by(|a, b| {
            a.distance
                .total_cmp(&b.distance)
                .then(a.object.cmp(&b.object))
        });
        &self.stack
    }

    /// Answers a click, and returns what the next one would take.
    pub(super) fn update(
        &mut self,
        ui: &Ui,
        view: &Response,
        game: &Game,
        selection: &mut Selection,
    ) -> Option<Handle> {
        let pointer = ui
            .input()
            .pointer()
            .filter(|_| view.hovered() && !view.dragged())?;
        self.cast(game, &game.view.ray(pointer));
        let modifiers = ui.input().modifiers();
        if modifiers.ctrl() || modifiers.shift() {
            let front = self.stack.first()?.object;
            if view.clicked() {
                *selection = selection.toggled(front);
            }
            return Some(front);
        }
        if view.clicked() {
            let depth = self.next_depth(pointer, game, selection);
            let stack: Vec<Handle> = self.stack.iter().map(|target| target.object).collect();
            *selection = stack.get(depth).copied().into_iter().collect();
            self.last_click = Some(Click {
                pointer,
                stack,
                depth,
            });
        }
        Some(
            self.stack
                .get(self.next_depth(pointer, game, selection))?
                .object,
        )
    }

    /// Where the ray that was last cast met an object, in that object's own frame.
    pub(super) fn point_on(&self, object: Handle, game: &Game) -> Option<Vec3> {
        let hit = self.hits.iter().find(|hit| hit.object == object)?;
        let world = game.scene().get(object)?.world();
        Some(world.inverse().transform_point3(hit.point))
    }

    /// One deeper than the last click if nothing has changed since, and otherwise the front.
    fn next_depth(&self, pointer: Vec2, game: &Game, selection: &Selection) -> usize {
        let again = self.last_click.as_ref().filter(|last| {
            last.pointer.distance(pointer) <= game.preferences.number(&CYCLE_THRESHOLD)
                && last
                    .stack
                    .iter()
                    .eq(self.stack.iter().map(|target| &target.object))
                && last
                    .stack
                    .get(last.depth)
                    .is_some_and(|taken| selection.members() == [*taken])
        });
        again.map_or(0, |last| (last.depth + 1) % last.stack.len())
    }
}
