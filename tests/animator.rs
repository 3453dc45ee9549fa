//! The Animator's windows and verbs on the sample's automaton, through real input.

use glam::{Vec2, Vec3, vec2};
use serde_json::{Value, json};

use crate::harness::{Scratch, Session};
use crate::inspector::{all, enter, press};
use crate::sample::with_sample;

const MAP: &str = "sample/maps/automaton.dh-map";

fn edit(scratch: &Scratch, lines: &str) -> Session {
    let mut session = Session::start(scratch, &scratch.path(MAP), &["--size", "1800x1200"]);
    session.run(&format!(
        "editor\n{lines}\neditor.select automaton\neditor.animator\nwait 0.2"
    ));
    session
}

fn animator(session: &mut Session) -> Value {
    let components: Vec<Value> = session.field("automaton", "components");
    let mut components = components.into_iter();
    components.find(|it| it["$type"] == "dh.animator").unwrap()
}

fn live(session: &mut Session) -> Value {
    session.ask("animator.get automaton")
}

fn node(session: &mut Session, name: &str) -> Vec2 {
    all(session, "graphNode", name)[0].centre()
}

fn pick(session: &mut Session, name: &str) {
    let place = node(session, name);
    session.click(place);
    session.run("wait 0.6");
}

fn connect(session: &mut Session, from: &str, to: &str) {
    let (start, end) = (node(session, from), node(session, to));
    session.point(start);
    let port = session.widget(&format!("Connect {from}")).centre();
    session.drag(port, end);
    session.run("wait 0.6");
}

fn done(session: &mut Session) -> Vec<String> {
    let mut history: Value = session.ask("editor.history");
    let mut done: Vec<String> = serde_json::from_value(history["done"].take()).unwrap();
    done.retain(|label| !label.starts_with("Select"));
    done
}

fn hand(session: &mut Session) -> Vec3 {
    let mut posed: Value = session.ask("scene.posed automaton/hips/chest/arm.R/forearm.R");
    serde_json::from_value(posed["position"].take()).unwrap()
}

#[test]
fn a_machine_is_built_with_the_pointer_and_each_gesture_is_one_entry() {
    let scratch = with_sample();
    let session = &mut edit(
        &scratch,
        "scene.wire automaton []\nscene.remove automaton dh.animator",
    );
    let before = done(session).len();
    press(session, &["Add Animator"]);
    assert_eq!(live(session)["blend"][0]["clip"], "Idle");
    press(session, &["Add State", "A State for Each Unused Clip"]);
    press(session, &["Add Parameter", "Switch"]);
    session.run("input.text busy\ninput.key enter");
    connect(session, "Idle", "March");
    press(session, &["Has Exit Time", "Add Condition"]);
    let row = all(session, "menuItem", "busy")[0].centre();
    session.click(row);
    let name = all(session, "label", "Fade (s)")[0].centre();
    session.drag(name, name + vec2(40.0, 0.0));
    let wave = node(session, "Wave");
    session.drag(wave, wave + vec2(0.0, 60.0));
    connect(session, "Entry", "Wave");
    let acts = [
        "Add Animator",
        "Add States",
        "Add Parameter",
        "Rename switch to busy",
        "Add Transition",
        "Set Exit Time",
        "Add Condition",
        "Set Fade",
        "Move States",
        "Set Default State",
    ];
    assert_eq!(done(session)[before..], acts);
    assert_eq!(live(session)["state"], "Wave");
    assert!(
        !session.said().contains("have one id"),
        "{}",
        session.said()
    );
    let made = animator(session);
    assert_eq!(made["states"][2]["position"][1], 60.0);
    assert!(made["transitions"][0]["duration"].as_f64() > Some(0.25));

    session.run("editor.undo\nwait 0.1");
    assert_eq!(live(session)["state"], "Idle");
    press(session, &["busy Value"]);
    assert_eq!(live(session)["state"], "March");
    let made = animator(session);
    session.run("editor.save\neditor.build");
    assert_eq!((animator(session), session.pending()), (made, vec![]));
}

