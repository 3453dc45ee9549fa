//! Hands any number of sites to the tracer, a batch at a time.

use std::ops::Range;

use dh_content::ObjectId;
use glam::Vec3;

use crate::progress::Span;
use crate::trace::{Site, Sums, Tracer};
use crate::{BakeError, Control};

/// Sites that lie together, and go to the same shard.
pub(crate) const BLOCK: usize = 1024;

const BATCH_BLOCKS: usize = 1024;

/// Sites that are made when they are needed, since they outweigh what they are made of.
pub(crate) trait Sites: Sync {
    fn count(&self) -> usize;

    fn write(&self, range: Range<usize>, sites: &mut [Site]);

    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.count()).step_by(BLOCK);
        starts.map(|start| start..self.count().min(start + BLOCK))
    }
}

/// A tracer at work for one bake.
pub(crate) struct Gatherer<'a> {
    pub tracer: Tracer,
    pub control: &'a Control,
    seed: u32,
    off: Vec<ObjectId>,
}

impl<'a> Gatherer<'a> {
    pub(crate) fn new(tracer: Tracer, control: &'a Control, seed: u32) -> Self {
        Self {
            tracer,
            control,
            seed,
            off: Vec::new(),
        }
    }

    pub(crate) fn switch_off(&mut self, off: Vec<ObjectId>) {
        if off != self.off {
            self.tracer.switch_off(&off);
            self.off = off;
        }
    }

    /// Brings the sums of some blocks, which lie end to end in `sums`, up to `until` samples.
    pub(crate) fn gather(
        &mut self,
        source: &impl Sites,
        blocks: &[Range<usize>],
        sums: &mut [Sums],
        until: u32,
        span: Span,
    ) -> Result<(), BakeError> {
        let (total, most) = (sums.len() as f32, BATCH_BLOCKS * BLOCK);
        let mut buffer: Vec<Site> = bytemuck::zeroed_vec(sums.len().min(most));
        let batches = blocks.chunks(BATCH_BLOCKS).zip(sums.chunks_mut(most));
        for (index, (blocks, sums)) in batches.enumerate() {
            let sites = &mut buffer[..sums.len()];
            let pieces = blocks.iter().zip(sites.chunks_mut(BLOCK));
            self.control.each(pieces, |(block, sites)| {
                source.write(block.clone(), sites);
                let salt = self.seed.wrapping_mul(0x9e37_79b9);
                sites.iter_mut().for_each(|site| site.seed ^= salt);
            })?;
            let first = index * most;
            let span = span.part(first as f32 / total, (first + sums.len()) as f32 / total);
            let progress = |fraction| self.control.advance(span.at(fraction));
            self.tracer.gather(sites, sums, until, &progress)?;
        }
        Ok(())
    }
}

/// A seed for a site, which has nothing in common with that of the next.
pub(crate) fn scatter(index: u64) -> u32 {
    let mixed = index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

/// Whether a point is inside a solid, given the share of its rays that met a back.
///
/// That share alone misleads both ways: solids that overlap show each other their fronts, and an
/// awning shows its back to the open air. So unless it is plain, rays all round count the walls.
pub(crate) fn is_buried(tracer: &Tracer, point: Vec3, up: Vec3, backs: f32) -> bool {
    const TURNS: [f32; 6] = [0.3, 1.35, 2.4, 3.45, 4.5, 5.55];
    if !(0.02..=0.9).contains(&backs) {
        return backs > 0.9;
    }
    let (right, ahead) = up.normalize().any_orthonormal_pair();
    let stays_outside = |turn: &&f32| {
        let direction = (right * turn.cos() + ahead * turn.sin() + up * 0.3).normalize();
        let (mut origin, mut depth) = (point, 0);
        for _ in 0..6 {
            let Some(struck) = tracer.cast(origin, direction, f32::MAX) else {
                break;
            };
            depth += if struck.back { -1 } else { 1 };
            if depth < 0 {
                return false;
            }
            origin += direction * struck.distance;
            origin += direction * tracer.lift(origin);
        }
        true
    };
    TURNS.iter().filter(stays_outside).nth(1).is_none()
}
