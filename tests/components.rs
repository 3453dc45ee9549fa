//! Components that a pallet declares, and the schema and reference that come of descriptions.

use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session};

const MANIFEST: &str = r#"{ "id": "port", "components": {
  "port.crane": {
    "tooltip": "Lifts cargo.",
    "marker": { "icon": "crane", "color": [1, 0, 1] },
    "inputs": ["lift"], "outputs": ["onLifted"],
    "fields": {
      "reach": { "type": "number", "min": 0, "max": 40, "default": 12, "tooltip": "Metres." },
      "crew": { "type": "integer", "min": 1 },
      "powered": { "type": "bool" },
      "owner": { "type": "text" },
      "swing": { "type": "vector", "length": 2 },
      "paint": { "type": "color" },
      "state": { "type": "choice", "options": ["idle", "busy"] },
      "finish": { "type": "asset", "default": "materials/stone.dh-mat" },
      "hook": { "type": "slot" },
      "loads": { "type": "list", "of": { "type": "asset" } },
      "motor": { "type": "group", "fields": { "power": { "type": "number", "default": 5 } } },
    },
  },
} }"#;

const CRANE: &str = r#"{ "$type": "object", "id": "crane", "position": [2, 2, 1], "components": [{ "$type": "port.crane", "reach": 30 }] },"#;

/// The quay with one more record, on line 7.
fn quay_with(record: &str) -> String {
    QUAY.replace("\"objects\": [\n", &format!("\"objects\": [\n{record}\n"))
}

fn port() -> Scratch {
    let scratch = Scratch::with_map(&quay_with(CRANE));
    scratch.write("port/pallet.dh", MANIFEST);
    scratch
}

fn crane(session: &mut Session, object: &str) -> Value {
    let components: Vec<Value> = session.field(object, "components");
    let found = (components.into_iter()).find(|it| it["$type"] == "port.crane");
    found.unwrap_or_default()
}

/// `dh check` ends with `status`, and says `words` of that line.
#[track_caller]
fn check(scratch: &Scratch, pallet: &str, status: i32, place: &str, words: &str) {
    let done = scratch.command(&["check", pallet]);
    let said = (done.said.lines()).any(|line| line.contains(place) && line.contains(words));
    assert!(said && done.status == status, "{place} {words}: {done:?}");
}

#[test]
fn a_faulty_declaration_is_reported_at_its_line() {
    let scratch = port();
    #[rustfmt::skip]
    let cases = [
        ("\"default\": 12", "\"default\": 41", 1, 7, "from 0 to 40, not 41"),
        ("\"max\": 40", "\"max\": -1", 1, 7, "less than \"min\""),
        ("\"min\": 1", "\"min\": 1.5", 1, 8, "whole number"),
        ("\"crew\"", "\"reach\"", 1, 8, "twice"),
        ("\"crew\"", "\"the crew\"", 1, 8, "one word"),
        ("port.crane", "dh.crane", 1, 2, "the engine's"),
        ("port.crane", "lighting.sky", 1, 2, "the engine's"),
        ("port.crane", "position", 1, 2, "joined by dots"),
        ("\"bool\"", "\"boolean\"", 1, 9, "one of bool, number"),
        ("\"type\": \"text\"", "", 1, 10, "no \"type\""),
        ("\"length\": 2", "\"length\": 1e9", 1, 11, "from 2 to 4"),
        ("\"idle\", \"busy\"", "", 1, 13, "at least one"),
        ("[\"lift\"]", "[\"lift\", \"lift\"]", 1, 5, "twice"),
        ("stone.dh-mat", "stony.dh-mat", 1, 14, "is missing"),
        ("\"min\": 0", "\"mini\": 0", 0, 7, "did you mean \"min\""),
    ];
    for (sound, faulty, status, line, words) in cases {
        scratch.write("port/pallet.dh", MANIFEST.replacen(sound, faulty, 1));
        let place = format!("pallet.dh({line}");
        check(&scratch, "port", status, &place, words);
    }
}

