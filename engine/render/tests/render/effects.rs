//! What parallax, stochastic tiling and decals show.

use dh_content::{AlphaMode, LightKind, Material};
use dh_geometry::{Camera, Projection};
use dh_render::{DebugView, View};
use dh_world::Scene;
use glam::{Vec2, Vec3, vec3};

use crate::studio::*;

/// A slab whose top is four metres square about the origin, and shows one repeat of its textures.
fn slab(mut set: Set, material: Material) -> Set {
    let uv_scale = Vec2::splat(0.25);
    set.material(
        "top.dh-mat",
        Material {
            uv_scale,
            ..material
        },
    );
    set.block("slab", [0.0, -0.005, 0.0], [4.0, 0.01, 4.0], "top.dh-mat");
    set
}

fn flat(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

/// Parallel rays that come down at 45° from a side.
fn aslant(side: Vec3) -> View<'static> {
    let mut camera = Camera::looking((side + Vec3::Y) * 8.0, Vec3::ZERO);
    camera.projection = Projection::Orthographic { height: 4.0 };
    View::new(camera, SIZE)
}

/// Where the picture first turns bright, along X.
fn edge(scene: &Scene, view: &View) -> f32 {
    let picture = photograph(scene, view);
    let mut places = (-120..120).map(|step| step as f32 / 100.0);
    places
        .find(|&x| picture.at([x, 0.0, 0.0]).x > 0.25)
        .unwrap()
}

#[track_caller]
fn assert_about(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}

#[test]
fn a_sunken_picture_and_its_holes_are_seen_where_they_would_lie() {
    for alpha_mode in [AlphaMode::Opaque, AlphaMode::Cutout] {
        let (mut set, mut material) = (Set::new(), unlit(grey(0.5)));
        let left = match alpha_mode {
            AlphaMode::Cutout => [255, 255, 255, 0],
            _ => flat(0),
        };
        material.textures.base_color =
            set.painted("halves", 128, |x, _| if x < 64 { left } else { flat(255) });
        material.textures.height = set.painted("level", 4, |_, _| flat(51));
        (material.parallax.height_scale, material.alpha_mode) = (0.125, alpha_mode);
        let mut scene = slab(set, material).under_dome(0.0);
        // Four fifths of an eighth of four metres.
        assert_about(edge(&scene, &aslant(Vec3::X)), 0.4, 0.05);
        assert_about(edge(&scene, &aslant(Vec3::NEG_X)), -0.4, 0.05);
        assert_about(edge(&scene, &aslant(Vec3::Z)), 0.0, 0.05);
        assert_about(edge(&scene, &looking([3.0, 2.6, 0.0], [0.0; 3])), 0.4, 0.08);
        run(&mut scene, "material.set top parallax.referencePlane 0.2");
        assert_about(edge(&scene, &aslant(Vec3::X)), 0.0, 0.05);
    }
}

#[test]
fn a_step_in_the_relief_shades_its_foot_from_the_sun_and_from_a_lamp() {
    for (kind, intensity) in [(LightKind::Directional, 1.5), (LightKind::Point, 100.0)] {
        let (mut set, mut material) = (Set::new(), matt(grey(0.5)));
        material.textures.height =
            set.painted("step", 128, |x, _| flat(if x < 64 { 255 } else { 0 }));
        (
            material.parallax.height_scale,
            material.parallax.self_shadow,
        ) = (0.2, 0.75);
        let mut lamp = light(kind, intensity);
        lamp.range = 30.0;
        set.light("light", [-6.0, 6.0, 0.0], lamp).rotation = vec3(-45.0, -90.0, 0.0);
        let mut scene = slab(set, material).under_dome(0.0);
        let shaded = photograph(&scene, &from_above());
        run(&mut scene, "material.set top parallax.selfShadow 0");
        let bare = photograph(&scene, &from_above());
        for (x, share) in [(-0.5, 1.0), (0.3, 0.25), (1.3, 1.0)] {
            assert!(bare.at([x, 0.0, 0.0]).x > 0.05);
            assert_shows(shaded.at([x, 0.0, 0.0]), bare.at([x, 0.0, 0.0]) * share);
        }
    }
}

