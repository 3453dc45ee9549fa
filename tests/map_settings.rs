//! The root's cards: the Restore ledger, the sky, the fog, the exposure and the material slots.

use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session};
use crate::inspector::{all, enter, inspect, press};

fn root(scratch: &Scratch) -> Session {
    inspect(scratch, "editor.mapSettings\nwait 0.6")
}

fn saved(scratch: &Scratch, session: &mut Session, key: &str) -> Value {
    session.run("editor.save");
    let map = dh_content::Value::parse(&scratch.source()).unwrap();
    serde_json::from_str::<Value>(&map.to_string()).unwrap()[key].take()
}

#[test]
fn the_ledger_brings_back_what_is_disabled_or_deleted() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut root(&scratch);
    assert!(session.shows("Nothing disabled") && !session.widget("Restore all").enabled);
    session.run("editor.select bale\neditor.toggleEnabled\nscene.delete post\neditor.mapSettings");
    assert!(session.shows("Cargo/Bale") && session.shows("+1") && session.shows("post"));
    let buttons = all(session, "button", "Restore");
    session.click(buttons.last().unwrap().centre());
    assert_eq!(session.pending(), ["bale", "lid"]);
    press(session, &["Restore all"]);
    assert!(session.pending().is_empty() && session.shows("Nothing disabled"));
}

#[test]
fn a_long_ledger_describes_only_the_rows_in_view() {
    let record = |at| format!(r#"{{ "$type": "object", "id": "o{at}", "enabled": false }},"#);
    let records: String = (0..500).map(record).collect();
    let scratch =
        Scratch::with_map(&QUAY.replace("\"objects\": [", &format!("\"objects\": [{records}")));
    let session = &mut root(&scratch);
    assert!((10..20).contains(&all(session, "button", "Restore").len()));
    press(session, &["Restore all"]);
    assert_eq!(session.pending().len(), 500);
    session.run("editor.undo");
    assert!(session.pending().is_empty());
}

#[test]
fn the_sky_the_fog_and_the_exposure_undo_and_save() {
    let scratch = Scratch::with_map(QUAY);
    let picture =
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81";
    scratch.write("port/skies/noon.hdr", picture);
    let session = &mut root(&scratch);
    press(session, &["Texture", "port:skies/noon.hdr", "Fog Enabled"]);
    enter(session, "Rotation", "90");
    enter(session, "Stops", "1,5");
    enter(session, "Density", "0.5");
    session.run("editor.undo");
    let want = json!({
        "sky": { "texture": "skies/noon.hdr", "rotation": 90 },
        "fog": { "enabled": true },
        "exposure": { "stops": 1.5 },
    });
    assert_eq!(saved(&scratch, session, "lighting"), want);
    session.run("editor.mapSettings\nwait 0.6");
    press(session, &["Clear Texture"]);
    assert_eq!(
        saved(&scratch, session, "lighting")["sky"],
        json!({ "rotation": 90 })
    );
}

#[test]
fn slots_are_added_rebound_and_removed_unless_they_are_worn() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/materials/oak.dh-mat", r#"{ "$type": "dh.material" }"#);
    let session = &mut root(&scratch);
    enter(session, "Add Slot", "deck.top");
    press(session, &["deck.top Material", "oak", "Remove stone"]);
    assert!(session.said().contains("worn by ground and 3 more"));
    enter(session, "Add Slot", "stone");
    assert!(session.said().contains("already has a slot"));
    let both = json!({ "stone": "materials/stone.dh-mat", "deck.top": "materials/oak.dh-mat" });
    assert_eq!(saved(&scratch, session, "materials"), both);

    press(session, &["Remove deck.top"]);
    assert!(!session.widget("Remove deck.top").enabled);
    press(session, &["Material Slots Menu", "Revert Material Slots"]);
    assert_eq!(session.widget("deck.top Material").value, "oak");
    press(session, &["Remove deck.top"]);
    session.run("editor.select post");
    press(session, &["stone Material", "oak"]);
    let want = json!({ "stone": "materials/oak.dh-mat" });
    assert_eq!(saved(&scratch, session, "materials"), want);
}

#[test]
fn an_inherited_slot_is_rebound_but_not_removed() {
    let scratch = Scratch::with_map(r#"{ "$type": "dh.map", "inherits": "maps/day.dh-map" }"#);
    scratch.write("port/maps/day.dh-map", QUAY);
    scratch.write("port/materials/oak.dh-mat", r#"{ "$type": "dh.material" }"#);
    let session = &mut root(&scratch);
    assert!(session.shows("Inherits") && session.shows("port:day"));
    assert!(!session.widget("Remove stone").enabled);
    press(session, &["stone Material", "oak"]);
    let want = json!({ "stone": "materials/oak.dh-mat" });
    assert_eq!(saved(&scratch, session, "materials"), want);
}

#[test]
fn a_light_that_states_no_falloff_is_drawn_and_baked_with_the_maps() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = Session::start(&scratch, &scratch.map(), &["--size", "160x100"]);
    session.run("map.set lighting.sky.intensity 0\nwait 1");
    let states = [
        "",
        "map.set lighting.lights.falloff \"unity\"",
        "scene.set lamp dh.light falloff \"physical\"",
    ];
    let [physical, of_the_map, own] = states.map(|line| {
        session.run(line);
        session.run("wait 20\ncapture seen.png");
        image::open(scratch.path("seen.png")).unwrap().into_rgb8()
    });
    assert!(physical != of_the_map && physical == own);

    session.run("set client.editor.bakeDevice cpu\nscene.set lamp dh.light mode \"baked\"");
    for setting in ["texelDensity 1", "samples 4", "bounces 0"] {
        session.run(&format!("map.set lighting.lightmap.{setting}"));
    }
    let mut baked = || {
        session.run("lightmap.bake");
        let light = session.ask::<[f32; 3]>("lightmap.sample -1 0 -1 0 1 0")[0];
        session.run("scene.unset lamp dh.light falloff");
        light
    };
    let (physical, unity) = (baked(), baked());
    assert!(
        (1.8..2.4).contains(&physical) && (11.0..13.5).contains(&unity),
        "{physical} {unity}"
    );
}
