//! The estimator on a Vulkan device, as a wavefront.
//!
//! Each site of a batch has a slot, with one path under way. A round is two dispatches: `shade`
//! takes every path one vertex on and queues its rays, and `trace` answers them. Nothing is left in
//! flight between rounds, so the work can be cut anywhere without changing a bit.

mod nodes;
mod slices;
mod vulkan;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use dh_geometry::Ray;
use glam::{UVec2, Vec3};

use self::nodes::Compressed;
pub(super) use self::nodes::compress;
use self::slices::{MOST_ROUNDS, Slice, Slicer};
use self::vulkan::Vulkan;
use super::estimator::FAR;
use super::lights::Lights;
use super::scenery::Scenery;
use super::sky::SkyTable;
use super::{Site, Sums};
use crate::tree::Wide;
use crate::{BakeError, Control, Pace};

const KERNELS: [&[u8]; 2] = [
    include_bytes!(concat!(env!("OUT_DIR"), "/shade.spv")),
    include_bytes!(concat!(env!("OUT_DIR"), "/trace.spv")),
];
const SHADE: usize = 0;
const TRACE: usize = 1;

const TALLIES: usize = 0;
const RAYS: usize = 1;
const ANSWERS: usize = 2;
const FACETS: usize = 3;
const LOOKS: usize = 4;
const TEXELS: usize = 5;
const NODES: usize = 6;
const TRIANGLES: usize = 7;
const LIGHT_NODES: usize = 8;
const LAMPS: usize = 9;
const SUNS: usize = 10;
const GLOWS: usize = 11;
const SKY: usize = 12;
const SITES: usize = 13;
const SUMS: usize = 14;
const PATHS: usize = 15;

/// As in the kernels.
const SHADE_SLOTS: usize = 128;
const TRACE_LANES: usize = 64;
const RAYS_PER_LANE: usize = 4;
const _: () = assert!(Wide::MOST_DEPTH == 14, "`DEPTH` in trace.wgsl follows it");
const PATH_PLANES: usize = 8;
const ENTRY_BYTES: usize = 16;
const RAYS_PER_SLOT: usize = 3;
const SLOT_BYTES: usize = size_of::<Site>()
    + size_of::<Sums>()
    + PATH_PLANES * ENTRY_BYTES
    + RAYS_PER_SLOT * (size_of::<QueuedRay>() + size_of::<Answer>());
const MOST_SLOTS: usize = 1 << 22;
const SOFTWARE_SLOTS: usize = 1 << 13;

/// `Round` in `queue.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Round {
    first: u32,
    count: u32,
    capacity: u32,
    tally: u32,
    until: u32,
    bounces: u32,
    suns: u32,
    light_nodes: u32,
    sky_size: UVec2,
    sky_heat: f32,
    sky_share: f32,
}

/// `Ray` in `queue.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct QueuedRay {
    origin: Vec3,
    reach: f32,
    direction: Vec3,
    answer: u32,
}

/// `Answer` in `queue.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Answer {
    distance: f32,
    triangle: u32,
    weights: [f32; 2],
}

/// `Tally` in `queue.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Tally {
    asked: u32,
    taken: u32,
    busy: u32,
    finished: u32,
}

/// A device that another thread is opening.
pub(super) struct Opening(Receiver<Result<Vulkan, BakeError>>);

pub(super) struct Gpu {
    vulkan: Vulkan,
    round: Round,
    /// The most sites in a batch.
    slots: usize,
    slicer: Slicer,
}