#[test]
fn shuffled_repeats_keep_their_brightness_and_contrast_and_show_no_pattern_or_seam() {
    let (mut set, mut material) = (Set::new(), unlit(grey(0.5)));
    let wave = |at: usize| (at as f32 / 32.0 * std::f32::consts::TAU).sin();
    material.textures.base_color = set.painted("swell", 32, |x, y| {
        flat((128.0 + 50.0 * (wave(x) + wave(y))) as u8)
    });
    set.material("top.dh-mat", material);
    set.block("floor", [0.0, -0.5, 0.0], [40.0, 1.0, 40.0], "top.dh-mat");
    let mut scene = set.under_dome(0.0);
    let [plain, shuffled] = [false, true].map(|on| {
        run(&mut scene, &format!("material.set top stochastic {on}"));
        let picture = photograph(&scene, &from_above());
        let mean_of = |measure: &dyn Fn(u32, u32) -> f32| {
            (0..112 * 112)
                .map(|at| measure(at % 112, at / 112))
                .sum::<f32>()
                / (112.0 * 112.0)
        };
        let mean = mean_of(&|x, y| picture.pixel(x, y).x);
        let off = |x, y| picture.pixel(x, y).x - mean;
        let variance = mean_of(&|x, y| off(x, y).powi(2));
        let likeness = mean_of(&|x, y| off(x, y) * off(x + 16, y)) / variance;
        (mean, variance.sqrt(), likeness)
    });
    assert_about(shuffled.0, plain.0, 0.02);
    assert_about(shuffled.1 / plain.1, 1.0, 0.08);
    assert_about(plain.2, 1.0, 0.02);
    assert_about(shuffled.2, 0.0, 0.2);

    let mut close = from_above();
    close.camera.projection = Projection::Orthographic { height: 1.0 };
    let picture = photograph(&scene, &close);
    for (x, y) in (0..127 * 127).map(|at| (at % 127, at / 127)) {
        assert_about(picture.pixel(x, y).x, picture.pixel(x + 1, y + 1).x, 0.08);
    }
}

#[test]
fn decals_lie_where_they_are_put_and_blend_in_order() {
    let mut set = Set::new();
    set.painted(
        "flag",
        16,
        |x, y| if x < 8 && y < 8 { flat(255) } else { [0; 4] },
    );
    let mut scene = slab(set, matt(grey(0.2))).under_dome(0.0);
    run(
        &mut scene,
        r#"material.decals top [{"position":[1,1],"size":[1.5,1.5],"tint":[1,0,0],"opacity":0.5,"roughness":0},{"position":[2,1],"size":[1.5,0.5],"tint":[0,1,1],"blend":"multiply"},{"position":[3,1],"size":[1.5,1.5],"tint":[0,0,1],"blend":"add","opacity":0.25},{"position":[2,3],"size":[2,2],"texture":"flag","rotation":90}]"#,
    );
    let mut view = from_above();
    view.debug = DebugView::Albedo;
    let picture = photograph(&scene, &view);
    // In metres from the lower left corner of the top.
    let at =
        |picture: &Photograph, [across, up]: [f32; 2]| picture.at([across - 2.0, 0.0, 2.0 - up]);
    for (place, color) in [
        ([0.6, 1.0], vec3(0.6, 0.1, 0.1)),
        ([1.5, 1.0], vec3(0.0, 0.1, 0.1)),
        ([2.0, 1.5], grey(0.2)),
        ([2.5, 1.0], vec3(0.0, 0.2, 0.45)),
        ([1.5, 2.5], grey(1.0)),
        ([1.5, 3.5], grey(0.2)),
    ] {
        assert_shows(at(&picture, place), color);
    }
    view.debug = DebugView::Roughness;
    assert_shows(at(&photograph(&scene, &view), [0.6, 1.0]), grey(0.214));
}

#[test]
fn a_decal_on_clear_glass_is_solid() {
    let mut glass = unlit(Vec3::X);
    (glass.alpha_mode, glass.opacity) = (AlphaMode::Blend, 0.0);
    let mut scene = slab(Set::new(), glass).under_dome(0.0);
    run(
        &mut scene,
        r#"material.decals top [{"position":[2,2],"tint":[0,1,0],"opacity":0.5}]"#,
    );
    let picture = photograph(&scene, &from_above());
    assert_shows(picture.at([0.0; 3]), Vec3::Y * 0.5);
    assert_shows(picture.at([1.0, 0.0, 0.0]), Vec3::ZERO);
}

#[test]
fn a_normal_map_turns_and_mirrors_with_its_coordinates() {
    let (mut set, mut material) = (Set::new(), Material::default());
    material.textures.normal = set.painted("lean", 2, |_, _| [204, 128, 230, 255]);
    let mut scene = slab(set, material).under_dome(0.0);
    let mut view = from_above();
    view.debug = DebugView::Normals;
    for (setting, lean) in [
        ("stochastic true", Vec3::X),
        ("uvScale [-1,1]", Vec3::NEG_X),
        ("uvRotation 90", Vec3::Z),
    ] {
        run(&mut scene, &format!("material.set top {setting}"));
        let [red, green, blue] = ((lean * 0.6 + Vec3::Y * 0.8) * 0.5 + 0.5).to_array();
        let wanted = dh_content::Color::new(red, green, blue).linear();
        assert_shows(photograph(&scene, &view).at([0.0; 3]), wanted);
    }
}
