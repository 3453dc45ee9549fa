//! Brushes through `dh`: they collide, bake, export, paste and merge, and a Quake map is played.

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{Scratch, Session, assert_near};

/// A ramp rises from z = 2 to 2 m at z = -2, and a wall closes the way.
const SLIP: &str = r#"{
  "$type": "dh.map",
  "materials": { "stone": "materials/stone.dh-mat", "trim": "core:materials/blockout-blue.dh-mat" },
  "lighting": {
    "sky": { "color": [1, 1, 1], "intensity": 0 },
    "lightmap": { "texelDensity": 2, "samples": 8, "bounces": 0 },
  },
  "objects": [
    { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [10, 1, 10], "material": "stone" },
    { "$type": "boxBrush", "id": "wall", "position": [0, 3, -2.5], "size": [2, 6, 1], "material": "stone" },
    { "$type": "brush", "id": "ramp", "material": "stone", "faces": [
      { "plane": [1, 0, 0, 1] },
      { "plane": [-1, 0, 0, 1] },
      { "plane": [0, -1, 0, 0] },
      { "plane": [0, 0, -1, 2] },
      { "plane": [0, 2, 1, 2], "material": "trim" },
    ] },
    { "$type": "object", "id": "lamp", "position": [0, 3, 1], "components": [{ "$type": "dh.light", "mode": "baked" }] },
    { "$type": "object", "id": "start", "position": [0, 0, 4], "components": [{ "$type": "dh.spawnPoint" }] },
  ],
}
"#;

fn walk(session: &mut Session, seconds: f32) -> Vec3 {
    session.run(&format!(
        "input.down w\nwait {seconds}\ninput.up w\nwait 0.3"
    ));
    serde_json::from_value(session.ask::<Value>("pawn.get")["feet"].take()).unwrap()
}

#[test]
fn the_pawn_climbs_a_brush_and_meets_its_new_shape_after_an_edit() {
    let scratch = Scratch::with_map(SLIP);
    let mut session = scratch.play();
    assert_near(walk(&mut session, 2.5), Vec3::new(0.0, 1.87, -1.7), 0.1);
    session.run("brush.clip ramp 0 1 0 0 1 0\nwait 1");
    assert_near(walk(&mut session, 0.1), Vec3::new(0.0, 1.0, -1.7), 0.05);
}

#[test]
fn a_brush_takes_baked_light_and_casts_a_baked_shadow() {
    let scratch = Scratch::with_map(SLIP);
    let done = scratch.command(&["bake", "port/maps/quay.dh-map", "--device", "cpu"]);
    assert_eq!(done.status, 0, "{done:?}");
    let mut session = scratch.edit();
    // The lamp is √5 m out from the slope.
    let lit = session.ask::<Vec3>("lightmap.sample 0 1 0 0 2 1").x;
    assert!((lit / 2.0 - 1.0).abs() < 0.15, "{lit}");
    let [shaded, open] = [-1.5, 3.5].map(|z| {
        session
            .ask::<Vec3>(&format!("lightmap.sample 1.4 0 {z} 0 1 0"))
            .x
    });
    assert!(shaded < 0.1 && open > 0.3, "{shaded} and {open}");
}

