//! An entry of a map's `objects`, and an entry of an instance's `children`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Barcode, BoxShape, BrushShape, Described, Description, Fields, ObjectId, Properties};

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
    /// An object whose `dh.brush` is spelled as its own `faces`, `material` and `textureOffset`.
    Brush,
}

impl RecordKind {
    /// Every kind.
    pub const ALL: [Self; 5] = [
        Self::Folder,
        Self::Object,
        Self::BoxBrush,
        Self::Brush,
        Self::Instance,
    ];

    /// Its spelling in a file.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Folder => "folder",
            Self::Object => "object",
            Self::BoxBrush => "boxBrush",
            Self::Brush => "brush",
            Self::Instance => "instance",
        }
    }

    /// The component whose fields it spells beside its id.
    pub fn shape(self) -> Option<&'static str> {
        match self {
            Self::BoxBrush => Some(BoxShape::KIND),
            Self::Brush => Some(BrushShape::KIND),
            _ => None,
        }
    }

    /// The keys of those fields.
    pub(crate) fn shape_keys(self) -> &'static [&'static str] {
        match self {
            Self::BoxBrush => &["size", "material"],
            Self::Brush => &["material", "textureOffset", "faces"],
            _ => &[],
        }
    }

    /// Whether an edit can make a record of one kind the other, as it makes a box a brush.
    pub fn can_become(self, other: Self) -> bool {
        self == other || (self.shape().is_some() && other.shape().is_some())
    }

    /// The kind that spells this component beside its id.
    pub(crate) fn spelling(component: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|kind| kind.shape() == Some(component))
    }

    pub(crate) fn shape_description(self) -> Option<Description> {
        match self {
            Self::BoxBrush => Some(BoxShape::description()),
            Self::Brush => Some(BrushShape::description()),
            _ => None,
        }
    }

    /// The kind whose own keys an entry with no `$type` uses. A `material` alone reads as a box's.
    pub(crate) fn implied_by(fields: &Fields) -> Self {
        let has_any = |keys: &[&str]| keys.iter().any(|key| fields.get(key).is_some());
        if has_any(&["source", "children"]) {
            Self::Instance
        } else if has_any(&["faces", "textureOffset"]) {
            Self::Brush
        } else if has_any(Self::BoxBrush.shape_keys()) {
            Self::BoxBrush
        } else {
            Self::Object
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

    /// Makes a box that has traded its `dh.box` for a `dh.brush` a brush, and the other way round.
    pub fn follow_shape(&mut self) {
        let is_stated = |kind: &RecordKind| {
            (kind.shape()).is_some_and(|shape| self.properties.stated(shape).is_some())
        };
        if self.kind.shape().is_some() && !is_stated(&self.kind) {
            self.kind = (RecordKind::ALL.into_iter().find(is_stated)).unwrap_or(self.kind);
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

impl Override {
    /// What a message calls its part: the path, or with none the id.
    pub fn name(&self) -> &Arc<str> {
        if self.path.is_empty() {
            &self.id
        } else {
            &self.path
        }
    }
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
