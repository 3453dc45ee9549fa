//! The cutout textures: sprays of leaves, drawn one leaf at a time.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};
use image::{Rgba, RgbaImage};

use crate::noise::mix;
use crate::texel::{bytes, hex};

const PIXELS: u32 = 256;
const GREENS: [Vec3; 2] = [hex(0x35602a), hex(0x86a844)];

pub(crate) fn green() -> RgbaImage {
    let mut spray = Spray::new(1, GREENS[0].midpoint(GREENS[1]));
    spray.scatter(85, vec2(0.17, 0.042), GREENS);
    spray.picture
}

/// Bougainvillea: bracts in threes, over a few leaves.
pub(crate) fn blossom() -> RgbaImage {
    let mut spray = Spray::new(2, hex(0xb03a70));
    spray.scatter(40, vec2(0.15, 0.04), GREENS);
    for _ in 0..70 {
        let (center, turn) = (spray.spot(0.39), spray.random.f32() * TAU);
        let color = hex(0xb81e68).lerp(hex(0xf868ac), spray.random.f32());
        for bract in 0..3 {
            let direction = Vec2::from_angle(turn + bract as f32 * TAU / 3.0);
            spray.leaf(center, direction, vec2(0.06, 0.024), color);
        }
    }
    spray.picture
}

pub(crate) fn needles() -> RgbaImage {
    let greens = [hex(0x2a4726), hex(0x5c7d3a)];
    let mut spray = Spray::new(3, greens[0].midpoint(greens[1]));
    spray.scatter(330, vec2(0.14, 0.014), greens);
    spray.picture
}

struct Spray {
    picture: RgbaImage,
    random: Rng,
}

impl Spray {
    /// The clear texels take the leaves' own colour, so that filtering leaves no dark fringe.
    fn new(seed: u64, average: Vec3) -> Self {
        let [red, green, blue] = bytes(average);
        Self {
            picture: RgbaImage::from_pixel(PIXELS, PIXELS, Rgba([red, green, blue, 0])),
            random: Rng::with_seed(seed),
        }
    }

    fn spot(&mut self, radius: f32) -> Vec2 {
        0.5 + Vec2::from_angle(self.random.f32() * TAU) * self.random.f32().sqrt() * radius
    }

    /// Leaves that point roughly outward, the later and upper ones lighter.
    fn scatter(&mut self, count: u32, size: Vec2, [dark, light]: [Vec3; 2]) {
        for index in 0..count {
            let stalk = self.spot(0.49 - size.x);
            let turn = (stalk - 0.5).to_angle() + (self.random.f32() - 0.5) * 1.8;
            let lightness = 0.6 * index as f32 / count as f32 + 0.4 * self.random.f32();
            let size = size * mix(0.7, 1.0, self.random.f32());
            self.leaf(
                stalk,
                Vec2::from_angle(turn),
                size,
                dark.lerp(light, lightness),
            );
        }
    }

    /// `size` is the leaf's length and half its width.
    fn leaf(&mut self, stalk: Vec2, direction: Vec2, size: Vec2, color: Vec3) {
        let pixel = |point: Vec2| (point.clamp(Vec2::ZERO, Vec2::ONE) * PIXELS as f32).as_uvec2();
        let (from, to) = (pixel(stalk - size.x), pixel(stalk + size.x));
        for y in from.y..to.y {
            for x in from.x..to.x {
                let offset = vec2(x as f32, y as f32) / PIXELS as f32 - stalk;
                let (along, across) = (offset.dot(direction) / size.x, offset.perp_dot(direction));
                if (0.0..1.0).contains(&along)
                    && across.abs() < size.y * (along.powf(0.8) * PI).sin()
                {
                    let fold = if across > 0.0 { 1.06 } else { 0.9 };
                    let shade = fold * mix(0.85, 1.1, (along * 4.0).floor() / 3.0);
                    let [red, green, blue] = bytes(color * shade);
                    self.picture.put_pixel(x, y, Rgba([red, green, blue, 255]));
                }
            }
        }
    }
}
