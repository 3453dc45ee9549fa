//! A ray against eight boxes at once: with AVX2 and FMA where the processor has them, and portably.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use dh_geometry::Aabb;
use glam::{Vec3, Vec3A};
use wide::f32x8;

use super::ROUNDING;

/// Eight boxes: for each axis their least planes, then their greatest.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Boxes([[f32; 8]; 6]);

impl Boxes {
    /// Those that are not given are met by no ray.
    pub(super) fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut planes = [[f32::INFINITY; 8]; 6];
        for axis in 0..3 {
            planes[2 * axis + 1] = [f32::NEG_INFINITY; 8];
        }
        for (lane, bounds) in boxes.enumerate() {
            for axis in 0..3 {
                planes[2 * axis][lane] = bounds.min[axis];
                planes[2 * axis + 1][lane] = bounds.max[axis];
            }
        }
        Self(planes)
    }
}

/// A ray made ready for boxes: it meets a plane at `plane * inverse - offset`.
pub(super) struct Slopes {
    inverse: [f32; 3],
    near_offset: [f32; 3],
    far_offset: [f32; 3],
    backward: [bool; 3],
}

impl Slopes {
    #[inline(always)]
    pub(super) fn new(origin: Vec3, direction: Vec3) -> Self {
        let (origin, direction) = (Vec3A::from(origin), Vec3A::from(direction));
        // A finite slope for a ray along an axis, since infinity less infinity is no number.
        let steepness = direction.abs().max(Vec3A::splat(1e-18)).recip();
        let inverse = steepness.copysign(direction);
        let margin = steepness * (ROUNDING * origin.abs().max_element() + 1e-12);
        Self {
            inverse: inverse.into(),
            near_offset: (origin * inverse + margin).into(),
            far_offset: (origin * inverse - margin).into(),
            backward: inverse.to_array().map(f32::is_sign_negative),
        }
    }

    /// The planes of one axis that the ray comes to first, and last.
    #[inline(always)]
    fn planes<'a>(&self, boxes: &'a Boxes, axis: usize) -> (&'a [f32; 8], &'a [f32; 8]) {
        let backward = usize::from(self.backward[axis]);
        let pair = &boxes.0[2 * axis..];
        (&pair[backward], &pair[1 - backward])
    }
}

/// A set of instructions that this processor has.
pub(super) trait Instructions: Copy {
    /// A bit for each box that the ray meets before `max`, and the bits of the distances at which
    /// it enters them. Those are not negative, so they sort as the distances do.
    fn enter(self, boxes: &Boxes, ray: &Slopes, max: f32) -> (u32, [u32; 8]);

    /// Starts to load the four cache lines from an address.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}
}

/// The children that wait for a ray. Clearing its room would cost as much as a short ray does.
pub(super) struct Stack<'a> {
    room: &'a mut [MaybeUninit<u64>],
    height: usize,
}

impl<'a> Stack<'a> {
    #[inline(always)]
    pub(super) fn new(room: &'a mut [MaybeUninit<u64>]) -> Self {
        Self { room, height: 0 }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: u64) {
        self.room[self.height].write(entry);
        self.height += 1;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<u64> {
        let top = *self.entries().last()?;
        self.height -= 1;
        Some(top)
    }

    #[inline(always)]
    pub(super) fn entries(&mut self) -> &mut [u64] {
        // SAFETY: the height rises only past an entry of the room that `push` has written.
        unsafe { self.room.get_unchecked_mut(..self.height).assume_init_mut() }
    }
}

/// What every processor has.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Instructions for Portable {
    #[inline(always)]
    fn enter(self, boxes: &Boxes, ray: &Slopes, max: f32) -> (u32, [u32; 8]) {
        let (mut enter, mut leave) = (f32x8::ZERO, f32x8::splat(max));
        for axis in 0..3 {
            let (near, far) = ray.planes(boxes, axis);
            let near = f32x8::from_array(*near) * ray.inverse[axis] - ray.near_offset[axis];
            let far = f32x8::from_array(*far) * ray.inverse[axis] - ray.far_offset[axis];
            (enter, leave) = (enter.fast_max(near), leave.fast_min(far));
        }
        let lanes = enter.simd_le(leave).to_bitmask();
        (lanes, bytemuck::cast(enter.abs()))
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Boxes, Instructions, Slopes};

    /// Proof that the processor has AVX2, FMA and BMI1.
    #[derive(Clone, Copy)]
    pub(in crate::tree) struct Avx2(());

    impl Avx2 {
        pub(in crate::tree) fn detect() -> Option<Self> {
            let found = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("fma")
                && is_x86_feature_detected!("bmi1");
            found.then_some(Self(()))
        }

        /// Runs `work`, compiled with these instructions as far as it is inlined.
        #[inline(always)]
        pub(in crate::tree) fn run<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,fma,bmi1")]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `self` exists only where the features were detected.
            unsafe { enabled(work) }
        }
    }

    impl Instructions for Avx2 {
        #[inline(always)]
        fn prefetch(self, address: *const u8) {
            for line in 0..4 {
                // SAFETY: a prefetch never faults, whatever the address.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(address.wrapping_add(64 * line).cast()) };
            }
        }

        #[inline(always)]
        fn enter(self, boxes: &Boxes, ray: &Slopes, max: f32) -> (u32, [u32; 8]) {
            // SAFETY: `self` exists only where the features were detected, and each load reads one
            // whole array of eight floats.
            unsafe {
                let (mut enter, mut leave) = (_mm256_setzero_si256(), _mm256_set1_ps(max));
                for axis in 0..3 {
                    let (near, far) = ray.planes(boxes, axis);
                    let (near, far) = (
                        _mm256_loadu_ps(near.as_ptr()),
                        _mm256_loadu_ps(far.as_ptr()),
                    );
                    let inverse = _mm256_set1_ps(ray.inverse[axis]);
                    let near =
                        _mm256_fmsub_ps(near, inverse, _mm256_set1_ps(ray.near_offset[axis]));
                    let far = _mm256_fmsub_ps(far, inverse, _mm256_set1_ps(ray.far_offset[axis]));
                    // Compared as integers, which is quicker, and right when one is not negative.
                    enter = _mm256_max_epi32(enter, _mm256_castps_si256(near));
                    leave = _mm256_min_ps(leave, far);
                }
                let met = _mm256_cmp_ps::<_CMP_LE_OQ>(_mm256_castsi256_ps(enter), leave);
                (_mm256_movemask_ps(met) as u32, bytemuck::cast(enter))
            }
        }
    }
}
