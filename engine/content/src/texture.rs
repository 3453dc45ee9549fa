//! A picture with its mipmaps, ready for the GPU.

use serde::{Deserialize, Serialize};

/// How a texture's bytes are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureFormat {
    /// Four bytes a texel: sRGB colour and linear alpha.
    Rgba8Srgb,
    /// Four linear bytes a texel.
    Rgba8,
}

/// A picture and its mipmaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    /// Texels across the first level.
    pub width: u32,
    /// Texels down the first level.
    pub height: u32,
    /// The layout of the bytes.
    pub format: TextureFormat,
    /// The levels from the largest, rows from the top, each half the last and rounded down.
    pub levels: Vec<Vec<u8>>,
}

impl Texture {
    /// The width and height of a level.
    pub fn level_size(&self, level: u32) -> (u32, u32) {
        let halved = |side: u32| side.checked_shr(level).unwrap_or(0).max(1);
        (halved(self.width), halved(self.height))
    }
}
