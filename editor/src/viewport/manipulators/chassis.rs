//! What the three manipulators share: where they stand, how big they look, and their handles as
//! screen shapes. The picture and the hit test read the same shapes, so they cannot disagree.

use dh_geometry::{Camera, Ray};
use glam::{Quat, Vec2, Vec3};

/// A manipulator's place in the world and on the screen. Pixels count from the view's corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chassis {
    pub camera: Camera,
    pub view: Vec2,
    /// Where the handles stand.
    pub pivot: Vec3,
    /// The object's own pivot, when that is out of sight and the handles stand elsewhere.
    pub stands_for: Option<Vec3>,
    pub frame: Quat,
    /// An arrow's length in pixels.
    pub size: f32,
    /// Arrows within this many degrees of the line of sight are not offered.
    pub cull: f32,
}

/// One thing that can be grabbed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grip {
    /// The arrow, box or ring of an axis.
    Axis(usize),
    /// The panel that lies across an axis.
    Plane(usize),
    /// The view ring, or the box that scales every axis.
    Whole,
}

/// A piece of a handle, on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mark {
    Line(Vec2, Vec2),
    Head([Vec2; 3]),
    Block([Vec2; 4]),
    /// A see-through quadrilateral with a solid edge.
    Panel([Vec2; 4]),
}

pub(crate) type Marks = Vec<(Grip, Mark)>;

impl Chassis {
    pub(crate) fn axis(&self, index: usize) -> Vec3 {
        self.frame * Vec3::AXES[index]
    }

    pub(crate) fn metres_per_pixel(&self) -> f32 {
        self.camera.metres_per_pixel(self.pivot, self.view)
    }

    /// An arrow's length in metres.
    pub(crate) fn reach(&self) -> f32 {
        self.size * self.metres_per_pixel()
    }

    /// The pixel of a point that is `offset` arrow lengths from the pivot.
    pub(crate) fn pixel(&self, offset: Vec3) -> Option<Vec2> {
        self.camera
            .project(self.pivot + offset * self.reach(), self.view)
    }

    pub(crate) fn ray(&self, pixel: Vec2) -> Ray {
        self.camera.ray(pixel, self.view)
    }

    /// The direction from the pivot to the eye.
    pub(crate) fn toward_eye(&self) -> Vec3 {
        (self.camera.eye - self.pivot).normalize_or(-self.camera.forward())
    }

    /// The two ends of an axis's arrow, unless it points too nearly at the eye to be offered.
    pub(crate) fn arrow(&self, index: usize) -> Option<(Vec2, Vec2)> {
        let facing = self.axis(index).dot(self.toward_eye()).abs();
        if self.cull > 0.0 && facing > self.cull.to_radians().cos() {
            return None;
        }
        Some((self.pixel(Vec3::ZERO)?, self.pixel(self.axis(index))?))
    }
}

/// The handle nearest to `pointer`, within `slack` pixels.
pub(crate) fn grip_at(marks: &[(Grip, Mark)], pointer: Vec2, slack: f32) -> Option<Grip> {
    marks
        .iter()
        .map(|(grip, mark)| (*grip, mark.distance(pointer)))
        .filter(|(_, distance)| *distance <= slack)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(grip, _)| grip)
}

impl Mark {
    fn distance(&self, point: Vec2) -> f32 {
        match self {
            // A line yields to a filled shape that it passes under.
            Self::Line(from, to) => segment_distance(*from, *to, point).max(0.5),
            Self::Head(corners) => polygon_distance(corners, point),
            Self::Block(corners) | Self::Panel(corners) => polygon_distance(corners, point),
        }
    }
}

fn segment_distance(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    let span = to - from;
    let along = (point - from).dot(span) / span.length_squared().max(1e-12);
    point.distance(from + span * along.clamp(0.0, 1.0))
}

fn polygon_distance(corners: &[Vec2], point: Vec2) -> f32 {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    let side = |(from, to): (&Vec2, &Vec2)| (*to - *from).perp_dot(point - *from);
    if edges().map(side).all(|side| side > 0.0) || edges().map(side).all(|side| side < 0.0) {
        return 0.0;
    }
    edges()
        .map(|(from, to)| segment_distance(*from, *to, point))
        .fold(f32::INFINITY, f32::min)
}

/// `value` on the nearest multiple of `step`, or as it is with no step.
pub(crate) fn snapped(value: f32, step: Option<f32>) -> f32 {
    step.map_or(value, |step| (value / step).round() * step)
}
