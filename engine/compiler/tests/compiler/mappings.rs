//! Textures that lie differently in one material, and pictures that are packed into one texture.

use dh_compiler::import;
use dh_content::{AlphaMode, Barcode, Library, Material, TextureMapping, UvSet, Wrap};
use glam::{Vec2, Vec3};
use image::ImageFormat;
use serde_json::{Value, json};

use crate::fbx_file::Fbx;
use crate::fixture::{Gltf, Project, assert_says, demo, picture, plain_png};

/// A triangle whose second UVs are its first turned by a quarter.
fn with_two_sets(material: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    let image = gltf.view(&plain_png([9; 4]));
    let first = gltf.floats(&[[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]);
    let second = gltf.floats(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]);
    gltf.primitive()["attributes"] =
        json!({ "POSITION": 0, "TEXCOORD_0": first, "TEXCOORD_1": second });
    gltf.dressed(material, json!({ "bufferView": image }))
}

fn worn(library: &Library, model: &str) -> Material {
    let model = library.model(&demo(model)).unwrap();
    Material::clone(
        &library
            .material(&model.meshes[0].surfaces[0].material)
            .unwrap(),
    )
}

fn texels(library: &Library, texture: &Option<Barcode>) -> Vec<[u8; 4]> {
    let texture = library.texture(texture.as_ref().unwrap()).unwrap();
    texture.levels[0].as_chunks().0.to_vec()
}

#[test]
fn each_texture_keeps_its_own_set_transform_and_wrap() {
    let moved = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 3] } });
    let gltf = with_two_sets(json!({
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0, "extensions": moved },
            "metallicRoughnessTexture": { "index": 0, "extensions": moved },
        },
        "normalTexture": { "index": 1, "texCoord": 1 },
        "occlusionTexture": { "index": 0, "strength": 0.25 },
        "emissiveTexture": { "index": 0, "texCoord": 2 },
    }))
    .with(
        "textures",
        json!([{ "source": 0 }, { "source": 0, "sampler": 0 }]),
    )
    .with("samplers", json!([{ "wrapS": 33071 }]));
    let built = Project::new()
        .write("demo/a.glb", gltf.glb())
        .build()
        .unwrap();
    assert_says(&built.warnings.to_string(), &["emissive", "third set"]);
    let material = worn(&built.library, "a.glb");
    assert_eq!(
        (material.uv_scale, material.occlusion_strength),
        (Vec2::new(2.0, 3.0), 0.25)
    );
    let apart = TextureMapping {
        uv_set: UvSet::Second,
        wrap_u: Wrap::Clamp,
        ..TextureMapping::default()
    };
    assert_eq!(material.mappings.normal, Some(apart));
    assert_eq!(material.mappings.metallic_roughness, None);
    assert_eq!(material.mappings.occlusion, Some(TextureMapping::default()));

    let mesh = &built.library.model(&demo("a.glb")).unwrap().meshes[0].mesh;
    assert_eq!(mesh.second_uvs, [Vec2::ZERO, Vec2::Y, Vec2::X]);
    assert_eq!(mesh.vertices[1].uv, Vec2::ONE);
    assert_eq!(Vec3::from_slice(&mesh.vertices[0].tangent), Vec3::Y);
}

#[test]
fn only_a_mesh_whose_material_follows_second_uvs_carries_them() {
    let mut gltf = with_two_sets(json!({
        "normalTexture": { "index": 0 }, "occlusionTexture": { "index": 0, "texCoord": 1 },
    }));
    let dressed = gltf.primitive().clone();
    let plain = json!({ "attributes": dressed["attributes"] });
    let gltf = gltf
        .with(
            "meshes",
            json!([{ "primitives": [plain] }, { "primitives": [plain, dressed, plain] }]),
        )
        .with("nodes", json!([{ "mesh": 0 }, { "mesh": 1 }]));
    let model = Project::new().compile(&gltf).model(&demo("a.glb")).unwrap();
    assert_eq!(model.meshes[0].mesh.second_uvs, []);
    let mixed = &model.meshes[1].mesh.second_uvs;
    assert_eq!(
        (mixed.len(), &mixed[3..6]),
        (9, &[Vec2::ZERO, Vec2::Y, Vec2::X][..])
    );
}

