//! The terrains that a zone's depths are measured to.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::terrain::Ground;
use dh_geometry::Aabb;
use dh_geometry::water::{self, Area};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::{Handle, Object, Scene};

#[derive(Default)]
pub(super) struct Grounds(BTreeMap<Handle, Placed>);

#[derive(Clone)]
struct Placed {
    ground: Arc<Ground>,
    world: Affine3A,
    inverse: Affine3A,
}

pub(super) fn is_ground(object: &Object) -> bool {
    object.ground().is_some()
}

impl Grounds {
    pub(super) fn knows(&self, handle: Handle) -> bool {
        self.0.contains_key(&handle)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    /// Takes in these objects, and says where the ground has moved.
    pub(super) fn follow(&mut self, scene: &Scene, changed: &[Handle]) -> Vec<Area> {
        let mut moved = Vec::new();
        for &handle in changed {
            let new = scene.get(handle).and_then(Placed::of);
            match (self.0.remove(&handle), &new) {
                (Some(old), Some(new)) if old.lies_like(new) => {
                    let field = &new.ground.field;
                    let note = |node| moved.push(new.area(field.bounds_of(node)));
                    field.changes(&old.ground.field, 0, note);
                }
                (old, new) => {
                    let both = old.iter().chain(new);
                    moved.extend(both.map(|it| it.area(it.ground.field.bounds())));
                }
            }
            self.0.extend(new.map(|it| (handle, it)));
        }
        moved
    }

    /// The highest terrain at each place, as they all stand now.
    pub(super) fn function(&self) -> water::Ground {
        let all = Vec::from_iter(self.0.values().cloned());
        Arc::new(move |place| {
            all.iter()
                .filter_map(|it| it.height(place))
                .reduce(f32::max)
        })
    }
}

impl Placed {
    fn of(object: &Object) -> Option<Self> {
        let (ground, world) = (object.ground()?.clone(), object.world());
        let inverse = world.inverse();
        (object.active() && crate::terrain::is_upright(world)).then_some(Self {
            ground,
            world,
            inverse,
        })
    }

    fn lies_like(&self, other: &Self) -> bool {
        self.world == other.world && self.ground.field.grid() == other.ground.field.grid()
    }

    fn height(&self, place: Vec2) -> Option<f32> {
        let above = Vec3::new(place.x, self.world.translation.y, place.y);
        let own = self.inverse.transform_point3(above);
        let height = self.ground.field.height_at(own.xz())?;
        Some(self.world.transform_point3(own.with_y(height)).y)
    }

    /// With a margin for the cells between one tile's samples and the next's.
    fn area(&self, bounds: Aabb) -> Area {
        let cell = self.ground.field.grid().spacing();
        let bounds = Aabb::new(bounds.min - cell, bounds.max + cell).transformed(&self.world);
        Area::around([bounds.min.xz(), bounds.max.xz()])
    }
}
