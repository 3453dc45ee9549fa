//! Gives the most important lamps a cube of shadow maps each.

use dh_world::Handle;
use glam::{Mat4, Vec3, Vec4};

use super::lights::Chosen;
use super::shadow_maps::{ShadowJob, ShadowMaps};
use crate::Quality;
use crate::gpu::Gpu;
use crate::viewpoint::Viewpoint;

pub(super) const SIDES: usize = 6;

/// `LAMP_NEAR` and `LAMP_SPREAD` in `shadows.wgsl`.
const NEAR: f32 = 0.3;
const SPREAD: f32 = 1.04;
/// A mesh up to this many metres across with a lamp inside it is that lamp's fitting, and casts no
/// shadow from it. A point of light would draw a lantern's bracket as a hard line up the whole wall.
const FITTING: f32 = 1.5;

pub(super) struct LampShadows {
    pub(super) maps: ShadowMaps,
    /// The lamp that each cube belongs to. It keeps it until a more important one needs it.
    owners: Vec<Handle>,
    limit: usize,
}

impl LampShadows {
    pub(super) fn new(gpu: &Gpu, quality: &Quality) -> Self {
        Self {
            maps: ShadowMaps::new(gpu, quality.lamp_shadow_size, 0),
            owners: Vec::new(),
            limit: quality.shadowed_lamps as usize,
        }
    }

    /// Sets the shadow layer of the first lamps, and adds the sides that are out of date to `jobs`.
    pub(super) fn assign(&mut self, gpu: &Gpu, chosen: &mut [Chosen], jobs: &mut Vec<ShadowJob>) {
        let placed = chosen.iter_mut().filter(|each| each.position.is_some());
        let winners: Vec<_> = placed.take(self.limit).collect();
        let mut cubes = Vec::with_capacity(winners.len());
        for winner in &winners {
            let held = self.owners.iter().position(|&owner| owner == winner.handle);
            let idle = |owner: &Handle| winners.iter().all(|each| each.handle != *owner);
            let cube = held.unwrap_or_else(|| {
                if self.owners.len() < self.limit {
                    self.owners.push(winner.handle);
                    return self.owners.len() - 1;
                }
                let idle = self.owners.iter().position(idle);
                idle.expect("there are no more winners than cubes")
            });
            self.owners[cube] = winner.handle;
            cubes.push(cube);
        }

        if !self.owners.is_empty() {
            let room = self.owners.len().next_power_of_two().min(self.limit);
            self.maps.reserve(gpu, room * SIDES);
        }
        for (winner, cube) in winners.into_iter().zip(cubes) {
            let position = winner.position.expect("a winner has a position");
            winner.lamp.shadow_layer = (cube * SIDES) as f32;
            jobs.extend((0..SIDES).filter_map(|side| {
                let viewpoint = side_of(position, winner.lamp.range, side);
                self.maps.show(cube * SIDES + side, viewpoint)
            }));
        }
    }
}

/// Sides are +X, -X, +Y, -Y, +Z and -Z, turned as `on_side` in `shadows.wgsl` turns them.
fn side_of(position: Vec3, range: f32, side: usize) -> Viewpoint {
    let sign = if side.is_multiple_of(2) { 1.0 } else { -1.0 };
    let axis = |offset: usize| Vec4::AXES[(side / 2 + offset) % 3];
    let forward = axis(0) * sign;
    let rows = Mat4::from_cols(
        axis(1) * -sign / SPREAD,
        axis(2) / SPREAD,
        Vec4::W * NEAR,
        forward,
    );
    Viewpoint::new(position, rows.transpose())
        .ending_at(Vec4::W * range - forward)
        .inside_a_fitting(FITTING)
}
