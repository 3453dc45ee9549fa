//! Light and shadow against their closed forms.

use std::f32::consts::PI;

use dh_content::{LightKind, Property};
use dh_geometry::Mesh;
use dh_render::{Quality, Renderer};
use dh_world::Edit;
use glam::Vec3;

use crate::studio::*;

const ALBEDO: f32 = 0.8;

fn yard() -> Set {
    let mut set = Set::new();
    set.floor(matt(grey(ALBEDO)));
    set
}

fn radiance(irradiance: f32) -> Vec3 {
    grey(ALBEDO * irradiance / PI)
}

/// What a lamp gives the floor at the middle of the pixel that `from_above` shows a point in.
fn from_lamp(intensity: f32, lamp: [f32; 3], point: [f32; 3]) -> Vec3 {
    let offset = Vec3::from(lamp) - Vec3::from(point) - Vec3::new(1.0, 0.0, 1.0) / 32.0;
    radiance(intensity * offset.normalize().y / offset.length_squared())
}

#[test]
fn a_lamp_over_a_plane_falls_off_by_the_cosine_and_the_square() {
    let mut set = yard();
    set.light("lamp", [0.0, 2.0, 0.0], light(LightKind::Point, 8.0));
    let picture = photograph(&set.under_dome(0.0), &from_above());
    for point in [
        [0.0; 3],
        [1.0, 0.0, 0.0],
        [-2.0, 0.0, 2.0],
        [0.5, 0.0, -3.5],
    ] {
        assert_shows(picture.at(point), from_lamp(8.0, [0.0, 2.0, 0.0], point));
    }
}

#[test]
fn a_lamp_keeps_its_strength_to_half_its_range_and_has_none_beyond_it() {
    let mut set = yard();
    let mut lamp = light(LightKind::Point, 2.0);
    lamp.range = 2.0;
    set.light("lamp", [0.0, 1.0, 0.0], lamp);
    let picture = photograph(&set.under_dome(0.0), &from_above());
    assert_shows(picture.at([0.0; 3]), radiance(2.0));
    assert_shows(picture.at([1.8, 0.0, 0.0]), Vec3::ZERO);
}

#[test]
fn a_unity_lamp_falls_off_by_the_share_of_its_range_and_a_sun_does_not() {
    let picture = |kind| {
        let (mut set, mut lamp) = (yard(), light(kind, 2.0));
        (lamp.range, lamp.falloff) = (5.0, Some(dh_content::LightFalloff::Unity));
        set.light("lamp", [0.0, 2.0, 0.0], lamp).rotation.x = -90.0;
        photograph(&set.under_dome(0.0), &from_above())
    };
    let lamp = picture(LightKind::Point);
    assert_shows(lamp.at([0.0; 3]), radiance(2.0 / 5.0));
    assert_shows(lamp.at([3.5, 0.0, 3.5]), Vec3::ZERO);
    assert_shows(picture(LightKind::Directional).at([0.0; 3]), radiance(2.0));
}

#[test]
fn a_spot_is_whole_inside_its_inner_cone_and_dark_outside_its_outer() {
    let mut set = yard();
    set.light("spot", [0.0, 3.0, 0.0], light(LightKind::Spot, 15.0));
    let picture = photograph(&set.under_dome(0.0), &from_above());
    let inside = [1.25, 0.0, 0.0];
    assert_shows(picture.at(inside), from_lamp(15.0, [0.0, 3.0, 0.0], inside));
    assert_shows(picture.at([2.2, 0.0, 0.0]), Vec3::ZERO);
}

#[test]
fn each_of_hundreds_of_lamps_lights_its_own_patch() {
    let mut set = yard();
    let places =
        || (0..256).map(|index| [index % 16, index / 16].map(|step| step as f32 * 0.5 - 3.75));
    for [x, z] in places() {
        let mut lamp = light(LightKind::Point, 0.07);
        lamp.range = 0.45;
        set.light(&format!("lamp {x} {z}"), [x, 0.2, z], lamp);
    }
    let picture = photograph(&set.under_dome(0.0), &from_above());
    for [x, z] in places() {
        let point = [x, 0.0, z];
        assert_shows(picture.at(point), from_lamp(0.07, [x, 0.2, z], point));
    }
}

