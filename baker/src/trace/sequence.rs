//! Low-discrepancy numbers: pairs of Sobol's first two dimensions, each shuffled and scrambled by a
//! hash (Burley, 2020). Any run of samples from the first is well spread.

use glam::Vec2;

/// What a pair of numbers is for, at one vertex of a path.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Bounce,
    Distant,
    /// Which lamp, and whether the path goes on.
    Choice,
    Lamp,
    Start,
}

/// The numbers of one sample of one site.
#[derive(Clone, Copy)]
pub(super) struct Sequence {
    seed: u32,
    reversed_index: u32,
}

impl Sequence {
    pub(super) fn new(seed: u32, index: u32) -> Self {
        Self {
            seed: hash(seed),
            reversed_index: index.reverse_bits(),
        }
    }

    /// Two numbers from 0 up to 1.
    #[inline]
    pub(super) fn pair(self, depth: u32, draw: Draw) -> Vec2 {
        let dimension = (depth * 8 + draw as u32).wrapping_mul(0x9e37_79b9);
        let seed = hash(self.seed.wrapping_add(dimension));
        let first = scramble(self.reversed_index, seed).reverse_bits();
        let mut second = first ^ (first >> 16);
        second ^= (second & 0xff00_ff00) >> 8;
        second ^= (second & 0xf0f0_f0f0) >> 4;
        second ^= (second & 0xcccc_cccc) >> 2;
        second ^= (second & 0xaaaa_aaaa) >> 1;
        let share = |bits: u32, salt: u32| {
            let scrambled = scramble(bits, seed.wrapping_mul(salt).rotate_left(15));
            (scrambled.reverse_bits() >> 8) as f32 / 16_777_216.0
        };
        Vec2::new(share(first, 0x2c1b_3c6d), share(second, 0x297a_2d39))
    }
}

fn hash(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x21f0_aaad);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x735a_2d97);
    bits ^ (bits >> 15)
}

/// Flips each bit by a hash of those below it.
fn scramble(mut bits: u32, seed: u32) -> u32 {
    bits ^= bits.wrapping_mul(0x3d20_adea);
    bits = bits.wrapping_add(seed).wrapping_mul((seed >> 16) | 1);
    bits ^= bits.wrapping_mul(0x0552_6c56);
    bits ^ bits.wrapping_mul(0x53a2_2864)
}
