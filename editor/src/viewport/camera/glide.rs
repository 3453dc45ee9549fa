//! A value on its way to another, which leaves quickly and arrives gently.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug)]
pub(super) struct Glide<T> {
    /// The start, the end, and the share of the time that has passed.
    journey: Option<(T, T, f32)>,
}

impl<T> Glide<T>
where
    T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    pub(super) const NONE: Self = Self { journey: None };

    pub(super) fn between(from: T, to: T) -> Self {
        Self {
            journey: (from != to).then_some((from, to, 0.0)),
        }
    }

    /// Where it is going, until it has arrived.
    pub(super) fn goal(&self) -> Option<T> {
        self.journey.map(|(_, to, _)| to)
    }

    /// The value once another `share` of the journey's time has passed.
    pub(super) fn advance(&mut self, share: f32) -> Option<T> {
        let (from, to, progress) = self.journey.take()?;
        let progress = progress + share;
        if progress >= 1.0 {
            return Some(to);
        }
        self.journey = Some((from, to, progress));
        Some(from + (to - from) * (1.0 - (1.0 - progress).powi(4)))
    }
}
