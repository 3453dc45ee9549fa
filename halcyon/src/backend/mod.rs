//! Draws a paint list with wgpu, in Halcyon's hosts or in an application's own loop.

mod pipeline;

use rustc_hash::FxHashMap;

use crate::text::{Atlas, AtlasRevision};
use crate::{Batch, HostedWindow, Primitive, TextureId, Ui};

/// The attachments of the render pass that a [`Backend`] draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The colour format. Only sRGB and floating-point formats can blend in linear light.
    pub format: wgpu::TextureFormat,
    /// Samples per pixel.
    pub samples: u32,
    /// The depth format, if the pass has one. The interface neither tests nor writes it.
    pub depth: Option<wgpu::TextureFormat>,
}

impl From<wgpu::TextureFormat> for Target {
    fn from(format: wgpu::TextureFormat) -> Self {
        Self {
            format,
            samples: 1,
            depth: None,
        }
    }
}

struct Picture {
    view: wgpu::TextureView,
    filter: wgpu::FilterMode,
    group: wgpu::BindGroup,
}

/// The GPU side of one [`Ui`]: call [`Backend::prepare`] after a frame, then [`Backend::draw`].
pub struct Backend {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    globals: wgpu::Buffer,
    atlas: Option<(wgpu::Texture, wgpu::BindGroup)>,
    atlas_revision: AtlasRevision,
    instances: wgpu::Buffer,
    /// The atlas's generation and the list's revision, which together name what `instances` holds.
    uploaded: Option<(u64, u64)>,
    batches: Vec<Batch>,
    pictures: FxHashMap<TextureId, Picture>,
    samplers: FxHashMap<wgpu::FilterMode, wgpu::Sampler>,
}

