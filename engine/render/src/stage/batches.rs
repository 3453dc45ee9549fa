//! Sorts the looks' surfaces into indirect draws. An object that comes or goes only takes or leaves
//! a seat: the draws are laid out again when a look outgrows its room, or is first or last worn.
//! A look that only changes its shape has its own draws rewritten.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::BufferUsages;

use super::looks::{Look, LookId, Surface};
use super::materials::{MaterialId, Materials};
use super::seats::Seats;
use super::traits::Alpha;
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

impl Batch {
    fn new(surface: &Surface, members: Range<u32>, first_instance: u32) -> Self {
        Self {
            center: surface.bounds.center(),
            first_member: members.start,
            extent: surface.bounds.size() * 0.5,
            member_count: members.len() as u32,
            index_count: surface.triangles.indices.len() as u32,
            first_index: surface.triangles.indices.start,
            base_vertex: surface.triangles.base_vertex,
            first_instance,
        }
    }
}

/// Where the first batch of a solid surface is.
struct Spot {
    look: LookId,
    surface: usize,
    batch: usize,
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
    pub(crate) members: Seats,
    pub(crate) buffer: GrowingBuffer,
    pub(crate) count: usize,
    /// The members of all batches together.
    pub(crate) instance_count: usize,
    pub(crate) runs: Vec<Run>,
    pub(crate) blended: Vec<Blended>,
    /// Whether any of those wears water.
    pub(crate) has_water: bool,
    pub(crate) triangles: u64,
    /// The looks that are worn and have a blended surface, each with that surface, in order.
    blended_surfaces: Vec<(LookId, usize)>,
    blended_stale: bool,
    /// In the order of their looks.
    spots: Vec<Spot>,
    /// The looks, each with one seat, whose surfaces have other triangles.
    pub(super) reshaped: Vec<LookId>,
    /// Set when a material may have changed its kind.
    pub(super) stale: bool,
    /// Whether the last upload laid the draws out anew.
    pub(crate) was_sorted: bool,
}

impl Batches {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            members: Seats::new(gpu),
            buffer: GrowingBuffer::new(gpu, "batches", BufferUsages::STORAGE),
            count: 0,
            instance_count: 0,
            runs: Vec::new(),
            blended: Vec::new(),
            has_water: false,
            triangles: 0,
            blended_surfaces: Vec::new(),
            blended_stale: false,
            spots: Vec::new(),
            reshaped: Vec::new(),
            stale: false,
            was_sorted: false,
        }
    }

    /// Notes that an object has put a look on, or has taken it off.
    pub(super) fn set(&mut self, slot: usize, look: LookId, worn: bool, looks: &[Look]) {
        self.members.set(slot, look, worn);
        self.count_triangles(&looks[look], worn);
        let blended = (self.blended_surfaces).binary_search_by_key(&look, |&(look, _)| look);
        self.blended_stale |= blended.is_ok();
    }

    /// Gives a look that is made of chunks other surfaces. While they wear the same, nothing is sorted.
    pub(super) fn resurface(&mut self, id: LookId, look: &mut Look, surfaces: Vec<Surface>) {
        let material = |it: &Surface| it.material;
        self.stale |= !(look.surfaces.iter().map(material)).eq(surfaces.iter().map(material));
        self.count_triangles(look, false);
        look.surfaces = surfaces;
        self.count_triangles(look, true);
        self.reshaped.push(id);
    }

    pub(super) fn count_triangles(&mut self, look: &Look, worn: bool) {
        let surfaces = look.surfaces.iter();
        let triangles = surfaces.map(|surface| surface.triangles.indices.len() as u64 / 3);
        match worn {
            true => self.triangles += triangles.sum::<u64>(),
            false => self.triangles -= triangles.sum::<u64>(),
        }
    }

    pub(super) fn upload(&mut self, gpu: &Gpu, looks: &[Look], materials: &Materials) {
        self.was_sorted = self.members.upload(gpu) | std::mem::take(&mut self.stale);
        if self.was_sorted {
            self.lay_out(gpu, looks, materials);
            self.blended_stale = true;
            self.reshaped.clear();
        }
        for look in self.reshaped.drain(..) {
            let first = self.spots.partition_point(|spot| spot.look < look);
            let end = self.spots.partition_point(|spot| spot.look <= look);
            let batch_of = |spot: &Spot| {
                let members = self.members.rows()[look].room.clone();
                let surface = &looks[look].surfaces[spot.surface];
                Batch::new(surface, members, spot.first_instance)
            };
            for spots in self.spots[first..end].chunk_by(|one, next| one.batch + 1 == next.batch) {
                let batches: Vec<Batch> = spots.iter().map(batch_of).collect();
                let offset = spots[0].batch * size_of::<Batch>();
                gpu.write(&self.buffer.buffer, offset, &batches);
            }
        }
        if std::mem::take(&mut self.blended_stale) {
            self.blended.clear();
            for &(look, surface) in &self.blended_surfaces {
                let wearers = self.members.rows()[look].wearers();
                self.blended.extend(wearers.map(|slot| Blended {
                    slot,
                    look,
                    surface,
                }));
            }
        }
    }

    fn lay_out(&mut self, gpu: &Gpu, looks: &[Look], materials: &Materials) {
        self.blended_surfaces.clear();
        self.has_water = false;
        let mut solid = Vec::new();
        let rows = self.members.rows().iter().enumerate();
        for (look, row) in rows.filter(|(_, row)| row.is_worn) {
            for (index, surface) in looks[look].surfaces.iter().enumerate() {
                if materials[surface.material].traits.alpha == Alpha::Blend {
                    self.blended_surfaces.push((look, index));
                    self.has_water |= materials[surface.material].traits.is_water;
                } else {
                    solid.push((surface, row.room.clone(), look, index));
                }
            }
        }
        solid.sort_by_key(|(surface, ..)| (materials[surface.material].traits, surface.material));

        self.runs.clear();
        self.spots.clear();
        let mut batches = Vec::new();
        let mut first_instance = 0;
        for (surface, members, look, index) in solid {
            self.spots.push(Spot {
                look,
                surface: index,
                batch: batches.len(),
                first_instance,
            });
            for first_member in members.clone().step_by(BATCH_SIZE as usize) {
                let member_count = BATCH_SIZE.min(members.end - first_member);
                Run::extend(&mut self.runs, surface.material, batches.len() as u32);
                let members = first_member..first_member + member_count;
                batches.push(Batch::new(surface, members, first_instance));
                first_instance += member_count;
            }
        }
        self.spots
            .sort_unstable_by_key(|spot| (spot.look, spot.batch));
        self.count = batches.len();
        self.instance_count = first_instance as usize;
        self.buffer.fill(gpu, &batches);
    }
}
