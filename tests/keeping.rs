//! What outlasts a session or a new export: the delta store, authored poses and filed records.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::harness::{QUAY, Scratch, imported_shed};

fn delta_file(scratch: &Scratch) -> PathBuf {
    let mut files = fs::read_dir(scratch.path("home/deltas")).unwrap();
    files.next().unwrap().unwrap().path()
}

#[test]
fn scene_save_is_read_over_the_map_until_it_is_forgotten() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("scene.disable bale\nscene.delete post\nscene.set lid dh.renderer enabled false");
    session.run("scene.transform lamp 9 9 9\nscene.save");
    for _ in 0..2 {
        let mut session = scratch.play();
        assert!(session.pending().is_empty());
        assert_eq!(scratch.script("scene.rename post Mast", &[]).status, 1);
        assert!(!session.field::<bool>("bale", "enabled"));
        assert_eq!(
            session.field::<Value>("lid", "components")[1]["enabled"],
            false
        );
        session.run("scene.save");
    }
    assert_eq!(scratch.source(), QUAY);

    scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("\"post\"", "\"mast\""),
    );
    let mut session = scratch.play();
    assert!(!session.field::<bool>("bale", "enabled"));
    session.run("scene.forget\nscene.forget");
    assert!(scratch.play().field::<bool>("bale", "enabled"));
}

#[test]
fn save_writes_nothing_of_a_restored_delta() {
    let scratch = Scratch::with_map(QUAY);
    let lines = "scene.disable bale\nscene.delete post\nscene.set lid dh.renderer enabled false";
    scratch.play().run(&format!("{lines}\nscene.save"));
    let mut session = scratch.edit();
    session.run("scene.rename bale Wool\neditor.save");
    let renamed = QUAY.replace("\"Bale\"", "\"Wool\"");
    assert_eq!(scratch.source(), renamed);
    session.run("scene.enable bale\neditor.save\nscene.save");
    assert_eq!(scratch.source(), renamed);
    assert!(scratch.play().field::<bool>("bale", "enabled"));
}

const KEPT: &str =
    "scene.disable bale\nscene.delete post\nscene.set lid dh.renderer enabled false\nscene.save";

#[test]
fn a_delta_is_read_over_every_build_and_discard() {
    let scratch = Scratch::with_map(QUAY);
    scratch.play().run(KEPT);
    let mut session = scratch.edit();
    let before: Value = session.ask("scene.stats");
    scratch.write("port/maps/quay.dh-map", QUAY.replace("Cargo", "Freight"));
    for lines in ["editor.build", "scene.rename bale Wool\neditor.reload"] {
        session.run(lines);
        assert_eq!(session.field::<String>("cargo", "name"), "Freight");
        assert!(session.pending().is_empty() && !session.field::<bool>("bale", "enabled"));
        assert_eq!(session.ask::<Value>("scene.stats"), before);
    }
    session.run("scene.enable bale\neditor.build");
    assert!(session.field::<bool>("bale", "enabled"));
    session.run("scene.forget");
    assert!(session.pending().is_empty());
    assert_eq!(session.position("post").x, -3.0);
}

#[test]
fn a_record_that_is_written_anew_leaves_its_delta_behind() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run(KEPT);
    session.run("editor.select lid bale\neditor.delete\neditor.save");
    assert!(!scratch.source().contains("Bale"));
    session.run("editor.undo\neditor.save");
    let source = scratch.source();
    assert!(
        source.contains("Bale") && source.contains("post"),
        "{source}"
    );
    assert!(!source.contains("enabled"), "{source}");
    assert!(session.pending().is_empty() && !session.field::<bool>("bale", "enabled"));
}

#[test]
fn a_reordered_record_leaves_its_delta_behind() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.disable start\nscene.save\nscene.delete start");
    let record = r#"{"$type": "object", "id": "start", "enabled": false, "name": "First"}"#;
    session.run(&format!("scene.insert \"\" {record}\neditor.save"));
    let source = scratch.source();
    assert!(source.find("First").unwrap() < source.find("ground").unwrap());
    assert!(!source.contains("enabled"), "{source}");
}

#[test]
fn a_part_keeps_its_delta_out_of_its_override() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    session.run("scene.disable wall\nscene.save\nscene.transform wall 3 0 0\neditor.save");
    session.run("editor.build");
    assert!(session.pending().is_empty() && !session.field::<bool>("wall", "enabled"));
    session.run("scene.delete wall\nscene.save\nscene.rename world Town\neditor.save");
    let source = scratch.source();
    assert!(
        source.contains("[3, 0, 0]") && source.contains("Town"),
        "{source}"
    );
    assert!(
        !source.contains("enabled") && !source.contains("removed"),
        "{source}"
    );
}

#[test]
fn a_delta_stays_with_the_folder_that_it_was_made_in() {
    let (first, second) = (Scratch::with_map(QUAY), Scratch::with_map(QUAY));
    first.play().run("scene.disable bale\nscene.save");
    let file = delta_file(&first);
    let name = file.file_name().unwrap().to_str().unwrap();
    second.write(
        &format!("home/deltas/{name}"),
        fs::read_to_string(&file).unwrap(),
    );
    assert!(second.play().field::<bool>("bale", "enabled"));
    assert!(!first.play().field::<bool>("bale", "enabled"));
}

#[test]
fn a_newer_or_damaged_delta_is_reported_and_kept() {
    let scratch = Scratch::with_map(QUAY);
    scratch.play().run("scene.save");
    let newer = r#"{ "version": 2, "deleted": ["bale"] }"#;
    for (text, words) in [(newer, "newer version"), ("{ \"del", "is not used")] {
        fs::write(delta_file(&scratch), text).unwrap();
        let finished = scratch.script("editor.pending\nscene.save\n", &[]);
        assert_eq!((finished.status, finished.out.trim()), (1, "[]"));
        assert!(finished.said.contains(words), "{finished:?}");
        assert_eq!(fs::read_to_string(delta_file(&scratch)).unwrap(), text);
    }
}

#[test]
fn a_save_after_play_writes_the_authored_poses() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    let ahead = glam::Vec3::new(2.0, 0.0, -20.0);
    let before = session.pixel(ahead);
    session.run("input.down w\nwait 1.5\ninput.up w");
    assert_ne!(
        session.pixel(ahead),
        before,
        "the player should have walked"
    );
    session.run("editor\nscene.rename bale Wool\neditor.save");
    assert_eq!(scratch.source(), QUAY.replace("\"Bale\"", "\"Wool\""));
}

#[test]
fn a_record_filed_under_a_part_outlasts_a_new_export() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    session.ask::<Value>("editor.create dh.light 0 2 1");
    session.run("scene.put light parent \"world/shed/wall\"");
    session.run("editor.save");
    let (source, model) = (scratch.source(), scratch.path("port/models/shed/shed.gltf"));
    let original = fs::read_to_string(&model).unwrap();
    for (export, is_under_the_wall) in [
        (original.replace("[0, 1, 0]", "[5, 1, 0]"), true),
        (original.replace("\"wall\"", "\"fence\""), false),
        (original.clone(), true),
    ] {
        fs::write(&model, export).unwrap();
        session.run("editor.build\neditor.save");
        assert_eq!(session.position("light"), glam::Vec3::new(0.0, 2.0, 1.0));
        let parent: Value = session.field("light", "parent");
        assert!(
            !is_under_the_wall || parent == "world/shed/wall",
            "{parent}"
        );
        assert_eq!(scratch.source(), source);
    }
}
