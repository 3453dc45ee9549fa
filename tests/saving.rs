//! Save and Build, from the keys to the bytes.

use std::fs;

use glam::Vec3;

use crate::harness::{BALE, QUAY, Scratch, Session, assert_near, imported_shed};

#[test]
fn a_save_changes_the_one_number_however_the_file_is_written() {
    for text in [
        QUAY.to_owned(),
        format!("\u{feff}{}", QUAY.replace('\n', "\r\n")),
    ] {
        let scratch = Scratch::with_map(&text);
        let mut session = scratch.edit();
        session.run("scene.transform bale 2 0.5 4.25\ninput.key ctrl+s");
        assert_eq!(
            scratch.source(),
            text.replace("[2,  0.5,  -1]", "[2,  0.5,  4.25]")
        );
        assert!(session.pending().is_empty());
    }
}

#[test]
fn opening_looking_and_playing_write_nothing_into_the_pallet() {
    let scratch = Scratch::with_map(QUAY);
    let listing = || {
        fs::read_dir(scratch.path("port/maps")).unwrap().count()
            + fs::read_dir(scratch.path("port")).unwrap().count()
    };
    let before = (
        listing(),
        fs::metadata(scratch.map()).unwrap().modified().unwrap(),
    );
    let done = scratch.script(
        "wait 1\neditor\neditor.select bale\neditor.save\neditor.build\neditor\nwait 1",
        &[],
    );
    assert_eq!(done.status, 0, "{done:?}");
    assert_eq!(
        (
            listing(),
            fs::metadata(scratch.map()).unwrap().modified().unwrap()
        ),
        before
    );
}

#[test]
fn the_bar_marks_unsaved_work_and_then_an_unbuilt_save() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let marks = |session: &mut Session| {
        (
            session.shows("Unsaved edits"),
            session.shows("Saved, not built"),
        )
    };
    assert_eq!(marks(&mut session), (false, false));
    session.run("scene.transform post 1 1 1");
    assert_eq!(marks(&mut session), (true, false));
    session.run("ui.click File\nui.click \"Save (1)\"");
    assert_eq!(marks(&mut session), (false, true));
    session.run("ui.click File\nui.click Build");
    assert!(
        session
            .widgets()
            .iter()
            .any(|widget| widget.label.starts_with("built in "))
    );
    session.run("ui.click Close");
    assert_eq!(marks(&mut session), (false, false));
    assert_eq!(session.position("post"), Vec3::ONE);
}

#[test]
fn a_read_only_file_is_named_and_nothing_is_lost() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--keep-going"]);
    let writable = fs::metadata(scratch.map()).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(scratch.map(), read_only).unwrap();
    session.run("scene.transform bale 5 5 5\neditor.save");
    assert!(
        session.said().contains("quay.dh-map") && session.said().contains("read-only"),
        "{}",
        session.said()
    );
    assert_eq!(
        (scratch.source().as_str(), session.pending()),
        (QUAY, vec!["bale".to_owned()])
    );

    fs::set_permissions(scratch.map(), writable).unwrap();
    session.run("editor.save");
    assert!(scratch.source().contains("[5,  5,  5]"));
}

#[test]
fn a_source_that_was_broken_outside_is_not_rewritten() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--keep-going"]);
    let broken = QUAY.replace("\"size\": [1, 1, 1],", "\"size\": [1, 1, 1,");
    fs::write(scratch.map(), &broken).unwrap();
    session.run("scene.transform bale 5 5 5\neditor.save");
    assert!(
        session.said().contains("quay.dh-map("),
        "{}",
        session.said()
    );
    assert_eq!((scratch.source(), session.pending().len()), (broken, 1));
}