#[test]
fn an_exported_brush_keeps_its_shape_and_each_faces_material() {
    let scratch = Scratch::with_map(SLIP);
    let done = scratch.command(&["export", "port/maps/quay.dh-map", "--out", "out.glb"]);
    assert_eq!(done.status, 0, "{done:?}");
    let bytes = std::fs::read(scratch.path("out.glb")).unwrap();
    let mut documents = serde_json::Deserializer::from_slice(&bytes[20..]).into_iter::<Value>();
    let file = documents.next().unwrap().unwrap();
    let at = |list: &str, index: &Value| &file[list][index.as_u64().unwrap() as usize];
    let ramp = file["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "ramp");
    let primitives = at("meshes", &ramp.unwrap()["mesh"])["primitives"]
        .as_array()
        .unwrap();
    let worn = primitives
        .iter()
        .map(|it| &at("materials", &it["material"])["name"]);
    assert_eq!(Vec::from_iter(worn), ["stone", "blockout-blue"]);

    let done = scratch.command(&["import", "out.glb", "--into", "again"]);
    assert_eq!(done.status, 0, "{done:?}");
    let mut again = Session::start(&scratch, &scratch.path(done.out.trim()), &[]);
    let hit = again.ask::<Value>("scene.pick 0.5 2.5 -1 0 -1 0");
    assert_eq!(hit["id"], "world/ramp");
    assert!((hit["distance"].as_f64().unwrap() - 1.0).abs() < 1e-5);
}

#[test]
fn a_brush_is_pasted_into_another_map_with_the_slots_of_its_faces() {
    let scratch = Scratch::with_map(SLIP);
    scratch.write("port/maps/bare.dh-map", "{\n  \"objects\": [\n  ],\n}\n");
    let copied: String = scratch.edit().ask("editor.select ramp\neditor.mapText");
    let bare = scratch.path("port/maps/bare.dh-map");
    let mut session = Session::start(&scratch, &bare, &[]);
    session.run(&format!(
        "editor\neditor.copyText {}\neditor.paste\neditor.save",
        json!(copied)
    ));
    assert!((session.ask::<f64>("scene.volume ramp") - 8.0).abs() < 1e-9);
    let saved = std::fs::read_to_string(bare).unwrap();
    for words in [
        "\"trim\": \"core:materials/blockout-blue",
        "\n      { \"plane\": [0, 2, 1, 2], \"material\": \"trim\" }",
    ] {
        assert!(saved.contains(words), "{saved}");
    }
}

#[test]
fn branches_merge_a_reshaped_brush_with_a_moved_one_and_clash_over_one_face() {
    let scratch = Scratch::with_map(SLIP);
    let pushed = |to: &str| SLIP.replace("[1, 0, 0, 1]", &format!("[1, 0, 0, {to}]"));
    let moved = |text: &str| text.replace("\"ramp\",", "\"ramp\", \"position\": [5, 0, 0],");
    let merge = |theirs: String| {
        for (name, text) in [("base", SLIP), ("ours", &pushed("2")), ("theirs", &theirs)] {
            scratch.write(name, text);
        }
        let status = scratch.command(&["merge", "base", "ours", "theirs"]).status;
        (
            status,
            std::fs::read_to_string(scratch.path("ours")).unwrap(),
        )
    };
    assert_eq!(merge(moved(SLIP)), (0, moved(&pushed("2"))));
    let (status, text) = merge(pushed("3"));
    assert!(
        status == 1 && text.contains("<<<<<<<") && text.contains("[1, 0, 0, 3]"),
        "{text}"
    );
}

/// The brush between two of Quake's corners.
fn block([x, y, z]: [i32; 3], [a, b, c]: [i32; 3], top: &str, rest: &str) -> String {
    let faces = [
        format!("( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 ) {rest}"),
        format!("( 0 {y} 0 ) ( 0 {y} 1 ) ( 1 {y} 0 ) {rest}"),
        format!("( 0 0 {z} ) ( 1 0 {z} ) ( 0 1 {z} ) {rest}"),
        format!("( 0 0 {c} ) ( 0 1 {c} ) ( 1 0 {c} ) {top}"),
        format!("( 0 {b} 0 ) ( 1 {b} 0 ) ( 0 {b} 1 ) {rest}"),
        format!("( {a} 0 0 ) ( {a} 0 1 ) ( {a} 1 0 ) {rest}"),
    ];
    format!("{{\n{} 0 0 0 1 1\n}}\n", faces.join(" 0 0 0 1 1\n"))
}

#[test]
fn a_quake_map_is_walked_from_its_start_and_its_brushes_are_edited() {
    let scratch = Scratch::empty();
    let world = [
        block([-64, -64, -16], [320, 64, 0], "floor", "floor"),
        block([256, -64, 0], [272, 64, 128], "clip", "clip"),
        block([-64, 64, -96], [64, 192, 0], "*water0", "skip"),
    ];
    let [world, door] = [
        world.concat(),
        block([96, -64, 0], [112, 64, 128], "door", "door"),
    ];
    let text = format!(
        r#"{{ "classname" "worldspawn" {world} }}
        {{ "classname" "func_door" {door} }}
        {{ "classname" "info_player_start" "origin" "0 0 24" "angle" "0" }}"#
    );
    scratch.write("old.map", text);
    let done = scratch.command(&["import", "old.map", "--into", "port", "--name", "quay"]);
    assert_eq!(done.status, 0, "{done:?}");
    let (before, mut session) = (scratch.source(), scratch.play());
    assert_near(walk(&mut session, 2.5), Vec3::new(7.7, 0.0, 0.0), 0.05);
    assert_eq!(
        session.ask::<Value>("water.sample 0 -1 -4")["id"],
        "entity0-brush2"
    );

    session.run("editor\nbrush.push entity0-brush0 1 0 0 1\neditor.save");
    let after = scratch.source();
    let changed = before
        .lines()
        .zip(after.lines())
        .filter(|(old, new)| old != new);
    assert_eq!(
        Vec::from_iter(changed.map(|it| it.1.trim())),
        [r#"{ "plane": [1, 0, 0, 7] },"#]
    );
}
