//! Going to another map, loads that fail, and pallets that came with no source.

use std::fs;
use std::path::Path;

use glam::Vec3;

use crate::harness::{BALE, QUAY, Scratch, Session};
use crate::watching::{STALE, until};

const REASON: &str = "no one holds the source; use Save a Copy…";
const FAILED: &str = "The map did not load";
const GUARD: &str = "Save before leaving?";

/// The port, and beside it a pallet whose map has the post at x = 8.
fn two_pallets() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("isle/pallet.dh", r#"{ "id": "isle" }"#);
    scratch.write(
        "isle/materials/stone.dh-mat",
        r#"{ "$type": "dh.material" }"#,
    );
    scratch.write("isle/maps/cove.dh-map", cove(8));
    scratch
}

fn cove(post: i32) -> String {
    QUAY.replace("[-3, 1, -2]", &format!("[{post}, 1, -2]"))
}

#[track_caller]
fn build(scratch: &Scratch, arguments: &[&str]) {
    let done = scratch.command(&[&["build"], arguments].concat());
    assert_eq!(done.status, 0, "{done:?}");
}

/// The port as somebody would send it, with its sources gone.
fn sent_port(file: &str) -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    scratch.write(file, "");
    build(&scratch, &["port", "--out", file]);
    fs::remove_dir_all(scratch.path("port")).unwrap();
    scratch
}

#[test]
fn a_compiled_pallet_opens_read_only_and_is_saved_as_a_copy() {
    for (file, map, copy) in [
        (
            "home/workspace/sent.pallet",
            "port:maps/quay",
            "home/workspace",
        ),
        ("mail/for you.pallet", "mail/for you.pallet", "mail"),
    ] {
        let scratch = sent_port(file);
        let bytes = fs::read(scratch.path(file)).unwrap();
        let mut session = Session::start(&scratch, Path::new(map), &["--keep-going", "--ask"]);
        session.run("editor\nscene.transform bale 2 3 -1\neditor.build\nui.click File");
        assert!(session.shows(REASON) && session.said().contains(REASON));
        assert!(!session.widget("Save (1)").enabled && !session.widget("Build").enabled);
        session.run("input.key escape\ninput.key ctrl+s\ninput.text mine\ninput.key enter");
        session.run("ui.click Close");
        assert!(session.shows("mine:maps/quay-copy.dh-map") && !session.shows(REASON));
        assert_eq!(session.position("bale").y, 3.0);
        let done = scratch.command(&["check", &format!("{copy}/mine")]);
        assert_eq!((done.status, done.said.as_str()), (0, ""));
        assert_eq!(fs::read(scratch.path(file)).unwrap(), bytes);
    }
}

#[test]
fn a_compiled_pallet_says_which_maps_it_has_what_it_lacks_and_when_it_is_damaged() {
    let scratch = two_pallets();
    scratch.write(
        "isle/pallet.dh",
        r#"{ "id": "isle", "dependencies": ["port"] }"#,
    );
    scratch.write("isle/maps/reef.dh-map", cove(9));
    scratch.write("mail/isle.pallet", "");
    scratch.write("post.txt", "scene.get post");
    build(&scratch, &["isle", "--out", "mail/isle.pallet"]);
    let refusal = |map| {
        let done = scratch.command(&["run", map, "post.txt"]);
        assert_eq!(done.status, 1, "{done:?}");
        done.said
    };
    assert!(refusal("mail/isle.pallet").contains("maps/cove.dh-map, maps/reef.dh-map"));
    assert!(refusal("mail/isle.pallet:maps/bay").contains("it has no map maps/bay"));
    assert!(refusal("mail/isle.pallet:maps/reef").contains("it depends on \"port\""));

    build(&scratch, &["port", "--out", "mail/port.pallet"]);
    let mut session = Session::start(
        &scratch,
        Path::new("mail/isle.pallet:maps/reef"),
        &["--ask"],
    );
    assert_eq!(session.position("post").x, 9.0);
    session.run("editor.open maps/cove");
    assert_eq!(session.position("post").x, 8.0);
    scratch.write("isle/maps/cove.dh-map", cove(5));
    build(&scratch, &["isle", "--out", "mail/isle.pallet"]);
    until(&mut session, |it| it.position("post").x == 5.0);

    let bytes = fs::read(scratch.path("mail/port.pallet")).unwrap();
    scratch.write("mail/port.pallet", &bytes[..bytes.len() - 9]);
    assert!(refusal("mail/isle.pallet:maps/reef").contains("port.pallet: "));
}

