//! How far a bake has come, and where its time went.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;
use std::time::Instant;

/// A stretch of a bake that has a bar of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Finding each chart its place.
    #[default]
    Packing,
    /// Decoding the materials' textures.
    Materials,
    /// Building the tree that rays are cast through.
    Geometry,
    /// Tracing and cleaning the pages.
    Baking,
    /// Making the two sides of each seam agree.
    Stitching,
    /// Tracing the light probes.
    Probes,
}

impl Display for Phase {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Packing => "packing charts",
            Self::Materials => "reading materials",
            Self::Geometry => "loading geometry",
            Self::Baking => "baking",
            Self::Stitching => "stitching seams",
            Self::Probes => "baking probes",
        })
    }
}

/// The names of a zone and of one of its sets. It shows as `zone 'Room', set off`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ZoneSet {
    /// The zone's.
    pub zone: Arc<str>,
    /// The set's.
    pub set: Arc<str>,
}

impl Display for ZoneSet {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "zone '{}', set {}", self.zone, self.set)
    }
}

/// What a bake is doing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Its phase.
    pub phase: Phase,
    /// How much of that phase is done, from 0 to 1. It never falls within a phase.
    pub fraction: f32,
    /// What is being baked, if it belongs to a zone.
    pub set: Option<ZoneSet>,
}

impl Display for Progress {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.set {
            Some(set) => write!(out, "{} · {set}", self.phase),
            None => self.phase.fmt(out),
        }
    }
}

/// A part of the present phase's bar.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    start: f32,
    length: f32,
}

impl Span {
    pub(crate) const WHOLE: Self = Self {
        start: 0.0,
        length: 1.0,
    };

    /// For work that does not move the bar.
    pub(crate) const NONE: Self = Self {
        start: 0.0,
        length: 0.0,
    };

    /// What lies between two fractions of it.
    pub(crate) fn part(self, from: f32, to: f32) -> Self {
        Self {
            start: self.at(from),
            length: self.length * (to - from),
        }
    }

    /// One of so many equal parts.
    pub(crate) fn share(self, index: usize, count: usize) -> Self {
        let [from, to] = [index, index + 1].map(|it| it as f32 / count as f32);
        self.part(from, to)
    }

    pub(crate) fn at(self, fraction: f32) -> f32 {
        self.start + self.length * fraction
    }
}

/// Adds up the time of steps that take turns.
pub(crate) struct Stopwatch {
    since: Instant,
    pub(crate) seconds: Vec<(&'static str, f32)>,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self {
            since: Instant::now(),
            seconds: Vec::new(),
        }
    }

    /// Charges the time since the last lap to a step.
    pub(crate) fn lap(&mut self, step: &'static str) {
        let before = std::mem::replace(&mut self.since, Instant::now());
        let seconds = (self.since - before).as_secs_f32();
        match self.seconds.iter_mut().find(|it| it.0 == step) {
            Some(entry) => entry.1 += seconds,
            None => self.seconds.push((step, seconds)),
        }
    }
}
