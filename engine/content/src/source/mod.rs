//! Reads the files that people write: maps, materials and `pallet.dh`.
//!
//! Each reader reports every problem that it finds, and gives `None` if any is an error.

mod animators;
mod brushes;
mod declaration;
mod manifest;
mod map;
mod material;
mod patch;
mod reading;
mod record;
mod regions;
mod report;
mod sea;
mod terrains;
mod text;
mod wires;

pub use manifest::{Declaration, Manifest, read_manifest};
pub use map::read_map;
pub use material::read_material;
pub(crate) use reading::Reading;
pub(crate) use report::Report;
pub use sea::read_sea;
pub(crate) use text::read_bytes;
pub use text::{SourceText, read_text};

use crate::{AssetKind, Barcode, Registry};

/// An asset that a source file names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// What it names.
    pub barcode: Barcode,
    /// The line that names it, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

/// The assets that a map, or else a material, names, whatever is wrong with the rest of it.
pub fn read_references(
    source: &SourceText,
    kind: AssetKind,
    pallet: &str,
    registry: &Registry,
) -> Vec<Reference> {
    match kind {
        AssetKind::Map => map::scan(source, pallet, registry).1.into_references(),
        _ => material::scan(source, pallet, registry).1.into_references(),
    }
}
