//! Geometry, materials and lights out of glTF, and the refusal of damaged files.

use dh_content::{AlphaMode, CameraLens, Described, Light, LightKind, RenderFace, Wrap};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::fixture::{Gltf, Project, assert_says, demo, model_of, plain_png, textured};

#[test]
fn lists_strips_and_fans_all_face_the_front() {
    let [a, b, c, d] = [
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [1.0, 1.0, 0.0],
        [0.0, 1.0, 0.0],
    ];
    for (mode, corners) in [
        (4, &[a, b, c, a, c, d][..]),
        (5, &[a, b, d, c]),
        (6, &[a, b, c, d]),
    ] {
        let mut gltf = Gltf::triangle();
        let positions = gltf.floats(corners);
        *gltf.primitive() = json!({ "attributes": { "POSITION": positions }, "mode": mode });
        let mesh = &model_of(&gltf).meshes[0].mesh;
        assert_eq!(
            (mesh.triangle_count(), mesh.vertices.len()),
            (2, 4),
            "mode {mode}"
        );
        assert!(mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
    }
}

#[test]
fn interleaved_normalised_and_sparse_accessors_are_read() {
    let mut gltf = Gltf::triangle().with("extensionsRequired", json!(["KHR_mesh_quantization"]));
    // Each vertex is three signed bytes of position, a pad, three bytes of colour and a pad.
    let packed = gltf.view(&[
        0, 0, 0, 0, 255, 0, 0, 0, 127, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 51, 0,
    ]);
    gltf.json["bufferViews"][packed]["byteStride"] = json!(8);
    let (places, values) = (gltf.view(&[2]), gltf.view(&[0, 128, 0]));
    let positions = gltf.push("accessors", json!({
        "bufferView": packed, "componentType": 5120, "normalized": true, "count": 3, "type": "VEC3",
        "sparse": {
            "count": 1,
            "indices": { "bufferView": places, "componentType": 5121 },
            "values": { "bufferView": values },
        },
    }));
    let colors = gltf.push(
        "accessors",
        json!({
            "bufferView": packed, "byteOffset": 4,
            "componentType": 5121, "normalized": true, "count": 3, "type": "VEC3",
        }),
    );
    gltf.primitive()["attributes"] = json!({ "POSITION": positions, "COLOR_0": colors });
    let mesh = &model_of(&gltf).meshes[0].mesh;
    assert_eq!(mesh.triangle(0), [Vec3::ZERO, Vec3::X, Vec3::NEG_Y]);
    assert_eq!(mesh.vertices[2].color, [0, 0, 51, 255]);
}

#[test]
fn transforms_nest_and_mirror() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let model = model_of(&Gltf::triangle().with("nodes", json!([
        { "name": "leaf", "mesh": 0, "scale": [-2, 1, 1] },
        { "name": "turn", "children": [0], "rotation": [0, half, 0, half] },
        { "name": "root", "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1] },
    ])));
    let leaf = &model.parts[2];
    assert_eq!((&*leaf.path, leaf.parent), ("root/turn/leaf", Some(1)));
    assert!(
        leaf.transform
            .transform_point3(Vec3::X)
            .abs_diff_eq(Vec3::new(5.0, 6.0, 9.0), 1e-5)
    );
}

#[test]
fn instances_become_parts_that_share_a_mesh() {
    let mut gltf = Gltf::triangle();
    let places = gltf.floats(&[[1.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
    gltf.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    let model = model_of(&gltf);
    let placed = model
        .parts
        .iter()
        .map(|part| (part.mesh, part.transform.translation.x));
    assert!(placed.eq([(None, 0.0), (Some(0), 1.0), (Some(0), 4.0)]));
}

#[test]
fn triangles_with_no_area_get_unit_normals_and_tangents() {
    let mut gltf = Gltf::triangle();
    let image = gltf.view(&plain_png([128, 128, 255, 255]));
    let zeros = gltf.floats(&[[0.0; 3]; 3]);
    let mut gltf = gltf.dressed(
        json!({ "normalTexture": { "index": 0 } }),
        json!({ "bufferView": image }),
    );
    for attributes in [
        json!({ "POSITION": zeros }),
        json!({ "POSITION": zeros, "NORMAL": zeros }),
    ] {
        gltf.primitive()["attributes"] = attributes;
        let vertex = model_of(&gltf).meshes[0].mesh.vertices[0];
        assert!(vertex.normal.is_normalized() && Vec3::from_slice(&vertex.tangent).is_normalized());
    }
}

#[test]
fn a_material_keeps_its_factors_and_its_mapping() {
    let mut gltf = Gltf::triangle();
    let image = gltf.view(&plain_png([9; 4]));
    let uvs = gltf.floats(&[[0.0, 1.0], [0.0, 0.0], [1.0, 1.0]]);
    gltf.primitive()["attributes"]["TEXCOORD_1"] = json!(uvs);
    let texture = json!({ "index": 0, "texCoord": 1, "extensions": {
        "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 3], "rotation": std::f32::consts::PI },
    } });
    let material = json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0.214_041, 1, 0, 0.5], "baseColorTexture": texture },
        "normalTexture": texture, "alphaMode": "BLEND", "doubleSided": true,
    });
    let library = Project::new().compile(&gltf.dressed(material, json!({ "bufferView": image })));
    let mesh = &library.model(&demo("a.glb")).unwrap().meshes[0];
    let material = library.material(&mesh.surfaces[0].material).unwrap();
    assert!(material.tint.0.abs_diff_eq(Vec3::new(0.5, 1.0, 0.0), 1e-4));
    assert_eq!((material.opacity, material.metallic), (0.5, 1.0));
    assert_eq!(
        (material.alpha_mode, material.render_face),
        (AlphaMode::Blend, RenderFace::Both)
    );
    assert_eq!(
        (material.uv_scale, material.uv_offset, material.uv_rotation),
        (Vec2::new(2.0, 3.0), Vec2::X / 2.0, 180.0)
    );
    assert_ne!(material.textures.base_color, material.textures.normal);
    assert_eq!(mesh.mesh.vertices[0].tangent, [0.0, 1.0, 0.0, -1.0]);
}

