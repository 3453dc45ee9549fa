//! Adding logic, wiring it, building it and using it in play.

use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session};

const PRESS: &str = r#"[{"output":"onPressed","actions":[{"target":"door","input":"open"}]}]"#;

const HALL: &str = r#"{ "$type": "dh.map", "version": 1, "objects": [
  { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [20, 1, 20] },
  { "$type": "object", "id": "spawn", "components": [{ "$type": "dh.spawnPoint" }] },
  { "$type": "boxBrush", "id": "door", "position": [3, 1, -3], "components": [{ "$type": "dh.mover" }] },
  { "$type": "boxBrush", "id": "button", "position": [0, 1.65, -2], "size": [0.4, 0.4, 0.1], "components": [
    { "$type": "dh.button" },
    { "$type": "dh.wiring", "connections": [
      { "output": "onPressed", "actions": [
        { "wait": 0.1 },
        { "target": "door", "input": "open" },
      ] },
    ] },
  ] },
] }"#;

fn get(session: &mut Session, object: &str, key: &str) -> Value {
    session.ask::<Value>(&format!("logic.get {object}"))[key].clone()
}

#[test]
fn the_menu_adds_logic_whose_wire_outlives_a_build_and_its_target() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("ui.click Add\nui.click Logic\nui.click Door");
    session.run("editor.addButton\neditor.addTrigger");
    assert_eq!(
        get(&mut session, "trigger", "outputs"),
        json!(["onStartTouch", "onEndTouch"])
    );
    session.run(&format!(
        "scene.wire button {PRESS}\nscene.rename door gate"
    ));
    session.run("editor.save\neditor.build\nlogic.call button press\nwait 1.5");
    assert_eq!(get(&mut session, "gate", "state"), "open");
    assert_eq!(session.pending(), [""; 0]);
    session.run("editor.undo");
    assert_eq!(get(&mut session, "door", "state"), "open");
    session.run("scene.delete door\neditor.save\neditor.build\nlogic.call button press");
    assert!(scratch.source().contains("onPressed") && !scratch.source().contains("dh.mover"));
}

#[test]
fn use_presses_the_button_that_wears_the_ring() {
    let scratch = Scratch::with_map(HALL);
    let mut session = scratch.play();
    session.run("wait 0.2");
    assert_eq!(get(&mut session, "button", "highlighted"), true);
    session.run("input.key E\nwait 0.4");
    assert_eq!(get(&mut session, "door", "state"), "opening");
    session.run("set client.highlightInteractive false\nwait 0.05");
    assert_eq!(get(&mut session, "button", "highlighted"), false);
    session.run("set client.highlightInteractive true\neditor\nwait 0.05");
    assert_eq!(get(&mut session, "button", "highlighted"), false);
}

#[test]
fn render_draws_the_ring_only_within_reach() {
    let scratch = Scratch::with_map(HALL);
    let picture = |z: &str, flags: &[&str]| {
        let (mut dh, file) = (scratch.dh(), scratch.path("view.png"));
        dh.arg("render").arg(scratch.map()).arg("--out").arg(&file);
        dh.args([
            "--size", "64x64", "--look", "0", "1.65", z, "0", "1.65", "-2",
        ]);
        assert!(dh.args(flags).output().unwrap().status.success());
        std::fs::read(file).unwrap()
    };
    assert!(picture("0", &["--highlight"]) != picture("0", &[]));
    assert!(picture("2", &["--highlight"]) == picture("2", &[]));
}

#[test]
fn a_build_names_the_line_of_a_bad_call_and_only_warns_of_a_dangling_one() {
    for (from, to, status, words) in [
        (
            r#""open""#,
            r#""opne""#,
            1,
            r#"unknown input "opne"; did you mean "open"?"#,
        ),
        (
            r#""target": "door""#,
            r#""target": "gone""#,
            0,
            r#"no object has the id "gone""#,
        ),
    ] {
        let scratch = Scratch::with_map(&HALL.replace(from, to));
        let output = scratch
            .dh()
            .arg("build")
            .arg(scratch.map().ancestors().nth(2).unwrap())
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{said}");
        assert!(
            said.contains(".dh-map(10") && said.contains(words),
            "{said}"
        );
    }
}
