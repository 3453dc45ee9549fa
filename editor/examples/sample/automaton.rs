//! A clockwork figure that stands, marches and waves. It faces +Z, so its left is +X.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use crate::materials::{BRASS, CLAY, IRON, LAMP_GLASS, PAINT};
use crate::mesh::Mesh;
use crate::node::Node;
use crate::rig::{Clip, Rig};
use crate::shapes::{ball, bevelled, cuts, lathe, tube};

const HIP: Vec3 = vec3(0.11, 0.62, 0.0);
const KNEE: Vec3 = vec3(0.11, 0.34, 0.0);
const SHOULDER: Vec3 = vec3(0.31, 1.08, 0.0);
const ELBOW: Vec3 = vec3(0.31, 0.84, 0.0);
const NECK: f32 = 1.18;

pub(crate) static RIG: Rig = Rig {
    bones: &[
        "hips",
        "chest",
        "head",
        "arm.L",
        "forearm.L",
        "arm.R",
        "forearm.R",
        "thigh.L",
        "shin.L",
        "thigh.R",
        "shin.R",
    ],
    follows,
    clips: &[
        Clip {
            name: "Idle",
            seconds: 3.0,
            turn: idle,
        },
        Clip {
            name: "March",
            seconds: 1.0,
            turn: march,
        },
        Clip {
            name: "Wave",
            seconds: 2.0,
            turn: wave,
        },
    ],
};

pub(crate) fn nodes() -> Vec<Node> {
    let bone = |name: &str, origin, children| Node {
        name: name.to_owned(),
        origin,
        yaw: 0.0,
        mesh: None,
        children,
    };
    let limbs = |names: [&str; 2], joints: [Vec3; 2]| {
        [("L", 1.0), ("R", -1.0)].map(|(side, x)| {
            let [upper, lower] = names.map(|name| format!("{name}.{side}"));
            let [top, middle] = joints.map(|joint| joint * vec3(x, 1.0, 1.0));
            bone(&upper, top, vec![bone(&lower, middle, Vec::new())])
        })
    };
    let mut upper = Vec::from(limbs(["arm", "forearm"], [SHOULDER, ELBOW]));
    upper.push(bone("head", Vec3::Y * NECK, Vec::new()));
    let mut lower = Vec::from(limbs(["thigh", "shin"], [HIP, KNEE]));
    lower.push(bone("chest", Vec3::Y * 0.78, upper));
    let skin = Node::placed("body", body(), Vec3::ZERO, 0.0);
    vec![skin, bone("hips", Vec3::Y * HIP.y, lower)]
}

fn body() -> Mesh {
    let barrel = [
        (0.0, 0.63),
        (0.17, 0.63),
        (0.18, 0.7),
        (0.16, 0.8),
        (0.22, 0.98),
        (0.21, 1.12),
        (0.06, 1.17),
        (0.0, 1.17),
    ];
    let mut mesh = lathe(&PAINT, 16, &barrel);
    mesh.add(lathe(
        &BRASS,
        16,
        &[(0.17, 0.66), (0.195, 0.67), (0.195, 0.72), (0.17, 0.73)],
    ));
    mesh.add(tube(&IRON, 8, [0.05; 2], &[Vec3::Y * 1.14, Vec3::Y * 1.24]));
    mesh.add(bevelled(
        &CLAY,
        [-0.15, 1.22, -0.13],
        [0.15, 1.46, 0.13],
        0.04,
    ));
    mesh.add(ball(&BRASS, 8, 0.035).moved(Vec3::Y * 1.48));
    mesh.add(ball(&BRASS, 10, 0.05).moved(vec3(0.0, 1.0, 0.2)));
    for side in [1.0, -1.0] {
        let at = |x: f32, y: f32, z: f32| vec3(x * side, y, z);
        let rod = |x: f32, [low, high]: [f32; 2], radii| {
            let path: Vec<_> = cuts(low, high, 0.04).map(|y| at(x, y, 0.0)).collect();
            tube(&CLAY, 8, radii, &path)
        };
        mesh.add(ball(&LAMP_GLASS, 8, 0.035).moved(at(0.065, 1.36, 0.12)));
        mesh.add(ball(&BRASS, 10, 0.075).moved(at(SHOULDER.x, SHOULDER.y, 0.0)));
        mesh.add(tube(
            &IRON,
            8,
            [0.04; 2],
            &[at(0.15, SHOULDER.y, 0.0), at(SHOULDER.x, SHOULDER.y, 0.0)],
        ));
        mesh.add(rod(SHOULDER.x, [0.62, SHOULDER.y], [0.035, 0.05]));
        mesh.add(ball(&BRASS, 10, 0.06).moved(at(SHOULDER.x, 0.6, 0.0)));
        mesh.add(rod(HIP.x, [0.06, 0.68], [0.045, 0.065]));
        let foot = bevelled(&PAINT, [-0.07, 0.0, -0.08], [0.07, 0.09, 0.16], 0.025);
        mesh.add(foot.moved(at(HIP.x, 0.0, 0.0)));
    }
    mesh
}

