//! Surfaces that are lit by light probe volumes.

use std::f32::consts::PI;
use std::sync::Arc;

use dh_content::bake::{BakedProbes, BakedVolume, ProbeGrid, pack_light};
use dh_content::{BakeZone, Color, LightKind, LightProbeVolume};
use dh_geometry::Aabb;
use dh_render::DebugView;
use dh_world::Scene;
use glam::{Vec3, vec3};

use crate::bakes::*;
use crate::studio::*;

/// Its probes stand a metre apart, from each one's place and face its irradiance.
fn volume(id: &str, size: Vec3, inset: bool, light: impl Fn(Vec3, usize) -> f32) -> BakedVolume {
    let grid = ProbeGrid::new(Aabb::from_center_size(Vec3::ZERO, size), 1.0, inset);
    let probe =
        |index| std::array::from_fn(|face| pack_light(grey(light(grid.position(index), face))));
    BakedVolume {
        id: id.into(),
        grid,
        zone: None,
        sets: vec![(0..grid.count()).map(probe).collect()],
    }
}

/// The bake holds the sky, and the light called `lamp`.
fn baked(mut set: Set, sky: f32, volumes: Vec<BakedVolume>) -> Scene {
    for volume in &volumes {
        set.holding(volume.id.as_str(), [0.0; 3], &LightProbeVolume::default());
    }
    let mut scene = set.under_dome(sky);
    scene.bind_probes(Some(Arc::new(BakedProbes {
        geometry: scene.level().geometry(),
        volumes,
        lights: vec!["lamp".into()],
        holds_daylight_sun: true,
        holds_sky: true,
    })));
    scene
}

#[test]
fn probes_are_blended_along_every_axis_at_each_pixel() {
    let ramp = |at: Vec3| 1.0 + at.dot(vec3(0.1, 0.3, -0.15));
    for inset in [false, true] {
        let mut set = plain_court();
        set.block("step", [0.0, 0.3, 2.0], [2.0, 0.6, 1.0], "floor");
        let room = volume("room", vec3(8.0, 3.0, 6.0), inset, |at, _| ramp(at));
        let scene = baked(set, 0.0, vec![room]);
        let mut view = from_above();
        view.debug = DebugView::Lightmap;
        let picture = photograph(&scene, &view);
        for point in [[-2.75, 0.0, -1.25], [1.5, 0.0, 0.25], [0.25, 0.6, 2.0]] {
            assert_shows(picture.at(point), grey(ramp(point.into()) / PI));
        }
    }
}

#[test]
fn a_surface_takes_the_faces_that_it_turns_to() {
    let mut set = Set::new();
    set.material("wood", matt(grey(ALBEDO)));
    set.block("crate", [0.0; 3], [2.0; 3], "wood");
    let room = volume("room", Vec3::splat(4.0), true, |_, face| {
        0.3 * (face + 1) as f32
    });
    let mut scene = baked(set, 0.0, vec![room]);
    for (face, normal) in [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z]
        .into_iter()
        .enumerate()
    {
        let picture = photograph(&scene, &looking((normal * 5.0 + 0.1).into(), [0.0; 3]));
        assert_shows(picture.at(normal.into()), radiance(0.3 * (face + 1) as f32));
    }
    run(&mut scene, "scene.transform crate 0 0 0 0 0 -30");
    let picture = photograph(&scene, &from_above());
    assert_shows(
        picture.at([0.5, 0.866, 0.0]),
        radiance(0.25 * 0.3 + 0.75 * 0.9),
    );
}

#[test]
fn the_smallest_volume_wins_and_eases_out_to_the_next_and_to_real_time() {
    let mut set = plain_court();
    set.light("lamp", [0.0; 3], light(LightKind::Directional, 0.25));
    let hall = volume("hall", Vec3::splat(5.0), true, |_, _| 0.2);
    let booth = volume("booth", Vec3::splat(2.0), true, |_, _| 1.8);
    let picture = photograph(&baked(set, 0.2, vec![hall, booth]), &from_above());
    let outside = 0.25 + 0.2 * PI;
    // The middles of these pixels are 7/32 m outside a box.
    let eased = 1.0 - 0.4375 * 0.4375 * (3.0 - 2.0 * 0.4375);
    for (x, irradiance) in [
        (0.95, 1.8),
        (1.2, 0.2 + 1.6 * eased),
        (2.0, 0.2),
        (2.7, outside + (0.2 - outside) * eased),
        (3.5, outside),
    ] {
        assert_shows(picture.at([x, 0.0, 0.0]), radiance(irradiance));
    }
}

#[test]
fn logic_dims_tints_and_switches_a_volume_and_chooses_its_set() {
    let mut set = plain_court();
    set.holding("zone", [0.0; 3], &BakeZone::default());
    let lit = |irradiance| volume("room", Vec3::splat(4.0), true, move |_, _| irradiance);
    let mut room = lit(1.0);
    room.sets.extend(lit(0.4).sets);
    room.zone = Some("zone".into());
    let mut scene = baked(set, 0.05, vec![room]);
    let middle = |scene: &Scene| photograph(scene, &from_above()).at([0.0; 3]);
    assert_shows(middle(&scene), radiance(1.0));
    play(&mut scene, "zone", |played| played.set = Some(1));
    assert_shows(middle(&scene), radiance(0.4));
    let tint = vec3(1.0, 0.5, 0.25);
    play(&mut scene, "room", |played| {
        (played.intensity, played.color) = (Some(3.0), Some(Color::from_linear(tint)));
    });
    assert_shows(middle(&scene), radiance(1.2) * tint);
    play(&mut scene, "room", |played| played.on = Some(false));
    assert_shows(middle(&scene), radiance(0.05 * PI));
}

#[test]
fn texels_win_over_probes_and_a_lamp_that_both_hold_is_not_drawn() {
    let mut set = plain_court();
    set.block("crate", [0.0, 0.5, 0.0], [1.0; 3], "floor");
    set.light("lamp", [0.0, 2.0, 0.0], light(LightKind::Point, 5.0));
    let room = volume("room", Vec3::splat(4.0), true, |_, _| 1.5);
    let mut scene = baked(set, 0.0, vec![room]);
    bake_floor(&mut scene, even(0.5), &["lamp"]);
    let mut renderer = renderer();
    let picture = photograph_with(&mut renderer, &scene, &from_above());
    assert_eq!(renderer.stats().lamps, 0);
    assert_shows(picture.at([0.0, 1.0, 0.0]), radiance(1.5));
    assert_shows(picture.at([1.0, 0.0, 0.0]), radiance(0.5));
}
