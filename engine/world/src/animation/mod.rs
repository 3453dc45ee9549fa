//! What an animator is playing. It is told once, and each session works out any moment from it.

mod edits;
mod machine;
mod showing;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::machine::Machine;
pub use self::showing::ClipPreview;
pub(crate) use self::showing::Showing;

/// The state of one animator. Its times are on the [logic clock](crate::Replica::logic_time).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Animation {
    /// Oldest first. Each fades in over all that are before it, so an interrupted fade has no jump.
    pub stints: Vec<Stint>,
    /// In the component's order. A switch or a trigger that is on is 1.
    pub parameters: Vec<f32>,
}

/// One stay in a state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stint {
    /// The state's name. It is empty for an animator that has no states.
    pub state: Arc<str>,
    /// The clip's name, or nothing for the object's own pose.
    pub clip: Arc<str>,
    /// The place of the transition that began it.
    pub transition: Option<u32>,
    entered: f64,
    /// Seconds that it takes to fade in.
    fade: f32,
    /// When its rate last changed, and the seconds of the clip that it had covered by then.
    since: f64,
    covered: f64,
    rate: f32,
    is_backwards: bool,
    loops: bool,
    /// The clip's seconds, unless it is missing or a single pose.
    length: Option<f32>,
}

impl Animation {
    /// The state that it is in, or is fading to.
    pub fn current(&self) -> Option<&Stint> {
        self.stints.last()
    }

    /// Each stint that shows at a moment, newest first, with its weight. The weights add up to 1.
    pub fn weights(&self, now: f64) -> impl Iterator<Item = (&Stint, f32)> {
        let stints = self.stints.iter().enumerate().rev();
        let weighed = stints.scan(1.0, move |left, (index, stint)| {
            let weight = *left * if index == 0 { 1.0 } else { stint.faded(now) };
            *left -= weight;
            Some((stint, weight))
        });
        weighed.filter(|(_, weight)| *weight > 0.0)
    }

    /// Whether the pose is changing at a moment.
    pub fn is_moving(&self, now: f64) -> bool {
        let is_moving = |it: &Stint| it.faded(now) < 1.0 || it.is_playing(now);
        self.current().is_some_and(is_moving)
    }
}

impl Stint {
    /// How far it has faded in, from 0 to 1.
    pub fn faded(&self, now: f64) -> f32 {
        match self.fade > 0.0 {
            true => ((now - self.entered) as f32 / self.fade).clamp(0.0, 1.0),
            false => 1.0,
        }
    }

    /// How far it is through this pass of its clip, from 0 to 1.
    pub fn progress(&self, now: f64) -> f32 {
        let passes = self.passes(now);
        let progress = match self.repeats() {
            true => passes.fract(),
            false => passes.min(1.0),
        };
        progress as f32
    }

    /// The moment of its clip that it shows, in seconds.
    pub fn seconds(&self, now: f64) -> f32 {
        let progress = self.progress(now);
        let share = match self.is_backwards {
            true => 1.0 - progress,
            false => progress,
        };
        share * self.length.unwrap_or(0.0)
    }

    fn covered(&self, now: f64) -> f64 {
        self.covered + f64::from(self.rate) * (now - self.since).max(0.0)
    }

    /// How many times it has gone through its clip. With no clip, a pass is a second.
    fn passes(&self, now: f64) -> f64 {
        self.covered(now) / f64::from(self.length.unwrap_or(1.0))
    }

    fn repeats(&self) -> bool {
        self.loops && self.length.is_some()
    }

    fn is_playing(&self, now: f64) -> bool {
        self.length.is_some() && self.rate > 0.0 && (self.loops || self.passes(now) < 1.0)
    }
}
