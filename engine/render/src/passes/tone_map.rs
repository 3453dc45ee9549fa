//! Resolves the samples of radiance into the picture.

use crate::frame;
use crate::gpu::{Gpu, Raster};
use crate::recording::{Canvas, Recording};
use crate::targets::{PICTURE_FORMAT, Targets};

pub(crate) struct ToneMap {
    pipeline: wgpu::RenderPipeline,
}

impl ToneMap {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let files = [frame::SCREEN_SHADER, include_str!("tone_map.wgsl")];
        let module = gpu.shader("tone map", &files);
        Self {
            pipeline: gpu.raster(Raster::screen(&module, "tone_map", PICTURE_FORMAT)),
        }
    }

    pub(crate) fn record(&self, gpu: &Gpu, recording: &mut Recording, targets: &Targets) {
        let radiance = wgpu::BindingResource::TextureView(&targets.radiance);
        let group = gpu.group(&self.pipeline.get_bind_group_layout(0), [(0, radiance)]);
        recording
            .render("tone map", Canvas::over(&targets.picture, targets.size))
            .cover(&self.pipeline, &group);
    }
}
