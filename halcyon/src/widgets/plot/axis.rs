//! One axis of a plot: its range, its ticks and how their numbers are written.

use std::fmt;

/// Numbers are held to this, so that the length of a range is finite.
const LARGEST: f64 = 1e300;

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) least: f64,
    pub(super) most: f64,
    /// 1, 2 or 5 times a power of ten.
    step: f64,
}

impl Axis {
    /// An axis with at most about `count` ticks. An empty or single-valued range is given a length.
    pub(super) fn new([least, most]: [f64; 2], count: f32) -> Self {
        let [mut least, mut most] = match least <= most {
            true => [least, most].map(|end| end.clamp(-LARGEST, LARGEST)),
            false => [0.0, 1.0],
        };
        if most - least <= (most.abs() * 1e-12).max(1.0 / LARGEST) {
            let room = if most.abs() > 1e-200 {
                most.abs() / 10.0
            } else {
                1.0
            };
            (least, most) = (least - room, most + room);
        }
        let rough = (most - least) / f64::from(count).max(2.0);
        let power = 10f64.powf(rough.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = steps.find(|&step| step >= rough).unwrap_or(10.0 * power);
        Self { least, most, step }
    }

    /// The axis grown to begin and end on ticks.
    pub(super) fn rounded(self) -> Self {
        Self {
            least: (self.least / self.step).floor() * self.step,
            most: (self.most / self.step).ceil() * self.step,
            ..self
        }
    }

    pub(super) fn fraction(self, value: f64) -> f64 {
        (value - self.least) / (self.most - self.least)
    }

    pub(super) fn value(self, fraction: f32) -> f64 {
        self.least + (self.most - self.least) * f64::from(fraction)
    }

    pub(super) fn ticks(self) -> impl Iterator<Item = Figure> {
        let first = (self.least / self.step - 1e-6).ceil() as i64;
        let last = (self.most / self.step + 1e-6).floor() as i64;
        (first..=last).map(move |index| self.figure(index as f64 * self.step, 0))
    }

    /// A number written as finely as the ticks are, and `extra` digits more.
    pub(super) fn figure(self, value: f64, extra: i32) -> Figure {
        let place = (self.step.log10() + 1e-9).floor() as i32 - extra;
        Figure { value, place }
    }
}

/// A number, written down to the power of ten `place`.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub(super) value: f64,
    place: i32,
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, place } = *self;
        let magnitude = value.abs().log10().floor() as i32;
        if !value.is_finite() {
            formatter.write_str("no value")
        } else if value == 0.0 {
            formatter.write_str("0")
        } else if !(-7..6).contains(&place) || magnitude > 14 {
            let digits = (magnitude - place).clamp(0, 15) as usize;
            write!(formatter, "{value:.digits$e}")
        } else {
            write!(formatter, "{value:.*}", (-place).max(0) as usize)
        }
    }
}
