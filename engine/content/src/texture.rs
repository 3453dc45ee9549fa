//! A picture with its mipmaps, ready for the GPU.

use std::borrow::Cow;
use std::sync::LazyLock;

use block_compression::decode::decompress_blocks_as_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Asset, Color, Digest, Entry};

/// How a texture's bytes are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureFormat {
    /// Four bytes a texel: sRGB colour and linear alpha.
    Rgba8Srgb,
    /// Four linear bytes a texel.
    Rgba8,
    /// Linear light as a Radiance file has it: three bytes, each times two to the fourth less 136.
    Rgbe8,
    /// Blocks of [`Self::Rgba8Srgb`], with alpha kept apart from colour.
    Bc3Srgb,
    /// Blocks of a unit vector's X and Y.
    Bc5,
    /// Blocks of [`Self::Rgba8Srgb`].
    Bc7Srgb,
    /// Blocks of [`Self::Rgba8`].
    Bc7,
}

impl TextureFormat {
    /// The format of the texels that [`Texture::texels`] gives.
    pub fn decoded(self) -> Self {
        match self {
            Self::Bc3Srgb | Self::Bc7Srgb => Self::Rgba8Srgb,
            Self::Bc5 | Self::Bc7 => Self::Rgba8,
            plain => plain,
        }
    }

    /// Whether it keeps each 4 × 4 texels in 16 bytes.
    pub fn is_compressed(self) -> bool {
        self != self.decoded()
    }

    /// How many bytes a level of this size has.
    pub fn level_bytes(self, (width, height): (u32, u32)) -> usize {
        let (side, bytes) = if self.is_compressed() {
            (4, 16)
        } else {
            (1, 4)
        };
        (width.div_ceil(side) as usize * bytes).saturating_mul(height.div_ceil(side) as usize)
    }

    /// The linear colour of a decoded texel.
    pub fn linear(self, [red, green, blue, last]: [u8; 4]) -> Vec3 {
        let bytes = Vec3::new(red.into(), green.into(), blue.into());
        match self {
            Self::Rgba8Srgb | Self::Bc3Srgb | Self::Bc7Srgb => Color(bytes / 255.0).linear(),
            Self::Rgba8 | Self::Bc5 | Self::Bc7 => bytes / 255.0,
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
    /// Magenta and black squares, which stand for a picture that could not be had.
    pub fn placeholder() -> Self {
        const SIDE: u32 = 64;
        let texel = |index: u32| match (index % SIDE / 16 + index / SIDE / 16) % 2 {
            0 => [255, 0, 255, 255],
            _ => [40, 0, 40, 255],
        };
        Self {
            width: SIDE,
            height: SIDE,
            format: TextureFormat::Rgba8Srgb,
            levels: vec![(0..SIDE * SIDE).flat_map(texel).collect()],
        }
    }

    /// Whether an asset with this fingerprint is the [placeholder](Self::placeholder).
    pub fn is_placeholder(fingerprint: Digest) -> bool {
        static MARK: LazyLock<Digest> = LazyLock::new(|| {
            Entry::encode("", &Asset::Texture(Texture::placeholder())).fingerprint()
        });
        fingerprint == *MARK
    }

    /// A level as four bytes a texel, in the [decoded](TextureFormat::decoded) format.
    pub fn texels(&self, level: u32) -> Cow<'_, [u8]> {
        let bytes = &self.levels[level as usize];
        let variant = match self.format {
            TextureFormat::Bc3Srgb => CompressionVariant::BC3,
            TextureFormat::Bc5 => CompressionVariant::BC5,
            TextureFormat::Bc7 | TextureFormat::Bc7Srgb => {
                CompressionVariant::BC7(BC7Settings::alpha_basic())
            }
            _ => return bytes.into(),
        };
        let (width, height) = self.level_size(level);
        let [across, down] = [width, height].map(|side| side.next_multiple_of(4));
        let mut padded = vec![0; across as usize * down as usize * 4];
        decompress_blocks_as_rgba8(variant, across, down, bytes, &mut padded);
        let rows = padded.chunks(across as usize * 4).take(height as usize);
        let rows: Vec<_> = rows.map(|row| &row[..width as usize * 4]).collect();
        let mut texels = rows.concat();
        if self.format == TextureFormat::Bc5 {
            for [x, y, z, alpha] in texels.as_chunks_mut().0 {
                let [across, up] = [*x, *y].map(|byte| f32::from(byte) / 127.5 - 1.0);
                let out = (1.0 - across * across - up * up).max(0.0).sqrt();
                (*z, *alpha) = ((out * 127.5 + 128.0) as u8, u8::MAX);
            }
        }
        texels.into()
    }

    /// The width and height of a level.
    pub fn level_size(&self, level: u32) -> (u32, u32) {
        let halved = |side: u32| side.checked_shr(level).unwrap_or(0).max(1);
        (halved(self.width), halved(self.height))
    }
}
