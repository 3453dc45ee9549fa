//! A debug build follows the shader and theme files of a checkout, which here is a scratch folder.

use std::fs;

use crate::harness::{QUAY, Scratch, Session};
use crate::watching::until;

const TONE_MAP: (&str, &str) = (
    "checkout/engine/render/src/passes/tone_map.wgsl",
    include_str!("../engine/render/src/passes/tone_map.wgsl"),
);
const DARK: (&str, &str) = (
    "checkout/themes/dark.jsonc",
    include_str!("../themes/dark.jsonc"),
);

fn start(scratch: &Scratch) -> Session {
    let mut command = scratch.dh();
    command.env("DH_CHECKOUT", scratch.path("checkout"));
    Session::start_as(
        command,
        scratch,
        &scratch.map(),
        &["--ask", "--size", "320x200"],
    )
}

/// Saves by renaming, with one piece replaced, and waits to be told `words` once more.
fn save(
    scratch: &Scratch,
    session: &mut Session,
    (path, text): (&str, &str),
    [old, new, words]: [&str; 3],
) {
    assert!(text.contains(old));
    let told = session.said().matches(words).count();
    scratch.write(".saving", text.replacen(old, new, 1));
    fs::rename(scratch.path(".saving"), scratch.path(path)).unwrap();
    until(session, |it| it.said().matches(words).count() > told);
}

/// The top left corner.
fn seen(scratch: &Scratch, session: &mut Session) -> [u8; 3] {
    session.run("capture seen.png");
    image::open(scratch.path("seen.png"))
        .unwrap()
        .into_rgb8()
        .get_pixel(1, 1)
        .0
}

fn line_of(text: &str, piece: &str) -> usize {
    1 + text.lines().position(|line| line.contains(piece)).unwrap()
}

#[test]
fn a_saved_shader_shows_and_a_wrong_one_leaves_the_picture_as_it_was() {
    const COLOR: &str = "sum * 0.25";
    let scratch = Scratch::with_map(QUAY);
    scratch.write(TONE_MAP.0, TONE_MAP.1);
    let session = &mut start(&scratch);
    let is_red = |[red, green, blue]: [u8; 3]| red > 240 && green < 10 && blue < 10;
    assert!(!is_red(seen(&scratch, session)));
    save(
        &scratch,
        session,
        TONE_MAP,
        [COLOR, "sum * 0.0001 + vec3f(1, 0, 0)", "reloaded"],
    );
    assert!(is_red(seen(&scratch, session)));

    let place = format!("tone_map.wgsl({}): ", line_of(TONE_MAP.1, COLOR));
    for mistake in ["sum * ", "sum * nothing", "sum * pixel"] {
        save(&scratch, session, TONE_MAP, [COLOR, mistake, &place]);
        assert!(is_red(seen(&scratch, session)));
    }
    // Sound by itself, but no longer what its pipeline asks for.
    save(
        &scratch,
        session,
        TONE_MAP,
        ["fn tone_map(", "fn renamed(", "reloaded"],
    );
    assert!(is_red(seen(&scratch, session)) && session.said().contains("tone_map.wgsl(1): "));
    save(&scratch, session, TONE_MAP, [COLOR, COLOR, "reloaded"]);
    assert!(!is_red(seen(&scratch, session)));
}

#[test]
fn a_saved_theme_shows_and_a_wrong_one_is_named() {
    const BAR: &str = "\"bar\": [0.121, 0.004, 90]";
    let scratch = Scratch::with_map(QUAY);
    scratch.write(DARK.0, DARK.1);
    let session = &mut start(&scratch);
    session.run("editor");
    save(
        &scratch,
        session,
        DARK,
        [BAR, "\"bar\": \"#0000c8\"", "reloaded dark.jsonc"],
    );
    let place = format!("dark.jsonc({}): ", line_of(DARK.1, BAR));
    save(&scratch, session, DARK, [BAR, "\"bar\": true", &place]);
    session.run("wait 20");
    assert_eq!(seen(&scratch, session), [0, 0, 200]);
}

#[test]
fn a_build_whose_checkout_has_gone_draws_and_says_nothing() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut start(&scratch);
    assert_ne!(seen(&scratch, session), [0; 3]);
    assert!(!session.said().contains("reload"));
}
