//! Which chunks are on the device: the nearest, for as far as the budget goes.
//!
//! Once all have landed, that depends only on the view, and not on the way that led to it.

use std::ops::Range;
use std::sync::Arc;

use dh_content::VoxelLighting;
use dh_content::voxels::{ChunkAddress, Container, Finish, Volume};
use dh_geometry::Aabb;
use rustc_hash::{FxHashMap, FxHashSet};

use super::workers::{Sheet, Workers};
use crate::Streamed;
use crate::stage::meshes::Meshes;

/// The most chunks that are being meshed at once, and so the most that one frame sends.
const UNDERWAY: usize = 48;
/// What a chunk counts for beside its vertices, so that those with no faces are bounded too.
const UPKEEP: u64 = 256;

/// A chunk's mesh. Volumes of one container in one light share it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    container: u64,
    pub(super) lighting: VoxelLighting,
    pub(super) address: ChunkAddress,
}

impl Key {
    pub(super) fn new(volume: &Volume, address: ChunkAddress) -> Self {
        Self {
            container: volume.container.serial(),
            lighting: volume.lighting,
            address,
        }
    }

    pub(super) fn is_of(&self, volume: &Volume) -> bool {
        *self == Self::new(volume, self.address) && volume.shown[self.address.grid as usize]
    }

    fn rank(&self) -> (u32, [i32; 3], u8, u64) {
        let ChunkAddress { grid, at } = self.address;
        (grid, at.into(), self.lighting as u8, self.container)
    }
}

pub(super) struct Wanted {
    pub(super) key: Key,
    pub(super) container: Arc<Container>,
    pub(super) distance: f32,
}

/// A [`Sheet`] on the device.
pub(super) struct Page {
    pub(super) vertices: Range<u32>,
    pub(super) faces: u32,
    pub(super) finish: Finish,
    pub(super) bounds: Aabb,
}

#[derive(Default)]
pub(super) struct Stream {
    /// Nearest first.
    wanted: Vec<Wanted>,
    /// The bytes of those of them that have been meshed, held or not.
    costs: FxHashMap<Key, u64>,
    held: FxHashMap<Key, Vec<Page>>,
    underway: FxHashSet<Key>,
    workers: Workers,
    /// The budget under which nothing is left to do.
    settled_under: Option<u64>,
    pub(super) figures: Streamed,
}

impl Stream {
    pub(super) fn want(&mut self, mut wanted: Vec<Wanted>) {
        wanted.sort_unstable_by(|one, other| {
            let by_key = || one.key.rank().cmp(&other.key.rank());
            one.distance.total_cmp(&other.distance).then_with(by_key)
        });
        let mut keys = FxHashSet::default();
        wanted.retain(|it| keys.insert(it.key));
        self.costs.retain(|key, _| keys.contains(key));
        (self.wanted, self.settled_under) = (wanted, None);
    }

    /// In an order that timing has no part in, since it decides between faces that coincide.
    pub(super) fn pages_of(&self, volume: &Volume) -> Vec<&Page> {
        let mut held = Vec::from_iter(self.held.iter().filter(|it| it.0.is_of(volume)));
        held.sort_unstable_by_key(|it| it.0.rank());
        held.into_iter().flat_map(|it| it.1).collect()
    }

    /// Sends what has landed and orders more. Returns the pages that came or went.
    pub(super) fn advance(
        &mut self,
        meshes: &mut Meshes,
        budget: u64,
        waits: bool,
    ) -> Vec<(Key, Aabb)> {
        let mut changed = Vec::new();
        while self.settled_under != Some(budget) {
            let mut landed = FxHashMap::default();
            while !self.underway.is_empty()
                && let Some((key, sheets)) = self.workers.take(waits)
            {
                self.underway.remove(&key);
                let cost = UPKEEP + sheets.iter().map(Sheet::bytes).sum::<u64>();
                self.costs.insert(key, cost);
                landed.insert(key, sheets);
            }
            self.settle(meshes, budget, landed, &mut changed);
            if !waits {
                break;
            }
        }
        changed
    }

    /// A chunk that has never been meshed counts for nothing until it lands, and then pushes the
    /// farthest out.
    fn settle(
        &mut self,
        meshes: &mut Meshes,
        budget: u64,
        mut landed: FxHashMap<Key, Vec<Sheet>>,
        changed: &mut Vec<(Key, Aabb)>,
    ) {
        let cost = |it: &Wanted| self.costs.get(&it.key).copied().unwrap_or(UPKEEP);
        let mut spent = 0;
        let fitting = self.wanted.iter().take_while(|it| {
            spent += cost(it);
            spent <= budget
        });
        let fitting = &self.wanted[..fitting.count()];
        let kept: FxHashSet<Key> = fitting.iter().map(|it| it.key).collect();
        for (key, pages) in self.held.extract_if(|key, _| !kept.contains(key)) {
            for page in pages {
                changed.push((key, page.bounds));
                meshes.vertices.give_back(page.vertices);
            }
        }
        let mut figures = Streamed {
            near: self.wanted.len() as u32,
            ..Streamed::default()
        };
        for wanted @ &Wanted { key, .. } in fitting {
            if let Some(sheets) = landed.remove(&key) {
                let pages = sheets.into_iter().filter_map(|it| send(it, meshes));
                let pages = Vec::from_iter(pages.inspect(|it| changed.push((key, it.bounds))));
                self.held.insert(key, pages);
            }
            if self.held.contains_key(&key) {
                figures.held += 1;
                figures.bytes += cost(wanted);
                continue;
            }
            figures.awaited += 1;
            if self.underway.len() < UNDERWAY && self.underway.insert(key) {
                self.workers.order(key, wanted.container.clone());
            }
        }
        self.figures = figures;
        self.settled_under = (figures.awaited == 0).then_some(budget);
    }
}

fn send(sheet: Sheet, meshes: &mut Meshes) -> Option<Page> {
    let Some(vertices) = meshes.vertices.add(sheet.vertices.into_iter()) else {
        log::error!("some voxels are not drawn: the device's largest buffer is full");
        return None;
    };
    Some(Page {
        vertices,
        faces: sheet.faces,
        finish: sheet.finish,
        bounds: sheet.bounds,
    })
}
