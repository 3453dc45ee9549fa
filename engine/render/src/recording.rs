//! One frame's commands, the count of what they draw, and their timestamps.

use std::ops::Range;

use glam::UVec2;
use wgpu::{LoadOp, TextureView};

use crate::timings::Sheet;

/// The attachments of a render pass.
pub(crate) struct Canvas<'a> {
    /// The corner of them that is drawn to.
    pub(crate) size: UVec2,
    pub(crate) color: Option<(&'a TextureView, LoadOp<wgpu::Color>)>,
    pub(crate) depth: Depth<'a>,
}

pub(crate) enum Depth<'a> {
    None,
    /// Cleared, then written.
    Fill(&'a TextureView),
    /// Written over what it holds.
    Keep(&'a TextureView),
    /// Only compared against.
    Test(&'a TextureView),
}

impl<'a> Canvas<'a> {
    /// For a pass that writes every pixel that is later read, so nothing needs clearing.
    pub(crate) fn over(target: &'a TextureView, size: UVec2) -> Self {
        Self {
            size,
            color: Some((target, LoadOp::Load)),
            depth: Depth::None,
        }
    }

    pub(crate) fn depth(target: &'a TextureView, size: UVec2) -> Self {
        Self {
            size,
            color: None,
            depth: Depth::Fill(target),
        }
    }
}

pub(crate) struct Recording {
    pub(crate) encoder: wgpu::CommandEncoder,
    pub(crate) draw_calls: u32,
    /// Where the passes' timestamps go, if this frame is timed.
    pub(crate) sheet: Option<Sheet>,
    /// The name that passes are timed under, in place of their labels.
    pub(crate) timed_as: Option<&'static str>,
}

/// A render pass. Drawing through its methods keeps the count.
pub(crate) struct Pass<'a> {
    pub(crate) commands: wgpu::RenderPass<'a>,
    draw_calls: &'a mut u32,
}

impl Recording {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        Self {
            encoder: device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default()),
            draw_calls: 0,
            sheet: None,
            timed_as: None,
        }
    }

    pub(crate) fn render(&mut self, label: &'static str, canvas: Canvas) -> Pass<'_> {
        let store = wgpu::StoreOp::Store;
        let color = [canvas
            .color
            .map(|(view, load)| wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store },
            })];
        let load = LoadOp::Clear(0.0);
        let depth = match canvas.depth {
            Depth::None => None,
            Depth::Fill(view) => Some((view, Some(wgpu::Operations { load, store }))),
            Depth::Keep(view) => Some((
                view,
                Some(wgpu::Operations {
                    load: LoadOp::Load,
                    store,
                }),
            )),
            Depth::Test(view) => Some((view, None)),
        };
        let name = self.timed_as.unwrap_or(label);
        let stamps = self.sheet.as_mut().and_then(|sheet| sheet.enter(name));
        let mut commands = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: if color[0].is_some() { &color } else { &[] },
            depth_stencil_attachment: depth.map(|(view, depth_ops)| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops,
                    stencil_ops: None,
                }
            }),
            timestamp_writes: stamps.map(|(query_set, start)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(start),
                end_of_pass_write_index: Some(start + 1),
            }),
            ..Default::default()
        });
        let size = canvas.size;
        commands.set_viewport(0.0, 0.0, size.x as f32, size.y as f32, 0.0, 1.0);
        commands.set_scissor_rect(0, 0, size.x, size.y);
        Pass {
            commands,
            draw_calls: &mut self.draw_calls,
        }
    }

    pub(crate) fn compute(
        &mut self,
        label: &'static str,
        pipeline: &wgpu::ComputePipeline,
    ) -> wgpu::ComputePass<'_> {
        let name = self.timed_as.unwrap_or(label);
        let stamps = self.sheet.as_mut().and_then(|sheet| sheet.enter(name));
        let mut pass = self
            .encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some(label),
                timestamp_writes: stamps.map(|(query_set, start)| {
                    wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(start),
                        end_of_pass_write_index: Some(start + 1),
                    }
                }),
            });
        pass.set_pipeline(pipeline);
        pass
    }
}

impl Pass<'_> {
    /// Runs a pipeline made by `Raster::screen`.
    pub(crate) fn cover(&mut self, pipeline: &wgpu::RenderPipeline, group: &wgpu::BindGroup) {
        self.commands.set_pipeline(pipeline);
        self.commands.set_bind_group(0, group, &[]);
        self.draw_screen();
    }

    /// The same, with the pipeline and the groups that are set.
    pub(crate) fn draw_screen(&mut self) {
        self.commands.draw(0..3, 0..1);
        *self.draw_calls += 1;
    }

    pub(crate) fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        if !instances.is_empty() {
            self.commands.draw_indexed(indices, 0, instances);
            *self.draw_calls += 1;
        }
    }

    /// Issues a range of indirect draws as one call.
    pub(crate) fn draw(&mut self, draws: &wgpu::Buffer, range: Range<u32>) {
        let stride = size_of::<wgpu::util::DrawIndexedIndirectArgs>() as u64;
        let offset = u64::from(range.start) * stride;
        self.commands
            .multi_draw_indexed_indirect(draws, offset, range.end - range.start);
        *self.draw_calls += 1;
    }
}
