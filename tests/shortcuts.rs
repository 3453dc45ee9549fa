//! Rebinding shortcuts, on their page and from the console.

use std::collections::BTreeMap;

use crate::harness::{QUAY, Scratch, Session};
use crate::options::search;

fn chords(session: &mut Session, verb: &str) -> Vec<String> {
    let mut all: BTreeMap<String, Vec<String>> = session.ask("bindings");
    all.remove(verb).unwrap()
}

#[test]
fn no_two_default_chords_collide() {
    let scratch = Scratch::with_map(QUAY);
    let all: BTreeMap<String, Vec<String>> = scratch.edit().ask("bindings");
    let mut holders = BTreeMap::new();
    for (verb, chords) in &all {
        for chord in chords {
            let other = holders.insert(chord, verb);
            assert_eq!(other, None, "{chord} also runs {verb}");
        }
    }
    assert!(holders.len() > 40);
}

#[test]
fn a_bound_chord_runs_is_shown_and_lasts() {
    let scratch = Scratch::with_map(QUAY);
    let done = scratch.script("unbind ctrl+a\nbind ctrl+alt+, editor.selectAll", &[]);
    assert_eq!(done.status, 0, "{done:?}");
    let mut session = scratch.edit();
    session.run("input.key ctrl+a");
    assert!(session.selection().is_empty());
    session.run("input.key ctrl+alt+,");
    assert!(!session.selection().is_empty());
    session.run("input.key ctrl+p\ninput.text select all");
    assert!(session.shows("Ctrl+Alt+,") && !session.shows("Ctrl+A"));
    session.run("input.key escape\nbindings.reset");
    assert_eq!(chords(&mut session, "editor.selectAll"), ["Ctrl+A"]);
}

#[test]
fn a_bad_binding_is_refused_with_the_reason() {
    let scratch = Scratch::with_map(QUAY);
    for (line, reason) in [
        ("bind ctrl+s editor.undo", "already runs Save"),
        ("bind escape editor.undo", "reserved"),
        ("bind hyper+k editor.undo", "not a modifier"),
        ("bind k editor.nothing", "not an action"),
        ("unbind f2", "cannot be changed"),
        ("unbind ctrl+alt+k", "runs no action"),
    ] {
        let done = scratch.script(line, &[]);
        assert!(done.status == 1 && done.said.contains(reason), "{done:?}");
    }
}

#[test]
fn the_page_names_a_conflict_reassigns_clears_and_resets() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.shortcuts");
    search(&mut session, "editor.invertSelection");
    session.run("ui.click \"Change shortcut for Invert Selection\"\ninput.key ctrl+q");
    assert!(session.shows("Ctrl+Q already runs Quit (editor.quit)"));
    assert_eq!(chords(&mut session, "editor.invertSelection"), ["Ctrl+I"]);
    session.run("input.key enter");
    assert_eq!(chords(&mut session, "editor.invertSelection"), ["Ctrl+Q"]);
    assert!(chords(&mut session, "editor.quit").is_empty());

    session.run("ui.click \"Add shortcut for Invert Selection\"\ninput.key f9");
    assert_eq!(
        chords(&mut session, "editor.invertSelection"),
        ["F9", "Ctrl+Q"]
    );
    assert!(
        session.selection().is_empty(),
        "the press that binds does not run"
    );
    session.run("ui.click \"Change shortcut for Invert Selection\"\ninput.key escape");
    session.run("ui.click \"Clear shortcut for Invert Selection\"");
    assert!(chords(&mut session, "editor.invertSelection").is_empty());
    session.run("ui.click \"Reset shortcut for Invert Selection\"");
    assert_eq!(chords(&mut session, "editor.invertSelection"), ["Ctrl+I"]);
    assert_eq!(chords(&mut session, "editor.quit"), ["Ctrl+Q"]);
}

#[test]
fn bindings_from_another_version_are_kept_and_nonsense_is_ignored() {
    let scratch = Scratch::with_map(QUAY);
    let stored = r#"{ "client.editor.shortcuts": "future.verb:F8 é:: junk editor.redo:Hyper+9" }"#;
    scratch.write("home/preferences.json", stored);
    let mut session = scratch.edit();
    session.run("bind f9 editor.undo");
    assert_eq!(chords(&mut session, "editor.undo"), ["F9", "Ctrl+Z"]);
    assert!(
        session
            .ask::<String>("get client.editor.shortcuts")
            .contains("future.verb:F8")
    );
}
