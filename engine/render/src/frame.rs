//! The numbers that every pass of a frame shares: the camera's, the sky's and the sun's.

use bytemuck::{Pod, Zeroable};
use dh_geometry::{Camera, Projection};
use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

pub(crate) const SHADER: &str = include_str!("shaders/frame.wgsl");
pub(crate) const SCREEN_SHADER: &str = include_str!("shaders/screen.wgsl");

/// `Frame` in `frame.wgsl`, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Frame {
    orientation: [Vec4; 3],
    size: Vec2,
    pub(crate) half_extent: Vec2,
    depth_terms: Vec4,
    orthographic: f32,
    pub(crate) exposure: f32,
    pub(crate) lamp_count: u32,
    pub(crate) daylight: f32,
    pub(crate) sky_color: Vec3,
    pub(crate) sun_depth_scale: f32,
    pub(crate) sun_color: Vec4,
    pub(crate) sun_frame: [Vec4; 3],
    pub(crate) cascades: [Vec4; 4],
}

impl Frame {
    /// With the camera's fields filled in; the lighting fills the rest.
    pub(crate) fn new(camera: &Camera, size: UVec2) -> Self {
        let size = size.as_vec2();
        let clip = camera.clip(size.x / size.y);
        let far = Camera::ORTHOGRAPHIC_FAR;
        let (orthographic, depth_terms) = match camera.projection {
            Projection::Perspective { .. } => (0.0, Vec4::new(0.0, Camera::NEAR, 1.0, 0.0)),
            Projection::Orthographic { .. } => (1.0, Vec4::new(-far, far, 0.0, 1.0)),
        };
        Self {
            orientation: padded(Mat3::from_quat(camera.rotation)),
            size,
            half_extent: Vec2::new(clip.x_axis.x, clip.y_axis.y).recip(),
            depth_terms,
            orthographic,
            cascades: [Vec4::W; 4],
            ..Self::zeroed()
        }
    }
}

/// A matrix as a shader's `mat3x3f` lies in a buffer.
pub(crate) fn padded(matrix: Mat3) -> [Vec4; 3] {
    [0, 1, 2].map(|column| matrix.col(column).extend(0.0))
}
