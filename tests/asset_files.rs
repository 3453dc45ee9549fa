//! What the editor does to asset files: saving, making, importing, searching and renaming.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use dh_compiler::Workspace;
use dh_content::{Barcode, Diagnostic};
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session, imported_shed, write_shed};

const STONE: &str = "port/materials/stone.dh-mat";
const WORN: &str = "\u{feff}// Usé.\r\n{\r\n\t\"$type\": \"dh.material\",\r\n\t\"roughness\": 0.50, // matt\r\n\t\"metallic\": 0.10,\r\n}\r\n";
const RUST: &str = r#"{ "$type": "dh.material", "roughness": 0.9, "metallic": 0.5 }"#;

fn text(scratch: &Scratch, path: &str) -> String {
    fs::read_to_string(scratch.path(path)).unwrap()
}

fn stated(scratch: &Scratch, path: &str) -> Value {
    let value = dh_content::Value::parse(&text(scratch, path)).unwrap();
    serde_json::from_str(&value.to_string()).unwrap()
}

fn picture(scratch: &Scratch, path: &str, shade: u8) {
    scratch.write(path, "");
    let pixels = image::RgbaImage::from_pixel(4, 4, image::Rgba([shade, 128, 255, 255]));
    pixels.save(scratch.path(path)).unwrap();
}

/// A port beside a pallet of props that it does not depend on.
fn with_props() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("props/pallet.dh", r#"{ "id": "props" }"#);
    scratch.write("props/rust.dh-mat", RUST);
    scratch
}

/// Every file and folder of the pallets.
fn everything(scratch: &Scratch) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    fn walk(folder: &Path, all: &mut BTreeMap<PathBuf, Option<Vec<u8>>>) {
        for entry in fs::read_dir(folder).into_iter().flatten() {
            let path = entry.unwrap().path();
            all.insert(path.clone(), fs::read(&path).ok());
            walk(&path, all);
        }
    }
    let mut all = BTreeMap::new();
    (["port", "props"].iter()).for_each(|pallet| walk(&scratch.path(pallet), &mut all));
    all
}

/// Runs lines of which the last is refused with these words, and changes no file.
#[track_caller]
fn refused(scratch: &Scratch, lines: &str, words: &str) {
    let before = everything(scratch);
    let done = scratch.script(format!("editor\n{lines}"), &[]);
    assert!(done.status != 0 && done.said.contains(words), "{done:?}");
    assert_eq!(everything(scratch), before);
}

#[track_caller]
fn assert_builds(scratch: &Scratch, pallet: &str) {
    let done = scratch.command(&["check", pallet]);
    assert_eq!(done.status, 0, "{done:?}");
}

fn has_unsaved(session: &mut Session) -> bool {
    session.run("editor.discard");
    let asks = session.shows("Discard changes?");
    if asks {
        session.run("ui.click Cancel");
    }
    asks
}

#[test]
fn a_save_touches_one_value_keeps_an_outside_change_and_can_be_undone() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write(STONE, WORN);
    let mut session = scratch.edit();
    session.run(
        "material.set materials/stone roughness 0.25\nmaterial.set materials/stone opacity 0.5",
    );
    let outside = WORN.replace("0.10", "0.70");
    scratch.write(STONE, &outside);
    session.run("material.save materials/stone roughness");
    assert_eq!(text(&scratch, STONE), outside.replace("0.50", "0.25"));
    assert!(has_unsaved(&mut session));
    session.run("editor.undo");
    assert!(!has_unsaved(&mut session));
    session.run("editor.undo\ninput.key ctrl+s");
    assert_eq!(text(&scratch, STONE), outside.replace("0.50", "0.5"));
    assert!(!has_unsaved(&mut session));
}

#[test]
fn an_outside_change_to_the_same_field_is_refused_even_after_a_build() {
    for between in ["wait 0", "editor.build"] {
        let scratch = Scratch::with_map(QUAY);
        scratch.write(STONE, WORN);
        let mut session = scratch.edit();
        session.run("material.set materials/stone roughness 0.25");
        let outside = WORN.replace("0.50", "0.9");
        scratch.write(STONE, &outside);
        session.run(between);
        assert!(session.has_ended_after("material.save materials/stone"));
        assert!(
            session
                .said()
                .contains("roughness changed outside the editor")
        );
        assert_eq!(text(&scratch, STONE), outside);
    }
    refused(
        &with_props(),
        "material.save materials/stone",
        "nothing to save",
    );
}

