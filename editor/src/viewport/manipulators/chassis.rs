//! What the three manipulators share: where they stand, how big they look, and which axes they offer.

use dh_geometry::{Camera, Projection, Ray};
use glam::{Quat, Vec2, Vec3};
use halcyon::Rect;

/// Where a panel starts and ends, in arrow lengths.
const PANEL: (f32, f32) = (0.16, 0.42);
/// The sine of the angle to the line of sight under which a panel is too thin to be offered.
const EDGE_ON: f32 = 0.12;

/// A manipulator's place in the world and in the window.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chassis {
    pub camera: Camera,
    pub view: Rect,
    /// Where the handles stand.
    pub pivot: Vec3,
    /// The point that a snapped move puts on the grid.
    pub origin: Vec3,
    pub frame: Quat,
    /// An arrow's length in pixels.
    pub size: f32,
    /// Arrows within this many degrees of the line of sight are not offered.
    pub cull: f32,
}

/// One thing that can be grabbed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grip {
    /// The arrow, box or ring of an axis.
    Axis(usize),
    /// The panel that lies across an axis.
    Plane(usize),
    /// The handle in the middle, or the view ring.
    Whole,
}

impl Grip {
    /// Whether a move or a scale by this handle reaches an axis.
    pub(super) fn frees(self, index: usize) -> bool {
        match self {
            Self::Axis(axis) => index == axis,
            Self::Plane(across) => index != across,
            Self::Whole => true,
        }
    }
}

impl Chassis {
    pub(super) fn axis(&self, index: usize) -> Vec3 {
        self.frame * Vec3::AXES[index]
    }

    pub(super) fn metres_per_pixel(&self, point: Vec3) -> f32 {
        self.camera.metres_per_pixel(point, self.view.size())
    }

    pub(super) fn is_orthographic(&self) -> bool {
        matches!(self.camera.projection, Projection::Orthographic { .. })
    }

    /// The window pixel of a point in the world.
    pub(super) fn project(&self, point: Vec3) -> Option<Vec2> {
        Some(self.camera.project(point, self.view.size())? + self.view.min)
    }

    /// The window pixel of a point that is `offset` arrow lengths from the pivot.
    pub(super) fn pixel(&self, offset: Vec3) -> Option<Vec2> {
        // Counted from the pivot, so that handles far from the world's origin keep their shape.
        let camera = Camera {
            eye: self.camera.eye - self.pivot,
            ..self.camera
        };
        let reach = self.size * self.metres_per_pixel(self.pivot);
        Some(camera.project(offset * reach, self.view.size())? + self.view.min)
    }

    pub(super) fn ray(&self, pixel: Vec2) -> Ray {
        self.camera.ray(pixel - self.view.min, self.view.size())
    }

    /// The direction that the pivot is seen from.
    pub(super) fn toward_eye(&self) -> Vec3 {
        let back = -self.camera.forward();
        if self.is_orthographic() {
            back
        } else {
            (self.camera.eye - self.pivot).normalize_or(back)
        }
    }

    /// The axes that do not point too nearly at the eye, from the farthest to the nearest.
    pub(super) fn offered(&self) -> impl Iterator<Item = usize> {
        let facing = [0, 1, 2].map(|index| self.axis(index).dot(self.toward_eye()));
        let mut order = [0, 1, 2];
        order.sort_unstable_by(|a, b| facing[*a].total_cmp(&facing[*b]));
        let cull = self.cull;
        (order.into_iter())
            .filter(move |index| cull == 0.0 || facing[*index].abs() <= cull.to_radians().cos())
    }

    /// The corners of the panel across an axis, in the quadrant that faces the eye. The first is
    /// nearest to the pivot.
    pub(super) fn panel(&self, index: usize) -> Option<[Vec3; 4]> {
        let eye = self.toward_eye();
        let [first, second] = [1, 2].map(|step| {
            let axis = self.axis((index + step) % 3);
            // An axis square to the line of sight must not flip on rounding.
            if axis.dot(eye) < -1e-3 { -axis } else { axis }
        });
        let (near, far) = PANEL;
        let corners = [(near, near), (far, near), (far, far), (near, far)];
        (self.axis(index).dot(eye).abs() >= EDGE_ON)
            .then(|| corners.map(|(a, b)| first * a + second * b))
    }
}
