//! A terrain's data: the [`Tiles`] that its record holds, the [`Ground`] that they make, and the
//! [`TerrainFile`] that keeps them beside the map.

mod file;
mod ground;
mod key;
mod sums;
mod tile;
mod tiles;
mod writing;

pub use self::file::TerrainFile;
pub use self::ground::Ground;
pub use self::key::{Plane, Sheet, TileKey};
pub use self::tile::{HIGHEST, STEP, Tile};
pub use self::tiles::Tiles;
pub use self::writing::Rewritten;
