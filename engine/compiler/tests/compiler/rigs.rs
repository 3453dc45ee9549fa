//! Skins, blendshapes and clips, from glTF and FBX.

use dh_content::{Model, Playing};
use glam::{Affine3A, Mat4, Vec3};
use serde_json::{Value, json};

use crate::fbx_file::Fbx;
use crate::fixture::{Gltf, Project, assert_says, demo, model_of};

/// The corners of part 0's first triangle in the model's frame, under these clips.
fn corners(model: &Model, clips: &[(usize, f32, f32)]) -> [Vec3; 3] {
    let playing = |&(clip, time, weight)| Playing { clip, time, weight };
    let clips: Vec<Playing> = clips.iter().map(playing).collect();
    let (rig, deformer) = (model.rig.as_ref().unwrap(), model.deformer(0).unwrap());
    let posed = model.posed(&clips, |_| Affine3A::IDENTITY, &[]);
    let palette = rig.skin(0).map(|it| it.palette(|part| posed[part].place));
    let mut weights: Vec<f32> = deformer.shapes.iter().map(|it| it.weight).collect();
    rig.weigh(&clips, 0, &mut weights);
    let mut mesh = model.meshes[0].mesh.clone();
    deformer.bend(&mut mesh, &palette.unwrap_or_default(), &weights);
    (mesh.triangle(0)).map(|it| posed[0].place.transform_point3(it))
}

#[track_caller]
fn assert_near(got: Vec3, want: [f32; 3]) {
    assert!(got.abs_diff_eq(want.into(), 1e-4), "{got} is not {want:?}");
}

fn typed<const N: usize>(gltf: &mut Gltf, shape: &str, values: &[[f32; N]]) -> usize {
    let accessor = gltf.floats(values);
    gltf.json["accessors"][accessor]["type"] = json!(shape);
    accessor
}

/// The triangle's top corner follows `tip`, which was bound one metre over `root`.
fn skinned() -> Gltf {
    let nodes = json!([
        { "name": "skin", "mesh": 0, "skin": 0, "translation": [7, 0, 0] },
        { "name": "root", "children": [2] },
        { "name": "tip", "translation": [0, 1, 0] },
    ]);
    let mut gltf = Gltf::triangle().with("nodes", nodes);
    let joints = gltf.floats(&[[0.0; 4], [0.0; 4], [0.0, 0.0, 1.0, 0.0]]);
    let whole = [1.0, 0.0, 0.0, 0.0];
    let weights = gltf.floats(&[whole, whole, [0.0, 0.0, 0.5, 0.0]]);
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    gltf.primitive()["attributes"]["WEIGHTS_0"] = json!(weights);
    let binds = [Vec3::ZERO, Vec3::NEG_Y].map(|it| Mat4::from_translation(it).to_cols_array());
    let binds = typed(&mut gltf, "MAT4", &binds);
    let skins = json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]);
    gltf.with("skins", skins).with("animations", json!([]))
}

/// Adds a clip with keys at 0 and 2 seconds.
fn key<const N: usize>(gltf: &mut Gltf, target: (usize, &str), how: &str, values: &[[f32; N]]) {
    let input = typed(gltf, "SCALAR", &[[0.0], [2.0]]);
    let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
    let output = typed(gltf, shape, values);
    let clip = json!({
        "name": "move",
        "samplers": [{ "input": input, "output": output, "interpolation": how }],
        "channels": [{ "sampler": 0, "target": { "node": target.0, "path": target.1 } }],
    });
    gltf.push("animations", clip);
}

#[test]
fn a_skin_rests_where_its_bones_do_whatever_its_own_node_says() {
    let mut gltf = skinned();
    gltf.json["nodes"][2]["translation"] = json!([0, 3, 0]);
    let model = model_of(&gltf);
    let top = model.meshes[0].mesh.triangle(0)[2];
    assert_near(
        model.parts[0].transform.transform_point3(top),
        [0.0, 3.0, 0.0],
    );
    let nodes = &model.rig.as_ref().unwrap().nodes;
    assert_eq!(
        Vec::from_iter(nodes.iter().map(|it| it.is_bone)),
        [false, true, true]
    );
}

