//! The Faces tool, texture lock, materials dropped on faces, the Brush card and the `face` verbs.

use glam::{Vec2, Vec3, vec2, vec3};
use serde_json::{Value, json};

use crate::harness::{Scratch, Session};

/// Two walls side by side with their fronts at z = 0, and a box apart from them in the same plane.
const COURT: &str = r#"{ "$type": "dh.map",
  "materials": { "stone": "materials/stone.dh-mat", "paint": "materials/red.dh-mat" },
  "objects": [
    { "$type": "brush", "id": "west", "material": "stone", "faces": [
      { "plane": [1, 0, 0, 0] }, { "plane": [-1, 0, 0, 2] }, { "plane": [0, 1, 0, 2] },
      { "plane": [0, -1, 0, 0] }, { "plane": [0, 0, 1, 0] }, { "plane": [0, 0, -1, 1] } ] },
    { "$type": "brush", "id": "east", "material": "stone", "faces": [
      { "plane": [1, 0, 0, 2] }, { "plane": [-1, 0, 0, 0] }, { "plane": [1, 2, 0, 4] },
      { "plane": [0, -1, 0, 0] }, { "plane": [0, 0, 1, 0] }, { "plane": [0, 0, -1, 1] } ] },
    { "$type": "boxBrush", "id": "bale", "position": [3.5, 0.5, -0.5], "size": [1, 1, 1], "material": "stone" },
    { "$type": "boxBrush", "id": "pot", "position": [0, -50, 0], "size": [1, 1, 1], "material": "paint" } ] }"#;

const WEST: Vec3 = vec3(-0.5, 0.5, 0.0);
const EAST: Vec3 = vec3(0.75, 0.5, 0.0);
const BALE: Vec3 = vec3(3.5, 0.5, 0.0);
const WEST_TOP: Vec3 = vec3(-0.5, 2.0, -0.5);
const FRONT: usize = 4;

fn court() -> Scratch {
    let scratch = Scratch::with_map(COURT);
    let red = r#"{ "$type": "dh.material", "tint": [1, 0, 0], "uvScale": [2, 2] }"#;
    scratch.write("port/materials/red.dh-mat", red);
    let moss = r#"{ "$type": "dh.material", "tint": [0, 1, 0] }"#;
    scratch.write("port/materials/moss.dh-mat", moss);
    scratch
}

fn open(scratch: &Scratch) -> Session {
    let mut session = scratch.edit_with(&["--size", "1600x1000"]);
    session.run("set client.editor.undoSelection false\ncamera.look 0.5 4 6 0.5 1 0");
    session
}

fn in_tool(scratch: &Scratch) -> Session {
    let mut session = open(scratch);
    session.run("input.key u");
    session
}

fn click(session: &mut Session, held: &str, point: Vec3, count: usize) {
    let pixel = session.pixel(point);
    let keys = |way| (held.split_whitespace()).map(move |key| format!("input.{way} {key}\n"));
    session.run(&format!("wait 1\n{}", String::from_iter(keys("down"))));
    (0..count).for_each(|_| session.click(pixel));
    session.run(&String::from_iter(keys("up")));
}

fn drag(session: &mut Session, from: Vec3, to: Vec3) {
    let (from, to) = (session.pixel(from), session.pixel(to));
    session.run("wait 1");
    session.drag(from, to);
}

fn type_in(session: &mut Session, label: &str, text: &str) {
    let cell = session.widget(label).centre();
    session.click(cell + Vec2::X * 8.0);
    session.run(&format!(
        "input.key ctrl+a\ninput.text {text}\ninput.key enter"
    ));
}

fn choose(session: &mut Session, list: &str, words: &str) {
    session.run(&format!(
        "ui.click {list}\ninput.text {words}\ninput.key enter"
    ));
}

fn picked(session: &mut Session) -> Vec<(String, usize)> {
    let faces = session.ask::<Value>("editor.tool")["state"]["faces"].take();
    let mut faces: Vec<(String, usize)> = serde_json::from_value(faces).unwrap();
    faces.sort();
    faces
}

fn fronts(objects: &[&str]) -> Vec<(String, usize)> {
    objects.iter().map(|it| (it.to_string(), FRONT)).collect()
}

