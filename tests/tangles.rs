//! Clashes that no one value shows, and clashes in one field's Save or in a map that inherits.

use std::fs;

use serde_json::Value;

use crate::harness::{QUAY, Scratch, Session, imported_shed};

const QUESTION: &str = "quay.dh-map has changed on disk";
const MINE: &str = "ui.click Compare\nui.click \"Keep All Mine\"\nui.click Save";
const THEIRS: &str = "ui.click Compare\nui.click \"Take All Theirs\"\nui.click Save";
const REBUILD: &str = "editor.build\nui.click \"Reload and keep edits\"";
const CHILD: &str = r#"{ "$type": "dh.map", "inherits": "maps/day", "objects": [] }"#;

/// The quay with more `keys` in the record `id`.
fn stating(id: &str, keys: &str) -> String {
    let id = format!("\"id\": \"{id}\",");
    QUAY.replace(&id, &format!("{id} {keys},"))
}

fn without(id: &str) -> String {
    let lines = QUAY.split_inclusive('\n');
    let id = format!("\"id\": \"{id}\"");
    lines.filter(|line| !line.contains(&id)).collect()
}

fn child_with(entries: &str) -> String {
    CHILD.replace("[]", &format!("[{entries}]"))
}

fn child() -> Scratch {
    let scratch = Scratch::with_map(CHILD);
    scratch.write("port/maps/day.dh-map", QUAY);
    scratch
}

fn clashing(scratch: &Scratch, edits: &str, theirs: &str, save: &str) -> Session {
    let mut session = scratch.edit_with(&["--ask"]);
    session.run(edits);
    fs::write(scratch.map(), theirs).unwrap();
    session.run(save);
    assert!(session.shows(QUESTION), "{edits}: {}", session.said());
    assert_eq!(scratch.source(), theirs);
    session
}

/// Settles one clash each way. Yours must leave a sound map that has `has` and lacks `lacks`.
fn check(start: impl Fn() -> Scratch, edits: &str, theirs: &str, [cell, has, lacks]: [&str; 3]) {
    for choice in [MINE, THEIRS] {
        let scratch = start();
        let mut session = clashing(&scratch, edits, theirs, "editor.save");
        session.run("ui.click Compare");
        assert!(session.shows(cell), "{edits}: no {cell}");
        session.run(&format!("ui.click Back\n{choice}"));
        let saved = scratch.source();
        assert!(!session.shows(QUESTION), "{edits}: asked again");
        assert!(session.pending().is_empty(), "{edits}: {}", session.said());
        if choice == THEIRS {
            assert_eq!(saved, theirs, "{edits}");
        } else {
            assert!(
                saved.contains(has) && !saved.contains(lacks),
                "{edits}: {saved}"
            );
            let checked = scratch.command(&["check", "port"]);
            assert_eq!(checked.status, 0, "{checked:?}");
        }
    }
}

fn quay() -> Scratch {
    Scratch::with_map(QUAY)
}

#[test]
fn deleting_what_has_gained_a_comment_or_an_unknown_key_clashes() {
    for theirs in [
        stating("post", "\"owner\": \"art\""),
        stating("post", "/* keep */ \"static\": true"),
        QUAY.replace("/* tall */", "/* holds the roof */"),
    ] {
        check(
            quay,
            "scene.delete post",
            &theirs,
            ["notes changed", "", "\"post\""],
        );
    }
    let theirs = QUAY.replace("\"intensity\": 20", "\"intensity\": 20 /* measured */");
    check(
        quay,
        "scene.unset lamp dh.light",
        &theirs,
        ["notes changed", "", "dh.light"],
    );
}

#[test]
fn filing_and_deleting_clash_whoever_did_which() {
    let filed = stating("lamp", "\"parent\": \"post\"");
    check(
        quay,
        "scene.delete post",
        &filed,
        ["now holds lamp", "\"lamp\"", "\"id\": \"post\""],
    );
    let words = ["post deleted", "\"parent\": \"post\"", "\"id\": \"post\""];
    check(quay, "scene.put lamp parent post", &without("post"), words);
}

