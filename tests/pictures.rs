//! What reaches the screen, on whichever adapter the machine has.

use std::fs;
use std::path::Path;

use glam::Vec3;
use image::{Rgb, RgbImage};

use crate::harness::{BALE, QUAY, Scratch, Session};

fn capture(session: &mut Session, scratch: &Scratch) -> RgbImage {
    session.run("capture shot.png");
    image::open(scratch.path("shot.png")).unwrap().into_rgb8()
}

#[test]
fn the_selection_wears_a_white_ring_inside_a_black_one() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "800x450"]);
    session.run("set client.editor.gizmo.enabled false\ncamera.look 2 0.8 3 2 0.8 -1");
    session.run("set client.editor.gizmos.enabled false");
    // Two pixels of ring cover one pixel whole, wherever the edge falls.
    session.run("set client.editor.outline.outerPx 2");
    let edge = session.pixel(BALE + Vec3::new(0.5, -0.2, 0.5)).as_uvec2();
    let outward = |picture: &RgbImage| {
        (0..7)
            .map(|step| *picture.get_pixel(edge.x + step - 1, edge.y))
            .collect::<Vec<_>>()
    };
    let white = |Rgb(pixel): &Rgb<u8>| pixel.iter().all(|channel| *channel > 240);
    let dark = |Rgb(pixel): &Rgb<u8>| pixel.iter().all(|channel| *channel < 60);

    assert!(!outward(&capture(&mut session, &scratch)).iter().any(white));
    session.run("editor.select bale");
    let ring = outward(&capture(&mut session, &scratch));
    assert!(
        ring.iter().skip_while(|pixel| !white(pixel)).any(dark),
        "{ring:?}"
    );
}

#[test]
fn render_writes_a_picture_of_the_size_asked_for() {
    let scratch = Scratch::with_map(QUAY);
    let done = scratch.command(&[
        "render",
        "port/maps/quay.dh-map",
        "--out",
        "quay.png",
        "--size",
        "161x90",
    ]);
    assert_eq!(done.status, 0, "{done:?}");
    let picture = image::open(scratch.path("quay.png")).unwrap().into_rgb8();
    let (Rgb(sky), Rgb(ground)) = (picture.get_pixel(80, 2), picture.get_pixel(80, 88));
    assert_eq!(picture.dimensions(), (161, 90));
    assert!(sky[2] > sky[0] && sky != ground, "{sky:?} {ground:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_only_a_picture_fails_and_it_says_what_to_install() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("script.txt", "editor\nwait 1\ncapture a.png");
    let mut command = scratch.dh();
    command.arg("run").arg(scratch.map()).arg("script.txt");
    for variable in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"] {
        command.env(variable, scratch.path("no driver.json"));
    }
    let done = crate::harness::Finished::from(command.output().unwrap());
    assert!(
        done.status == 1
            && done.said.contains("script.txt(3): ")
            && done.said.contains("mesa-vulkan-drivers"),
        "{done:?}"
    );
}

#[test]
fn the_tour_changes_one_line_of_the_sample_and_photographs_the_editor() {
    let scratch = Scratch::empty();
    let done = scratch.command(&["tour"]);
    assert_eq!(done.status, 0, "{done:?}");
    let [picture, map] = done.out.lines().collect::<Vec<_>>()[..] else {
        panic!("{done:?}");
    };
    assert_eq!(image::image_dimensions(picture).unwrap(), (1600, 900));
    let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample/maps/courtyard.dh-map");
    let (before, after) = (
        fs::read_to_string(original).unwrap(),
        fs::read_to_string(map).unwrap(),
    );
    let changed: Vec<_> = before
        .lines()
        .zip(after.lines())
        .filter(|(old, new)| old != new)
        .collect();
    assert!(
        changed.len() == 1 && changed[0].1.contains("\"position\""),
        "{changed:?}"
    );
}

#[test]
fn render_frames_a_tall_thing_and_a_tiny_one_whole() {
    for size in ["[3, 40, 3]", "[0.004, 0.008, 0.004]"] {
        let brush =
            format!(r#"{{ "$type": "boxBrush", "id": "it", "size": {size}, "material": "red" }}"#);
        let scratch = Scratch::with_map(&format!(
            r#"{{ "materials": {{ "red": "materials/red.dh-mat" }}, "objects": [{brush}] }}"#
        ));
        let red = r#"{ "$type": "dh.material", "tint": [1, 0, 0] }"#;
        scratch.write("port/materials/red.dh-mat", red);
        let line = "render port/maps/quay.dh-map --out it.png --size 96x54 --debug-view albedo";
        let done = scratch.command(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(done.status, 0, "{done:?}");
        let picture = image::open(scratch.path("it.png")).unwrap().into_rgb8();
        let is_red = |Rgb([red, green, _]): &Rgb<u8>| *red > green.saturating_add(80);
        let rows: Vec<_> = picture.rows().map(|mut row| row.any(is_red)).collect();
        let filled = rows.iter().filter(|row| **row).count();
        assert!(!rows[0] && !rows[53] && filled > 32, "{size}: {rows:?}");
    }
}
