//! Turns a pallet's sources into what a DigitalHeaven game loads.
//!
//! A [`Workspace`] finds a map, builds its pallet and those that it depends on, and keeps the
//! results in a cache. [`new_pallet`] and [`import`] write sources; [`check`] and [`build_to`] read
//! them with no cache.

mod authoring;
mod build;
mod catalogue;
mod compiled;
mod copy;
mod declarations;
mod export;
mod faulty;
mod folder;
mod freshness;
mod heightmap;
mod limits;
mod locate;
mod model;
mod originals;
mod plan;
mod progress;
mod remedy;
mod run;
mod supply;
mod survey;
mod texture;
mod undescribed;
mod workspace;

pub use authoring::{
    AssetFiles, Imported, LightmapFiles, Referrer, Referrers, Template, Written, import,
    import_lit, new_pallet,
};
pub use catalogue::Listed;
pub use copy::Original;
pub use declarations::registry_of;
pub use export::{ExportNode, ExportPlot, ExportShape, export, export_lightmap};
pub use folder::source_kind;
pub use freshness::Places;
pub use heightmap::read_heightmap;
pub use originals::Decoded;
pub use progress::{Progress, Stage};
pub use survey::{Home, LastBuild};
pub use undescribed::{Undescribed, UndescribedMembers};
pub use workspace::{Built, MapSource, Workspace, build_to, check, check_and_build};

/// Counts the changes to what the compiler makes of the same sources. It is part of every cache
/// key, so raising it builds everything anew.
const REVISION: u32 = 14;
