//! The box component.

use glam::Vec3;

use crate::Slot;

crate::component! {
    /// A solid box, centred on its object.
    "dh.box" => pub struct BoxShape {
        /// Full extents in metres.
        #[range(0.0..)]
        #[unit("m")]
        size: Vec3 = Vec3::ONE,
        /// The slot of the map's material table that it wears.
        material: Option<Slot> = None,
    }
    marker { "cube" }
}