#[test]
fn lights_and_cameras_become_components() {
    let spot =
        json!({ "type": "spot", "intensity": 6830, "range": 9, "spot": { "innerConeAngle": 0.5 } });
    let model = model_of(
        &Gltf::triangle()
            .with(
                "extensions",
                json!({ "KHR_lights_punctual": { "lights": [spot] } }),
            )
            .with("cameras", json!([{ "perspective": { "yfov": 1 } }]))
            .with(
                "nodes",
                json!([{ "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } }]),
            ),
    );
    let light = Light::read(&model.parts[0].components[0]);
    assert_eq!(
        (light.light, light.intensity, light.range),
        (LightKind::Spot, 10.0, 9.0)
    );
    assert_eq!((light.inner_angle.round(), light.outer_angle), (29.0, 45.0));
    assert_eq!(
        CameraLens::read(&model.parts[0].components[1]).fov.round(),
        57.0
    );
}

#[test]
fn data_uris_encoded_paths_and_a_bom_read_like_a_glb() {
    let gltf = Gltf::triangle();
    let base64 =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    let project = Project::new();
    project
        .write("demo/b.gltf", format!("\u{feff}{}", gltf.text(base64)))
        .write("demo/c.gltf", gltf.text("my%20data%2F%C3%A9.bin"))
        .write("demo/my data/é.bin", &gltf.binary);
    let library = project.compile(&gltf);
    let mesh = |path| library.model(&demo(path)).unwrap().meshes[0].mesh.clone();
    assert_eq!(
        [mesh("b.gltf"), mesh("c.gltf")],
        [mesh("a.glb"), mesh("a.glb")]
    );
}

#[test]
fn a_bad_model_is_refused_with_its_cause() {
    let with = |key, value| Gltf::triangle().with(key, value).glb();
    let pictured = |image| Gltf::triangle().dressed(textured(), image).glb();
    let huge = json!([{ "componentType": 5126, "count": 4_000_000_000_u64, "type": "VEC3" }]);
    let cases = [
        (Vec::new(), "empty"),
        (Gltf::triangle().glb()[..90].to_vec(), "truncated"),
        (
            with("extensionsRequired", json!(["KHR_draco_mesh_compression"])),
            "KHR_draco_mesh_compression",
        ),
        (with("asset", json!({ "version": "1.0" })), "glTF 1.0"),
        (with("nodes", json!([{ "mesh": 7 }])), "mesh 7"),
        (
            with("nodes", json!([{ "children": [1] }, { "children": [1] }])),
            "own ancestor",
        ),
        (with("accessors", huge), "50000000 triangles"),
        (
            with("buffers", json!([{ "uri": "../a.bin" }])),
            "outside the pallet",
        ),
        (
            pictured(json!({ "uri": "gone.png" })),
            "gone.png, but there is no such file",
        ),
        (
            pictured(json!({ "bufferView": 0 })),
            "image 0: it is not a PNG",
        ),
    ];
    let project = Project::new();
    for (bytes, cause) in cases {
        assert_says(
            &project.write("demo/a.glb", bytes).refusal(),
            &["a.glb: ", cause],
        );
    }
}

fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
        Value::Object(members) => members.values_mut().for_each(|item| numbers(item, found)),
        Value::Number(_) => found.push(value),
        _ => {}
    }
}

#[test]
fn a_damaged_model_builds_soundly_or_is_named() {
    let mut sound = Gltf::triangle();
    let (image, corners) = (sound.view(&plain_png([9; 4])), sound.view(&[0, 1, 2]));
    let indices = json!({ "bufferView": corners, "byteOffset": 0, "componentType": 5121, "count": 3, "type": "SCALAR" });
    sound.primitive()["indices"] = sound.push("accessors", indices).into();
    let sound = sound.dressed(
        json!({ "normalTexture": { "index": 0 } }),
        json!({ "bufferView": image }),
    );

    let (project, mut chance) = (Project::new(), fastrand::Rng::with_seed(5));
    let mut refused = 0;
    for _ in 0..200 {
        let mut gltf = sound.clone();
        if chance.bool() {
            let mut found = Vec::new();
            numbers(&mut gltf.json, &mut found);
            *chance.choice(found).unwrap() = json!([0, 1, 2, 7, 5126, u64::MAX][chance.usize(..6)]);
        } else {
            gltf.binary[chance.usize(..sound.binary.len())] = chance.u8(..);
        }
        match project.write("demo/a.glb", gltf.glb()).build() {
            Ok(built) => drop(built.library.model(&demo("a.glb")).unwrap()),
            Err(problems) => {
                assert_says(&problems.to_string(), &["a.glb: "]);
                refused += 1;
            }
        }
    }
    assert!((50..200).contains(&refused));
}

#[test]
fn a_material_wraps_as_its_sampler_says() {
    let mut gltf = Gltf::triangle();
    let image = gltf.view(&plain_png([9; 4]));
    let gltf = (gltf.dressed(textured(), json!({ "bufferView": image })))
        .with("textures", json!([{ "source": 0, "sampler": 0 }]))
        .with("samplers", json!([{ "wrapS": 33071, "wrapT": 33648 }]));
    let material = Project::new()
        .compile(&gltf)
        .material(&demo("a.glb#material/0"))
        .unwrap();
    assert_eq!(
        (material.wrap_u, material.wrap_v),
        (Wrap::Clamp, Wrap::Mirror)
    );
}

#[test]
fn of_several_scenes_the_default_is_taken_and_named() {
    let gltf = Gltf::triangle()
        .with(
            "nodes",
            json!([{ "name": "draft" }, { "name": "hall", "mesh": 0 }]),
        )
        .with(
            "scenes",
            json!([{ "nodes": [0] }, { "name": "Final", "nodes": [1] }]),
        )
        .with("scene", json!(1));
    let built = Project::new()
        .write("demo/a.glb", gltf.glb())
        .build()
        .unwrap();
    assert_says(
        &built.warnings.to_string(),
        &["2 scenes", "scene 1 (\"Final\")"],
    );
    let model = built.library.model(&demo("a.glb")).unwrap();
    assert!(model.parts.iter().map(|part| &*part.path).eq(["hall"]));
}
