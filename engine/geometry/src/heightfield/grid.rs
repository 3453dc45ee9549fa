//! Where a heightfield's samples stand, and rectangles of them.

use std::ops::{Index, IndexMut};

use glam::{UVec2, Vec2};

use super::TILE;

/// A square of samples about the origin. A `UVec2` or a `Vec2` here is an X and a Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    side: u32,
    size: f32,
}

impl Grid {
    /// The fewest samples along a side.
    pub const LEAST_SIDE: u32 = TILE + 1;
    /// The most.
    pub const MOST_SIDE: u32 = 4097;

    /// A grid `size` metres wide. `side` is rounded up to 2ⁿ + 1 samples, within the limits.
    pub fn new(side: u32, size: f32) -> Self {
        let cells = side.clamp(Self::LEAST_SIDE, Self::MOST_SIDE) - 1;
        let side = cells.next_power_of_two() + 1;
        Self { side, size }
    }

    /// Samples along a side.
    pub fn side(self) -> u32 {
        self.side
    }

    /// Cells along a side.
    pub fn cells(self) -> u32 {
        self.side - 1
    }

    /// Metres along a side.
    pub fn size(self) -> f32 {
        self.size
    }

    /// Metres from one sample to the next.
    pub fn spacing(self) -> f32 {
        self.size / self.cells() as f32
    }

    /// Every sample.
    pub fn whole(self) -> Region {
        Region::new(UVec2::ZERO, UVec2::splat(self.side))
    }

    /// Where a sample stands.
    pub fn place(self, sample: UVec2) -> Vec2 {
        (sample.as_vec2() / self.cells() as f32 - 0.5) * self.size
    }

    /// A place as a share of each side, from 0 to 1. These are also its lightmap coordinates.
    pub fn share(self, place: Vec2) -> Vec2 {
        place / self.size + 0.5
    }

    /// The corners of every cell that a rectangle of metres touches.
    pub fn region(self, min: Vec2, max: Vec2) -> Region {
        let [min, max] = [min, max].map(|it| self.share(it) * self.cells() as f32);
        let end = (max.ceil() + 1.0).as_uvec2().min(UVec2::splat(self.side));
        Region::new(min.floor().as_uvec2(), end)
    }

    /// The corners of the triangle over a place, each with its share of that place.
    pub(super) fn triangle_at(self, place: Vec2) -> Option<[(UVec2, f32); 3]> {
        let share = place.as_dvec2() / f64::from(self.size) + 0.5;
        if !(share - 0.5)
            .abs()
            .cmple(glam::DVec2::splat(0.500_001))
            .all()
        {
            return None;
        }
        let at = share * f64::from(self.cells());
        let cell = at.as_uvec2().min(UVec2::splat(self.cells() - 1));
        Some(triangle(cell, (at - cell.as_dvec2()).as_vec2()))
    }
}

/// The corners of the triangle at `within` of a cell, with their shares.
fn triangle(cell: UVec2, within: Vec2) -> [(UVec2, f32); 3] {
    let (more, less) = (within.max_element(), within.min_element());
    let way = if within.x >= within.y {
        UVec2::X
    } else {
        UVec2::Y
    };
    [
        (cell, 1.0 - more),
        (cell + way, more - less),
        (cell + 1, less),
    ]
}

/// A rectangle of samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    /// Its least sample.
    pub start: UVec2,
    /// One past its greatest.
    pub end: UVec2,
}

impl Region {
    /// The samples from `start` up to `end`, which is left out.
    pub fn new(start: UVec2, end: UVec2) -> Self {
        let end = end.max(start);
        Self { start, end }
    }

    /// Samples along each side.
    pub fn size(self) -> UVec2 {
        self.end - self.start
    }

    /// Whether it has no sample.
    pub fn is_empty(self) -> bool {
        self.size().min_element() == 0
    }

