//! The carve follows every act that bears on it, or is said to be out of date.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::frames::Stepped;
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
fn a_save_after_a_typed_number_has_its_carve() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key o\neditor.select river");
    let field = session.widget("Carve Strength").centre();
    session.click(field);
    session.run("input.key ctrl+a\ninput.text 0.5\ninput.key enter\ninput.key ctrl+s");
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

#[test]
fn check_warns_of_a_carve_that_is_out_of_date() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    let warns = || {
        let checked = scratch.command(&["check", "port"]);
        assert_eq!(checked.status, 0, "{checked:?}");
        checked.said.contains("carve is out of date")
    };
    assert!(!warns());
    session.run("set client.editor.water.carveAtOnce false");
    session.run("scene.transform river 3 0 0\neditor.save");
    assert!(warns());
    session.run("water.carve\neditor.save");
    assert!(!warns());
}

/// The editor on a terrain that is too large to carve in a frame, with an uncarved pond selected.
fn over_a_large_land() -> (Scratch, Stepped) {
    let land = LAND.replace(r#""resolution": 65"#, r#""resolution": 513"#);
    let pond = r#"{ "$type": "object", "id": "pond", "components": [{ "$type": "dh.waterBody", "bankWidth": 18,
      "points": [{ "position": [5, 0, 0] }, { "position": [0, 0, 5] }, { "position": [-5, 0, 0] }, { "position": [0, 0, -5] }] }] },
  ],"#;
    let scratch = Scratch::with_map(&land.replace("  ],", pond));
    let mut game = Stepped::edit(&scratch);
    game.host.resize([1280, 900], 1.0);
    game.run("editor.select pond");
    (scratch, game)
}

fn is_carving(game: &mut Stepped) -> bool {
    game.host.ui().find("The beds are being carved…").is_some()
}

/// Runs a line, and then the frames up to one that shows its carve going on.
fn start_carve(game: &mut Stepped, line: &str) {
    game.client.run(line).unwrap();
    let goes_on = (0..3).any(|_| {
        game.frames(1);
        is_carving(game)
    });
    assert!(goes_on, "{line}");
}

/// The heights at the two places that the pond is moved to, once the carve is over.
fn beds(game: &mut Stepped) -> [f32; 2] {
    game.frames(5);
    game.until(|game| !is_carving(game));
    game.frames(3);
    [-10, 10].map(|x| {
        let height = game.client.run(&format!("terrain.height land {x} 0"));
        height.unwrap().unwrap().parse().unwrap()
    })
}

#[test]
fn frames_go_on_through_a_large_carve_and_each_act_keeps_its_own() {
    let (_scratch, game) = &mut over_a_large_land();
    start_carve(game, "scene.transform pond -10 0 0");
    game.client.run("scene.transform pond 10 0 0").unwrap();
    assert_eq!(beds(game), [0.0, -2.0]);
    for left in [[-2.0, 0.0], [0.0, 0.0]] {
        game.run("editor.undo");
        assert_eq!(beds(game), left);
    }
    assert_eq!(game.client.game().scene().pending_count(), 0);
}

#[test]
fn a_large_carve_is_dropped_by_undo_made_by_redo_and_awaited_by_save() {
    let (scratch, game) = &mut over_a_large_land();
    start_carve(game, "scene.transform pond -10 0 0");
    game.client.run("editor.undo").unwrap();
    assert_eq!(beds(game), [0.0, 0.0]);
    game.run("editor.redo");
    assert_eq!(beds(game), [-2.0, 0.0]);

    start_carve(game, "scene.transform pond 10 0 0");
    game.run("editor.save");
    game.until(|game| game.client.game().scene().pending_count() == 0);
    assert_eq!(height(&mut scratch.play(), 10.0, 0.0), -2.0);
}

#[test]
fn a_large_carve_terrain_takes_in_what_moves_meanwhile() {
    let (_scratch, game) = &mut over_a_large_land();
    game.run("set client.editor.water.carveAtOnce false");
    start_carve(game, "editor.carveTerrain");
    game.client.run("scene.transform pond 10 0 0").unwrap();
    assert_eq!(beds(game), [0.0, -2.0]);
}

#[test]
fn terrain_and_water_turn_and_mirror_with_the_solids_and_are_never_tipped() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    let pier = r#"{ "$type": "boxBrush", "id": "pier", "position": [0, 5, 0] }"#;
    session.run(&format!(
        "input.key o\nscene.insert start {pier}\nterrain.raise land -20 -12 4 3"
    ));
    let zone = r#"{ "$type": "object", "id": "strip", "position": [200, 0, 0], "components": [{ "$type": "dh.waterZone", "extent": [64, 32, 16] }] }"#;
    session.run(&format!(
        "scene.insert start {zone}\neditor.save\neditor.select pier land river strip"
    ));
    for (act, times, moved, extent) in [
        (
            "editor.mirrorX",
            2,
            (|x, z| (-x, z)) as fn(f32, f32) -> (f32, f32),
            [64, 32, 16],
        ),
        ("editor.mirrorZ", 2, |x, z| (x, -z), [64, 32, 16]),
        ("editor.turnLeft", 4, |x, z| (z, -x), [16, 32, 64]),
    ] {
        let places = [(-20.0, -12.0), (9.0, -5.0)];
        let before = places.map(|(x, z)| height(session, x, z));
        assert!(before[0] > 2.0 && before[1] < -1.0);
        session.run(act);
        for ((x, z), before) in places.map(|(x, z)| moved(x, z)).into_iter().zip(before) {
            assert!((height(session, x, z) - before).abs() < 0.01, "{act}");
        }
        let (x, z) = moved(9.0, -5.0);
        assert_eq!(
            session.ask::<Value>(&format!("water.sample {x} -0.5 {z}"))["id"],
            "river"
        );
        assert_eq!(
            session.field::<Value>("strip", "components")[0]["extent"],
            json!(extent)
        );
        session.run(&vec![act; times - 1].join("\n"));
        assert_eq!(session.field::<Vec3>("land", "scale"), Vec3::ONE, "{act}");
        assert!(
            (height(session, -20.0, -12.0) - before[0]).abs() < 0.01,
            "{act}"
        );
    }
    let tipped = scratch.script("editor\neditor.select pier land\neditor.mirrorY", &[]);
    assert!(
        tipped.status == 1 && tipped.said.contains("land has to stay upright"),
        "{tipped:?}"
    );
}
