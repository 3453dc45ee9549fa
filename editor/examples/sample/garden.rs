//! What grows on and around the buildings, and the ground that they stand on.

use glam::{Vec3, vec3};

use crate::courtyard::{ARCADE_FACE, BAY, HALF_WIDTH, bay_center};
use crate::materials::EARTH;
use crate::node::Node;
use crate::shapes::lathe;
use crate::{plants, props};

pub(crate) fn garden() -> Node {
    let trees = [
        (-10.6, 0.0, -1.2),
        (-11.4, -1.2, 1.4),
        (-10.4, -0.6, 5.2),
        (-14.5, 0.0, -3.0),
        (-5.0, 0.0, 12.0),
        (14.6, 0.0, -7.0),
    ];
    let places = (0..)
        .zip(trees)
        .map(|(index, at)| (Vec3::from(at), index as f32 * 70.0));
    let mut nodes = Node::repeated("cypress", plants::cypress(), places);

    let on_wall = plants::climber(
        &[
            vec3(-7.85, 0.0, 4.2),
            vec3(-7.93, 1.2, 4.0),
            vec3(-7.9, 2.3, 4.3),
            vec3(-7.95, 3.5, 3.8),
        ],
        &[
            (vec3(-7.95, 3.8, 3.9), vec3(0.55, 0.5, 1.3)),
            (vec3(-8.0, 4.0, 2.0), vec3(0.5, 0.45, 1.1)),
            (vec3(-8.0, 4.7, 0.8), vec3(0.45, 0.7, 0.6)),
            (vec3(-7.85, 2.8, 4.4), vec3(0.25, 0.8, 0.6)),
        ],
    );
    let (x, z) = (bay_center(1) + BAY * 0.5, ARCADE_FACE + 0.15);
    let on_arcade = plants::climber(
        &[
            vec3(x + 0.1, 0.0, z + 0.02),
            vec3(x + 0.12, 0.45, z - 0.17),
            vec3(x - 0.02, 0.9, z - 0.15),
            vec3(x - 0.13, 1.4, z - 0.21),
            vec3(x - 0.02, 1.85, z - 0.17),
            vec3(x + 0.05, 2.2, z - 0.03),
            vec3(x, 3.8, z - 0.1),
        ],
        &[
            (vec3(x + 0.05, 2.4, z), vec3(0.16, 0.4, 0.15)),
            (vec3(x + 0.05, 3.3, z), vec3(0.36, 0.6, 0.22)),
            (vec3(x + 0.4, 4.2, z + 0.1), vec3(0.9, 0.6, 0.3)),
            (vec3(x + 1.7, 4.35, z + 0.05), vec3(0.9, 0.4, 0.25)),
            (vec3(x + 2.7, 4.0, z + 0.05), vec3(0.55, 0.25, 0.2)),
            (vec3(x + 2.8, 3.5, z), vec3(0.12, 0.35, 0.12)),
            (vec3(x - 0.7, 3.95, z + 0.05), vec3(0.45, 0.2, 0.2)),
        ],
    );
    nodes.extend([
        Node::built("wall_climber", on_wall),
        Node::built("arcade_climber", on_arcade),
        Node::built(
            "ground",
            lathe(
                &EARTH,
                40,
                &[(27.0, -1.5), (25.0, -0.4), (22.0, -0.05), (0.0, -0.05)],
            ),
        ),
    ]);
    let hooks = [
        (3.0, 2.0),
        (2.0, 2.7),
        (1.0, 2.55),
        (0.0, 3.75),
        (-1.0, 3.7),
        (-2.0, 4.5),
    ];
    let hooks = hooks.map(|(z, y)| (vec3(-HALF_WIDTH, y, z), 90.0));
    nodes.extend(Node::repeated("wall_pot", props::wall_pot(), hooks));
    Node::group("garden", nodes)
}
