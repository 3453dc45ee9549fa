//! The plan of the courtyard, and its house, east wing and garden walls.
//!
//! North is -Z. The paved yard is centred on X = 0, with its floor at Y = 0.

use glam::{Vec3, vec2, vec3};

use crate::fittings::{
    DOOR_WIDTH, arched_frame, barred_window, door, door_frame, door_opening, leaf,
    shuttered_window, window_opening,
};
use crate::materials::{BLOCKS, DARK_OAK, GLAZED_TILE, OAK, OCHRE, PAVING, PLASTER, TERRACOTTA};
use crate::mesh::Mesh;
use crate::node::Node;
use crate::roof::{PITCH, gabled};
use crate::shapes::{block, cuts, floor, prism, timber};
use crate::wall::{Opening, Wall};
use crate::{arcade, garden, stairs, tower};

pub(crate) const HALF_WIDTH: f32 = 8.0;
pub(crate) const ARCADE_FACE: f32 = -4.8;
pub(crate) const HOUSE_FACE: f32 = -7.8;
pub(crate) const UPPER_FLOOR: f32 = 4.0;
/// The distance between the arcade's columns.
pub(crate) const BAY: f32 = 2.75;
const HOUSE_BACK: f32 = -13.0;
const HOUSE_EAVES: f32 = 6.6;
const OVERHANG: f32 = 0.6;
const SOUTH: f32 = 9.0;
const WING_BACK: f32 = 12.6;
const WING_EAVES: f32 = 3.5;

pub(crate) fn nodes() -> Vec<Node> {
    vec![
        arcade::arcade(),
        arcade::gallery(),
        stairs::stairs(),
        house(),
        east_wing(),
        tower::tower(),
        walls(),
        garden::garden(),
        Node::built(
            "paving",
            floor(
                &PAVING,
                [-HALF_WIDTH, ARCADE_FACE],
                [HALF_WIDTH, SOUTH + 0.4],
                0.0,
                0.8,
            ),
        ),
    ]
}

/// The X of the middle of an arch, counted from the west.
pub(crate) fn bay_center(bay: u32) -> f32 {
    -6.05 + (bay as f32 + 0.5) * BAY
}

/// The height of the house's southern slope over this Z.
pub(crate) fn roof_height(z: f32) -> f32 {
    HOUSE_EAVES + (ARCADE_FACE + OVERHANG - z) * PITCH
}

/// Stands something built along X so that it faces the way named, from the plane at `at`.
fn facing_south(mesh: Mesh, at: f32) -> Mesh {
    mesh.moved(Vec3::Z * at)
}

/// Its X becomes Z.
fn facing_west(mesh: Mesh, at: f32) -> Mesh {
    mesh.turned(Vec3::Y, -90.0).moved(Vec3::X * at)
}

