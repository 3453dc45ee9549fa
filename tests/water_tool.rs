//! The Water tool through real input: drawing, the profile, points, the carve and its preview.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::harness::{Scratch, Session, assert_near};

pub(crate) const LAND: &str = r#"{
  "$type": "dh.map",
  "materials": { "stone": "materials/stone.dh-mat" },
  "objects": [
    { "$type": "object", "id": "land", "components": [{ "$type": "dh.terrain", "size": 64, "resolution": 65 }] },
    { "$type": "object", "id": "start", "position": [0, 0, 28], "components": [{ "$type": "dh.spawnPoint" }] },
  ],
}
"#;

const SHORE: [[f32; 2]; 4] = [[0.0, -8.0], [16.0, -8.0], [16.0, 8.0], [0.0, 8.0]];

pub(crate) fn open(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("set client.editor.browserOpen false\nset client.editor.consoleOpen false");
    session.run("camera.look 0 34 30 0 0 0");
    session
}

fn drawing(scratch: &Scratch) -> Session {
    let mut session = open(scratch);
    session.run("input.key o");
    session
}

/// The selected body's card has the same words, and comes later.
fn choose(session: &mut Session, kind: &str) {
    let widgets = session.widgets();
    session.click(widgets.iter().find(|it| it.label == kind).unwrap().centre());
}

fn click_at(session: &mut Session, point: Vec3) {
    let pixel = session.pixel(point);
    session.click(pixel);
}

fn lay(session: &mut Session, places: &[[f32; 2]]) {
    for &[x, z] in places {
        let y = height(session, x, z);
        click_at(session, Vec3::new(x, y, z));
    }
}

fn pull(session: &mut Session, from: Vec3, to: Vec3) {
    let [from, to] = [from, to].map(|it| session.pixel(it));
    session.pull("left", from, to);
}

fn drag(session: &mut Session, from: Vec3, to: Vec3) {
    pull(session, from, to);
    session.run("input.up left");
}

pub(crate) fn height(session: &mut Session, x: f32, z: f32) -> f32 {
    session.ask(&format!("terrain.height land {x} {z}"))
}

pub(crate) fn acts(session: &mut Session) -> Vec<String> {
    let done: Vec<String> =
        serde_json::from_value(session.ask::<Value>("editor.history")["done"].take()).unwrap();
    done.into_iter()
        .filter(|it| !it.starts_with("Select"))
        .collect()
}

fn water(session: &mut Session, x: f32, z: f32) -> Value {
    session.ask(&format!("water.sample {x} 50 {z}"))
}

fn points(session: &mut Session, body: &str) -> Vec<Value> {
    let mut components: Value = session.field(body, "components");
    serde_json::from_value(components[0]["points"].take()).unwrap()
}

/// A number of each point, to the decimetre.
fn profile(session: &mut Session, key: &str, default: f64) -> Vec<f64> {
    let number = |it: &Value| (it[key].as_f64().unwrap_or(default) * 10.0).round() / 10.0;
    points(session, "river").iter().map(number).collect()
}

fn laid(session: &mut Session) -> usize {
    let tool = session.ask::<Value>("editor.tool");
    tool["state"]["points"].as_array().unwrap().len()
}

/// A carved river that runs along the diagonal, so that its side is no axis of the world.
pub(crate) fn with_river(scratch: &Scratch) -> Session {
    let mut session = open(scratch);
    let course = [-10, 0, 10].map(|it| json!({ "position": [it + 4, 0, -it] }));
    let body = json!({ "$type": "dh.waterBody", "kind": "river", "points": course });
    let record = json!({ "$type": "object", "id": "river", "components": [body] });
    session.run(&format!("scene.insert start {record}\nwater.carve"));
    session.run("editor.createWaterZone\neditor.save\ninput.key o");
    session
}

const MIDDLE: Vec3 = Vec3::new(4.0, 0.0, 0.0);
const SIDE: Vec3 = Vec3::new(
    std::f32::consts::FRAC_1_SQRT_2,
    0.0,
    std::f32::consts::FRAC_1_SQRT_2,
);

