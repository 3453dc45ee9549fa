//! A body's surface at rest as triangles, by which it is picked, outlined and exported.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Area, Body, Kind};
use crate::{Mesh, Vertex};

impl Body {
    /// Its surface at rest, facing up, with UVs in metres. An ocean must not be turned.
    pub fn sheet(&self) -> Mesh {
        let mut mesh = Mesh::default();
        match self.kind() {
            Kind::River => self.ribbon(&mut mesh),
            _ => self.slabs(&mut mesh),
        }
        mesh
    }

    fn ribbon(&self, mesh: &mut Mesh) {
        let last = self.knots.len() - 1;
        let banks = |index: usize| {
            let [before, after] = [index.saturating_sub(1), last.min(index + 1)];
            let way = self.knots[after].position - self.knots[before].position;
            let knot = self.knots[index];
            let side = way.cross(Vec3::Y).normalize_or_zero() * knot.half_width;
            [knot.position - side, knot.position + side]
        };
        for index in 0..last {
            let ([a, b], [d, c]) = (banks(index), banks(index + 1));
            quad(mesh, [a, b, c, d]);
        }
    }

    /// Cuts the water into bands at each knot's Z. That needs no care for hollows or for an island.
    fn slabs(&self, mesh: &mut Mesh) {
        let Area { min, max } = self.area();
        let knots = self
            .knots
            .iter()
            .map(|it| it.position.z.clamp(min.y, max.y));
        let mut cuts = Vec::from_iter(knots.chain([min.y, max.y]));
        cuts.sort_unstable_by(f32::total_cmp);
        cuts.dedup();
        let mut edges: Vec<Vec2> = Vec::new();
        for band in cuts.windows(2) {
            let (near, far) = (band[0], band[1]);
            edges.clear();
            if self.kind() == Kind::Ocean {
                edges.extend([Vec2::splat(min.x), Vec2::splat(max.x)]);
            }
            for step in self.knots.windows(2) {
                let (from, to) = (step[0].position, step[1].position);
                if from.z.min(to.z) <= near && far <= from.z.max(to.z) {
                    let shares = (Vec2::new(near, far) - from.z) / (to.z - from.z);
                    edges.push((from.x + (to.x - from.x) * shares).map(|x| x.clamp(min.x, max.x)));
                }
            }
            edges.sort_unstable_by(|one, other| one.element_sum().total_cmp(&other.element_sum()));
            for [left, right] in edges.as_chunks().0 {
                let corners = [
                    (left.x, near),
                    (left.y, far),
                    (right.y, far),
                    (right.x, near),
                ];
                quad(mesh, corners.map(|(x, z)| Vec3::new(x, self.level, z)));
            }
        }
    }
}

fn quad(mesh: &mut Mesh, corners: [Vec3; 4]) {
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend(corners.map(|position| Vertex {
        position,
        uv: position.xz(),
        ..Vertex::default()
    }));
    (mesh.indices).extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}
