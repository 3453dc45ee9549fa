//! A mesh with its positions welded, and the edges that a chart may grow across.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::Mesh;

pub(super) const NONE: u32 = u32::MAX;

/// The cosine of 14°. An edge whose two sides' normals differ by more is hard.
const SOFT: f32 = 0.97;

/// Metres. Facets that are this small share a texel anyway, so no edge between two is hard.
const GRAIN: f32 = 0.05;

/// Of the triangles on one edge, each looks among this many for its neighbour.
const CROWD: usize = 8;

pub(super) struct Sheet {
    pub(super) points: Vec<Vec3>,
    /// Each triangle's points.
    faces: Vec<[u32; 3]>,
    /// Each triangle's normal times its area, or zero if it has no area to speak of.
    areas: Vec<Vec3>,
    /// The triangle across the edge that starts at each corner.
    neighbours: Vec<[u32; 3]>,
    /// Triangles of one set carry one mark. No mark is used twice, so none is ever wiped.
    marks: Vec<u32>,
    next_mark: u32,
}

impl Sheet {
    pub(super) fn new(mesh: &Mesh, metre: f32) -> Self {
        let (points, faces) = weld(mesh);
        let area = |face: &[u32; 3]| {
            let [a, b, c] = face.map(|point| points[point as usize]);
            let twice = (b - a).cross(c - a);
            let noise = a.abs().max(b.abs()).max(c.abs()).max_element() * 2.0 * f32::EPSILON;
            let length = twice.length();
            match length.is_finite() && length > longest_edge([a, b, c]) * noise {
                true => twice * 0.5,
                false => Vec3::ZERO,
            }
        };
        let mut sheet = Self {
            areas: faces.iter().map(area).collect(),
            neighbours: vec![[NONE; 3]; faces.len()],
            marks: vec![0; faces.len()],
            next_mark: 1,
            points,
            faces,
        };
        sheet.join(mesh, GRAIN * metre);
        sheet
    }

    pub(super) fn face(&self, triangle: u32) -> [u32; 3] {
        self.faces[triangle as usize]
    }

