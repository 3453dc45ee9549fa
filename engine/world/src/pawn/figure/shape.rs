//! The figure's bones and its skin, at rest. Its feet are at the origin, and it faces -Z.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

pub(super) const HIPS: usize = 0;
pub(super) const SPINE: usize = 1;
pub(super) const CHEST: usize = 2;
pub(super) const NECK: usize = 3;
pub(super) const HEAD: usize = 4;
/// The first of each limb's three bones, left and right.
pub(super) const ARMS: [usize; 2] = [5, 8];
pub(super) const LEGS: [usize; 2] = [11, 14];
/// The first of four.
pub(super) const SCARF: usize = 17;

/// Each with its parent and where it stands. None is turned at rest.
pub(super) const BONES: [(&str, Option<usize>, Vec3); 21] = [
    ("hips", None, vec3(0.0, 0.95, 0.0)),
    ("spine", Some(HIPS), vec3(0.0, 1.08, 0.0)),
    ("chest", Some(SPINE), vec3(0.0, 1.25, 0.0)),
    ("neck", Some(CHEST), vec3(0.0, 1.45, 0.0)),
    ("head", Some(NECK), vec3(0.0, 1.54, 0.0)),
    ("leftUpperArm", Some(CHEST), vec3(-0.215, 1.37, 0.0)),
    ("leftLowerArm", Some(5), vec3(-0.25, 1.12, 0.01)),
    ("leftHand", Some(6), vec3(-0.255, 0.89, -0.02)),
    ("rightUpperArm", Some(CHEST), vec3(0.215, 1.37, 0.0)),
    ("rightLowerArm", Some(8), vec3(0.25, 1.12, 0.01)),
    ("rightHand", Some(9), vec3(0.255, 0.89, -0.02)),
    ("leftUpperLeg", Some(HIPS), vec3(-0.09, 0.89, 0.0)),
    ("leftLowerLeg", Some(11), vec3(-0.1, 0.5, -0.02)),
    ("leftFoot", Some(12), vec3(-0.1, 0.11, 0.0)),
    ("rightUpperLeg", Some(HIPS), vec3(0.09, 0.89, 0.0)),
    ("rightLowerLeg", Some(14), vec3(0.1, 0.5, -0.02)),
    ("rightFoot", Some(15), vec3(0.1, 0.11, 0.0)),
    ("scarf1", Some(CHEST), vec3(0.0, 1.46, 0.1)),
    ("scarf2", Some(17), vec3(0.0, 1.36, 0.17)),
    ("scarf3", Some(18), vec3(0.0, 1.23, 0.2)),
    ("scarf4", Some(19), vec3(0.0, 1.1, 0.215)),
];

const AROUND: usize = 14;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    Suit,
    Trim,
    Shell,
    Visor,
}

impl Paint {
    /// Each with its colour in linear light. A player's suit has another.
    pub(super) const ALL: [(Self, [u8; 3]); 4] = [
        (Self::Suit, [38, 114, 255]),
        (Self::Trim, [12, 13, 17]),
        (Self::Shell, [200, 198, 190]),
        (Self::Visor, [3, 5, 9]),
    ];
}

pub(super) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub bones: [usize; 2],
    /// How much it follows the second of those.
    pub share: f32,
}

/// All the triangles that wear one paint.
#[derive(Default)]
pub(super) struct Skin {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
}

/// A level ellipse: its middle, its half width and half depth, its bones, and the second's share.
type Ring = (Vec3, Vec2, [usize; 2], f32);

pub(super) fn at(bone: usize) -> Vec3 {
    BONES[bone].2
}

