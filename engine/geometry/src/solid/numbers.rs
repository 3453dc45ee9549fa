//! Takes the noise of arithmetic off numbers that a person meant to be round.

use glam::DVec3;

/// The round number that `number` is but for noise, or else it to twelve decimals. Round numbers are
/// those of every decimal and binary grid: multiples of 0.00001 and of 1/4096.
pub fn tidy(number: f64) -> f64 {
    round_within(number, 1e-9).unwrap_or_else(|| shorten(number))
}

/// The number that a person meant by one in single precision: 0.1, not 0.10000000149.
pub fn widen(number: f32) -> f64 {
    let exact = f64::from(number);
    if (exact * 1024.0).fract() == 0.0 {
        return exact;
    }
    number.to_string().parse().unwrap_or(exact)
}

pub(super) fn round_within(number: f64, noise: f64) -> Option<f64> {
    // Adding zero turns -0 into 0.
    let nearest = [4096.0, 1e5].map(|steps| (number * steps).round() / steps + 0.0);
    (nearest.into_iter()).find(|round| (round - number).abs() <= noise)
}

pub(super) fn shorten(number: f64) -> f64 {
    match number.abs() < 1e3 {
        true => (number * 1e12).round() / 1e12 + 0.0,
        false => number,
    }
}

/// The least whole numbers that point along `direction`, if there are small ones, and else the
/// direction with 1 as its greatest part.
pub(super) fn plainest_along(direction: DVec3) -> DVec3 {
    let ratios = direction / direction.abs().max_element();
    let mut common = 1.0;
    for ratio in ratios.to_array() {
        match denominator(ratio * common, MOST_WHOLE / common, NOISE * common) {
            Some(more) => common *= more,
            None => return ratios.map(shorten),
        }
    }
    (ratios * common).round() + 0.0
}

const MOST_WHOLE: f64 = 20_000.0;
const NOISE: f64 = 1e-11;

/// The denominator of the first continued fraction that comes within `noise` of `number`.
fn denominator(number: f64, most: f64, noise: f64) -> Option<f64> {
    let (mut rest, mut before, mut now) = (number.abs(), 0.0, 1.0);
    while now <= most {
        if ((number * now).round() / now - number).abs() <= noise {
            return Some(now);
        }
        rest = rest.fract().recip();
        (before, now) = (now, rest.floor() * now + before);
    }
    None
}