#[test]
fn step_linear_and_cubic_keys_are_sampled_and_blended() {
    let mut gltf = skinned();
    let (low, high, steep) = ([0.0, 1.0, 0.0], [0.0, 5.0, 0.0], [4.0, 0.0, 0.0]);
    key(&mut gltf, (2, "translation"), "STEP", &[low, high]);
    key(&mut gltf, (2, "translation"), "LINEAR", &[low, high]);
    let curve = [[0.0; 3], low, steep, [0.0; 3], high, [0.0; 3]];
    key(&mut gltf, (2, "translation"), "CUBICSPLINE", &curve);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let turns = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, -half, -half]];
    key(&mut gltf, (1, "rotation"), "LINEAR", &turns);
    let model = model_of(&gltf);
    let clips = &model.rig.as_ref().unwrap().clips;
    assert_eq!((&*clips[1].name, clips[1].duration), ("move.2", 2.0));

    let top = |clips: &[_]| corners(&model, clips)[2];
    assert_near(top(&[(0, 1.9, 1.0)]), low);
    assert_near(top(&[(0, 2.0, 1.0)]), high);
    assert_near(top(&[(1, 0.5, 1.0)]), [0.0, 2.0, 0.0]);
    assert_near(top(&[(1, 9.0, 1.0)]), high);
    assert_near(top(&[(2, 0.5, 1.0)]), [1.125, 1.625, 0.0]);
    assert_near(top(&[(3, 1.0, 1.0)]), [-half, half, 0.0]);
    assert_near(top(&[(3, 2.0, 0.5)]), [-half, half, 0.0]);
    assert_near(top(&[(0, 0.0, 3.0), (1, 2.0, 1.0)]), [0.0, 2.0, 0.0]);
    assert_near(top(&[(9, 0.0, 1.0), (1, f32::NAN, 1.0)]), low);
}

