//! Light probes: six sites each, and their neighbours' light for those inside solids.

use std::ops::Range;

use dh_content::bake::{Probe, ProbeGrid, pack_light, unpack_light};
use glam::{IVec3, Vec3};

use crate::BakeError;
use crate::burial::{PERHAPS, PLAINLY, is_enclosed};
use crate::gathering::{BLOCK, Gatherer, Sites, scatter};
use crate::progress::Span;
use crate::trace::{Site, Sums, luminance};

const FACES: [Vec3; 6] = [
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Y,
    Vec3::NEG_Y,
    Vec3::Z,
    Vec3::NEG_Z,
];

/// Metres by which a probe is traced nearer to its volume's middle. A volume is often drawn flush
/// with a room, which puts its outer probes in the very planes of the walls.
const NUDGE: Vec3 = Vec3::new(0.004, 0.005, 0.003);

/// Probes that are traced together, which bounds the memory that a volume takes.
const SLAB: u64 = 1 << 17;

/// No filter smooths a probe, so each of its faces takes more samples than a texel.
pub(crate) fn samples(of_a_texel: u32) -> u32 {
    of_a_texel.saturating_mul(4).min(1 << 20)
}

/// Some of a volume's probes.
pub(crate) struct Slab<'a> {
    grid: &'a ProbeGrid,
    probes: Range<u64>,
}

impl<'a> Slab<'a> {
    pub(crate) fn all(grid: &'a ProbeGrid) -> Vec<Self> {
        let starts = (0..grid.count()).step_by(SLAB as usize);
        let ranges = starts.map(|start| start..grid.count().min(start + SLAB));
        ranges.map(|probes| Self { grid, probes }).collect()
    }

    fn position(&self, probe: usize) -> Vec3 {
        let position = self.grid.position(self.probes.start + probe as u64);
        position + NUDGE * (self.grid.bounds.center() + NUDGE - position).signum()
    }

    /// Each of its probes' light, unless that probe is buried.
    pub(crate) fn finish(
        &self,
        sums: &[Sums],
        gatherer: &Gatherer,
        span: Span,
    ) -> Result<Vec<Option<Probe>>, BakeError> {
        let mut probes = vec![None; sums.len() / 6];
        let pieces = probes.chunks_mut(BLOCK / 8).enumerate();
        gatherer
            .control
            .each_within(span, pieces, |(piece, probes)| {
                for (index, probe) in (piece * BLOCK / 8..).zip(probes) {
                    let faces = &sums[index * 6..][..6];
                    let backs = faces.iter().map(Sums::buried).sum::<f32>() / 6.0;
                    let is_black = faces.iter().all(|it| it.irradiance() == Vec3::ZERO);
                    let enclosed = |up| is_enclosed(&gatherer.tracer, self.position(index), up);
                    let is_buried = backs > PLAINLY
                        || ((backs >= PERHAPS || is_black)
                            && enclosed(Vec3::Y)
                            && enclosed(Vec3::NEG_Y));
                    if !is_buried {
                        *probe = Some(std::array::from_fn(|it| pack_light(faces[it].irradiance())));
                    }
                }
            })?;
        Ok(probes)
    }
}

impl Sites for Slab<'_> {
    fn count(&self) -> usize {
        (self.probes.end - self.probes.start) as usize * 6
    }

    fn write(&self, range: Range<usize>, sites: &mut [Site]) {
        for (index, site) in range.zip(sites) {
            *site = Site {
                position: self.position(index / 6),
                seed: scatter(self.probes.start * 6 + index as u64),
                normal: FACES[index % 6],
                face: FACES[index % 6],
                ..Site::default()
            };
        }
    }
}

/// Gives buried probes their neighbours' light, from the outside of each solid inwards.
pub(crate) fn fill_buried(
    grid: &ProbeGrid,
    mut probes: Vec<Option<Probe>>,
    gatherer: &Gatherer,
) -> Result<Vec<Probe>, BakeError> {
    let counts = grid.counts.as_ivec3();
    let neighbours = move |index: usize| {
        let index = index as i32;
        let cell = IVec3::new(index, index / counts.x, index / counts.x / counts.y) % counts;
        let cells = FACES.into_iter().map(move |step| cell + step.as_ivec3());
        let inside = cells.filter(move |it| it.min_element() >= 0 && it.cmplt(counts).all());
        inside.map(move |it| (it.x + counts.x * (it.y + counts.y * it.z)) as usize)
    };
    let mut front: Vec<usize> = (0..probes.len())
        .filter(|&it| probes[it].is_none())
        .collect();
    while !front.is_empty() {
        let mut filled = Vec::new();
        for index in front {
            gatherer.control.check()?;
            let around: Vec<Probe> = neighbours(index).filter_map(|it| probes[it]).collect();
            filled.extend(darker_side(&around).map(|probe| (index, probe)));
        }
        for &(index, probe) in &filled {
            probes[index] = Some(probe);
        }
        let next = filled.iter().flat_map(|it| neighbours(it.0));
        front = next.filter(|&it| probes[it].is_none()).collect();
        front.sort_unstable();
        front.dedup();
    }
    Ok(probes.into_iter().map(Option::unwrap_or_default).collect())
}

/// The mean of those that are about as dark as the darkest, so that a probe in a wall carries no
/// light through it.
fn darker_side(probes: &[Probe]) -> Option<Probe> {
    let brightness = |probe: &Probe| luminance(probe.map(unpack_light).iter().sum());
    let least = probes.iter().map(brightness).min_by(f32::total_cmp)?;
    let dark = || probes.iter().filter(|it| brightness(it) <= 2.0 * least);
    Some(std::array::from_fn(|face| {
        let total: Vec3 = dark().map(|it| unpack_light(it[face])).sum();
        pack_light(total / dark().count() as f32)
    }))
}