impl Backend {
    /// A backend for passes with the given colour format, or with a whole [`Target`].
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: impl Into<Target>) -> Self {
        let mut backend = Self {
            device: device.clone(),
            queue: queue.clone(),
            pipeline: pipeline::create(device, target.into()),
            globals: buffer(device, size_of::<[f32; 4]>(), wgpu::BufferUsages::UNIFORM),
            atlas: None,
            atlas_revision: AtlasRevision::default(),
            instances: buffer(device, size_of::<Primitive>(), wgpu::BufferUsages::VERTEX),
            uploaded: None,
            batches: Vec::new(),
            pictures: FxHashMap::default(),
            samplers: FxHashMap::default(),
        };
        // A new texture is transparent, so an image that has no picture yet draws nothing.
        let blank = square_texture(device, 1).create_view(&Default::default());
        backend.set_texture(TextureId::NONE, &blank);
        backend
    }

    /// Shows `view`, a filterable 2D texture with straight alpha, wherever `id` is drawn.
    ///
    /// Setting the same view again costs a comparison.
    pub fn set_texture(&mut self, id: TextureId, view: &wgpu::TextureView) {
        self.set_texture_filtered(id, view, wgpu::FilterMode::Linear);
    }

    /// As [`Backend::set_texture`], with a choice of how the picture is magnified.
    pub fn set_texture_filtered(
        &mut self,
        id: TextureId,
        view: &wgpu::TextureView,
        filter: wgpu::FilterMode,
    ) {
        let known = self.pictures.get(&id);
        if known.is_some_and(|known| known.view == *view && known.filter == filter) {
            return;
        }
        let sampler = self.sampler(filter);
        let resources = [
            wgpu::BindingResource::TextureView(view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let picture = Picture {
            view: view.clone(),
            filter,
            group: self.bind_group(1, resources),
        };
        self.pictures.insert(id, picture);
    }

    /// Lets go of a picture. Images that still name it draw nothing.
    pub fn remove_texture(&mut self, id: TextureId) {
        if id != TextureId::NONE {
            self.pictures.remove(&id);
        }
    }

    /// Uploads what changed in the last frame of `ui`.
    pub fn prepare(&mut self, ui: &Ui) {
        self.upload(ui, ui.fonts().atlas());
    }

    /// As [`Backend::prepare`], for the backend of one of the further windows of `main`.
    ///
    /// It takes on the pictures of `main_backend`, which must be on the same device.
    pub fn prepare_window(&mut self, window: &HostedWindow, main: &Ui, main_backend: &Self) {
        self.pictures
            .retain(|id, _| main_backend.pictures.contains_key(id));
        for (&id, picture) in &main_backend.pictures {
            self.set_texture_filtered(id, &picture.view, picture.filter);
        }
        self.upload(window.ui(), main.fonts().atlas());
    }

    fn upload(&mut self, ui: &Ui, atlas: &Atlas) {
        let list = ui.paint_list();
        self.upload_atlas(atlas);
        let version = Some((atlas.generation(), list.revision));
        if std::mem::replace(&mut self.uploaded, version) == version {
            return;
        }
        let panel = ui.theme().panel;
        let luminance = 0.2126 * panel.red + 0.7152 * panel.green + 0.0722 * panel.blue;
        let globals = [list.size.x, list.size.y, luminance, 0.0];
        self.queue
            .write_buffer(&self.globals, 0, bytemuck::bytes_of(&globals));

        let bytes: &[u8] = bytemuck::cast_slice(&list.primitives);
        if bytes.len() as u64 > self.instances.size() {
            let size = bytes.len().next_power_of_two();
            self.instances = buffer(&self.device, size, wgpu::BufferUsages::VERTEX);
        }
        self.queue.write_buffer(&self.instances, 0, bytes);
        self.batches.clone_from(&list.batches);
    }

    /// Draws the prepared frame over the whole of the pass's viewport.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some((_, shared)) = &self.atlas else {
            return;
        };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, shared, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for batch in &self.batches {
            let picture = self.pictures.get(&batch.texture);
            let picture = picture.unwrap_or_else(|| &self.pictures[&TextureId::NONE]);
            pass.set_bind_group(1, &picture.group, &[]);
            pass.draw(0..4, batch.range.clone());
        }
    }

    /// Draws the prepared frame in a pass of its own, over the theme's panel colour.
    pub(crate) fn draw_alone(&self, ui: &Ui, view: &wgpu::TextureView) {
        let panel = ui.theme().panel;
        let clear = wgpu::Color {
            r: panel.red.into(),
            g: panel.green.into(),
            b: panel.blue.into(),
            a: 1.0,
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("halcyon"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(clear),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
    }

    fn upload_atlas(&mut self, atlas: &Atlas) {
        let Some(region) = atlas.changes_since(self.atlas_revision) else {
            return;
        };
        self.atlas_revision = atlas.revision();
        let fitting = self.atlas.take();
        let fitting = fitting.filter(|(texture, _)| texture.width() == atlas.size());
        let (texture, group) = fitting.unwrap_or_else(|| {
            let texture = square_texture(&self.device, atlas.size());
            let view = texture.create_view(&Default::default());
            let resources = [
                self.globals.as_entire_binding(),
                wgpu::BindingResource::TextureView(&view),
            ];
            (texture, self.bind_group(0, resources))
        });
        let [x, y] = region.min;
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..texture.as_image_copy()
            },
            atlas.pixels(),
            wgpu::TexelCopyBufferLayout {
                offset: u64::from(y * atlas.size() + x) * 4,
                bytes_per_row: Some(atlas.size() * 4),
                rows_per_image: None,
            },
            wgpu::Extent3d {
                width: region.max[0] - x,
                height: region.max[1] - y,
                depth_or_array_layers: 1,
            },
        );
        self.atlas = Some((texture, group));
    }

    fn sampler(&mut self, filter: wgpu::FilterMode) -> wgpu::Sampler {
        let create = || {
            self.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        };
        self.samplers.entry(filter).or_insert_with(create).clone()
    }

    fn bind_group(&self, index: u32, resources: [wgpu::BindingResource<'_>; 2]) -> wgpu::BindGroup {
        let [first, second] = resources;
        let entries = [(0, first), (1, second)]
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("halcyon"),
            layout: &self.pipeline.get_bind_group_layout(index),
            entries: &entries,
        })
    }
}

fn buffer(device: &wgpu::Device, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("halcyon"),
        size: size as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn square_texture(device: &wgpu::Device, size: u32) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    srgb_texture(device, [size; 2], usage)
}

pub(crate) fn srgb_texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("halcyon"),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
