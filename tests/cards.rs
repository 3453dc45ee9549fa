//! The Inspector's generated cards, through real input.

use glam::{Vec2, Vec3, vec2, vec3};
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session, assert_near};

const MANIFEST: &str = r#"{ "id": "port", "components": { "port.crane": { "fields": {
  "reach": { "type": "number", "min": 0, "max": 40, "default": 12, "unit": "m" },
  "crew": { "type": "integer", "min": 1 },
  "powered": { "type": "bool" },
  "owner": { "type": "text" },
  "state": { "type": "choice", "options": ["idle", "busy"] },
  "speed": { "type": "number", "when": { "state": "busy" } },
  "finish": { "type": "asset" },
  "hook": { "type": "slot" },
  "target": { "type": "object" },
  "motor": { "type": "group", "fields": { "power": { "type": "number", "default": 5 } } },
  "stops": { "type": "list", "of": { "type": "group", "fields": {
    "wait": { "type": "number", "default": 2 }, "at": { "type": "vector" } } } },
} } } }"#;

const RECORDS: &str = r#"
{ "$type": "object", "id": "crane", "components": [{ "$type": "port.crane" }] },
{ "$type": "object", "id": "torch", "components": [{ "$type": "dh.light", "intensity": 3 }, { "$type": "other.smoke", "rate": 4 }] },
"#;

fn port() -> Scratch {
    let map = QUAY.replace("\"objects\": [", &format!("\"objects\": [{RECORDS}"));
    let scratch = Scratch::with_map(&map);
    scratch.write("port/pallet.dh", MANIFEST);
    scratch
}

/// The editor with every card of `objects` in sight.
fn inspect(scratch: &Scratch, objects: &str) -> Session {
    let mut session = scratch.edit_with(&["--size", "1280x1200"]);
    session.run(&format!("editor.select {objects}"));
    session
}

fn component(session: &mut Session, object: &str, kind: &str) -> Value {
    let components: Vec<Value> = session.field(object, "components");
    (components.into_iter().find(|it| it["$type"] == kind)).unwrap_or_default()
}

fn intensity(session: &mut Session, object: &str) -> f64 {
    (component(session, object, "dh.light")["intensity"].as_f64()).unwrap()
}

#[track_caller]
fn press(session: &mut Session, labels: &[&str]) {
    for label in labels {
        let centre = session.widget(label).centre();
        session.click(centre);
        session.run("wait 0.6");
    }
}

#[track_caller]
fn enter(session: &mut Session, label: &str, text: &str) {
    press(session, &[label]);
    session.run(&format!("input.text {text}\ninput.key enter"));
}

fn label_of(session: &mut Session, row: &str) -> Vec2 {
    let mut widgets = session.widgets().into_iter();
    (widgets
        .rfind(|it| it.label == row && it.role == "label")
        .unwrap())
    .centre()
}

fn row_menu(session: &mut Session, row: &str, item: &str) {
    let name = label_of(session, row);
    session.point(name);
    session.run("input.down right\ninput.up right\nwait 0.2");
    press(session, &[item]);
}

#[test]
fn every_type_of_a_declared_field_is_edited_and_saved() {
    let scratch = port();
    let session = &mut inspect(&scratch, "crane");
    assert!(session.shows("Reach (m)") && !session.shows("Speed"));
    press(
        session,
        &["Powered", "Busy", "Hook", "stone", "Add to Stops"],
    );
    for (label, text) in [
        ("Reach", "99"),
        ("Crew", "2.6"),
        ("Owner", "Zoë"),
        ("Speed", "1,5"),
        ("Finish", "materials/stone.dh-mat"),
        ("Target", "Bale"),
        ("Power", "8"),
        ("At Y", "4"),
        ("Speed", "fast"),
        ("Target", "nobody"),
    ] {
        enter(session, label, text);
    }
    session.run("editor.save");
    let want = json!({
        "$type": "port.crane", "reach": 40, "crew": 3, "powered": true, "owner": "Zoë",
        "state": "busy", "speed": 1.5, "finish": "port:materials/stone.dh-mat", "hook": "stone",
        "target": "bale", "motor": { "power": 8 }, "stops": [{ "wait": 2, "at": [0, 4, 0] }],
    });
    assert_eq!(component(&mut scratch.edit(), "crane", "port.crane"), want);
    assert!(!scratch.source().contains("wait"));
    press(session, &["Remove Stops 1"]);
    assert_eq!(
        component(session, "crane", "port.crane")["stops"],
        json!([])
    );
    press(session, &["Select it"]);
    assert_eq!(session.selection(), ["bale"]);
}

#[test]
fn a_condition_that_names_nothing_is_an_error_at_its_line() {
    let scratch = port();
    scratch.write(
        "port/pallet.dh",
        MANIFEST.replace("{ \"state\": \"busy", "{ \"stat\": \"busy"),
    );
    let done = scratch.command(&["check", "port"]);
    let said = done.said + &done.out;
    assert!(done.status != 0 && said.contains("pallet.dh(7,"), "{said}");
}

