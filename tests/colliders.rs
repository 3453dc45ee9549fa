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

#[test]
fn a_shape_of_another_type_keeps_only_its_place_and_its_surface() {
    let (scratch, mut session) = inspect("bale");
    let session = &mut session;
    session.run(r#"scene.set bale dh.collider shapes [{"center":[0,1,0],"halfExtents":[7,7,7],"material":"ice"}]"#);
    press(session, &["Type", "Sphere"]);
    let shape = collider(session, "bale")["shapes"][0].take();
    assert!(
        shape["type"] == "sphere" && shape["material"] == "ice",
        "{shape}"
    );
    assert_eq!(shape["center"], json!([0, 1, 0]));
    session.run("editor.save");
    assert!(!scratch.source().contains("halfExtents"));
    session.run("editor.undo");
    assert_eq!(
        collider(session, "bale")["shapes"][0]["halfExtents"],
        json!([7, 7, 7])
    );
}

#[test]
fn a_prop_shows_what_it_weighs_until_a_mass_is_typed() {
    let prop = r#"{ "$type": "boxBrush", "id": "sack", "position": [0, 4, 0], "size": [1, 2, 1], "components": [{ "$type": "dh.physicsProp" }] },"#;
    let scratch =
        Scratch::with_map(&QUAY.replace("\"objects\": [", &format!("\"objects\": [{prop}")));
    let session = &mut crate::inspector::inspect(&scratch, "editor.select sack");
    let mass = |session: &mut Session| {
        crate::inspector::all(session, "textInput", "Mass")
            .remove(0)
            .value
    };
    assert!(mass(session) == "400" && session.shows("by volume"));
    session.run("scene.set sack dh.box size [1,1,1]");
    assert_eq!(mass(session), "200");
    crate::inspector::enter(session, "Mass", "12");
    assert!(mass(session) == "12" && !session.shows("by volume"));
    session.run("editor.save");
    assert!(scratch.source().contains("\"mass\": 12"));
}
