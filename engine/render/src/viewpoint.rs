//! Where a pass looks from, and the buffer that holds every viewpoint of a frame.

use bytemuck::{Pod, Zeroable};
use dh_geometry::Aabb;
use glam::{Mat4, UVec2, Vec3, Vec4};

use crate::View;
use crate::gpu::Gpu;
use crate::wgsl::{Wgsl, wgsl};

pub(crate) const SHADER: Wgsl = wgsl!("shaders/viewpoint.wgsl");

/// The largest alignment that a device may ask of a uniform's offset.
const STRIDE: usize = 256;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(crate) struct Viewpoint {
    /// From a position relative to the origin.
    clip: Mat4,
    /// In `w`, the diagonal of the largest fitting.
    origin: Vec4,
    planes: [Vec4; 6],
    loose_only: u32,
    padding: [u32; 3],
}

impl Viewpoint {
    pub(crate) fn new(origin: Vec3, clip: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip.row(row));
        Self {
            clip,
            origin: origin.extend(0.0),
            planes: [w + x, w - x, w + y, w - y, w - z, z],
            ..Self::zeroed()
        }
    }

    pub(crate) fn of_view(view: &View, size: UVec2) -> Self {
        let turn = Mat4::from_quat(view.camera.rotation.inverse());
        Self::new(view.camera.eye, view.clip(size) * turn)
    }

    /// Culls what lies behind a plane, in place of what is beyond the far end of depth.
    pub(crate) fn ending_at(mut self, plane: Vec4) -> Self {
        self.planes[5] = plane;
        self
    }

    /// Culls a mesh whose box holds the origin and has a diagonal shorter than this.
    pub(crate) fn inside_a_fitting(mut self, diagonal: f32) -> Self {
        self.origin.w = diagonal;
        self
    }

    /// Culls every object that has texels in the lightmap.
    pub(crate) fn of_loose_objects(mut self) -> Self {
        self.loose_only = 1;
        self
    }

    /// Whether some of the box may be in view.
    pub(crate) fn sees(&self, bounds: &Aabb) -> bool {
        let center = (bounds.center() - self.origin.truncate()).extend(1.0);
        let extent = (bounds.size() * 0.5).extend(0.0);
        let inside = |plane: &Vec4| plane.dot(center) + plane.abs().dot(extent) >= 0.0;
        self.planes.iter().all(inside)
    }

    pub(crate) fn to_clip(self, point: Vec3) -> Vec4 {
        self.clip * (point - self.origin.truncate()).extend(1.0)
    }
}

/// A viewpoint's place in the buffer, as a dynamic offset.
#[derive(Clone, Copy)]
pub(crate) struct Bound<'a> {
    pub(crate) group: &'a wgpu::BindGroup,
    pub(crate) offset: u32,
}

pub(crate) struct Viewpoints {
    pub(crate) layout: wgpu::BindGroupLayout,
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Viewpoints {
    pub(crate) fn new(gpu: &Gpu, capacity: usize) -> Self {
        let stages = wgpu::ShaderStages::VERTEX | wgpu::ShaderStages::COMPUTE;
        let binding = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let layout = gpu.group_layout(stages, &[binding]);
        let buffer = gpu.buffer("viewpoints", capacity * STRIDE, wgpu::BufferUsages::UNIFORM);
        let window = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &buffer,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<Viewpoint>() as u64),
        });
        let group = gpu.group(&layout, [(0, window)]);
        Self {
            layout,
            buffer,
            group,
        }
    }

    /// Each viewpoint of a frame needs an index of its own.
    pub(crate) fn store(&self, gpu: &Gpu, index: usize, viewpoint: &Viewpoint) -> Bound<'_> {
        gpu.write(&self.buffer, index * STRIDE, &[*viewpoint]);
        Bound {
            group: &self.group,
            offset: (index * STRIDE) as u32,
        }
    }
}
