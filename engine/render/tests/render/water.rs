//! Zones, bodies and volumes in the picture: where they stand, what they mirror and what they cost.

use dh_content::{
    AlphaMode, LightKind, Material, SeaState, Shader, WaterBody, WaterKind, WaterPoint,
    WaterPreset, WaterZone,
};
use dh_geometry::{Camera, Projection};
use dh_render::{DebugView, Hidden, View, WaterMesh};
use dh_world::{Ripple, Scene, Waters};
use glam::{Vec3, Vec3Swizzles};

use crate::studio::*;

/// A set with each preset as a material of its own name, and `red`, which glows.
pub(crate) fn waterside() -> Set {
    let mut set = Set::new();
    for (name, preset) in [
        ("pool", WaterPreset::Pool),
        ("lake", WaterPreset::Lake),
        ("river", WaterPreset::River),
        ("ocean", WaterPreset::Ocean),
    ] {
        let (shader, water) = (Shader::Water, preset.numbers());
        set.material(
            name,
            Material {
                shader,
                water,
                ..Material::default()
            },
        );
    }
    set.material("red", unlit(Vec3::X * 0.5));
    set
}

pub(crate) fn body(kind: WaterKind, material: &str, points: &[[f32; 3]]) -> WaterBody {
    WaterBody {
        kind,
        material: Some(barcode(material)),
        points: points.iter().map(|&it| WaterPoint::at(it.into())).collect(),
        ..WaterBody::default()
    }
}

/// How many pixels differ by more than the dither.
pub(crate) fn changed(one: &Photograph, other: &Photograph) -> usize {
    let pairs = one.bytes.chunks(4).zip(other.bytes.chunks(4));
    pairs
        .filter(|(a, b)| (0..3).any(|it| a[it].abs_diff(b[it]) > 2))
        .count()
}

fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (0..SIZE.x * SIZE.y).map(|at| (at % SIZE.x, at / SIZE.x))
}

pub(crate) fn mean(picture: &Photograph) -> Vec3 {
    pixels().map(|(x, y)| picture.pixel(x, y)).sum::<Vec3>() / (SIZE.x * SIZE.y) as f32
}

/// The mean difference between pixels that are `step` apart each way.
pub(crate) fn spread(picture: &Photograph, step: u32) -> Vec3 {
    let inside = pixels().filter(|(x, y)| x.max(y) + step < SIZE.x);
    let gaps = inside.map(|(x, y)| (picture.pixel(x, y) - picture.pixel(x + step, y + step)).abs());
    gaps.sum::<Vec3>() / (SIZE.x * SIZE.y) as f32
}

/// 256 metres of ocean at height zero, with waves of this height.
fn sea(wave_height: f32) -> Set {
    let mut set = waterside();
    let zone = WaterZone {
        extent: Vec3::new(256.0, 64.0, 256.0),
        resolution: 128,
        waves: SeaState {
            wave_height,
            ..SeaState::default()
        },
        ..WaterZone::default()
    };
    set.holding("zone", [0.0; 3], &zone);
    set.holding("sea", [0.0; 3], &body(WaterKind::Ocean, "ocean", &[]));
    set
}

/// A lake about the origin at height zero, and a river far from it that falls from 9 to 3.
fn inland() -> Scene {
    let mut set = waterside();
    set.holding("zone", [0.0; 3], &WaterZone::default());
    let shore = [
        [-3.0, 0.0, 0.0],
        [0.0, 0.0, 3.0],
        [3.0, 0.0, 0.0],
        [0.0, 0.0, -3.0],
    ];
    set.holding("lake", [0.0; 3], &body(WaterKind::Lake, "lake", &shore));
    let course = [[-40.0, 9.0, 100.0], [40.0, 3.0, 117.0]];
    set.holding("river", [0.0; 3], &body(WaterKind::River, "river", &course));
    set.in_daylight()
}

fn albedo(mut view: View<'static>) -> View<'static> {
    view.debug = DebugView::Albedo;
    view
}

fn plan(over: Vec3, height: f32) -> View<'static> {
    let mut camera = Camera::looking(over + Vec3::Y * 100.0, over);
    camera.projection = Projection::Orthographic { height };
    View::new(camera, SIZE)
}

