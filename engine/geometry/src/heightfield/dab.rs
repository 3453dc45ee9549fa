//! One touch of a brush, as functions from the ground under it to the ground that it leaves.

use glam::{UVec2, Vec2};

use super::{Grid, Patch, Region};

/// Smoothing averages over this share of the radius, so that it does as much on a fine grid.
const BLUR: f32 = 0.25;
/// The most samples that it reaches each way.
const WIDEST_BLUR: u32 = 16;

/// Where a brush touches, and how hard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dab {
    /// Its middle, as X and Z.
    pub center: Vec2,
    /// Its reach along X and Z. They differ where the ground is stretched.
    pub radius: Vec2,
    /// Metres for raising and lowering. For the rest, the share of the way there, from 0 to 1.
    pub strength: f32,
    /// The share of the radius over which it fades out: 0 has a hard edge, and 1 fades from the middle.
    pub falloff: f32,
}

/// What a dab does to heights.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sculpt {
    /// Lifts them.
    Raise,
    /// Sinks them.
    Lower,
    /// Draws each toward the mean of those around it. An even slope stays as it is.
    Smooth,
    /// Draws them toward this height.
    Flatten(f32),
}

impl Dab {
    /// How much of its strength reaches a place, from 0 to 1.
    pub fn weight(&self, place: Vec2) -> f32 {
        let inside = 1.0 - ((place - self.center) / self.radius).length();
        if inside > 0.0 {
            let faded = (inside / self.falloff.clamp(f32::MIN_POSITIVE, 1.0)).min(1.0);
            return faded * faded * (3.0 - 2.0 * faded);
        }
        0.0
    }

    /// The samples that it may change.
    pub fn region(&self, grid: Grid) -> Region {
        grid.region(self.center - self.radius, self.center + self.radius)
    }

    /// The samples that [`Self::sculpt`] reads.
    pub fn footprint(&self, how: Sculpt, grid: Grid) -> Region {
        let margin = if how == Sculpt::Smooth {
            self.blur(grid)
        } else {
            0
        };
        self.region(grid).grown(margin).within(grid.whole())
    }

    /// The metres that it adds to each sample of its region, given the `heights` of its footprint.
    pub fn sculpt(&self, how: Sculpt, grid: Grid, heights: &Patch<f32>) -> Patch<f32> {
        let region = self.region(grid);
        let mean = (how == Sculpt::Smooth).then(|| self.blurred(grid, heights));
        let share = self.strength.clamp(0.0, 1.0);
        Patch::from_fn(region, |at| {
            let whole = match (how, &mean) {
                (_, Some(mean)) => (mean[at] - heights[at]) * share,
                (Sculpt::Flatten(height), _) => (height - heights[at]) * share,
                (Sculpt::Lower, _) => -self.strength,
                _ => self.strength,
            };
            whole * self.weight(grid.place(at))
        })
    }

    /// The `weights` of its region once it has painted a layer. If they summed to 1, they still do.
    pub fn paint(&self, layer: usize, grid: Grid, weights: &Patch<[f32; 4]>) -> Patch<[f32; 4]> {
        Patch::from_fn(self.region(grid), |at| {
            let share = self.strength.clamp(0.0, 1.0) * self.weight(grid.place(at));
            let mut painted = weights[at].map(|it| it * (1.0 - share));
            painted[layer] += share;
            painted
        })
    }

    fn blur(&self, grid: Grid) -> u32 {
        ((self.radius.min_element() * BLUR / grid.spacing()) as u32).clamp(1, WIDEST_BLUR)
    }

    fn blurred(&self, grid: Grid, heights: &Patch<f32>) -> Patch<f32> {
        // The window narrows at the grid's edge, so that it stays centred.
        let mean = |patch: &Patch<f32>, at: UVec2, axis: UVec2| {
            let along = at.dot(axis);
            let reach = self.blur(grid).min(along).min(grid.cells() - along);
            let first = at - axis * reach;
            let rise = (0..=2 * reach).map(|step| patch[first + axis * step] - patch[at]);
            patch[at] + rise.sum::<f32>() / (2 * reach + 1) as f32
        };
        let (region, read) = (self.region(grid), heights.region());
        let rows = Region::new(
            region.start.with_y(read.start.y),
            region.end.with_y(read.end.y),
        );
        let across = Patch::from_fn(rows, |at| mean(heights, at, UVec2::X));
        Patch::from_fn(region, |at| mean(&across, at, UVec2::Y))
    }
}
