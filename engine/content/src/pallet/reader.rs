//! An opened pallet, whose entries are checked and decoded when they are asked for.

use std::fmt::{self, Debug, Formatter};
use std::path::Path;
use std::sync::Arc;

use super::entry::decode;
use super::table::{Row, Table, damaged};
use crate::{Asset, AssetKind, Barcode, Digest, Entry, LoadError, PalletHeader, SourceFile};

/// A compiled pallet. Clones share its bytes.
#[derive(Clone)]
pub struct Pallet(Arc<Contents>);

struct Contents {
    table: Table,
    /// Where each row's bytes start.
    starts: Vec<usize>,
    bytes: Vec<u8>,
}

impl Pallet {
    /// Reads a pallet file.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string());
        bytes
            .and_then(Self::parse)
            .map_err(|cause| LoadError::unreadable(path, cause))
    }

    /// Reads a pallet from memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, LoadError> {
        Self::parse(bytes).map_err(|cause| LoadError::unreadable(Path::new("pallet"), cause))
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

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The path and kind of every entry, by path.
    pub fn entries(&self) -> impl Iterator<Item = (&str, AssetKind)> {
        self.rows().iter().map(|row| (row.path.as_str(), row.kind))
    }

    /// What the entry at `path` holds.
    pub fn kind(&self, path: &str) -> Option<AssetKind> {
        Some(self.rows()[self.index(path)?].kind)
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
            .and_then(|stored| decode(&self.rows()[index], stored));
        asset.map_err(|cause| LoadError::Damaged(barcode(), cause))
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
        let rows = self.rows().iter().enumerate();
        let made = rows.filter(|(_, row)| row.input.as_ref() == Some(input));
        let entries = made.map(|(index, row)| {
            let bytes = self.stored(index).ok()?.to_vec();
            Some(Entry {
                row: row.clone(),
                bytes,
            })
        });
        entries
            .collect::<Option<Vec<_>>>()
            .filter(|entries| !entries.is_empty())
    }

    fn parse(bytes: Vec<u8>) -> Result<Self, String> {
        let mut rest = bytes.as_slice();
        let table = Table::read(&mut rest)?;
        let mut end = (bytes.len() - rest.len()) as u64;
        let mut starts = Vec::with_capacity(table.rows.len());
        for row in &table.rows {
            starts.push(end as usize);
            end = end.saturating_add(row.stored_length);
        }
        if end != bytes.len() as u64 {
            return Err(damaged(format_args!(
                "it has {} bytes of {end}",
                bytes.len()
            )));
        }
        Ok(Self(Arc::new(Contents {
            table,
            starts,
            bytes,
        })))
    }

    fn rows(&self) -> &[Row] {
        &self.0.table.rows
    }

    fn index(&self, path: &str) -> Option<usize> {
        self.rows()
            .binary_search_by(|row| row.path.as_str().cmp(path))
            .ok()
    }

    fn stored(&self, index: usize) -> Result<&[u8], String> {
        let row = &self.rows()[index];
        let stored = &self.0.bytes[self.0.starts[index]..][..row.stored_length as usize];
        if blake3::hash(stored) != row.hash {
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
