//! FBX and OBJ.

use std::fs;

use dh_compiler::{Progress, import};
use dh_content::{
    AlphaMode, CameraLens, Described, Library, Light, LightKind, Material, Model, Wrap,
};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::fbx_file::Fbx;
use crate::fixture::{Project, assert_says, demo, plain_png};

/// The model of the text form, and of the binary one.
fn both(fbx: &Fbx) -> [std::sync::Arc<Model>; 2] {
    let project = Project::new();
    project
        .write("demo/a.fbx", fbx.text())
        .write("demo/b.FBX", fbx.binary());
    let library = project.build().unwrap().library;
    ["a.fbx", "b.FBX"].map(|path| library.model(&demo(path)).unwrap())
}

#[track_caller]
fn assert_near(got: Vec3, want: [f32; 3]) {
    assert!(
        got.abs_diff_eq(want.into(), 1e-4),
        "{got} should be {want:?}"
    );
}

#[track_caller]
fn assert_spans(model: &Model, part: usize, min: [f32; 3], max: [f32; 3]) {
    let part = &model.parts[part];
    let bounds = model.meshes[part.mesh.unwrap() as usize]
        .bounds
        .transformed(&part.transform);
    assert_near(bounds.min, min);
    assert_near(bounds.max, max);
}

/// Imports `downloads/FILE`, deletes the downloads, and gives what its first surface wears.
fn imported(project: &Project, file: &str) -> (Library, Material) {
    let file = project.path(&format!("downloads/{file}"));
    let (map, _) = import(&file, &project.path("new"), None).unwrap();
    fs::remove_dir_all(project.path("downloads")).unwrap();
    let source = project.workspace.locate(map.to_str().unwrap()).unwrap();
    let library = project
        .workspace
        .load(&source, &Progress::new())
        .unwrap()
        .library;
    let map = library.map(&source.barcode).unwrap();
    let model = library
        .model(map.records[0].source.as_ref().unwrap())
        .unwrap();
    let material = library
        .material(&model.meshes[0].surfaces[0].material)
        .unwrap();
    (library, Material::clone(&material))
}

fn first_texel(library: &Library, material: &Material) -> Vec<u8> {
    let texture = library.texture(material.textures.base_color.as_ref().unwrap());
    texture.unwrap().levels[0][..4].to_vec()
}

#[test]
fn centimetres_with_z_up_become_metres_with_y_up_at_a_scale_of_one() {
    let mut fbx = Fbx::new(json!({
        "UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1,
        "CoordAxis": 0, "CoordAxisSign": 1, "UnitScaleFactor": 1.0,
    }));
    let square = fbx.square();
    let floor = fbx.node(
        "floor",
        0,
        square,
        json!({ "Lcl Translation": [0, 0, 200] }),
    );
    fbx.node(
        "rug",
        floor,
        square,
        json!({ "Lcl Translation": [300, 0, 0] }),
    );
    for model in both(&fbx) {
        assert_eq!(
            (&*model.parts[1].path, model.meshes.len()),
            ("floor/rug", 1)
        );
        assert_spans(&model, 1, [3.0, 2.0, -1.0], [4.0, 2.0, 0.0]);
        let normal = model.meshes[0].mesh.vertices[0].normal;
        assert_near(
            model.parts[1].transform.transform_vector3(normal),
            [0.0, 1.0, 0.0],
        );
    }
}

#[test]
fn a_part_stands_at_its_pivot_and_a_geometric_transform_moves_no_child() {
    let mut fbx = Fbx::new(json!({}));
    let square = fbx.square();
    fbx.node(
        "door",
        0,
        square,
        json!({ "RotationPivot": [100, 0, 0], "Lcl Rotation": [0, 0, 90] }),
    );
    let mirrored = json!({ "GeometricTranslation": [0, 500, 0], "GeometricScaling": [-1, 1, 1] });
    let sign = fbx.node("sign", 0, square, mirrored);
    fbx.node("post", sign, square, json!({}));
    for model in both(&fbx) {
        assert_near(model.parts[0].transform.translation.into(), [1.0, 0.0, 0.0]);
        assert_spans(&model, 0, [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]);
        assert_spans(&model, 1, [-1.0, 5.0, 0.0], [0.0, 6.0, 0.0]);
        assert_spans(&model, 2, [0.0; 3], [1.0, 1.0, 0.0]);
        let triangles = model.meshes.iter().flat_map(|it| it.mesh.triangles());
        assert!(
            triangles
                .into_iter()
                .all(|[a, b, c]| (b - a).cross(c - a).z > 0.0)
        );
    }
}

