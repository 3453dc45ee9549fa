//! The Collider card, and colliders in the view.

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session};

const ZONE: &str = r#"{ "$type": "object", "id": "zone", "position": [0, 6, 0] },"#;

fn inspect(object: &str) -> (Scratch, Session) {
    let scratch =
        Scratch::with_map(&QUAY.replace("\"objects\": [", &format!("\"objects\": [{ZONE}")));
    let mut session = scratch.edit_with(&["--size", "1280x1200"]);
    session.run(&format!("editor.select {object}"));
    (scratch, session)
}

fn collider(session: &mut Session, object: &str) -> Value {
    let components: Vec<Value> = session.field(object, "components");
    (components
        .into_iter()
        .find(|it| it["$type"] == "dh.collider"))
    .unwrap_or_default()
}

#[track_caller]
fn press(session: &mut Session, labels: &[&str]) {
    for label in labels {
        let centre = session.widget(label).centre();
        session.click(centre);
        session.run("wait 0.4");
    }
}

#[test]
fn a_plain_object_is_given_a_trigger_that_is_picked_and_switched_and_saved() {
    let (scratch, mut session) = inspect("zone");
    let session = &mut session;
    press(session, &["Add Component"]);
    session.run("input.text collider\ninput.key enter\nwait 0.4");
    assert_eq!(collider(session, "zone")["shapes"][0]["type"], "box");
    assert!(session.shows("Half Extents (m)") && !session.shows("Radius (m)"));
    assert!(!session.shows("Was Trigger"));
    press(session, &["State", "Trigger", "Collides"]);
    assert_eq!(collider(session, "zone")["state"], "off");
    assert!(session.shows("Was Trigger"));
    press(session, &["Collides"]);
    assert_eq!(collider(session, "zone")["state"], "trigger");

    session
        .run(r#"scene.set zone dh.collider shapes [{"type":"sphere","radius":2},{"type":"hull"}]"#);
    assert!(session.shows("Radius (m)") && !session.shows("Half Extents (m)"));
    assert!(session.shows("Its own geometry"));
    session.run("editor.select bale\ncamera.look 0 6 12 0 6 0\nwait 0.1");
    let inside = session.pixel(Vec3::new(1.0, 7.0, 0.0));
    session.click(inside);
    assert_eq!(session.selection(), ["zone"]);
    session.run("editor.save");
    assert!(scratch.source().contains("\"sphere\""));
    press(session, &["Collider Menu", "Remove Component"]);
    assert_eq!(collider(session, "zone"), Value::Null);
}

#[test]
fn reverting_a_box_to_the_map_default_leaves_its_state() {
    let (_scratch, mut session) = inspect("bale");
    let session = &mut session;
    press(session, &["Collides", "Collides"]);
    assert_eq!(session.pending(), [""; 0]);
    press(session, &["Add to Shapes"]);
    session
        .run("scene.set bale dh.collider state trigger\nscene.set bale dh.collider material ice");
    assert_eq!(
        collider(session, "bale")["shapes"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    press(session, &["Collider Menu", "Revert to Map Default"]);
    let reverted = collider(session, "bale");
    assert_eq!(reverted["state"], "trigger");
    assert!(
        reverted["material"].is_null() && [json!([]), Value::Null].contains(&reverted["shapes"])
    );
}
