//! The colliders of terrains and voxel volumes: a patch for each tile or chunk that something has
//! come near, kept until it changes.

use std::sync::Arc;

use dh_content::SurfaceKind;
use dh_content::terrain::Ground;
use dh_content::voxels::{ChunkAddress, Face, Purpose, Volume};
use dh_geometry::Aabb;
use dh_geometry::heightfield::{Node, Seams};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use rapier3d::prelude::{ColliderHandle, Pose, SharedShape};
use rustc_hash::FxHashMap;

use super::is_in_reach;
use super::pieces::Piece;
use crate::{Handle, Scene, Shape};

/// A terrain with smaller cells than this many metres collides at a coarser level.
const LEAST_CELL: f32 = 0.1;
/// A volume whose cells are scaled below this many metres does not collide: a pawn would touch
/// thousands of chunks at once.
const LEAST_VOXEL: f32 = 0.02;
/// An object that has more patches than this can have the far ones trimmed.
const MOST_PATCHES: usize = 1024;

#[derive(Default)]
pub(super) struct Patches(FxHashMap<Handle, (Land, Made)>);

/// Each patch's box in the world, and its collider unless it has nothing solid.
type Made = FxHashMap<Patch, (Aabb, Option<ColliderHandle>)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Patch {
    Tile(Node),
    Chunk(ChunkAddress),
}

/// A terrain or a volume whose own triangles are solid.
struct Land {
    source: Source,
    world: Affine3A,
    surface: Option<SurfaceKind>,
}

enum Source {
    Terrain { ground: Arc<Ground>, level: u32 },
    Voxels(Arc<Volume>),
}

impl Patches {
    /// Has a collider made of each patch of an object that a region touches and that has none.
    /// `insert` is given it where it stands in the world, and the material layer at its middle.
    pub(super) fn gather(
        &mut self,
        scene: &Scene,
        handle: Handle,
        region: &Aabb,
        mut insert: impl FnMut(&Piece, usize) -> ColliderHandle,
    ) {
        let Some(now) = Land::of(scene, handle) else {
            return;
        };
        let (land, made) = self.0.entry(handle).or_insert((now, Made::default()));
        let local = region.transformed(&land.world.inverse());
        let mut make = |patch, bounds: &Aabb, piece: &dyn Fn(Vec3) -> Option<(Piece, usize)>| {
            made.entry(patch).or_insert_with(|| {
                let collider = piece(bounds.center()).map(|(piece, layer)| insert(&piece, layer));
                (bounds.transformed(&land.world), collider)
            });
        };
        match &land.source {
            Source::Terrain { ground, level } => {
                let field = &ground.field;
                let samples = field.grid().region(local.min.xz(), local.max.xz());
                for node in Node::covering(*level, samples) {
                    let bounds = field.bounds_of(node);
                    if bounds.intersects(&local) {
                        make(Patch::Tile(node), &bounds, &|middle| {
                            let indices = Seams::default().indices();
                            let piece = land.piece(field.points(node), &indices, middle)?;
                            Some((piece, field.layer_at(middle.xz())))
                        });
                    }
                }
            }
            Source::Voxels(volume) => {
                let visit = |address, bounds: &Aabb| {
                    make(Patch::Chunk(address), bounds, &|middle| {
                        let faces = volume.container.faces(address, Purpose::Collision);
                        let indices = |face: u32| Face::INDICES.map(|it| 4 * face + it);
                        let indices = Vec::from_iter((0..faces.len() as u32).flat_map(indices));
                        let corners = faces.iter().flat_map(|face| face.corners);
                        Some((land.piece(corners, &indices, middle)?, 0))
                    });
                };
                volume.each_chunk(|bounds| bounds.intersects(&local), visit);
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
        let Some((old, mut made)) = self.0.remove(&handle) else {
            return false;
        };
        let Some(new) = Land::of(scene, handle).filter(|new| new.stands_as(&old)) else {
            stale.extend(made.into_values().filter_map(|it| it.1));
            return false;
        };
        if let (Source::Terrain { ground, level }, Source::Terrain { ground: older, .. }) =
            (&new.source, &old.source)
        {
            let give_up = |node| stale.extend(made.remove(&Patch::Tile(node)).and_then(|it| it.1));
            ground.field.changes(&older.field, *level, give_up);
        }
        let is_terrain = matches!(new.source, Source::Terrain { .. });
        self.0.insert(handle, (new, made));
        is_terrain
    }

    /// Gives up the colliders away from a region, of each object that has too many.
    pub(super) fn trim(&mut self, region: &Aabb, stale: &mut Vec<ColliderHandle>) {
        for (_, made) in self.0.values_mut().filter(|it| it.1.len() > MOST_PATCHES) {
            let far = made.extract_if(|_, it| !it.0.intersects(region));
            stale.extend(far.filter_map(|(_, it)| it.1));
        }
    }
}

impl Land {
    fn of(scene: &Scene, handle: Handle) -> Option<Self> {
        let object = scene.get(handle)?;
        let (shape, world) = (object.shape()?, object.unanimated_world());
        let source = match shape {
            Shape::Terrain(ground) => {
                let grid = ground.field.grid();
                let cell = grid.spacing() * world.x_axis.length().min(world.z_axis.length());
                let level = ((LEAST_CELL / cell).log2().ceil() as u32).min(Node::root(grid).level);
                let ground = ground.clone();
                Source::Terrain { ground, level }
            }
            Shape::Voxels(volume) => {
                let cell = volume.container.header.cell * world.matrix3.determinant().abs().cbrt();
                (cell >= LEAST_VOXEL).then(|| Source::Voxels(volume.clone()))?
            }
            Shape::Box { .. } | Shape::Mesh(_) => return None,
        };
        object.collider_geometry()?;
        let is_solid = object.solid() && !scene.collides_by_hull(handle);
        (is_solid && world.inverse().is_finite()).then(|| Self {
            source,
            world,
            surface: object.geometry_surface(),
        })
    }

    /// Whether they differ in no more than the heights of some tiles.
    fn stands_as(&self, other: &Self) -> bool {
        let is_alike = match (&self.source, &other.source) {
            (
                Source::Terrain { ground, level },
                Source::Terrain {
                    ground: older,
                    level: was,
                },
            ) => level == was && ground.materials == older.materials,
            (Source::Voxels(volume), Source::Voxels(older)) => volume == older,
            _ => false,
        };
        is_alike && (self.world, self.surface) == (other.world, other.surface)
    }

    /// Its vertices are measured from its `middle`, which keeps them precise far from the origin.
    fn piece(
        &self,
        points: impl Iterator<Item = Vec3>,
        indices: &[u32],
        middle: Vec3,
    ) -> Option<Piece> {
        let origin = self.world.transform_point3(middle);
        let points = Vec::from_iter(points.map(|it| self.world.transform_vector3(it - middle)));
        if points.is_empty() || !points.iter().all(|&point| is_in_reach(origin + point)) {
            return None;
        }
        Some(Piece {
            pose: Pose::from_translation(origin),
            shape: SharedShape::trimesh(points, indices.as_chunks().0.to_vec()).ok()?,
            surface: self.surface,
        })
    }
}