impl Skin {
    pub(super) fn of(paint: Paint) -> Self {
        let mut skin = Self::default();
        let up = |y: f32| Vec3::Y * y;
        match paint {
            Paint::Suit => {
                skin.tube(&[
                    (up(0.8), Vec2::ZERO, [HIPS; 2], 0.0),
                    (up(0.82), vec2(0.1, 0.07), [HIPS; 2], 0.0),
                    (up(0.9), vec2(0.165, 0.11), [HIPS; 2], 0.0),
                    (up(1.0), vec2(0.15, 0.105), [HIPS, SPINE], 0.1),
                    (up(1.1), vec2(0.145, 0.1), [HIPS, SPINE], 0.7),
                    (up(1.2), vec2(0.165, 0.115), [SPINE, CHEST], 0.4),
                    (up(1.3), vec2(0.185, 0.125), [SPINE, CHEST], 0.9),
                    (up(1.39), vec2(0.185, 0.11), [CHEST; 2], 0.0),
                    (up(1.44), vec2(0.13, 0.08), [CHEST; 2], 0.0),
                    (up(1.46), Vec2::ZERO, [CHEST; 2], 0.0),
                ]);
                for (arm, leg) in ARMS.into_iter().zip(LEGS) {
                    skin.limb(arm, [0.062, 0.048, 0.04]);
                    skin.limb(leg, [0.088, 0.064, 0.052]);
                }
            }
            Paint::Trim => {
                skin.lump(HIPS, up(0.04), vec3(0.162, 0.04, 0.117), 0.3);
                skin.lump(NECK, up(0.05), vec3(0.055, 0.08, 0.055), 0.4);
                for (arm, leg) in ARMS.into_iter().zip(LEGS) {
                    skin.lump(arm + 2, up(-0.045), vec3(0.042, 0.075, 0.054), 0.8);
                    skin.lump(
                        leg + 2,
                        vec3(0.0, -0.06, -0.045),
                        vec3(0.068, 0.05, 0.135),
                        0.5,
                    );
                    skin.lump(leg + 2, up(0.02), vec3(0.064, 0.09, 0.07), 0.4);
                }
            }
            Paint::Shell => {
                skin.lump(HEAD, up(0.12), vec3(0.13, 0.14, 0.14), 0.9);
                skin.lump(CHEST, vec3(0.0, 0.205, 0.005), vec3(0.11, 0.035, 0.11), 0.7);
                let (flat, last) = (vec2(0.055, 0.012), SCARF + 3);
                let tip = 2.0 * at(last) - at(last - 1);
                let mut rings = vec![
                    (tip - up(0.02), Vec2::ZERO, [last; 2], 0.0),
                    (tip, flat, [last; 2], 0.0),
                ];
                let joints = (SCARF + 1..=last).rev();
                rings.extend(joints.map(|it| (at(it), flat, [it - 1, it], 0.5)));
                rings.push((at(SCARF), flat * vec2(0.7, 1.5), [CHEST; 2], 0.0));
                skin.tube(&rings);
            }
            Paint::Visor => skin.lump(HEAD, vec3(0.0, 0.12, -0.06), vec3(0.108, 0.06, 0.098), 0.7),
        }
        skin
    }

    /// An arm or a leg, with its thickness at each of its three joints.
    fn limb(&mut self, first: usize, [upper, middle, lower]: [f32; 3]) {
        let (top, bend, bottom) = (at(first), at(first + 1), at(first + 2));
        let ring = |at, radius, share| (at, Vec2::splat(radius), [first, first + 1], share);
        self.tube(&[
            ring(bottom, lower, 1.0),
            ring(bend.lerp(bottom, 0.25), middle * 1.04, 1.0),
            ring(bend.lerp(bottom, 0.08), middle, 0.8),
            ring(bend, middle, 0.5),
            ring(bend.lerp(top, 0.08), middle, 0.2),
            ring(bend.lerp(top, 0.25), middle * 1.1, 0.0),
            ring(top, upper, 0.0),
            ring(top + Vec3::Y * upper * 0.5, upper * 0.87, 0.0),
            ring(top + Vec3::Y * upper * 0.87, upper * 0.5, 0.0),
            ring(top + Vec3::Y * upper, 0.0, 0.0),
        ]);
    }

    /// A shape on one bone: an ellipsoid at a `roundness` of 1, and nearer a drum below that.
    fn lump(&mut self, bone: usize, offset: Vec3, half: Vec3, roundness: f32) {
        const ROWS: usize = 8;
        let rings: [Ring; ROWS + 1] = std::array::from_fn(|row| {
            let (sine, cosine) = (PI * row as f32 / ROWS as f32 - FRAC_PI_2).sin_cos();
            let height = sine.abs().powf(roundness).copysign(sine) * half.y;
            let radii = vec2(half.x, half.z) * cosine.max(0.0).powf(roundness);
            (at(bone) + offset + Vec3::Y * height, radii, [bone; 2], 0.0)
        });
        self.tube(&rings);
    }

    /// A smooth surface through rings, from the lowest up.
    fn tube(&mut self, rings: &[Ring]) {
        let point = |row: usize, column: usize| {
            let (middle, radii, ..) = rings[row.min(rings.len() - 1)];
            let level = Vec2::from_angle(TAU * column as f32 / AROUND as f32) * radii;
            middle + vec3(level.x, 0.0, -level.y)
        };
        let first = self.corners.len();
        for (row, &(_, radii, bones, share)) in rings.iter().enumerate() {
            for column in 0..AROUND {
                let across = point(row, column + 1) - point(row, column + AROUND - 1);
                let along = point(row + 1, column) - point(row.saturating_sub(1), column);
                let pole = if row == 0 { Vec3::NEG_Y } else { Vec3::Y };
                self.corners.push(Corner {
                    position: point(row, column),
                    normal: across.cross(along).normalize_or(pole),
                    bones,
                    share,
                });
                let index = |row, column| (first + row * AROUND + column % AROUND) as u32;
                let Some(below) = row.checked_sub(1) else {
                    continue;
                };
                let (from, to) = (index(below, column), index(row, column + 1));
                if rings[below].1 != Vec2::ZERO {
                    self.indices.extend([from, index(below, column + 1), to]);
                }
                if radii != Vec2::ZERO {
                    self.indices.extend([from, to, index(row, column)]);
                }
            }
        }
    }
}
