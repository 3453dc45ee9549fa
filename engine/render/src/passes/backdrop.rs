//! Draws the sky behind everything.

use crate::frame;
use crate::gpu::{Gpu, Raster, SAMPLES, depth_test};
use crate::lighting::SKY_SHADER;
use crate::recording::Pass;
use crate::targets::RADIANCE_FORMAT;

pub(crate) struct Backdrop {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
}

impl Backdrop {
    pub(crate) fn new(gpu: &Gpu, frame: &wgpu::Buffer) -> Self {
        let files = [
            frame::SHADER,
            frame::SCREEN_SHADER,
            SKY_SHADER,
            include_str!("backdrop.wgsl"),
        ];
        let module = gpu.shader("backdrop", &files);
        let pipeline = gpu.raster(Raster {
            depth: Some(depth_test(wgpu::CompareFunction::Equal, false)),
            samples: SAMPLES,
            ..Raster::screen(&module, "backdrop", RADIANCE_FORMAT)
        });
        let layout = pipeline.get_bind_group_layout(0);
        let group = gpu.group(&layout, [(0, frame.as_entire_binding())]);
        Self { pipeline, group }
    }

    pub(crate) fn draw(&self, pass: &mut Pass) {
        pass.cover(&self.pipeline, &self.group);
    }
}
