//! Trees, bushes and climbers, whose foliage is cutout cards.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec3, vec2, vec3};

use crate::materials::{BLOSSOM, DARK_OAK, FRUIT, LEAVES, Material, NEEDLES};
use crate::mesh::{Mesh, Vertex};
use crate::noise::mix;
use crate::shapes::{ball, tube};

/// An orange tree, standing on its origin.
pub(crate) fn orange_tree() -> Mesh {
    let mut random = Rng::with_seed(11);
    let fork = vec3(0.02, 1.0, 0.0);
    let mut mesh = tube(
        &DARK_OAK,
        6,
        [0.06, 0.04],
        &[Vec3::ZERO, vec3(-0.03, 0.5, 0.02), fork],
    );
    let crown = vec3(0.0, 1.7, 0.0);
    for index in 0..4 {
        let out = Quat::from_rotation_y(index as f32 * 1.7) * Vec3::X * 0.35;
        mesh.add(tube(
            &DARK_OAK,
            4,
            [0.032, 0.012],
            &[fork, fork + out * 0.7 + Vec3::Y * 0.3, crown + out],
        ));
    }
    mesh.add(bush(&LEAVES, vec3(0.72, 0.6, 0.72), 190, 0.55, 12).moved(crown));
    for _ in 0..34 {
        mesh.add(
            ball(&FRUIT, 6, 0.048).moved(crown + direction(&mut random) * vec3(0.8, 0.66, 0.8)),
        );
    }
    mesh
}

/// A cypress eight metres tall.
pub(crate) fn cypress() -> Mesh {
    let mut random = Rng::with_seed(21);
    let mut mesh = tube(
        &DARK_OAK,
        6,
        [0.18, 0.02],
        &[Vec3::NEG_Y * 0.2, Vec3::Y * 7.0],
    );
    for index in 0..340 {
        let up = index as f32 / 340.0;
        let radius = 1.15 * (up + 0.03).powf(0.3) * (1.0 - up).powf(0.7);
        let out = Quat::from_rotation_y(index as f32 * 2.4) * Vec3::X;
        let depth = mix(0.6, 1.0, random.f32());
        let center = out * radius * depth + Vec3::Y * mix(0.8, 7.9, up);
        let card = card(
            &NEEDLES,
            (out + Vec3::Y * 0.3).normalize(),
            mix(1.15, 0.5, up * up),
            &mut random,
        );
        mesh.add(card.moved(center).tinted(Vec3::splat(depth)));
    }
    mesh
}

/// A stone pine's trunk and its crown, which is a parasol nine metres up.
pub(crate) fn pine() -> [Mesh; 2] {
    let stem = [
        Vec3::NEG_Y * 0.6,
        vec3(0.1, 2.0, 0.1),
        vec3(0.5, 4.0, 0.0),
        vec3(0.6, 5.4, -0.1),
    ];
    let clump = |seed| bush(&NEEDLES, vec3(1.7, 0.7, 1.7), 60, 1.6, seed);
    branching(&stem, [0.3, 0.18], vec3(2.4, 2.3, 0.0), clump)
}

/// A holm oak's trunk and its round crown.
pub(crate) fn oak() -> [Mesh; 2] {
    let stem = [
        Vec3::NEG_Y * 0.6,
        vec3(0.08, 1.0, 0.05),
        vec3(-0.05, 2.2, 0.0),
    ];
    let clump = |seed| bush(&LEAVES, vec3(1.35, 1.1, 1.35), 75, 1.3, seed);
    branching(&stem, [0.34, 0.2], vec3(1.7, 1.8, 0.0), clump)
}

/// A stem that forks into five boughs of this reach and one upright, and a clump on each.
fn branching(
    stem: &[Vec3],
    radii: [f32; 2],
    reach: Vec3,
    clump: impl Fn(u64) -> Mesh,
) -> [Mesh; 2] {
    let (mut random, fork) = (Rng::with_seed(41), stem[stem.len() - 1]);
    let (mut trunk, mut crown) = (tube(&DARK_OAK, 7, radii, stem), Mesh::default());
    for index in 0..6 {
        let turn = Quat::from_rotation_y((index as f32 + random.f32() * 0.4) * TAU / 5.0);
        let bough = match index {
            0 => Vec3::Y * reach.y * 1.45,
            _ => turn * reach * mix(0.85, 1.15, random.f32()),
        };
        let path = [
            fork - Vec3::Y * 0.3,
            fork + bough * vec3(0.55, 0.4, 0.55),
            fork + bough,
        ];
        trunk.add(tube(&DARK_OAK, 5, [radii[1] * 0.75, 0.04], &path));
        crown.add(clump(50 + index).moved(fork + bough));
    }
    [trunk, crown]
}

/// Cards that fill an ellipsoid around the origin, darker within and below.
pub(crate) fn bush(
    material: &'static Material,
    radii: Vec3,
    cards: u32,
    size: f32,
    seed: u64,
) -> Mesh {
    let mut random = Rng::with_seed(seed);
    let one = |_| {
        let (out, depth) = (direction(&mut random), mix(0.45, 1.0, random.f32().sqrt()));
        let shade = depth * mix(0.8, 1.0, out.y * 0.5 + 0.5);
        let card = card(material, out, size, &mut random);
        card.moved(out * radii * depth).tinted(Vec3::splat(shade))
    };
    (0..cards).map(one).collect()
}

/// Bougainvillea: a stem along the path, and a clump of the given radii at each place.
pub(crate) fn climber(stem: &[Vec3], clumps: &[(Vec3, Vec3)]) -> Mesh {
    let mut mesh = tube(&DARK_OAK, 5, [0.04, 0.015], stem);
    for (seed, &(center, radii)) in (30..).zip(clumps) {
        let area = radii.dot(vec3(radii.y, radii.z, radii.x));
        mesh.add(bush(&LEAVES, radii * 0.9, (area * 40.0) as u32, 0.5, seed).moved(center));
        mesh.add(bush(&BLOSSOM, radii, (area * 62.0) as u32, 0.5, seed + 100).moved(center));
    }
    mesh
}

/// A card that faces roughly outward. It is shaded as the plant's whole form, not as a flat sheet.
fn card(material: &'static Material, out: Vec3, size: f32, random: &mut Rng) -> Mesh {
    let facing = (out + direction(random) * 0.7).normalize();
    let turn = Quat::from_rotation_arc(Vec3::Z, facing) * Quat::from_rotation_z(random.f32() * TAU);
    let normal = (out + facing * 0.5 + Vec3::Y * 0.4).normalize();
    let corner = |(u, v): (f32, f32)| {
        Vertex::new(
            turn * vec3(u - 0.5, 0.5 - v, 0.0) * size,
            normal,
            vec2(u, v),
        )
    };
    let mut mesh = Mesh::default();
    mesh.face(
        material,
        &[(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)].map(corner),
    );
    mesh
}

fn direction(random: &mut Rng) -> Vec3 {
    let (y, angle) = (random.f32() * 2.0 - 1.0, random.f32() * TAU);
    let flat = (1.0 - y * y).sqrt();
    vec3(flat * angle.cos(), y, flat * angle.sin())
}
