//! The mover component.

use glam::Vec3;

crate::choice! {
    /// How a mover moves.
    pub enum MoverMotion {
        /// Along a line.
        Slide = "slide",
        /// Through an angle.
        Rotate = "rotate",
        /// Round and round, for as long as it is open.
        Spin = "spin",
    }
}

crate::component! {
    /// A door, a lift or a fan. The map states it closed, and it carries what is filed under it.
    "dh.mover" => pub struct Mover {
        /// Slide goes along a line, rotate through an angle, and spin turns for as long as it is open.
        motion: MoverMotion = MoverMotion::Slide,
        /// The way that it slides, or the axis that it turns about, in its own frame.
        direction: Vec3 = Vec3::Y,
        /// Metres from closed to open.
        #[unit("m")]
        #[when("motion" = "slide")]
        distance: f32 = 2.0,
        /// Degrees from closed to open, anticlockwise seen from the tip of the axis.
        #[unit("°")]
        #[when("motion" = "rotate")]
        angle: f32 = 90.0,
        /// Degrees a second at full speed.
        #[unit("°/s")]
        #[when("motion" = "spin")]
        speed: f32 = 180.0,
        /// A point on the axis, in its own frame. A door's is on its edge.
        #[unit("m")]
        #[when("motion" = "rotate" | "spin")]
        hinge: Vec3 = Vec3::ZERO,
        /// Seconds from closed to open, or for a spin from rest to full speed.
        #[range(0.0..)]
        #[unit("s")]
        duration: f32 = 1.0,
        /// Whether it is open when the map starts.
        start_open: bool = false,
        /// Whether the Use key opens and closes it.
        usable: bool = false,
    }
    inputs { open, close, toggle }
    outputs { onOpened, onClosed }
    marker { "door" }
}
