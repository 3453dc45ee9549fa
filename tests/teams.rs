//! What a team uses: the merge driver under real git, `dh map add`, and `dh check`.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::harness::{Finished, QUAY, Scratch, write_shed};

const MAP: &str = "port/maps/le quai.dh-map";

/// Runs git in the pallet, with this `dh` first on its path and none of the user's settings.
fn git(scratch: &Scratch, arguments: &[&str]) -> Finished {
    let dh = std::path::Path::new(env!("CARGO_BIN_EXE_dh"));
    let inherited = std::env::var_os("PATH").unwrap();
    let path = [dh.parent().unwrap().into()].into_iter();
    let path = std::env::join_paths(path.chain(std::env::split_paths(&inherited)));
    Command::new("git")
        .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
        .args(arguments)
        .current_dir(scratch.path("port"))
        .env("PATH", path.unwrap())
        .env("GIT_CONFIG_GLOBAL", scratch.path("no config"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .expect("git is installed")
        .into()
}

/// Commits each text on a branch, set up as `dh new` says, and merges them.
fn merge_branches(ours: &str, theirs: &str) -> (Finished, String) {
    let scratch = Scratch::empty();
    let made = scratch.command(&["new", "port"]);
    let (_, driver) = made.said.split_once("git config merge.dh.driver ").unwrap();
    let run = |arguments: &[&str]| {
        let done = git(&scratch, arguments);
        assert_eq!(done.status, 0, "{done:?}");
    };
    let commit = |text: &str| {
        scratch.write(MAP, text);
        run(&["add", "."]);
        run(&["commit", "-m", "Edit"]);
    };
    run(&["init", "-b", "main"]);
    run(&["config", "merge.dh.driver", driver.trim().trim_matches('"')]);
    commit(QUAY);
    run(&["checkout", "-b", "other"]);
    commit(theirs);
    run(&["checkout", "main"]);
    commit(ours);
    let merged = git(&scratch, &["merge", "--no-edit", "other"]);
    (merged, fs::read_to_string(scratch.path(MAP)).unwrap())
}

#[test]
fn git_merges_two_edits_to_one_line() {
    let moved = QUAY.replace("[-3, 1, -2]", "[-4, 1, -2]");
    let taller = |text: &str| text.replace("[0.5, 2, 0.5]", "[0.5, 3, 0.5]");
    let (merged, text) = merge_branches(&moved, &taller(QUAY));
    assert_eq!(merged.status, 0, "{merged:?}");
    assert_eq!(text, taller(&moved));
}

#[test]
fn git_shows_a_clash_with_markers() {
    let [ours, theirs] = ["-4", "-5"].map(|x| QUAY.replace("[-3,", &format!("[{x},")));
    let (merged, text) = merge_branches(&ours, &theirs);
    assert_eq!(merged.status, 1, "{merged:?}");
    assert!(merged.out.contains("CONFLICT"), "{merged:?}");
    let said = "maps/le quai.dh-map(13): the position of \"post\"";
    assert!(merged.said.contains(said), "{merged:?}");
    assert_eq!(text.lines().nth(12), Some("<<<<<<< ours"));
}

#[test]
fn a_merge_with_a_file_that_is_not_text_leaves_ours_alone() {
    let scratch = Scratch::empty();
    scratch.write("base", "");
    scratch.write("ours", QUAY);
    scratch.write("theirs", [0xc3, 0x28]);
    let done = scratch.command(&["merge", "base", "ours", "theirs"]);
    assert!(done.status == 1 && done.said.contains("UTF-8"), "{done:?}");
    assert_eq!(fs::read_to_string(scratch.path("ours")).unwrap(), QUAY);
}

#[test]
fn a_new_pallet_adds_its_line_to_the_attributes_that_are_there() {
    let scratch = Scratch::empty();
    write_shed(&scratch);
    scratch.write("port/.gitattributes", "*.png binary\r\n*.glb binary");
    let import = |name| scratch.command(&["import", "shed.gltf", "--into", "port", "--name", name]);
    assert!(import("first").said.contains("git config"));
    assert!(!import("second").said.contains("git config"));
    assert_eq!(
        fs::read_to_string(scratch.path("port/.gitattributes")).unwrap(),
        "*.png binary\r\n*.glb binary\r\n*.dh-map merge=dh\r\n\
         *.dh-obj merge=dh\r\n*.dh-avatar merge=dh\r\n\
         *.dh-lightmap binary\r\n*.dh-lightprobes binary\r\n*.dh-reflcook binary\r\n\
         *.dh-terrain binary\r\n"
    );
}

#[test]
fn map_add_appends_one_line_and_prints_its_id() {
    let scratch = Scratch::with_map(QUAY);
    let add =
        |rest: &[&str]| scratch.command(&[&["map", "add", "port/maps/quay.dh-map"], rest].concat());
    let done = add(&[
        "box",
        "--name",
        "A \"crate\"",
        "--at",
        "-1",
        "0.1",
        "2",
        "--parent",
        "Cargo",
    ]);
    assert_eq!(done.status, 0, "{done:?}");
    let id = done.out.trim();
    let line = format!(
        r#"    {{ "$type": "boxBrush", "id": "{id}", "name": "A \"crate\"", "parent": "cargo", "position": [-1, 0.1, 2], "size": [1, 1, 1], "material": "stone" }},"#
    );
    let added = QUAY.replace("\n  ],", &format!("\n{line}\n  ],"));
    assert_eq!(scratch.source(), added);

    assert_eq!(add(&["dh.lihgt"]).status, 1);
    assert_eq!(add(&["box", "--parent", "nobody"]).status, 1);
    assert_eq!(add(&["box", "--at", "1", "nan", "1"]).status, 2);
    assert_eq!(scratch.source(), added);

    let second = add(&["dh.light"]).out;
    let name: serde_json::Value = scratch.play().field(second.trim(), "name");
    assert_eq!(name, json!("light"));
}

#[test]
fn check_reports_every_problem_of_a_pallet_with_its_column() {
    let scratch = Scratch::with_map(
        r#"{ "$type": "dh.map", "materials": { "é": "materials/gone.dh-mat" }, "objects": [
  { "$type": "boxBrush", "id": "a", "size": "big", "enabled": 3 },
  { "$type": "instance", "id": "b", "source": "gone.glb", "scale": [] },
  { "$type": "folder", "id": "c" }, { "$type": "folder", "id": "c" },
] }"#,
    );
    scratch.write(
        "port/materials/stone.dh-mat",
        r#"{ "$type": "dh.material", "tint": 1, "textures": { "normal": "gone.png" } }"#,
    );
    scratch.write("port/maps/torn.dh-map", "{ \"objects\": [ nonsense");
    let done = scratch.command(&["check", "port"]);
    assert_eq!(done.status, 1);
    let places = [
        "quay.dh-map(1,42): materials/gone.dh-mat is missing",
        "quay.dh-map(2,45)",
        "quay.dh-map(2,63)",
        "quay.dh-map(3,47): gone.glb is missing",
        "quay.dh-map(3,68)",
        "quay.dh-map(4,64)",
        "stone.dh-mat(1,35)",
        "stone.dh-mat(1,62): gone.png is missing",
        "torn.dh-map(1,16)",
    ];
    for place in places {
        assert!(done.said.contains(place), "{place}\n{}", done.said);
    }
    assert_eq!(done.said.lines().count(), places.len(), "{}", done.said);
}

#[test]
fn a_deletion_that_is_saved_undone_and_saved_again_loses_no_text() {
    let map = QUAY.replace(
        r#""id": "lid","#,
        r#""id": "lid", /* loose */ "mine": 1.0,"#,
    );
    let scratch = Scratch::with_map(&map);
    let mut session = scratch.edit();
    session.run("scene.delete lid\neditor.save");
    assert!(!scratch.source().contains("lid"));
    session.run("editor.undo\neditor.save");
    assert_eq!(scratch.source(), map);
}
