//! Puts the blended surfaces in view in order, from back to front.

use glam::Vec3;

use super::draw_list::DrawList;
use crate::gpu::Gpu;
use crate::stage::{Run, Stage};
use crate::viewpoint::Viewpoint;

pub(crate) struct BlendedOrder {
    /// Squared distance, and an index into the stage's blended surfaces.
    order: Vec<(f32, usize)>,
    pub(crate) list: DrawList,
    pub(crate) runs: Vec<Run>,
}

impl BlendedOrder {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            order: Vec::new(),
            list: DrawList::new(gpu),
            runs: Vec::new(),
        }
    }

    pub(crate) fn sort(&mut self, gpu: &Gpu, stage: &Stage, viewpoint: &Viewpoint, eye: Vec3) {
        let blended = &stage.batches.blended;
        let parts = |index: usize| {
            let entry = &blended[index];
            let surface = &stage.looks[entry.look].surfaces[entry.surface];
            (surface, stage.instances.get(entry.slot))
        };
        self.order.clear();
        self.order.extend((0..blended.len()).filter_map(|index| {
            let (surface, instance) = parts(index);
            let bounds = surface.bounds.transformed(&instance.transform());
            let distance = bounds.center().distance_squared(eye);
            viewpoint.sees(&bounds).then_some((distance, index))
        }));
        self.order.sort_by(|near, far| far.0.total_cmp(&near.0));

        self.list.clear();
        self.runs.clear();
        for &(_, index) in &self.order {
            let (surface, instance) = parts(index);
            let same_material = self.runs.last().map(|run| run.material) == Some(surface.material);
            self.list.push(&surface.triangles, instance, same_material);
            let draw = self.list.draws.len() as u32 - 1;
            Run::extend(&mut self.runs, surface.material, draw);
        }
        self.list.upload(gpu);
    }

    pub(crate) fn triangles(&self) -> u64 {
        super::cull::triangles_of(&self.list.draws)
    }
}
