//! The scale manipulator: a box on each axis, and one on the pivot for all three.

use glam::{Vec2, Vec3};

use super::chassis::{Chassis, Grip, Mark, Marks, snapped};
use super::{Pointer, Stroke};
use crate::carry::Motion;

/// Half the side of a box, in arrow lengths.
const BLOCK: f32 = 0.06;
/// A drag cannot pass through zero: a mirror is something to ask for, not to stumble on.
const MIN_FACTOR: f32 = 0.01;

pub(super) fn marks(chassis: &Chassis, marks: &mut Marks) {
    let block = |centre: Vec2, along: Vec2| {
        let (a, b) = (
            along * BLOCK * chassis.size,
            along.perp() * BLOCK * chassis.size,
        );
        Mark::Block([
            centre - a - b,
            centre + a - b,
            centre + a + b,
            centre - a + b,
        ])
    };
    for index in 0..3 {
        if let Some((from, tip)) = chassis.arrow(index) {
            marks.push((Grip::Axis(index), Mark::Line(from, tip)));
            marks.push((
                Grip::Axis(index),
                block(tip, (tip - from).normalize_or(Vec2::X)),
            ));
        }
    }
    if let Some(centre) = chassis.pixel(Vec3::ZERO) {
        marks.push((Grip::Whole, block(centre, Vec2::X * 1.25)));
    }
}

/// A drag of a box.
pub(super) struct Stretch {
    chassis: Chassis,
    /// 1 for each axis that is being scaled.
    axes: Vec3,
    /// What a pixel of travel, in each direction, adds to the factor.
    growth: Vec2,
}

impl Stretch {
    pub(super) fn begin(chassis: Chassis, grip: Grip, gain: f32) -> Option<Self> {
        let (axes, arrow) = match grip {
            Grip::Axis(index) => {
                let (from, tip) = chassis.arrow(index)?;
                (Vec3::AXES[index], tip - from)
            }
            _ => (Vec3::ONE, Vec2::new(1.0, -1.0).normalize() * chassis.size),
        };
        Some(Self {
            chassis,
            axes,
            growth: arrow / arrow.length_squared().max(1.0) * gain,
        })
    }
}

impl Stroke for Stretch {
    fn follow(&mut self, pointer: &Pointer) -> Motion {
        let step = pointer.snap.map(|steps| steps.factor).or(Some(0.001));
        let factor = (1.0 + snapped(pointer.travel.dot(self.growth), step)).max(MIN_FACTOR);
        Motion::Size {
            frame: self.chassis.frame,
            factors: Vec3::select(self.axes.cmpeq(Vec3::ONE), Vec3::splat(factor), Vec3::ONE),
        }
    }

    fn wraps(&self) -> bool {
        true
    }
}
