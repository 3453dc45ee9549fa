//! Bent meshes. Each has a look and a stretch of vertices of its own, which a compute pass writes when
//! its pose changes, so no other pass knows of bones. Indices and the mesh as it was bound are shared.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use dh_content::Assets;
use dh_world::{Deformed, Shape, Worn};
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::Stage;
use super::looks::{LookId, Stock};
use super::meshes::Vertex;
use super::shelf::Shelf;
use crate::gpu::{Gpu, GrowingBuffer};
use crate::recording::Recording;
use crate::wgsl::wgsl;

/// One dispatch bends no more vertices and meshes than these, which keeps it inside wgpu's default limits.
const ROUND_VERTICES: u32 = 1 << 20;
const ROUND_JOBS: usize = 1 << 15;

/// `Job` in `skinning.wgsl`, padded so that a binding may start at any.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    source: u32,
    count: u32,
    palette: u32,
    weights: u32,
    output: u32,
    /// Its first vertex among all that are drawn.
    destination: u32,
    padding: [[u32; 29]; 2],
}

struct Bent {
    pose: Arc<Deformed>,
    look: LookId,
    worn: Option<Worn>,
    is_mirrored: bool,
}

/// A mesh as it was bound.
struct Source {
    words: Range<u32>,
    users: usize,
}

pub(crate) struct Skinning {
    by_slot: FxHashMap<usize, Bent>,
    /// By the mesh's address, which its users keep its own.
    sources: FxHashMap<usize, Source>,
    words: Shelf<u32>,
    /// The slots whose poses have changed in this frame.
    waiting: Vec<usize>,
    jobs: GrowingBuffer,
    poses: GrowingBuffer,
    /// The vertices' own buffer may be too large to bind, so they are copied there from here.
    output: GrowingBuffer,
    /// Made when a mesh is first bent.
    pipeline: Option<wgpu::ComputePipeline>,
    /// The vertices that were bent in this frame.
    pub(crate) written: u32,
}

impl Skinning {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let copied = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        Self {
            by_slot: FxHashMap::default(),
            sources: FxHashMap::default(),
            words: Shelf::new(gpu, "bound meshes", BufferUsages::STORAGE, 1),
            waiting: Vec::new(),
            jobs: GrowingBuffer::new(gpu, "bending jobs", BufferUsages::STORAGE),
            poses: GrowingBuffer::new(gpu, "poses", BufferUsages::STORAGE),
            output: GrowingBuffer::new(gpu, "bent vertices", copied),
            pipeline: None,
            written: 0,
        }
    }

    /// For when the meshes and the looks are made anew.
    pub(super) fn clear(&mut self, gpu: &Gpu) {
        *self = Self {
            pipeline: self.pipeline.take(),
            ..Self::new(gpu)
        };
    }

    /// Counts one more user of a mesh, unless the device cannot hold it.
    fn share(&mut self, gpu: &Gpu, pose: &Deformed) -> Option<()> {
        let source = match self.sources.entry(address(pose)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let words = words_of(pose);
                // The shelf rounds a stretch up by an eighth at most.
                let bytes = self.words.bytes() + size_of_val(&*words) as u64 * 9 / 8;
                (bytes <= gpu.device.limits().max_storage_buffer_binding_size).then_some(())?;
                let words = self.words.add(words.into_iter())?;
                new.insert(Source { words, users: 0 })
            }
        };
        source.users += 1;
        Some(())
    }

    fn release(&mut self, pose: &Deformed) {
        if let Entry::Occupied(mut source) = self.sources.entry(address(pose)) {
            source.get_mut().users -= 1;
            if source.get().users == 0 {
                self.words.give_back(source.remove().words);
            }
        }
    }
}

impl Stage {
    /// Takes on the pose of the mesh in a slot. Returns its look, and whether the pose is a new one.
    pub(super) fn take_pose(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        slot: usize,
        wanted: Option<(&Arc<Deformed>, bool)>,
        worn: Option<&Worn>,
    ) -> Option<(LookId, bool)> {
        let kind = wanted.map(|(pose, is_mirrored)| (address(pose), is_mirrored));
        if let Entry::Occupied(known) = self.skinning.by_slot.entry(slot)
            && (kind != Some((address(&known.get().pose), known.get().is_mirrored))
                || known.get().worn.as_ref() != worn)
        {
            let gone = known.remove();
            self.skinning.release(&gone.pose);
        }
        let (pose, is_mirrored) = wanted?;
        let look = match self.skinning.by_slot.get(&slot) {
            Some(known) if Arc::ptr_eq(&known.pose, pose) => return Some((known.look, false)),
            Some(known) => known.look,
            None => {
                let look = self.add_bent(gpu, assets, (pose, worn), is_mirrored);
                if look.is_none() {
                    log::error!("a mesh is drawn at rest: the device's largest buffer is full");
                }
                look?
            }
        };
        let bent = Bent {
            pose: pose.clone(),
            look,
            worn: worn.cloned(),
            is_mirrored,
        };
        self.skinning.by_slot.insert(slot, bent);
        self.skinning.waiting.push(slot);
        self.looks.set_bounds(look, pose.bounds);
        self.batches.reshaped.push(look);
        Some((look, true))
    }