#[test]
fn the_sun_lights_by_the_cosine_and_casts_a_shadow_where_geometry_says() {
    let mut set = yard();
    set.block("slab", [0.0, 2.0, 0.0], [2.0, 0.1, 2.0], "floor");
    set.light("sun", [0.0; 3], light(LightKind::Directional, 2.0))
        .rotation = Vec3::new(-45.0, 90.0, 0.0);
    let scene = set.under_dome(0.0);
    let lit = radiance(2.0 * 0.5_f32.sqrt());
    let mut fine = Renderer::with_quality(&DEVICE.0, &DEVICE.1, Quality::HARDWARE);
    for view in [from_above(), looking([-2.0, 6.0, 4.0], [-2.0, 0.0, 0.0])] {
        for picture in [
            photograph(&scene, &view),
            photograph_with(&mut fine, &scene, &view),
        ] {
            for shaded in [[-2.0, 0.0, 0.0], [-2.8, 0.0, 0.8], [-1.3, 0.0, -0.8]] {
                assert_shows(picture.at(shaded), Vec3::ZERO);
            }
            for open in [
                [-3.3, 0.0, 0.0],
                [-2.0, 0.0, 1.3],
                [-3.0, 0.0, -2.0],
                [0.0, 2.05, 0.0],
            ] {
                assert_shows(picture.at(open), lit);
            }
        }
    }
}

#[test]
fn two_directional_lights_add_up() {
    let mut set = yard();
    set.light("sun", [0.0; 3], light(LightKind::Directional, 1.2));
    set.light("fill", [0.0; 3], light(LightKind::Directional, 1.0))
        .rotation
        .x = -30.0;
    let picture = photograph(&set.under_dome(0.0), &from_above());
    assert_shows(picture.at([1.0, 0.0, 1.0]), radiance(1.2 + 0.5));
}

#[test]
fn a_lamps_shadow_follows_what_casts_it_on_every_side() {
    let lamp = [0.0, 2.0, 0.0];
    let mut set = yard();
    set.block("plate", [0.0, 1.0, 0.0], [0.4, 0.05, 0.4], "floor");
    set.light("lamp", lamp, light(LightKind::Point, 8.0));
    let mut scene = set.under_dome(0.0);
    let mut renderer = renderer();
    let places = [
        [1.5, 0.5],
        [-1.5, 0.5],
        [0.5, 1.5],
        [0.5, -1.5],
        [0.5, -0.5],
    ];
    for [x, z] in places {
        let moved = Edit::set("plate", Property::Position, Vec3::new(x, 1.0, z));
        scene.apply(&moved).unwrap();
        let picture = photograph_with(&mut renderer, &scene, &from_above());
        for other in places {
            let point = [other[0] * 2.0, 0.0, other[1] * 2.0];
            let share = f32::from(other != [x, z]);
            assert_shows(picture.at(point), from_lamp(8.0, lamp, point) * share);
        }
    }
}

#[test]
fn a_white_surface_under_a_dome_is_as_bright_as_the_dome() {
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.2), (1.0, 0.1), (1.0, 0.9)] {
        let mut material = matt(Vec3::ONE);
        (material.metallic, material.roughness) = (metallic, roughness);
        let mut set = Set::new();
        set.floor(material);
        let picture = photograph(
            &set.under_dome(0.5),
            &looking([0.0, 2.0, 5.0], [0.0, 1.0, 0.0]),
        );
        assert_shows(picture.at([0.0, 0.0, 0.0]), grey(0.5));
        assert_shows(picture.pixel(64, 2), grey(0.5));
    }
}

#[test]
fn a_corner_gets_less_of_the_sky_than_open_floor() {
    let mut set = yard();
    set.block("wall", [0.0, 2.0, -0.5], [20.0, 4.0, 1.0], "floor");
    let picture = photograph(
        &set.under_dome(0.5),
        &looking([0.0, 3.0, 6.0], [0.0, 0.0, 1.0]),
    );
    assert_shows(picture.at([0.0, 0.0, 3.5]), grey(0.5 * ALBEDO));
    assert!(picture.at([0.0, 0.0, 0.1]).x < 0.85 * 0.5 * ALBEDO);
}

