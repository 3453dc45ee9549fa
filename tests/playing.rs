//! Playing, and going between the game and the editor.

use glam::Vec3;
use serde::Deserialize;

use crate::harness::{QUAY, Scratch, Session, assert_near};

#[derive(Deserialize)]
struct Body {
    feet: Vec3,
    eye: Vec3,
}

fn body(session: &mut Session) -> Body {
    session.ask("pawn.get")
}

#[test]
fn the_keys_walk_jump_and_crouch() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("wait 0.5");
    let standing = body(&mut session);
    assert_near(standing.feet, Vec3::Z * 6.0, 0.05);
    session.run("input.down w\nwait 1\ninput.up w\nwait 1");
    assert!(body(&mut session).feet.z < 4.0);
    session.run("input.key space\nwait 0.25");
    assert!(body(&mut session).feet.y > 0.3);
    session.run("wait 2\ninput.down ctrl\nwait 1");
    assert!(body(&mut session).eye.y < standing.eye.y - 0.3);
}

#[test]
fn f2_freezes_the_body_and_keeps_the_edits_through_play() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("wait 0.5\ninput.down w\ninput.key f2");
    let frozen = body(&mut session).feet;
    session.run("wait 1\ninput.up w\nscene.transform bale 0 1 4 0 0 0 4 4 1");
    assert_near(body(&mut session).feet, frozen, 0.1);
    assert!(session.shows("File"));

    session.run("input.key f2\ninput.down w\nwait 3");
    assert!(!session.shows("File") && session.shows("unsaved edits"));
    assert!(
        body(&mut session).feet.z > 4.5,
        "the moved bale is a wall now"
    );
    assert_eq!(session.pending(), ["bale"]);
}

#[test]
fn escape_drops_the_selection_before_it_pauses() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\ninput.key escape");
    assert!(session.selection().is_empty() && !session.shows("Resume"));
    session.run("input.key escape\nui.click Resume");
    assert!(session.shows("File") && !session.shows("Resume"));
}
