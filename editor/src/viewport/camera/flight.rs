//! The speed of a flight: its ramp, its ease and the wheel's trim.

use glam::Vec3;

/// How many times the cruise speed a held key can ramp up to.
const MAX_RAMP: f32 = 20.0;
const TRIM_RANGE: (f32, f32) = (0.01, 10.0);

/// How flying feels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlyFeel {
    /// Metres a second at the start of the ramp.
    pub speed: f32,
    /// The speed is multiplied by this plus one for each second that a key is held.
    pub acceleration: f32,
    /// Seconds from the last key's release to a stop.
    pub easing: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    /// The wheel's multiplier on the cruise speed.
    pub trim: f32,
    phase: Phase,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    Still,
    Driven { held: f32, velocity: Vec3 },
    Easing { elapsed: f32, velocity: Vec3 },
}

impl Flight {
    pub(super) const AT_REST: Self = Self {
        trim: 1.0,
        phase: Phase::Still,
    };

    pub(super) fn is_moving(&self) -> bool {
        !matches!(self.phase, Phase::Still)
    }

    pub(super) fn stop(&mut self) {
        self.phase = Phase::Still;
    }

    pub(super) fn change_trim(&mut self, fraction: f32) {
        let (low, high) = TRIM_RANGE;
        self.trim = (self.trim * (high / low).powf(fraction)).clamp(low, high);
    }

    /// The way covered in `seconds` along `wish`, whose length scales the cruise speed.
    ///
    /// The ramp and the ease are integrated exactly, so the frame rate changes nothing.
    pub(super) fn travel(&mut self, wish: Vec3, seconds: f32, feel: FlyFeel) -> Vec3 {
        if wish == Vec3::ZERO {
            return self.ease(seconds, feel.easing);
        }
        let held = match self.phase {
            Phase::Driven { held, .. } => held,
            _ => 0.0,
        };
        let cruise = wish * feel.speed * self.trim;
        let growth = (feel.acceleration + 1.0).ln();
        self.phase = Phase::Driven {
            held: held + seconds,
            velocity: cruise * (growth * (held + seconds)).exp().min(MAX_RAMP),
        };
        cruise * (ramp_travel(held + seconds, growth) - ramp_travel(held, growth))
    }

    fn ease(&mut self, seconds: f32, easing: f32) -> Vec3 {
        let (before, velocity) = match self.phase {
            Phase::Still => return Vec3::ZERO,
            Phase::Driven { velocity, .. } => (0.0, velocity),
            Phase::Easing { elapsed, velocity } => (elapsed, velocity),
        };
        let elapsed = before + seconds;
        self.phase = if elapsed < easing {
            Phase::Easing { elapsed, velocity }
        } else {
            Phase::Still
        };
        velocity * (ease_travel(elapsed, easing) - ease_travel(before, easing))
    }
}

/// The distance that a unit cruise covers in `seconds` while it grows by `e^growth` a second.
fn ramp_travel(seconds: f32, growth: f32) -> f32 {
    if growth <= 1e-6 {
        return seconds;
    }
    let ramping = seconds.min(MAX_RAMP.ln() / growth);
    (growth * ramping).exp_m1() / growth + (seconds - ramping) * MAX_RAMP
}

/// The distance that a unit speed covers in `seconds` while it eases to nothing over `easing`.
fn ease_travel(seconds: f32, easing: f32) -> f32 {
    if easing <= 0.0 {
        return 0.0;
    }
    easing * (1.0 - (1.0 - (seconds / easing).min(1.0)).powi(3)) / 3.0
}
