//! Compiled pallets: the file format, its writer and reader, and the library over several.

mod assets;
mod entry;
mod file;
mod library;
pub(crate) mod nesting;
mod pieces;
mod reader;
mod stored;
mod table;
mod writer;

pub use assets::Assets;
pub use entry::{Asset, AssetKind, Entry};
pub use library::{Library, LoadError};
pub use pieces::{Outline, Piece, PieceIndex};
pub use reader::Pallet;
pub(crate) use stored::Stored;
pub use table::{Digest, PalletHeader, SourceFile};
pub use writer::PalletWriter;
