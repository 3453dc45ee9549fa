//! Lightmap charts, from a model's file to an exported one.

use dh_compiler::{ExportNode, ExportPlot, ExportShape};
use dh_content::bake::ChartRect;
use glam::Vec3;
use serde_json::{Value, json};

use crate::fixture::{Gltf, Project, model_of};

#[test]
fn a_compiled_model_has_charts() {
    let model = model_of(&Gltf::triangle());
    let charts = &model.meshes[0].mesh.charts;
    let [chart] = charts.pieces[..] else {
        panic!("{charts:?}");
    };
    assert_eq!(chart.across.cross(chart.along), Vec3::NEG_Z);
    assert_eq!(charts.corners.len(), 3);
}

#[test]
fn each_placement_gets_coordinates_of_its_own_and_each_primitive_one_page() {
    let project = Project::new();
    let node = |pages: Option<[u16; 6]>| {
        let rect = |page| ChartRect {
            page,
            corner: [4, 8],
            size: [3, 5],
            target_density: 8.0,
        };
        let mut node = ExportNode::default();
        node.shape = Some(ExportShape::Box(Vec3::ONE, None));
        node.plot = pages.map(|pages| ExportPlot {
            side: 16,
            rects: pages.map(rect).into(),
        });
        node
    };
    let nodes = [Some([1; 6]), Some([2, 0, 0, 0, 0, 2]), None, None].map(node);
    let out = project.path("out.glb");
    dh_compiler::export(&nodes, &project.build().unwrap().library, &out).unwrap();
    let bytes = std::fs::read(out).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let file: Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    let item = |list: &str, index: &Value| &file[list][index.as_u64().unwrap() as usize];

    let meshes = [0, 1, 2, 3].map(|node| &file["nodes"][node]["mesh"]);
    assert_eq!(meshes, [0, 1, 2, 2]);
    let lightmap = json!({ "texCoord": 1, "pages": [0, 2] });
    assert_eq!(file["nodes"][1]["extras"]["lightmap"], lightmap);
    let [whole, split, unlit] = [0, 1, 2].map(|mesh| &file["meshes"][mesh]["primitives"]);
    assert_eq!(split[1]["extras"]["lightmap"]["page"], 2);
    assert_eq!(
        [0, 1].map(|it| &item("accessors", &split[it]["indices"])["count"]),
        [24, 12]
    );
    assert_eq!(
        whole[0]["attributes"]["POSITION"],
        unlit[0]["attributes"]["POSITION"]
    );
    assert_eq!(unlit[0]["attributes"].get("TEXCOORD_1"), None);

    let uvs = item("accessors", &whole[0]["attributes"]["TEXCOORD_1"]);
    let start = item("bufferViews", &uvs["bufferView"])["byteOffset"]
        .as_u64()
        .unwrap();
    let first: [f32; 2] = bytemuck::pod_read_unaligned(&bytes[28 + length + start as usize..][..8]);
    assert_eq!(first, [4.5 / 16.0, 12.5 / 16.0]);
}
