//! What a frame writes, draws and allocates.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use dh_content::{LightKind, Property, Record, RecordKind};
use dh_geometry::Mesh;
use dh_render::{Headroom, Stats, View};
use dh_world::{Edit, Scene, Shape};
use glam::{UVec2, Vec3};

use crate::studio::*;

/// Half-metre crates a metre apart, from the origin along +X and +Z.
fn crates(side: u32) -> Set {
    let mut set = Set::new();
    set.material("wood", unlit(grey(0.5)));
    for index in 0..side * side {
        let at = [(index % side) as f32, 0.0, (index / side) as f32];
        set.block(&format!("crate{index}"), at, [0.5; 3], "wood");
    }
    set
}

fn first_frame(scene: &Scene) -> Stats {
    let mut renderer = renderer();
    renderer.render(scene, &from_above());
    renderer.stats()
}

#[test]
fn draw_calls_do_not_grow_with_objects_or_with_meshes() {
    let few = first_frame(&crates(2).under_dome(0.0));
    let many = first_frame(&crates(100).under_dome(0.0));
    assert_eq!((few.triangles, many.triangles), (48, 120_000));
    assert_eq!(few.draw_calls, many.draw_calls);

    let mut set = crates(0);
    set.model("model", vec![Mesh::unit_box(); 1000], "wood");
    let varied = first_frame(&set.under_dome(0.0));
    assert_eq!(
        (varied.triangles, varied.draw_calls),
        (12_000, few.draw_calls)
    );
}

#[test]
fn ten_thousand_instances_of_an_object_share_its_meshes_and_draw_calls() {
    let [few, many] = [2, 100].map(|side| {
        let mut set = crates(1);
        set.model("lid", vec![Mesh::unit_box()], "wood");
        set.pack_as("chest.dh-obj");
        for index in 0..side * side {
            let mut record = Record::new(format!("chest{index}"), RecordKind::Instance);
            record.source = Some(barcode("chest.dh-obj"));
            set.add(record, [(index % side) as f32, 0.0, (index / side) as f32]);
        }
        let scene = set.under_dome(0.0);
        let meshes = scene.objects().filter_map(|(_, it)| match it.shape()? {
            Shape::Mesh(mesh) => Some(Arc::as_ptr(mesh)),
            _ => None,
        });
        assert_eq!(BTreeSet::from_iter(meshes).len(), 1);
        first_frame(&scene)
    });
    assert_eq!((few.triangles, many.triangles), (96, 240_000));
    assert_eq!(few.draw_calls, many.draw_calls);
}

#[test]
fn only_what_is_in_the_frustum_is_drawn() {
    let mut renderer = renderer();
    let picture = photograph_with(&mut renderer, &crates(100).under_dome(0.0), &from_above());
    assert_eq!(renderer.read_triangles_in_view().unwrap(), 5 * 5 * 12);
    assert_shows(picture.at([3.9, 0.0, 3.9]), grey(0.5));
}

#[test]
fn a_move_writes_one_matrix_and_a_still_frame_none() {
    let mut scene = crates(30).under_dome(0.0);
    let mut renderer = renderer();
    renderer.render(&scene, &from_above());
    renderer.render(&scene, &from_above());
    assert_eq!(renderer.stats().matrices_written, 0);

    let moved = Edit::set("crate0", Property::Position, Vec3::new(-2.0, 0.0, 0.0));
    scene.apply(&moved).unwrap();
    let picture = photograph_with(&mut renderer, &scene, &from_above());
    assert_eq!(renderer.stats().matrices_written, 1);
    assert_shows(picture.at([-2.0, 0.0, 0.0]), grey(0.5));
    assert_shows(picture.at([0.0; 3]), Vec3::ZERO);
}

#[test]
fn the_picture_follows_an_edit_and_its_inverse() {
    let mut set = crates(3);
    set.material("paint", unlit(grey(0.25)));
    let mut scene = set.under_dome(0.0);
    let mut renderer = renderer();
    let before = photograph_with(&mut renderer, &scene, &from_above());
    let material = Property::Field("dh.box".into(), "material".into());
    let edits = [
        (
            Edit::Delete {
                object: "crate4".into(),
            },
            0.0,
        ),
        (Edit::set("crate4", Property::Enabled, false), 0.0),
        (Edit::set("crate4", Property::Scale, Vec3::ZERO), 0.0),
        (Edit::set("crate4", material, "paint"), 0.25),
    ];
    for (edit, shown) in edits {
        let inverse = scene.apply(&edit).unwrap();
        let after = photograph_with(&mut renderer, &scene, &from_above());
        assert_shows(after.at([1.0, 0.0, 1.0]), grey(shown));
        scene.apply(&inverse).unwrap();
        assert!(photograph_with(&mut renderer, &scene, &from_above()).bytes == before.bytes);
    }
}

