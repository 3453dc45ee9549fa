//! A skin and its clips, stated as functions of place and of time.

use glam::{EulerRot, Quat, Vec3};

const KEYS_A_SECOND: f32 = 20.0;

pub(crate) struct Rig {
    /// The names of their nodes.
    pub(crate) bones: &'static [&'static str],
    /// The two bones that a point of the skin follows, and the second one's share.
    pub(crate) follows: fn(Vec3) -> ([&'static str; 2], f32),
    pub(crate) clips: &'static [Clip],
}

pub(crate) struct Clip {
    pub(crate) name: &'static str,
    pub(crate) seconds: f32,
    /// A bone's degrees about X, Y and Z at a moment, which runs from 0 to 1.
    pub(crate) turn: fn(&str, f32) -> [f32; 3],
}

impl Rig {
    /// A vertex's joints and weights.
    pub(crate) fn bind(&self, point: Vec3) -> ([u8; 4], [f32; 4]) {
        let (names, share) = (self.follows)(point);
        let weights = [1.0 - share, share];
        let [first, second] = [0, 1].map(|side| {
            let bone = self.bones.iter().position(|it| *it == names[side]);
            bone.expect("it follows bones of its own") as u8 * u8::from(weights[side] > 0.0)
        });
        ([first, second, 0, 0], [weights[0], weights[1], 0.0, 0.0])
    }
}

impl Clip {
    pub(crate) fn times(&self) -> impl Iterator<Item = f32> {
        let steps = (self.seconds * KEYS_A_SECOND).round() as u32;
        (0..=steps).map(move |step| self.seconds * (step as f32 / steps as f32))
    }

    /// A bone's quaternion at each of the times, end to end.
    pub(crate) fn turns(&self, bone: &str) -> Vec<f32> {
        let turns = self.times().flat_map(|time| {
            let [x, y, z] = (self.turn)(bone, time / self.seconds).map(f32::to_radians);
            Quat::from_euler(EulerRot::ZYX, z, y, x).to_array()
        });
        turns.collect()
    }
}
