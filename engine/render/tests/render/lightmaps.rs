//! Surfaces that are lit by their texels.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use dh_content::{AlphaMode, BakeZone, Color, LightKind, Material, ZoneSet};
use dh_render::{DebugView, Quality, Renderer, Stats};
use dh_world::Scene;
use glam::{Vec3, vec3};

use crate::bakes::*;
use crate::studio::*;

/// 45° up, towards +X.
const SLANT: Vec3 = vec3(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0);

fn look(renderer: &mut Renderer, scene: &Scene) -> (Photograph, Stats) {
    let picture = photograph_with(renderer, scene, &from_above());
    (picture, renderer.stats())
}

fn in_view(debug: DebugView, scene: &Scene) -> Photograph {
    let mut view = from_above();
    view.debug = debug;
    photograph(scene, &view)
}

#[test]
fn texels_are_read_bilinearly_from_centre_to_centre() {
    let mut scene = plain_court().under_dome(1.0);
    let light = |x: u32, y: u32| vec3((x % 2) as f32 * 1.5, y as f32 / 8.0, 0.5);
    bake_floor(&mut scene, page(|x, y| (light(x, y), EVEN)), &[]);
    let numbers = in_view(DebugView::Lightmap, &scene);
    let lit = photograph(&scene, &from_above());
    for (x, y) in [(0, 0), (7, 30), (16, 64), (100, 127), (127, 3)] {
        let [across, along] = [x, y].map(|pixel| (pixel as f32 + 0.5) / 16.0);
        let red = 1.5 * (across % 2.0 - 1.0).abs();
        let irradiance = vec3(red, (5.0 + along) / 8.0, 0.5);
        assert_shows(numbers.pixel(x, y), irradiance / PI);
        let error = lit.pixel(x, y) - irradiance * ALBEDO / PI;
        assert!(error.abs().max_element() < 0.012, "{error} at {x}, {y}");
    }
}

#[test]
fn a_sealed_room_is_black_to_its_edges_whatever_its_neighbours_in_the_atlas_hold() {
    let mut set = court(Material {
        roughness: 0.1,
        ..matt(grey(ALBEDO))
    });
    set.light("lamp", [0.0, 2.0, 0.0], light(LightKind::Point, 8.0));
    let mut scene = set.in_daylight();
    let is_own = |x, y| (x, y) == (0, 0) || ((3..12).contains(&x) && (5..14).contains(&y));
    let glare = page(|x, y| (grey(if is_own(x, y) { 0.0 } else { 20.0 }), Vec3::ZERO));
    bake_floor(&mut scene, glare, &["lamp"]);
    let mut fine = Renderer::with_quality(&DEVICE.0, &DEVICE.1, Quality::HARDWARE);
    let view = looking([3.0, 6.0, 9.0], [1.0, 0.0, 0.0]);
    let lit = [
        photograph(&scene, &view),
        photograph_with(&mut fine, &scene, &view),
    ];
    for picture in lit {
        for step in 0..70 {
            let x = step as f32 * 0.05;
            for point in [[x, 0.0, 0.0], [x, 0.0, 2.5], [3.5, 0.0, x]] {
                assert!(
                    picture.at(point).max_element() < 0.001,
                    "light at {point:?}"
                );
            }
        }
    }
    // Against a black sky, a pixel on the rim is black too.
    setting(&mut scene, "lighting.sky.intensity", 0.0.into());
    let rims = photograph(&scene, &looking([9.0, 2.0, 11.0], [0.0; 3]));
    assert!(
        rims.bytes
            .chunks(4)
            .all(|pixel| pixel[..3].iter().all(|&it| it <= 2))
    );
}

#[test]
fn what_the_bake_does_not_hold_is_added_in_real_time() {
    let mut set = plain_court();
    set.light("mixed", [0.0, 2.0, 0.0], light(LightKind::Point, 2.0));
    set.light("baked", [0.0, 1.0, 0.0], light(LightKind::Point, 0.25));
    let mut scene = set.under_dome(0.1);
    let middle = |scene: &Scene| photograph(scene, &from_above()).at([0.0; 3]);
    bake_floor(&mut scene, even(0.7), &["baked"]);
    assert_shows(middle(&scene), radiance(0.7 + 0.5));

    let mut skyless = (**scene.lightmap().unwrap()).clone();
    skyless.holds_sky = false;
    bind(&mut scene, skyless);
    assert_shows(middle(&scene), radiance(0.7 + 0.5 + 0.1 * PI));
    scene.bind_lightmap(None);
    assert_shows(middle(&scene), radiance(0.25 + 0.5 + 0.1 * PI));
}

