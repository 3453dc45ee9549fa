//! The north side of the courtyard: the stone arcade, and the timber gallery over it.

use glam::{Vec3, vec2, vec3};

use crate::courtyard::{
    ARCADE_FACE, BAY, HALF_WIDTH, HOUSE_FACE, UPPER_FLOOR, bay_center, roof_height,
};
use crate::materials::{BLOCKS, DARK_OAK, LIMESTONE, OAK, PAINT, TERRACOTTA};
use crate::mesh::Mesh;
use crate::node::Node;
use crate::roof::PITCH;
use crate::shapes::{bevelled, block, cuts, floor, lathe, prism, timber};
use crate::wall::{Opening, Wall, arch_stones};

const THICKNESS: f32 = 0.44;
const AXIS: f32 = ARCADE_FACE - THICKNESS * 0.5;
/// The top of the columns.
const SPRING: f32 = 2.3;
const SPAN: f32 = BAY - 0.52;

pub(crate) fn arcade() -> Node {
    let mut nodes = Node::repeated(
        "column",
        column(),
        (0..6).map(|index| (vec3(column_x(index), 0.0, AXIS), 0.0)),
    );
    let springs = (0..5).map(|bay| (vec3(bay_center(bay), SPRING, ARCADE_FACE), 0.0));
    nodes.extend(Node::repeated(
        "arch",
        arch_stones(SPAN, 0.24, THICKNESS),
        springs,
    ));

    let arches = (0..5).map(|bay| Opening::arch(bay_center(bay), SPAN, SPRING, SPRING));
    let spandrels = Wall::new([-HALF_WIDTH, HALF_WIDTH], [SPRING, UPPER_FLOOR - 0.1]).with(arches);
    let pier = Wall::new([-HALF_WIDTH, column_x(0) - 0.3], [0.0, SPRING]).of(&BLOCKS);
    for (name, wall) in [("spandrels", spandrels), ("pier", pier)] {
        nodes.push(Node::built(
            name,
            wall.thick(THICKNESS).mesh().moved(Vec3::Z * ARCADE_FACE),
        ));
    }

    let back = ARCADE_FACE - THICKNESS;
    let joist = |x: f32| {
        timber(
            &DARK_OAK,
            [x - 0.06, 3.66, HOUSE_FACE],
            [x + 0.06, 3.82, back],
        )
    };
    let mut ceiling: Mesh = cuts(-7.6, 7.6, 0.7).map(joist).collect();
    ceiling.add(block(
        &OAK,
        [-HALF_WIDTH, 3.82, HOUSE_FACE],
        [HALF_WIDTH, 3.9, back],
    ));
    nodes.push(Node::built("ceiling", ceiling));
    nodes.push(Node::built(
        "floor",
        floor(
            &TERRACOTTA,
            [-HALF_WIDTH, HOUSE_FACE],
            [HALF_WIDTH, back - 0.1],
            0.0,
            0.9,
        ),
    ));
    nodes.push(Node::built(
        "kerb",
        stone_course([-0.1, 0.02], [back - 0.12, ARCADE_FACE + 0.2]),
    ));
    Node::group("arcade", nodes)
}

pub(crate) fn gallery() -> Node {
    let z = ARCADE_FACE - 0.15;
    let beam = roof_height(z) - 0.4;
    let posts = (0..6).map(|index| (vec3(column_x(index), UPPER_FLOOR, z), 0.0));
    let mut nodes = Node::repeated("post", post(beam - UPPER_FLOOR), posts);
    let bays = (0..5).map(|bay| (vec3(bay_center(bay), UPPER_FLOOR, z), 0.0));
    nodes.extend(Node::repeated("balustrade", balustrade(), bays));

    let eave = ARCADE_FACE + 0.5;
    let length = (eave - HOUSE_FACE) * PITCH.hypot(1.0);
    let rafter = |x: f32| {
        timber(
            &DARK_OAK,
            [x - 0.05, -0.17, -length],
            [x + 0.05, -0.04, 0.0],
        )
    };
    let rafters: Mesh = cuts(-7.7, 7.7, 0.56).map(rafter).collect();
    let rafters = rafters.turned(Vec3::X, PITCH.atan().to_degrees());
    let inner = ARCADE_FACE - THICKNESS;
    let mut cornice = stone_course(
        [UPPER_FLOOR - 0.12, UPPER_FLOOR],
        [inner - 0.02, ARCADE_FACE + 0.14],
    );
    cornice.add(block(
        &LIMESTONE,
        [-HALF_WIDTH, UPPER_FLOOR - 0.2, ARCADE_FACE],
        [HALF_WIDTH, UPPER_FLOOR - 0.11, ARCADE_FACE + 0.06],
    ));
    nodes.extend([
        Node::built(
            "beam",
            timber(
                &DARK_OAK,
                [-HALF_WIDTH, beam, z - 0.1],
                [HALF_WIDTH, beam + 0.24, z + 0.1],
            ),
        ),
        Node::built("rafters", rafters.moved(vec3(0.0, roof_height(eave), eave))),
        Node::built("cornice", cornice),
        Node::built(
            "floor",
            floor(
                &TERRACOTTA,
                [-HALF_WIDTH, HOUSE_FACE - 0.4],
                [HALF_WIDTH, inner],
                UPPER_FLOOR - 0.005,
                1.2,
            ),
        ),
    ]);
    Node::group("gallery", nodes)
}

