//! The game's system and its HUD: alone, in the editor, in a room, and as it is shipped.

use std::fs;

use serde_json::Value;

use crate::harness::{MAP, Scratch};

const WALK_INTO_THE_FIRST: &str = "input.down w\nwait 1.1\ninput.up w\nwait 0.6";
/// A ray through the first coin and on to the hedge. A marker's dot would be met before either.
const PICK_THE_FIRST: &str = "set client.editor.gizmos.enabled false\nscene.pick -3 1 4 1 0 0";

#[test]
fn a_coin_bobs_until_it_is_walked_into_and_none_of_that_is_an_edit() {
    let scratch = Scratch::new();
    let source = scratch.read(MAP);
    let mut game = scratch.play();
    game.run("wait 0.5");
    assert!((game.place("path1").y - 1.1).abs() < 0.01);
    assert!(game.shows("0 / 15"));
    let picked =
        |game: &mut crate::harness::Session| game.ask::<Value>(PICK_THE_FIRST)["id"].take();
    assert_eq!(picked(&mut game), "path1/coin");

    game.run(WALK_INTO_THE_FIRST);
    assert!(game.shows("1 / 15"));
    assert_eq!(picked(&mut game), "east");
    game.run("input.key f2\neditor.save");
    assert!(!game.shows("1 / 15") && game.ids("editor.pending").is_empty());
    assert_eq!(scratch.read(MAP), source);

    game.run("ui.click Put Back");
    assert_eq!(picked(&mut game), "path1/coin");
    assert_eq!(game.widget("Put Back").unwrap()["enabled"], false);
}

#[test]
fn the_large_coin_opens_the_gate_and_the_last_one_wins() {
    let scratch = Scratch::new();
    let mut game = scratch.play();
    game.run("teleport -5.5 1.5 -2\nwait 2");
    assert!(game.shows("5 / 15") && game.place("gate").y < -1.0);
    for coin in [
        "path1", "path2", "path3", "step1", "step2", "vault1", "vault2",
    ] {
        assert!(!game.shows("You have them all"));
        let place = game.place(coin);
        let (x, y, z) = (place.x, place.y - 0.8, place.z);
        game.run(&format!("teleport {x} {y} {z}\nwait 0.1"));
    }
    assert!(game.shows("15 / 15") && game.shows("You have them all"));
}

#[test]
fn play_here_starts_afresh_and_the_rules_follow_to_another_map() {
    let scratch = Scratch::new();
    fs::copy(scratch.path(MAP), scratch.path("pallet/maps/twin.dh-map")).unwrap();
    let mut game = scratch.edit();
    for _ in 0..2 {
        game.run("camera.look 0 1.7 4 0 1.7 0\ninput.key f5\nwait 0.5");
        assert!(game.shows("1 / 15"));
        game.run("input.key f5");
        assert_eq!(game.widget("Put Back").unwrap()["enabled"], false);
        game.run("editor.open maps/twin");
    }
}

#[test]
fn those_who_join_a_server_or_a_host_share_one_score() {
    let scratch = Scratch::new();
    for is_dedicated in [true, false] {
        let mut host = scratch.start(&[if is_dedicated { "serve" } else { "run" }, MAP]);
        let invites: Value = match is_dedicated {
            true => host.answer(),
            false => host.ask("room.host"),
        };
        let join = |role: &str| scratch.start(&["run", "--join", invites[role].as_str().unwrap()]);
        let mut first = join("admin");
        first.run("teleport -5.5 1.5 -2");
        first.until(|it| it.shows("5 / 15"));
        let mut late = join("guest");
        late.until(|it| it.shows("5 / 15"));
        first.run("teleport 0 0.1 4.6");
        late.until(|it| it.ask::<Value>(PICK_THE_FIRST)["id"] == "east");
        assert!(late.shows("6 / 15") && late.ids("editor.pending").is_empty());
    }
}

#[test]
fn the_shipped_game_plays_a_built_pallet_and_holds_no_editor() {
    let scratch = Scratch::new();
    let build = ["build", "pallet", "--out", "coins.pallet"];
    assert!(
        scratch
            .editor()
            .args(build)
            .output()
            .unwrap()
            .status
            .success()
    );
    fs::remove_dir_all(scratch.path("pallet")).unwrap();
    let lines = format!("{WALK_INTO_THE_FIRST}\ninput.key f2\nui.tree\neditor");
    fs::write(scratch.path("lines"), lines).unwrap();
    let shipped = env!("CARGO_BIN_EXE_coins");
    let played = (scratch.command(shipped).args(["coins.pallet", "lines"])).output();
    let played = played.unwrap();
    let [out, said] = [played.stdout, played.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(out.contains("\"1 / 15\""), "{out} {said}");
    assert_eq!(said.trim_end(), "lines(7): this game has no editor");

    // A crate's name is in the symbols of its code, and in the targets of its log lines.
    let crates = ["dh_engine", "dh_editor", "dh_compiler", "dh_baker"];
    let program = fs::read(shipped).unwrap();
    let program = String::from_utf8_lossy(&program);
    assert_eq!(
        crates.map(|it| program.contains(it)),
        [true, false, false, false]
    );
}
