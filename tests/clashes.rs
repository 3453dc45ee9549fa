//! Saving a map whose source somebody else has changed meanwhile.

use std::fs;

use glam::Vec3;

use crate::harness::{QUAY, Scratch, Session, imported_shed};

const BALE: &str = "[2,  0.5,  -1]";
const POST: &str = "[-3, 1, -2]";
const QUESTION: &str = "quay.dh-map has changed on disk";
const MERGED: &str = "kept the changes made outside";

fn without_post(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.contains("\"post\""));
    lines.map(|line| format!("{line}\n")).collect()
}

/// The editor after `edits`, and a Save that finds `theirs` on disk.
fn clashing(edits: &str, theirs: &str) -> (Scratch, Session) {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run(edits);
    fs::write(scratch.map(), theirs).unwrap();
    session.run("input.key ctrl+s");
    assert!(session.shows(QUESTION));
    assert_eq!(scratch.source(), theirs);
    (scratch, session)
}

/// Both have moved the bale, and you have also moved the post.
fn moved_twice() -> (Scratch, Session) {
    let edits = "scene.transform bale 5 5 5\nscene.transform post 1 1 1";
    clashing(edits, &QUAY.replace(BALE, "[7,  7,  7]"))
}

fn toasts(session: &mut Session, words: &str) -> bool {
    let widgets = session.widgets();
    widgets.iter().any(|widget| widget.label.contains(words))
}

#[test]
fn an_outside_change_to_something_else_is_kept_and_said() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.transform bale 3 3 3\neditor.save\nscene.transform bale 4 4 4\neditor.save");
    fs::write(scratch.map(), scratch.source() + "// built\n").unwrap();
    session.run("editor.build\nscene.transform bale 5 5 5\neditor.save");
    assert!(toasts(&mut session, "saved 1 object") && !toasts(&mut session, MERGED));

    let theirs = scratch.source().replace(POST, "[-9, 1, -2]");
    fs::write(scratch.map(), &theirs).unwrap();
    session.run("scene.transform bale 6 6 6\neditor.save");
    assert_eq!(
        scratch.source(),
        theirs.replace("[5,  5,  5]", "[6,  6,  6]")
    );
    assert!(toasts(&mut session, MERGED) && session.shows("Saved, not built"));
}

#[test]
fn a_script_is_refused_with_the_line_of_each_clash() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--keep-going"]);
    session.run("scene.transform bale 5 5 5\nscene.set lamp dh.light intensity 5");
    let theirs = QUAY.replace(BALE, "[7, 7, 7]").replace("\": 20", "\":\n30");
    let theirs = theirs.replace(
        "\"components\": [{ \"$type\": \"dh.light\"",
        "\n\"components\": [{ \"$type\": \"dh.light\"",
    );
    fs::write(scratch.map(), &theirs).unwrap();
    session.run("editor.save");
    let said = session.said();
    for (place, what) in [
        ("quay.dh-map(11)", "position of \"bale\""),
        ("quay.dh-map(15)", "intensity of \"lamp\""),
    ] {
        assert!(
            said.lines()
                .any(|line| line.contains(place) && line.contains(what)),
            "{said}"
        );
    }
    assert!(!session.shows(QUESTION));
    assert_eq!((scratch.source(), session.pending().len()), (theirs, 2));
}

#[test]
fn cancel_changes_nothing() {
    let (scratch, mut session) = moved_twice();
    let theirs = scratch.source();
    session.run("ui.click Cancel");
    assert!(!session.shows(QUESTION));
    assert_eq!((scratch.source(), session.pending().len()), (theirs, 2));
    assert_eq!(session.position("bale"), Vec3::splat(5.0));
}

#[test]
fn reload_takes_the_file_and_names_what_it_drops() {
    let (scratch, mut session) = moved_twice();
    let theirs = scratch.source();
    assert!(toasts(&mut session, "drops your 2 unsaved edits"));
    session.run("ui.click Reload");
    assert!(toasts(
        &mut session,
        "dropped your unsaved edits to Bale, post"
    ));
    assert_eq!(
        (session.position("Bale").x, session.position("post").x),
        (7.0, -3.0)
    );
    assert_eq!((scratch.source(), session.pending().len()), (theirs, 0));
}

#[test]
fn compare_shows_three_versions_and_saves_the_chosen_one() {
    for (choice, kept) in [("Mine", 5.0), ("Theirs", 7.0)] {
        let (scratch, mut session) = moved_twice();
        session.run("ui.click Compare");
        for cell in ["Bale", "position", "[2, 0.5, -1]", "[7, 7, 7]", "[5, 5, 5]"] {
            assert!(session.shows(cell), "{cell}");
        }
        session.run(&format!("ui.click {choice}\nui.click Save"));
        let wanted = QUAY.replace(BALE, &format!("[{kept},  {kept},  {kept}]"));
        assert_eq!(scratch.source(), wanted.replace(POST, "[1, 1, 1]"));
        assert_eq!(
            (session.position("bale").x, session.position("post").x),
            (kept, 1.0)
        );
        assert!(session.pending().is_empty());
    }
}

