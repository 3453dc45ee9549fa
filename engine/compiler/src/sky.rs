//! Makes a texture of a sky's picture, with all the range that a Radiance file has.

use std::path::Path;

use dh_content::{Texture, TextureFormat};
use glam::Vec3;
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat};
use rayon::prelude::*;

use crate::limits::{PICTURE_SIDE, SKY_HEIGHT, SKY_KEPT_SIDE};
use crate::texture::{self, Usage};

/// Whether a file is compiled though no map names it yet, so that an open map can take it at once.
pub(crate) fn is_on_offer(file: &Path) -> bool {
    let among_skies = file.parent().is_some_and(|it| it.ends_with("skies"));
    ImageFormat::from_path(file)
        .is_ok_and(|format| format == ImageFormat::Hdr || among_skies && format.reading_enabled())
}

/// An ordinary picture makes the same texture for a sky as for a material.
pub(crate) fn usage(path: &str) -> Usage {
    match ImageFormat::from_path(path) {
        Ok(ImageFormat::Hdr) => Usage::Radiance,
        _ => Usage::Color,
    }
}

pub(crate) fn compile(bytes: &[u8]) -> Result<Texture, String> {
    if !bytes.starts_with(b"#?") {
        return Err("it is not a Radiance picture".into());
    }
    // Some programs sign the file `#?RGBE`, which the strict reader refuses.
    let decoder = HdrDecoder::new_nonstrict(bytes).map_err(texture::damaged)?;
    let (width, height) = decoder.dimensions();
    if width > PICTURE_SIDE || height > SKY_HEIGHT || width.min(height) == 0 {
        return Err(format!(
            "the picture is {width} × {height}, and a sky must be from 1 × 1 to {PICTURE_SIDE} × {SKY_HEIGHT}"
        ));
    }
    let picture = DynamicImage::from_decoder(decoder).map_err(texture::damaged)?;
    let mut light = picture.into_rgb32f().into_raw();
    let mut size = [width as usize, height as usize];
    while size[0] > SKY_KEPT_SIDE {
        (light, size) = halved(&light, size);
    }
    let [width, height] = size.map(|side| side as u32);
    let mut levels = vec![packed(&light)];
    while size != [1, 1] {
        (light, size) = halved(&light, size);
        levels.push(packed(&light));
    }
    Ok(Texture {
        width,
        height,
        format: TextureFormat::Rgbe8,
        levels,
    })
}

fn packed(light: &[f32]) -> Vec<u8> {
    let texels = light.as_chunks::<3>().0.par_iter();
    let texels = texels.map(|&texel| TextureFormat::pack_rgbe(texel.into()));
    texels.collect::<Vec<_>>().into_flattened()
}

fn halved(light: &[f32], size: [usize; 2]) -> (Vec<f32>, [usize; 2]) {
    let (source, _) = light.as_chunks::<3>();
    let half = size.map(|side| (side / 2).max(1));
    let [columns, rows] = [0, 1].map(|axis| texture::footprints(size[axis], half[axis]));
    let mut level = vec![[0.0; 3]; half[0] * half[1]];
    let lines = level.par_chunks_mut(half[0]).zip(rows);
    lines.for_each(|(pixels, row)| {
        for (pixel, column) in pixels.iter_mut().zip(&columns) {
            let mut sum = Vec3::ZERO;
            for &(y, height) in &row {
                for &(x, width) in column {
                    sum += Vec3::from(source[y * size[0] + x]) * (width * height);
                }
            }
            *pixel = sum.into();
        }
    });
    (level.into_flattened(), half)
}
