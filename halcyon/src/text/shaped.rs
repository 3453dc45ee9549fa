//! Shaped text: its glyphs in reading order, and the lines that they are laid out on.

use std::ops::Range;

use glam::Vec2;

use super::faces::{FaceMetrics, FontIndex};
use super::{line_pixels, nearest_whole};

/// One glyph. The first cell of a cluster carries the whole cluster's advance.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    /// The byte at which the cluster starts.
    pub(super) start: u32,
    /// The cluster's left edge on its line, in physical pixels.
    pub(super) x: f32,
    pub(super) advance: f32,
    /// From the cluster's left edge on the baseline to the glyph's pen position.
    pub(super) offset: Vec2,
    pub(super) font: FontIndex,
    pub(super) glyph: u16,
    /// The bidirectional embedding level. Odd levels run right to left.
    pub(super) level: u8,
    pub(super) flags: u8,
}

impl Cell {
    /// A line may be broken before this cell.
    pub(super) const BREAK_BEFORE: u8 = 1;
    /// A space, which may hang past the end of a wrapped line.
    pub(super) const SPACE: u8 = 1 << 1;
    pub(super) const LINE_END: u8 = 1 << 2;
    /// A further glyph of the cluster before it.
    pub(super) const CONTINUES: u8 = 1 << 3;
    /// Draws nothing.
    pub(super) const BLANK: u8 = 1 << 4;
    pub(super) const RIGHT_TO_LEFT_PARAGRAPH: u8 = 1 << 5;

    pub(super) fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    pub(super) fn is_right_to_left(&self) -> bool {
        self.level % 2 == 1
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// The cells that are shown, without the line end.
    pub(super) cells: Range<usize>,
    /// In physical pixels, with the ellipsis and without hanging spaces.
    pub(super) width: f32,
    /// The ellipsis's left edge, if the line was cut.
    pub(super) ellipsis: Option<f32>,
}

/// Text that is ready to be measured, hit-tested and drawn. [`super::Fonts::shape`] fills it.
#[derive(Clone, Debug)]
pub struct Shaped {
    pub(super) cells: Vec<Cell>,
    pub(super) lines: Vec<Line>,
    pub(super) byte_length: usize,
    pub(super) pixel_size: f32,
    pub(super) scale: f32,
    pub(super) face: FaceMetrics,
    /// The widest unwrapped line and the widest present line, in physical pixels.
    pub(super) natural_pixels: f32,
    pub(super) width_pixels: f32,
    /// Whether the lines are as the text has them, neither wrapped nor cut.
    pub(super) natural: bool,
}

impl Default for Shaped {
    fn default() -> Self {
        Self {
            cells: Vec::new(),
            lines: Vec::new(),
            byte_length: 0,
            pixel_size: 0.0,
            scale: 1.0,
            face: FaceMetrics::default(),
            natural_pixels: 0.0,
            width_pixels: 0.0,
            natural: true,
        }
    }
}

impl Shaped {
    /// The size as now laid out, rounded up to whole physical pixels. Empty text is one line high.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.extent(self.width_pixels, self.lines.len())
    }

    /// The width without wrapping or eliding.
    #[inline]
    pub fn natural_width(&self) -> f32 {
        self.extent(self.natural_pixels, 1).x
    }

    /// The distance between baselines.
    pub fn line_height(&self) -> f32 {
        line_pixels(self.pixel_size) / self.scale
    }

    /// From the top of a line to its baseline. Capitals are centred in the line.
    pub fn baseline(&self) -> f32 {
        self.baseline_pixels() / self.scale
    }

    /// The number of lines as now laid out.
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Whether [`Shaped::elide`] had to cut anything.
    pub fn is_elided(&self) -> bool {
        self.lines.iter().any(|line| line.ellipsis.is_some())
    }

    pub(super) fn reset(&mut self, bytes: usize, pixel_size: f32, scale: f32, face: FaceMetrics) {
        self.cells.clear();
        self.lines.clear();
        self.byte_length = bytes;
        self.pixel_size = pixel_size;
        self.scale = scale;
        self.face = face;
        self.natural = true;
    }

    /// The bytes that its glyphs fill, and those that it has room for.
    pub(crate) fn bytes(&self) -> [usize; 2] {
        [self.cells.len(), self.cells.capacity()].map(|count| count * size_of::<Cell>())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.cells.shrink_to_fit();
        self.lines.shrink_to_fit();
    }

    #[inline]
    pub(super) fn extent(&self, width_pixels: f32, lines: usize) -> Vec2 {
        let width = (width_pixels + 0.99) as u32 as f32;
        Vec2::new(width, lines as f32 * line_pixels(self.pixel_size)) / self.scale
    }

    /// Calls `visit` with each glyph and its pen position in physical pixels.
    pub(super) fn for_each_glyph(&self, mut visit: impl FnMut(FontIndex, u16, Vec2)) {
        let mut baseline = self.baseline_pixels();
        for line in &self.lines {
            for cell in &self.cells[line.cells.clone()] {
                if !cell.has(Cell::BLANK | Cell::SPACE) {
                    let pen = Vec2::new(cell.x, baseline) + cell.offset;
                    visit(cell.font, cell.glyph, pen);
                }
            }
            if let Some(x) = line.ellipsis {
                visit(self.face.font, self.face.ellipsis, Vec2::new(x, baseline));
            }
            baseline += line_pixels(self.pixel_size);
        }
    }

    fn baseline_pixels(&self) -> f32 {
        let capitals = self.face.cap_height * self.pixel_size;
        nearest_whole((line_pixels(self.pixel_size) + capitals) / 2.0)
    }
}
