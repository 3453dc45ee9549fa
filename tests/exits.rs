//! The ways out that nobody chose, and the start that follows them.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use dh_compiler::{Progress, Workspace};
use dh_engine::{Client, Preferences};
use dh_world::Replica;
use glam::Vec3;
use halcyon::{App, Event, Offscreen, PointerButton};
use serde_json::Value;

use crate::frames::Stepped;
use crate::harness::{BALE, QUAY, Scratch, Session};
use crate::tabs::of_tabs;
use crate::watching::until;

pub(crate) const RESUME: &str = "Resume the last session?";
const RESTORE: &str = "Restore unsaved edits?";
const QUAY_MAP: &str = "port:maps/quay.dh-map";
const YARD_MAP: &str = "port:maps/yard.dh-map";
const FLAT_MAP: &str = "core:maps/flat-map.dh-map";
const LAYOUT: &str = "get client.editor.layout";

pub(crate) fn port() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    let yard = r#"{ "$type": "dh.map", "objects": [{ "$type": "boxBrush", "id": "well" }] }"#;
    scratch.write("port/maps/yard.dh-map", yard);
    scratch
}

/// In play, as `dh MAP` starts.
pub(crate) fn start(scratch: &Scratch) -> Session {
    Session::start(scratch, &scratch.map(), &["--ask"])
}

fn session_files(scratch: &Scratch) -> Vec<PathBuf> {
    let entries = fs::read_dir(scratch.path("home/recovery")).unwrap();
    let files = entries.map(|entry| entry.unwrap().path());
    (files.filter(|it| it.extension().is_some_and(|it| it == "json"))).collect()
}

/// An editor in this process, with the same home as `dh`. Once `armed`, its `scene.save` panics.
fn in_process(scratch: &Scratch, armed: Rc<Cell<bool>>) -> Stepped {
    let workspace = Workspace::new(scratch.path("home/cache"), scratch.path("home/workspace"));
    let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
    let built = workspace.load(&source, &Progress::new()).unwrap();
    let replica = Replica::local(source.barcode.clone(), Arc::new(built.library)).unwrap();
    let mut options = dh_editor::Options::default();
    options.recovery = Some(scratch.path("home/recovery"));
    let client = Client::new(replica, Preferences::default())
        .with_deltas(scratch.path("home/deltas"), move |_| {
            assert!(!armed.get(), "a panic that quotes hunter2");
            None
        })
        .with_module(dh_editor::plug_with(workspace, source, options));
    let host = Offscreen::new([800, 450], 1.0);
    let mut game = Stepped { host, client };
    game.run("editor");
    game
}

/// Edits two tabs, and panics in the middle of a frame before any snapshot is due.
pub(crate) fn panic_in(scratch: &Scratch) {
    let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let armed = Rc::new(Cell::new(false));
        let mut game = in_process(scratch, armed.clone());
        game.run("tab.open maps/yard");
        game.until(|it| it.client.game().scene().barcode().name() == "yard");
        for line in [
            "scene.transform well 4 4 4",
            "tab.switch quay",
            "scene.transform bale 3 3 3",
        ] {
            game.run(line);
        }
        armed.set(true);
        game.client.game().queue_line("scene.save");
        game.frames(1);
    }));
    let message = ended.unwrap_err().downcast::<&str>().unwrap();
    assert!(message.contains("hunter2"));
}

#[test]
fn a_panic_keeps_the_last_edit_of_every_tab() {
    let scratch = port();
    panic_in(&scratch);
    let mut next = start(&scratch);
    let labels: Vec<String> = next.widgets().into_iter().map(|it| it.label).collect();
    assert!(
        labels
            .iter()
            .any(|it| it.starts_with("exits.rs:") && it.ends_with("hunter2"))
    );
    assert_eq!(labels.iter().filter(|it| *it == "unsaved edits").count(), 2);
    next.run("ui.click Resume\nui.click Restore\nui.click Restore");
    assert_eq!(of_tabs(&mut next, "front"), [true, false]);
    assert_eq!(next.position("bale"), Vec3::splat(3.0));
    next.run("tab.switch yard");
    assert_eq!(next.position("well"), Vec3::splat(4.0));
    assert_eq!(scratch.source(), QUAY);
}

