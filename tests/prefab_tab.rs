//! A prefab in its own tab: the stage, Save, the instances elsewhere, and the Overrides card.

use std::fs;

use glam::Vec3;
use serde_json::Value;

use crate::harness::{Scratch, Session};
use crate::tabs::{click_open_chip, click_tab, of_tabs, tab};

const CRATE: &str = r#"{ "$type": "dh.object", "objects": [
  { "$type": "boxBrush", "id": "body", "position": [0, 0.5, 0], "size": [1, 1, 1] }, // oak
  { "$type": "boxBrush", "id": "lid", "position": [0, 1.1, 0], "size": [1, 0.2, 1] },
  { "$type": "object", "id": "glow", "components": [{ "$type": "dh.light" }] },
] }"#;
const CART: &str = r#"{ "$type": "dh.object", "objects": [
  { "$type": "instance", "id": "load", "source": "objects/crate.dh-obj", "children": [
    { "id": "glow", "path": "glow", "components": [{ "$type": "dh.light", "intensity": 3 }] },
  ] },
] }"#;
const DOCK: &str = r#"{ "$type": "dh.map", "objects": [
  { "$type": "boxBrush", "id": "ground", "position": [0, -0.5, 0], "size": [30, 1, 30] },
  { "$type": "instance", "id": "plain", "source": "objects/crate.dh-obj" },
  { "$type": "instance", "id": "ajar", "source": "objects/crate.dh-obj", "children": [
    { "id": "lid", "path": "lid", "position": [0, 1, 0] },
  ] },
  { "$type": "instance", "id": "cart", "source": "objects/cart.dh-obj" },
] }"#;
const CRATE_FILE: &str = "port/objects/crate.dh-obj";

fn dock() -> Scratch {
    let scratch = Scratch::with_map(DOCK);
    scratch.write(CRATE_FILE, CRATE);
    scratch.write("port/objects/cart.dh-obj", CART);
    scratch
}

/// Of the middle of an object, in centimetres.
fn height(session: &mut Session, object: &str) -> i32 {
    let bounds: Value = session.field(object, "bounds");
    let [low, high] = ["min", "max"].map(|end| bounds[end][1].as_f64().unwrap());
    (50.0 * (low + high)).round() as i32
}

#[test]
fn a_save_splices_the_file_and_every_instance_follows_with_its_edits_kept() {
    for options in [&[][..], &["--ask"]] {
        let scratch = dock();
        let mut session = scratch.edit_with(options);
        session.run("scene.transform plain/lid 0 2 0\nprefab.open objects/cart");
        session.run("prefab.open objects/crate\nscene.transform lid 0 3 0");
        tab(&mut session, "crate*");
        session.run("ui.click Save");
        tab(&mut session, "crate");
        let text = fs::read_to_string(scratch.path(CRATE_FILE)).unwrap();
        assert_eq!(text, CRATE.replace("[0, 1.1, 0]", "[0, 3, 0]"));

        session.run("prefab.close");
        assert_eq!(height(&mut session, "load/lid"), 300);
        click_tab(&mut session, "Game View*");
        let lids = ["plain/lid", "ajar/lid", "cart/load/lid"];
        assert_eq!(lids.map(|it| height(&mut session, it)), [500, 400, 300]);
        assert_eq!(session.pending(), ["plain/lid"]);
        assert!(!session.shows("Keep Editing") && !session.shows("Keep editing"));
        session.run("editor.undo");
        assert_eq!(height(&mut session, "plain/lid"), 300);
        assert_eq!(scratch.source(), DOCK);
    }
}

#[test]
fn the_stage_is_in_no_list_and_takes_no_click_and_the_handles_work_on_it() {
    let scratch = dock();
    let mut session = scratch.edit();
    session.run("prefab.open port:objects/crate.dh-obj");
    let ids = of_tabs(&mut session, "id");
    assert_eq!(ids, ["gameView", "prefab:port:objects/crate.dh-obj"]);
    assert_eq!(session.ask::<Vec<Value>>("scene.list").len(), 3);
    assert_eq!(session.ask::<Value>("scene.pick 2 5 2 0 -1 0"), Value::Null);
    assert!(session.pending().is_empty() && !session.shows("Stage"));

    let (pivot, top) = (Vec3::Y * 1.1, session.pixel(Vec3::new(0.3, 1.2, 0.3)));
    session.click(top);
    assert_eq!(session.selection(), ["lid"]);
    let [from, to] = [50.0, 110.0].map(|reach| session.along(pivot, Vec3::Y, reach));
    session.drag(from, to);
    assert!(session.position("lid").y > 1.2);
    session.ask::<Value>("editor.create dh.box 2 0 0");
    session.run("input.key ctrl+s");
    let text = fs::read_to_string(scratch.path(CRATE_FILE)).unwrap();
    assert!(text.contains("// oak") && text.matches("\"id\"").count() == 4);
}

#[test]
fn the_open_chip_leads_in_and_the_breadcrumb_and_f2_lead_out() {
    let scratch = dock();
    let mut session = scratch.edit();
    for instance in ["cart", "load"] {
        session.run(&format!("editor.select {instance}"));
        click_open_chip(&mut session);
    }
    assert_eq!(of_tabs(&mut session, "front"), [false, false, true]);
    session.run("ui.click \"Go to cart\"");
    assert_eq!(session.selection(), ["load"]);
    session.run("editor.open objects/crate.dh-obj");
    assert_eq!(of_tabs(&mut session, "front"), [false, false, true]);

    let seen = session.pixel(Vec3::X);
    session.run("input.key f2");
    assert_eq!(of_tabs(&mut session, "front"), [true, false, false]);
    assert!(!session.shows("Hierarchy"));
    session.run("input.key f2");
    click_tab(&mut session, "crate");
    assert_eq!(session.pixel(Vec3::X), seen);
}

