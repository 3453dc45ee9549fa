//! The render pipeline that draws every kind of primitive as an instanced quad.

use std::mem::offset_of;

use wgpu::{TextureFormat, VertexFormat};

use super::Target;
use crate::Primitive;

/// The two bind groups: globals and the atlas, then a picture and its sampler. They are spelled out
/// so that pipelines for different targets can share them.
pub(super) fn layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 2] {
    let globals = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    [[globals, texture], [texture, sampler]].map(|types| {
        let entries = [0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: types[binding as usize],
            count: None,
        });
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("halcyon"),
            entries: &entries,
        })
    })
}

pub(super) fn create(
    device: &wgpu::Device,
    layouts: &[wgpu::BindGroupLayout; 2],
    target: Target,
) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("paint.wgsl"));
    let fields = [
        (offset_of!(Primitive, bounds), VertexFormat::Float32x4),
        (offset_of!(Primitive, shape), VertexFormat::Float32x4),
        (offset_of!(Primitive, color), VertexFormat::Float32x4),
        (offset_of!(Primitive, extra), VertexFormat::Float32x2),
        (offset_of!(Primitive, clip), VertexFormat::Sint16x4),
        // The flags follow the kind.
        (offset_of!(Primitive, kind), VertexFormat::Uint16x2),
    ];
    let attributes: [_; 6] = std::array::from_fn(|index| wgpu::VertexAttribute {
        offset: fields[index].0 as u64,
        format: fields[index].1,
        shader_location: index as u32,
    });
    let stores_encoded = matches!(
        target.format,
        TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm | TextureFormat::Rgb10a2Unorm
    );
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("halcyon"),
        layout: Some(
            &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &layouts.each_ref().map(Some),
                ..Default::default()
            }),
        ),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("place"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Primitive>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &attributes,
            })],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState {
            count: target.samples,
            ..Default::default()
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(if stores_encoded {
                "paint_encoded"
            } else {
                "paint_linear"
            }),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: target.format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