fn face(session: &mut Session, name: &str) -> Value {
    session.ask::<Value>(&format!("scene.faces {name}"))[0].take()
}

fn slots(session: &mut Session, object: &str) -> String {
    let faces: Vec<Value> = session.ask(&format!("scene.faces {object}"));
    Vec::from_iter(
        faces
            .iter()
            .map(|it| it["material"].as_str().unwrap_or("-")),
    )
    .join(" ")
}

fn acts(session: &mut Session) -> Vec<String> {
    serde_json::from_value(session.ask::<Value>("editor.history")["done"].take()).unwrap()
}

/// The texture coordinates of a point in a face's plane, from those of its corners.
fn uv(session: &mut Session, name: &str, point: Vec3) -> Vec2 {
    let mut face = face(session, name);
    let corners: Vec<Vec3> = serde_json::from_value(face["corners"].take()).unwrap();
    let uvs: Vec<Vec2> = serde_json::from_value(face["uvs"].take()).unwrap();
    let (first, second) = (corners[1] - corners[0], corners[2] - corners[0]);
    let parts = glam::Mat3::from_cols(first, second, first.cross(second)).inverse();
    let parts = parts * (point - corners[0]);
    uvs[0] + (uvs[1] - uvs[0]) * parts.x + (uvs[2] - uvs[0]) * parts.y
}

#[track_caller]
fn assert_close(got: Vec2, want: Vec2, within: f32) {
    assert!(got.abs_diff_eq(want, within), "{got} is not {want}");
}

#[test]
fn clicks_select_a_face_add_one_and_take_a_brush_or_a_surface() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    click(session, "", WEST, 1);
    assert_eq!(picked(session), fronts(&["west"]));
    click(session, "shift", BALE, 1);
    assert_eq!(picked(session), fronts(&["bale", "west"]));
    assert_eq!(session.selection(), ["west", "bale"]);
    click(session, "ctrl", WEST, 1);
    assert_eq!(picked(session), fronts(&["bale"]));
    click(session, "", EAST, 2);
    assert!(picked(session).len() == 6 && session.selection() == ["east"]);
    click(session, "", vec3(3.0, 3.0, 0.0), 1);
    assert!(picked(session).is_empty() && !session.widget("Fit Texture").enabled);

    click(session, "shift", WEST, 2);
    assert_eq!(picked(session), fronts(&["east", "west"]));
    session.run("ui.click Plane");
    assert_eq!(picked(session), fronts(&["bale", "east", "west"]));
    session.run("editor.select pot");
    assert!(picked(session).len() == 6 && session.shows("6 faces"));
    session.run("editor.select\nscene.lock east\ninput.down shift");
    drag(session, WEST, BALE);
    // On its way the stroke crosses the sides that look at the locked wall.
    let crossed = [("bale", 1), ("bale", FRONT), ("west", 0), ("west", FRONT)];
    assert_eq!(picked(session), crossed.map(|(id, it)| (id.to_owned(), it)));
    assert_eq!(session.pending(), ["east"]);
}

#[test]
fn a_dragged_texture_follows_the_pointer_and_a_box_becomes_a_brush_for_it() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    let (before, to) = (uv(session, "bale +z", BALE), BALE + vec3(0.3, 0.2, 0.0));
    let (from, aside) = (session.pixel(BALE), session.pixel(to));
    session.pull("left", from, aside);
    assert_close(uv(session, "bale +z", to), before, 0.02);
    session.run("input.key escape\ninput.up left");
    assert!(session.pending().is_empty());

    session.run("wait 1");
    session.pull("left", from, aside);
    session.point(from);
    session.run("input.up left");
    assert!(session.pending().is_empty() && acts(session).is_empty());

    drag(session, BALE, to);
    assert_close(uv(session, "bale +z", to), before, 0.02);
    assert!(session.shows("Brush Material"));
    assert_eq!(acts(session), ["Shift Texture"]);
    session.run("input.key ctrl+z");
    assert!(session.pending().is_empty());
    session.run("editor.redo\neditor.save");
    assert_close(uv(&mut open(&scratch), "bale +z", to), before, 0.02);
}