    pub(super) fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.face(triangle).map(|point| self.points[point as usize])
    }

    pub(super) fn area(&self, triangle: u32) -> Vec3 {
        self.areas[triangle as usize]
    }

    pub(super) fn neighbours(&self, triangle: u32) -> impl Iterator<Item = u32> + use<> {
        let all = self.neighbours[triangle as usize];
        all.into_iter().filter(|&other| other != NONE)
    }

    /// Divides triangles into the connected sets that have one label. Each keeps their order.
    pub(super) fn divide(
        &mut self,
        triangles: &[u32],
        label: impl Fn(&Self, u32) -> u8,
    ) -> Vec<Vec<u32>> {
        let mut first = self.next_mark;
        for &triangle in triangles {
            let mark = self.next_mark + u32::from(label(self, triangle));
            self.marks[triangle as usize] = mark;
            first = first.max(mark + 1);
        }
        let (mut sets, mut waiting) = (Vec::<Vec<u32>>::new(), Vec::new());
        for &seed in triangles {
            let wanted = self.marks[seed as usize];
            if wanted < first {
                let (mark, mut count) = (first + sets.len() as u32, 0);
                self.marks[seed as usize] = mark;
                waiting.push(seed);
                while let Some(triangle) = waiting.pop() {
                    count += 1;
                    for other in self.neighbours(triangle) {
                        if self.marks[other as usize] == wanted {
                            self.marks[other as usize] = mark;
                            waiting.push(other);
                        }
                    }
                }
                sets.push(Vec::with_capacity(count));
            }
            sets[(self.marks[seed as usize] - first) as usize].push(seed);
        }
        self.next_mark = first + sets.len() as u32;
        sets
    }

    /// The edges around a set of triangles, each with the set on its left.
    pub(super) fn border(&mut self, triangles: &[u32]) -> Vec<[Vec3; 2]> {
        let mark = self.next_mark;
        self.next_mark += 1;
        for &triangle in triangles {
            self.marks[triangle as usize] = mark;
        }
        let mut edges = Vec::new();
        for &triangle in triangles {
            for (side, &other) in self.neighbours[triangle as usize].iter().enumerate() {
                if self.marks.get(other as usize) != Some(&mark) {
                    let corners = self.corners(triangle);
                    edges.push([corners[side], corners[(side + 1) % 3]]);
                }
            }
        }
        edges
    }

    /// Finds the neighbours, by filing each edge under the lesser of its points.
    fn join(&mut self, mesh: &Mesh, grain: f32) {
        let edges = || {
            let whole = |(_, [a, b, c]): &(u32, &[u32; 3])| a != b && b != c && c != a;
            let faces = (0..).zip(&self.faces).filter(whole);
            faces.flat_map(|(triangle, &[a, b, c])| {
                let edge =
                    |side, a: u32, b: u32| (a.min(b) as usize, a.max(b), triangle * 3 + side);
                [edge(0, a, b), edge(1, b, c), edge(2, c, a)]
            })
        };
        let mut ends = vec![0_u32; self.points.len()];
        edges().for_each(|(lesser, ..)| ends[lesser] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut filed = vec![0_u64; total as usize];
        edges().for_each(|(lesser, greater, corner)| {
            filed[ends[lesser] as usize] = u64::from(greater) << 32 | u64::from(corner);
            ends[lesser] += 1;
        });
        let mut start = 0;
        for end in ends {
            let file = &mut filed[std::mem::replace(&mut start, end) as usize..end as usize];
            file.sort_unstable();
            for shared in file.chunk_by(|a, b| a >> 32 == b >> 32) {
                for (index, &one) in shared.iter().enumerate() {
                    for &other in shared[index + 1..].iter().take(CROWD) {
                        self.pair(mesh, [one, other].map(|it| it as u32 as usize), grain);
                    }
                }
            }
        }
    }

    /// Makes neighbours across the edges that start at two corners, if a chart may grow there.
    fn pair(&mut self, mesh: &Mesh, [one, other]: [usize; 2], grain: f32) {
        let next = |corner: usize| corner - corner % 3 + (corner + 1) % 3;
        let alike = |a: usize, b: usize| {
            let [a, b] = [a, b].map(|corner| mesh.indices[corner] as usize);
            a == b || mesh.vertices[a].normal.dot(mesh.vertices[b].normal) >= SOFT
        };
        let is_small = |corner: usize| longest_edge(self.corners(corner as u32 / 3)) < grain;
        let (points, neighbours) = (self.faces.as_flattened(), self.neighbours.as_flattened());
        let joins = [neighbours[one], neighbours[other]] == [NONE; 2]
            && points[one] != points[other]
            && self.areas[one / 3].dot(self.areas[other / 3]) >= 0.0
            && (alike(one, next(other)) && alike(next(one), other)
                || is_small(one) && is_small(other));
        if joins {
            let neighbours = self.neighbours.as_flattened_mut();
            (neighbours[one], neighbours[other]) = (other as u32 / 3, one as u32 / 3);
        }
    }
}

fn longest_edge([a, b, c]: [Vec3; 3]) -> f32 {
    let squares = [a - b, b - c, c - a].map(Vec3::length_squared);
    squares[0].max(squares[1]).max(squares[2]).sqrt()
}

/// Positions that agree to a two-millionth of the mesh's size become one point. Points are numbered
/// in order of use, so that how the vertices are shared changes nothing.
fn weld(mesh: &Mesh) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let bounds = mesh.bounds();
    let steps = 2_000_000.0 / bounds.size().max_element();
    let mut known = FxHashMap::with_capacity_and_hasher(mesh.vertices.len(), Default::default());
    let (mut points, mut welded) = (Vec::new(), vec![NONE; mesh.vertices.len()]);
    let mut point_of = |vertex: u32| {
        let point = &mut welded[vertex as usize];
        if *point == NONE {
            let position = mesh.vertices[vertex as usize].position;
            let cell = ((position - bounds.min) * steps + 0.43).as_uvec3();
            *point = *known.entry(cell.to_array()).or_insert_with(|| {
                points.push(position);
                points.len() as u32 - 1
            });
        }
        *point
    };
    let triangles = mesh.indices.as_chunks::<3>().0.iter();
    let faces = triangles.map(|face| face.map(&mut point_of)).collect();
    (points, faces)
}
