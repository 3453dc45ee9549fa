//! Objects and maps placed as instances: their parts, their files, and what goes wrong with those.

use std::fs;

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{Scratch, Session, assert_near, write_shed};

pub(crate) const CHEST: &str = r#"// A chest.
{
  "$type": "dh.object",
  "materials": { "stone": "materials/oak.dh-mat" },
  "objects": [
    { "$type": "boxBrush", "id": "body", "position": [0, 0.5, 0], "material": "stone" },
    // It lifts.
    { "$type": "boxBrush", "id": "lid", "position": [0, 1.10, 0], "size": [1, 0.2, 1], "material": "stone",
      "components": [{ "$type": "dh.mover", "duration": 0.5 }] },
    { "$type": "object", "id": "k1", "name": "latch", "parent": "body", "position": [0, 0.8, 0.5], "components": [
      { "$type": "dh.button" },
      { "$type": "dh.wiring", "connections": [{ "output": "onPressed", "actions": [{ "target": "lid", "input": "open" }] }] },
    ] },
  ],
}
"#;

pub(crate) fn instance(id: &str, source: &str, x: f32) -> Value {
    json!({ "$type": "instance", "id": id, "source": source, "position": [x, 0, 0] })
}

pub(crate) fn write_object(scratch: &Scratch, name: &str, records: Value) {
    let object = json!({ "$type": "dh.object", "objects": records });
    scratch.write(&format!("port/objects/{name}.dh-obj"), object.to_string());
}

pub(crate) fn placing(records: Value) -> Scratch {
    let slots = json!({ "stone": "materials/stone.dh-mat" });
    let map = json!({ "$type": "dh.map", "materials": slots, "objects": records });
    let scratch = Scratch::with_map(&format!("{map:#}\n"));
    scratch.write("port/objects/chest.dh-obj", CHEST);
    scratch.write(
        "port/materials/oak.dh-mat",
        r#"{ "tint": [0.5, 0.3, 0.1] }"#,
    );
    scratch
}

pub(crate) fn two_chests() -> Scratch {
    let chest = |id, x| instance(id, "objects/chest.dh-obj", x);
    placing(json!([chest("a", 0.0), chest("b", 10.0)]))
}

pub(crate) fn top(session: &mut Session, object: &str) -> Vec3 {
    serde_json::from_value(session.field::<Value>(object, "bounds")["max"].take()).unwrap()
}

pub(crate) fn state(session: &mut Session, object: &str) -> Value {
    session.ask::<Value>(&format!("logic.get {object}"))["state"].take()
}

pub(crate) fn ids(session: &mut Session) -> Vec<String> {
    let rows = session.ask::<Vec<Value>>("scene.list");
    rows.iter()
        .map(|it| it["id"].as_str().unwrap().to_owned())
        .collect()
}

fn triangles(session: &mut Session) -> Value {
    session.ask::<Value>("scene.stats")["triangles"].take()
}

