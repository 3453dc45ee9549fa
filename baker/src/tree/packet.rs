//! Four triangles tested at once, with no gap along a shared edge (Woop, Benthin and Wald, 2013).
//!
//! Nothing here may use a fused multiply-add: two triangles must find exactly opposite values for
//! the edge between them, and every processor the same hit.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wide::f32x4;

use super::Hit;

/// The triangles of one leaf.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Packet {
    /// By axis, then by corner. The lanes that are not used hold NaN.
    corners: [[f32x4; 3]; 3],
    /// Their indices, with [`Self::SPECIAL`].
    triangles: [u32; 4],
}

/// A ray as the change of coordinates that lays it along the third axis.
pub(super) struct Shear {
    axes: [usize; 3],
    origin: [f32x4; 3],
    factors: [f32x4; 3],
}

impl Shear {
    #[inline(always)]
    pub(super) fn new(origin: Vec3, direction: Vec3) -> Self {
        let size = direction.abs();
        let (origin, direction) = (origin.to_array(), direction.to_array());
        let (flat, longer) = select_unpredictable(size.y > size.x, (1, size.y), (0, size.x));
        let z: usize = select_unpredictable(size.z > longer, 2, flat);
        // The other two change places for a ray that runs backward, to keep the winding.
        let (next, last) = ((z + 1) % 3, (z + 2) % 3);
        let (x, y) = select_unpredictable(direction[z] < 0.0, (last, next), (next, last));
        let inverse = 1.0 / direction[z];
        Self {
            axes: [x, y, z],
            origin: [origin[x], origin[y], origin[z]].map(f32x4::splat),
            factors: [direction[x] * inverse, direction[y] * inverse, inverse].map(f32x4::splat),
        }
    }
}

impl Packet {
    pub(super) const WIDTH: u32 = 4;
    const SPECIAL: u32 = 1 << 31;

    pub(super) fn new(leaf: &[u32], all: &[[Vec3; 3]], special: impl Fn(u32) -> bool) -> Self {
        let (mut corners, mut triangles) = ([[[f32::NAN; 4]; 3]; 3], [0; 4]);
        for (lane, &triangle) in leaf.iter().enumerate() {
            triangles[lane] = triangle | if special(triangle) { Self::SPECIAL } else { 0 };
            for (corner, point) in all[triangle as usize].iter().enumerate() {
                for (axis, values) in corners.iter_mut().enumerate() {
                    values[corner][lane] = point[axis];
                }
            }
        }
        Self {
            corners: bytemuck::cast(corners),
            triangles,
        }
    }

    /// Replaces `best` with any hit that comes before it, and says whether there was one. Of two at
    /// one distance the lower index comes first, so the order of the tests does not matter.
    #[inline(always)]
    pub(super) fn improve(
        &self,
        ray: &Shear,
        best: &mut Hit,
        accept: &impl Fn(u32, f32, f32) -> bool,
    ) -> bool {
        let [xs, ys, zs] = ray.axes.map(|axis| &self.corners[axis]);
        let shear = |corner: usize| {
            let z = zs[corner] - ray.origin[2];
            let x = xs[corner] - ray.origin[0] - z * ray.factors[0];
            let y = ys[corner] - ray.origin[1] - z * ray.factors[1];
            (x, y, z)
        };
        let ((ax, ay, az), (bx, by, bz), (cx, cy, cz)) = (shear(0), shear(1), shear(2));
        let (a, b, c) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
        let (least, most) = (a.fast_min(b).fast_min(c), a.fast_max(b).fast_max(c));
        let inside = least.simd_ge(f32x4::ZERO) | most.simd_le(f32x4::ZERO);
        if !inside.any() {
            return false;
        }
        let inverse = f32x4::ONE / (a + b + c);
        let distance = (a * az + b * bz + c * cz) * ray.factors[2] * inverse;
        let within = distance.simd_gt(f32x4::ZERO) & distance.simd_le(f32x4::splat(best.distance));
        let mut lanes = (inside & within).to_bitmask();
        let mut improved = false;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % 4;
            lanes &= lanes - 1;
            let inverse = inverse.as_array()[lane];
            let hit = Hit {
                distance: distance.as_array()[lane],
                triangle: self.triangles[lane] & !Self::SPECIAL,
                u: b.as_array()[lane] * inverse,
                v: c.as_array()[lane] * inverse,
                back: inverse > 0.0,
            };
            let plain = self.triangles[lane] & Self::SPECIAL == 0;
            if (hit.distance, hit.triangle) < (best.distance, best.triangle)
                && (plain || accept(hit.triangle, hit.u, hit.v))
            {
                (*best, improved) = (hit, true);
            }
        }
        improved
    }
}
