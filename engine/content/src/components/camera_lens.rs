//! The camera component.

use std::ops::Range;

use dh_geometry::Camera;

crate::component! {
    /// A point of view that looks along its object's -Z.
    "dh.camera" => pub struct CameraLens {
        /// Vertical field of view in degrees.
        #[range(1.0..=179.0)]
        #[unit("°")]
        fov: f32 = 60.0,
        /// Metres in front of it at which its picture starts. Zero is the engine's own, 5 cm.
        #[range(0.0..)]
        #[unit("m")]
        near: f32 = 0.0,
        /// Metres in front of it at which its picture ends. With zero it has no end.
        #[range(0.0..)]
        #[unit("m")]
        far: f32 = 0.0,
    }
    marker { "video-camera" }
}

impl CameraLens {
    /// The depths that it shows, in metres. The end may be infinite, and always lies past the start.
    pub fn depths(&self) -> Range<f32> {
        let stated = |depth: f32| (depth > 0.0).then(|| depth.clamp(1e-4, 1e9));
        let near = stated(self.near).unwrap_or(Camera::NEAR);
        near..stated(self.far).map_or(f32::INFINITY, |far| far.max(near * 1.001))
    }
}
