//! A point of a surface, and the pieces that surfaces are put together from.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::noise::{hash, mix, noise, ramp};

/// A point of a surface: its sRGB colour, and its height in metres.
#[derive(Clone, Copy)]
pub(crate) struct Texel {
    pub(crate) color: Vec3,
    pub(crate) height: f32,
}

/// Components in 0..1 as bytes.
pub(crate) fn bytes(color: Vec3) -> [u8; 3] {
    color.to_array().map(|value| (value * 255.0).round() as u8)
}

/// A colour from its hexadecimal spelling.
pub(crate) const fn hex(color: u32) -> Vec3 {
    let [_, red, green, blue] = color.to_be_bytes();
    vec3(
        red as f32 / 255.0,
        green as f32 / 255.0,
        blue as f32 / 255.0,
    )
}

/// The stone or tile that covers a point.
pub(crate) struct Stone {
    column: i32,
    row: i32,
    /// Where the point is on the stone, from 0 to 1.
    pub(crate) within: Vec2,
    /// The distance to the nearest joint, as a share of the texture's side.
    pub(crate) edge: f32,
}

impl Stone {
    pub(crate) fn in_grid(uv: Vec2, count: i32) -> Self {
        let cells = [uv.x, uv.y].map(|along| span(along, count, 0.0, 0));
        Self::between(cells[0], cells[1])
    }

    pub(crate) fn in_courses(
        uv: Vec2,
        rows: i32,
        each: std::ops::Range<i32>,
        uneven: f32,
        seed: u32,
    ) -> Self {
        let row = span(uv.y, rows, uneven, seed);
        let count = each.start + (hash(row.0, 1, seed) * each.len() as f32) as i32;
        let along = uv.x + hash(row.0, 2, seed);
        Self::between(
            span(along, count, uneven, seed + 1 + row.0.cast_unsigned()),
            row,
        )
    }

    fn between((column, left, right): Span, (row, above, below): Span) -> Self {
        const CORNER_RADIUS: f32 = 0.006;
        let nearest = vec2(left.min(right), above.min(below));
        let into_corner = (CORNER_RADIUS - nearest).max(Vec2::ZERO).length();
        Self {
            column,
            row,
            within: vec2(left / (left + right), above / (above + below)),
            edge: nearest.min_element().max(CORNER_RADIUS) - into_corner,
        }
    }

    pub(crate) fn random(&self, seed: u32) -> f32 {
        hash(self.column, self.row, seed)
    }
}

/// A division's number, and the distances back to its start and on to its end.
type Span = (i32, f32, f32);

/// The division that holds `along`, where each unit is cut into `count` more or less uneven ones.
fn span(along: f32, count: i32, uneven: f32, seed: u32) -> Span {
    let joint = |index: i32| {
        let shift = (hash(index.rem_euclid(count), 0, seed) - 0.5) * uneven;
        (index as f32 + shift) / count as f32
    };
    let nearest = (along * count as f32).round() as i32;
    let index = nearest - i32::from(along < joint(nearest));
    (
        index.rem_euclid(count),
        along - joint(index),
        joint(index + 1) - along,
    )
}

pub(crate) fn wobble(uv: Vec2, cells: i32, amount: f32) -> Vec2 {
    vec2(noise(uv, [cells; 2], 900), noise(uv, [cells; 2], 901)) * amount
}

/// Small hollows, gathered in patches: 1 inside one and 0 elsewhere.
pub(crate) fn pits(uv: Vec2, cells: i32) -> f32 {
    let patches = noise(uv, [6, 6], 911);
    ramp(0.6, 0.85, noise(uv, [cells; 2], 910) + 0.25 * patches)
}

pub(crate) fn pick(tones: &[u32], share: f32) -> Vec3 {
    hex(tones[(share * tones.len() as f32) as usize])
}

pub(crate) fn blend(under: Texel, over: Texel, share: f32) -> Texel {
    Texel {
        color: under.color.lerp(over.color, share),
        height: mix(under.height, over.height, share),
    }
}
