//! Unsaved edits that outlive their editor. Dropping a [`Session`] kills its process.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch, Session, imported_shed};

const OFFER: &str = "Restore unsaved edits?";

fn open(scratch: &Scratch) -> Session {
    scratch.edit_with(&["--ask"])
}

/// An editor that has made `edits`, and has had the time to write them down.
fn working(scratch: &Scratch, edits: &str) -> Session {
    let mut session = open(scratch);
    session.run(&format!("{edits}\nwait 3.1"));
    session
}

fn killed_after(edits: &str) -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    drop(working(&scratch, edits));
    scratch
}

fn stored(scratch: &Scratch, ending: &str) -> Vec<PathBuf> {
    let list = |folder: PathBuf| {
        let entries = fs::read_dir(folder).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path())
    };
    let files = list(scratch.path("home/recovery")).flat_map(list);
    files
        .filter(|file| file.to_str().unwrap().ends_with(ending))
        .collect()
}

fn world(session: &mut Session) -> Vec<Value> {
    let rows: Vec<Value> = session.ask("scene.list");
    let get = |row: &Value| session.ask(&format!("scene.get {}", row["id"]));
    rows.iter().map(get).collect()
}

#[test]
fn a_kill_loses_no_kind_of_edit_and_one_undo_takes_the_restore_back() {
    let records = "scene.transform bale 5 5 5 0 45 0\nscene.rename post \"a \\\"b\\\"\\n# c\"\n\
        scene.delete lid\nscene.set lamp dh.light intensity 3\nscene.disable ground\n\
        editor.create dh.box 1 2 3\nmap.set lighting.sky.intensity 2\n\
        scene.insert start {\"$type\": \"folder\", \"id\": \"late\"}\n\
        scene.insert \"\" {\"$type\": \"folder\", \"id\": \"early\", \"parent\": \"late\"}";
    let parts = "scene.transform wall 1 2 3\nscene.delete sign";
    for (scratch, edits) in [(Scratch::with_map(QUAY), records), (imported_shed(), parts)] {
        let text = scratch.source();
        let mut first = open(&scratch);
        let start = world(&mut first);
        for line in edits.lines() {
            match line.starts_with("editor.create") {
                true => drop(first.ask::<Value>(line)),
                false => first.run(line),
            }
        }
        first.run("wait 3.1");
        let end = (world(&mut first), first.pending());
        drop(first);

        let mut second = open(&scratch);
        assert!(second.shows(OFFER));
        assert_eq!(world(&mut second), start);
        second.run("ui.click Restore");
        assert_eq!((world(&mut second), second.pending()), end);
        assert_eq!(scratch.source(), text);
        let [snapshot] = &stored(&scratch, ".edits")[..] else {
            panic!("the restored edits have one snapshot");
        };
        let has_setting = fs::read_to_string(snapshot).unwrap().contains("map.set");
        assert_eq!(has_setting, edits.contains("map.set"));
        second.run("editor.undo");
        assert_eq!(world(&mut second), start);
        assert!(!second.shows("Unsaved edits"));
    }
}

#[test]
fn save_discard_and_a_chosen_exit_leave_nothing() {
    for ending in [
        "editor.save",
        "scene.discard",
        "editor.undo",
        "input.key ctrl+q\nui.click Discard",
        "input.key ctrl+q\nui.click Save",
    ] {
        let scratch = Scratch::with_map(QUAY);
        let mut session = working(&scratch, "scene.transform bale 5 5 5");
        assert_eq!(stored(&scratch, ".edits").len(), 1);
        assert_eq!(session.has_ended_after(ending), ending.contains("ctrl+q"));
        assert!(stored(&scratch, "").is_empty(), "{ending}");
    }
}

#[test]
fn a_living_editor_keeps_its_snapshot_to_itself() {
    let scratch = Scratch::with_map(QUAY);
    let first = working(&scratch, "scene.transform bale 5 5 5");
    assert!(!open(&scratch).shows(OFFER));
    drop(first);
    assert!(open(&scratch).shows(OFFER));
}