#[test]
fn a_normal_map_turns_to_the_baked_light_and_a_flat_one_changes_nothing() {
    let cases = [
        ([128, 128, 255, 255], SLANT, 1.0),
        ([218, 128, 218, 255], SLANT, 2.0_f32.sqrt()),
        ([37, 128, 218, 255], SLANT, 0.0),
        ([128, 218, 218, 255], SLANT, FRAC_1_SQRT_2),
        ([218, 128, 218, 255], EVEN, 0.5 + 0.5 * FRAC_1_SQRT_2),
        ([128, 128, 255, 255], Vec3::ZERO, 1.0),
    ];
    for (texel, mean, irradiance) in cases {
        let mut set = Set::new();
        let mut bumpy = matt(grey(ALBEDO));
        bumpy.textures.normal = set.texture("normal", &[&[texel]]);
        set.floor(bumpy);
        let mut scene = set.under_dome(0.0);
        bake_floor(&mut scene, page(|_, _| (Vec3::ONE, mean)), &[]);
        assert_shows(
            photograph(&scene, &from_above()).at([0.0; 3]),
            radiance(irradiance),
        );
    }
}

#[test]
fn a_baked_light_has_the_highlight_that_it_had_in_real_time() {
    let mut set = court(Material {
        roughness: 0.4,
        ..matt(grey(0.05))
    });
    let sun = set.light("sun", [0.0; 3], light(LightKind::Directional, 1.0));
    sun.rotation = Vec3::new(-45.0, 90.0, 0.0);
    let mut scene = set.under_dome(0.0);
    let view = looking([-3.0, 3.0, 0.0], [0.0; 3]);
    let live = photograph(&scene, &view);
    bake_floor(
        &mut scene,
        page(|_, _| (grey(FRAC_1_SQRT_2), SLANT)),
        &["sun"],
    );
    let baked = photograph(&scene, &view);
    assert!(live.at([0.0; 3]).x > 5.0 * live.at([0.0, 0.0, 2.0]).x);
    for point in [[0.0; 3], [0.0, 0.0, 2.0]] {
        assert_shows(baked.at(point), live.at(point));
    }
}

#[test]
fn occlusion_on_the_screen_does_not_darken_texels_again() {
    let mut set = plain_court();
    set.block("wall", [2.0, 2.0, 0.0], [2.0, 4.0, 8.0], "floor");
    let mut scene = set.under_dome(0.4);
    let (view, foot) = (looking([-3.0, 3.0, 0.0], [1.0, 0.0, 0.0]), [0.85, 0.0, 0.0]);
    assert!(photograph(&scene, &view).at(foot).x < 0.9 * 0.4 * ALBEDO);
    bake_floor(&mut scene, even(0.4 * PI), &[]);
    assert_shows(photograph(&scene, &view).at(foot), grey(0.4 * ALBEDO));
}

#[test]
fn what_has_no_texels_shades_a_baked_sun_but_never_a_baked_shadow() {
    let mut set = plain_court();
    set.block("door", [3.0, 3.0, 0.0], [1.0, 0.1, 7.0], "floor");
    set.block("roof", [1.0, 3.0, 0.0], [1.0, 0.1, 7.0], "floor");
    let sun = set.light("sun", [0.0; 3], light(LightKind::Directional, 2.0));
    sun.rotation = Vec3::new(-45.0, 90.0, 0.0);
    let mut scene = set.under_dome(0.0);
    let (direct, fill) = (2.0 * FRAC_1_SQRT_2, 0.5);
    let sunny = (
        grey(direct + fill),
        (SLANT * direct + EVEN * fill) / (direct + fill),
    );
    let half_shaded = page(|_, y| if y < 9 { sunny } else { (grey(fill), EVEN) });
    let mut baked = lightmap(
        &scene,
        vec![("floor", vec![half_shaded]), ("roof", vec![even(1.0)])],
    );
    baked.lights.push("sun".into());
    bind(&mut scene, baked);

    let picture = photograph(&scene, &from_above());
    assert_shows(picture.at([0.0, 0.0, -2.0]), radiance(fill));
    assert_shows(picture.at([0.0, 0.0, 2.0]), radiance(fill));
    assert_shows(picture.at([-3.5, 0.0, -2.0]), radiance(direct + fill));
    // The roof's shadow is the lightmap's business, and this one has none there.
    assert_shows(picture.at([-2.0, 0.0, -2.0]), radiance(direct + fill));
    assert_shows(picture.at([3.0, 3.05, 0.0]), radiance(direct));
}

