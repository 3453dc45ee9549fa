//! The town's models, as the text of OBJ files.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use fastrand::Rng;
use glam::{Quat, Vec3};

/// A point with each coordinate from -1 to 1.
pub(super) fn scatter(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

#[derive(Default)]
struct Obj {
    text: String,
    vertices: usize,
}

impl Obj {
    fn wearing(material: &str) -> Self {
        let mut obj = Self::default();
        obj.text += "mtllib town.mtl\n";
        obj.wear(material);
        obj
    }

    fn wear(&mut self, material: &str) {
        writeln!(self.text, "usemtl {material}").expect("a string takes any text");
    }

    fn face(&mut self, corners: &[Vec3]) {
        for Vec3 { x, y, z } in corners {
            self.text += &format!("v {x} {y} {z}\n");
        }
        let numbers = (1..=corners.len()).map(|corner| (self.vertices + corner).to_string());
        self.text += &format!("f {}\n", numbers.collect::<Vec<_>>().join(" "));
        self.vertices += corners.len();
    }

    /// A surface that closes around its first coordinate, an angle. The second runs from 0 to 1.
    fn sleeve(&mut self, around: u32, along: u32, point: impl Fn(f32, f32) -> Vec3) {
        for (u, v) in (0..around * along).map(|cell| (cell % around, cell / around)) {
            let corners = [(u, v), (u + 1, v), (u + 1, v + 1), (u, v + 1)];
            self.face(&corners.map(|(u, v)| {
                point(
                    (u % around) as f32 / around as f32 * TAU,
                    v as f32 / along as f32,
                )
            }));
        }
    }

    fn tube(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], sides: u32) {
        let turn = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize());
        self.sleeve(sides, 1, |angle, share| {
            let radius = radii[0] + (radii[1] - radii[0]) * share;
            from.lerp(to, share) + turn * Vec3::new(angle.cos(), angle.sin(), 0.0) * radius
        });
    }
}

/// A trunk, twelve boughs and 1,800 leaves.
pub(super) fn tree(random: &mut Rng) -> String {
    let mut obj = Obj::wearing("wood");
    let fork = Vec3::Y * 2.5;
    obj.tube(Vec3::ZERO, fork, [0.22, 0.15], 12);
    let tips = [(); 12].map(|()| fork + Vec3::Y * 1.8 + scatter(random) * 1.4);
    for tip in tips {
        obj.tube(fork, tip, [0.07, 0.02], 6);
    }
    obj.wear("leaf");
    for tip in tips.repeat(150) {
        let stem = tip + scatter(random).normalize() * 0.8 * random.f32().sqrt();
        let along = scatter(random).normalize() * 0.1;
        let across = along.cross(scatter(random)).normalize() * 0.06;
        obj.face(&[-along, across, along, -across].map(|offset| stem + offset));
    }
    obj.text
}

/// A lumpy ball about a metre across, cut off under the ground.
pub(super) fn rock(random: &mut Rng) -> String {
    let waves = [(); 6].map(|()| scatter(random) * 4.0);
    let mut obj = Obj::wearing("stone");
    obj.sleeve(32, 16, |angle, share| {
        let (radius, height) = ((1.0 - share) * 0.8 * PI + 0.001).sin_cos();
        let direction = Vec3::new(radius * angle.sin(), height, radius * angle.cos());
        let lumps: f32 = waves.iter().map(|wave| wave.dot(direction).sin()).sum();
        direction * (0.55 + 0.04 * lumps)
    });
    obj.text
}

/// A turned pot, a metre high.
pub(super) fn urn() -> String {
    let mut obj = Obj::wearing("brick");
    obj.sleeve(24, 16, |angle, share| {
        let radius = (0.24 + 0.1 * (share * 5.5).sin()) * ((1.0 - share) * 16.0).clamp(0.01, 1.0);
        Vec3::new(radius * angle.sin(), share, radius * angle.cos())
    });
    obj.text
}

/// A post, and the sagging wires from it to three others: long, thin, slanting triangles.
pub(super) fn post(reach: f32) -> String {
    let mut obj = Obj::wearing("iron");
    let top = Vec3::Y * 6.0;
    obj.tube(Vec3::ZERO, top, [0.09, 0.05], 16);
    for end in [Vec3::X, Vec3::Z, Vec3::new(0.2, 0.1, 0.2)] {
        let at = |share: f32| top + end * reach * share - Vec3::Y * (share * PI).sin();
        for span in [0.0, 0.25, 0.5, 0.75] {
            obj.tube(at(span), at(span + 0.25), [0.015; 2], 4);
        }
    }
    obj.text
}
