//! A point of view, and the mapping between space and its pixels.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::Ray;

/// How a camera flattens space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// Degrees from the top of the picture to its bottom.
        fov_y: f32,
    },
    /// Size does not change with distance.
    Orthographic {
        /// Metres from the top of the picture to its bottom.
        height: f32,
    },
}

/// A point of view. Unrotated, it looks along -Z with +Y up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// Where it is.
    pub eye: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// How it flattens space.
    pub projection: Projection,
}

impl Camera {
    /// Metres from the eye to the nearest thing that a perspective camera shows.
    pub const NEAR: f32 = 0.05;
    /// Metres from the eye to the farthest thing that an orthographic camera shows.
    pub const ORTHOGRAPHIC_FAR: f32 = 10_000.0;

    /// An upright camera with a 60° field of view. Straight up or down, +X is to its right.
    pub fn looking(eye: Vec3, target: Vec3) -> Self {
        let to = target - eye;
        let level = to.x.hypot(to.z);
        let yaw = if level > 0.0 {
            (-to.x).atan2(-to.z)
        } else {
            0.0
        };
        Self {
            eye,
            rotation: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(to.y.atan2(level)),
            projection: Projection::Perspective { fov_y: 60.0 },
        }
    }

    /// The direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The picture's right.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// The picture's up.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// From the world to the camera's own frame.
    pub fn view(&self) -> Mat4 {
        Mat4::from_quat(self.rotation.inverse()) * Mat4::from_translation(-self.eye)
    }

    /// From the camera's own frame to clip space; `clip(aspect) * view()` starts from the world.
    ///
    /// Depth is reversed: 1 is nearest, and 0 is infinitely far in perspective and
    /// [`Self::ORTHOGRAPHIC_FAR`] otherwise.
    pub fn clip(&self, aspect: f32) -> Mat4 {
        let zoom = 1.0 / self.half_height(1.0);
        let (z, w) = match self.projection {
            Projection::Perspective { .. } => (Vec4::NEG_W, Vec4::Z * Self::NEAR),
            Projection::Orthographic { .. } => {
                (Vec4::Z / Self::ORTHOGRAPHIC_FAR, Vec4::Z + Vec4::W)
            }
        };
        Mat4::from_cols(Vec4::X * zoom / aspect, Vec4::Y * zoom, z, w)
    }

    /// The pixel that shows a point, from the top left of a picture of `size`. It may lie outside
    /// the picture. There is none for a point behind a perspective camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let local = self.rotation.inverse() * (point - self.eye);
        let half_height = self.half_height(-local.z);
        let offset = Vec2::new(local.x, -local.y) / half_height;
        (half_height > 0.0 && offset.is_finite()).then(|| (size + offset * size.y) * 0.5)
    }

    /// The ray through a pixel, with a unit direction.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let offset = (pixel * 2.0 - size) / size.y * self.half_height(1.0);
        let across = self.right() * offset.x - self.up() * offset.y;
        match self.projection {
            Projection::Perspective { .. } => {
                Ray::new(self.eye, (self.forward() + across).normalize())
            }
            Projection::Orthographic { .. } => Ray::new(self.eye + across, self.forward()),
        }
    }

    /// How much of the world one pixel covers at a point's depth.
    pub fn metres_per_pixel(&self, point: Vec3, size: Vec2) -> f32 {
        let depth = (point - self.eye).dot(self.forward()).max(Self::NEAR);
        2.0 * self.half_height(depth) / size.y
    }

    fn half_height(&self, depth: f32) -> f32 {
        match self.projection {
            Projection::Perspective { fov_y } => depth * (fov_y.to_radians() * 0.5).tan(),
            Projection::Orthographic { height } => height * 0.5,
        }
    }
}