#[test]
fn drags_turn_and_scale_about_a_point_that_stays_and_keep_neighbours_in_step() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    session.run("faces.select east +z west +z\ninput.key 2\ninput.down ctrl");
    let middle = vec3(-1.0, 1.0, 0.0);
    let before = uv(session, "west +z", middle);
    drag(
        session,
        middle + Vec3::X * 0.7,
        middle + vec3(0.5, 0.52, 0.0),
    );
    session.run("input.up ctrl");
    assert_eq!(face(session, "east +z")["rotation"], 45.0);
    assert_close(uv(session, "west +z", middle), before, 1e-3);
    assert_close(uv(session, "east +z", middle), before, 1e-3);
    let along = uv(session, "west +z", middle + vec3(1.0, 1.0, 0.0)) - before;
    assert_close(along, Vec2::X * 2_f32.sqrt(), 1e-3);

    session.run("ui.click Reset Texture\ninput.key 3\nui.click Uniform");
    let (from, to) = (vec3(-0.75, 1.25, 0.0), vec3(0.5, 1.875, 0.0));
    let taken = uv(session, "west +z", from);
    drag(session, from, to);
    assert_close(uv(session, "west +z", to), taken, 0.03);
    assert_close(
        uv(session, "west +z", vec3(-2.0, 0.0, 0.0)),
        vec2(-2.0, 0.0),
        1e-3,
    );
    assert_eq!(
        acts(session),
        ["Rotate Texture", "Reset Texture", "Scale Texture"]
    );
}

#[test]
fn an_arrow_moves_a_texture_the_way_that_it_points_from_any_side() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    session.run("face.align west +y 0 0 -2 0.5 90\nfaces.select west +y");
    for (eye, key, way) in [
        ("-1 5 4", "right", Vec3::X),
        ("-1 5 4", "up", Vec3::NEG_Z),
        ("4 5 -0.5", "right", Vec3::NEG_Z),
        ("4 5 -0.5", "shift+down", Vec3::X * 4.0),
        ("-1 5 -5", "left", Vec3::X),
    ] {
        let before = uv(session, "west +y", WEST_TOP);
        session.run(&format!("camera.look {eye} -1 2 -0.5\ninput.key {key}"));
        assert_close(uv(session, "west +y", WEST_TOP + way * 0.125), before, 1e-3);
    }
    session.run("input.key pagedown");
    assert_eq!(face(session, "west +y")["rotation"], 75.0);
}

#[test]
fn a_mixed_number_is_typed_or_scrubbed_for_all_and_leaves_the_others() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    session.run("face.align west +z 0.25 0.5\nfaces.select west +z east +z");
    let shown = |session: &mut Session, label| session.widget(label).value;
    assert_ne!(
        shown(session, "Shift U"),
        shown(session, "Texture Rotation")
    );
    assert_eq!(shown(session, "Shift U"), shown(session, "Shift V"));
    type_in(session, "Shift U", "0.75");
    assert_eq!(face(session, "west +z")["shift"], json!([0.75, 0.5]));
    assert_eq!(face(session, "east +z")["shift"], json!([0.75, 0.0]));

    let cell = session.widget("Texture Scale U");
    let letter = vec2(cell.rect.x + 4.0, cell.centre().y);
    session.drag(letter, letter + Vec2::X * 60.0);
    assert!(face(session, "east +z")["scale"][0].as_f64() > Some(1.0));
    assert_eq!(acts(session)[1..], ["Shift Texture", "Scale Texture"]);
    session.run("editor.undo\nwait 1");
    session.pull("left", letter, letter + Vec2::X * 60.0);
    session.run("input.key escape\ninput.up left");
    assert_eq!(face(session, "east +z")["scale"], json!([1.0, 1.0]));
    assert_eq!(picked(session).len(), 2);
}

#[test]
fn a_texture_is_fitted_flipped_and_squared_with_a_sloping_edge() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    session.run("face.material west +z paint\nfaces.select west +z");
    type_in(session, "Repeats U", "3");
    session.run("ui.click Fit Texture");
    let (first, last) = (vec3(-2.0, 2.0, 0.0), Vec3::ZERO);
    assert_close(uv(session, "west +z", first), Vec2::ZERO, 1e-4);
    assert_close(uv(session, "west +z", last), vec2(1.5, 0.5), 1e-4);
    session.run("ui.click Flip Texture Across");
    assert_close(uv(session, "west +z", last), vec2(0.0, 0.5), 1e-4);

    session.run("input.key 4");
    click(session, "", vec3(1.6, 1.1, 0.0), 1);
    let low = uv(session, "east +z", vec3(2.0, 1.0, 0.0));
    let high = uv(session, "east +z", vec3(0.0, 2.0, 0.0));
    assert_close(low, low.round(), 1e-3);
    assert_close(low - high, Vec2::X * 5_f32.sqrt(), 1e-3);
}

