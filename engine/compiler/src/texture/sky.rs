//! Makes a texture of a sky's picture, with all the range that a Radiance or an OpenEXR file has.

use std::path::Path;

use dh_content::{Texture, TextureFormat};
use glam::Vec3;
use image::ImageFormat;
use rayon::prelude::*;

use super::{mipmaps, picture};
use crate::limits::SKY_KEPT_SIDE;

/// The most light that a texel can keep.
const BRIGHTEST: f32 = 1e38;

/// Whether a file is compiled though no map names it yet, so that an open map can take it at once.
pub(crate) fn is_on_offer(file: &Path) -> bool {
    let among_skies = file.parent().is_some_and(|it| it.ends_with("skies"));
    ImageFormat::from_path(file)
        .is_ok_and(|format| format == ImageFormat::Hdr || among_skies && format.reading_enabled())
}

pub(super) fn compile(bytes: &[u8]) -> Result<Texture, String> {
    let picture = picture::read(bytes)?;
    let (width, height) = (picture.width(), picture.height());
    let mut light = picture.into_rgb32f().into_raw();
    // An OpenEXR file may hold negative light, infinities and values that are no number.
    for value in &mut light {
        *value = if *value > 0.0 {
            value.min(BRIGHTEST)
        } else {
            0.0
        };
    }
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
    let [columns, rows] = [0, 1].map(|axis| mipmaps::footprints(size[axis], half[axis]));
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
