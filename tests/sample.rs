//! Plays the samples: the courtyard's door, lift, plate and crates, and a walk over the island.

use std::path::Path;

use glam::{Vec3, Vec3Swizzles, vec2, vec3};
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

pub(crate) fn with_sample() -> Scratch {
    let scratch = Scratch::empty();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample");
    copy_folder(&sample, &scratch, "sample");
    scratch
}

/// Turns toward each X and Z and walks there, and returns the height of the feet at the last.
#[track_caller]
fn walk(session: &mut Session, places: &[[f32; 2]]) -> f32 {
    for &[x, z] in places {
        let from = feet(session);
        let (goal, way) = (vec2(x, z), (vec2(x, z) - from.xz()).normalize());
        stand(session, from, vec3(x, from.y + 1.7, z));
        session.run("input.down w");
        let arrives = (0..100).any(|_| {
            session.run("wait 0.1");
            (goal - feet(session).xz()).dot(way) < 0.4
        });
        session.run("input.up w");
        let at = feet(session);
        assert!(
            arrives && at.xz().distance(goal) < 1.0,
            "{at} is not {goal}"
        );
    }
    session.run("wait 0.3");
    feet(session).y
}

#[test]
fn the_island_builds_with_no_warning_and_is_walked_from_the_beach_to_the_battlements() {
    let scratch = with_sample();
    let built = scratch.command(&["build", scratch.path("sample").to_str().unwrap()]);
    assert_eq!((built.status, &*built.said), (0, ""));
    let mut session = Session::start(&scratch, &scratch.path("sample/maps/island.dh-map"), &[]);
    let session = &mut session;
    session.run("wait 0.5");

    let counts: Value = session.ask("water.counts");
    assert_eq!(counts["bodies"], 3, "{counts}");
    let course = [
        ("lake", -15, 8.5, -13),
        ("river", -15, 1.7, 25),
        ("ocean", -4, -0.5, 62),
    ];
    for (body, x, y, z) in course {
        let water: Value = session.ask(&format!("water.sample {x} {y} {z}"));
        assert_eq!(water["id"], body);
        assert!(water["depth"].as_f64().unwrap() > 0.6, "{water}");
    }

    let bridge = walk(session, &[[-28.0, 37.0], [-21.0, 32.0], [-12.0, 32.0]]);
    assert!(bridge > 3.0, "{bridge}");
    walk(
        session,
        &[
            [-3.0, 32.0],
            [5.0, 25.0],
            [8.0, 17.0],
            [15.0, 14.0],
            [24.0, 21.0],
        ],
    );
    let yard = walk(session, &[[35.5, 21.0], [35.5, 27.0]]);
    let wall = walk(
        session,
        &[[45.4, 27.0], [45.4, 28.8], [51.8, 28.8], [51.8, 20.0]],
    );
    assert!((wall - yard - 4.4).abs() < 0.1, "from {yard} to {wall}");

    let top = session.field::<Value>("crate", "bounds")["max"][1].as_f64();
    assert!(
        (0.3..1.6).contains(&top.unwrap()),
        "a crate floats: {top:?}"
    );
    assert_eq!(session.pending(), [""; 0]);
}

#[test]
fn its_door_lift_plate_and_crates_work() {
    let scratch = with_sample();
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

#[test]
fn a_command_installs_the_sample_and_an_older_one_gains_only_what_it_never_had() {
    let scratch = Scratch::empty();
    let file = |path: &str| scratch.path(&format!("home/workspace/sample/{path}"));
    // Installing comes before the search, so no sample has to be built.
    let name_one = || {
        let done = scratch.command(&["run", "sample:maps/none"]);
        assert!(done.said.contains("its pallet has no such map"), "{done:?}");
    };
    name_one();
    let ledger = std::fs::read_to_string(file(".installed")).unwrap();
    let older = ledger
        .lines()
        .filter(|it| !it.contains("island") && !it.contains("sea."));
    std::fs::write(
        file(".installed"),
        older.collect::<Vec<_>>().join("\n") + "\n",
    )
    .unwrap();
    std::fs::write(file("materials/sea.dh-mat"), "mine").unwrap();
    for map in ["island", "hamlet"] {
        std::fs::remove_file(file(&format!("maps/{map}.dh-map"))).unwrap();
    }
    name_one();
    assert!(file("maps/island.dh-map").exists() && !file("maps/hamlet.dh-map").exists());
    assert_eq!(
        std::fs::read(file("materials/sea.dh-mat")).unwrap(),
        b"mine"
    );
}
