//! An opened pallet, whose entries are checked and decoded when they are asked for.

use std::fmt::{self, Debug, Formatter};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::entry::decode;
use super::stored::Stored;
use super::table::{Row, Table, damaged};
use crate::voxels::Container;
use crate::{
    Asset, AssetKind, Barcode, Digest, Entry, LoadError, PalletHeader, PictureUse, SourceFile,
};

/// A compiled pallet. Clones share its bytes.
#[derive(Clone)]
pub struct Pallet(Arc<Contents>);

struct Contents {
    table: Table,
    /// Each row's bytes.
    stored: Vec<Arc<Stored>>,
    /// The rows that were made from each input.
    made: OnceLock<FxHashMap<Digest, Vec<usize>>>,
}

impl Pallet {
    pub(super) fn new(table: Table, stored: Vec<Arc<Stored>>) -> Self {
        let made = OnceLock::new();
        Self(Arc::new(Contents {
            table,
            stored,
            made,
        }))
    }

    /// What it says of itself.
    pub fn header(&self) -> &PalletHeader {
        &self.0.table.header
    }

    /// The name before the colon in its barcodes.
    pub fn id(&self) -> &str {
        &self.header().id
    }

    /// The pallets that it refers to.
    pub fn dependencies(&self) -> &[String] {
        &self.header().dependencies
    }

    /// The files that it was built from, by path.
    pub fn sources(&self) -> &[SourceFile] {
        &self.header().sources
    }

    /// Whether `other` has the same header and entries, all of them undamaged.
    pub fn is_matched_by(&self, other: &Self) -> bool {
        self.table() == other.table() && other.verify().is_ok()
    }

    /// The path and kind of every entry, by path.
    pub fn entries(&self) -> impl Iterator<Item = (&str, AssetKind)> {
        self.rows().iter().map(|row| (row.path.as_str(), row.kind))
    }

    /// The path of every entry, and how many bytes it weighed going in.
    pub fn sizes(&self) -> impl Iterator<Item = (&str, u64)> {
        (self.rows().iter()).map(|row| (row.path.as_str(), row.plain_length))
    }

    /// What the entry at `path` holds.
    pub fn kind(&self, path: &str) -> Option<AssetKind> {
        Some(self.rows()[self.index(path)?].kind)
    }

    /// Whether an entry has exactly this path. Elsewhere, a picture's path finds its textures.
    pub fn holds(&self, path: &str) -> bool {
        (self.index(path)).is_some_and(|index| self.rows()[index].path == path)
    }

    /// The entry at `path`, for another pallet; `None` if there is none or it is damaged.
    pub fn entry(&self, path: &str) -> Option<Entry> {
        self.entry_at(self.index(path)?)
    }

    /// A hash that is equal when the entry's content is.
    pub fn fingerprint(&self, path: &str) -> Option<Digest> {
        Some(self.rows()[self.index(path)?].hash)
    }

    /// Checks and decodes the entry at `path`.
    pub fn decode(&self, path: &str) -> Result<Asset, LoadError> {
        let barcode = || Barcode::new(self.id(), path);
        let index = self
            .index(path)
            .ok_or_else(|| LoadError::Missing(barcode()))?;
        let asset = self
            .stored(index)
            .and_then(|stored| decode(&self.rows()[index], stored.bytes()?));
        asset.map_err(|cause| LoadError::Damaged(barcode(), cause))
    }

    /// Opens the voxel container at `path`. It has checksums of its own, so no more of it is read.
    pub(super) fn voxels(&self, path: &str) -> Option<Result<Container, String>> {
        let index = self.index(path)?;
        let is_voxels = self.rows()[index].kind == AssetKind::Voxels;
        is_voxels.then(|| Container::open(self.0.stored[index].clone()))
    }

    /// The same pallet, with nothing left in the cache for a later Build to remove.
    pub fn detached(&self) -> Result<Self, String> {
        let stored = self
            .0
            .stored
            .iter()
            .map(|stored| match stored.is_left_in_cache() {
                true => Ok(Stored::new(stored.bytes()?.to_vec())),
                false => Ok(stored.clone()),
            });
        let table = Table {
            header: self.header().clone(),
            rows: self.rows().to_vec(),
        };
        Ok(Self::new(table, stored.collect::<Result<_, String>>()?))
    }

    /// Checks every entry against its checksum.
    pub fn verify(&self) -> Result<(), LoadError> {
        self.rows().iter().enumerate().try_for_each(|(index, row)| {
            let blame = |cause| LoadError::Damaged(Barcode::new(self.id(), &row.path), cause);
            self.stored(index).map(drop).map_err(blame)
        })
    }

    /// Every entry made from `input`, for a newer pallet; `None` if there is none or one is damaged.
    pub fn reuse(&self, input: &Digest) -> Option<Vec<Entry>> {
        let made = self.0.made.get_or_init(|| {
            let mut made = FxHashMap::<_, Vec<_>>::default();
            for (index, row) in self.rows().iter().enumerate() {
                if let Some(input) = row.input {
                    made.entry(input).or_default().push(index);
                }
            }
            made
        });
        let indices = made.get(input)?.iter();
        indices.map(|&index| self.entry_at(index)).collect()
    }

    fn entry_at(&self, index: usize) -> Option<Entry> {
        Some(Entry {
            row: self.rows()[index].clone(),
            stored: self.stored(index).ok()?.clone(),
        })
    }

    pub(super) fn table(&self) -> &Table {
        &self.0.table
    }

    /// Each row with its bytes, unchecked.
    pub(super) fn contents(&self) -> impl Iterator<Item = (&Row, &Arc<Stored>)> {
        self.rows().iter().zip(&self.0.stored)
    }

    fn rows(&self) -> &[Row] {
        &self.0.table.rows
    }

    /// A picture's own path stands for a texture that is made of it: its colour, if there is that.
    fn index(&self, path: &str) -> Option<usize> {
        let rows = self.rows();
        let start = match rows.binary_search_by(|row| row.path.as_str().cmp(path)) {
            Ok(index) => return Some(index),
            Err(start) => start,
        };
        let longer = (start..rows.len()).take_while(|&index| rows[index].path.starts_with(path));
        let uses = longer.filter_map(|index| {
            let (picture, purpose) = PictureUse::split(&rows[index].path)?;
            (picture == path).then_some((purpose, index))
        });
        Some(uses.min()?.1)
    }

    fn stored(&self, index: usize) -> Result<&Arc<Stored>, String> {
        let stored = &self.0.stored[index];
        if stored.hash() != Some(self.rows()[index].hash) {
            return Err(damaged("an entry fails its checksum"));
        }
        Ok(stored)
    }
}

impl Debug for Pallet {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Pallet")
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}
