//! Values that move to their targets over time.

use crate::{Id, Ui};

/// How a motion spreads its travel over its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// At one speed.
    Linear,
    /// Slow, then fast.
    In,
    /// Fast, then slow.
    Out,
    /// Slow at both ends.
    InOut,
    /// Nearly all at once, then settling.
    Snap,
}

impl Easing {
    /// How much of the way is covered when `time`, from 0 to 1, has passed.
    pub fn at(self, time: f32) -> f32 {
        let time = time.clamp(0.0, 1.0);
        match self {
            Self::Linear => time,
            Self::In => time.powi(3),
            Self::Out => 1.0 - (1.0 - time).powi(3),
            Self::InOut => time * time * (3.0 - 2.0 * time),
            Self::Snap => 1.0 - (1.0 - time).powi(5),
        }
    }
}

/// How long a change takes, and how it is paced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    seconds: f32,
    easing: Easing,
}

impl Motion {
    /// For dialogs and panels: 180 ms, with over nine tenths of the travel in the first 75.
    pub const PANEL: Self = Self::new(0.18, Easing::Snap);
    /// For a change of mode, such as a bar arriving: an even 240 ms.
    pub const CHROME: Self = Self::new(0.24, Easing::InOut);

    /// A motion of one's own.
    pub const fn new(seconds: f32, easing: Easing) -> Self {
        Self { seconds, easing }
    }
}

/// A value's current leg. It is a function of the clock, so the frame rate plays no part.
#[derive(Clone, Copy)]
struct Leg {
    from: f32,
    to: f32,
    start: f64,
    motion: Motion,
}

impl Leg {
    /// The value, or `None` once it has arrived.
    fn under_way(self, time: f64) -> Option<f32> {
        let passed = (time - self.start) as f32 / self.motion.seconds;
        let is_moving = self.from != self.to && self.motion.seconds > 0.0;
        (is_moving && (0.0..1.0).contains(&passed))
            .then(|| self.from + (self.to - self.from) * self.motion.easing.at(passed))
    }
}

#[derive(Default)]
struct ReducedMotion(bool);

impl Ui {
    /// A value that follows `target`, and asks for frames only while it moves.
    ///
    /// It starts at the first target that it is given. A new target is approached from wherever the
    /// value is, beginning in this frame, however long the window slept. One that is not finite is
    /// ignored.
    pub fn animate(&mut self, id: Id, target: f32, motion: Motion) -> f32 {
        let (time, reduced) = (self.time(), self.reduced_motion());
        let leg = self.memory::<Option<Leg>>(id);
        let value = leg.map(|leg| leg.under_way(time).unwrap_or(leg.to));
        if target.is_finite() && (reduced || leg.is_none_or(|leg| leg.to != target)) {
            *leg = Some(Leg {
                from: value.filter(|_| !reduced).unwrap_or(target),
                to: target,
                start: time,
                motion,
            });
        }
        let Some(leg) = *leg else { return 0.0 };
        let moving = leg.under_way(time);
        if moving.is_some() {
            self.request_frame();
        }
        moving.unwrap_or(leg.to)
    }

    /// With `true`, animated values and transitions arrive at once.
    pub fn set_reduced_motion(&mut self, reduced: bool) {
        self.memory::<ReducedMotion>(Id::ROOT).0 = reduced;
    }

    /// Whether the user asked for no animation.
    pub fn reduced_motion(&self) -> bool {
        let choice = self.recall::<ReducedMotion>(Id::ROOT);
        choice.is_some_and(|choice| choice.0)
    }
}
