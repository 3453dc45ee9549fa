//! Draws the sky behind everything.

use crate::frame;
use crate::gpu::{Gpu, Raster, SAMPLES, depth_test};
use crate::lighting::{FOG_SHADER, SKY_PICTURE_SHADER, SKY_SHADER};
use crate::recording::Pass;
use crate::targets::RADIANCE_FORMAT;
use crate::wgsl::wgsl;

pub(crate) struct Backdrop {
    pipeline: wgpu::RenderPipeline,
}

impl Backdrop {
    pub(crate) fn new(gpu: &Gpu, lighting: &wgpu::BindGroupLayout) -> Self {
        let files = [
            frame::SHADER,
            frame::SCREEN_SHADER,
            SKY_SHADER,
            SKY_PICTURE_SHADER,
            FOG_SHADER,
            wgsl!("backdrop.wgsl"),
        ];
        let module = gpu.shader("backdrop", &files);
        let pipeline = gpu.raster(Raster {
            layout: Some(&gpu.pipeline_layout(&[lighting])),
            depth: Some(depth_test(wgpu::CompareFunction::Equal, false)),
            samples: SAMPLES,
            ..Raster::screen(&module, "backdrop", RADIANCE_FORMAT)
        });
        Self { pipeline }
    }

    pub(crate) fn draw(&self, pass: &mut Pass, lighting: &wgpu::BindGroup) {
        pass.cover(&self.pipeline, lighting);
    }
}
