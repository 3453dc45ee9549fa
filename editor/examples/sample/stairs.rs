//! The stairs that climb the west wall to the gallery.

use glam::{Vec3, vec2, vec3};

use crate::courtyard::{ARCADE_FACE, HALF_WIDTH, UPPER_FLOOR};
use crate::fittings::arched_frame;
use crate::materials::{BLOCKS, BRASS, GLAZED_TILE, IRON, LIMESTONE};
use crate::mesh::Mesh;
use crate::node::Node;
use crate::shapes::{ball, bevelled, prism, tube};
use crate::wall::{Opening, Wall};

const STEPS: u32 = 24;
const RISE: f32 = UPPER_FLOOR / STEPS as f32;
const GOING: f32 = 0.28;
const TREAD: f32 = 0.045;
const WIDTH: f32 = 1.9;
/// They are built as a wall is, facing +Z and climbing along +X, and then turned to face east.
const FOOT: f32 = -3.0;
const HEAD: f32 = FOOT + GOING * STEPS as f32;
const END: f32 = -ARCADE_FACE;

pub(crate) fn stairs() -> Node {
    let side = WIDTH - HALF_WIDTH;
    let stand = |mesh: Mesh| mesh.turned(Vec3::Y, 90.0).moved(Vec3::X * side);
    let vault = Opening::arch(2.3, 1.8, -TREAD, 1.3);
    let flight = Wall::new([FOOT, HEAD], [-TREAD, -TREAD])
        .sloping_to(UPPER_FLOOR - TREAD)
        .with([vault]);
    let landing = Wall::new([HEAD, END], [-TREAD, UPPER_FLOOR - TREAD]);
    let masonry = [flight, landing].map(|wall| wall.of(&BLOCKS).thick(WIDTH).mesh());
    let mut flight: Mesh = masonry.into_iter().chain((0..STEPS).map(step)).collect();
    flight.add(bevelled(
        &LIMESTONE,
        [HEAD, UPPER_FLOOR - TREAD, -WIDTH],
        [END - 0.14, UPPER_FLOOR, 0.04],
        0.012,
    ));
    let frame = arched_frame(vault.width, vault.head);
    let nodes = vec![
        Node::built("flight", stand(flight)),
        Node::placed("vault", frame, vec3(side, 0.0, -vault.center), 90.0),
        Node::built("railing", stand(railing())),
    ];
    Node::group("stairs", nodes)
}

/// A stone tread over a riser of glazed tiles.
fn step(index: u32) -> Mesh {
    let (x, top) = (FOOT + index as f32 * GOING, (index + 1) as f32 * RISE);
    let (low, high) = (top - RISE - TREAD, top - TREAD);
    let mut mesh = prism(
        &BLOCKS,
        &[vec2(x, low), vec2(x + GOING, high), vec2(x, high)],
        -WIDTH,
        0.0,
    );
    let riser = [(low, -WIDTH), (low, 0.0), (high, 0.0), (high, -WIDTH)];
    mesh.flat(
        &GLAZED_TILE,
        Vec3::NEG_X,
        &riser.map(|(y, z)| vec3(x - 0.008, y, z)),
    );
    mesh.add(bevelled(
        &LIMESTONE,
        [x - 0.03, high, -WIDTH],
        [x + GOING, top, 0.04],
        0.012,
    ));
    mesh
}

fn railing() -> Mesh {
    let foot = |index: u32| {
        let x = FOOT + (index as f32 + 0.5) * GOING;
        vec3(x, (index + 1).min(STEPS) as f32 * RISE, -0.06)
    };
    let top = |index: u32| foot(index) + Vec3::Y * 0.95;
    let last = STEPS + 3;
    let bar = |index| {
        tube(
            &IRON,
            4,
            [if index == 0 { 0.026 } else { 0.012 }; 2],
            &[foot(index), top(index)],
        )
    };
    let mut mesh: Mesh = (0..=last).map(bar).collect();
    for drop in [0.0, 0.16] {
        let path = [top(0), top(STEPS - 1), top(last).with_x(END + 0.1)]
            .map(|point| point - Vec3::Y * drop);
        mesh.add(tube(&IRON, 6, [0.024 - drop * 0.08; 2], &path));
    }
    mesh.add(ball(&BRASS, 10, 0.06).moved(top(0) + Vec3::Y * 0.05));
    mesh
}
