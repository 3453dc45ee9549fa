//! Water through `dh`: creating, saving, sea state files and their faults.

use dh_content::SeaState;
use serde_json::Value;

use crate::harness::{Scratch, Session};

const SEA: &str = r#"{
  "$type": "dh.map",
  "objects": [
    { "$type": "object", "id": "zone", "components": [{ "$type": "dh.waterZone", "sea": "seas/bay.dh-sea" }] },
    { "$type": "object", "id": "sea", "components": [{ "$type": "dh.waterBody", "kind": "ocean" }] },
  ],
}"#;

fn is_flat(session: &mut Session) -> bool {
    session.ask::<Value>("water.sample 3 0 7")["surface"] == 0.0
}

fn still() -> String {
    let still = SeaState {
        wave_height: 0.0,
        ..SeaState::default()
    };
    still.to_text()
}

#[test]
fn a_created_lake_is_water_once_it_has_a_zone_and_saves_a_point_to_a_line() {
    let scratch = Scratch::with_map("{\n  \"objects\": [\n  ],\n}\n");
    let mut session = scratch.edit();
    let lake = session.ask::<Value>("editor.create dh.waterBody 0 1 0")["id"].clone();
    assert_eq!(session.ask::<Value>("water.counts")["zoneless"], 1);
    assert_eq!(session.ask::<Value>("water.sample 0 0 0"), Value::Null);
    assert_eq!(session.ask::<Value>("scene.pick 4 9 0 0 -1 0")["id"], lake);
    session.ask::<Value>("editor.create dh.waterZone 0 0 0");
    session.run("editor.select waterBody\neditor.save\neditor.build");
    let source = scratch.source();
    assert!(
        source
            .lines()
            .any(|it| it.trim() == r#"{ "position": [8, 0, 0] },"#),
        "{source}"
    );
    let water = scratch.edit().ask::<Value>("water.sample 0 0 0");
    assert_eq!(
        (&water["id"], &water["level"], &water["depth"]),
        (&lake, &1.0.into(), &2.0.into())
    );
}

#[test]
fn a_sea_state_wins_when_it_loads_and_follows_a_rename() {
    let scratch = Scratch::with_map(SEA);
    let mut session = scratch.edit();
    assert_eq!(session.ask::<Value>("water.counts")["missingSeas"], 1);
    assert!(!is_flat(&mut session));
    scratch.write("port/seas/bay.dh-sea", still());
    session.run("editor.build");
    assert_eq!(session.ask::<Value>("water.counts")["missingSeas"], 0);
    assert!(is_flat(&mut session));
    session.run("asset.rename seas/bay.dh-sea seas/calm.dh-sea");
    assert!(scratch.source().contains("seas/calm.dh-sea") && is_flat(&mut session));
    scratch.write("port/seas/gale.dh-sea", r#"{ "waveHeight": 4 }"#);
    session.run("scene.set zone dh.waterZone sea seas/gale.dh-sea");
    assert!(!is_flat(&mut session));
}

#[test]
fn check_names_the_line_of_each_fault() {
    let short = SEA
        .replace("ocean", "river")
        .replace(r#""sea": "#, r#""extent": [9, 0, 9], "sea": "#);
    let scratch = Scratch::with_map(&short);
    scratch.write("port/seas/gale.dh-sea", "{\n  \"waveHeight\": -1,\n}");
    let mut check = scratch.dh();
    let output = check
        .arg("check")
        .arg(scratch.path("port"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    for (place, words) in [
        ("gale.dh-sea(2", "waveHeight"),
        (".dh-map(4", "bay.dh-sea is missing"),
        (".dh-map(4", "at least 1 m"),
        (".dh-map(5", "needs 2 points"),
    ] {
        assert!(
            said.lines()
                .any(|it| it.contains(place) && it.contains(words)),
            "{words}: {said}"
        );
    }
    assert_eq!(output.status.code(), Some(1));
}
