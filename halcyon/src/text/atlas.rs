//! The picture that holds rasterised glyphs: it grows within a frame and evicts between frames.

use std::sync::atomic::{AtomicU64, Ordering};

use etagere::{BucketedAtlasAllocator, size2};

const FIRST_SIZE: u32 = 512;
const BUDGET_SIZE: u32 = 2048;
/// The largest texture that every wgpu adapter with default limits takes.
const LARGEST_SIZE: u32 = 8192;
const TEXEL_BYTES: usize = 4;

/// A square sRGB picture with straight alpha. A plain glyph is white, with its coverage in alpha.
pub struct Atlas {
    size: u32,
    pixels: Vec<u8>,
    allocator: BucketedAtlasAllocator,
    written: Vec<TexelRegion>,
    generation: u64,
    budget: u32,
    just_evicted: bool,
    overflowed: bool,
}

/// A state of an atlas, which a backend keeps to learn what it has yet to upload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AtlasRevision {
    generation: u64,
    size: u32,
    written: usize,
}

/// A rectangle of the atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelRegion {
    /// The first column and row.
    pub min: [u32; 2],
    /// One past the last column and row.
    pub max: [u32; 2],
}

impl Atlas {
    /// The width and height in texels.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// RGBA bytes, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// A number that rises when glyphs are evicted. Quads from an earlier generation are stale.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The present state, to pass to [`Atlas::changes_since`] later.
    pub fn revision(&self) -> AtlasRevision {
        AtlasRevision {
            generation: self.generation,
            size: self.size,
            written: self.written.len(),
        }
    }

    /// The region that differs from `revision`. It is the whole atlas after growth or eviction.
    pub fn changes_since(&self, revision: AtlasRevision) -> Option<TexelRegion> {
        if (revision.generation, revision.size) != (self.generation, self.size) {
            return Some(TexelRegion {
                min: [0; 2],
                max: [self.size; 2],
            });
        }
        let fresh = self.written.get(revision.written..)?;
        fresh.iter().copied().reduce(|a, b| TexelRegion {
            min: [a.min[0].min(b.min[0]), a.min[1].min(b.min[1])],
            max: [a.max[0].max(b.max[0]), a.max[1].max(b.max[1])],
        })
    }

    /// Stores a picture and returns its corner, or `None` if even the largest atlas is full.
    pub(super) fn insert(
        &mut self,
        [width, height]: [u32; 2],
        mut texels: impl Iterator<Item = [u8; 4]>,
    ) -> Option<[u32; 2]> {
        // One clear texel between neighbours keeps a filtering backend from bleeding.
        let padded = size2(width as i32 + 1, height as i32 + 1);
        let corner = loop {
            if let Some(allocation) = self.allocator.allocate(padded) {
                break allocation.rectangle.min;
            }
            if self.size == LARGEST_SIZE {
                self.overflowed = true;
                return None;
            }
            self.grow();
        };
        let [left, top] = [corner.x as u32, corner.y as u32];
        for row in top..top + height {
            let start = (row * self.size + left) as usize * TEXEL_BYTES;
            let row = &mut self.pixels[start..start + width as usize * TEXEL_BYTES];
            for (slot, texel) in row.chunks_exact_mut(TEXEL_BYTES).zip(&mut texels) {
                slot.copy_from_slice(&texel);
            }
        }
        self.written.push(TexelRegion {
            min: [left, top],
            max: [left + width, top + height],
        });
        Some([left, top])
    }

    /// Starts afresh if the atlas outgrew its budget, and says whether it did.
    pub(super) fn evict_if_over_budget(&mut self) -> bool {
        if std::mem::take(&mut self.just_evicted) {
            // One frame alone needed this much, so evicting again would only repeat its work.
            self.budget = self.budget.max(self.size);
            self.overflowed = false;
        }
        if self.size <= self.budget && !self.overflowed {
            return false;
        }
        *self = Self {
            just_evicted: true,
            ..Self::default()
        };
        true
    }

    fn grow(&mut self) {
        let old_row = self.size as usize * TEXEL_BYTES;
        self.size *= 2;
        let mut pixels = vec![0; self.pixels.len() * 4];
        let rows = pixels.chunks_exact_mut(old_row * 2);
        for (row, old) in rows.zip(self.pixels.chunks_exact(old_row)) {
            row[..old_row].copy_from_slice(old);
        }
        self.pixels = pixels;
        self.allocator
            .grow(size2(self.size as i32, self.size as i32));
    }
}

impl Default for Atlas {
    fn default() -> Self {
        // Generations are unique in the process, so a backend also notices a different atlas.
        static NEXT_GENERATION: AtomicU64 = AtomicU64::new(1);
        Self {
            size: FIRST_SIZE,
            pixels: vec![0; (FIRST_SIZE * FIRST_SIZE) as usize * TEXEL_BYTES],
            allocator: BucketedAtlasAllocator::new(size2(FIRST_SIZE as i32, FIRST_SIZE as i32)),
            written: Vec::new(),
            generation: NEXT_GENERATION.fetch_add(1, Ordering::Relaxed),
            budget: BUDGET_SIZE,
            just_evicted: false,
            overflowed: false,
        }
    }
}
