//! A mesh cut into flat pieces, each of which gets a rectangle of a lightmap.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A mesh's pieces. They hold for any placement and any density, so instances share them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Charts {
    /// The pieces.
    pub pieces: Vec<Chart>,
    /// One for each vertex, or none in a mesh that was never cut.
    pub corners: Vec<ChartCorner>,
}

/// The rectangle around one piece, as two edges in the mesh's frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Chart {
    /// From U = 0 to U = 1.
    pub across: Vec3,
    /// From V = 0 to V = 1.
    pub along: Vec3,
}

/// Where a vertex lies in its chart. A triangle's corners are all in one chart.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
pub struct ChartCorner {
    /// The index of its piece.
    pub chart: u32,
    /// U and V, in 65,535ths.
    pub place: [u16; 2],
}

impl ChartCorner {
    /// U and V, from 0 to 1.
    pub fn uv(self) -> Vec2 {
        Vec2::from(self.place.map(f32::from)) / f32::from(u16::MAX)
    }
}
