//! What baked lighting writes into an object's instance.

use std::ops::Range;

use dh_content::ObjectId;
use dh_world::{Handle, Scene, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

/// The unit box has a chart for each face.
const BOX_CHARTS: usize = 6;

#[derive(Clone, Copy)]
pub(crate) struct Marks<'a> {
    /// Each object's rectangles in the lightmap.
    pub(crate) plots: &'a FxHashMap<ObjectId, Range<u32>>,
    pub(crate) has_new_plots: bool,
    /// The objects that do not glow in their zone's current set, and those for which that just changed.
    pub(crate) dark: &'a FxHashSet<ObjectId>,
    pub(crate) switched: &'a [Handle],
}

impl Marks<'_> {
    /// An object has none if it has stopped being static since the bake, or has other charts.
    pub(super) fn first_rect(&self, scene: &Scene, handle: Handle, shape: &Shape) -> Option<u32> {
        let charts = match shape {
            Shape::Box { .. } => BOX_CHARTS,
            Shape::Mesh(model) => model.mesh.charts.pieces.len(),
            Shape::Terrain(_) => 1,
            Shape::Voxels(_) => 0,
        };
        let rects = self.plots.get(scene.id(handle))?;
        (rects.len() == charts && charts > 0 && scene.is_static(handle)).then_some(rects.start)
    }
}