    /// The samples that both have.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self::new(self.start.max(other.start), self.end.min(other.end))
    }

    /// With a margin of so many samples.
    #[must_use]
    pub fn grown(self, margin: u32) -> Self {
        let start = self.start.saturating_sub(UVec2::splat(margin));
        Self::new(start, self.end + margin)
    }

    /// Those squares of `side` samples, counted from the first sample, that hold one of its own.
    #[must_use]
    pub fn squares(self, side: u32) -> Self {
        match self.is_empty() {
            true => Self::default(),
            false => Self::new(self.start / side, (self.end - 1) / side + 1),
        }
    }

    /// Its samples, with X running fastest.
    pub fn samples(self) -> impl Iterator<Item = UVec2> {
        let row = move |z| (self.start.x..self.end.x).map(move |x| UVec2::new(x, z));
        (self.start.y..self.end.y).flat_map(row)
    }
}

/// A value for each sample of a region. It is indexed by the sample's place in the whole grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch<Value> {
    region: Region,
    values: Vec<Value>,
}

impl<Value: Copy> Patch<Value> {
    /// The same value everywhere.
    pub fn filled(region: Region, value: Value) -> Self {
        let values = vec![value; region.size().element_product() as usize];
        Self { region, values }
    }

    /// What `value` gives for each sample.
    pub fn from_fn(region: Region, value: impl FnMut(UVec2) -> Value) -> Self {
        let mut values = Vec::with_capacity(region.size().element_product() as usize);
        values.extend(region.samples().map(value));
        Self { region, values }
    }

    /// The samples that it has a value for.
    pub fn region(&self) -> Region {
        self.region
    }

    /// The values, with X running fastest.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    fn offset(&self, sample: UVec2) -> usize {
        debug_assert!(sample.x < self.region.end.x, "{sample} is off the patch");
        let start = self.region.start;
        ((sample.y - start.y) * (self.region.end.x - start.x) + sample.x - start.x) as usize
    }
}

impl Patch<f32> {
    /// Its triangles' value at a sample of a grid that is `ratio` times as fine.
    pub fn between(&self, fine: UVec2, ratio: u32) -> f32 {
        let corners = triangle(fine / ratio, (fine % ratio).as_vec2() / ratio as f32).into_iter();
        // A corner with no share may lie past the edge.
        let shared = corners.filter(|(_, share)| *share > 0.0);
        shared.map(|(corner, share)| self[corner] * share).sum()
    }

    /// The same picture on `side` samples each way, corner on corner. Shrinking averages.
    #[must_use]
    pub fn resampled(&self, side: u32) -> Self {
        let (from, start) = (self.region.size(), self.region.start);
        let [across, along] = from.to_array().map(|length| taps(length, side));
        let sized = |x, z| Region::new(UVec2::ZERO, UVec2::new(x, z));
        let narrowed = Self::from_fn(sized(side, from.y), |at| {
            let taps = across[at.x as usize].iter();
            taps.map(|&(x, share)| self[start + at.with_x(x)] * share)
                .sum()
        });
        Self::from_fn(sized(side, side), |at| {
            let taps = along[at.y as usize].iter();
            taps.map(|&(z, share)| narrowed[at.with_y(z)] * share).sum()
        })
    }
}

/// For each of `to` samples, its shares of `from`. The filter narrows at the ends, so a slope stays one.
fn taps(from: u32, to: u32) -> Vec<Vec<(u32, f32)>> {
    let last = f64::from(from - 1);
    let step = last / f64::from(to - 1);
    let tent = |index| {
        let middle = f64::from(index) * step;
        let reach = step.min(middle).min(last - middle).max(1.0);
        let near = (middle - reach).ceil() as u32..=((middle + reach) as u32).min(from - 1);
        let share = |at: u32| (1.0 - (f64::from(at) - middle).abs() / reach).max(0.0);
        let total: f64 = near.clone().map(share).sum();
        let taps = near.map(|at| (at, (share(at) / total) as f32));
        taps.filter(|(_, share)| *share > 0.0).collect()
    };
    (0..to).map(tent).collect()
}

impl<Value: Copy> Index<UVec2> for Patch<Value> {
    type Output = Value;

    fn index(&self, sample: UVec2) -> &Value {
        &self.values[self.offset(sample)]
    }
}

impl<Value: Copy> IndexMut<UVec2> for Patch<Value> {
    fn index_mut(&mut self, sample: UVec2) -> &mut Value {
        let offset = self.offset(sample);
        &mut self.values[offset]
    }
}
