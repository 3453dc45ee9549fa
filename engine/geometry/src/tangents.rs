//! Tangents by MikkTSpace, the convention that normal maps are baked in.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::Vec3;

use crate::{Mesh, Vertex};

impl Mesh {
    /// Works out tangents from the normals and texture coordinates, splitting the vertices at seams.
    pub fn compute_tangents(&mut self) {
        let mut corners = Corners {
            mesh: self,
            tangents: vec![[0.0; 4]; self.indices.len()],
        };
        bevy_mikktspace::generate_tangents(&mut corners)
            .expect("the generator's error type has no values");
        let tangents = corners.tangents;
        self.revise_corners(|corner, vertex| {
            let found = tangents[corner];
            vertex.tangent = if Vec3::from_slice(&found).is_normalized() {
                found
            } else {
                let normal = vertex.normal.normalize_or(Vec3::Y);
                normal.any_orthonormal_vector().extend(1.0).to_array()
            };
        });
    }
}

struct Corners<'a> {
    mesh: &'a Mesh,
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.mesh.vertices[self.mesh.indices[face * 3 + corner] as usize]
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangle_count()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.to_array()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.to_array()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // MikkTSpace's V runs up the picture, and ours runs down.
        let uv = self.vertex(face, corner).uv;
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[face * 3 + corner] = space.tangent_encoded();
        }
    }
}
