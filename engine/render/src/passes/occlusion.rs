//! Ambient occlusion from the camera's depth.

use wgpu::BindingResource::TextureView;

use crate::frame;
use crate::gpu::{Gpu, Raster};
use crate::recording::{Canvas, Recording};
use crate::targets::{HALF_DEPTH_FORMAT, OCCLUSION_FORMAT, Targets};

pub(crate) struct Occlusion {
    steps: [wgpu::RenderPipeline; 4],
}

impl Occlusion {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let files = [
            frame::SHADER,
            frame::SCREEN_SHADER,
            include_str!("occlusion.wgsl"),
        ];
        let module = gpu.shader("occlusion", &files);
        let steps = [
            ("shrink_depth", HALF_DEPTH_FORMAT),
            ("search_horizons", OCCLUSION_FORMAT),
            ("smooth_rows", OCCLUSION_FORMAT),
            ("smooth_columns", OCCLUSION_FORMAT),
        ];
        Self {
            steps: steps.map(|(entry, format)| gpu.raster(Raster::screen(&module, entry, format))),
        }
    }

    /// Leaves its result in `targets.occlusion`.
    pub(crate) fn record(
        &self,
        gpu: &Gpu,
        recording: &mut Recording,
        frame: &wgpu::Buffer,
        targets: &Targets,
    ) {
        let routes = [
            (1, &targets.depth, &targets.half_depth),
            (2, &targets.half_depth, &targets.occlusion),
            (2, &targets.occlusion, &targets.occlusion_rows),
            (2, &targets.occlusion_rows, &targets.occlusion),
        ];
        for (pipeline, (binding, source, target)) in self.steps.iter().zip(routes) {
            let resources = [
                (0, frame.as_entire_binding()),
                (binding, TextureView(source)),
            ];
            let group = gpu.group(&pipeline.get_bind_group_layout(0), resources);
            recording
                .render("occlusion", Canvas::over(target, targets.half_size()))
                .cover(pipeline, &group);
        }
    }
}