#[test]
fn a_light_shows_the_rows_of_its_kind() {
    let scratch = port();
    let session = &mut inspect(&scratch, "lamp");
    for (kind, range, cone) in [
        ("point", true, false),
        ("spot", true, true),
        ("directional", false, false),
    ] {
        session.run(&format!("scene.set lamp dh.light light {kind}"));
        assert_eq!(
            (session.shows("Range"), session.shows("Outer")),
            (range, cone)
        );
    }
    enter(session, "Color Hex", "FF8000");
    assert_eq!(
        component(session, "lamp", "dh.light")["color"],
        json!([1, 0.502, 0])
    );
}

#[test]
fn a_value_that_is_chosen_and_taken_back_leaves_nothing_pending() {
    let scratch = port();
    let session = &mut inspect(&scratch, "lamp");
    press(session, &["Unity"]);
    assert_eq!(component(session, "lamp", "dh.light")["falloff"], "unity");
    press(session, &["Physical"]);
    for (label, there, back) in [("Range", "5", "20"), ("Intensity", "10", "20")] {
        enter(session, label, there);
        enter(session, label, back);
    }
    session.run("editor.select post");
    press(
        session,
        &[
            "State",
            "Off",
            "State",
            "Solid",
            "Renderer Enabled",
            "Renderer Enabled",
        ],
    );
    session.run("editor.mapSettings");
    press(session, &["Fog Enabled", "Fog Enabled"]);
    enter(session, "Density", "1");
    enter(session, "Density", "0.02");
    assert_eq!(session.pending(), [""; 0]);
    let before = scratch.source();
    session.run("editor.save");
    assert_eq!(scratch.source(), before);
}

#[test]
fn a_cameras_near_and_far_cut_its_picture() {
    let eye = r#""objects": [{ "$type": "object", "id": "eye", "position": [8, 5, 8],
        "rotation": [-90, 0, 0], "components": [{ "$type": "dh.camera" }] },"#;
    let scratch = Scratch::with_map(&QUAY.replace("\"objects\": [", eye));
    let session = &mut inspect(&scratch, "eye");
    let mut middle = |near: &str, far: &str| {
        enter(session, "Near", near);
        enter(session, "Far", far);
        session.run("editor.save");
        let line = "render port/maps/quay.dh-map --out eye.png --size 16x16";
        let done = scratch.command(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(done.status, 0, "{done:?}");
        let picture = image::open(scratch.path("eye.png")).unwrap().into_rgb8();
        Vec3::from(picture.get_pixel(8, 8).0.map(f32::from))
    };
    let (ground, beyond) = (middle("4.9", "5.1"), middle("0", "4.9"));
    assert!(ground.distance(beyond) > 20.0, "{ground} {beyond}");
    assert_near(middle("6.1", "0"), beyond, 2.0);
}

#[test]
fn one_edit_reaches_a_mixed_selection_axis_by_axis_and_is_one_entry() {
    let scratch = port();
    let session = &mut inspect(&scratch, "bale ground");
    assert_eq!(session.widget("Size X").value, "—");
    assert_eq!(session.widget("Size Y").value, "1");
    enter(session, "Size Z", "7");
    press(session, &["State", "Off"]);
    assert_eq!(component(session, "ground", "dh.collider")["state"], "off");
    assert_eq!(
        component(session, "bale", "dh.box")["size"],
        json!([1, 1, 7])
    );
    assert_eq!(
        component(session, "ground", "dh.box")["size"],
        json!([30, 1, 7])
    );
    session.run("editor.undo\neditor.undo");
    assert!(session.pending().is_empty());
    session.run("editor.select bale lamp");
    assert!(!session.shows("Size X") && !session.shows("Intensity"));
}

#[test]
fn a_scrub_is_live_and_one_entry_and_escape_puts_each_member_back() {
    let scratch = port();
    let session = &mut inspect(&scratch, "torch lamp");
    let name = label_of(session, "Intensity");
    session.pull("left", name, name + vec2(60.0, 0.0));
    assert!(intensity(session, "torch") > 20.0);
    session.run("input.key escape\ninput.up left");
    assert_eq!(
        (intensity(session, "torch"), intensity(session, "lamp")),
        (3.0, 20.0)
    );
    session.drag(name, name + vec2(60.0, 0.0));
    assert_eq!(session.pending().len(), 2);
    session.run("editor.undo");
    assert!(session.pending().is_empty());
    assert_eq!(session.selection().len(), 2);
}

#[test]
fn a_value_that_is_clicked_away_goes_to_the_objects_that_it_was_typed_for() {
    let scratch = port();
    let session = &mut inspect(&scratch, "lamp");
    press(session, &["Intensity"]);
    session.run("input.text 77");
    press(session, &["torch"]);
    assert_eq!(session.selection(), ["torch"]);
    assert_eq!(
        (intensity(session, "torch"), intensity(session, "lamp")),
        (3.0, 77.0)
    );
}

