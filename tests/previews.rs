//! The preview windows and the picture windows.

use glam::{Vec2, Vec3, vec2};
use serde::Deserialize;
use serde_json::json;

use crate::harness::{Session, Widget};
use crate::thumbnails::{capture, hue, material, paint, workshop};

const RED: &str = "port:paint/red.dh-mat";
const PICTURE: &str = "Material preview";

#[derive(Debug, Deserialize, PartialEq)]
struct Preview {
    body: String,
    eye: Vec3,
    height: f32,
    drawn: u32,
    allocated: u32,
}

fn preview(session: &mut Session) -> Preview {
    let mut all: Vec<Preview> = session.ask("editor.previews");
    assert_eq!(all.len(), 1);
    all.remove(0)
}

fn windows(session: &mut Session) -> Vec<Widget> {
    let widgets = session.widgets().into_iter();
    widgets.filter(|it| it.role == "window").collect()
}

#[test]
fn a_preview_turns_slides_zooms_and_comes_back() {
    let scratch = workshop();
    let mut session = scratch.edit();
    session.run(&format!("editor.select bale\neditor.preview {RED}"));
    let (rest, picture) = (preview(&mut session), session.widget(PICTURE));
    let middle = picture.centre();
    let heading = |it: &Preview| it.eye.x.atan2(it.eye.z);

    session.drag(middle, middle + Vec2::X * 100.0);
    assert!((heading(&preview(&mut session)) + 0.8).abs() < 1e-3);
    session.run("set client.editor.materialPreviewOrbitSpeed 0.2");
    session.drag(middle, middle + Vec2::Y * 100.0);
    let rise = preview(&mut session).eye.normalize().y.asin().to_degrees();
    assert!((rise - 85.0).abs() < 0.01, "{rise}");

    let bale = session.pixel(Vec3::ZERO);
    session.run("input.key f\nwait 1");
    assert_eq!(preview(&mut session), rest);
    assert_eq!(session.pixel(Vec3::ZERO), bale, "the view was not framed");

    session.run("input.wheel 2");
    let magnified = rest.height / preview(&mut session).height;
    assert!((magnified - 1.12 * 1.12).abs() < 1e-3, "{magnified}");
    session.run("input.wheel 100");
    assert!((rest.height / preview(&mut session).height - 3.0).abs() < 1e-3);

    session.run("input.key f");
    session.pull("middle", middle, middle + Vec2::X * picture.rect.w * 0.25);
    assert!((preview(&mut session).eye.x + rest.height * 0.25).abs() < 0.01);
    session.point(middle + Vec2::X * picture.rect.w * 0.7);
    assert!((preview(&mut session).eye.x + rest.height * 0.5).abs() < 0.01);
}

#[test]
fn each_material_has_one_window_and_the_bodies_that_suit_it() {
    let scratch = workshop();
    material(&scratch, "kit/sea.dh-mat", json!({"shader": "water"}));
    let mut session = scratch.edit();
    session.run(&format!("editor.preview {RED}\nui.click Cube"));
    assert_eq!(preview(&mut session).body, "cube");
    session.run("input.key escape\neditor.preview kit:sea.dh-mat");
    assert_eq!(preview(&mut session).body, "tub");
    assert!(session.shows("Pond") && !session.shows("Sphere"));
    session.run("input.key escape\neditor.preview kit:child.dh-mat");
    assert_eq!(preview(&mut session).body, "cube", "it is remembered");

    session.run(&format!(
        "editor.preview {RED}\neditor.preview kit:child.dh-mat"
    ));
    let both = windows(&mut session);
    assert_eq!(both.len(), 2);
    assert_ne!(both[0].rect, both[1].rect);
    session.run("wait 0.1\ninput.key escape");
    assert_eq!(
        windows(&mut session)[0].label,
        "red",
        "the child was raised"
    );
}

