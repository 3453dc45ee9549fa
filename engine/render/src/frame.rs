//! The numbers that every pass of a frame shares: the camera's, the sky's and the sun's.

use bytemuck::{Pod, Zeroable};
use dh_content::Fog;
use dh_geometry::{Camera, Projection};
use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

use crate::View;
use crate::wgsl::{Wgsl, wgsl};

pub(crate) const SHADER: Wgsl = wgsl!("shaders/frame.wgsl");
pub(crate) const SCREEN_SHADER: Wgsl = wgsl!("shaders/screen.wgsl");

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
    pub(crate) lit_depths: Vec2,
    pub(crate) sky_turn: Vec2,
    fog_color: Vec3,
    pub(crate) sky_picture: f32,
    fog_density: f32,
    fog_falloff: f32,
    fog_start: f32,
    fog_eye_thinning: f32,
    pub(crate) occlusion_origin: f32,
    padding: Vec3,
}

impl Frame {
    /// With the camera's fields filled in; the lighting fills the rest.
    pub(crate) fn new(view: &View, size: UVec2) -> Self {
        let (camera, clip, size) = (&view.camera, view.clip(size), size.as_vec2());
        let far = Camera::ORTHOGRAPHIC_FAR;
        let (orthographic, depth_terms) = match camera.projection {
            Projection::Perspective { .. } => {
                (0.0, Vec4::new(0.0, clip.w_axis.z, 1.0, clip.z_axis.z))
            }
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

    /// How large things are on the screen, at a distance from the eye.
    pub(crate) fn pixels_per_metre(&self, distance: f32) -> f32 {
        let spread = if self.orthographic > 0.0 {
            1.0
        } else {
            distance
        };
        0.5 * self.size.y / (self.half_extent.y * spread)
    }

    /// An orthographic view gets none: it is a plan, and its eye stands at no distance that means anything.
    pub(crate) fn set_fog(&mut self, fog: &Fog, eye: Vec3) {
        if fog.enabled && self.orthographic == 0.0 {
            self.fog_color = fog.color.linear() * fog.intensity;
            self.fog_density = fog.density;
            self.fog_falloff = fog.height_falloff;
            self.fog_start = fog.start;
            self.fog_eye_thinning = fog.height_falloff * (eye.y - fog.height);
        }
    }
}

/// A matrix as a shader's `mat3x3f` lies in a buffer.
pub(crate) fn padded(matrix: Mat3) -> [Vec4; 3] {
    [0, 1, 2].map(|column| matrix.col(column).extend(0.0))
}
