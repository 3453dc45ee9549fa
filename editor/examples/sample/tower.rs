//! The bell tower at the north-west corner.

use glam::{Vec3, vec3};

use crate::fittings::{shuttered_window, window_opening};
use crate::materials::{BLOCKS, BRASS, DARK_OAK, LIMESTONE, OCHRE};
use crate::mesh::Mesh;
use crate::node::Node;
use crate::roof::{PITCH, pyramid};
use crate::shapes::{bevelled, lathe, timber};
use crate::wall::{Opening, Wall, arch_stones};

const HALF: f32 = 1.7;
const CENTER: Vec3 = vec3(-9.68, 0.0, -6.1);
const BELFRY: f32 = 8.4;
const EAVES: f32 = 11.2;

pub(crate) fn tower() -> Node {
    // Each side stops short of one corner, which the next side's end fills.
    let ends = [-HALF, HALF - 0.4];
    let side = |wall: Wall, yaw: f32| {
        wall.mesh()
            .moved(Vec3::Z * HALF)
            .turned(Vec3::Y, yaw)
            .moved(CENTER)
    };
    let turns = [0.0, 90.0, 180.0, 270.0];

    let shaft = turns.map(|yaw| {
        let window = (yaw == 0.0).then(|| window_opening(0.0, 6.2));
        side(Wall::new(ends, [0.0, BELFRY]).of(&BLOCKS).with(window), yaw)
    });
    let arch = Opening::arch(0.0, 1.4, BELFRY + 0.4, BELFRY + 1.5);
    let belfry = turns.map(|yaw| {
        side(
            Wall::new(ends, [BELFRY, EAVES]).of(&OCHRE).with([arch]),
            yaw,
        )
    });
    let band = |y: f32, reach: f32| {
        bevelled(
            &LIMESTONE,
            [-reach, y - 0.1, -reach],
            [reach, y + 0.08, reach],
            0.02,
        )
        .moved(CENTER)
    };
    let mut nodes = vec![
        Node::built("shaft", Mesh::from_iter(shaft)),
        Node::built("belfry", Mesh::from_iter(belfry)),
        Node::built(
            "cornices",
            Mesh::from_iter([band(BELFRY, HALF + 0.12), band(EAVES, HALF + 0.16)]),
        ),
        Node::placed(
            "window",
            shuttered_window(),
            CENTER + vec3(0.0, 6.2, HALF),
            0.0,
        ),
        Node::placed("roof", roof(), CENTER + Vec3::Y * (EAVES + 0.02), 0.0),
    ];
    let springs = turns.map(|yaw: f32| {
        let (sin, cos) = yaw.to_radians().sin_cos();
        (CENTER + vec3(sin * HALF, arch.head, cos * HALF), yaw)
    });
    nodes.extend(Node::repeated(
        "arch",
        arch_stones(arch.width, 0.22, 0.4),
        springs,
    ));
    let yokes = [(Vec3::Z, 0.0), (Vec3::X, 90.0)].map(|(out, yaw)| {
        (
            CENTER + out * (HALF - 0.25) + Vec3::Y * (arch.head + 0.2),
            yaw,
        )
    });
    nodes.extend(Node::repeated("bell", bell(), yokes));
    Node::group("tower", nodes)
}

fn roof() -> Mesh {
    let reach = HALF + 0.45;
    let finial = [
        (0.16, 0.0),
        (0.05, 0.3),
        (0.12, 0.4),
        (0.12, 0.48),
        (0.025, 0.58),
        (0.0, 1.1),
    ];
    Mesh::from_iter([
        pyramid(reach * 2.0),
        lathe(&BRASS, 8, &finial).moved(Vec3::Y * reach * PITCH),
    ])
}

/// It hangs from its origin.
fn bell() -> Mesh {
    let profile = [
        (0.0, -0.4),
        (0.4, -1.0),
        (0.48, -1.0),
        (0.36, -0.8),
        (0.28, -0.5),
        (0.25, -0.25),
        (0.15, -0.13),
        (0.0, -0.1),
    ];
    Mesh::from_iter([
        lathe(&BRASS, 14, &profile),
        timber(&DARK_OAK, [-0.75, -0.11, -0.1], [0.75, 0.11, 0.1]),
    ])
}
