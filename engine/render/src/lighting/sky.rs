//! The table of the sky's blurred light, which surfaces take their ambient light and reflections from.

use dh_content::Digest;
use glam::{UVec2, Vec3};
use wgpu::BindingResource::TextureView;

use super::lights::Sun;
use super::sky_picture::SkyPicture;
use super::{SKY_PICTURE_SHADER, SKY_SHADER};
use crate::frame;
use crate::gpu::{Gpu, image};
use crate::recording::Recording;
use crate::wgsl::wgsl;

const SIDE: u32 = 64;
/// `SKY_SLICES` in `sky.wgsl`.
const SLICES: u32 = 8;

/// All that the sky's radiance depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SkyState {
    pub(super) color: Vec3,
    pub(super) daylight: bool,
    pub(super) sun: Sun,
    /// Its content, and its rotation in radians.
    pub(super) picture: Option<(Digest, f32)>,
}

pub(super) struct SkyTable {
    pub(super) view: wgpu::TextureView,
    pipeline: wgpu::ComputePipeline,
    pub(super) holds: Option<SkyState>,
}

impl SkyTable {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let mut descriptor = image("sky", UVec2::splat(SIDE), wgpu::TextureFormat::Rgba16Float);
        descriptor.size.depth_or_array_layers = SLICES;
        descriptor.dimension = wgpu::TextureDimension::D3;
        descriptor.usage =
            wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
        let view = gpu.texture(&descriptor);
        let files = [
            frame::SHADER,
            SKY_SHADER,
            SKY_PICTURE_SHADER,
            wgsl!("sky_table.wgsl"),
        ];
        let pipeline = gpu.compute("sky table", &files, None);
        Self {
            view,
            pipeline,
            holds: None,
        }
    }

    /// The frame's buffer holds the same state.
    pub(super) fn refresh(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        frame: &wgpu::Buffer,
        picture: &SkyPicture,
        state: SkyState,
    ) {
        if self.holds.replace(state) != Some(state) {
            let resources = [
                (0, frame.as_entire_binding()),
                (1, TextureView(&self.view)),
                (2, TextureView(&picture.view)),
                (3, picture.patches.as_entire_binding()),
            ];
            let group = gpu.group(&self.pipeline.get_bind_group_layout(0), resources);
            let mut pass = recording.compute("sky table", &self.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(SIDE / 8, SIDE / 8, SLICES);
        }
    }
}