#[test]
fn a_build_brings_in_the_file_and_keeps_the_place_and_unsaved_edits() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\nscene.transform bale 2 3 -1");
    let seen_at = session.pixel(BALE);
    fs::write(scratch.map(), QUAY.replace("[-3, 1, -2]", "[-6, 1, -2]")).unwrap();
    session.run("editor.build");
    assert_eq!(session.position("post").x, -6.0);
    assert_eq!(
        (session.pending(), session.selection()),
        (vec!["bale".to_owned()], vec!["bale".to_owned()])
    );
    assert_eq!(session.pixel(BALE), seen_at);
    session.run("editor.undo");
    assert_eq!(session.position("bale"), BALE);
}

#[test]
fn a_failed_build_names_the_cause_and_leaves_the_world() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--keep-going"]);
    fs::remove_file(scratch.path("port/materials/stone.dh-mat")).unwrap();
    session.run("scene.transform bale 2 3 -1\ninput.key ctrl+b");
    assert!(
        session
            .widgets()
            .iter()
            .any(|widget| widget.label.contains("stone.dh-mat"))
    );
    assert!(
        session.shows("Rebuild") && session.said().contains("quay.dh-map(5"),
        "{}",
        session.said()
    );
    assert_eq!(session.position("bale").y, 3.0);
}

#[test]
fn a_dragged_part_saves_as_overrides_and_takes_its_children() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    let wall = Vec3::Y;
    session.run("camera.look 2 2 8 0 1 0");
    let centre = session.pixel(wall);
    session.click(centre);
    assert_eq!(session.selection(), ["world/shed/wall"]);
    let (from, to) = (
        session.along(wall, Vec3::X, 60.0),
        session.along(wall, Vec3::X, 160.0),
    );
    session.drag(from, to);
    let moved = session.position("wall");
    session.run("input.key ctrl+s\neditor.build");
    assert!(moved.x > 0.5 && session.pending().is_empty());

    let mut reopened = scratch.edit();
    assert_near(reopened.position("wall"), Vec3::X * moved.x, 0.0);
    assert_near(reopened.position("sign"), moved, 0.0);
}

#[test]
fn quitting_with_unsaved_work_asks_first() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.transform post 1 1 1\ninput.key ctrl+q\nui.click Cancel\ninput.key ctrl+q");
    assert!(session.has_ended_after("ui.click Discard"));
    assert_eq!(scratch.source(), QUAY);

    let mut session = scratch.edit();
    session.run("scene.transform post 1 1 1\ninput.key ctrl+q");
    assert!(session.has_ended_after("ui.click Save"));
    assert_eq!(scratch.source(), QUAY.replace("[-3, 1, -2]", "[1, 1, 1]"));
}

#[test]
fn discard_goes_back_to_the_last_save() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run(
        "scene.transform post 1 1 1\neditor.save\nscene.transform post 2 2 2\nscene.delete lid",
    );
    session.run("ui.click File\nui.click \"Discard Changes\"\nui.click Discard\neditor.undo");
    assert_eq!(
        (session.position("post"), session.position("lid").y),
        (Vec3::ONE, 1.05)
    );
    assert!(session.pending().is_empty());
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_is_named_and_nothing_is_lost() {
    let text = format!("{QUAY}{}", "// Ballast.\n".repeat(1000));
    let scratch = Scratch::with_map(&text);
    assert_eq!(scratch.script("echo built", &[]).status, 0);
    scratch.write(
        "script.txt",
        "editor\nscene.transform bale 5 5 5\neditor.save\neditor.pending",
    );
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", r#"trap "" XFSZ; ulimit -f 4; exec "$@""#, "sh"])
        .args([env!("CARGO_BIN_EXE_dh"), "run", "--keep-going"])
        .args([scratch.map(), scratch.path("script.txt")])
        .env("DH_HOME", scratch.path("home"));
    let done = crate::harness::Finished::from(command.output().unwrap());
    let message = "quay.dh-map: cannot be written: File too large";
    assert!(done.status == 1 && done.said.contains(message), "{done:?}");
    assert_eq!((done.out.trim(), scratch.source()), (r#"["bale"]"#, text));
    assert_eq!(fs::read_dir(scratch.path("port/maps")).unwrap().count(), 1);
}