#[test]
fn a_stroke_wraps_a_texture_round_corners_or_copies_the_material_alone() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    session.run("face.material west +z paint\nface.align west +z 0.3 0.1 2 2 20\ninput.key 6");
    click(session, "", WEST, 1);
    drag(session, WEST_TOP, vec3(1.0, 1.5, -0.5));
    for (one, other, seam) in [
        ("west +z", "west +y", vec3(-1.5, 2.0, 0.0)),
        ("west +z", "west +y", vec3(-0.2, 2.0, 0.0)),
        ("west +y", "east +y", vec3(0.0, 2.0, -0.9)),
        ("west +y", "east +y", vec3(0.0, 2.0, -0.1)),
    ] {
        assert_close(uv(session, one, seam), uv(session, other, seam), 1e-3);
    }
    assert_eq!(
        slots(session, "east"),
        "stone stone paint stone stone stone"
    );
    click(session, "shift", EAST, 1);
    let copied = face(session, "east +z");
    assert!(copied["material"] == "paint" && copied["rotation"] == 0.0);
    assert_eq!(acts(session)[2..], ["Copy Face", "Copy Face"]);
}

#[test]
fn a_workspace_material_gets_a_slot_and_becomes_what_paint_lays_down() {
    let scratch = court();
    let session = &mut in_tool(&scratch);
    assert_eq!(session.ask::<Value>("editor.material")["slot"], "stone");
    click(session, "", WEST, 1);
    choose(session, "Face Material", "moss");
    assert_eq!(slots(session, "west"), "stone stone stone stone moss stone");
    session.run("editor.undo\ninput.key 5");
    drag(session, EAST, BALE);
    assert_eq!(face(session, "east +z")["material"], "moss");
    assert_eq!(slots(session, "bale"), "stone moss stone stone moss stone");
    assert_eq!(acts(session), ["Paint Faces"]);
    session.run("editor.undo\neditor.save");
    assert_eq!(scratch.source(), COURT);
    session.run("faces.select bale all\ninput.key 1");
    choose(session, "Face Material", "paint");
    assert!(!session.shows("Brush Material"));
    assert_eq!(slots(session, "bale"), ["paint"; 6].join(" "));
}

#[test]
fn a_drop_dresses_one_face_or_the_selected_ones_or_a_whole_brush() {
    let scratch = court();
    let session = &mut open(&scratch);
    session.run("assets.reveal materials/red.dh-mat\nwait 1");
    let tile = session.widget("red").centre();
    let hold = |session: &mut Session, over: Vec3| {
        session.run("wait 1");
        let to = session.pixel(over);
        session.pull("left", tile, to);
    };
    hold(session, WEST);
    assert!(session.shows("Dresses this face") && session.pending().is_empty());
    session.run("input.up left");
    assert_eq!(
        slots(session, "west"),
        "stone stone stone stone paint stone"
    );
    hold(session, EAST);
    session.run("input.down ctrl\ninput.up left\ninput.up ctrl");
    assert_eq!(slots(session, "east"), ["paint"; 6].join(" "));
    session.run("faces.select bale +z,+y west +y");
    hold(session, BALE);
    assert!(session.shows("Dresses the 3 selected faces"));
    session.run("input.up left");
    assert_eq!(
        slots(session, "bale"),
        "stone stone paint stone paint stone"
    );
    assert_eq!(acts(session), ["Dress Faces"; 3]);
}

