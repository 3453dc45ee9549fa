//! How the figure stands while it walks, crouches and looks.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use super::shape::{ARMS, BONES, CHEST, HEAD, HIPS, LEGS, NECK, SCARF, SPINE, at};

/// From the hips standing to the hips crouching.
const SQUAT: Vec3 = Vec3::new(0.0, -0.57, 0.17);
/// Metres from under the hip to a foot's farthest, at a full stride.
const STEP: f32 = 0.42;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Gait {
    /// Radians through the cycle of two steps.
    pub phase: f32,
    /// The way that it goes, in its own frame. It is 1 long at a run, and zero at a stand.
    pub stride: Vec3,
    /// From 0, upright, to 1.
    pub crouch: f32,
    /// Radians that it looks above the horizon.
    pub pitch: f32,
}

impl Gait {
    /// Where each bone stands in the figure's frame.
    pub(super) fn places(&self) -> [Affine3A; BONES.len()] {
        let (pace, crouch, tilt) = (self.stride.length(), self.crouch, Quat::from_rotation_x);
        let mut turns = [Quat::IDENTITY; BONES.len()];
        let lean = -0.75 * crouch + 0.14 * self.stride.z;
        let twist = Quat::from_rotation_y(-0.15 * self.stride.z * self.phase.cos());
        turns[HIPS] = tilt(0.6 * lean);
        turns[SPINE] = tilt(lean + 0.08 * self.pitch);
        turns[CHEST] = twist * tilt(1.1 * lean + 0.18 * self.pitch);
        turns[NECK] = tilt(0.5 * lean + 0.45 * self.pitch);
        turns[HEAD] = tilt(0.8 * self.pitch);
        for link in 0..4 {
            let flutter = 0.2 * (2.0 * self.phase - 1.3 * link as f32).sin();
            let lift = (-self.stride.z).max(0.0) * (0.7 + flutter);
            turns[SCARF + link] = turns[CHEST] * tilt(-lift);
        }

        // The hips dip as the feet part, or the legs would not reach.
        let dip = pace * (0.03 + 0.08 * pace * self.phase.cos().powi(2)) * (1.0 - crouch);
        let hips = at(HIPS) + SQUAT * crouch - Vec3::Y * dip;
        for (side, (arm, leg)) in ARMS.into_iter().zip(LEGS).enumerate() {
            let (sine, cosine) = (self.phase + PI * side as f32).sin_cos();
            let swing = 0.75 * self.stride.z * cosine + 0.25 * crouch;
            turns[arm] = tilt(swing);
            turns[arm + 1] = tilt(swing + 1.1 * pace.max(crouch));
            turns[arm + 2] = turns[arm + 1];

            let lift = 0.2 * pace * (-sine).max(0.0) * (1.0 - 0.6 * crouch);
            let ankle = at(leg + 2) + self.stride * STEP * cosine + Vec3::Y * lift;
            let hip = hips + turns[HIPS] * (at(leg) - at(HIPS));
            [turns[leg], turns[leg + 1]] = reaching(leg, ankle - hip);
            turns[leg + 2] = tilt(-3.0 * lift);
        }

        let mut places = [Affine3A::IDENTITY; BONES.len()];
        for (bone, (_, parent, rest)) in BONES.into_iter().enumerate() {
            let position = parent.map_or(hips, |it| places[it].transform_point3(rest - at(it)));
            places[bone] = Affine3A::from_rotation_translation(turns[bone], position);
        }
        places
    }
}

/// The turns of a thigh and a shin that put the ankle so far from the hip, with the knee ahead.
fn reaching(leg: usize, ankle: Vec3) -> [Quat; 2] {
    let (thigh, shin) = (at(leg + 1) - at(leg), at(leg + 2) - at(leg + 1));
    let (upper, lower) = (thigh.length(), shin.length());
    let (way, far) = (
        ankle.normalize_or(Vec3::NEG_Y),
        ankle.length().clamp(0.1, upper + lower),
    );
    let along = (upper * upper - lower * lower + far * far) / (2.0 * far);
    let out = (upper * upper - along * along).max(0.0).sqrt();
    let knee = way * along + Vec3::X.cross(way).normalize_or(Vec3::NEG_Z) * out;
    let onto = |from: Vec3, to: Vec3| Quat::from_rotation_arc(from.normalize(), to.normalize());
    [onto(thigh, knee), onto(shin, way * far - knee)]
}
