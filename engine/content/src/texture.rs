//! A picture with its mipmaps, ready for the GPU.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Color;

/// How a texture's bytes are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureFormat {
    /// Four bytes a texel: sRGB colour and linear alpha.
    Rgba8Srgb,
    /// Four linear bytes a texel.
    Rgba8,
    /// Linear light as a Radiance file has it: three bytes, each times two to the fourth less 136.
    Rgbe8,
}

impl TextureFormat {
    /// The linear colour of a texel.
    pub fn linear(self, [red, green, blue, last]: [u8; 4]) -> Vec3 {
        let bytes = Vec3::new(red.into(), green.into(), blue.into());
        match self {
            Self::Rgba8Srgb => Color(bytes / 255.0).linear(),
            Self::Rgba8 => bytes / 255.0,
            Self::Rgbe8 => bytes * (f32::from(last) - 136.0).exp2(),
        }
    }

    /// The [`Self::Rgbe8`] texel that is nearest to some light.
    pub fn pack_rgbe(light: Vec3) -> [u8; 4] {
        let exponent = ((light.max_element().to_bits() >> 23) as u8).clamp(9, 253) + 2;
        let step = f32::from_bits(u32::from(exponent - 9) << 23);
        let [red, green, blue] = (light / step + 0.5).to_array().map(|it| it as u8);
        [red, green, blue, exponent]
    }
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
