//! The carve follows every act that bears on it, or is said to be out of date.

use glam::{Vec2, Vec3};

use crate::harness::{Scratch, Session};
use crate::sculpting::hold;
use crate::water_cards::says;
use crate::water_tool::{LAND, acts, height, open, with_river};

const STALE: &str = "The carve is out of date";

fn land_of(resolution: u32) -> Scratch {
    let field = format!(r#""resolution": {resolution}"#);
    Scratch::with_map(&LAND.replace(r#""resolution": 65"#, &field))
}

fn ground(session: &mut Session) -> [f32; 4] {
    [(4.0, 0.0), (7.5, 2.5), (-8.0, 0.0), (12.0, -8.0)].map(|(x, z)| height(session, x, z))
}

/// The act is one step, which leaves nothing to carve, and is undone and redone with its carve.
fn assert_followed(session: &mut Session, name: &str, act: impl FnOnce(&mut Session)) {
    let (steps, before) = (acts(session).len(), ground(session));
    act(session);
    let after = ground(session);
    assert!(!says(session, STALE), "{name}");
    session.run("water.carve");
    assert_eq!(acts(session).len(), steps + 1, "{name}");
    assert_ne!(after, before, "{name}");
    session.run("editor.undo");
    assert!(session.pending().is_empty(), "{name}");
    session.run("editor.redo");
    assert_eq!(ground(session), after, "{name}");
    session.run("editor.undo");
}

#[test]
fn a_change_to_a_body_or_to_its_ground_is_carved_in_the_same_step() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key o\nterrain.addLayer land Hills\nterrain.raise land 8 3 6 2 1 Hills");
    session.run("editor.save\neditor.select river");
    for line in [
        "scene.transform river -12 0 0",
        "scene.transform river 0 0 0 0 40 0",
        "scene.set river dh.waterBody carveStrength 0.5",
        "scene.set river dh.waterBody points []",
        "scene.disable river",
        "input.key delete",
        "scene.transform land 3 1 0",
        "scene.set land dh.terrain size 40",
        "scene.set land dh.terrain resolution 129",
        "terrain.raise land 6 2 6 3",
        "terrain.removeLayer land Hills",
        r#"scene.set land dh.terrain layers [{"name":"Hills","id":1,"visible":false}]"#,
    ] {
        assert_followed(session, line, |session| session.run(line));
    }
    assert_followed(session, "a heightmap", |session| {
        scratch.write("plateau.r16", [0x20; 8]);
        session.run("terrain.import land plateau.r16");
    });
    assert_followed(session, "a new body", |session| {
        session.ask::<serde_json::Value>("editor.create dh.waterBody -8 0 0");
    });
}

#[test]
fn so_is_a_drag_of_the_transform_handles_a_scrub_of_the_card_and_a_stroke() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key o\neditor.select river");
    assert_followed(session, "handles", |session| {
        let arrow = session.along(Vec3::ZERO, Vec3::X, 60.0);
        session.drag(arrow, arrow - Vec2::X * 120.0);
    });
    assert_followed(session, "card", |session| {
        let mut widgets = session.widgets().into_iter();
        let name = widgets
            .find(|it| it.label == "Carve Strength")
            .unwrap()
            .centre();
        session.pull("left", name, name - Vec2::X * 60.0);
        session.run("input.up left");
    });
    session.run("input.key l");
    assert_followed(session, "stroke", |session| hold(session, 8.0, 3.0, 0.5));
    hold(session, 4.0, 0.0, 0.5);
    assert!((height(session, 4.0, 0.0) + 2.0).abs() < 0.01);
}

#[test]
fn a_save_that_commits_a_typed_number_has_its_carve() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key o\neditor.select river");
    let field = session.widget("Carve Strength").centre();
    session.click(field);
    session.run("input.key ctrl+a\ninput.text 0.5\ninput.key ctrl+s");
    assert!(session.pending().is_empty());
    assert_eq!(height(&mut scratch.play(), 4.0, 0.0), -1.0);
}

#[test]
fn a_carve_that_does_not_follow_is_said_to_be_out_of_date_even_after_reopening() {
    let scratch = land_of(513);
    let session = &mut with_river(&scratch);
    session.run("set client.editor.water.carveAtOnce false");
    assert!(!says(session, STALE));
    session.run("terrain.raise land -25 -25 3 1");
    assert!(!says(session, STALE));
    session.run("terrain.raise land 4 0 3 1");
    assert!(says(session, STALE), "the plate");
    session.run("editor.undo");
    assert!(!says(session, STALE));
    session.run("scene.transform river 1 0 0\neditor.save");

    let session = &mut open(&scratch);
    session.run("editor.select river");
    assert!(says(session, STALE), "the card");
    session.run("editor.carveTerrain");
    assert!(!says(session, STALE));
}

#[test]
fn a_cleared_layer_stays_clear_until_an_act_bears_on_it() {
    let scratch = land_of(257);
    let session = &mut with_river(&scratch);
    session.run("terrain.clearLayer land Water\nterrain.raise land -30 -30 1 1");
    assert!(height(session, 4.0, 0.0) == 0.0 && says(session, STALE));
    session.run("scene.transform river 0 -1 0");
    assert!(height(session, 4.0, 0.0) == -3.0 && !says(session, STALE));
}
