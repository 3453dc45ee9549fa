//! Indexed triangles, laid out as the GPU reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Aabb, Chart, ChartCorner, Charts};

/// One corner of one or more triangles.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Vertex {
    /// Metres.
    pub position: Vec3,
    /// A unit vector out of the front.
    pub normal: Vec3,
    /// A unit vector along +U, and a sign: `normal × tangent × sign` points up the picture.
    pub tangent: [f32; 4],
    /// Texture coordinates, from the picture's top left.
    pub uv: Vec2,
    /// Linear red, green, blue and alpha, which multiply the material's colour.
    pub color: [u8; 4],
}

impl Default for Vertex {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            normal: Vec3::Y,
            tangent: [1.0, 0.0, 0.0, 1.0],
            uv: Vec2::ZERO,
            color: [u8::MAX; 4],
        }
    }
}

/// Triangles that share vertices. Seen from the front, their corners run anticlockwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
    /// Further texture coordinates, one for each vertex. Most meshes have none.
    pub second_uvs: Vec<Vec2>,
    /// Its lightmap charts.
    pub charts: Charts,
}

impl Mesh {
    /// A cube of side 1 about the origin. Each face shows the whole of a texture, upright on the
    /// four sides.
    pub fn unit_box() -> Self {
        let faces = [
            (Vec3::X, Vec3::NEG_Z),
            (Vec3::NEG_X, Vec3::Z),
            (Vec3::Y, Vec3::X),
            (Vec3::NEG_Y, Vec3::X),
            (Vec3::Z, Vec3::X),
            (Vec3::NEG_Z, Vec3::NEG_X),
        ];
        let mut mesh = Self::default();
        for (normal, right) in faces {
            let first = mesh.vertices.len() as u32;
            let up = normal.cross(right);
            mesh.charts.pieces.push(Chart {
                across: right,
                along: -up,
            });
            for uv in [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO] {
                mesh.charts.corners.push(ChartCorner {
                    chart: first / 4,
                    place: uv.to_array().map(|it| it as u16 * u16::MAX),
                });
                mesh.vertices.push(Vertex {
                    position: normal * 0.5 + right * (uv.x - 0.5) + up * (0.5 - uv.y),
                    normal,
                    tangent: right.extend(1.0).to_array(),
                    uv,
                    ..Vertex::default()
                });
            }
            mesh.indices
                .extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        mesh
    }

    /// The least box that holds every vertex.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// The corners of one triangle.
    pub fn triangle(&self, index: usize) -> [Vec3; 3] {
        [0, 1, 2].map(|corner| self.vertices[self.indices[index * 3 + corner] as usize].position)
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + '_ {
        (0..self.triangle_count()).map(|index| self.triangle(index))
    }

    /// A vertex's second texture coordinates. In a mesh that has none, they are its first.
    pub fn second_uv(&self, vertex: usize) -> Vec2 {
        let stated = self.second_uvs.get(vertex).copied();
        stated.unwrap_or(self.vertices[vertex].uv)
    }

    /// Adds another mesh's triangles after its own, leaving behind the vertices that none uses.
    /// The result has charts only if both had.
    pub fn append(&mut self, other: &Self) {
        let is_cut = |mesh: &Self| mesh.charts.corners.len() == mesh.vertices.len();
        let (has_charts, first_chart) = (is_cut(self) && is_cut(other), self.charts.pieces.len());
        match has_charts {
            true => self.charts.pieces.extend(&other.charts.pieces),
            false => self.charts = Charts::default(),
        }
        let has_second = !(self.second_uvs.is_empty() && other.second_uvs.is_empty());
        if has_second {
            let lacking = self.vertices.iter().skip(self.second_uvs.len());
            self.second_uvs.extend(lacking.map(|vertex| vertex.uv));
        }
        let mut moved = vec![u32::MAX; other.vertices.len()];
        self.indices.extend(other.indices.iter().map(|&index| {
            let place = &mut moved[index as usize];
            if *place == u32::MAX {
                *place = self.vertices.len() as u32;
                self.vertices.push(other.vertices[index as usize]);
                if has_second {
                    self.second_uvs.push(other.second_uv(index as usize));
                }
                if has_charts {
                    let mut corner = other.charts.corners[index as usize];
                    corner.chart += first_chart as u32;
                    self.charts.corners.push(corner);
                }
            }
            *place
        }));
    }

    /// Gives each triangle its own flat normal, splitting the vertices where faces meet at an angle.
    pub fn compute_normals(&mut self) {
        let normals: Vec<Vec3> = self
            .triangles()
            .map(|[a, b, c]| (b - a).cross(c - a).normalize_or(Vec3::Y))
            .collect();
        // Adding zero turns -0 into 0, so that equal normals have equal bits and are shared.
        self.revise_corners(|corner, vertex| vertex.normal = normals[corner / 3] + 0.0);
    }

    /// Lets each corner change its copy of its vertex. Corners that still agree go on sharing one.
    pub(crate) fn revise_corners(&mut self, revise: impl Fn(usize, &mut Vertex)) {
        let mut shared = std::collections::HashMap::with_capacity(self.vertices.len());
        let mut vertices = Vec::with_capacity(self.vertices.len());
        let (mut second_uvs, mut chart_corners) = (Vec::new(), Vec::new());
        self.indices.truncate(self.triangle_count() * 3);
        for (corner, index) in self.indices.iter_mut().enumerate() {
            let mut vertex = self.vertices[*index as usize];
            revise(corner, &mut vertex);
            let bits: [u32; 13] = bytemuck::cast(vertex);
            let second = self.second_uvs.get(*index as usize);
            let second_bits: u64 = bytemuck::cast(second.copied().unwrap_or_default());
            let in_chart = self.charts.corners.get(*index as usize);
            let chart_bits: Option<u64> = in_chart.copied().map(bytemuck::cast);
            *index = *shared
                .entry((bits, second_bits, chart_bits))
                .or_insert_with(|| {
                    chart_corners.extend(in_chart);
                    second_uvs.extend(second);
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                });
        }
        (self.vertices, self.second_uvs) = (vertices, second_uvs);
        self.charts.corners = chart_corners;
    }
}
