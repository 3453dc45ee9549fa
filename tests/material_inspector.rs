//! The material inspector and the barcode picker, through real input.

use glam::{vec2, vec3};

use crate::harness::{QUAY, Scratch, Session};
use crate::inspector::{all, enter, press};

const BASE: &str =
    r#"{ "$type": "dh.material", "roughness": 0.8, "textures": { "normal": "skies/noon.hdr" } }"#;
const STONE: &str = r#"{
  "$type": "dh.material",
  "inherits": "materials/base.dh-mat", // the house style
  "metallic": 0.25,
}
"#;
const PICTURE: &[u8] =
    b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81";

fn workshop() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/materials/base.dh-mat", BASE);
    scratch.write("port/materials/stone.dh-mat", STONE);
    scratch.write("port/skies/noon.hdr", PICTURE);
    scratch
}

/// The editor with every card of a material in sight.
fn inspect(scratch: &Scratch, material: &str) -> Session {
    let mut session = scratch.edit_with(&["--size", "1280x3200"]);
    session.run(&format!("editor.inspect {material}\nwait 0.6"));
    session
}

#[track_caller]
fn value(session: &mut Session, role: &str, label: &str) -> String {
    let found = all(session, role, label).into_iter().next();
    found.unwrap_or_else(|| panic!("no {role} {label}")).value
}

#[track_caller]
fn number(session: &mut Session, label: &str) -> f32 {
    value(session, "textInput", label).parse().unwrap()
}

#[track_caller]
fn row_menu(session: &mut Session, row: &str, item: &str) {
    let label = all(session, "label", row)[0].centre();
    session.point(label);
    session.run("input.down right\ninput.up right\nwait 0.3");
    press(session, &[item]);
}

fn says(session: &mut Session, words: &str) -> bool {
    session.widgets().iter().any(|it| it.label.contains(words))
}

#[test]
fn a_row_says_who_states_it_and_whether_that_is_saved() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    assert_eq!(number(session, "Roughness"), 0.8);
    assert_eq!(value(session, "label", "Metallic"), "overrides");
    assert_eq!(value(session, "label", "Roughness"), "");
    assert!(session.shows("Friction Default") && !session.shows("Roughness Default"));

    enter(session, "Roughness", "0.3");
    enter(session, "Metallic", "1");
    assert_eq!(value(session, "label", "Roughness"), "changed");
    assert_eq!(value(session, "label", "Metallic"), "overrides, changed");
    enter(session, "Roughness", "0.8");
    assert_eq!(value(session, "label", "Roughness"), "");
    row_menu(session, "Metallic", "Discard Metallic");
    assert_eq!(number(session, "Metallic"), 0.25);
    row_menu(session, "Metallic", "Reset Metallic");
    assert!(session.shows("Metallic Default"));

    press(session, &["Revert"]);
    assert_eq!(number(session, "Metallic"), 0.25);
    session.run("editor.undo\nwait 0.1");
    assert_eq!(number(session, "Metallic"), 0.0);
    assert!(!session.shows("Surface Overrides"));
    press(session, &["Surface"]);
    assert!(session.shows("Surface Overrides"));
}

#[test]
fn a_hover_is_no_edit_and_a_scrub_is_one() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    let track = session.widget("Roughness Track").centre();
    session.point(track);
    session.run("wait 0.3");
    assert_eq!(number(session, "Roughness"), 0.8);
    assert!(!session.widget("Revert").enabled);
    session.drag(track, track - vec2(200.0, 0.0));
    session.run("wait 0.1");
    assert_eq!(number(session, "Roughness"), 0.0);
    session.run("editor.undo\nwait 0.1");
    assert_eq!(number(session, "Roughness"), 0.8);
    assert!(!session.widget("Revert").enabled);
}

#[test]
fn a_selection_lets_a_material_go_unless_it_is_locked() {
    let scratch = workshop();
    let session = &mut scratch.edit();
    session.run("editor.select bale\neditor.inspect materials/stone\nwait 0.3");
    assert!(session.shows("Roughness Track"));
    assert_eq!(session.selection(), ["bale"]);
    let on_post = session.pixel(vec3(-3.0, 1.0, -2.0));
    session.click(on_post);
    session.run("wait 0.6");
    assert!(!session.shows("Roughness Track"));
    session.run("editor.undo\nwait 0.3");
    press(session, &["Lock Inspector"]);
    session.run("editor.select lid\nwait 0.3");
    assert!(session.shows("Roughness Track"));
}

