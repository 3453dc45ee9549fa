//! A picture as the sky: what it shows, and how it lights.

use std::f32::consts::PI;

use glam::Vec3;

use crate::studio::*;

#[test]
fn a_uniform_picture_equals_a_colour_of_the_same_radiance() {
    let set = || {
        let mut set = Set::new();
        set.floor(matt(grey(0.8)));
        for (x, roughness) in [(-2.0, 0.0), (0.0, 0.3), (2.0, 0.7)] {
            let (mut metal, name) = (matt(Vec3::ONE), format!("metal {x}"));
            (metal.metallic, metal.roughness) = (1.0, roughness);
            set.material(&name, metal);
            set.block(&name, [x, 0.5, 0.0], [1.0; 3], &name);
        }
        set
    };
    let mut pictured = set();
    pictured.panorama(5, |_, _| grey(40.0));
    let view = looking([1.0, 2.0, 5.0], [0.0, 1.0, 0.0]);
    let [picture, colour] = [pictured.in_daylight(), set().under_dome(40.0)].map(|mut scene| {
        setting(&mut scene, "lighting.exposure.stops", (-6.5).into());
        photograph(&scene, &view)
    });
    assert_shows(picture.pixel(64, 2), grey(0.442));
    let mut pairs = picture.bytes.iter().zip(&colour.bytes);
    assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn the_backdrop_and_a_mirror_turn_with_the_picture() {
    // From the left: behind, to the left, ahead, to the right.
    let colors = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE].map(|color| color * 0.5);
    let mut mirror = matt(Vec3::ONE);
    (mirror.metallic, mirror.roughness) = (1.0, 0.0);
    let mut set = Set::new();
    set.material("mirror", mirror);
    set.block("mirror", [0.0, 0.0, -5.0], [1.0, 1.0, 0.1], "mirror");
    set.panorama(16, |x, _| colors[(x as usize + 4) / 8 % 4]);
    let mut scene = set.in_daylight();
    for (rotation, ahead, behind) in [(0.0, 2, 0), (90.0, 3, 1)] {
        setting(&mut scene, "lighting.sky.rotation", rotation.into());
        let picture = photograph(&scene, &looking([0.0; 3], [0.0, 0.0, -1.0]));
        assert_shows(picture.pixel(64, 20), colors[ahead]);
        assert_shows(picture.pixel(64, 64), colors[behind]);
    }
}

#[test]
fn a_sun_of_one_texel_lights_every_slope_by_its_cosine() {
    let (texel, from_zenith) = (PI / 128.0, 32.5 * PI / 128.0);
    let irradiance = 1.5;
    let sun = grey(irradiance / (texel * texel * from_zenith.sin()));
    let mut set = Set::new();
    set.panorama(128, |x, y| sun * f32::from((x, y) == (128, 32)));
    set.material("white", matt(Vec3::ONE));
    let slopes = (0..7).map(|step| (step as f32 - 3.0, step as f32 * -12.0 + 12.0));
    for (x, slope) in slopes.clone() {
        let plate = set.block(
            &format!("{x}"),
            [x, x * 9.0 - 30.0, 0.0],
            [0.8, 0.01, 2.0],
            "white",
        );
        plate.rotation.x = slope;
    }
    let picture = photograph(&set.in_daylight(), &from_above());
    for (x, slope) in slopes {
        let cosine = (from_zenith + slope.to_radians()).cos();
        assert_shows(picture.at([x, 0.0, 0.0]), grey(irradiance * cosine / PI));
    }
}
