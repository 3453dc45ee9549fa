//! Puts the blended surfaces in view in order, from back to front.

use dh_geometry::Aabb;
use glam::Vec3;

use super::draw_list::DrawList;
use super::surfaces::Draws;
use crate::gpu::Gpu;
use crate::stage::{Run, Stage};
use crate::viewpoint::Viewpoint;

pub(crate) struct BlendedOrder {
    /// Whether water covers it, its squared distance, and an index into the stage's blended surfaces.
    order: Vec<(bool, f32, usize)>,
    list: DrawList,
    runs: Vec<Run>,
    /// How many of the runs are drawn before the water.
    pub(crate) covered: usize,
}

impl BlendedOrder {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            order: Vec::new(),
            list: DrawList::new(gpu),
            runs: Vec::new(),
            covered: 0,
        }
    }

    pub(crate) fn sort(
        &mut self,
        gpu: &Gpu,
        stage: &Stage,
        viewpoint: &Viewpoint,
        eye: Vec3,
        is_covered: impl Fn(&Aabb) -> bool,
    ) {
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
            let is_water = stage.materials[surface.material].traits.is_water;
            (!is_water && viewpoint.sees(&bounds)).then(|| (is_covered(&bounds), distance, index))
        }));
        self.order
            .sort_by(|near, far| far.0.cmp(&near.0).then(far.1.total_cmp(&near.1)));

        self.list.clear();
        self.runs.clear();
        self.covered = 0;
        for side in self.order.chunk_by(|one, next| one.0 == next.0) {
            let mut runs: Vec<Run> = Vec::new();
            for &(.., index) in side {
                let (surface, instance) = parts(index);
                let same_material = runs.last().map(|run| run.material) == Some(surface.material);
                self.list.push(&surface.triangles, instance, same_material);
                let draw = self.list.draws.len() as u32 - 1;
                Run::extend(&mut runs, surface.material, draw);
            }
            self.covered += runs.len() * usize::from(side[0].0);
            self.runs.append(&mut runs);
        }
        self.list.upload(gpu);
    }

    pub(crate) fn draws(&self) -> Draws<'_> {
        Draws {
            runs: &self.runs,
            draws: &self.list.draw_buffer.buffer,
            instances: &self.list.instance_buffer.buffer,
        }
    }

    pub(crate) fn triangles(&self) -> u64 {
        super::cull::triangles_of(&self.list.draws)
    }
}