#[test]
fn what_is_typed_goes_to_the_material_that_it_was_typed_for() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    press(session, &["Metallic"]);
    session.run("input.key ctrl+a\ninput.text 0.6\neditor.inspect materials/base\nwait 0.3");
    assert_eq!(number(session, "Metallic"), 0.0);
    session.run("editor.inspect materials/stone\nwait 0.3");
    assert_eq!(number(session, "Metallic"), 0.6);
}

#[test]
fn a_material_that_the_session_lacks_is_brought_in_or_explained() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    assert!(!says(session, "Not worn"));
    scratch.write(
        "port/materials/new.dh-mat",
        r#"{ "$type": "dh.material", "metallic": 0.5 }"#,
    );
    session.run("editor.inspect materials/new\nwait 0.3");
    assert!(says(session, "Not worn by anything in"));
    assert_eq!(number(session, "Metallic"), 0.5);
    session.run("editor.inspect elsewhere:materials/oak\nwait 0.3");
    assert!(says(session, "Cannot be loaded: ") && !session.shows("Revert"));
    assert!(session.pending().is_empty());
}

#[test]
fn water_has_a_card_and_parallax_needs_a_height() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    assert!(!session.shows("Clarity") && says(session, "Needs a height texture"));
    assert!(!session.widget("Height Scale Track").enabled);
    press(
        session,
        &["Height", "port:skies/noon.hdr", "Water", "Preset", "Ocean"],
    );
    assert!(session.widget("Height Scale Track").enabled);
    assert_eq!(number(session, "Density"), 1025.0);
    assert!(session.shows("Density Default"));

    enter(session, "Depth", "3");
    press(session, &["Water Menu", "Copy Water", "Revert"]);
    assert!(!session.shows("Clarity"));
    press(session, &["Water", "Water Menu", "Paste Water"]);
    assert_eq!(number(session, "Depth"), 3.0);
    assert!(session.shows("Density Default") && number(session, "Density") == 1025.0);
}

#[test]
fn decals_are_added_moved_and_removed_a_step_at_a_time() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    let turns = |session: &mut Session| -> Vec<String> {
        let cells = all(session, "textInput", "Rotation").into_iter();
        cells.map(|it| it.value).collect()
    };
    press(session, &["UV", "Add Decal"]);
    enter(session, "Rotation", "45");
    press(session, &["Add Decal", "Move Decal 1 Down"]);
    assert_eq!(turns(session), ["0", "45"]);
    session.run("editor.undo\nwait 0.1");
    assert_eq!(turns(session), ["45", "0"]);
    press(session, &["Add Decal", "Add Decal"]);
    assert!(!session.widget("Add Decal").enabled);
    press(session, &["Remove Decal 1"; 4]);
    assert!(says(session, "No decals") && !session.widget("Revert").enabled);
}

#[test]
fn a_texture_can_have_a_mapping_of_its_own() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    session.run("material.set materials/stone uvRotation 30");
    press(session, &["Normal UV"]);
    let turns = all(session, "textInput", "Rotation");
    assert!(turns.len() == 2 && turns.iter().all(|it| it.value == "30"));
    press(session, &["Normal UV"]);
    assert_eq!(all(session, "textInput", "Rotation").len(), 1);
}

#[test]
fn a_picker_takes_only_its_own_kinds() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    press(session, &["Base Color"]);
    assert!(session.shows("port:skies/noon.hdr") && !session.shows("port:materials/base.dh-mat"));
    session.run("input.key escape\nwait 0.3");

    let target = session.widget("Base Color").centre();
    for (picture, want) in [("base", "None"), ("noon", "port:skies/noon.hdr")] {
        let handle = all(session, "image", picture)[0].centre();
        session.drag(handle, target);
        session.run("wait 0.6");
        assert_eq!(value(session, "comboBox", "Base Color"), want);
    }

    press(session, &["Clear Base Color", "Edit Base Color"]);
    session.run("input.text materials/base.dh-mat\ninput.key enter\nwait 0.3");
    assert!(says(session, "Base Color takes a texture"));
    enter(session, "Base Color", "skies/noon.hdr");
    press(session, &["Done with Base Color"]);
    assert_eq!(
        value(session, "comboBox", "Base Color"),
        "port:skies/noon.hdr"
    );
}

