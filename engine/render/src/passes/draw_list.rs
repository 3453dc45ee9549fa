//! Indirect draws that the processor puts together each frame, for the few objects that need it.

use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use crate::gpu::{Gpu, GrowingBuffer};
use crate::stage::{Instance, Triangles};

pub(crate) struct DrawList {
    instances: Vec<Instance>,
    pub(crate) draws: Vec<DrawIndexedIndirectArgs>,
    pub(crate) instance_buffer: GrowingBuffer,
    pub(crate) draw_buffer: GrowingBuffer,
}

impl DrawList {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            instances: Vec::new(),
            draws: Vec::new(),
            instance_buffer: GrowingBuffer::new(gpu, "listed instances", BufferUsages::VERTEX),
            draw_buffer: GrowingBuffer::new(gpu, "listed draws", BufferUsages::INDIRECT),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.instances.clear();
        self.draws.clear();
    }

    /// With `may_join`, the instance joins the last draw if that has the same triangles.
    pub(crate) fn push(&mut self, triangles: &Triangles, instance: Instance, may_join: bool) {
        let draw = DrawIndexedIndirectArgs {
            index_count: triangles.indices.len() as u32,
            instance_count: 1,
            first_index: triangles.indices.start,
            base_vertex: triangles.base_vertex,
            first_instance: self.instances.len() as u32,
        };
        self.instances.push(instance);
        let shape =
            |draw: &DrawIndexedIndirectArgs| (draw.first_index, draw.index_count, draw.base_vertex);
        match self.draws.last_mut() {
            Some(last) if may_join && shape(last) == shape(&draw) => last.instance_count += 1,
            _ => self.draws.push(draw),
        }
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        self.instance_buffer.fill(gpu, &self.instances);
        self.draw_buffer.fill(gpu, &self.draws);
    }
}
