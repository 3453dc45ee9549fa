//! Keeps a texture, with mip levels, for each picture in the paint list.

use super::{Backend, begin_pass, texture_with_levels};
use crate::Pixels;

impl Backend {
    pub(super) fn upload_pixels(&mut self, pictures: &[Pixels]) {
        for pixels in pictures {
            if self.revisions.insert(pixels.texture, pixels.revision) != Some(pixels.revision) {
                self.upload_picture(pixels);
            }
        }
        if self.revisions.len() > pictures.len() {
            let is_gone = |id: &_, _: &mut _| {
                let found = pictures.binary_search_by_key(id, |pixels| pixels.texture);
                found.is_err()
            };
            for (id, _) in self.revisions.extract_if(is_gone) {
                self.pictures.remove(&id);
            }
        }
    }

    fn upload_picture(&mut self, pixels: &Pixels) {
        let [width, height] = pixels.size;
        let largest = self.device.limits().max_texture_dimension_2d;
        if width.max(height) > largest {
            log::error!("a {width}×{height} picture is not drawn: this GPU's limit is {largest}");
            return;
        }
        let known = self.pictures.get(&pixels.texture);
        let texture = known.map(|known| known.view.texture().clone());
        let texture = texture.unwrap_or_else(|| {
            let usage = wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_DST
                | wgpu::TextureUsages::RENDER_ATTACHMENT;
            let levels = width.max(height).ilog2() + 1;
            let texture = texture_with_levels(&self.device, pixels.size, levels, usage);
            self.set_texture(pixels.texture, &texture.create_view(&Default::default()));
            texture
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(width * 4),
            ..Default::default()
        };
        self.queue.write_texture(
            texture.as_image_copy(),
            pixels.rgba(),
            layout,
            texture.size(),
        );

        let level = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for smaller in 1..texture.mip_level_count() {
            let source = self.picture(&level(smaller - 1), wgpu::FilterMode::Linear);
            let clear = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);
            let mut pass = begin_pass(&mut encoder, &level(smaller), clear);
            pass.set_pipeline(&self.filters().halve);
            pass.set_bind_group(0, &source.group, &[]);
            pass.draw(0..3, 0..1);
        }
        self.queue.submit([encoder.finish()]);
    }
}
