//! Reflection probes in the editor: the card, the ball, the capture point, and baking.

use std::fs;
use std::path::PathBuf;

use dh_content::bake::BakedReflections;
use glam::Vec3;
use serde_json::Value;

use crate::frames::Stepped;
use crate::harness::{Scratch, Session, assert_near};

const HALL: &str = r#"{
  "$type": "dh.map",
  "version": 1,
  "materials": { "mirror": "materials/mirror.dh-mat", "red": "materials/red.dh-mat" },
  "lighting": { "sky": { "color": [0, 0, 0] }, "reflections": { "resolution": 64, "blendDistance": 0.25 } },
  "objects": [
    { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [8, 1, 8], "material": "mirror" },
    { "$type": "boxBrush", "id": "wall", "position": [0, 1, -4.1], "size": [2, 2, 0.2], "material": "red" },
    { "$type": "object", "id": "probe", "position": [0, 2, 0], "scale": [8, 4, 8],
      "components": [{ "$type": "dh.reflectionProbe" }] },
    { "$type": "object", "id": "far", "position": [30, 2, 0], "scale": [4, 4, 4],
      "components": [{ "$type": "dh.reflectionProbe" }] },
  ],
}"#;

const PROBE: Vec3 = Vec3::new(0.0, 2.0, 0.0);
/// Where the floor mirrors the middle of the wall.
const MIRRORED: Vec3 = Vec3::new(0.0, -1.0, -4.0);

