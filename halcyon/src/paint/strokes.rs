//! The painter's lines, polylines and circles.

use super::painter::Pen;
use super::{Painter, Primitive, PrimitiveKind};
use crate::{Color, Rect, Vec2};

/// Points land on this many steps a pixel, so that the shader's test of a joint is exact.
const STEPS: f32 = 64.0;

impl Painter<'_> {
    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        self.line(center, center, radius * 2.0, color);
    }

    /// Draws a line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let ends = [from, to].map(|point| self.pen.point(point));
        self.pen
            .segment(ends, [0; 2], width * self.pen.scale, color);
    }

    /// Draws a line through the points, with round joints and ends. A point that is not finite
    /// leaves a gap. If the last point is the first, the loop is joined there too.
    ///
    /// Neighbouring segments share their joint, so a translucent line is no darker there.
    pub fn polyline(&mut self, points: &[Vec2], width: f32, color: Color) {
        let width = width * self.pen.scale;
        for run in points.split(|point| !point.is_finite()) {
            self.pen.run(run, width, color);
        }
    }
}

impl Pen<'_> {
    fn run(&mut self, points: &[Vec2], width: f32, color: Color) {
        let place = |pen: &Self, point: &Vec2| (pen.point(*point) * STEPS).round() / STEPS;
        let Some(first) = points.first().map(|point| place(self, point)) else {
            return;
        };
        let placed = points.iter().map(|point| place(self, point));
        let Some(second) = placed.clone().find(|&point| point != first) else {
            return self.segment([first; 2], [0; 2], width, color);
        };
        let is_loop = placed.clone().next_back() == Some(first);
        let last_but_one = placed.rev().find(|&point| point != first);
        let closing = last_but_one.filter(|_| is_loop);
        let closing = closing.map_or(0, |before| cut(before, first, second, width));

        let (mut from, mut to, mut start) = (first, first, closing);
        for point in points {
            let next = place(self, point);
            if next == to {
                continue;
            }
            if from != to {
                let end = cut(from, to, next, width);
                self.segment([from, to], [start, end], width, color);
                start = end;
            }
            (from, to) = (to, next);
        }
        self.segment([from, to], [start, closing], width, color);
    }

    fn segment(&mut self, [from, to]: [Vec2; 2], cuts: [u16; 2], width: f32, color: Color) {
        if !(from.is_finite() && to.is_finite() && width > 0.0) {
            return;
        }
        let bounds = Rect::from_min_max(from.min(to), from.max(to));
        let bounds = bounds.expand(width / 2.0 + 1.0).snapped();
        let (from, to) = (from - bounds.min, to - bounds.min);
        let line = Primitive {
            kind: PrimitiveKind::Line,
            bounds,
            shape: [from.x, from.y, to.x, to.y],
            extra: [width, cuts[0].into()],
            flags: cuts[1],
            ..Primitive::EMPTY
        };
        self.push(color, line);
    }
}

/// The direction across the cut that halves a joint, as [`PrimitiveKind::Line`] packs it.
///
/// A turn so sharp that the cut would run past either segment's far end gets none: the two overlap
/// there, which shows less than a bite out of the longer one would.
fn cut(before: Vec2, joint: Vec2, after: Vec2, width: f32) -> u16 {
    let (arriving, arriving_length) = (joint - before).normalize_and_length();
    let (leaving, leaving_length) = (after - joint).normalize_and_length();
    let (sum, difference) = (arriving + leaving, arriving - leaving);
    let overlap = (width / 2.0 + 0.5) * difference.length();
    if overlap > arriving_length.min(leaving_length) * sum.length() {
        return 0;
    }
    let direction = (sum.normalize_or_zero() * 127.0).round();
    u16::from_le_bytes([direction.x as i8 as u8, direction.y as i8 as u8])
}
