//! Materials and pictures follow their files, and their uses, with no Build.

use std::fs;
use std::io::Cursor;

use image::{ImageFormat, RgbaImage};

use crate::harness::{QUAY, Scratch, Session};
use crate::watching::until;

const SMALL: [&str; 3] = ["--ask", "--size", "320x200"];

fn png(texel: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = RgbaImage::from_pixel(128, 128, texel.into());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn unlit(fields: &str) -> String {
    format!(r#"{{ "$type": "dh.material", "shader": "unlit", {fields} }}"#)
}

/// As a program saves that writes a new file and renames it over the old.
fn save(scratch: &Scratch, path: &str, bytes: impl AsRef<[u8]>) {
    scratch.write(".saving", bytes);
    fs::rename(scratch.path(".saving"), scratch.path(path)).unwrap();
}

/// The ground in front of the player.
fn ground(scratch: &Scratch, session: &mut Session) -> [u8; 3] {
    let file = scratch.path("seen.png");
    session.run(&format!("capture {:?}", file.to_str().unwrap()));
    let seen = image::open(file).unwrap().into_rgb8();
    seen.get_pixel(4, seen.height() * 7 / 10).0
}

/// Waits until the ground is strong in just these of red, green and blue.
#[track_caller]
fn until_ground(scratch: &Scratch, session: &mut Session, wanted: [u8; 3]) {
    until(session, |session| {
        let seen = ground(scratch, session).map(u32::from);
        let strongest = seen.into_iter().fold(0, u32::max);
        seen.map(|it| u8::from(it * 2 > strongest)) == wanted
    });
}

fn textured_quay(texel: [u8; 4]) -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/a.png", png(texel));
    scratch.write(
        "port/materials/stone.dh-mat",
        unlit(r#""textures": { "baseColor": "a.png" }"#),
    );
    scratch
}

#[test]
fn plain_play_shows_each_saved_picture_and_material_and_marks_a_damaged_one() {
    let scratch = textured_quay([200, 0, 0, 255]);
    let mut session = Session::start(&scratch, &scratch.map(), &SMALL);
    until_ground(&scratch, &mut session, [1, 0, 0]);
    for color in [[0, 1, 0], [0, 0, 1]] {
        save(
            &scratch,
            "port/a.png",
            png([color[0] * 200, color[1] * 200, color[2] * 200, 255]),
        );
        until_ground(&scratch, &mut session, color);
    }
    save(&scratch, "port/a.png", &png([9; 4])[..60]);
    until_ground(&scratch, &mut session, [1, 0, 1]);
    save(
        &scratch,
        "port/materials/stone.dh-mat",
        unlit(r#""tint": [0, 0.8, 0]"#),
    );
    until_ground(&scratch, &mut session, [0, 1, 0]);
    let said = session.said();
    assert_eq!(said.matches("a.png").count(), 1, "{said}");
    assert!(!said.contains("Map rebuilt"), "{said}");
}

#[test]
fn a_material_of_a_pallet_that_is_no_dependency_is_followed_too() {
    let scratch = textured_quay([200, 0, 0, 255]);
    scratch.write("kit/pallet.dh", r#"{ "id": "kit" }"#);
    scratch.write("kit/a.dh-mat", unlit(r#""tint": [0, 0.8, 0]"#));
    let mut session = Session::start(&scratch, &scratch.map(), &SMALL);
    session.run("editor\nmaterial.bind stone kit:a.dh-mat\neditor");
    until_ground(&scratch, &mut session, [0, 1, 0]);
    save(&scratch, "kit/a.dh-mat", unlit(r#""tint": [0, 0, 0.8]"#));
    until_ground(&scratch, &mut session, [0, 0, 1]);
}

#[test]
fn a_picture_that_becomes_a_cutout_gets_the_mipmaps_of_one() {
    let scratch = textured_quay([0; 4]);
    // Green threads on clear red. As opaque colour they average to red.
    let threads = RgbaImage::from_fn(128, 128, |x, y| match (x + y) % 4 {
        0 => [255, 0, 0, 0].into(),
        _ => [0, 60, 0, 255].into(),
    });
    threads.save(scratch.path("port/a.png")).unwrap();
    let mut session = Session::start(&scratch, &scratch.map(), &SMALL);
    until_ground(&scratch, &mut session, [1, 0, 0]);
    session.run("editor\nmaterial.set port:materials/stone.dh-mat alphaMode cutout\neditor");
    until_ground(&scratch, &mut session, [0, 1, 0]);
}

#[test]
fn a_bad_picture_is_said_once_whoever_finds_it_until_it_changes() {
    let scratch = textured_quay([0; 4]);
    scratch.write("port/a.png", &png([9; 4])[..60]);
    let lacking = unlit(r#""textures": { "baseColor": "gone.png" }"#);
    scratch.write("port/lacking.dh-mat", &lacking);
    #[cfg(unix)]
    std::os::unix::fs::symlink("itself", scratch.path("port/itself")).unwrap();
    let mut session = scratch.edit_with(&["--ask", "--size", "1280x720"]);
    session.run("editor.preview a.png\neditor.preview gone.png\neditor.inspect lacking\nwait 0.1");
    session.run("editor.inspect materials/stone\nwait 0.1");
    let counts = |session: &mut Session| {
        ["a.png:", "gone.png"].map(|name| {
            session
                .said()
                .lines()
                .filter(|it| it.contains(name))
                .count()
        })
    };
    assert_eq!(counts(&mut session), [1, 1], "{}", session.said());

    save(&scratch, "port/lacking.dh-mat", format!("\n{lacking}"));
    save(&scratch, "port/a.png", "no picture");
    until(&mut session, |session| counts(session)[0] > 1);
    save(
        &scratch,
        "port/materials/stone.dh-mat",
        unlit(r#""tint": [0, 1, 0]"#),
    );
    until(&mut session, |session| {
        session.widget("Tint Hex").value == "#00FF00"
    });
    assert_eq!(counts(&mut session), [2, 1], "{}", session.said());
}

#[test]
fn a_map_opens_with_the_placeholder_for_a_circle_of_bases_which_is_named_once() {
    let scratch = Scratch::with_map(QUAY);
    for (name, base) in [("stone", "hen"), ("hen", "egg"), ("egg", "hen")] {
        let fields = format!(r#""inherits": "materials/{base}.dh-mat""#);
        scratch.write(&format!("port/materials/{name}.dh-mat"), unlit(&fields));
    }
    for _ in 0..2 {
        let mut session = Session::start(&scratch, &scratch.map(), &SMALL);
        let [red, green, blue] = ground(&scratch, &mut session);
        assert!(red.min(blue) / 4 * 3 > green, "{red} {green} {blue}");
        let said = session.said();
        assert_eq!(said.matches("in a circle").count(), 1, "{said}");
        assert!(said.contains("egg.dh-mat(1,"), "{said}");
    }
    let pallet = scratch.path("port");
    assert_eq!(
        scratch.command(&["build", pallet.to_str().unwrap()]).status,
        1
    );
}

#[test]
fn a_folder_that_vanishes_is_named_in_one_message() {
    for folder in ["port/materials", "port/maps", "port"] {
        let scratch = textured_quay([255; 4]);
        let mut session = scratch.edit_with(&["--ask"]);
        // Once this is seen, the folders are being watched.
        save(
            &scratch,
            "port/maps/quay.dh-map",
            QUAY.replace("Cargo", "Load"),
        );
        until(&mut session, |it| it.shows(crate::watching::STALE));
        session.run("editor.build\nclear");
        until(&mut session, |it| !it.shows(crate::watching::STALE));
        fs::rename(scratch.path(folder), scratch.path(".away")).unwrap();
        until(&mut session, |it| it.shows(crate::watching::STALE));
        let lines: Vec<[String; 2]> = session.ask("console.lines");
        let warnings = Vec::from_iter(lines.iter().filter(|[severity, _]| severity == "warning"));
        assert!(
            warnings.len() == 1 && warnings[0][1].contains("is gone"),
            "{folder}: {lines:?}"
        );
    }
}
