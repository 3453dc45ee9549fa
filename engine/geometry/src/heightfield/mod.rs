//! Ground as a square grid of heights, kept in tiles that its copies share.
//!
//! A [`Heightfield`] is a quadtree whose leaves are tiles of [`TILE`] cells a side. Copying one copies
//! a pointer, writing copies the tiles that differ, and flat unpainted ground is not stored.

mod dab;
mod grid;
mod levels;
mod meshing;
mod queries;
mod tree;

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

pub use self::dab::{Dab, Sculpt};
pub use self::grid::{Grid, Patch, Region};
pub use self::levels::{Node, Seams};
use self::tree::Quad;
use crate::Aabb;

/// Cells along the side of a tile, and of any node's mesh.
pub const TILE: u32 = 32;

/// How much of each of four material layers a sample shows, in 255ths.
pub type Weights = [u8; 4];

/// The weights of ground that nobody has painted.
const UNPAINTED: Weights = [u8::MAX, 0, 0, 0];

/// Heights and material weights on a [`Grid`]. Each cell is two flat triangles, which meet on the
/// diagonal from its least corner to its greatest.
#[derive(Clone)]
pub struct Heightfield {
    grid: Grid,
    root: Option<Arc<Quad>>,
}

impl Heightfield {
    /// Unpainted ground at height zero.
    pub fn flat(grid: Grid) -> Self {
        Self { grid, root: None }
    }

    /// Where its samples stand.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Spreads the same samples over another number of metres.
    pub fn resize(&mut self, size: f32) {
        self.grid = Grid::new(self.grid.side(), size);
    }

    /// The least box that holds it.
    pub fn bounds(&self) -> Aabb {
        self.top().bounds(self.grid)
    }

    /// The least box that holds a node's samples, at every level of detail.
    pub fn bounds_of(&self, node: Node) -> Aabb {
        self.branch(node).bounds(self.grid)
    }

    /// How many triangles it has at full detail.
    pub fn triangle_count(&self) -> usize {
        2 * (self.grid.cells() as usize).pow(2)
    }

    /// The height of one sample.
    pub fn height(&self, sample: UVec2) -> f32 {
        self.read(sample).0
    }

    /// The weights of one sample.
    pub fn weights(&self, sample: UVec2) -> Weights {
        self.read(sample).1
    }

    /// Where one sample stands.
    pub fn point(&self, sample: UVec2) -> Vec3 {
        let place = self.grid.place(sample);
        Vec3::new(place.x, self.height(sample), place.y)
    }

    /// The height of the surface over an X and a Z, unless they are off it.
    pub fn height_at(&self, place: Vec2) -> Option<f32> {
        let corners = self.grid.triangle_at(place)?.into_iter();
        Some(corners.map(|(at, share)| self.height(at) * share).sum())
    }

    /// The unit normal there, as it is shaded: it does not jump from one triangle to the next.
    pub fn normal_at(&self, place: Vec2) -> Option<Vec3> {
        let corners = self.grid.triangle_at(place)?.into_iter();
        let sum: Vec3 = corners.map(|(at, share)| self.normal(at, 1) * share).sum();
        Some(sum.normalize_or(Vec3::Y))
    }

    /// How much of each material layer shows there, from 0 to 1.
    pub fn weights_at(&self, place: Vec2) -> Option<[f32; 4]> {
        let corners = self.grid.triangle_at(place)?.into_iter();
        let weighed = |(at, share): (UVec2, f32)| {
            glam::Vec4::from(self.weights(at).map(f32::from)) * share / 255.0
        };
        Some(corners.map(weighed).sum::<glam::Vec4>().to_array())
    }

    /// The index of the material layer that shows most there. Off the field it is the first.
    pub fn layer_at(&self, place: Vec2) -> usize {
        let weights = self.weights_at(place).unwrap_or_default();
        let most = (0..4)
            .rev()
            .max_by(|&a, &b| weights[a].total_cmp(&weights[b]));
        most.unwrap_or(0)
    }

    /// The unit normal at a sample, from the samples that are `stride` away.
    fn normal(&self, sample: UVec2, stride: u32) -> Vec3 {
        let slope = |axis: UVec2| {
            let before = sample.saturating_sub(axis * stride);
            let after = (sample + axis * stride).min(UVec2::splat(self.grid.cells()));
            let run = (after - before).max_element() as f32 * self.grid.spacing();
            (self.height(after) - self.height(before)) / run
        };
        Vec3::new(-slope(UVec2::X), 1.0, -slope(UVec2::Y)).normalize_or(Vec3::Y)
    }
}

impl std::fmt::Debug for Heightfield {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut out = out.debug_struct("Heightfield");
        out.field("grid", &self.grid).finish_non_exhaustive()
    }
}
