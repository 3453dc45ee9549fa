//! The small models that the maps place: trees, lamps, pots, barrels and furniture.

use glam::{Vec3, vec2, vec3};

use crate::materials::{
    BLOSSOM, BLUE_GLAZE, BRASS, CLAY, DARK_OAK, EARTH, IRON, LAMP_GLASS, LEAVES, Material, OAK,
    PAINT,
};
use crate::mesh::Mesh;
use crate::node::Node;
use crate::noise::{hash, mix};
use crate::shapes::{block, cuts, lathe, timber, tube};
use crate::{fountain, plants};

/// Each model's name and nodes.
pub(crate) fn models() -> Vec<(&'static str, Vec<Node>)> {
    let part = |name, mesh: Mesh| Node::placed(name, mesh, Vec3::ZERO, 0.0);
    let planted = |name, mesh: Mesh, y: f32| Node::placed(name, mesh, Vec3::Y * y, 0.0);
    let mut flowers = plants::bush(&LEAVES, vec3(0.24, 0.17, 0.24), 22, 0.34, 1);
    flowers.add(plants::bush(&BLOSSOM, vec3(0.23, 0.14, 0.23), 16, 0.28, 2).moved(Vec3::Y * 0.1));
    let shrub = |seed| plants::bush(&LEAVES, vec3(0.9, 0.6, 0.9), 60, 0.8, seed);
    let mut oleander = shrub(4);
    oleander.add(plants::bush(&BLOSSOM, vec3(0.95, 0.7, 0.95), 36, 0.65, 5));
    let tree = |[trunk, crown]: [Mesh; 2]| vec![part("trunk", trunk), part("crown", crown)];
    vec![
        ("cypress", vec![part("cypress", plants::cypress())]),
        ("oak", tree(plants::oak())),
        ("oleander", vec![planted("bush", oleander, 0.45)]),
        ("pine", tree(plants::pine())),
        ("shrub", vec![planted("bush", shrub(3), 0.35)]),
        ("barrel", vec![part("barrel", barrel())]),
        ("bench", vec![part("bench", bench())]),
        (
            "flowerpot",
            vec![
                part("pot", pot(&CLAY, 0.22, 0.36)),
                planted("flowers", flowers, 0.52),
            ],
        ),
        ("fountain", fountain::nodes()),
        ("jar", vec![part("jar", jar())]),
        ("lantern", vec![part("lantern", hanging_lantern())]),
        (
            "orange-tree",
            vec![
                part("pot", pot(&CLAY, 0.46, 0.68)),
                planted("tree", plants::orange_tree(), 0.6),
            ],
        ),
        ("table", vec![part("table", table())]),
        ("wall-lamp", vec![part("lamp", wall_lamp())]),
    ]
}

fn barrel() -> Mesh {
    const HEIGHT: f32 = 0.92;
    const STAVES: u32 = 16;
    let at = |y: f32, proud: f32| (0.36 - 0.07 * (2.0 * y / HEIGHT - 1.0).powi(2) + proud, y);
    let mut profile: Vec<_> = cuts(0.0, HEIGHT, 0.2).map(|y| at(y, 0.0)).collect();
    profile.extend([
        (0.265, HEIGHT),
        (0.265, HEIGHT - 0.04),
        (0.0, HEIGHT - 0.04),
    ]);
    let mut mesh = lathe(&OAK, STAVES, &profile);
    // Each stave takes its own tone and its own upright stretch of grain.
    for triangle in mesh.surfaces[0].corners.chunks_mut(3) {
        let middle: Vec3 = triangle.iter().map(|vertex| vertex.position).sum();
        let stave = (middle.x.atan2(middle.z).to_degrees() / 360.0 * STAVES as f32).floor();
        let own = if triangle[0].normal.y > 0.99 {
            0.5
        } else {
            hash(stave as i32, 0, 3)
        };
        for vertex in triangle {
            vertex.uv = vec2(-vertex.uv.y, vertex.uv.x) + own;
            vertex.color = Vec3::splat(mix(0.4, 0.75, own));
        }
    }
    for y in [0.04, 0.24, 0.63, 0.83] {
        mesh.add(lathe(
            &IRON,
            STAVES,
            &[at(y, 0.006), at(y + 0.05, 0.006), at(y + 0.05, -0.01)],
        ));
    }
    mesh
}

/// A blue pot of trailing flowers, on a wall that passes through its origin.
pub(crate) fn wall_pot() -> Mesh {
    let mesh = Mesh::from_iter([
        pot(&BLUE_GLAZE, 0.14, 0.24),
        plants::bush(&LEAVES, vec3(0.18, 0.1, 0.12), 14, 0.26, 3).moved(vec3(0.0, 0.31, 0.02)),
        plants::bush(&BLOSSOM, vec3(0.15, 0.08, 0.12), 8, 0.2, 4).moved(vec3(0.0, 0.38, 0.04)),
    ]);
    mesh.moved(Vec3::Z * 0.13)
}