#[test]
fn a_stop_of_exposure_doubles_the_picture_and_bright_light_rolls_off() {
    let mut scene = Set::new().under_dome(0.2);
    let mut shown = |stops: f32| {
        setting(&mut scene, "lighting.exposure.stops", stops.into());
        photograph(&scene, &from_above()).pixel(9, 9)
    };
    assert_shows(shown(1.0), grey(0.4));
    let bright = [2.0, 3.0, 4.0].map(|stops| shown(stops).x);
    assert!(bright[0] < bright[1] && bright[1] < bright[2] && bright[2] < 0.99);
}

#[test]
fn daylight_has_a_sun_of_its_own_until_the_map_has_one() {
    let view = looking([0.0, 2.0, 5.0], [0.0, 1.0, 0.0]);
    let bare = photograph(&yard().in_daylight(), &view);
    let mut set = yard();
    set.light("sun", [0.0; 3], light(LightKind::Directional, 0.0));
    let dark_sun = photograph(&set.in_daylight(), &view);
    assert!(bare.at([0.0; 3]).x > 2.0 * dark_sun.at([0.0; 3]).x);
    assert!(dark_sun.at([0.0; 3]).x > 0.1);
    let sky = bare.pixel(64, 2);
    assert!(sky.z > 1.5 * sky.x, "the sky is {sky}");
}

#[test]
fn a_scene_ten_kilometres_out_looks_as_it_does_at_the_origin() {
    let [near, far] = [0.0, 10_000.0].map(|x| {
        let mut set = Set::new();
        set.material("stone", matt(grey(0.5)));
        set.block("floor", [x, -0.5, 0.0], [8.0, 1.0, 8.0], "stone");
        set.block("crate", [x, 0.5, 0.0], [1.0; 3], "stone");
        photograph(
            &set.in_daylight(),
            &looking([x - 2.0, 3.0, 4.0], [x, 0.0, 0.0]),
        )
        .bytes
    });
    let differing = near.iter().zip(&far).filter(|(a, b)| a.abs_diff(**b) > 8);
    assert!(differing.count() < 200);
}

#[test]
fn a_small_mesh_round_a_lamp_casts_no_shadow_from_it_and_a_large_one_does() {
    let (lamp, point) = ([0.0, 2.0, 0.0], [0.5, 0.0, 0.0]);
    for (reach, share) in [(0.45, 1.0), (0.8, 0.0)] {
        let mut plates = Mesh::default();
        for height in [2.0 - reach, 2.0 + reach] {
            let mut plate = Mesh::unit_box();
            for vertex in &mut plate.vertices {
                vertex.position = vertex.position * Vec3::new(0.6, 0.05, 0.6) + Vec3::Y * height;
            }
            plates.append(&plate);
        }
        let mut set = yard();
        set.model("lantern", vec![plates], "floor");
        set.light("lamp", lamp, light(LightKind::Point, 8.0));
        let picture = photograph(&set.under_dome(0.0), &from_above());
        assert_shows(picture.at(point), from_lamp(8.0, lamp, point) * share);
    }
}

#[test]
fn the_suns_shadow_is_sharp_near_what_casts_it_and_soft_far_from_it() {
    let [near, far] = [0.3, 10.0].map(|height| {
        let mut set = yard();
        set.block("eave", [-2.0, height, 0.0], [4.0, 0.02, 4.0], "floor");
        set.light("sun", [0.0; 3], light(LightKind::Directional, 2.0));
        let mut view = from_above();
        view.camera.eye.y = 0.25;
        view.camera.projection = dh_geometry::Projection::Orthographic { height: 1.0 };
        let picture = photograph(&set.under_dome(0.0), &view);
        let row: Vec<_> = (0..128)
            .map(|x| picture.pixel(x, 64).x / radiance(2.0).x)
            .collect();
        assert!(
            row.windows(2).all(|pair| pair[1] > pair[0] - 0.03),
            "{row:?}"
        );
        row.iter()
            .filter(|share| (0.1..0.9).contains(*share))
            .count()
    });
    assert!(near <= 4 && far >= 14, "{near} and {far} pixels");
}
