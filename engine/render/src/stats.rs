//! The figures of one frame.

/// What the last frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls in all passes. A list of indirect draws counts once.
    pub draw_calls: u32,
    /// The triangles of every shown object, before culling.
    pub triangles: u64,
    /// The device's memory for vertices and indices, with what is free for the next mesh.
    pub geometry_bytes: u64,
    /// Objects' matrices sent to the device.
    pub matrices_written: u32,
    /// Chunks of terrain whose vertices were sent to the device.
    pub chunks_written: u32,
    /// Vertices that were bent, since their meshes' poses had changed.
    pub vertices_bent: u32,
    /// The chunks of the voxel volumes.
    pub voxels: crate::Streamed,
    /// Pages of the lightmap sent to the device. Each of a zone's sets counts.
    pub pages_written: u32,
    /// Lights other than the sun that reach into the view, less the baked ones that nothing there needs.
    pub lamps: u32,
    /// Cascades and sides of lamps whose shadows had to be drawn again.
    pub shadow_maps_drawn: u32,
    /// Whether the draws had to be sorted again.
    pub draws_sorted: bool,
    /// How many pipelines have been compiled to shade surfaces, since the renderer was made.
    pub surface_pipelines: u32,
    /// How often the view's targets have been allocated, since the renderer was made.
    pub targets_allocated: u32,
    /// Whether water was in view or round the eye, so that a later moment would look different.
    pub shows_water: bool,
    /// The zones' patches that were drawn.
    pub water_patches: u32,
    /// Their triangles, and those of the volumes in view.
    pub water_triangles: u64,
    /// Tiles of the zones' fields sent to the device.
    pub water_tiles_written: u32,
    /// The device's memory for those fields.
    pub water_bytes: u64,
}
