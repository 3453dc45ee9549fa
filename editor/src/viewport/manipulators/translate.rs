//! The move manipulator: three arrows and three panels.

use glam::{Vec2, Vec3};

use super::chassis::{Chassis, Grip, Mark, Marks, snapped};
use super::{Pointer, Stroke};
use crate::carry::Motion;

/// Where a panel starts and ends, in arrow lengths.
const PANEL: (f32, f32) = (0.16, 0.4);
/// An arrow head's length and half width, in arrow lengths.
const HEAD: (f32, f32) = (0.19, 0.065);
/// The sine of the angle under which a ray is too flat against an axis or a plane to be trusted.
const GRAZING: f32 = 0.035;
/// The same for offering a panel at all.
const EDGE_ON: f32 = 0.12;

pub(super) fn marks(chassis: &Chassis, marks: &mut Marks) {
    marks.extend((0..3).filter_map(|index| Some((Grip::Plane(index), panel(chassis, index)?))));
    for index in 0..3 {
        let Some((from, tip)) = chassis.arrow(index) else {
            continue;
        };
        let along = (tip - from).normalize_or(Vec2::X) * chassis.size;
        let (base, wing) = (tip - along * HEAD.0, along.perp() * HEAD.1);
        marks.push((Grip::Axis(index), Mark::Line(from, base)));
        marks.push((
            Grip::Axis(index),
            Mark::Head([tip, base + wing, base - wing]),
        ));
    }
}

/// The panel across an axis, in the quadrant that faces the eye.
fn panel(chassis: &Chassis, index: usize) -> Option<Mark> {
    let eye = chassis.toward_eye();
    if chassis.axis(index).dot(eye).abs() < EDGE_ON {
        return None;
    }
    let [first, second] = [1, 2].map(|step| {
        let axis = chassis.axis((index + step) % 3);
        axis * axis.dot(eye).signum()
    });
    let corner = |a: f32, b: f32| chassis.pixel(first * a + second * b);
    let (near, far) = PANEL;
    Some(Mark::Panel([
        corner(near, near)?,
        corner(far, near)?,
        corner(far, far)?,
        corner(near, far)?,
    ]))
}

/// A drag of an arrow or a panel.
pub(super) struct Slide {
    chassis: Chassis,
    grip: Grip,
    /// Where the handle was taken, from the pivot.
    hold: Vec3,
    travel: Vec3,
}

impl Slide {
    pub(super) fn begin(chassis: Chassis, grip: Grip, pixel: Vec2) -> Option<Self> {
        Some(Self {
            chassis,
            grip,
            hold: meet(&chassis, grip, pixel)?,
            travel: Vec3::ZERO,
        })
    }
}

impl Stroke for Slide {
    fn follow(&mut self, pointer: &Pointer) -> Motion {
        if let Some(point) = meet(&self.chassis, self.grip, pointer.position) {
            self.travel = point - self.hold;
        }
        // A power of ten finer than a pixel, so that the file gets no digits that no hand chose.
        let fine = 10_f32.powf(
            self.chassis
                .metres_per_pixel()
                .log10()
                .floor()
                .clamp(-4.0, -2.0),
        );
        let free = (0..3).filter(|index| match self.grip {
            Grip::Axis(axis) => *index == axis,
            Grip::Plane(across) => *index != across,
            Grip::Whole => true,
        });
        let offsets = free.map(|index| {
            let axis = self.chassis.axis(index);
            let pivot = self.chassis.stands_for.unwrap_or(self.chassis.pivot);
            let (start, travel) = (pivot.dot(axis), self.travel.dot(axis));
            // Along a world axis the pivot lands on the grid; along any other it moves in steps.
            let origin = if axis.abs().max_element() == 1.0 {
                start
            } else {
                0.0
            };
            axis * match pointer.snap {
                Some(steps) if travel != 0.0 => {
                    snapped(origin + travel, Some(steps.metres)) - origin
                }
                _ => snapped(travel, Some(fine)),
            }
        });
        Motion::Move(offsets.sum())
    }
}

/// Where the ray through `pixel` meets a handle's axis or plane, from the pivot.
fn meet(chassis: &Chassis, grip: Grip, pixel: Vec2) -> Option<Vec3> {
    let ray = chassis.ray(pixel);
    let origin = ray.origin - chassis.pivot;
    let (Grip::Axis(index) | Grip::Plane(index)) = grip else {
        return None;
    };
    let axis = chassis.axis(index);
    // An arrow is followed in the plane through it that faces the eye most squarely.
    let normal = match grip {
        Grip::Axis(_) => chassis
            .toward_eye()
            .reject_from_normalized(axis)
            .try_normalize()?,
        _ => axis,
    };
    let slope = ray.direction.dot(normal);
    let distance = -origin.dot(normal) / slope;
    (slope.abs() > GRAZING && distance > 0.0).then(|| origin + ray.direction * distance)
}