fn follows(point: Vec3) -> ([&'static str; 2], f32) {
    let below = |joint: f32| ((joint - point.y) / 0.12 + 0.5).clamp(0.0, 1.0);
    let is_arm = point.x.abs() > 0.23;
    match point.x > 0.0 {
        true if is_arm => (["arm.L", "forearm.L"], below(ELBOW.y)),
        false if is_arm => (["arm.R", "forearm.R"], below(ELBOW.y)),
        true if point.y < HIP.y => (["thigh.L", "shin.L"], below(KNEE.y)),
        false if point.y < HIP.y => (["thigh.R", "shin.R"], below(KNEE.y)),
        _ if point.y > NECK => (["head", "chest"], 0.0),
        _ => (["chest", "hips"], below(0.8)),
    }
}

/// A bone's name without its side, and 1 on the left or -1 on the right.
fn sided(bone: &str) -> (&str, f32) {
    let (name, side) = bone.split_once('.').unwrap_or((bone, "L"));
    (name, if side == "L" { 1.0 } else { -1.0 })
}

fn idle(bone: &str, moment: f32) -> [f32; 3] {
    let (sway, breath) = ((moment * TAU).sin(), (2.0 * moment * TAU).sin());
    match sided(bone) {
        ("head", _) => [0.0, 25.0 * sway, 0.0],
        ("chest", _) => [1.5 * breath, 4.0 * sway, 0.0],
        ("arm", side) => [0.0, 0.0, side * (5.0 + 2.0 * breath)],
        ("forearm", _) => [-12.0, 0.0, 0.0],
        _ => [0.0; 3],
    }
}

fn march(bone: &str, moment: f32) -> [f32; 3] {
    let (name, side) = sided(bone);
    let swing = side * (moment * TAU).sin();
    match name {
        "thigh" => [-65.0 * swing.max(0.0), 0.0, 0.0],
        "shin" => [80.0 * swing.max(0.0), 0.0, 0.0],
        "arm" => [40.0 * swing, 0.0, side * 6.0],
        "forearm" => [-45.0, 0.0, 0.0],
        "chest" => [3.0, 8.0 * swing, 0.0],
        "head" => [0.0, -8.0 * swing, 0.0],
        _ => [0.0; 3],
    }
}

fn wave(bone: &str, moment: f32) -> [f32; 3] {
    let raised = (2.0 * (moment * PI).sin()).clamp(0.0, 1.0);
    let flap = 40.0 + 28.0 * (4.0 * moment * TAU).sin();
    match bone {
        "arm.R" => [0.0, 0.0, -115.0 * raised],
        "forearm.R" => [0.0, 0.0, -flap * raised],
        "head" => [0.0, 0.0, -8.0 * raised],
        "chest" => [0.0, 0.0, -5.0 * raised],
        _ => idle(bone, 0.0),
    }
}