#[test]
fn with_the_lock_off_a_texture_stays_in_the_world() {
    let scratch = court();
    let session = &mut open(&scratch);
    for object in ["east", "bale"] {
        let (front, pivot) = (format!("{object} +z"), session.position(object));
        let before = uv(session, &front, EAST);
        let slide = |session: &mut Session| {
            let from = session.along(pivot, Vec3::X, 60.0);
            session.drag(from, from + Vec2::X * 40.0);
            session.position(object) - pivot
        };
        session.run(&format!("editor.select {object}"));
        let offset = slide(session);
        assert!(offset.x > 0.1);
        assert_close(uv(session, &front, EAST + offset), before, 1e-3);
        session.run("editor.undo\ninput.key shift+u");
        assert_eq!(slide(session), offset);
        assert_close(uv(session, &front, EAST), before, 1e-3);
        for (cell, number) in [("Scale X", "2"), ("Rotation Z", "30")] {
            type_in(session, cell, number);
            assert_close(uv(session, &front, EAST), before, 1e-3);
        }
        assert_eq!(acts(session).len(), 3);
        assert!(object == "bale" || acts(session)[0] == "Move east");
        session.run("editor.undo\neditor.undo\neditor.undo\ninput.key shift+u");
        assert!(session.pending().is_empty());
    }
}

#[test]
fn the_brush_card_dresses_by_slot_resizes_and_enters_the_tool() {
    let scratch = court();
    let session = &mut open(&scratch);
    session.run("face.material west +x,-x paint\neditor.select west");
    choose(session, "Faces in paint", "moss");
    assert_eq!(slots(session, "west"), "moss moss stone stone stone stone");
    choose(session, "Brush Material", "paint");
    assert_eq!(slots(session, "west"), ["paint"; 6].join(" "));
    let before = uv(session, "west +z", WEST);
    type_in(session, "Size Y", "3");
    assert_eq!(session.ask::<f32>("scene.volume west"), 6.0);
    assert_close(uv(session, "west +z", WEST), before, 1e-4);
    session.run("ui.click Edit Faces");
    assert_eq!(picked(session).len(), 6);
}

#[test]
fn the_verbs_do_the_same_and_say_what_is_wrong() {
    let scratch = court();
    let session = &mut open(&scratch);
    session.run("face.fit west +z 4 2\nface.flip west 4 v\nface.copy east +z,+x west +z");
    assert_close(uv(session, "east +z", Vec3::ZERO), vec2(4.0, 0.0), 1e-4);
    let seam = vec3(2.0, 0.5, 0.0);
    assert_close(
        uv(session, "east +x", seam),
        uv(session, "east +z", seam),
        1e-4,
    );
    session.run("face.reset west all\nface.reset east all");
    assert!(session.pending().is_empty());
    session.run("face.edge east +z 1 1.5 0\nface.material east 0 \"\"");
    assert_eq!(face(session, "east +z")["rotation"], -26.56505);
    assert_eq!(slots(session, "east"), "- stone stone stone stone stone");
    for (line, words) in [
        (
            "face.material west 6 stone",
            "`6` is no face; say all, 0 to 5",
        ),
        ("face.material west all oak", "no slot `oak`"),
        ("face.align west all 0 0 0 1", "scale cannot be 0"),
        ("face.copy west all east all", "name one face"),
        ("faces.fit", "Select faces"),
    ] {
        let done = scratch.script(format!("editor\n{line}"), &[]);
        assert!(
            done.status != 0 && format!("{done:?}").contains(words),
            "{done:?}"
        );
    }
}

#[test]
fn a_mirror_takes_textures_along_only_under_the_lock() {
    let scratch = court();
    let session = &mut open(&scratch);
    let before = uv(session, "east +z", EAST);
    session.run("editor.select east\neditor.mirrorX");
    assert_close(uv(session, "east +z", EAST.with_x(1.25)), before, 1e-4);
    session.run("editor.undo\nui.click Texture Lock\neditor.mirrorX");
    assert!(face(session, "east +y")["normal"][0].as_f64() < Some(0.0));
    assert_close(uv(session, "east +z", EAST), before, 1e-4);
}

#[test]
fn a_new_brush_wears_the_current_material_and_brings_its_slot() {
    let scratch = court();
    let session = &mut open(&scratch);
    session.run("input.key b");
    choose(session, "Current Material", "moss");
    session.run("editor.addWedgeBrush");
    let made = session.selection().remove(0);
    assert_eq!(face(session, &made)["material"], "moss");
    session.run("editor.undo\neditor.save\neditor.material paint\neditor.addWedgeBrush");
    assert_eq!(scratch.source(), COURT);
    let made = session.selection().remove(0);
    assert_eq!(face(session, &made)["material"], "paint");
}
