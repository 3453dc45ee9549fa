//! Spawns: their verbs, their card, what they wear, and how one joins the map.

use std::sync::{Arc, Barrier};

use glam::{Vec3, vec3};
use serde_json::{Value, json};

use crate::frames::Stepped;
use crate::harness::{QUAY, Scratch, Session, assert_near, write_shed};

fn quay() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    write_shed(&scratch);
    for (from, to) in [
        ("shed.gltf", "hut.gltf"),
        ("shed data.bin", "shed data.bin"),
    ] {
        let bytes = std::fs::read(scratch.path(from)).unwrap();
        scratch.write(&format!("port/models/{to}"), bytes);
    }
    let red = r#"{ "$type": "dh.material", "tint": [1, 0, 0] }"#;
    scratch.write("port/materials/red.dh-mat", red);
    scratch
}

fn open(scratch: &Scratch) -> Session {
    scratch.edit_with(&["--size", "1100x1000", "--keep-going"])
}

fn spawn(session: &mut Session, words: &str) -> String {
    let answer: Value = session.ask(&format!("spawn {words}"));
    answer["id"].as_str().unwrap().to_owned()
}

fn ids(session: &mut Session) -> Vec<String> {
    let all: Vec<Value> = session.ask("scene.list");
    let ids = all.iter().map(|it| it["id"].as_str().unwrap().to_owned());
    ids.collect()
}

fn is_red(session: &mut Session, scratch: &Scratch, point: Vec3) -> bool {
    session.run("capture window.png");
    let (at, picture) = (
        session.pixel(point),
        image::open(scratch.path("window.png")),
    );
    let [red, green, _] = picture
        .unwrap()
        .into_rgb8()
        .get_pixel(at.x as u32, at.y as u32)
        .0;
    u16::from(red) > 2 * u16::from(green)
}

