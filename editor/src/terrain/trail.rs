//! Turns a pointer's way over the ground into dabs: evenly spaced while it moves, timed while it rests.

use glam::{Vec2, Vec3};

use super::brush::Brush;

/// From one dab to the next, in radii.
const SPACING: f32 = 0.125;
/// A radius of travel does as much as this many seconds of rest.
const SECONDS_A_RADIUS: f32 = 0.5;
/// A pointer that stays within this many pixels for this many seconds is at rest.
const REST: (f32, f32) = (2.0, 0.15);
/// Rest is counted in beats of this many seconds, so that no frame's share is too small to store.
const BEAT: f32 = 1.0 / 30.0;
/// The ground is looked for at this interval along the pointer's way, in pixels.
const PROBE: f32 = 4.0;
/// A probe that lands this many times farther than it would on ground that faces the eye has
/// crossed a skyline.
const LEAP: f32 = 16.0;

/// A place on the ground, and how many metres a pixel is there.
pub(super) type Footing = (Vec3, f32);

pub(super) struct Trail {
    pixel: Vec2,
    /// Where the pointer met the ground when it was last seen.
    point: Option<Vec3>,
    /// Metres since the last dab.
    travel: f32,
    /// Where it came to rest, and the seconds since then that no dab has been made of.
    anchor: Vec2,
    waited: f32,
    has_begun: bool,
}

impl Trail {
    pub(super) fn begin(pixel: Vec2) -> Self {
        Self {
            pixel,
            point: None,
            travel: 0.0,
            anchor: pixel,
            waited: -REST.1,
            has_begun: false,
        }
    }

    pub(super) fn point(&self) -> Option<Vec3> {
        self.point
    }

    /// The dabs of a frame that took `seconds`, each with the seconds of work that it stands for.
    pub(super) fn follow(
        &mut self,
        (pixel, seconds): (Vec2, f32),
        brush: &Brush,
        ground_under: impl Fn(Vec2) -> Option<Footing>,
    ) -> Vec<(Vec3, f32)> {
        let spacing = (SPACING * brush.radius).max(brush.cell / 2.0);
        let dose = spacing / brush.radius * SECONDS_A_RADIUS;
        let mut dabs = Vec::new();
        // The first frame's time was spent before the press.
        let seconds = seconds * f32::from(std::mem::replace(&mut self.has_begun, true));
        let from = std::mem::replace(&mut self.pixel, pixel);
        let probes = (from.distance(pixel) / PROBE).ceil().max(1.0);
        for probe in u32::from(self.point.is_some())..=probes as u32 {
            let footing = ground_under(from.lerp(pixel, probe as f32 / probes));
            let last = std::mem::replace(&mut self.point, footing.map(|(point, _)| point));
            let Some((point, pixel_size)) = footing else {
                continue;
            };
            let reach = (LEAP * PROBE * pixel_size).max(2.0 * brush.radius);
            let Some(last) = last.filter(|it| it.distance(point) <= reach) else {
                self.travel = 0.0;
                dabs.push((point, dose));
                continue;
            };
            // The brush is round as seen from above, so a slope gets no more than level ground.
            let length = (point - last).with_y(0.0).length();
            self.travel += length;
            while self.travel >= spacing && length > 0.0 {
                self.travel -= spacing;
                dabs.push((point.lerp(last, (self.travel / length).min(1.0)), dose));
            }
        }
        if pixel.distance(self.anchor) > REST.0 {
            (self.anchor, self.waited) = (pixel, -REST.1);
            return dabs;
        }
        self.waited += seconds;
        let owed = (self.waited / BEAT).floor().max(0.0) * BEAT;
        self.waited -= owed;
        dabs.extend(self.point.filter(|_| owed > 0.0).map(|it| (it, owed)));
        dabs
    }
}
