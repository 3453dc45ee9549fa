//! Every object's matrix, in one buffer on the device.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec4};
use wgpu::BufferUsages;

use crate::gpu::{Gpu, GrowingBuffer};
use crate::recording::Recording;
use crate::wgsl::wgsl;

/// One placement of a mesh, as `placement.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Instance {
    rows: [Vec4; 3],
    pub(crate) flags: u32,
    /// One more than its first rectangle in the lightmap, or zero.
    plot: u32,
    slot: u32,
    padding: u32,
}

impl Instance {
    /// The unit box, whose texture coordinates come from its size.
    pub(crate) const BOX: u32 = 1;
    /// The active member of a selection.
    pub(crate) const ACTIVE: u32 = 2;
    /// It does not glow, because its zone's set has it off.
    pub(crate) const DARK: u32 = 4;
    /// A water body's surface at rest. It is outlined, and its zone's field is drawn in its place.
    pub(crate) const SHEET: u32 = 16;

    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Uint32, 12 => Uint32
        ],
    };

    /// The flags that leave out all but this share of a cut-out surface's pixels, in sixteenths.
    pub(crate) fn fade(opacity: f32) -> u32 {
        (((1.0 - opacity) * 16.0).round() as u32) << 8
    }

    pub(crate) fn new(
        slot: usize,
        transform: Affine3A,
        flags: u32,
        first_rect: Option<u32>,
    ) -> Self {
        let rows = Mat4::from(transform).transpose();
        Self {
            rows: [rows.x_axis, rows.y_axis, rows.z_axis],
            flags,
            plot: first_rect.map_or(0, |first| first + 1),
            slot: slot as u32,
            padding: 0,
        }
    }

    pub(crate) fn transform(&self) -> Affine3A {
        let [x, y, z] = self.rows;
        Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }
}

pub(crate) struct Instances {
    /// By handle.
    all: Vec<Instance>,
    changed: Vec<Instance>,
    pub(crate) buffer: GrowingBuffer,
    changed_buffer: GrowingBuffer,
    scatter: wgpu::ComputePipeline,
}

impl Instances {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            all: Vec::new(),
            changed: Vec::new(),
            buffer: GrowingBuffer::new(gpu, "instances", BufferUsages::STORAGE),
            changed_buffer: GrowingBuffer::new(gpu, "changed instances", BufferUsages::STORAGE),
            scatter: gpu.compute("scatter", &[wgsl!("scatter.wgsl")], None),
        }
    }

    pub(crate) fn get(&self, slot: usize) -> Instance {
        self.all[slot]
    }

    /// Returns whether it differs from what its slot held.
    pub(crate) fn set(&mut self, instance: Instance) -> bool {
        let slot = instance.slot as usize;
        if slot >= self.all.len() {
            self.all.resize(slot + 1, Instance::default());
        }
        let differs = self.all[slot] != instance;
        if differs {
            self.all[slot] = instance;
            self.changed.push(instance);
        }
        differs
    }

    /// Sends what was set since the last time, and returns how many matrices that took.
    pub(crate) fn upload(&mut self, gpu: &Gpu, recording: &mut Recording) -> usize {
        let mut count = self.changed.len();
        let grew = self.buffer.reserve(gpu, size_of_val(&*self.all)).is_some();
        if grew {
            self.buffer.fill(gpu, &self.all);
            count = self.all.len();
        } else if count > 0 {
            self.changed_buffer.fill(gpu, &self.changed);
            let resources = [
                (0, self.changed_buffer.first::<Instance>(count)),
                (1, self.buffer.buffer.as_entire_binding()),
            ];
            let group = gpu.group(&self.scatter.get_bind_group_layout(0), resources);
            let mut pass = recording.compute("scatter", &self.scatter);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(count.div_ceil(64) as u32, 1, 1);
        }
        self.changed.clear();
        count
    }
}