/// What the albedo view shows of a preset.
fn haze(preset: WaterPreset) -> Vec3 {
    preset.numbers().scatter_color.linear()
}

#[test]
fn no_sample_falls_between_two_patches() {
    let mut set = sea(2.5);
    set.block("bed", [0.0, -9.0, 0.0], [100.0, 1.0, 100.0], "red");
    let (scene, mut random) = (set.in_daylight(), fastrand::Rng::with_seed(5));
    for _ in 0..6 {
        let eye = Vec3::new(random.f32() * 90.0 - 45.0, 4.0 + random.f32() * 25.0, 60.0);
        let mut view = albedo(looking(eye.into(), [0.0; 3]));
        (view.water_time, view.size) = (random.f64() * 99.0, SIZE * 2);
        let levels = WaterMesh::select(&Waters::of(&scene), &view)
            .patches
            .into_iter();
        assert!(std::collections::BTreeSet::from_iter(levels.map(|it| it.level)).len() > 1);
        let picture = photograph(&scene, &view);
        assert_eq!(
            picture.bytes.chunks(4).filter(|it| it[0] > 40).count(),
            0,
            "{eye}"
        );
    }
}

#[test]
fn neighbours_are_a_level_apart_at_most_and_meet_outside_the_coarser_ones_band() {
    let (waters, mut random) = (
        Waters::of(&sea(0.6).in_daylight()),
        fastrand::Rng::with_seed(2),
    );
    for _ in 0..20 {
        let eye = Vec3::from([(); 3].map(|()| random.f32())) * Vec3::new(120.0, 50.0, 120.0);
        let mesh = WaterMesh::select(&waters, &looking(eye.into(), [0.0; 3]));
        assert!((1..200).contains(&mesh.patches.len()));
        for (fine, coarse) in
            (mesh.patches.iter()).flat_map(|a| mesh.patches.iter().map(move |b| (a, b)))
        {
            if fine.level < coarse.level && fine.area.intersects(&coarse.area) {
                assert_eq!(coarse.level, fine.level + 1);
                let [ends, starts] = [fine, coarse].map(|it| mesh.levels[it.level as usize]);
                for corner in [
                    fine.area.min.max(coarse.area.min),
                    fine.area.max.min(coarse.area.max),
                ] {
                    assert!((ends.range..=starts.morph_start).contains(&corner.distance(eye.xz())));
                }
            }
        }
    }
}

#[test]
fn the_surface_is_drawn_at_the_height_that_swimmers_feel() {
    let mut pool = waterside();
    pool.block("water", [0.0, -3.0, 0.0], [20.0, 6.0, 20.0], "ocean");
    for mut set in [sea(1.5), pool] {
        set.block("post", [3.0, 0.0, 1.5], [0.5, 8.0, 1.0], "red");
        let scene = set.in_daylight();
        let mut heights = Vec::new();
        for seconds in [0.0, 1.1, 2.3, 5000.7] {
            let mut view = albedo(looking([3.0, 2.5, 5.0], [3.0, 0.0, 2.0]));
            view.water_time = seconds;
            let picture = photograph(&scene, &view);
            let felt = Waters::of(&scene).sample(&scene, Vec3::new(3.0, -1.0, 2.0), seconds);
            let height = felt.unwrap().surface;
            assert_shows(picture.at([3.0, height + 0.08, 2.0]), Vec3::X * 0.5);
            assert_shows(
                picture.at([3.0, height - 0.08, 2.0]),
                haze(WaterPreset::Ocean),
            );
            heights.push(height.abs());
        }
        assert!(heights.iter().any(|it| *it > 0.1), "{heights:?}");
    }
}