#[test]
fn a_variant_takes_a_free_name_the_slots_and_the_dependency() {
    let scratch = with_props();
    scratch.write("port/materials/rust.dh-mat", RUST);
    let mut session = scratch.edit();
    session.run("material.bind stone props:rust\nmaterial.set props:rust roughness 0.25");
    session.run("material.save props:rust\nmaterial.set materials/rust-2 opacity 0.5\neditor.save");
    let expected = json!({ "$type": "dh.material", "name": "rust-2",
        "inherits": "props:rust.dh-mat", "roughness": 0.25, "opacity": 0.5 });
    assert_eq!(stated(&scratch, "port/materials/rust-2.dh-mat"), expected);
    assert_eq!(text(&scratch, "props/rust.dh-mat"), RUST);
    assert_eq!(
        scratch.source(),
        QUAY.replace("stone.dh-mat", "rust-2.dh-mat")
    );
    assert_eq!(
        stated(&scratch, "port/pallet.dh")["dependencies"],
        json!(["props"])
    );
    assert!(!has_unsaved(&mut session));
    assert_builds(&scratch, "port");
}

#[test]
fn a_variant_that_clears_a_field_states_the_rest_itself() {
    let scratch = with_props();
    (scratch.edit()).run("material.unset props:rust metallic\nmaterial.save props:rust");
    let expected = json!({ "$type": "dh.material", "name": "rust", "roughness": 0.9 });
    assert_eq!(stated(&scratch, "port/materials/rust.dh-mat"), expected);
}

#[test]
fn saving_a_map_adds_the_pallet_that_it_names_unless_that_makes_a_circle() {
    let lines = "material.bind stone props:rust\neditor.save";
    let scratch = with_props();
    scratch.edit().run(lines);
    assert_builds(&scratch, "port");
    let scratch = with_props();
    scratch.write(
        "props/pallet.dh",
        r#"{ "id": "props", "dependencies": ["port"] }"#,
    );
    refused(&scratch, lines, "which depends on it");
}

#[test]
fn save_leaves_a_borrowed_material_and_the_guard_makes_its_variant() {
    let scratch = with_props();
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("material.bind stone props:rust\nmaterial.set props:rust roughness 0.25");
    session.run("input.key ctrl+s");
    assert!(
        session
            .ask::<Value>("console.lines")
            .to_string()
            .contains("left unsaved: props:rust")
    );
    session.run("editor.quit");
    assert!(session.has_ended_after("ui.click Save"));
    assert_eq!(
        stated(&scratch, "port/materials/rust.dh-mat")["roughness"],
        0.25
    );
    assert_eq!(
        scratch.source(),
        QUAY.replace("stone.dh-mat", "rust.dh-mat")
    );
}

#[test]
fn retuning_outlives_a_crash_and_goes_with_a_discard() {
    let scratch = with_props();
    (scratch.edit_with(&["--ask"])).run("material.set props:rust roughness 0.25\nwait 3.1");
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("ui.click Restore\nmaterial.save props:rust");
    assert_eq!(
        stated(&scratch, "port/materials/rust.dh-mat")["roughness"],
        0.25
    );
    session.run("material.set materials/stone opacity 0.5\neditor.discard\nui.click Discard");
    assert!(!has_unsaved(&mut session));
}

#[test]
fn retuning_goes_along_to_a_copy_of_the_map() {
    let scratch = with_props();
    let mut session = scratch.edit();
    session.run("material.set materials/stone opacity 0.5\neditor.saveCopy dock pier");
    session.run("material.save port:materials/stone");
    assert_eq!(
        stated(&scratch, "dock/materials/stone.dh-mat")["opacity"],
        0.5
    );
}

#[test]
fn a_new_material_is_live_and_takes_a_pictures_siblings() {
    let scratch = with_props();
    for name in ["pavé_Albedo", "pavé_normal", "pavé-2_height"] {
        picture(&scratch, &format!("port/art/{name}.png"), 9);
    }
    let mut session = scratch.edit();
    session
        .run("material.new materials\nmaterial.new materials\nmaterial.new . art/pavé_Albedo.png");
    session.run("material.bind stone materials/new-material-2\neditor.save");
    let textures = json!({ "baseColor": "art/pavé_Albedo.png", "normal": "art/pavé_normal.png" });
    assert_eq!(stated(&scratch, "port/pavé.dh-mat")["textures"], textures);
    assert_builds(&scratch, "port");
    refused(&scratch, "material.new core:materials", "no source");
}

