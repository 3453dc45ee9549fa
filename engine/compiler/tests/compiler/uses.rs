//! What materials lead to, in a Build and when one is supplied alone.

use std::sync::Arc;

use dh_compiler::{MapSource, Progress};
use dh_content::{Assets, Barcode, Library, PictureUse, Texture, TextureFormat};
use serde_json::{Value, json};

use crate::fixture::{Gltf, Project, assert_says, demo, plain_png, textured};

fn material(mut fields: Value) -> String {
    fields["$type"] = json!("dh.material");
    serde_json::to_string_pretty(&fields).unwrap()
}

fn map(project: &Project, materials: Value) -> MapSource {
    let text = json!({ "$type": "dh.map", "version": 1, "materials": materials, "objects": [] });
    project.write("demo/a.dh-map", text.to_string());
    MapSource {
        barcode: demo("a.dh-map"),
        file: Some(project.path("demo/a.dh-map")),
        pallet: Some(project.path("demo")),
    }
}

fn supplied(project: &Project, barcode: &Barcode, purpose: PictureUse) -> Result<Library, String> {
    let pallets = project
        .workspace
        .supply(&map(project, json!({})), barcode, purpose);
    pallets.map(Library::new).map_err(|it| it.to_string())
}

fn textures(library: &Library, material: &str) -> Vec<String> {
    let material = library.textured(&demo(material)).unwrap();
    let names = material.pictures().map(|(texture, _)| texture);
    names
        .inspect(|it| drop(library.texture(it).unwrap()))
        .map(Barcode::to_string)
        .collect()
}

/// `kit` has a material and two pictures, of which it uses one. `demo` puts them to other uses.
fn with_kit() -> Project {
    let project = Project::new();
    let child = json!({
        "inherits": "kit:base.dh-mat", "alphaMode": "cutout", "alphaCutoff": 0.3,
        "textures": { "normal": "kit:a.png", "height": "kit:b.png" },
    });
    project
        .write(
            "demo/pallet.dh",
            r#"{ "id": "demo", "dependencies": ["kit"] }"#,
        )
        .write("kit/pallet.dh", r#"{ "id": "kit" }"#)
        .write("kit/a.png", plain_png([9; 4]))
        .write("kit/b.png", plain_png([7; 4]))
        .write(
            "kit/base.dh-mat",
            material(json!({ "textures": { "baseColor": "a.png" } })),
        )
        .write("demo/child.dh-mat", material(child));
    project
}

#[test]
fn a_child_in_another_pallet_gets_a_texture_for_each_of_its_uses() {
    let project = with_kit();
    let alone = supplied(&project, &demo("child.dh-mat"), PictureUse::Color).unwrap();
    for library in [alone, project.build().unwrap().library] {
        let wanted = ["kit:a.png#cutout-30", "kit:a.png#normal", "kit:b.png#data"];
        assert_eq!(textures(&library, "child.dh-mat"), wanted);
    }
    let map = map(&project, json!({}));
    assert!(!project.workspace.is_stale(&map));
    project.write("kit/b.png", plain_png([8; 4]));
    assert!(project.workspace.is_stale(&map));
}

#[test]
fn a_picture_that_is_supplied_for_one_use_leaves_the_others_alone() {
    let project = with_kit();
    let mut assets = Assets::new(Arc::new(project.build().unwrap().library));
    let data = supplied(&project, &Barcode::new("kit", "a.png"), PictureUse::Data).unwrap();
    assets.supply(data.pallets());
    let base = assets
        .textured(&Barcode::new("kit", "base.dh-mat"))
        .unwrap();
    let color = assets.texture(&base.textures.base_color.unwrap()).unwrap();
    assert_eq!(color.format, TextureFormat::Rgba8Srgb);
}

#[test]
fn a_picture_inside_a_model_is_made_again_only_for_another_use() {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&plain_png([9; 4]));
    let project = Project::new();
    let child =
        json!({ "inherits": "a.glb#material/0", "textures": { "normal": "a.glb#image/0" } });
    project.write("demo/child.dh-mat", material(child));
    let built = project.compile(&gltf.dressed(textured(), json!({ "bufferView": view })));
    for library in [
        built,
        supplied(&project, &demo("child.dh-mat"), PictureUse::Color).unwrap(),
    ] {
        assert_eq!(
            textures(&library, "child.dh-mat"),
            ["demo:a.glb#image/0", "demo:a.glb#image/0#normal"]
        );
    }
}

#[test]
fn a_supply_holds_only_what_the_material_leads_to_and_minds_no_other_file() {
    let project = with_kit();
    project
        .write("demo/broken.dh-mat", "{")
        .write("kit/broken.glb", "{")
        .write(
            "demo/a.dh-mat",
            material(json!({ "inherits": "kit:base.dh-mat" })),
        );
    let library = supplied(&project, &demo("a.dh-mat"), PictureUse::Color).unwrap();
    let entries: Vec<_> = library.entries().map(|(it, _)| it.to_string()).collect();
    assert_eq!(
        entries,
        ["demo:a.dh-mat", "kit:a.png#color", "kit:base.dh-mat"]
    );
}

