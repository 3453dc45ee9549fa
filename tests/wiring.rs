//! The Wiring card, the mover's card, the lines in the view and drag-to-wire, through real input.

use glam::{Vec2, Vec3, vec3};
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session};
use crate::inspector::{enter, press};

const BELL: Vec3 = vec3(0.0, 1.0, 1.0);
const GATE: Vec3 = vec3(4.0, 1.0, -1.0);

const MACHINES: &str = r#"
{ "$type": "boxBrush", "id": "bell", "name": "Bell", "position": [0, 1, 1], "size": [0.3, 0.3, 0.3], "components": [{ "$type": "dh.button" }] },
{ "$type": "boxBrush", "id": "gate", "name": "Gate", "position": [4, 1, -1], "size": [1, 2, 0.2], "components": [{ "$type": "dh.mover" }] },
{ "$type": "object", "id": "clock", "name": "Clock", "position": [1, 2.5, -1], "components": [{ "$type": "dh.timer" }] },
{ "$type": "object", "id": "dawn", "name": "Dawn", "position": [3, 2.5, 0], "components": [{ "$type": "dh.mapStart" }] },
"#;

fn works() -> Scratch {
    let list = "\"objects\": [";
    Scratch::with_map(&QUAY.replace(list, &format!("{list}{MACHINES}")))
}

fn edit(scratch: &Scratch) -> Session {
    let mut session = scratch.edit_with(&["--size", "1600x1400"]);
    session.run("camera.look 2 3 10 2 1 -1\neditor.select bell");
    session
}

fn wire(session: &mut Session, source: &str, output: &str, actions: Value) {
    let connections = json!([{ "output": output, "actions": actions }]);
    session.run(&format!("scene.wire {source} {connections}"));
}

fn call(target: &str, input: &str) -> Value {
    json!({ "target": target, "input": input })
}

fn connections(session: &mut Session, source: &str) -> Value {
    let components: Vec<Value> = session.field(source, "components");
    let wiring = components.into_iter().find(|it| it["$type"] == "dh.wiring");
    wiring.unwrap_or_default()["connections"].take()
}

/// The first output's actions, with only the fields that they have.
fn actions(session: &mut Session, source: &str) -> Value {
    let mut actions = connections(session, source)[0]["actions"].clone();
    for action in actions.as_array_mut().into_iter().flatten() {
        let fields = action.as_object_mut().unwrap();
        fields.retain(|_, value| !value.is_null());
        let numbers = fields.values_mut().filter(|it| it.is_number());
        numbers.for_each(|it| *it = it.as_f64().into());
    }
    actions
}

fn pick(session: &mut Session, picker: &str, name: &str) {
    press(session, &[picker]);
    session.run(&format!("input.text {name}\ninput.key enter\nwait 0.6"));
}

/// Each drawn line as `from>to ink`, sorted.
fn lines(session: &mut Session) -> Vec<String> {
    let wires: Vec<Value> = session.ask("wait 0.05\neditor.wires");
    let spell = |it: &Value| format!("{}>{} {}", it["from"], it["to"], it["ink"]).replace('"', "");
    let mut lines: Vec<_> = wires.iter().map(spell).collect();
    lines.sort();
    lines
}

fn port(session: &mut Session) -> Vec2 {
    session.widget("Wire Port").centre()
}

#[test]
fn the_card_hangs_repoints_reorders_and_cuts_a_wire() {
    let scratch = works();
    let mut session = edit(&scratch);
    let session = &mut session;
    assert!(session.shows("not wired"));
    press(session, &["Output", "onPressed"]);
    pick(session, "Add Call to onPressed", "Gate");
    press(session, &["onPressed 1 Input", "toggle", "Wait"]);
    enter(session, "onPressed 2 Seconds", "2");
    let wait = json!({ "wait": 2.0 });
    assert_eq!(
        actions(session, "bell"),
        json!([call("gate", "toggle"), wait])
    );

    assert!(!session.widget("Move onPressed 1 Up").enabled);
    press(session, &["Move onPressed 1 Down"]);
    pick(session, "onPressed 2 Target", "lamp");
    assert_eq!(
        actions(session, "bell"),
        json!([wait, call("lamp", "toggle")])
    );
    press(session, &["onPressed 2 Input", "setOn", "false"]);
    assert_eq!(actions(session, "bell")[1]["value"], false);
    press(session, &["onPressed 2 Input", "setIntensity"]);
    enter(session, "onPressed 2 Value", "7");
    assert_eq!(actions(session, "bell")[1]["value"], 7.0);
    pick(session, "onPressed 2 Target", "Clock");
    press(session, &["Remove onPressed 1"]);
    assert_eq!(actions(session, "bell"), json!([call("clock", "start")]));

    press(session, &["Cut onPressed"]);
    assert_eq!(session.pending(), [""; 0]);
    session.run("editor.undo\neditor.save");
    assert!(
        scratch.source().contains("\"clock\", \"input\": \"start\""),
        "{}",
        scratch.source()
    );
}

#[test]
fn links_walk_the_wires_which_outlive_a_rename_and_a_delete() {
    let scratch = works();
    let mut session = edit(&scratch);
    let session = &mut session;
    wire(
        session,
        "bell",
        "onPressed",
        json!([call("lamp", "toggle")]),
    );
    session.run("scene.rename lamp Beacon");
    press(session, &["Select Beacon"]);
    assert_eq!(session.selection(), ["lamp"]);
    assert!(session.shows("Inbound") && session.shows("toggle") && !session.shows("Outbound"));
    press(session, &["Select Bell"]);
    assert_eq!(lines(session), ["bell>lamp accent"]);

    session.run("scene.delete lamp");
    assert!(lines(session).is_empty() && !session.shows("Select Beacon"));
    assert!(session.shows("no object has the id \"lamp\"; the call is kept, and does nothing"));
    session.run("editor.undo\neditor.select bell");
    assert_eq!(lines(session), ["bell>lamp accent"]);
    session.run("editor.select post");
    assert!(!session.shows("Wiring") && !session.shows("Wire Port"));
}

