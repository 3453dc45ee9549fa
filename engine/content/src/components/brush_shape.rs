//! The brush component.

use glam::{DVec2, DVec3, DVec4};

use crate::Slot;

crate::component! {
    /// One face of a brush.
    "dh.brush.face" => pub struct BrushFace {
        /// `[a, b, c, d]`: the brush lies where ax + by + cz is at most d, in its object's frame.
        plane: DVec4 = DVec4::ZERO,
        /// The slot that it wears, if not the brush's.
        material: Option<Slot> = None,
        /// Added to its texture coordinates, which are metres.
        shift: DVec2 = DVec2::ZERO,
        /// How much larger its texture is drawn. A negative one mirrors it.
        scale: DVec2 = DVec2::ONE,
        /// Degrees that its texture is turned anticlockwise.
        rotation: f64 = 0.0,
        /// The two directions in which its texture runs, across and down. With none, it lies upright.
        axes: Vec<DVec3> = Vec::new(),
    }
}

crate::component! {
    /// A convex solid: all that lies behind every one of its faces.
    "dh.brush" => pub struct BrushShape {
        /// The slot of the map's material table that its faces wear, unless they name their own.
        material: Option<Slot> = None,
        /// Where its origin lies in the space that its textures are projected through. Brushes whose position equals this tile with each other.
        #[unit("m")]
        texture_offset: DVec3 = DVec3::ZERO,
        /// At most 256. With none, it is a cube of one metre.
        faces: Vec<BrushFace> = Vec::new(),
    }
    marker { "polygon" }
}
