//! A map's bakes as files: what Build packages, what it warns of, and where they go with their map.

use std::fs;
use std::sync::Arc;

use dh_compiler::Progress;
use dh_content::Barcode;
use dh_content::bake::{BakedLightmap, Layout, Page, Sidecar, pack_light};
use dh_world::Scene;
use glam::Vec3;

use crate::harness::Scratch;
use crate::inspector::{enter, inspect};

const LIT: &str = r#"{ "$type": "dh.map",
  "lighting": { "lightmap": { "enabled": true, "texelDensity": 1 } },
  "objects": [
    { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [8, 1, 8] },
    { "$type": "boxBrush", "id": "door", "position": [3, 1, 0], "components": [{ "$type": "dh.mover" }] },
    { "$type": "object", "id": "room", "components": [{ "$type": "dh.lightProbeVolume" }] },
  ] }"#;

const SAMPLE: &str = "lightmap.sample 0 0 0 0 1 0";

/// Writes a lightmap that fits the map, with the same light in every texel.
fn paint(scratch: &Scratch, light: f32) {
    let out = scratch.path("painted");
    let built = dh_compiler::build_to(&scratch.path("port"), &out, &Progress::new()).unwrap();
    let map = Barcode::new("port", "maps/quay.dh-map");
    let level = Scene::new(map, Arc::new(built.library)).unwrap().level();
    let layout = Layout::pack(&level).unwrap();
    let texels = layout.side.pow(2) as usize;
    let page = Page {
        irradiance: vec![pack_light(Vec3::splat(light)); texels],
        direction: vec![[0; 4]; texels],
    };
    let lightmap = BakedLightmap {
        geometry: level.geometry(),
        pages: vec![vec![page]; layout.pages.len()],
        layout,
        lights: Vec::new(),
        holds_daylight_sun: false,
        holds_sky: true,
    };
    Sidecar::Lightmap
        .write(&scratch.map(), &lightmap.to_bytes())
        .unwrap();
}

#[track_caller]
fn assert_warns_once(scratch: &Scratch, words: &str) {
    let commands = [
        ["check", "port"],
        ["check", "port/maps/quay.dh-map"],
        ["build", "port"],
    ];
    let runs = commands.iter().map(|it| scratch.command(it));
    for done in runs.chain([scratch.script("editor\neditor.build", &[])]) {
        let counts = [words, "dh bake"].map(|it| done.said.matches(it).count());
        assert_eq!((done.status, counts), (0, [1, 1]), "{}", done.said);
    }
    let refused = scratch.script(SAMPLE, &[]);
    assert!(refused.status == 1 && refused.said.contains("no lightmap is bound"));
}

#[test]
fn the_pallet_follows_a_bake_that_comes_changes_and_goes() {
    let scratch = Scratch::with_map(LIT);
    assert_warns_once(&scratch, "it has no .dh-lightmap");
    for light in [2.0, 4.0] {
        paint(&scratch, light);
        assert_eq!(scratch.play().ask::<Vec3>(SAMPLE), Vec3::splat(light));
    }
    for path in ["port", "port/maps/quay.dh-map"] {
        assert_eq!(scratch.command(&["check", path]).said, "");
    }
    scratch.write(
        "port/maps/quay.dh-map",
        LIT.replace("[8, 1, 8]", "[9, 1, 8]"),
    );
    assert_warns_once(&scratch, "other geometry");
    scratch.write(
        "port/maps/quay.dh-map.dh-lightmap",
        "version https://git-lfs",
    );
    assert_warns_once(&scratch, "it is not a .dh-lightmap file");
    fs::remove_file(Sidecar::Lightmap.beside(scratch.map())).unwrap();
    assert!(
        scratch
            .script("", &[])
            .said
            .contains("it has no .dh-lightmap")
    );
}

#[test]
fn a_renamed_or_copied_map_takes_its_bakes_along() {
    let scratch = Scratch::with_map(LIT);
    paint(&scratch, 2.0);
    let bytes = fs::read(Sidecar::Lightmap.beside(scratch.map())).unwrap();
    scratch.write("port/maps/pier.dh-map", LIT);
    scratch.write("port/maps/pier.dh-map.dh-lightmap", &bytes);
    scratch
        .edit()
        .run("asset.rename maps/pier.dh-map old/jetty.dh-map");
    assert!(!scratch.path("port/maps/pier.dh-map.dh-lightmap").exists());
    let moved = scratch.path("port/old/jetty.dh-map.dh-lightmap");
    assert_eq!(fs::read(moved).unwrap(), bytes);

    let done = scratch.command(&["build", "port", "--out", "sent/port.pallet"]);
    assert_eq!((done.status, done.said.as_str()), (0, ""));
    let sent = scratch.path("sent/port.pallet:maps/quay");
    let mut session = crate::harness::Session::start(&scratch, &sent, &["--keep-going"]);
    session
        .run("editor\nscene.rename floor Deck\ninput.key ctrl+s\ninput.text mine\ninput.key enter");
    let copy = scratch.path("sent/mine/maps/quay-copy.dh-map.dh-lightmap");
    assert_eq!(fs::read(copy).unwrap(), bytes);
}

#[test]
fn the_inspector_offers_static_and_lightmap_scale_where_a_bake_reads_them() {
    let scratch = Scratch::with_map(LIT);
    let session = &mut inspect(&scratch, "editor.select door");
    assert!(!session.shows("Static") && !session.shows("Lightmap Scale"));
    session.run("editor.select room");
    assert!(session.shows("Static") && !session.shows("Lightmap Scale"));
    session.run("editor.select floor");
    enter(session, "Lightmap Scale", "0.5");
    assert_eq!(session.pending(), ["floor"]);
    session.run("editor.save");
    assert!(
        scratch
            .source()
            .contains(r#""id": "floor", "lightmapScale": 0.5,"#)
    );
    session.run("editor.undo\neditor.save");
    assert_eq!(scratch.source(), LIT);
}
