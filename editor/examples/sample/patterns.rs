//! The tiling surfaces, each a function from a point of the unit square to a texel.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Vec2, Vec3, vec2};

use crate::noise::{clouds, hash, mix, noise, ramp};
use crate::texel::{Stone, Texel, blend, hex, pick, pits, wobble};

/// Worn flagstones in uneven courses.
pub(crate) fn paving(uv: Vec2) -> Texel {
    let stone = Stone::in_courses(uv + wobble(uv, 20, 0.0011), 8, 4..7, 0.45, 11);
    let own = uv + stone.random(1) * 7.0;
    let tones = [0xc4b59c, 0xb5a892, 0xcdbda0, 0xaaa08f, 0xc2ac8e, 0xbdb3a1];
    let (patches, grit) = (clouds(own, [10, 10], 4, 2), clouds(uv, [160, 160], 2, 3));
    let flake = ramp(0.1, 0.17, clouds(own, [7, 11], 4, 4));
    let edge = stone.edge * 4.0 - 0.012 * ramp(0.15, 0.7, clouds(uv, [36, 36], 2, 5));
    let tilt = vec2(stone.random(2), stone.random(3)) - 0.5;
    let face = Texel {
        color: pick(&tones, stone.random(4))
            * (1.0 + 0.085 * patches + 0.045 * grit - 0.025 * flake)
            * mix(0.88, 1.0, ramp(0.0, 0.06, edge))
            * (1.0 - 0.16 * pits(own, 110)),
        height: 0.002 * patches + 0.0004 * grit - 0.0014 * flake
            + 0.005 * ramp(0.0, 0.03, edge)
            + 0.012 * tilt.dot(stone.within - 0.5),
    };
    let moss = ramp(0.0, 0.4, clouds(uv, [4, 4], 3, 6));
    let joint = Texel {
        color: hex(0x776a58).lerp(hex(0x5d6640), moss) * (1.0 + 0.2 * grit),
        height: -0.003,
    };
    blend(joint, face, ramp(0.002, 0.009, edge))
}

/// Trowelled lime plaster, nearly white so that a material can tint it.
pub(crate) fn plaster(uv: Vec2) -> Texel {
    let strokes = clouds(uv + wobble(uv, 5, 0.04), [7, 9], 4, 20);
    let coat = ramp(-0.02, 0.1, strokes);
    let (stain, sand) = (clouds(uv, [4, 3], 5, 21), clouds(uv, [110, 110], 2, 22));
    Texel {
        color: hex(0xf4f2ee) * (0.985 + 0.028 * stain + 0.012 * coat + 0.014 * sand),
        height: 0.0022 * strokes + 0.0006 * coat + 0.00035 * sand,
    }
}

/// Courses of dressed limestone.
pub(crate) fn blocks(uv: Vec2) -> Texel {
    let stone = Stone::in_courses(uv + wobble(uv, 16, 0.0014), 8, 3..6, 0.3, 31);
    let own = uv + stone.random(1) * 5.0;
    let tones = [0xdcc9a5, 0xd2bd97, 0xe2d3b4, 0xc9b592, 0xd9c096];
    let (dressing, grit) = (clouds(own, [12, 16], 4, 32), noise(uv, [170, 170], 33));
    let edge = stone.edge * 2.4 - 0.01 * ramp(0.1, 0.7, clouds(uv, [24, 24], 2, 34));
    let face = Texel {
        color: pick(&tones, stone.random(2))
            * (1.0 + 0.07 * dressing + 0.025 * grit - 0.18 * pits(own, 70))
            * mix(0.92, 1.0, ramp(0.0, 0.04, edge)),
        height: 0.004 * dressing + (0.005 + 0.006 * stone.random(3)) * ramp(0.0, 0.03, edge),
    };
    let mortar = Texel {
        color: hex(0x9f9177) * (1.0 + 0.1 * grit),
        height: -0.002,
    };
    blend(mortar, face, ramp(0.001, 0.009, edge))
}

/// One piece of limestone, for what is carved.
pub(crate) fn limestone(uv: Vec2) -> Texel {
    let beds = clouds(uv + wobble(uv, 4, 0.02), [3, 10], 5, 40);
    let (grit, pits) = (clouds(uv, [90, 90], 2, 41), pits(uv, 64));
    let color = hex(0xe3d7bd).lerp(hex(0xd2bf9c), ramp(-0.6, 0.7, beds));
    Texel {
        color: color * (1.0 + 0.03 * grit - 0.15 * pits),
        height: 0.0014 * beds + 0.0003 * grit - 0.001 * pits,
    }
}

