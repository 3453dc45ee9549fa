//! Doors and windows. Each faces +Z, with its origin at the foot of its opening on the wall's face.

use glam::{Vec3, vec3};

use crate::materials::{BRASS, DARK_OAK, GLASS, IRON, LIMESTONE, Material, PAINT};
use crate::mesh::Mesh;
use crate::shapes::{ball, bevelled, block, cuts, timber, tube};
use crate::wall::{Opening, arch_stones};

pub(crate) const DOOR_WIDTH: f32 = 1.2;
pub(crate) const DOOR_HEIGHT: f32 = 2.3;
const WINDOW_WIDTH: f32 = 0.9;
const WINDOW_HEIGHT: f32 = 1.3;
/// How far behind the face a frame reaches, to line a wall of the usual thickness.
const LINING: f32 = -0.43;

pub(crate) fn door_opening(center: f32, floor: f32) -> Opening {
    Opening::square(center, DOOR_WIDTH, floor, floor + DOOR_HEIGHT)
}

pub(crate) fn window_opening(center: f32, sill: f32) -> Opening {
    Opening::square(center, WINDOW_WIDTH, sill, sill + WINDOW_HEIGHT)
}

pub(crate) fn door_frame() -> Mesh {
    let reach = DOOR_WIDTH * 0.5 + 0.3;
    let mut frame = jambs(DOOR_WIDTH, DOOR_HEIGHT - 0.02);
    frame.add(bevelled(
        &LIMESTONE,
        [-reach, DOOR_HEIGHT - 0.02, LINING],
        [reach, DOOR_HEIGHT + 0.26, 0.05],
        0.015,
    ));
    frame
}

pub(crate) fn arched_frame(width: f32, head: f32) -> Mesh {
    let mut frame = jambs(width, head);
    frame.add(arch_stones(width, 0.26, 0.4).moved(Vec3::Y * head));
    frame
}

/// Stones stacked long and short on both sides of an opening.
fn jambs(width: f32, height: f32) -> Mesh {
    let courses: Vec<f32> = cuts(0.0, height, 0.48).collect();
    let mut mesh = Mesh::default();
    for (index, course) in courses.windows(2).enumerate() {
        let (length, tone) = if index % 2 == 0 {
            (0.3, 1.0)
        } else {
            (0.18, 0.86)
        };
        for side in [-1.0, 1.0] {
            let from = [side * (width * 0.5 - 0.02), course[0] + 0.003, LINING];
            let to = [side * (width * 0.5 + length), course[1] - 0.003, 0.035];
            mesh.add(block(&LIMESTONE, from, to).tinted(Vec3::splat(tone)));
        }
    }
    mesh
}

/// A door's leaf, reaching along +X from its hinge at the origin.
pub(crate) fn door() -> Mesh {
    leaf(&PAINT, DOOR_WIDTH - 0.04, DOOR_HEIGHT - 0.03)
}

/// Upright boards on iron straps, with a knob.
pub(crate) fn leaf(material: &'static Material, width: f32, height: f32) -> Mesh {
    let mut mesh = boards(material, width, height);
    for y in [0.35, height.min(2.3) - 0.35] {
        mesh.add(block(
            &IRON,
            [0.0, y - 0.03, -0.05],
            [width * 0.75, y + 0.03, 0.008],
        ));
    }
    for z in [0.035, -0.075] {
        mesh.add(ball(&BRASS, 8, 0.045).moved(vec3(width - 0.13, 1.05, z)));
    }
    mesh
}

fn boards(material: &'static Material, width: f32, height: f32) -> Mesh {
    let edges: Vec<f32> = cuts(0.0, width, 0.17).collect();
    let board = |edge: &[f32]| {
        timber(
            material,
            [edge[0] + 0.005, 0.0, -0.04],
            [edge[1] - 0.005, height, 0.0],
        )
    };
    let mut mesh: Mesh = edges.windows(2).map(board).collect();
    mesh.add(
        block(material, [0.0, 0.01, -0.03], [width, height - 0.01, -0.012])
            .tinted(Vec3::splat(0.25)),
    );
    mesh
}

/// A glazed window with its shutters folded back.
pub(crate) fn shuttered_window() -> Mesh {
    let half = WINDOW_WIDTH * 0.5;
    let mut mesh = sill_and_lintel();
    mesh.add(block(
        &GLASS,
        [-half, 0.0, -0.2],
        [half, WINDOW_HEIGHT, -0.19],
    ));
    for x in cuts(0.03 - half, half - 0.03, half) {
        mesh.add(timber(
            &DARK_OAK,
            [x - 0.03, 0.0, -0.23],
            [x + 0.03, WINDOW_HEIGHT, -0.16],
        ));
    }
    for y in cuts(0.04, WINDOW_HEIGHT - 0.04, 0.45) {
        mesh.add(timber(
            &DARK_OAK,
            [-half, y - 0.02, -0.22],
            [half, y + 0.02, -0.17],
        ));
    }
    let mut shutter = boards(&PAINT, half, WINDOW_HEIGHT - 0.06);
    for y in [0.2, WINDOW_HEIGHT - 0.34] {
        shutter.add(timber(
            &PAINT,
            [0.015, y, 0.0],
            [half - 0.015, y + 0.08, 0.022],
        ));
    }
    for x in [-2.0 * half, half] {
        mesh.add(shutter.clone().moved(vec3(x, 0.035, 0.055)));
    }
    mesh
}

/// An unglazed window behind iron bars.
pub(crate) fn barred_window() -> Mesh {
    let half = WINDOW_WIDTH * 0.5;
    let bar = |from, to| tube(&IRON, 4, [0.012; 2], &[from, to]);
    let mut mesh = sill_and_lintel();
    for x in cuts(0.13 - half, half - 0.13, 0.17) {
        mesh.add(bar(vec3(x, 0.0, -0.05), vec3(x, WINDOW_HEIGHT, -0.05)));
    }
    for y in cuts(0.25, WINDOW_HEIGHT - 0.25, 0.41) {
        mesh.add(bar(vec3(-half, y, -0.05), vec3(half, y, -0.05)));
    }
    mesh
}

fn sill_and_lintel() -> Mesh {
    let reach = WINDOW_WIDTH * 0.5 + 0.14;
    Mesh::from_iter([
        bevelled(
            &LIMESTONE,
            [-reach, -0.1, LINING],
            [reach, 0.02, 0.1],
            0.015,
        ),
        block(
            &LIMESTONE,
            [-reach, WINDOW_HEIGHT - 0.02, LINING],
            [reach, WINDOW_HEIGHT + 0.2, 0.03],
        ),
    ])
}
