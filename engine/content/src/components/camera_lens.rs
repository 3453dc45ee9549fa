//! The camera component.

crate::component! {
    /// A point of view that looks along its object's -Z.
    "dh.camera" => pub struct CameraLens {
        /// Vertical field of view in degrees.
        #[range(1.0..=179.0)]
        #[unit("°")]
        fov: f32 = 60.0,
    }
    marker { "video-camera" }
}
