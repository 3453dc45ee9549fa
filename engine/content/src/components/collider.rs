//! The collider component.

crate::choice! {
    /// Whether a collider blocks.
    #[non_exhaustive]
    pub enum ColliderState {
        /// It blocks.
        Solid = "solid",
        /// Everything passes through.
        Off = "off",
    }
}

crate::component! {
    /// How an object's geometry collides. Geometry without one is solid.
    "dh.collider" => pub struct Collider {
        /// Solid blocks the way; off is seen and walked through.
        state: ColliderState = ColliderState::Solid,
    }
}
