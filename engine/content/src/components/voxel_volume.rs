//! The voxel volume component.

use std::sync::Arc;

use crate::Barcode;

crate::choice! {
    /// What lights a volume's cells.
    pub enum VoxelLighting {
        /// What its container asks for, or else what suits its platform.
        Default = "default",
        /// The map's lights and sky, as for any model.
        Engine = "dh",
        /// The map's lights and sky, with the light that the container stores for each cell.
        Hybrid = "hybrid",
        /// The stored light alone.
        Stored = "minecraft",
    }
}

crate::component! {
    /// The cells of a voxel container, with its origin cell at the object.
    "dh.voxelVolume" => pub struct VoxelVolume {
        /// The container.
        #[takes(Voxels)]
        volume: Option<Barcode> = None,
        /// dh is the map's lights. minecraft is the light stored in the cells. hybrid is both.
        lighting: VoxelLighting = VoxelLighting::Default,
        /// The names of grids that are shown, though the container hides them.
        shown: Vec<Arc<str>> = Vec::new(),
        /// The names of grids that are hidden, though the container shows them.
        hidden: Vec<Arc<str>> = Vec::new(),
    }
    marker { "stack" }
}