#[test]
fn a_baked_lamp_is_drawn_only_while_something_without_texels_is_in_its_reach() {
    let mut set = plain_court();
    let mut lamp = light(LightKind::Point, 1.0);
    lamp.range = 2.5;
    set.light("lamp", [-2.0, 2.0, 0.0], lamp);
    set.block("crate", [3.0, 0.5, 0.0], [1.0; 3], "floor");
    let mut scene = set.under_dome(0.0);
    bake_floor(&mut scene, even(0.5), &["lamp"]);
    let mut renderer = renderer();
    let (_, stats) = look(&mut renderer, &scene);
    assert_eq!((stats.lamps, stats.shadow_maps_drawn), (0, 0));

    run(&mut scene, "scene.transform crate -2 0.5 0");
    let (picture, stats) = look(&mut renderer, &scene);
    assert_eq!(stats.lamps, 1);
    assert_shows(picture.at([-2.0, 1.0, 0.0]), radiance(1.0));
    assert_shows(picture.at([-1.2, 0.0, 0.0]), radiance(0.5));
}

#[test]
fn instances_share_their_calls_and_carry_their_own_texels_when_moved() {
    let mut set = Set::new();
    set.material("wood", matt(grey(ALBEDO)));
    set.material(
        "glass",
        Material {
            alpha_mode: AlphaMode::Blend,
            ..matt(grey(ALBEDO))
        },
    );
    for (id, x, slot) in [
        ("left", -2.0, "wood"),
        ("right", 2.0, "wood"),
        ("pane", 0.0, "glass"),
    ] {
        set.block(id, [x, 0.0, 0.0], [1.0; 3], slot);
    }
    let mut scene = set.under_dome(0.0);
    let mut renderer = renderer();
    look(&mut renderer, &scene);
    let (_, unbaked) = look(&mut renderer, &scene);
    let lights = [("right", 1.5), ("left", 0.5), ("pane", 1.0)];
    let baked = lightmap(
        &scene,
        lights.map(|(id, light)| (id, vec![even(light)])).into(),
    );
    bind(&mut scene, baked);
    look(&mut renderer, &scene);
    run(&mut scene, "scene.transform left -2 0 3");
    let (picture, stats) = look(&mut renderer, &scene);
    assert_eq!(stats.draw_calls, unbaked.draw_calls);
    assert_shows(picture.at([-2.0, 0.5, 3.0]), radiance(0.5));
    assert_shows(picture.at([0.0, 0.5, 0.0]), radiance(1.0));
    assert_shows(picture.at([2.0, 0.5, 0.0]), radiance(1.5));
    run(&mut scene, "scene.put right static false");
    assert_shows(
        look(&mut renderer, &scene).0.at([2.0, 0.5, 0.0]),
        Vec3::ZERO,
    );
}

#[test]
fn a_refined_bake_sends_only_the_pages_that_changed_and_another_renderer_all() {
    let mut set = plain_court();
    set.block("crate", [3.0, 0.5, 0.0], [1.0; 3], "floor");
    let mut scene = set.under_dome(0.0);
    let mut renderer = renderer();
    let mut stats = Stats::default();
    for irradiance in [0.3, 0.6] {
        let boxes = vec![
            ("crate", vec![even(1.0)]),
            ("floor", vec![even(irradiance)]),
        ];
        let baked = lightmap(&scene, boxes);
        bind(&mut scene, baked);
        let picture;
        (picture, stats) = look(&mut renderer, &scene);
        assert_shows(picture.at([0.0; 3]), radiance(irradiance));
    }
    assert_eq!((stats.pages_written, stats.matrices_written), (1, 0));
    let (picture, stats) = look(&mut Renderer::new(&DEVICE.0, &DEVICE.1), &scene);
    assert_eq!(stats.pages_written, 2);
    assert_shows(picture.at([0.0; 3]), radiance(0.6));
}

