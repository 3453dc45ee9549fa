//! The speed of a scrolling finger, and the coasting that follows when it lifts.

use crate::{Id, Vec2};

/// A finger that has been still for this long has no speed.
const STALE_SECONDS: f64 = 0.1;
/// Reports are stamped with their frame's time, so a speed needs about a frame to be measured over.
const SHORTEST_SAMPLE: f64 = 0.008;
/// The time in which a fling loses all but 1/e of its speed.
const DECAY_SECONDS: f32 = 0.325;
/// In logical pixels a second.
const SLOWEST: f32 = 30.0;
const FASTEST: f32 = 8000.0;

pub(super) struct Speedometer {
    position: Vec2,
    time: f64,
    velocity: Vec2,
}

impl Speedometer {
    pub(super) fn new(position: Vec2, time: f64) -> Self {
        Self {
            position,
            time,
            velocity: Vec2::ZERO,
        }
    }

    pub(super) fn sample(&mut self, position: Vec2, time: f64) {
        let elapsed = time - self.time;
        if elapsed >= SHORTEST_SAMPLE {
            let velocity = (position - self.position) / elapsed as f32;
            let weight = if elapsed > STALE_SECONDS { 1.0 } else { 0.6 };
            self.velocity = self.velocity.lerp(velocity, weight);
            (self.position, self.time) = (position, time);
        }
    }

    /// The fling of a finger that lifts now, if it was still moving.
    pub(super) fn release(&self, view: Id, time: f64) -> Option<Fling> {
        let fling = Fling {
            view,
            velocity: self.velocity.clamp_length_max(FASTEST),
            time,
        };
        (time - self.time <= STALE_SECONDS && !fling.is_spent()).then_some(fling)
    }
}

pub(super) struct Fling {
    pub(super) view: Id,
    velocity: Vec2,
    time: f64,
}

impl Fling {
    /// The distance coasted since the last call. Its sum does not depend on the frame rate.
    pub(super) fn advance(&mut self, time: f64) -> Vec2 {
        let elapsed = (time - std::mem::replace(&mut self.time, time)).max(0.0) as f32;
        let lost = self.velocity * (1.0 - (-elapsed / DECAY_SECONDS).exp());
        self.velocity -= lost;
        lost * DECAY_SECONDS
    }

    pub(super) fn is_spent(&self) -> bool {
        !self.velocity.is_finite() || self.velocity.length() < SLOWEST
    }
}
