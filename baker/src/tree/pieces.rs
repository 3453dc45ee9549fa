//! Cuts triangles that fill their boxes badly into pieces (Karras and Aila, 2013).

use dh_geometry::Aabb;
use glam::{Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::ROUNDING;
use crate::{BakeError, Control};

/// The cuts that a level may have, for each of its triangles.
const CUTS_PER_TRIANGLE: f32 = 0.3;
/// The most pieces of one triangle.
const MOST_PIECES: u32 = 1024;
/// The triangles in one parallel job.
const BATCH: usize = 4096;
/// Added to a triangle's index so that, read as a float, it is an ordinary small number.
const INDEX_BIAS: u32 = 0x2000_0000;

/// The box around a part of a triangle. The triangle's index rides in the fourth lane of `min`.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub min: Vec4,
    pub max: Vec4,
}

impl Piece {
    pub(super) fn triangle(&self) -> u32 {
        self.min.w.to_bits() - INDEX_BIAS
    }

    pub(super) fn doubled_center(&self) -> Vec4 {
        self.min + self.max
    }
}

/// The pieces of all the triangles whose corners are finite, in the triangles' order.
pub(super) fn cut(triangles: &[[Vec3; 3]], control: &Control) -> Result<Vec<Piece>, BakeError> {
    let level = triangles
        .par_iter()
        .filter(|corners| is_finite(corners))
        .map(|corners| Aabb::from_points(*corners))
        .reduce(Aabb::default, |a, b| a.union(&b));
    let grid = Grid {
        origin: level.min,
        side: level.size().max_element(),
    };
    let needs: Vec<f32> = triangles.par_iter().map(|each| grid.need(each)).collect();
    let rate = cuts_per_need(&needs, control)?;
    let counts = |batch: usize| {
        let all = triangles.iter().zip(&needs).enumerate();
        all.skip(batch * BATCH)
            .take(BATCH)
            .filter(|(_, (corners, _))| is_finite(corners))
            .map(move |(index, (_, need))| (index, 1 + cuts(*need, rate)))
    };
    let batches: Vec<Vec<Piece>> = (0..triangles.len().div_ceil(BATCH))
        .into_par_iter()
        .map(|batch| {
            let mut pieces = Vec::with_capacity(BATCH);
            for (index, count) in counts(batch).take_while(|_| !control.is_canceled()) {
                let corners = &triangles[index];
                let whole = Aabb::from_points(*corners);
                let margin = ROUNDING * whole.min.abs().max(whole.max.abs()).max_element();
                let tag = f32::from_bits(index as u32 + INDEX_BIAS);
                grid.divide(corners, whole, count, &mut |part| {
                    pieces.push(Piece {
                        min: (part.min - margin).extend(tag),
                        max: (part.max + margin).extend(0.0),
                    });
                });
            }
            pieces
        })
        .collect();
    control.check()?;
    Ok(batches.concat())
}

fn is_finite(corners: &[Vec3; 3]) -> bool {
    corners.iter().all(|corner| corner.is_finite())
}

fn cuts(need: f32, rate: f32) -> u32 {
    ((need * rate) as u32).min(MOST_PIECES - 1)
}

/// The rate that spends the level's cuts. Each triangle's share is rounded down, so it is searched.
fn cuts_per_need(needs: &[f32], control: &Control) -> Result<f32, BakeError> {
    let budget = needs.len() as f32 * CUTS_PER_TRIANGLE;
    // Summed by batch and then in order, so that the threads cannot change the rounding.
    let sums: Vec<f32> = needs.par_chunks(BATCH).map(|n| n.iter().sum()).collect();
    let mut low = budget / sums.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let mut high = low * 4.0;
    for _ in 0..5 {
        control.check()?;
        let rate = (low + high) * 0.5;
        let spend = |batch: &[f32]| batch.iter().map(|need| cuts(*need, rate)).sum::<u32>();
        let spent: u64 = needs.par_chunks(BATCH).map(spend).map(u64::from).sum();
        match spent as f32 <= budget {
            true => low = rate,
            false => high = rate,
        }
    }
    Ok(low)
}

