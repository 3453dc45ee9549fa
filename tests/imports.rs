//! Imported models, walked on, clicked and looked at.

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{Scratch, assert_near};

#[test]
fn a_floor_whose_triangles_mostly_have_no_area_is_stood_on_and_picked() {
    let scratch = Scratch::empty();
    let corners = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nv 0 0 0\nv 0 1 0\nv 0 2 0\nvn 0 0 0\n";
    let slivers = "f 5 5 5\nf 1 5 3\nf 5 6 7\nf 2 2 4\n".repeat(20);
    scratch.write("port/pallet.dh", r#"{ "id": "port" }"#);
    scratch.write(
        "port/floor.obj",
        format!("{corners}o floor\n{slivers}f 1//1 2//1 3//1 4//1\n"),
    );
    scratch.write(
        "port/maps/quay.dh-map",
        r#"{ "$type": "dh.map", "version": 1, "objects": [
          { "$type": "instance", "id": "world", "source": "floor.obj" },
          { "$type": "object", "id": "start", "position": [0, 1, 0], "components": [{ "$type": "dh.spawnPoint" }] }] }"#,
    );
    let mut session = scratch.play();
    session.run("wait 2");
    let body: Value = session.ask("pawn.get");
    assert_near(
        serde_json::from_value(body["feet"].clone()).unwrap(),
        Vec3::ZERO,
        0.05,
    );
    session.run("editor");
    let hit: Value = session.ask("scene.pick 3 5 3 0 -1 0");
    assert!(
        (hit["distance"].as_f64().unwrap() - 5.0).abs() < 1e-4,
        "{hit}"
    );
}

/// A square that glows by one picture, black and then green, as `glow` maps it. Its first UVs run
/// across it and its second run up it.
fn write_glowing_square(scratch: &Scratch, glow: Value) {
    let corners = [[0.0_f32, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
    let numbers = corners
        .iter()
        .flat_map(|&[x, y]| [x, y, 0.0, x, 0.5, y, 0.5]);
    scratch.write(
        "square.bin",
        numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
    );
    let halves = image::RgbImage::from_fn(16, 1, |x, _| [0, 255 * u8::from(x >= 8), 0].into());
    halves.save(scratch.path("halves.png")).unwrap();
    let accessor = |offset: u32, shape: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": shape });
    let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2 });
    let document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "mode": 5, "material": 0 }] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1], "baseColorTexture": { "index": 0 } },
            "emissiveFactor": [1, 1, 1], "emissiveTexture": glow,
        }],
        "textures": [{ "source": 0 }, { "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": 33071 }],
        "images": [{ "uri": "halves.png" }],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2"), accessor(20, "VEC2")],
        "bufferViews": [{ "buffer": 0, "byteLength": 112, "byteStride": 28 }],
        "buffers": [{ "uri": "square.bin", "byteLength": 112 }],
    });
    scratch.write("square.gltf", document.to_string());
}

#[test]
fn a_texture_is_drawn_by_its_own_uvs_transform_and_wrap_before_and_after_export() {
    let shifted = json!({ "KHR_texture_transform": { "offset": [0.5, 0] } });
    // The quarters, from the top left in reading order.
    for (glow, lit) in [
        (
            json!({ "index": 0, "texCoord": 1 }),
            [true, true, false, false],
        ),
        (
            json!({ "index": 0, "extensions": shifted }),
            [true, false, true, false],
        ),
        (json!({ "index": 1, "extensions": shifted }), [true; 4]),
    ] {
        let scratch = Scratch::empty();
        write_glowing_square(&scratch, glow.clone());
        let run = |line: &str| {
            let done = scratch.command(&line.split(' ').collect::<Vec<_>>());
            assert_eq!(done.status, 0, "{done:?}");
        };
        run("import square.gltf --into first --name map");
        run("export first/maps/map.dh-map --out square.glb");
        run("import square.glb --into again --name map");
        for pallet in ["first", "again"] {
            run(&format!(
                "render {pallet}/maps/map.dh-map --out a.png --size 32x32 --look 0.5 0.5 0.8 0.5 0.5 0"
            ));
            let picture = image::open(scratch.path("a.png")).unwrap().into_rgb8();
            let shown = [(8, 8), (24, 8), (8, 24), (24, 24)].map(|at| picture[at][1] > 180);
            assert_eq!(shown, lit, "{pallet}: {glow}");
        }
    }
}

#[test]
fn an_obj_that_a_failed_export_left_is_not_passed_in_silence() {
    for (text, status, said) in [
        ("", 1, "the file is empty"),
        ("v 0 0 0\nv 1 0 0\n", 0, "it has no faces"),
        ("o a\rv 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r", 0, "CR alone"),
    ] {
        let scratch = Scratch::with_map("{}");
        scratch.write("port/models/shed.obj", text);
        let done = scratch.command(&["check", "port"]);
        assert!(
            done.status == status && done.said.contains(said),
            "{done:?}"
        );
    }
}