/// Eight runs of barrel tiles. The mesh gives them their curve; this gives their laps.
pub(crate) fn roof(uv: Vec2) -> Texel {
    let run = uv.x * 8.0;
    let from_crown = (run.fract() - 0.5).abs();
    let is_cover = from_crown < 0.3;
    let column = if is_cover {
        run as i32
    } else {
        8 + run.round() as i32 % 8
    };
    let along = uv.y * 6.0 + 0.22 * hash(column, 0, 50) + if is_cover { 0.0 } else { 0.5 };
    let tones = [
        0xbd6a42, 0xc97c4e, 0xab5a3a, 0xd29264, 0xb56444, 0x99573f, 0xc4703f,
    ];
    let tile = pick(&tones, hash(column, along as i32 % 6, 51));
    let lichen = ramp(0.25, 0.6, clouds(uv, [14, 14], 4, 52));
    let shade = mix(0.45, 1.0, ramp(0.0, 0.16, along.fract()))
        * mix(1.0, 0.62, ramp(0.2, 0.33, from_crown));
    let grit = clouds(uv, [60, 40], 3, 53);
    Texel {
        color: tile.lerp(hex(0xb5a683), 0.55 * lichen) * shade * (1.0 + 0.07 * grit),
        height: 0.018 * along.fract() * ramp(1.0, 0.95, along.fract()) + 0.0007 * grit,
    }
}

/// Square floor tiles of fired clay.
pub(crate) fn terracotta(uv: Vec2) -> Texel {
    let stone = Stone::in_grid(uv + wobble(uv, 12, 0.0012), 6);
    let tones = [0xb86f4b, 0xc27d55, 0xad6444, 0xc78a62, 0xb5704f];
    let firing = clouds(uv + stone.random(1) * 3.0, [8, 8], 5, 60);
    let edge = stone.edge * 1.8;
    let face = Texel {
        color: pick(&tones, stone.random(2)) * (1.0 + 0.1 * firing),
        height: 0.001 * firing + 0.003 * ramp(0.0, 0.02, edge),
    };
    let grout = Texel {
        color: hex(0xa8967e),
        height: 0.0,
    };
    blend(grout, face, ramp(0.003, 0.008, edge))
}

/// Glazed tiles, each painted with a star, whose corners meet in rosettes.
pub(crate) fn glazed(uv: Vec2) -> Texel {
    let tile = Stone::in_grid(uv, 2);
    let point = (tile.within - 0.5 + wobble(uv, 10, 0.006)).abs();
    let star = point.max_element().min(point.element_sum() * FRAC_1_SQRT_2);
    let corner = point.distance(Vec2::splat(0.5));
    let (white, blue, yellow) = (hex(0xeee9da), hex(0x24559c), hex(0xe0a632));
    let layers = [
        (star - 0.29, blue),
        (star - 0.17, white),
        (star - 0.11, yellow),
        (corner - 0.24, hex(0x2a8a92)),
        (corner - 0.1, white),
    ];
    let color = layers.iter().fold(white, |under, &(distance, paint)| {
        under.lerp(paint, ramp(0.007, -0.007, distance))
    });
    let face = Texel {
        color: color * (1.0 + 0.06 * clouds(uv, [8, 8], 3, 70)),
        height: 0.0005 * noise(uv, [5, 5], 71) + 0.001 * ramp(0.0, 0.03, tile.edge),
    };
    let grout = Texel {
        color: hex(0xb0a793),
        height: 0.0,
    };
    blend(grout, face, ramp(0.003, 0.009, tile.edge))
}

/// Oak, with its grain across the picture.
pub(crate) fn oak(uv: Vec2) -> Texel {
    let rings = (uv.y * 26.0 + 2.2 * clouds(uv, [1, 5], 2, 80)).rem_euclid(1.0);
    let late = ramp(0.35, 0.9, rings) * ramp(1.0, 0.9, rings);
    let fibre = clouds(uv, [7, 110], 2, 81);
    let color = hex(0xb98f5e).lerp(hex(0x8a6039), 0.5 * late + 0.3 * ramp(0.4, -0.6, fibre));
    Texel {
        color: color * (1.0 + 0.09 * clouds(uv, [2, 9], 2, 82)),
        height: 0.0004 * fibre - 0.0004 * late,
    }
}

