//! Maps in tabs: what each keeps, Save All, closing, quitting, rooms and recovery.

use std::fs;
use std::path::Path;

use glam::{Vec2, Vec3};
use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch, Session};

const YARD: &str = r#"{ "$type": "dh.map", "objects": [
  { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [9, 1, 9] }, // paved
  { "$type": "boxBrush", "id": "well", "position": [1, 0.5, 1], "size": [1, 1, 1] },
] }"#;
const YARD_FILE: &str = "port/maps/yard.dh-map";
const YARD_TAB: &str = "map:port:maps/yard.dh-map";
const BOTH_EDITED: &str =
    "scene.transform bale 3 3 3\ntab.open maps/yard\nscene.transform well 4 4 4";

fn port() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    scratch.write(YARD_FILE, YARD);
    scratch
}

fn yard(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path(YARD_FILE)).unwrap()
}

/// One member of each row of `tab.list`.
pub(crate) fn of_tabs(session: &mut Session, key: &str) -> Vec<Value> {
    let rows: Vec<Value> = session.ask("tab.list");
    rows.iter().map(|row| row[key].clone()).collect()
}

pub(crate) fn tab(session: &mut Session, title: &str) -> Vec2 {
    let mut widgets = session.widgets().into_iter();
    let found = widgets.find(|it| it.role == "tab" && it.label == title);
    found.unwrap_or_else(|| panic!("no tab {title}")).centre()
}

pub(crate) fn click_tab(session: &mut Session, title: &str) {
    let at = tab(session, title);
    session.click(at);
}

/// The Identity card's, which is above those of the material rows.
pub(crate) fn click_open_chip(session: &mut Session) {
    let chip = session.widgets().into_iter().find(|it| it.label == "Open");
    session.click(chip.unwrap().centre());
}

fn middle_click_tab(session: &mut Session, title: &str) {
    let at = tab(session, title);
    session.point(at);
    session.run("input.down middle\ninput.up middle");
}

#[test]
fn each_tab_keeps_its_edits_selection_history_and_camera() {
    let scratch = port();
    let mut session = scratch.edit();
    session.run("scene.transform bale 3 3 3\neditor.select post");
    let seen = session.pixel(BALE);
    session.run("tab.open maps/yard");
    assert!(session.pending().is_empty() && session.selection().is_empty());
    assert!(session.shows("well") && !session.shows("Cargo"));
    session.run("scene.delete well\neditor.select floor\ncamera.look 9 9 9 0 0 0");
    let seen_in_yard = session.pixel(Vec3::X);

    click_tab(&mut session, "Game View*");
    assert_eq!(session.pending(), ["bale"]);
    assert_eq!(session.selection(), ["post"]);
    assert_eq!(session.pixel(BALE), seen);
    session.run("editor.undo\neditor.undo");
    assert_eq!(session.position("bale"), BALE);

    click_tab(&mut session, "yard*");
    assert_eq!(session.pending(), ["well"]);
    assert_eq!(session.selection(), ["floor"]);
    assert_eq!(session.pixel(Vec3::X), seen_in_yard);
    session.run("input.key ctrl+pagedown");
    assert_eq!(of_tabs(&mut session, "front"), [true, false]);
    let layout: String = session.ask("get client.editor.layout");
    assert!(layout.contains("gameView") && !layout.contains("yard"));
    session.run("set client.editor.layout \"\"");
    assert_eq!(of_tabs(&mut session, "front"), [true, false]);
    tab(&mut session, "yard*");
}

#[test]
fn a_map_that_is_open_is_brought_to_the_front_however_it_is_asked_for() {
    let scratch = port();
    let mut session = scratch.edit();
    session.run("scene.delete post\ninput.key ctrl+o\ninput.text yard");
    session.run("ui.click \"Open in New Tab\"");
    assert_eq!(of_tabs(&mut session, "id"), ["gameView", YARD_TAB]);
    session.run("editor.open maps/quay");
    assert_eq!(session.pending(), ["post"]);
    session.run(&format!("tab.open {YARD_FILE}"));
    assert_eq!(of_tabs(&mut session, "front"), [false, true]);
    session.run("editor.open core:maps/flat-map");
    let ids = of_tabs(&mut session, "id");
    assert_eq!(ids, ["gameView", "map:core:maps/flat-map.dh-map"]);
    tab(&mut session, "flat-map");
    session.run("tab.open port:maps/yard");
    assert_eq!(of_tabs(&mut session, "id")[2], YARD_TAB);
}

