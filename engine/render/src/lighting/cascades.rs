//! Fits the sun's shadow maps to the view.
//!
//! Each covers the sphere round a slice of the view, so turning changes no size, and moves in whole
//! steps of texels, so that edges hold still and a small move of the camera redraws nothing.

use dh_geometry::{Aabb, Camera, Projection};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::viewpoint::Viewpoint;

pub(super) const COUNT: usize = 4;

/// Metres to which shadows reach, at least and at most, from the nearest of the scene.
const REACH: std::ops::RangeInclusive<f32> = 32.0..=512.0;
/// Where the first slice ends, unless the scene starts further off.
const FIRST_END: f32 = 4.0;
/// Texels in one step of a cascade's centre.
const STEP: f32 = 64.0;

pub(super) struct Cascades {
    /// From the world's axes to the sun's.
    pub(super) frame: Mat3,
    /// Stored depth for each metre towards the sun.
    pub(super) depth_scale: f32,
    /// In the sun's frame: the centre, and the half width.
    pub(super) squares: [Vec4; COUNT],
}

pub(super) fn sun_frame(toward: Vec3) -> Mat3 {
    let right = Vec3::Y.cross(toward).normalize_or(Vec3::X);
    Mat3::from_cols(right, toward.cross(right), toward).transpose()
}

impl Cascades {
    /// `half_extent` is the frame's; `scene` is not empty.
    pub(super) fn fit(
        frame: Mat3,
        camera: &Camera,
        half_extent: Vec2,
        scene: &Aabb,
        side: u32,
    ) -> Self {
        let heights = scene.corners().map(|corner| frame.row(2).dot(corner));
        let low = heights.into_iter().fold(f32::INFINITY, f32::min);
        let high = heights.into_iter().fold(f32::NEG_INFINITY, f32::max);
        let span = power_above((high - low) * 1.5 + 16.0);
        let middle = snapped((low + high) * 0.5, span / 8.0);

        let ends = slice_ends(camera, scene);
        let squares = std::array::from_fn(|index| {
            let (depth, radius) = sphere(camera, half_extent, ends[index], ends[index + 1]);
            let center = frame * (camera.eye + camera.forward() * depth);
            // Room for the step, and for the band in which it fades into the next.
            let radius = radius * (1.05 + STEP / side as f32);
            let step = STEP * 2.0 * radius / side as f32;
            Vec4::new(
                snapped(center.x, step),
                snapped(center.y, step),
                middle,
                radius,
            )
        });
        Self {
            frame,
            depth_scale: span.recip(),
            squares,
        }
    }

    pub(super) fn viewpoint(&self, index: usize) -> Viewpoint {
        let square = self.squares[index];
        let scale = Vec3::new(square.w.recip(), square.w.recip(), self.depth_scale);
        let clip = Mat4::from_translation(Vec3::Z * 0.5)
            * Mat4::from_scale(scale)
            * Mat4::from_mat3(self.frame);
        Viewpoint::new(self.frame.transpose() * square.truncate(), clip)
    }
}

/// The depths that bound the slices. They change only in doublings, as the eye nears or leaves the scene.
fn slice_ends(camera: &Camera, scene: &Aabb) -> [f32; COUNT + 1] {
    let eye = camera.eye;
    let nearest = eye.distance(eye.clamp(scene.min, scene.max));
    let farthest = (eye - scene.min)
        .abs()
        .max((eye - scene.max).abs())
        .length();
    let start = if nearest < 2.0 * FIRST_END {
        0.0
    } else {
        power_above(nearest) / 4.0
    };
    let end = power_above(farthest.clamp(*REACH.start(), nearest + *REACH.end()));
    let first = (FIRST_END * (end / 64.0).sqrt().max(1.0)).max(start * 2.5);
    std::array::from_fn(|index| match index {
        0 => start,
        _ => first * (end / first).powf((index - 1) as f32 / (COUNT - 1) as f32),
    })
}

/// The least sphere round a slice of the view: its centre's depth, and its radius.
fn sphere(camera: &Camera, half_extent: Vec2, near: f32, far: f32) -> (f32, f32) {
    let (depth, rim) = match camera.projection {
        Projection::Perspective { .. } => {
            let depth = (near + far) * 0.5 * (1.0 + half_extent.length_squared());
            (depth.min(far), far * half_extent.length())
        }
        Projection::Orthographic { .. } => ((near + far) * 0.5, half_extent.length()),
    };
    (depth, rim.hypot(far - depth))
}

fn power_above(value: f32) -> f32 {
    value.log2().ceil().exp2()
}

fn snapped(value: f32, step: f32) -> f32 {
    (value / step).round() * step
}