#[test]
fn shadows_are_drawn_again_only_where_something_moved() {
    let mut set = crates(2);
    set.floor(matt(Vec3::ONE));
    set.block("far", [300.0, 0.0, 0.0], [1.0; 3], "floor");
    set.light("lamp", [0.0, 2.0, 0.0], light(LightKind::Point, 5.0));
    let mut scene = set.under_dome(0.0);
    let mut renderer = renderer();
    let mut drawn = |scene: &Scene| {
        renderer.render(scene, &from_above());
        renderer.stats().shadow_maps_drawn
    };
    drawn(&scene);
    assert_eq!(drawn(&scene), 0);
    let lift = |id, x| Edit::set(id, Property::Position, Vec3::new(x, 0.1, 0.0));
    scene.apply(&lift("far", 300.0)).unwrap();
    assert_eq!(drawn(&scene), 0);
    scene.apply(&lift("crate0", 0.0)).unwrap();
    assert_eq!(drawn(&scene), 1);
}

#[test]
fn in_a_hurry_disturbed_shadows_take_turns_and_none_is_forgotten() {
    let mut set = Set::new();
    set.floor(matt(Vec3::ONE));
    for (id, x) in [("left", -1.0), ("middle", 0.0), ("right", 1.0)] {
        set.light(id, [x, 1.0, 0.0], light(LightKind::Point, 5.0));
    }
    let mut scene = set.under_dome(0.0);
    let mut renderer = renderer();
    let mut drawn = |scene: &Scene, hurried| {
        let mut view = from_above();
        view.hurried = hurried;
        renderer.render(scene, &view);
        renderer.stats().shadow_maps_drawn
    };
    let lower = |depth: f32| Edit::set("floor", Property::Position, Vec3::NEG_Y * depth);
    drawn(&scene, false);
    scene.apply(&lower(0.6)).unwrap();
    let all = drawn(&scene, false);
    assert!(all > 12, "{all}");

    scene.apply(&lower(0.7)).unwrap();
    let turns = [true, true, false, false].map(|hurried| drawn(&scene, hurried));
    assert_eq!(turns, [6, 6, all - 12, 0]);
}

#[test]
fn a_small_step_of_the_camera_keeps_the_suns_shadow_maps() {
    let scene = crates(3).in_daylight();
    let mut renderer = renderer();
    for x in [0.0, 0.001] {
        renderer.render(&scene, &looking([x, 2.0, 5.0], [x, 0.0, 0.0]));
    }
    assert_eq!(renderer.stats().shadow_maps_drawn, 0);
}

#[test]
fn a_resize_within_the_headroom_allocates_nothing() {
    let scene = Set::new().under_dome(0.5);
    let mut renderer = renderer();
    let mut allocations = |width: u32, settle: u64| {
        let mut view = View::new(from_above().camera, UVec2::new(width, 50));
        view.headroom.settle = Duration::from_secs(settle);
        let before = renderer.stats().targets_allocated;
        let picture = renderer.render(&scene, &view);
        let used = picture.uv.x * picture.view.texture().width() as f32;
        assert_eq!(used.round(), width as f32);
        renderer.stats().targets_allocated - before
    };
    assert_eq!(allocations(400, 1000), 1);
    for width in [401, 450, 500, 390, 100, 100] {
        assert_eq!(allocations(width, 1000), 0);
    }
    assert_eq!(allocations(510, 1000), 1);
    assert_eq!(allocations(490, 0), 0);
    assert_eq!(allocations(100, 0), 1);
}

#[test]
fn headroom_changes_no_pixel() {
    let mut set = crates(3);
    set.floor(matt(grey(0.5)));
    let scene = set.in_daylight();
    let selected = [
        scene.handle("floor").unwrap(),
        scene.handle("crate0").unwrap(),
    ];
    let mut view = looking([0.0, 2.0, 5.0], [0.0; 3]);
    view.outlines.selected = &selected;
    let mut renderer = renderer();
    view.headroom.settle = Duration::MAX;
    view.size = UVec2::new(200, 150);
    renderer.render(&scene, &view);
    view.size = UVec2::new(101, 77);
    let roomy = photograph_with(&mut renderer, &scene, &view);
    view.headroom = Headroom::NONE;
    let exact = photograph_with(&mut renderer, &scene, &view);
    assert_eq!(exact.bytes.len(), 101 * 77 * 4);
    assert!(roomy.bytes == exact.bytes);
}

#[test]
fn a_pane_of_no_size_gives_one_pixel() {
    let view = View::new(from_above().camera, UVec2::ZERO);
    let picture = photograph(&Set::new().under_dome(0.5), &view);
    assert_eq!(picture.bytes.len(), 4);
    assert_shows(picture.pixel(0, 0), grey(0.5));
}
