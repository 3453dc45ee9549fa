//! Makes a texture of a picture, for one use of it.

mod blocks;
mod mipmaps;
pub(crate) mod picture;
pub(crate) mod sky;

pub(crate) use dh_content::PictureUse as Usage;
use dh_content::Texture;

pub(crate) use self::picture::{decode, decode_for, decode_light, size};

/// Makes a texture of a picture file.
pub(crate) fn compile(bytes: &[u8], usage: Usage) -> Result<Texture, String> {
    match usage == Usage::Sky && picture::holds_light(bytes) {
        true => sky::compile(bytes),
        false => Ok(of_picture(picture::decode_for(bytes, usage)?, usage)),
    }
}

/// A texture with every level down to one pixel, compressed where that is possible and worth it.
pub(crate) fn of_picture(picture: image::RgbaImage, usage: Usage) -> Texture {
    blocks::compress(mipmaps::with_mipmaps(picture, usage), usage)
}

/// The least alpha that a cutout shows.
fn threshold(hundredths: u8) -> u8 {
    (u32::from(hundredths) * 255).div_ceil(100).clamp(1, 255) as u8
}
