//! The move manipulator: three arrows, three panels, and a square in the middle.

use glam::{Vec2, Vec3};

use super::chassis::{Chassis, Grip};
use super::drag::{Pointer, Stroke};
use super::sketch::{Form, Sketch};
use crate::carry::Motion;
use crate::viewport::tools::{Rail, fine_step, stepped};

/// An arrow head's length and radius, in arrow lengths.
const HEAD: (f32, f32) = (0.23, 0.075);
/// Half the side of the square in the middle, in arrow lengths.
const SQUARE: f32 = 0.065;

pub(super) fn sketch(chassis: &Chassis, sketch: &mut Sketch) {
    sketch.panels(chassis);
    for index in chassis.offered() {
        let (grip, tip) = (Grip::Axis(index), chassis.axis(index));
        let base = tip * (1.0 - HEAD.0);
        sketch.add(chassis, grip, Form::Line, [tip * SQUARE * 1.5, base]);
        sketch.cone(chassis, grip, [base, tip], HEAD.1);
    }
    let (right, up) = (chassis.camera.right(), chassis.camera.up());
    let corners = [right + up, right - up, -right - up, up - right];
    let corners = corners.map(|corner| corner * SQUARE);
    sketch.add(chassis, Grip::Whole, Form::Panel, corners);
}

/// A drag of an arrow, a panel or the square.
pub(super) struct Slide {
    chassis: Chassis,
    grip: Grip,
    /// Where the handle was taken, from the pivot. A grab at a grazing angle takes hold later.
    hold: Option<Vec3>,
    travel: Vec3,
}

impl Slide {
    pub(super) fn begin(chassis: Chassis, grip: Grip, pixel: Vec2) -> Self {
        Self {
            chassis,
            grip,
            hold: meet(&chassis, grip, pixel),
            travel: Vec3::ZERO,
        }
    }
}

impl Stroke for Slide {
    fn follow(&mut self, pointer: &Pointer) -> Motion {
        let chassis = &self.chassis;
        if let Some(point) = meet(chassis, self.grip, pointer.position) {
            self.travel = point - *self.hold.get_or_insert(point);
        }
        let fine = fine_step(chassis.metres_per_pixel(chassis.pivot));
        let free = (0..3).filter(|index| self.grip.frees(*index));
        let steps = (pointer.snap, fine);
        let offsets =
            free.map(|index| stepped(chassis.axis(index), chassis.origin, self.travel, steps));
        Motion::Move(offsets.sum())
    }

    fn sketch(&self, motion: Motion, sketch: &mut Sketch) {
        let Motion::Move(offset) = motion else {
            return;
        };
        let chassis = &self.chassis;
        let [from, to] = [Vec3::ZERO, offset].map(|end| chassis.project(chassis.pivot + end));
        if let (Grip::Axis(index), Some(from)) = (self.grip, from)
            && let Some(ahead) = chassis.pixel(chassis.axis(index))
        {
            let along = (ahead - from).normalize_or_zero() * chassis.view.size().length();
            let rail = [Some(from - along), Some(from + along)];
            sketch.add_pixels(self.grip, Form::Guide(0.35), rail);
        }
        sketch.add_pixels(self.grip, Form::Guide(1.0), [from, to]);
        let diamond = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let diamond = diamond.map(|corner| Some(from? + corner * 4.0));
        sketch.add_pixels(self.grip, Form::Panel, diamond);
    }
}

/// Where the ray through `pixel` meets a handle's axis or plane, from the pivot.
fn meet(chassis: &Chassis, grip: Grip, pixel: Vec2) -> Option<Vec3> {
    let rail = match grip {
        Grip::Axis(index) => Rail::Axis(chassis.axis(index)),
        Grip::Plane(index) => Rail::Plane(chassis.axis(index)),
        Grip::Whole => Rail::Plane(chassis.camera.forward()),
    };
    rail.meet(chassis.pivot, &chassis.camera, &chassis.ray(pixel))
}
