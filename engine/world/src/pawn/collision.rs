//! The scene's solid objects as rapier colliders, each made when a pawn first comes near it.

use dh_geometry::Aabb;
use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryPipeline,
};
use rustc_hash::FxHashMap;

use crate::{Cursor, Delta, Handle, Object, Scene, Shape};

#[derive(Default)]
pub(crate) struct Collision {
    physics: PhysicsWorld,
    /// The objects that have been looked at. One with no area has no collider.
    colliders: FxHashMap<Handle, Option<ColliderHandle>>,
    cursor: Cursor,
}

impl Collision {
    /// Brings the colliders in a region up to date with the scene, and gives the queries on them.
    pub(super) fn around(&mut self, scene: &Scene, region: &Aabb) -> QueryPipeline<'_> {
        let mut changed = false;
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                self.physics = PhysicsWorld::default();
                self.colliders.clear();
            }
            Delta::Some(handles) => {
                for handle in handles {
                    if let Some(Some(stale)) = self.colliders.remove(handle) {
                        self.physics.remove_collider(stale);
                        changed = true;
                    }
                }
            }
        }
        scene.overlapping(region, |handle, object| {
            if object.solid() {
                self.colliders.entry(handle).or_insert_with(|| {
                    changed = true;
                    Some(self.physics.insert_collider(collider(object)?, None))
                });
            }
        });
        if changed {
            // Queries see a collider only once a step has put it in the broad phase.
            self.physics.step();
        }
        self.physics.query_pipeline()
    }
}

fn collider(object: &Object) -> Option<Collider> {
    let builder = cuboid(object).or_else(|| triangle_mesh(object))?;
    Some(builder.build())
}

/// A box that is neither sheared nor flat is solid all through, so it can push out a pawn that an edit
/// has buried.
fn cuboid(object: &Object) -> Option<ColliderBuilder> {
    let Shape::Box { size, .. } = object.shape()? else {
        return None;
    };
    let edges = Mat3::from(object.world().matrix3) * Mat3::from_diagonal(*size);
    let [x, y, z] = [0, 1, 2].map(|axis| edges.col(axis));
    let half = Vec3::new(x.length(), y.length(), z.length()) / 2.0;
    let (x, y, z) = (x.try_normalize()?, y.try_normalize()?, z.try_normalize()?);
    if x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs() > 1e-4 {
        return None;
    }
    // A mirrored box is the same box, so its third axis can be the right-handed one.
    let rotation = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize();
    let pose = Pose::from_parts(object.pivot(), rotation);
    Some(ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose))
}

/// The triangles with their scale and shear applied. Those with no area would give contacts with no
/// normal, and are left out.
fn triangle_mesh(object: &Object) -> Option<ColliderBuilder> {
    let (mesh, world) = object.triangles()?;
    let corners = mesh.vertices.iter();
    let points: Vec<Vec3> = corners
        .map(|vertex| world.transform_point3(vertex.position))
        .collect();
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| points[index as usize]);
        (b - a).cross(c - a).length_squared() > 1e-14
    };
    let triangles = mesh.indices.as_chunks().0.iter().copied();
    let triangles = triangles.filter(has_area).collect();
    ColliderBuilder::trimesh(points, triangles).ok()
}
