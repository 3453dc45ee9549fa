//! Decides the light of the texels in and beside walls.
//!
//! A texel shows as far as the eight around it. Open links part those nine into sides. A buried texel
//! takes the light of the side that sees it, and one that two sides see takes the darker, since a
//! shadow that is a texel too wide passes unnoticed and a glow in a dark room does not.

use std::ops::Range;

use glam::Vec3;

use super::denoise::Texel;
use super::sheet::{DOWN, LEFT, RIGHT, Sheet, UP, Way};
use crate::burial::{PERHAPS, is_enclosed};
use crate::trace::{Sums, Tracer, luminance};

/// A mark on a texel that has a blocked link within its reach.
pub(super) const WALLED: u8 = 1;
/// A mark on a texel that is inside a solid.
pub(super) const BURIED: u8 = 2;

/// The steps to the nine texels of a window, in rows.
#[rustfmt::skip]
const WINDOW: [Way; 9] = [
    UP | LEFT,   UP,   UP | RIGHT,
    LEFT,        0,    RIGHT,
    DOWN | LEFT, DOWN, DOWN | RIGHT,
];
const MIDDLE: usize = 4;

/// A texel goes wholly over to a side that has less of its light than the first share, and keeps
/// its own beside one that has more than the second.
const YIELDING: Range<f32> = 0.4..0.8;

/// The share of backs that a texel must have met, to be buried by standing behind a surface. A blade
/// of grass hides less.
const BEHIND: f32 = 0.1;

/// Irradiance, and its direction times its luminance.
#[derive(Clone, Copy)]
pub(super) struct Glow {
    pub light: Vec3,
    pub flow: Vec3,
}

impl Glow {
    fn of(texel: &Texel) -> Self {
        Self {
            light: texel.light,
            flow: texel.flow,
        }
    }

    fn luminance(&self) -> f32 {
        luminance(self.light)
    }

    fn toward(self, other: Self, share: f32) -> Self {
        Self {
            light: self.light.lerp(other.light, share),
            flow: self.flow.lerp(other.flow, share),
        }
    }
}

impl Sheet {
    /// The sited texels of the same chart around one.
    fn window(&self, texel: usize) -> [Option<usize>; 9] {
        WINDOW.map(|way| self.neighbour(texel, way))
    }

    pub(super) fn is_walled(&self, texel: usize) -> bool {
        if self.is_in_the_open(texel) {
            return false;
        }
        let window = self.window(texel);
        let is_blocked = |from: usize, to: usize, way: Way| {
            (window[from].zip(window[to])).is_some_and(|(from, _)| !self.is_open(from, way))
        };
        (0..9).any(|at| {
            (at % 3 < 2 && is_blocked(at, at + 1, RIGHT))
                || (at < 6 && is_blocked(at, at + 3, DOWN))
        })
    }

    /// Whether a texel beside a wall is inside that wall.
    pub(super) fn is_buried(&self, texel: usize, sums: &Sums, tracer: &Tracer) -> bool {
        let (spot, share) = (&self.spots[texel], sums.buried());
        let is_black = sums.irradiance() == Vec3::ZERO;
        // A solid whose hidden faces were left out encloses nothing, but its texels stand behind it.
        (share >= BEHIND && self.is_behind(texel, tracer))
            || ((share >= PERHAPS || is_black) && is_enclosed(tracer, spot.position, spot.face()))
    }

    /// Whether what blocks its links turns its back to it, for the most part.
    fn is_behind(&self, texel: usize, tracer: &Tracer) -> bool {
        let from = self.spots[texel].position;
        let ways = [LEFT, RIGHT, UP, DOWN].into_iter();
        let blockers = ways
            .filter(|&way| !self.is_open(texel, way))
            .filter_map(|way| {
                let to = self.spots[self.neighbour(texel, way)?].position;
                tracer.cast(from, (to - from).try_normalize()?, from.distance(to))
            });
        let (backs, all) = blockers.fold((0, 0), |(backs, all), it| {
            (backs + u8::from(it.back), all + 1)
        });
        backs > 0 && 2 * backs >= all
    }

    /// For each texel of a window, the first that it is connected to within the window.
    fn sides(&self, window: &[Option<usize>; 9]) -> [usize; 9] {
        let mut sides = std::array::from_fn(|at| at);
        for at in 0..9 {
            for (next, way, fits) in [(at + 1, RIGHT, at % 3 < 2), (at + 3, DOWN, at < 6)] {
                if fits && window[at].is_some_and(|it| self.is_open(it, way)) {
                    let (a, b): (usize, usize) = (sides[at], sides[next]);
                    sides = sides.map(|it| if it == a.max(b) { a.min(b) } else { it });
                }
            }
        }
        sides
    }

    /// The light that a texel is to show.
    pub(super) fn settle(&self, texel: usize, texels: &[Texel], marks: &[u8]) -> Glow {
        let own = Glow::of(&texels[texel]);
        if marks[texel] & WALLED == 0 {
            return own;
        }
        let is_seen = |it: &usize| marks[*it] & BURIED == 0;
        let window = self.window(texel);
        let sides = self.sides(&window);
        let members = |side: usize| {
            let places = (side..9).filter(move |&at| sides[at] == side);
            places.filter_map(|at| Some((at, window[at]?)))
        };
        // What has an open link to a buried texel is buried too, whatever its own rays met.
        let shows = |side: &usize| members(*side).all(|it| is_seen(&it.1));
        let is_buried = !shows(&sides[MIDDLE]);
        let mean_of = |side: usize| {
            let (mut mean, mut total) = (own, 0.0);
            for (at, member) in members(side) {
                let weight = if at % 2 == 1 { 2.0 } else { 1.0 };
                total += weight;
                mean = mean.toward(Glow::of(&texels[member]), weight / total);
            }
            (total > 0.0).then_some(mean)
        };
        let others = (0..9).filter(|&side| side != sides[MIDDLE]).filter(shows);
        let first = self.pockets.partition_point(|it| (it.0 as usize) < texel);
        let pockets = (self.pockets[first..].iter()).take_while(|it| it.0 as usize == texel);
        let pockets = pockets.map(|it| it.1 as usize).filter(is_seen);
        let darkest = (others.filter_map(mean_of))
            .chain(pockets.map(|it| Glow::of(&texels[it])))
            .min_by(|a, b| a.luminance().total_cmp(&b.luminance()));
        match darkest {
            Some(darkest) if is_buried => darkest,
            Some(darkest) if darkest.luminance() < own.luminance() * YIELDING.end => {
                let share = darkest.luminance() / own.luminance();
                let kept = (share - YIELDING.start) / (YIELDING.end - YIELDING.start);
                darkest.toward(own, kept.max(0.0))
            }
            _ => own,
        }
    }
}
