//! Makes the texture that backdrops show.
//!
//! A pass cannot read its own target, so what lies behind each backdrop is drawn a second time,
//! only there, and blurred at half size. The frame itself stays one pass.

use super::{Backend, Picture, begin_pass, srgb_texture};
use crate::{PaintList, PrimitiveKind, Rect, TextureId, Vec2};

/// The greatest deviation, in physical pixels.
const WIDEST: f32 = 96.0;

pub(super) struct Scratch {
    size: Vec2,
    sharp: Picture,
    across: Picture,
    blurred: wgpu::TextureView,
}

impl Backend {
    pub(super) fn blur_backdrops(&mut self, list: &PaintList, ground: wgpu::Color) {
        let batches = list.batches.iter();
        let mut backdrops = batches
            .filter(|batch| batch.texture == TextureId::BACKDROP)
            .flat_map(|batch| batch.range.clone())
            .map(|index| (index, &list.primitives[index as usize]))
            .filter(|(_, primitive)| primitive.kind == PrimitiveKind::Backdrop)
            .peekable();
        let largest = self.device.limits().max_texture_dimension_2d as f32;
        let fits = list.size.min_element() >= 1.0 && list.size.max_element() <= largest;
        let scratch = self.scratch.take();
        if !fits || backdrops.peek().is_none() {
            self.remove_texture(TextureId::BACKDROP);
            return;
        }
        let scratch = scratch.filter(|scratch| scratch.size == list.size);
        let scratch = scratch.unwrap_or_else(|| self.create_scratch(list.size));

        let filters = self.filters();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for (index, backdrop) in backdrops {
            let deviation = backdrop.extra[0].clamp(1.0, WIDEST).round();
            let shown = backdrop.bounds.expand(2.0);
            let felt = shown.expand(deviation * 3.0 + 4.0);

            let mut pass = begin_pass(
                &mut encoder,
                &scratch.sharp.view,
                wgpu::LoadOp::Clear(ground),
            );
            scissor(&mut pass, felt, &scratch.sharp.view);
            self.draw_before(index, &filters.paint, &mut pass);
            drop(pass);

            for (pipeline, source, target, area) in [
                (
                    &filters.blur_across,
                    &scratch.sharp,
                    &scratch.across.view,
                    felt,
                ),
                (&filters.blur_down, &scratch.across, &scratch.blurred, shown),
            ] {
                let mut pass = begin_pass(&mut encoder, target, wgpu::LoadOp::Load);
                scissor(&mut pass, area.scale(0.5), target);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &source.group, &[]);
                pass.draw(0..3, deviation as u32..deviation as u32 + 1);
            }
        }
        self.queue.submit([encoder.finish()]);
        self.scratch = Some(scratch);
    }

    fn create_scratch(&mut self, size: Vec2) -> Scratch {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let half = (size / 2.0).ceil();
        let [sharp, across, blurred] = [size, half, half].map(|size| {
            let texture = srgb_texture(&self.device, size.as_uvec2().into(), usage);
            texture.create_view(&Default::default())
        });
        self.set_texture(TextureId::BACKDROP, &blurred);
        Scratch {
            size,
            sharp: self.picture(&sharp, wgpu::FilterMode::Linear),
            across: self.picture(&across, wgpu::FilterMode::Linear),
            blurred,
        }
    }
}

fn scissor(pass: &mut wgpu::RenderPass, area: Rect, target: &wgpu::TextureView) {
    let size = glam::uvec2(target.texture().width(), target.texture().height());
    let min = area.min.floor().as_uvec2().min(size);
    let max = area.max.ceil().as_uvec2().clamp(min, size);
    pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
}
