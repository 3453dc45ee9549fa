//! A session follows its files: the stale mark, and builds that another program made.

use std::fs;
use std::time::{Duration, Instant};

use crate::harness::{BALE, QUAY, Scratch, Session, imported_shed};

pub(crate) const STALE: &str = "Saved, not built";
const QUESTION: &str = "The map was rebuilt";

/// Runs frames until something has happened on another thread.
#[track_caller]
pub(crate) fn until(session: &mut Session, mut happened: impl FnMut(&mut Session) -> bool) {
    let began = Instant::now();
    while !happened(session) {
        assert!(
            began.elapsed() < Duration::from_secs(60),
            "{}",
            session.said()
        );
        std::thread::sleep(Duration::from_millis(30));
        session.run("wait 0.02");
    }
}

fn build(scratch: &Scratch, pallet: &str) {
    let done = scratch.command(&["build", pallet]);
    assert_eq!(done.status, 0, "{done:?}");
}

/// Moves the post as an editor does that writes a new file and renames it over the old.
fn move_post(scratch: &Scratch, x: f32) {
    let text = QUAY.replace("[-3, 1, -2]", &format!("[{x}, 1, -2]"));
    scratch.write("port/maps/.quay.swp", text);
    fs::rename(scratch.path("port/maps/.quay.swp"), scratch.map()).unwrap();
}

#[test]
fn every_save_by_rename_is_seen_and_every_outside_build_comes_in() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("editor.select bale\nscene.transform lid 1 1 1\neditor.undo");
    let seen_at = session.pixel(BALE);
    for (round, x) in [(1, 4.0), (2, 5.0), (3, 6.0)] {
        move_post(&scratch, x);
        until(&mut session, |it| it.shows(STALE));
        assert_ne!(session.position("post").x, x);
        build(&scratch, "port");
        until(&mut session, |it| it.position("post").x == x);
        assert!(!session.shows(STALE));
        let said = session.said();
        assert_eq!(
            said.matches("quay source is newer than its build").count(),
            round,
            "{said}"
        );
        assert_eq!(
            said.matches("Map rebuilt: changed post\n").count(),
            round,
            "{said}"
        );
    }
    assert_eq!(
        (session.pixel(BALE), session.selection()),
        (seen_at, vec!["bale".to_owned()])
    );
    session.run("editor.redo");
    assert_eq!(session.position("lid").x, 1.0);
}

#[test]
fn the_mark_goes_when_the_source_is_put_back() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    scratch.write(
        "port/new/folder/moss.dh-mat",
        r#"{ "$type": "dh.material" }"#,
    );
    until(&mut session, |it| it.shows(STALE));
    fs::remove_file(scratch.path("port/new/folder/moss.dh-mat")).unwrap();
    until(&mut session, |it| !it.shows(STALE));
}

#[test]
fn plain_play_follows_a_dependency() {
    let scratch = Scratch::with_map(&QUAY.replace("\"materials/stone", "\"kit:stone"));
    scratch.write(
        "port/pallet.dh",
        r#"{ "id": "port", "dependencies": ["kit"] }"#,
    );
    scratch.write("kit/pallet.dh", r#"{ "id": "kit" }"#);
    scratch.write("kit/stone.dh-mat", r#"{ "$type": "dh.material" }"#);
    let mut session = Session::start(&scratch, &scratch.map(), &["--ask"]);
    session.run("wait 0.02");
    scratch.write(
        "kit/stone.dh-mat",
        r#"{ "$type": "dh.material", "metallic": 1 }"#,
    );
    until(&mut session, |it| it.said().contains("source is newer"));
    build(&scratch, "kit");
    until(&mut session, |it| {
        it.said().contains("Map rebuilt: changed kit:stone.dh-mat")
    });
}

#[test]
fn no_map_reload_and_a_script_stay_on_their_build() {
    let scratch = Scratch::with_map(QUAY);
    let mut held = scratch.edit_with(&["--ask", "--noMapReload"]);
    let mut script = scratch.edit();
    let mut follower = scratch.edit_with(&["--ask"]);
    move_post(&scratch, 4.0);
    build(&scratch, "port");
    until(&mut follower, |it| it.position("post").x == 4.0);
    until(&mut held, |it| it.shows(STALE));
    held.run("editor.build");
    script.run("wait 0.1");
    assert_eq!(
        (held.position("post").x, script.position("post").x),
        (-3.0, -3.0)
    );
    assert!(held.shows(STALE) && !script.shows(STALE));
}

#[test]
fn with_unsaved_work_it_asks_and_a_later_build_replaces_the_question() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.transform bale 2 3 -1");
    move_post(&scratch, 4.0);
    build(&scratch, "port");
    until(&mut session, |it| it.shows(QUESTION));
    session.run("input.key escape");
    assert!(!session.shows(QUESTION) && session.shows(STALE));
    assert_eq!(
        (session.position("post").x, session.position("bale").y),
        (-3.0, 3.0)
    );

    move_post(&scratch, 5.0);
    build(&scratch, "port");
    until(&mut session, |it| it.shows("The new build changed post."));
    fs::write(scratch.map(), QUAY.replace("[-1, 3, -1]", "[-1, 9, -1]")).unwrap();
    build(&scratch, "port");
    until(&mut session, |it| it.shows("The new build changed lamp."));
    session.run("ui.click \"Reload and discard\"");
    assert_eq!(
        (session.position("lamp").y, session.position("bale")),
        (9.0, BALE)
    );
    assert!(session.pending().is_empty() && !session.shows(QUESTION) && !session.shows(STALE));
}

#[test]
fn a_reload_can_keep_the_unsaved_edits() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.transform bale 2 3 -1");
    move_post(&scratch, 4.0);
    session.run("editor.build\nui.click \"Reload and keep edits\"");
    assert_eq!(
        (session.position("post").x, session.position("bale").y),
        (4.0, 3.0)
    );
    assert_eq!(session.pending(), ["bale"]);
}

#[test]
fn a_model_exported_twice_shows_once_with_its_overrides() {
    let scratch = imported_shed();
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.transform wall 3 0 0\nscene.disable sign\neditor.save\neditor.build");
    let file = scratch.path("port/models/shed/shed.gltf");
    let file = if file.exists() {
        file
    } else {
        scratch.path("port/models/shed.gltf")
    };
    let model = fs::read_to_string(&file).unwrap();
    let (objects, source) = (
        session.ask::<Vec<serde_json::Value>>("scene.list"),
        scratch.source(),
    );
    let top = |it: &mut Session| it.field::<serde_json::Value>("wall", "bounds")["max"][1].as_f64();
    for height in [5.0, 7.0] {
        fs::write(
            &file,
            model.replace("[0, 1, 0]", &format!("[0, {height}, 0]")),
        )
        .unwrap();
        build(&scratch, "port");
        until(&mut session, |it| top(it) == Some(height + 1.0));
        assert_eq!(session.ask::<Vec<serde_json::Value>>("scene.list"), objects);
        assert_eq!(session.position("wall").x, 3.0);
        assert!(!session.field::<bool>("sign", "enabled") && session.pending().is_empty());
    }

    fs::write(&file, model.replace(", \"children\": [2]", "")).unwrap();
    build(&scratch, "port");
    until(&mut session, |it| {
        it.said()
            .contains("No model has world/shed/wall/sign any more")
    });
    assert_eq!(scratch.source(), source);
}