fn house() -> Node {
    let ends = [-HALF_WIDTH, HALF_WIDTH];
    let (hall, store) = (bay_center(1), bay_center(3));
    let lower_windows = [0, 2, 4].map(bay_center);
    let upper_windows = [0, 1, 3, 4].map(bay_center);
    let upper_door = bay_center(2);
    let lower = Wall::new(ends, [0.0, UPPER_FLOOR - 0.01])
        .of(&OCHRE)
        .with([Opening::arch(hall, 1.6, 0.0, 2.1), door_opening(store, 0.0)])
        .with(lower_windows.map(|x| window_opening(x, 1.25)));
    let upper = Wall::new(ends, [UPPER_FLOOR - 0.01, roof_height(HOUSE_FACE)])
        .with([door_opening(upper_door, UPPER_FLOOR - 0.01)])
        .with(upper_windows.map(|x| window_opening(x, 5.0)));
    let back = Wall::new(ends, [0.0, HOUSE_EAVES + 0.22])
        .with(lower_windows.map(|x| window_opening(x, 1.25)));
    let (rear, front) = (HOUSE_BACK + 0.4, HOUSE_FACE - 0.4);
    let partition =
        Wall::new([rear, front], [0.0, 3.82]).with([Opening::arch(-10.4, 1.4, 0.0, 1.9)]);
    let side = |at| {
        facing_west(
            gable_wall([HOUSE_BACK, ARCADE_FACE], HOUSE_EAVES, OVERHANG),
            at,
        )
    };
    let dado = [
        [-HALF_WIDTH, hall - 0.9],
        [hall + 0.9, store - 0.7],
        [store + 0.7, HALF_WIDTH],
    ]
    .map(|[from, to]| block(&GLAZED_TILE, [from, 0.0, 0.0], [to, 1.0, 0.015]));
    let span = ARCADE_FACE - HOUSE_BACK + 2.0 * OVERHANG;
    let roof_origin = vec3(0.0, HOUSE_EAVES, ARCADE_FACE.midpoint(HOUSE_BACK));

    let shut = vec3(
        upper_door - DOOR_WIDTH * 0.5 + 0.02,
        UPPER_FLOOR,
        HOUSE_FACE - 0.15,
    );
    let mut doors = Node::repeated(
        "frame",
        door_frame(),
        [
            vec3(store, 0.0, HOUSE_FACE),
            vec3(upper_door, UPPER_FLOOR, HOUSE_FACE),
        ]
        .map(|at| (at, 0.0)),
    );
    doors.extend(Node::repeated(
        "door",
        door(),
        [(vec3(store - 0.55, 0.01, front - 0.04), 80.0), (shut, 0.0)],
    ));
    doors.push(Node::placed(
        "hall_arch",
        arched_frame(1.6, 2.1),
        vec3(hall, 0.0, HOUSE_FACE),
        0.0,
    ));
    let barred = [(HOUSE_FACE, 0.0), (HOUSE_BACK, 180.0)]
        .map(|(z, yaw)| lower_windows.map(|x| (vec3(x, 1.25, z), yaw)));
    let mut windows = Node::repeated("barred", barred_window(), barred.concat());
    windows.extend(Node::repeated(
        "shuttered",
        shuttered_window(),
        upper_windows.map(|x| (vec3(x, 5.0, HOUSE_FACE), 0.0)),
    ));

    let nodes = vec![
        Node::built("lower_wall", facing_south(lower.mesh(), HOUSE_FACE)),
        Node::built("upper_wall", facing_south(upper.mesh(), HOUSE_FACE)),
        Node::built("dado", facing_south(Mesh::from_iter(dado), HOUSE_FACE)),
        Node::built("back_wall", facing_south(back.mesh(), rear)),
        Node::built("west_wall", side(-HALF_WIDTH - 0.4)),
        Node::built("east_wall", side(HALF_WIDTH)),
        Node::built("partition", facing_west(partition.mesh(), 2.2)),
        Node::built(
            "floor",
            floor(
                &TERRACOTTA,
                [-HALF_WIDTH, HOUSE_BACK],
                [HALF_WIDTH, HOUSE_FACE],
                0.0,
                1.1,
            ),
        ),
        Node::built("ceiling", ceiling(ends, [rear, front], 3.82)),
        Node::placed(
            "roof",
            gabled(2.0 * HALF_WIDTH + 1.2, span),
            roof_origin,
            0.0,
        ),
        Node::group("doors", doors),
        Node::group("windows", windows),
    ];
    Node::group("house", nodes)
}

fn east_wing() -> Node {
    let ends = [ARCADE_FACE, SOUTH];
    let (entrance, windows) = (1.0, [-2.2, 4.0, 6.8]);
    let overhang = 0.4;
    let heights = [0.0, WING_EAVES + overhang * PITCH];
    let front = Wall::new(ends, heights)
        .with([door_opening(entrance, 0.0)])
        .with(windows.map(|z| window_opening(z, 1.15)));
    let end = |at| {
        facing_south(
            gable_wall([HALF_WIDTH, WING_BACK], WING_EAVES, overhang),
            at,
        )
    };
    let middle = vec3(
        HALF_WIDTH.midpoint(WING_BACK),
        WING_EAVES,
        ARCADE_FACE.midpoint(SOUTH),
    );
    let roof = gabled(
        SOUTH - ARCADE_FACE + 1.2,
        WING_BACK - HALF_WIDTH + 2.0 * overhang,
    );
    let ceiling = ceiling(ends, [-WING_BACK + 0.4, -HALF_WIDTH - 0.4], 3.3).turned(Vec3::Y, -90.0);
    let mut nodes = vec![
        Node::built("front_wall", facing_west(front.mesh(), HALF_WIDTH)),
        Node::built(
            "back_wall",
            facing_west(Wall::new(ends, heights).mesh(), WING_BACK - 0.4),
        ),
        Node::built(
            "north_wall",
            facing_south(
                gable_wall([HALF_WIDTH + 0.4, WING_BACK], WING_EAVES, overhang),
                ARCADE_FACE,
            ),
        ),
        Node::built("south_wall", end(SOUTH + 0.4)),
        Node::built(
            "plinth",
            facing_west(
                plinth(&[[ARCADE_FACE, entrance - 0.75], [entrance + 0.75, SOUTH]]),
                HALF_WIDTH,
            ),
        ),
        Node::built(
            "floor",
            floor(
                &TERRACOTTA,
                [HALF_WIDTH, ARCADE_FACE],
                [WING_BACK, SOUTH],
                0.0,
                1.2,
            ),
        ),
        Node::built("ceiling", ceiling),
        Node::placed("roof", roof, middle, 90.0),
        Node::placed(
            "door_frame",
            door_frame(),
            vec3(HALF_WIDTH, 0.0, entrance),
            -90.0,
        ),
        Node::placed(
            "door",
            door(),
            vec3(HALF_WIDTH + 0.44, 0.01, entrance - 0.55),
            -5.0,
        ),
    ];
    nodes.extend(Node::repeated(
        "window",
        shuttered_window(),
        windows.map(|z| (vec3(HALF_WIDTH, 1.15, z), -90.0)),
    ));
    Node::group("east_wing", nodes)
}

