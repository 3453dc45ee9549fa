//! Fog against its closed form, and against a sum along the line of sight.

use dh_content::AlphaMode;
use dh_world::Scene;
use glam::Vec3;

use crate::studio::*;

/// Its radiance is 0.5, and it is the same at every height.
fn in_fog(set: Set) -> Scene {
    let mut scene = set.under_dome(0.0);
    setting(&mut scene, "lighting.fog.enabled", true.into());
    setting(&mut scene, "lighting.fog.color", Vec3::ONE.into());
    setting(&mut scene, "lighting.fog.intensity", 0.5.into());
    setting(&mut scene, "lighting.fog.density", 0.1.into());
    setting(&mut scene, "lighting.fog.heightFalloff", 0.0.into());
    scene
}

fn behind(light: Vec3, metres: f32) -> Vec3 {
    grey(0.5).lerp(light, (-0.1 * metres).exp())
}

fn red_floor() -> Set {
    let mut set = Set::new();
    set.floor(unlit(Vec3::X * 0.5));
    set
}

#[test]
fn fog_begins_at_its_start_and_is_left_out_of_a_plan() {
    let (mut scene, red) = (in_fog(red_floor()), Vec3::X * 0.5);
    let view = looking([0.0, 10.0, 0.0], [0.0; 3]);
    for (start, metres) in [(0.0, 10.0), (6.0, 4.0), (11.0, 0.0), (0.0, 10.0)] {
        setting(&mut scene, "lighting.fog.start", start.into());
        assert_shows(photograph(&scene, &view).at([0.0; 3]), behind(red, metres));
    }
    assert_shows(photograph(&scene, &from_above()).at([0.0; 3]), red);
    setting(&mut scene, "lighting.fog.enabled", false.into());
    assert_shows(photograph(&scene, &view).at([0.0; 3]), red);
}

#[test]
fn glass_has_fog_before_it_and_behind_it() {
    let mut set = red_floor();
    let mut glass = unlit(Vec3::Y * 0.5);
    (glass.alpha_mode, glass.opacity) = (AlphaMode::Blend, 0.5);
    set.material("glass", glass);
    set.block("glass", [0.0, 6.0, 0.0], [2.0, 0.01, 2.0], "glass");
    let picture = photograph(&in_fog(set), &looking([0.0, 10.0, 0.0], [0.0; 3]));
    let at_glass = behind(Vec3::X * 0.5, 6.0).lerp(Vec3::Y * 0.5, 0.5);
    assert_shows(picture.at([0.0; 3]), behind(at_glass, 4.0));
}

#[test]
fn fog_thins_upwards_and_closes_the_horizon() {
    let mut scene = in_fog(red_floor());
    setting(&mut scene, "lighting.fog.heightFalloff", 0.5.into());
    setting(&mut scene, "lighting.fog.height", 1.0.into());
    let eye = Vec3::Y * 3.0;
    for (target, light, length) in [
        (Vec3::new(4.0, 0.0, 0.0), Vec3::X * 0.5, 5.0),
        (Vec3::new(0.0, 9.0, 1.0), Vec3::ZERO, 500.0),
        (Vec3::new(0.0, 6.0, 9.0), Vec3::ZERO, 500.0),
        (Vec3::new(0.0, 3.0, 9.0), Vec3::ZERO, 500.0),
        (Vec3::new(0.0, 2.5, 9.0), Vec3::ZERO, 500.0),
    ] {
        let step = (target - eye).normalize() * length / 5000.0;
        let heights = (0..5000).map(|index| eye.y + step.y * (index as f32 + 0.5));
        let metres: f32 = heights
            .map(|y| (-0.5 * (y - 1.0)).exp() * step.length())
            .sum();
        let picture = photograph(&scene, &looking(eye.into(), target.into()));
        assert_shows(picture.pixel(64, 64), behind(light, metres));
    }
}
