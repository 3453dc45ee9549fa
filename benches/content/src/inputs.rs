//! Makes the maps, the model and the pictures, the same each time.

use image::{Rgb, RgbImage};
use serde_json::json;

/// The files that the terrain's material names.
pub(crate) const PICTURES: [&str; 3] = ["colour.png", "normal.png", "roughness.png"];

/// A level in rooms of a hundred records: a folder, 4 lights, 15 placed models and 80 boxes.
pub(crate) fn map(count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let record = |index: usize| {
        let room = index / 100;
        let [x, y, z] = [400, 40, 400].map(|reach| f64::from(random.i32(-reach..reach)) / 4.0);
        let placed = format!(r#""parent": "room{room}", "position": [{x}, {y}, {z}]"#);
        let members = match index % 100 {
            0 => format!(r#""$type": "folder", "id": "room{room}", "name": "Room {room}""#),
            1..5 => format!(
                r#""$type": "object", "id": "lamp{index}", {placed}, "components": [{{"$type": "dh.light", "intensity": {}}}]"#,
                random.u32(1..20)
            ),
            5..20 => format!(
                r#""$type": "instance", "id": "rock{index}", "source": "terrain.glb", {placed}, "rotation": [0, {}, 0]"#,
                random.u32(..360)
            ),
            _ => format!(
                r#""$type": "boxBrush", "id": "box{index}", {placed}, "size": [{}, 3, 0.25], "material": "wall""#,
                random.u32(1..9)
            ),
        };
        format!("    {{{members}}}")
    };
    let records = (0..count).map(record).collect::<Vec<_>>().join(",\n");
    format!(
        "{{\n  \"materials\": {{\"wall\": \"wall.dh-mat\"}},\n  \"objects\": [\n{records}\n  ]\n}}\n"
    )
}

/// Hills, as a GLB. It brings its own normals and tangents, which gives a cold Build the least to do.
pub(crate) fn terrain(triangles: usize) -> Vec<u8> {
    const COLUMNS: usize = 500;
    let rows = triangles / 2 / COLUMNS;
    let mut vertices = Vec::<[f32; 12]>::new();
    for row in 0..=rows {
        for column in 0..=COLUMNS {
            let (x, z) = (column as f32 * 0.1, row as f32 * 0.1);
            let (height, by_x, by_z) = (x.sin() * z.cos(), x.cos() * z.cos(), -x.sin() * z.sin());
            let (normal, tangent) = (by_x.hypot(by_z).hypot(1.0), by_x.hypot(1.0));
            #[rustfmt::skip]
            vertices.push([
                x, height, z,
                -by_x / normal, 1.0 / normal, -by_z / normal,
                1.0 / tangent, by_x / tangent, 0.0, 1.0,
                x / 50.0, z / 50.0,
            ]);
        }
    }
    let quad = |index: usize| {
        let corner = (index + index / COLUMNS) as u32;
        let below = corner + COLUMNS as u32 + 1;
        [corner, below, corner + 1, corner + 1, below, below + 1]
    };
    let indices: Vec<u32> = (0..rows * COLUMNS).flat_map(quad).collect();

    let (vertex_bytes, index_bytes) = (size_of_val(&vertices[..]), size_of_val(&indices[..]));
    let floats = |offset: usize, kind: &str| {
        json!({
            "bufferView": 0, "byteOffset": offset * 4, "componentType": 5126,
            "count": vertices.len(), "type": kind,
        })
    };
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "terrain", "mesh": 0}],
        "meshes": [{"primitives": [{
            "attributes": {"POSITION": 0, "NORMAL": 1, "TANGENT": 2, "TEXCOORD_0": 3},
            "indices": 4,
            "material": 0,
        }]}],
        "materials": [{
            "pbrMetallicRoughness": {
                "baseColorTexture": {"index": 0},
                "metallicRoughnessTexture": {"index": 2},
            },
            "normalTexture": {"index": 1},
        }],
        "textures": [{"source": 0}, {"source": 1}, {"source": 2}],
        "images": PICTURES.map(|uri| json!({"uri": uri})),
        "accessors": [
            floats(0, "VEC3"), floats(3, "VEC3"), floats(6, "VEC4"), floats(10, "VEC2"),
            {"bufferView": 1, "componentType": 5125, "count": indices.len(), "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": vertex_bytes, "byteStride": 48},
            {"buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes},
        ],
        "buffers": [{"byteLength": vertex_bytes + index_bytes}],
    });
    let binary = [
        bytemuck::cast_slice::<_, u8>(&vertices),
        bytemuck::cast_slice(&indices),
    ];
    glb(document.to_string().into_bytes(), &binary.concat())
}

/// Soft blotches with grain, which compress about as badly as a photograph.
pub(crate) fn picture(side: u32, seed: u64) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(seed);
    RgbImage::from_fn(side, side, |x, y| {
        let blotch = (x as f32 * 0.02).sin() * (y as f32 * 0.03).cos() * 40.0;
        let grain = random.f32() * 12.0;
        Rgb([110.0, 120.0, 200.0].map(|base| (base + blotch + grain) as u8))
    })
}

fn glb(mut json: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let length = 28 + json.len() + binary.len();
    [
        &b"glTF"[..],
        &word(2),
        &word(length),
        &word(json.len()),
        b"JSON",
        &json,
        &word(binary.len()),
        b"BIN\0",
        binary,
    ]
    .concat()
}
