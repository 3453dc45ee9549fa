//! Clips: keys over time, and what they give between keys.

use std::sync::Arc;

use glam::{Quat, Vec4};
use serde::{Deserialize, Serialize};

/// One animation of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    /// Never empty.
    pub name: Arc<str>,
    /// Seconds.
    pub duration: f32,
    /// What it moves.
    pub tracks: Vec<Track>,
}

/// A moment of a clip, and its share of a pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing {
    /// The clip's index in its rig.
    pub clip: usize,
    /// Seconds. Before its first key and after its last, a track holds still.
    pub time: f32,
    /// On each channel, weights over 1 in all are scaled down, and what they leave of 1 goes to rest.
    pub weight: f32,
}

/// What a track drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Channel {
    /// The position in the parent's frame.
    Position,
    /// The rotation, as a quaternion.
    Rotation,
    /// The scale.
    Scale,
    /// The weight of the mesh's blendshape with this index.
    Shape(u32),
}

impl Channel {
    /// The numbers in one value.
    pub fn width(self) -> usize {
        match self {
            Self::Position | Self::Scale => 3,
            Self::Rotation => 4,
            Self::Shape(_) => 1,
        }
    }
}

/// How a track goes from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    /// It holds, and then jumps.
    Step,
    /// At a steady rate. A rotation takes the shorter way.
    Linear,
    /// Along a Hermite curve. A key is three values: the slope in, the value and the slope out.
    Cubic,
}

/// The keys of one channel of one part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    /// The part's index.
    pub part: u32,
    /// What it drives.
    pub channel: Channel,
    /// How it goes between keys.
    pub interpolation: Interpolation,
    /// Each key's seconds, in order.
    pub times: Arc<[f32]>,
    /// The keys' numbers, end to end.
    pub values: Arc<[f32]>,
}

impl Track {
    /// Says why it cannot be sampled, if it cannot.
    pub fn check(&self) -> Result<(), &'static str> {
        let per_key = match self.interpolation {
            Interpolation::Cubic => 3 * self.channel.width(),
            _ => self.channel.width(),
        };
        if self.times.is_empty() || self.values.len() != self.times.len() * per_key {
            Err("its times and its values differ in number")
        } else if !(self.times.iter().chain(&*self.values)).all(|it| it.is_finite()) {
            Err("a key is not a finite number")
        } else if !self.times.is_sorted() {
            Err("its keys are not in the order of their times")
        } else {
            Ok(())
        }
    }

    /// Its value at a time, padded with zeros.
    pub fn sample(&self, time: f32) -> Vec4 {
        let width = self.channel.width();
        let at = |index: usize| {
            let mut value = [0.0; 4];
            value[..width].copy_from_slice(&self.values[index * width..][..width]);
            Vec4::from(value)
        };
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let key = |index: usize| at(if is_cubic { 3 * index + 1 } else { index });
        let is_rotation = self.channel == Channel::Rotation;
        let unit = |value: Vec4| match is_rotation {
            true => value.normalize_or(Vec4::W),
            false => value,
        };
        let next = self.times.partition_point(|&it| it <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return unit(key(last));
        }
        let span = self.times[next] - self.times[last];
        let share = (time - self.times[last]) / span;
        unit(match self.interpolation {
            Interpolation::Step => key(last),
            Interpolation::Linear if is_rotation => {
                let [from, to] = [last, next].map(|it| Quat::from_vec4(unit(key(it))));
                from.slerp(to, share).into()
            }
            Interpolation::Linear => key(last).lerp(key(next), share),
            Interpolation::Cubic => {
                let left = 1.0 - share;
                let slopes = at(3 * last + 2) * left - at(3 * next) * share;
                key(last).lerp(key(next), share * share * (3.0 - 2.0 * share))
                    + slopes * (span * share * left)
            }
        })
    }
}