#[test]
fn an_import_brings_what_files_refer_to_and_overwrites_nothing() {
    let scratch = with_props();
    write_shed(&scratch);
    picture(&scratch, "port/in/été 1.png", 1);
    picture(&scratch, "été 1.png", 2);
    picture(&scratch, "kit/maps/moss.png", 3);
    let moss =
        r#"{ "$type": "dh.material", "textures": { "baseColor": "maps/moss.png" } } // ours"#;
    scratch.write("kit/moss.dh-mat", moss);
    scratch.write("kit/notes.txt", "no asset");
    for file in ["shed.gltf", "shed data.bin"] {
        fs::copy(scratch.path(file), scratch.path(&format!("kit/{file}"))).unwrap();
    }
    let before = fs::read(scratch.path("port/in/été 1.png")).unwrap();
    (scratch.edit()).run(r#"asset.import in "été 1.png" "shed data.bin" shed.gltf kit"#);
    assert_eq!(fs::read(scratch.path("port/in/été 1.png")).unwrap(), before);
    for path in [
        "été 1-2.png",
        "shed/shed data.bin",
        "kit/shed.gltf",
        "kit/maps/moss.png",
    ] {
        assert!(scratch.path("port/in").join(path).is_file(), "{path}");
    }
    assert!(!scratch.path("port/in/kit/notes.txt").exists());
    assert_eq!(
        text(&scratch, "port/in/kit/moss.dh-mat"),
        moss.replace("maps/", "in/kit/maps/")
    );
    assert_builds(&scratch, "port");

    scratch.write("torn.png", "no picture");
    scratch.write("lost.dh-mat", moss);
    refused(
        &scratch,
        "asset.import new kit/notes.txt",
        "no picture, model or material",
    );
    refused(&scratch, "asset.import new torn.png", "torn.png");
    refused(
        &scratch,
        "asset.import new lost.dh-mat",
        "maps/moss.png is missing",
    );
}

#[test]
fn references_are_found_in_files_and_unsaved_edits_and_lead_to_their_referrer() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    let found: Value = session.ask(r#"asset.references "models/shed/shed data.bin""#);
    assert_eq!(
        (&found[0]["file"], &found[0]["line"]),
        (&json!("port:models/shed/shed.gltf"), &json!(9))
    );
    let record = r#"{"$type": "instance", "id": "twin", "source": "models/shed/shed.gltf"}"#;
    session.run(&format!("scene.insert world {record}\neditor.select"));
    let found: Vec<Value> = session.ask("asset.references models/shed/shed.gltf");
    let places: Vec<Value> = found
        .iter()
        .map(|it| json!([it["line"], it["object"]]))
        .collect();
    assert_eq!(places, [json!([5, null]), json!([null, "twin"])]);
    session.run("asset.findReferences models/shed/shed.gltf");
    let row = session.widget("port:maps/quay.dh-map · twin, unsaved");
    session.click(row.centre());
    assert_eq!(session.selection(), ["twin"]);
}

#[test]
fn a_rename_keeps_each_spelling_and_every_other_byte() {
    let scratch = with_props();
    picture(&scratch, "port/art/moss.png", 1);
    scratch.write(
        "port/art/base.dh-map",
        r#"{ "$type": "dh.map", "objects": [] }"#,
    );
    scratch.write("port/art/moss.dh-mat", RUST);
    let files = [
        (
            "props/pallet.dh",
            r#"{ "id": "props", "dependencies": ["port"], "components": { "props.sign": {
            "fields": { "face": { "type": "asset", "default": "port:@/moss.png" } } } } }"#,
        ),
        (
            "props/child.dh-map",
            "\u{feff}{ \"$type\": \"dh.map\", \"inherits\": \"port:@/base\", // art/base\r\n\
            \"materials\": { \"é\": \"port:@\\\\moss\" }, \"objects\": [{ \"$type\": \"object\", \"id\": \"art\",\r\n\
            \"components\": [{ \"$type\": \"props.sign\", \"face\": \"port:@/moss.png\" }] }] }",
        ),
        (
            "port/wet.dh-mat",
            r#"{ "$type": "dh.material", "inherits": "@/moss.dh-mat", "textures": { "baseColor": "port:@/moss.png" } }"#,
        ),
    ];
    (files.iter()).for_each(|(path, text)| scratch.write(path, text.replace('@', "art")));
    assert_builds(&scratch, "props");
    scratch
        .edit()
        .run("asset.rename art Art\nasset.rename Art \"vieux décor\"");
    for (path, template) in files {
        assert_eq!(text(&scratch, path), template.replace('@', "vieux décor"));
    }
    assert_builds(&scratch, "props");
}

