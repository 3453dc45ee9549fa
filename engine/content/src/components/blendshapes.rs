//! The weights of a part's blendshapes.

use std::sync::Arc;

crate::component! {
    /// The weights of a part's blendshapes, where they are not the model's own. A clip that keys one wins while it plays.
    "dh.blendshapes" => pub struct Blendshapes {
        /// A name that the mesh lacks does nothing, and is kept.
        weights: Vec<ShapeWeight> = Vec::new(),
    }
}

crate::component! {
    /// The weight of one blendshape.
    "weight" => pub struct ShapeWeight {
        /// The blendshape's name in the model.
        name: Arc<str> = "".into(),
        /// 0 is none of it, and 1 is all.
        #[range(-10.0..=10.0)]
        weight: f32 = 0.0,
    }
}
