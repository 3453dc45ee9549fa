//! Geometry, held against brute force and against its own inverses.

mod charts;
mod frustums;
mod heightfields;
mod searches;
mod shapes;
mod solids;
mod trees;
mod water;

use glam::Vec3;

/// A point in the cube of half-side `reach` about the origin.
fn point(chance: &mut fastrand::Rng, reach: f32) -> Vec3 {
    (Vec3::new(chance.f32(), chance.f32(), chance.f32()) * 2.0 - 1.0) * reach
}
