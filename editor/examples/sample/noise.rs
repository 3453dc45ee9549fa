//! Seeded noise that repeats, so that textures tile.

use glam::{Vec2, vec2};

/// A number in 0..1 that depends only on the cell and the seed.
pub(crate) fn hash(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = x.cast_unsigned().wrapping_mul(0x9e37_79b1)
        ^ y.cast_unsigned().wrapping_mul(0x85eb_ca77).rotate_left(13)
        ^ seed.wrapping_add(1).wrapping_mul(0xc2b2_ae3d);
    for factor in [0x7feb_352d, 0x846c_a68b] {
        bits = (bits ^ (bits >> 16)).wrapping_mul(factor);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Gradient noise in about -1..1, with `cells` across and down the unit square.
pub(crate) fn noise(uv: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let point = uv * vec2(cells[0] as f32, cells[1] as f32);
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let corner = |x: i32, y: i32| {
        let column = (cell.x + x).rem_euclid(cells[0]);
        let row = (cell.y + y).rem_euclid(cells[1]);
        let gradient = vec2(hash(column, row, seed), hash(column, row, !seed)) * 2.0 - 1.0;
        gradient.dot(within - vec2(x as f32, y as f32))
    };
    let ease = within * within * (3.0 - 2.0 * within);
    let top = mix(corner(0, 0), corner(1, 0), ease.x);
    let bottom = mix(corner(0, 1), corner(1, 1), ease.x);
    mix(top, bottom, ease.y) * 1.8
}

/// Octaves of noise, each twice as fine as the last and somewhat weaker.
pub(crate) fn clouds(uv: Vec2, cells: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let octave = |index: u32| {
        let cells = cells.map(|count| count << index);
        noise(uv, cells, seed + index * 101) * 0.6_f32.powi(index.cast_signed())
    };
    (0..octaves).map(octave).sum::<f32>() * 0.7
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lower.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
