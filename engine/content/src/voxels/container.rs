//! An opened container, which reads a chunk when it is asked for and keeps only the latest.

use std::fmt::{self, Debug, Formatter};
use std::hash::Hash;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use dh_geometry::Aabb;
use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk::REGION_SIDE;
use super::header::{LISTING_BYTES, Listing, checksum};
use super::looks::Looks;
use super::{Chunk, ChunkAddress, Header, Look};
use crate::pallet::Stored;

/// Up to twice as many are kept.
const RECENT_CHUNKS: usize = 64;
const RECENT_INDEXES: usize = 128;

/// A region's chunks by place, each with its offset in the file.
type Index = [(Listing, u64)];

/// An opened `.dh-vox`. A damaged region or chunk reads as empty.
pub struct Container {
    /// All but its chunks.
    pub header: Header,
    pub(super) looks: Looks,
    serial: u64,
    stored: Arc<Stored>,
    /// Of each region.
    offsets: Vec<u64>,
    indexes: Recent<usize, Option<Arc<Index>>>,
    chunks: Recent<ChunkAddress, Option<Arc<Chunk>>>,
    census: OnceLock<Census>,
    is_counting: AtomicBool,
}

/// What a reading of every chunk finds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// The filled cells of all grids.
    pub voxels: u64,
    /// The chunks that could be read.
    pub chunks: u64,
    /// The regions whose index could not.
    pub damaged_regions: u32,
    /// The chunks of the other regions that could not.
    pub damaged_chunks: u32,
    /// How many cells hold each entry of the palette.
    pub cells: Vec<u64>,
    /// How many different ids the palette has.
    pub distinct_blocks: usize,
    /// An entry of the palette for each id that is drawn as a stand-in, with that id's cells. Most first.
    pub problems: Vec<(usize, u64)>,
    /// The same for the doors, trapdoors, gates and buttons, where a door counts once.
    pub placements: Vec<(usize, u64)>,
}