#[test]
fn a_set_switches_texels_lamps_and_glow_with_no_upload() {
    let mut set = plain_court();
    let glowing = Material {
        emissive: Color::from_linear(grey(0.3)),
        ..matt(Vec3::ZERO)
    };
    set.material("glow", glowing);
    set.block("sign", [-3.0, 0.5, -3.0], [1.0; 3], "glow");
    set.block("crate", [2.0, 0.5, 0.0], [1.0; 3], "floor");
    set.light("lamp", [2.0, 2.0, 0.0], light(LightKind::Point, 1.0));
    let night = ZoneSet {
        name: "night".into(),
        off: vec!["lamp".into(), "sign".into()],
    };
    let sets = vec![ZoneSet::default(), night];
    set.holding(
        "zone",
        [0.0; 3],
        &BakeZone {
            sets,
            ..BakeZone::default()
        },
    );
    let mut scene = set.under_dome(0.0);
    let mut baked = lightmap(&scene, vec![("floor", vec![even(1.0), even(0.25)])]);
    (baked.layout.pages[0], baked.lights) = (Some("zone".into()), vec!["lamp".into()]);
    bind(&mut scene, baked);
    let mut renderer = renderer();
    look(&mut renderer, &scene);

    for (set, floor, on) in [(Some(1), 0.25, 0.0), (None, 1.0, 1.0)] {
        play(&mut scene, "zone", |played| played.set = set);
        let (picture, stats) = look(&mut renderer, &scene);
        assert_eq!(stats.pages_written, 0);
        assert_shows(picture.at([0.0; 3]), radiance(floor));
        assert_shows(picture.at([2.0, 1.0, 0.0]), radiance(on));
        assert_shows(picture.at([-3.0, 1.0, -3.0]), grey(0.3 * on));
    }
}

#[test]
fn more_pages_than_the_device_holds_leave_the_map_lit_in_real_time() {
    let mut scene = plain_court().under_dome(0.25);
    let too_many = DEVICE.0.limits().max_texture_array_layers as usize + 1;
    let baked = lightmap(&scene, vec![("floor", vec![even(0.0); too_many])]);
    bind(&mut scene, baked);
    assert_shows(
        photograph(&scene, &from_above()).at([0.0; 3]),
        radiance(0.25 * PI),
    );
}

#[test]
fn the_texels_view_needs_no_bake_and_follows_the_scale() {
    let mut scene = plain_court().under_dome(0.0);
    setting(&mut scene, "lighting.lightmap.texelDensity", 2.0.into());
    let green = in_view(DebugView::LightmapTexels, &scene);
    assert_eq!(green.at([0.0; 3]).max_position(), 1);
    let is_light = |x: u32| green.pixel(x, 64).y > 0.45;
    let squares = (1..128).filter(|&x| is_light(x) != is_light(x - 1)).count();
    assert!(
        (15..=17).contains(&squares),
        "{squares} edges in eight metres"
    );

    for (scale, channel) in [(2.0, 0), (0.5, 2)] {
        run(
            &mut scene,
            &format!("scene.put floor lightmapScale {scale}"),
        );
        let shown = in_view(DebugView::LightmapTexels, &scene).at([0.0; 3]);
        assert_eq!(shown.max_position(), channel);
    }
    run(&mut scene, "scene.put floor lightmapScale 0");
    let hatched = in_view(DebugView::LightmapTexels, &scene);
    let [dark, light] = [2, 8].map(|x| hatched.pixel(x, 60));
    assert!(dark != light && dark.x == dark.y && light.y == light.z);
    assert_shows(photograph(&scene, &from_above()).at([0.0; 3]), Vec3::ZERO);
}
