//! `dh export`, judged by reading the file and by importing it again.

use std::fs;

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{QUAY, Scratch, Session, assert_near};

/// Exports the map, and returns the file's JSON.
fn export(scratch: &Scratch) -> Value {
    let done = scratch.command(&["export", "port/maps/quay.dh-map", "--out", "out é.glb"]);
    assert_eq!(done.status, 0, "{done:?}");
    let bytes = fs::read(scratch.path("out é.glb")).unwrap();
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((word(8), word(12) % 4), (bytes.len(), 0));
    serde_json::from_slice(&bytes[20..20 + word(12)]).unwrap()
}

fn imported_again(scratch: &Scratch) -> Session {
    let done = scratch.command(&["import", "out é.glb", "--into", "again"]);
    assert_eq!(done.status, 0, "{done:?}");
    Session::start(scratch, &scratch.path(done.out.trim()), &[])
}

fn node<'a>(document: &'a Value, name: &str) -> Option<&'a Value> {
    document["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == name)
}

#[test]
fn every_object_comes_back_where_it_stood_however_it_is_posed() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..6 {
        let scratch = Scratch::with_map(QUAY);
        let mut session = scratch.edit();
        for id in ["bale", "lid", "post"] {
            let scales = [1.0, 1.0, 2.5, 0.3, -1.0, 0.0];
            let pose = [0; 6].map(|_| random.i8(..).to_string()).join(" ");
            let scale = [0; 3]
                .map(|_| random.choice(scales).unwrap().to_string())
                .join(" ");
            session.run(&format!("scene.transform {id} {pose} {scale}"));
        }
        session.run("editor.save");
        export(&scratch);
        let mut again = imported_again(&scratch);
        let (was, is): (Value, Value) = (session.ask("scene.stats"), again.ask("scene.stats"));
        assert_eq!(was["triangles"], is["triangles"]);
        for (id, path) in [
            ("bale", "world/Cargo/Bale"),
            ("lid", "world/Cargo/Bale/lid"),
            ("post", "world/post"),
        ] {
            let centre = |bounds: Value| {
                let [min, max] = ["min", "max"]
                    .map(|end| serde_json::from_value::<Vec3>(bounds[end].clone()).unwrap());
                min.midpoint(max)
            };
            assert_near(
                centre(again.field(path, "bounds")),
                centre(session.field(id, "bounds")),
                0.01,
            );
        }
        for end in ["min", "max"] {
            let [was, is] = [&was, &is]
                .map(|stats| serde_json::from_value(stats["bounds"][end].clone()).unwrap());
            assert_near(is, was, 0.01);
        }
    }
}

#[test]
fn lights_materials_and_components_are_carried() {
    let scratch = Scratch::with_map(QUAY);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(2, 2)
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    scratch.write("port/textures/rough.png", png.into_inner());
    let stone = r#"{ "tint": [1, 0.5, 0], "roughness": 0.25, "uvScale": [2, 2], "wrapV": "clamp", "textures": { "normal": "textures/rough.png" } }"#;
    scratch.write("port/materials/stone.dh-mat", stone);
    let document = export(&scratch);

    assert_eq!(
        document["samplers"],
        json!([{ "wrapS": 10497, "wrapT": 33071 }])
    );
    let material = &document["materials"][0];
    assert_eq!(
        (
            &material["name"],
            &material["pbrMetallicRoughness"]["roughnessFactor"]
        ),
        (&json!("stone"), &json!(0.25))
    );
    assert!(
        (material["pbrMetallicRoughness"]["baseColorFactor"][1]
            .as_f64()
            .unwrap()
            - 0.214)
            .abs()
            < 1e-3
    );
    assert_eq!(
        material["normalTexture"]["extensions"]["KHR_texture_transform"]["scale"],
        json!([2.0, 2.0])
    );
    assert!(document["meshes"][0]["primitives"][0]["attributes"]["TANGENT"].is_u64());
    assert_eq!(
        document["extensionsUsed"],
        json!(["KHR_lights_punctual", "KHR_texture_transform"])
    );
    assert_eq!(
        node(&document, "start").unwrap()["extras"],
        json!({ "id": "start", "components": [{ "$type": "dh.spawnPoint" }] })
    );

    let light: Value = imported_again(&scratch).field("world/lamp", "components");
    assert_eq!(
        (&light[0]["intensity"], &light[0]["range"]),
        (&json!(20), &json!(20))
    );
}

#[test]
fn what_is_off_is_left_out_and_equal_boxes_share_a_mesh() {
    let scratch = Scratch::with_map(QUAY);
    let lines = "scene.disable bale\nscene.set ground dh.renderer enabled false\nscene.set post dh.box size [0.4,0.1,0.4]";
    scratch.edit().run(&format!("{lines}\neditor.save"));
    let document = export(&scratch);
    assert!(
        node(&document, "Bale").is_none() && node(&document, "ground").unwrap()["mesh"].is_null()
    );
    assert_eq!(
        node(&document, "lid").unwrap()["mesh"],
        node(&document, "post").unwrap()["mesh"]
    );
    assert_eq!(document["meshes"].as_array().unwrap().len(), 1);
    assert_eq!(export(&scratch), document);
}

#[test]
fn what_nothing_describes_goes_into_extras() {
    let document = export(&Scratch::with_map(&crate::copies::odd_quay()));
    let extras = |name| {
        let mut nodes = document["nodes"].as_array().unwrap().iter();
        &nodes.find(|node| node["extras"]["id"] == name).unwrap()["extras"]
    };
    let components = &extras("lamp")["components"];
    assert_eq!(components[0]["hum"], 50);
    assert_eq!(components[1], json!({ "$type": "my.loot", "gold": [1, 2] }));
    assert_eq!(extras("post")["tag"], "tall");

    let scratch = crate::harness::imported_shed();
    let part = r#""children": [{ "path": "shed/wall", "components": [{ "$type": "my.loot" }] }],"#;
    let source = scratch
        .source()
        .replace("\"source\"", &format!("{part} \"source\""));
    scratch.write("port/maps/quay.dh-map", source);
    let document = export(&scratch);
    let components = &node(&document, "wall").unwrap()["extras"]["components"];
    assert_eq!(components, &json!([{ "$type": "my.loot" }]));
    assert_eq!(document.to_string().matches("my.loot").count(), 1);
}

#[test]
fn an_empty_map_states_no_empty_list() {
    let document = export(&Scratch::with_map(r#"{ "objects": [] }"#));
    assert!(!document.to_string().contains("[]"), "{document}");
}