#[test]
fn a_card_is_copied_pasted_saved_and_reverted() {
    let scratch = port();
    let session = &mut inspect(&scratch, "lamp");
    press(session, &["Light Menu", "Paste Light"]);
    assert!(session.said().contains("The clipboard holds no Light"));
    session.run("scene.set lamp dh.light range 4");
    press(session, &["Light Menu", "Copy Light"]);
    press(session, &["Light Menu", "Revert Light"]);
    assert!(session.pending().is_empty());
    session.run("editor.select torch\nscene.rename torch Brand");
    press(
        session,
        &["Light Menu", "Paste Light", "Light Menu", "Save Light"],
    );
    let pasted = r#""intensity": 20, "range": 4 }, { "$type": "other.smoke", "rate": 4 }"#;
    assert!(scratch.source().contains(pasted), "{}", scratch.source());
    assert!(!scratch.source().contains("Brand"));
    assert!(session.shows("other.smoke") && session.shows("rate"));
}

#[test]
fn one_row_of_several_objects_saves_alone_and_resets() {
    let scratch = port();
    let session = &mut inspect(&scratch, "torch lamp");
    enter(session, "Intensity", "6");
    enter(session, "Range", "9");
    row_menu(session, "Intensity", "Save Intensity");
    assert_eq!(scratch.source().matches("\"intensity\": 6 }").count(), 2);
    row_menu(session, "Range (m)", "Discard Range");
    assert!(session.pending().is_empty());
    row_menu(session, "Intensity", "Reset Intensity");
    assert_eq!(intensity(session, "torch"), 10.0);
}

#[test]
fn escape_shuts_add_component_and_keeps_the_selection() {
    let scratch = port();
    let session = &mut inspect(&scratch, "post");
    for typing in ["wait 0.1", "input.text lig", "input.text 3"] {
        press(session, &["Add Component"]);
        session.run(typing);
        assert!(session.shows("Search components"));
        session.run("input.key escape");
        assert!(!session.shows("Search components"), "{typing}");
        assert_eq!(session.selection(), ["post"]);
    }
    assert!(session.pending().is_empty());
}

#[test]
fn a_component_is_found_added_to_those_that_lack_it_and_removed() {
    let scratch = port();
    let session = &mut inspect(&scratch, "post lamp");
    press(session, &["Add Component"]);
    session.run("input.text LIG\ninput.key enter");
    assert_eq!(
        (intensity(session, "post"), intensity(session, "lamp")),
        (10.0, 20.0)
    );
    press(session, &["Light Menu", "Remove Component"]);
    assert_eq!(component(session, "lamp", "dh.light"), Value::Null);
    assert_eq!(session.pending(), ["lamp"]);
}

#[test]
fn an_override_shows_its_ghost_and_a_way_back() {
    let scratch = port();
    scratch.write("port/maps/base.dh-map", scratch.source());
    let child = r#"{ "$type": "dh.map", "inherits": "maps/base", "objects": [] }"#;
    scratch.write("port/maps/quay.dh-map", child);
    let session = &mut inspect(&scratch, "lamp");
    let before = session.widget("Intensity").rect;
    enter(session, "Intensity", "5");
    assert!(session.shows("inherits 20"));
    assert_eq!(session.widget("Intensity").rect, before);
    press(session, &["Intensity inherits 20"]);
    assert!(session.pending().is_empty());
    enter(session, "Range", "5");
    press(session, &["Light Menu", "Revert to Inherited"]);
    assert!(session.pending().is_empty());
    press(
        session,
        &["Light Menu", "Remove Component", "Add Component"],
    );
    session.run("input.text light");
    press(session, &["Light"]);
    assert_eq!(intensity(session, "lamp"), 20.0);
    assert!(session.pending().is_empty());
}

#[test]
fn a_cameras_foot_button_stands_it_where_the_view_is() {
    let scratch = port();
    let session = &mut inspect(&scratch, "start");
    session.run("scene.put start dh.camera {}");
    press(session, &["Match Viewport"]);
    assert_near(session.position("start"), vec3(4.0, 4.0, 7.0), 0.001);
    assert!(session.field::<Vec3>("start", "rotation").x < -10.0);
    session.run("scene.put post dh.camera {}\neditor.select start post");
    assert!(!session.widget("Match Viewport").enabled);
}

#[test]
fn folds_and_measures_are_preferences() {
    let scratch = port();
    let session = &mut inspect(&scratch, "crane");
    press(session, &["Motor"]);
    assert!(!session.shows("Power"));
    let folded: String = session.ask("get client.editor.inspectorFolded");
    assert_eq!(folded, "port.crane/motor");
    let before = session.widget("Reach").rect;
    session.run(
        "set client.editor.inspectorControlHeight 30\nset client.editor.inspectorLabelFraction 0.9",
    );
    let after = session.widget("Reach").rect;
    assert_eq!((before.w, after.w), (20.0, 30.0));
    // The ceiling of a half wins.
    assert!(
        (after.z / before.z - 0.5 / 0.6).abs() < 0.02,
        "{before} {after}"
    );
}
