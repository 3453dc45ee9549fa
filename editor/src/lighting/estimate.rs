//! How long a bake's present phase has left, from how fast its bar has moved.

use std::fmt::{self, Display, Formatter};

/// A rate is not trusted until it has been watched for this many seconds.
const WATCHING: f64 = 3.0;

/// Starts anew whenever `Stretch`, which stands for all that the rate depends on, changes.
pub(super) struct Estimate<Stretch> {
    /// The stretch, and the time and the fraction at which it began.
    since: Option<(Stretch, f64, f32)>,
    /// The last fraction, and the seconds that were left when the bar reached it.
    last: (f32, Option<f64>),
}

impl<Stretch: PartialEq> Estimate<Stretch> {
    pub(super) fn new() -> Self {
        Self {
            since: None,
            last: (0.0, None),
        }
    }

    pub(super) fn follow(&mut self, stretch: Stretch, time: f64, fraction: f32) {
        match &self.since {
            Some((known, began, from)) if *known == stretch => {
                if fraction > self.last.0 && time - began >= WATCHING {
                    let rate = f64::from(fraction - from) / (time - began);
                    self.last = (fraction, Some(f64::from(1.0 - fraction) / rate));
                }
            }
            _ => (self.since, self.last) = (Some((stretch, time, fraction)), (fraction, None)),
        }
    }
}

/// Nothing until it is known, and then such as ` · 4 min left`.
impl<Stretch> Display for Estimate<Stretch> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.last.1 {
            None => Ok(()),
            Some(seconds @ ..90.0) => write!(out, " · {} s left", (seconds / 5.0).ceil() * 5.0),
            Some(seconds @ ..5400.0) => write!(out, " · {:.0} min left", seconds / 60.0),
            Some(seconds) => write!(out, " · {:.1} h left", seconds / 3600.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    #[test]
    fn it_waits_for_a_rate_and_starts_anew_with_each_stretch() {
        let mut estimate = Estimate::new();
        let mut says = |stretch, time, fraction| {
            estimate.follow(stretch, time, fraction);
            estimate.to_string()
        };
        assert_eq!(says("gentle", 10.0, 0.0), "");
        assert_eq!(says("gentle", 11.0, 0.0001), "");
        assert_eq!(says("gentle", 20.0, 0.001), " · 2.8 h left");
        assert_eq!(says("gentle", 30.0, 0.001), " · 2.8 h left");
        assert_eq!(says("gentle", 70.0, 0.2), " · 4 min left");
        assert_eq!(says("full", 70.0, 0.25), "");
        assert_eq!(says("full", 82.0, 0.75), " · 10 s left");
    }
}
