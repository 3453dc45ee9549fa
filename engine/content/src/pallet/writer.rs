//! Gathers entries into the bytes of a pallet.

use std::collections::BTreeMap;

use super::table::Table;
use crate::{Asset, Description, Digest, Entry, Pallet, PalletHeader, SourceFile};

/// Makes a pallet. The same contents give the same bytes, in whatever order they were added.
#[derive(Debug)]
pub struct PalletWriter {
    header: PalletHeader,
    entries: BTreeMap<String, Entry>,
}

impl PalletWriter {
    /// An empty pallet.
    pub fn new(id: &str, dependencies: Vec<String>) -> Self {
        Self {
            header: PalletHeader {
                id: id.into(),
                dependencies,
                ..PalletHeader::default()
            },
            entries: BTreeMap::new(),
        }
    }

    /// Encodes an asset and adds it.
    pub fn add(&mut self, path: &str, asset: Asset) {
        self.add_entry(Entry::encode(path, &asset));
    }

    /// Adds an entry, in place of any at the same path.
    pub fn add_entry(&mut self, entry: Entry) {
        self.entries.insert(entry.path().into(), entry);
    }

    /// Notes a file that the pallet was built from.
    pub fn add_source(&mut self, path: &str, hash: Digest) {
        let path = path.into();
        self.header.sources.push(SourceFile { path, hash });
    }

    /// Declares a component, which every library that holds the pallet then knows.
    pub fn declare(&mut self, description: Description) {
        self.header.descriptions.push(description);
    }

    /// The pallet's bytes.
    pub fn finish(self) -> Vec<u8> {
        self.into_pallet().to_bytes()
    }

    /// The pallet, which shares the bytes of its entries with whatever they came from.
    pub fn into_pallet(self) -> Pallet {
        let mut header = self.header;
        header.sources.sort_by(|a, b| a.path.cmp(&b.path));
        header.sources.dedup();
        header.descriptions.sort_by(|a, b| a.kind.cmp(&b.kind));
        let entries = self.entries.into_values();
        let (rows, stored) = entries.map(|entry| (entry.row, entry.stored)).unzip();
        Pallet::new(Table { header, rows }, stored)
    }
}
