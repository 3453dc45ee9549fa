//! Adds a terrain's sheets up into heights and weights. Each sample is a function of the tiles alone,
//! so a layer that is hidden or emptied leaves no trace.

use dh_geometry::heightfield::{Grid, Patch, Region, TILE};
use glam::UVec2;

use super::{Plane, STEP, Sheet, Tiles};
use crate::Terrain;

impl Tiles {
    /// The heights of a region of the terrain's grid: the base, and each visible layer.
    pub(crate) fn heights(&self, terrain: &Terrain, region: Region) -> Patch<f32> {
        self.sum(terrain.grid(), region, |plane| terrain.strength_of(plane))
    }

    /// The same without the Water layer, which is the ground that water carves into.
    pub fn dry_heights(&self, terrain: &Terrain, region: Region) -> Patch<f32> {
        self.sum(terrain.grid(), region, |plane| match plane {
            Plane::Water => 0.0,
            _ => terrain.strength_of(plane),
        })
    }

    /// One plane's own numbers, whatever its strength.
    pub fn plane(&self, plane: Plane, grid: Grid, region: Region) -> Patch<f32> {
        self.sum(grid, region, |each| f32::from(each == plane))
    }

    /// How much of each material shows. The four sum to 1.
    pub fn weights(&self, terrain: &Terrain, region: Region) -> Patch<[f32; 4]> {
        let dry = self.dry_weights(terrain, region);
        let sheets = self.sheets();
        let is_written = |plane: &Plane| sheets.iter().any(|it| it.plane == *plane);
        let beds = (terrain.beds())
            .map(|it| Some(self.plane(it.filter(is_written)?, terrain.grid(), region)));
        if beds.iter().all(Option::is_none) {
            return dry;
        }
        Patch::from_fn(region, |at| {
            let beds = (beds.each_ref()).map(|it| it.as_ref().map_or(0.0, |it| it[at].max(0.0)));
            let covered: f32 = beds.iter().sum();
            let total = covered.max(1.0);
            std::array::from_fn(|it| (dry[at][it] * (total - covered) + beds[it]) / total)
        })
    }

    /// The same without the beds that water has painted.
    pub fn dry_weights(&self, terrain: &Terrain, region: Region) -> Patch<[f32; 4]> {
        let paints = (terrain.paints()).map(|it| Some(self.plane(it?, terrain.grid(), region)));
        Patch::from_fn(region, |at| {
            let [a, b, c] =
                (paints.each_ref()).map(|it| it.as_ref().map_or(0.0, |it| it[at].max(0.0)));
            let total = (a + b + c).max(1.0);
            [total - (a + b + c), a, b, c].map(|it| it / total)
        })
    }

    fn sum(&self, grid: Grid, region: Region, strength: impl Fn(Plane) -> f32) -> Patch<f32> {
        let mut sum = Patch::filled(region, 0.0);
        for sheet in self.sheets() {
            let (factor, own) = (strength(sheet.plane) * STEP, sheet.side - 1);
            if factor == 0.0 || region.is_empty() {
                continue;
            }
            if own >= grid.cells() {
                self.add(sheet, own / grid.cells(), factor, &mut sum);
                continue;
            }
            let ratio = grid.cells() / own;
            let corners = Region::new(region.start / ratio, (region.end - 1) / ratio + 2);
            let mut coarse = Patch::filled(corners.within(sheet.whole()), 0.0);
            if self.add(sheet, 1, factor, &mut coarse) {
                (region.samples()).for_each(|at| sum[at] += coarse.between(at, ratio));
            }
        }
        sum
    }

    /// Adds every `stride`th sample of a sheet, and says whether it has any tile there.
    fn add(&self, sheet: Sheet, stride: u32, factor: f32, sum: &mut Patch<f32>) -> bool {
        let (region, mut any) = (sum.region(), false);
        let spanned = Region::new(region.start * stride, (region.end - 1) * stride + 1);
        for place in spanned.squares(TILE).samples() {
            let first = place * TILE;
            let own = Region::new(
                (first + stride - 1) / stride,
                (first + TILE - 1) / stride + 1,
            );
            let own = own.within(region);
            if let Some(tile) = self.get(sheet.key(place)).filter(|_| !own.is_empty()) {
                let steps = tile.steps();
                (own.samples())
                    .for_each(|at| sum[at] += steps[offset(at * stride)] as f32 * factor);
                any = true;
            }
        }
        any
    }
}

/// Where a sample of a sheet is in its tile.
pub(super) fn offset(sample: UVec2) -> usize {
    (sample.y % TILE * TILE + sample.x % TILE) as usize
}
