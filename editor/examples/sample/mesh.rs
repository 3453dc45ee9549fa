//! Triangles gathered by material, ready to be moved, tinted and joined.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};

use crate::materials::Material;

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    /// In metres.
    pub(crate) uv: Vec2,
    /// A linear multiplier of the material's colour.
    pub(crate) color: Vec3,
}

impl Vertex {
    pub(crate) fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self {
            position,
            normal,
            uv,
            color: Vec3::ONE,
        }
    }

    /// A vertex of a flat face, with the texture upright on walls and facing north on floors.
    pub(crate) fn projected(position: Vec3, normal: Vec3) -> Self {
        let right = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
        let down = right.cross(normal);
        Self::new(
            position,
            normal,
            vec2(position.dot(right), position.dot(down)),
        )
    }
}

#[derive(Clone)]
pub(crate) struct Surface {
    pub(crate) material: &'static Material,
    /// Three for each triangle.
    pub(crate) corners: Vec<Vertex>,
}

#[derive(Clone, Default)]
pub(crate) struct Mesh {
    pub(crate) surfaces: Vec<Surface>,
}

impl Mesh {
    /// Adds a convex face. It is wound to agree with its normals, and slivers are left out.
    pub(crate) fn face(&mut self, material: &'static Material, corners: &[Vertex]) {
        for pair in corners[1..].windows(2) {
            let (a, b, c) = (corners[0], pair[0], pair[1]);
            let area = (b.position - a.position).cross(c.position - a.position);
            if area.length() > 1e-6 {
                let agrees = area.dot(a.normal + b.normal + c.normal) > 0.0;
                let triangle = if agrees { [a, b, c] } else { [a, c, b] };
                self.corners_of(material).extend(triangle);
            }
        }
    }

    /// Adds a flat convex face with a projected texture.
    pub(crate) fn flat(&mut self, material: &'static Material, normal: Vec3, points: &[Vec3]) {
        let corner = |&point| Vertex::projected(point, normal);
        self.face(material, &points.iter().map(corner).collect::<Vec<_>>());
    }

    /// Joins each row of vertices to the next with quads.
    pub(crate) fn sheet(&mut self, material: &'static Material, rows: &[Vec<Vertex>]) {
        for pair in rows.windows(2) {
            for (near, far) in pair[0].windows(2).zip(pair[1].windows(2)) {
                self.face(material, &[near[0], near[1], far[1], far[0]]);
            }
        }
    }

    pub(crate) fn add(&mut self, other: Mesh) {
        for surface in other.surfaces {
            self.corners_of(surface.material).extend(surface.corners);
        }
    }

    /// The transform may turn, move and scale evenly.
    pub(crate) fn transformed(mut self, transform: Affine3A) -> Self {
        for vertex in self.vertices_mut() {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = transform.transform_vector3(vertex.normal).normalize();
        }
        self
    }

    pub(crate) fn moved(self, offset: Vec3) -> Self {
        self.transformed(Affine3A::from_translation(offset))
    }

    pub(crate) fn turned(self, axis: Vec3, degrees: f32) -> Self {
        let rotation = Quat::from_axis_angle(axis, degrees.to_radians());
        self.transformed(Affine3A::from_quat(rotation))
    }

    pub(crate) fn tinted(self, color: Vec3) -> Self {
        self.painted(|_| color)
    }

    /// Multiplies each vertex's colour.
    pub(crate) fn painted(mut self, color: impl Fn(&Vertex) -> Vec3) -> Self {
        for vertex in self.vertices_mut() {
            vertex.color *= color(vertex);
        }
        self
    }

    /// The lowest and highest corners of the box around it.
    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        let vertices = self.surfaces.iter().flat_map(|surface| &surface.corners);
        vertices.fold((Vec3::MAX, Vec3::MIN), |(min, max), vertex| {
            (min.min(vertex.position), max.max(vertex.position))
        })
    }

    pub(crate) fn triangles(&self) -> usize {
        self.surfaces
            .iter()
            .map(|surface| surface.corners.len() / 3)
            .sum()
    }

    pub(crate) fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.surfaces
            .iter_mut()
            .flat_map(|surface| &mut surface.corners)
    }

    fn corners_of(&mut self, material: &'static Material) -> &mut Vec<Vertex> {
        let wears = |surface: &Surface| surface.material.name == material.name;
        let index = self.surfaces.iter().position(wears).unwrap_or_else(|| {
            let corners = Vec::new();
            self.surfaces.push(Surface { material, corners });
            self.surfaces.len() - 1
        });
        &mut self.surfaces[index].corners
    }
}

impl FromIterator<Mesh> for Mesh {
    fn from_iter<Meshes: IntoIterator<Item = Mesh>>(meshes: Meshes) -> Self {
        let mut whole = Mesh::default();
        meshes.into_iter().for_each(|mesh| whole.add(mesh));
        whole
    }
}