impl Opening {
    /// Waits for the device, and gives it the level if that fits.
    pub(super) fn load(
        self,
        tree: &Compressed,
        scenery: &Scenery,
        sky: &SkyTable,
        control: &Control,
    ) -> Result<Gpu, BakeError> {
        let mut vulkan = loop {
            control.check()?;
            match self.0.recv_timeout(Duration::from_millis(5)) {
                Ok(opened) => break opened?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(BakeError::Device("the GPU could not be opened".into()));
                }
            }
        };
        let tables: [(usize, &[u8]); 5] = [
            (NODES, bytemuck::cast_slice(&tree.nodes)),
            (TRIANGLES, bytemuck::cast_slice(&tree.triangles)),
            (FACETS, bytemuck::cast_slice(&scenery.facets)),
            (TEXELS, bytemuck::cast_slice(&scenery.looks.texels)),
            (SKY, bytemuck::cast_slice(&sky.cells)),
        ];
        // Half of the memory is left to the editor.
        let room = (vulkan.memory_size / 2).min(control.device_memory());
        let slots = slots_beside(&vulkan, room, tables.map(|(_, it)| it.len()), scenery)?;
        for (binding, bytes) in tables {
            control.check()?;
            vulkan.write(binding, bytes)?;
        }
        vulkan.reserve(TALLIES, MOST_ROUNDS * size_of::<Tally>())?;
        let round = Round {
            sky_size: sky.size,
            sky_heat: sky.heat,
            ..Round::default()
        };
        Ok(Gpu {
            vulkan,
            round,
            slots,
            slicer: Slicer::new(),
        })
    }
}

/// How many sites fit on the device beside the level.
fn slots_beside(
    vulkan: &Vulkan,
    room: usize,
    tables: [usize; 5],
    scenery: &Scenery,
) -> Result<usize, BakeError> {
    let total: usize = tables.iter().sum();
    let largest = tables.into_iter().max().unwrap_or(0);
    let fitting =
        (0.9 * room as f64 / total as f64).min(vulkan.largest_buffer as f64 / largest as f64);
    if fitting < 1.0 {
        let triangles = scenery.report.triangles;
        return Err(BakeError::Device(format!(
            "{} holds about {} of the map's {triangles} static triangles: bake on the processor, or switch off Static on small things",
            vulkan.name,
            (triangles as f64 * fitting) as usize,
        )));
    }
    let most = match vulkan.is_software {
        true => SOFTWARE_SLOTS,
        false => MOST_SLOTS.min(vulkan.largest_buffer / (PATH_PLANES * ENTRY_BYTES)),
    };
    Ok(((room - total) / 2 / SLOT_BYTES).clamp(SHADE_SLOTS, most))
}

