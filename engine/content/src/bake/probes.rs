//! Light probes: where they stand, and what a bake found there.

use dh_geometry::Aabb;
use glam::{UVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Digest, ObjectId};

/// The probes of one volume.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbeGrid {
    /// The volume's box.
    pub bounds: Aabb,
    /// Probes along each axis.
    pub counts: UVec3,
    /// Whether they stand at the centres of the box's cells, and not at their corners.
    pub inset: bool,
}

impl ProbeGrid {
    /// Cuts a box into cells of about `spacing` metres.
    pub fn new(bounds: Aabb, spacing: f32, inset: bool) -> Self {
        let cells = (bounds.size() / spacing).round();
        let cells = cells.max(Vec3::ONE).min(Vec3::splat(1e6)).as_uvec3();
        Self {
            bounds,
            counts: cells + u32::from(!inset),
            inset,
        }
    }

    /// How many probes it has.
    pub fn count(&self) -> u64 {
        self.counts.to_array().map(u64::from).iter().product()
    }

    /// From one probe to the next.
    pub fn step(&self) -> Vec3 {
        self.bounds.size() / (self.counts - u32::from(!self.inset)).as_vec3()
    }

    /// Where a probe stands. X runs fastest, then Y.
    pub fn position(&self, index: u64) -> Vec3 {
        let [across, up, _] = self.counts.to_array().map(u64::from);
        let cell = [index % across, index / across % up, index / across / up];
        let shift = if self.inset { 0.5 } else { 0.0 };
        self.bounds.min + (Vec3::from(cell.map(|it| it as f32)) + shift) * self.step()
    }
}

/// The irradiance at a point on surfaces that face +X, -X, +Y, -Y, +Z and -Z, in RGB9E5.
pub type Probe = [u32; 6];

/// What a `.dh-lightprobes` holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BakedProbes {
    /// Of the geometry that they were baked against.
    pub geometry: Digest,
    /// The volumes.
    pub volumes: Vec<BakedVolume>,
    /// The lights whose direct light they hold, which the renderer must not add again.
    pub lights: Vec<ObjectId>,
    /// Whether they hold the direct light of the sun that a daylight sky supplies.
    pub holds_daylight_sun: bool,
    /// Whether they hold the sky's light.
    pub holds_sky: bool,
}

/// One volume's light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BakedVolume {
    /// Its object.
    pub id: ObjectId,
    /// Where its probes stood.
    pub grid: ProbeGrid,
    /// The zone whose sets it follows.
    pub zone: Option<ObjectId>,
    /// Its probes in each of those sets. One that was buried has the light of its neighbours.
    pub sets: Vec<Vec<Probe>>,
}
