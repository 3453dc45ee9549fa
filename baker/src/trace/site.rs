//! A point that light is gathered at, and what has been gathered there.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::luminance;

/// A patch of a surface. It is `Site` in `shade.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Site {
    /// Its middle, already lifted off the surface.
    pub position: Vec3,
    /// Chooses its random numbers. Neighbours must differ in it.
    pub seed: u32,
    /// The normal that it is shaded by.
    pub normal: Vec3,
    /// Its triangle's own normal.
    pub face: Vec3,
    /// Samples start up to this far to either side of the middle.
    pub across: Vec3,
    /// The same, the other way.
    pub along: Vec3,
}

/// Totals over a site's samples. It is `Sums` in `shade.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Sums {
    pub(super) light: Vec3,
    /// How many samples they hold.
    pub samples: u32,
    pub(super) toward: Vec3,
    pub(super) squares: f32,
    pub(super) backs: u32,
    /// What rounding has left out of `light`, so that a million samples add up truly.
    pub(super) lost: Vec3,
}

impl Sums {
    /// The mean of the samples.
    pub fn irradiance(&self) -> Vec3 {
        self.light / self.samples.max(1) as f32
    }

    /// The mean of the directions that light came from, weighted by its luminance.
    pub fn direction(&self) -> Vec3 {
        (self.toward / luminance(self.light).max(f32::MIN_POSITIVE)).clamp_length_max(1.0)
    }

    /// The variance that the mean's luminance would have from independent samples. Ours are
    /// stratified, so the true one is less.
    pub(crate) fn variance(&self) -> f32 {
        let count = self.samples.max(1) as f32;
        let spread = self.squares / count - luminance(self.irradiance()).powi(2);
        spread.max(0.0) / (count - 1.0).max(1.0)
    }

    /// The share of its own rays that met the back of a one-sided surface.
    pub fn buried(&self) -> f32 {
        self.backs as f32 / self.samples.max(1) as f32
    }

    pub(super) fn add(&mut self, light: Vec3, toward: Vec3) {
        let owed = light + self.lost;
        let total = self.light + owed;
        self.lost = owed - (total - self.light);
        self.light = total;
        self.toward += toward;
        self.squares += luminance(light).powi(2);
        self.samples += 1;
    }
}
