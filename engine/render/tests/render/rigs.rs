//! Posed rigs: their parts, their bounds and their pictures.

use std::sync::Arc;

use dh_content::{
    BindVertex, Blendshape, Channel, Clip, Deformer, Interpolation, LightKind, Local, Model,
    ModelMesh, Part, Playing, Rig, RigNode, ShapeOffset, Skin, Surface, Track,
};
use dh_geometry::{Mesh, Ray};
use dh_world::{Cursor, Delta, Object, Scene, line};
use glam::{Affine3A, Quat, Vec3};

use crate::studio::*;

/// A cube `skin` whose top follows `root/tip`, a metre over `root`, and which `wide` stretches along
/// X. Over a second, the clip takes `root` two metres along X, and the plain `door` likewise along Z.
fn figure() -> Model {
    let rows = [
        ("skin", None, 0.0),
        ("root", None, 0.0),
        ("root/tip", Some(1), 1.0),
        ("door", None, 0.0),
        ("door/knob", Some(3), 1.0),
    ];
    let (mut rig, mut parts) = (Rig::default(), Vec::new());
    for (path, parent, height) in rows {
        let local = Local {
            position: Vec3::Y * height,
            ..Local::default()
        };
        rig.nodes.push(RigNode {
            local,
            ..RigNode::default()
        });
        parts.push(Part {
            id: path.into(),
            name: path.into(),
            path: path.into(),
            parent,
            transform: local.matrix(),
            mesh: (path == "skin").then_some(0),
            components: Vec::new(),
        });
    }
    rig.skins.push(Skin {
        part: 0,
        joints: vec![1, 2],
        inverse_binds: [0.0, -1.0]
            .map(|y| Affine3A::from_translation(Vec3::Y * y))
            .into(),
    });
    let track = |part, end: Vec3| Track {
        part,
        channel: Channel::Position,
        interpolation: Interpolation::Linear,
        times: [0.0, 1.0].into(),
        values: [[0.0; 3], end.to_array()].concat().into(),
    };
    rig.clips.push(Clip {
        name: "slide".into(),
        duration: 1.0,
        tracks: vec![track(1, Vec3::X * 2.0), track(3, Vec3::Z * 2.0)],
    });

    let (cube, mut deformer) = (Mesh::unit_box(), Deformer::default());
    for (index, vertex) in (0..).zip(&cube.vertices) {
        deformer.offsets.push(ShapeOffset {
            shape: 0,
            position: vertex.position * Vec3::X,
            normal: Vec3::ZERO,
        });
        deformer.vertices.push(BindVertex {
            position: vertex.position,
            normal: vertex.normal,
            tangent: Vec3::from_slice(&vertex.tangent),
            joints: [u16::from(vertex.position.y > 0.0), 0, 0, 0],
            weights: [1.0, 0.0, 0.0, 0.0],
            offsets: [index, index + 1],
        });
    }
    let (name, weight) = ("wide".into(), 0.0);
    deformer.shapes.push(Blendshape { name, weight });
    deformer.rest_palette = vec![Affine3A::IDENTITY; 2];
    deformer.measure();
    let surface = Surface {
        indices: 0..36,
        material: barcode("paint"),
    };
    let mut mesh = ModelMesh::new(cube, vec![surface]);
    mesh.deformer = Some(Arc::new(deformer));
    Model {
        rig: rig.fitted(&parts),
        parts,
        meshes: vec![Arc::new(mesh)],
        ..Model::default()
    }
}

fn lit(furnish: impl FnOnce(&mut Set)) -> Scene {
    let mut set = Set::new();
    set.material("paint", matt(grey(0.8)));
    set.material("floor", matt(grey(0.5)));
    set.block("floor", [0.0, -2.0, 0.0], [40.0, 1.0, 40.0], "floor");
    set.light("lamp", [1.5, 4.0, 1.0], light(LightKind::Point, 20.0));
    furnish(&mut set);
    set.in_daylight()
}

fn rigged() -> Scene {
    lit(|set| set.instance("a", figure()).position = Vec3::ZERO)
}

fn run(scene: &mut Scene, text: &str) {
    scene.apply_all(line::parse(text, scene).unwrap()).unwrap();
}

fn play(scene: &mut Scene, time: f32) {
    let (clip, weight) = (0, 1.0);
    scene.set_clips(
        scene.handle("a").unwrap(),
        &[Playing { clip, time, weight }],
    );
}

fn object<'a>(scene: &'a Scene, id: &str) -> &'a Object {
    scene.get(scene.handle(id).unwrap()).unwrap()
}

#[track_caller]
fn assert_at(scene: &Scene, id: &str, wanted: [f32; 3]) {
    let found = object(scene, id).pivot();
    assert!(found.abs_diff_eq(wanted.into(), 1e-5), "{id} is at {found}");
}

