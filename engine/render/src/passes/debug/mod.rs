//! The debug views: what they draw in place of the lit scene, and how that becomes the picture.

use wgpu::{BufferUsages, CompareFunction};

use super::PLACEMENT_SHADER;
use super::surfaces::{Draws, Setting, SurfacePass};
use crate::gpu::{Gpu, GrowingBuffer, Raster, SAMPLES, depth_test};
use crate::recording::{Canvas, Depth, Pass, Recording};
use crate::stage::{Faces, Stage, VERTEX_BUFFERS};
use crate::targets::{PICTURE_FORMAT, RADIANCE_FORMAT, Targets};
use crate::viewpoint::{self, Bound};
use crate::wgsl::{Wgsl, wgsl};
use crate::{DebugView, frame};

const HEAT_SHADER: Wgsl = wgsl!("heat.wgsl");
/// What the surfaces' shader needs for `debug_color`.
pub(super) const SURFACE_SHADERS: [Wgsl; 3] =
    [HEAT_SHADER, wgsl!("lightmap.wgsl"), wgsl!("surface.wgsl")];

/// Behind the surfaces. No roughness or other grey is this colour.
const BACKGROUND: wgpu::Color = wgpu::Color {
    r: 0.008,
    g: 0.011,
    b: 0.02,
    a: 1.0,
};
const EDGE_WORKGROUPS: u32 = 256;

pub(crate) struct DebugPass {
    /// In the order of the variants of [`Faces`].
    layers: [wgpu::RenderPipeline; 3],
    lines: wgpu::RenderPipeline,
    list_edges: wgpu::ComputePipeline,
    /// For each edge of a triangle, what stands in for the index buffer.
    edges: [GrowingBuffer; 3],
    resolve_colors: wgpu::RenderPipeline,
    resolve_counts: wgpu::RenderPipeline,
}

impl DebugPass {
    pub(crate) fn new(gpu: &Gpu, viewpoint_layout: &wgpu::BindGroupLayout) -> Self {
        let files = [viewpoint::SHADER, PLACEMENT_SHADER, wgsl!("marks.wgsl")];
        let module = gpu.shader("debug marks", &files);
        let layout = gpu.pipeline_layout(&[viewpoint_layout]);
        let marks = |vertex, fragment, compare, blend| Raster {
            layout: Some(&layout),
            vertex,
            buffers: &VERTEX_BUFFERS,
            depth: Some(depth_test(compare, false)),
            samples: SAMPLES,
            ..Raster::screen(
                &module,
                fragment,
                wgpu::ColorTargetState {
                    blend,
                    ..RADIANCE_FORMAT.into()
                },
            )
        };
        let sum = wgpu::BlendComponent {
            dst_factor: wgpu::BlendFactor::One,
            ..wgpu::BlendComponent::REPLACE
        };
        let added = Some(wgpu::BlendState {
            color: sum,
            alpha: sum,
        });
        let layers = [Faces::Front, Faces::Back, Faces::Both].map(|faces| {
            gpu.raster(Raster {
                cull: faces.culled(),
                ..marks("place_layer", "count_layer", CompareFunction::Always, added)
            })
        });
        let lines = marks(
            "place_edge",
            "draw_edge",
            CompareFunction::GreaterEqual,
            None,
        );

        let files = [frame::SCREEN_SHADER, HEAT_SHADER, wgsl!("resolve.wgsl")];
        let module = gpu.shader("debug resolve", &files);
        let resolve = |entry| gpu.raster(Raster::screen(&module, entry, PICTURE_FORMAT));
        let usage = BufferUsages::INDEX | BufferUsages::STORAGE;
        Self {
            layers,
            lines: gpu.raster_of(wgpu::PrimitiveTopology::LineStrip, lines),
            list_edges: gpu.compute("edges", &[wgsl!("edges.wgsl")], None),
            edges: [(); 3].map(|()| GrowingBuffer::new(gpu, "edges", usage)),
            resolve_colors: resolve("resolve_colors"),
            resolve_counts: resolve("resolve_counts"),
        }
    }

    /// Fills the samples of radiance from the solid draws and the blended ones.
    pub(crate) fn record(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        surfaces: &mut SurfacePass,
        setting: &Setting,
        lists: [Draws; 2],
        targets: &Targets,
    ) {
        if setting.debug == DebugView::Wireframe {
            self.list_edges(gpu, recording, setting.stage);
        }
        let counts = setting.debug == DebugView::Overdraw;
        let background = if counts {
            wgpu::Color::BLACK
        } else {
            BACKGROUND
        };
        let canvas = Canvas {
            size: targets.size,
            color: Some((&targets.radiance, wgpu::LoadOp::Clear(background))),
            depth: Depth::Test(&targets.depth),
        };
        let mut pass = recording.render("debug view", canvas);
        let Bound { group, offset } = setting.viewpoint;
        pass.commands.set_bind_group(0, group, &[offset]);
        for draws in lists {
            if counts {
                self.count_layers(&mut pass, setting.stage, draws);
            } else {
                surfaces.draw(gpu, &mut pass, setting, draws);
            }
        }
        if setting.debug == DebugView::Wireframe {
            for draws in lists {
                self.draw_edges(&mut pass, setting.stage, draws);
            }
        }
    }

    /// Takes the place of the tone map.
    pub(crate) fn resolve(
        &self,
        gpu: &Gpu,
        recording: &mut Recording,
        debug: DebugView,
        targets: &Targets,
    ) {
        let pipeline = match debug {
            DebugView::Overdraw => &self.resolve_counts,
            _ => &self.resolve_colors,
        };
        let samples = wgpu::BindingResource::TextureView(&targets.radiance);
        let group = gpu.group(&pipeline.get_bind_group_layout(0), [(0, samples)]);
        recording
            .render("debug view", Canvas::over(&targets.picture, targets.size))
            .cover(pipeline, &group);
    }

    fn count_layers(&self, pass: &mut Pass, stage: &Stage, draws: Draws) {
        stage.meshes.bind(pass, draws.instances);
        for run in draws.runs {
            let faces = stage.materials[run.material].traits.faces;
            pass.commands.set_pipeline(&self.layers[faces as usize]);
            pass.draw(draws.draws, run.draws.clone());
        }
    }

    fn list_edges(&mut self, gpu: &Gpu, recording: &mut Recording, stage: &Stage) {
        let indices = stage.meshes.index_buffer();
        let size = indices.buffer.size();
        for edges in &mut self.edges {
            edges.reserve(gpu, size as usize);
        }
        let bound = size.min(gpu.device.limits().max_storage_buffer_binding_size);
        let count = bound as usize / size_of::<u32>();
        let [first, second, third] = &self.edges;
        let resources = [(0, indices), (1, first), (2, second), (3, third)]
            .map(|(binding, buffer)| (binding, buffer.first::<u32>(count)));
        let group = gpu.group(&self.list_edges.get_bind_group_layout(0), resources);
        let mut pass = recording.compute("debug view", &self.list_edges);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(EDGE_WORKGROUPS, 1, 1);
    }

    fn draw_edges(&self, pass: &mut Pass, stage: &Stage, draws: Draws) {
        pass.commands.set_pipeline(&self.lines);
        stage.meshes.bind(pass, draws.instances);
        for edges in &self.edges {
            let indices = edges.buffer.slice(..);
            pass.commands
                .set_index_buffer(indices, wgpu::IndexFormat::Uint32);
            for run in draws.runs {
                pass.draw(draws.draws, run.draws.clone());
            }
        }
    }
}
