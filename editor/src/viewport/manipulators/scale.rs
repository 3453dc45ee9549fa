//! The scale manipulator: a box on each axis, a square for each pair, and a box for all three.

use glam::{BVec3, Vec2, Vec3};

use super::chassis::{Chassis, Grip};
use super::drag::{Pointer, Stroke};
use super::sketch::{Form, Sketch};
use crate::carry::Motion;
use crate::viewport::tools::snapped;

/// Half the side of an arrow's box and of the middle one, in arrow lengths.
const BOXES: (f32, f32) = (0.06, 0.075);
/// A drag cannot pass through zero: a mirror is something to ask for, not to stumble on.
const MIN_FACTOR: f32 = 0.01;
/// The longest that a drag draws an arrow, in its own lengths.
const LONGEST: f32 = 4.0;

/// The handles, with each arrow stretched by its factor.
pub(super) fn sketch(chassis: &Chassis, factors: Vec3, sketch: &mut Sketch) {
    sketch.panels(chassis);
    for index in chassis.offered() {
        let (grip, axis) = (Grip::Axis(index), chassis.axis(index));
        let length = factors[index].min(LONGEST);
        let neck = axis * (length - BOXES.0).max(0.0);
        sketch.add(chassis, grip, Form::Line, [Vec3::ZERO, neck]);
        sketch.cube(chassis, grip, axis * length, BOXES.0);
    }
    sketch.cube(chassis, Grip::Whole, Vec3::ZERO, BOXES.1);
}

/// A drag of a box or a square.
pub(super) struct Stretch {
    chassis: Chassis,
    grip: Grip,
    /// What a pixel of travel, in each direction, adds to the factor.
    growth: Vec2,
}

impl Stretch {
    pub(super) fn begin(chassis: Chassis, grip: Grip, gain: f32) -> Option<Self> {
        let pivot = chassis.pixel(Vec3::ZERO)?;
        let up_and_right = Vec2::new(1.0, -1.0).normalize();
        let arrow = match grip {
            Grip::Axis(index) => chassis.pixel(chassis.axis(index))? - pivot,
            Grip::Plane(index) => {
                let outward = chassis.pixel(chassis.panel(index)?[2])? - pivot;
                outward.normalize_or(up_and_right) * chassis.size
            }
            Grip::Whole => up_and_right * chassis.size,
        };
        Some(Self {
            chassis,
            grip,
            growth: arrow / arrow.length_squared().max(1.0) * gain,
        })
    }
}

impl Stroke for Stretch {
    fn follow(&mut self, pointer: &Pointer) -> Motion {
        let step = pointer.snap.unwrap_or(0.001);
        let factor = (1.0 + snapped(pointer.travel.dot(self.growth), step)).max(MIN_FACTOR);
        let free = BVec3::from_array([0, 1, 2].map(|index| self.grip.frees(index)));
        Motion::Size {
            frame: self.chassis.frame,
            factors: Vec3::select(free, Vec3::splat(factor), Vec3::ONE),
        }
    }

    fn wraps(&self) -> bool {
        true
    }
}
