//! A map's sky and fog: set live, undone, saved, copied and watched.

use std::fs;

use image::{Rgb, RgbImage};

use crate::harness::{QUAY, Scratch, Session};
use crate::watching::{STALE, until};

fn red_sky(strength: u8) -> Vec<u8> {
    let head = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n";
    [&head[..], &[strength, 0, 0, 128]].concat()
}

/// The strongest channel in the middle of the picture.
fn hue(session: &mut Session, scratch: &Scratch) -> usize {
    session.run("capture shot.png");
    let centre = session.view().centre().as_uvec2();
    let picture = image::open(scratch.path("shot.png")).unwrap().into_rgb8();
    let Rgb(pixel) = picture.get_pixel(centre.x, centre.y);
    (0..3).max_by_key(|&channel| pixel[channel]).unwrap()
}

#[test]
fn a_picture_and_fog_show_at_once_and_are_undone() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/red.hdr", red_sky(128));
    fs::create_dir(scratch.path("port/skies")).unwrap();
    let green = RgbImage::from_pixel(4, 2, Rgb([0, 160, 0]));
    green.save(scratch.path("port/skies/green.jpg")).unwrap();
    let mut session = scratch.edit_with(&["--size", "800x300"]);
    // They would leave the picture so low that a toast covered its middle.
    session.run("set client.editor.consoleOpen false\nset client.editor.browserOpen false");
    session.run("camera.look 0 30 0 0 40 -10");
    for (lines, channel) in [
        ("map.set lighting.sky.texture \"red.hdr\"", 0),
        ("map.set lighting.sky.texture \"skies/green.jpg\"", 1),
        (
            "map.set lighting.fog.heightFalloff 0\nmap.set lighting.fog.enabled true",
            2,
        ),
        ("editor.undo", 1),
    ] {
        session.run(lines);
        assert_eq!(hue(&mut session, &scratch), channel, "after {lines}");
    }
}

#[test]
fn a_sky_is_saved_by_its_path_and_followed_by_a_copy_and_by_the_watcher() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/red.hdr", red_sky(128));
    let lines = "editor\nmap.set lighting.sky.texture \"red.hdr\"\n\
        map.set lighting.fog.density 0.5\neditor.save";
    let done = scratch.script(lines, &[]);
    assert_eq!(done.status, 0, "{done:?}");
    let source = scratch.source();
    assert!(source.contains(r#""texture": "red.hdr""#), "{source}");
    assert!(source.contains(r#""density": 0.5"#), "{source}");

    let mut session = scratch.edit_with(&["--ask"]);
    session.run("editor.saveCopy new yard");
    let copy = fs::read_to_string(scratch.path("new/maps/yard.dh-map")).unwrap();
    assert!(copy.contains(r#""texture": "port:red.hdr""#), "{copy}");
    assert!(!session.shows(STALE));
    scratch.write("port/red.hdr", red_sky(200));
    until(&mut session, |it| it.shows(STALE));
}

#[test]
fn a_picture_that_is_not_there_is_refused_by_name() {
    let scratch = Scratch::with_map(QUAY);
    let done = scratch.script("editor\nmap.set lighting.sky.texture \"gone.hdr\"", &[]);
    assert_ne!(done.status, 0);
    assert!(done.said.contains("port:gone.hdr"), "{done:?}");
    assert_eq!(done.said.lines().count(), 1, "{done:?}");
}
