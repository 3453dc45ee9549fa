//! A heightfield's triangles: one node's, stitched to its neighbours, or all of them at one level.

use glam::{UVec2, Vec3};

use super::{Heightfield, Node, Region, Seams, TILE};
use crate::{Chart, ChartCorner, Mesh, Vertex};

impl Seams {
    /// The triangles of any node with these seams. Along a seam they use every second vertex, which
    /// are those of the neighbour, so no vertex lies in the middle of another's edge.
    pub fn indices(self) -> Vec<u32> {
        let is_seam = |edge: u8| (self.0 >> edge) & 1 == 1;
        triangles(TILE, |mut at| {
            if (at.x == 0 && is_seam(0)) || (at.x == TILE && is_seam(1)) {
                at.y &= !1;
            }
            if (at.y == 0 && is_seam(2)) || (at.y == TILE && is_seam(3)) {
                at.x &= !1;
            }
            at
        })
    }
}

impl Heightfield {
    /// A node's mesh, in the field's frame. Its vertices are the same for any seams, and a sample has
    /// the same vertex at every level: `uv` is its X and Z in metres, `color` is its weights, and its
    /// place in the one chart is [`Grid::share`](super::Grid::share).
    pub fn mesh(&self, node: Node, seams: Seams) -> Mesh {
        let samples = corners(TILE).map(|at| node.region().start + at * node.stride());
        self.mesh_of(samples, 1, seams.indices())
    }

    /// Where the vertices of a node's mesh stand.
    pub fn points(&self, node: Node) -> impl Iterator<Item = Vec3> {
        corners(TILE).map(move |at| self.point(node.region().start + at * node.stride()))
    }

    /// All of it as one such mesh, at the finest level that has at most `most_side` samples a side.
    pub fn whole_mesh(&self, most_side: u32) -> Mesh {
        let cells = self.grid.cells().min(1 << (most_side.max(2) - 1).ilog2());
        let stride = self.grid.cells() / cells;
        let samples = corners(cells).map(|at| at * stride);
        self.mesh_of(samples, stride, triangles(cells, |at| at))
    }

    fn mesh_of(
        &self,
        samples: impl Iterator<Item = UVec2>,
        stride: u32,
        indices: Vec<u32>,
    ) -> Mesh {
        let mut mesh = Mesh {
            indices,
            ..Mesh::default()
        };
        mesh.charts.pieces.push(Chart {
            across: Vec3::X * self.grid.size(),
            along: Vec3::Z * self.grid.size(),
        });
        let cells = self.grid.cells();
        for sample in samples {
            let (place, (height, weights)) = (self.grid.place(sample), self.read(sample));
            let normal = self.normal(sample, stride);
            let tangent = Vec3::new(normal.y, -normal.x, 0.0).normalize_or(Vec3::X);
            mesh.vertices.push(Vertex {
                position: Vec3::new(place.x, height, place.y),
                normal,
                tangent: tangent.extend(1.0).to_array(),
                uv: place,
                color: weights,
            });
            let place = (sample * u32::from(u16::MAX) + cells / 2) / cells;
            let place = place.to_array().map(|it| it as u16);
            mesh.charts.corners.push(ChartCorner { chart: 0, place });
        }
        mesh
    }
}

fn corners(cells: u32) -> impl Iterator<Item = UVec2> {
    Region::new(UVec2::ZERO, UVec2::splat(cells + 1)).samples()
}

/// The corners of a cell's two triangles, which face up.
pub(super) fn halves(cell: UVec2) -> [[UVec2; 3]; 2] {
    [
        [cell, cell + UVec2::Y, cell + 1],
        [cell, cell + 1, cell + UVec2::X],
    ]
}

/// A square of cells, less the triangles that `moved` leaves with no area.
fn triangles(cells: u32, moved: impl Fn(UVec2) -> UVec2) -> Vec<u32> {
    let index = |at: UVec2| moved(at).dot(UVec2::new(1, cells + 1));
    let all = corners(cells - 1).flat_map(halves).map(|it| it.map(index));
    let sound = all.filter(|[a, b, c]| a != b && b != c && c != a);
    sound.flatten().collect()
}