#[test]
fn lines_pass_through_relays_and_single_out_the_selection() {
    let scratch = works();
    let mut session = edit(&scratch);
    let session = &mut session;
    wire(session, "dawn", "onStart", json!([call("lamp", "turnOff")]));
    wire(
        session,
        "bell",
        "onPressed",
        json!([call("clock", "start")]),
    );
    assert_eq!(lines(session), ["bell>clock accent", "dawn>lamp dim"]);
    let looped = json!([call("gate", "open"), call("clock", "start")]);
    wire(session, "clock", "onTimer", looped);
    assert_eq!(lines(session), ["bell>gate accent", "dawn>lamp dim"]);
    session.run("editor.select clock");
    let legs = [
        "bell>clock accent",
        "bell>gate dim",
        "clock>gate accent",
        "dawn>lamp dim",
    ];
    assert_eq!(lines(session), legs);
    session.run("editor.deselectAll");
    let all = ["bell>gate full", "dawn>lamp full"];
    assert_eq!(lines(session), all);

    session.run("logic.fire bell onPressed\nwait 0.2");
    let wires: Value = session.ask("editor.wires");
    let pulses = |from: &str| {
        let mut all = wires.as_array().unwrap().iter();
        all.any(|it| it["from"] == from && it["pulse"].is_number())
    };
    assert!(pulses("bell") && !pulses("dawn"), "{wires}");

    session.run("set client.editor.gizmos.wires.shape false");
    assert!(lines(session).is_empty());
    session.run("set client.editor.gizmos.wires.shape true\ninput.key f2");
    assert!(lines(session).is_empty());
    session.run("set client.debug.entityGizmos true");
    assert_eq!(lines(session), all);
    session.run("input.key f2\nset client.editor.gizmos.wires.shape false\nwait 0.1");
    session.run("input.key f5\nset client.editor.gizmos.wires.shape true\nwait 0.1");
    assert_eq!(lines(session), all);
}

#[test]
fn a_drag_from_the_port_wires_in_one_undo_step() {
    let scratch = works();
    let mut session = edit(&scratch);
    let session = &mut session;
    let (from, gate) = (port(session), session.pixel(GATE + Vec3::Y * 0.6));
    session.pull("left", from, gate);
    session.run("input.key escape\ninput.up left");
    assert!(!session.shows("onPressed → open"));
    session.drag(from, gate);
    assert!(session.shows("onPressed → open"));
    session.run("input.key escape");
    let post = session.pixel(vec3(-3.0, 1.0, -2.0));
    session.drag(from, post);
    assert!(
        session.said().contains("\"post\" has no inputs"),
        "{}",
        session.said()
    );
    assert_eq!(session.pending(), [""; 0]);

    session.drag(from, gate);
    press(session, &["onReleased → close"]);
    assert_eq!(connections(session, "bell")[0]["output"], "onReleased");
    assert_eq!(actions(session, "bell"), json!([call("gate", "close")]));
    assert_eq!(session.selection(), ["bell"]);
    session.run("editor.undo");
    assert_eq!(session.pending(), [""; 0]);

    // The gate stands in front of this dot.
    session.run("scene.put clock position [4.3, 1, -4]\nwait 0.1");
    let dot = session.pixel(vec3(4.3, 1.0, -4.0));
    session.drag(from, dot);
    assert!(session.shows("onPressed → start"));
    session.run("input.key escape");

    // One output and one input leave nothing to ask.
    session.run("editor.select clock");
    let (from, bell) = (port(session), session.pixel(BELL));
    session.drag(from, bell);
    assert_eq!(actions(session, "clock"), json!([call("bell", "press")]));
}

#[test]
fn a_copied_group_is_wired_to_itself_and_still_to_the_outside() {
    let scratch = works();
    let mut session = edit(&scratch);
    let session = &mut session;
    let both = json!([call("gate", "open"), call("lamp", "toggle")]);
    wire(session, "bell", "onPressed", both.clone());
    for copying in ["editor.duplicate", "input.key ctrl+c\ninput.key ctrl+v"] {
        session.run(&format!("editor.select bell gate\n{copying}\nwait 0.1"));
        let [bell, gate] = &session.selection()[..] else {
            panic!("two copies are selected");
        };
        assert_ne!(gate, "gate");
        assert_eq!(
            actions(session, bell),
            json!([call(gate, "open"), call("lamp", "toggle")])
        );
        assert_eq!(actions(session, "bell"), both);
    }
}

#[test]
fn the_movers_card_plays_every_selected_mover_and_edits_nothing() {
    let scratch = works();
    let mut session = edit(&scratch);
    let session = &mut session;
    session.run("editor.select gate\neditor.duplicate\neditor.save");
    let twin = session.selection().remove(0);
    assert!(session.shows("closed"));
    press(session, &["Open"]);
    assert!(session.shows("opening"));
    session.run(&format!("wait 1\neditor.select gate {twin}"));
    press(session, &["Toggle"]);
    session.run("wait 1\neditor.select gate");
    assert!(session.shows("open"));
    session.run(&format!("editor.select {twin}"));
    assert!(session.shows("closed"));
    assert_eq!(session.pending(), [""; 0]);
}
