//! Frustum culling on the device, which leaves the draws of one viewpoint ready to issue.

use wgpu::util::DrawIndexedIndirectArgs;
use wgpu::{BufferBindingType, BufferUsages};

use super::surfaces::Draws;
use crate::gpu::{Gpu, GrowingBuffer, buffer_binding};
use crate::read_back::{self, ReadBackError};
use crate::recording::Recording;
use crate::stage::{Instance, Stage};
use crate::viewpoint::{self, Bound, Viewpoints};
use crate::wgsl::wgsl;

/// Its buffers serve each viewpoint in turn: cull, draw, then cull the next.
pub(crate) struct Cull {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    /// Absent when there is nothing to cull.
    group: Option<wgpu::BindGroup>,
    batch_count: usize,
    pub(crate) survivors: GrowingBuffer,
    pub(crate) draws: GrowingBuffer,
}

impl Cull {
    pub(crate) fn new(gpu: &Gpu, viewpoints: &Viewpoints) -> Self {
        let bindings = [true, true, true, false, false]
            .map(|read_only| buffer_binding(BufferBindingType::Storage { read_only }));
        let layout = gpu.group_layout(wgpu::ShaderStages::COMPUTE, &bindings);
        let pipeline = gpu.compute(
            "cull",
            &[viewpoint::SHADER, wgsl!("cull.wgsl")],
            Some(&gpu.pipeline_layout(&[&viewpoints.layout, &layout])),
        );
        let indirect = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
        let vertex = BufferUsages::STORAGE | BufferUsages::VERTEX;
        Self {
            layout,
            pipeline,
            group: None,
            batch_count: 0,
            survivors: GrowingBuffer::new(gpu, "survivors", vertex),
            draws: GrowingBuffer::new(gpu, "draws", indirect),
        }
    }

    /// Once a frame, after the stage has caught up with the scene.
    pub(crate) fn prepare(&mut self, gpu: &Gpu, stage: &Stage) {
        let batches = &stage.batches;
        self.batch_count = batches.count;
        self.survivors
            .reserve(gpu, batches.instance_count * size_of::<Instance>());
        self.draws.reserve(gpu, self.draws_size());
        self.group = (batches.count > 0).then(|| {
            let resources = [
                (0, stage.instances.buffer.buffer.as_entire_binding()),
                (1, batches.members.buffer.buffer.as_entire_binding()),
                (
                    2,
                    batches.buffer.first::<crate::stage::Batch>(batches.count),
                ),
                (3, self.survivors.buffer.as_entire_binding()),
                (4, self.draws.buffer.as_entire_binding()),
            ];
            gpu.group(&self.layout, resources)
        });
    }

    pub(crate) fn record(&self, recording: &mut Recording, viewpoint: Bound) {
        if let Some(group) = &self.group {
            let mut pass = recording.compute("cull", &self.pipeline);
            pass.set_bind_group(0, viewpoint.group, &[viewpoint.offset]);
            pass.set_bind_group(1, group, &[]);
            pass.dispatch_workgroups(self.batch_count.div_ceil(32) as u32, 1, 1);
        }
    }

    /// The draws of the solid surfaces that the last cull left.
    pub(crate) fn solid<'a>(&'a self, stage: &'a Stage) -> Draws<'a> {
        Draws {
            runs: &stage.batches.runs,
            draws: &self.draws.buffer,
            instances: &self.survivors.buffer,
        }
    }

    /// Waits for the device, and counts the triangles that the last viewpoint kept.
    pub(crate) fn count_survivors(&self, gpu: &Gpu) -> Result<u64, ReadBackError> {
        if self.batch_count == 0 {
            return Ok(0);
        }
        let bytes = read_back::bytes(gpu, &self.draws.buffer, self.draws_size())?;
        let draws: Vec<DrawIndexedIndirectArgs> = bytemuck::pod_collect_to_vec(&bytes);
        Ok(triangles_of(&draws))
    }

    fn draws_size(&self) -> usize {
        self.batch_count * size_of::<DrawIndexedIndirectArgs>()
    }
}

pub(super) fn triangles_of(draws: &[DrawIndexedIndirectArgs]) -> u64 {
    let counts = draws.iter();
    counts
        .map(|draw| u64::from(draw.index_count / 3) * u64::from(draw.instance_count))
        .sum()
}