    fn add_bent(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        (pose, worn): (&Deformed, Option<&Worn>),
        is_mirrored: bool,
    ) -> Option<LookId> {
        self.skinning.share(gpu, pose)?;
        let Some(vertices) = self.meshes.vertices.add(Vertex::all_of(&pose.source.mesh)) else {
            self.skinning.release(pose);
            return None;
        };
        let stock = Stock {
            gpu,
            assets,
            meshes: &mut self.meshes,
            materials: &mut self.materials,
            wardrobe: &self.wardrobe,
        };
        let shape = Shape::Mesh(pose.source.clone());
        Some(
            self.looks
                .add_bent(stock, (&shape, worn), is_mirrored, vertices),
        )
    }

    /// Bends the meshes whose poses have changed. The meshes must have been uploaded.
    pub(super) fn bend(&mut self, gpu: &Gpu, recording: &mut Recording) {
        let skinning = &mut self.skinning;
        skinning.written = 0;
        skinning.words.upload(gpu);
        skinning.waiting.sort_unstable();
        skinning.waiting.dedup();
        let (mut jobs, mut poses) = (Vec::new(), Vec::<f32>::new());
        let (mut starts, mut filled, mut most) = (vec![0], 0, 0);
        let waiting = skinning.waiting.drain(..);
        for bent in waiting.filter_map(|slot| skinning.by_slot.get(&slot)) {
            let count = bent.pose.source.mesh.vertices.len() as u32;
            if filled > 0 && (filled + count > ROUND_VERTICES || jobs.len() % ROUND_JOBS == 0) {
                starts.push(jobs.len());
                filled = 0;
            }
            let palette = poses.len() as u32;
            poses.extend(bent.pose.palette.iter().flat_map(|it| it.to_cols_array()));
            jobs.push(Job {
                source: skinning.sources[&address(&bent.pose)].words.start,
                count,
                palette,
                weights: poses.len() as u32,
                output: filled,
                destination: self.looks[bent.look].triangles.base_vertex as u32,
                padding: Zeroable::zeroed(),
            });
            poses.extend(&bent.pose.weights);
            filled += count;
            most = most.max(filled);
            skinning.written += count;
        }
        if jobs.is_empty() {
            return;
        }
        starts.push(jobs.len());
        skinning.jobs.fill(gpu, &jobs);
        skinning.poses.fill(gpu, &poses);
        let bytes = |vertices: u32| u64::from(vertices) * size_of::<Vertex>() as u64;
        skinning.output.reserve(gpu, bytes(most) as usize);
        let pipeline = (skinning.pipeline)
            .get_or_insert_with(|| gpu.compute("skinning", &[wgsl!("skinning.wgsl")], None));
        for round in starts.windows(2) {
            let listed = wgpu::BufferBinding {
                buffer: &skinning.jobs.buffer,
                offset: (round[0] * size_of::<Job>()) as u64,
                size: None,
            };
            let words = skinning.words.bytes() as usize;
            let resources = [
                (0, wgpu::BindingResource::Buffer(listed)),
                (1, skinning.words.buffer.first::<u8>(words)),
                (2, skinning.poses.buffer.as_entire_binding()),
                (3, skinning.output.buffer.as_entire_binding()),
            ];
            let group = gpu.group(&pipeline.get_bind_group_layout(0), resources);
            let jobs = &jobs[round[0]..round[1]];
            let longest = jobs.iter().map(|job| job.count).max().unwrap_or(0);
            let mut pass = recording.compute("skinning", pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(longest.div_ceil(64), jobs.len() as u32, 1);
            drop(pass);
            for job in jobs {
                recording.encoder.copy_buffer_to_buffer(
                    &skinning.output.buffer,
                    bytes(job.output),
                    &self.meshes.vertices.buffer.buffer,
                    bytes(job.destination),
                    bytes(job.count),
                );
            }
        }
    }
}

fn address(pose: &Deformed) -> usize {
    Arc::as_ptr(&pose.source).addr()
}

/// A mesh as `skinning.wgsl` reads it: its vertices, and then its blendshapes' offsets.
fn words_of(pose: &Deformed) -> Vec<u32> {
    let (deformer, mut bound) = (pose.deformer(), pose.source.mesh.clone());
    for (vertex, bind) in bound.vertices.iter_mut().zip(&deformer.vertices) {
        (vertex.position, vertex.normal) = (bind.position, bind.normal);
        vertex.tangent[..3].copy_from_slice(&bind.tangent.to_array());
    }
    let mut words = Vec::new();
    for (vertex, bind) in Vertex::all_of(&bound).zip(&deformer.vertices) {
        words.extend(bytemuck::cast::<Vertex, [u32; 15]>(vertex));
        words.extend(bytemuck::cast::<[u16; 4], [u32; 2]>(bind.joints));
        words.extend(bind.weights.map(f32::to_bits));
        words.extend(bind.offsets);
    }
    for offset in &deformer.offsets {
        words.push(offset.shape);
        words.extend(offset.position.to_array().map(f32::to_bits));
        words.extend(offset.normal.to_array().map(f32::to_bits));
    }
    words
}