#[test]
fn lights_and_cameras_keep_their_aim() {
    let mut fbx = Fbx::new(json!({}));
    let cone = json!({ "LightType": 2, "Intensity": 200, "InnerAngle": 40, "OuterAngle": 60 });
    let spot = fbx.add("NodeAttribute::", "Light", cone, json!([]));
    let lens = json!({ "ApertureMode": 2, "FieldOfView": 35 });
    let camera = fbx.add("NodeAttribute::", "Camera", lens, json!([]));
    fbx.node("spot", 0, spot, json!({}));
    fbx.node("camera", 0, camera, json!({}));
    for model in both(&fbx) {
        let aim = |part: usize| model.parts[part].transform.transform_vector3(Vec3::NEG_Z);
        assert_near(aim(0), [0.0, -1.0, 0.0]);
        assert_near(aim(1), [1.0, 0.0, 0.0]);
        let light = Light::read(&model.parts[0].components[0]);
        assert_eq!(
            (light.light, light.inner_angle, light.outer_angle),
            (LightKind::Spot, 20.0, 30.0)
        );
        assert_eq!(light.intensity, std::f32::consts::TAU);
        assert!((CameraLens::read(&model.parts[1].components[0]).fov - 35.0).abs() < 1e-3);
    }
}

fn crate_with(path: &str, content: Option<Vec<u8>>) -> Fbx {
    let mut fbx = Fbx::new(json!({}));
    let square = fbx.square();
    let node = fbx.node("crate", 0, square, json!({}));
    let phong = json!([["ShadingModel", ["phong"], []]]);
    let wood = fbx.add(
        "Material::wood",
        "",
        json!({ "DiffuseColor": [1, 0, 0] }),
        phong,
    );
    let mut records: Vec<Value> = vec![json!(["RelativeFilename", [path], []])];
    let texture = fbx.add(
        "Texture::grain",
        "",
        json!({ "WrapModeU": 1 }),
        json!(records),
    );
    records.extend(content.map(|bytes| json!(["Content", [{ "bytes": bytes }], []])));
    let video = fbx.add("Video::grain", "Clip", json!({}), json!(records));
    fbx.connect(video, texture);
    fbx.plug(texture, wood, "DiffuseColor");
    fbx.connect(wood, node);
    fbx
}

#[test]
fn a_texture_is_found_inside_or_wherever_exporters_leave_it() {
    let texel = [10, 200, 30, 255];
    for (stated, actual) in [
        (r"C:\art\grain.png", None),
        (r"maps\grain.png", Some("props/maps/grain.png")),
        (r"C:\Users\é\art\grain.png", Some("props/grain.png")),
        (
            r"..\..\..\..\old.fbm\grain.png",
            Some("props/old.fbm/grain.png"),
        ),
        (r"D:\grain.png", Some("props/crate.fbm/grain.png")),
        (r"..\shared\grain.png", Some("shared/grain.png")),
        ("grain.png", Some("textures/grain.png")),
    ] {
        let project = Project::new();
        let fbx = crate_with(stated, actual.is_none().then(|| plain_png(texel)));
        project.write("downloads/props/crate.fbx", fbx.binary());
        if let Some(path) = actual {
            project.write(&format!("downloads/{path}"), plain_png(texel));
        }
        let (library, material) = imported(&project, "props/crate.fbx");
        assert_eq!(first_texel(&library, &material), texel, "{stated}");
        assert_eq!(
            (material.wrap_u, material.wrap_v),
            (Wrap::Clamp, Wrap::Repeat)
        );
        assert_eq!(material.tint.linear(), Vec3::ONE);
    }
}

#[test]
fn a_missing_texture_is_refused_and_an_unreadable_kind_is_reported() {
    let project = Project::new();
    project.write("demo/a.fbx", crate_with(r"maps\gone.png", None).text());
    assert_says(
        &project.refusal(),
        &["a.fbx: ", "maps/gone.png", "no such file"],
    );
    project.write("demo/a.fbx", crate_with("old.dds", None).text());
    assert_says(
        &project.build().unwrap().warnings.to_string(),
        &["wood", "old.dds"],
    );
}

const HUT: &str = "\u{feff}mtllib the hut.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 1 0\r\nv 0 1 0\r\n\
    vt 0 0\r\nvt 1 0.25\r\no wall\r\nusemtl brick\r\nf 1/1 2/2 3/2 4/1\r\nusemtl glass\r\nf -4 -3 -2\r\n\
    o roof\r\nf 1 3 4\r\n";
