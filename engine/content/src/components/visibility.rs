//! The renderer: its switch, and the materials that one object wears by itself.

use std::sync::Arc;

use crate::Barcode;

crate::component! {
    /// A material that one mesh wears in one of its slots, whatever the map binds to that slot.
    "dh.renderer.material" => pub struct OwnMaterial {
        /// The slot's name in the model.
        slot: Arc<str> = "".into(),
        /// What it wears.
        #[takes(Material)]
        material: Option<Barcode> = None,
    }
}

crate::component! {
    /// Whether an object's geometry is drawn. It collides either way.
    "dh.renderer" => pub struct Visibility {
        /// Off, nothing is drawn.
        enabled: bool = true,
        /// What this part of a model wears, where the model's other instances do not.
        materials: Vec<OwnMaterial> = Vec::new(),
    }
}