#[test]
fn declarations_reach_dependants_and_no_others() {
    let scratch = port();
    let map = format!("{{ \"objects\": [\n{}] }}", CRANE.replace("30", "50"));
    scratch.write("yard/yard.dh-map", &map);
    let yard = r#"{ "id": "yard", "dependencies": ["port"] }"#;
    scratch.write("yard/pallet.dh", yard);
    check(&scratch, "yard", 1, "yard.dh-map(2,", "from 0 to 40");

    let again = yard.replace(" }", ", \"components\": {\n\"port.crane\": {} } }");
    scratch.write("yard/pallet.dh", again);
    check(&scratch, "yard", 1, "pallet.dh(2", "\"port\" already");

    // The port is built before the yard, which does not depend on it.
    scratch.write("yard/pallet.dh", r#"{ "id": "yard" }"#);
    let town = r#"{ "id": "town", "dependencies": ["port", "yard"] }"#;
    scratch.write("town/pallet.dh", town);
    check(&scratch, "town", 0, "yard.dh-map(2,", "unknown component");

    let rival = r#"{ "id": "yard", "components": { "port.crane": {} } }"#;
    scratch.write("yard/pallet.dh", rival);
    check(&scratch, "town", 1, "pallet.dh", "both declare");
}

#[test]
fn a_declared_component_is_edited_undone_and_saved() {
    let scratch = port();
    let before = scratch.source();
    let mut session = scratch.edit();
    let stated = json!({
        "$type": "port.crane", "reach": 30, "crew": 1, "powered": false, "owner": "",
        "swing": [0, 0], "paint": [1, 1, 1], "state": "idle", "hook": null, "loads": [],
        "finish": "port:materials/stone.dh-mat", "motor": { "power": 5 },
    });
    assert_eq!(crane(&mut session, "crane"), stated);

    session.run("scene.put post port.crane {}");
    assert_eq!(crane(&mut session, "post")["reach"], 12);
    session.run("scene.unset crane port.crane");
    assert_eq!(crane(&mut session, "crane"), Value::Null);
    session.run("input.key ctrl+z\ninput.key ctrl+z");
    assert_eq!(crane(&mut session, "crane"), stated);
    assert!(session.pending().is_empty());

    session.run("scene.set crane port.crane reach 7.5");
    session.run(r#"scene.set crane port.crane loads ["materials/stone.dh-mat"]"#);
    session.run("input.key ctrl+s");
    let saved = r#""reach": 7.5, "loads": ["materials/stone.dh-mat"]"#;
    assert_eq!(scratch.source(), before.replace("\"reach\": 30", saved));
    let edited = crane(&mut session, "crane");
    assert_eq!(crane(&mut scratch.play(), "crane"), edited);
}

#[test]
fn an_object_is_created_around_a_declared_component() {
    let scratch = port();
    let mut session = scratch.edit();
    let created: Value = session.ask("editor.create port.crane");
    let id = created["id"].as_str().unwrap();
    assert_eq!(crane(&mut session, id)["reach"], 12);
}

#[test]
fn an_edit_that_the_declaration_forbids_is_refused() {
    let scratch = port();
    let lines = [
        ("scene.set crane port.crane reach 41", "from 0 to 40"),
        ("scene.set crane port.crane state lost", "one of idle, busy"),
        ("scene.set crane port.crane finish gone.dh-mat", "no such"),
        (r#"scene.put post port.crane {"crew":0}"#, "at least 1"),
    ];
    let script = lines.map(|(line, _)| line).join("\n") + "\neditor.pending";
    let done = scratch.script(script, &["--keep-going"]);
    assert_eq!((done.status, done.out.trim()), (1, "[]"), "{done:?}");
    for (_, words) in lines {
        assert!(done.said.contains(words), "{words}: {done:?}");
    }
}

#[test]
fn a_build_takes_up_a_changed_declaration_and_its_marker() {
    let scratch = port();
    let marker = r#""marker": { "icon": "crane", "color": [1, 0, 1] },"#;
    scratch.write("port/pallet.dh", MANIFEST.replace(marker, ""));
    let mut session = scratch.edit();
    let at = session.pixel(glam::Vec3::new(2.0, 2.0, 1.0));
    session.click(at);
    assert_ne!(session.selection(), ["crane"]);

    let changed = MANIFEST.replace("\"max\": 40", "\"max\": 80");
    scratch.write(
        "port/pallet.dh",
        changed.replace("\"min\": 1", "\"min\": 2"),
    );
    session.run("scene.set crane port.crane owner Harbour\neditor.build");
    session.run("scene.set crane port.crane reach 80");
    let now = crane(&mut session, "crane");
    assert_eq!(
        (&now["crew"], &now["owner"]),
        (&json!(2), &json!("Harbour"))
    );
    session.click(at);
    assert_eq!(session.selection(), ["crane"]);
    assert!(session.shows("Crane"));
}

#[test]
fn the_schema_has_a_pallets_components_even_if_a_map_is_broken() {
    let scratch = port();
    scratch.write("port/maps/quay.dh-map", "{ oops");
    let components = |arguments: &[&str]| {
        let schema: Value = serde_json::from_str(&scratch.command(arguments).out).unwrap();
        let cases = schema["definitions"]["component"]["allOf"].as_array();
        cases.unwrap().clone()
    };
    let (ours, theirs) = (components(&["schema"]), components(&["schema", "port"]));
    assert_eq!(theirs[..ours.len()], ours);
    assert_eq!(
        theirs[ours.len()]["then"]["properties"]["reach"],
        json!({ "type": ["number", "null"], "minimum": 0, "maximum": 40, "default": 12,
                "title": "Reach", "description": "Metres." })
    );
    let page = scratch.command(&["schema", "port", "--markdown"]).out;
    assert!(
        page.contains("| `motor.power` | a number | `5` |"),
        "{page}"
    );
    assert!(page.contains("Outputs: `onLifted`."), "{page}");
}
