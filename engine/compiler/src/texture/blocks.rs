//! Compresses a texture's levels into the blocks that a GPU samples.

use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use dh_content::{Texture, TextureFormat};
use rayon::prelude::*;

use super::{Usage, threshold};

/// A picture with a shorter side is a palette or pixel art, and each of its texels matters.
const LEAST_SIDE: u32 = 128;

/// A device takes blocks only if they fill the first level exactly, so other sizes stay as they are.
pub(super) fn compress(mut texture: Texture, usage: Usage) -> Texture {
    let fits = |side: u32| side >= LEAST_SIDE && side.is_multiple_of(4);
    if !fits(texture.width) || !fits(texture.height) {
        return texture;
    }
    let (texels, _) = texture.levels[0].as_chunks::<4>();
    // With alpha, BC7 takes over ten times as long to encode as BC3 does.
    let is_opaque = texels.iter().all(|texel| texel[3] == u8::MAX);
    let bc7 = CompressionVariant::BC7(BC7Settings::opaque_ultra_fast());
    let (format, variant) = match usage {
        Usage::Normal => (TextureFormat::Bc5, CompressionVariant::BC5),
        Usage::Data => (TextureFormat::Bc7, bc7),
        Usage::Sky => (TextureFormat::Bc7Srgb, bc7),
        _ if is_opaque => (TextureFormat::Bc7Srgb, bc7),
        _ => (TextureFormat::Bc3Srgb, CompressionVariant::BC3),
    };
    for level in 0..texture.levels.len() {
        let size = texture.level_size(level as u32);
        let mut blocks = vec![0; format.level_bytes(size)];
        let rows = blocks.par_chunks_mut(format.level_bytes((size.0, 1)));
        rows.enumerate().for_each(|(row, blocks)| {
            let strip = strip(&texture.levels[level], size, row);
            let across = size.0.next_multiple_of(4);
            compress_rgba8(variant, strip.as_flattened(), blocks, across, 4, across * 4);
            if let (Usage::Cutout(cutoff), false) = (usage, is_opaque) {
                for (column, block) in blocks.chunks_mut(16).enumerate() {
                    let alpha =
                        |at: usize| strip[at / 4 * across as usize + column * 4 + at % 4][3];
                    let alphas = std::array::from_fn(alpha);
                    block[..8].copy_from_slice(&cutout_alpha(alphas, threshold(cutoff)));
                }
            }
        });
        texture.levels[level] = blocks;
    }
    Texture { format, ..texture }
}

/// The four rows of texels under a row of blocks. Past an edge, the last texel repeats.
fn strip(level: &[u8], (width, height): (u32, u32), row: usize) -> Vec<[u8; 4]> {
    let (width, height) = (width as usize, height as usize);
    let mut strip = Vec::with_capacity((width + 3) * 4);
    for y in row * 4..row * 4 + 4 {
        let line = &level.as_chunks().0[y.min(height - 1) * width..][..width];
        strip.extend_from_slice(line);
        strip.resize(strip.len().next_multiple_of(4), line[width - 1]);
    }
    strip
}

/// The alpha half of a BC3 block, in which no texel crosses the threshold.
fn cutout_alpha(alphas: [u8; 16], threshold: u8) -> [u8; 8] {
    let high = u32::from(alphas.into_iter().fold(0, u8::max));
    let low = u32::from(alphas.into_iter().fold(u8::MAX, u8::min));
    let sevenths = [7, 0, 6, 5, 4, 3, 2, 1].map(|share| share * high + (7 - share) * low);
    let mut bits = u64::from(high | low << 8);
    for (texel, alpha) in alphas.into_iter().enumerate() {
        // Decoders round the steps between the ends differently, so one near the edge is passed over.
        let is_safe = |&step: &usize| match alpha >= threshold {
            true => step == 0 || sevenths[step] >= (u32::from(threshold) + 1) * 7,
            false => step == 1 || sevenths[step] + 14 <= u32::from(threshold) * 7,
        };
        let miss = |&step: &usize| sevenths[step].abs_diff(u32::from(alpha) * 7);
        let step = (0..8).filter(is_safe).min_by_key(miss).unwrap_or(0);
        bits |= (step as u64) << (16 + 3 * texel);
    }
    bits.to_le_bytes()
}
