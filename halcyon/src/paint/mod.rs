//! Drawing: the painter that widgets use, and the paint list that backends read.

mod lettering;
mod list;
mod look;
mod painter;
mod picture;
mod plate;
mod scene;
mod strokes;

pub use list::{Batch, PaintList, Primitive, PrimitiveKind, TextureId};
pub(crate) use look::{DataLook, Look};
pub use painter::Painter;
pub(crate) use painter::Studio;
pub use picture::{Picture, PictureError, Pixels};
pub use plate::{Corners, Plate};
pub(crate) use scene::{Effect, Scene};