/// The planes that halve the level's cube again and again. The tree is likely to part near the
/// coarse ones, so cuts are made there.
struct Grid {
    origin: Vec3,
    side: f32,
}

impl Grid {
    const CELLS: f32 = (1 << 22) as f32;

    /// The coarsest plane through a box: its axis, its place, and the cells between its like.
    fn plane(&self, bounds: &Aabb) -> Option<(usize, f32, u32)> {
        let cell = |point: Vec3| ((point - self.origin) * (Self::CELLS / self.side)).as_uvec3();
        // Drawn in a little, so that the plane of an earlier cut is not found again.
        let inset = bounds.size() / 64.0;
        let (low, high) = (cell(bounds.min + inset), cell(bounds.max - inset));
        let levels = (low ^ high).to_array().map(u32::checked_ilog2);
        let size = bounds.size();
        let axis = (0..3).max_by_key(|axis| (levels[*axis], size[*axis].to_bits()))?;
        let level = levels[axis]?;
        let cells = high[axis] >> level << level;
        let place = self.origin[axis] + cells as f32 * (self.side / Self::CELLS);
        (bounds.min[axis] < place && place < bounds.max[axis]).then_some((axis, place, 1 << level))
    }

    /// How much a triangle stands to gain from being cut.
    fn need(&self, corners: &[Vec3; 3]) -> f32 {
        let bounds = Aabb::from_points(*corners);
        let Some((_, _, spacing)) = self.plane(&bounds) else {
            return 0.0;
        };
        let [a, b, c] = corners.map(Vec3A::from);
        let ideal = (b - a).cross(c - a).abs().element_sum();
        let waste = 2.0 * super::bins::half_area(bounds.size()) - ideal;
        // The power 3/8, near the paper's cube root: square roots round alike on every system.
        let root = (waste * spacing as f32).sqrt().sqrt();
        let need = root * root.sqrt();
        if need.is_finite() { need } else { 0.0 }
    }

    /// Gives the boxes of at most `count` parts of the triangle within `bounds`.
    fn divide(&self, corners: &[Vec3; 3], bounds: Aabb, count: u32, give: &mut impl FnMut(Aabb)) {
        let plane = (count > 1).then(|| self.plane(&bounds)).flatten();
        let Some((axis, place, _)) = plane else {
            return give(bounds);
        };
        let [low, high] = halves(corners, &bounds, axis, place);
        if low.is_empty() || high.is_empty() {
            return give(bounds);
        }
        let [low_length, high_length] = [low, high].map(|half| half.size().max_element());
        let share = count as f32 * low_length / (low_length + high_length);
        let low_count = ((share + 0.5) as u32).clamp(1, count - 1);
        self.divide(corners, low, low_count, give);
        self.divide(corners, high, count - low_count, give);
    }
}

/// The boxes of a triangle's parts on each side of a plane, within `bounds`.
fn halves(corners: &[Vec3; 3], bounds: &Aabb, axis: usize, place: f32) -> [Aabb; 2] {
    let mut halves = [Aabb::EMPTY; 2];
    let mut add = |side: usize, point| halves[side] = halves[side].union(&Aabb::new(point, point));
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let (from, to) = (corners[from], corners[to]);
        add(usize::from(from[axis] > place), from);
        if (from[axis] > place) != (to[axis] > place) {
            let (from, to) = (from.as_dvec3(), to.as_dvec3());
            let share = (f64::from(place) - from[axis]) / (to[axis] - from[axis]);
            let mut crossing = (from + (to - from) * share).as_vec3();
            crossing[axis] = place;
            add(0, crossing);
            add(1, crossing);
        }
    }
    halves.map(|half| Aabb::new(half.min.max(bounds.min), half.max.min(bounds.max)))
}
