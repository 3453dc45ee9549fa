//! New pallets and imports.

use std::fs;

use dh_compiler::{Progress, check, import, new_pallet};
use serde_json::json;

use crate::fixture::{Gltf, Project, assert_says, picture, plain_png, textured};

/// Writes `downloads/town #1.gltf` and its buffer, but not its picture.
fn download(project: &Project, picture: &str) -> std::path::PathBuf {
    let gltf = Gltf::triangle().dressed(textured(), json!({ "uri": picture }));
    project
        .write("downloads/town #1.gltf", gltf.text("town.bin"))
        .write("downloads/town.bin", &gltf.binary);
    project.path("downloads/town #1.gltf")
}

#[test]
fn a_new_pallet_is_sound_and_is_never_made_twice() {
    let project = Project::new();
    let map = new_pallet(&project.path("My Level!")).unwrap();
    assert!(check(&map).is_empty());
    assert_eq!(
        project.workspace.locate("my-level:maps/main").unwrap().file,
        Some(map)
    );
    assert!(new_pallet(&project.path("demo")).is_err());
}

#[test]
fn only_a_vast_model_lowers_its_maps_texel_density() {
    for (metres, density) in [(1.0, 8.0), (700.0, 8.0), (2000.0, 1.0), (1e6, 0.125)] {
        let project = Project::new();
        let nodes = json!([{ "mesh": 0, "scale": [metres, metres, metres] }]);
        project.write("plain.glb", Gltf::triangle().with("nodes", nodes).glb());
        let (map, _) = import(&project.path("plain.glb"), &project.path("new"), None).unwrap();
        let source = project.workspace.locate(map.to_str().unwrap()).unwrap();
        let built = project.workspace.load(&source, &Progress::new()).unwrap();
        let map = built.library.map(&source.barcode).unwrap();
        let lightmap = map.settings.section::<dh_content::Lightmap>();
        assert_eq!(lightmap.texel_density, density, "{metres} m");
    }
}

#[test]
fn an_import_loads_with_the_original_gone() {
    let project = Project::new();
    let file = download(&project, "textures%2Fa%20%C3%A9.webp");
    let webp = picture(image::ImageFormat::WebP, [2, 2], |_, _| [9; 4]);
    project.write("downloads/textures/a é.webp", webp);
    let (map, _) = import(&file, &project.path("new"), None).unwrap();
    fs::remove_dir_all(project.path("downloads")).unwrap();

    let source = project.workspace.locate(map.to_str().unwrap()).unwrap();
    let built = project.workspace.load(&source, &Progress::new()).unwrap();
    let world = &built.library.map(&source.barcode).unwrap().records[0];
    assert!(built.warnings.is_empty() && world.id.to_string() == "world");
    assert_eq!(
        built
            .library
            .model(world.source.as_ref().unwrap())
            .unwrap()
            .parts
            .len(),
        1
    );
}

#[test]
fn pictures_from_above_the_model_come_along_and_are_named_but_data_does_not() {
    let project = Project::new();
    project.write("textures/oak.png", plain_png([9; 4]));
    let file = download(&project, "../textures/oak.png");
    let (map, warnings) = import(&file, &project.path("new"), None).unwrap();
    assert_says(&warnings.to_string(), &["../textures/oak.png is copied"]);
    fs::remove_dir_all(project.path("textures")).unwrap();
    assert!(check(&map).is_empty());
    assert!(project.path("new/models/town -1/textures/oak.png").exists());

    let gltf = Gltf::triangle();
    project
        .write("private.bin", &gltf.binary)
        .write("downloads/a.gltf", gltf.text("../private.bin"));
    let refusal = import(
        &project.path("downloads/a.gltf"),
        &project.path("new"),
        None,
    );
    assert_says(
        &refusal.unwrap_err().to_string(),
        &["private.bin", "outside"],
    );
}

#[cfg(unix)]
#[test]
fn an_import_follows_no_link_out_of_its_reach() {
    let project = Project::new();
    let file = download(&project, "link.png");
    project.write("private.png", plain_png([9; 4]));
    std::os::unix::fs::symlink("../private.png", project.path("downloads/link.png")).unwrap();
    let refusal = import(&file, &project.path("new"), None).unwrap_err();
    assert_says(&refusal.to_string(), &["link.png", "outside"]);
}

#[test]
fn a_refused_import_leaves_nothing() {
    let project = Project::new();
    project
        .write("downloads/cut.png", &plain_png([9; 4])[..40])
        .write(".private/a.png", plain_png([9; 4]));
    for (picture, cause) in [
        ("gone.png", "no such file"),
        ("cut.png", "damaged"),
        ("../../../above.png", "outside"),
        ("../.private/a.png", "hidden"),
    ] {
        let refusal = import(&download(&project, picture), &project.path("new"), None).unwrap_err();
        assert_says(&refusal.to_string(), &["town #1.gltf", picture, cause]);
        assert!(!project.path("new").exists());
    }

    project
        .write("a.glb", Gltf::triangle().glb())
        .write("demo/maps/taken.dh-map", "mine");
    for name in ["taken", "../up"] {
        assert!(import(&project.path("a.glb"), &project.path("demo"), Some(name)).is_err());
        assert!(!project.path("demo/models").exists());
    }
    assert_eq!(
        fs::read(project.path("demo/maps/taken.dh-map")).unwrap(),
        b"mine"
    );
}

#[test]
fn an_import_shares_an_equal_model_and_replaces_no_other() {
    let project = Project::new();
    let placed = |file: &str, name| {
        let (map, _) = import(&project.path(file), &project.path("demo"), Some(name)).unwrap();
        fs::read_to_string(map).unwrap()
    };
    project.write("a.glb", Gltf::triangle().glb());
    assert_eq!(placed("a.glb", "one"), placed("a.glb", "two"));
    project.write(
        "a.glb",
        Gltf::triangle().with("nodes", json!([{ "mesh": 0 }])).glb(),
    );
    assert_says(&placed("a.glb", "three"), &["\"models/a-2.glb\""]);
    project.write("demo/art/b.glb", Gltf::triangle().glb());
    assert_says(&placed("demo/art/b.glb", "four"), &["\"art/b.glb\""]);
}