/// The garden walls to the west and south, under tiled copings.
fn walls() -> Node {
    let west = -HALF_WIDTH - 0.4;
    let capped = |ends: [f32; 2], top: f32, openings: &[Opening]| {
        let mut mesh = Wall::new(ends, [0.0, top])
            .with(openings.iter().copied())
            .mesh();
        mesh.add(gabled(ends[1] - ends[0] + 0.1, 0.84).moved(vec3(
            ends[0].midpoint(ends[1]),
            top - 0.08,
            -0.2,
        )));
        mesh
    };
    let gate = Opening::arch(0.0, 2.2, 0.0, 1.9);
    let south_plinth = plinth(&[[-HALF_WIDTH, -1.25], [1.25, HALF_WIDTH]]).turned(Vec3::Y, 180.0);
    let west_plinth = plinth(&[[-SOUTH, -3.0]]).turned(Vec3::Y, 90.0);
    let mut nodes = vec![
        Node::built(
            "west_high",
            facing_west(capped([ARCADE_FACE, 0.4], 5.3, &[]), west),
        ),
        Node::built(
            "west_low",
            facing_west(capped([0.4, SOUTH], 3.7, &[]), west),
        ),
        Node::built("west_plinth", west_plinth.moved(Vec3::NEG_X * HALF_WIDTH)),
        Node::built(
            "south",
            facing_south(capped([west, HALF_WIDTH], 3.6, &[gate]), SOUTH + 0.4),
        ),
        Node::built("south_plinth", south_plinth.moved(Vec3::Z * SOUTH)),
        Node::placed(
            "gate_arch",
            arched_frame(gate.width, gate.head),
            Vec3::Z * SOUTH,
            180.0,
        ),
    ];
    let hinges = [
        (vec3(-1.1, 0.01, SOUTH + 0.22), 0.0),
        (vec3(1.1, 0.01, SOUTH + 0.18), 180.0),
    ];
    nodes.extend(Node::repeated("gate", leaf(&DARK_OAK, 1.1, 3.0), hinges));
    Node::group("walls", nodes)
}

/// An end wall that fills the triangle under a roof.
fn gable_wall(ends: [f32; 2], eaves: f32, overhang: f32) -> Mesh {
    let top = eaves + overhang * PITCH - 0.02;
    let peak = vec2(
        ends[0].midpoint(ends[1]),
        top + (ends[1] - ends[0]) * 0.5 * PITCH,
    );
    let gable = prism(
        &PLASTER,
        &[vec2(ends[0], top), vec2(ends[1], top), peak],
        -0.4,
        0.0,
    );
    Mesh::from_iter([Wall::new(ends, [0.0, top]).mesh(), gable])
}

/// A stone foot for a wall, in these stretches.
fn plinth(stretches: &[[f32; 2]]) -> Mesh {
    let stretch = |&ends| Wall::new(ends, [0.0, 0.6]).of(&BLOCKS).thick(0.05).mesh();
    stretches
        .iter()
        .map(stretch)
        .collect::<Mesh>()
        .moved(Vec3::Z * 0.03)
}

/// Boards over beams that span a room from back to front.
fn ceiling([left, right]: [f32; 2], [back, front]: [f32; 2], y: f32) -> Mesh {
    let beam = |x: f32| timber(&DARK_OAK, [x - 0.09, y - 0.22, back], [x + 0.09, y, front]);
    let mut mesh: Mesh = cuts(left + 0.5, right - 0.5, 1.0).map(beam).collect();
    mesh.add(block(&OAK, [left, y, back], [right, y + 0.1, front]));
    mesh
}
