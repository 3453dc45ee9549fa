//! An entry of a map's `objects`, and an entry of an instance's `children`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Barcode, ObjectId, Properties};

/// A record's `$type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RecordKind {
    /// Something to file records under.
    Folder,
    /// A pose with components.
    Object,
    /// An object whose `dh.box` is spelled as its own `size` and `material`.
    BoxBrush,
    /// A placed model.
    Instance,
}

impl RecordKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Folder, Self::Object, Self::BoxBrush, Self::Instance];

    /// Its spelling in a file.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Folder => "folder",
            Self::Object => "object",
            Self::BoxBrush => "boxBrush",
            Self::Instance => "instance",
        }
    }
}

/// An entry of a map's `objects`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Unique in its map.
    pub id: ObjectId,
    /// Its `$type`.
    pub kind: RecordKind,
    /// What an instance places.
    pub source: Option<Barcode>,
    /// What it states.
    pub properties: Properties,
    /// An instance's changes to its parts.
    pub overrides: Vec<Override>,
}

impl Record {
    /// A record that states nothing else.
    pub fn new(id: impl Into<ObjectId>, kind: RecordKind) -> Self {
        Self {
            id: id.into(),
            kind,
            source: None,
            properties: Properties::default(),
            overrides: Vec::new(),
        }
    }
}

/// What an instance changes about one part of its model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Override {
    /// The part's id in the model; empty where the file gives only a path.
    pub id: Arc<str>,
    /// The part's path in the model; empty where the file gives only an id.
    pub path: Arc<str>,
    /// What it states. The pose is a delta.
    pub properties: Properties,
}

/// For each of `entries`, the one of `others` that means the same part: by id, and then by path.
pub(crate) fn pair<'a>(
    entries: impl Iterator<Item = &'a Override> + Clone,
    others: &[Override],
) -> Vec<Option<usize>> {
    let mut pairs = vec![None; entries.clone().count()];
    let mut taken = vec![false; others.len()];
    let addresses: [fn(&Override) -> &str; 2] = [|entry| &entry.id, |entry| &entry.path];
    for address in addresses {
        let free = others
            .iter()
            .enumerate()
            .filter(|(index, other)| !taken[*index] && !address(other).is_empty());
        let mut free: FxHashMap<_, _> =
            free.map(|(index, other)| (address(other), index)).collect();
        for (entry, pair) in entries
            .clone()
            .zip(&mut pairs)
            .filter(|(_, pair)| pair.is_none())
        {
            *pair = free
                .remove(address(entry))
                .inspect(|&index| taken[index] = true);
        }
    }
    pairs
}