#[test]
fn a_material_file_maps_one_texture_apart() {
    let text = r#"{ "$type": "dh.material", "uvScale": [4, 4], "mappings": { "occlusion": { "uvSet": "second" } } }"#;
    let built = Project::new().write("demo/a.dh-mat", text).build().unwrap();
    assert_eq!(built.warnings.to_string(), "");
    let all = built
        .library
        .material(&demo("a.dh-mat"))
        .unwrap()
        .texture_mappings();
    assert_eq!(
        (all[1].uv_scale.x, all[3].uv_scale.x, all[3].uv_set),
        (4.0, 1.0, UvSet::Second)
    );
}

const SHEET: &str =
    "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n";

fn grey(format: ImageFormat, side: u32, value: u8) -> Vec<u8> {
    picture(format, [side; 2], |_, _| [value, value, value, 255])
}

fn sheet(folder: &str, materials: &str) -> Project {
    let project = Project::new();
    let halves = |left, right| picture(ImageFormat::Png, [2, 1], |x, _| [left, right][x as usize]);
    for (name, bytes) in [
        ("a.obj", SHEET.into()),
        ("a.mtl", materials.into()),
        ("dark.tga", grey(ImageFormat::Tga, 1, 55)),
        ("light.bmp", grey(ImageFormat::Bmp, 2, 180)),
        ("mixed.png", plain_png([10, 20, 30, 255])),
        ("stencil.png", halves([0, 0, 0, 255], [255; 4])),
        ("holed.png", halves([0, 0, 0, 255], [255, 255, 255, 0])),
    ] {
        project.write(&format!("{folder}/{name}"), bytes);
    }
    project
}

#[test]
fn roughness_shininess_and_metalness_are_packed_into_green_and_blue() {
    for (materials, packed, metallic) in [
        (
            "newmtl m\nPr 0.5\nmap_Pr dark.tga\nmap_Pm light.bmp",
            [55, 180],
            1.0,
        ),
        ("newmtl m\nPm 0.5\nmap_Ns dark.tga", [200, 255], 0.5),
        (
            "# Blender 4\nnewmtl m\nmap_Ns dark.tga\nmap_refl light.bmp",
            [55, 180],
            1.0,
        ),
        (
            "newmtl m\nmap_Pr mixed.png\nmap_Pm mixed.png",
            [20, 30],
            1.0,
        ),
        ("newmtl m\nmap_Pr -imfchan r mixed.png", [10, 255], 0.0),
    ] {
        let library = sheet("demo", materials).build().unwrap().library;
        let material = worn(&library, "a.obj");
        assert_eq!(
            (material.roughness, material.metallic),
            (1.0, metallic),
            "{materials}"
        );
        for texel in texels(&library, &material.textures.metallic_roughness) {
            assert_eq!(texel[1..3], packed, "{materials}");
        }
    }
}

#[test]
fn an_opacity_map_becomes_alpha_and_blends_only_if_it_is_mostly_grey() {
    for (maps, mode, first, last_alpha) in [
        (
            "map_Kd dark.tga\nmap_d stencil.png",
            AlphaMode::Cutout,
            [55, 55, 55, 0],
            255,
        ),
        (
            "map_Kd mixed.png\nmap_d holed.png",
            AlphaMode::Cutout,
            [10, 20, 30, 255],
            0,
        ),
        (
            "map_d light.bmp",
            AlphaMode::Blend,
            [255, 255, 255, 180],
            180,
        ),
    ] {
        let library = sheet("demo", &format!("newmtl m\n{maps}"))
            .build()
            .unwrap()
            .library;
        let material = worn(&library, "a.obj");
        let texels = texels(&library, &material.textures.base_color);
        assert_eq!(
            (material.alpha_mode, texels[0], texels[texels.len() - 1][3]),
            (mode, first, last_alpha)
        );
    }
}

