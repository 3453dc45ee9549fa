//! The rotate manipulator: a ring for each axis, and one that faces the eye.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::chassis::{Chassis, Grip, Mark, Marks, snapped};
use super::{Pointer, Stroke};
use crate::carry::Motion;

const SEGMENTS: usize = 64;
const VIEW_RING_RADIUS: f32 = 1.15;
/// A ring whose axis is this near the line of sight has no near half, and is drawn whole.
const FACE_ON: f32 = 0.97;

pub(super) fn marks(chassis: &Chassis, held: Option<Grip>, marks: &mut Marks) {
    let eye = chassis.toward_eye();
    for grip in [Grip::Whole, Grip::Axis(0), Grip::Axis(1), Grip::Axis(2)] {
        let whole = held == Some(grip) || axis_of(chassis, grip).dot(eye).abs() > FACE_ON;
        let points = ring(chassis, grip);
        let offered = points
            .clone()
            .zip(points.skip(1))
            .filter(|(from, to)| whole || (*from + *to).dot(eye) >= 0.0);
        marks.extend(offered.filter_map(|(from, to)| {
            Some((grip, Mark::Line(chassis.pixel(from)?, chassis.pixel(to)?)))
        }));
    }
}

fn axis_of(chassis: &Chassis, grip: Grip) -> Vec3 {
    match grip {
        Grip::Axis(index) | Grip::Plane(index) => chassis.axis(index),
        Grip::Whole => chassis.toward_eye(),
    }
}

/// A ring's points in arrow lengths from the pivot. It starts nearest the eye and ends there too.
fn ring(chassis: &Chassis, grip: Grip) -> impl Iterator<Item = Vec3> + Clone {
    let axis = axis_of(chassis, grip);
    let near = chassis.toward_eye().reject_from_normalized(axis);
    let start = if near.length() > 0.01 {
        near.normalize()
    } else {
        axis.any_orthonormal_vector()
    };
    let radius = if grip == Grip::Whole {
        VIEW_RING_RADIUS
    } else {
        1.0
    };
    (0..=SEGMENTS).map(move |step| {
        Quat::from_axis_angle(axis, step as f32 / SEGMENTS as f32 * TAU) * start * radius
    })
}

/// A drag along a ring. It counts pixels, not angles, so it can pass any number of turns.
pub(super) struct Turn {
    chassis: Chassis,
    axis: Vec3,
    /// The point of the ring that was taken.
    hold: Vec3,
    /// The way that point travels on the screen.
    tangent: Vec2,
    degrees_per_pixel: f32,
    degrees: f32,
}

impl Turn {
    pub(super) fn begin(chassis: Chassis, grip: Grip, pixel: Vec2, gain: f32) -> Option<Self> {
        let axis = axis_of(&chassis, grip);
        // Seen edge on, the two halves overlap, and it is the near one that was offered.
        let miss = |point: &Vec3| {
            let behind = (-point.dot(chassis.toward_eye())).max(0.0) * chassis.size;
            chassis
                .pixel(*point)
                .map_or(f32::INFINITY, |at| at.distance(pixel))
                + behind
        };
        let hold = ring(&chassis, grip).min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        let ahead = chassis.pixel(hold + axis.cross(hold) * 0.05)?;
        Some(Self {
            chassis,
            axis,
            hold,
            tangent: (ahead - chassis.pixel(hold)?).normalize_or(Vec2::X),
            degrees_per_pixel: gain / chassis.size,
            degrees: 0.0,
        })
    }
}

impl Stroke for Turn {
    fn follow(&mut self, pointer: &Pointer) -> Motion {
        let degrees = pointer.travel.dot(self.tangent) * self.degrees_per_pixel;
        self.degrees = snapped(
            degrees,
            pointer.snap.map(|steps| steps.degrees).or(Some(0.1)),
        );
        Motion::Turn {
            axis: self.axis,
            degrees: self.degrees,
        }
    }

    fn wraps(&self) -> bool {
        true
    }

    fn wedges(&self, fill: &mut dyn FnMut(&[Vec2])) {
        let mut left = self.degrees.abs();
        let mut fan = |from: f32, sweep: f32, hub: Option<Vec2>| {
            let rim = (0..=SEGMENTS).filter_map(|step| {
                let degrees =
                    (from + sweep * step as f32 / SEGMENTS as f32) * self.degrees.signum();
                self.chassis
                    .pixel(Quat::from_axis_angle(self.axis, degrees.to_radians()) * self.hold)
            });
            fill(&hub.into_iter().chain(rim).collect::<Vec<Vec2>>());
        };
        for _ in 0..((left / 360.0) as usize).min(16) {
            fan(0.0, 360.0, None);
        }
        left %= 360.0;
        // A wedge past a half turn is not convex, so it is filled as two.
        let hub = self.chassis.pixel(Vec3::ZERO);
        fan(0.0, left.min(180.0), hub);
        if left > 180.0 {
            fan(180.0, left - 180.0, hub);
        }
    }
}
