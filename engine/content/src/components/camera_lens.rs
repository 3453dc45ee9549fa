//! The camera component.

use std::ops::Range;

use dh_geometry::Camera;
use glam::{UVec2, Vec2};

crate::choice! {
    /// A job that one camera does for its map.
    pub enum CameraRole {
        /// It has none.
        None = "none",
        /// The map's thumbnail is taken through it.
        MapThumbnail = "mapThumbnail",
    }
}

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
        /// The shape of its picture, as a width and a height: `[16, 9]`. Without one, the viewport's.
        #[range(0.01..=10000.0)]
        aspect: Option<Vec2> = None,
        /// Its job. One camera of a map takes the map's thumbnail.
        role: CameraRole = CameraRole::None,
        /// The thumbnail's width and height in pixels, which are then the shape of its picture too.
        #[range(16.0..=4096.0)]
        #[when("role" = "mapThumbnail")]
        thumbnail_size: Vec2 = Vec2::splat(512.0),
        /// Whether a build takes the thumbnail again when the map's source is newer than it.
        #[when("role" = "mapThumbnail")]
        auto_capture: bool = false,
    }
    marker { "video-camera" }
}

impl CameraLens {
    /// Whether it holds the role of taking the map's thumbnail.
    pub fn takes_thumbnail(&self) -> bool {
        self.role == CameraRole::MapThumbnail
    }

    /// The whole pixels of a thumbnail through it.
    pub fn thumbnail_pixels(&self) -> UVec2 {
        let size = self.thumbnail_size.round().as_uvec2();
        size.clamp(UVec2::splat(16), UVec2::splat(4096))
    }

    /// Its picture's width over its height: the thumbnail's under that role, else its own, else
    /// that of a `viewport` of this size.
    pub fn ratio(&self, viewport: Vec2) -> f32 {
        let shape = match self.takes_thumbnail() {
            true => self.thumbnail_pixels().as_vec2(),
            false => self.aspect.unwrap_or(viewport),
        };
        let shape = shape.max(Vec2::splat(0.01));
        (shape.x / shape.y).clamp(1.0 / 256.0, 256.0)
    }

    /// The depths that it shows, in metres. The end may be infinite, and always lies past the start.
    pub fn depths(&self) -> Range<f32> {
        let stated = |depth: f32| (depth > 0.0).then(|| depth.clamp(1e-4, 1e9));
        let near = stated(self.near).unwrap_or(Camera::NEAR);
        near..stated(self.far).map_or(f32::INFINITY, |far| far.max(near * 1.001))
    }
}