const HUT_MATERIALS: &str = "newmtl unused\nmap_Kd gone.png\nnewmtl glass\nKd 0 0 1\nd 0.5\nPr 0.25\n\
    newmtl brick\nmap_Kd -s 2 2 1 -clamp on maps\\red brick.png\n";

#[test]
fn an_obj_wears_its_mtl_and_is_rebuilt_when_that_changes() {
    let project = Project::new();
    project
        .write("demo/hut.obj", HUT)
        .write("demo/the hut.mtl", HUT_MATERIALS)
        .write("demo/maps/red brick.png", plain_png([200, 0, 0, 255]));
    let worn = |surface: usize| {
        let library = project.build().unwrap().library;
        let model = library.model(&demo("hut.obj")).unwrap();
        let material = library.material(&model.meshes[0].surfaces[surface].material);
        (model, material.unwrap())
    };
    let (model, brick) = worn(0);
    assert!(model.parts.iter().map(|it| &*it.path).eq(["wall", "roof"]));
    assert_spans(&model, 0, [0.0; 3], [2.0, 1.0, 0.0]);
    let mesh = &model.meshes[0].mesh;
    assert_eq!(mesh.triangle_count(), 3);
    assert!(mesh.vertices.iter().all(|it| it.normal == Vec3::Z));
    assert!(mesh.vertices.iter().any(|it| it.uv == Vec2::new(2.0, 0.5)));
    assert_eq!(brick.textures.base_color, Some(demo("maps/red brick.png")));
    assert_eq!(brick.wrap_v, Wrap::Clamp);
    let glass = worn(1).1;
    assert_eq!(
        (glass.alpha_mode, glass.opacity, glass.roughness),
        (AlphaMode::Blend, 0.5, 0.25)
    );
    assert_near(glass.tint.linear(), [0.0, 0.0, 1.0]);

    project.write("demo/the hut.mtl", HUT_MATERIALS.replace("d 0.5", "d 1"));
    assert_eq!(worn(1).1.alpha_mode, AlphaMode::Opaque);
}

#[test]
fn an_obj_is_imported_with_its_mtl_or_says_that_it_has_none() {
    let project = Project::new();
    project.write("demo/hut.obj", HUT);
    assert_says(
        &project.build().unwrap().warnings.to_string(),
        &["the hut.mtl is missing"],
    );
    project
        .write("downloads/hut.obj", HUT)
        .write("downloads/hut.mtl", HUT_MATERIALS)
        .write("downloads/red brick.png", plain_png([200, 0, 0, 255]));
    let (library, material) = imported(&project, "hut.obj");
    assert_eq!(first_texel(&library, &material), [200, 0, 0, 255]);
}

#[test]
fn damaged_and_oversized_files_are_refused_by_name() {
    let mut deep = Fbx::new(json!({}));
    let square = deep.square();
    (0..300).fold(0, |parent, _| deep.node("link", parent, square, json!({})));
    let sound = crate_with("a.png", Some(plain_png([9; 4]))).binary();
    let mut boastful = sound.clone();
    let count = sound.windows(9).position(|it| it == b"Verticesd").unwrap() + 9;
    boastful[count..count + 8].copy_from_slice(&[0, 0, 0, 0x30, 1, 0, 0, 0]);
    for (name, bytes, cause) in [
        ("a.fbx", &b""[..], "empty"),
        ("a.fbx", &sound[..sound.len() / 2], "truncated"),
        ("a.fbx", &deep.text(), "256 deep"),
        ("a.fbx", &boastful, "unpacks to more than"),
        ("a.obj", b"v 0 0 0\nf 1 2 3\n", "does not have"),
        (
            "a.obj",
            b"v 0 0 1e99\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
            "finite",
        ),
    ] {
        let refusal = Project::new()
            .write(&format!("demo/{name}"), bytes)
            .refusal();
        assert_says(&refusal, &[name, cause]);
    }

    let (project, mut chance) = (Project::new(), fastrand::Rng::with_seed(3));
    for _ in 0..100 {
        let mut bytes = sound.clone();
        bytes[chance.usize(..sound.len())] = chance.u8(..);
        match project.write("demo/a.fbx", bytes).build() {
            Ok(built) => drop(built.library.model(&demo("a.fbx")).unwrap()),
            Err(problems) => assert_says(&problems.to_string(), &["a.fbx: "]),
        }
    }
}
