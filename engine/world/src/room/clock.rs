//! Turning frames of any length into fixed ticks.

use crate::TICK;

/// A frame longer than this counts as this long, so that a stall is not followed by a longer one.
const LONGEST_FRAME: f32 = 0.25;

#[derive(Default)]
pub(super) struct Clock {
    /// Seconds since the last tick.
    spare: f32,
}

impl Clock {
    /// Lets time pass, and says how many ticks fell in it.
    pub(super) fn advance(&mut self, seconds: f32) -> u32 {
        if seconds > 0.0 {
            self.spare += seconds.min(LONGEST_FRAME);
        }
        let ticks = (self.spare / TICK).floor();
        self.spare = (self.spare - ticks * TICK).max(0.0);
        ticks as u32
    }

    /// How far it is from the last tick to the next, from 0 to 1.
    pub(super) fn phase(&self) -> f32 {
        self.spare / TICK
    }
}
