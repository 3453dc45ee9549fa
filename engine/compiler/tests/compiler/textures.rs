//! Pictures and their mipmaps.

use std::io::Cursor;
use std::sync::Arc;

use dh_content::{Texture, TextureFormat};
use image::{DynamicImage, ImageBuffer, ImageFormat, Rgb, Rgb32FImage};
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
    let texture = texture("baseColor", "cutout", leaves);
    for level in (1..5).map(|level| texture.texels(level)) {
        let shown: Vec<_> = level.chunks(4).filter(|texel| texel[3] >= 128).collect();
        assert!((shown.len() as f32 * 4.0 / level.len() as f32 - 0.3).abs() < 0.03);
        assert!(
            shown
                .iter()
                .all(|texel| texel[0] < 5 && texel[1].abs_diff(200) < 5)
        );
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
    let normal = library
        .textured(&demo("models/c.glb#material/0"))
        .unwrap()
        .textures
        .normal;
    assert_eq!(
        library.texture(&normal.unwrap()).unwrap().format,
        TextureFormat::Rgba8
    );
    assert_eq!(
        library
            .entries()
            .filter(|(it, _)| it.path().starts_with("a.png"))
            .count(),
        2
    );
}

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn whole_numbers_are_taken_as_they_are_and_floats_as_linear() {
    let floats = || Rgb32FImage::from_pixel(2, 2, Rgb([0.5, 0.25, 4.0]));
    let deep = ImageBuffer::from_pixel(2, 2, Rgb([0x8080_u16, 0x4040, 0xffff]));
    let (same, lighter) = ([128, 64, 255, 255], [188, 137, 255, 255]);
    for (bytes, as_color) in [
        (encoded(deep, ImageFormat::Png), same),
        (picture(ImageFormat::Tga, [2, 2], |_, _| same), same),
        (encoded(floats(), ImageFormat::Hdr), lighter),
        (encoded(floats(), ImageFormat::OpenExr), lighter),
    ] {
        assert_eq!(
            texture("baseColor", "opaque", bytes.clone()).texels(0)[..4],
            as_color
        );
        assert_eq!(texture("height", "opaque", bytes).texels(0)[..4], same);
    }
}

#[test]
fn an_exr_sky_keeps_its_range_and_loses_what_is_no_light() {
    let values = vec![1000.0, 500.0, 0.0, f32::NAN, -1.0, 2.0];
    let sky = encoded(
        Rgb32FImage::from_raw(2, 1, values).unwrap(),
        ImageFormat::OpenExr,
    );
    let library = Project::new()
        .write("demo/skies/a.exr", sky)
        .build()
        .unwrap()
        .library;
    let sky = library.texture(&demo("skies/a.exr")).unwrap();
    let texels = sky.levels[0].as_chunks().0.iter();
    let light: Vec<_> = texels.map(|it| sky.format.linear(*it).to_array()).collect();
    assert_eq!(light, [[1000.0, 500.0, 0.0], [0.0, 0.0, 2.0]]);
}

#[test]
fn each_use_is_compressed_to_a_quarter_and_stays_near_its_picture() {
    let texel = |x: u32, y: u32| {
        let lean = glam::vec3((x as f32 / 9.0).sin(), (y as f32 / 13.0).cos(), 3.0);
        let [x, y, z] = (lean.normalize() * 127.5 + 128.0).to_array();
        [x as u8, y as u8, z as u8, 255]
    };
    let bytes = picture(ImageFormat::Png, [132, 140], texel);
    for (slot, alpha_mode, format) in [
        ("baseColor", "opaque", TextureFormat::Bc7Srgb),
        ("baseColor", "blend", TextureFormat::Bc7Srgb),
        ("baseColor", "cutout", TextureFormat::Bc7Srgb),
        ("normal", "opaque", TextureFormat::Bc5),
        ("height", "opaque", TextureFormat::Bc7),
    ] {
        let texture = texture(slot, alpha_mode, bytes.clone());
        assert_eq!(
            (texture.format, texture.levels[0].len()),
            (format, 132 * 140)
        );
        let wanted = (0..132 * 140).flat_map(|at| texel(at % 132, at / 132));
        let worst = wanted
            .zip(&*texture.texels(0))
            .map(|(a, b)| a.abs_diff(*b))
            .max();
        assert!(worst <= Some(10), "{format:?} is off by {worst:?}");
        for level in 0..8 {
            let (width, height) = texture.level_size(level);
            assert_eq!(texture.texels(level).len() as u32, width * height * 4);
        }
    }
}

#[test]
fn a_small_or_odd_picture_keeps_every_texel() {
    for size in [[1, 1], [64, 256], [130, 128]] {
        let bytes = picture(ImageFormat::Png, size, |x, y| [x as u8, y as u8, 7, 255]);
        let texels = image::load_from_memory(&bytes).unwrap().into_bytes();
        assert_eq!(texture("baseColor", "opaque", bytes).levels[0], texels);
    }
}

#[test]
fn compression_moves_no_texel_across_a_cutoff() {
    let mut chance = fastrand::Rng::with_seed(7);
    let alphas: Vec<u8> = (0..128 * 128)
        .map(|at| chance.u8(120 - (at / 140) as u8..136))
        .collect();
    let bytes = picture(ImageFormat::Png, [128, 128], |x, y| {
        [9, 9, 9, alphas[(y * 128 + x) as usize]]
    });
    let texture = texture("baseColor", "cutout", bytes);
    assert_eq!(texture.format, TextureFormat::Bc3Srgb);
    let texels = texture.texels(0);
    assert!(
        texels
            .chunks(4)
            .zip(alphas)
            .all(|(texel, alpha)| (texel[3] >= 128) == (alpha >= 128))
    );
}