#[test]
fn after_a_kill_nothing_opens_until_resume_brings_back_the_tabs_and_their_cameras() {
    let scratch = port();
    let mut first = scratch.edit_with(&["--ask"]);
    first.run("scene.transform post 1 1 1\neditor.save\nscene.transform bale 3 3 3");
    let in_quay = first.pixel(Vec3::ZERO);
    first
        .run("tab.open core:maps/flat-map\ntab.open maps/yard\ncamera.look -5 2 1 0 1 3\nwait 3.1");
    let in_yard = first.pixel(Vec3::Z);
    first.kill();

    // A second death at the offer changes nothing.
    start(&scratch).kill();
    let mut next = start(&scratch);
    assert!(next.shows(RESUME) && next.shows(YARD_MAP));
    assert_eq!(of_tabs(&mut next, "barcode"), [FLAT_MAP]);
    next.run("input.key enter");
    assert_eq!(next.position("bale"), BALE);
    next.run("ui.click Restore");
    assert_eq!(
        of_tabs(&mut next, "barcode"),
        [QUAY_MAP, FLAT_MAP, YARD_MAP]
    );
    assert_eq!(of_tabs(&mut next, "front"), [false, false, true]);
    assert!(next.pixel(Vec3::Z).distance(in_yard) < 0.5);
    next.run("tab.switch quay");
    assert!(next.pixel(Vec3::ZERO).distance(in_quay) < 0.5);
    assert_eq!(
        (next.position("post"), next.pending()),
        (Vec3::ONE, vec!["bale".to_owned()])
    );
    assert!(next.has_ended_after("quit\nui.click Discard"));
    next.kill();
    assert!(!start(&scratch).shows(RESUME));
}

#[test]
fn resume_takes_the_place_of_the_picker_that_a_folder_opens() {
    let scratch = port();
    let mut first = scratch.edit_with(&["--ask"]);
    first.run("scene.transform bale 3 3 3\nwait 3.1");
    first.kill();

    let mut next = Session::start(&scratch, &scratch.path("port"), &["--ask"]);
    next.run("wait 0.5\nui.click Resume\nwait 0.5\nui.click Restore");
    assert_eq!(next.position("bale"), Vec3::splat(3.0));
}

#[test]
fn a_safe_start_resets_the_layout_opens_nothing_and_loses_nothing() {
    let scratch = port();
    let mut first = scratch.edit_with(&["--ask"]);
    first.run("set client.editor.layout h[0.5:inspector,0.5:gameView]");
    first.run("scene.transform bale 3 3 3\nwait 3.1");
    first.kill();
    let mut next = start(&scratch);
    next.run("editor");
    assert!(!next.shows("Inspector") && next.ask::<String>(LAYOUT).contains("inspector"));
    next.run("ui.click \"Start Safely\"");
    assert!(next.shows("Hierarchy") && next.ask::<String>(LAYOUT).is_empty());
    assert_eq!(of_tabs(&mut next, "barcode"), [FLAT_MAP]);
    next.run(
        "ui.click Help\nui.click \"Resume After a Crash…\"\nui.click Resume\nui.click Restore",
    );
    assert_eq!(next.position("bale"), Vec3::splat(3.0));
}

#[test]
fn the_map_that_was_asked_for_can_be_opened_alone_and_a_script_is_asked_nothing() {
    let scratch = port();
    let mut first = scratch.edit_with(&["--ask"]);
    first.run("tab.open maps/yard");
    first.kill();
    let mut script = scratch.edit();
    assert!(!script.shows(RESUME) && script.position("bale") == BALE);
    let mut next = start(&scratch);
    next.run("ui.click \"Just Open quay\"");
    assert_eq!(of_tabs(&mut next, "barcode"), [QUAY_MAP]);
    assert!(!start(&scratch).shows(RESUME));
}

#[test]
fn a_start_on_another_map_is_offered_the_session_and_told_what_has_gone() {
    let scratch = port();
    let mut first = scratch.edit_with(&["--ask"]);
    first.run("tab.open maps/yard");
    first.kill();
    fs::remove_file(scratch.path("port/maps/yard.dh-map")).unwrap();
    let mut next = Session::start(&scratch, Path::new("core:maps/flat-map"), &["--ask"]);
    assert!(next.shows("not found"));
    next.run("ui.click Resume");
    assert_eq!(of_tabs(&mut next, "barcode"), [QUAY_MAP]);
    assert!(next.said().contains("not opened again"));
}

#[test]
fn two_at_once_do_not_take_each_other_for_crashed_and_only_one_gets_the_offer() {
    let scratch = port();
    let first = scratch.edit_with(&["--ask"]);
    let mut second = scratch.edit_with(&["--ask"]);
    assert!(!second.shows(RESUME) && second.position("bale") == BALE);
    assert!(second.has_ended_after("quit"));
    second.kill();
    let read = |file| serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap();
    let mut records: Vec<Value> = session_files(&scratch).into_iter().map(read).collect();
    records.sort_by_key(|it| it["state"].to_string());
    assert!(records.iter().all(|it| it["version"] == 1));
    assert_eq!(
        [&records[0]["state"], &records[1]["state"]],
        ["clean", "running"]
    );
    first.kill();
    let mut third = start(&scratch);
    assert!(third.shows(RESUME) && !start(&scratch).shows(RESUME));
}

