//! The mirror balls that the picture shows. Each frame asks for its own.

use dh_render::MirrorBalls;
use dh_world::Handle;

#[derive(Default)]
pub(crate) struct Balls {
    asked: (Vec<Handle>, f32),
    shown: (Vec<Handle>, f32),
    /// Rises when what is shown changes.
    pub(crate) version: u64,
}

impl Balls {
    pub(crate) fn begin_frame(&mut self) {
        self.asked.0.clear();
        self.asked.1 = 0.0;
    }

    pub(crate) fn show(&mut self, probes: impl Iterator<Item = Handle>, radius: f32) {
        self.asked.0.extend(probes);
        if !self.asked.0.is_empty() {
            self.asked.1 = radius;
        }
    }

    pub(crate) fn end_frame(&mut self) {
        // Selecting a probe changes their order, and is no reason to draw the world again.
        self.asked.0.sort_unstable();
        if self.asked != self.shown {
            self.shown.0.clone_from(&self.asked.0);
            self.shown.1 = self.asked.1;
            self.version += 1;
        }
    }

    pub(crate) fn shown(&self) -> MirrorBalls<'_> {
        MirrorBalls {
            probes: &self.shown.0,
            radius: self.shown.1,
        }
    }
}
