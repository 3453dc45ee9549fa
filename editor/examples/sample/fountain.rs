//! The fountain: an eight-sided tiled basin around a bowl on a stem.

use glam::{Vec3, vec2, vec3};

use crate::materials::{BRASS, GLAZED_TILE, LIMESTONE, Material, SPRAY, WATER};
use crate::mesh::{Mesh, Vertex};
use crate::node::Node;
use crate::shapes::{cuts, lathe, prism, tube};

/// From the middle to the outside of a wall.
const RADIUS: f32 = 1.35;
const LEVEL: f32 = 0.4;

pub(crate) fn nodes() -> Vec<Node> {
    let basin = Mesh::from_iter([
        octagon(&LIMESTONE, [RADIUS - 0.1, RADIUS + 0.3], [0.0, 0.07])
            .tinted(vec3(0.8, 0.78, 0.72)),
        octagon(&LIMESTONE, [RADIUS - 0.1, RADIUS + 0.04], [0.07, 1.0 / 6.0]),
        octagon(&GLAZED_TILE, [RADIUS - 0.18, RADIUS], [1.0 / 6.0, 0.5]),
        octagon(&LIMESTONE, [RADIUS - 0.23, RADIUS + 0.06], [0.5, 0.58]),
    ]);
    let stem = [
        (0.32, 0.3),
        (0.3, 0.5),
        (0.16, 0.58),
        (0.12, 0.68),
        (0.19, 0.85),
        (0.12, 1.05),
        (0.18, 1.13),
        (0.45, 1.21),
        (0.62, 1.34),
        (0.67, 1.42),
        (0.6, 1.42),
        (0.55, 1.35),
    ];
    let spout = [
        (0.12, 1.36),
        (0.05, 1.48),
        (0.04, 1.58),
        (0.1, 1.68),
        (0.09, 1.76),
        (0.03, 1.86),
        (0.0, 1.98),
    ];
    let bowl = Mesh::from_iter([lathe(&LIMESTONE, 20, &stem), lathe(&BRASS, 12, &spout)]);
    let mut water = Mesh::from_iter([
        lathe(&WATER, 16, &[(RADIUS - 0.05, LEVEL), (0.0, LEVEL)]),
        lathe(&WATER, 20, &[(0.59, 1.39), (0.0, 1.39)]),
    ]);
    let fall = |share: f32| {
        vec3(
            0.0,
            1.4 - (1.4 - LEVEL) * share * share,
            0.66 + 0.26 * share,
        )
    };
    let stream = tube(
        &SPRAY,
        4,
        [0.011, 0.005],
        &cuts(0.0, 1.0, 0.2).map(fall).collect::<Vec<_>>(),
    );
    for index in 0..8 {
        water.add(stream.clone().turned(Vec3::Y, index as f32 * 45.0));
    }
    let parts = [("basin", basin), ("bowl", bowl), ("water", water)];
    parts
        .map(|(name, mesh)| Node::placed(name, mesh, Vec3::ZERO, 0.0))
        .into()
}

/// A ring of eight mitred blocks, between two radii and two heights.
fn octagon(material: &'static Material, [inner, outer]: [f32; 2], [bottom, top]: [f32; 2]) -> Mesh {
    let slant = 22.5_f32.to_radians().tan();
    let corners = [(-1.0, inner), (1.0, inner), (1.0, outer), (-1.0, outer)];
    let plan = corners.map(|(side, radius)| vec2(side * (radius * slant - 0.002), -radius));
    let mut side = prism(material, &plan, bottom, top).turned(Vec3::X, -90.0);
    for vertex in side.vertices_mut() {
        *vertex = Vertex::projected(vertex.position, vertex.normal);
    }
    (0..8)
        .map(|index| side.clone().turned(Vec3::Y, index as f32 * 45.0))
        .collect()
}
