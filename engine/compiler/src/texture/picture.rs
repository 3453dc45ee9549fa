//! Decodes a picture file, whatever its name says that it is.

use std::io::Cursor;

use glam::Vec4;
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::{Usage, mipmaps};
use crate::limits::{FLOAT_PIXELS, PICTURE_SIDE};

/// The picture's numbers, as bytes.
pub(crate) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    decode_for(bytes, Usage::Data)
}

/// Whole numbers are taken to be in the use's colour space already. Floats are linear.
pub(crate) fn decode_for(bytes: &[u8], usage: Usage) -> Result<RgbaImage, String> {
    let picture = read(bytes)?;
    if !holds_light(bytes) {
        return Ok(picture.into_rgba8());
    }
    let light = picture.into_rgba32f();
    Ok(RgbaImage::from_fn(light.width(), light.height(), |x, y| {
        let texel = Vec4::from_array(light.get_pixel(x, y).0);
        mipmaps::encode(texel, usage).into()
    }))
}

/// The linear values of a Radiance or an OpenEXR file.
pub(crate) fn decode_light(bytes: &[u8]) -> Result<image::Rgb32FImage, String> {
    match holds_light(bytes) {
        true => Ok(read(bytes)?.into_rgb32f()),
        false => Err("it is not an OpenEXR or Radiance picture".into()),
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<DynamicImage, String> {
    DynamicImage::from_decoder(open(bytes)?).map_err(damaged)
}

/// The width and height that a picture's header states.
pub(crate) fn size(bytes: &[u8]) -> Result<(u32, u32), String> {
    Ok(open(bytes)?.dimensions())
}

/// Whether it is a Radiance or an OpenEXR file.
pub(super) fn holds_light(bytes: &[u8]) -> bool {
    matches!(format(bytes), Some(ImageFormat::Hdr | ImageFormat::OpenExr))
}

fn format(bytes: &[u8]) -> Option<ImageFormat> {
    // A TGA has no signature, but few values are allowed for its palette, kind and depth.
    let resembles_tga = matches!(
        bytes.get(..18),
        Some([_, 0 | 1, 1..=3 | 9..=11, .., 8 | 15 | 16 | 24 | 32, _])
    );
    (image::guess_format(bytes).ok())
        .filter(ImageFormat::reading_enabled)
        .or(bytes.starts_with(b"#?").then_some(ImageFormat::Hdr))
        .or(resembles_tga.then_some(ImageFormat::Tga))
}

/// Reads as far as the header, and refuses a picture that is too large.
fn open(bytes: &[u8]) -> Result<Box<dyn ImageDecoder + '_>, String> {
    let unknown = "it is not a PNG, JPEG, WebP, TGA, BMP, Radiance or OpenEXR picture";
    let decoder: Box<dyn ImageDecoder> = match format(bytes).ok_or(unknown)? {
        // Some programs sign the file `#?RGBE`, which the strict reader refuses.
        ImageFormat::Hdr => Box::new(HdrDecoder::new_nonstrict(bytes).map_err(damaged)?),
        format => {
            let reader = ImageReader::with_format(Cursor::new(bytes), format);
            Box::new(reader.into_decoder().map_err(damaged)?)
        }
    };
    let (width, height) = decoder.dimensions();
    if holds_light(bytes) && u64::from(width) * u64::from(height) > FLOAT_PIXELS.into() {
        let most = FLOAT_PIXELS / PICTURE_SIDE;
        return Err(format!(
            "the picture is {width} × {height}, and one of floats may have the pixels of {PICTURE_SIDE} × {most}"
        ));
    }
    if width.max(height) > PICTURE_SIDE || width.min(height) == 0 {
        return Err(format!(
            "the picture is {width} × {height}, and a side must be 1 to {PICTURE_SIDE} pixels"
        ));
    }
    Ok(decoder)
}

fn damaged(error: image::ImageError) -> String {
    format!("the picture is damaged: {error}")
}
