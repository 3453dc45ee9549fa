//! How a mesh follows bones and blendshapes. The renderer's `skinning.wgsl` does the same sums.

use std::sync::Arc;

use dh_geometry::{Aabb, Mesh};
use glam::{Affine3A, Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// All that bends one mesh.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deformer {
    /// One for each of the mesh's vertices.
    pub vertices: Vec<BindVertex>,
    /// What the blendshapes do, to just the vertices that they move.
    pub offsets: Vec<ShapeOffset>,
    /// The blendshapes. No two have one name.
    pub shapes: Vec<Blendshape>,
    /// The [palette](super::Skin::palette) that gives the mesh as the model holds it.
    pub rest_palette: Vec<Affine3A>,
    /// The box around each bone's vertices, and last around those that follow none.
    territories: Vec<Aabb>,
    /// The box around each blendshape's offsets.
    reaches: Vec<Aabb>,
}

/// A vertex before any bone or blendshape has moved it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct BindVertex {
    /// Its place.
    pub position: Vec3,
    /// Its normal.
    pub normal: Vec3,
    /// Its tangent.
    pub tangent: Vec3,
    /// Indices into the palette.
    pub joints: [u16; 4],
    /// The greatest first. They add up to 1, or are all 0 for a vertex that follows no bone.
    pub weights: [f32; 4],
    /// The start and the end of its [`Deformer::offsets`].
    pub offsets: [u32; 2],
}

/// What one blendshape does to one vertex at a weight of 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ShapeOffset {
    /// The blendshape's index.
    pub shape: u32,
    /// Added to the position.
    pub position: Vec3,
    /// Added to the normal.
    pub normal: Vec3,
}

/// A named change of a mesh's shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blendshape {
    /// Never empty.
    pub name: Arc<str>,
    /// The weight that it was authored at.
    pub weight: f32,
}

impl BindVertex {
    /// Each bone that it follows, with its weight.
    pub fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let joints = self.joints.into_iter().map(usize::from);
        joints.zip(self.weights).filter(|it| it.1 > 0.0)
    }
}

impl Deformer {
    /// Notes what [`Self::bounds`] needs, once all else is in place.
    pub fn measure(&mut self) {
        let grow = |it: &mut Aabb, point| *it = it.union(&Aabb::new(point, point));
        let unbound = self.rest_palette.len();
        self.territories = vec![Aabb::EMPTY; unbound + 1];
        for vertex in &self.vertices {
            let joints = vertex.influences().map(|it| it.0);
            for joint in joints.chain((vertex.weights[0] <= 0.0).then_some(unbound)) {
                grow(&mut self.territories[joint], vertex.position);
            }
        }
        self.reaches = vec![Aabb::new(Vec3::ZERO, Vec3::ZERO); self.shapes.len()];
        for offset in &self.offsets {
            grow(&mut self.reaches[offset.shape as usize], offset.position);
        }
    }

    /// A box around the bent mesh, in time that grows with its bones and not with its vertices.
    pub fn bounds(&self, palette: &[Affine3A], weights: &[f32]) -> Aabb {
        let (mut low, mut high) = (Vec3::ZERO, Vec3::ZERO);
        for (reach, &weight) in self.reaches.iter().zip(weights) {
            low += (reach.min * weight).min(reach.max * weight);
            high += (reach.min * weight).max(reach.max * weight);
        }
        let places = palette.iter().chain([&Affine3A::IDENTITY]);
        (self.territories.iter().zip(places))
            .filter(|(territory, _)| !territory.is_empty())
            .map(|(it, place)| Aabb::new(it.min + low, it.max + high).transformed(place))
            .fold(Aabb::EMPTY, |all, each| all.union(&each))
    }

    /// Writes the positions, normals and tangents of the mesh that it belongs to.
    pub fn bend(&self, mesh: &mut Mesh, palette: &[Affine3A], weights: &[f32]) {
        let palette: Vec<Mat4> = palette.iter().map(|&it| it.into()).collect();
        for (vertex, bind) in mesh.vertices.iter_mut().zip(&self.vertices) {
            let (mut position, mut normal) = (bind.position, bind.normal);
            for offset in &self.offsets[bind.offsets[0] as usize..bind.offsets[1] as usize] {
                position += offset.position * weights[offset.shape as usize];
                normal += offset.normal * weights[offset.shape as usize];
            }
            let shares = bind
                .influences()
                .map(|(joint, share)| palette[joint] * share);
            let skin = Affine3A::from_mat4(shares.reduce(|all, it| all + it).unwrap_or_default());
            vertex.position = skin.transform_point3(position);
            let normal = skin.matrix3.inverse().transpose() * normal;
            vertex.normal = normal.normalize_or(bind.normal);
            let tangent = skin.transform_vector3(bind.tangent);
            vertex.tangent[..3].copy_from_slice(&tangent.normalize_or(Vec3::X).to_array());
        }
    }

    /// Whether all its indices lead somewhere, for a mesh of so many vertices.
    pub(crate) fn is_sound(&self, vertices: usize) -> bool {
        let is_whole = |it: &BindVertex| {
            let [start, end] = it.offsets.map(|it| it as usize);
            self.offsets.get(start..end).is_some()
                && it.influences().all(|it| it.0 < self.rest_palette.len())
        };
        self.vertices.len() == vertices
            && self.vertices.iter().all(is_whole)
            && (self.offsets.iter()).all(|it| (it.shape as usize) < self.shapes.len())
    }
}