fn hall() -> Scratch {
    let scratch = Scratch::with_map(HALL);
    let material = |name: &str, fields: &str| {
        let text = format!(r#"{{ "$type": "dh.material", {fields} }}"#);
        scratch.write(&format!("port/materials/{name}.dh-mat"), text);
    };
    material("mirror", r#""metallic": 1, "roughness": 0"#);
    material("red", r#""shader": "unlit", "tint": [0.7, 0, 0]"#);
    scratch
}

fn sidecar(scratch: &Scratch) -> PathBuf {
    scratch.path("port/maps/quay.dh-map.dh-reflcook")
}

fn edit(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("set client.editor.browserOpen false\ncamera.look 3 2.5 3 0 1 -1");
    session
}

fn is_red([red, green, _]: [u8; 3]) -> bool {
    red > 150 && green < 40
}

fn floor_is_red(session: &mut Session, scratch: &Scratch) -> bool {
    let pixel = session.pixel(MIRRORED).as_uvec2();
    session.run("capture shot.png");
    let shot = image::open(scratch.path("shot.png")).unwrap().into_rgb8();
    is_red(shot.get_pixel(pixel.x, pixel.y).0)
}

/// Whether `dh render` shows the wall in the floor, and what it said.
fn rendered(scratch: &Scratch) -> (bool, String) {
    let line = "render port/maps/quay.dh-map --out out.png --size 16x16 --look 3 2.5 3 0 -1 -4";
    let finished = scratch.command(&Vec::from_iter(line.split(' ')));
    assert_eq!(finished.status, 0, "{finished:?}");
    let shot = image::open(scratch.path("out.png")).unwrap().into_rgb8();
    (is_red(shot.get_pixel(8, 8).0), finished.said)
}

fn stated(session: &mut Session, key: &str) -> Value {
    session.field::<Value>("probe", "components")[0][key].clone()
}

fn capture_point(session: &mut Session) -> Vec3 {
    serde_json::from_value(stated(session, "capturePoint")).unwrap()
}

#[test]
fn a_bake_shows_at_once_outlasts_a_build_and_can_be_cleared() {
    let scratch = hall();
    let mut session = edit(&scratch);
    assert!(!floor_is_red(&mut session, &scratch));
    // What is baked is the world on screen, and its box is not yet the file's.
    session.run("scene.put probe scale [8,5,8]\neditor.select probe\nui.click Bake");
    let toast = format!(
        "baked 1 reflection probe into {}",
        sidecar(&scratch).display()
    );
    assert!(session.shows(&toast));
    session.run("editor.deselectAll");
    assert!(floor_is_red(&mut session, &scratch));
    session.run("editor.build");
    assert!(floor_is_red(&mut session, &scratch));

    session.run("editor.save");
    assert!(rendered(&scratch).0);
    session.run("ui.click Map\nui.click \"Clear all reflections\"");
    assert!(!sidecar(&scratch).exists());
    assert!(!floor_is_red(&mut session, &scratch));
}

#[test]
fn bake_takes_each_selected_probe_and_keeps_the_other_cubes() {
    let scratch = hall();
    let mut session = edit(&scratch);
    let mut baked_after = |lines: &str| {
        session.run(&format!("{lines}\nui.click Bake"));
        let baked = BakedReflections::from_bytes(&fs::read(sidecar(&scratch)).unwrap()).unwrap();
        let cubes = baked.cubes.iter().map(|it| &it.place);
        Vec::from_iter(cubes.map(|it| format!("{} {}", it.id, it.size.texels())))
    };
    assert_eq!(
        baked_after("editor.select probe far"),
        ["far 64", "probe 64"]
    );
    let finer = "map.set lighting.reflections.resolution 128\neditor.select far";
    assert_eq!(baked_after(finer), ["far 128", "probe 64"]);
    let alone = "editor.delete\neditor.select probe";
    assert_eq!(baked_after(alone), ["probe 128"]);
}

#[test]
fn the_command_line_bakes_the_cubes_alone_or_after_the_light() {
    let scratch = hall();
    let bake = |options: &str| {
        let line = format!("bake port/maps/quay.dh-map --device cpu {options}");
        scratch.command(&Vec::from_iter(line.split(' ')))
    };
    let done = bake("--bakeReflections");
    let files: Vec<&str> = done.out.lines().collect();
    assert!(
        matches!(files[..], [one] if one.ends_with(".dh-reflcook")),
        "{done:?}"
    );
    assert_eq!(scratch.source(), HALL);
    assert!(rendered(&scratch).0);

    let lit = r#"[0, 0, 1] }, "lightmap": { "texelDensity": 1, "samples": 2 }"#;
    fs::write(scratch.map(), HALL.replace("[0, 0, 0] }", lit)).unwrap();
    let done = bake("--reflections --lightmap");
    let endings = done.out.lines().filter_map(|it| it.rsplit('.').next());
    assert_eq!(
        Vec::from_iter(endings),
        ["dh-lightmap", "dh-reflcook"],
        "{done:?}"
    );

    let bare = HALL.replace(r#"{ "$type": "dh.reflectionProbe" }"#, "");
    fs::write(scratch.map(), bare).unwrap();
    let done = bake("--reflections");
    assert!(
        done.status == 1 && done.said.contains("no reflection probe"),
        "{done:?}"
    );
    assert_eq!(bake("--reflections --shard 1/2").status, 2);
}

#[test]
fn a_stale_or_damaged_file_is_a_warning_and_the_sky_stands_in() {
    let scratch = hall();
    assert_eq!(scratch.script("reflection.bake", &[]).status, 0);
    let bytes = fs::read(sidecar(&scratch)).unwrap();

    // One probe that has moved costs only its own cube.
    fs::write(scratch.map(), HALL.replace("[30, 2, 0]", "[31, 2, 0]")).unwrap();
    let (is_shown, said) = rendered(&scratch);
    assert!(is_shown && said.contains("\"far\" has moved"), "{said}");
    fs::write(scratch.map(), HALL.replace("[8, 4, 8]", "[8, 5, 8]")).unwrap();
    let (is_shown, said) = rendered(&scratch);
    assert!(!is_shown && said.contains("\"probe\" has moved"), "{said}");

    fs::write(scratch.map(), HALL).unwrap();
    fs::write(sidecar(&scratch), &bytes[..bytes.len() - 9]).unwrap();
    let (is_shown, said) = rendered(&scratch);
    assert!(!is_shown && said.contains("damaged"), "{said}");
}

#[test]
fn the_card_shows_the_maps_defaults_faintly_until_they_are_stated() {
    let scratch = hall();
    let mut session = edit(&scratch);
    session.run("editor.select probe");
    let is_faint = |session: &mut Session, name: &str| {
        let mut widgets = session.widgets().into_iter();
        widgets.any(|it| it.label.starts_with(name) && it.value == "default")
    };
    assert!(is_faint(&mut session, "Resolution") && is_faint(&mut session, "Blend"));
    assert_eq!(session.widget("Blend").value, "0.25");
    session.run("ui.click 256");
    assert_eq!(stated(&mut session, "resolution"), 256);
    assert!(!is_faint(&mut session, "Resolution") && is_faint(&mut session, "Blend"));
    session.run("editor.save");
    let source = scratch.source();
    assert!(source.contains(r#""resolution": 256"#), "{source}");
    assert_eq!(source.matches("blendDistance").count(), 1);
}

#[test]
fn the_ball_is_picked_where_a_ray_first_touches_it() {
    let scratch = hall();
    let mut session = edit(&scratch);
    session.run("scene.set probe dh.reflectionProbe capturePoint [0,-1,1]");
    session.run("set client.editor.reflectionProbeBallRadius 0.5");
    let hit: Value = session.ask("scene.pick 0 3 1 0 -1 0");
    assert_eq!(
        (&hit["id"], &hit["distance"]),
        (&"probe".into(), &1.5.into())
    );
    let ball = session.pixel(Vec3::new(0.0, 1.0, 1.0));
    session.click(ball);
    assert_eq!(session.selection(), ["probe"]);
    session.run("set client.editor.gizmos.reflectionProbes.shape false");
    assert_eq!(
        session.ask::<Value>("scene.pick 0 3 1 0 -1 0")["id"],
        "floor"
    );
}

#[test]
fn edit_capture_point_moves_the_ball_alone_in_one_step() {
    let scratch = hall();
    let mut session = edit(&scratch);
    session.run("editor.select probe\nui.click \"Edit Capture Point\"");
    let pull = |session: &mut Session, from: Vec3| {
        let [grip, to] = [50.0, 110.0].map(|reach| session.along(from, Vec3::X, reach));
        session.pull("left", grip, to);
    };
    pull(&mut session, PROBE);
    session.run("input.up left");
    let moved = capture_point(&mut session);
    assert!(moved.x > 0.1 && moved == Vec3::X * moved.x, "{moved}");
    assert_eq!(session.position("probe"), PROBE);

    // The handles have followed the ball, and Escape takes a drag back.
    pull(&mut session, PROBE + moved);
    assert!(capture_point(&mut session).x > moved.x + 0.1);
    session.run("input.key escape\ninput.up left");
    assert_eq!(capture_point(&mut session), moved);
    session.run("editor.undo");
    assert_eq!(capture_point(&mut session), Vec3::ZERO);
    assert!(session.pending().is_empty());

    session.run("input.key 3");
    pull(&mut session, PROBE);
    session.run("input.key escape\ninput.up left\ninput.key 1");
    assert!(session.pending().is_empty());

    session.run("editor.select wall\neditor.select probe");
    pull(&mut session, PROBE);
    session.run("input.up left");
    assert_near(session.position("probe"), PROBE + moved, 1e-3);
    assert_eq!(capture_point(&mut session), Vec3::ZERO);
}

#[test]
fn baking_needs_a_probe_and_a_source() {
    let scratch = Scratch::with_map(crate::harness::QUAY);
    let none = scratch.script("reflection.bake", &[]);
    assert!(
        none.status != 0 && none.said.contains("no reflection probe"),
        "{none:?}"
    );
    let mut session = Session::start(&scratch, "core:maps/flat-map".as_ref(), &[]);
    session.run("editor\nui.click Map");
    assert!(!session.widget("Bake all reflections").enabled);
    assert!(!session.widget("Clear all reflections").enabled);
}

#[test]
fn a_probe_takes_six_frames_and_stopping_keeps_what_is_finished() {
    let scratch = hall();
    let mut game = Stepped::edit(&scratch);
    game.run("reflection.bake");
    let count = |game: &mut Stepped| {
        game.client
            .game()
            .scene()
            .reflections()
            .map(|it| it.cubes.len())
    };
    for face in 1..=8 {
        game.host.draw(&mut game.client).unwrap();
        game.frames(1);
        assert_eq!(count(&mut game), (face >= 6).then_some(1));
    }
    game.frames(1);
    assert!(game.host.ui().find("Baking reflections: 1 of 2").is_some());
    game.run("reflection.cancel");
    game.until(|_| sidecar(&scratch).exists());
    let kept = BakedReflections::from_bytes(&fs::read(sidecar(&scratch)).unwrap()).unwrap();
    assert_eq!(kept.cubes.len(), 1);
}