impl Container {
    /// Opens one that is in memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        Self::open(Stored::new(bytes))
    }

    pub(crate) fn open(stored: Arc<Stored>) -> Result<Self, String> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (header, mut end) = Header::read(stored.length(), |at, bytes| stored.part(at, bytes))?;
        let offsets = header.regions.iter().map(|region| {
            end += u64::from(region.bytes);
            end - u64::from(region.bytes)
        });
        Ok(Self {
            offsets: offsets.collect(),
            looks: Looks::of(&header.palette),
            header,
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            stored,
            indexes: Recent::new(RECENT_INDEXES),
            chunks: Recent::new(RECENT_CHUNKS),
            census: OnceLock::new(),
            is_counting: AtomicBool::new(false),
        })
    }

    /// A number that no other container of this process has.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// The length of its file.
    pub fn file_bytes(&self) -> u64 {
        self.stored.length()
    }

    /// The memory that its regions and chunks take now, the file included if that is held whole.
    pub fn held_bytes(&self) -> u64 {
        let listed = |index: &Option<Arc<Index>>| index.as_deref().map_or(0, size_of_val);
        let table = size_of_val(&*self.header.regions) + size_of_val(&*self.offsets);
        let recent = self.indexes.sum(listed) + self.chunks.sum(|_| Chunk::BYTES);
        (table + recent) as u64 + self.stored.held_bytes()
    }

    /// How an entry of the palette is drawn.
    pub fn look(&self, entry: usize) -> &Look {
        self.looks.get(entry as u16 + 1)
    }

    /// A chunk, unless it is empty or damaged.
    pub fn chunk(&self, address: ChunkAddress) -> Option<Arc<Chunk>> {
        let (region, place) = address.split();
        let index = self.index(self.region(address.grid, region)?)?;
        let found = index.binary_search_by_key(&place, |it| it.0.place).ok()?;
        (self.chunks).get(address, || self.read_chunk(&index[found]).map(Arc::new))
    }

    /// Visits each chunk whose box `accepts` takes, in the grids that `is_shown`. Boxes are in metres.
    /// `accepts` is asked of whole regions first.
    pub fn each_chunk(
        &self,
        is_shown: impl Fn(usize) -> bool,
        accepts: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(ChunkAddress, &Aabb),
    ) {
        const SPAN: i32 = REGION_SIDE * Chunk::SIDE;
        for (number, region) in self.header.regions.iter().enumerate() {
            let [low, high] = self.header.grids[region.grid as usize].extent;
            let extent = [low.max(region.at * SPAN), high.min((region.at + 1) * SPAN)];
            if !is_shown(region.grid as usize) || !accepts(&self.metres(extent)) {
                continue;
            }
            for (listing, _) in self.index(number).as_deref().unwrap_or_default() {
                let address = ChunkAddress::joined(region.grid, region.at, listing.place);
                let corner =
                    |it: [u8; 3]| address.at * Chunk::SIDE + IVec3::from(it.map(i32::from));
                let bounds = self.metres(listing.extent.map(corner));
                if accepts(&bounds) {
                    visit(address, &bounds);
                }
            }
        }
    }

    /// The box between two corners of cells.
    pub fn metres(&self, extent: [IVec3; 2]) -> Aabb {
        let [low, high] = extent.map(|corner| corner.as_vec3() * self.header.cell);
        Aabb::new(low, high)
    }

    /// Reads every chunk, the first time.
    pub fn census(&self) -> &Census {
        self.census.get_or_init(|| self.count())
    }

    /// The census if it is ready. The first call starts it, on a thread of its own.
    pub fn census_so_far(self: &Arc<Self>) -> Option<&Census> {
        if self.census.get().is_none() && !self.is_counting.swap(true, Ordering::Relaxed) {
            let container = self.clone();
            let thread = std::thread::Builder::new().name("voxel census".into());
            let started = thread.spawn(move || _ = container.census());
            self.is_counting.store(started.is_ok(), Ordering::Relaxed);
        }
        self.census.get()
    }

    pub(super) fn region(&self, grid: u32, at: IVec3) -> Option<usize> {
        let regions = &self.header.regions;
        (regions.binary_search_by_key(&(grid, at.into()), |it| it.key())).ok()
    }

    fn index(&self, region: usize) -> Option<Arc<Index>> {
        self.indexes.get(region, || self.read_index(region))
    }

    fn read_index(&self, number: usize) -> Option<Arc<Index>> {
        let (region, start) = (&self.header.regions[number], self.offsets[number]);
        let bytes = (self.stored).part(start, usize::from(region.chunks) * LISTING_BYTES)?;
        let mut end = start + bytes.len() as u64;
        let lines = bytes.as_chunks().0.iter().map(Listing::read);
        let placed = lines.map(|listing| {
            end += u64::from(listing.bytes);
            (listing, end - u64::from(listing.bytes))
        });
        let index: Arc<Index> = placed.collect();
        let is_sound = checksum(&bytes) == region.checksum
            && end == start + u64::from(region.bytes)
            && index.is_sorted_by(|one, next| one.0.place < next.0.place)
            && index
                .iter()
                .all(|it| i32::from(it.0.place) < REGION_SIDE.pow(3));
        is_sound.then_some(index)
    }

    fn read_chunk(&self, (listing, offset): &(Listing, u64)) -> Option<Chunk> {
        let bytes = Some(listing.bytes as usize).filter(|&it| it <= 2 * Chunk::BYTES)?;
        let packed = self.stored.part(*offset, bytes)?;
        (checksum(&packed) == listing.checksum).then(|| Chunk::unpack(&packed))?
    }

    fn count(&self) -> Census {
        let palette = &self.header.palette;
        let (mut census, mut cells) = (Census::default(), vec![0_u64; 1 << 16]);
        for region in 0..self.offsets.len() {
            let index = self.read_index(region);
            census.damaged_regions += u32::from(index.is_none());
            for listed in index.as_deref().unwrap_or_default() {
                let Some(chunk) = self.read_chunk(listed) else {
                    census.damaged_chunks += 1;
                    continue;
                };
                census.chunks += 1;
                chunk.blocks().for_each(|it| cells[usize::from(it)] += 1);
            }
        }
        census.cells = cells[1..=palette.len()].to_vec();
        census.voxels = census.cells.iter().sum();
        census.distinct_blocks = FxHashSet::from_iter(palette.iter().map(|it| &it.id)).len();
        let by_id = |counts: fn(&Look) -> bool| {
            let mut totals = FxHashMap::<&str, (usize, u64)>::default();
            for (entry, &cells) in census.cells.iter().enumerate() {
                if cells > 0 && counts(self.look(entry)) {
                    totals.entry(&palette[entry].id).or_insert((entry, 0)).1 += cells;
                }
            }
            let mut totals = Vec::from_iter(totals.into_values());
            totals.sort_unstable_by_key(|&(entry, cells)| (std::cmp::Reverse(cells), entry));
            totals
        };
        let lists = (
            by_id(|look| look.problem.is_some()),
            by_id(|look| look.is_placement),
        );
        (census.problems, census.placements) = lists;
        census
    }
}

impl Debug for Container {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        (out.debug_struct("Container").field("serial", &self.serial)).finish_non_exhaustive()
    }
}

/// What was asked for lately, in two generations. When the newer is full, the older goes.
struct Recent<Key, Kept> {
    generations: Mutex<[FxHashMap<Key, Kept>; 2]>,
    most: usize,
}

impl<Key: Hash + Eq, Kept: Clone> Recent<Key, Kept> {
    fn new(most: usize) -> Self {
        let generations = Mutex::default();
        Self { generations, most }
    }

    fn get(&self, key: Key, read: impl FnOnce() -> Kept) -> Kept {
        let lock = || (self.generations.lock()).unwrap_or_else(PoisonError::into_inner);
        let older = {
            let [newer, older] = &mut *lock();
            match newer.get(&key) {
                Some(kept) => return kept.clone(),
                None => older.remove(&key),
            }
        };
        // Reading holds no lock, so several threads can at once.
        let kept = older.unwrap_or_else(read);
        let [newer, older] = &mut *lock();
        if newer.len() >= self.most {
            std::mem::swap(newer, older);
            newer.clear();
        }
        newer.insert(key, kept.clone());
        kept
    }

    fn sum(&self, size: impl Fn(&Kept) -> usize) -> usize {
        let generations = (self.generations.lock()).unwrap_or_else(PoisonError::into_inner);
        let kept = generations.iter().flat_map(FxHashMap::values);
        kept.map(size).sum()
    }
}
