//! What the ground is made of, each a function of a point of the unit square.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, vec2};

use crate::noise::{clouds, hash, mix, noise, ramp};
use crate::recipe::{Point, solid};
use crate::texel::{Texel, blend, hex, pick, pits, wobble};

/// Rounded stones, about 15 cm across, bedded in grit.
pub(crate) fn cobbles(uv: Vec2) -> Point {
    let stone = Cell::at(uv + wobble(uv, 14, 0.004), [10, 12], 0.7, 100);
    let (mottle, grit) = (
        clouds(uv + stone.random(1) * 5.0, [24, 24], 3, 101),
        noise(uv, [190, 190], 102),
    );
    let dome = (stone.rounded / 0.35).clamp(0.0, 1.0);
    let dome = dome * (2.0 - dome);
    let tones = [0x8d8a84, 0x7b7b7a, 0x999083, 0x858077, 0x727376, 0x948877];
    let face = Texel {
        color: pick(&tones, stone.random(2)) * (0.75 + 0.3 * dome + 0.1 * mottle + 0.06 * grit),
        height: (0.02 + 0.008 * stone.random(3)) * dome + 0.001 * mottle,
    };
    let bed = Texel {
        color: hex(0x544b3f).lerp(hex(0x4b5434), ramp(0.0, 0.5, clouds(uv, [5, 5], 3, 103)))
            * (1.0 + 0.25 * grit),
        height: 0.002 + 0.0008 * grit,
    };
    let share = ramp(0.0, 0.04, stone.rounded);
    solid(
        blend(bed, face, share),
        mix(0.98, 0.64 + 0.12 * mottle, share * dome),
    )
}

/// A bedded cliff, broken into facets.
pub(crate) fn rock(uv: Vec2) -> Point {
    let bent = uv + wobble(uv, 5, 0.03) + wobble(uv, 22, 0.005);
    let (slab, chip) = (
        Cell::at(bent, [3, 7], 1.0, 110),
        Cell::at(bent, [11, 19], 1.0, 111),
    );
    let facet = |cell: &Cell| {
        let tilt = vec2(cell.random(1), cell.random(2)) - 0.5;
        (0.6 + tilt.dot(cell.offset)) * ramp(-0.03, 0.14, cell.edge)
    };
    let (beds, rough) = (clouds(bent, [2, 14], 4, 112), clouds(uv, [16, 20], 5, 113));
    let crack = ramp(0.035, 0.0, slab.edge) * ramp(-0.35, 0.3, noise(uv, [7, 7], 114));
    let tone = 0.93 + 0.1 * slab.random(3) + 0.06 * chip.random(3) + 0.16 * rough;
    let texel = Texel {
        color: hex(0x7d7b78).lerp(hex(0x938674), ramp(-0.5, 0.6, beds))
            * (tone - 0.45 * crack - 0.15 * pits(uv, 90)),
        height: 0.04 * facet(&slab) + 0.008 * facet(&chip) + 0.012 * beds + 0.007 * rough,
    };
    solid(texel, 0.86 + 0.1 * rough)
}

/// Turf: layers of blades that lean every way, over shadow.
pub(crate) fn grass(uv: Vec2) -> Point {
    const CELLS: i32 = 40;
    let dry = ramp(-0.3, 0.8, clouds(uv, [5, 5], 4, 120));
    let mut texel = Texel {
        color: hex(0x33431d),
        height: 0.0,
    };
    for layer in 0..9 {
        let seed = 130 + layer * 8;
        let point = uv * CELLS as f32;
        for cell in around(point) {
            let own = cell.rem_euclid(IVec2::splat(CELLS));
            let random = |index: u32| hash(own.x, own.y, seed + index);
            let blade = Vec2::from_angle(random(0) * TAU)
                .rotate(point - cell.as_vec2() - vec2(random(1), random(2)));
            let along = blade.x * 0.5 + 0.5;
            let inside = 0.11 * (1.0 - along * along) - (blade.y - 0.25 * blade.x * blade.x).abs();
            if (0.0..1.0).contains(&along) {
                let green = pick(&[0x5c7f30, 0x6b8c38, 0x52742d, 0x7a9442], random(3));
                let light = 0.66 + 0.035 * layer as f32 + 0.2 * along;
                let over = Texel {
                    color: green.lerp(hex(0x9c9a52), 0.6 * dry * random(4)) * light,
                    height: 0.0003 * layer as f32 + 0.002 * along,
                };
                texel = blend(texel, over, ramp(-0.04, 0.04, inside));
            }
        }
    }
    solid(texel, 0.95 - 40.0 * texel.height)
}

