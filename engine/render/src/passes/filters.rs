//! A chain of passes that each read one image and the frame's numbers, and write another.

use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

use crate::frame;
use crate::gpu::{Gpu, Raster};
use crate::recording::{Canvas, Recording};
use crate::wgsl::Wgsl;

/// A step's source, after the number that its shader binds it at, and its target.
pub(super) type Route<'a> = (u32, &'a TextureView, &'a TextureView);

pub(super) struct Filters<const N: usize> {
    label: &'static str,
    frame: wgpu::Buffer,
    steps: [wgpu::RenderPipeline; N],
}

impl<const N: usize> Filters<N> {
    /// Each step is an entry point of the shader, and the format that it writes.
    pub(super) fn new(
        gpu: &Gpu,
        frame: &wgpu::Buffer,
        label: &'static str,
        shader: Wgsl,
        steps: [(&str, TextureFormat); N],
    ) -> Self {
        let module = gpu.shader(label, &[frame::SHADER, frame::SCREEN_SHADER, shader]);
        Self {
            label,
            frame: frame.clone(),
            steps: steps.map(|(entry, format)| gpu.raster(Raster::screen(&module, entry, format))),
        }
    }

    pub(super) fn record(
        &self,
        gpu: &Gpu,
        recording: &mut Recording,
        size: UVec2,
        routes: [Route; N],
    ) {
        for (pipeline, (binding, source, target)) in self.steps.iter().zip(routes) {
            let resources = [
                (0, self.frame.as_entire_binding()),
                (binding, wgpu::BindingResource::TextureView(source)),
            ];
            let group = gpu.group(&pipeline.get_bind_group_layout(0), resources);
            recording
                .render(self.label, Canvas::over(target, size))
                .cover(pipeline, &group);
        }
    }
}
