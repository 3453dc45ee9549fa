//! Voxel volumes: walked on, picked, dropped, set up on their card, exported and streamed.

use std::sync::Arc;
use std::time::Duration;

use dh_compiler::{Progress, Workspace};
use dh_content::voxels::{Block, Source, Writer};
use dh_geometry::Camera;
use dh_render::{Renderer, View};
use dh_world::Scene;
use glam::{IVec3, UVec2, Vec3, ivec3};
use serde_json::{Value, json};

use crate::harness::{Scratch, Session, assert_near};

const YARD: &str = r#"{ "$type": "dh.map", "version": 1, "objects": [
  { "$type": "object", "id": "world", "components": [{ "$type": "dh.voxelVolume", "volume": "yard.dh-vox" }] },
  { "$type": "boxBrush", "id": "crate", "position": [-5, 4, 5], "components": [{ "$type": "dh.physicsProp" }] },
  { "$type": "object", "id": "start", "position": [0.5, 3, 0.5], "components": [{ "$type": "dh.spawnPoint" }] },
] }"#;

type Cells = Vec<(IVec3, &'static str)>;

/// The first grid is shown, and the others are hidden.
fn container(grids: &[(&str, Cells)]) -> Vec<u8> {
    let mut writer = Writer::new(Source::default(), 1.0);
    for (name, cells) in grids {
        let grid = writer.grid(name, !writer.is_empty()).unwrap();
        let cells = Vec::from_iter(cells.iter().map(|&(cell, id)| {
            let (id, state, paint) = (id.into(), String::new(), None);
            (cell, writer.block(&Block { id, state, paint }).unwrap())
        }));
        writer.add_cells(grid, cells).unwrap();
    }
    writer.finish()
}

/// A floor whose top is at 1, a wall at Z = -6 behind a poppy, and a hidden roof at 9.
pub(crate) fn yard() -> Scratch {
    let square = |y| (0..256).map(move |at| (ivec3(at % 16 - 8, y, at / 16 - 8), "stone"));
    let wall = (0..9).map(|at| (ivec3(at % 3 - 1, 1 + at / 3, -7), "bricks"));
    let things = [
        (ivec3(0, 1, -3), "poppy"),
        (ivec3(6, 1, 6), "mod:engine"),
        (ivec3(-6, 1, -6), "oak_door"),
    ];
    let ground = square(0).chain(wall).chain(things).collect();
    let scratch = Scratch::with_map(YARD);
    let grids = [("ground", ground), ("roof", square(8).collect())];
    scratch.write("port/yard.dh-vox", container(&grids));
    scratch
}

fn drop_from_above(session: &mut Session) -> Value {
    session.ask::<Value>("scene.pick 3.5 20 3.5 0 -1 0")["distance"].take()
}

#[test]
fn a_pawn_and_a_prop_land_on_cells_and_a_wall_stops_what_a_flower_does_not() {
    let scratch = yard();
    let mut session = scratch.play();
    session.run("wait 1.5\ninput.down w\nwait 3\ninput.up w");
    let feet: Vec3 =
        serde_json::from_value(session.ask::<Value>("pawn.get")["feet"].take()).unwrap();
    assert_near(feet, Vec3::new(0.5, 1.0, -5.7), 0.15);
    let lowest = session.field::<Value>("crate", "bounds")["min"][1].as_f64();
    assert!((lowest.unwrap() - 1.0).abs() < 0.05, "{lowest:?}");

    session.run("editor\nscene.transform world 0 -2 0\neditor\nwait 1.5");
    let height = session.ask::<Value>("pawn.get")["feet"][1].as_f64();
    assert!((height.unwrap() + 1.0).abs() < 0.05, "{height:?}");
}

#[test]
fn the_card_tells_what_a_container_holds_and_its_settings_are_edits() {
    let scratch = yard();
    let session = &mut scratch.edit_with(&["--size", "1600x1800"]);
    let stats: Value = session.ask("voxel.stats world");
    assert_eq!(
        (&stats["voxels"], &stats["shownGrids"]),
        (&json!(524), &json!(1))
    );
    session.run("editor.select world\nwait 0.2");
    for fact in [
        "16 × 4 × 16 cells",
        "2, 1 hidden",
        "524",
        "5 entries, 5 blocks",
    ] {
        assert!(session.shows(fact), "{fact}");
    }
    assert!(!session.shows("mod:engine") && !session.shows("oak_door"));
    session.run("ui.click Problems\nui.click Placements\nwait 0.5");
    assert!(session.shows("mod:engine") && session.shows("oak_door"));

    assert_eq!(drop_from_above(session), 19.0);
    session.run("ui.click roof");
    assert_eq!(drop_from_above(session), 11.0);
    session.run("editor.undo");
    assert_eq!(
        (drop_from_above(session), session.pending()),
        (json!(19.0), vec![])
    );
    session.run("ui.click ground");
    assert_eq!(drop_from_above(session), Value::Null);
    assert_eq!(session.widget("Lighting").value, "default (dh)");
    session.run("ui.click Lighting\nui.click minecraft\neditor.save");
    let saved = scratch.source();
    assert!(
        saved.contains(r#""hidden": ["ground"]"#) && saved.contains(r#""lighting": "minecraft""#),
        "{saved}"
    );
}

#[test]
fn a_container_that_no_build_has_is_imported_and_dropped_into_the_world() {
    let scratch = yard();
    let session = &mut scratch.edit();
    scratch.write(
        "pillar.dh-vox",
        container(&[("all", vec![(IVec3::ZERO, "stone"), (IVec3::Y, "sand")])]),
    );
    session.run("asset.import in pillar.dh-vox\nassets.reveal in/pillar.dh-vox\nwait 0.5");
    let mut widgets = session.widgets().into_iter();
    let tile = widgets.find(|it| it.label == "pillar" && it.rect.y > 700.0);
    let spot = session.pixel(Vec3::new(2.0, 1.0, 0.0));
    session.drag(tile.unwrap().centre(), spot);
    let id = session.selection().remove(0);
    assert_near(session.position(&id), Vec3::new(2.0, 1.0, 0.0), 0.05);
    session.run("editor.undo\neditor.redo\neditor.save\neditor.build");
    assert_eq!(
        session.ask::<Value>(&format!("voxel.stats {id}"))["voxels"],
        2
    );
}

#[test]
fn an_export_has_the_triangles_that_the_scene_counts() {
    let scratch = yard();
    let stats: Value = scratch.play().ask("scene.stats");
    assert_eq!(stats["bounds"]["min"], json!([-8.0, 0.0, -8.0]));
    let done = scratch.command(&["export", "port/maps/quay.dh-map", "--out", "yard.glb"]);
    assert_eq!(done.status, 0, "{done:?}");
    scratch.command(&["import", "yard.glb", "--into", "back"]);
    let mut session = Session::start(&scratch, &scratch.path("back/maps/yard.dh-map"), &[]);
    assert_eq!(
        session.ask::<Value>("scene.stats")["triangles"],
        stats["triangles"]
    );
}

#[test]
fn a_map_whose_container_is_missing_opens_and_keeps_the_volume() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit();
    session.run("scene.transform world 1 0 0\neditor.save");
    assert!(session.said().contains("yard.dh-vox") && scratch.source().contains("yard.dh-vox"));
}

/// A road of pegs along X, which never merge.
fn road(chunks: i32) -> Scene {
    let pegs = (0..chunks * 32).map(|at| (ivec3(at, at % 2 * 2, at % 7), "stone"));
    let scratch = Scratch::with_map(YARD);
    scratch.write("port/yard.dh-vox", container(&[("road", pegs.collect())]));
    let workspace = Workspace::new(scratch.path("cache"), scratch.path(""));
    let source = workspace.locate(&scratch.map().to_string_lossy()).unwrap();
    let library = workspace.load(&source, &Progress::new()).unwrap().library;
    Scene::new(source.barcode, Arc::new(library)).unwrap()
}

fn over_the_road(x: i32) -> View<'static> {
    let eye = Vec3::new(x as f32, 6.0, 12.0);
    let mut view = View::new(
        Camera::looking(eye, eye + Vec3::new(1.0, -0.4, -0.6)),
        UVec2::splat(48),
    );
    (view.streaming.budget, view.streaming.reach) = (400 << 10, 256.0);
    view
}