#[test]
fn a_compiled_pallet_supplies_a_material_and_a_new_use_of_its_picture() {
    let project = with_kit();
    dh_compiler::build_to(
        &project.path("kit"),
        &project.path("kit.pallet"),
        &Progress::new(),
    )
    .unwrap();
    std::fs::remove_dir_all(project.path("kit")).unwrap();
    let child = json!({ "inherits": "kit:base.dh-mat", "textures": { "height": "kit:a.png" } });
    project.write("demo/child.dh-mat", material(child));
    let alone = supplied(&project, &demo("child.dh-mat"), PictureUse::Color).unwrap();
    for library in [alone, project.build().unwrap().library] {
        assert_eq!(
            textures(&library, "child.dh-mat"),
            ["kit:a.png#color", "kit:a.png#data"]
        );
    }
}

#[test]
fn a_circle_of_bases_is_refused_at_its_line() {
    let project = Project::new();
    project
        .write("demo/a.dh-mat", material(json!({ "inherits": "b.dh-mat" })))
        .write("demo/b.dh-mat", material(json!({ "inherits": "a.dh-mat" })));
    let checked = dh_compiler::check(&project.path("demo/a.dh-mat")).to_string();
    let alone = supplied(&project, &demo("a.dh-mat"), PictureUse::Color).unwrap_err();
    for message in [project.refusal(), checked, alone] {
        assert_says(
            &message,
            &["a.dh-mat(", "in a circle: a.dh-mat → b.dh-mat → a.dh-mat"],
        );
    }
}

#[test]
fn a_fifth_decal_is_refused_at_its_line() {
    let project = Project::new();
    let with = |decals: &str| format!("{{ \"$type\": \"dh.material\",\n\"decals\": [{decals}] }}");
    project
        .write("demo/a.dh-mat", with("{}, {}, {}, {}"))
        .build()
        .unwrap();
    project.write("demo/a.dh-mat", with("{}, {}, {}, {}, {}"));
    assert_says(&project.refusal(), &["a.dh-mat(2", "at most 4 decals"]);
}

#[test]
fn a_bad_picture_fails_a_build_but_a_map_opens_with_a_placeholder() {
    let mut huge = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 1, 0, 24, 0];
    huge.resize(64, 0);
    let cut = plain_png([9; 4])[..40].to_vec();
    for (bytes, fault) in [
        (None, "is missing"),
        (Some(cut), "damaged"),
        (Some(huge), "65535 × 1"),
    ] {
        let project = Project::new();
        let twice = json!({ "textures": { "normal": "a.png", "height": "a.png" } });
        project.write("demo/a.dh-mat", material(twice));
        bytes.map(|bytes| project.write("demo/a.png", bytes));
        let map = map(&project, json!({ "wall": "a.dh-mat" }));
        for _ in 0..2 {
            let built = project.workspace.load(&map, &Progress::new()).unwrap();
            assert_eq!(built.warnings.iter().count(), 1, "{}", built.warnings);
            assert_says(&built.warnings.to_string(), &["a.png", fault]);
            let shown = built.library.textured(&demo("a.dh-mat")).unwrap().textures;
            assert_eq!(
                *built.library.texture(&shown.base_color.unwrap()).unwrap(),
                Texture::placeholder()
            );
            assert_eq!(shown.normal, None);
        }
        assert_says(&project.refusal(), &["a.png", fault]);
        assert!(!project.workspace.is_stale(&map));
        project.write("demo/a.png", plain_png([9; 4]));
        assert!(project.workspace.is_stale(&map));
    }
}

#[test]
fn a_pallet_carries_the_starter_materials_that_it_uses_and_core_compiles_none() {
    let project = Project::new();
    let (grate, glass) = (
        "core:materials/starter/grate.dh-mat",
        "core:materials/starter/glass.dh-mat",
    );
    project.write("demo/a.dh-mat", material(json!({ "inherits": grate })));
    let map = map(&project, json!({ "window": glass }));
    let library = project.build().unwrap().library;
    assert_eq!(
        textures(&library, "a.dh-mat")[0],
        "core:textures/starter/grate.png#cutout-50"
    );
    let glass = library
        .textured(&Barcode::parse(glass, "").unwrap())
        .unwrap();
    assert!(glass.pictures().all(|(it, _)| library.holds(it)));
    let mut core = library.pallet("core").unwrap().entries();
    assert!(core.all(|(path, _)| !path.contains("starter")));
    assert!(!project.workspace.is_stale(&map));
}
