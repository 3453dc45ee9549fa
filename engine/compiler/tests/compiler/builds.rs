//! Building, caching and checking pallets.

use std::fs;

use dh_compiler::{Progress, build_to, check};
use dh_content::{Asset, Entry, Material, Pallet, PalletWriter};
use serde_json::json;

use crate::fixture::{Gltf, Project, assert_says, demo, plain_png, textured};

const YARD: &str = r#"{
  "$type": "dh.map",
  "materials": { "wall": "plaster.dh-mat" },
  "objects": [
    { "$type": "instance", "id": "world", "source": "a.gltf" },
  ],
}"#;

fn yard() -> Project {
    let gltf = Gltf::triangle().dressed(textured(), json!({ "uri": "a.png" }));
    let project = Project::new();
    project
        .write("demo/yard.dh-map", YARD)
        .write("demo/plaster.dh-mat", r#"{ "$type": "dh.material" }"#)
        .write("demo/a.gltf", gltf.text("a.bin"))
        .write("demo/a.bin", &gltf.binary)
        .write("demo/a.png", plain_png([9; 4]));
    project
}

fn built_bytes(project: &Project) -> Vec<u8> {
    build_to(
        &project.path("demo"),
        &project.path("out.pallet"),
        &Progress::new(),
    )
    .unwrap();
    fs::read(project.path("out.pallet")).unwrap()
}

#[test]
fn the_same_sources_give_the_same_bytes_anywhere_and_after_any_earlier_build() {
    let (here, there) = (yard(), yard());
    built_bytes(&there);
    for project in [&here, &there] {
        project.write("demo/a.png", plain_png([7; 4]));
    }
    assert_eq!(built_bytes(&here), built_bytes(&there));
}

#[test]
fn entries_whose_inputs_are_unchanged_are_taken_from_the_last_build() {
    let project = yard();
    let bytes = built_bytes(&project);
    let first = Pallet::from_bytes(bytes.clone()).unwrap();
    // The key is not public, but it is one of the 32-byte runs of the table.
    let keys = bytes.windows(32).map(|run| run.try_into().unwrap());
    let made_model = |key: &[u8; 32]| {
        first
            .reuse(key)
            .is_some_and(|made| made[0].path() == "a.gltf")
    };
    let key = keys.into_iter().find(made_model).unwrap();
    let mut marked = PalletWriter::new("demo", Vec::new());
    first
        .reuse(&key)
        .unwrap()
        .into_iter()
        .for_each(|entry| marked.add_entry(entry));
    marked.add_entry(Entry::encode("mark", &Asset::from(Material::default())).made_from(key));
    project.write("out.pallet", marked.finish());

    let has_mark = || {
        Pallet::from_bytes(built_bytes(&project))
            .unwrap()
            .kind("mark")
            .is_some()
    };
    project.write("demo/yard.dh-map", YARD.replace("world", "town"));
    assert!(has_mark());
    project.write("demo/a.bin", [0; 36]);
    assert!(!has_mark());
}

#[test]
fn a_failed_or_canceled_build_leaves_the_old_pallet() {
    let project = yard();
    let (before, out) = (built_bytes(&project), project.path("out.pallet"));
    let canceled = Progress::new();
    canceled.cancel();
    for (text, progress) in [
        (&YARD[..40], Progress::new()),
        (&YARD.replace("world", "town"), canceled),
    ] {
        project.write("demo/yard.dh-map", text);
        assert!(build_to(&project.path("demo"), &out, &progress).is_err());
        assert_eq!(fs::read(&out).unwrap(), before);
    }
}

#[test]
fn a_change_to_any_input_makes_the_pallet_stale() {
    let project = yard();
    let (workspace, progress) = (&project.workspace, Progress::new());
    let map = workspace.locate("demo:yard").unwrap();
    assert_eq!(
        workspace
            .locate(project.path("demo/yard.dh-map").to_str().unwrap())
            .unwrap(),
        map
    );
    assert!(workspace.is_stale(&map));
    workspace.load(&map, &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);

    for name in [
        "pallet.dh",
        "yard.dh-map",
        "plaster.dh-mat",
        "a.gltf",
        "a.bin",
        "a.png",
    ] {
        let path = format!("demo/{name}");
        let bytes = fs::read(project.path(&path)).unwrap();
        project.write(&path, [&bytes[..], b" "].concat());
        assert!(workspace.is_stale(&map), "{name}");
        project.write(&path, bytes);
        assert!(!workspace.is_stale(&map), "{name}");
    }
    project
        .write("demo/notes.txt", "")
        .write("demo/.hidden.dh-map", "");
    assert!(!workspace.is_stale(&map));
    project.write("demo/new.dh-map", YARD);
    assert!(workspace.is_stale(&map));
}

#[test]
fn a_damaged_or_unwritable_cache_does_not_stop_a_load() {
    let project = yard();
    let map = project.workspace.locate("demo:yard").unwrap();
    let load = || project.workspace.load(&map, &Progress::new()).unwrap();
    project.write("cache", "a file where the folder should be");
    assert_says(&load().warnings.to_string(), &["warning"]);

    fs::remove_file(project.path("cache")).unwrap();
    let mut bytes = load().library.pallets()[0].to_bytes();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(
        project
            .workspace
            .compiled_path(&project.path("demo"))
            .unwrap(),
        bytes,
    )
    .unwrap();
    assert_eq!(load().library.map(&map.barcode).unwrap().records.len(), 1);
}

#[test]
fn core_is_always_there() {
    let project = Project::new();
    let map = project.workspace.locate("core:maps/flat-map").unwrap();
    let built = project.workspace.load(&map, &Progress::new()).unwrap();
    assert!(map.file.is_none() && built.warnings.is_empty());
    assert_eq!(
        &built.library.map(&map.barcode).unwrap().records[0]
            .id
            .to_string(),
        "floor"
    );
}

#[test]
fn a_bad_reference_is_refused_at_its_line() {
    let project = yard();
    for (from, to, words) in [
        (
            "plaster",
            "plastre",
            ["yard.dh-map(3", "did you mean plaster.dh-mat?"],
        ),
        (
            "a.gltf",
            "gone.glb",
            ["yard.dh-map(5", "gone.glb is missing"],
        ),
        (
            "a.gltf",
            "plaster.dh-mat",
            ["yard.dh-map(", "is not a model"],
        ),
        (
            "plaster",
            "kit:plaster",
            ["yard.dh-map(3", "add \"kit\" to the dependencies"],
        ),
        (
            "\"objects\"",
            "\"inherits\": \"demo:yard\", \"objects\"",
            ["yard.dh-map(4", "circle"],
        ),
    ] {
        assert_says(
            &project
                .write("demo/yard.dh-map", YARD.replace(from, to))
                .refusal(),
            &words,
        );
    }
}

#[test]
fn an_override_that_finds_no_part_is_reported_and_kept() {
    let project = yard();
    let children = r#""a.gltf", "children": [{ "path": "triangle", "name": "A" }, { "path": "gone", "name": "B" }]"#;
    let built = project
        .write("demo/yard.dh-map", YARD.replace("\"a.gltf\"", children))
        .build()
        .unwrap();
    assert_eq!(built.warnings.len(), 1);
    assert_says(&built.warnings.to_string(), &["yard.dh-map(5", "\"gone\""]);
    assert_eq!(
        built.library.map(&demo("yard")).unwrap().records[0]
            .overrides
            .len(),
        2
    );
}

#[test]
fn dependencies_are_found_by_id_and_other_pallets_are_not_read() {
    let project = yard();
    project
        .write(
            "demo/pallet.dh",
            r#"{ "id": "demo", "dependencies": ["kit"] }"#,
        )
        .write("demo/yard.dh-map", YARD.replace("plaster", "kit:brick"))
        .write("broken/pallet.dh", "{");
    assert_says(&project.refusal(), &["pallet.dh", "\"kit\""]);

    project
        .write("any name/pallet.dh", r#"{ "id": "kit" }"#)
        .write("any name/brick.dh-mat", r#"{ "$type": "dh.material" }"#);
    assert_eq!(project.build().unwrap().library.pallets().len(), 3);

    let map = project.workspace.locate("demo:yard").unwrap();
    fs::remove_file(project.path("any name/brick.dh-mat")).unwrap();
    assert!(project.workspace.is_stale(&map));
    assert!(project.workspace.load(&map, &Progress::new()).is_err());
    assert!(project.workspace.load(&map, &Progress::new()).is_err());

    project.write(
        "any name/pallet.dh",
        r#"{ "id": "kit", "dependencies": ["demo"] }"#,
    );
    assert_says(&project.refusal(), &["demo → kit → demo"]);
}

#[test]
fn check_reports_a_whole_pallet_or_what_one_file_leads_to() {
    let project = yard();
    project
        .write("demo/plaster.dh-mat", "{")
        .write("demo/other.glb", "");
    let files = |path| -> Vec<_> {
        let problems = check(&project.path(path));
        problems
            .iter()
            .map(|it| it.file.file_name().unwrap().to_owned())
            .collect()
    };
    assert_eq!(files("demo"), ["plaster.dh-mat", "other.glb"]);
    assert_eq!(files("demo/yard.dh-map"), ["plaster.dh-mat"]);
    assert!(files("demo/a.gltf").is_empty());
}
