//! Breaks shaped text into lines, elides it, and puts each line in visual order.

use std::ops::Range;

use glam::Vec2;

use super::shaped::{Cell, Line, Shaped};

/// Layout snaps boxes to pixels, so text may overhang by this many physical pixels and still fit.
const SLACK: f32 = 0.5;

impl Shaped {
    /// The width of the longest piece that wrapping would rather not break.
    pub fn min_width(&self) -> f32 {
        let words = self
            .cells
            .chunk_by(|_, next| !next.has(Cell::BREAK_BEFORE | Cell::LINE_END));
        let widest = words.map(width_without_hanging_spaces).fold(0.0, f32::max);
        self.extent(widest, 1).x
    }

    /// The size that [`Shaped::wrap`] would give for `width`.
    pub fn measure(&self, width: f32) -> Vec2 {
        let limit = self.limit(width);
        if self.natural && self.natural_pixels <= limit {
            return self.size();
        }
        let (mut widest, mut count) = (0.0_f32, 0);
        let mut next = Some(0);
        while let Some(start) = next {
            let line;
            (line, next) = break_line(&self.cells, start, limit);
            widest = widest.max(line.width);
            count += 1;
        }
        self.extent(widest, count)
    }

    /// Breaks the text into lines no wider than `width`, inside a word only if it must.
    #[inline]
    pub fn wrap(&mut self, width: f32) {
        self.lay_out(width, false);
    }

    /// Leaves the text unwrapped, and cuts each line that is wider than `width` with an ellipsis.
    #[inline]
    pub fn elide(&mut self, width: f32) {
        self.lay_out(width, true);
    }

    /// Ends the shaping of one left-to-right line whose cells are already placed.
    pub(super) fn finish_single_line(&mut self, width: f32) {
        self.lines.push(Line {
            cells: 0..self.cells.len(),
            width,
            ellipsis: None,
        });
        self.natural_pixels = width;
        self.width_pixels = width;
    }

    /// Ends the shaping of any text.
    pub(super) fn finish_lines(&mut self) {
        self.build_lines(f32::INFINITY, false);
        self.natural_pixels = self.width_pixels;
    }

    fn limit(&self, width: f32) -> f32 {
        if width.is_nan() {
            return f32::INFINITY;
        }
        width * self.scale + SLACK
    }

    fn lay_out(&mut self, width: f32, elide: bool) {
        let limit = self.limit(width);
        let fits = self.natural_pixels <= limit;
        if !(fits && self.natural) {
            self.build_lines(limit, elide);
            self.natural = fits;
        }
    }

    fn build_lines(&mut self, limit: f32, elide: bool) {
        self.lines.clear();
        self.width_pixels = 0.0;
        let ellipsis = self.face.ellipsis_advance * self.pixel_size;
        let mut next = Some(0);
        while let Some(start) = next {
            let mut line;
            let wrap_at = if elide { f32::INFINITY } else { limit };
            (line, next) = break_line(&self.cells, start, wrap_at);
            if elide && line.width > limit {
                line.cells = fitting_prefix(&self.cells, line.cells, limit - ellipsis);
                let kept = total_advance(&self.cells[line.cells.clone()]);
                line.ellipsis = Some(kept);
                line.width = kept + ellipsis;
            }
            self.width_pixels = self.width_pixels.max(line.width);
            self.lines.push(line);
        }
        for line in &mut self.lines {
            let first = self.cells.get(line.cells.start);
            let mirrored = first.is_some_and(|cell| cell.has(Cell::RIGHT_TO_LEFT_PARAGRAPH));
            let cells = &mut self.cells[line.cells.clone()];
            if mirrored {
                place(cells, 1, self.width_pixels - total_advance(cells));
                line.ellipsis = line.ellipsis.map(|_| self.width_pixels - line.width);
            } else {
                place(cells, 0, 0.0);
            }
        }
    }
}

/// The line that begins at cell `start`, and where the next begins.
fn break_line(cells: &[Cell], start: usize, limit: f32) -> (Line, Option<usize>) {
    let line = |end, width| Line {
        cells: start..end,
        width,
        ellipsis: None,
    };
    let ended = |end, width: f32| {
        if width <= limit {
            return line(end, width);
        }
        line(end, width_without_hanging_spaces(&cells[start..end]))
    };
    let mut width = 0.0;
    let mut opportunity = None;
    for (index, cell) in cells.iter().enumerate().skip(start) {
        if cell.has(Cell::LINE_END) {
            return (ended(index, width), Some(index + 1));
        }
        if index > start && !cell.has(Cell::CONTINUES) {
            if cell.has(Cell::BREAK_BEFORE) {
                opportunity = Some(index);
            }
            if width + cell.advance > limit && !cell.has(Cell::SPACE) {
                let end = opportunity.unwrap_or(index);
                let width = width_without_hanging_spaces(&cells[start..end]);
                return (line(end, width), Some(end));
            }
        }
        width += cell.advance;
    }
    (ended(cells.len(), width), None)
}

/// The longest start of `range` that fits `limit` and does not end in a space.
fn fitting_prefix(cells: &[Cell], range: Range<usize>, limit: f32) -> Range<usize> {
    let mut width = 0.0;
    let mut end = range.start;
    for index in range.clone() {
        width += cells[index].advance;
        if width > limit {
            break;
        }
        if !cells[index].has(Cell::SPACE) {
            end = index + 1;
        }
    }
    range.start..end
}

fn total_advance(cells: &[Cell]) -> f32 {
    cells.iter().map(|cell| cell.advance).sum()
}

fn width_without_hanging_spaces(cells: &[Cell]) -> f32 {
    let last = cells.iter().rposition(|cell| !cell.has(Cell::SPACE));
    total_advance(&cells[..last.map_or(0, |last| last + 1)])
}

/// Lays `cells` out from `left` in the direction of `level`, with deeper levels nested inside.
///
/// This is rule L2 of the Unicode bidirectional algorithm, without moving the cells.
fn place(cells: &mut [Cell], level: u8, left: f32) {
    let mirrored = level % 2 == 1;
    let mut pen = left + if mirrored { total_advance(cells) } else { 0.0 };
    let together = |cell: &Cell, next: &Cell| {
        next.has(Cell::CONTINUES) || (cell.level > level && next.level > level)
    };
    for group in cells.chunk_by_mut(together) {
        let width = total_advance(group);
        let left = if mirrored { pen - width } else { pen };
        pen = if mirrored { left } else { left + width };
        if group[0].level > level {
            place(group, level + 1, left);
        } else {
            group.iter_mut().for_each(|cell| cell.x = left);
        }
    }
}
