//! A drag along an axis or in a plane, which holds still while that is seen edge-on.

use dh_geometry::{Camera, Projection, Ray};
use glam::Vec3;

use super::Pointer;

/// The sine of the angle under which a ray is too flat against an axis or a plane to be trusted.
const GRAZING: f32 = 0.035;

/// What a drag keeps to. Each has a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rail {
    Axis(Vec3),
    /// The plane with this normal.
    Plane(Vec3),
}

/// One drag, anchored where it began. It is never added up frame by frame, so it cannot drift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub anchor: Vec3,
    pub rail: Rail,
    /// Where the pointer took hold, from the anchor. A grab at a grazing angle takes hold later.
    hold: Option<Vec3>,
    travel: Vec3,
}

impl Rail {
    /// Where a ray meets it, from `anchor`. An axis is met in the plane through it that faces the
    /// eye most squarely.
    pub(crate) fn meet(self, anchor: Vec3, camera: &Camera, ray: &Ray) -> Option<Vec3> {
        let is_orthographic = matches!(camera.projection, Projection::Orthographic { .. });
        let normal = match self {
            Self::Axis(axis) => {
                let back = -camera.forward();
                let toward_eye = match is_orthographic {
                    true => back,
                    false => (camera.eye - anchor).normalize_or(back),
                };
                let across = toward_eye.reject_from_normalized(axis);
                (across.length() > GRAZING).then(|| across.normalize())?
            }
            Self::Plane(normal) => normal,
        };
        let (origin, slope) = (ray.origin - anchor, ray.direction.dot(normal));
        let distance = -origin.dot(normal) / slope;
        let ahead = distance > 0.0 || is_orthographic;
        (slope.abs() > GRAZING && ahead).then(|| origin + ray.direction * distance)
    }
}

impl Slide {
    pub(crate) fn begin(anchor: Vec3, rail: Rail, pointer: &Pointer) -> Self {
        Self {
            anchor,
            rail,
            hold: rail.meet(anchor, &pointer.lens.camera, &pointer.ray),
            travel: Vec3::ZERO,
        }
    }

    /// How far the anchor has come, unrounded.
    pub(crate) fn travel(&mut self, pointer: &Pointer) -> Vec3 {
        if let Some(point) = (self.rail).meet(self.anchor, &pointer.lens.camera, &pointer.ray) {
            let travel = point - *self.hold.get_or_insert(point);
            self.travel = match self.rail {
                Rail::Axis(axis) => travel.project_onto_normalized(axis),
                Rail::Plane(normal) => travel.reject_from_normalized(normal),
            };
        }
        self.travel
    }

    /// The same, rounded as the move handles round it. An axis that has not moved is left alone.
    pub(crate) fn follow(&mut self, pointer: &Pointer) -> Vec3 {
        let (travel, anchor) = (self.travel(pointer), self.anchor);
        let steps = (pointer.snap(), pointer.fine_step(anchor));
        match self.rail {
            Rail::Axis(axis) => stepped(axis, anchor, travel, steps),
            Rail::Plane(normal) => {
                let steepest = normal.abs().max_position();
                let others = [1, 2].map(|next| Vec3::AXES[(steepest + next) % 3]);
                let [first, second] = others.map(|axis| stepped(axis, anchor, travel, steps));
                let mut offset = first + second;
                offset[steepest] = 0.0 - offset.dot(normal) / normal[steepest];
                offset
            }
        }
    }
}

/// The rounded part of a travel along one axis. Along a world axis a snapped `origin` lands on the
/// grid; along any other it moves in steps.
pub(crate) fn stepped(
    axis: Vec3,
    origin: Vec3,
    travel: Vec3,
    (snap, fine): (Option<f32>, f32),
) -> Vec3 {
    let travel = travel.dot(axis);
    let start = if axis.abs().max_element() > 1.0 - 1e-6 {
        origin.dot(axis.round())
    } else {
        0.0
    };
    axis * match snap {
        Some(step) if travel.abs() > fine / 2.0 => snapped(start + travel, step) - start,
        _ => snapped(travel, fine),
    }
}

/// `value` on the nearest multiple of `step`.
pub(crate) fn snapped(value: f32, step: f32) -> f32 {
    (value / step).round() * step + 0.0
}

/// A power of ten finer than a pixel, so that the file gets no digits that no hand chose.
pub(crate) fn fine_step(metres_per_pixel: f32) -> f32 {
    10_f32.powf(metres_per_pixel.log10().floor().clamp(-4.0, -2.0))
}
