//! Rasterises glyphs with swash and icons with fontdue, once each, into the atlas.

use std::sync::LazyLock;

use glam::{IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::Vector;

use super::atlas::Atlas;
use super::faces::{Faces, Font, FontIndex};
use super::{GlyphQuad, Icon};

/// Small glyphs are drawn at this many positions within a pixel, which keeps their spacing even.
const PHASES: i32 = 4;
/// Above this physical size, hinting and positions within a pixel no longer show.
const SMALL_SIZE: f32 = 48.0;

const SOURCES: [Source; 4] = [
    Source::ColorOutline(0),
    Source::ColorBitmap(StrikeWith::BestFit),
    Source::Outline,
    Source::Bitmap(StrikeWith::BestFit),
];

static OUTLINED: LazyLock<fontdue::Font> = LazyLock::new(|| parse(halcyon_fonts::ICONS_OUTLINED));
static FILLED: LazyLock<fontdue::Font> = LazyLock::new(|| parse(halcyon_fonts::ICONS_FILLED));

/// Parses the icon fonts on other threads, while a host opens its device and runs its first frame.
#[cfg(feature = "wgpu")]
pub(crate) fn parse_icons_ahead() {
    static STARTED: std::sync::Once = std::sync::Once::new();
    STARTED.call_once(|| {
        for font in [&OUTLINED, &FILLED] {
            // Where there are no threads, the first icon parses its font.
            std::thread::Builder::new()
                .spawn(|| _ = LazyLock::force(font))
                .ok();
        }
    });
}

/// The atlas, and where each glyph lies in it relative to its pen position.
#[derive(Default)]
pub(super) struct Rasterizer {
    atlas: Atlas,
    glyphs: FxHashMap<u64, GlyphQuad>,
    icons: FxHashMap<(Icon, u32), GlyphQuad>,
    context: ScaleContext,
    image: Image,
}

impl Rasterizer {
    pub(super) fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub(super) fn evict_if_over_budget(&mut self) {
        if self.atlas.evict_if_over_budget() {
            self.glyphs.clear();
            self.icons.clear();
        }
    }

    #[inline]
    pub(super) fn glyph(
        &mut self,
        faces: &Faces,
        font: FontIndex,
        glyph: u16,
        size: f32,
        pen: Vec2,
    ) -> GlyphQuad {
        let step = if size <= SMALL_SIZE {
            nearest(pen.x * PHASES as f32)
        } else {
            nearest(pen.x).saturating_mul(PHASES)
        };
        let phase = step.rem_euclid(PHASES);
        let quarters = u64::from((size * 4.0) as u16);
        let key = u64::from(font) << 48 | quarters << 32 | u64::from(glyph) << 16 | phase as u64;
        let mut quad = match self.glyphs.get(&key) {
            Some(quad) => *quad,
            None => self.rasterize(key, faces.font(font), glyph, size, phase),
        };
        quad.min += Vec2::new(step.div_euclid(PHASES) as f32, nearest(pen.y) as f32);
        quad
    }

    pub(super) fn icon(&mut self, icon: Icon, size: f32) -> GlyphQuad {
        *self.icons.entry((icon, size as u32)).or_insert_with(|| {
            let (corner, extent, coverage) = rasterize_icon(icon, size);
            store(
                &mut self.atlas,
                corner.as_vec2(),
                extent.into(),
                &coverage,
                false,
            )
        })
    }

    #[cold]
    fn rasterize(&mut self, key: u64, font: &Font, glyph: u16, size: f32, phase: i32) -> GlyphQuad {
        let builder = self.context.builder(font.reference()).size(size);
        let mut scaler = builder
            .hint(size <= SMALL_SIZE)
            .variations([("wght", font.weight)])
            .build();
        self.image.clear();
        let drawn = Render::new(&SOURCES)
            .offset(Vector::new(phase as f32 / PHASES as f32, 0.0))
            .render_into(&mut scaler, glyph, &mut self.image);
        let mut quad = GlyphQuad::default();
        if drawn {
            let place = self.image.placement;
            let corner = Vec2::new(place.left as f32, -place.top as f32);
            let colored = self.image.content == Content::Color;
            let extent = [place.width, place.height];
            quad = store(&mut self.atlas, corner, extent, &self.image.data, colored);
        }
        self.glyphs.insert(key, quad);
        quad
    }
}

/// An icon's corner in its square, its size and its coverage.
///
/// The icon font's baseline lies a sixteenth of the way up the square, and fontdue draws only on
/// whole baselines. So a small icon is drawn sixteen times as large, and averaged down.
fn rasterize_icon(icon: Icon, size: f32) -> (IVec2, UVec2, Vec<u8>) {
    let factor = if size <= SMALL_SIZE { 16 } else { 1 };
    let size = size * factor as f32;
    let font = if icon.is_filled() { &FILLED } else { &OUTLINED };
    let (metrics, fine) = font.rasterize(icon.character(), size);
    let lines = font.horizontal_line_metrics(size);
    let baseline = nearest(lines.map_or(size, |lines| lines.ascent));
    let fine_extent = IVec2::new(metrics.width as i32, metrics.height as i32);
    let fine_corner = IVec2::new(metrics.xmin, baseline - fine_extent.y - metrics.ymin);

    let pixel_of = |fine: IVec2| fine.div_euclid(IVec2::splat(factor));
    let corner = pixel_of(fine_corner);
    let extent = pixel_of(fine_corner + fine_extent + (factor - 1)) - corner;
    let mut sums = vec![0; extent.element_product() as usize];
    for (y, row) in (0..).zip(fine.chunks(metrics.width.max(1))) {
        for (x, &alpha) in (0..).zip(row) {
            let pixel = pixel_of(fine_corner + IVec2::new(x, y)) - corner;
            sums[(pixel.y * extent.x + pixel.x) as usize] += i32::from(alpha);
        }
    }
    let coverage = sums.iter().map(|sum| (sum / (factor * factor)) as u8);
    (corner, extent.as_uvec2(), coverage.collect())
}

/// Puts coverage bytes, or RGBA bytes if `colored`, in the atlas.
fn store(atlas: &mut Atlas, min: Vec2, extent: [u32; 2], data: &[u8], colored: bool) -> GlyphQuad {
    let texel = if extent.contains(&0) {
        None
    } else if colored {
        atlas.insert(extent, data.as_chunks().0.iter().copied())
    } else {
        atlas.insert(extent, data.iter().map(|&alpha| [255, 255, 255, alpha]))
    };
    texel.map_or_else(GlyphQuad::default, |texel| GlyphQuad {
        min,
        size: UVec2::from(extent).as_vec2(),
        texel: UVec2::from(texel).as_vec2(),
        colored,
    })
}

fn parse(file: &'static [u8]) -> fontdue::Font {
    let settings = fontdue::FontSettings {
        load_substitutions: false,
        ..Default::default()
    };
    fontdue::Font::from_bytes(file, settings).expect("the bundled icon fonts are valid")
}

/// Rounds halves upwards, so that a glyph looks the same on both sides of the origin.
#[inline]
fn nearest(value: f32) -> i32 {
    // Adding this leaves the whole number in the low bits. The nudge sends halves up.
    const WHOLE: f64 = (3_u64 << 51) as f64;
    (f64::from(value) + 1e-9 + WHOLE).to_bits() as i32
}