#[test]
fn blendshapes_keep_their_names_and_weights_and_may_be_sparse() {
    let mut gltf = Gltf::triangle().with("animations", json!([]));
    let wide = gltf.floats(&[[0.0; 3], [2.0, 0.0, 0.0], [0.0; 3]]);
    let (place, value) = (gltf.view(&[2]), gltf.view(bytemuck::bytes_of(&Vec3::Y)));
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": place, "componentType": 5121 },
        "values": { "bufferView": value },
    });
    let tall = json!({ "componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse });
    let tall = gltf.push("accessors", tall);
    gltf.primitive()["targets"] = json!([{ "POSITION": wide }, { "POSITION": tall }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["wide"] });
    key(
        &mut gltf,
        (0, "weights"),
        "LINEAR",
        &[[0.0], [0.0], [1.0], [4.0]],
    );
    let model = model_of(&gltf);
    let deformer = model.deformer(0).unwrap();
    let shapes = deformer.shapes.iter().map(|it| (&*it.name, it.weight));
    assert_eq!(Vec::from_iter(shapes), [("wide", 0.5), ("shape1", 0.0)]);
    assert_eq!(deformer.offsets.len(), 2);
    assert_near(model.meshes[0].mesh.triangle(0)[1], [2.0, 0.0, 0.0]);
    let [_, right, top] = corners(&model, &[(0, 0.5, 1.0)]);
    assert_near(right, [1.5, 0.0, 0.0]);
    assert_near(top, [0.0, 2.0, 0.0]);
}

#[test]
fn a_damaged_rig_is_refused_in_words() {
    let mut sound = skinned();
    key(&mut sound, (2, "scale"), "STEP", &[[1.0; 3]; 2]);
    let backwards = typed(&mut sound, "SCALAR", &[[2.0], [1.0]]);
    let binds = typed(&mut sound, "MAT4", &[[f32::NAN; 16]; 2]);
    let keys = "/animations/0/samplers/0";
    let cases: [(&str, Value, &str); 9] = [
        ("/skins/0/inverseBindMatrices", json!(binds), "bind matrix"),
        ("/skins/0/joints", json!([1]), "bone 1 is used"),
        ("/skins/0/joints", json!([1, 9]), "node 9 is used"),
        ("/skins/0/joints", json!([1, 2, 2]), "fewer bind matrices"),
        ("/skins/0/joints", json!(vec![1; 4097]), "4096 bones"),
        ("/skins/0/inverseBindMatrices", json!(0), "matrix is needed"),
        (&format!("{keys}/output"), json!(0), "differ in number"),
        (&format!("{keys}/input"), json!(backwards), "order"),
        (&format!("{keys}/interpolation"), json!("WOBBLE"), "WOBBLE"),
    ];
    for (place, value, words) in cases {
        let mut gltf = sound.clone();
        *gltf.json.pointer_mut(place).unwrap() = value;
        let project = Project::new();
        let refusal = project.write("demo/a.glb", gltf.glb()).refusal();
        assert_says(&refusal, &["a.glb", words]);
    }
}

#[test]
fn an_fbx_in_centimetres_brings_its_skin_its_blend_shape_and_its_take() {
    let mut fbx = Fbx::new(json!({ "UnitScaleFactor": 1.0 }));
    let (square, none) = (fbx.square(), || json!([]));
    fbx.node("skin", 0, square, json!({}));
    let lifted = json!({ "Lcl Translation": [0.0, 100.0, 0.0] });
    let bone = fbx.add("Model::bone", "LimbNode", lifted, none());
    let skin = fbx.add("Deformer::skin", "Skin", json!({}), none());
    let at = |y| Mat4::from_translation(Vec3::Y * y).to_cols_array();
    let held = json!([
        ["Indexes", [[0, 1, 2, 3]], []],
        ["Weights", [[1.0, 1.0, 1.0, 1.0]], []],
        ["Transform", [at(-100.0)], []],
        ["TransformLink", [at(100.0)], []],
    ]);
    let cluster = fbx.add("Deformer::held", "Cluster", json!({}), held);
    let blend = fbx.add("Deformer::blend", "BlendShape", json!({}), none());
    let (percent, full) = (
        json!({ "DeformPercent": 50.0 }),
        json!([["FullWeights", [[100.0]], []]]),
    );
    let channel = fbx.add("Deformer::bulge", "BlendShapeChannel", percent, full);
    let moved = json!([
        ["Indexes", [[0]], []],
        ["Vertices", [[0.0, 0.0, 100.0]], []]
    ]);
    let shape = fbx.add("Geometry::bulge", "Shape", json!({}), moved);
    let stack = fbx.add("AnimationStack::slide", "", json!({}), none());
    let layer = fbx.add("AnimationLayer::base", "", json!({}), none());
    let links = [(bone, 0), (skin, square), (cluster, skin), (bone, cluster)];
    let more = [
        (blend, square),
        (channel, blend),
        (shape, channel),
        (layer, stack),
    ];
    for (child, parent) in links.into_iter().chain(more) {
        fbx.connect(child, parent);
    }
    let rests = json!({ "d|X": 0.0, "d|Y": 100.0, "d|Z": 0.0 });
    for (target, property, part, rests) in [
        (bone, "Lcl Translation", "d|X", rests),
        (
            channel,
            "DeformPercent",
            "d|DeformPercent",
            json!({ "d|DeformPercent": 50.0 }),
        ),
    ] {
        let node = fbx.add("AnimationCurveNode::keys", "", rests, none());
        let keys = json!([
            ["KeyTime", [[0, 46_186_158_000_i64]], []],
            ["KeyValueFloat", [[0.0, 100.0]], []],
            ["KeyAttrFlags", [[4]], []],
            ["KeyAttrDataFloat", [[0, 0, 0, 0]], []],
            ["KeyAttrRefCount", [[2]], []],
        ]);
        let curve = fbx.add("AnimationCurve::keys", "", json!({}), keys);
        fbx.connect(node, layer);
        fbx.plug(node, target, property);
        fbx.plug(curve, node, part);
    }
    let project = Project::new();
    let built = project.write("demo/a.fbx", fbx.text()).build().unwrap();
    let model = built.library.model(&demo("a.fbx")).unwrap();
    let clip = &model.rig.as_ref().unwrap().clips[0];
    assert_eq!((&*clip.name, clip.duration), ("slide", 1.0));
    assert_eq!(&*model.deformer(0).unwrap().shapes[0].name, "bulge");
    assert_near(corners(&model, &[])[0], [0.0, 0.0, 0.5]);
    assert_near(corners(&model, &[(0, 0.25, 1.0)])[0], [0.25, 0.0, 0.25]);
}

#[test]
fn a_build_warns_of_each_clip_that_an_animator_names_and_its_model_lacks() {
    let mut gltf = skinned();
    key(&mut gltf, (2, "scale"), "STEP", &[[1.0; 3]; 2]);
    let prefab = r#"{ "$type": "dh.object", "objects": [
      { "$type": "instance", "id": "in", "source": "a.glb", "components": [{ "$type": "dh.animator", "clip": "move" }] } ] }"#;
    let map = r#"{ "$type": "dh.map", "objects": [
      { "$type": "instance", "id": "sound", "source": "a.dh-obj" },
      { "$type": "instance", "id": "a", "source": "a.glb", "components": [
        { "$type": "dh.animator", "states": [{ "name": "A", "clip": "move" }, { "name": "B", "clip": "hop" }] }] },
      { "$type": "instance", "id": "b", "source": "a.dh-obj", "children": [
        { "id": "in", "path": "in", "components": [{ "$type": "dh.animator", "clip": "skip" }] }] },
    ] }"#;
    let child = r#"{ "$type": "dh.map", "inherits": "m.dh-map", "objects": [
      { "id": "a", "components": [{ "$type": "dh.animator", "states": [{ "name": "A", "clip": "jump" }] }] } ] }"#;
    let project = Project::new();
    project
        .write("demo/a.glb", gltf.glb())
        .write("demo/a.dh-obj", prefab);
    project
        .write("demo/m.dh-map", map)
        .write("demo/n.dh-map", child);
    let said = project.build().unwrap().warnings.to_string();
    let wanted = [
        ("m.dh-map(4", "\"hop\""),
        ("m.dh-map(6", "\"skip\""),
        ("n.dh-map(2", "\"jump\""),
    ];
    assert_eq!(said.lines().count(), wanted.len(), "{said}");
    for (line, (place, clip)) in said.lines().zip(wanted) {
        assert_says(line, &[place, "has no clip", clip]);
    }
}