#[test]
fn a_packed_texture_follows_its_picture_and_a_build_outlives_its_loss() {
    let project = sheet("demo", "newmtl m\nmap_Pr dark.tga");
    for value in [55, 99] {
        project.write("demo/dark.tga", grey(ImageFormat::Tga, 1, value));
        let library = project.build().unwrap().library;
        assert_eq!(
            texels(
                &library,
                &worn(&library, "a.obj").textures.metallic_roughness
            )[0][1],
            value
        );
    }
    project.write("demo/dark.tga", "no picture");
    assert_says(&project.refusal(), &["a.obj", "dark.tga: it is not"]);
    std::fs::remove_file(project.path("demo/dark.tga")).unwrap();
    assert_says(
        &project.build().unwrap().warnings.to_string(),
        &["dark.tga is missing"],
    );
}

#[test]
fn an_import_brings_the_pictures_that_it_packs_or_nothing() {
    let project = sheet(
        "downloads/props",
        "newmtl m\nmap_Kd dark.tga\nmap_Pr far.bmp",
    );
    let bring = || {
        import(
            &project.path("downloads/props/a.obj"),
            &project.path("demo"),
            None,
        )
    };
    assert_says(&bring().unwrap_err().to_string(), &["it needs far.bmp"]);
    assert!(!project.path("demo/models").exists());
    project.write("downloads/textures/far.bmp", grey(ImageFormat::Bmp, 1, 70));
    bring().unwrap();
    let library = project.build().unwrap().library;
    let textures = worn(&library, "models/a/props/a.obj").textures;
    assert_eq!(texels(&library, &textures.base_color), [[55, 55, 55, 255]]);
    assert_eq!(texels(&library, &textures.metallic_roughness)[0][1], 70);
}

#[test]
fn a_second_transform_in_an_mtl_becomes_the_second_uvs() {
    let project = sheet(
        "demo",
        "newmtl m\nmap_Kd mixed.png\nmap_Ke -s 3 3 1 light.bmp",
    );
    let library = project.build().unwrap().library;
    assert_eq!(
        worn(&library, "a.obj").mappings.emissive.unwrap().uv_set,
        UvSet::Second
    );
    let mesh = &library.model(&demo("a.obj")).unwrap().meshes[0].mesh;
    assert_eq!((mesh.vertices[1].uv.x, mesh.second_uvs[1].x), (1.0, 3.0));
}

#[test]
fn shininess_inside_an_fbx_is_packed_as_roughness() {
    let mut fbx = Fbx::new(json!({}));
    let square = fbx.square();
    let node = fbx.node("crate", 0, square, json!({}));
    let phong = json!([["ShadingModel", ["phong"], []]]);
    let wood = fbx.add(
        "Material::wood",
        "",
        json!({ "ShininessExponent": 20.0 }),
        phong,
    );
    let name = json!(["RelativeFilename", ["gloss.tga"], []]);
    let content = json!(["Content", [{ "bytes": grey(ImageFormat::Tga, 1, 55) }], []]);
    let texture = fbx.add("Texture::gloss", "", json!({}), json!([name]));
    let video = fbx.add("Video::gloss", "Clip", json!({}), json!([name, content]));
    fbx.connect(video, texture);
    fbx.plug(texture, wood, "ShininessExponent");
    fbx.connect(wood, node);
    let library = Project::new()
        .write("demo/a.fbx", fbx.binary())
        .build()
        .unwrap()
        .library;
    assert_eq!(
        texels(
            &library,
            &worn(&library, "a.fbx").textures.metallic_roughness
        )[0][1],
        200
    );
}