#[test]
fn the_overrides_card_starts_folded_and_a_row_goes_to_its_card() {
    const ROW: &str = "Light · intensity of load/glow";
    let scratch = dock();
    let mut session = scratch.edit();
    session.run("prefab.open objects/cart\nscene.delete load/lid");
    assert!(session.shows("Overrides") && !session.shows(ROW) && !session.shows("Sky"));
    session.run("ui.click Overrides");
    assert!(session.shows("Removed of load/lid"));
    session.run(&format!("ui.click \"{ROW}\""));
    assert_eq!(session.selection(), ["load/glow"]);
    assert!(session.shows("Intensity") && !session.shows("Position"));
}

#[test]
fn what_is_for_maps_is_refused_and_a_crash_gives_the_tab_back() {
    let scratch = dock();
    let script = "editor\nprefab.open objects/crate\nlightmap.bake\neditor.play";
    let said = scratch.script(script, &["--keep-going"]).said;
    assert_eq!(said.matches("this tab holds a prefab").count(), 2, "{said}");

    let mut first = scratch.edit_with(&["--ask"]);
    first.run("prefab.open objects/crate\nscene.delete lid\ntab.switch gameView\nwait 3.1");
    drop(first);
    let mut second = scratch.edit_with(&["--ask"]);
    second.run("ui.click Restore");
    assert_eq!(of_tabs(&mut second, "unsaved"), [0, 1]);
}

#[test]
fn a_camera_takes_no_thumbnail_in_a_prefabs_tab() {
    let scratch = dock();
    let mut session = scratch.edit_with(&["--size", "1600x1200"]);
    let may_capture = |session: &mut Session| {
        session.ask::<Value>("editor.create dh.camera");
        session.run("scene.set camera dh.camera role mapThumbnail\neditor.select camera");
        session.widget("Capture thumbnail").enabled
    };
    assert!(may_capture(&mut session));
    session.run("prefab.open objects/crate");
    assert!(!may_capture(&mut session));
}

#[test]
fn an_apply_in_the_map_reaches_the_prefabs_tab_and_keeps_its_edits() {
    let scratch = dock();
    let mut session = scratch.edit();
    session.run("prefab.open objects/crate\nscene.rename body Chest\ntab.switch gameView");
    session.run("editor.select ajar\nprefab.apply\ntab.switch crate");
    assert_eq!(height(&mut session, "lid"), 210);
    assert_eq!(session.pending(), ["body"]);
    session.run("editor.save\ntab.switch gameView");
    assert_eq!(session.field::<String>("plain/Chest", "name"), "Chest");
}

#[test]
fn an_apply_to_the_map_that_this_one_inherits_reaches_the_inherited_objects() {
    let scratch = Scratch::with_map(
        r#"{ "$type": "dh.map", "inherits": "maps/base.dh-map", "objects": [
            { "$type": "instance", "id": "twin", "source": "maps/base.dh-map" } ] }"#,
    );
    scratch.write(
        "port/maps/base.dh-map",
        r#"{ "$type": "dh.map", "objects": [ { "$type": "boxBrush", "id": "slab" } ] }"#,
    );
    let mut session = scratch.edit();
    session.run("scene.transform twin/slab 0 2 0\neditor.select twin\nprefab.apply");
    assert_eq!(height(&mut session, "twin/slab"), 200);
    assert_eq!(height(&mut session, "slab"), 200);
    session.run("editor.undo");
    assert_eq!(height(&mut session, "slab"), 0);
}

#[test]
fn the_history_follows_a_part_that_its_prefab_renames_and_refiles() {
    let scratch = dock();
    let mut session = scratch.edit();
    session.run("scene.transform plain/lid 0 2 0\nscene.delete cart/load/lid");
    session.run("prefab.open objects/crate\nscene.rename lid cover\nscene.put lid parent \"body\"");
    session.run("editor.save\ntab.switch gameView\neditor.undo\neditor.undo");
    assert_eq!(session.pending(), [""; 0]);
    session.run("editor.redo");
    assert_eq!(height(&mut session, "plain/body/cover"), 310);
}

#[test]
fn no_save_closes_a_circle_that_two_tabs_have_made() {
    for (placed, circle) in [
        (
            "crate",
            "objects/egg.dh-obj → objects/crate.dh-obj → objects/egg.dh-obj",
        ),
        (
            "cart",
            "objects/egg.dh-obj → objects/cart.dh-obj → objects/crate.dh-obj → objects/egg.dh-obj",
        ),
        (
            "gilded",
            "objects/egg.dh-obj → objects/gilded.dh-obj → objects/egg.dh-obj",
        ),
    ] {
        let scratch = dock();
        scratch.write("port/objects/egg.dh-obj", CRATE);
        let variant = r#"{ "$type": "dh.object", "inherits": "objects/crate.dh-obj" }"#;
        scratch.write("port/objects/gilded.dh-obj", variant);
        let mut session = scratch.edit_with(&["--keep-going"]);
        session.run(&format!(
            "prefab.open objects/egg\nprefab.place objects/{placed}.dh-obj"
        ));
        session.run("prefab.open objects/crate\nprefab.place objects/egg.dh-obj\neditor.save");
        session.run("tab.switch egg\neditor.save");
        let said = session.said();
        assert!(
            said.contains("nothing was saved") && said.contains(circle),
            "{said}"
        );
        assert_eq!(session.pending().len(), 1);
        assert_eq!(scratch.command(&["check", "port"]).status, 0);
    }
}