fn last_act(session: &mut Session) -> Value {
    let history: Value = session.ask("editor.history");
    history["done"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn a_spawn_is_never_pending_or_saved_and_outlasts_discard_and_build() {
    let scratch = quay();
    let session = &mut open(&scratch);
    let stats: Value = session.ask("scene.stats");
    let id = spawn(session, "models/hut.gltf 4 0 0");
    assert_eq!(session.selection(), [id.as_str()]);
    assert_eq!(last_act(session), "Spawn hut");
    session.run("spawn.transform hut 5 0 0 0 90 0 2 2 2\nspawn.pose hut sign 0 1 0");
    assert_eq!(session.pending(), [""; 0]);
    assert_eq!(session.ask::<Value>("scene.stats"), stats);

    let made: Value = session.ask("editor.create dh.light 0 1 0");
    session.run(&format!("scene.put lamp parent \"{id}\""));
    assert!(session.said().contains("cannot name a spawn"));
    session.run("editor.save\neditor.build");
    session.run("scene.delete post\nscene.discard");
    let source = scratch.source();
    assert!(source.contains(made["id"].as_str().unwrap()) && !source.contains("@spawn"));
    assert_near(session.position(&id), vec3(5.0, 0.0, 0.0), 0.0);
    assert_near(
        session.position(&format!("{id}/shed/wall/sign")),
        Vec3::Y,
        0.0,
    );
    assert_eq!(session.pending(), [""; 0]);

    session.run("spawn.remove bale\nspawn.remove hut");
    assert!(session.said().contains("bale is not a spawn"));
    assert!(!ids(session).contains(&id));
    session.run("editor.undo");
    assert_near(
        session.position(&format!("{id}/shed/wall/sign")),
        Vec3::Y,
        0.0,
    );
    let count = ids(session).len();
    session.run("spawn models/nothing.gltf\nspawn materials/red.dh-mat");
    assert_eq!(ids(session).len(), count);
}

#[test]
fn a_bare_spawn_lands_where_add_would_or_before_the_player() {
    let scratch = quay();
    let session = &mut open(&scratch);
    session.run("camera.look 0.1 3 0 9 3 0");
    let id = spawn(session, "models/hut.gltf");
    assert_near(session.position(&id), vec3(5.0, 3.0, 0.0), 0.0);

    let session = &mut scratch.play();
    session.run("set world.spawnDistance 2\nwait 0.2");
    let id = spawn(session, "models/hut.gltf");
    assert_near(session.position(&id).with_y(0.0), vec3(0.0, 0.0, 4.0), 0.01);
}

#[test]
fn the_card_unloads_loads_and_reloads() {
    let scratch = quay();
    let session = &mut open(&scratch);
    let id = spawn(session, "models/hut.gltf 4 0 0");
    session.run("spawn.transform hut 4 0 0 0 0 0 3 3 3");
    assert!(session.shows("Resolved") && session.shows("Spawned"));
    assert!(!session.widget("Load").enabled);
    session.run("ui.click Unload");
    assert!(session.shows("Placeholder") && session.shows("Asset Instance"));
    assert!(!session.widget("Reload").enabled && !session.widget("Make Persistent").enabled);
    assert_eq!(session.field::<Value>(&id, "bounds")["max"][0], 5.5);
    session.run("ui.click Load\nspawn.pose hut sign 0 1 0");
    assert!(session.shows("Resolved"));

    let model = std::fs::read_to_string(scratch.path("shed.gltf")).unwrap();
    scratch.write(
        "port/models/hut.gltf",
        model.replace("\"wall\"", "\"front\""),
    );
    session.run("ui.click Reload");
    assert_near(
        session.position(&format!("{id}/shed/front/sign")),
        Vec3::Y,
        0.0,
    );
    assert_eq!(
        (session.selection(), session.pending()),
        (vec![id], Vec::new())
    );
}

#[test]
fn a_material_is_one_spawns_alone_and_make_persistent_keeps_it() {
    let scratch = quay();
    let session = &mut open(&scratch);
    session.run("camera.look 0 1 9 0 1 0");
    let id = spawn(session, "models/hut.gltf -1.2 0 2");
    spawn(session, "models/hut.gltf 1.2 0 2");
    let (left, right) = (vec3(-0.8, 1.6, 2.0), vec3(0.6, 1.6, 2.0));
    session.run("spawn.material hut wall 0 materials/red");
    session.run(&format!("editor.select {id}/shed/wall"));
    assert!(session.shows("Mesh Renderer"));
    assert!(is_red(session, &scratch, left) && !is_red(session, &scratch, right));
    session.run("ui.click \"Wear the Shared Materials\"");
    assert!(!is_red(session, &scratch, left));

    session.run("editor.undo\neditor.select hut\nui.click \"Make Persistent\"");
    assert_eq!(last_act(session), "Make hut Persistent");
    let made = session.selection().remove(0);
    assert!(session.pending().contains(&made) && !ids(session).contains(&id));
    session.run("editor.undo");
    assert_eq!(
        (session.selection(), session.pending()),
        (vec![id], Vec::new())
    );
    session.run("editor.redo\neditor.save");

    let session = &mut open(&scratch);
    session.run("camera.look 0 1 9 0 1 0");
    assert_near(session.position(&made), vec3(-1.2, 0.0, 2.0), 0.0);
    assert!(is_red(session, &scratch, left));
    assert!(!ids(session).iter().any(|it| it.starts_with("@spawn")));
}

#[test]
fn an_object_follows_its_file_on_reload_and_its_box_is_dressed_alone() {
    let scratch = quay();
    let object = |size: f32| {
        let body = json!({ "$type": "boxBrush", "id": "body", "size": [size, size, size] });
        json!({ "$type": "dh.object", "objects": [body] }).to_string()
    };
    scratch.write("port/objects/chest.dh-obj", object(1.0));
    let session = &mut open(&scratch);
    session.run("camera.look 0 1 9 0 1 0");
    let id = spawn(session, "objects/chest 0 1 2");
    assert!(session.shows("Object Instance"));
    scratch.write("port/objects/chest.dh-obj", object(2.0));
    session.run("spawn.material chest body 0 materials/red\nspawn.reload chest");
    assert_eq!(session.field::<Value>(&id, "bounds")["max"][0], 1.0);
    assert!(is_red(session, &scratch, vec3(-0.7, 0.3, 3.0)));
}

#[test]
fn a_blendshape_is_driven_by_its_row_on_one_instance() {
    let scratch = quay();
    let mut model: Value =
        serde_json::from_slice(&std::fs::read(scratch.path("shed.gltf")).unwrap()).unwrap();
    model["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0 }]);
    model["meshes"][0]["extras"] = json!({ "targetNames": ["Swell"] });
    scratch.write("port/models/hut.gltf", model.to_string());
    let session = &mut open(&scratch);
    session.run("camera.look 0 1 9 0 1 0");
    let [one, other] =
        ["0 0 2", "9 0 0"].map(|at| spawn(session, &format!("models/hut.gltf {at}")));
    let weight = |session: &mut Session, id: &str| {
        session.ask::<Value>(&format!("scene.posed {id}/shed/wall"))["blendshapes"]["Swell"]
            .as_f64()
            .unwrap_or(0.0)
    };
    session.run(&format!("editor.select {one}/shed/wall"));
    let cell = session.widget("Swell").centre();
    session.click(cell);
    session.run("input.text 1\ninput.key enter");
    assert_eq!((weight(session, &one), weight(session, &other)), (1.0, 0.0));
    // The square is now twice as wide, and the bent mesh takes a material too.
    session.run("spawn.material hut wall 0 materials/red");
    assert!(is_red(session, &scratch, vec3(-1.6, 0.5, 2.0)));
    session.run("spawn.material hut wall 0\nui.click \"Reset Swell\"");
    assert_eq!(weight(session, &one), 0.0);
    session.run("spawn.blendshape hut2 wall Swell 0.5");
    assert_eq!(weight(session, &other), 0.5);
}

#[test]
fn an_object_dragged_from_the_browser_is_spawned_and_with_shift_is_placed() {
    let scratch = quay();
    let body = json!({ "$type": "boxBrush", "id": "body", "size": [1, 1, 1] });
    let object = json!({ "$type": "dh.object", "objects": [body] });
    scratch.write("port/objects/chest.dh-obj", object.to_string());
    let session = &mut open(&scratch);
    session.run("camera.look 0 4 9 0 0 2\nassets.reveal objects/chest.dh-obj\nwait 0.3");
    let mut rows = session.widgets().into_iter();
    let row = rows
        .rfind(|it| it.label.starts_with("chest"))
        .unwrap()
        .centre();
    let spot = vec3(1.0, 0.0, 3.0);
    let to = session.pixel(spot);
    session.drag(row, to);
    let id = session.selection().remove(0);
    assert!(id.starts_with("@spawn/") && session.pending().is_empty());
    assert_near(session.position(&id), spot, 0.05);
    session.run("editor.undo\nwait 0.6\ninput.down shift");
    assert!(!ids(session).contains(&id));
    session.drag(row, to);
    let placed = session.selection();
    assert_eq!(session.pending(), placed);
    assert_near(session.position(&placed[0]), spot, 0.05);
}

#[test]
fn a_spawn_has_a_marker_until_its_kind_is_off_or_it_joins_the_map() {
    let scratch = quay();
    let session = &mut open(&scratch);
    let is_marked = |session: &mut Session| {
        let markers: Value = session.ask("editor.markers");
        markers.to_string().contains("Spawned assets")
    };
    session.run("camera.look 0 3 9 0 1 0");
    assert!(!is_marked(session));
    spawn(session, "models/hut.gltf");
    assert!(is_marked(session));
    session.run("set client.editor.gizmos.spawnedAssets.shape false");
    assert!(!is_marked(session));
    session.run("set client.editor.gizmos.spawnedAssets.shape true\nui.click \"Make Persistent\"");
    assert!(!is_marked(session) && session.pending().len() == 1);
}

#[test]
fn a_spawn_whose_file_goes_is_unresolvable_until_it_is_back() {
    let scratch = quay();
    let session = &mut open(&scratch);
    spawn(session, "models/hut.gltf");
    let (file, away) = (scratch.path("port/models/hut.gltf"), scratch.path("away"));
    std::fs::rename(&file, &away).unwrap();
    session.run("editor.build");
    assert!(session.shows("Unresolvable barcode"));
    std::fs::rename(away, file).unwrap();
    session.run("editor.build");
    assert!(session.shows("Resolved"));
}

#[test]
fn the_card_says_loading_for_as_long_as_the_asset_is_compiled() {
    let scratch = quay();
    let mut game = Stepped::edit(&scratch);
    game.host.resize([1100, 1000], 1.0);
    let shows = |game: &mut Stepped, words| game.host.ui().find(words).is_some();
    game.run("spawn core:objects/physicsCube 4 0 0");
    game.until(|game| shows(game, "Resolved"));

    let compiled = Arc::new(Barrier::new(2));
    let gate = compiled.clone();
    game.client.game().supply_from(Arc::new(move |_| {
        gate.wait();
        Ok(Vec::new())
    }));
    game.run("editor.reloadSpawn");
    assert!(shows(&mut game, "Loading") && !shows(&mut game, "Resolved"));
    compiled.wait();
    game.until(|game| shows(game, "Resolved"));
}
