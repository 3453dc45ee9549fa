//! Hands any number of sites to the tracer, a batch at a time.

use std::ops::Range;

use dh_content::ObjectId;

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
    pub(crate) tracer: Tracer,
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
