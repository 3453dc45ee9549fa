//! Packs pictures that each hold one quantity into the channels of one texture.

use std::borrow::Cow;

use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};

use crate::texture;

/// What is taken from a picture, and where it goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Transfer {
    /// All four channels, as they are.
    Whole,
    /// One channel into another.
    Channel { from: usize, to: usize },
    /// The same, with black and white exchanged.
    Inverse { from: usize, to: usize },
    /// Into alpha: its own alpha if that is ever less than full, and otherwise its brightness.
    Mask,
}

/// A picture, still encoded, that goes into a texture.
pub(super) struct Layer<'a> {
    /// What a message calls it.
    pub(super) label: String,
    pub(super) bytes: Cow<'a, [u8]>,
    pub(super) transfer: Transfer,
}

/// The layers, in order, over white. Each is stretched to the greatest width and height among them.
pub(super) fn pack(layers: &[Layer]) -> Result<RgbaImage, String> {
    let decode = |layer: &Layer| {
        texture::decode(&layer.bytes).map_err(|cause| format!("{}: {cause}", layer.label))
    };
    let pictures = layers.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
    let (width, height) = extent(pictures.iter().map(RgbaImage::dimensions));
    let mut packed = None;
    for (mut picture, layer) in pictures.into_iter().zip(layers) {
        let is_mask = layer.transfer == Transfer::Mask;
        let has_alpha = is_mask && picture.pixels().any(|pixel| pixel[3] < u8::MAX);
        if picture.dimensions() != (width, height) {
            picture = resize(&picture, width, height, FilterType::Triangle);
        }
        if layer.transfer == Transfer::Whole {
            packed = Some(picture);
            continue;
        }
        let white = || RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4]));
        let targets = packed.get_or_insert_with(white).pixels_mut();
        for (target, source) in targets.zip(picture.pixels()) {
            match layer.transfer {
                Transfer::Channel { from, to } => target[to] = source[from],
                Transfer::Inverse { from, to } => target[to] = u8::MAX - source[from],
                _ if has_alpha => target[3] = source[3],
                _ => target[3] = image::Pixel::to_luma(source)[0],
            }
        }
    }
    Ok(packed.unwrap_or_default())
}

/// How many pixels packing makes, by the headers alone. A damaged one is left for [`pack`] to name.
pub(super) fn pixels(layers: &[Layer]) -> u64 {
    let (width, height) = extent(layers.iter().flat_map(|it| texture::size(&it.bytes)));
    u64::from(width) * u64::from(height)
}

fn extent(sizes: impl Iterator<Item = (u32, u32)>) -> (u32, u32) {
    sizes.fold((0, 0), |all, size| (all.0.max(size.0), all.1.max(size.1)))
}

/// Whether over a third of it is neither clear nor solid: a pane, and not a leaf with soft edges.
pub(super) fn is_translucent(picture: &RgbaImage) -> bool {
    let partial = picture.pixels().filter(|it| (16..240).contains(&it[3]));
    partial.count() * 3 > picture.pixels().len()
}
