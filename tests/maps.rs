//! The map picker, Open Recent, New Map, thumbnails, and the guard in front of them.

use std::fs;
use std::path::Path;

use crate::harness::{QUAY, Scratch, Session};

const PICKER: &str = "Open Map";
const GUARD: &str = "Save before leaving?";
const COVE: &str = "isle:maps/cove.dh-map";
const NO_RENDERS: &str = "set client.editor.renderThumbnails false";

/// The port, and beside it a pallet of two maps that has never been built.
fn two_pallets() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("isle/pallet.dh", r#"{ "id": "isle" }"#);
    scratch.write("isle/maps/cove.dh-map", r#"{ "$type": "dh.map" }"#);
    scratch.write("isle/maps/deep/reef.dh-map", r#"{ "$type": "dh.map" }"#);
    scratch.write("broken/pallet.dh", "{");
    scratch
}

fn edit(scratch: &Scratch) -> Session {
    let mut session = scratch.edit_with(&["--ask"]);
    session.run(NO_RENDERS);
    session
}

/// The names on the tiles, in order.
fn tiles(session: &mut Session) -> Vec<String> {
    let grid = session.widget("Maps").rect;
    let mut widgets = session.widgets();
    widgets.retain(|it| it.role == "label" && it.label.contains(':'));
    widgets.retain(|it| it.rect.y > grid.y && it.rect.y < grid.y + grid.w && it.rect.x > grid.x);
    widgets.into_iter().map(|it| it.label).collect()
}

fn is_on(session: &mut Session, barcode: &str) -> bool {
    !session.shows(PICKER) && session.widget(barcode).rect.y < 20.0
}

#[test]
fn the_picker_sifts_by_category_and_search_and_opens_from_the_keyboard() {
    let scratch = two_pallets();
    let mut session = edit(&scratch);
    session.run("input.key ctrl+o");
    let all = ["core:flat-map", "isle:cove", "isle:reef", "port:quay"];
    assert_eq!(tiles(&mut session), all);
    session.run("ui.click isle");
    assert_eq!(tiles(&mut session), all[1..3]);
    session.run("ui.click All\ninput.key ctrl+f\ninput.text \"DEEP isle\"");
    assert_eq!(tiles(&mut session), ["isle:reef"]);
    session.run("input.text x\ninput.key enter");
    assert!(session.shows(PICKER) && !session.widget("Open").enabled);
    session.run("input.key escape");
    assert!(!session.shows(PICKER) && !session.shows("Paused"));

    session.run("input.key ctrl+o\ninput.key down\ninput.key right\ninput.key enter");
    assert!(is_on(&mut session, COVE));
    session.run("ui.click File\nui.click \"Open Recent\"\nui.click port:quay");
    assert!(is_on(&mut session, "port:maps/quay.dh-map"));
    session.run("input.key ctrl+o\nui.click Workspace");
    session.run("input.key ctrl+f\ninput.text e");
    assert!(session.shows("deep") && !session.shows("stone"));
    session.run("ui.click reef\nui.click Open");
    assert!(is_on(&mut session, "isle:maps/deep/reef.dh-map"));
}

#[test]
fn favourites_and_recent_maps_outlast_the_session() {
    let scratch = two_pallets();
    edit(&scratch).run("input.key ctrl+o\nui.click isle:reef\nui.click Favourite");
    let mut session = Session::start(&scratch, Path::new("core:maps/flat-map"), &["--ask"]);
    session.run("input.key escape\nui.click \"Change Map…\"\nui.click Favourites");
    assert_eq!(tiles(&mut session), ["isle:reef"]);
    session.run("input.key ctrl+d");
    assert!(!session.shows("isle:reef"));
    session.run("input.key escape\neditor.pickRecent");
    assert_eq!(tiles(&mut session), ["core:flat-map", "port:quay"]);
}

#[test]
fn a_folder_on_the_command_line_raises_the_picker() {
    let scratch = two_pallets();
    edit(&scratch);
    let mut session = Session::start(&scratch, Path::new("isle"), &["--ask"]);
    assert_eq!(tiles(&mut session), ["isle:cove", "isle:reef"]);
    session.run("input.key enter\neditor");
    assert!(is_on(&mut session, COVE));
    drop(session);
    let mut session = Session::start(&scratch, Path::new("."), &["--ask"]);
    assert_eq!(tiles(&mut session).len(), 4);
}

#[test]
fn a_new_map_has_a_kebab_case_name_and_is_written_only_past_the_guard() {
    let scratch = two_pallets();
    scratch.write("port/maps/new-map.dh-map", r#"{ "$type": "dh.map" }"#);
    let mut session = edit(&scratch);
    session.run("scene.transform bale 2 3 -1\ninput.key ctrl+n");
    assert_eq!(session.widget("Map name").value, "new-map-2");
    assert!(session.shows(scratch.path("port/maps/new-map-2.dh-map").to_str().unwrap()));
    for name in [
        "Old",
        "old town",
        "old--town",
        "old-",
        "../up",
        "é",
        " ",
        "quay",
    ] {
        session.run(&format!(
            "input.key ctrl+a\ninput.text \"{name}\"\ninput.key enter"
        ));
        assert!(!session.widget("Create").enabled, "{name}");
    }
    let file = scratch.path("port/maps/old-town.dh-map");
    session.run("input.key ctrl+a\ninput.text old-town\ninput.key enter");
    assert!(session.shows(GUARD));
    session.run("ui.click Cancel");
    assert!(!file.exists() && session.widget("Map name").value == "old-town");
    session.run("ui.click Create\nui.click Save");
    assert!(is_on(&mut session, "port:maps/old-town.dh-map"));
    assert!(scratch.source().contains("[2,  3,  -1]"));
    assert_eq!(session.field::<String>("floor", "name"), "Floor");

    session.run("input.key ctrl+n\nui.click Empty\nui.click Create");
    assert!(is_on(&mut session, "port:maps/new-map-2.dh-map"));
    assert_eq!(session.ask::<Vec<serde_json::Value>>("scene.list").len(), 0);
    assert_eq!(scratch.command(&["check", "port"]).status, 0);
}

#[test]
fn a_new_map_from_a_built_in_one_goes_into_the_users_workspace() {
    let scratch = Scratch::empty();
    let mut session = Session::start(&scratch, Path::new("core:maps/flat-map"), &[]);
    session.run(NO_RENDERS);
    session.run("editor\ninput.key ctrl+n\ninput.key enter");
    assert!(is_on(&mut session, "my-maps:maps/new-map.dh-map"));
    assert!(scratch.path("home/workspace/my-maps/pallet.dh").is_file());
}

#[test]
fn the_picker_asks_in_play_too_and_cancel_restores_it() {
    let scratch = two_pallets();
    let mut session = edit(&scratch);
    session.run("scene.transform bale 2 3 -1\ninput.key f2");
    assert!(session.shows("unsaved edits"));
    session.run("input.key escape\nui.click \"Change Map…\"\ninput.text cove\ninput.key enter");
    assert!(session.shows(GUARD) && !session.shows(PICKER));
    session.run("input.key escape");
    assert_eq!(tiles(&mut session), ["isle:cove"]);
    assert_eq!(session.pending(), ["bale"]);
    session.run("ui.click Open\nui.click Discard\ninput.key f2");
    assert!(is_on(&mut session, COVE) && scratch.source() == QUAY);
}

#[test]
fn thumbnails_are_rendered_once_and_a_captured_one_wins() {
    let scratch = two_pallets();
    let count = |session: &mut Session| {
        let widgets = session.widgets().into_iter();
        widgets.filter(|it| it.label == "Thumbnail").count()
    };
    let cached = || {
        fs::read_dir(scratch.path("home/cache/thumbnails"))
            .unwrap()
            .count()
    };
    scratch.write("isle/maps/cove.thumbnail.png", "no picture");
    let mut session = scratch.edit();
    session.run("input.key ctrl+o");
    assert_eq!(
        (count(&mut session), cached()),
        (4, 6),
        "an unbuilt map has a recipe too"
    );
    session.run(&format!("input.key escape\n{NO_RENDERS}\ninput.key ctrl+o"));
    assert_eq!(count(&mut session), 4, "from the cache");
    session.run("input.key escape\nscene.transform bale 2 3 -1\neditor.save\neditor.build\ninput.key ctrl+o");
    assert_eq!(count(&mut session), 3, "a build outdates its picture");

    session.run("input.key escape\nui.click Map\nui.click \"Capture thumbnail\"\ninput.key ctrl+o");
    assert_eq!(count(&mut session), 4);
    let picture = image::open(scratch.path("port/maps/quay.thumbnail.png"));
    let picture = picture.unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (512, 512));
    assert_ne!(picture.get_pixel(256, 10), picture.get_pixel(256, 400));
}

#[test]
fn quitting_from_under_the_picker_asks_and_enter_saves() {
    let scratch = two_pallets();
    let mut session = edit(&scratch);
    session.run("scene.transform bale 2 3 -1\ninput.key ctrl+o\neditor.quit");
    assert!(session.shows("Save before quitting?") && !session.shows(PICKER));
    assert!(session.has_ended_after("input.key enter"));
    assert!(scratch.source().contains("[2,  3,  -1]"));
}

#[test]
fn the_map_behind_the_launch_picker_is_not_a_recent_one() {
    let scratch = two_pallets();
    edit(&scratch);
    let mut session = Session::start(&scratch, &scratch.path("port"), &["--ask"]);
    session.run("input.key enter\neditor.pickRecent");
    assert_eq!(tiles(&mut session), ["port:quay"]);
}

#[test]
fn maps_lists_the_barcodes_that_map_opens() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/maps/Pier.dh-map", r#"{ "$type": "dh.map" }"#);
    let mut session = scratch.play();
    let all: Vec<String> = session.ask("maps");
    assert_eq!(
        all,
        [
            "core:maps/flat-map.dh-map",
            "port:maps/Pier.dh-map",
            "port:maps/quay.dh-map"
        ]
    );
    assert_eq!(session.ask::<Vec<String>>("maps pier"), all[1..2]);
    for barcode in all.into_iter().rev() {
        session.run(&format!("map {barcode}\neditor\nwait 0.3"));
        assert!(session.shows(&barcode));
        session.run("editor");
    }
}