#[test]
fn a_lake_ends_at_its_shore_and_shows_only_in_a_zone_and_while_it_is_not_hidden() {
    let (mut scene, view) = (inland(), albedo(from_above()));
    let picture = photograph(&scene, &view);
    let dry = picture.at([3.5, 0.0, 3.5]);
    assert_shows(picture.at([2.7, 0.0, 0.0]), haze(WaterPreset::Lake));
    assert_shows(picture.at([3.3, 0.0, 0.0]), dry);

    let mut hiding = view.clone();
    let lake = Vec::from_iter(Waters::of(&scene).bodies().map(|(_, it)| it.object));
    hiding.hidden = Hidden {
        objects: &lake,
        version: 1,
    };
    assert_shows(photograph(&scene, &hiding).at([0.0; 3]), dry);
    run(&mut scene, "scene.delete zone");
    assert_shows(photograph(&scene, &view).at([0.0; 3]), dry);
}

#[test]
fn a_river_narrower_than_the_cells_keeps_its_height_from_afar() {
    let scene = inland();
    let mut view = albedo(looking([0.0, 200.0, -400.0], [0.0, 6.0, 108.5]));
    view.camera.projection = Projection::Perspective { fov_y: 8.0 };
    let mesh = WaterMesh::select(&Waters::of(&scene), &view);
    assert!(
        mesh.patches
            .iter()
            .all(|it| mesh.levels[it.level as usize].cell >= 8.0)
    );
    let picture = photograph(&scene, &view);
    for step in 3..18 {
        let point =
            Vec3::new(-40.0, 9.0, 100.0).lerp(Vec3::new(40.0, 3.0, 117.0), step as f32 / 20.0);
        assert_shows(picture.at(point.into()), haze(WaterPreset::River));
    }
}

#[test]
fn only_the_tiles_that_changed_are_sent_again() {
    let (mut scene, mut renderer) = (inland(), renderer());
    let mut written = |scene: &Scene| {
        renderer.render(scene, &plan(Vec3::ZERO, 300.0));
        assert_eq!(renderer.stats().water_bytes, 4 << 20);
        renderer.stats().water_tiles_written
    };
    assert!((8..16).contains(&written(&scene)));
    assert_eq!(written(&scene), 0);
    // It leaves the four tiles about the origin for the middle of another.
    run(&mut scene, "scene.transform lake -48 0 -48");
    assert_eq!(written(&scene), 5);
    let picture = photograph_with(&mut renderer, &scene, &albedo(plan(Vec3::ZERO, 120.0)));
    assert_shows(picture.at([-48.0, 0.0, -48.0]), haze(WaterPreset::Lake));
    assert_eq!(picture.at([0.0; 3]), picture.at([30.0, 0.0, 0.0]));
}

#[test]
fn water_that_is_out_of_view_costs_no_call() {
    let mut set = waterside();
    set.block("post", [0.0, 0.0, -9.0], [1.0; 3], "red");
    set.block("water", [0.0, 0.0, 9.0], [2.0; 3], "pool");
    let (mut scene, mut renderer) = (set.under_dome(1.0), renderer());
    let mut cost = |scene: &Scene, z: f32| {
        renderer.render(scene, &looking([0.0; 3], [0.0, 0.0, z]));
        (renderer.stats().shows_water, renderer.stats().draw_calls)
    };
    assert!(cost(&scene, 9.0).0);
    let away = cost(&scene, -9.0);
    run(&mut scene, "scene.delete water");
    assert_eq!((away.0, away), (false, cost(&scene, -9.0)));
}

#[test]
fn still_water_mirrors_what_stands_beside_it() {
    let mut set = sea(0.0);
    set.block("wall", [0.0, 2.0, -10.0], [4.0, 4.0, 0.5], "red");
    let picture = photograph(
        &set.under_dome(0.0),
        &looking([0.0, 1.0, 6.0], [0.0, 0.0, -10.0]),
    );
    let [image, beside] = [0.0, 6.0].map(|x| picture.at([x, -1.0, -10.0]).x);
    assert!(image > 0.08 && beside < 0.01, "{image} {beside}");
}

