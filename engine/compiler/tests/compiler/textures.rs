//! Pictures and their mipmaps.

use std::sync::Arc;

use dh_content::{Texture, TextureFormat};
use image::ImageFormat;
use serde_json::json;

use crate::fixture::{Gltf, Project, demo, picture, plain_png, textured};

fn texture(slot: &str, alpha_mode: &str, bytes: Vec<u8>) -> Arc<Texture> {
    let material =
        json!({ "$type": "dh.material", "alphaMode": alpha_mode, "textures": { slot: "a.png" } });
    let project = Project::new();
    project
        .write("demo/a.png", bytes)
        .write("demo/a.dh-mat", material.to_string());
    project
        .build()
        .unwrap()
        .library
        .texture(&demo("a.png"))
        .unwrap()
}

#[test]
fn colour_is_averaged_as_light_and_data_as_numbers() {
    let stripes = picture(ImageFormat::Png, [2, 1], |x, _| {
        [[0, 0, 0, 255], [255; 4]][x as usize]
    });
    let color = texture("baseColor", "opaque", stripes.clone());
    let data = texture("occlusion", "opaque", stripes);
    assert_eq!(
        (color.format, color.levels[1][0]),
        (TextureFormat::Rgba8Srgb, 188)
    );
    assert_eq!(
        (data.format, data.levels[1][0]),
        (TextureFormat::Rgba8, 128)
    );
}

#[test]
fn an_odd_side_loses_no_row() {
    let edge = picture(ImageFormat::Png, [5, 3], |x, _| {
        [if x == 4 { 250 } else { 0 }; 4]
    });
    let data = texture("occlusion", "opaque", edge);
    assert_eq!(
        data.levels[1..],
        [vec![0, 0, 0, 0, 100, 100, 100, 100], vec![50; 4]]
    );
}

#[test]
fn a_cutout_keeps_its_coverage_and_its_colour() {
    let mut chance = fastrand::Rng::with_seed(6);
    let leaves = picture(ImageFormat::Png, [256, 256], |_, _| {
        match chance.f32() < 0.3 {
            true => [0, 200, 0, chance.u8(200..)],
            false => [255, 0, 255, 0],
        }
    });
    for level in &texture("baseColor", "cutout", leaves).levels[1..5] {
        let shown: Vec<_> = level.chunks(4).filter(|texel| texel[3] >= 128).collect();
        assert!((shown.len() as f32 * 4.0 / level.len() as f32 - 0.3).abs() < 0.03);
        assert!(shown.iter().all(|texel| texel[..3] == [0, 200, 0]));
    }
}

#[test]
fn jpeg_and_webp_are_read() {
    for format in [ImageFormat::Jpeg, ImageFormat::WebP] {
        let mut gltf = Gltf::triangle();
        let view = gltf.view(&picture(format, [8, 8], |_, _| [200, 100, 50, 255]));
        let mut gltf = gltf.dressed(textured(), json!({ "bufferView": view }));
        if format == ImageFormat::WebP {
            gltf.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
            gltf.json["textures"] =
                json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        }
        let texture = Project::new()
            .compile(&gltf)
            .texture(&demo("a.glb#image/0"))
            .unwrap();
        assert!(texture.levels[3][0].abs_diff(200) < 4);
    }
}

#[test]
fn models_share_a_picture_file_unless_their_uses_differ() {
    let dressed = |material| {
        Gltf::triangle()
            .dressed(material, json!({ "uri": "../a.png" }))
            .glb()
    };
    let project = Project::new();
    project
        .write("demo/a.png", plain_png([9; 4]))
        .write("demo/models/a.glb", dressed(textured()))
        .write("demo/models/b.glb", dressed(textured()))
        .write(
            "demo/models/c.glb",
            dressed(json!({ "normalTexture": { "index": 0 } })),
        );
    let library = project.build().unwrap().library;
    let worn = |name| {
        library
            .material(&demo(&format!("models/{name}.glb#material/0")))
            .unwrap()
            .textures
            .clone()
    };
    assert_eq!(
        [worn("a").base_color, worn("b").base_color],
        [Some(demo("a.png")), Some(demo("a.png"))]
    );
    assert_eq!(
        library.texture(&worn("c").normal.unwrap()).unwrap().format,
        TextureFormat::Rgba8
    );
}
