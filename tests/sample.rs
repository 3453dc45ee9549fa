//! Plays the sample level's door, lift, plate and crates.

use std::path::Path;

use glam::{Vec3, vec3};
use serde_json::Value;

use crate::harness::{Scratch, Session};

const DOOR: &str = "world/house/doors/door_01";

fn copy_folder(from: &Path, scratch: &Scratch, to: &str) {
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let to = format!("{to}/{}", entry.file_name().to_string_lossy());
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), scratch, &to),
            false => scratch.write(&to, std::fs::read(entry.path()).unwrap()),
        }
    }
}

fn played(session: &mut Session, object: &str, key: &str) -> Value {
    session.ask::<Value>(&format!("logic.get {object}"))[key].take()
}

fn feet(session: &mut Session) -> Vec3 {
    serde_json::from_value(session.ask::<Value>("pawn.get")["feet"].take()).unwrap()
}

/// Plays from where a player with these feet looks at a point.
fn stand(session: &mut Session, feet: Vec3, at: Vec3) {
    let Vec3 { x, y, z } = feet + Vec3::Y * 1.7;
    let look = format!("camera.look {x} {y} {z} {} {} {}", at.x, at.y, at.z);
    session.run(&format!(
        "input.key f2\n{look}\nwait 0.1\ninput.key f2\nwait 0.4"
    ));
}

#[test]
fn its_door_lift_plate_and_crates_work() {
    let scratch = Scratch::empty();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample");
    copy_folder(&sample, &scratch, "sample");
    let mut session = Session::start(&scratch, &scratch.path("sample/maps/courtyard.dh-map"), &[]);
    let session = &mut session;
    session.run("wait 0.3");
    assert_eq!(played(session, "lantern-vault", "on"), false);

    stand(session, vec3(4.4, 0.0, -6.5), vec3(4.75, 1.4, -7.72));
    session.run("input.key e\nwait 1.5");
    assert_eq!(played(session, DOOR, "state"), "open");

    stand(session, vec3(-4.2, 0.12, -3.7), vec3(-4.88, 1.32, -4.4));
    session.run("input.key e\nwait 3.5");
    assert!((feet(session).y - 4.0).abs() < 0.1, "{}", feet(session));
    session.run("wait 7");
    assert!(feet(session).y < 0.2, "{}", feet(session));

    stand(session, vec3(-2.9, 0.03, 1.9), vec3(-6.5, 1.6, -2.3));
    assert_eq!(played(session, "lantern-vault", "on"), true);
    assert_eq!(played(session, "vault", "set"), 1);
    stand(session, vec3(-0.6, 0.0, 4.0), vec3(-0.6, 1.7, 0.0));
    assert_eq!(played(session, "lantern-vault", "on"), false);
    assert_eq!(played(session, "vault", "set"), 0);

    session.run("input.down w\nwait 1.5\ninput.up w");
    let bounds: Value = session.field("crate", "bounds");
    assert!(bounds["max"][2].as_f64().unwrap() < 2.0, "{bounds}");
    assert!(feet(session).z < 2.4, "{}", feet(session));
    assert_eq!(session.pending(), [""; 0]);
}
