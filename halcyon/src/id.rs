//! The identity of a widget from frame to frame.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// Names a widget. It comes from the parent's id and a salt, never from a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

impl Id {
    pub(crate) const ROOT: Self = Self(0x243f_6a88_85a3_08d3);

    /// An id that is the same wherever it is made.
    #[inline]
    pub fn new(salt: impl Hash) -> Self {
        Self(0x1319_8a2e_0370_7344).with(salt)
    }

    /// An id under this one.
    #[inline]
    pub fn with(self, salt: impl Hash) -> Self {
        self.mix(FxBuildHasher.hash_one(salt))
    }

    /// A bijection of `bits` for each id, so that siblings with different salts never collide.
    #[inline]
    pub(crate) fn mix(self, bits: u64) -> Self {
        let mixed = (self.0.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self((mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93))
    }
}
