//! Splits a region until no piece lies over itself or leaves its rectangle mostly empty.

use glam::{Vec2, Vec3};

use super::outline::Frame;
use super::regions::Region;
use super::sheet::Sheet;

/// Metres. About what the padding adds to each side of a chart, at the usual densities.
const MARGIN: f32 = 0.25;

/// A piece that fills this share of its rectangle is left whole.
const FULL: f32 = 0.6;

/// A split makes a seam, so it stands only if the pieces take less than this share of the room.
const WORTHWHILE: f32 = 0.75;

/// The places tried for a cut, along each side.
const BINS: usize = 16;

/// One chart's triangles.
pub(super) struct Piece {
    pub(super) triangles: Vec<u32>,
    pub(super) frame: Frame,
}

/// Adds a region's pieces. Those that have no area are left out.
pub(super) fn split(sheet: &mut Sheet, region: Region, metre: f32, pieces: &mut Vec<Piece>) {
    let mut splitter = Splitter {
        sheet,
        normal: region.normal,
        margin: MARGIN * metre,
        pieces,
    };
    splitter.add(region.triangles, 0);
}

struct Splitter<'a> {
    sheet: &'a mut Sheet,
    normal: Vec3,
    margin: f32,
    pieces: &'a mut Vec<Piece>,
}

impl Splitter<'_> {
    /// Past this many cuts a piece is split only for overlap, and by halving, which bounds the work.
    const DEPTH: u32 = 10;

    /// Gives the room that the pieces take.
    fn add(&mut self, triangles: Vec<u32>, depth: u32) -> f32 {
        let areas = triangles
            .iter()
            .map(|&it| self.sheet.area(it).dot(self.normal));
        let area = areas.map(f64::from).sum::<f64>() as f32;
        if area <= 0.0 {
            return 0.0;
        }
        let border = self.sheet.border(&triangles);
        if border.is_empty() {
            return 0.0;
        }
        let frame = Frame::around(&border, self.normal);
        if depth == 0 {
            self.margin = self.margin.max(frame.size.x * 0.01);
        }
        let room = (frame.size + self.margin).element_product();
        let least_room = (area.sqrt() + self.margin) * (area.sqrt() + self.margin);
        let is_sparse = area < frame.size.element_product() * FULL
            && least_room < room * WORTHWHILE
            && depth < Self::DEPTH;
        let overlaps = triangles.len() > 2 && frame.overlaps(&border);
        if overlaps || is_sparse && triangles.len() > 2 {
            let before = self.pieces.len();
            let sets = self.cut(&triangles, &frame, overlaps, depth).into_iter();
            let split_room = sets.map(|set| self.add(set, depth + 1)).sum();
            if overlaps || split_room < room * WORTHWHILE {
                return split_room;
            }
            self.pieces.truncate(before);
        }
        self.pieces.push(Piece { triangles, frame });
        room
    }

    /// Gives two or more connected sets.
    fn cut(
        &mut self,
        triangles: &[u32],
        frame: &Frame,
        overlaps: bool,
        depth: u32,
    ) -> Vec<Vec<u32>> {
        // By the middle of its box, so that the two halves of a quad stay together.
        let span = |sheet: &Sheet, triangle| {
            let [a, b, c] = sheet.corners(triangle).map(|it| frame.place(it));
            Span(a.min(b).min(c), a.max(b).max(c))
        };
        let bins = |span: Span| {
            let scaled = (span.0 + span.1) / frame.size * (BINS as f32 * 0.5) + 0.01;
            scaled.to_array().map(|it| (it as usize).min(BINS - 1))
        };
        let mut spans = [[Span::EMPTY; BINS]; 2];
        for span in triangles.iter().map(|&it| span(self.sheet, it)) {
            for (row, bin) in spans.iter_mut().zip(bins(span)) {
                row[bin] = row[bin].union(span);
            }
        }
        let cost = |(axis, at): (usize, usize)| {
            let (before, after) = spans[axis].split_at(at);
            let sides = [before, after].map(|it| it.iter().copied().fold(Span::EMPTY, Span::union));
            let [first, second] = sides.map(|side| side.1 - side.0 + self.margin);
            let (first, second) = (first.element_product(), second.element_product());
            // Layers part sooner when the cut is even, and among equals the even cut is best.
            let cost = first + second + first.max(second) * if overlaps { 10.0 } else { 0.1 };
            cost.is_finite().then_some((cost, axis, at))
        };
        let cuts = (0..2).flat_map(|axis| (1..BINS).map(move |at| (axis, at)));
        let best = cuts.filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
        match best.filter(|_| depth < Self::DEPTH) {
            Some((_, axis, at)) => (self.sheet).divide(triangles, |sheet, triangle| {
                u8::from(bins(span(sheet, triangle))[axis] < at)
            }),
            None => {
                let key = |sheet: &Sheet, triangle| {
                    let Span(least, most) = span(sheet, triangle);
                    ((least.x + most.x).abs().to_bits(), triangle)
                };
                let mut keys: Vec<_> = triangles.iter().map(|&it| key(self.sheet, it)).collect();
                let median = *keys.select_nth_unstable(triangles.len() / 2).1;
                (self.sheet).divide(triangles, |sheet, it| u8::from(key(sheet, it) < median))
            }
        }
    }
}

/// The least and greatest corners of a box in the chart.
#[derive(Clone, Copy)]
struct Span(Vec2, Vec2);

impl Span {
    const EMPTY: Self = Self(Vec2::INFINITY, Vec2::NEG_INFINITY);

    fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}