impl Gpu {
    pub(super) fn open_aside(takes_software: bool) -> Opening {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(Vulkan::open(takes_software, &KERNELS)).is_ok());
        Opening(receiver)
    }

    pub(super) fn name(&self) -> &str {
        &self.vulkan.name
    }

    pub(super) fn relight(
        &mut self,
        lights: &Lights,
        scenery: &Scenery,
        bounces: u32,
    ) -> Result<(), BakeError> {
        self.round.bounces = bounces;
        self.round.suns = lights.suns.len() as u32;
        self.round.light_nodes = lights.tree.0.len() as u32;
        self.round.sky_share = lights.sky_share;
        self.vulkan.write(LOOKS, &scenery.looks.all)?;
        self.vulkan.write(LIGHT_NODES, &lights.tree.0)?;
        self.vulkan.write(LAMPS, &lights.lamps)?;
        self.vulkan.write(SUNS, &lights.suns)?;
        self.vulkan.write(GLOWS, &lights.glows)
    }

    pub(super) fn gather(
        &mut self,
        sites: &[Site],
        sums: &mut [Sums],
        until: u32,
        control: &Control,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<(), BakeError> {
        let owed = sums
            .iter()
            .map(|it| u64::from(until.saturating_sub(it.samples)));
        let (owed, mut finished) = (owed.sum::<u64>(), 0);
        if owed == 0 {
            return Ok(());
        }
        let size = sites.len().div_ceil(sites.len().div_ceil(self.slots));
        for (sites, sums) in sites.chunks(size).zip(sums.chunks_mut(size)) {
            self.seat(sites, sums, until)?;
            let (mut next, mut is_done) = (0, true);
            loop {
                control.check()?;
                let wanted = control.dispatch_time();
                let slice = self.slicer.slice(next, sites.len(), wanted);
                let (tallies, took) = self.run(&slice)?;
                let busy = tallies.iter().map(|it| it.busy as usize).sum();
                self.slicer.learn(&slice, busy, took, wanted);
                finished += tallies.iter().map(|it| u64::from(it.finished)).sum::<u64>();
                progress((finished as f64 / owed as f64) as f32);
                if control.pace() == Pace::Gentle {
                    std::thread::sleep(took.min(wanted));
                }
                is_done &= tallies[slice.rounds - 1].busy == 0;
                next = slice.slots.end % sites.len();
                if next == 0 && std::mem::replace(&mut is_done, true) {
                    break;
                }
            }
            self.vulkan.read(SUMS, sums)?;
        }
        Ok(())
    }

    /// Gives each site of a batch a slot with no path.
    fn seat(&mut self, sites: &[Site], sums: &[Sums], until: u32) -> Result<(), BakeError> {
        let (vulkan, slots) = (&mut self.vulkan, sites.len());
        (self.round.capacity, self.round.until) = (slots as u32, until);
        vulkan.write(SITES, sites)?;
        vulkan.write(SUMS, sums)?;
        vulkan.reserve(PATHS, slots * PATH_PLANES * ENTRY_BYTES)?;
        vulkan.reserve(RAYS, slots * RAYS_PER_SLOT * size_of::<QueuedRay>())?;
        vulkan.reserve(ANSWERS, slots * RAYS_PER_SLOT * size_of::<Answer>())?;
        vulkan.submit(|commands| commands.clear(PATHS, slots * ENTRY_BYTES))?;
        Ok(())
    }

    fn run(&mut self, slice: &Slice) -> Result<(Vec<Tally>, Duration), BakeError> {
        let (mut round, slots) = (self.round, slice.slots.len());
        (round.first, round.count) = (slice.slots.start as u32, slots as u32);
        let mut tallies = vec![Tally::default(); slice.rounds];
        let took = self.vulkan.submit(|commands| {
            commands.clear(TALLIES, size_of_val(&tallies[..]));
            for tally in 0..slice.rounds as u32 {
                round.tally = tally;
                commands.dispatch(SHADE, &round, slots.div_ceil(SHADE_SLOTS) as u32);
                commands.dispatch(TRACE, &round, trace_groups(slots * RAYS_PER_SLOT));
            }
        })?;
        self.vulkan.read(TALLIES, &mut tallies)?;
        Ok((tallies, took))
    }

    pub(super) fn time_rays(
        &mut self,
        rays: &[Ray],
    ) -> Result<(Duration, Vec<Option<f32>>), BakeError> {
        let (mut time, mut distances) = (Duration::ZERO, Vec::new());
        for batch in rays.chunks(self.slots * RAYS_PER_SLOT) {
            let queued = (0..).zip(batch).map(|(answer, ray)| QueuedRay {
                origin: ray.origin,
                reach: FAR,
                direction: ray.direction,
                answer,
            });
            let mut answers: Vec<Answer> = bytemuck::zeroed_vec(batch.len());
            let tally = Tally {
                asked: batch.len() as u32,
                ..Tally::default()
            };
            let round = Round {
                capacity: tally.asked,
                ..Round::default()
            };
            self.vulkan.write(RAYS, &queued.collect::<Vec<_>>())?;
            self.vulkan.reserve(ANSWERS, size_of_val(&answers[..]))?;
            self.vulkan.write(TALLIES, &[tally])?;
            let groups = trace_groups(batch.len());
            time += (self.vulkan).submit(|commands| commands.dispatch(TRACE, &round, groups))?;
            self.vulkan.read(ANSWERS, &mut answers)?;
            let hit = |answer: &Answer| (answer.triangle != u32::MAX).then_some(answer.distance);
            distances.extend(answers.iter().map(hit));
        }
        Ok((time, distances))
    }
}

fn trace_groups(rays: usize) -> u32 {
    rays.div_ceil(TRACE_LANES * RAYS_PER_LANE) as u32
}