#[test]
fn a_newer_or_damaged_session_is_refused_in_words_and_only_eight_are_kept() {
    for (text, words) in [
        ("{\"version\": 2, \"tabs\": 7}", "a newer dh wrote it"),
        ("{\n\"tabs\": 7}", "session-1-a.json(2): it is damaged"),
    ] {
        let scratch = port();
        scratch.write("home/recovery/session-1-a.json", text);
        for count in 0..12 {
            let file = format!("home/recovery/session-2-{count}.json");
            scratch.write(&file, "\u{feff}{\"state\": \"clean\"}");
        }
        let mut session = scratch.edit_with(&["--ask"]);
        assert!(!session.shows(RESUME) && session.said().contains(words));
        let aside = fs::read_to_string(scratch.path("home/recovery/session.unread.txt"));
        assert_eq!(
            (aside.unwrap().as_str(), session_files(&scratch).len()),
            (text, 9)
        );
    }
}

#[test]
fn a_map_with_no_source_keeps_its_edits_too() {
    let scratch = Scratch::empty();
    scratch.write(
        "home/preferences.json",
        r#"{ "client.dev.coreSourceDir": "nowhere" }"#,
    );
    let start = || Session::start(&scratch, Path::new("core:maps/flat-map"), &["--ask"]);
    let mut first = start();
    first.run("editor\nscene.transform floor 0 -9 0\nwait 3.1");
    first.kill();
    let mut next = start();
    next.run("ui.click Resume");
    assert!(!next.widget("Keep a Copy").enabled);
    next.run("ui.click Restore");
    assert_eq!(next.position("floor").y, -9.0);
}

#[test]
fn an_end_with_nobody_to_ask_takes_what_is_being_typed() {
    let scratch = port();
    let mut game = in_process(&scratch, Rc::default());
    game.run("editor.select bale");
    let (name, button) = (
        game.host.ui().find("Name").unwrap().rect.center(),
        PointerButton::Primary,
    );
    let click = [true, false].map(|pressed| Event::Button { button, pressed });
    let typed = [Event::Text("Hay".to_owned())];
    for event in [Event::PointerMoved(name)]
        .into_iter()
        .chain(click)
        .chain(typed)
    {
        game.host.send(event);
        game.frames(3);
    }
    game.client.game().terminate();
    assert!((0..10).any(|_| game.host.frame(&mut game.client, 0.0).quit));
    drop(game);
    let mut next = start(&scratch);
    next.run("ui.click Resume\nui.click Restore");
    assert!(next.field::<String>("bale", "name").contains("Hay"));
}

#[test]
fn closing_the_window_in_a_drag_drops_the_drag_and_asks_about_the_rest() {
    let scratch = port();
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.delete post\neditor.select bale");
    let [from, to] = [60.0, 160.0].map(|reach| session.along(BALE, Vec3::X, reach));
    session.pull("left", from, to);
    assert_ne!(session.position("bale"), BALE);
    session.run("quit\ninput.up left");
    assert!(session.shows("quay: 1 unsaved edit"));
    assert!(session.has_ended_after("ui.click Save"));
    assert!(scratch.source().contains("[2,  0.5,  -1]") && !scratch.source().contains("post"));
}

#[test]
fn a_window_that_loses_focus_takes_its_snapshot_at_once() {
    let scratch = port();
    let mut game = in_process(&scratch, Rc::default());
    game.run("scene.delete post");
    game.host.send(Event::WindowFocus(false));
    game.frames(1);
    let list = |folder| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().path())
    };
    let is_snapshot = |file: PathBuf| file.extension().is_some_and(|it| it == "edits");
    // No frame runs from here on, as in a minimised window.
    crate::harness::eventually("the snapshot", || {
        list(scratch.path("home/recovery"))
            .flat_map(list)
            .any(is_snapshot)
    });
    assert!(!game.client.close_requested());
}

#[test]
fn a_guest_whose_host_has_gone_is_asked_and_keeps_a_snapshot() {
    let (hosts, guests) = (port(), port());
    let mut host = hosts.edit();
    let invites: Value = host.ask("room.host");
    let options = [
        invites["admin"].as_str().unwrap(),
        "--ask",
        "--workspace",
        ".",
    ];
    let mut guest = Session::start(&guests, Path::new("--join"), &options);
    guest.run("editor\nscene.transform bale 3 3 3");
    until(&mut host, |it| it.pending() == ["bale"]);
    assert!(host.has_ended_after("quit\nui.click Discard"));
    until(&mut guest, |it| {
        it.ask::<String>("room.connection") != "joined"
    });
    for line in ["room.leave", "quit"] {
        guest.run(line);
        assert!(guest.shows("quay: 1 unsaved edit") && guest.shows("Save a Copy…"));
        guest.run("ui.click Cancel");
    }
    guest.run("wait 3.1");
    guest.kill();
    let mut alone = guests.edit_with(&["--ask"]);
    assert!(alone.shows(RESTORE));
    alone.run("ui.click Restore");
    assert_eq!(alone.position("bale"), Vec3::splat(3.0));
}
