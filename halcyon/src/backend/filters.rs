//! The pipelines that blurs and pictures need, built when one first appears.

use super::{Backend, OWN_FORMAT, pipeline};

pub(super) struct Filters {
    /// Draws primitives into the backend's own textures.
    pub(super) paint: wgpu::RenderPipeline,
    pub(super) blur_across: wgpu::RenderPipeline,
    pub(super) blur_down: wgpu::RenderPipeline,
    pub(super) halve: wgpu::RenderPipeline,
}

impl Backend {
    pub(super) fn filters(&self) -> &Filters {
        self.filters.get_or_init(|| {
            let device = &self.device;
            let module = device.create_shader_module(wgpu::include_wgsl!("filters.wgsl"));
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.layouts[1])],
                ..Default::default()
            });
            let filter = |entry_point| {
                device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(entry_point),
                    layout: Some(&layout),
                    vertex: wgpu::VertexState {
                        module: &module,
                        entry_point: Some("cover"),
                        compilation_options: Default::default(),
                        buffers: &[],
                    },
                    primitive: Default::default(),
                    depth_stencil: None,
                    multisample: Default::default(),
                    fragment: Some(wgpu::FragmentState {
                        module: &module,
                        entry_point: Some(entry_point),
                        compilation_options: Default::default(),
                        targets: &[Some(OWN_FORMAT.into())],
                    }),
                    multiview_mask: None,
                    cache: None,
                })
            };
            Filters {
                paint: pipeline::create(device, &self.layouts, OWN_FORMAT.into()),
                blur_across: filter("blur_across"),
                blur_down: filter("blur_down"),
                halve: filter("halve"),
            }
        })
    }
}
