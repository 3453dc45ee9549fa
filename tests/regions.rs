//! Light probe volumes and bake zones: adding, picking, their cards and their dots.

use glam::Vec3;
use serde_json::{Value, json};

use crate::baking::YARD;
use crate::harness::{Scratch, Session};

fn dots(session: &mut Session) -> u64 {
    session.ask::<Value>("editor.markers")["probes"]
        .as_u64()
        .unwrap()
}

fn picked(session: &mut Session, ray: &str) -> Value {
    session.ask(&format!("scene.pick {ray}"))
}

#[test]
fn add_makes_each_at_the_preferred_size_and_none_can_be_turned() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit();
    session.run("set client.editor.addVolumeSize 3");
    for (row, name) in [
        ("Light Probe Volume", "lightProbeVolume"),
        ("Reflection Probe", "reflectionProbe"),
        ("Bake Zone", "bakeZone"),
    ] {
        session.run(&format!(
            "ui.click Add\nui.click Volumes\nui.click \"{row}\""
        ));
        assert_eq!(session.field::<Vec3>(name, "scale"), Vec3::splat(3.0));
        assert!(!session.widget("Rotation Y").enabled && session.widget("Scale Y").enabled);
    }
    session.run("editor.save\neditor.build");
}

#[test]
fn a_selection_with_a_region_in_it_turns_and_the_region_stays_square() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit();
    session.run("editor.select air block\nui.click \"Rotation Y\"");
    session.run("input.key ctrl+a\ninput.text 30\ninput.key enter");
    assert_eq!(session.field::<Vec3>("block", "rotation"), Vec3::Y * 30.0);
    assert_eq!(session.field::<Vec3>("air", "rotation"), Vec3::ZERO);
    assert_eq!(session.pending(), ["block"]);
}

#[test]
fn a_volume_on_screen_is_picked_at_its_far_wall_and_otherwise_by_its_dot() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit();
    let (beside_its_dot, at_its_dot) = ("0.8 2.2 6 0 0 -1", "0 1.5 -6 0 0 1");
    assert_eq!(picked(&mut session, beside_its_dot), Value::Null);
    assert_eq!(picked(&mut session, at_its_dot)["id"], "air");
    session.run("set client.editor.giProbes.enabled true");
    assert_eq!(
        picked(&mut session, beside_its_dot),
        json!({ "id": "air", "distance": 7.0 })
    );
    session.run("scene.transform lamp 0.8 2.2 0");
    assert_eq!(picked(&mut session, beside_its_dot)["id"], "lamp");
}

#[test]
fn the_card_counts_the_probes_and_keeps_their_dots_on_screen() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit();
    session.run("camera.look 1 3 7 0 1.5 0\nmap.set lighting.giVolume.probeSpacing 1");
    assert_eq!(dots(&mut session), 0);
    session.run("editor.select air");
    assert!(session.shows("2 × 2 × 2") && dots(&mut session) == 8);
    session.run("ui.click Inset\nui.click \"Show Probes\"");
    assert!(session.shows("27") && session.shows("Hide Probes"));
    session.run("editor.select");
    assert_eq!(dots(&mut session), 27);
    session.run("set client.editor.giProbes.budget 10");
    assert_eq!(dots(&mut session), 10);
    session.run("set client.editor.giProbes.distance 2");
    assert_eq!(dots(&mut session), 0);
    // Eight billion probes cost a frame no more than the budget does.
    session.run("set client.editor.giProbes.distance 60\nscene.set air dh.lightProbeVolume probeSpacing 0.05");
    session.run("scene.transform air 0 1.5 0 0 0 0 100 100 100");
    assert!(dots(&mut session) <= 10);
    session.run("editor.undo\neditor.select air\nui.click \"Hide Probes\"\neditor.select");
    assert_eq!(dots(&mut session), 0);
}

#[test]
fn the_dots_stand_where_they_were_baked_if_that_is_preferred() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit();
    session.run(
        "camera.look 1 3 7 0 1.5 0\nset client.editor.giProbes.source baked\neditor.select air",
    );
    let derived = dots(&mut session);
    session.run("lightmap.bake\nscene.set air dh.lightProbeVolume probeSpacing 0.5");
    assert!(derived > 0 && dots(&mut session) == derived);
    session.run("set client.editor.giProbes.source derived");
    assert_eq!(dots(&mut session), 64);
}

#[test]
fn a_zones_card_shows_each_set_and_so_does_the_picture_window() {
    let zone = r#""objects": [{ "$type": "object", "id": "room", "scale": [9, 9, 9], "components": [
      { "$type": "dh.bakeZone", "sets": [{ "name": "day" }, { "name": "night", "off": ["lamp"] }] }] },"#;
    let scratch = Scratch::with_map(&YARD.replace(r#""objects": ["#, zone));
    let mut session = scratch.edit_with(&["--size", "1600x1400"]);
    let light = |session: &mut Session| session.ask::<Vec3>("lightmap.sample -2 0 0 0 1 0").x;
    session.run("lightmap.bake\neditor.select room");
    assert!(light(&mut session) > 2.0);
    session.run("ui.click night\nwait 0.1");
    assert!(light(&mut session) < 0.5 && session.pending().is_empty());
    session.run("lightmap.view\nlightmap.view\nui.click Page");
    session.run("ui.click \"Page 1 · zone 'room', set night\"");
    let pages = session
        .widgets()
        .into_iter()
        .filter(|it| it.label == "Page");
    let sets: Vec<bool> = pages.map(|it| it.value.ends_with("night")).collect();
    assert_eq!(sets, [false, true]);
}
