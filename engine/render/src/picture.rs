//! What a caller gets back for a frame.

use glam::{UVec2, Vec2};

use crate::targets::Targets;

/// A frame, on the device. The next frame may be drawn into the same texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// An `Rgba8UnormSrgb` texture, which may be larger than the picture.
    pub view: wgpu::TextureView,
    /// The texture coordinates of the picture's bottom right corner. Its top left is the texture's.
    pub uv: Vec2,
    /// The picture's size in pixels.
    pub size: UVec2,
}

impl Picture {
    pub(crate) fn of(targets: &Targets) -> Self {
        Self {
            view: targets.picture.clone(),
            uv: targets.size.as_vec2() / targets.capacity.as_vec2(),
            size: targets.size,
        }
    }
}
