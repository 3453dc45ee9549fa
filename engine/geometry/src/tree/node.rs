//! The four-wide node that both trees are made of, and a ray's walk through it.

use glam::Vec3;
use wide::f32x4;

use crate::{Aabb, Ray};

/// How many children a node has room for.
pub(super) const WIDTH: usize = 4;

/// What hangs from one lane of a node: another node or a leaf, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Child(u32);

impl Child {
    pub(super) const NONE: Self = Self(u32::MAX);
    const LEAF: u32 = 1 << 31;

    pub(super) fn node(index: usize) -> Self {
        Self(index as u32)
    }

    pub(super) fn leaf(index: usize) -> Self {
        Self(index as u32 | Self::LEAF)
    }

    pub(super) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    pub(super) fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// Four boxes side by side. An unused lane holds the empty box, which no ray meets.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Node {
    /// For each axis, the least and the greatest planes.
    planes: [[f32x4; 2]; 3],
    pub(super) children: [Child; WIDTH],
}

impl Node {
    pub(super) const EMPTY: Self = Self {
        planes: [[f32x4::splat(f32::INFINITY), f32x4::splat(f32::NEG_INFINITY)]; 3],
        children: [Child::NONE; WIDTH],
    };

    pub(super) fn set(&mut self, lane: usize, child: Child, bounds: &Aabb) {
        self.children[lane] = child;
        for (axis, [least, greatest]) in self.planes.iter_mut().enumerate() {
            least.as_mut_array()[lane] = bounds.min[axis];
            greatest.as_mut_array()[lane] = bounds.max[axis];
        }
    }

    pub(super) fn lane_bounds(&self, lane: usize) -> Aabb {
        let corner = |side: usize| Vec3::from(self.planes.map(|pair| pair[side].as_array()[lane]));
        Aabb::new(corner(0), corner(1))
    }

    pub(super) fn bounds(&self) -> Aabb {
        (0..WIDTH).fold(Aabb::EMPTY, |all, lane| all.union(&self.lane_bounds(lane)))
    }

    pub(super) fn used_lanes(&self) -> impl Iterator<Item = usize> + '_ {
        (0..WIDTH).filter(|&lane| self.children[lane] != Child::NONE)
    }
}

/// A ray made ready for box tests. Each slab is widened by a few rounding errors, so a ray that
/// grazes a box, or runs in the plane of a face, is never turned away.
pub(super) struct Probe {
    backward: [bool; 3],
    /// For each axis, the origin and the reciprocal of the direction, for the plane met first.
    enter: [[f32x4; 2]; 3],
    /// The same for the plane met last.
    leave: [[f32x4; 2]; 3],
}

impl Probe {
    /// There is none for a ray that goes nowhere or is not finite.
    #[inline]
    pub(super) fn new(ray: &Ray) -> Option<Self> {
        const SLACK: f32 = 4.0 * f32::EPSILON;
        // A finite stand-in for 1/0, since zero times infinity is no number.
        const STEEPEST: Vec3 = Vec3::splat(1e30);

        if !ray.origin.is_finite() || !ray.direction.is_finite() || ray.direction == Vec3::ZERO {
            return None;
        }
        let inverse = ray.direction.recip().clamp(-STEEPEST, STEEPEST);
        let margin = (ray.origin.abs() * SLACK + 1e-12).copysign(inverse);
        let spread = |origin: Vec3, inverse: Vec3| {
            [
                [f32x4::splat(origin.x), f32x4::splat(inverse.x)],
                [f32x4::splat(origin.y), f32x4::splat(inverse.y)],
                [f32x4::splat(origin.z), f32x4::splat(inverse.z)],
            ]
        };
        Some(Self {
            backward: [inverse.x < 0.0, inverse.y < 0.0, inverse.z < 0.0],
            enter: spread(ray.origin + margin, inverse * (1.0 - SLACK)),
            leave: spread(ray.origin - margin, inverse * (1.0 + SLACK)),
        })
    }

    /// Calls `visit(leaf, entry, reach)` for each leaf under `child` that the ray enters within
    /// reach, nearer branches first. `visit` answers with the new reach.
    pub(super) fn walk(
        &self,
        nodes: &[Node],
        (mut child, mut entry): (Child, f32),
        mut reach: f32,
        visit: &mut impl FnMut(usize, f32, f32) -> f32,
    ) -> f32 {
        while !child.is_leaf() {
            let node = &nodes[child.index()];
            let (met, entries) = self.meet(node, reach);
            let lane = |lane: u32| {
                let lane = lane as usize % WIDTH;
                (node.children[lane], entries[lane])
            };
            if met == 0 {
                return reach;
            }
            if met.is_power_of_two() {
                (child, entry) = lane(met.trailing_zeros());
                continue;
            }
            for key in nearest_first(met, entries) {
                if key == u32::MAX || lane(key).1 > reach {
                    continue;
                }
                reach = self.walk(nodes, lane(key), reach, visit);
            }
            return reach;
        }
        visit(child.index(), entry, reach)
    }

    /// A bit for each lane that the ray meets, and the distances at which it enters.
    #[inline(always)]
    fn meet(&self, node: &Node, reach: f32) -> (u32, [f32; WIDTH]) {
        let (mut enter, mut leave) = (f32x4::splat(0.0), f32x4::splat(reach));
        for axis in 0..3 {
            let first = node.planes[axis][usize::from(self.backward[axis])];
            let last = node.planes[axis][usize::from(!self.backward[axis])];
            enter = enter.fast_max((first - self.enter[axis][0]) * self.enter[axis][1]);
            leave = leave.fast_min((last - self.leave[axis][0]) * self.leave[axis][1]);
        }
        (enter.simd_le(leave).to_bitmask(), enter.to_array())
    }
}

/// The lanes in order of entry, each in the two low bits of a key; `u32::MAX` for those not met.
/// Distances are never negative, so their bits sort as they do, and without a branch.
#[inline(always)]
fn nearest_first(met: u32, entries: [f32; WIDTH]) -> [u32; WIDTH] {
    let key = |lane: usize| {
        let missed = (met >> lane & 1).wrapping_sub(1);
        entries[lane].to_bits() & 0x7fff_fffc | lane as u32 | missed
    };
    let order = |a: u32, b: u32| (a.min(b), a.max(b));
    let ((a, b), (c, d)) = (order(key(0), key(1)), order(key(2), key(3)));
    let ((a, c), (b, d)) = (order(a, c), order(b, d));
    let (b, c) = order(b, c);
    [a, b, c, d]
}
