//! Walls with doorways, windows and round arches cut through them.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::materials::{LIMESTONE, Material, PLASTER};
use crate::mesh::Mesh;
use crate::noise::{hash, mix};
use crate::shapes::{cuts, prism};

const ARCH_SEGMENTS: u32 = 13;

/// A hole in a wall, placed along the wall's X.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub(crate) center: f32,
    pub(crate) width: f32,
    pub(crate) sill: f32,
    /// The top of its straight sides, from which an arch springs.
    pub(crate) head: f32,
    pub(crate) arched: bool,
}

impl Opening {
    pub(crate) fn square(center: f32, width: f32, sill: f32, head: f32) -> Self {
        Self {
            center,
            width,
            sill,
            head,
            arched: false,
        }
    }

    pub(crate) fn arch(center: f32, width: f32, sill: f32, head: f32) -> Self {
        Self {
            center,
            width,
            sill,
            head,
            arched: true,
        }
    }

    pub(crate) fn top_at(&self, x: f32) -> f32 {
        let squared = (self.width * 0.5).powi(2) - (x - self.center).powi(2);
        self.head
            + if self.arched && squared > 1e-4 {
                squared.sqrt()
            } else {
                0.0
            }
    }

    /// Its upper edge, from left to right.
    fn outline(&self) -> Vec<Vec2> {
        let segments = if self.arched { ARCH_SEGMENTS } else { 1 };
        let point = |index| {
            let x = self.center - self.width * 0.5 * (index as f32 * PI / segments as f32).cos();
            vec2(x, self.top_at(x))
        };
        (0..=segments).map(point).collect()
    }
}

/// A wall along X. Its face is at Z = 0, and its thickness lies behind.
pub(crate) struct Wall {
    material: &'static Material,
    ends: [f32; 2],
    bottom: f32,
    /// The height at each end.
    tops: [f32; 2],
    thickness: f32,
    openings: Vec<Opening>,
}

impl Wall {
    pub(crate) fn new(ends: [f32; 2], [bottom, top]: [f32; 2]) -> Self {
        Self {
            material: &PLASTER,
            ends,
            bottom,
            tops: [top; 2],
            thickness: 0.4,
            openings: Vec::new(),
        }
    }

    pub(crate) fn of(self, material: &'static Material) -> Self {
        Self { material, ..self }
    }

    pub(crate) fn thick(self, thickness: f32) -> Self {
        Self { thickness, ..self }
    }

    /// Slopes its top, to reach this height at its right end.
    pub(crate) fn sloping_to(mut self, top: f32) -> Self {
        self.tops[1] = top;
        self
    }

    pub(crate) fn with(mut self, openings: impl IntoIterator<Item = Opening>) -> Self {
        self.openings.extend(openings);
        self
    }

    pub(crate) fn mesh(&self) -> Mesh {
        let mut columns: Vec<f32> = cuts(self.ends[0], self.ends[1], 1.0).collect();
        let mut rows: Vec<f32> = cuts(self.bottom, self.tops[0].max(self.tops[1]), 1.0).collect();
        for opening in &self.openings {
            columns.retain(|x| (x - opening.center).abs() > opening.width * 0.5);
        }
        for opening in &self.openings {
            columns.extend(opening.outline().iter().map(|point| point.x));
            rows.extend([opening.sill, opening.head]);
        }
        for values in [&mut columns, &mut rows] {
            values.sort_by(f32::total_cmp);
            values.dedup_by(|a, b| (*a - *b).abs() < 1e-4);
        }

        let mut mesh = Mesh::default();
        for pair in columns.windows(2) {
            let sides = [pair[0], pair[1]];
            let (bottom, top) = ([self.bottom; 2], sides.map(|x| self.top_at(x)));
            let middle = pair[0].midpoint(pair[1]);
            let holds = |opening: &&Opening| (middle - opening.center).abs() < opening.width * 0.5;
            match self.openings.iter().find(holds) {
                Some(opening) => {
                    self.strip(&mut mesh, &rows, sides, bottom, [opening.sill; 2]);
                    self.strip(
                        &mut mesh,
                        &rows,
                        sides,
                        sides.map(|x| opening.top_at(x)),
                        top,
                    );
                }
                None => self.strip(&mut mesh, &rows, sides, bottom, top),
            }
        }

        // Walked with the open air on the left.
        let [left, right] = self.ends;
        let outside = [
            vec2(left, self.bottom),
            vec2(left, self.tops[0]),
            vec2(right, self.tops[1]),
            vec2(right, self.bottom),
        ];
        self.reveal(&mut mesh, &outside);
        for opening in &self.openings {
            let [left, right] =
                [-0.5, 0.5].map(|side| vec2(opening.center + side * opening.width, opening.sill));
            let mut edge = vec![right];
            edge.extend(opening.outline().into_iter().rev());
            edge.push(left);
            if opening.sill > self.bottom {
                edge.push(right);
            }
            self.reveal(&mut mesh, &edge);
        }
        mesh
    }

    fn top_at(&self, x: f32) -> f32 {
        let share = (x - self.ends[0]) / (self.ends[1] - self.ends[0]);
        mix(self.tops[0], self.tops[1], share)
    }

    /// Both faces of an upright strip, cut at the rows that its neighbours share.
    fn strip(&self, mesh: &mut Mesh, rows: &[f32], sides: [f32; 2], low: [f32; 2], high: [f32; 2]) {
        for pair in rows.windows(2) {
            let outline = [(0, pair[0]), (1, pair[0]), (1, pair[1]), (0, pair[1])]
                .map(|(side, y)| vec2(sides[side], y.max(low[side]).min(high[side])));
            mesh.flat(
                self.material,
                Vec3::Z,
                &outline.map(|point| point.extend(0.0)),
            );
            mesh.flat(
                self.material,
                Vec3::NEG_Z,
                &outline.map(|point| point.extend(-self.thickness)),
            );
        }
    }

    /// The surface through the wall's thickness along an edge.
    fn reveal(&self, mesh: &mut Mesh, edge: &[Vec2]) {
        for pair in edge.windows(2) {
            let normal = (pair[1] - pair[0]).perp().normalize_or_zero().extend(0.0);
            let (a, b) = (pair[0].extend(0.0), pair[1].extend(0.0));
            let depth = vec3(0.0, 0.0, -self.thickness);
            mesh.flat(self.material, normal, &[a, b, b + depth, a + depth]);
        }
    }
}

/// The wedge stones of a round arch that springs from Y = 0, standing proud of its wall.
pub(crate) fn arch_stones(width: f32, depth: f32, thickness: f32) -> Mesh {
    let stone = |index: u32| {
        let is_keystone = index == ARCH_SEGMENTS / 2;
        let (extra, proud) = if is_keystone {
            (0.07, 0.07)
        } else {
            (0.0, 0.03)
        };
        let (inner, outer) = (width * 0.5 - 0.02, width * 0.5 + depth + extra);
        let joint = 0.004 / inner;
        let angle = |index: u32| index as f32 * PI / ARCH_SEGMENTS as f32;
        let [from, to] = [angle(index) + joint, angle(index + 1) - joint].map(Vec2::from_angle);
        let outline = [from * inner, from * outer, to * outer, to * inner];
        let warm = if index % 2 == 1 {
            vec3(0.9, 0.8, 0.66)
        } else {
            Vec3::ONE
        };
        let tone = mix(0.85, 1.0, hash(index.cast_signed(), 0, 5));
        prism(&LIMESTONE, &outline, -thickness - proud, proud).tinted(warm * tone)
    };
    (0..ARCH_SEGMENTS).map(stone).collect()
}
