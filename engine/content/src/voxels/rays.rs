//! Where a ray meets a grid. It steps by regions, then by chunks, then by cells.

use dh_geometry::{Aabb, Ray};
use glam::{DVec3, IVec3, Vec3};

use super::chunk::REGION_SIDE;
use super::forms::Part;
use super::{Chunk, ChunkAddress, Container};

/// A distance along the ray, and the surface's outward normal.
type Hit = (f32, Vec3);

/// A stretch of the ray, and the axis whose plane it starts on, unless it starts at the origin.
#[derive(Clone, Copy)]
struct Stretch {
    from: f64,
    to: f64,
    axis: Option<usize>,
}

/// A ray, in cells.
struct Course {
    origin: DVec3,
    direction: DVec3,
}

impl Container {
    /// The first cube or solid part. From inside an opaque cube, it is where the ray comes out.
    pub(super) fn hit(&self, grid: u32, ray: &Ray, reach: f32) -> Option<Hit> {
        let cell = f64::from(self.header.cell);
        let course = Course {
            origin: ray.origin.as_dvec3() / cell,
            direction: ray.direction.as_dvec3() / cell,
        };
        let extent = self.header.grids[grid as usize].extent;
        // A cell more, so that a ray which starts inside comes out into one that is empty.
        let extent = [extent[0] - 1, extent[1] + 1];
        let whole = course.through(extent.map(|it| it.as_dvec3()), reach.into())?;
        let start = course.origin.floor().as_ivec3();
        let at = start.div_euclid(IVec3::splat(Chunk::SIDE));
        let home = (whole.axis.is_none()).then(|| self.chunk(ChunkAddress { grid, at }));
        let home = (home.flatten()).map_or(0, |it| self.looks.cube(it.get(start)));
        let is_buried = self.looks.is_opaque(home);
        let crossing = |stretch: Stretch, sign: f32| {
            let axis = stretch.axis?;
            let onward = course.direction[axis].signum() as f32;
            Some((stretch.from as f32, Vec3::AXES[axis] * onward * sign))
        };
        let emerges = |stretch| crossing(stretch, 1.0).filter(|_| is_buried);
        let in_cell = |chunk: &Chunk, cell: IVec3, stretch: Stretch| {
            let block = chunk.get(cell);
            let (cube, look) = (self.looks.cube(block), self.looks.get(block));
            if is_buried {
                return emerges(stretch).filter(|_| !self.looks.is_opaque(cube));
            } else if cube != 0 && cube != home {
                return crossing(stretch, -1.0);
            }
            let parts = look.parts.iter().flatten().filter(|_| look.is_solid);
            let met = parts.filter_map(|&Part { low, high, .. }| {
                let corner = |it: [u8; 3]| cell.as_dvec3() + DVec3::from(it.map(f64::from)) / 16.0;
                crossing(course.through([low, high].map(corner), whole.to)?, -1.0)
            });
            met.min_by(|one, other| one.0.total_cmp(&other.0))
        };
        let span = REGION_SIDE * Chunk::SIDE;
        course.march(whole, (extent, span), |region, stretch| {
            if self.region(grid, region).is_none() {
                return emerges(stretch);
            }
            let chunks = ([region * span, (region + 1) * span], Chunk::SIDE);
            course.march(stretch, chunks, |at, stretch| {
                let Some(chunk) = self.chunk(ChunkAddress { grid, at }) else {
                    return emerges(stretch);
                };
                let cells = ([at * Chunk::SIDE, (at + 1) * Chunk::SIDE], 1);
                course.march(stretch, cells, |cell, it| in_cell(&chunk, cell, it))
            })
        })
    }

    /// The box around a grid's cells, in metres.
    pub(super) fn bounds_of(&self, grid: usize) -> Aabb {
        match self.header.grids[grid].extent {
            [low, high] if low == high => Aabb::EMPTY,
            extent => self.metres(extent),
        }
    }
}

impl Course {
    fn through(&self, [low, high]: [DVec3; 2], reach: f64) -> Option<Stretch> {
        let mut stretch = Stretch {
            from: 0.0,
            to: reach,
            axis: None,
        };
        for axis in 0..3 {
            let (origin, step) = (self.origin[axis], self.direction[axis]);
            if step == 0.0 {
                (low[axis]..high[axis]).contains(&origin).then_some(())?;
                continue;
            }
            let (one, other) = ((low[axis] - origin) / step, (high[axis] - origin) / step);
            if one.min(other) > stretch.from {
                (stretch.from, stretch.axis) = (one.min(other), Some(axis));
            }
            stretch.to = stretch.to.min(one.max(other));
        }
        (stretch.from <= stretch.to && stretch.to.is_finite()).then_some(stretch)
    }

    /// Visits the cubes of a side that a stretch passes in a box of cells, until one gives a hit.
    fn march(
        &self,
        mut stretch: Stretch,
        ([low, high], side): ([IVec3; 2], i32),
        mut visit: impl FnMut(IVec3, Stretch) -> Option<Hit>,
    ) -> Option<Hit> {
        let [first, last] = [low, high - 1].map(|it| it.div_euclid(IVec3::splat(side)));
        let start = (self.origin + self.direction * stretch.from) / f64::from(side);
        let mut at = start.floor().as_ivec3().clamp(first, last);
        loop {
            let leaving = DVec3::from([0, 1, 2].map(|axis| match self.direction[axis] {
                0.0 => f64::INFINITY,
                step => {
                    let plane = (at[axis] + i32::from(step > 0.0)) * side;
                    (f64::from(plane) - self.origin[axis]) / step
                }
            }));
            let axis = leaving.min_position();
            let to = leaving[axis].min(stretch.to);
            if let Some(hit) = visit(at, Stretch { to, ..stretch }) {
                return Some(hit);
            }
            at[axis] += if self.direction[axis] > 0.0 { 1 } else { -1 };
            if leaving[axis] > stretch.to || at.clamp(first, last) != at {
                return None;
            }
            (stretch.from, stretch.axis) = (to.max(stretch.from), Some(axis));
        }
    }
}
