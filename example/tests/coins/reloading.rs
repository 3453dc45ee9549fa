//! Assets and gameplay code that change while the game is played.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{EXAMPLE, MAP, Scratch, Session, copy};

const FOLLOWING: [&str; 5] = ["run", MAP, "--ask", "--size", "320x200"];
const BOB: &str = "coin.lift = BOB_HEIGHT";

/// Compiles the gameplay crate with one change to one of its files.
fn build(scratch: &Scratch, file: &str, old: &str, new: &str) -> Vec<u8> {
    let (sources, file) = (scratch.path("src"), format!("src/{file}"));
    copy(&Path::new(EXAMPLE).join("gameplay/src"), &sources);
    let text = scratch.read(&file);
    assert!(text.contains(old));
    fs::write(scratch.path(&file), text.replace(old, new)).unwrap();
    let built = Command::new("rustc")
        .args([
            "--edition=2024",
            "--crate-type=cdylib",
            "--cap-lints=allow",
            "-o",
        ])
        .args([scratch.path("built"), sources.join("lib.rs")])
        .status();
    assert!(built.expect("rustc is needed").success());
    fs::read(scratch.path("built")).unwrap()
}

/// Writes the library, and waits until the game has said `words` once more.
#[track_caller]
fn deliver(scratch: &Scratch, game: &mut Session, library: &[u8], words: &str) {
    let before = game.said().matches(words).count();
    fs::write(scratch.path("gameplay.library"), library).unwrap();
    game.until(|it| it.said().matches(words).count() > before);
    game.run("wait 0.1");
}

#[test]
fn new_gameplay_takes_over_with_the_score_kept_and_bad_gameplay_does_not() {
    let scratch = Scratch::new();
    let mut game = scratch.start(&FOLLOWING);
    game.run("teleport 0 0.1 4\nwait 0.5\nteleport 3 0 8");
    let lift = |game: &mut Session| (game.place("path2").y - 1.0).round();
    let lifted = |by| {
        build(
            &scratch,
            "lib.rs",
            BOB,
            &format!("coin.lift = {by}.0 + BOB_HEIGHT"),
        )
    };
    assert_eq!(lift(&mut game), 0.0);

    let first = lifted(2);
    deliver(&scratch, &mut game, &first, "Gameplay reloaded");
    assert_eq!(lift(&mut game), 2.0);
    assert!(game.shows("1 / 15") && game.shows("Gameplay reloaded"));

    let reshaped = build(
        &scratch,
        "interface.rs",
        "pub bob: f32,",
        "pub bob: f32, pub new: f64,",
    );
    for bad in [&reshaped[..], &first[..first.len() / 20], b"not a library"] {
        deliver(&scratch, &mut game, bad, "Gameplay is as it was");
        assert_eq!(lift(&mut game), 2.0);
    }
    assert_eq!(game.said().matches("restart the game").count(), 1);

    deliver(&scratch, &mut game, &lifted(4), "Gameplay reloaded");
    assert_eq!(lift(&mut game), 4.0);

    let panicking = build(&scratch, "lib.rs", BOB, "panic!(); coin.lift = BOB_HEIGHT");
    deliver(
        &scratch,
        &mut game,
        &panicking,
        "The gameplay code panicked",
    );
    assert_eq!(lift(&mut game), 0.0);
    assert!(game.shows("1 / 15"));
}

#[test]
fn a_saved_material_and_a_built_model_show_in_the_running_game() {
    let scratch = Scratch::new();
    let mut game = scratch.start(&FOLLOWING);
    game.run("teleport 0 0.1 4\nwait 0.5\nteleport 5 0 8\nwait 0.1");
    let lawn = |game: &mut Session| {
        game.run("capture seen.png");
        let seen = image::open(scratch.path("seen.png")).unwrap().into_rgb8();
        seen.get_pixel(160, 170).0
    };
    let [red, green, _] = lawn(&mut game);
    assert!(green > red);
    let scarlet = r#"{ "$type": "dh.material", "tint": [0.9, 0.1, 0.1] }"#;
    fs::write(scratch.path("pallet/materials/lawn.dh-mat"), scarlet).unwrap();
    game.until(|it| matches!(lawn(it), [red, green, _] if red / 2 > green));

    let mast = "mtllib coin.mtl\no coin\nv 0 0 0\nv 0.1 0 0\nv 0 6 0\nusemtl gold\nf 1 2 3\n";
    fs::write(scratch.path("pallet/models/coin.obj"), mast).unwrap();
    let built = scratch.editor().args(["build", "pallet"]).output();
    assert!(built.unwrap().status.success());
    game.until(|it| it.place("path2").y > 3.5);
    assert!(game.shows("1 / 15"));
}
