//! Plays the timeline that builds a level from nothing, and looks at the world where it takes pictures.

use std::path::Path;

use glam::Vec3;
use serde_json::Value;

use crate::harness::{Scratch, Session};

const TIMELINE: &str = include_str!("../screenshots/valley.timeline");

fn feet(session: &mut Session) -> Vec3 {
    serde_json::from_value(session.ask::<Value>("pawn.get")["feet"].take()).unwrap()
}

fn look(session: &mut Session, picture: &str) {
    match picture {
        "hill" => assert!(session.ask::<f32>("terrain.height terrain -14 -40") > 5.0),
        "water" => assert_eq!(session.ask::<Value>("water.counts")["bodies"], 2),
        "doorway" => assert!(session.pending().len() > 6),
        "valley" => assert_eq!(session.pending(), [""; 0]),
        "inside" => {
            let feet = feet(session);
            assert!((-5.0..0.0).contains(&feet.z), "{feet}");
            assert!((feet.y - 0.25).abs() < 0.01, "{feet}");
            let roof: Value = session.ask("scene.pick 0 1.5 -2.5 0 1 0");
            assert_eq!(roof["distance"], 1.25);
        }
        "swimming" => {
            let Vec3 { x, y, z } = feet(session);
            let water: Value = session.ask(&format!("water.sample {x} {y} {z}"));
            let bed: f32 = session.ask(&format!("terrain.height terrain {x} {z}"));
            assert_eq!(water["id"], session.field::<Value>("lake", "id"));
            assert!(bed + 0.3 < y && y < -1.0, "at {y} over {bed}");
            let river: Value = session.ask("water.sample -6 50 -33");
            assert_eq!(river["id"], session.field::<Value>("river", "id"));
            assert!(river["level"].as_f64().unwrap() > 1.5, "{river}");
        }
        _ => panic!("nothing is expected at `{picture}`"),
    }
}

#[test]
fn a_room_a_hill_a_lake_and_a_river_are_built_saved_reopened_and_walked() {
    let scratch = Scratch::empty();
    let (mut session, mut last) = (None, "");
    for line in TIMELINE.lines().filter(|it| !it.starts_with('#')) {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["open", map, width, height] => {
                drop(session.take());
                let size = ["--size", &format!("{width}x{height}")];
                session = Some(Session::start(&scratch, Path::new(map), &size));
            }
            ["frame" | "keep", picture] => {
                look(session.as_mut().unwrap(), picture);
                last = picture;
            }
            _ => session.as_mut().unwrap().run(line),
        }
    }
    assert_eq!(last, "swimming");
}
