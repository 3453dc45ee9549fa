//! Makes a container from chunks, each of which is compressed as it comes.

use std::collections::BTreeMap;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::header::{LISTING_BYTES, Listing, Region, checksum};
use super::{Block, Chunk, ChunkAddress, Grid, Header, Source};
use crate::limits;

type Packed = BTreeMap<u16, (Listing, Vec<u8>)>;

/// Makes a container. The same calls give the same bytes.
pub struct Writer {
    /// Its palette and its grids belong to [`Self::block`] and [`Self::grid`].
    pub header: Header,
    blocks: FxHashMap<Block, u16>,
    names: FxHashSet<String>,
    regions: BTreeMap<(u32, [i32; 3]), Packed>,
    bytes: u64,
}

impl Writer {
    /// An empty container, whose cells are `cell` metres wide.
    pub fn new(source: Source, cell: f32) -> Self {
        Self {
            header: Header {
                source,
                cell,
                ..Header::default()
            },
            blocks: FxHashMap::default(),
            names: FxHashSet::default(),
            regions: BTreeMap::new(),
            bytes: 0,
        }
    }

    /// What a cell holds to hold this block.
    pub fn block(&mut self, block: &Block) -> Result<u16, String> {
        if let Some(&known) = self.blocks.get(block) {
            return Ok(known);
        }
        let palette = &mut self.header.palette;
        if palette.len() == limits::VOXEL_BLOCKS {
            return Err(too_many(limits::VOXEL_BLOCKS, "kinds of block"));
        }
        palette.push(block.clone());
        self.blocks.insert(block.clone(), palette.len() as u16);
        Ok(palette.len() as u16)
    }

    /// Adds a grid, and gives its index. A name that is taken gets a number.
    pub fn grid(&mut self, name: &str, hidden: bool) -> Result<u32, String> {
        if self.header.grids.len() == limits::VOXEL_GRIDS {
            return Err(too_many(limits::VOXEL_GRIDS, "grids"));
        }
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut names = std::iter::once(name.to_owned()).chain(numbered);
        let name = names.find(|it| !self.names.contains(it));
        let name = name.expect("some number is free");
        self.names.insert(name.clone());
        self.header.grids.push(Grid {
            name,
            hidden,
            extent: [IVec3::ZERO; 2],
        });
        Ok(self.header.grids.len() as u32 - 1)
    }

    /// Stores a chunk, unless it is empty.
    ///
    /// # Panics
    ///
    /// If its grid has not been added.
    pub fn add(&mut self, address: ChunkAddress, chunk: &Chunk) -> Result<(), String> {
        let Some(extent) = chunk.extent() else {
            return Ok(());
        };
        let most = IVec3::splat(limits::VOXEL_REACH / Chunk::SIDE);
        if address.at.clamp(-most, most - 1) != address.at {
            let most = limits::VOXEL_REACH;
            return Err(format!("it has cells more than {most} from its origin"));
        }
        let [low, high] = extent.map(|corner| address.at * Chunk::SIDE + corner);
        let whole = &mut self.header.grids[address.grid as usize].extent;
        *whole = match whole[0] == whole[1] {
            true => [low, high],
            false => [whole[0].min(low), whole[1].max(high)],
        };
        let (packed, (region, place)) = (chunk.pack(), address.split());
        self.bytes += (packed.len() + LISTING_BYTES) as u64;
        if self.bytes + limits::VOXEL_HEADER_BYTES > limits::VOXEL_FILE_BYTES {
            let most = limits::VOXEL_FILE_BYTES >> 30;
            return Err(format!(
                "its container would be larger than {most} GiB; import a part of it"
            ));
        }
        let listing = Listing {
            place,
            extent: extent.map(|corner| corner.to_array().map(|it| it as u8)),
            bytes: packed.len() as u32,
            checksum: checksum(&packed),
        };
        let region = self.regions.entry((address.grid, region.into()));
        region.or_default().insert(place, (listing, packed));
        Ok(())
    }

    /// Stores all the cells of a grid, in any order.
    pub fn add_cells(
        &mut self,
        grid: u32,
        cells: impl IntoIterator<Item = (IVec3, u16)>,
    ) -> Result<(), String> {
        let mut chunks = FxHashMap::<IVec3, Chunk>::default();
        for (cell, block) in cells {
            let at = cell.div_euclid(IVec3::splat(Chunk::SIDE));
            chunks.entry(at).or_default().set(cell, block);
        }
        (chunks.into_iter()).try_for_each(|(at, chunk)| self.add(ChunkAddress { grid, at }, &chunk))
    }

    /// Whether no cell is filled.
    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    /// The bytes of the file.
    pub fn finish(mut self) -> Vec<u8> {
        let index_of = |chunks: &Packed| {
            let mut index = Vec::new();
            chunks.values().for_each(|it| it.0.write(&mut index));
            index
        };
        for (&(grid, at), chunks) in &self.regions {
            let index = index_of(chunks);
            self.header.regions.push(Region {
                grid,
                at: at.into(),
                chunks: chunks.len() as u16,
                bytes: index.len() as u32 + chunks.values().map(|it| it.0.bytes).sum::<u32>(),
                checksum: checksum(&index),
            });
        }
        let mut bytes = self.header.write();
        for chunks in self.regions.into_values() {
            bytes.extend(index_of(&chunks));
            chunks.into_values().for_each(|it| bytes.extend(it.1));
        }
        bytes
    }
}

fn too_many(most: usize, what: &str) -> String {
    format!("it has more than {most} {what}, the most that a container may")
}
