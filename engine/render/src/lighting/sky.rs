//! The table of the sky's blurred light, which surfaces take their ambient light and reflections from.

use glam::{UVec2, Vec3};

use super::SKY_SHADER;
use super::lights::Sun;
use crate::frame;
use crate::gpu::{Gpu, image};
use crate::recording::Recording;

const SIDE: u32 = 48;
/// `SKY_SLICES` in `sky.wgsl`.
const SLICES: u32 = 8;

/// All that the sky's radiance depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SkyState {
    pub(super) color: Vec3,
    pub(super) daylight: bool,
    pub(super) sun: Sun,
}

pub(super) struct SkyTable {
    pub(super) view: wgpu::TextureView,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    holds: Option<SkyState>,
}

impl SkyTable {
    pub(super) fn new(gpu: &Gpu, frame: &wgpu::Buffer) -> Self {
        let mut descriptor = image("sky", UVec2::splat(SIDE), wgpu::TextureFormat::Rgba16Float);
        descriptor.size.depth_or_array_layers = SLICES;
        descriptor.dimension = wgpu::TextureDimension::D3;
        descriptor.usage =
            wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
        let view = gpu.texture(&descriptor);
        let files = [frame::SHADER, SKY_SHADER, include_str!("sky_table.wgsl")];
        let pipeline = gpu.compute("sky table", &files, None);
        let resources = [
            (0, frame.as_entire_binding()),
            (1, wgpu::BindingResource::TextureView(&view)),
        ];
        Self {
            group: gpu.group(&pipeline.get_bind_group_layout(0), resources),
            view,
            pipeline,
            holds: None,
        }
    }

    /// The frame's buffer holds the same state.
    pub(super) fn refresh(&mut self, recording: &mut Recording, state: SkyState) {
        if self.holds.replace(state) != Some(state) {
            let mut pass = recording.compute("sky table", &self.pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.dispatch_workgroups(SIDE / 8, SIDE / 8, SLICES);
        }
    }
}
