//! The tiles that changes to a plane come to.

use std::collections::BTreeMap;

use dh_geometry::heightfield::{Grid, Patch, TILE};

use super::sums::offset;
use super::tile::Steps;
use super::{Plane, STEP, Sheet, Tile, TileKey, Tiles};

/// The tiles that differ, each with what it is to be.
pub type Rewritten = Vec<(TileKey, Option<Tile>)>;

impl Tiles {
    /// Adds a patch of a grid's samples to a plane.
    pub fn adding(&self, plane: Plane, grid: Grid, patch: &Patch<f32>) -> Rewritten {
        let sheet = Sheet {
            plane,
            side: grid.side(),
        };
        let places = patch.region().within(grid.whole()).squares(TILE).samples();
        let rewrite = |key: TileKey| {
            let old = self.get(key).map_or([0; _], Tile::steps);
            let mut steps = old;
            for at in key.region().within(patch.region()).samples() {
                steps[offset(at)] = steps[offset(at)].saturating_add(in_steps(patch[at]));
            }
            (steps != old).then(|| (key, Tile::of(steps)))
        };
        places.map(|it| sheet.key(it)).filter_map(rewrite).collect()
    }

    /// Makes a plane hold these patches and nothing else. Where they overlap, the last number that
    /// is not zero stands.
    pub fn replacing(&self, plane: Plane, grid: Grid, patches: &[Patch<f32>]) -> Rewritten {
        let sheet = Sheet {
            plane,
            side: grid.side(),
        };
        let old = self
            .keys()
            .into_iter()
            .filter(|it| it.sheet().plane == plane);
        let mut sources: BTreeMap<_, Vec<&Patch<f32>>> = old.map(|it| (it, Vec::new())).collect();
        for patch in patches {
            for place in patch.region().within(grid.whole()).squares(TILE).samples() {
                sources.entry(sheet.key(place)).or_default().push(patch);
            }
        }
        let rewrite = |(key, patches): (TileKey, Vec<&Patch<f32>>)| {
            let mut steps: Steps = [0; _];
            for patch in patches {
                let samples = key.region().within(patch.region()).samples();
                for at in samples.filter(|&at| patch[at] != 0.0) {
                    steps[offset(at)] = in_steps(patch[at]);
                }
            }
            Some((key, Tile::of(steps))).filter(|(_, tile)| tile.as_ref() != self.get(key))
        };
        sources.into_iter().filter_map(rewrite).collect()
    }
}

fn in_steps(number: f32) -> i32 {
    (number / STEP).round() as i32
}