fn column_x(index: u32) -> f32 {
    bay_center(index) - BAY * 0.5
}

/// A row of stones across the whole courtyard, between two heights and two depths.
fn stone_course([bottom, top]: [f32; 2], [back, front]: [f32; 2]) -> Mesh {
    let joints: Vec<f32> = cuts(-HALF_WIDTH, HALF_WIDTH, 1.4).collect();
    let stone = |ends: &[f32]| {
        bevelled(
            &LIMESTONE,
            [ends[0], bottom, back],
            [ends[1], top, front],
            0.012,
        )
    };
    joints.windows(2).map(stone).collect()
}

/// A Tuscan column.
fn column() -> Mesh {
    let profile = [
        (0.24, 0.2),
        (0.275, 0.235),
        (0.275, 0.275),
        (0.24, 0.31),
        (0.215, 0.31),
        (0.215, 0.34),
        (0.19, 0.39),
        (0.19, 0.95),
        (0.16, 1.9),
        (0.19, 1.915),
        (0.19, 1.945),
        (0.16, 1.96),
        (0.16, 2.04),
        (0.22, 2.08),
        (0.26, 2.16),
    ];
    let column = Mesh::from_iter([
        bevelled(&LIMESTONE, [-0.3, 0.0, -0.3], [0.3, 0.2, 0.3], 0.015),
        lathe(&LIMESTONE, 16, &profile),
        bevelled(&LIMESTONE, [-0.3, 2.16, -0.3], [0.3, SPRING, 0.3], 0.015),
    ]);
    column.painted(|vertex| vec3(0.74, 0.7, 0.63).lerp(Vec3::ONE, vertex.position.y.min(1.0)))
}

/// A post under a bolster that spreads the beam's weight.
fn post(height: f32) -> Mesh {
    let bolster = [
        (-0.2, -0.18),
        (0.2, -0.18),
        (0.5, -0.07),
        (0.5, 0.0),
        (-0.5, 0.0),
        (-0.5, -0.07),
    ];
    Mesh::from_iter([
        bevelled(&LIMESTONE, [-0.14, 0.0, -0.14], [0.14, 0.16, 0.14], 0.015),
        timber(
            &DARK_OAK,
            [-0.085, 0.16, -0.085],
            [0.085, height - 0.18, 0.085],
        ),
        prism(
            &DARK_OAK,
            &bolster.map(|(x, y)| vec2(x, height + y)),
            -0.095,
            0.095,
        ),
    ])
}

fn balustrade() -> Mesh {
    let half = BAY * 0.5 - 0.08;
    let baluster = lathe(
        &PAINT,
        5,
        &[(0.022, 0.16), (0.046, 0.36), (0.02, 0.62), (0.03, 0.94)],
    );
    let place = |x: f32| baluster.clone().moved(Vec3::X * x);
    let mut mesh: Mesh = cuts(0.14 - half, half - 0.14, 0.19).map(place).collect();
    mesh.add(timber(&PAINT, [-half, 0.1, -0.04], [half, 0.17, 0.04]));
    mesh.add(timber(&PAINT, [-half, 0.93, -0.06], [half, 1.0, 0.06]));
    mesh
}
