//! What a ray meets.

use dh_geometry::{Mesh, Ray, Vertex};
use dh_world::Scene;
use glam::{Affine3A, Vec3};

use crate::fixtures::*;

fn down(scene: &Scene, x: f32, z: f32) -> Option<(&str, f32)> {
    let hit = scene.pick(&Ray::new(Vec3::new(x, 10.0, z), Vec3::NEG_Y * 3.0))?;
    assert_near(hit.normal, [0.0, 1.0, 0.0], 1e-5);
    let millimetres = (hit.distance * 1000.0).round();
    Some((scene.id(hit.object).as_str(), millimetres / 1000.0))
}

#[test]
fn a_turned_box_is_met_where_it_is_and_not_in_its_bounds() {
    let mut scene = scene(vec![brush("slab", [0.0; 3], [10.0, 1.0, 1.0])]);
    assert_eq!(down(&scene, 3.0, 0.0), Some(("slab", 9.5)));
    run(&mut scene, "scene.transform slab 0 0 0 0 45 0");
    assert_eq!(down(&scene, 3.0, -3.0), Some(("slab", 9.5)));
    assert_eq!(down(&scene, 3.0, 3.0), None);
}

#[test]
fn picking_follows_every_edit_and_passes_through_lights() {
    let mut scene = scene(yard());
    assert_eq!(down(&scene, 6.0, -6.0), Some(("floor", 10.0)));
    assert_eq!(down(&scene, 10.0, 0.0), Some(("world/district/wall", 9.5)));
    for text in [
        "scene.disable world",
        "scene.delete wall",
        "scene.delete world",
        "scene.transform world 0 0 5",
        "scene.set wall dh.renderer enabled false",
        "scene.transform wall 0 0 0 0 0 0 0 0 0",
    ] {
        let applied = run(&mut scene, text);
        assert_eq!(down(&scene, 10.0, 0.0), Some(("floor", 10.0)), "{text}");
        scene.apply_all(applied.inverse).unwrap();
        assert_eq!(down(&scene, 10.0, 0.0), Some(("world/district/wall", 9.5)));
    }
}

#[test]
fn mirrored_and_flattened_shapes_are_met() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.transform wall 0 3 0 0 0 0 1 -2 1");
    assert_eq!(down(&scene, 10.0, 0.0), Some(("world/district/wall", 6.0)));
    run(&mut scene, "scene.transform crate 1 4 2 0 0 0 1 0 1");
    assert_eq!(down(&scene, 1.1, 2.2), Some(("crate", 6.0)));
}

#[test]
fn a_sky_box_loses_to_what_is_inside_it() {
    let mut records = yard();
    records.insert(0, brush("sky", [0.0; 3], [200.0; 3]));
    let scene = scene(records);
    let mut hits = Vec::new();
    scene.pick_all(&Ray::new(Vec3::new(1.0, 10.0, 2.0), Vec3::NEG_Y), &mut hits);
    let met = ids(&scene, hits.iter().map(|hit| hit.object));
    assert_eq!(met, ["crate", "floor", "sky"]);
    assert_eq!((hits[2].distance, hits[2].front), (110.0, false));
    assert_eq!(scene.pick(&Ray::new(Vec3::ZERO, Vec3::ZERO)), None);
    assert_eq!(scene.pick(&Ray::new(Vec3::NAN, Vec3::X)), None);
}

#[test]
fn stats_count_the_enabled_geometry() {
    let mut scene = scene(yard());
    assert_eq!((scene.stats().objects, scene.stats().triangles), (5, 60));
    run(&mut scene, "scene.disable world");
    let stats = scene.stats();
    assert_eq!((stats.objects, stats.triangles), (3, 36));
    assert_near(stats.bounds.unwrap().min, [-20.0, -0.2, -20.0], 1e-6);
    assert_near(stats.bounds.unwrap().max, [20.0, 3.0, 20.0], 1e-6);
}

#[test]
fn every_corner_of_a_mesh_is_met_after_it_is_mirrored_inside_the_same_bounds() {
    let corners = [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, -1.0]].map(Vec3::from);
    let vertex = |position| Vertex {
        position,
        ..Vertex::default()
    };
    let wedge = Mesh {
        vertices: corners.map(vertex).into(),
        indices: vec![0, 1, 2],
        ..Mesh::default()
    };
    let parts = vec![part("w", "wedge", None, Affine3A::IDENTITY)];
    let library = build(map(vec![instance("world")]), model(parts, wedge));
    let mut scene = Scene::new(barcode(), library).unwrap();
    for scale in ["1 1 1", "-1 1 -1", "1 1 -1", "-1 1 1"] {
        run(
            &mut scene,
            &format!("scene.transform world 0 0 0 0 45 0 {scale}"),
        );
        for corner in corners {
            let inside = corner * 0.99 - Vec3::new(0.005, 0.0, 0.005);
            let point = object(&scene, "world/wedge")
                .world()
                .transform_point3(inside);
            assert_eq!(
                down(&scene, point.x, point.z),
                Some(("world/wedge", 10.0)),
                "{scale}"
            );
        }
    }
}
