//! Which part of a sheet is in view, and how that follows the wheel and the caret.

use std::ops::Range;

use super::look::{Page, Placed};
use super::sheet::{Row, Sheet};
use crate::{Fonts, Rect, Vec2, vec2};

/// The place is a row rather than a distance, so it holds while unshaped rows are only guessed.
#[derive(Default)]
pub(super) struct View {
    pub(super) size: Vec2,
    top: Row,
    /// How much is hidden to the left of the view, and of the top row above it.
    hidden: Vec2,
}

impl View {
    /// Scrolls right and down by `distance`, as far as there is text.
    pub(super) fn scroll(&mut self, sheet: &mut Sheet, fonts: &mut Fonts, distance: Vec2) {
        let height = sheet.line_height();
        self.hidden += distance;
        let rows = (self.hidden.y / height).floor();
        self.hidden.y -= rows * height;
        if rows < 0.0 && sheet.step(fonts, self.top, rows as isize + 1) == Row::default() {
            self.hidden.y = 0.0;
        }
        self.top = sheet.step(fonts, self.top, rows as isize);

        let last = sheet.row_of(fonts, sheet.text().len());
        let lowest = self.ending_with(sheet, fonts, last);
        if (self.top, self.hidden.y) > lowest {
            (self.top, self.hidden.y) = lowest;
        }
        if self.hidden.x > 0.0 {
            let bottom = self.row_at(sheet, fonts, self.size.y).paragraph;
            let widths = (self.top.paragraph..=bottom).map(|at| sheet.shaped(fonts, at).size().x);
            self.hidden.x = self.hidden.x.min(widths.fold(0.0, f32::max) - self.size.x);
        }
        self.hidden.x = self.hidden.x.max(0.0);
    }

    /// Scrolls as little as brings a caret into view.
    pub(super) fn reveal(&mut self, sheet: &mut Sheet, fonts: &mut Fonts, row: Row, x: f32) {
        let highest = self.ending_with(sheet, fonts, row);
        if row <= self.top {
            (self.top, self.hidden.y) = (row, 0.0);
        } else if (self.top, self.hidden.y) < highest {
            (self.top, self.hidden.y) = highest;
        }
        self.hidden.x = self.hidden.x.max(x - self.size.x).min(x);
    }

    /// About how far the view is from the top of the text.
    pub(super) fn offset(&self, sheet: &Sheet) -> f64 {
        let rows = sheet.rows_above(self.top) as f64;
        rows * f64::from(sheet.line_height()) + f64::from(self.hidden.y)
    }

    pub(super) fn set_offset(&mut self, sheet: &Sheet, offset: f64) {
        let height = f64::from(sheet.line_height());
        self.top = sheet.row_at((offset / height) as usize);
        self.hidden.y = (offset % height) as f32;
    }

    /// The caret place nearest to a point of the view.
    pub(super) fn hit(&self, sheet: &mut Sheet, fonts: &mut Fonts, point: Vec2) -> (Row, usize) {
        let row = self.row_at(sheet, fonts, point.y);
        (row, sheet.byte_at(fonts, row, point.x + self.hidden.x))
    }

    /// Fills `page` with what is in view. The ranges are bytes of the sheet.
    pub(super) fn fill(
        &self,
        page: &mut Page,
        sheet: &mut Sheet,
        fonts: &mut Fonts,
        [selection, composition]: [Range<usize>; 2],
        (caret_row, caret_x): (Row, f32),
    ) {
        page.paragraphs.clear();
        page.selection.clear();
        page.composition.clear();
        page.caret = None;
        let (height, scale) = (sheet.line_height(), sheet.setting().scale);
        // On whole pixels, glyphs and their highlight move as one.
        let hidden = (self.hidden * scale).round() / scale;
        let mut y = -hidden.y - self.top.line as f32 * height;
        for paragraph in self.top.paragraph..sheet.paragraph_count() {
            let bytes = sheet.bytes(paragraph);
            let top_left = vec2(sheet.indent(fonts, paragraph) - hidden.x, y);
            let shaped = sheet.shaped(fonts, paragraph).clone();
            for (range, rects) in [
                (&selection, &mut page.selection),
                (&composition, &mut page.composition),
            ] {
                let [start, end] =
                    [range.start, range.end].map(|at| at.saturating_sub(bytes.start));
                if start < end {
                    shaped.selection(start..end, |min, max| {
                        rects.push(Rect::from_min_max(min, max).translate(top_left));
                    });
                }
            }
            // A selected line end shows as a stub, so that a selected empty line can be seen.
            if selection.contains(&bytes.end) {
                let stub = vec2(height / 4.0, height);
                let back = Vec2::X * stub.x * f32::from(shaped.is_right_to_left());
                let corner = top_left + shaped.caret_position(bytes.len()) - back;
                page.selection.push(Rect::from_min_size(corner, stub));
            }
            if paragraph == caret_row.paragraph {
                let top = y + caret_row.line as f32 * height;
                page.caret = Some(Rect::new(caret_x - hidden.x, top, 1.0, height));
            }
            y += shaped.size().y;
            page.paragraphs.push(Placed { shaped, top_left });
            if y >= self.size.y - 0.01 {
                break;
            }
        }
    }

    fn row_at(&self, sheet: &mut Sheet, fonts: &mut Fonts, y: f32) -> Row {
        let rows = ((y + self.hidden.y) / sheet.line_height()).floor();
        sheet.step(fonts, self.top, rows as isize)
    }

    /// The top row, and how much of it is hidden, when `row` lies on the bottom edge.
    fn ending_with(&self, sheet: &mut Sheet, fonts: &mut Fonts, row: Row) -> (Row, f32) {
        let height = sheet.line_height();
        let rows = (self.size.y / height - 0.01).ceil().max(1.0);
        let top = sheet.step(fonts, row, 1 - rows as isize);
        let is_short = rows > 1.0 && sheet.step(fonts, row, 2 - rows as isize) == top;
        let hidden = rows * height - self.size.y.max(height);
        (top, if is_short { 0.0 } else { hidden.max(0.0) })
    }
}
