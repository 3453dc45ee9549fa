//! Zones and their cards, sea states, and the readouts and marks that show water's state.

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{Scratch, Session};
use crate::water_tool::{LAND, acts, open};

fn zone(session: &mut Session) -> Value {
    session.field::<Value>("waterZone", "components")[0].take()
}

pub(crate) fn says(session: &mut Session, words: &str) -> bool {
    session.widgets().iter().any(|it| it.label.contains(words))
}

fn count(session: &mut Session, name: &str) -> usize {
    session.widget(name).value.parse().unwrap()
}

#[test]
fn a_zoneless_body_says_so_and_create_zone_houses_it_with_no_tool_on() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut open(&scratch);
    session.ask::<Value>("editor.create dh.waterBody 900 1 0");
    session.run("stat water");
    assert!(says(session, "No zone holds it") && count(session, "Zoneless") == 1);
    session.run("editor.select\nui.click Tools\nui.click \"Create Zone\"");
    assert_eq!(
        (count(session, "Zoneless"), count(session, "Zones")),
        (0, 1)
    );
    assert_eq!(acts(session).last().unwrap(), "Create Zone");
    assert!(session.ask::<Value>("water.sample 900 0 0").is_object());
    session.run("scene.set waterBody dh.waterBody points []\neditor.select waterBody");
    assert!(says(session, "needs 3 points") && count(session, "Unresolved") == 1);
    session.run("stat none");
    assert!(!session.shows("Zoneless"));
}

#[test]
fn the_zones_card_derives_its_figures_and_refuses_by_the_kernels_rule() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut open(&scratch);
    session.run("editor.addWaterZone");
    for figure in ["1 m", "1.95 mm", "4 MiB, 512 × 512"] {
        assert!(session.shows(figure), "{figure}");
    }
    let markers = session.ask::<Value>("editor.markers");
    assert_eq!(markers["markers"][0]["kind"], "Water zones");
    assert!(markers["lines"].as_u64().unwrap() > 0);
    session.run("scene.set waterZone dh.waterZone extent [16384,128,512]");
    assert!(session.shows("32 m") && says(session, "It holds no water"));
    assert_eq!(session.ask::<Value>("water.counts")["refusedZones"], 1);
}

#[test]
fn a_sea_state_is_made_of_the_zones_waves_and_is_inspected_dropped_and_copied_back() {
    let scratch = Scratch::with_map(LAND);
    let session = &mut open(&scratch);
    session.run("editor.addWaterZone\nscene.set waterZone dh.waterZone waves.waveHeight 2.75");
    session.run("ui.click \"Create Sea State\"");
    let text = std::fs::read_to_string(scratch.path("port/seas/new-sea.dh-sea")).unwrap();
    assert!(text.contains(r#""waveHeight": 2.75"#), "{text}");
    session.run("scene.set waterZone dh.waterZone waves null\nwait 1");

    let (file, ground) = (
        session.widget("new-sea").centre(),
        session.pixel(Vec3::ZERO),
    );
    session.pull("left", file, ground);
    assert!(session.shows("Gives waterZone these waves"));
    session.run("input.up left");
    assert_eq!(zone(session)["sea"], "port:seas/new-sea.dh-sea");
    assert!(says(session, "The waves are those of new-sea"));
    assert!(session.widget("Wave Height (m)").enabled);

    session.click(file);
    session.click(file);
    assert!(session.shows("2.75 m") && session.shows("Section through the waves"));
    session.run("ui.click \"Copy to Zone\"");
    let own = zone(session);
    assert_eq!(
        (&own["sea"], &own["waves"]["waveHeight"]),
        (&Value::Null, &json!(2.75))
    );
    session.run("ui.click \"Use in Zone\"");
    assert_eq!(zone(session)["sea"], "port:seas/new-sea.dh-sea");
}

/// A raft lies in a lake that a river runs into, ahead of the start.
fn harbour() -> Scratch {
    let water = r#""objects": [
    { "$type": "object", "id": "zone", "components": [{ "$type": "dh.waterZone", "extent": [128, 64, 128], "resolution": 128 }] },
    { "$type": "object", "id": "lake", "position": [0, 1, 14], "components": [{ "$type": "dh.waterBody",
      "points": [{ "position": [9, 0, 0] }, { "position": [0, 0, 9] }, { "position": [-9, 0, 0] }, { "position": [0, 0, -9] }] }] },
    { "$type": "object", "id": "river", "components": [{ "$type": "dh.waterBody", "kind": "river",
      "points": [{ "position": [0, 1.5, -20] }, { "position": [0, 1, 8] }] }] },
    { "$type": "boxBrush", "id": "raft", "position": [0, 3, 18], "size": [2, 0.5, 2], "components": [{ "$type": "dh.physicsProp" }] },"#;
    Scratch::with_map(&LAND.replace(r#""objects": ["#, water))
}

/// A verb, what its plate counts, and a colour that it draws in.
type Mark = (&'static str, &'static str, [u8; 3]);

const MARKS: [Mark; 5] = [
    ("water.showRipples", "Ripples", [255, 122, 217]),
    ("water.showBuoyancy", "Props in water", [47, 168, 255]),
    ("water.showFlow", "Flow marks", [255, 255, 255]),
    ("water.showTiles", "Tiles", [109, 255, 138]),
    ("water.showLod", "Rings", [255, 176, 32]),
];

fn assert_draws(scratch: &Scratch, session: &mut Session, (verb, counted, color): Mark) {
    let inked = |session: &mut Session| {
        session.run("capture shot.png");
        let picture = image::open(scratch.path("shot.png")).unwrap().into_rgb8();
        let is_inked = |pixel: &[u8; 3]| (0..3).all(|it| pixel[it].abs_diff(color[it]) < 40);
        // The plate's own words are in the bottom right corner.
        let is_clear = |x, y| x + 200 < picture.width() || y + 60 < picture.height();
        let pixels = picture.enumerate_pixels();
        pixels
            .filter(|(x, y, it)| is_clear(*x, *y) && is_inked(&it.0))
            .count()
    };
    let before = inked(session);
    session.run(verb);
    assert!(count(session, counted) > 0, "{verb}");
    let after = inked(session);
    assert!(after > before + 20, "{verb}: {before} pixels, then {after}");
    session.run(verb);
    assert!(!session.shows(counted), "{verb}");
}

fn assert_all_show(scratch: &Scratch, session: &mut Session) {
    for mark in MARKS {
        assert_draws(scratch, session, mark);
    }
    session.run("water.showInfo\nstat watermesh");
    assert!(session.shows("Depth chart") && session.shows("1 to 1.5 m"));
    assert!(count(session, "Patches") > 0 && count(session, "Triangles") > 0);
}

#[test]
fn every_show_verb_draws_in_the_editor() {
    let scratch = harbour();
    let session = &mut scratch.edit_with(&["--size", "800x450"]);
    session.run("set client.editor.layout gameView\nset client.render.debugView albedo");
    session.run("camera.look 0 6 28 0 0 10\nscene.transform raft 0 2.5 18\nwait 0.1");
    session.run("scene.transform raft 0 1 18\nwait 0.1");
    assert_all_show(&scratch, session);
}

#[test]
fn every_show_verb_draws_in_play() {
    let scratch = harbour();
    let session = &mut Session::start(&scratch, &scratch.map(), &["--size", "640x360"]);
    session.run("set client.render.debugView albedo\nwait 1");
    assert_all_show(&scratch, session);
}
