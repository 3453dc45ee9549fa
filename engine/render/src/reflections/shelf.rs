//! An array of cubes on the device, in which those out of view give way to those in view.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use dh_content::bake::{BakedCube, CubePlace};
use glam::UVec2;

use super::MOST_IN_VIEW;
use crate::gpu::{Gpu, image};

/// `Shelved` in `mirroring.wgsl`. All zero is no cube.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Shelved {
    shelf: u32,
    layer: u32,
    sharpest: f32,
    roughest: f32,
}

#[derive(Default)]
struct Slot {
    cube: Option<Arc<BakedCube>>,
    used_in: u64,
}

pub(super) struct Shelf {
    pub(super) view: wgpu::TextureView,
    number: u32,
    /// Those of its largest cube. A smaller one fills only the last of them.
    levels: u32,
    slots: Vec<Slot>,
    frame: u64,
}

impl Shelf {
    pub(super) fn new(gpu: &Gpu, number: u32) -> Self {
        Self::sized(gpu, number, (1, 1), 0)
    }

    fn sized(gpu: &Gpu, number: u32, (side, levels): (u32, u32), count: usize) -> Self {
        let format = wgpu::TextureFormat::Rgb9e5Ufloat;
        let mut descriptor = image("reflection cubes", UVec2::splat(side), format);
        descriptor.size.depth_or_array_layers = 6 * count.max(1) as u32;
        descriptor.mip_level_count = levels;
        descriptor.usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = gpu.device.create_texture(&descriptor);
        Self {
            view: texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::CubeArray),
                ..Default::default()
            }),
            number,
            levels,
            slots: (0..count).map(|_| Slot::default()).collect(),
            frame: 0,
        }
    }

    /// Makes room for as many of these cubes as one frame can show.
    pub(super) fn begin_frame<'a>(
        &mut self,
        gpu: &Gpu,
        places: impl Iterator<Item = &'a CubePlace>,
    ) {
        let (mut largest, mut count) = ((1, 1), 0_usize);
        for place in places {
            largest = largest.max((place.size.texels(), place.levels()));
            count += 1;
        }
        // In steps, or a bake would make it anew for every probe.
        let count = count.next_multiple_of(4).min(MOST_IN_VIEW);
        if (largest.1, count) != (self.levels, self.slots.len()) {
            *self = Self::sized(gpu, self.number, largest, count);
        }
        self.frame += 1;
    }

    /// Keeps a cube for this frame, if it is here.
    pub(super) fn keep(&mut self, cube: &Arc<BakedCube>) -> Option<usize> {
        let holds = |slot: &Slot| slot.cube.as_ref().is_some_and(|it| Arc::ptr_eq(it, cube));
        let index = self.slots.iter().position(holds)?;
        self.slots[index].used_in = self.frame;
        Some(index)
    }

    /// Where a cube is. One that is not here takes the slot that has been idle longest.
    pub(super) fn take(&mut self, gpu: &Gpu, cube: &Arc<BakedCube>) -> Shelved {
        let index = self.keep(cube).unwrap_or_else(|| self.upload(gpu, cube));
        Shelved {
            shelf: self.number,
            layer: index as u32,
            sharpest: (self.levels - cube.place.levels()) as f32,
            roughest: (self.levels - 1) as f32,
        }
    }

    fn upload(&mut self, gpu: &Gpu, cube: &Arc<BakedCube>) -> usize {
        let idlest = (0..self.slots.len()).min_by_key(|&index| self.slots[index].used_in);
        let index = idlest.expect("a shelf has a slot once it has been told of a cube");
        self.slots[index] = Slot {
            cube: Some(cube.clone()),
            used_in: self.frame,
        };
        let mut rest = &cube.texels[..];
        for level in 0..cube.place.levels() {
            let side = cube.place.size.texels() >> level;
            let Some(texels) = rest.split_off(..(6 * side * side) as usize) else {
                break;
            };
            let mut destination = self.view.texture().as_image_copy();
            destination.mip_level = self.levels - cube.place.levels() + level;
            destination.origin.z = 6 * index as u32;
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(4 * side),
                rows_per_image: Some(side),
            };
            let extent = wgpu::Extent3d {
                width: side,
                height: side,
                depth_or_array_layers: 6,
            };
            (gpu.queue).write_texture(destination, bytemuck::cast_slice(texels), layout, extent);
        }
        index
    }
}
