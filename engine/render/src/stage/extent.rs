//! The box around everything drawn, kept by blocks of slots so that a removal measures one block.

use dh_geometry::Aabb;
use glam::Vec3;

use super::Placed;

const BLOCK: usize = 256;
/// Metres from the origin. The square of any distance within it is finite.
const REACH: f32 = 1e12;

/// An object can be scaled until its box overflows, and no shadow map can be fitted to that.
pub(super) fn measurable(bounds: Aabb) -> Aabb {
    // `max` and `min` each drop a NaN, where `clamp` would keep it.
    let within = |corner: Vec3| corner.map(|it| it.max(-REACH)).map(|it| it.min(REACH));
    Aabb {
        min: within(bounds.min),
        max: within(bounds.max),
    }
}

#[derive(Default)]
pub(super) struct Extent {
    blocks: Vec<Aabb>,
    /// The blocks that have lost an object.
    loose: Vec<usize>,
}

impl Extent {
    pub(super) fn include(&mut self, slot: usize, bounds: &Aabb) {
        let block = slot / BLOCK;
        if block >= self.blocks.len() {
            self.blocks.resize(block + 1, Aabb::EMPTY);
        }
        self.blocks[block] = self.blocks[block].union(bounds);
    }

    pub(super) fn exclude(&mut self, slot: usize) {
        self.loose.push(slot / BLOCK);
    }

    /// The box around what is left, if anything has gone since the last time.
    pub(super) fn tighten(&mut self, placed: &[Option<Placed>]) -> Option<Aabb> {
        if self.loose.is_empty() {
            return None;
        }
        self.loose.sort_unstable();
        self.loose.dedup();
        for block in self.loose.drain(..) {
            let members = placed[block * BLOCK..].iter().take(BLOCK).flatten();
            self.blocks[block] = members.fold(Aabb::EMPTY, |all, each| all.union(&each.bounds));
        }
        Some((self.blocks.iter()).fold(Aabb::EMPTY, |all, block| all.union(block)))
    }
}
