//! The arithmetic of dragging a number.

use std::ops::RangeInclusive;

use super::Number;
use crate::Modifiers;

/// The change per pixel of a number of magnitude one or less. It grows with the square root.
const BASE_RATE: f64 = 0.02;
/// A bounded number takes at least this many pixels to cross its range.
const PIXELS_PER_RANGE: f64 = 200.0;
/// No number takes more than this many pixels to reach its next shown value.
const PIXELS_PER_STEP: f64 = 10.0;
const COARSE: f64 = 4.0;
const FINE: f64 = 0.25;

/// A scrub in progress.
pub(super) struct Scrub {
    pub(super) start: f64,
    /// The value last reported, and the unrounded one behind it.
    pub(super) value: f64,
    exact: f64,
    rate: f64,
}

impl Scrub {
    pub(super) fn new(start: f64, decimals: u8, range: &RangeInclusive<f64>) -> Self {
        let exact = if start.is_finite() { start } else { 0.0 };
        let rate = (BASE_RATE * exact.abs().max(1.0).sqrt())
            .min((range.end() - range.start()) / PIXELS_PER_RANGE)
            .max(0.1_f64.powi(decimals.into()) / PIXELS_PER_STEP);
        Self {
            start,
            value: start,
            exact,
            rate,
        }
    }

    /// Moves by `pixels`, and returns the value if it is a new one.
    pub(super) fn advance(
        &mut self,
        pixels: f32,
        modifiers: Modifiers,
        decimals: u8,
        range: &RangeInclusive<f64>,
    ) -> Option<f64> {
        if pixels == 0.0 {
            return None;
        }
        let coarse = if modifiers.shift() { COARSE } else { 1.0 };
        let fine = if modifiers.alt() { FINE } else { 1.0 };
        let rate = self.rate * coarse * fine;
        // Travel past an end is forgotten, so that turning back acts at once.
        self.exact = within(self.exact + f64::from(pixels) * rate, range);
        let useful_decimals = (-rate.log10()).ceil() as u8;
        let rounded = Number::new(self.exact, decimals.min(useful_decimals)).rounded();
        let value = within(rounded, range);
        (std::mem::replace(&mut self.value, value) != value).then_some(value)
    }
}

/// Unlike `clamp`, this takes a range that is backwards or NaN.
pub(super) fn within(value: f64, range: &RangeInclusive<f64>) -> f64 {
    value.max(*range.start()).min(*range.end())
}
