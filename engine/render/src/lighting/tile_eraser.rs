//! Starts a pass on one tile of a depth atlas. A pass can only clear a whole image, so this draws.

use glam::UVec2;

use crate::frame;
use crate::gpu::{DEPTH_FORMAT, Gpu, Raster, depth_test};
use crate::recording::{Canvas, Depth, Pass, Recording};

pub(crate) struct TileEraser {
    pipeline: wgpu::RenderPipeline,
}

impl TileEraser {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let module = gpu.shader("tile eraser", &[frame::SCREEN_SHADER]);
        let pipeline = gpu.raster(Raster {
            fragment: None,
            target: None,
            depth: Some(depth_test(wgpu::CompareFunction::Always, true)),
            ..Raster::screen(&module, "", DEPTH_FORMAT)
        });
        Self { pipeline }
    }

    /// A pass that draws to the tile alone, which it has emptied.
    pub(crate) fn begin<'a>(
        &self,
        recording: &'a mut Recording,
        atlas: &wgpu::TextureView,
        corner: UVec2,
        size: UVec2,
    ) -> Pass<'a> {
        let canvas = Canvas {
            depth: Depth::Keep(atlas),
            ..Canvas::depth(atlas, size)
        };
        let mut pass = recording.render("depth", canvas);
        let (start, extent, commands) = (corner.as_vec2(), size.as_vec2(), &mut pass.commands);
        commands.set_viewport(start.x, start.y, extent.x, extent.y, 0.0, 1.0);
        commands.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        commands.set_pipeline(&self.pipeline);
        commands.draw(0..3, 0..1);
        pass
    }
}