fn pot(material: &'static Material, radius: f32, height: f32) -> Mesh {
    let shape = [
        (0.6, 0.0),
        (0.82, 0.4),
        (0.92, 0.85),
        (1.0, 0.87),
        (1.0, 1.0),
        (0.87, 1.0),
        (0.85, 0.88),
    ];
    let mut mesh = lathe(material, 14, &shape.map(|(x, y)| (x * radius, y * height)))
        .painted(|vertex| Vec3::splat(mix(0.65, 1.0, vertex.position.y / height)));
    let soil = lathe(
        &EARTH,
        14,
        &[(0.86 * radius, 0.9 * height), (0.0, 0.9 * height)],
    );
    mesh.add(soil.tinted(vec3(0.25, 0.18, 0.15)));
    mesh
}

/// An oil jar with two handles.
fn jar() -> Mesh {
    let profile = [
        (0.15, 0.0),
        (0.27, 0.22),
        (0.35, 0.48),
        (0.34, 0.66),
        (0.25, 0.8),
        (0.14, 0.87),
        (0.13, 0.94),
        (0.18, 1.0),
        (0.13, 1.0),
        (0.0, 0.75),
    ];
    let path =
        [(0.13, 0.92), (0.24, 0.95), (0.31, 0.88), (0.29, 0.72)].map(|(x, y)| vec3(x, y, 0.0));
    let handle = tube(&CLAY, 5, [0.022; 2], &path);
    let jar = Mesh::from_iter([
        lathe(&CLAY, 16, &profile),
        handle.clone().turned(Vec3::Y, 180.0),
        handle,
    ]);
    jar.painted(|vertex| Vec3::splat(mix(0.6, 1.0, vertex.position.y)))
}

fn bench() -> Mesh {
    let mut mesh = Mesh::default();
    for z in [-0.2, -0.06, 0.08] {
        mesh.add(timber(&PAINT, [-0.8, 0.42, z], [0.8, 0.455, z + 0.125]));
    }
    for y in [0.58, 0.76] {
        mesh.add(timber(&PAINT, [-0.8, y, -0.2], [0.8, y + 0.12, -0.175]));
    }
    for x in [-0.7, 0.64] {
        mesh.add(timber(&DARK_OAK, [x, 0.0, -0.26], [x + 0.06, 0.9, -0.2]));
        mesh.add(timber(&DARK_OAK, [x, 0.0, 0.12], [x + 0.06, 0.42, 0.18]));
        mesh.add(timber(&DARK_OAK, [x, 0.35, -0.2], [x + 0.06, 0.42, 0.12]));
    }
    mesh
}

fn table() -> Mesh {
    let mut mesh = Mesh::default();
    for z in [-0.45, -0.15, 0.15] {
        mesh.add(timber(&OAK, [-1.1, 0.73, z], [1.1, 0.78, z + 0.294]));
    }
    mesh.add(timber(&DARK_OAK, [-0.95, 0.63, -0.35], [0.95, 0.73, 0.35]));
    for (x, z) in [(-0.97, -0.37), (-0.97, 0.28), (0.88, -0.37), (0.88, 0.28)] {
        mesh.add(timber(&DARK_OAK, [x, 0.0, z], [x + 0.09, 0.73, z + 0.09]));
    }
    mesh
}

/// A six-sided lantern around its origin, where its light belongs.
fn lantern() -> Mesh {
    let mut mesh = Mesh::from_iter([
        lathe(&LAMP_GLASS, 6, &[(0.085, -0.14), (0.125, 0.13)]),
        lathe(
            &BRASS,
            6,
            &[
                (0.0, -0.23),
                (0.03, -0.18),
                (0.1, -0.16),
                (0.1, -0.135),
                (0.0, -0.135),
            ],
        ),
        lathe(
            &BRASS,
            6,
            &[
                (0.0, 0.125),
                (0.16, 0.125),
                (0.06, 0.22),
                (0.035, 0.28),
                (0.0, 0.31),
            ],
        ),
    ]);
    let bar = tube(
        &IRON,
        3,
        [0.011; 2],
        &[vec3(0.0, -0.14, 0.088), vec3(0.0, 0.13, 0.128)],
    );
    for index in 0..6 {
        mesh.add(bar.clone().turned(Vec3::Y, index as f32 * 60.0));
    }
    mesh
}

/// It hangs from a point one metre above its origin.
fn hanging_lantern() -> Mesh {
    Mesh::from_iter([
        lantern(),
        tube(&IRON, 4, [0.009; 2], &[Vec3::Y * 0.3, Vec3::Y]),
    ])
}

/// Its bracket meets a wall 0.4 m behind its origin.
fn wall_lamp() -> Mesh {
    let rod = |path: &[(f32, f32)]| {
        let path: Vec<Vec3> = path.iter().map(|&(y, z)| vec3(0.0, y, z)).collect();
        tube(&IRON, 4, [0.013; 2], &path)
    };
    Mesh::from_iter([
        lantern(),
        block(&IRON, [-0.035, 0.0, -0.4], [0.035, 0.48, -0.385]),
        rod(&[
            (0.4, -0.4),
            (0.4, 0.04),
            (0.43, 0.09),
            (0.48, 0.08),
            (0.49, 0.03),
        ]),
        rod(&[(0.08, -0.39), (0.22, -0.35), (0.33, -0.26), (0.4, -0.12)]),
        rod(&[(0.4, 0.0), (0.3, 0.0)]),
    ])
}