#[test]
fn what_is_typed_stays_with_the_tab_that_it_was_typed_in() {
    let scratch = port();
    let mut session = scratch.edit();
    session.run("editor.select post\ntab.open maps/yard\neditor.select well");
    let mut widgets = session.widgets().into_iter();
    let name = widgets.find(|it| it.role == "textInput" && it.label == "Name");
    session.click(name.unwrap().centre());
    session.run("input.key ctrl+a\ninput.text Spring");
    click_tab(&mut session, "Game View");
    assert_eq!(of_tabs(&mut session, "unsaved"), [0, 1]);
    session.run("tab.switch yard");
    assert_eq!(session.field::<String>("well", "name"), "Spring");
}

#[test]
fn save_writes_the_front_tab_and_save_all_every_one() {
    let scratch = port();
    let mut session = scratch.edit();
    session.run(&format!("{BOTH_EDITED}\neditor.save"));
    assert_eq!(yard(&scratch), YARD.replace("[1, 0.5, 1]", "[4, 4, 4]"));
    assert_eq!(scratch.source(), QUAY);
    session.run("scene.rename well Spring\ninput.key ctrl+shift+s");
    assert_eq!(of_tabs(&mut session, "unsaved"), [0, 0]);
    assert!(yard(&scratch).contains("Spring"));
    assert_eq!(
        scratch.source(),
        QUAY.replace("[2,  0.5,  -1]", "[3,  3,  3]")
    );
}

#[test]
fn a_clash_in_save_all_brings_its_tab_to_the_front() {
    let scratch = port();
    let mut session = scratch.edit_with(&["--ask"]);
    session.run(BOTH_EDITED);
    let theirs = QUAY.replace("[2,  0.5,  -1]", "[7, 7, 7]");
    scratch.write("port/maps/quay.dh-map", &theirs);
    session.run("editor.saveAll");
    assert_eq!(of_tabs(&mut session, "front"), [true, false]);
    assert_eq!(of_tabs(&mut session, "unsaved"), [1, 0]);
    assert!(session.shows("Cancel"));
    assert_eq!(scratch.source(), theirs);
}

#[test]
fn closing_asks_only_about_a_marked_tab() {
    let scratch = port();
    let mut session = scratch.edit();
    session.run("tab.open maps/yard");
    middle_click_tab(&mut session, "yard");
    assert_eq!(of_tabs(&mut session, "id"), ["gameView"]);

    session.run(&format!("{BOTH_EDITED}\ninput.key ctrl+w"));
    session.run("ui.click \"Keep editing\"\ntab.switch gameView");
    middle_click_tab(&mut session, "yard*");
    session.run("ui.click \"Close and discard\"");
    assert_eq!(of_tabs(&mut session, "unsaved"), [1]);
    assert_eq!(yard(&scratch), YARD);

    session.run("tab.open maps/yard\nscene.delete well\ninput.key ctrl+w\ninput.key enter");
    assert_eq!(of_tabs(&mut session, "unsaved"), [1]);
    assert!(!yard(&scratch).contains("well"));
    assert_eq!(scratch.source(), QUAY);
}

#[test]
fn a_script_is_told_what_cannot_be_opened_or_closed() {
    let scratch = port();
    scratch.write("port/maps/broken.dh-map", "{ \"objects\": [\n7 }");
    let script = "editor\ntab.close\ntab.open maps/none\ntab.open maps/broken\ntab.switch moon\n\
        prefab.open maps/yard\ntab.open maps/yard\nprefab.close\nscene.delete well\ntab.close\n\
        editor.pending";
    let finished = scratch.script(script, &["--keep-going"]);
    assert_eq!((finished.status, finished.out.trim()), (1, "[\"well\"]"));
    for words in [
        "broken.dh-map(2,1): a record",
        "cannot be closed",
        "no such map",
        "no tab is called `moon`",
        "maps/yard is a map",
        "yard is a map, and no prefab",
        "yard has unsaved edits",
    ] {
        assert!(finished.said.contains(words), "{words}: {}", finished.said);
    }
}

