//! Rays and searches over a heightfield's own triangles, which pass over what its pyramid rules out.

use glam::{DVec3, UVec2, Vec3};

use super::meshing::halves;
use super::tree::Branch;
use super::{Heightfield, Region, TILE};
use crate::{Aabb, Ray};

/// How far outside a triangle, in cells, a ray still meets it. None slips between two.
const OVERLAP: f64 = 1e-7;

impl Heightfield {
    /// The distance at which a ray first meets it, from either side and within `max`, and the upward
    /// unit normal of that triangle.
    pub fn hit(&self, ray: &Ray, max: f32) -> Option<(f32, Vec3)> {
        let (spacing, half) = (
            f64::from(self.grid.spacing()),
            f64::from(self.grid.cells() / 2),
        );
        let scale = DVec3::new(spacing, 1.0, spacing).recip();
        let mut cast = Cast {
            origin: ray.origin.as_dvec3() * scale + DVec3::new(half, 0.0, half),
            direction: ray.direction.as_dvec3() * scale,
            reach: max.into(),
            normal: None,
        };
        if cast.origin.is_finite() && cast.direction.is_finite() {
            let region = self.top().node.region();
            cast.descend(self.top(), region.start, self.grid.cells());
        }
        let normal = (cast.normal? * scale).normalize().as_vec3();
        Some((cast.reach as f32, normal))
    }

    /// Offers each vertex that may score under `limit`. `least` is the least that any point of a box
    /// can score, and `offer` gives the new limit.
    pub fn search(
        &self,
        mut limit: f32,
        least: impl Fn(&Aabb) -> f32,
        mut offer: impl FnMut(Vec3) -> f32,
    ) {
        let scored = |branch| (least(&Branch::bounds(branch, self.grid)), branch);
        let mut waiting = vec![scored(self.top())];
        while let Some((score, branch)) = waiting.pop() {
            if score < limit && branch.node.level == 0 {
                for sample in branch.node.region().samples() {
                    limit = offer(self.point_of(branch, sample));
                }
            } else if score < limit {
                let mut quarters = [0, 1, 2, 3].map(|index| scored(branch.quarter(index)));
                quarters.sort_by(|one, other| other.0.total_cmp(&one.0));
                waiting.extend(quarters);
            }
        }
    }

    /// Whether `test` holds for a triangle, among the boxes that `enters` lets through.
    pub fn any(&self, enters: impl Fn(&Aabb) -> bool, test: impl Fn([Vec3; 3]) -> bool) -> bool {
        let mut waiting = vec![self.top()];
        while let Some(branch) = waiting.pop() {
            if !enters(&branch.bounds(self.grid)) {
                continue;
            }
            if branch.node.level > 0 {
                waiting.extend((0..4).map(|index| branch.quarter(index)));
                continue;
            }
            let region = branch.node.region();
            let cells = Region::new(region.start, region.end - 1).samples();
            let mut triangles = cells.flat_map(halves);
            if triangles.any(|corners| test(corners.map(|it| self.point_of(branch, it)))) {
                return true;
            }
        }
        false
    }

    fn point_of(&self, tile: Branch, sample: UVec2) -> Vec3 {
        let place = self.grid.place(sample);
        Vec3::new(place.x, tile.read(sample).0, place.y)
    }
}

/// A ray whose X and Z count cells.
struct Cast {
    origin: DVec3,
    direction: DVec3,
    reach: f64,
    normal: Option<DVec3>,
}

impl Cast {
    /// Tries a square of cells: all of a branch, or a part of a tile.
    fn descend(&mut self, branch: Branch, first: UVec2, side: u32) {
        let [low, high] = branch.range();
        if !self.enters(spot(first, low), spot(first + side, high)) {
            return;
        }
        if side == 1 {
            for corners in halves(first) {
                self.try_triangle(corners.map(|it| spot(it, branch.read(it).0)));
            }
            return;
        }
        let nearest = usize::from(self.direction.x < 0.0) + 2 * usize::from(self.direction.z < 0.0);
        for index in (0..4).map(|turn| turn ^ nearest) {
            let way = UVec2::new(index as u32 & 1, index as u32 >> 1);
            let inner = if side > TILE {
                branch.quarter(index)
            } else {
                branch
            };
            self.descend(inner, first + way * (side / 2), side / 2);
        }
    }

    fn enters(&self, min: DVec3, max: DVec3) -> bool {
        let (low, high) = (min - OVERLAP - self.origin, max + OVERLAP - self.origin);
        let (mut enter, mut leave) = (0.0_f64, self.reach);
        for axis in 0..3 {
            let step = self.direction[axis];
            if step != 0.0 {
                let (a, b) = (low[axis] / step, high[axis] / step);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return false;
            }
        }
        enter <= leave
    }

    fn try_triangle(&mut self, [a, b, c]: [DVec3; 3]) {
        let normal = (b - a).cross(c - a);
        let distance = (a - self.origin).dot(normal) / self.direction.dot(normal);
        let point = self.origin + self.direction * distance;
        let is_inside = |(from, to): (DVec3, DVec3)| (to - from).cross(point - from).y >= -OVERLAP;
        if distance.is_finite()
            && (0.0..=self.reach).contains(&distance)
            && [(a, b), (b, c), (c, a)].into_iter().all(is_inside)
        {
            (self.reach, self.normal) = (distance, Some(normal));
        }
    }
}

fn spot(sample: UVec2, height: f32) -> DVec3 {
    DVec3::new(sample.x.into(), height.into(), sample.y.into())
}
