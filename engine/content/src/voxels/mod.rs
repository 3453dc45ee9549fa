//! Voxel containers: the `.dh-vox` format, how its blocks look, and their faces.
//!
//! A [`Container`] holds grids of cells. A grid is cut into regions of 8³ chunks, and a [`Chunk`] is
//! 32³ cells. Opening one reads only its [`Header`].

mod chunk;
mod colors;
mod container;
mod faces;
mod forms;
mod header;
mod looks;
mod rays;
mod volume;
mod writer;

pub use chunk::{Chunk, ChunkAddress};
pub use container::{Census, Container};
pub use faces::{Face, Purpose};
pub use header::{Block, Grid, Header, Paint, Platform, Source};
pub use looks::{Finish, Look, Problem, material};
pub use volume::Volume;
pub use writer::Writer;

/// What a container's file name ends in.
pub const EXTENSION: &str = "dh-vox";
