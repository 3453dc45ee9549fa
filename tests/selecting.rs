//! Rectangles, locks, hiding and the right-click menu, under real pointer events.

use glam::{Vec2, Vec3};
use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch, Session, assert_near, imported_shed};

const POST: Vec3 = Vec3::new(-3.0, 1.0, -2.0);
const LAMP: Vec3 = Vec3::new(-1.0, 3.0, -1.0);
const ONTO_THE_LID: &str = "2 9 -1 0 -1 0";

/// Level with the ground, so that the ground is all below the horizon.
fn facing_the_quay(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("set client.editor.gizmo.enabled false\ncamera.look 0 0.1 5 0 0.1 0\nwait 0.1");
    session
}

fn picked(session: &mut Session, ray: &str) -> String {
    let hit: Value = session.ask(&format!("scene.pick {ray}"));
    hit["id"].as_str().unwrap_or_default().to_owned()
}

fn hidden(session: &mut Session) -> Vec<String> {
    session.ask("editor.hidden")
}

fn sweep_around(session: &mut Session, point: Vec3) {
    let pixel = session.pixel(point);
    session.drag(pixel - 8.0, pixel + 8.0);
}

fn right_click(session: &mut Session, pixel: Vec2) {
    session.point(pixel);
    session.run("input.down right\ninput.up right");
}

#[test]
fn a_rectangle_replaces_adds_removes_and_toggles_as_one_history_entry() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    let (from, to) = (session.pixel(LAMP) - 30.0, session.pixel(BALE));
    session.drag(from, to);
    assert_eq!(session.selection(), ["bale", "lid", "lamp"]);
    session.run("editor.undo");
    assert!(session.selection().is_empty());
    session.run("editor.redo\ninput.down shift");
    sweep_around(&mut session, POST);
    assert_eq!(session.selection(), ["bale", "lid", "lamp", "post"]);
    session.run("input.up shift\ninput.down ctrl");
    sweep_around(&mut session, LAMP);
    assert_eq!(session.selection(), ["bale", "lid", "post"]);
    session.run("input.down shift");
    session.drag(from, to);
    assert_eq!(session.selection(), ["post", "lamp"]);
}

#[test]
fn escape_cancels_a_rectangle_and_keeps_the_selection() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    session.run("editor.select post");
    let (from, to) = (session.pixel(LAMP) - 30.0, session.pixel(BALE));
    session.pull("left", from, to);
    session.run("input.key escape");
    session.point(to + 5.0);
    session.run("input.up left");
    assert_eq!(session.selection(), ["post"]);
}

#[test]
fn a_rectangle_takes_a_sheet_with_no_thickness_and_misses_a_turned_box_by_its_triangles() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    session.run("scene.transform post -3 1.5 -2 0 0 45 1 1 0");
    sweep_around(&mut session, Vec3::new(-2.3, 2.2, -2.0));
    assert!(session.selection().is_empty());
    sweep_around(&mut session, Vec3::new(-3.5, 2.0, -2.0));
    assert_eq!(session.selection(), ["post"]);
}

#[test]
fn a_lock_covers_what_is_filed_under_it_and_is_saved_and_undone() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    session.run("scene.lock cargo\nscene.lock lamp");
    assert_eq!(picked(&mut session, ONTO_THE_LID), "ground");
    let (from, to) = (session.pixel(LAMP) - 30.0, session.pixel(BALE));
    session.drag(from, to);
    assert!(session.selection().is_empty());
    session.run("editor.undo\neditor.save\neditor.build");
    let locked = QUAY.replace(r#""name": "Cargo""#, r#""name": "Cargo", "locked": true"#);
    assert_eq!(scratch.source(), locked);
    assert_eq!(picked(&mut session, ONTO_THE_LID), "ground");
    session.run("ui.click Cargo");
    assert_eq!(session.selection(), ["cargo"]);
    session.run("scene.unlock cargo\neditor.save");
    assert_eq!(picked(&mut session, ONTO_THE_LID), "lid");
    assert_eq!(scratch.source(), QUAY);
}

#[test]
fn hiding_is_no_edit_outlasts_a_build_and_is_undone_by_its_chip() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    session.run("editor.select bale\ninput.key h");
    assert_eq!(hidden(&mut session), ["bale", "lid"]);
    assert!(session.pending().is_empty());
    session.run("scene.rename post Mast\neditor.save\neditor.build");
    assert_eq!(picked(&mut session, ONTO_THE_LID), "ground");
    session.run("ui.click \"2 hidden\"");
    assert_eq!(picked(&mut session, ONTO_THE_LID), "lid");
    assert_eq!(session.selection(), ["bale"]);
}

#[test]
fn leaving_isolation_gives_back_what_was_hidden_before() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    session.run("editor.select post\ninput.key h\neditor.select cargo\ninput.key shift+h");
    assert_eq!(hidden(&mut session), ["ground", "post", "lamp", "start"]);
    assert_eq!(picked(&mut session, "-1 9 -1 0 -1 0"), "");
    session.run("editor.addBox");
    assert!(session.shows("Isolated, 4 hidden"));
    session.run("input.key shift+h");
    assert_eq!(hidden(&mut session), ["post"]);
    session.run("input.key alt+h");
    assert!(hidden(&mut session).is_empty());
}

#[test]
fn the_menu_toggles_and_deletes_what_was_clicked() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    let (bale, post) = (session.pixel(BALE), session.pixel(POST));
    session.run("editor.select lamp");
    for (row, want) in [("Select", &["lamp", "bale"][..]), ("Deselect", &["lamp"])] {
        right_click(&mut session, bale);
        session.run(&format!("ui.click {row}"));
        assert_eq!(session.selection(), want);
    }
    right_click(&mut session, post);
    session.click(bale);
    assert_eq!(session.selection(), ["lamp"]);
    right_click(&mut session, post);
    session.run("ui.click Delete");
    assert_eq!(session.pending(), ["post"]);
}

