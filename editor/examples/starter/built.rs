//! What walls and floors are made of, each a function of a point of the unit square.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3, vec2};

use crate::noise::{clouds, hash, mix, noise, ramp};
use crate::recipe::{Point, solid};
use crate::texel::{Stone, Texel, blend, hex, pick, pits, wobble};

/// Bricks of 225 × 75 mm with their joints, in running bond.
pub(crate) fn brick(uv: Vec2) -> Point {
    const COUNT: Vec2 = vec2(8.0, 24.0);
    let mut cells = (uv + wobble(uv, 30, 0.0008)) * COUNT;
    cells.x += 0.5 * cells.y.floor();
    let cell = cells.floor();
    let (column, row) = (
        (cell.x - (cell.y / 2.0).floor()).rem_euclid(COUNT.x),
        cell.y.rem_euclid(COUNT.y),
    );
    let random = |seed| hash(column as i32, row as i32, seed);
    let inset = (0.5 - (cells - cell - 0.5).abs()) / COUNT * 1.8;
    let edge = inset.min_element() - 0.004 * ramp(0.2, 0.8, clouds(uv, [44, 44], 2, 1));
    let (firing, grit) = (
        clouds(uv + random(1) * 5.0, [14, 22], 3, 2),
        noise(uv, [190, 190], 3),
    );
    let tones = [
        0xa5563d, 0x9a4b37, 0xb06546, 0x8c4636, 0xa85e44, 0x7f4639, 0xb56f50, 0x9e513a,
    ];
    let face = Texel {
        color: pick(&tones, random(2)) * (1.0 + 0.14 * firing + 0.06 * grit - 0.22 * pits(uv, 120)),
        height: 0.007 + 0.003 * random(3) + 0.0012 * firing + 0.0003 * grit,
    };
    let mortar = Texel {
        color: hex(0xada391) * (1.0 + 0.1 * grit + 0.08 * clouds(uv, [5, 5], 3, 4)),
        height: 0.0005 * grit,
    };
    let share = ramp(0.0025, 0.0075, edge);
    solid(
        blend(mortar, face, share),
        mix(0.97, 0.82 + 0.1 * firing, share),
    )
}

/// Trowelled, and nearly white so that a child can tint it.
pub(crate) fn plaster(uv: Vec2) -> Point {
    let strokes = clouds(uv + wobble(uv, 5, 0.05), [6, 8], 4, 10);
    let (coat, sand) = (ramp(-0.02, 0.08, strokes), clouds(uv, [110, 110], 2, 11));
    let texel = Texel {
        color: hex(0xe6e0d4) * (0.99 + 0.025 * clouds(uv, [5, 5], 5, 12) + 0.015 * (coat + sand)),
        height: 0.0025 * strokes + 0.0007 * coat + 0.0004 * sand,
    };
    solid(texel, 0.92 - 0.1 * coat)
}

/// Cast against panels of 1.2 m, with the holes of the ties.
pub(crate) fn concrete(uv: Vec2) -> Point {
    let panel = Stone::in_grid(uv, 2);
    let cloud = clouds(uv + panel.random(1) * 3.0, [6, 6], 6, 20);
    let (streaks, grit) = (clouds(uv, [36, 3], 3, 21), noise(uv, [200, 200], 22));
    let tie = ramp(
        0.02,
        0.012,
        ((panel.within - 0.5).abs() - 0.3).length() * 1.2,
    );
    let (seam, pores) = (ramp(0.003, 0.0, panel.edge), pits(uv, 130));
    let tone = 0.97 + 0.05 * panel.random(2) + 0.075 * cloud + 0.03 * streaks + 0.03 * grit;
    let texel = Texel {
        color: hex(0xa3a29d) * (tone - 0.25 * pores - 0.22 * seam - 0.4 * tie),
        height: 0.001 * cloud + 0.0002 * grit - 0.0012 * pores - 0.003 * seam - 0.008 * tie,
    };
    solid(texel, 0.84 + 0.12 * cloud)
}

/// Oiled boards, about 14 cm wide.
pub(crate) fn planks(uv: Vec2) -> Point {
    let board = Stone::in_courses(uv, 14, 1..3, 0.15, 30);
    let own = uv + vec2(board.random(1), board.random(2)) * 9.0;
    let rings = (own.y * 70.0 + 3.5 * clouds(own, [2, 9], 2, 31)).rem_euclid(1.0);
    let late = ramp(0.3, 0.85, rings) * ramp(1.0, 0.85, rings);
    let fibre = clouds(own, [8, 130], 2, 32);
    let tones = [0xa87c4f, 0x9a6f45, 0xb48a5b, 0x8f6640, 0xa37750];
    let grain = 1.04 - 0.16 * late + 0.09 * fibre + 0.08 * clouds(own, [3, 12], 2, 33);
    let face = Texel {
        color: pick(&tones, board.random(3)) * grain,
        height: 0.004 + 0.0003 * (fibre - late),
    };
    let gap = Texel {
        color: hex(0x2e2116),
        height: 0.0,
    };
    let share = ramp(0.0002, 0.0022, board.edge);
    solid(
        blend(gap, face, share),
        mix(0.95, 0.55 + 0.12 * late + 0.1 * fibre, share),
    )
}

