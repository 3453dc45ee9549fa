//! Sorts the objects into indirect draws. This is redone when one appears, goes or changes its
//! look, and not when one moves.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::BufferUsages;

use super::looks::{Look, LookId};
use super::materials::{Alpha, MaterialId, Materials};
use crate::gpu::{Gpu, GrowingBuffer};

/// Instances that one thread culls. More would keep it busy for long; fewer would lengthen the
/// lists of indirect draws, which wgpu checks on the processor.
const BATCH_SIZE: u32 = 256;

/// One surface and some of the objects that have it, as `cull.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Batch {
    center: Vec3,
    first_member: u32,
    extent: Vec3,
    member_count: u32,
    index_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

/// Neighbouring draws of one material.
pub(crate) struct Run {
    pub(crate) material: MaterialId,
    pub(crate) draws: Range<u32>,
}

impl Run {
    /// Adds the draw that follows the last one.
    pub(crate) fn extend(runs: &mut Vec<Self>, material: MaterialId, draw: u32) {
        match runs.last_mut() {
            Some(run) if run.material == material => run.draws.end = draw + 1,
            _ => runs.push(Self {
                material,
                draws: draw..draw + 1,
            }),
        }
    }
}

/// A surface that is blended, and so is sorted afresh for each frame.
pub(crate) struct Blended {
    pub(crate) slot: usize,
    pub(crate) look: LookId,
    pub(crate) surface: usize,
}

pub(crate) struct Batches {
    /// The slots of the drawn objects, grouped by look.
    pub(crate) members: GrowingBuffer,
    pub(crate) buffer: GrowingBuffer,
    pub(crate) count: usize,
    /// The members of all batches together.
    pub(crate) instance_count: usize,
    pub(crate) runs: Vec<Run>,
    pub(crate) blended: Vec<Blended>,
    pub(crate) triangles: u64,
}

impl Batches {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            members: GrowingBuffer::new(gpu, "members", BufferUsages::STORAGE),
            buffer: GrowingBuffer::new(gpu, "batches", BufferUsages::STORAGE),
            count: 0,
            instance_count: 0,
            runs: Vec::new(),
            blended: Vec::new(),
            triangles: 0,
        }
    }

    /// `worn` gives the look of each slot that is drawn.
    pub(crate) fn rebuild(
        &mut self,
        gpu: &Gpu,
        worn: impl Iterator<Item = (usize, LookId)>,
        looks: &[Look],
        materials: &Materials,
    ) {
        let mut wearers = vec![Vec::new(); looks.len()];
        for (slot, look) in worn {
            wearers[look].push(slot as u32);
        }

        self.blended.clear();
        self.triangles = 0;
        let mut solid = Vec::new();
        let mut first_member = 0;
        for (look, slots) in wearers.iter().enumerate() {
            let members = first_member..first_member + slots.len() as u32;
            first_member = members.end;
            for (index, surface) in looks[look].surfaces.iter().enumerate() {
                self.triangles += (surface.triangles.indices.len() / 3) as u64 * slots.len() as u64;
                if materials[surface.material].traits.alpha == Alpha::Blend {
                    self.blended.extend(slots.iter().map(|&slot| Blended {
                        slot: slot as usize,
                        look,
                        surface: index,
                    }));
                } else {
                    solid.push((surface, members.clone()));
                }
            }
        }
        solid.sort_by_key(|(surface, _)| (materials[surface.material].traits, surface.material));

        self.runs.clear();
        let mut batches = Vec::new();
        let mut first_instance = 0;
        for (surface, members) in solid {
            for first_member in members.clone().step_by(BATCH_SIZE as usize) {
                let member_count = BATCH_SIZE.min(members.end - first_member);
                Run::extend(&mut self.runs, surface.material, batches.len() as u32);
                batches.push(Batch {
                    center: surface.bounds.center(),
                    first_member,
                    extent: surface.bounds.size() * 0.5,
                    member_count,
                    index_count: surface.triangles.indices.len() as u32,
                    first_index: surface.triangles.indices.start,
                    base_vertex: surface.triangles.base_vertex,
                    first_instance,
                });
                first_instance += member_count;
            }
        }
        self.count = batches.len();
        self.instance_count = first_instance as usize;
        self.members.fill(gpu, &wearers.concat());
        self.buffer.fill(gpu, &batches);
    }
}
