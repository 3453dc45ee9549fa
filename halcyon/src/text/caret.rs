//! Where a byte of shaped text stands, and which byte stands at a point.

use std::ops::Range;

use glam::Vec2;

use super::shaped::{Cell, Line, Shaped};

/// A cluster's bytes, and the edges at which reading enters and leaves it.
struct Span {
    bytes: Range<usize>,
    leading: f32,
    trailing: f32,
}

impl Span {
    fn left(&self) -> f32 {
        self.leading.min(self.trailing)
    }

    fn right(&self) -> f32 {
        self.leading.max(self.trailing)
    }
}

impl Shaped {
    /// The top of the caret that stands before `byte`.
    pub fn caret_position(&self, byte: usize) -> Vec2 {
        let line = self.line_of(byte);
        Vec2::new(self.caret_x(line, byte), line as f32 * self.line_height())
    }

    /// The line that `byte` is on. The place where a line was wrapped counts as the next one's.
    pub(crate) fn line_of(&self, byte: usize) -> usize {
        let begun = |line: &Line| self.byte_of(line.cells.start) <= byte;
        self.lines.partition_point(begun).saturating_sub(1)
    }

    /// The bytes that a line shows, without its line end.
    pub(crate) fn line_bytes(&self, line: usize) -> Range<usize> {
        let cells = self.line(line).cells;
        self.byte_of(cells.start)..self.byte_of(cells.end)
    }

    /// Whether the first paragraph runs from right to left.
    pub(crate) fn is_right_to_left(&self) -> bool {
        let first = self.cells.first();
        first.is_some_and(|cell| cell.has(Cell::RIGHT_TO_LEFT_PARAGRAPH))
    }

    /// How far along `line` the caret before `byte` stands.
    pub(crate) fn caret_x(&self, line: usize, byte: usize) -> f32 {
        let line = self.line(line);
        let stops = self.stops(&line).take_while(|stop| stop.1 <= byte);
        stops.last().map_or(0.0, |stop| stop.0) / self.scale
    }

    /// The caret place nearest to `point`.
    pub fn byte_at(&self, point: Vec2) -> usize {
        let row = (point.y / self.line_height()) as usize;
        let Some(line) = self.lines.get(row).or(self.lines.last()) else {
            return 0;
        };
        let x = point.x * self.scale;
        let distance = |span: &Span| (span.left() - x).max(x - span.right());
        let spans = self.spans(line);
        match spans.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(span) if (x - span.leading).abs() <= (x - span.trailing).abs() => span.bytes.start,
            Some(span) => span.bytes.end,
            None => self.byte_of(line.cells.start),
        }
    }

    /// The caret place to the right or left of `byte` on screen, or `None` at the edge of `line`.
    ///
    /// It is open to the tests alone, and is not promised.
    #[doc(hidden)]
    pub fn caret_beside(&self, line: usize, byte: usize, rightwards: bool) -> Option<usize> {
        let line = self.line(line);
        let here = self.stops(&line).take_while(|stop| stop.1 <= byte).last();
        let here = screen_order(here?);
        let stops = self.stops(&line).map(screen_order);
        let beside = if rightwards {
            stops.filter(|&other| other > here).min()
        } else {
            stops.filter(|&other| other < here).max()
        };
        beside.map(|(_, byte)| byte)
    }

    /// The rightmost or the leftmost caret place of `line`.
    pub(crate) fn caret_at_edge(&self, line: usize, right: bool) -> usize {
        let line = self.line(line);
        let stops = self.stops(&line).map(screen_order);
        let edge = if right { stops.max() } else { stops.min() };
        edge.map_or(self.byte_of(line.cells.start), |(_, byte)| byte)
    }

    /// Calls `emit` with the corners of each rectangle that covers `bytes`.
    ///
    /// A range that crosses a change of direction can be several rectangles on one line.
    pub fn selection(&self, bytes: Range<usize>, mut emit: impl FnMut(Vec2, Vec2)) {
        for (row, line) in self.lines.iter().enumerate() {
            let top = row as f32 * self.line_height();
            let mut flush = |(left, right): (f32, f32)| {
                let min = Vec2::new(left / self.scale, top);
                emit(min, Vec2::new(right / self.scale, top + self.line_height()));
            };
            let mut open: Option<(f32, f32)> = None;
            for span in self.spans(line) {
                if !bytes.contains(&span.bytes.start) {
                    continue;
                }
                let (left, right) = (span.left(), span.right());
                match &mut open {
                    Some(open) if left < open.1 + 0.1 && right > open.0 - 0.1 => {
                        *open = (open.0.min(left), open.1.max(right));
                    }
                    _ => open.replace((left, right)).into_iter().for_each(&mut flush),
                }
            }
            open.into_iter().for_each(flush);
        }
    }

    fn byte_of(&self, cell: usize) -> usize {
        let cell = self.cells.get(cell);
        cell.map_or(self.byte_length, |cell| cell.start as usize)
    }

    /// The line at `index`, or else the last.
    fn line(&self, index: usize) -> Line {
        let line = self.lines.get(index).or(self.lines.last());
        line.cloned().unwrap_or_default()
    }

    /// A line's clusters in reading order.
    fn spans(&self, line: &Line) -> impl Iterator<Item = Span> {
        let mut next = line.cells.start;
        let cells = &self.cells[line.cells.clone()];
        let clusters = cells.chunk_by(|_, next| next.has(Cell::CONTINUES));
        clusters.map(move |cluster| {
            next += cluster.len();
            let cell = &cluster[0];
            let (mut leading, mut trailing) = (cell.x, cell.x + cell.advance);
            if cell.is_right_to_left() {
                std::mem::swap(&mut leading, &mut trailing);
            }
            Span {
                bytes: cell.start as usize..self.byte_of(next),
                leading,
                trailing,
            }
        })
    }

    /// A line's caret places in reading order, each as its position and its byte.
    fn stops(&self, line: &Line) -> impl Iterator<Item = (f32, usize)> {
        let end = self.byte_of(line.cells.end);
        self.spans(line).flat_map(move |span| {
            let last = (span.bytes.end == end).then_some((span.trailing, end));
            std::iter::once((span.leading, span.bytes.start)).chain(last)
        })
    }
}

/// Where directions meet, two caret places share a position. The byte orders them.
fn screen_order((x, byte): (f32, usize)) -> (i64, usize) {
    ((x * 16.0).round() as i64, byte)
}