#[test]
fn delete_takes_the_selected_states_and_their_transitions_and_leaves_the_object() {
    let scratch = with_sample();
    let session = &mut edit(&scratch, "wait 0");
    let whole = animator(session);
    pick(session, "March");
    session.run("input.key ctrl+d\nwait 0.1");
    assert_eq!(animator(session)["states"][3]["name"], "March 2");
    session.run("input.key delete\ninput.key delete");
    pick(session, "March");
    session.run("input.key delete");
    let left = animator(session);
    assert_eq!(
        ["states", "transitions"].map(|it| left[it].as_array().unwrap().len()),
        [2, 2]
    );
    session.run("editor.undo\neditor.undo\neditor.undo");
    assert_eq!((animator(session), session.pending()), (whole, vec![]));
}

#[test]
fn a_rename_in_the_window_rewrites_the_wires_in_one_entry() {
    let scratch = with_sample();
    let session = &mut edit(&scratch, "wait 0");
    pick(session, "Wave");
    enter(session, "State Name", "Idle");
    assert!(session.pending().is_empty());
    enter(session, "State Name", "Salute");
    session.run("animator.rename automaton parameter greet hello\neditor.save");
    let text = std::fs::read_to_string(scratch.path(MAP)).unwrap();
    assert!(
        text.contains("onEntered.Salute") && text.contains("set.hello") && !text.contains("greet")
    );
    assert!(text.contains("// With no \"from\""), "{text}");
    session.run("logic.call button press\nwait 0.3");
    assert_eq!(live(session)["state"], "Salute");
    assert_eq!(session.ask::<Value>("logic.get lantern")["on"], false);
    assert_eq!(done(session).len(), 2);
}

#[test]
fn a_preview_is_scrubbed_over_what_plays_and_ends_with_its_rows() {
    let scratch = with_sample();
    let session = &mut edit(&scratch, "wait 0");
    let low = hand(session).y;
    pick(session, "Wave");
    press(session, &["Preview Time"]);
    let held = hand(session);
    assert!(held.y > low + 0.2, "{held}");
    session.run("wait 0.5");
    assert_eq!(
        (hand(session), &live(session)["state"]),
        (held, &json!("Idle"))
    );
    press(session, &["Play Preview"]);
    session.run("wait 0.25");
    assert!(hand(session).y < held.y - 0.05, "the arm is coming down");
    press(session, &["Wave to Idle"]);
    assert!(hand(session).y < low + 0.05);

    session.run("animator.preview automaton Wave 1\nwait 0.2");
    assert!(hand(session).y > low + 0.2);
    session.run("animator.preview");
    assert!(hand(session).y < low + 0.05 && session.pending().is_empty());
}

#[test]
fn in_play_a_parameter_is_set_and_not_edited() {
    let scratch = with_sample();
    let session = &mut edit(&scratch, "camera.look 0 2 7 0 1 0");
    session.run("input.key f5\nwait 0.2\ninput.key f8\nwait 0.2");
    enter(session, "pace Value", "2");
    session.run("wait 0.2");
    assert_eq!(
        (&live(session)["state"], session.pending()),
        (&json!("March"), vec![])
    );
    session.run("input.key f5\nwait 0.1");
    assert_eq!(
        live(session)["parameters"],
        json!({ "pace": 0.0, "greet": false })
    );
}

#[test]
fn a_state_or_a_clip_that_is_gone_is_reported_and_kept_through_a_save() {
    let scratch = with_sample();
    let text = std::fs::read_to_string(scratch.path(MAP)).unwrap();
    let text = text.replace(
        r#""name": "March", "clip": "March""#,
        r#""name": "Jog", "clip": "Jog""#,
    );
    scratch.write(MAP, text);
    let checked = scratch.command(&["check", scratch.path(MAP).to_str().unwrap()]);
    assert_eq!(checked.status, 0);
    for words in ["there is no state \"March\"", "has no clip \"Jog\""] {
        assert!(checked.said.contains(words), "{}", checked.said);
    }

    let session = &mut edit(&scratch, "wait 0");
    assert!(session.shows("3 problems"));
    assert_eq!(all(session, "graphNode", "March").len(), 1);
    let jog = node(session, "Jog");
    session.drag(jog, jog + vec2(0.0, 50.0));
    session.run("editor.save\neditor.build");
    assert_eq!(live(session)["problems"].as_array().unwrap().len(), 3);
    pick(session, "Jog");
    enter(session, "State Name", "March");
    assert!(session.shows("1 problem"));
}
