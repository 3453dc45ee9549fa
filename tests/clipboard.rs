//! Cut, Copy and Paste, within a map and between pallets.

use serde_json::{Value, json};

use crate::editing::{assert_filed, names, shed_with_a_lamp};
use crate::harness::{BALE, QUAY, Scratch, Session};

fn paste(session: &mut Session, text: &str) {
    session.run(&format!(
        "editor.copyText {}\ninput.key ctrl+v",
        json!(text)
    ));
}

/// A session in another pallet's map, whose slot `stone` wears a material of its own.
fn inn(scratch: &Scratch, dependencies: &[&str]) -> Session {
    let manifest = json!({ "id": "inn", "dependencies": dependencies });
    let map = json!({ "$type": "dh.map", "materials": { "stone": "materials/oak.dh-mat" }, "objects": [] });
    scratch.write("inn/pallet.dh", manifest.to_string());
    scratch.write("inn/materials/oak.dh-mat", r#"{ "$type": "dh.material" }"#);
    scratch.write("inn/maps/hall.dh-map", map.to_string());
    let mut session = Session::start(
        scratch,
        &scratch.path("inn/maps/hall.dh-map"),
        &["--keep-going"],
    );
    session.run("editor");
    session
}

fn copied(scratch: &Scratch, object: &str) -> String {
    scratch
        .edit()
        .ask(&format!("editor.select {object}\neditor.mapText"))
}

fn slot(session: &mut Session, object: &str) -> Value {
    session.field::<Value>(object, "components")[0]["material"].take()
}

#[test]
fn a_paste_lands_beside_the_active_object_and_a_cut_keeps_its_names() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select post\nui.click Edit\nui.click Copy");
    session.run("editor.select bale\nui.click Edit\nui.click Paste");
    assert_filed(&mut session, "post2", "cargo");
    session.run("editor.select bale\ninput.key ctrl+x\neditor.paste");
    assert_eq!(
        names(&mut session),
        "ground Cargo post2 post lamp start Bale lid"
    );
    assert_filed(&mut session, "lid", "Bale");
    assert_eq!(session.position("Bale"), BALE);
}

#[test]
fn the_clipboard_outlasts_the_map_and_a_missing_slot_comes_along() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write(
        "port/maps/pier.dh-map",
        r#"{ "$type": "dh.map", "objects": [] }"#,
    );
    let mut session = scratch.edit();
    session.run("editor.select cargo\ninput.key ctrl+c\neditor.open port:maps/pier");
    session.run("input.key ctrl+v\neditor.save\neditor.build");
    assert_eq!(names(&mut session), "Cargo Bale lid");
    let saved = std::fs::read_to_string(scratch.path("port/maps/pier.dh-map")).unwrap();
    assert!(
        saved.contains(r#""stone": "materials/stone.dh-mat""#),
        "{saved}"
    );
}

#[test]
fn a_slot_that_means_another_material_there_gets_a_name_of_its_own() {
    let scratch = Scratch::with_map(QUAY);
    let text = copied(&scratch, "bale");
    let mut session = inn(&scratch, &["port"]);
    paste(&mut session, &text);
    paste(&mut session, &text);
    assert_eq!(
        [slot(&mut session, "Bale"), slot(&mut session, "lid2")],
        ["stone2"; 2]
    );
    session.run("editor.save");
    let checked = scratch.command(&["check", "inn"]);
    assert!(
        checked.status == 0 && !checked.said.contains("warning"),
        "{checked:?}"
    );
}

#[test]
fn a_pallet_that_is_no_dependency_is_named() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = inn(&scratch, &[]);
    paste(&mut session, &copied(&scratch, "post"));
    assert_eq!(slot(&mut session, "post"), "stone");
    assert!(
        session
            .said()
            .contains(r#"needs "port" among the dependencies of "inn""#)
    );

    let scratch = shed_with_a_lamp();
    let text = copied(&scratch, "world");
    let mut session = inn(&scratch, &[]);
    paste(&mut session, &text);
    assert!(session.pending().is_empty() && session.said().contains("Nothing was pasted: port:"));
    let mut session = inn(&scratch, &["port"]);
    paste(&mut session, &text);
    assert_filed(&mut session, "lamp", "sign");
}

#[test]
fn records_copied_out_of_a_source_paste_as_they_are_written() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let lines: Vec<&str> = QUAY.lines().skip(8).take(4).collect();
    paste(
        &mut session,
        &format!("\u{feff}{} // end", lines.join("\r\n")),
    );
    assert_filed(&mut session, "lid2", "Bale2");
    assert_eq!(slot(&mut session, "lid2"), "stone");
}

#[test]
fn text_that_is_no_map_says_so() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--keep-going"]);
    let deep = format!(r#"{{ "$type": "object", "name": {}"#, "[".repeat(10_000));
    for (text, words) in [
        ("", "holds no text"),
        ("Dear Anne,", "is not a map"),
        (&QUAY[..400], "is not a map: clipboard("),
        (&deep, "is not a map: clipboard(1"),
        (r#"{ "$type": "dh.material" }"#, "unknown type of record"),
        (r#"{ "$type": "dh.map" }"#, "has no objects"),
    ] {
        let before = session.said().len();
        paste(&mut session, text);
        assert!(
            session.said()[before..].contains(words),
            "{words}: {}",
            session.said()
        );
        assert!(session.pending().is_empty());
    }
}

#[test]
fn what_is_cut_comes_back_as_itself_once_and_outside_wires_find_it() {
    let wired = r#"{ "$type": "object", "id": "dawn", "components": [{ "$type": "dh.timer" }, { "$type": "dh.wiring",
      "connections": [{ "output": "onTimer", "actions": [{ "target": "lamp", "input": "turnOff" }] }] }] },
    { "$type": "folder""#;
    let scratch = Scratch::with_map(&QUAY.replace(r#"{ "$type": "folder""#, wired));
    let mut session = scratch.edit();
    session.run("editor.select lamp\neditor.cut\neditor.select bale\neditor.paste");
    assert_eq!(session.selection(), ["lamp"]);
    assert_eq!(session.field::<String>("lamp", "parent"), "cargo");
    session.run("editor.undo\neditor.redo\neditor.paste");
    assert_ne!(session.selection(), ["lamp"]);
    session.run("editor.save\neditor.build\nlogic.fire dawn onTimer\nwait 0.1");
    assert_eq!(session.ask::<Value>("logic.get lamp")["on"], false);
    assert_eq!(scratch.source().matches(r#""id": "lamp""#).count(), 1);
    assert_eq!(scratch.play().field::<String>("lamp", "parent"), "cargo");
}
