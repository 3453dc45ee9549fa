//! Sizes each submit toward the time that it should take.

use std::ops::Range;
use std::time::Duration;

/// The most rounds in a submit, and so the most tallies.
pub(super) const MOST_ROUNDS: usize = 256;
const FEWEST_SLOTS: f32 = 128.0;

/// Some rounds over some slots. A round takes each slot's path one vertex on.
pub(super) struct Slice {
    pub(super) slots: Range<usize>,
    pub(super) rounds: usize,
}

pub(super) struct Slicer {
    /// Slots times rounds in a second, when every slot is busy.
    rate: f32,
}

impl Slicer {
    /// It starts as if the device were slow, and doubles from there.
    pub(super) fn new() -> Self {
        Self { rate: 50_000.0 }
    }

    /// Many rounds over all the slots, or one over those from `next` on.
    pub(super) fn slice(&self, next: usize, slots: usize, wanted: Duration) -> Slice {
        let work = (self.rate * wanted.as_secs_f32()).max(FEWEST_SLOTS) as usize;
        match work / slots {
            rounds @ 1.. if next == 0 => Slice {
                slots: 0..slots,
                rounds: rounds.min(MOST_ROUNDS),
            },
            _ => Slice {
                slots: next..slots.min(next + work),
                rounds: 1,
            },
        }
    }

    /// A slice whose slots were mostly done says little of one whose slots are busy, so it may only slow the next.
    pub(super) fn learn(&mut self, slice: &Slice, busy: usize, took: Duration, wanted: Duration) {
        let work = slice.slots.len() * slice.rounds;
        let seconds = took.as_secs_f32().max(1e-6);
        if took > wanted {
            self.rate = self.rate.min(work as f32 / seconds);
        } else {
            self.rate = (busy as f32 / seconds).clamp(self.rate, 2.0 * self.rate);
        }
    }
}
