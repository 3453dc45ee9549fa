//! What a DigitalHeaven game needs to load: schemas, sources and pallets.
//!
//! A [`Registry`] of [`Description`]s says what components exist. [`source`] reads hand-written
//! files against it, [`save_map`] writes edits back into them, and a [`Library`] serves the
//! compiled [`Pallet`]s.

pub mod animator;
mod atomic;
pub mod bake;
mod barcode;
pub mod brush;
mod components;
mod diagnostic;
mod jsonc;
pub mod limits;
mod map;
mod material;
mod merge;
mod model;
mod object_id;
mod pallet;
mod picture_use;
mod prefab;
mod renaming;
mod repair;
mod rig;
mod save;
mod schema;
pub mod source;
mod splice;
pub mod terrain;
mod texture;
mod value;
pub mod voxels;
pub mod wiring;

#[doc(hidden)]
pub use atomic::{create_atomically, sweep_unfinished, write_atomically};
pub use barcode::Barcode;
pub use components::*;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use map::*;
pub use material::*;
pub use merge::{Merged, merge_maps};
pub use model::{Model, ModelMesh, Part, Surface};
pub use object_id::ObjectId;
pub use pallet::*;
pub use picture_use::PictureUse;
pub use prefab::{Nesting, Origin, Prefab};
#[doc(hidden)]
pub use renaming::Renaming;
#[doc(hidden)]
pub use repair::{repair_map, repair_map_file};
pub use rig::*;
pub use save::{Clash, Entanglement, SaveError, Saved, Tangle, declare_components, save_map};
#[doc(hidden)]
pub use save::{
    clash_lines, material_text, save_map_over, save_map_unless, splice_dependencies, splice_map,
    splice_map_and_terrain, splice_material,
};
pub use schema::*;
pub use texture::{Texture, TextureFormat};
pub use value::{Fields, Value};
