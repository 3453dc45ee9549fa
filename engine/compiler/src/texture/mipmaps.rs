//! Makes a picture's mipmaps, by the averaging that its use calls for.

use std::sync::LazyLock;

use dh_content::{Color, Texture, TextureFormat};
use glam::{Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::{Usage, threshold};

pub(super) fn with_mipmaps(picture: image::RgbaImage, usage: Usage) -> Texture {
    let (width, height) = picture.dimensions();
    let mut levels = vec![picture.into_raw()];
    let mut size = [width as usize, height as usize];
    while size != [1, 1] {
        let half = size.map(|side| (side / 2).max(1));
        levels.push(shrink(&levels[levels.len() - 1], size, half, usage));
        size = half;
    }
    if let Usage::Cutout(cutoff) = usage {
        keep_coverage(&mut levels, threshold(cutoff).into());
    }
    let format = match usage.is_color() {
        true => TextureFormat::Rgba8Srgb,
        false => TextureFormat::Rgba8,
    };
    Texture {
        width,
        height,
        format,
        levels,
    }
}

/// The bytes of a linear texel. What is out of range is clamped.
pub(super) fn encode(texel: Vec4, usage: Usage) -> [u8; 4] {
    TABLES.encode(texel, usage)
}

/// Averages each new pixel over the area that it covers, so that an odd side loses no row.
fn shrink(source: &[u8], size: [usize; 2], half: [usize; 2], usage: Usage) -> Vec<u8> {
    let (source, _) = source.as_chunks::<4>();
    let (columns, rows) = (footprints(size[0], half[0]), footprints(size[1], half[1]));
    let tables = &*TABLES;
    let mut level = vec![[0; 4]; half[0] * half[1]];
    level
        .par_chunks_mut(half[0])
        .zip(rows)
        .for_each(|(pixels, row)| {
            for (pixel, column) in pixels.iter_mut().zip(&columns) {
                let (mut plain, mut seen) = (Vec4::ZERO, Vec3::ZERO);
                for &(y, height) in &row {
                    for &(x, width) in column {
                        let texel = tables.decode(source[y * size[0] + x], usage);
                        plain += texel * (width * height);
                        seen += texel.xyz() * (texel.w * width * height);
                    }
                }
                let color = match usage {
                    // The colour under a clear pixel is arbitrary, and must not bleed into the rest.
                    Usage::Blended | Usage::Cutout(_) if plain.w > 0.0 => seen / plain.w,
                    Usage::Normal => (plain.xyz() - 0.5).normalize_or(Vec3::Z) * 0.5 + 0.5,
                    _ => plain.xyz(),
                };
                *pixel = tables.encode(color.extend(plain.w), usage);
            }
        });
    level.into_flattened()
}

/// For each new pixel along one side, the old ones that it covers and their shares.
pub(super) fn footprints(old: usize, new: usize) -> Vec<Vec<(usize, f32)>> {
    let footprint = |index: usize| {
        let (start, end) = (index * old, (index + 1) * old);
        let share = |at: usize| (end.min((at + 1) * new) - start.max(at * new)) as f32 / old as f32;
        (start / new..end.div_ceil(new))
            .map(|at| (at, share(at)))
            .collect()
    };
    (0..new).map(footprint).collect()
}

/// Scales each level's alpha so that the same share of it passes the cutoff as of the first, or
/// leaves and fences would thin away with distance.
fn keep_coverage(levels: &mut [Vec<u8>], threshold: usize) {
    let shares = |level: &[u8]| {
        let mut passing = [0_u32; 257];
        level
            .iter()
            .skip(3)
            .step_by(4)
            .for_each(|&alpha| passing[usize::from(alpha)] += 1);
        (0..256)
            .rev()
            .for_each(|alpha| passing[alpha] += passing[alpha + 1]);
        passing.map(|count| count as f32 / passing[0] as f32)
    };
    let wanted = shares(&levels[0])[threshold];
    for level in &mut levels[1..] {
        let shares = shares(level);
        let miss = |&edge: &usize| {
            (
                (shares[edge] - wanted).abs().to_bits(),
                edge.abs_diff(threshold),
            )
        };
        let edge = (1..=255).min_by_key(miss).unwrap_or(threshold);
        for alpha in level.iter_mut().skip(3).step_by(4) {
            *alpha = (usize::from(*alpha) * threshold / edge).min(255) as u8;
        }
    }
}

/// The sRGB curve, both ways.
struct Tables {
    linear: [f32; 256],
    encoded: Vec<u8>,
}

const ENCODING_STEPS: u16 = 16_383;

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    linear: std::array::from_fn(|byte| Color(Vec3::splat(byte as f32 / 255.0)).linear().x),
    encoded: (0..=ENCODING_STEPS)
        .map(|step| {
            Color::from_linear(Vec3::splat(f32::from(step) / f32::from(ENCODING_STEPS)))
                .0
                .x
        })
        .map(|encoded| (encoded * 255.0).round() as u8)
        .collect(),
});

impl Tables {
    fn decode(&self, texel: [u8; 4], usage: Usage) -> Vec4 {
        if usage.is_color() {
            let channel = |index: usize| self.linear[usize::from(texel[index])];
            Vec4::new(
                channel(0),
                channel(1),
                channel(2),
                f32::from(texel[3]) / 255.0,
            )
        } else {
            Vec4::from_array(texel.map(f32::from)) / 255.0
        }
    }

    fn encode(&self, texel: Vec4, usage: Usage) -> [u8; 4] {
        let mut bytes = (texel * 255.0 + 0.5)
            .to_array()
            .map(|channel| channel as u8);
        if usage.is_color() {
            let steps = texel.min(Vec4::ONE) * f32::from(ENCODING_STEPS) + 0.5;
            for channel in 0..3 {
                bytes[channel] = self.encoded[steps[channel] as usize];
            }
        }
        bytes
    }
}