#[test]
fn five_clicks_on_bare_terrain_make_a_lake_its_zone_and_its_bed_as_one_step() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut drawing(&scratch);
    lay(session, &SHORE[..2]);
    assert!(!session.widget("Finish").enabled);
    session.run("input.key enter");
    lay(session, &SHORE[2..]);
    assert!(session.widget("Finish").enabled && session.pending().is_empty());
    lay(session, &SHORE[..1]);
    assert_eq!(acts(session), ["Draw lake"]);
    assert_eq!(points(session, "lake").len(), 4);
    let lake = water(session, 8.0, 0.0);
    assert_eq!((&lake["level"], &lake["depth"]), (&json!(0.0), &json!(2.0)));
    assert_eq!(session.selection(), [lake["id"].as_str().unwrap()]);
    assert_eq!(height(session, 8.0, 0.0), -2.0);
    session.run("input.key ctrl+z");
    assert!(session.pending().is_empty());
    assert_eq!(height(session, 8.0, 0.0), 0.0);
}

#[test]
fn a_lake_a_river_into_it_and_an_ocean_are_saved_and_can_be_edited_after_reopening() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut drawing(&scratch);
    session.run("terrain.raise land -10 0 9 3 1");
    lay(session, &SHORE);
    session.run("ui.click Finish");
    choose(session, "River");
    lay(session, &[[-10.0, 0.0], [-4.0, 2.0], [4.0, 0.0]]);
    session.run("input.key enter");
    choose(session, "Ocean");
    lay(
        session,
        &[[-18.0, -22.0], [22.0, -22.0], [20.0, 11.0], [-16.0, 11.0]],
    );
    session.run("input.key enter\neditor.save");
    assert_eq!(
        acts(session)[1..],
        ["Draw lake", "Draw river", "Draw ocean"]
    );

    let session = &mut drawing(&scratch);
    let counts = session.ask::<Value>("water.counts");
    assert_eq!(
        [&counts["zones"], &counts["bodies"], &counts["zoneless"]],
        [1, 3, 0]
    );
    let spring = water(session, -9.5, 0.2);
    assert!(spring["level"].as_f64().unwrap() > 2.5 && spring["flow"][0].as_f64().unwrap() > 0.0);
    assert_eq!(
        water(session, 200.0, 0.0)["id"],
        session.field::<Value>("ocean", "id")
    );
    assert!(height(session, 0.0, 30.0) < -1.5);
    session.run("editor.carveTerrain\ninput.key 3\neditor.select lake");
    assert!(session.pending().is_empty());
    drag(
        session,
        Vec3::new(16.0, 0.0, 8.0),
        Vec3::new(13.0, 0.0, 5.0),
    );
    assert_eq!(acts(session), ["Move Water Point"]);
}

#[test]
fn a_draft_takes_no_point_twice_and_can_be_taken_back() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut drawing(&scratch);
    lay(session, &[SHORE[0], SHORE[1]]);
    session.run("wait 1");
    lay(session, &[SHORE[1], SHORE[0]]);
    assert_eq!(laid(session), 2);
    session.run("input.key backspace");
    assert_eq!(laid(session), 1);
    session.run("input.key escape");
    assert_eq!(laid(session), 0);
    session.run("ui.click River");
    lay(session, &[SHORE[0], SHORE[1], SHORE[1]]);
    assert_eq!(
        (acts(session), points(session, "river").len()),
        (vec!["Draw river".to_owned()], 2)
    );
}

#[test]
fn both_banks_edit_one_width_along_the_curves_own_side() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key 2");
    click_at(session, Vec3::new(-1.0, 0.0, 5.0));
    assert_eq!(session.selection(), ["river"]);
    let before = acts(session).len();
    pull(session, MIDDLE + SIDE * 3.0, MIDDLE + SIDE * 6.0);
    session.run("wait 0.1");
    assert!(
        water(session, 7.0, 3.0).is_object(),
        "the water and its bed follow the hand"
    );
    session.run("input.up left");
    assert_eq!(profile(session, "halfWidth", 3.0), [3.0, 6.0, 3.0]);
    assert_eq!(acts(session)[before..], ["Edit Water Profile"]);
    drag(session, MIDDLE - SIDE * 6.0, MIDDLE - SIDE * 4.0);
    assert_eq!(profile(session, "halfWidth", 3.0), [3.0, 4.0, 3.0]);
    drag(session, MIDDLE - SIDE * 4.0, MIDDLE + SIDE * 5.0);
    assert_eq!(profile(session, "halfWidth", 3.0), [3.0, 0.0, 3.0]);
    session.run("water.carve");
    assert_eq!(
        acts(session).len(),
        before + 3,
        "each drag left the carve whole"
    );
    session.run("editor.undo\neditor.undo\neditor.undo");
    assert!(session.pending().is_empty());
}

