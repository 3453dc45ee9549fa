//! The Terrain tool, through real input.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session, assert_near};

pub(crate) const MEADOW: &str = r#"{ "$type": "dh.map",
  "materials": { "stone": "materials/stone.dh-mat", "moss": "core:materials/blockout-green.dh-mat" },
  "objects": [
    { "$type": "object", "id": "land", "name": "Land", "components": [
      { "$type": "dh.terrain", "size": 64, "resolution": 129, "materials": [{ "material": "stone" }, { "material": "moss" }] }] },
    { "$type": "object", "id": "start", "position": [8, 0, 8], "components": [{ "$type": "dh.spawnPoint" }] },
  ] }"#;

/// The tool is on, with a brush of 4 m.
pub(crate) fn sculpting(scratch: &Scratch) -> Session {
    let mut session = scratch.edit_with(&["--size", "1600x1100", "--keep-going"]);
    session.run("camera.look 0 45 25 0 0 0\nset client.editor.terrain.radius 4\ninput.key l");
    session
}

pub(crate) fn height(session: &mut Session, x: f32, z: f32) -> f32 {
    session.ask(&format!("terrain.height land {x} {z}"))
}

pub(crate) fn weights(session: &mut Session, x: f32, z: f32) -> [f32; 4] {
    session.ask(&format!("terrain.weights land {x} {z}"))
}

pub(crate) fn state(session: &mut Session) -> Value {
    session.ask::<Value>("editor.tool")["state"].take()
}

pub(crate) fn acts(session: &mut Session) -> Vec<String> {
    let mut done: Vec<String> =
        serde_json::from_value(session.ask::<Value>("editor.history")["done"].take()).unwrap();
    done.retain(|it| !it.starts_with("Select"));
    done
}

/// Holds the button still on the ground at a place.
pub(crate) fn hold(session: &mut Session, x: f32, z: f32, seconds: f32) {
    let point = Vec3::new(x, height(session, x, z), z);
    let pixel = session.pixel(point);
    session.point(pixel);
    session.run(&format!("input.down left\nwait {seconds}\ninput.up left"));
}

fn with_shift(session: &mut Session, act: impl FnOnce(&mut Session)) {
    session.run("input.down shift");
    act(session);
    session.run("input.up shift");
}

#[test]
fn a_held_stroke_builds_up_in_place_and_is_one_entry() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    assert_eq!(session.selection(), ["land"]);
    hold(session, 0.0, 0.0, 3.0);
    let top = height(session, 0.0, 0.0);
    assert!((top - 3.0).abs() < 0.15, "{top}");
    let flanks = [2.0, -2.0].map(|z| height(session, 0.0, z));
    assert!((flanks[0] - flanks[1]).abs() < 0.02 && flanks[0] < top);
    assert_eq!(height(session, 4.5, 0.0), 0.0);
    with_shift(session, |it| hold(it, 10.0, 0.0, 1.0));
    assert!(height(session, 10.0, 0.0) < -0.8);
    session.run("input.key 2");
    hold(session, 10.0, -10.0, 1.0);
    assert!(height(session, 10.0, -10.0) < -0.8);
    assert_eq!(acts(session), ["Raise Land", "Lower Land", "Lower Land"]);

    session.run("input.key ctrl+s");
    assert_eq!(height(&mut scratch.play(), 0.0, 0.0), top);
    session.run("input.key ctrl+z\ninput.key ctrl+z");
    assert_eq!(height(session, 10.0, 0.0), 0.0);
    assert_eq!(height(session, 0.0, 0.0), top);
}

#[test]
fn a_stroke_is_the_same_at_any_pointer_speed_and_frame_rate() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    let [from, to] = [-4.0, 20.0].map(|x| session.pixel(Vec3::X * x));
    let mut heights = Vec::new();
    for steps in [1, 7, 90] {
        session.point(from);
        session.run("input.down left");
        (1..=steps).for_each(|step| session.point(from.lerp(to, step as f32 / steps as f32)));
        session.run("input.up left");
        heights.extend([1.0, 5.25, 9.5, 15.0].map(|x| height(session, x, 0.0)));
        session.run("input.key ctrl+z");
    }
    let is_even = heights.iter().all(|it| (it - heights[0]).abs() < 0.01);
    assert!(heights[0] > 0.4 && is_even, "{heights:?}");

    let held = [(5, 0.2), (200, 0.005)].map(|(frames, seconds)| {
        session.point(from);
        session.run("input.down left");
        session.run(&vec![format!("stall {seconds}"); frames].join("\n"));
        session.run("input.up left");
        let top = height(session, -4.0, 0.0);
        session.run("input.key ctrl+z");
        top
    });
    assert!(
        held[0] > 0.8 && (held[0] - held[1]).abs() < 0.04,
        "{held:?}"
    );
}

#[test]
fn whatever_interrupts_a_stroke_leaves_nothing_of_it() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    let middle = session.pixel(Vec3::ZERO);
    for subtool in ["1", "5"] {
        for interruption in [
            "input.key escape",
            "input.key ctrl+z",
            "input.focus off\ninput.focus on",
        ] {
            session.run(&format!("input.key {subtool}"));
            session.pull("left", middle, middle + Vec2::X * 60.0);
            assert_eq!(session.pending(), ["land"]);
            session.run(&format!("{interruption}\nwait 0.5\ninput.up left"));
            assert!(session.pending().is_empty() && acts(session).is_empty());
            assert_eq!(state(session)["terrain"], "land", "{interruption}");
        }
    }
    session.run("scene.put land locked true");
    hold(session, 0.0, 0.0, 0.2);
    assert!(session.shows("Land is locked") && weights(session, 0.0, 0.0)[0] == 1.0);
}