#[test]
fn every_kind_of_clash_can_go_either_way() {
    let light = r#"{ "$type": "dh.light", "intensity": 20 }"#;
    let sky = r#""version": 1, "lighting": { "sky": { "intensity": 3 } },"#;
    let cases = [
        (
            "scene.transform post 1 1 1",
            without_post(QUAY),
            "[1, 1, 1], \"",
            "scene.list",
        ),
        (
            "scene.delete post",
            QUAY.replace(POST, "[9, 9, 9]"),
            "",
            "scene.list",
        ),
        (
            "scene.set lamp dh.light intensity 55",
            QUAY.replace(light, ""),
            "55",
            "scene.get lamp",
        ),
        (
            "map.set lighting.sky.intensity 2.5",
            QUAY.replace("\"version\": 1,", sky),
            "2.5",
            "scene.list",
        ),
    ];
    for (edit, theirs, mine, query) in cases {
        for button in ["Keep All Mine", "Take All Theirs"] {
            let (scratch, mut session) = clashing(edit, &theirs);
            session.run(&format!(
                "ui.click Compare\nui.click \"{button}\"\nui.click Save"
            ));
            let saved = scratch.source();
            match button {
                "Take All Theirs" => assert_eq!(saved, theirs),
                _ => assert!(saved != theirs && saved.contains(mine), "{edit}: {saved}"),
            }
            assert!(
                !session.shows("Unsaved edits") && !session.shows(QUESTION),
                "{edit}"
            );
            let reopened: serde_json::Value = scratch.edit().ask(query);
            let live: serde_json::Value = session.ask(query);
            let sorted = |value: serde_json::Value| {
                let rows = value.as_array().cloned().unwrap_or(vec![value]);
                let mut rows: Vec<_> = rows.iter().map(ToString::to_string).collect();
                rows.sort();
                rows
            };
            assert_eq!(sorted(live), sorted(reopened), "{edit}, {button}");
        }
    }
}

#[test]
fn a_part_clashes_like_a_record() {
    for (choice, kept) in [("Mine", 5.0), ("Theirs", 7.0)] {
        let scratch = imported_shed();
        let mut session = scratch.edit_with(&["--ask"]);
        session.run("scene.transform wall 5 0 0");
        assert_eq!(
            scratch
                .script("scene.transform wall 7 0 0\neditor.save", &[])
                .status,
            0
        );
        session.run("editor.save\nui.click Compare");
        assert!(session.shows("world/shed/wall") && session.shows("[7, 0, 0]"));
        session.run(&format!("ui.click {choice}\nui.click Save"));
        assert_eq!(
            (session.position("wall").x, session.pending().len()),
            (kept, 0)
        );
        assert_eq!(scratch.edit().position("wall").x, kept);
    }
}

#[test]
fn a_change_made_while_comparing_is_asked_about_again() {
    let (scratch, mut session) = moved_twice();
    session.run("ui.click Compare");
    let newer = QUAY.replace(BALE, "[8, 8, 8]");
    fs::write(scratch.map(), &newer).unwrap();
    session.run("ui.click Save\nui.click Compare");
    assert!(session.shows("[8, 8, 8]") && session.shows("[2, 0.5, -1]"));
    assert_eq!(scratch.source(), newer);
}

#[test]
fn a_build_in_between_does_not_hide_a_clash() {
    let moved = QUAY.replace(POST, "[9, 9, 9]");
    for (edit, theirs) in [
        ("scene.transform post 1 1 1", &moved),
        ("scene.delete post", &moved),
        ("scene.transform post 1 1 1", &without_post(QUAY)),
    ] {
        let scratch = Scratch::with_map(QUAY);
        let mut session = scratch.edit_with(&["--ask"]);
        session.run(edit);
        fs::write(scratch.map(), theirs).unwrap();
        session.run("editor.build\neditor.build\neditor.save");
        assert!(
            session.shows(QUESTION) && scratch.source() == *theirs,
            "{edit}"
        );
        session.run("ui.click Compare\nui.click Save");
        assert!(
            session.pending().is_empty() && scratch.source() != *theirs,
            "{edit}"
        );
    }
}

#[test]
fn save_as_writes_your_version_and_replaces_nothing() {
    let (scratch, mut session) = moved_twice();
    let theirs = scratch.source();
    session.run("ui.click \"Save As\"\ninput.text quay\ninput.key enter");
    assert!(toasts(&mut session, "quay.dh-map already exists"));
    let retype = "ui.click \"Map name\"\ninput.key ctrl+a\ninput.text";
    session.run(&format!("{retype} ../out\nui.click Save"));
    assert!(toasts(&mut session, "A map needs a name"));
    session.run(&format!("{retype} côté sud\nui.click Save"));
    let copy = fs::read_to_string(scratch.path("port/maps/côté sud.dh-map")).unwrap();
    assert_eq!(
        copy,
        QUAY.replace(BALE, "[5,  5,  5]").replace(POST, "[1, 1, 1]")
    );
    assert_eq!((scratch.source(), session.pending().len()), (theirs, 2));
}

#[test]
fn a_clash_calls_off_the_quit_that_asked_for_the_save() {
    let (_scratch, mut session) = moved_twice();
    session.run("ui.click Cancel\ninput.key ctrl+q");
    assert!(!session.has_ended_after("ui.click Save"));
    assert!(session.shows(QUESTION));
}

#[test]
fn what_a_killed_save_left_is_not_compiled_and_is_swept() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/maps/.dh-unfinished-a1B2c3", &QUAY[..100]);
    let done = scratch.script("scene.transform post 1 1 1\neditor.save", &[]);
    assert_eq!((done.status, done.said.contains("unfinished")), (0, false));
    assert_eq!(fs::read_dir(scratch.path("port/maps")).unwrap().count(), 1);
}