#[test]
fn later_and_a_copy_keep_the_snapshot_and_discard_does_not() {
    let scratch = killed_after("scene.transform bale 5 5 5");
    let mut session = open(&scratch);
    session.run("ui.click \"Keep a Copy\"\nui.click Later");
    let copy = fs::read_to_string(scratch.path("port/maps/quay-recovered.dh-map"));
    assert_eq!(copy.unwrap(), QUAY.replace("[2,  0.5,  -1]", "[5,  5,  5]"));
    assert_eq!(
        (session.position("bale"), session.shows(OFFER)),
        (BALE, false)
    );
    drop(session);

    let mut session = open(&scratch);
    session.run("ui.click Discard");
    assert_eq!(
        (session.position("bale"), scratch.source().as_str()),
        (BALE, QUAY)
    );
    assert!(stored(&scratch, "").is_empty());
}

#[test]
fn an_edit_that_no_longer_applies_is_listed_and_kept() {
    let scratch = killed_after("scene.transform bale 5 5 5\nscene.transform post 1 1 1");
    let namesake = QUAY.replace("\"id\": \"post\"", "\"id\": \"pole\", \"name\": \"post\"");
    fs::write(scratch.map(), namesake).unwrap();
    let mut session = open(&scratch);
    let labels: Vec<_> = session.widgets().into_iter().map(|it| it.label).collect();
    for words in [
        "has changed since",
        "1 edit can no longer",
        "scene.transform post 1 1 1",
    ] {
        assert!(labels.iter().any(|label| label.contains(words)), "{words}");
    }
    session.run("ui.click Restore");
    assert_eq!(session.pending(), ["bale"]);
    let kept = fs::read_to_string(&stored(&scratch, ".unapplied.txt")[0]).unwrap();
    assert!(kept.ends_with("\nscene.transform post 1 1 1\n"), "{kept}");
}

#[test]
fn a_damaged_or_newer_snapshot_is_set_aside() {
    for (sound, damaged) in [
        ("5 5 5", "5 6 5"),
        (" 5 5\n", ""),
        ("recovery 1", "recovery 2"),
    ] {
        let scratch = killed_after("scene.transform bale 5 5 5");
        let file = &stored(&scratch, ".edits")[0];
        let text = fs::read_to_string(file).unwrap().replace(sound, damaged);
        fs::write(file, &text).unwrap();
        let mut session = open(&scratch);
        assert!(!session.shows(OFFER) && session.said().contains("set aside"));
        let [aside] = &stored(&scratch, "")[..] else {
            panic!("one file is left");
        };
        assert_eq!(fs::read_to_string(aside).unwrap(), text);
    }
}

#[test]
fn a_map_keeps_eight_snapshots() {
    let scratch = killed_after("scene.transform bale 5 5 5");
    let file = stored(&scratch, ".edits").remove(0);
    for number in 0..12 {
        let older = file.with_file_name(format!("{number}.edits"));
        fs::copy(&file, &older).unwrap();
        let older = fs::File::options().write(true).open(older).unwrap();
        older.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    assert!(open(&scratch).shows(OFFER));
    assert!(stored(&scratch, ".edits").len() == 8 && file.exists());
}

#[test]
fn a_plain_script_is_offered_nothing_and_can_play_a_snapshot() {
    let scratch = killed_after("scene.transform bale 5 5 5");
    let before = stored(&scratch, "");
    let mut session = scratch.edit();
    session.run("scene.transform post 1 1 1\nwait 3.1");
    assert!(!session.shows(OFFER));
    assert_eq!(stored(&scratch, ""), before);
    session.run(&fs::read_to_string(&stored(&scratch, ".edits")[0]).unwrap());
    assert_eq!(session.position("bale").x, 5.0);
}

#[test]
fn a_folder_that_cannot_be_written_is_said_once() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("home/recovery", "in the way");
    let mut session = working(&scratch, "scene.transform bale 5 5 5");
    session.run("scene.transform bale 6 6 6\nwait 3.1");
    assert_eq!(
        session.said().matches("would not outlive a crash").count(),
        1
    );
}
