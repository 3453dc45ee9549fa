//! A smooth curve over the ground, through points that carry their height.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// A curve through some points, open or closed. Its parameter is `i` at point `i`.
///
/// A point bends only the two spans on each side of it. Between two points the height never leaves
/// their range, so a curve whose points descend has no rise.
#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    points: Vec<Vec3>,
    sources: Vec<usize>,
    is_closed: bool,
}

/// The curve's own axes at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplineFrame {
    /// The place.
    pub position: Vec3,
    /// The unit vector along the curve, with its slope.
    pub tangent: Vec3,
    /// The level unit vector to the right of one who follows the curve.
    pub side: Vec3,
}

impl Spline {
    /// Neighbours that are nearer than this on the ground plane are one point. In metres.
    pub const LEAST_SPACING: f32 = 0.05;

    /// The curve, if two points are left once those that coincide are one, or three for a closed one.
    pub fn new(stated: impl IntoIterator<Item = Vec3>, is_closed: bool) -> Option<Self> {
        let coincide = |a: &Vec3, b: &Vec3| a.xz().distance(b.xz()) < Self::LEAST_SPACING;
        let (mut points, mut sources) = (Vec::new(), Vec::new());
        for (index, point) in stated.into_iter().enumerate() {
            if point.is_finite() && !points.last().is_some_and(|last| coincide(last, &point)) {
                points.push(point);
                sources.push(index);
            }
        }
        while is_closed && points.len() > 1 && coincide(&points[0], &points[points.len() - 1]) {
            points.pop();
            sources.pop();
        }
        (points.len() >= 2 + usize::from(is_closed)).then_some(Self {
            points,
            sources,
            is_closed,
        })
    }

    /// The points that it passes through.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// For each of those, its index among the stated points.
    pub fn sources(&self) -> &[usize] {
        &self.sources
    }

    /// The number of spans, which is the parameter at its end.
    pub fn spans(&self) -> usize {
        self.points.len() - usize::from(!self.is_closed)
    }

    /// The two points that a parameter lies between, and its share of the way.
    pub fn span_at(&self, parameter: f32) -> ([usize; 2], f32) {
        let first = (parameter as usize).min(self.spans() - 1);
        let share = (parameter - first as f32).clamp(0.0, 1.0);
        ([first, (first + 1) % self.points.len()], share)
    }

    /// The place and the axes at a parameter.
    pub fn frame(&self, parameter: f32) -> SplineFrame {
        let ([from, to], share) = self.span_at(parameter);
        let chord = self.points[to] - self.points[from];
        let [leaving, arriving] = [from, to].map(|it| self.heading(it) * chord.xz().length());
        let square = 3.0 * chord - 2.0 * leaving - arriving;
        let cube = leaving + arriving - 2.0 * chord;
        let onward = leaving + (2.0 * square + 3.0 * cube * share) * share;
        let onward = [chord, onward][usize::from(onward.xz().length() > 1e-4)];
        SplineFrame {
            position: self.points[from] + (leaving + (square + cube * share) * share) * share,
            tangent: onward.normalize_or_zero(),
            side: onward.cross(Vec3::Y).normalize_or_zero(),
        }
    }

    /// Rising parameters, from start to end, between which the curve is as good as straight.
    pub fn steps(&self) -> impl Iterator<Item = f32> + '_ {
        let within = move |span: usize| {
            let next = self.points[(span + 1) % self.points.len()];
            let count = (self.points[span].xz().distance(next.xz()) / 2.0).clamp(6.0, 24.0) as u32;
            (0..count).map(move |step| span as f32 + step as f32 / count as f32)
        };
        let steps = (0..self.spans()).flat_map(within);
        steps.chain([self.spans() as f32])
    }

    /// The way through a point: a unit on the ground plane, and the rise over that.
    fn heading(&self, index: usize) -> Vec3 {
        let count = self.points.len();
        let way = |from: usize| {
            let chord = self.points[(from + 1) % count] - self.points[from];
            chord / chord.xz().length()
        };
        let (before, after) = match (self.is_closed, index) {
            (false, 0) => return way(0),
            (false, _) if index == count - 1 => return way(index - 1),
            _ => (way((index + count - 1) % count), way(index)),
        };
        // The harmonic mean of two slopes is small enough never to overshoot.
        let rise = match before.y * after.y > 0.0 {
            true => 2.0 * before.y * after.y / (before.y + after.y),
            false => 0.0,
        };
        let level = (before + after).with_y(0.0).normalize_or_zero();
        level.with_y(rise)
    }
}

/// The share of the way along a segment that is nearest to a place, and the distance.
pub(crate) fn nearest_on(from: Vec2, to: Vec2, place: Vec2) -> (f32, f32) {
    let way = to - from;
    let share = ((place - from).dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0);
    (share, place.distance(from + way * share))
}

/// Whether a segment crosses the ray that leaves a place along +X.
pub(crate) fn crosses(from: Vec2, to: Vec2, place: Vec2) -> bool {
    (from.y > place.y) != (to.y > place.y)
        && place.x < from.x + (to.x - from.x) * (place.y - from.y) / (to.y - from.y)
}