/// Glazed squares of 20 cm.
pub(crate) fn tiles(uv: Vec2) -> Point {
    let tile = Stone::in_grid(uv, 6);
    let glaze = clouds(uv + tile.random(1) * 4.0, [9, 9], 3, 40);
    let tilt = vec2(tile.random(2), tile.random(3)) - 0.5;
    let face = Texel {
        color: pick(&[0xdde3e0, 0xd3dcda, 0xe3e7e2, 0xccd8d8], tile.random(4))
            * (1.0 + 0.02 * glaze),
        height: 0.002 * ramp(0.0, 0.009, tile.edge)
            + 0.0003 * glaze
            + 0.003 * tilt.dot(tile.within - 0.5),
    };
    let grout = Texel {
        color: hex(0x83817a) * (1.0 + 0.1 * noise(uv, [180, 180], 41)),
        height: -0.001,
    };
    let share = ramp(0.0012, 0.0035, tile.edge);
    solid(
        blend(grout, face, share),
        mix(0.95, 0.16 + 0.06 * glaze, share),
    )
}

/// Steel tread plate, worn bright on its lugs.
pub(crate) fn plate(uv: Vec2) -> Point {
    let cells = uv * 12.0;
    let within = cells.fract() - 0.5;
    let turn = if (cells.x as i32 + cells.y as i32) % 2 == 0 {
        1.0
    } else {
        -1.0
    };
    let lug = vec2(within.x + turn * within.y, within.x - turn * within.y) * FRAC_1_SQRT_2;
    let raised = ramp(
        0.0,
        0.06,
        0.13 * (1.0 - (lug.x / 0.58).powi(2)) - lug.y.abs(),
    );
    let (grime, brushing) = (clouds(uv, [4, 4], 5, 50), clouds(uv, [5, 110], 2, 51));
    let texel = Texel {
        color: hex(0xb4b7ba) * (0.92 + 0.06 * grime + 0.03 * brushing + 0.14 * raised),
        height: 0.0036 * raised,
    };
    solid(texel, 0.52 - 0.1 * grime + 0.05 * brushing - 0.16 * raised)
}

/// Galvanised floor grating: bearing bars one way, and fewer cross bars.
pub(crate) fn grate(uv: Vec2) -> Point {
    let off = ((uv * vec2(12.0, 6.0)).fract() - 0.5).abs() * 0.5 / vec2(12.0, 6.0);
    let inside = (vec2(0.0065, 0.005) - off).max_element();
    let zinc = clouds(uv, [10, 10], 3, 60);
    Point {
        texel: Texel {
            color: hex(0x9a9ea2) * (1.0 + 0.1 * zinc),
            height: 0.004 * ramp(-0.001, 0.004, inside),
        },
        roughness: 0.5 + 0.12 * zinc,
        alpha: ramp(-0.002, 0.002, inside),
    }
}

/// Slightly uneven, with smears.
pub(crate) fn glass(uv: Vec2) -> Point {
    let texel = Texel {
        color: Vec3::ONE,
        height: 0.002 * noise(uv, [4, 6], 70),
    };
    solid(
        texel,
        0.05 + 0.1 * ramp(0.1, 0.7, clouds(uv, [5, 4], 4, 71)),
    )
}

/// A chequer of metres, ruled every 25 cm.
pub(crate) fn metre_grid(uv: Vec2) -> Point {
    grid(uv, 2.0, 8.0)
}

/// Squares of four metres, ruled every metre, for open ground.
pub(crate) fn coarse_grid(uv: Vec2) -> Point {
    grid(uv, 1.0, 4.0)
}

fn grid(uv: Vec2, squares: f32, rules: f32) -> Point {
    let line = |count: f32, width: f32| {
        let off = (0.5 - ((uv * count).fract() - 0.5).abs()).min_element() / count;
        f32::from(off < width)
    };
    let is_dark = (uv * squares).floor().element_sum() % 2.0 == 1.0;
    let ground = if is_dark { 0.56 } else { 0.63 };
    let grey = mix(
        ground + 0.1 * line(rules, 0.002),
        0.88,
        line(squares, 0.004),
    );
    solid(
        Texel {
            color: Vec3::splat(grey),
            height: 0.0,
        },
        0.85,
    )
}
