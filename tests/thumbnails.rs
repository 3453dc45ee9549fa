//! Thumbnails: what they show, when they are made again, and what they cost.

use std::fs;

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session, Widget};

pub(crate) fn material(scratch: &Scratch, path: &str, mut fields: Value) {
    fields["$type"] = json!("dh.material");
    scratch.write(path, fields.to_string());
}

pub(crate) fn paint(scratch: &Scratch, path: &str, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) {
    scratch.write(path, "");
    let picture = RgbaImage::from_fn(side, side, |x, y| Rgba(texel(x, y)));
    picture.save(scratch.path(path)).unwrap();
}

pub(crate) fn capture(scratch: &Scratch, session: &mut Session) -> RgbImage {
    let file = scratch.path("shot.png");
    session.run(&format!("capture \"{}\"", file.display()));
    image::open(file).unwrap().into_rgb8()
}

/// The channel that outshines the others in the middle of a widget.
pub(crate) fn hue(shot: &RgbImage, widget: &Widget) -> &'static str {
    let middle = widget.centre();
    let Rgb(color) = *shot.get_pixel(middle.x as u32, middle.y as u32);
    let leads = |at: usize| (0..3).all(|it| it == at || color[at] > color[it].saturating_add(50));
    (0..3)
        .find(|at| leads(*at))
        .map_or("none", |at| ["red", "green", "blue"][at])
}

/// The port, and beside it a pallet that has never been built.
pub(crate) fn workshop() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    material(
        &scratch,
        "port/paint/red.dh-mat",
        json!({"tint": [1, 0, 0]}),
    );
    scratch.write(
        "kit/pallet.dh",
        r#"{ "id": "kit", "dependencies": ["port"] }"#,
    );
    material(
        &scratch,
        "kit/child.dh-mat",
        json!({"inherits": "port:paint/red.dh-mat"}),
    );
    material(
        &scratch,
        "kit/moss.dh-mat",
        json!({"textures": {"baseColor": "leaf.png"}}),
    );
    paint(&scratch, "kit/leaf.png", 16, |_, _| [0, 255, 0, 255]);
    scratch
}

#[derive(Debug, Deserialize)]
struct Counts {
    rendered: u32,
    compiled: u32,
    read: u32,
}

/// A small editor in which a material's thumbnail is in sight, at the head of its preview window.
fn showing(scratch: &Scratch, barcode: &str) -> Session {
    let mut session = scratch.edit_with(&["--size", "480x360"]);
    session.run(&format!(
        "set client.editor.materialPreviewSize 64\neditor.preview {barcode}"
    ));
    session
}

fn thumbnail(session: &mut Session, name: &str) -> Widget {
    let mut widgets = session.widgets().into_iter();
    (widgets.rfind(|it| it.role == "image" && it.label == name)).expect("it is in sight")
}

fn hue_of(scratch: &Scratch, session: &mut Session, name: &str) -> &'static str {
    hue(&capture(scratch, session), &thumbnail(session, name))
}

fn work(session: &mut Session) -> (u32, u32, u32) {
    let counts: Counts = session.ask("editor.thumbnails");
    (counts.rendered, counts.compiled, counts.read)
}

fn stored(scratch: &Scratch) -> Vec<std::path::PathBuf> {
    let files = fs::read_dir(scratch.path("home/cache/thumbnails")).unwrap();
    files.map(|it| it.unwrap().path()).collect()
}

#[test]
fn a_thumbnail_is_made_again_only_for_a_changed_file_or_a_damaged_entry() {
    let scratch = workshop();
    let launch = |hue: &str, expected| {
        let mut session = showing(&scratch, "kit:moss.dh-mat");
        assert_eq!(work(&mut session).0, 0, "there is no GPU yet");
        assert_eq!(hue_of(&scratch, &mut session, "moss"), hue);
        assert_eq!(work(&mut session), expected);
    };
    launch("green", (1, 1, 0));
    launch("green", (0, 0, 1));
    paint(&scratch, "kit/leaf.png", 16, |_, _| [0, 0, 255, 255]);
    launch("blue", (1, 1, 0));
    for file in stored(&scratch) {
        let bytes = fs::read(&file).unwrap();
        fs::write(file, &bytes[..bytes.len() / 2]).unwrap();
    }
    launch("blue", (1, 1, 0));
}

#[test]
fn an_unsaved_edit_of_a_base_shows_in_its_child_and_stays_off_the_disk() {
    let scratch = workshop();
    let mut session = showing(&scratch, "kit:child.dh-mat");
    assert_eq!(hue_of(&scratch, &mut session, "child"), "red");
    let before = stored(&scratch).len();
    session.run("material.set port:paint/red.dh-mat tint [0,0,1]");
    assert_eq!(hue_of(&scratch, &mut session, "child"), "blue");
    assert_eq!(stored(&scratch).len(), before);
    session.run("editor.undo");
    assert_eq!(hue_of(&scratch, &mut session, "child"), "red");
    assert_eq!(work(&mut session).0, 2);
}

#[test]
fn the_cache_keeps_to_its_bound() {
    let scratch = workshop();
    for index in 0..12 {
        scratch.write(
            &format!("home/cache/thumbnails/{index}.png"),
            vec![0; 256 << 10],
        );
    }
    let mut session = showing(&scratch, "port:paint/red.dh-mat");
    session.run("set client.editor.thumbnailDisk 1");
    capture(&scratch, &mut session);
    let bytes = |it: &std::path::PathBuf| it.metadata().unwrap().len();
    assert!(stored(&scratch).iter().map(bytes).sum::<u64>() <= 1 << 20);
}

#[test]
fn a_damaged_picture_is_marked_and_said_once() {
    let scratch = workshop();
    scratch.write("kit/leaf.png", "no picture");
    let mut session = showing(&scratch, "kit:moss.dh-mat");
    capture(&scratch, &mut session);
    assert_eq!(thumbnail(&mut session, "moss").value, "damaged");
    session.run("editor.preview kit:leaf.png");
    let said = session.said();
    assert_eq!(said.matches("leaf.png").count(), 1, "{said}");
}

#[test]
fn a_prefab_sits_in_the_pose_that_it_gives_its_model() {
    let scratch = crate::rigs::placing("waver.dh-obj");
    let sitting = |turn: i32| {
        let pose = json!({ "path": "rig/hip/arm", "rotation": [0, 0, turn] });
        let nested =
            json!({ "$type": "instance", "id": "b", "source": "arm.gltf", "children": [pose] });
        let prefab = json!({ "$type": "dh.object", "objects": [nested] });
        scratch.write("port/waver.dh-obj", prefab.to_string());
        let mut session = scratch.edit_with(&["--size", "900x500"]);
        session.run("editor.select a");
        let shot = capture(&scratch, &mut session);
        let [x, y, width, height] = thumbnail(&mut session, "waver").rect.as_uvec4().to_array();
        image::imageops::crop_imm(&shot, x, y, width, height).to_image()
    };
    assert!(sitting(0) != sitting(180));
}
