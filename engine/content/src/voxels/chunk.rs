//! A cube of cells, and where it lies in its grid and its region.

use glam::IVec3;

const CELLS: usize = 1 << 15;
/// Chunks along the side of a region.
pub(super) const REGION_SIDE: i32 = 8;
/// Stored light is flipped by this, so that the open sky is zero.
const OPEN_SKY: u8 = 0xf0;

/// Which chunk of a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkAddress {
    /// The index of its grid.
    pub grid: u32,
    /// Its lowest cell, divided by [`Chunk::SIDE`].
    pub at: IVec3,
}

impl ChunkAddress {
    /// Its region, and its place in that.
    pub(super) fn split(self) -> (IVec3, u16) {
        let side = IVec3::splat(REGION_SIDE);
        let within = self.at.rem_euclid(side);
        let place = within.x + REGION_SIDE * (within.z + REGION_SIDE * within.y);
        (self.at.div_euclid(side), place as u16)
    }

    pub(super) fn joined(grid: u32, region: IVec3, place: u16) -> Self {
        let [x, z, y] = [0, 3, 6].map(|shift| i32::from(place >> shift) % REGION_SIDE);
        let at = region * REGION_SIDE + IVec3::new(x, y, z);
        Self { grid, at }
    }
}

/// A cube of cells. Each holds a block, counted from 1 in the palette, and the light that is in it.
#[derive(Clone)]
pub struct Chunk {
    /// The blocks' low bytes, the light, and the blocks' high bytes.
    planes: Vec<u8>,
}

impl Default for Chunk {
    /// Empty, under the open sky.
    fn default() -> Self {
        let planes = vec![0; Self::BYTES];
        Self { planes }
    }
}

impl Chunk {
    /// Cells along each side.
    pub const SIDE: i32 = 32;
    pub(super) const BYTES: usize = 3 * CELLS;

    /// Fills a cell, or with 0 empties it. Coordinates wrap, so a grid's own will do.
    pub fn set(&mut self, cell: IVec3, block: u16) {
        let at = Self::index(cell);
        [self.planes[at], self.planes[2 * CELLS + at]] = block.to_le_bytes();
    }

    /// States how much of the sky's light is in a cell, and how much of glowing blocks', from 0 to 15.
    pub fn set_light(&mut self, cell: IVec3, sky: u8, glow: u8) {
        self.planes[CELLS + Self::index(cell)] = (sky.min(15) << 4 | glow.min(15)) ^ OPEN_SKY;
    }

    /// The block in a cell.
    pub fn get(&self, cell: IVec3) -> u16 {
        self.block(Self::index(cell))
    }

    pub(super) fn index(cell: IVec3) -> usize {
        (cell.x & 31 | (cell.z & 31) << 5 | (cell.y & 31) << 10) as usize
    }

    pub(super) fn block(&self, index: usize) -> u16 {
        self.planes[index] as u16 | (self.planes[2 * CELLS + index] as u16) << 8
    }

    /// The sky's in the high four bits.
    pub(super) fn light(&self, index: usize) -> u8 {
        self.planes[CELLS + index] ^ OPEN_SKY
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = u16> {
        (0..CELLS).map(|index| self.block(index))
    }

    /// The lowest and the highest corner of what is filled, if anything is.
    pub(super) fn extent(&self) -> Option<[IVec3; 2]> {
        const EMPTY_ROW: [u8; 32] = [0; 32];
        let mut extent = [IVec3::MAX, IVec3::MIN];
        for row in 0..CELLS / 32 {
            let is_empty = |plane| self.planes[plane * CELLS + row * 32..][..32] == EMPTY_ROW;
            if is_empty(0) && is_empty(2) {
                continue;
            }
            let filled = |x: &usize| self.block(row * 32 + x) != 0;
            let (first, last) = ((0..32).find(filled)?, (0..32).rfind(filled)?);
            let cell = |x: usize| IVec3::new(x as i32, row as i32 / 32, row as i32 % 32);
            extent = [extent[0].min(cell(first)), extent[1].max(cell(last) + 1)];
        }
        (extent[0] != IVec3::MAX).then_some(extent)
    }

    /// Planes at the end that hold only zeros are left out.
    pub(super) fn pack(&self) -> Vec<u8> {
        static BLANK: [u8; CELLS] = [0; CELLS];
        let last = self.planes.chunks(CELLS).rposition(|plane| plane != BLANK);
        lz4_flex::block::compress(&self.planes[..(last.unwrap_or(0) + 1) * CELLS])
    }

    pub(super) fn unpack(packed: &[u8]) -> Option<Self> {
        let mut planes = lz4_flex::block::decompress(packed, Self::BYTES).ok()?;
        planes.resize(Self::BYTES, 0);
        Some(Self { planes })
    }
}
