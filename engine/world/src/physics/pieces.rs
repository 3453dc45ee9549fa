//! An object's collider as rapier's shapes, made when they are first wanted.

use std::sync::Arc;

use dh_content::SurfaceKind;
use glam::{Affine3A, Mat3, Quat, Vec3, Vec3A};
use rapier3d::prelude::{Pose, SharedShape};
use rustc_hash::FxHashMap;

use super::hull::hull;
use super::is_in_reach;
use crate::{Handle, Object, Scene, Shape, Solid};

/// The least radius, or half of a box's side, that is made into a shape. In metres.
const LEAST_HALF: f32 = 1e-4;

/// The most samples a side from which a terrain's hull is made.
const HULL_SIDE: u32 = 65;

/// One shape of an object, with its scale applied.
pub(super) struct Piece {
    /// From [`pose_of`] the object.
    pub(super) pose: Pose,
    pub(super) shape: SharedShape,
    /// The surface that the collider names for it.
    pub(super) surface: Option<SurfaceKind>,
}

/// An object's stamp, and whether its triangles are made a hull.
type Key = (u64, bool);

/// The pieces that have been made.
#[derive(Default)]
pub(super) struct Pieces {
    made: FxHashMap<Handle, (Key, Arc<[Piece]>)>,
}

impl Pieces {
    /// An object's pieces. What has no size, or is out of all reach, gives none.
    pub(super) fn of(&mut self, scene: &Scene, handle: Handle) -> Arc<[Piece]> {
        let Some(object) = scene.get(handle) else {
            return Arc::default();
        };
        let key = (object.stamp(), scene.collides_by_hull(handle));
        if let Some((_, pieces)) = self.made.get(&handle).filter(|made| made.0 == key) {
            return pieces.clone();
        }
        let pieces: Arc<[Piece]> = pieces(object, key.1).into();
        self.made.insert(handle, (key, pieces.clone()));
        pieces
    }
}

/// An object's pivot, turned as play has turned it.
pub(super) fn pose_of(object: &Object) -> Pose {
    let turn = |carry: Affine3A| Quat::from_mat3a(&carry.matrix3).normalize();
    let pivot = object.unanimated_world().translation.into();
    Pose::from_parts(pivot, object.carry().map_or(Quat::IDENTITY, turn))
}

pub(super) fn pieces(object: &Object, is_convex: bool) -> Vec<Piece> {
    if !is_in_reach(pose_of(object).translation) {
        return Vec::new();
    }
    let frame = Affine3A {
        translation: Vec3A::ZERO,
        ..object.rest()
    };
    let own = (object.collider_geometry()).and_then(|_| geometry(object, frame, is_convex));
    let stated = (object.collider_shapes())
        .map(|(shape, surface)| (solid(Solid::of(shape, frame)), surface));
    let all = std::iter::once((own, object.geometry_surface())).chain(stated);
    let piece = |(made, surface): (Option<(Pose, SharedShape)>, _)| {
        made.map(|(pose, shape)| Piece {
            pose,
            shape,
            surface,
        })
    };
    all.filter_map(piece).collect()
}

fn geometry(object: &Object, frame: Affine3A, is_convex: bool) -> Option<(Pose, SharedShape)> {
    let mesh = match object.shape()? {
        Shape::Box { size, .. } => return solid(Solid::Box(frame * Affine3A::from_scale(*size))),
        Shape::Mesh(model) => &model.mesh,
        Shape::Terrain(ground) if is_convex => &ground.field.whole_mesh(HULL_SIDE),
        Shape::Voxels(volume) if is_convex => {
            let (size, middle) = (volume.bounds.size(), volume.bounds.center());
            let own = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, middle);
            return solid(Solid::Box(frame * own));
        }
        // Their triangles are made a patch at a time.
        Shape::Terrain(_) | Shape::Voxels(_) => return None,
    };
    let corners = mesh.vertices.iter();
    let points: Vec<Vec3> = corners
        .map(|it| frame.transform_point3(it.position))
        .collect();
    if is_convex {
        return convex(points);
    }
    if !points.iter().all(|&point| is_in_reach(point)) {
        return None;
    }
    // A triangle with no area would give contacts with no normal.
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| points[index as usize]);
        (b - a).cross(c - a).length_squared() > 1e-14
    };
    let triangles = mesh.indices.as_chunks().0.iter().copied();
    let triangles = triangles.filter(has_area).collect();
    let shape = SharedShape::trimesh(points, triangles);
    Some((Pose::IDENTITY, shape.ok()?))
}

fn solid(solid: Solid) -> Option<(Pose, SharedShape)> {
    let bounds = solid.bounds();
    if !is_in_reach(bounds.min) || !is_in_reach(bounds.max) {
        return None;
    }
    match solid {
        Solid::Box(frame) => cuboid(frame).or_else(|| {
            let cube = dh_geometry::Aabb::from_center_size(Vec3::ZERO, Vec3::ONE);
            convex(cube.corners().map(|it| frame.transform_point3(it)).into())
        }),
        Solid::Round { radius, .. } if radius < LEAST_HALF => None,
        Solid::Round {
            ends: [a, b],
            radius,
        } if a.distance(b) < LEAST_HALF => {
            Some((Pose::from_translation(a), SharedShape::ball(radius)))
        }
        Solid::Round {
            ends: [a, b],
            radius,
        } => Some((Pose::IDENTITY, SharedShape::capsule(a, b, radius))),
        Solid::Hull(frame, points) => convex(
            points
                .iter()
                .map(|&it| frame.transform_point3(it))
                .collect(),
        ),
    }
}

fn convex(points: Vec<Vec3>) -> Option<(Pose, SharedShape)> {
    Some((Pose::IDENTITY, SharedShape::new(hull(points)?)))
}

/// A box that is neither sheared nor flat.
fn cuboid(frame: Affine3A) -> Option<(Pose, SharedShape)> {
    let [x, y, z] = [0, 1, 2].map(|axis| Vec3::from(frame.matrix3.col(axis)));
    let half = Vec3::new(x.length(), y.length(), z.length()) / 2.0;
    let (x, y, z) = (x.try_normalize()?, y.try_normalize()?, z.try_normalize()?);
    let shear = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs();
    if shear > 1e-4 || half.min_element() < LEAST_HALF {
        return None;
    }
    // A mirrored box is the same box, so its third axis can be the right-handed one.
    let rotation = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize();
    let pose = Pose::from_parts(frame.translation.into(), rotation);
    Some((pose, SharedShape::cuboid(half.x, half.y, half.z)))
}