#[test]
fn a_barcode_that_no_pallet_holds_is_missing() {
    let scratch = workshop();
    let session = &mut inspect(&scratch, "materials/stone");
    assert!(session.widget("Show Inherits in Browser").enabled && !says(session, "Missing"));
    let session = &mut scratch.edit_with(&["--size", "1280x3200"]);
    std::fs::remove_file(scratch.path("port/skies/noon.hdr")).unwrap();
    session.run("editor.inspect materials/stone\nwait 0.6");
    assert!(says(session, "Missing: no pallet here holds it"));
    assert!(!session.widget("Show Normal in Browser").enabled);
}

#[test]
fn a_declared_field_says_which_kinds_its_picker_offers() {
    let scratch = workshop();
    let declare = |kind: &str, takes: &str| {
        let field = format!(r#""finish": {{ "type": "{kind}", "takes": ["{takes}"] }}"#);
        let component = format!(r#""port.crane": {{ "fields": {{ {field} }} }}"#);
        let pallet = format!(r#"{{ "id": "port", "components": {{ {component} }} }}"#);
        scratch.write("port/pallet.dh", pallet);
    };
    scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("dh.spawnPoint", "port.crane"),
    );
    for (kind, takes, why) in [
        ("text", "model", "is for an asset"),
        ("asset", "tune", "one of map"),
    ] {
        declare(kind, takes);
        let said = scratch.script("echo up", &[]).said;
        assert!(said.contains(why), "{said}");
    }
    declare("asset", "material");
    let session = &mut crate::inspector::inspect(&scratch, "editor.select start\nwait 0.6");
    press(session, &["Finish"]);
    assert!(!session.shows("port:skies/noon.hdr"));
    press(session, &["port:materials/base.dh-mat"]);
    assert_eq!(session.pending(), ["start"]);
    assert_eq!(
        value(session, "comboBox", "Finish"),
        "port:materials/base.dh-mat"
    );
}

#[test]
fn one_field_is_saved_alone_and_the_foot_saves_the_rest() {
    let scratch = workshop();
    let file = || std::fs::read_to_string(scratch.path("port/materials/stone.dh-mat")).unwrap();
    let session = &mut inspect(&scratch, "materials/stone");
    enter(session, "Metallic", "0.5");
    enter(session, "Friction", "2");
    row_menu(session, "Metallic", "Save Metallic");
    assert_eq!(file(), STONE.replace("0.25", "0.5"));
    assert_eq!(value(session, "label", "Friction"), "changed");
    press(session, &["Save"]);
    assert!(file().contains(r#""friction": 2"#));
    assert_eq!(value(session, "label", "Friction"), "overrides");
}

#[test]
fn an_inherited_texture_is_cleared_saved_and_inherited_again() {
    let scratch = workshop();
    let file = || std::fs::read_to_string(scratch.path("port/materials/stone.dh-mat")).unwrap();
    let session = &mut inspect(&scratch, "materials/stone");
    press(session, &["Clear Normal"]);
    assert_eq!(value(session, "comboBox", "Normal"), "None");
    session.run("material.save materials/stone");
    assert!(file().contains(r#""normal": """#), "{}", file());
    assert_eq!(scratch.command(&["check", "port"]).status, 0);

    let session = &mut inspect(&scratch, "materials/stone");
    assert_eq!(value(session, "comboBox", "Normal"), "None");
    row_menu(session, "Normal", "Inherit Normal");
    assert_eq!(value(session, "comboBox", "Normal"), "port:skies/noon.hdr");
    session.run(r#"material.set materials/stone textures.normal """#);
    assert_eq!(value(session, "comboBox", "Normal"), "None");
}