#[test]
fn flatten_takes_the_height_under_the_press_a_picked_one_or_a_typed_one() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    session.run("terrain.raise land 0 0 3 2 0\nset client.editor.terrain.strength 1\ninput.key 4");
    let [from, to] = [0.0, 8.0].map(|x| session.pixel(Vec3::new(x, 2.0 - x / 4.0, 0.0)));
    session.pull("left", from, to);
    session.run("wait 1\ninput.up left");
    assert!((height(session, 8.0, 0.0) - 2.0).abs() < 0.01);

    with_shift(session, |it| hold(it, 0.0, 0.0, 0.1));
    assert_eq!(state(session)["height"], 2.0);
    hold(session, 10.0, 12.0, 1.0);
    assert!((height(session, 10.0, 12.0) - 2.0).abs() < 0.01);
    session.run("ui.click \"Flatten Height\"\ninput.key ctrl+a\ninput.text -1.5\ninput.key enter");
    hold(session, 18.0, 0.0, 1.0);
    assert!((height(session, 18.0, 0.0) + 1.5).abs() < 0.01);
    assert_eq!(acts(session)[1..], ["Flatten Land"; 3]);

    session.run("terrain.raise land 0 12 1 2 0\nui.click Smooth");
    hold(session, 1.5, 12.0, 1.0);
    assert!(height(session, 0.0, 12.0) < 1.0 && height(session, 1.5, 12.0) > 0.05);
}

#[test]
fn paint_uses_the_chosen_material_and_shift_the_first() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    session.run("input.key 5");
    hold(session, 0.0, 0.0, 1.0);
    hold(session, 10.0, 0.0, 1.0);
    assert!(weights(session, 0.0, 0.0)[1] > 0.98 && height(session, 0.0, 0.0) == 0.0);
    with_shift(session, |it| hold(it, 0.0, 0.0, 1.0));
    assert!(weights(session, 0.0, 0.0)[0] > 0.98 && weights(session, 10.0, 0.0)[1] > 0.98);
    session.run("ui.click \"Paint with stone\"");
    hold(session, 10.0, 0.0, 1.0);
    assert!(weights(session, 10.0, 0.0)[0] > 0.98);
    assert_eq!(acts(session), ["Paint Land"; 4]);
}

#[test]
fn keys_turn_the_brush_and_it_follows_a_turned_and_scaled_terrain() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    session.run("scene.put land rotation [0,30,0]\nscene.put land scale [1.5,2,1]");
    session.run("scene.transform land 3 1 0");
    let pixel = session.pixel(Vec3::new(6.0, 1.0, 2.0));
    session.point(pixel);
    let ring = serde_json::from_value(state(session)["brush"].take()).unwrap();
    assert_near(ring, Vec3::new(6.0, 1.0, 2.0), 0.02);
    for (key, shown) in [
        ("]", "Radius 5 m"),
        ("=", "Strength 0.55"),
        ("-", "Strength 0.5"),
        ("shift+[", "Falloff 0.7"),
    ] {
        session.run(&format!("input.key {key}"));
        assert!(session.shows(shown), "{shown}");
    }
    hold(session, 6.0, 2.0, 1.0);
    let rise = [(6.0, 2.0), (9.0, 2.0), (6.0, 5.0), (12.0, 2.0)];
    let [top, east, south, beyond] = rise.map(|(x, z)| height(session, x, z) - 1.0);
    assert!((top - 1.2).abs() < 0.1 && (east - south).abs() < 0.03 && beyond == 0.0);
}

#[test]
fn a_map_with_no_terrain_offers_one_and_the_next_borders_it() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut sculpting(&scratch);
    assert!(session.shows("This map has no terrain yet."));
    session.run("ui.click \"Create Terrain\"");
    let first = session.selection().remove(0);
    assert_eq!(state(session)["terrain"], json!(first));
    assert_eq!(
        session.position(&first),
        Vec3::Y * 0.1,
        "clear of the floor"
    );
    session.run("input.key escape\nui.click Add\nui.click Terrain");
    let middle = session.view().centre();
    session.point(middle);
    session.run("input.key f\nwait 1");
    let second = session.selection().remove(0);
    assert_eq!(session.position(&second), Vec3::new(128.0, 0.1, 0.0));
    let view = session.view().rect;
    for (x, z) in [(64.0, -64.0), (64.0, 64.0), (192.0, -64.0), (192.0, 64.0)] {
        let corner = session.pixel(Vec3::new(x, 0.1, z)) - Vec2::new(view.x, view.y);
        assert!(corner.min_element() > 0.0 && corner.x < view.z && corner.y < view.w);
    }
}

#[test]
fn a_player_starts_on_top_of_a_hill_that_was_raised_over_the_spawn_point() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    hold(session, 8.0, 8.0, 3.0);
    session.run("input.key ctrl+s");
    let mut player = scratch.play();
    player.run("wait 0.5");
    let feet: Vec3 =
        serde_json::from_value(player.ask::<Value>("pawn.get")["feet"].take()).unwrap();
    assert_near(feet, Vec3::new(8.0, height(session, 8.0, 8.0), 8.0), 0.05);
}
