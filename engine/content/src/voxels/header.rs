//! The start of a container: where it came from, its palette, its grids and its regions.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::chunk::REGION_SIDE;
use super::{Chunk, Finish};
use crate::{VoxelLighting, limits};

const MAGIC: &[u8; 8] = b"DHVOXELS";
const VERSION: u32 = 1;
/// The magic, the version, and the header's length and hash.
pub(super) const PREAMBLE: usize = 8 + 4 + 8 + 32;
/// One line of a region's index.
pub(super) const LISTING_BYTES: usize = 16;

/// The program that a container's cells were made in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Platform {
    /// One that wrote the container itself.
    #[default]
    Own,
    /// MagicaVoxel.
    MagicaVoxel,
    /// Minecraft.
    Minecraft,
}

impl Platform {
    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Own => "DigitalHeaven",
            Self::MagicaVoxel => "MagicaVoxel",
            Self::Minecraft => "Minecraft",
        }
    }
}

/// Where a container came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The program.
    pub platform: Platform,
    /// The kind of file.
    pub format: String,
    /// Whatever else is known, each under its label.
    pub facts: Vec<(String, String)>,
    /// The source's regions that were too damaged to import.
    pub skipped_regions: u32,
    /// The damaged chunks of its other regions.
    pub skipped_chunks: u32,
}

/// How a block looks, where the container says so itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Paint {
    /// sRGB, and the opacity of a clear finish.
    pub color: [u8; 4],
    /// Its kind of surface.
    pub finish: Finish,
    /// How much of its colour it gives off, in sixteenths.
    pub glow: u8,
}

/// One entry of the palette.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Block {
    /// Such as `minecraft:oak_stairs`.
    pub id: String,
    /// Such as `facing=north,half=top`.
    pub state: String,
    /// Without one, the built-in table gives it a look by its id and its state.
    pub paint: Option<Paint>,
}

/// Some cells that are shown or hidden together. Grids may overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// No other grid has it.
    pub name: String,
    /// Whether it is hidden until a volume shows it.
    pub hidden: bool,
    /// The lowest and the highest corner of its filled cells.
    pub extent: [IVec3; 2],
}

/// All of a container but its chunks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// Where it came from.
    pub source: Source,
    /// Metres along the side of a cell.
    pub cell: f32,
    /// Whether its stored light is to be used by default. Without a word, its platform decides.
    pub uses_stored_light: Option<bool>,
    /// The blocks. A cell counts them from 1.
    pub palette: Vec<Block>,
    /// The grids.
    pub grids: Vec<Grid>,
    /// They follow the header back to back, in this order.
    pub(super) regions: Vec<Region>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Region {
    pub(super) grid: u32,
    pub(super) at: IVec3,
    pub(super) chunks: u16,
    /// Of its index and its chunks.
    pub(super) bytes: u32,
    /// Of its index.
    pub(super) checksum: u32,
}

/// What a region's index says of a chunk.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub(super) place: u16,
    /// Of its filled cells, from its own corner.
    pub(super) extent: [[u8; 3]; 2],
    pub(super) bytes: u32,
    pub(super) checksum: u32,
}

impl Listing {
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.place.to_le_bytes());
        out.extend(self.extent.as_flattened());
        out.extend(self.bytes.to_le_bytes());
        out.extend(self.checksum.to_le_bytes());
    }

    pub(super) fn read(line: &[u8; LISTING_BYTES]) -> Self {
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| line[at + byte]));
        Self {
            place: u16::from_le_bytes([line[0], line[1]]),
            extent: [2, 5].map(|at| [0, 1, 2].map(|axis| line[at + axis])),
            bytes: word(8),
            checksum: word(12),
        }
    }
}

pub(super) fn checksum(bytes: &[u8]) -> u32 {
    let hash = blake3::hash(bytes);
    u32::from_le_bytes([0, 1, 2, 3].map(|byte| hash.as_bytes()[byte]))
}

pub(super) fn damaged(how: &str) -> String {
    format!("it is damaged: {how}; import it again")
}

impl Header {
    /// How many regions are stored.
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// What [`VoxelLighting::Default`] stands for.
    pub fn lighting(&self) -> VoxelLighting {
        let by_platform = self.source.platform == Platform::Minecraft;
        match self.uses_stored_light.unwrap_or(by_platform) {
            true => VoxelLighting::Hybrid,
            false => VoxelLighting::Engine,
        }
    }

    pub(super) fn write(&self) -> Vec<u8> {
        let body = postcard::to_stdvec(self).expect("postcard writes every type of a header");
        let (length, hash) = ((body.len() as u64).to_le_bytes(), blake3::hash(&body));
        let version = VERSION.to_le_bytes();
        [&MAGIC[..], &version, &length, hash.as_bytes(), &body].concat()
    }

    /// The header of a file of `length` bytes, and where its regions start.
    pub(super) fn read(
        length: u64,
        read: impl Fn(u64, usize) -> Option<Vec<u8>>,
    ) -> Result<(Self, u64), String> {
        let short = || damaged("it is cut short");
        let preamble = read(0, PREAMBLE.min(length as usize)).ok_or_else(short)?;
        let rest = (preamble.strip_prefix(MAGIC)).ok_or("it is not a .dh-vox file")?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(format!(
                "its format is version {version}, and this program reads {VERSION}"
            ));
        }
        let (bytes, hash) = rest.split_first_chunk().ok_or_else(short)?;
        let bytes = u64::from_le_bytes(*bytes);
        if bytes > limits::VOXEL_HEADER_BYTES {
            return Err(damaged("its header is too large"));
        }
        let body = read(PREAMBLE as u64, bytes as usize).ok_or_else(short)?;
        if blake3::hash(&body).as_bytes() != hash {
            return Err(damaged("its header fails its checksum"));
        }
        let header = postcard::from_bytes(&body).ok().filter(Self::is_sound);
        let header = header.ok_or_else(|| damaged("its header makes no sense"))?;
        let start = PREAMBLE as u64 + bytes;
        let regions = header.regions.iter().map(|it| u64::from(it.bytes));
        match start + regions.sum::<u64>() {
            end if end == length => Ok((header, start)),
            end => Err(damaged(&format!("it has {length} bytes of {end}"))),
        }
    }

    fn is_sound(&self) -> bool {
        let is_within =
            |at: IVec3, most: i32| at.clamp(IVec3::splat(-most), IVec3::splat(most)) == at;
        let is_sound_grid = |&Grid { extent, .. }: &Grid| {
            extent.iter().all(|&it| is_within(it, limits::VOXEL_REACH))
                && extent[0].cmple(extent[1]).all()
        };
        let is_sound_region = |it: &Region| {
            (it.grid as usize) < self.grids.len()
                && is_within(it.at, limits::VOXEL_REACH / (REGION_SIDE * Chunk::SIDE))
                && i32::from(it.chunks) <= REGION_SIDE.pow(3)
                && usize::from(it.chunks) * LISTING_BYTES <= it.bytes as usize
        };
        (1e-3..=1e3).contains(&self.cell)
            && self.palette.len() <= limits::VOXEL_BLOCKS
            && self.grids.len() <= limits::VOXEL_GRIDS
            && self.grids.iter().all(is_sound_grid)
            && self.regions.iter().all(is_sound_region)
            && (self.regions).is_sorted_by(|one, next| one.key() < next.key())
    }
}

impl Region {
    pub(super) fn key(&self) -> (u32, [i32; 3]) {
        (self.grid, self.at.into())
    }
}
