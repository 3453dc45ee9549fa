//! Shaping, line layout and rasterising of text and icons.
//!
//! [`Fonts::shape`] turns a string into a [`Shaped`], which can be measured, wrapped, elided and
//! hit-tested without the fonts. [`Fonts::glyphs`] turns that into rectangles of the [`Atlas`].
//! Measurements are logical pixels unless they say otherwise.

mod atlas;
mod caret;
mod faces;
mod latin;
mod lines;
mod raster;
mod shaped;
mod shaper;

use glam::Vec2;
pub use halcyon_fonts::{Icon, icons};

pub use atlas::{Atlas, AtlasRevision, TexelRegion};
use faces::Faces;
use raster::Rasterizer;
#[cfg(feature = "wgpu")]
pub(crate) use raster::parse_icons_ahead;
pub use shaped::Shaped;
use shaper::Shaper;

/// Text and icons larger than this many physical pixels are drawn at this size.
const LARGEST_SIZE: f32 = 2048.0;

/// One of the bundled faces. Characters that it lacks come from the system's fonts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Face {
    /// Inter Regular.
    #[default]
    Regular,
    /// Inter SemiBold.
    Bold,
    /// JetBrains Mono.
    Mono,
}

/// The size and face of a piece of text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The height of the em square.
    pub size: f32,
    /// The face to set it in.
    pub face: Face,
}

impl TextStyle {
    /// A style of the given size and face.
    pub const fn new(size: f32, face: Face) -> Self {
        Self { size, face }
    }

    /// The distance between baselines, which is a whole number of physical pixels at `scale`.
    pub fn line_height(self, scale: f32) -> f32 {
        line_pixels(pixel_size(self.size, scale)) / scale
    }
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new(12.0, Face::Regular)
    }
}

/// A rectangle of the atlas and the place where it is drawn, texel for pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GlyphQuad {
    /// The top left corner, in whole physical pixels.
    pub min: Vec2,
    /// The size in physical pixels, and in texels.
    pub size: Vec2,
    /// The top left corner in the atlas, in texels, so that it outlives the atlas's growth.
    pub texel: Vec2,
    /// Whether the texels carry their own colour, as an emoji's do, rather than coverage alone.
    pub colored: bool,
}

/// The faces, their shaping caches and the glyph atlas.
#[derive(Default)]
pub struct Fonts {
    faces: Faces,
    shaper: Shaper,
    rasterizer: Rasterizer,
}

impl Fonts {
    /// Loads the bundled faces. System fonts are read only when a character needs them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the atlas if it has outgrown its budget, which raises [`Atlas::generation`].
    ///
    /// Nothing else evicts, so every quad made between two calls stays valid until the second.
    pub fn begin_frame(&mut self) {
        self.rasterizer.evict_if_over_budget();
    }

    /// Shapes `text` into `out`, unwrapped, reusing its buffers.
    pub fn shape(&mut self, text: &str, style: TextStyle, scale: f32, out: &mut Shaped) {
        let scale = if scale > 0.0 { scale } else { 1.0 };
        let size = pixel_size(style.size, scale);
        out.reset(text.len(), size, scale, self.faces.bundled(style.face));
        self.shaper.shape(&mut self.faces, text, style.face, out);
    }

    /// Calls `emit` for each glyph with ink, rasterising those that the atlas lacks.
    ///
    /// `origin_physical` is the top left corner of the first line's box.
    pub fn glyphs(
        &mut self,
        shaped: &Shaped,
        origin_physical: Vec2,
        mut emit: impl FnMut(GlyphQuad),
    ) {
        let origin = origin_physical.map(crate::rect::snap);
        shaped.for_each_glyph(|font, glyph, pen| {
            let (faces, size) = (&self.faces, shaped.pixel_size);
            let quad = self
                .rasterizer
                .glyph(faces, font, glyph, size, origin + pen);
            if quad.size.x > 0.0 {
                emit(quad);
            }
        });
    }

    /// An icon's quad, placed relative to the top left of a square `size` logical pixels wide.
    pub fn icon(&mut self, icon: Icon, size: f32, scale: f32) -> GlyphQuad {
        self.rasterizer.icon(icon, pixel_size(size, scale).round())
    }

    /// The picture that every [`GlyphQuad`] points into.
    pub fn atlas(&self) -> &Atlas {
        self.rasterizer.atlas()
    }
}

/// The physical size, in quarters of a pixel so that a smooth zoom reuses glyphs.
fn pixel_size(size: f32, scale: f32) -> f32 {
    let quarters = (size * scale * 4.0 + 0.5) as u32;
    (quarters as f32 / 4.0).clamp(1.0, LARGEST_SIZE)
}

fn line_pixels(pixel_size: f32) -> f32 {
    nearest_whole(pixel_size * (4.0 / 3.0))
}

/// Rounds a length that is not negative. `f32::round` is a library call on baseline x86-64.
fn nearest_whole(length: f32) -> f32 {
    (length + 0.5) as u32 as f32
}