#[test]
fn a_preview_follows_its_base_and_is_drawn_only_for_a_change() {
    let scratch = workshop();
    let mut session = scratch.edit_with(&["--size", "640x480"]);
    session.run("set client.editor.materialPreviewSize 280\neditor.preview kit:child.dh-mat");
    let picture = session.widget(PICTURE);
    assert_eq!(hue(&capture(&scratch, &mut session), &picture), "red");
    session.run("wait 1");
    capture(&scratch, &mut session);
    assert_eq!(preview(&mut session).drawn, 1);

    session.run(&format!(
        "material.set {RED} tint [0.2,0.4,0.8]\nui.click Flat"
    ));
    let corner = vec2(
        picture.rect.x + picture.rect.z,
        picture.rect.y + picture.rect.w,
    ) - 1.0;
    session.drag(corner, corner + 20.0);
    let grown = session.widget(PICTURE);
    assert!(grown.rect.z > picture.rect.z);
    let (shot, middle) = (capture(&scratch, &mut session), grown.centre());
    let color = shot.get_pixel(middle.x as u32, middle.y as u32).0;
    let is_near = |(got, want): (u8, u8)| got.abs_diff(want) <= 16;
    assert!(
        color.into_iter().zip([51, 102, 204]).all(is_near),
        "{color:?}"
    );
    assert_eq!(preview(&mut session).allocated, 1, "the headroom held it");
}

#[test]
fn a_preview_of_water_is_frozen_at_the_moment_that_is_set() {
    let scratch = workshop();
    let mut session = scratch.edit_with(&["--size", "640x480"]);
    session.run("set client.editor.materialPreviewSize 280");
    session.run("editor.preview core:materials/water-ocean.dh-mat\nwait 1");
    let picture = session.widget(PICTURE);
    let mut middle = |line: &str| {
        session.run(line);
        let (shot, corner) = (
            capture(&scratch, &mut session),
            picture.centre().as_uvec2() - 40,
        );
        let part = image::imageops::crop_imm(&shot, corner.x, corner.y, 80, 80);
        part.to_image()
    };
    let first = middle("wait 0.1");
    assert!(
        first
            .pixels()
            .filter(|it| it[2] > it[0].saturating_add(20))
            .count()
            > 2000
    );
    assert!(first == middle("wait 1"));
    assert!(first != middle("set client.editor.materialPreviewWavePhase 2"));
}

#[test]
fn a_circle_of_bases_is_said_once_in_the_place_of_the_preview() {
    let scratch = workshop();
    material(
        &scratch,
        "kit/hen.dh-mat",
        json!({"inherits": "egg.dh-mat"}),
    );
    material(
        &scratch,
        "kit/egg.dh-mat",
        json!({"inherits": "hen.dh-mat"}),
    );
    let mut session = scratch.edit();
    session.run("editor.preview kit:hen.dh-mat\ninput.key escape\neditor.preview kit:hen.dh-mat");
    let widgets = session.widgets();
    assert!(widgets.iter().any(|it| it.label.contains("hen.dh-mat(")));
    let said = session.said();
    let lines = said.lines().filter(|it| it.contains("hen.dh-mat"));
    assert_eq!(lines.count(), 1, "{said}");
}

#[test]
fn a_picture_opens_fitted_at_its_full_size_beside_others() {
    const SIGN: &str = "kit:sign.png";
    let scratch = workshop();
    paint(&scratch, "kit/sign.png", 1024, |_, _| [0, 0, 255, 255]);
    scratch.write("kit/torn.png", "no picture");
    let mut session = scratch.edit();
    session.run(&format!("editor.preview {SIGN}\neditor.preview {SIGN}"));
    assert!(session.shows("1024 × 1024") && session.shows("25%"));
    session.run("ui.click 1:1");
    assert!(session.shows("100%"));
    let middle = windows(&mut session)[0].centre();
    session.point(middle);
    session.run("input.key f");
    assert!(session.shows("25%"));
    session.run("set client.editor.imageViewerZoomMax 8\ninput.wheel 100");
    assert!(session.shows("200%"));

    session.run("editor.preview kit:leaf.png\neditor.preview kit:torn.png");
    assert_eq!(windows(&mut session).len(), 3);
    assert!(session.shows("16 × 16"));
    assert_eq!(session.said().matches("torn.png").count(), 1);
}

#[test]
fn a_double_tap_puts_a_preview_back() {
    let scratch = workshop();
    let mut session = scratch.edit();
    session.run(&format!("editor.preview {RED}"));
    let (rest, middle) = (preview(&mut session), session.widget(PICTURE).centre());
    session.drag(middle, middle + Vec2::X * 100.0);
    let [x, y] = middle.to_array();
    let tap = format!("input.touch down 1 {x} {y}\ninput.touch up 1 {x} {y}");
    session.run(&format!("wait 1\n{tap}"));
    assert_ne!(preview(&mut session), rest);
    session.run(&format!("wait 1\n{tap}\n{tap}"));
    assert_eq!(preview(&mut session), rest);
}
