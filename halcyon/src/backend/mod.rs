//! Draws a paint list with wgpu, in Halcyon's hosts or in an application's own loop.

mod blur;
mod filters;
mod pipeline;
mod pixels;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::text::{Atlas, AtlasRevision};
use crate::{Batch, HostedWindow, Primitive, TextureId, Ui};

/// The format of every texture that the backend makes.
const OWN_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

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
    layouts: [wgpu::BindGroupLayout; 2],
    pipeline: wgpu::RenderPipeline,
    filters: OnceLock<filters::Filters>,
    scratch: Option<blur::Scratch>,
    /// The revision of each [`Pixels`](crate::Pixels) that has a texture.
    revisions: FxHashMap<TextureId, u64>,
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
        let layouts = pipeline::layouts(device);
        let mut backend = Self {
            device: device.clone(),
            queue: queue.clone(),
            pipeline: pipeline::create(device, &layouts, target.into()),
            layouts,
            filters: OnceLock::new(),
            scratch: None,
            revisions: FxHashMap::default(),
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
        let picture = self.picture(view, filter);
        self.pictures.insert(id, picture);
    }

    fn picture(&mut self, view: &wgpu::TextureView, filter: wgpu::FilterMode) -> Picture {
        let sampler = self.sampler(filter);
        let resources = [
            wgpu::BindingResource::TextureView(view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        Picture {
            view: view.clone(),
            filter,
            group: self.bind_group(1, resources),
        }
    }

    /// Lets go of a picture. Images that still name it draw nothing.
    pub fn remove_texture(&mut self, id: TextureId) {
        if id != TextureId::NONE {
            self.pictures.remove(&id);
        }
    }

    /// Uploads what changed in the last frame of `ui`.
    ///
    /// Blurs are made here too, from what the interface itself draws, so submit the work that
    /// renders its textures first.
    pub fn prepare(&mut self, ui: &Ui) {
        self.upload(ui, ui.fonts().atlas());
        self.blur_backdrops(ui.paint_list(), ground(ui));
    }

    /// As [`Backend::prepare`], for the backend of one of the further windows of `main`.
    ///
    /// It takes on the pictures of `main_backend`, which must be on the same device.
    pub fn prepare_window(&mut self, window: &HostedWindow, main: &Ui, main_backend: &Self) {
        let is_own = |own: &FxHashMap<_, _>, id| id == TextureId::BACKDROP || own.contains_key(&id);
        self.pictures.retain(|&id, _| {
            is_own(&self.revisions, id) || main_backend.pictures.contains_key(&id)
        });
        for (&id, picture) in &main_backend.pictures {
            if !is_own(&self.revisions, id) {
                self.set_texture_filtered(id, &picture.view, picture.filter);
            }
        }
        self.upload(window.ui(), main.fonts().atlas());
        self.blur_backdrops(window.ui().paint_list(), ground(window.ui()));
    }

    fn upload(&mut self, ui: &Ui, atlas: &Atlas) {
        let list = ui.paint_list();
        self.upload_atlas(atlas);
        self.upload_pixels(&list.pictures);
        let version = Some((atlas.generation(), list.revision));
        if std::mem::replace(&mut self.uploaded, version) == version {
            return;
        }
        let luminance = ui.theme().panel.luminance();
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
        self.draw_before(u32::MAX, &self.pipeline, pass);
    }

    fn draw_before(&self, end: u32, pipeline: &wgpu::RenderPipeline, pass: &mut wgpu::RenderPass) {
        let Some((_, shared)) = &self.atlas else {
            return;
        };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, shared, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for batch in self
            .batches
            .iter()
            .take_while(|batch| batch.range.start < end)
        {
            let picture = self.pictures.get(&batch.texture);
            let picture = picture.unwrap_or_else(|| &self.pictures[&TextureId::NONE]);
            pass.set_bind_group(1, &picture.group, &[]);
            pass.draw(0..4, batch.range.start..batch.range.end.min(end));
        }
    }

    /// Draws the prepared frame in a pass of its own, over the theme's panel colour.
    pub(crate) fn draw_alone(&self, ui: &Ui, view: &wgpu::TextureView) {
        let ground = ground(ui);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.draw(&mut begin_pass(
            &mut encoder,
            view,
            wgpu::LoadOp::Clear(ground),
        ));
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

    fn bind_group(
        &self,
        index: usize,
        resources: [wgpu::BindingResource<'_>; 2],
    ) -> wgpu::BindGroup {
        let [first, second] = resources;
        let entries = [(0, first), (1, second)]
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("halcyon"),
            layout: &self.layouts[index],
            entries: &entries,
        })
    }
}

/// What lies under the whole interface.
fn ground(ui: &Ui) -> wgpu::Color {
    let panel = ui.theme().panel;
    wgpu::Color {
        r: panel.red.into(),
        g: panel.green.into(),
        b: panel.blue.into(),
        a: 1.0,
    }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("halcyon"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load,
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    })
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
    size: [u32; 2],
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    texture_with_levels(device, size, 1, usage)
}

fn texture_with_levels(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    mip_level_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("halcyon"),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: OWN_FORMAT,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
