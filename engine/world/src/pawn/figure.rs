//! What a body looks like: a capsule in its player's colour, with a belt and a visor.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::{Arc, OnceLock};

use dh_content::{AlphaMode, Barcode, Color, Material, ModelMesh, Surface};
use dh_geometry::{Mesh, Vertex};
use glam::{Vec2, Vec3};

use super::{CROUCHING_HEIGHT, RADIUS, STANDING_HEIGHT};

/// No pallet has an empty id, so these barcodes are nobody else's.
const SUIT: &str = ":figure/suit";
const VISOR: &str = ":figure/visor";
pub(crate) const STAGE_FLOOR: &str = ":stage/floor";

/// In sRGB, one for each seat. None is near the editor's accent, amber or yellow.
const SUITS: [u32; 8] = [
    0x6cb2ff, 0xff7eb6, 0xb79cff, 0xff9457, 0xa5dd5a, 0x55d7f0, 0xf06a6a, 0xd9c7a3,
];
/// Linear red, green, blue and alpha.
const BELT: [u8; 4] = [12, 13, 17, 255];
const GLASS: [u8; 4] = [3, 5, 9, 255];

const AROUND: u32 = 32;
const ROWS: u32 = 8;

/// The colour of whoever has this seat in a room, as `0xRRGGBB` in sRGB.
pub(crate) fn seat_color(seat: u32) -> u32 {
    SUITS[seat as usize % SUITS.len()]
}

/// The figure of the player in this seat. Its feet are at the origin, and it faces -Z.
pub(crate) fn figure(seat: u32, crouching: bool) -> &'static Arc<ModelMesh> {
    static MADE: [[OnceLock<Arc<ModelMesh>>; 2]; SUITS.len()] =
        [const { [const { OnceLock::new() }; 2] }; SUITS.len()];
    let suit = seat as usize % SUITS.len();
    let height = [STANDING_HEIGHT, CROUCHING_HEIGHT][usize::from(crouching)];
    MADE[suit][usize::from(crouching)].get_or_init(|| Arc::new(model(linear(SUITS[suit]), height)))
}

fn linear(color: u32) -> [u8; 4] {
    let [_, red, green, blue] = color.to_be_bytes().map(|it| f32::from(it) / 255.0);
    let linear = Color::new(red, green, blue).linear().extend(1.0);
    (linear * 255.0).round().to_array().map(|it| it as u8)
}

/// The material of a body's surface, or of a stage's floor. It is in no pallet, so that every map can show bodies.
pub fn figure_material(barcode: &Barcode) -> Option<Material> {
    let roughness = match barcode.as_str() {
        SUIT => 0.55,
        VISOR => 0.18,
        STAGE_FLOOR => 0.9,
        _ => return None,
    };
    Some(Material {
        roughness,
        // Only cut-out surfaces are dithered.
        alpha_mode: AlphaMode::Cutout,
        ..Material::default()
    })
}

fn model(suit: [u8; 4], height: f32) -> ModelMesh {
    let mut mesh = Mesh::default();
    let (low, high) = (RADIUS, height - RADIUS);
    let (belt_low, belt_high) = (0.46 * height - 0.04, 0.46 * height + 0.04);
    let ring = |y: f32, latitude: f32, turn: f32| {
        let normal = direction(turn * TAU, latitude);
        (Vec3::Y * y + normal * RADIUS, normal)
    };
    sheet(&mut mesh, suit, ROWS, |at| {
        ring(low, (at.y - 1.0) * FRAC_PI_2, at.x)
    });
    for (from, to, color) in [
        (low, belt_low, suit),
        (belt_low, belt_high, BELT),
        (belt_high, high, suit),
    ] {
        sheet(&mut mesh, color, 1, |at| {
            ring(from + (to - from) * at.y, 0.0, at.x)
        });
    }
    sheet(&mut mesh, suit, ROWS, |at| {
        ring(high, at.y * FRAC_PI_2, at.x)
    });
    let suit_end = mesh.indices.len() as u32;

    // A rounded oblong on the head, from its rim, which is sunk in the suit, to its middle.
    sheet(&mut mesh, GLASS, ROWS, |at| {
        let (out, (sine, cosine)) = ((at.y * FRAC_PI_2).cos(), (at.x * TAU).sin_cos());
        let squared = |value: f32| value.abs().sqrt().copysign(value) * out;
        let normal = direction(0.95 * squared(sine), 0.34 - 0.27 * squared(cosine));
        let rise = 0.03 * (at.y * FRAC_PI_2).sin().max(0.0).sqrt() - 0.004;
        (Vec3::Y * high + normal * (RADIUS + rise), normal)
    });
    let runs = [
        (0..suit_end, SUIT),
        (suit_end..mesh.indices.len() as u32, VISOR),
    ];
    let surfaces = runs.map(|(indices, barcode)| Surface {
        indices,
        material: Barcode::new("", &barcode[1..]),
    });
    ModelMesh::new(mesh, surfaces.into())
}

/// Radians to the left of -Z, and above the horizon.
fn direction(longitude: f32, latitude: f32) -> Vec3 {
    let level = Vec2::from_angle(longitude) * latitude.cos();
    Vec3::new(-level.y, latitude.sin(), -level.x)
}

/// Adds a grid over the unit square. `point` gives each corner's position and normal.
fn sheet(mesh: &mut Mesh, color: [u8; 4], rows: u32, point: impl Fn(Vec2) -> (Vec3, Vec3)) {
    for row in 0..=rows {
        for column in 0..=AROUND {
            let at = Vec2::new(column as f32 / AROUND as f32, row as f32 / rows as f32);
            let (position, normal) = point(at);
            let index = mesh.vertices.len() as u32;
            mesh.vertices.push(Vertex {
                position,
                normal,
                color,
                ..Vertex::default()
            });
            if row > 0 && column > 0 {
                let below = index - AROUND - 1;
                (mesh.indices).extend([below - 1, below, index, below - 1, index, index - 1]);
            }
        }
    }
}