#[test]
fn the_sun_glints_on_it_unless_it_is_in_shadow_and_fog_lies_over_it() {
    let mut set = sea(0.0);
    set.light("sun", [0.0; 3], light(LightKind::Directional, 3.0));
    set.block("roof", [0.0, 20.0, 0.0], [30.0, 0.1, 30.0], "floor");
    set.material("floor", matt(grey(0.5)));
    let (mut scene, view) = (set.under_dome(0.0), looking([0.0, 6.0, 0.1], [0.0; 3]));
    assert!(mean(&photograph(&scene, &view)).max_element() < 0.002);
    run(&mut scene, "scene.delete roof");
    let glints = |it: &Photograph| it.bytes.chunks(4).filter(|it| it[0] > 200).count();
    assert!((10..4000).contains(&glints(&photograph(&scene, &view))));
    setting(&mut scene, "lighting.fog.enabled", true.into());
    setting(&mut scene, "lighting.fog.color", Vec3::X.into());
    setting(&mut scene, "lighting.fog.density", 1.0.into());
    let fogged = photograph(&scene, &looking([0.0, 1.0, 0.0], [0.0, 0.0, 30.0]));
    let far = fogged.at([0.0, 0.0, 30.0]);
    assert!(far.x > 0.5 && far.z < 0.1, "{far}");
}

#[test]
fn a_ripple_spreads_and_is_gone() {
    let (scene, mut view) = (sea(0.0).under_dome(0.0), from_above());
    view.debug = DebugView::Normals;
    let ripples = [Ripple::new(Vec3::ZERO, 10.0, 0.3, 1.0)];
    let mut reach = |seconds: f64| {
        (view.water_time, view.ripples) = (seconds, &[]);
        let calm = photograph(&scene, &view);
        view.ripples = &ripples;
        let ringed = photograph(&scene, &view);
        (64..128).rfind(|x| calm.pixel(*x, 64).distance(ringed.pixel(*x, 64)) > 0.02)
    };
    let reaches = [9.0, 10.3, 11.5, 13.1].map(&mut reach);
    assert!(
        matches!(reaches, [None, Some(young), Some(old), None] if old > young + 12),
        "{reaches:?}"
    );
}

#[test]
fn from_below_the_sky_shows_in_a_round_window() {
    let mut set = sea(0.0);
    // No other water takes a hand in what the eye's own shows.
    set.block("tank", [0.0, 9.0, 0.0], [9.0, 2.0, 9.0], "lake");
    let mut scene = set.under_dome(0.5);
    let view = looking([0.0, -1.0, 0.0], [0.0, 0.0, -1.0]);
    let picture = photograph(&scene, &view);
    let [window, mirror] = [-0.4, -3.0].map(|z| picture.at([0.0, 0.0, z]));
    assert!(window.y > 0.3 && mirror.y < 0.05, "{window} {mirror}");
    run(&mut scene, "scene.delete tank");
    assert_eq!(changed(&picture, &photograph(&scene, &view)), 0);
}

#[test]
fn glass_shows_over_the_water_and_through_it() {
    let mut set = waterside();
    let glass = Material {
        alpha_mode: AlphaMode::Blend,
        opacity: 0.5,
        ..unlit(Vec3::ONE)
    };
    set.material("glass", glass);
    set.block("water", [0.0, -2.0, 0.0], [9.0, 4.0, 9.0], "pool");
    set.block("over", [-2.0, 1.0, 0.0], [2.0, 0.1, 2.0], "glass");
    set.block("under", [2.0, -1.0, 0.0], [2.0, 0.1, 2.0], "glass");
    let picture = photograph(&set.under_dome(0.0), &from_above());
    assert_shows(picture.at([-2.0, 0.0, 0.0]), grey(0.5));
    let under = picture.at([2.0, 0.0, 0.0]);
    assert!(under.z > 0.2 && under.x < under.z / 2.0, "{under}");
}

#[test]
fn every_debug_view_but_the_bakes_shows_it() {
    let (mut scene, mut view) = (inland(), from_above());
    let mut pictures = |scene: &Scene| {
        Vec::from_iter(DebugView::NAMES.iter().map(|name| {
            view.debug = DebugView::named(name).unwrap();
            photograph(scene, &view)
        }))
    };
    let wet = pictures(&scene);
    run(&mut scene, "scene.delete lake");
    for ((name, wet), dry) in DebugView::NAMES.iter().zip(wet).zip(pictures(&scene)) {
        assert_eq!(
            changed(&wet, &dry) > 4000,
            !name.starts_with("lightmap"),
            "{name}"
        );
    }
}
