//! Playing inside the game view, and playing by gamepad.

use glam::Vec3;
use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch, Session, assert_near};

fn body(session: &mut Session, part: &str) -> Vec3 {
    serde_json::from_value(session.ask::<Value>("pawn.get")[part].take()).unwrap()
}

fn is(session: &mut Session, what: &str) -> bool {
    session.ask::<Value>("editor.playState")[what] == true
}

#[test]
fn f5_plays_from_the_camera_and_the_bodys_keys_are_no_shortcuts() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("camera.look 8 0.5 9 8 0.5 0\nscene.rename post Pole\neditor.select bale");
    let seen = session.pixel(BALE);
    session.run("input.key f5\nwait 0.5");
    assert!(session.shows("File") && session.shows("Playing") && is(&mut session, "pointer"));
    assert_near(body(&mut session, "feet"), Vec3::new(8.0, 0.0, 9.0), 0.02);
    session.run("input.down w\nwait 1\ninput.up w\ninput.key ctrl+s\ninput.key delete");
    assert!(body(&mut session, "feet").z < 5.5);
    assert_eq!(session.pending(), ["post"]);

    session.run("input.key escape");
    assert!(!is(&mut session, "pointer") && !session.shows("Resume"));
    let middle = session.view().centre();
    session.click(middle);
    assert!(is(&mut session, "pointer"));
    session.run("input.focus off\ninput.focus on");
    assert!(!is(&mut session, "pointer") && is(&mut session, "possessing"));

    session.run("ui.click Stop\nwait 0.1");
    assert!(!session.shows("Playing") && session.pixel(BALE).abs_diff_eq(seen, 0.1));
    assert_near(body(&mut session, "eye"), Vec3::new(8.0, 0.5, 9.0), 0.02);
    assert_eq!(session.selection(), ["bale"]);
}

#[test]
fn one_who_ejects_edits_and_saves_authored_poses_while_the_level_plays() {
    let prop = r#""size": [0.5, 2, 0.5], "components": [{ "$type": "dh.physicsProp" }],"#;
    let map = QUAY.replace(r#""size": [0.5, 2, 0.5],"#, prop);
    let scratch = Scratch::with_map(&map.replace("[-3, 1, -2]", "[-3, 4, -2]"));
    let mut session = scratch.edit();
    let is_aloft =
        |session: &mut Session| session.ask::<Value>("scene.pick -3 4 5 0 0 -1") != Value::Null;
    session.run("input.key f5\nwait 2\ninput.key f8");
    let feet = body(&mut session, "feet");
    session.run("camera.look 0 9 9 0 0 0\nscene.rename post Pole\ninput.key ctrl+s\nwait 0.2");
    assert!(session.shows("Playing, ejected") && !is_aloft(&mut session));
    assert_near(body(&mut session, "feet"), feet, 1e-4);
    assert!(scratch.source().contains("Pole") && scratch.source().contains("[-3, 4, -2]"));

    session.run("input.key f8\ninput.key f6\ninput.key space\nwait 0.5");
    assert!(session.shows("Play paused") && is(&mut session, "pointer"));
    assert_near(body(&mut session, "feet"), feet, 1e-4);
    session.run("input.key f7\nwait 0.5");
    assert_near(
        body(&mut session, "feet"),
        feet + Vec3::Y * 6.5 / 60.0,
        1e-3,
    );
    session.run("input.key f5");
    assert!(is_aloft(&mut session) && !is(&mut session, "paused"));

    session.run("input.key f5\nwait 0.2\ninput.key f2");
    assert!(!session.shows("File") && !is(&mut session, "playing"));
}

#[test]
fn a_gamepad_walks_looks_jumps_crouches_sprints_and_pauses() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("wait 0.5\ninput.pad rightX 1\nwait 0.5\ninput.pad rightX 0");
    session.run("input.pad leftY 1\ninput.pad leftStick 1\nwait 1\ninput.pad unplug\nwait 0.5");
    let feet = body(&mut session, "feet");
    assert!(feet.x > 6.5 && (feet.z - 6.0).abs() < 1.0, "{feet}");
    session.run("input.pad south 1\ninput.pad south 0\nwait 0.25");
    assert!(body(&mut session, "feet").y > 0.3);
    session.run("wait 1\ninput.pad east 1\nwait 1");
    assert!(body(&mut session, "eye").y < 1.1);
    session.run("input.pad start 1\ninput.pad start 0\ninput.pad leftY 1\nwait 0.5");
    assert!(session.shows("Resume"));
    assert_near(body(&mut session, "feet"), feet, 0.02);
    session.run("input.pad start 1\nwait 0.5");
    assert!(!session.shows("Resume"));
}

#[test]
fn the_pad_and_the_arrows_move_through_the_pause_menu() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    let tap = |session: &mut Session, controls: &str| {
        for control in controls.split(' ') {
            session.run(&format!("input.pad {control} 1\ninput.pad {control} 0"));
        }
    };
    tap(&mut session, "start down east");
    assert!(!session.shows("Resume") && !session.shows("Hierarchy"));
    // A stick that is held steps once.
    tap(&mut session, "start");
    session.run("input.pad leftY -1\nwait 0.5\ninput.pad leftY 0");
    tap(&mut session, "down up south");
    assert!(session.shows("Hierarchy") && !session.shows("Resume"));
    session.run("editor.pause\ninput.key up");
    assert!(session.has_ended_after("input.key enter"));
}