#[test]
fn flying_through_a_world_ten_times_larger_takes_no_more_memory() {
    let gpu = halcyon::Gpu::open().unwrap();
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let [small, large] = [20, 200].map(|chunks| {
        let (scene, mut most) = (road(chunks), 0);
        for x in (0..chunks * 32).step_by(160) {
            renderer.render(&scene, &over_the_road(x));
            let stats = renderer.stats();
            assert!(
                (4..stats.voxels.near).contains(&stats.voxels.held),
                "{stats:?}"
            );
            assert!(stats.voxels.bytes <= 400 << 10 && stats.voxels.awaited == 0);
            most = most.max(stats.geometry_bytes);
        }
        let world = scene.get(scene.handle("world").unwrap()).unwrap();
        // Of the 200 chunks that were read, at 96 KiB each, at most 128 are kept.
        assert!(world.voxels().unwrap().container.held_bytes() < 129 * (96 << 10));
        most
    });
    assert_eq!(small, large);
}

#[test]
fn a_picture_that_streams_in_ends_as_one_that_waits_and_each_lighting_has_its_own() {
    let (gpu, mut scene) = (halcyon::Gpu::open().unwrap(), road(20));
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let mut view = over_the_road(500);
    renderer.render(&scene, &view);
    let waited = renderer.read_back().unwrap();
    renderer.render(&scene, &over_the_road(0));
    view.streaming.waits = false;
    renderer.render(&scene, &view);
    assert!(renderer.stats().voxels.held == 0 && renderer.read_back().unwrap() != waited);
    while renderer.stats().voxels.awaited > 0 {
        std::thread::sleep(Duration::from_millis(5));
        renderer.render(&scene, &view);
    }
    assert!(renderer.read_back().unwrap() == waited);

    let edit = dh_world::Edit::Set {
        object: "world".into(),
        property: dh_content::Property::Field("dh.voxelVolume".into(), "lighting".into()),
        value: Some("minecraft".into()),
    };
    scene.apply(&edit).unwrap();
    renderer.render(&scene, &over_the_road(500));
    assert!(renderer.stats().voxels.held > 0 && renderer.read_back().unwrap() != waited);
}

#[test]
fn a_volume_is_drawn_from_outside_however_far_off_the_eye_is() {
    let gpu = halcyon::Gpu::open().unwrap();
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let mut view = over_the_road(-5000);
    view.streaming.reach = 100.0;
    renderer.render(&road(20), &view);
    assert_eq!(renderer.stats().voxels.held, 4);
}