#[test]
fn a_rename_that_fails_anywhere_changes_nothing() {
    let scratch = with_props();
    let rename = "asset.rename materials/stone.dh-mat new/rock.dh-mat";
    scratch.write("port/taken.dh-mat", RUST);
    refused(
        &scratch,
        "asset.rename materials/stone.dh-mat taken.dh-mat",
        "exists already",
    );
    refused(
        &scratch,
        "asset.rename materials/stone.dh-mat stone.png",
        "extension",
    );
    refused(
        &scratch,
        "asset.rename materials materials/old",
        "into itself",
    );
    refused(&scratch, "asset.rename maps levels", "is open");

    let (late, child) = (
        "props/wet.dh-mat",
        r#"{ "inherits": "port:materials/stone.dh-mat" }"#,
    );
    scratch.write(late, child.replace('}', ""));
    refused(&scratch, rename, "wet.dh-mat(1");
    scratch.write(late, child);
    let mut permissions = fs::metadata(scratch.path(late)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path(late), permissions).unwrap();
    refused(&scratch, rename, "read-only");
}

#[test]
fn the_session_follows_a_rename_with_its_edits_and_its_history() {
    let scratch = with_props();
    picture(&scratch, "port/materials/moss.png", 1);
    scratch.write("port/materials/wet.dh-mat", RUST);
    let mut session = scratch.edit();
    session.run("scene.transform bale 2 0.5 4.25\nmaterial.set materials/stone textures.baseColor materials/moss.png");
    session.run("material.bind stone materials/wet\nasset.rename materials looks\neditor.save");
    let moved = QUAY.replace("[2,  0.5,  -1]", "[2,  0.5,  4.25]");
    assert_eq!(
        scratch.source(),
        moved.replace("materials/stone", "looks/wet")
    );
    assert_eq!(
        stated(&scratch, "port/looks/stone.dh-mat")["textures"]["baseColor"],
        "looks/moss.png"
    );
    session.run("editor.undo\neditor.save");
    assert_eq!(
        scratch.source(),
        moved.replace("materials/stone", "looks/stone")
    );
}

#[test]
fn a_model_takes_its_files_along_and_its_deleted_instance_saves_without_a_clash() {
    let scratch = imported_shed();
    refused(
        &scratch,
        r#"asset.rename "models/shed/shed data.bin" data.bin"#,
        "to stay where it is",
    );
    let slot = r#"{ "materials": { "shed.0": "core:materials/water-pool" },
        "objects": [{ "$type": "instance", "id": "a", "source": "models/shed/shed.gltf" }] }"#;
    scratch.write("port/maps/yard.dh-map", slot);
    refused(
        &scratch,
        "asset.rename models/shed/shed.gltf hut.gltf",
        "slot shed.0",
    );
    fs::remove_file(scratch.path("port/maps/yard.dh-map")).unwrap();
    let mut session = scratch.edit();
    session.run(
        "scene.transform wall 1 2 3\nasset.rename models/shed/shed.gltf huts/hut.gltf\neditor.save",
    );
    assert!(scratch.path("port/huts/shed data.bin").is_file());
    assert!(scratch.source().contains("huts/hut.gltf") && scratch.source().contains("children"));
    session.run("scene.delete world\nasset.rename huts sheds\neditor.save");
    assert!(!scratch.source().contains("hut.gltf"));
    session.run("editor.undo\neditor.save");
    assert!(
        scratch.source().contains("sheds/hut.gltf"),
        "{}",
        scratch.source()
    );
    assert_builds(&scratch, "port");
}

#[test]
fn inspectors_windows_and_the_history_follow_a_rename() {
    let scratch = Scratch::with_map(QUAY);
    picture(&scratch, "port/materials/a.png", 9);
    let mut session = scratch.edit();
    session.run(
        "editor.inspect materials/stone\nmaterial.set materials/stone metallic 1
         editor.preview materials/stone.dh-mat\neditor.preview materials/a.png
         ui.click Lock Inspector\nasset.rename materials looks\nwait 0.1",
    );
    assert!(session.shows("port:looks/a.png"));
    let shown = |session: &mut Session| -> Vec<Value> {
        let previews: Vec<Value> = session.ask("editor.previews");
        previews.iter().map(|it| it["material"].clone()).collect()
    };
    assert_eq!(shown(&mut session), ["port:looks/stone.dh-mat"; 2]);
    session.run("ui.click Unlock Inspector\neditor.undo\nwait 0.1");
    assert_eq!(shown(&mut session), ["port:looks/stone.dh-mat"; 2]);
    assert!(!session.said().contains("no such"), "{}", session.said());
}

