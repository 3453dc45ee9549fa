//! Resolves the samples of radiance, and the bloom, into the picture.

use wgpu::BindingResource::{Sampler, TextureView};

use crate::frame;
use crate::gpu::{Gpu, Raster};
use crate::recording::{Canvas, Recording};
use crate::targets::{PICTURE_FORMAT, Targets};
use crate::wgsl::wgsl;

pub(crate) struct ToneMap {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl ToneMap {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let files = [frame::SHADER, frame::SCREEN_SHADER, wgsl!("tone_map.wgsl")];
        let module = gpu.shader("tone map", &files);
        Self {
            pipeline: gpu.raster(Raster::screen(&module, "tone_map", PICTURE_FORMAT)),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    pub(crate) fn record(
        &self,
        gpu: &Gpu,
        recording: &mut Recording,
        frame: &wgpu::Buffer,
        targets: &Targets,
    ) {
        let resources = [
            (0, frame.as_entire_binding()),
            (1, TextureView(&targets.radiance)),
            (2, TextureView(&targets.bloom)),
            (3, Sampler(&self.sampler)),
        ];
        let group = gpu.group(&self.pipeline.get_bind_group_layout(0), resources);
        recording
            .render("tone map", Canvas::over(&targets.picture, targets.size))
            .cover(&self.pipeline, &group);
    }
}
