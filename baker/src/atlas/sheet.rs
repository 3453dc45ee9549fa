//! One page while it is baked: where its texels lie in the world, and which of them see each other.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Rows in one piece of parallel work.
pub(super) const BAND: usize = 8;

/// A step to a neighbouring texel, as a bit.
pub(super) type Way = u8;
pub(super) const LEFT: Way = 1;
pub(super) const RIGHT: Way = 2;
pub(super) const UP: Way = 4;
pub(super) const DOWN: Way = 8;
const SITED: u8 = 16;

/// A texel's place in the world.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Spot {
    /// Already lifted off its surface.
    pub position: Vec3,
    normal: [i16; 3],
    face: [i16; 3],
    flags: u32,
}

impl Spot {
    /// `ways` are the steps that stay in its chart's rectangle.
    pub(super) fn new(position: Vec3, normal: Vec3, face: Vec3, ways: Way) -> Self {
        let short = |unit: Vec3| (unit * 32767.0).to_array().map(|it| it as i16);
        Self {
            position,
            normal: short(normal),
            face: short(face),
            flags: (ways | SITED).into(),
        }
    }

    /// Whether a bilinear read of some surface can reach it.
    pub(super) fn is_sited(&self) -> bool {
        self.flags != 0
    }

    /// Whether its chart's rectangle goes on that way.
    pub(super) fn goes(&self, way: Way) -> bool {
        self.flags as u8 & way == way
    }

    pub(super) fn normal(&self) -> Vec3 {
        Vec3::from(self.normal.map(f32::from)) * (1.0 / 32767.0)
    }

    pub(super) fn face(&self) -> Vec3 {
        Vec3::from(self.face.map(f32::from)) * (1.0 / 32767.0)
    }
}

/// A page's texels, in rows from the top.
pub(crate) struct Sheet {
    pub(super) page: usize,
    pub(super) side: usize,
    pub(super) spots: Vec<Spot>,
    /// For each texel, whether nothing stands between it and the next, `RIGHT` and `DOWN`.
    pub(super) links: Vec<Way>,
    /// The sited texels in the order that they are traced in, band by band.
    pub(super) order: Vec<u32>,
    /// Where each band starts in `order`, and where the last ends.
    pub(super) bands: Vec<usize>,
    /// Sorted pairs: a texel, and one from a place that shows in its footprint only by a corner.
    pub(super) pockets: Vec<(u32, u32)>,
}

impl Sheet {
    /// The sites of one band.
    pub(super) fn band(&self, band: usize) -> Range<usize> {
        self.bands[band]..self.bands[band + 1]
    }

    /// The texel that a step leads to, if it is sited and of the same chart.
    pub(super) fn neighbour(&self, texel: usize, way: Way) -> Option<usize> {
        let next = self.spots[texel].goes(way).then(|| self.step(texel, way))?;
        self.spots[next].is_sited().then_some(next)
    }

    /// The texel that one step, or a diagonal pair of them, leads to.
    pub(super) fn step(&self, texel: usize, way: Way) -> usize {
        let taken = |it: Way| usize::from(way & it != 0);
        texel + taken(RIGHT) + taken(DOWN) * self.side - taken(LEFT) - taken(UP) * self.side
    }

    /// Whether a texel sees its neighbour.
    pub(super) fn is_open(&self, texel: usize, way: Way) -> bool {
        let (holder, bit) = match way {
            LEFT => (texel.wrapping_sub(1), RIGHT),
            UP => (texel.wrapping_sub(self.side), DOWN),
            _ => (texel, way),
        };
        self.links.get(holder).is_some_and(|it| it & bit != 0)
    }

    /// Whether all twelve links among a texel and the eight around it are open.
    pub(super) fn is_in_the_open(&self, texel: usize) -> bool {
        let both = RIGHT | DOWN;
        let row = |middle: usize, wanted: [Way; 3]| {
            (0..3).all(|it| self.links[middle + it - 1] & wanted[it] == wanted[it])
        };
        self.spots[texel].goes(LEFT | RIGHT | UP | DOWN)
            && row(texel - self.side, [both, both, DOWN])
            && row(texel, [both, both, DOWN])
            && row(texel + self.side, [RIGHT, RIGHT, 0])
    }
}
