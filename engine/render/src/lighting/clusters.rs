//! Sorts the frame's lamps into clusters, so that a pixel pays only for those that reach it.

use dh_geometry::Camera;
use glam::Vec2;
use wgpu::BufferUsages;

use super::LAMPS_SHADER;
use super::lights::{Chosen, Lamp, MAX_LAMPS};
use crate::frame;
use crate::gpu::Gpu;
use crate::recording::Recording;
use crate::wgsl::wgsl;

/// `CLUSTERS` and `CLUSTER_STRIDE` in `lamps.wgsl`.
const GRID: [u32; 3] = [16, 9, 24];
const STRIDE: u32 = MAX_LAMPS as u32 / u32::BITS;

pub(super) struct Clusters {
    pub(super) lamps: wgpu::Buffer,
    pub(super) lists: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    staged: Vec<Lamp>,
}

impl Clusters {
    pub(super) fn new(gpu: &Gpu, frame: &wgpu::Buffer) -> Self {
        let lamps = gpu.buffer(
            "lamps",
            MAX_LAMPS * size_of::<Lamp>(),
            BufferUsages::UNIFORM,
        );
        let entries = (GRID.iter().product::<u32>() * STRIDE) as usize;
        let lists = gpu.buffer(
            "clusters",
            entries * size_of::<u32>(),
            BufferUsages::STORAGE,
        );
        let files = [frame::SHADER, LAMPS_SHADER, wgsl!("clusters.wgsl")];
        let pipeline = gpu.compute("clusters", &files, None);
        let resources = [
            (0, frame.as_entire_binding()),
            (1, lamps.as_entire_binding()),
            (2, lists.as_entire_binding()),
        ];
        Self {
            group: gpu.group(&pipeline.get_bind_group_layout(0), resources),
            lamps,
            lists,
            pipeline,
            staged: Vec::new(),
        }
    }

    pub(super) fn record(&mut self, gpu: &Gpu, recording: &mut Recording, chosen: &[Chosen]) {
        self.staged.clear();
        self.staged.extend(chosen.iter().map(|each| each.lamp));
        gpu.write(&self.lamps, 0, &self.staged);
        let mut pass = recording.compute("clusters", &self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(GRID[0] / 16, GRID[1], GRID[2] / 4);
    }
}

/// The depths between which lamps shine. The slices are spent there, however far off the eye is.
pub(super) fn lit_depths(camera: &Camera, chosen: &[Chosen]) -> Vec2 {
    let (mut near, mut far) = (Camera::ORTHOGRAPHIC_FAR, 0.0_f32);
    for each in chosen {
        if let Some(position) = each.position {
            let depth = camera.forward().dot(position - camera.eye);
            near = near.min(depth - each.lamp.range);
            far = far.max(depth + each.lamp.range);
        }
    }
    let near = near.max(0.5);
    Vec2::new(near, far.max(near + 1.0))
}
