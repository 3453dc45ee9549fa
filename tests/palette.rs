//! The command palette, by keyboard.

use crate::frames::Stepped;
use crate::harness::{QUAY, Scratch, Session};
use crate::options::find;

fn ask(session: &mut Session, words: &str) {
    session.run(&format!("input.key ctrl+p\ninput.text {words}"));
}

fn results(session: &mut Session) -> Vec<String> {
    let widgets = session.widgets().into_iter();
    widgets
        .filter(|widget| widget.role == "menuItem" && widget.rect.y > 30.0)
        .map(|row| row.label)
        .collect()
}

fn with_pegs(count: usize) -> Scratch {
    let peg = |index| format!(r#"{{ "$type": "folder", "id": "peg{index}" }},"#);
    let pegs: String = (0..count).map(peg).collect();
    Scratch::with_map(&QUAY.replace("// The one that gets moved.", &pegs))
}

#[test]
fn the_best_match_comes_first() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    for (words, best) in [
        ("save", "Save"),
        ("invsel", "Invert Selection"),
        ("LAYOUT reset", "Reset Layout"),
        ("flyspeed", "Fly Speed"),
        ("scene.list", "scene.list"),
        ("bale", "Bale"),
    ] {
        ask(&mut session, words);
        assert_eq!(results(&mut session)[0], best, "for `{words}`");
        session.run("input.key escape");
    }
    assert!(!session.shows("Command palette") && !session.shows("Resume"));
}

#[test]
fn a_row_shows_its_chord_runs_and_is_offered_first_next_time() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    ask(&mut session, "invert selection");
    assert!(session.shows("Ctrl+I"));
    session.run("input.key enter");
    assert!(session.selection().len() > 3);
    session.run("input.key ctrl+p");
    assert_eq!(results(&mut session)[0], "Invert Selection");
    let second = results(&mut session).remove(1);
    session.run("input.key down\ninput.key down\ninput.key up");
    assert_eq!(
        find(&mut session, "menuItem", &second).unwrap().value,
        "selected"
    );
}

#[test]
fn a_dead_row_says_why_and_does_not_run() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    ask(&mut session, "redo");
    session.run("input.key enter");
    assert!(session.shows("Command palette"));
    assert!(
        session
            .widgets()
            .iter()
            .any(|widget| widget.label.starts_with("Edit  ·  "))
    );
}

#[test]
fn a_preference_opens_options_with_the_keyboard_on_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    ask(&mut session, "fly speed");
    session.run("input.key enter\ninput.key end");
    assert_eq!(session.ask::<f32>("get client.editor.flySpeed"), 1000.0);
}

#[test]
fn a_verb_with_arguments_waits_at_the_prompt() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    ask(&mut session, "editor.select");
    session.run("input.key enter\ninput.text post\ninput.key enter");
    assert_eq!(session.selection(), ["post"]);
}

#[test]
fn an_object_is_selected_and_framed() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    ask(&mut session, "post");
    session.run("input.key enter\nwait 1");
    assert_eq!(session.selection(), ["post"]);
    let middle = session.view().centre();
    assert!(session.pixel(glam::vec3(-3.0, 1.0, -2.0)).distance(middle) < 2.0);
}

#[test]
fn a_large_map_is_searched_over_several_frames_and_enter_waits_for_it() {
    let scratch = with_pegs(17_000);
    let mut game = Stepped::edit(&scratch);
    game.run("editor.palette");
    game.host.send(halcyon::Event::Text("peg16999".to_owned()));
    let (key, repeat) = (halcyon::Key::Enter, false);
    game.host.send(halcyon::Event::Key {
        key,
        pressed: true,
        repeat,
    });
    game.frames(1);
    assert!(game.host.ui().find("Searching the map…").is_some());
    game.frames(5);
    let selection = game.client.run("editor.selection").unwrap();
    assert_eq!(selection.unwrap(), r#"["peg16999"]"#);
}
