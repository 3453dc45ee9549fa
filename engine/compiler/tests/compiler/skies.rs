//! A sky's picture.

use dh_content::TextureFormat;

use crate::fixture::{Project, assert_says, demo, plain_png};

const MAP: &str = r#"{ "$type": "dh.map", "version": 1,
  "lighting": { "sky": { "texture": "été.hdr" } }, "objects": [] }"#;

fn radiance(signature: &str, size: [u32; 2], texels: &[[u8; 4]]) -> Vec<u8> {
    let [width, height] = size;
    let head = format!("#?{signature}\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n");
    [head.as_bytes(), texels.as_flattened()].concat()
}

#[test]
fn a_radiance_picture_keeps_every_bit_and_its_mipmaps_keep_its_light() {
    let texels = [[200, 100, 3, 160], [128, 255, 0, 110]];
    for signature in ["RADIANCE", "RGBE"] {
        let project = Project::new();
        project.write("demo/a.dh-map", MAP);
        project.write("demo/été.hdr", radiance(signature, [2, 1], &texels));
        let library = project.build().unwrap().library;
        let texture = library.texture(&demo("été.hdr")).unwrap();
        assert_eq!(texture.format, TextureFormat::Rgbe8);
        assert_eq!(texture.levels, [texels.concat(), vec![200, 100, 3, 159]]);
    }
}

#[test]
fn a_missing_damaged_or_huge_sky_gives_one_message_that_names_it() {
    for (bytes, cause) in [
        (None, "missing"),
        (Some(radiance("RADIANCE", [4, 2], &[[9; 4]])), "damaged"),
        (
            Some(radiance("RADIANCE", [40_000, 20_000], &[])),
            "16384 × 8192",
        ),
        (Some(b"a letter".to_vec()), "it is not a PNG"),
    ] {
        let project = Project::new();
        project.write("demo/a.dh-map", MAP);
        if let Some(bytes) = bytes {
            project.write("demo/été.hdr", bytes);
        }
        let message = project.refusal();
        assert_says(&message, &["été.hdr", cause]);
        assert_eq!(message.lines().count(), 1, "{message}");
    }
}

#[test]
fn skies_are_built_before_a_map_names_them_and_a_broken_one_stops_nothing() {
    let project = Project::new();
    project
        .write("demo/Noon.HDR", radiance("RADIANCE", [1, 1], &[[128; 4]]))
        .write("demo/skies/dusk.png", plain_png([9; 4]))
        .write("demo/sketch.png", plain_png([9; 4]))
        .write("demo/broken.hdr", "#?");
    let library = project.build().unwrap().library;
    let paths = ["Noon.HDR", "skies/dusk.png", "sketch.png", "broken.hdr"];
    let built = paths.map(|path| library.texture(&demo(path)).is_ok());
    assert_eq!(built, [true, true, false, false]);
}
