//! A voxel volume's colliders: one for each chunk that something has come near.

use std::sync::Arc;

use dh_content::SurfaceKind;
use dh_content::voxels::{ChunkAddress, Face, Purpose, Volume};
use dh_geometry::Aabb;
use glam::{Affine3A, Vec3};
use rapier3d::prelude::{ColliderHandle, Pose, SharedShape};
use rustc_hash::FxHashMap;

use super::is_in_reach;
use super::pieces::Piece;
use crate::{Handle, Scene};

/// A volume whose cells are scaled below this many metres does not collide: a pawn would touch
/// thousands of chunks at once.
const LEAST_CELL: f32 = 0.02;
/// A volume that has more chunks than this can have the far ones trimmed.
const MOST_CHUNKS: usize = 1024;

#[derive(Default)]
pub(super) struct Blocks(FxHashMap<Handle, Pile>);

struct Pile {
    volume: Arc<Volume>,
    world: Affine3A,
    surface: Option<SurfaceKind>,
    /// With each chunk's box in the world. One with no solid face has no collider.
    chunks: FxHashMap<ChunkAddress, (Aabb, Option<ColliderHandle>)>,
}

impl Blocks {
    /// Has a collider made of each chunk of a solid volume that a region touches and that has none.
    pub(super) fn gather(
        &mut self,
        scene: &Scene,
        handle: Handle,
        region: &Aabb,
        mut insert: impl FnMut(&Piece) -> ColliderHandle,
    ) {
        let Some(now) = Pile::of(scene, handle) else {
            return;
        };
        let pile = self.0.entry(handle).or_insert(now);
        let (volume, local) = (
            pile.volume.clone(),
            region.transformed(&pile.world.inverse()),
        );
        let make = |address, bounds: &Aabb| {
            if !pile.chunks.contains_key(&address) {
                let collider = pile.piece(address, bounds.center()).map(|it| insert(&it));
                (pile.chunks).insert(address, (bounds.transformed(&pile.world), collider));
            }
        };
        volume.each_chunk(|bounds| bounds.intersects(&local), make);
    }

    /// Gives up the colliders of an object that no longer stands as it did.
    pub(super) fn follow(
        &mut self,
        scene: &Scene,
        handle: Handle,
        stale: &mut Vec<ColliderHandle>,
    ) {
        let has_changed = |old: &Pile| {
            Pile::of(scene, handle).is_none_or(|new| {
                (new.world, new.surface, &new.volume) != (old.world, old.surface, &old.volume)
            })
        };
        if self.0.get(&handle).is_some_and(has_changed)
            && let Some(old) = self.0.remove(&handle)
        {
            stale.extend(old.chunks.into_values().filter_map(|it| it.1));
        }
    }

    /// Gives up the colliders away from a region, of each volume that has too many.
    pub(super) fn trim(&mut self, region: &Aabb, stale: &mut Vec<ColliderHandle>) {
        for pile in (self.0.values_mut()).filter(|it| it.chunks.len() > MOST_CHUNKS) {
            let far = pile.chunks.extract_if(|_, it| !it.0.intersects(region));
            stale.extend(far.filter_map(|(_, it)| it.1));
        }
    }
}

impl Pile {
    /// A volume whose own cells are solid, with no colliders yet.
    fn of(scene: &Scene, handle: Handle) -> Option<Self> {
        let object = scene.get(handle)?;
        let (volume, world) = (object.voxels()?.clone(), object.unanimated_world());
        object.collider_geometry()?;
        let cell = volume.container.header.cell * world.matrix3.determinant().abs().cbrt();
        let is_solid = object.solid() && !scene.collides_by_hull(handle);
        (is_solid && cell >= LEAST_CELL && world.inverse().is_finite()).then(|| Self {
            volume,
            world,
            surface: object.geometry_surface(),
            chunks: FxHashMap::default(),
        })
    }

    /// Its vertices are measured from its `middle`, which keeps them precise far from the origin.
    fn piece(&self, address: ChunkAddress, middle: Vec3) -> Option<Piece> {
        let origin = self.world.transform_point3(middle);
        let faces = self.volume.container.faces(address, Purpose::Collision);
        let corners = faces.iter().flat_map(|face| face.corners);
        let points = Vec::from_iter(corners.map(|it| self.world.transform_vector3(it - middle)));
        if points.is_empty() || !points.iter().all(|&point| is_in_reach(origin + point)) {
            return None;
        }
        let indices =
            (0..faces.len() as u32).flat_map(|face| Face::INDICES.map(|it| 4 * face + it));
        let triangles = Vec::from_iter(indices).as_chunks().0.to_vec();
        Some(Piece {
            pose: Pose::from_translation(origin),
            shape: SharedShape::trimesh(points, triangles).ok()?,
            surface: self.surface,
        })
    }
}
