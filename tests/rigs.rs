//! Posing a rig with lines and with the manipulators, in a map and inside a prefab.

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{Scratch, Session, assert_near};

/// A map that places `source` as `a`. The model's triangle follows `rig/hip/arm/hand`, and `hip` is
/// turned so that its X points up.
pub(crate) fn placing(source: &str) -> Scratch {
    let map = json!({
        "$type": "dh.map",
        "objects": [{ "$type": "instance", "id": "a", "source": source }],
    });
    let scratch = Scratch::with_map(&map.to_string());
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let numbers = [&corners[..], &[0.0; 12], &[1.0, 0.0, 0.0, 0.0].repeat(3)].concat();
    let bytes = numbers.into_iter().flat_map(f32::to_le_bytes);
    scratch.write("port/arm.bin", Vec::from_iter(bytes));
    let accessor = |offset, shape| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": shape });
    let attributes = json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 });
    let model = json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "skin", "mesh": 0, "skin": 0 },
            { "name": "hip", "rotation": [0, 0, 1, 1], "children": [2] },
            { "name": "arm", "translation": [1, 0, 0], "children": [3] },
            { "name": "hand", "translation": [1, 0, 0] },
            { "name": "rig", "children": [1] },
        ],
        "skins": [{ "joints": [3, 2, 1] }],
        "meshes": [{ "primitives": [{ "attributes": attributes }] }],
        "accessors": [accessor(0, "VEC3"), accessor(36, "VEC4"), accessor(84, "VEC4")],
        "bufferViews": [{ "buffer": 0, "byteLength": 132 }],
        "buffers": [{ "uri": "arm.bin", "byteLength": 132 }],
    });
    scratch.write("port/arm.gltf", model.to_string());
    scratch
}

fn posed(session: &mut Session, object: &str) -> Vec3 {
    let answer: Value = session.ask(&format!("scene.posed {object}"));
    serde_json::from_value(answer["position"].clone()).unwrap()
}

fn skin_top(session: &mut Session) -> Vec3 {
    let stats: Value = session.ask("scene.stats");
    serde_json::from_value(stats["bounds"]["max"].clone()).unwrap()
}

#[test]
fn a_drag_moves_a_bone_and_its_subtree_once_and_the_pose_is_saved() {
    let scratch = placing("arm.gltf");
    let mut session = scratch.edit();
    session.run("camera.look 0 1 8 0 1 0\neditor.select a/rig/hip/arm");
    let from = session.along(Vec3::Y, Vec3::X, 55.0);
    session.drag(from, from + glam::Vec2::X * 80.0);
    let moved = posed(&mut session, "a/rig/hip/arm") - Vec3::Y;
    assert!(moved.x > 0.3, "{moved}");
    assert_near(
        session.position("a/rig/hip/arm"),
        Vec3::NEG_Y * moved.x,
        1e-4,
    );
    assert_eq!(session.pending(), ["a/rig/hip/arm"]);
    assert_near(
        posed(&mut session, "a/rig/hip/arm/hand"),
        Vec3::Y * 2.0 + moved,
        1e-4,
    );

    session.run("editor.save\neditor.build");
    assert!(session.pending().is_empty());
    assert_near(skin_top(&mut session), Vec3::Y * 3.0 + moved, 1e-4);
    session.run("editor.undo");
    assert_near(skin_top(&mut session), Vec3::Y * 3.0, 1e-4);
}

#[test]
fn a_drag_of_the_group_over_a_skeleton_moves_its_root_alone() {
    let scratch = placing("arm.gltf");
    let mut session = scratch.edit();
    session.run("camera.look 0 1 8 0 1 0\neditor.select a/rig");
    let from = session.along(Vec3::Y, Vec3::X, 55.0);
    session.drag(from, from + glam::Vec2::X * 80.0);
    assert_eq!(session.pending(), ["a/rig/hip"]);
    let moved = session.position("a/rig/hip");
    assert!(moved.x > 0.3, "{moved}");
    assert_near(skin_top(&mut session), Vec3::Y * 3.0 + moved, 1e-4);
}

#[test]
fn a_turn_of_a_bone_goes_about_the_axis_that_is_dragged() {
    let scratch = placing("arm.gltf");
    let mut session = scratch.edit();
    session.run("camera.look 8 1.5 0.5 0 1 0\neditor.select a/rig/hip/arm\ninput.key e");
    let pivot = session.pixel(Vec3::Y);
    for reach in (40..140).step_by(6).map(|it| it as f32) {
        let arm = glam::Vec2::new(0.6, -0.8) * reach;
        session.drag(pivot + arm, pivot + glam::Vec2::from_angle(0.6).rotate(arm));
        if !session.pending().is_empty() {
            break;
        }
        session.run("editor.select a/rig/hip/arm");
    }
    assert_eq!(session.pending(), ["a/rig/hip/arm"]);
    let hand = posed(&mut session, "a/rig/hip/arm/hand");
    assert!(hand.z < -0.1 && hand.x.abs() < 1e-3, "{hand}");
}

#[test]
fn a_prefab_carries_its_rig_and_the_pose_that_it_gives_it() {
    let scratch = placing("waver.dh-obj");
    let pose = json!({ "id": "x", "path": "rig/hip/arm", "position": [1, 0, 0] });
    let nested = json!({ "$type": "instance", "id": "b", "source": "arm.gltf", "position": [0, 0, 4], "children": [pose] });
    let prefab = json!({ "$type": "dh.object", "objects": [nested] });
    scratch.write("port/waver.dh-obj", prefab.to_string());
    let mut session = scratch.play();
    assert_near(skin_top(&mut session), Vec3::new(0.0, 4.0, 4.0), 1e-4);
    session.run("scene.transform a/b/rig/hip/arm 0 0 0 0 0 -90");
    assert_near(
        posed(&mut session, "a/b/rig/hip/arm/hand"),
        Vec3::new(1.0, 2.0, 4.0),
        1e-4,
    );
    assert_near(skin_top(&mut session), Vec3::new(2.0, 3.0, 4.0), 1e-4);
}
