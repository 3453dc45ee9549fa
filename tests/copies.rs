//! The built-in maps: read-only, edited in a checkout, or saved as a copy.

use std::fs;
use std::path::Path;

use glam::Vec3;

use crate::harness::{QUAY, Scratch, Session, imported_shed};
use crate::watching::STALE;

const REASON: &str = "no one holds the source; use Save a Copy…";
const FLAT: &str = include_str!("../engine/compiler/core/maps/flat-map.dh-map");

fn edit_core(scratch: &Scratch) -> Session {
    let mut session = Session::start(scratch, Path::new("core:maps/flat-map"), &["--keep-going"]);
    session.run("editor\nscene.transform spawn 1 2 3");
    session
}

/// A core pallet with the flat map, whose path it returns.
fn write_core(scratch: &Scratch, folder: &str) -> std::path::PathBuf {
    scratch.write(&format!("{folder}/pallet.dh"), r#"{ "id": "core" }"#);
    for name in ["floor", "wall"] {
        let path = format!("{folder}/materials/blockout-{name}.dh-mat");
        scratch.write(&path, r#"{ "$type": "dh.material" }"#);
    }
    let map = format!("{folder}/maps/flat-map.dh-map");
    scratch.write(&map, FLAT);
    scratch.path(&map)
}

#[test]
fn quitting_a_sourceless_map_offers_a_copy_of_the_edits() {
    let scratch = Scratch::empty();
    let mut session = edit_core(&scratch);
    session.run("input.key ctrl+q\nui.click \"Save a Copy…\"");
    assert!(session.shows("Pallet id"));
}

#[test]
fn a_sourceless_map_is_saved_as_a_copy_and_the_session_goes_there() {
    let scratch = Scratch::empty();
    scratch.write("home/workspace/other/pallet.dh", r#"{ "id": "taken" }"#);
    let mut session = edit_core(&scratch);
    session.run("editor.select floor\ncamera.look 4 4 7 0 0 0\nui.click File");
    assert!(session.shows(REASON));
    assert!(!session.widget("Save (1)").enabled && !session.widget("Build").enabled);
    let seen_at = session.pixel(Vec3::X);
    session.run("input.key escape\ninput.key ctrl+s");
    assert_eq!(
        session.widget("Pallet id").value,
        "local.maps.flat-map-copy"
    );
    session.run("input.text taken\ninput.key enter");
    assert!(session.shows("The workspace has a pallet \"taken\" already; choose another id"));
    session.run("ui.click \"Pallet id\"\ninput.key ctrl+a\ninput.text mine\nui.click \"Save Copy\"\nui.click Close");

    assert!(session.shows("mine:maps/flat-map-copy.dh-map") && !session.shows(REASON));
    assert_eq!(session.position("spawn"), Vec3::new(1.0, 2.0, 3.0));
    assert!(session.pending().is_empty() && session.selection().is_empty());
    assert!(session.pixel(Vec3::X).abs_diff_eq(seen_at, 0.01));
    session.run("scene.transform spawn 7 2 3\ninput.key ctrl+s\neditor\nwait 0.5");
    let text =
        fs::read_to_string(scratch.path("home/workspace/mine/maps/flat-map-copy.dh-map")).unwrap();
    assert!(
        text.contains("[7, 2, 3]") && text.contains("\"core:materials/blockout-floor.dh-mat\""),
        "{text}"
    );
    let done = scratch.command(&["check", "home/workspace/mine"]);
    assert_eq!((done.status, done.said.as_str()), (0, ""));
}

#[test]
fn a_copy_refers_to_its_origin_and_leaves_it_alone() {
    let scratch = imported_shed();
    let source = scratch.source();
    let mut session = scratch.edit();
    session.run("scene.transform wall 3 0 0\nmap.set lighting.sky.intensity 2");
    let before: serde_json::Value = session.ask("scene.stats");
    session.run("editor.saveCopy \"mon côté\" yard");
    assert!(session.shows("mon côté:maps/yard.dh-map") && session.pending().is_empty());
    assert_eq!(
        (
            session.ask::<serde_json::Value>("scene.stats"),
            scratch.source()
        ),
        (before, source)
    );
    let text = fs::read_to_string(scratch.path("mon côté/maps/yard.dh-map")).unwrap();
    assert!(
        text.contains("\"port:models/") && text.contains("\"intensity\": 2"),
        "{text}"
    );
}

/// The quay, with something undescribed at every level.
pub(crate) fn odd_quay() -> String {
    let ours = r#""intensity": 20, "hum": 50 }, { "$type": "my.loot", "gold": [1, 2] }]"#;
    QUAY.replace(r#""intensity": 20 }]"#, ours)
        .replace(r#""id": "post","#, r#""id": "post", "tag": "tall","#)
        .replace(
            r#""version": 1,"#,
            r#""version": 1, "credits": "Zoé", "lighting": { "sky": { "haze": 3 }, "mist": 4 },"#,
        )
}

fn copy_of(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("new/maps/yard.dh-map")).unwrap()
}

fn assert_has_the_odd_parts(text: &str) {
    for part in [
        r#""hum": 50 }, { "$type": "my.loot", "gold": [1, 2]"#,
        r#""tag": "tall""#,
        r#""credits": "Zoé""#,
        r#""lighting": { "sky": { "haze": 3 }, "mist": 4 }"#,
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_copy_is_its_source_with_the_edits_and_without_the_delta() {
    let source = odd_quay().replace('\n', "\r\n");
    let scratch = Scratch::with_map(&format!("\u{feff}{source}"));
    let mut session = scratch.edit();
    session.run("scene.disable bale\nscene.delete post\nscene.save");
    session.run("scene.rename bale Wool\neditor.saveCopy new yard");
    let expected = source.replace("\"materials/", "\"port:materials/");
    assert_eq!(copy_of(&scratch), expected.replace("Bale", "Wool"));
    assert!(session.field::<bool>("bale", "enabled"));

    session.run("scene.disable lid\nscene.save");
    let mut copy = Session::start(&scratch, &scratch.path("new/maps/yard.dh-map"), &[]);
    assert!(!copy.field::<bool>("lid", "enabled"));

    // A session that switches to a map reads that map's delta.
    fs::remove_dir_all(scratch.path("new")).unwrap();
    let mut session = scratch.edit();
    session.run("editor.saveCopy new yard");
    assert!(!session.field::<bool>("lid", "enabled") && session.pending().is_empty());
}

#[test]
fn a_stale_map_is_copied_with_both_sides_and_the_world_wins_a_clash() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.rename cargo Freight\neditor.save\nscene.rename bale Wool");
    let outside = scratch
        .source()
        .replace("post", "mast")
        .replace("Bale", "Hay");
    scratch.write("port/maps/quay.dh-map", &outside);
    session.run("editor.saveCopy new yard");
    let expected = outside.replace("\"materials/", "\"port:materials/");
    assert_eq!(copy_of(&scratch), expected.replace("Hay", "Wool"));
    assert_eq!(scratch.source(), outside);
}

#[test]
fn without_a_source_the_pallet_has_what_is_undescribed() {
    let scratch = Scratch::with_map(&format!("\u{feff}{}", odd_quay()));
    let mut session = scratch.edit();
    session.run("scene.disable bale\nscene.delete post\nscene.save\nscene.rename bale Wool");
    fs::remove_file(scratch.path("port/maps/quay.dh-map")).unwrap();
    session.run("editor.saveCopy new yard");
    let text = copy_of(&scratch);
    assert_has_the_odd_parts(&text);
    assert!(text.contains("Wool") && !text.contains("enabled"), "{text}");
    assert!(session.said().contains("made from the world"));
}

#[test]
fn a_flat_copy_keeps_what_is_undescribed_in_the_map_and_its_parent() {
    let scratch = Scratch::with_map(
        r#"{ "$type": "dh.map", "version": 1, "inherits": "maps/base", "objects": [
            { "id": "lamp", "components": [{ "$type": "my.loot", "cursed": true }] }] }"#,
    );
    scratch.write("port/maps/base.dh-map", odd_quay());
    scratch
        .edit()
        .run("scene.rename bale Wool\neditor.saveCopy new yard");
    let text = copy_of(&scratch);
    assert_has_the_odd_parts(&text);
    assert!(text.contains(r#"[1, 2], "cursed": true }"#), "{text}");
    assert!(
        text.contains("Wool") && !text.contains("inherits"),
        "{text}"
    );
}

#[test]
fn a_copy_replaces_nothing_and_stays_in_the_workspace() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("notes/today.txt", "");
    for arguments in [
        "port a",
        "core a",
        "notes a",
        "../up a",
        "new ../../a",
        "new \"\"",
        ".new a",
    ] {
        let done = scratch.script(format!("editor.saveCopy {arguments}"), &[]);
        assert_eq!(done.status, 1, "{arguments}: {done:?}");
    }
    // The pallet, the notes, the home and the script.
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 4);
}

#[test]
fn a_checkout_makes_core_editable_and_save_rebuilds_it() {
    let scratch = Scratch::empty();
    let map = write_core(&scratch, "checkout/engine/compiler/core");
    let mut session = edit_core(&scratch);
    session.run("set client.dev.coreSourceDir checkout/engine");
    assert!(session.shows(REASON));
    session
        .run("set client.dev.coreSourceDir checkout\nui.click File\nui.click \"Save to core (1)\"");
    assert_eq!(
        fs::read_to_string(map).unwrap(),
        FLAT.replace("[0, 0, 4]", "[1, 2, 3]")
    );
    assert!(session.said().contains("Map rebuilt: changed Spawn") && !session.shows(STALE));
}

#[test]
fn the_checkout_above_the_program_is_found_unless_the_workspace_has_core() {
    let scratch = Scratch::empty();
    let in_checkout = write_core(&scratch, "checkout/engine/compiler/core");
    let program = scratch.path(&format!(
        "checkout/target/debug/dh{}",
        std::env::consts::EXE_SUFFIX
    ));
    fs::create_dir_all(program.parent().unwrap()).unwrap();
    let built = env!("CARGO_BIN_EXE_dh");
    fs::hard_link(built, &program)
        .or_else(|_| fs::copy(built, &program).map(drop))
        .unwrap();
    let save = |x: u32| {
        scratch.write(
            "script.txt",
            format!("scene.transform spawn {x} 0 4\neditor.save"),
        );
        let mut command = std::process::Command::new(&program);
        command
            .args(["run", "--ask", "core:maps/flat-map"])
            .arg(scratch.path("script.txt"));
        let done = command
            .env("DH_HOME", scratch.path("home"))
            .output()
            .unwrap();
        assert!(done.status.success(), "{done:?}");
    };
    save(5);
    let in_workspace = write_core(&scratch, "home/workspace/my-core");
    save(6);
    assert!(
        fs::read_to_string(in_checkout)
            .unwrap()
            .contains("[5, 0, 4]")
    );
    assert!(
        fs::read_to_string(in_workspace)
            .unwrap()
            .contains("[6, 0, 4]")
    );
}
