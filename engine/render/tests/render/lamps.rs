//! Lamps by the hundred: their clusters, and their atlas of shadows.

use std::f32::consts::PI;

use dh_content::{LightKind, Property};
use dh_geometry::Projection;
use dh_render::{Quality, Renderer, View};
use dh_world::Edit;
use glam::{UVec2, Vec3};

use crate::studio::*;

#[test]
fn no_lamp_is_lost_however_many_share_a_cluster() {
    for count in [256, 1000] {
        let place = |index: u32| {
            Vec3::new((index % 32) as f32 - 16.0, 20.0, (index / 32) as f32 - 16.0) * 0.1
        };
        let mut set = Set::new();
        set.floor(matt(Vec3::ONE));
        let mut lamp = light(LightKind::Point, 6.0 / count as f32);
        lamp.range = 8.0;
        let mut irradiance = 0.0;
        for index in 0..count {
            let at = place(index);
            set.light(&format!("lamp {index}"), at.into(), lamp.clone());
            irradiance += lamp.intensity * at.normalize().y / at.length_squared();
        }
        let scene = set.under_dome(0.0);
        let (plan, lens) = (from_above().camera.projection, |fov_y| {
            Projection::Perspective { fov_y }
        });
        for (height, projection) in [
            (5.0, lens(60.0)),
            (300.0, lens(1.0)),
            (10.0, plan),
            (5000.0, plan),
        ] {
            let mut view = looking([0.0, height, 0.0], [0.0; 3]);
            (view.camera.projection, view.size) = (projection, UVec2::splat(33));
            assert_shows(
                photograph(&scene, &view).pixel(16, 16),
                grey(irradiance / PI),
            );
        }
    }
}

#[test]
fn the_sun_and_occlusion_work_in_a_plan_whose_eye_is_far_off() {
    let mut set = Set::new();
    set.floor(matt(grey(0.8)));
    set.block("slab", [0.0, 2.0, 0.0], [2.0, 0.1, 2.0], "floor");
    set.block("wall", [3.5, 0.75, 0.0], [1.0, 1.5, 8.0], "floor");
    set.light("sun", [0.0; 3], light(LightKind::Directional, 1.0))
        .rotation = Vec3::new(-45.0, 90.0, 0.0);
    let scene = set.under_dome(0.3);
    let near = photograph(&scene, &from_above());
    assert!(near.at([-2.2, 0.0, 0.0]).x < 0.7 * near.at([-2.2, 0.0, 3.0]).x);
    assert!(near.at([2.8, 0.0, 3.0]).x < 0.9 * 0.3 * 0.8);
    for height in [100.0, 1000.0, 5000.0] {
        let mut view = from_above();
        view.camera.eye.y = height;
        let far = photograph(&scene, &view);
        for point in [[-2.2, 0.0, 0.0], [-2.2, 0.0, 3.0], [2.8, 0.0, 3.0]] {
            assert_shows(far.at(point), near.at(point));
        }
    }
}

/// Where the lamps of a square of rooms stand.
fn rooms(side: u32) -> impl Iterator<Item = [f32; 2]> {
    let metres = move |step: u32| step as f32 * 4.0 - (side - 1) as f32 * 2.0;
    (0..side * side).map(move |index| [index % side, index / side].map(metres))
}

/// Each lamp has a wall to its right, and reaches no other's floor.
fn walled(side: u32) -> dh_world::Scene {
    let mut set = Set::new();
    set.floor(matt(Vec3::ONE));
    for [x, z] in rooms(side) {
        let mut lamp = light(LightKind::Point, 3.0);
        lamp.range = 2.2;
        set.light(&format!("lamp {x} {z}"), [x, 1.0, z], lamp);
        set.block(
            &format!("wall {x} {z}"),
            [x + 0.5, 0.75, z],
            [0.1, 1.5, 2.0],
            "floor",
        );
    }
    set.under_dome(0.0)
}

fn plan_of(height: f32) -> View<'static> {
    let mut view = from_above();
    view.camera.projection = Projection::Orthographic { height };
    view
}

/// How much of each lamp's light comes through its wall.
fn leaks(picture: &Photograph, side: u32) -> Vec<f32> {
    let leak = |[x, z]: [f32; 2]| {
        let [open, walled] = [-1.1, 1.1].map(|step| picture.at([x + step, 0.0, z]).x);
        assert!(open > 0.15, "the lamp at {x} {z} gives {open}");
        walled / open
    };
    rooms(side).map(leak).collect()
}

#[test]
fn eighty_one_lamps_keep_their_shadows_as_tiles_grow_and_shrink() {
    let mut quality = Quality::HARDWARE;
    (quality.lamp_atlas_size, quality.specialised_shaders) = (512, true);
    let mut renderer = Renderer::with_quality(&DEVICE.0, &DEVICE.1, quality);
    let mut scene = walled(9);
    let mut drawn = |scene: &_, view: View, side| {
        let leaks = leaks(&photograph_with(&mut renderer, scene, &view), side);
        assert!(leaks.iter().all(|&leak| leak < 0.03), "{leaks:?}");
        renderer.stats().shadow_maps_drawn
    };
    assert_eq!(drawn(&scene, plan_of(40.0), 9), 81 * 6);
    assert_eq!(drawn(&scene, plan_of(38.0), 9), 0);
    let nudge = Edit::set("wall 0 0", Property::Position, Vec3::new(0.55, 0.75, 0.0));
    scene.apply(&nudge).unwrap();
    assert!((1..=6).contains(&drawn(&scene, plan_of(40.0), 9)));
    assert_eq!(drawn(&scene, plan_of(3.0), 1), 6);
    assert_eq!(drawn(&scene, plan_of(40.0), 9), 6);
}

#[test]
fn past_the_limit_shadows_fade_out_by_steps() {
    let mut renderer = Renderer::with_quality(&DEVICE.0, &DEVICE.1, Quality::SOFTWARE);
    let picture = photograph_with(&mut renderer, &walled(6), &plan_of(32.0));
    let mut leaks = leaks(&picture, 6);
    leaks.sort_by(f32::total_cmp);
    let whole = leaks.iter().filter(|&&leak| leak < 0.03).count() as u32;
    assert_eq!(whole, Quality::SOFTWARE.shadowed_lamps / 4 * 3, "{leaks:?}");
    assert!(
        leaks.windows(2).all(|pair| pair[1] - pair[0] < 0.25),
        "{leaks:?}"
    );
}
