//! A drag of the texture on a face: what the pointer's travel over its plane comes to.

use std::fmt;

use dh_content::brush::{Brush, Projection};
use dh_engine::Preferences;
use dh_geometry::solid::widen;
use dh_world::Adjustment;
use glam::{DVec2, DVec3};

use super::{STEP, UNIFORM};
use crate::viewport::manipulators::{SNAP_DEGREES, SNAP_FACTOR};
use crate::viewport::tools::{Pointer, Rail, Slide};

/// A drag never turns a texture inside out. Flip does that.
const LEAST_FACTOR: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    Shift,
    Turn,
    Stretch,
}

pub(super) struct Drag {
    motion: Motion,
    slide: Slide,
    normal: DVec3,
    /// The face's, at the press.
    projection: Projection,
    /// The point that stays put.
    pub pivot: DVec3,
    /// Where the pointer is, in the face's plane.
    pub hand: DVec3,
    /// All that it has come to.
    pub adjustment: Adjustment,
}

impl Motion {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Shift => "Shift Texture",
            Self::Turn => "Rotate Texture",
            Self::Stretch => "Scale Texture",
        }
    }

    /// What stays put when a face is taken at a point. A stretch from the farthest corner has the
    /// longest lever, wherever that point is.
    pub(super) fn pivot(self, brush: &Brush, face: usize, taken: DVec3) -> DVec3 {
        let farthest =
            (brush.polygon(face)).max_by(|a, b| a.distance(taken).total_cmp(&b.distance(taken)));
        match self {
            Self::Shift => taken,
            Self::Turn => brush.face_center(face),
            Self::Stretch => farthest.unwrap_or(taken),
        }
    }
}

impl Drag {
    pub(super) fn begin(
        motion: Motion,
        (brush, face): (&Brush, usize),
        taken: DVec3,
        pointer: &Pointer,
    ) -> Self {
        let side = &brush.faces()[face];
        let normal = side.plane.normal();
        Self {
            motion,
            slide: Slide::begin(taken.as_vec3(), Rail::Plane(normal.as_vec3()), pointer),
            normal,
            projection: side.data.alignment.projection(normal),
            pivot: motion.pivot(brush, face, taken),
            hand: taken,
            adjustment: Adjustment::Shift(DVec2::ZERO),
        }
    }

    pub(super) fn follow(&mut self, pointer: &Pointer, preferences: &Preferences) {
        let taken = self.slide.anchor.as_dvec3();
        self.hand = taken + self.slide.travel(pointer).as_dvec3();
        let step = |snapped, free: f64| match pointer.snaps {
            true => widen(preferences.number(snapped)),
            false => free,
        };
        let (from, to) = (taken - self.pivot, self.hand - self.pivot);
        let measure = |arm: DVec3| DVec2::from(self.projection.gradients.map(|it| it.dot(arm)));
        let about = Some(self.pivot);
        self.adjustment = match self.motion {
            Motion::Shift => {
                let step = step(&STEP, widen(pointer.fine_step(self.slide.anchor)));
                let metres = DVec2::from(runs(&self.projection, self.normal).map(DVec3::length));
                let travel = (measure(to) * metres).map(|it| rounded(it, step));
                Adjustment::Shift(-travel / metres)
            }
            Motion::Turn => {
                let radians = from.cross(to).dot(self.normal).atan2(from.dot(to));
                let degrees = rounded(radians.to_degrees(), step(&SNAP_DEGREES, 0.1));
                Adjustment::Turn { degrees, about }
            }
            Motion::Stretch => {
                let (before, after) = (measure(from), measure(to));
                // Along an axis with next to no lever, a pixel would be a leap.
                let has_lever = before.abs().cmpgt(DVec2::splat(before.length() * 0.05));
                let factors = match preferences.on(&UNIFORM) {
                    true => DVec2::splat(to.dot(from) / from.length_squared()),
                    false => DVec2::select(has_lever, after / before, DVec2::ONE),
                };
                let step = step(&SNAP_FACTOR, 0.01);
                let factors = factors.map(|it| (1.0 + rounded(it - 1.0, step)).max(LEAST_FACTOR));
                Adjustment::Stretch { factors, about }
            }
        };
    }

    pub(super) fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.adjustment {
            Adjustment::Shift(by) => write!(out, "U {:+.3}  V {:+.3}", by.x + 0.0, by.y + 0.0),
            Adjustment::Turn { degrees, .. } => write!(out, "{degrees:+.1}°"),
            Adjustment::Stretch { factors, .. } => {
                write!(out, "U ×{:.2}  V ×{:.2}", factors.x, factors.y)
            }
            _ => Ok(()),
        }
    }
}

/// The steps within a face that add 1 to U, and to V, and leave the other as it is.
pub(super) fn runs(projection: &Projection, normal: DVec3) -> [DVec3; 2] {
    let [u, v] = projection.gradients;
    let area = u.cross(v).dot(normal);
    [v.cross(normal) / area, normal.cross(u) / area]
}

fn rounded(number: f64, step: f64) -> f64 {
    (number / step).round() * step + 0.0
}