#[test]
fn a_script_opens_another_map_only_with_nothing_unsaved() {
    let scratch = two_pallets();
    let mut session = scratch.edit_with(&["--keep-going"]);
    let seen_at = session.pixel(BALE);
    session.run("editor.select bale\nscene.transform bale 2 3 -1\neditor.open isle:maps/cove");
    assert!(session.said().contains("there are unsaved edits"));
    session.run("scene.discard\neditor.open isle:maps/none");
    assert!(session.said().contains("its pallet has no such map"));
    assert_eq!(session.position("post").x, -3.0);

    session.run("editor.open isle:maps/cove");
    assert!(session.position("post").x == 8.0 && session.selection().is_empty());
    assert_ne!(session.pixel(BALE), seen_at);
    session.run("scene.transform post 7 1 -2\neditor.save");
    let saved = fs::read_to_string(scratch.path("isle/maps/cove.dh-map")).unwrap();
    assert_eq!((saved, scratch.source().as_str()), (cove(7), QUAY));
}

#[test]
fn each_map_keeps_its_own_delta() {
    let scratch = two_pallets();
    let mut session = scratch.play();
    session.run("scene.disable lid\nscene.save\nscene.discard\neditor.open isle:maps/cove");
    assert!(session.field::<bool>("lid", "enabled"));
    session.run("editor.open port/maps/quay.dh-map");
    assert!(!session.field::<bool>("lid", "enabled") && session.pending().is_empty());
    session.run("editor.open isle:maps/cove\nscene.save\neditor.open isle:maps/cove");
    assert!(session.field::<bool>("lid", "enabled"));
}

#[test]
fn unsaved_work_is_asked_about_and_outlives_a_failed_load() {
    let scratch = two_pallets();
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.transform bale 2 3 -1\neditor.open isle:maps/cove");
    assert!(session.shows(GUARD));
    session.run("input.key escape");
    assert!(!session.shows(GUARD));
    session.run("editor.open isle:maps/cove\nui.click Discard");
    assert!(session.shows(FAILED));
    session.run("ui.click Close");
    assert_eq!(session.pending(), ["bale"]);

    build(&scratch, &["isle"]);
    scratch.write("isle/maps/cove.dh-map", cove(4));
    session.run("editor.open isle:maps/cove\nui.click Save");
    assert!(scratch.source().contains("[2,  3,  -1]"));
    assert_eq!(session.position("post"), Vec3::new(8.0, 1.0, -2.0));
    until(&mut session, |it| it.shows(STALE));
}

#[test]
fn a_failed_load_offers_a_rebuild_and_goes_on_when_that_succeeds() {
    let scratch = two_pallets();
    scratch.write("isle/maps/cove.dh-map", "{ \"objects\": [");
    let mut session = Session::start(
        &scratch,
        Path::new("isle/maps/cove.dh-map"),
        &["--ask", "--keep-going"],
    );
    session.run("wait 0.02");
    assert!(session.shows(FAILED) && session.said().contains("cove.dh-map(1,"));
    session.run("ui.click Rebuild");
    assert!(session.shows("Build isle"));
    session.run("ui.click Close");
    assert!(session.shows(FAILED));

    scratch.write("isle/maps/cove.dh-map", cove(8));
    session.run("ui.click Rebuild");
    assert!(!session.shows(FAILED) && !session.shows("Build isle"));
    assert_eq!(session.position("post").x, 8.0);
}
