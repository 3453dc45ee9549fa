//! The renderer switch.

crate::component! {
    /// Whether an object's geometry is drawn. It collides either way.
    "dh.renderer" => pub struct Visibility {
        /// Off, nothing is drawn.
        enabled: bool = true,
    }
}
