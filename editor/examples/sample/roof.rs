//! Pitched roofs of barrel tiles.

use glam::{Vec3, vec2, vec3};

use crate::materials::{CLAY, DARK_OAK, ROOF_TILE};
use crate::mesh::{Mesh, Vertex};
use crate::shapes::{cuts, tube};

/// The rise of every roof for each metre that it runs.
pub(crate) const PITCH: f32 = 0.45;
/// The width of a run of tiles, which is an eighth of the texture.
const RUN: f32 = 0.28;
/// One run in section: the share of its width, its height, and the lean of its normal.
const SECTION: [(f32, f32, f32); 7] = [
    (0.0, 0.0, 0.0),
    (0.2, 0.015, -1.4),
    (0.31, 0.08, -0.9),
    (0.5, 0.11, 0.0),
    (0.69, 0.08, 0.9),
    (0.8, 0.015, 1.4),
    (1.0, 0.0, 0.0),
];

/// Two slopes whose ridge runs along X, with the eaves at Y = 0.
pub(crate) fn gabled(length: f32, span: f32) -> Mesh {
    let side = slope(length, span * 0.5, false).moved(Vec3::Z * span * 0.5);
    let end = vec3(length * 0.5, span * 0.5 * PITCH + 0.05, 0.0);
    let ridge = ridge(end.with_x(-end.x), end);
    Mesh::from_iter([side.clone().turned(Vec3::Y, 180.0), side, ridge])
}

/// Four slopes that meet in a point.
pub(crate) fn pyramid(span: f32) -> Mesh {
    let half = span * 0.5;
    let mut side = slope(span, half, true).moved(Vec3::Z * half);
    side.add(ridge(
        vec3(half, 0.06, half),
        vec3(0.0, half * PITCH + 0.06, 0.0),
    ));
    [0.0, 90.0, 180.0, 270.0]
        .map(|yaw| side.clone().turned(Vec3::Y, yaw))
        .into_iter()
        .collect()
}

/// A slope that climbs toward -Z from an eave along X. A hipped one narrows to a point.
fn slope(length: f32, depth: f32, hipped: bool) -> Mesh {
    let stretch = PITCH.hypot(1.0);
    let reach = |x: f32| stretch * if hipped { depth - x.abs() } else { depth };
    let edges: Vec<f32> = cuts(-length * 0.5, length * 0.5, RUN).collect();
    let mut mesh = Mesh::default();
    for (index, pair) in edges.windows(2).enumerate() {
        let across = |up: f32| {
            SECTION.map(|(share, y, lean)| {
                let x = pair[0] + (pair[1] - pair[0]) * share;
                let z = -reach(x) * up;
                let uv = vec2((index as f32 + share) * RUN, z - 0.1);
                Vertex::new(vec3(x, y, z), vec3(lean, 1.0, 0.0).normalize(), uv)
            })
        };
        let eave = across(0.0);
        mesh.sheet(&ROOF_TILE, &[eave.to_vec(), across(1.0).to_vec()]);
        let mouth = eave.map(|vertex| Vertex {
            color: Vec3::splat(0.3),
            ..Vertex::projected(vertex.position, Vec3::Z)
        });
        mesh.face(&CLAY, &mouth[1..6]);
    }

    let [left, right] = [-0.5, 0.5].map(|side| vec3(side * length, -0.04, 0.0));
    let top = |eave: Vec3| {
        eave.with_z(-depth * stretch)
            .with_x(if hipped { 0.0 } else { eave.x })
    };
    mesh.flat(
        &DARK_OAK,
        Vec3::NEG_Y,
        &[left, right, top(right), top(left)],
    );
    let mut rim = |normal, a: Vec3, b: Vec3| {
        mesh.flat(&CLAY, normal, &[a, b, b.with_y(0.015), a.with_y(0.015)]);
    };
    rim(Vec3::Z, left, right);
    if !hipped {
        rim(Vec3::NEG_X, left, top(left));
        rim(Vec3::X, right, top(right));
    }
    mesh.turned(Vec3::X, PITCH.atan().to_degrees())
}

/// Capping tiles, closed at both ends.
fn ridge(from: Vec3, to: Vec3) -> Mesh {
    let tip = (to - from).normalize() * 0.03;
    Mesh::from_iter([
        tube(&CLAY, 6, [0.11; 2], &[from, to]),
        tube(&CLAY, 6, [0.0, 0.11], &[from - tip, from]),
        tube(&CLAY, 6, [0.11, 0.0], &[to, to + tip]),
    ])
}
