//! The address of one thing that a record states.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::terrain::{TileKey, Tiles};

/// One thing that [`Properties`](super::Properties) state. A pallet stores a variant by its place, so new ones go last.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Property {
    /// Text.
    Name,
    /// An id.
    Parent,
    /// A switch.
    Enabled,
    /// A switch.
    Static,
    /// A switch.
    Removed,
    /// Three numbers, in metres.
    Position,
    /// Three numbers, in degrees.
    Rotation,
    /// Three factors.
    Scale,
    /// A whole component of this kind, as the object of its stated fields or of its removal.
    Component(Arc<str>),
    /// One field: the component's kind, then a path such as `range` or `motor.power`.
    Field(Arc<str>, Arc<str>),
    /// A switch.
    Locked,
    /// A factor in [`LIGHTMAP_SCALES`](super::Properties::LIGHTMAP_SCALES).
    LightmapScale,
    /// One tile of a terrain, as the text of a [`Tile`](crate::terrain::Tile).
    Tile(TileKey),
    /// A switch.
    SwitchedOn,
}

impl Property {
    /// Those that are not components, in the order that a new record writes them.
    pub const PLAIN: [Self; 11] = [
        Self::Name,
        Self::Parent,
        Self::Enabled,
        Self::SwitchedOn,
        Self::Static,
        Self::LightmapScale,
        Self::Locked,
        Self::Removed,
        Self::Position,
        Self::Rotation,
        Self::Scale,
    ];

    /// Its key in a file; for a whole component, the kind.
    pub fn key(&self) -> &str {
        match self {
            Self::Name => "name",
            Self::Parent => "parent",
            Self::Enabled => "enabled",
            Self::SwitchedOn => "switchedOn",
            Self::Static => "static",
            Self::LightmapScale => "lightmapScale",
            Self::Locked => "locked",
            Self::Removed => "removed",
            Self::Position => "position",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Tile(_) => Tiles::KEY,
            Self::Component(key) | Self::Field(_, key) => key,
        }
    }

    /// The plain property with this key.
    pub fn from_key(key: &str) -> Option<Self> {
        Self::PLAIN.iter().find(|plain| plain.key() == key).cloned()
    }
}

impl Display for Property {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Field(kind, key) => write!(out, "{kind} {key}"),
            Self::Tile(key) => write!(out, "tile {key}"),
            _ => out.write_str(self.key()),
        }
    }
}
