//! The rotate manipulator: a ring for each axis, and one that faces the eye.

use glam::{Quat, Vec2, Vec3};

use super::chassis::{Chassis, Grip};
use super::drag::{Pointer, Stroke};
use super::sketch::{Form, Sketch};
use crate::carry::Motion;
use crate::viewport::tools::snapped;

const DEGREES_PER_SEGMENT: f32 = 4.0;
const VIEW_RING_RADIUS: f32 = 1.15;
/// A ring whose axis is this near the line of sight has no near half, and is drawn whole.
const FACE_ON: f32 = 0.97;
/// Past this many turns the fill is as deep as it gets.
const MOST_DISCS: usize = 24;
/// Steps finer than this many degrees get no ticks, which would run together.
const FINEST_TICK: f32 = 5.0;

pub(super) fn sketch(chassis: &Chassis, held: Option<Grip>, sketch: &mut Sketch) {
    let eye = chassis.toward_eye();
    // The outline of the ball that the arcs lie on, which gives their ends something to meet.
    let ball = arc(eye, eye.any_orthonormal_vector(), 0.0, 360.0);
    sketch.add(chassis, Grip::Whole, Form::Guide(0.3), ball);
    let grips = [Grip::Whole, Grip::Axis(0), Grip::Axis(1), Grip::Axis(2)];
    let others = grips.into_iter().filter(|grip| held != Some(*grip));
    for grip in others.chain(held) {
        let ring = ring(chassis, grip, held == Some(grip));
        sketch.add(chassis, grip, Form::Line, ring);
    }
}

fn axis_of(chassis: &Chassis, grip: Grip) -> Vec3 {
    match grip {
        Grip::Axis(index) | Grip::Plane(index) => chassis.axis(index),
        Grip::Whole => chassis.toward_eye(),
    }
}

/// A ring's points in arrow lengths from the pivot: all of them, or the half nearest the eye.
fn ring(chassis: &Chassis, grip: Grip, whole: bool) -> impl Iterator<Item = Vec3> {
    let (axis, eye) = (axis_of(chassis, grip), chassis.toward_eye());
    let radius = match grip {
        Grip::Whole => VIEW_RING_RADIUS,
        _ => 1.0,
    };
    if whole || axis.dot(eye).abs() > FACE_ON {
        arc(axis, axis.any_orthonormal_vector() * radius, 0.0, 360.0)
    } else {
        let near = eye.reject_from_normalized(axis).normalize();
        arc(axis, near * radius, -90.0, 180.0)
    }
}

fn arc(axis: Vec3, spoke: Vec3, from: f32, sweep: f32) -> impl Iterator<Item = Vec3> {
    let segments = (sweep.abs() / DEGREES_PER_SEGMENT).ceil().max(1.0);
    (0..=segments as usize).map(move |step| {
        // A whole circle ends on its very first point, so that its line is joined there.
        let degrees = from + (sweep * (step as f32 / segments)) % 360.0;
        Quat::from_axis_angle(axis, degrees.to_radians()) * spoke
    })
}

/// A drag along a ring. It counts pixels, not angles, so it can pass any number of turns.
pub(super) struct Turn {
    chassis: Chassis,
    grip: Grip,
    axis: Vec3,
    /// The point of the ring that was taken.
    hold: Vec3,
    /// The way that point travels on the screen.
    tangent: Vec2,
    degrees_per_pixel: f32,
    step: Option<f32>,
}

impl Turn {
    pub(super) fn begin(chassis: Chassis, grip: Grip, pixel: Vec2, gain: f32) -> Option<Self> {
        let axis = axis_of(&chassis, grip);
        let misses = ring(&chassis, grip, false)
            .filter_map(|point| Some((point, chassis.pixel(point)?.distance(pixel))));
        let (hold, _) = misses.min_by(|a, b| a.1.total_cmp(&b.1))?;
        // At the ends of a ring seen edge on, the point travels toward the eye. The near half
        // beside it says which way that is.
        let onward = |point: Vec3| {
            let nudge = axis.cross(point) * 0.02;
            Some(chassis.pixel(point + nudge)? - chassis.pixel(point - nudge)?)
        };
        let near = chassis.toward_eye().reject_from_normalized(axis);
        let tangent = Some(onward(hold)?)
            .filter(|tangent| tangent.length() > chassis.size * 0.008)
            .or_else(|| onward(near))?;
        Some(Self {
            chassis,
            grip,
            axis,
            hold,
            tangent: tangent.normalize_or(Vec2::X),
            degrees_per_pixel: gain / chassis.size,
            step: None,
        })
    }

    fn spoke(&self, degrees: f32) -> Vec3 {
        Quat::from_axis_angle(self.axis, degrees.to_radians()) * self.hold
    }
}

impl Stroke for Turn {
    fn follow(&mut self, pointer: &Pointer) -> Motion {
        let degrees = pointer.travel.dot(self.tangent) * self.degrees_per_pixel;
        self.step = pointer.snap;
        Motion::Turn {
            axis: self.axis,
            degrees: snapped(degrees, self.step.unwrap_or(0.1)),
        }
    }

    fn wraps(&self) -> bool {
        true
    }

    fn sketch(&self, motion: Motion, sketch: &mut Sketch) {
        let Motion::Turn { axis, degrees } = motion else {
            return;
        };
        let (chassis, grip) = (&self.chassis, self.grip);
        for _ in 0..((degrees.abs() / 360.0) as usize).min(MOST_DISCS) {
            sketch.add(chassis, grip, Form::Wedge, arc(axis, self.hold, 0.0, 360.0));
        }
        // A wedge past a half turn is not convex, so it is filled as two.
        let rest = degrees % 360.0;
        let first = rest.clamp(-180.0, 180.0);
        for (from, sweep) in [(0.0, first), (first, rest - first)] {
            let rim = arc(axis, self.hold, from, sweep);
            sketch.add(
                chassis,
                grip,
                Form::Wedge,
                [Vec3::ZERO].into_iter().chain(rim),
            );
        }
        let sides = [self.hold, Vec3::ZERO, self.spoke(degrees)];
        sketch.add(chassis, grip, Form::Guide(0.9), sides);
        if let Some(step) = self.step.filter(|step| *step >= FINEST_TICK) {
            let each_way = (180.0 / step) as i32;
            for tick in -each_way..=each_way {
                let spoke = self.spoke(degrees + tick as f32 * step);
                sketch.add(chassis, grip, Form::Guide(0.9), [spoke * 0.92, spoke]);
            }
        }
    }
}