#[test]
fn a_bone_carries_what_hangs_from_it_and_is_stated_in_its_parents_frame() {
    let mut scene = rigged();
    assert!(object(&scene, "a/skin").deformed().is_none());
    run(&mut scene, "scene.transform a 0 0 5");
    run(&mut scene, "scene.transform a/root 0 0 0 0 0 90");
    assert_at(&scene, "a/root/tip", [-1.0, 0.0, 5.0]);
    run(&mut scene, "scene.transform a/root/tip 0 1 0");
    assert_at(&scene, "a/root/tip", [-2.0, 0.0, 5.0]);
    assert!((object(&scene, "a").bounds().unwrap().min.x + 1.5).abs() < 1e-5);

    let tip = scene.handle("a/root/tip").unwrap();
    assert!(
        scene
            .translated(tip, Vec3::Y)
            .abs_diff_eq(Vec3::new(1.0, 1.0, 0.0), 1e-5)
    );
    let wanted = Affine3A::from_rotation_translation(Quat::from_rotation_x(0.5), Vec3::ONE);
    let (before, pose) = (
        object(&scene, "a/root/tip").committed().pose,
        scene.pose_for(tip, wanted),
    );
    let edits = Vec::from_iter(dh_world::Edit::pose(scene.id(tip), before, pose));
    scene.apply_all(edits).unwrap();
    assert!(
        object(&scene, "a/root/tip")
            .world()
            .abs_diff_eq(wanted, 1e-4)
    );

    run(&mut scene, "scene.transform a/root 0 0 0 0 0 0");
    run(&mut scene, "scene.transform a/root/tip 0 0 0 0 0 0 1 1 1");
    assert!(object(&scene, "a/skin").deformed().is_none());
    assert!(!scene.is_static(scene.handle("a/skin").unwrap()));
}

#[test]
fn clips_and_pins_are_a_layer_that_journals_only_what_shows() {
    let (mut scene, mut cursor) = (rigged(), Cursor::default());
    let [instance, skin] = ["a", "a/skin"].map(|id| scene.handle(id).unwrap());
    scene.changes(&mut cursor);
    let edits = scene.edit_version();
    play(&mut scene, 1.0);
    assert_eq!(scene.changes(&mut cursor), Delta::Some(&[skin]));
    assert_at(&scene, "a/root/tip", [2.0, 1.0, 0.0]);
    assert_at(&scene, "a/door/knob", [0.0, 1.0, 2.0]);
    assert_eq!(object(&scene, "a/root").rest(), Affine3A::IDENTITY);
    assert!(scene.pending().is_empty() && scene.edit_version() == edits);
    let picked = |x| scene.pick(&Ray::new(Vec3::new(x, 0.1, 5.0), Vec3::NEG_Z));
    assert_eq!(picked(2.0).map(|it| it.object), Some(skin));
    assert_eq!(picked(0.0), None);

    let version = scene.version();
    play(&mut scene, 1.0);
    assert_eq!(scene.version(), version);
    run(&mut scene, "scene.transform a/root 0 3 0");
    run(&mut scene, "scene.transform a 0 0 1");
    assert_at(&scene, "a/root/tip", [2.0, 4.0, 1.0]);
    scene.pin_parts(instance, &[(1, Affine3A::from_translation(Vec3::Z))]);
    assert_at(&scene, "a/root/tip", [0.0, 1.0, 2.0]);
    assert_eq!(scene.driven_pose(instance)[1].translation.y, 3.0);
    scene.pin_parts(instance, &[]);
    scene.set_clips(instance, &[]);
    assert_at(&scene, "a/root/tip", [0.0, 4.0, 1.0]);
}

#[test]
fn the_device_draws_shadows_and_outlines_the_mesh_that_picking_meets() {
    let mut scene = rigged();
    let mut renderer = renderer();
    let mut picture = |scene: &Scene, outlined: &str| {
        let outlined = [scene.handle(outlined).unwrap()];
        let mut view = looking([0.0, 4.0, 6.0], [0.0; 3]);
        view.outlines.selected = &outlined;
        let bytes = photograph_with(&mut renderer, scene, &view).bytes;
        (bytes, renderer.stats().vertices_bent)
    };
    let (rest, bent) = picture(&scene, "a/skin");
    assert_eq!(bent, 0);
    play(&mut scene, 0.1);
    picture(&scene, "a/skin");
    play(&mut scene, 0.5);
    run(&mut scene, "scene.transform a/root/tip 0 1 0 0 30 20");
    let widen = r#"scene.set a/skin dh.blendshapes weights [{"name":"wide","weight":1}]"#;
    run(&mut scene, widen);
    let (posed, bent) = picture(&scene, "a/skin");
    assert_eq!(bent, 24);
    assert!(picture(&scene, "a/skin") == (posed.clone(), 0));
    let mesh = object(&scene, "a/skin").posed_mesh().unwrap().mesh.clone();
    assert!(mesh.bounds().size().x >= 2.0);

    scene.set_clips(scene.handle("a").unwrap(), &[]);
    run(&mut scene, "scene.transform a/root/tip 0 0 0 0 0 0");
    run(&mut scene, "scene.set a/skin dh.blendshapes weights []");
    assert!(picture(&scene, "a/skin") == (rest.clone(), 0));

    let frozen = lit(|set| set.model("b", vec![mesh], "paint").position = Vec3::ZERO);
    let (wanted, _) = picture(&frozen, "b/part0");
    let unlike = |bytes: &[u8]| {
        (bytes.iter().zip(&wanted))
            .filter(|(a, b)| a.abs_diff(**b) > 2)
            .count()
    };
    assert!(unlike(&posed) < 20, "{} bytes differ", unlike(&posed));
    assert!(unlike(&rest) > 1000);
}
