//! Imported models, walked on and clicked.

use glam::Vec3;
use serde_json::Value;

use crate::harness::{Scratch, assert_near};

#[test]
fn a_floor_whose_triangles_mostly_have_no_area_is_stood_on_and_picked() {
    let scratch = Scratch::empty();
    let corners = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nv 0 0 0\nv 0 1 0\nv 0 2 0\nvn 0 0 0\n";
    let slivers = "f 5 5 5\nf 1 5 3\nf 5 6 7\nf 2 2 4\n".repeat(20);
    scratch.write("port/pallet.dh", r#"{ "id": "port" }"#);
    scratch.write(
        "port/floor.obj",
        format!("{corners}o floor\n{slivers}f 1//1 2//1 3//1 4//1\n"),
    );
    scratch.write(
        "port/maps/quay.dh-map",
        r#"{ "$type": "dh.map", "version": 1, "objects": [
          { "$type": "instance", "id": "world", "source": "floor.obj" },
          { "$type": "object", "id": "start", "position": [0, 1, 0], "components": [{ "$type": "dh.spawnPoint" }] }] }"#,
    );
    let mut session = scratch.play();
    session.run("wait 2");
    let body: Value = session.ask("pawn.get");
    assert_near(
        serde_json::from_value(body["feet"].clone()).unwrap(),
        Vec3::ZERO,
        0.05,
    );
    session.run("editor");
    let hit: Value = session.ask("scene.pick 3 5 3 0 -1 0");
    assert!(
        (hit["distance"].as_f64().unwrap() - 5.0).abs() < 1e-4,
        "{hit}"
    );
}