#[test]
fn the_menu_adds_on_the_clicked_surface_or_inside_the_map() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.lock ground\ncamera.look 0 3 9 0 2 0");
    let add_at = |session: &mut Session, point| {
        let pixel = session.pixel(point);
        right_click(session, pixel);
        assert!(!session.shows("Select"));
        session.run("ui.click Add\nui.click Camera");
        let made = session.selection().remove(0);
        session.position(&made)
    };
    let floor = Vec3::new(-1.23, 0.0, 2.34);
    assert_near(add_at(&mut session, floor), floor, 0.02);
    assert_near(
        add_at(&mut session, Vec3::new(0.0, 5.8, -0.6)),
        Vec3::new(0.0, 2.0, -0.6),
        0.02,
    );
}

#[test]
fn what_the_menu_adds_is_clear_of_the_surface_and_faces_out() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("camera.look 9 3 0 0 0 0");
    let mut check = |point: Vec3, rows: &str, offset: Vec3, heading: f64| {
        let pixel = session.pixel(point);
        right_click(&mut session, pixel);
        for row in ["Add"].into_iter().chain(rows.split(" > ")) {
            session.run(&format!("ui.click \"{row}\""));
        }
        let made = session.selection().remove(0);
        assert_near(session.position(&made), point + offset, 0.02);
        assert_eq!(
            session.ask::<serde_json::Value>(&format!("scene.get {made}"))["rotation"][1],
            heading
        );
        session.run("editor.undo");
    };
    let (floor, side) = (Vec3::new(3.3, 0.0, 1.2), BALE + Vec3::X * 0.5);
    check(floor, "Box", Vec3::Y * 0.5, 0.0);
    check(floor, "Logic > Door", Vec3::Y, 90.0);
    check(side, "Logic > Button", Vec3::X * 0.05, 90.0);
    check(side, "Lights > Point Light", Vec3::X * 0.5, 0.0);
}

#[test]
fn a_look_that_ends_where_it_began_or_a_flight_opens_no_menu() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    let bale = session.pixel(BALE);
    session.pull("right", bale, bale + Vec2::X * 1.5);
    session.point(bale);
    session.run("input.up right");
    assert!(!session.shows("Delete"));
    session.run("input.down right\ninput.down w\ninput.up w\ninput.up right");
    assert!(!session.shows("Delete"));
    session.pull("right", bale, bale + Vec2::X * 1.5);
    session.run("input.up right");
    assert!(session.shows("Delete"));
    session.run("input.key escape");
    assert!(!session.shows("Delete"));
}

#[test]
fn a_finger_taps_to_select_and_holds_for_the_menu() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    let [x, y] = session.pixel(POST).to_array();
    session.run(&format!(
        "input.touch down 0 {x} {y}\ninput.touch up 0 {x} {y}"
    ));
    assert_eq!(session.selection(), ["post"]);
    session.run(&format!(
        "input.touch down 0 {x} {y}\nwait 0.7\ninput.touch up 0 {x} {y}"
    ));
    assert!(session.shows("Deselect"));
}

#[test]
fn a_volume_stands_behind_what_it_holds_from_outside_and_from_inside() {
    let zone = r#"{ "$type": "object", "id": "zone", "position": [2, 2, -1], "scale": [3, 3, 3],
        "components": [{ "$type": "port.zone" }] },"#;
    let scratch =
        Scratch::with_map(&QUAY.replace("\"objects\": [", &format!("\"objects\": [{zone}")));
    let manifest =
        r#"{ "id": "port", "components": { "port.zone": { "marker": { "volume": true } } } }"#;
    scratch.write("port/pallet.dh", manifest);
    let mut session = facing_the_quay(&scratch);
    assert_eq!(picked(&mut session, ONTO_THE_LID), "lid");
    assert_eq!(picked(&mut session, "2 3 -1 0 -1 0"), "lid");
    let hit: Value = session.ask("scene.pick 3 9 -1 0 -1 0");
    assert_eq!(hit["id"], "zone");
    assert!(
        (hit["distance"].as_f64().unwrap() - 8.5).abs() < 1e-3,
        "{hit}"
    );
    session.run("set client.editor.gizmos.enabled false");
    assert_eq!(picked(&mut session, "3 9 -1 0 -1 0"), "ground");
}

#[test]
fn picking_by_bounds_takes_a_part_where_it_has_no_triangle() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    session.run("scene.transform world 0 0 0 20 30 40");
    let bounds: Value = session.field("world", "bounds");
    let corner = |key: &str| serde_json::from_value::<Vec3>(bounds[key].clone()).unwrap();
    let (min, max) = (corner("min"), corner("max"));
    let hits = |session: &mut Session| {
        let places = (0..100).map(|step| Vec3::new((step / 10) as f32, 0.0, (step % 10) as f32));
        let places = places.map(|place| min + (max - min) * (place + 0.5) / 10.0);
        let rays = places.map(|at| format!("{} 99 {} 0 -1 0", at.x, at.z));
        rays.filter(|ray| !picked(session, ray).is_empty()).count()
    };
    let by_triangles = hits(&mut session);
    session.run("set client.editor.pickBounds true");
    assert!(by_triangles > 0 && hits(&mut session) > by_triangles);
}

#[test]
fn a_rectangle_in_the_top_view_takes_all_that_lies_under_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_quay(&scratch);
    session.run("camera.view top\nwait 2");
    sweep_around(&mut session, BALE);
    assert_eq!(session.selection(), ["ground", "bale", "lid"]);
    sweep_around(&mut session, LAMP);
    assert_eq!(session.selection(), ["ground", "lamp"]);
}
