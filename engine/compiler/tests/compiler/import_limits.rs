//! Small files that ask for a great deal of memory.

use serde_json::{Value, json};

use crate::fixture::{Gltf, Project, assert_says, picture, textured};

#[track_caller]
fn assert_refused(gltf: &Gltf, cause: &str) {
    assert_says(
        &Project::new().write("demo/a.glb", gltf.glb()).refusal(),
        &["a.glb: ", cause],
    );
}

fn zeros(gltf: &mut Gltf, count: usize) -> usize {
    gltf.push(
        "accessors",
        json!({ "componentType": 5126, "count": count, "type": "VEC3" }),
    )
}

fn instanced(accessor: usize) -> Value {
    json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": accessor } } } })
}

#[test]
fn an_accessor_cannot_state_more_than_the_file_holds() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["attributes"]["NORMAL"] = zeros(&mut gltf, 100_000_000).into();
    assert_refused(&gltf, "no data for its 100000000 elements");
    gltf.json["accessors"][1]["bufferView"] = json!(0);
    assert_refused(&gltf, "past the end");
}

#[test]
fn vertices_and_instances_are_counted_before_they_are_read() {
    let mut gltf = Gltf::triangle();
    let positions = zeros(&mut gltf, 1_000_000);
    let primitive = json!({ "attributes": { "POSITION": positions }, "indices": 0 });
    let meshes = json!([{ "primitives": vec![primitive; 151] }]);
    assert_refused(&gltf.clone().with("meshes", meshes), "150000000 vertices");
    assert_refused(
        &gltf.with("nodes", json!([instanced(positions)])),
        "1000000 parts",
    );
}

#[test]
fn long_names_over_many_parts_are_refused() {
    let mut gltf = Gltf::triangle();
    let mut node = instanced(gltf.floats(&[[1.0; 3]; 5000]));
    node["name"] = "n".repeat(250_000).into();
    assert_refused(&gltf.with("nodes", json!([node])), "paths");
}

/// A small JPEG whose header states another size.
fn boastful_picture(side: u16) -> Vec<u8> {
    let mut bytes = picture(image::ImageFormat::Jpeg, [8, 8], |_, _| [9; 4]);
    let frame = bytes.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    bytes[frame + 5..frame + 9].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
    bytes
}

#[test]
fn pictures_are_measured_by_their_headers() {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&boastful_picture(60_000));
    assert_refused(
        &gltf
            .clone()
            .dressed(textured(), json!({ "bufferView": view })),
        "60000 × 60000",
    );

    let view = gltf.view(&boastful_picture(16_384));
    let each = |make: &dyn Fn(usize) -> Value| (0..17).map(make).collect::<Value>();
    let gltf = gltf
        .with("images", each(&|_| json!({ "bufferView": view })))
        .with("textures", each(&|index| json!({ "source": index })))
        .with(
            "materials",
            each(&|index| json!({ "emissiveTexture": { "index": index } })),
        );
    assert_refused(&gltf, "embedded pixels");
}