#[test]
fn a_rename_that_a_crash_cut_short_is_finished_when_a_map_opens() {
    let scratch = Scratch::with_map(QUAY);
    let child = r#"{ "$type": "dh.material", "inherits": "materials/stone" }"#;
    scratch.write("port/materials/wet.dh-mat", child);
    scratch.write("port/materials/dry.dh-mat", child);
    let workspace = Workspace::new(scratch.path("home/cache"), scratch.path("workspace"));
    let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
    let [from, to] =
        ["stone", "slate"].map(|it| Barcode::new("port", &format!("materials/{it}.dh-mat")));
    let journals = || Vec::from_iter(fs::read_dir(scratch.path("home/cache/renames")).unwrap());

    // The disk as a crash leaves it: the journal, one file rewritten, and nothing moved.
    let mut left = None;
    let refused = workspace.files(&source).rename(&from, &to, |_| {
        let journal = fs::read(journals().remove(0).unwrap().path()).unwrap();
        left = Some((journal, scratch.source()));
        Err::<(), _>(Diagnostic::error("", "taken back").into())
    });
    assert!(refused.is_err() && journals().is_empty());
    let (journal, map) = left.unwrap();
    scratch.write("home/cache/renames/left", journal);
    scratch.write("port/maps/quay.dh-map", map);
    let edited = r#"{ "$type": "dh.material" }"#;
    scratch.write("port/materials/dry.dh-mat", edited);

    let done = scratch.script("echo open", &[]);
    assert!(
        done.status == 0 && done.said.contains("it has changed since"),
        "{done:?}"
    );
    assert!(text(&scratch, "port/materials/wet.dh-mat").contains("materials/slate"));
    assert_eq!(text(&scratch, "port/materials/dry.dh-mat"), edited);
    assert!(!scratch.path(STONE).exists() && journals().is_empty());
    assert_builds(&scratch, "port");
}

#[test]
fn a_window_goes_on_while_references_are_searched_for() {
    let scratch = Scratch::with_map(QUAY);
    let mut stepped = crate::frames::Stepped::edit(&scratch);
    let game = stepped.client.game();
    let lines = game.console.count(dh_engine::Severity::Info);
    let answer = stepped
        .client
        .run("asset.references materials/stone.dh-mat");
    assert_eq!(answer, Ok(None));
    stepped.until(|it| it.client.game().console.count(dh_engine::Severity::Info) > lines);
}

#[test]
fn a_supplied_child_is_folded_once_and_again_when_its_parent_changes() {
    let scratch = Scratch::with_map(QUAY);
    let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
    let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
    let built = workspace
        .load(&source, &dh_compiler::Progress::new())
        .unwrap();
    let mut assets = dh_content::Assets::new(built.library.into());
    let child = Barcode::new("port", "objects/child.dh-obj");
    scratch.write(
        "port/objects/child.dh-obj",
        r#"{ "$type": "dh.object", "inherits": "objects/base.dh-obj" }"#,
    );
    for id in ["first", "second"] {
        let base = json!({ "$type": "dh.object", "objects": [{ "$type": "object", "id": id }] });
        scratch.write("port/objects/base.dh-obj", base.to_string());
        assets.supply(
            &workspace
                .supply(&source, &child, dh_content::PictureUse::Color)
                .unwrap(),
        );
        let folded = assets.map(&child).unwrap();
        assert_eq!(folded.records[0].id.as_str(), id);
        assert!(std::sync::Arc::ptr_eq(
            &folded,
            &assets.map(&child).unwrap()
        ));
    }
}

#[test]
fn a_duplicate_of_a_map_has_its_terrain_and_only_assets_are_duplicated() {
    let scratch = with_props();
    scratch.write("port/maps/pier.dh-map", QUAY);
    let mut session = scratch.edit();
    scratch.write("port/maps/pier.dh-map.dh-terrain", "hills");
    session.run("asset.duplicate maps/pier.dh-map");
    assert_eq!(text(&scratch, "port/maps/pier-2.dh-map"), QUAY);
    assert_eq!(
        text(&scratch, "port/maps/pier-2.dh-map.dh-terrain"),
        "hills"
    );

    let scratch = with_props();
    for name in ["maps", "pallet.dh", "gone.dh-mat"] {
        let line = format!("asset.duplicate {name}");
        refused(&scratch, &line, "no asset has that name");
    }
    let line = "asset.duplicate core:maps/flat-map.dh-map";
    refused(&scratch, line, "no source to write to");
}