#[test]
fn quitting_asks_once_for_all_tabs() {
    let scratch = port();
    let mut session = scratch.edit();
    session.run(&format!("{BOTH_EDITED}\ninput.key ctrl+q"));
    assert!(session.shows("quay: 1 unsaved edit") && session.shows("yard: 1 unsaved edit"));
    session.run("ui.click Cancel\ninput.key ctrl+q");
    assert!(session.has_ended_after("ui.click \"Save All\""));
    assert!(scratch.source().contains("[3,  3,  3]") && yard(&scratch).contains("[4, 4, 4]"));

    let mut session = scratch.edit();
    session.run("scene.delete post\ntab.open maps/yard\neditor.quit");
    assert!(session.has_ended_after("ui.click Discard"));
    let mut session = scratch.edit();
    session.run("tab.open maps/yard");
    assert_eq!(of_tabs(&mut session, "unsaved"), [0, 0]);
    assert!(session.has_ended_after("editor.quit"));
}

#[test]
fn only_the_scenes_that_were_shown_last_stay_on_the_device() {
    let scratch = port();
    let mut session = scratch.edit_with(&["--size", "640x400"]);
    session.run("capture first.png\ntab.open maps/yard\ncapture yard.png");
    assert_eq!(of_tabs(&mut session, "resident"), [true, true]);
    session.run("tab.open core:maps/flat-map\ncapture flat.png\ntab.switch yard\ncapture kept.png");
    assert_eq!(of_tabs(&mut session, "resident"), [false, true, true]);
    session.run("set client.cache.residentScenes 1");
    assert_eq!(of_tabs(&mut session, "resident"), [false, true, false]);
    session.run("tab.switch quay\ntab.switch yard\ncapture again.png");
    let picture = |name: &str| fs::read(scratch.path(name)).unwrap();
    assert!(picture("again.png") == picture("kept.png"));
}

#[test]
fn a_room_in_a_hidden_tab_is_served_and_saved() {
    let (scratch, bare) = (port(), Scratch::empty());
    let mut host = scratch.edit();
    let invites: Value = host.ask("room.host");
    host.run("tab.open maps/yard");
    let invite = invites["admin"].as_str().unwrap();
    let mut visitor = Session::start(&bare, Path::new("--join"), &[invite]);
    visitor.run("editor\nscene.transform bale 3 3 3\neditor.save");
    assert!(scratch.source().contains("[3,  3,  3]"));
    host.run("tab.switch quay");
    assert_eq!(host.position("bale"), Vec3::splat(3.0));
}

#[test]
fn a_crash_loses_no_tab_and_a_closed_one_leaves_nothing() {
    const OFFER: &str = "Restore unsaved edits?";
    let scratch = port();
    let mut first = scratch.edit_with(&["--ask"]);
    first.run(&format!(
        "{BOTH_EDITED}\ntab.open core:maps/flat-map\nwait 3.1"
    ));
    drop(first);

    let mut second = scratch.edit_with(&["--ask"]);
    second.run("ui.click Restore");
    assert_eq!(of_tabs(&mut second, "id"), ["gameView", YARD_TAB]);
    second.run("ui.click Restore");
    assert_eq!(second.position("well"), Vec3::splat(4.0));
    assert_eq!(of_tabs(&mut second, "unsaved"), [1, 1]);
    second.run("tab.close\nui.click \"Close and discard\"\neditor.save");
    drop(second);

    let mut third = scratch.edit_with(&["--ask"]);
    assert_eq!(of_tabs(&mut third, "id"), ["gameView"]);
    third.run("tab.open maps/yard");
    assert!(!third.shows(OFFER));
}

#[test]
fn saving_a_map_updates_the_tab_that_inherits_it_with_no_question() {
    let scratch = port();
    let child = r#"{ "$type": "dh.map", "inherits": "maps/quay.dh-map" }"#;
    scratch.write("port/maps/night.dh-map", child);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("tab.open maps/night\nscene.rename bale Hay\neditor.select post");
    click_open_chip(&mut session);
    session.run("scene.transform post 5 5 5\neditor.save\ntab.switch night");
    assert_eq!(session.position("post"), Vec3::splat(5.0));
    assert_eq!(session.pending(), ["bale"]);
}

#[test]
fn an_asset_is_not_renamed_from_under_another_tab() {
    let scratch = port();
    let script = "editor\ntab.open maps/yard\nscene.delete well\ntab.switch quay\n\
        asset.rename maps/yard.dh-map maps/court.dh-map\n\
        asset.rename materials/stone.dh-mat materials/rock.dh-mat\neditor.saveAll\n\
        asset.rename materials/stone.dh-mat materials/rock.dh-mat";
    let said = scratch.script(script, &["--keep-going"]).said;
    assert!(said.contains("(5): yard is open in another tab"), "{said}");
    assert!(said.contains("(6): the unsaved edits in yard"), "{said}");
    assert!(scratch.source().contains("materials/rock.dh-mat"), "{said}");
}
