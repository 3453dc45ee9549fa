//! Components described once, as data that every reader, writer and panel shares.

mod component;
mod declare;
mod description;
mod field_type;
mod grammar;
mod json_schema;
mod marker;
mod paths;
mod reference;
mod registry;
mod visiting;

pub use component::{Component, Described};
#[doc(hidden)]
pub use declare::expansion;
pub use description::{Category, Description, FieldDescription, FieldKind, Hints, NumberRange};
pub use field_type::{Color, FieldType, Slot};
pub(crate) use grammar::{TAKEN, TYPES};
pub use marker::{Marker, Volume};
pub use registry::Registry;
pub(crate) use registry::unknown;
pub use visiting::AssetVisitor;
