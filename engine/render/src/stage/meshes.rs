//! One vertex buffer and one index buffer for every mesh, so that one call can draw many.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use dh_geometry::{ChartCorner, Mesh};
use glam::{Vec2, Vec3};
use wgpu::BufferUsages;

use super::Instance;
use super::shelf::Shelf;
use crate::gpu::{Gpu, GrowingBuffer};
use crate::recording::Pass;

/// A vertex on the device. Its short tangent makes room for the second UVs, so they cost nothing.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Vertex {
    position: Vec3,
    normal: Vec3,
    tangent: [i16; 4],
    uv: Vec2,
    color: [u8; 4],
    second_uv: Vec2,
    corner: ChartCorner,
}

impl Vertex {
    pub(super) fn all_of(mesh: &Mesh) -> impl ExactSizeIterator<Item = Self> {
        let short = |value: f32| (value * f32::from(i16::MAX)) as i16;
        let corners = &mesh.charts.corners;
        mesh.vertices
            .iter()
            .enumerate()
            .map(move |(index, vertex)| Self {
                position: vertex.position,
                normal: vertex.normal,
                tangent: vertex.tangent.map(short),
                uv: vertex.uv,
                color: vertex.color,
                second_uv: mesh.second_uv(index),
                corner: *corners.get(index).unwrap_or(&ChartCorner::zeroed()),
            })
    }
}

/// The vertex buffers of every pipeline that draws geometry.
pub(crate) const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Snorm16x4, 3 => Float32x2, 4 => Unorm8x4,
            9 => Float32x2, 10 => Uint32, 11 => Unorm16x2
        ],
    }),
    Some(Instance::LAYOUT),
];

/// Some triangles in the shared buffers.
#[derive(Clone, Default)]
pub(crate) struct Triangles {
    pub(crate) indices: Range<u32>,
    pub(crate) base_vertex: i32,
}

pub(crate) struct Meshes {
    pub(crate) vertices: Shelf<Vertex>,
    pub(crate) indices: Shelf<u32>,
}

impl Meshes {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            vertices: Shelf::new(gpu, "vertices", BufferUsages::VERTEX, 1),
            // The wireframe reads the whole buffer in threes.
            indices: Shelf::new(
                gpu,
                "indices",
                BufferUsages::INDEX | BufferUsages::STORAGE,
                3,
            ),
        }
    }

    /// Mirrored triangles are wound the other way, so they need no pipeline of their own.
    pub(super) fn add_indices(&mut self, indices: &[u32], mirrored: bool) -> Option<Range<u32>> {
        let order = if mirrored { [0, 2, 1] } else { [0, 1, 2] };
        let wound = (0..indices.len()).map(|at| indices[at - at % 3 + order[at % 3]]);
        self.indices.add(wound)
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        self.vertices.upload(gpu);
        self.indices.upload(gpu);
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.vertices.bytes() + self.indices.bytes()
    }

    pub(crate) fn index_buffer(&self) -> &GrowingBuffer {
        &self.indices.buffer
    }

    pub(crate) fn bind(&self, pass: &mut Pass, instances: &wgpu::Buffer) {
        let commands = &mut pass.commands;
        commands.set_vertex_buffer(0, self.vertices.buffer.buffer.slice(..));
        commands.set_vertex_buffer(1, instances.slice(..));
        let indices = self.indices.buffer.buffer.slice(..);
        commands.set_index_buffer(indices, wgpu::IndexFormat::Uint32);
    }
}