/// Teal paint over oak, faded and flaking along the grain.
pub(crate) fn paint(uv: Vec2) -> Texel {
    let wood = oak(uv);
    let fade = ramp(-0.6, 0.8, clouds(uv, [3, 16], 3, 90));
    let coat = Texel {
        color: hex(0x23707a).lerp(hex(0x3f9094), fade),
        height: 0.0005 + 0.8 * wood.height,
    };
    blend(wood, coat, ramp(0.62, 0.5, clouds(uv, [7, 26], 3, 91)))
}

/// A crate's side: boards behind a nailed frame and a brace.
pub(crate) fn crate_side(uv: Vec2) -> Texel {
    const BATTEN: f32 = 0.125;
    let inset = uv.min(1.0 - uv);
    let inside = inset.min_element() - BATTEN;
    let turned = vec2(uv.x - uv.y, uv.x + uv.y - 1.0) * FRAC_1_SQRT_2;
    let off_brace = turned.y.abs() - BATTEN * 0.5;
    // The piece under this point: its grain, distance to its edge, number and height.
    let (grain, edge, piece, level) = if inset.y < BATTEN {
        (uv, inset.y.min(BATTEN - inset.y), uv.y.round(), 0.012)
    } else if inset.x < BATTEN {
        let edge = inset.x.min(BATTEN - inset.x).min(inset.y - BATTEN);
        (vec2(uv.y, uv.x), edge, 2.0 + uv.x.round(), 0.012)
    } else if off_brace < 0.0 {
        (turned, inside.min(-off_brace), 4.0, 0.011)
    } else {
        let board = (uv.y - BATTEN) / 0.15;
        let edge = (0.5 - (board.fract() - 0.5).abs()) * 0.15;
        (uv, edge, 5.0 + board.floor(), 0.0)
    };
    let wood = oak(grain + piece * 0.37);
    let shade = if level > 0.0 {
        1.1
    } else {
        mix(0.58, 0.95, ramp(-0.01, 0.045, inside.min(off_brace)))
    };
    let tone = shade * mix(0.92, 1.06, hash(piece as i32, 0, 100));
    let board = Texel {
        color: wood.color * tone * mix(0.45, 1.0, ramp(0.0, 0.006, edge)),
        height: wood.height + level + 0.003 * ramp(0.0, 0.009, edge),
    };
    let nails = [
        vec2(0.045, 0.04),
        vec2(0.085, 0.085),
        vec2(0.06, 0.17),
        vec2(0.5, 0.06),
    ];
    let nail = nails
        .iter()
        .fold(1.0_f32, |nearest, &at| nearest.min(inset.distance(at)));
    let head = Texel {
        color: hex(0x45403c),
        height: 0.017,
    };
    blend(board, head, ramp(0.011, 0.007, nail))
}

/// Beaten metal, pale so that a material can tint it.
pub(crate) fn hammered(uv: Vec2) -> Texel {
    let dents = noise(uv, [9, 9], 110).abs();
    Texel {
        color: Vec3::splat(0.92 + 0.1 * clouds(uv, [4, 4], 4, 111)),
        height: -0.0012 * dents,
    }
}

/// Shallow water with a little light playing in it.
pub(crate) fn ripples(uv: Vec2) -> Texel {
    let swell = clouds(uv + wobble(uv, 4, 0.05), [7, 7], 2, 120);
    let glint = (swell * PI).cos().max(0.0).powi(12);
    Texel {
        color: hex(0x1c7f8c).lerp(hex(0x5fc0bd), 0.3 * glint + 0.2 * ramp(-0.6, 0.6, swell)),
        height: 0.011 * swell,
    }
}

/// Dry ground with thin grass.
pub(crate) fn earth(uv: Vec2) -> Texel {
    let (grass, grit) = (clouds(uv, [5, 5], 5, 130), noise(uv, [90, 90], 131));
    Texel {
        color: hex(0xa28f62).lerp(hex(0x7f8347), ramp(-0.4, 0.5, grass)) * (1.0 + 0.12 * grit),
        height: 0.02 * grass + 0.004 * grit,
    }
}
