//! One line of a plot, and how many points become few without losing a peak.

use crate::{Color, Vec2};

/// One line of a [`Plot`](super::Plot). A value that is not finite leaves a gap.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Series<'a> {
    pub(super) label: &'a str,
    pub(super) color: Option<Color>,
    data: Data<'a>,
    start: f64,
    step: f64,
}

#[derive(Clone, Copy, Debug)]
enum Data<'a> {
    Values(&'a [f32]),
    Points(&'a [[f64; 2]]),
}

impl<'a> Series<'a> {
    /// Values at x = 0, 1, 2 and so on.
    pub fn new(label: &'a str, values: &'a [f32]) -> Self {
        Self {
            label,
            color: None,
            data: Data::Values(values),
            start: 0.0,
            step: 1.0,
        }
    }

    /// Points as `[x, y]`, joined in their order.
    pub fn points(label: &'a str, points: &'a [[f64; 2]]) -> Self {
        Self {
            data: Data::Points(points),
            ..Self::new(label, &[])
        }
    }

    /// Draws each x at `start + x * step`: for samples taken at a steady rate.
    pub fn spaced(mut self, start: f64, step: f64) -> Self {
        (self.start, self.step) = (start, step);
        self
    }

    /// Draws it in this colour instead of the theme's next.
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    #[inline]
    pub(super) fn each(&self, mut visit: impl FnMut(f64, f64)) {
        let mut visit = |x: f64, y| visit(self.start + x * self.step, y);
        match self.data {
            Data::Values(values) => {
                for (index, &y) in values.iter().enumerate() {
                    visit(index as f64, y.into());
                }
            }
            Data::Points(points) => points.iter().for_each(|&[x, y]| visit(x, y)),
        }
    }

    /// The point nearest to `target` along x, which may be a gap.
    pub(super) fn nearest(&self, target: f64) -> [f64; 2] {
        let (mut best, mut distance) = ([f64::NAN; 2], f64::INFINITY);
        self.each(|x, y| {
            if (x - target).abs() < distance {
                (best, distance) = ([x, y], (x - target).abs());
            }
        });
        best
    }

    /// Fills `line` with the points to draw: at most five for each pass through a column of pixels.
    pub(super) fn decimate(
        &self,
        place: impl Fn(f64, f64) -> Vec2,
        scale: f32,
        line: &mut Vec<Vec2>,
    ) {
        line.clear();
        let mut open: Option<Column> = None;
        self.each(|x, y| {
            if !(x.is_finite() && y.is_finite()) {
                if let Some(column) = &mut open {
                    column.ends_in_gap = true;
                }
                return;
            }
            let point = place(x, y);
            let index = (point.x * scale) as i32;
            match &mut open {
                Some(column) if column.index == index => column.add(point),
                _ => {
                    if let Some(done) = open.replace(Column::new(index, point)) {
                        done.finish(line);
                    }
                }
            }
        });
        if let Some(done) = open {
            done.finish(line);
        }
    }
}

/// Consecutive points in one column of pixels. A gap that stays inside it is too narrow to show.
struct Column {
    index: i32,
    first: Vec2,
    /// The highest and lowest points, in the order that they came.
    extremes: [Vec2; 2],
    last: Vec2,
    ends_in_gap: bool,
}

impl Column {
    fn new(index: i32, point: Vec2) -> Self {
        Self {
            index,
            first: point,
            extremes: [point; 2],
            last: point,
            ends_in_gap: false,
        }
    }

    #[inline]
    fn add(&mut self, point: Vec2) {
        let [one, other] = self.extremes;
        let (top, bottom) = if one.y < other.y {
            (one, other)
        } else {
            (other, one)
        };
        if point.y < top.y {
            self.extremes = [bottom, point];
        } else if point.y > bottom.y {
            self.extremes = [top, point];
        }
        (self.last, self.ends_in_gap) = (point, false);
    }

    fn finish(self, line: &mut Vec<Vec2>) {
        line.extend([self.first, self.extremes[0], self.extremes[1], self.last]);
        line.extend(self.ends_in_gap.then_some(Vec2::NAN));
    }
}