#[test]
fn a_loop_made_by_both_sides_is_never_written() {
    let theirs = stating("post", "\"parent\": \"lamp\"");
    let words = [
        "now holds post",
        "\"parent\": \"post\"",
        "\"parent\": \"lamp\"",
    ];
    check(quay, "scene.put lamp parent post", &theirs, words);
    let theirs = child_with(r#"{ "id": "post", "parent": "lamp" }"#);
    check(child, "scene.put lamp parent post", &theirs, words);
}

#[test]
fn a_record_that_changes_its_place_clashes_like_any_other() {
    let edits = r#"scene.delete start
scene.insert "" { "$type": "object", "id": "start", "position": [5, 5, 5], "components": [{ "$type": "dh.spawnPoint" }] }"#;
    check(
        quay,
        edits,
        &without("start"),
        ["deleted", "[5, 5, 5]", "[0, 0, 6]"],
    );
    let scratch = quay();
    let theirs = QUAY.replace("[0, 0, 6]", "[7, 7, 7]");
    let mut session = clashing(&scratch, edits, &theirs, "editor.save");
    session.run(MINE);
    assert!(session.pending().is_empty() && scratch.source().contains("[5, 5, 5]"));
}

#[test]
fn a_part_is_a_parent_like_any_other() {
    let note = r#""objects": [{ "$type": "folder", "id": "note", "parent": "world/shed/wall" },"#;
    let theirs = imported_shed().source().replace("\"objects\": [", note);
    check(
        imported_shed,
        "scene.delete wall",
        &theirs,
        ["now holds note", "removed", "dh.none"],
    );
    let words = ["now holds note", "note", "\"id\": \"world\""];
    check(imported_shed, "scene.delete world", &theirs, words);
}

#[test]
fn an_override_that_has_gained_a_comment_is_not_dropped_unasked() {
    let moved = || {
        let scratch = imported_shed();
        let done = scratch.script("scene.transform wall 5 0 0\neditor.save", &[]);
        assert_eq!(done.status, 0);
        scratch
    };
    let theirs = moved()
        .source()
        .replace("[5, 0, 0]", "[5, 0, 0] /* flush */");
    check(
        moved,
        "scene.transform wall 0 0 0",
        &theirs,
        ["notes changed", "world", "shed/wall"],
    );
    check(
        moved,
        "scene.delete wall",
        &theirs,
        ["override changed", "removed", "lamp"],
    );
}

#[test]
fn neither_a_build_nor_another_save_hides_an_outside_comment() {
    let theirs = stating("post", "/* keep */ \"static\": true");
    clashing(
        &quay(),
        "scene.delete post",
        &theirs,
        "editor.build\neditor.save",
    );

    let scratch = quay();
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.delete post\nscene.rename lamp Lamp");
    fs::write(scratch.map(), &theirs).unwrap();
    session.run("editor.saveField lamp name\neditor.save");
    assert!(session.shows(QUESTION) && scratch.source().contains("/* keep */"));
}

#[test]
fn deleting_what_you_have_seen_is_no_clash() {
    let scratch = quay();
    let mut session = scratch.edit();
    session.run("scene.rename post Post");
    let theirs = stating("lamp", "\"parent\": \"post\"").replace("tall", "short");
    fs::write(scratch.map(), &theirs).unwrap();
    session.run("editor.build\nscene.delete post\nscene.rename bale Wool\neditor.save");
    // Only its layout changes outside, and what is filed under it was there all along.
    fs::write(scratch.map(), scratch.source().replace("\", \"", "\",  \"")).unwrap();
    session.run("scene.delete bale\neditor.save");
    assert!(session.pending().is_empty() && !scratch.source().contains("Wool"));
}

#[test]
fn a_clash_in_one_field_asks_and_leaves_the_rest_pending() {
    let edits = "scene.transform post 5 5 5\nscene.rename lamp Lamp";
    let (save, theirs) = (
        "editor.saveField post position",
        QUAY.replace("[-3, 1, -2]", "[7, 7, 7]"),
    );
    for (choice, kept) in [(MINE, 5.0), (THEIRS, 7.0)] {
        let scratch = quay();
        let mut session = clashing(&scratch, edits, &theirs, save);
        session.run(choice);
        let wanted = theirs.replace("7, 7, 7", &format!("{kept}, {kept}, {kept}"));
        assert_eq!(
            (scratch.source(), session.position("post").x),
            (wanted, kept)
        );
        assert_eq!(session.pending(), ["lamp"]);

        let scratch = quay();
        let mut session = clashing(&scratch, edits, &without("post"), save);
        session.run(choice);
        assert_eq!(scratch.source().contains("[5, 5, 5]"), choice == MINE);
        assert_eq!(session.pending(), ["lamp"]);
    }
    let scratch = quay();
    let mut session = clashing(&scratch, edits, &theirs, save);
    session.run("ui.click \"Save As\"\ninput.key enter");
    let copy = fs::read_to_string(scratch.path("port/maps/quay-mine.dh-map")).unwrap();
    assert!(
        copy.contains("[5, 5, 5]") && copy.contains("\"Lamp\""),
        "{copy}"
    );
}

#[test]
fn a_map_that_inherits_clashes_over_its_own_entries() {
    let (moving, moved) = (
        "scene.transform post 5 5 5",
        r#"{ "id": "post", "position": [7, 7, 7] }"#,
    );
    let removed = r#"{ "id": "post", "removed": true }"#;
    check(
        child,
        moving,
        &child_with(moved),
        ["[-3, 1, -2]", "[5, 5, 5]", "7"],
    );
    check(
        child,
        moving,
        &child_with(removed),
        ["deleted", "[5, 5, 5]", "removed"],
    );
    check(
        child,
        "scene.delete post",
        &child_with(moved),
        ["position changed", "removed", "lamp"],
    );
    let lit = r#"{ "id": "lamp", "components": [{ "$type": "dh.light", "intensity": 30 }] }"#;
    check(
        child,
        "scene.set lamp dh.light intensity 55",
        &child_with(lit),
        ["30", "55", "30"],
    );
    let sky = CHILD.replace("[]", r#"[], "lighting": { "sky": { "intensity": 3 } }"#);
    check(
        child,
        "map.set lighting.sky.intensity 2.5",
        &sky,
        ["3", "2.5", "3"],
    );
}

#[test]
fn a_map_that_has_stopped_inheriting_is_not_given_overrides() {
    let scratch = child();
    let theirs = CHILD.replace(r#""inherits": "maps/day", "#, "");
    let mut session = scratch.edit_with(&["--ask", "--keep-going"]);
    session.run("scene.transform post 5 5 5");
    fs::write(scratch.map(), &theirs).unwrap();
    session.run("editor.save");
    assert_eq!((scratch.source(), session.pending().len()), (theirs, 1));
    assert!(session.said().contains("Build, and save again"));
    session.run(&format!("{REBUILD}\neditor.save\n{MINE}"));
    assert_eq!(scratch.edit().position("post").x, 5.0);
}

#[test]
fn the_same_edits_read_the_same_however_the_file_is_written() {
    let edits = "scene.delete post\nscene.rename lamp Lampe\nscene.put start parent cargo\n\
        scene.set lamp dh.renderer enabled false\nmap.set lighting.sky.intensity 2\n\
        scene.insert cargo { \"$type\": \"folder\", \"id\": \"new\" }\neditor.save\n\
        scene.delete lid\neditor.save\n";
    let saved = |bytes: Vec<u8>| {
        let scratch = quay();
        scratch.write("port/maps/quay.dh-map", bytes);
        let done = scratch.script(edits, &[]);
        assert!(
            done.status == 0 && !done.said.contains("outside"),
            "{done:?}"
        );
        let _: Value = scratch.edit().ask("scene.get new");
        scratch.source()
    };
    let plain = saved(QUAY.into());
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let tabbed = |text: &str| {
        text.replace("\n      ", "\n\t\t\t")
            .replace("\n    ", "\n\t\t")
            .replace("\n  ", "\n\t")
    };
    assert_eq!(saved(windows(QUAY).into()), windows(&plain));
    assert_eq!(saved(tabbed(QUAY).into()), tabbed(&plain));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = windows(QUAY).encode_utf16().flat_map(order).collect();
        assert_eq!(saved(bytes), windows(&plain));
    }
}

#[cfg(unix)]
#[test]
fn a_map_that_is_a_link_clashes_and_stays_a_link() {
    let scratch = quay();
    let real = scratch.path("port/maps/real.txt");
    fs::rename(scratch.map(), &real).unwrap();
    std::os::unix::fs::symlink("real.txt", scratch.map()).unwrap();
    let theirs = stating("post", "\"owner\": \"art\"");
    clashing(&scratch, "scene.delete post", &theirs, "editor.save").run(MINE);
    assert!(scratch.map().is_symlink() && !fs::read_to_string(real).unwrap().contains("post"));
}