/// The JSON of the map's export.
pub(crate) fn exported(scratch: &Scratch) -> Value {
    let done = scratch.command(&["export", "port/maps/quay.dh-map", "--out", "out.glb"]);
    assert_eq!(done.status, 0, "{done:?}");
    let bytes = fs::read(scratch.path("out.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

#[test]
fn a_wire_stays_inside_its_instance() {
    let mut session = two_chests().edit();
    assert_eq!(
        ids(&mut session)[..4],
        ["a", "a/body", "a/lid", "a/body/latch"]
    );
    session.run("logic.call b/body/latch press\nwait 1");
    assert_eq!(state(&mut session, "b/lid"), "open");
    assert_eq!(state(&mut session, "a/lid"), Value::Null);
}

#[test]
fn an_object_nests_with_its_overrides_and_inherits() {
    let scratch = placing(json!([instance("cart", "objects/red-cart.dh-avatar", 5.0)]));
    let mut load = instance("load", "objects/chest.dh-obj", 1.0);
    load["children"] = json!([{ "id": "lid", "position": [0, 1, 0] }]);
    let wired = json!({ "$type": "object", "id": "bell", "components": [{ "$type": "dh.button" },
        { "$type": "dh.wiring", "connections": [
            { "output": "onPressed", "actions": [{ "target": "load/body/latch", "input": "press" }] }] }] });
    write_object(&scratch, "cart", json!([load, wired]));
    let child = r#"{ "$type": "dh.avatar", "inherits": "objects/cart.dh-obj",
        "objects": [{ "id": "load", "name": "cargo", "position": [2, 0, 0] }] }"#;
    scratch.write("port/objects/red-cart.dh-avatar", child);
    let checked = scratch.command(&["check", "port"]);
    assert_eq!(
        (checked.status, checked.said.contains("warning")),
        (0, false),
        "{checked:?}"
    );

    let mut session = scratch.edit();
    assert_near(
        top(&mut session, "cart/cargo/lid"),
        Vec3::new(7.5, 2.2, 0.5),
        1e-4,
    );
    session.run("logic.call cart/bell press\nwait 1");
    assert_eq!(state(&mut session, "cart/cargo/lid"), "open");
    session.run("scene.disable cart/cargo");
    assert_eq!(triangles(&mut session), 0);
    session.run("editor.undo");
    assert_eq!(triangles(&mut session), 24);
}

#[test]
fn an_override_follows_its_record_through_a_rename_and_outlives_it() {
    let scratch = two_chests();
    let mut session = scratch.edit();
    session.run("scene.transform b/lid 0 2 0\neditor.save");
    let renamed = CHEST.replace(r#""id": "lid","#, r#""id": "lid", "name": "cover","#);
    scratch.write("port/objects/chest.dh-obj", renamed);
    session.run("editor.build");
    assert_near(
        top(&mut session, "b/cover"),
        Vec3::new(10.5, 3.2, 0.5),
        1e-4,
    );

    write_object(
        &scratch,
        "chest",
        json!([{ "$type": "boxBrush", "id": "body" }]),
    );
    session.run("editor.build\nscene.transform b 11 0 0\neditor.save");
    assert!(
        session.said().contains("has no part \"lid\""),
        "{}",
        session.said()
    );
    scratch.write("port/objects/chest.dh-obj", CHEST);
    session.run("editor.build");
    assert_near(top(&mut session, "b/lid"), Vec3::new(11.5, 3.2, 0.5), 1e-4);
}

#[test]
fn a_missing_source_is_a_placeholder_that_keeps_its_overrides() {
    let scratch = two_chests();
    scratch
        .edit()
        .run("scene.transform b/lid 0 2 0\neditor.save");
    fs::remove_file(scratch.path("port/objects/chest.dh-obj")).unwrap();
    assert_eq!(scratch.command(&["check", "port"]).status, 1);

    let mut session = scratch.edit();
    assert!(
        session
            .said()
            .contains("chest.dh-obj is missing; a placeholder")
    );
    assert_eq!(session.ask::<Value>("scene.pick 10 5 0 0 -1 0")["id"], "b");
    session.run("scene.delete b\neditor.undo\nscene.transform b 12 0 0\neditor.save");
    scratch.write("port/objects/chest.dh-obj", CHEST);
    session.run("editor.build");
    assert_near(top(&mut session, "b/lid"), Vec3::new(12.5, 3.2, 0.5), 1e-4);
}

#[test]
fn a_placeholder_is_duplicated_and_pasted_with_its_overrides() {
    let scratch = two_chests();
    (scratch.edit()).run("scene.delete a\nscene.transform b/lid 0 2 0\neditor.save");
    fs::remove_file(scratch.path("port/objects/chest.dh-obj")).unwrap();
    let mut session = scratch.edit();
    session.run("editor.select b\neditor.duplicate\neditor.undo\neditor.redo");
    let mut copies = session.selection();
    session.run("editor.select b\neditor.cut\neditor.paste\neditor.save");
    copies.extend(session.selection());
    let other = scratch.script("editor\nprefab.place objects/never.dh-obj", &[]);
    assert_eq!(other.status, 1, "{other:?}");

    scratch.write("port/objects/chest.dh-obj", CHEST);
    session.run("editor.build");
    assert_eq!(copies.len(), 2);
    for copy in copies {
        let lid = top(&mut session, &format!("{copy}/lid"));
        assert_near(lid, Vec3::new(10.5, 3.2, 0.5), 1e-4);
    }
}

#[test]
fn a_variant_that_has_lost_its_base_is_a_placeholder_too() {
    let scratch = placing(json!([instance("b", "objects/gilded.dh-obj", 10.0)]));
    let variant = json!({ "$type": "dh.object", "inherits": "objects/chest.dh-obj" });
    scratch.write("port/objects/gilded.dh-obj", variant.to_string());
    (scratch.edit()).run("scene.transform b/lid 0 2 0\neditor.save");
    fs::remove_file(scratch.path("port/objects/chest.dh-obj")).unwrap();
    assert_eq!(scratch.command(&["check", "port"]).status, 1);

    let mut session = scratch.edit();
    assert_eq!(session.ask::<Value>("scene.pick 10 5 0 0 -1 0")["id"], "b");
    assert!(session.said().contains("chest.dh-obj is missing"));
    session.run("scene.transform b 12 0 0\neditor.save");
    scratch.write("port/objects/chest.dh-obj", CHEST);
    session.run("editor.build");
    assert_near(top(&mut session, "b/lid"), Vec3::new(12.5, 3.2, 0.5), 1e-4);
}

#[test]
fn a_broken_object_fails_the_map_that_places_it() {
    let scratch = two_chests();
    scratch.write(
        "port/objects/chest.dh-obj",
        CHEST.replace("dh.object", "dh.map"),
    );
    let run = scratch.script("scene.stats", &[]);
    assert!(
        run.status == 1 && run.said.contains("chest.dh-obj(3"),
        "{run:?}"
    );
}

#[test]
fn a_file_that_contains_itself_is_refused_with_its_circle() {
    let scratch = placing(json!([instance("a", "objects/hen.dh-obj", 0.0)]));
    write_object(
        &scratch,
        "hen",
        json!([instance("in", "maps/quay.dh-map", 0.0)]),
    );
    let circle = "maps/quay.dh-map → objects/hen.dh-obj → maps/quay.dh-map";
    for run in [scratch.command(&["check", "port"]), scratch.script("", &[])] {
        assert!(run.status == 1 && run.said.contains(circle), "{run:?}");
    }

    scratch.write("port/maps/quay.dh-map", r#"{ "objects": [] }"#);
    let run = scratch.script("editor\nprefab.place objects/hen.dh-obj", &[]);
    assert!(run.status == 1 && run.said.contains(circle), "{run:?}");
}

#[test]
fn nesting_past_its_limits_is_refused() {
    for (width, levels, words) in [
        (10, 12, "more than 1000000 parts"),
        (1, 40, "more than 32 deep"),
    ] {
        let scratch = placing(json!([instance("a", "objects/0.dh-obj", 0.0)]));
        write_object(&scratch, &levels.to_string(), json!([]));
        for level in 0..levels {
            let inner = format!("objects/{}.dh-obj", level + 1);
            let records = (0..width).map(|it| instance(&format!("i{it}"), &inner, 0.0));
            write_object(&scratch, &level.to_string(), records.collect());
        }
        let run = scratch.command(&["check", "port"]);
        assert!(run.status == 1 && run.said.contains(words), "{run:?}");
    }
}

#[test]
fn an_object_wears_its_own_slots_and_is_exported_with_shared_meshes() {
    let scratch = two_chests();
    let document = exported(&scratch);
    let names = document["materials"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(names.map(|it| &it["name"])), ["oak"]);
    let nodes = document["nodes"].as_array().unwrap().iter();
    let meshes = Vec::from_iter(nodes.filter_map(|it| it["mesh"].as_u64()));
    assert_eq!((meshes.len(), &meshes[..2]), (4, &meshes[2..]));
}

#[test]
fn a_placed_map_brings_its_models_and_is_saved_as_a_reference() {
    let scratch = placing(json!([]));
    write_shed(&scratch);
    scratch.command(&["import", "shed.gltf", "--into", "port", "--name", "wing"]);
    let mut session = scratch.edit();
    session.run("prefab.place maps/wing 4 0 0\neditor.save\neditor.build");
    assert_near(top(&mut session, "wall"), Vec3::new(5.0, 2.0, 0.0), 1e-4);
    assert!(scratch.source().contains("maps/wing.dh-map") && !scratch.source().contains("shed"));
}

#[test]
fn an_object_opens_and_saves_as_a_map_does() {
    let scratch = two_chests();
    let file = scratch.path("port/objects/chest.dh-obj");
    Session::start(&scratch, &file, &[]).run("editor\nscene.transform body 0 0.75 0\neditor.save");
    let moved = CHEST.replace("[0, 0.5, 0]", "[0, 0.75, 0]");
    assert_eq!(fs::read_to_string(file).unwrap(), moved);
}

#[test]
fn objects_merge_by_their_records() {
    let scratch = Scratch::empty();
    let lifted = CHEST.replace("1.10", "2");
    let slower = |text: &str| text.replace("\"duration\": 0.5", "\"duration\": 3");
    for (file, text) in [
        ("base", CHEST),
        ("ours.dh-obj", &lifted),
        ("theirs", &slower(CHEST)),
    ] {
        scratch.write(file, text);
    }
    let done = scratch.command(&["merge", "base", "ours.dh-obj", "theirs"]);
    assert_eq!(done.status, 0, "{done:?}");
    assert_eq!(
        fs::read_to_string(scratch.path("ours.dh-obj")).unwrap(),
        slower(&lifted)
    );
}

#[test]
fn renaming_an_object_or_its_material_takes_the_session_along() {
    let scratch = two_chests();
    let mut session = scratch.edit();
    let found = session.ask::<Value>("asset.references materials/oak.dh-mat");
    assert!(
        found.to_string().contains("objects/chest.dh-obj"),
        "{found}"
    );
    session
        .run("scene.transform b/lid 0 2 0\nasset.rename objects/chest.dh-obj objects/trunk.dh-obj");
    session.run("asset.rename materials/oak.dh-mat materials/elm.dh-mat\neditor.save");
    assert_near(top(&mut session, "b/lid"), Vec3::new(10.5, 3.2, 0.5), 1e-4);
    let checked = scratch.command(&["check", "port"]);
    assert_eq!(checked.status, 0, "{checked:?}");
}

#[test]
fn the_physics_cube_falls_and_only_what_stands_still_is_baked() {
    let floor = json!({ "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [30, 1, 30] });
    let mut cube = instance("cube", "core:objects/physicsCube.dh-obj", 0.0);
    cube["position"] = json!([5, 3, 0]);
    let scratch = placing(json!([
        floor,
        cube,
        instance("a", "objects/chest.dh-obj", 0.0)
    ]));
    let mut session = scratch.play();
    session.run("wait 3");
    assert_near(
        top(&mut session, "cube/cube"),
        Vec3::new(5.25, 0.5, 0.25),
        0.05,
    );

    session.run(
        "editor\nmap.set lighting.lightmap.enabled true\nmap.set lighting.lightmap.texelDensity 1",
    );
    session.run(
        "map.set lighting.lightmap.samples 16\nset client.editor.bakeDevice cpu\nlightmap.bake",
    );
    let lit: Vec3 = session.ask("lightmap.sample 0.5 0.5 0 1 0 0");
    assert!(lit.min_element() > 0.0, "{lit}");
}
