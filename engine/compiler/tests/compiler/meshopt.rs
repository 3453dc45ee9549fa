//! Compressed glTF.

use glam::Vec3;
use serde_json::{Value, json};

use crate::fixture::{Gltf, Project, assert_says, model_of};

/// Adds a compressed view, and an accessor of the whole of it.
fn add(
    gltf: &mut Gltf,
    extension: &str,
    bytes: &[u8],
    mut packing: Value,
    mut accessor: Value,
) -> usize {
    let view = gltf.view(bytes);
    for (key, value) in gltf.json["bufferViews"][view].as_object().unwrap() {
        packing[key] = value.clone();
    }
    (accessor["bufferView"], accessor["count"]) = (json!(view), packing["count"].clone());
    gltf.json["bufferViews"][view] = json!({ "buffer": 1, "byteStride": packing["byteStride"], "extensions": { extension: packing } });
    gltf.push("accessors", accessor)
}

fn packed(extension: &str, mode: &str) -> Gltf {
    let fallback =
        json!({ "uri": "absent.bin", "extensions": { extension: { "fallback": true } } });
    let mut gltf = Gltf::triangle()
        .with("extensionsRequired", json!([extension]))
        .with("buffers", json!([{}, fallback]));
    let corners = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 2.5, 0.0]];
    let corners = meshopt::encode_filter_exp(&corners, 15, meshopt::EncodeExpMode::Separate);
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.6, 0.8, 0.0]; 3], 8);
    let colors = meshopt::encode_filter_color::<u8>(&[[1.0, 0.0, 0.0, 1.0]; 3], 8);
    for (name, bytes, stride, filter, component) in [
        (
            "POSITION",
            meshopt::encode_vertex_buffer(&corners),
            12,
            "EXPONENTIAL",
            5126,
        ),
        (
            "NORMAL",
            meshopt::encode_vertex_buffer(&normals),
            4,
            "OCTAHEDRAL",
            5120,
        ),
        (
            "COLOR_0",
            meshopt::encode_vertex_buffer(&colors),
            4,
            "COLOR",
            5121,
        ),
    ] {
        let packing =
            json!({ "mode": "ATTRIBUTES", "count": 3, "byteStride": stride, "filter": filter });
        let accessor = json!({ "componentType": component, "normalized": true, "type": "VEC3" });
        let index = add(&mut gltf, extension, &bytes.unwrap(), packing, accessor);
        gltf.primitive()["attributes"][name] = json!(index);
    }
    let indices = match mode {
        "TRIANGLES" => meshopt::encode_index_buffer(&[0, 2, 1], 3),
        _ => meshopt::encode_index_sequence(&[0, 2, 1], 3),
    };
    let packing = json!({ "mode": mode, "count": 3, "byteStride": 2 });
    let accessor = json!({ "componentType": 5123, "type": "SCALAR" });
    let index = add(&mut gltf, extension, &indices.unwrap(), packing, accessor);
    gltf.primitive()["indices"] = json!(index);
    gltf
}

#[test]
fn compressed_and_filtered_meshes_are_read() {
    for (extension, mode) in [
        ("EXT_meshopt_compression", "TRIANGLES"),
        ("KHR_meshopt_compression", "INDICES"),
    ] {
        let mesh = &model_of(&packed(extension, mode)).meshes[0].mesh;
        let [a, b, c] = mesh.triangle(0);
        assert_eq!((b - a).cross(c - a), Vec3::Z * -3.75);
        let vertex = mesh.vertices[1];
        assert!(vertex.normal.abs_diff_eq(Vec3::new(0.0, 0.6, 0.8), 0.02));
        assert!(vertex.color[0] > 250 && vertex.color[1] < 5);
    }
}

#[test]
fn a_compressed_view_that_lies_is_refused_before_it_is_unpacked() {
    let (project, extension) = (Project::new(), "EXT_meshopt_compression");
    for (view, key, value, cause) in [
        (1, "count", json!(1_u64 << 40), "bytes once unpacked"),
        (1, "count", json!(100_000_000), "too short"),
        (1, "byteLength", json!(5), "damaged"),
        (1, "byteStride", json!(7), "damaged"),
        (
            1,
            "filter",
            json!("QUATERNION"),
            "no filter for a stride of 12",
        ),
        (4, "count", json!(4), "damaged"),
    ] {
        let mut gltf = packed(extension, "TRIANGLES");
        gltf.json["bufferViews"][view]["extensions"][extension][key] = value;
        assert_says(
            &project.write("demo/a.glb", gltf.glb()).refusal(),
            &["a.glb: ", cause],
        );
    }
}