/// Trodden earth with small stones in it.
pub(crate) fn dirt(uv: Vec2) -> Point {
    let (damp, clods) = (clouds(uv, [5, 5], 5, 210), clouds(uv, [26, 26], 4, 211));
    let mut texel = Texel {
        color: hex(0x80664b).lerp(hex(0x67503b), ramp(-0.6, 0.7, damp))
            * (1.0 + 0.14 * clods + 0.07 * noise(uv, [200, 200], 212)),
        height: 0.008 * damp + 0.004 * clods,
    };
    for (count, seed) in [(56, 213), (19, 220)] {
        let pebble = Cell::at(
            uv + wobble(uv, count * 2, 0.1 / count as f32),
            [count; 2],
            0.7,
            seed,
        );
        let inside = 0.32 * pebble.random(1).powi(4) - 0.04 - pebble.offset.length();
        let stone = Texel {
            color: pick(&[0x94866f, 0x7f766a, 0x9c8e7a], pebble.random(2)) * (1.0 + 0.1 * clods),
            height: texel.height + 0.3 * inside.max(0.0).sqrt() / count as f32,
        };
        texel = blend(texel, stone, ramp(0.0, 0.06, inside));
    }
    solid(texel, 0.93 - 0.06 * damp)
}

/// Dry sand, rippled by the wind.
pub(crate) fn sand(uv: Vec2) -> Point {
    let phase = (uv.y * 15.0 + uv.x * 2.0 + 1.1 * clouds(uv, [4, 4], 2, 230)) * TAU;
    let ripple = (phase + 0.5 * phase.sin()).sin() * (0.65 + 0.5 * noise(uv, [6, 6], 231));
    let grains = noise(uv, [220, 220], 232);
    let texel = Texel {
        color: hex(0xcdb58a)
            * (1.0 + 0.025 * ripple + 0.05 * grains + 0.03 * clouds(uv, [7, 7], 4, 233)),
        height: 0.0042 * ripple + 0.0003 * grains,
    };
    solid(texel, 0.92 + 0.05 * grains)
}

/// The part of the plane that is nearest to one of some scattered sites. Lengths are in cells.
struct Cell {
    site: IVec2,
    seed: u32,
    /// From the site to the point.
    offset: Vec2,
    /// The distance to its border.
    edge: f32,
    /// The same for a stone with round corners that lies in it. It is negative outside that.
    rounded: f32,
}

impl Cell {
    fn at(uv: Vec2, count: [i32; 2], scatter: f32, seed: u32) -> Self {
        const ROUNDING: f32 = 14.0;
        let count = IVec2::from(count);
        let point = uv * count.as_vec2();
        let mut sites: Vec<_> = around(point)
            .map(|cell| {
                let own = cell.rem_euclid(count);
                let shift = vec2(hash(own.x, own.y, seed), hash(own.x, own.y, !seed)) - 0.5;
                (own, point - cell.as_vec2() - 0.5 - shift * scatter)
            })
            .collect();
        sites.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        let (site, offset) = sites[0];
        let borders = sites[1..]
            .iter()
            .map(|(_, other)| ((*other + offset) / 2.0).dot((*other - offset).normalize()));
        let nearness: f32 = borders.clone().map(|it| (-ROUNDING * it).exp()).sum();
        Self {
            site,
            seed,
            offset,
            edge: borders.fold(f32::MAX, f32::min),
            rounded: -nearness.ln() / ROUNDING - 0.015,
        }
    }

    fn random(&self, index: u32) -> f32 {
        hash(self.site.x, self.site.y, self.seed + index)
    }
}

/// The cell that a point is in, and its eight neighbours.
fn around(point: Vec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| point.floor().as_ivec2() + IVec2::new(index % 3, index / 3) - 1)
}
