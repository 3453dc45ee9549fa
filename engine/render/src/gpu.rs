//! The device, and short spellings of the wgpu descriptors that every pass fills in alike.

use bytemuck::Pod;
use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use crate::wgsl::Wgsl;

/// Samples in each pixel of the camera's targets. The shaders count on four.
pub(crate) const SAMPLES: u32 = 4;
/// Reversed: 1 is nearest.
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
}

/// A render pipeline with at most one colour target.
pub(crate) struct Raster<'a> {
    pub(crate) module: &'a wgpu::ShaderModule,
    /// Without one, it is derived from what the shader uses.
    pub(crate) layout: Option<&'a wgpu::PipelineLayout>,
    pub(crate) vertex: &'a str,
    pub(crate) buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub(crate) fragment: Option<&'a str>,
    pub(crate) constants: &'a [(&'a str, f64)],
    pub(crate) target: Option<wgpu::ColorTargetState>,
    pub(crate) depth: Option<wgpu::DepthStencilState>,
    pub(crate) cull: Option<wgpu::Face>,
    pub(crate) samples: u32,
}

impl<'a> Raster<'a> {
    /// Runs a fragment shader over the viewport. The module includes `screen.wgsl`.
    pub(crate) fn screen(
        module: &'a wgpu::ShaderModule,
        fragment: &'a str,
        target: impl Into<wgpu::ColorTargetState>,
    ) -> Self {
        Self {
            module,
            layout: None,
            vertex: "cover_screen",
            buffers: &[],
            fragment: Some(fragment),
            constants: &[],
            target: Some(target.into()),
            depth: None,
            cull: None,
            samples: 1,
        }
    }
}

pub(crate) fn depth_test(compare: wgpu::CompareFunction, write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: wgpu::StencilState::default(),
        bias: wgpu::DepthBiasState::default(),
    }
}

pub(crate) fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub(crate) fn texture_binding(
    sample_type: wgpu::TextureSampleType,
    view_dimension: wgpu::TextureViewDimension,
) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled: false,
    }
}

/// A flat texture with one level, to be adjusted by the caller.
pub(crate) fn image(
    label: &str,
    size: UVec2,
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl Gpu {
    /// Compiles the files as one module.
    pub(crate) fn shader(&self, label: &str, files: &[Wgsl]) -> wgpu::ShaderModule {
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(label),
                source: wgpu::ShaderSource::Wgsl(Wgsl::join(files).into()),
            })
    }

    pub(crate) fn buffer(&self, label: &str, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn write<T: Pod>(&self, buffer: &wgpu::Buffer, offset: usize, items: &[T]) {
        if !items.is_empty() {
            self.queue
                .write_buffer(buffer, offset as u64, bytemuck::cast_slice(items));
        }
    }

    pub(crate) fn texture(&self, descriptor: &wgpu::TextureDescriptor) -> wgpu::TextureView {
        let texture = self.device.create_texture(descriptor);
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    /// Bindings are numbered from zero, in order.
    pub(crate) fn group_layout(
        &self,
        visibility: wgpu::ShaderStages,
        types: &[wgpu::BindingType],
    ) -> wgpu::BindGroupLayout {
        let entries: Vec<_> = (0..)
            .zip(types)
            .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            })
            .collect();
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
    }

    pub(crate) fn group<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [(u32, BindingResource); N],
    ) -> wgpu::BindGroup {
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &resources
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
        })
    }

    pub(crate) fn pipeline_layout(
        &self,
        groups: &[&wgpu::BindGroupLayout],
    ) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        self.device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &groups,
                immediate_size: 0,
            })
    }

    pub(crate) fn raster(&self, raster: Raster) -> wgpu::RenderPipeline {
        self.raster_of(wgpu::PrimitiveTopology::TriangleList, raster)
    }

    pub(crate) fn raster_of(
        &self,
        topology: wgpu::PrimitiveTopology,
        raster: Raster,
    ) -> wgpu::RenderPipeline {
        let targets = [raster.target];
        let options = wgpu::PipelineCompilationOptions {
            constants: raster.constants,
            ..Default::default()
        };
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(raster.fragment.unwrap_or(raster.vertex)),
                layout: raster.layout,
                vertex: wgpu::VertexState {
                    module: raster.module,
                    entry_point: Some(raster.vertex),
                    compilation_options: options.clone(),
                    buffers: raster.buffers,
                },
                primitive: wgpu::PrimitiveState {
                    topology,
                    strip_index_format: topology.is_strip().then_some(wgpu::IndexFormat::Uint32),
                    cull_mode: raster.cull,
                    ..Default::default()
                },
                depth_stencil: raster.depth,
                multisample: wgpu::MultisampleState {
                    count: raster.samples,
                    ..Default::default()
                },
                fragment: raster.fragment.map(|entry| wgpu::FragmentState {
                    module: raster.module,
                    entry_point: Some(entry),
                    compilation_options: options,
                    targets: if targets[0].is_some() { &targets } else { &[] },
                }),
                multiview_mask: None,
                cache: None,
            })
    }

    /// The files hold one compute entry point.
    pub(crate) fn compute(
        &self,
        label: &str,
        files: &[Wgsl],
        layout: Option<&wgpu::PipelineLayout>,
    ) -> wgpu::ComputePipeline {
        self.device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout,
                module: &self.shader(label, files),
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            })
    }
}

/// A buffer that is replaced by a larger one when it is too small.
pub(crate) struct GrowingBuffer {
    label: &'static str,
    pub(crate) buffer: wgpu::Buffer,
}

impl GrowingBuffer {
    pub(crate) fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> Self {
        Self {
            label,
            buffer: gpu.buffer(label, 1024, usage),
        }
    }

    /// Makes room for `size` bytes, and returns the buffer that it replaced to do so.
    pub(crate) fn reserve(&mut self, gpu: &Gpu, size: usize) -> Option<wgpu::Buffer> {
        (size as u64 > self.buffer.size()).then(|| {
            let roomy = (size + size / 2).next_multiple_of(256);
            let limit = usize::try_from(gpu.device.limits().max_buffer_size).unwrap_or(usize::MAX);
            let larger = gpu.buffer(self.label, roomy.min(limit), self.buffer.usage());
            std::mem::replace(&mut self.buffer, larger)
        })
    }

    pub(crate) fn fill<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        self.reserve(gpu, size_of_val(items));
        gpu.write(&self.buffer, 0, items);
    }

    /// Binds the first `count` items, so that a shader can ask how many there are.
    pub(crate) fn first<T>(&self, count: usize) -> BindingResource<'_> {
        BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: 0,
            size: wgpu::BufferSize::new((count * size_of::<T>()) as u64),
        })
    }
}
