//! A terrain's colliders: a patch for each tile that something has come near, kept until it changes.

use std::sync::Arc;

use dh_content::SurfaceKind;
use dh_content::terrain::Ground;
use dh_geometry::Aabb;
use dh_geometry::heightfield::{Node, Seams};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use rapier3d::prelude::{ColliderHandle, Pose, SharedShape};
use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::is_in_reach;
use super::pieces::Piece;
use crate::{Handle, Scene};

/// A terrain with smaller cells than this many metres collides at a coarser level.
const LEAST_CELL: f32 = 0.1;
/// A terrain that has more patches than this can have the far ones trimmed.
const MOST_PATCHES: usize = 1024;

#[derive(Default)]
pub(super) struct Patches {
    lands: FxHashMap<Handle, Land>,
    /// Voxel volumes are gathered, followed and trimmed along with terrains.
    blocks: Blocks,
}

struct Land {
    ground: Arc<Ground>,
    world: Affine3A,
    surface: Option<SurfaceKind>,
    level: u32,
    colliders: FxHashMap<Node, ColliderHandle>,
}

impl Patches {
    /// Has a collider made of each patch of a solid terrain that a region touches and that has none.
    /// `insert` is given it where it stands in the world, and the material layer at its middle.
    pub(super) fn gather(
        &mut self,
        scene: &Scene,
        handle: Handle,
        region: &Aabb,
        mut insert: impl FnMut(&Piece, usize) -> ColliderHandle,
    ) {
        (self.blocks).gather(scene, handle, region, |piece| insert(piece, 0));
        let Some(now) = Land::of(scene, handle) else {
            return;
        };
        let land = self.lands.entry(handle).or_insert(now);
        let (field, local) = (
            &land.ground.field,
            region.transformed(&land.world.inverse()),
        );
        for node in Node::covering(
            land.level,
            field.grid().region(local.min.xz(), local.max.xz()),
        ) {
            let bounds = field.bounds_of(node);
            if !land.colliders.contains_key(&node)
                && bounds.intersects(&local)
                && let Some(piece) = land.piece(node, bounds.center())
            {
                let collider = insert(&piece, field.layer_at(bounds.center().xz()));
                land.colliders.insert(node, collider);
            }
        }
    }

    /// Gives up the colliders that no longer fit an object. It says whether that is a terrain which
    /// stands as it did, apart from some tiles.
    pub(super) fn follow(
        &mut self,
        scene: &Scene,
        handle: Handle,
        stale: &mut Vec<ColliderHandle>,
    ) -> bool {
        self.blocks.follow(scene, handle, stale);
        let Some(mut old) = self.lands.remove(&handle) else {
            return false;
        };
        let Some(new) = Land::of(scene, handle).filter(|new| new.stands_as(&old)) else {
            stale.extend(old.colliders.into_values());
            return false;
        };
        let give_up = |node| stale.extend(old.colliders.remove(&node));
        (new.ground.field).changes(&old.ground.field, new.level, give_up);
        old.ground = new.ground;
        self.lands.insert(handle, old);
        true
    }

    /// Gives up the colliders away from a region, of each terrain that has too many.
    pub(super) fn trim(&mut self, region: &Aabb, stale: &mut Vec<ColliderHandle>) {
        self.blocks.trim(region, stale);
        for land in self
            .lands
            .values_mut()
            .filter(|it| it.colliders.len() > MOST_PATCHES)
        {
            let (field, world) = (&land.ground.field, &land.world);
            let is_far = |node: &Node, _: &mut _| {
                !field.bounds_of(*node).transformed(world).intersects(region)
            };
            stale.extend(land.colliders.extract_if(is_far).map(|(_, it)| it));
        }
    }
}

impl Land {
    /// A terrain whose own triangles are solid, with no colliders yet.
    fn of(scene: &Scene, handle: Handle) -> Option<Self> {
        let object = scene.get(handle)?;
        let (ground, world) = (object.ground()?.clone(), object.unanimated_world());
        object.collider_geometry()?;
        let grid = ground.field.grid();
        let cell = grid.spacing() * world.x_axis.length().min(world.z_axis.length());
        let level = ((LEAST_CELL / cell).log2().ceil() as u32).min(Node::root(grid).level);
        let is_solid = object.solid() && !scene.collides_by_hull(handle);
        (is_solid && world.inverse().is_finite()).then(|| Self {
            ground,
            world,
            surface: object.geometry_surface(),
            level,
            colliders: FxHashMap::default(),
        })
    }

    fn stands_as(&self, other: &Self) -> bool {
        (self.world, self.surface, self.level) == (other.world, other.surface, other.level)
            && self.ground.materials == other.ground.materials
    }

    /// Its vertices are measured from its `middle`, which keeps them precise far from the origin.
    fn piece(&self, node: Node, middle: Vec3) -> Option<Piece> {
        let origin = self.world.transform_point3(middle);
        let points = self.ground.field.points(node);
        let points: Vec<Vec3> = points
            .map(|it| self.world.transform_vector3(it - middle))
            .collect();
        if !points.iter().all(|&point| is_in_reach(origin + point)) {
            return None;
        }
        let triangles = Seams::default().indices().as_chunks().0.to_vec();
        Some(Piece {
            pose: Pose::from_translation(origin),
            shape: SharedShape::trimesh(points, triangles).ok()?,
            surface: self.surface,
        })
    }
}
