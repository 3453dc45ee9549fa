//! The map's cameras: the card, the preview, the thumbnail and `dh render`.

use glam::{Vec3, vec3};
use image::RgbImage;
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session, assert_near};

const CAMERAS: &str = r#""objects": [
  { "$type": "object", "id": "near", "position": [2, 0.5, 2], "components": [{ "$type": "dh.camera" }] },
  { "$type": "object", "id": "far", "position": [0, 4, 12], "rotation": [0, 0, 20],
    "components": [{ "$type": "dh.camera", "aspect": [21, 9] }] },"#;

fn quay() -> Scratch {
    Scratch::with_map(&QUAY.replace("\"objects\": [", CAMERAS))
}

fn inspect(scratch: &Scratch, object: &str) -> Session {
    let mut session = scratch.edit_with(&["--size", "1000x1100"]);
    session.run(&format!("editor.select {object}"));
    session
}

fn lens(session: &mut Session, object: &str) -> Value {
    session.field::<Vec<Value>>(object, "components").remove(0)
}

fn open(scratch: &Scratch, file: &str) -> RgbImage {
    image::open(scratch.path(file)).unwrap().into_rgb8()
}

fn held(session: &mut Session) -> Value {
    session.run("capture window.png");
    session.ask("editor.cameraPreview")
}

#[test]
fn the_aspect_is_chosen_by_chips_and_shapes_a_render() {
    let scratch = quay();
    let session = &mut inspect(&scratch, "far");
    assert!(session.shows("21:9") && !session.shows("Scale X"));
    session.run("ui.click 4:3");
    assert_eq!(lens(session, "far")["aspect"], json!([4, 3]));
    assert!(!session.shows("21:9"));
    session.run("editor.save");
    let line = "render port/maps/quay.dh-map --camera far --out far.png";
    let done = scratch.command(&line.split(' ').collect::<Vec<_>>());
    assert_eq!(done.status, 0, "{done:?}");
    assert_eq!(open(&scratch, "far.png").dimensions(), (1200, 900));
}

#[test]
fn one_camera_holds_the_thumbnail_role_and_one_undo_gives_it_back() {
    let scratch = quay();
    let session = &mut inspect(&scratch, "far");
    session.run("scene.set near dh.camera role mapThumbnail");
    assert!(!session.widget("Capture thumbnail").enabled);
    session.run("scene.set far dh.camera role mapThumbnail");
    assert_ne!(lens(session, "near")["role"], "mapThumbnail");
    assert!(session.shows("Auto Capture") && !session.shows("4:3"));
    session.run("scene.set far dh.camera thumbnailSize [96, 48]\nui.click \"Capture thumbnail\"");
    let picture = open(&scratch, "port/maps/quay.thumbnail.png");
    assert_eq!(picture.dimensions(), (96, 48));
    session.run("editor.undo\neditor.undo");
    assert_eq!(lens(session, "near")["role"], "mapThumbnail");
    assert_eq!(session.pending(), ["near"]);
}

#[test]
fn a_build_takes_the_thumbnail_of_a_camera_that_asks_for_it() {
    let scratch = quay();
    let file = "port/maps/quay.thumbnail.png";
    let session = &mut inspect(&scratch, "far");
    session.run(r#"scene.put far dh.camera {"role": "mapThumbnail", "thumbnailSize": [32, 16]}"#);
    session.run("editor.save\neditor.build");
    assert!(!scratch.path(file).exists());
    session.run("scene.set far dh.camera autoCapture true\neditor.save\neditor.build");
    assert_eq!(open(&scratch, file).dimensions(), (32, 16));

    let builds = || format!("{:?}", scratch.command(&["build", "port"])).contains("captured");
    assert!(!builds(), "the picture is newer than the map");
    std::fs::remove_file(scratch.path(file)).unwrap();
    assert!(builds() && scratch.path(file).exists());
}

#[test]
fn matching_the_viewport_keeps_the_roll() {
    let scratch = quay();
    let session = &mut inspect(&scratch, "far");
    session.run("camera.look 1 2 3 1 2 0\nui.click \"Match Viewport\"");
    assert_near(session.position("far"), vec3(1.0, 2.0, 3.0), 1e-3);
    assert_near(session.field("far", "rotation"), Vec3::Z * 20.0, 1e-2);
}

#[test]
fn the_preview_is_the_cameras_render_and_is_held_only_while_it_shows() {
    let scratch = quay();
    let session = &mut inspect(&scratch, "near");
    session.run("scene.set near dh.camera aspect [2, 1]\neditor.save");
    // Neither the editor's own hiding nor its grid and markers are in the shot.
    session.run("editor.select bale\neditor.hide\neditor.select near");
    let first = held(session);
    assert_eq!(first["size"], json!([320, 160]));
    let [x, y, width, height] = session.widget("Camera preview").rect.to_array();
    assert!((width / height - 2.0).abs() < 0.05);
    let line = "render port/maps/quay.dh-map --camera near --out near.png --size 320x160";
    scratch.command(&line.split(' ').collect::<Vec<_>>());
    let (window, render) = (open(&scratch, "window.png"), open(&scratch, "near.png"));
    for (across, down) in [(0.5, 0.5), (0.1, 0.1), (0.1, 0.9), (0.9, 0.9)] {
        let shown = window.get_pixel((x + width * across) as u32, (y + height * down) as u32);
        let wanted = render.get_pixel((320.0 * across) as u32, (160.0 * down) as u32);
        let [shown, wanted] = [shown, wanted].map(|it| Vec3::from(it.0.map(f32::from)));
        assert_near(shown, wanted, 10.0);
    }
    assert_eq!(held(session), first, "nothing has changed");
    session.run("scene.transform near 2 1 3");
    assert_ne!(held(session)["draws"], first["draws"]);

    session.run("editor.select far near");
    assert_eq!(held(session)["size"], Value::Null);
    session.run("editor.select near\nset client.editor.cameraPreviewWidth 64");
    assert_eq!(held(session)["size"], json!([64, 32]));
    session.run("ui.click Preview");
    assert!(!session.ask::<bool>("get client.editor.cameraPreviewOpen"));
    assert_eq!(held(session)["size"], Value::Null);
}

#[test]
fn a_placed_maps_thumbnail_camera_is_not_the_hosts() {
    let camera = |size| {
        let lens =
            json!({ "$type": "dh.camera", "role": "mapThumbnail", "thumbnailSize": [size, 16] });
        json!({ "$type": "object", "id": "eye", "components": [lens] })
    };
    let map = |objects: Value| json!({ "$type": "dh.map", "objects": objects }).to_string();
    let placed = json!({ "$type": "instance", "id": "wing", "source": "maps/wing.dh-map" });
    let scratch = Scratch::with_map(&map(json!([placed, camera(32)])));
    scratch.write("port/maps/wing.dh-map", map(json!([camera(64)])));
    let session = &mut inspect(&scratch, "wing/eye");
    assert!(!session.widget("Capture thumbnail").enabled);
    for role in ["none", "mapThumbnail"] {
        session.run(&format!("scene.set eye dh.camera role {role}"));
    }
    assert!(session.pending().is_empty());
    session.run("editor.captureThumbnail");
    assert_eq!(open(&scratch, "port/maps/quay.thumbnail.png").width(), 32);
}
