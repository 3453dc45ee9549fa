//! Materials dragged onto rows and surfaces, and models dragged into the world.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::harness::{BALE, Scratch, Session, assert_near, write_shed};

const YARD: &str = r#"{ "$type": "dh.map",
  "materials": { "stone": "materials/stone.dh-mat", "paint": "materials/red.dh-mat" },
  "objects": [
    { "$type": "boxBrush", "id": "bale", "position": [2, 0.5, -1], "size": [1, 1, 1], "material": "stone" },
    { "$type": "boxBrush", "id": "post", "position": [0, 1, -1], "size": [0.5, 2, 0.5], "material": "stone" },
    { "$type": "boxBrush", "id": "bare", "position": [2, 2, -1], "size": [1, 1, 1] },
    { "$type": "boxBrush", "id": "pot", "position": [0, -5, 0], "size": [1, 1, 1], "material": "paint" },
    { "$type": "instance", "id": "shed", "source": "models/shed.gltf", "position": [-2, 0, -1] } ] }"#;

/// The shed's wall is two triangles, in two materials that are both called Plank.
const LOWER: Vec3 = Vec3::new(-1.4, 0.4, -1.0);
const UPPER: Vec3 = Vec3::new(-2.6, 1.6, -1.0);

fn yard() -> Scratch {
    let scratch = Scratch::with_map(YARD);
    write_shed(&scratch);
    let bytes = std::fs::read(scratch.path("shed data.bin")).unwrap();
    scratch.write("port/models/shed data.bin", bytes);
    let shed = std::fs::read(scratch.path("shed.gltf")).unwrap();
    let mut shed: Value = serde_json::from_slice(&shed).unwrap();
    let corners = |at| json!({ "bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 3, "type": "VEC3" });
    let half = |index| json!({ "attributes": { "POSITION": index }, "material": index });
    let plank = json!({ "name": "Plank", "pbrMetallicRoughness": { "metallicFactor": 0 } });
    shed["accessors"] = json!([corners(0), corners(36)]);
    shed["meshes"][0]["primitives"] = json!([half(0), half(1)]);
    shed["materials"] = json!([plank, plank]);
    scratch.write("port/models/shed.gltf", shed.to_string());
    let red = r#"{ "$type": "dh.material", "tint": [1, 0, 0] }"#;
    scratch.write("port/materials/red.dh-mat", red);
    scratch
}

fn open(scratch: &Scratch) -> Session {
    let mut session = scratch.edit_with(&["--size", "1280x900"]);
    session.run("camera.look 0 1 6 0 1 -1\neditor.select pot");
    session
}

/// The middle of the last thumbnail of this name.
fn disc(session: &mut Session, name: &str) -> Vec2 {
    let is_disc = |it: &crate::harness::Widget| it.label == name && it.role == "image";
    session
        .widgets()
        .into_iter()
        .rfind(is_disc)
        .unwrap()
        .centre()
}

fn hold(session: &mut Session, name: &str, over: Vec3) {
    let (from, to) = (disc(session, name), session.pixel(over));
    session.pull("left", from, to);
}

fn saved_slots(scratch: &Scratch, session: &mut Session) -> Value {
    session.run("editor.save");
    let source = scratch.source();
    let table = &source[source.find("\"materials\"").unwrap() + 12..];
    serde_json::from_str(&table[..=table.find('}').unwrap()]).unwrap()
}

#[test]
fn a_drop_binds_the_slot_of_the_triangle_under_the_pointer() {
    let scratch = yard();
    let session = &mut open(&scratch);
    hold(session, "red", LOWER);
    assert!(session.shows("Dresses all that wears the slot “Plank”"));
    let (upper, bale) = (session.pixel(UPPER), session.pixel(BALE));
    session.point(bale);
    assert!(session.shows("Hold Ctrl to dress bale alone"));
    session.point(upper);
    session.run("input.up left");
    let want = json!({ "stone": "materials/stone.dh-mat", "paint": "materials/red.dh-mat",
        "Plank.2": "materials/red.dh-mat" });
    assert_eq!(saved_slots(&scratch, session), want);
    let done = scratch.command(&["export", "port/maps/quay.dh-map", "--out", "yard.glb"]);
    assert_eq!(done.status, 0, "{done:?}");
    let glb = std::fs::read(scratch.path("yard.glb")).unwrap();
    let mut documents = serde_json::Deserializer::from_slice(&glb[20..]).into_iter::<Value>();
    let glb = documents.next().unwrap().unwrap();
    let mut meshes = glb["meshes"].as_array().unwrap().iter();
    let wall = meshes.find(|it| it["name"] == "wall").unwrap();
    let green = [0, 1].map(|half| {
        let material = wall["primitives"][half]["material"].as_u64().unwrap() as usize;
        glb["materials"][material]["pbrMetallicRoughness"]["baseColorFactor"][1].as_f64()
    });
    assert!(green[0] != Some(0.0) && green[1] == Some(0.0), "{green:?}");
}

#[test]
fn a_variant_of_a_models_own_material_takes_its_place_on_the_model() {
    let scratch = yard();
    let session = &mut open(&scratch);
    let own = "models/shed.gltf#material/1";
    session.run(&format!(
        "editor.inspect {own:?}\nmaterial.set {own:?} metallic 1"
    ));
    assert!(session.shows("shed.gltf#Plank.2"));
    session.run("ui.click Make variant");
    assert!(session.shows("port:shed-Plank.2"));
    let slots = saved_slots(&scratch, session);
    assert_eq!(slots["Plank.2"], "materials/shed-Plank.2.dh-mat");
    assert_eq!(slots["Plank"], Value::Null);
}

#[test]
fn with_ctrl_or_with_no_slot_one_box_is_dressed_alone() {
    let scratch = yard();
    let session = &mut open(&scratch);
    hold(session, "red", BALE);
    session.run("input.down ctrl");
    assert!(session.shows("Dresses bale alone"));
    session.run("input.up left\ninput.up ctrl");
    hold(session, "red", Vec3::new(2.0, 2.0, -1.0));
    session.run("input.up left");
    assert_eq!(session.pending().len(), 2);
    session.run("editor.undo");
    assert_eq!(session.pending(), ["bale"]);
    session.run("editor.redo\neditor.save");
    assert_eq!(scratch.source().matches("\"paint\"").count(), 4);
}

#[test]
fn a_gesture_that_is_backed_out_of_lands_nothing() {
    let scratch = yard();
    let session = &mut open(&scratch);
    for way_out in ["input.key Escape", "input.focus off\ninput.focus on"] {
        hold(session, "red", BALE);
        assert_eq!(session.widget("Dragging").value, "red");
        session.run(way_out);
        assert!(!session.shows("Dragging"));
        session.run("input.up left");
        assert_eq!(
            saved_slots(&scratch, session)["stone"],
            "materials/stone.dh-mat"
        );
        assert_eq!(session.selection(), ["pot"]);
    }
}

#[test]
fn a_row_is_lit_for_another_material_and_revert_drops_what_it_took() {
    let scratch = yard();
    let session = &mut open(&scratch);
    session.run("editor.select wall\nmaterial.bind Plank materials/red");
    let (red, own) = (disc(session, "red"), session.widget("0 · Plank").centre());
    let other = session.widget("1 · Plank.2").centre();
    session.pull("left", red, own);
    assert!(session.shows("Would take it") && !session.shows("Drop here"));
    session.point(other);
    assert!(session.shows("Drop here") && !session.shows("Would take it"));
    session.run("input.up left");
    assert_eq!(session.widget("1 · Plank.2").value, "changed");
    session.run("ui.click \"Revert Materials\"");
    assert!(!session.shows("Revert Materials"));
    assert_eq!(session.widget("1 · Plank.2").value, "");
}

#[test]
fn what_is_held_is_worn_in_the_picture_until_escape() {
    let scratch = yard();
    let session = &mut open(&scratch);
    session.run("set client.render.debugView albedo");
    let places = [LOWER, UPPER, BALE, Vec3::new(0.0, 1.7, -0.75)];
    let places = places.map(|it| session.pixel(it).as_uvec2() - 4);
    let reds = |session: &mut Session| {
        session.run("capture shot.png");
        let picture = image::open(scratch.path("shot.png")).unwrap().into_rgb8();
        places.map(|at| matches!(picture.get_pixel(at.x, at.y).0, [200..=255, 0..60, 0..60]))
    };
    hold(session, "red", LOWER);
    assert_eq!(reds(session), [true, false, false, false]);
    session.point(places[2].as_vec2() + 4.0);
    assert_eq!(reds(session), [false, false, true, true]);
    session.run("input.key Escape");
    assert_eq!(reds(session), [false; 4]);
    session.run("input.up left\nmaterial.bind Plank.2 materials/red");
    assert_eq!(reds(session), [false, true, false, false]);
}

fn hold_from_browser(session: &mut Session, barcode: &str, name: &str, over: Vec3) {
    session.run(&format!("assets.reveal {barcode}\nwait 1"));
    let mut widgets = session.widgets().into_iter();
    let row = widgets.rfind(|it| it.role == "listItem" && it.label.starts_with(name));
    let to = session.pixel(over);
    session.pull("left", row.unwrap().centre(), to);
}

#[test]
fn a_model_of_an_unbuilt_pallet_lands_on_the_spot_as_one_undo() {
    let scratch = yard();
    scratch.write("kit/pallet.dh", r#"{ "id": "kit" }"#);
    for (from, to) in [
        ("shed.gltf", "kit/hut.gltf"),
        ("shed data.bin", "kit/shed data.bin"),
    ] {
        scratch.write(to, std::fs::read(scratch.path(from)).unwrap());
    }
    let (session, spot) = (&mut open(&scratch), BALE + Vec3::Z * 0.5);
    hold_from_browser(session, "kit:hut.gltf", "hut", spot);
    assert!(session.shows("Landing spot"));
    session.run("input.up left");
    let placed = session.selection();
    assert_eq!(session.pending(), placed);
    assert_near(session.position(&placed[0]), spot, 0.05);
    session.run("editor.undo");
    assert!(session.pending().is_empty());
    session.run("editor.redo\neditor.save\neditor.build");
    assert!(scratch.source().contains("kit:hut.gltf"));
}

#[test]
fn an_unbuilt_material_is_worn_while_held_and_bound_when_dropped() {
    let scratch = yard();
    scratch.write("kit/pallet.dh", r#"{ "id": "kit" }"#);
    let moss = r#"{ "$type": "dh.material", "tint": [0, 1, 0] }"#;
    scratch.write("kit/moss.dh-mat", moss);
    let session = &mut open(&scratch);
    session.run("set client.render.debugView albedo");
    hold_from_browser(session, "kit:moss.dh-mat", "moss", BALE);
    session.run("capture shot.png");
    let at = session.pixel(BALE).as_uvec2() - 4;
    let picture = image::open(scratch.path("shot.png")).unwrap().into_rgb8();
    let worn = picture.get_pixel(at.x, at.y).0;
    assert!(matches!(worn, [0..60, 200..=255, 0..60]), "{worn:?}");
    session.run("input.up left");
    assert_eq!(saved_slots(&scratch, session)["stone"], "kit:moss.dh-mat");
    session.run("editor.build");
}