#[test]
fn the_bed_is_dragged_down_for_one_point_or_all_and_escape_puts_it_back() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key 2\neditor.select river");
    let (bed, lower) = (MIDDLE.with_y(-2.0), MIDDLE.with_y(-5.0));
    pull(session, bed, lower);
    session.run("wait 0.1");
    assert!(height(session, 4.0, 0.0) < -4.5);
    session.run("input.key escape\ninput.up left");
    assert!(session.pending().is_empty());
    session.run("input.down shift");
    drag(session, bed, lower);
    session.run("input.up shift");
    assert_eq!(profile(session, "depth", 2.0), [5.0; 3]);
}

#[test]
fn a_handle_that_is_seen_edge_on_holds_still() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key 2\neditor.select river\ncamera.look 4 30 0.01 4 0 0");
    let bed = session.pixel(MIDDLE.with_y(-2.0));
    session.pull("left", bed, bed + Vec2::new(60.0, 90.0));
    assert_eq!(
        session.ask::<Value>("editor.tool")["gesture"],
        "Edit Water Profile"
    );
    session.run("input.up left");
    assert!(session.pending().is_empty());
}

#[test]
fn points_are_moved_lifted_added_and_removed() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("input.key 3\neditor.select river");
    let at = |session: &mut Session, index: usize| -> Vec3 {
        serde_json::from_value(points(session, "river")[index]["position"].take()).unwrap()
    };
    let (before, moved) = (acts(session).len(), Vec3::new(10.0, 0.0, 6.0));
    drag(session, MIDDLE, moved);
    assert_near(at(session, 1), moved, 0.05);
    assert!(height(session, 10.0, 6.0) < -1.9 && height(session, 4.0, 0.0) > -0.01);
    session.run("input.down shift");
    drag(session, moved, moved.with_y(2.0));
    session.run("input.up shift\ninput.key delete");
    assert_eq!(points(session, "river").len(), 2);
    click_at(session, MIDDLE);
    assert_near(at(session, 1), MIDDLE, 0.01);
    drag(
        session,
        Vec3::new(17.5, 0.0, -13.5),
        Vec3::new(20.0, 0.0, -12.0),
    );
    assert_near(at(session, 3), Vec3::new(20.0, 0.0, -12.0), 0.05);
    let labels = ["Move", "Move", "Remove", "Add", "Add"].map(|it| format!("{it} Water Point"));
    assert_eq!(acts(session)[before..], labels);
    for point in [
        MIDDLE,
        Vec3::new(14.0, 0.0, -10.0),
        Vec3::new(-6.0, 0.0, 10.0),
    ] {
        click_at(session, point);
        session.run("input.key delete");
    }
    assert_eq!(points(session, "river").len(), 2);
    session.run("input.key 2\ninput.key delete");
    assert_eq!(session.ask::<Value>("water.counts")["bodies"], 0);
    assert_eq!(height(session, -6.0, 10.0), 0.0);
}

#[test]
fn the_preview_hides_the_beds_here_alone_and_never_outlives_the_tool() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    let before = acts(session);
    for leaving in ["input.key o", "input.key 1", "input.key f2"] {
        session.run("editor.tool water preview\nui.click \"Show Beds\"\neditor.build");
        assert_eq!(height(session, 4.0, 0.0), 0.0);
        assert!(session.pending().is_empty() && acts(session) == before);
        session.run(leaving);
        assert_eq!(height(session, 4.0, 0.0), -2.0, "{leaving}");
    }
}

#[test]
fn carve_terrain_follows_a_moved_body_as_one_step_and_needs_a_terrain() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut with_river(&scratch);
    session.run("set client.editor.water.carveAtOnce false");
    session.run("input.key 4\nscene.transform river -12 0 0\nui.click \"Carve Terrain\"");
    assert_eq!(
        [height(session, 4.0, 0.0), height(session, -8.0, 0.0)],
        [0.0, -2.0]
    );
    assert_eq!(acts(session).last().unwrap(), "Carve Terrain");
    session.run("input.key ctrl+z");
    assert_eq!(height(session, 4.0, 0.0), -2.0);
    session.run("scene.delete land");
    assert!(!session.widget("Carve Terrain").enabled);
}

#[test]
fn the_add_menu_makes_water_that_shows() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut open(&scratch);
    session.run("camera.look 0 4 4 0 0 0");
    for row in ["Lake", "River", "Ocean"] {
        session.run(&format!("ui.click Add\nui.click Water\nui.click {row}"));
        assert_eq!(
            water(session, 0.0, 0.0)["id"],
            session.selection()[0],
            "{row}"
        );
        session.run("editor.undo");
        assert!(session.pending().is_empty());
    }
}
