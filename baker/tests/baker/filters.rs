//! The denoiser, the seams, the dilation and the direction layer.

use dh_content::bake::unpack_light;
use glam::{Vec2, Vec3};

use crate::stage::{Stage, assert_near, square, steps};

/// The light over the middle of the floor.
fn floor(stage: &Stage) -> Vec<f32> {
    let baked = stage.bake();
    square(-0.999, 0.999, 17)
        .map(|(x, z)| stage.read(&baked, "floor", [x, 0.0, z]))
        .collect()
}

fn error(got: &[f32], wanted: &[f32]) -> f32 {
    let squares = got
        .iter()
        .zip(wanted)
        .map(|(got, wanted)| (got / wanted - 1.0).powi(2));
    (squares.sum::<f32>() / got.len() as f32).sqrt()
}

#[test]
fn denoising_lowers_the_error_and_keeps_the_energy() {
    let mut stage = Stage::new(8.0, 16, 1);
    stage.sky();
    stage.block("floor", [-1.0, -0.1, -1.0], [1.0, 0.0, 1.0]);
    stage
        .block("roof", [-2.0, 1.0, -2.0], [1.5, 1.1, 2.0])
        .lightmap_scale = 0.0;
    let denoised = floor(&stage);
    stage.level.settings.denoise = false;
    let noisy = floor(&stage);
    stage.level.settings.samples = 1024;
    let truth = floor(&stage);
    let errors = [&denoised, &noisy].map(|it| error(it, &truth));
    assert!(errors[0] < errors[1] / 2.0, "{errors:?}");
    assert_near(denoised.iter().sum(), noisy.iter().sum(), 0.003, "energy");
}

#[test]
fn denoising_keeps_a_shadow_sharp() {
    let mut stage = Stage::new(8.0, 32, 1);
    stage.sky();
    stage.sun([0.0, -1.0, 0.0]);
    stage.block("floor", [-1.0, -0.1, -1.0], [1.0, 0.0, 1.0]);
    stage
        .block("roof", [-2.0, 1.0, -2.0], [0.0, 1.1, 2.0])
        .lightmap_scale = 0.0;
    let baked = stage.bake();
    let [shade, sun] = [-0.125, 0.125].map(|x| stage.read(&baked, "floor", [x, 0.0, 0.0]));
    assert_near(sun - shade, 10.0, 0.06, "the step");
}

#[test]
fn charts_that_touch_in_the_atlas_take_none_of_each_others_light() {
    let mut stage = Stage::new(8.0, 4, 0);
    stage.level.settings.padding = 0;
    // A wide lamp is noisy, which invites the denoiser to reach far.
    stage.lamp("lamp", [0.5, 1.6, 0.5]);
    stage.level.lamps[0].light.radius = 0.5;
    stage.block("cube", [0.0; 3], [1.0; 3]);
    stage.block("far", [50.0; 3], [51.0; 3]);
    let baked = stage.bake();
    for (u, v) in square(0.001, 0.999, 9) {
        assert!(stage.read(&baked, "cube", [u, 1.0, v]) > 3.0);
        for point in [
            [u, 0.0, v],
            [0.0, u, v],
            [1.0, u, v],
            [u, v, 0.0],
            [u, v, 1.0],
        ] {
            assert!(stage.read(&baked, "cube", point) < 1e-3, "{point:?}");
        }
        assert_eq!(stage.read(&baked, "far", [50.0 + u, 51.0, 50.0 + v]), 0.0);
    }
}

#[test]
fn a_small_bright_emitter_by_a_wall_makes_no_blotches() {
    let mut stage = Stage::new(8.0, 64, 1);
    stage.block("floor", [-1.0, -0.1, -1.0], [1.0, 0.0, 1.0]);
    stage
        .block("wall", [-1.6, 0.0, -2.0], [-1.5, 3.0, 2.0])
        .lightmap_scale = 0.0;
    stage
        .block("bulb", [-1.42, 1.5, 0.0], [-1.4, 1.52, 0.02])
        .lightmap_scale = 0.0;
    stage.glow(20_000.0);
    // Few paths find the hot patch of wall behind the bulb, and each that does is a firefly.
    let steepest = |light: &[f32]| {
        let pairs = (0..17 * 16).flat_map(|at| [(at, at + 17), (at + at / 16, at + at / 16 + 1)]);
        pairs
            .map(|(a, b)| (light[a] / light[b]).ln().abs())
            .fold(0.0, f32::max)
    };
    let few = floor(&stage);
    stage.level.settings.samples = 1024;
    let many = floor(&stage);
    (stage.level.settings.samples, stage.level.settings.denoise) = (64, false);
    let noisy = floor(&stage);
    assert!(steepest(&noisy) > 2.0, "{}", steepest(&noisy));
    assert_near(few.iter().sum(), noisy.iter().sum(), 0.01, "energy");
    for light in [&few, &many] {
        assert!(steepest(light) < 0.2, "{}", steepest(light));
    }
    (stage.level.settings.samples, stage.level.settings.denoise) = (8192, true);
    let truth = floor(&stage);
    let errors = [&few, &many].map(|it| error(it, &truth));
    assert!(errors[0] < 0.25 && errors[1] < 0.1, "{errors:?}");
}

#[test]
fn a_floor_of_separate_pieces_has_no_seams() {
    let mut stage = Stage::new(6.0, 8, 1);
    stage.level.settings.page_size = 64;
    stage.sky();
    stage.lamp("lamp", [0.7, 1.5, 0.3]);
    stage.block("roof", [-2.0, 2.0, -2.0], [1.5, 2.1, 2.0]);
    // A T-junction, three texel grids, a zone's own page, and a mesh beside boxes.
    stage.block("long", [-1.0, -0.1, -1.0], [0.0, 0.0, 1.0]);
    stage
        .block("fine", [0.0, -0.2, -1.0], [1.0, 0.0, 0.1])
        .lightmap_scale = 2.3;
    stage.sheet("mesh", 3, |uv| {
        (Vec3::new(uv.y, 0.0, 0.1 + 0.9 * uv.x), Vec3::Y)
    });
    stage.zone("left", [-1.0, -1.0, -1.0], [-0.1, 1.0, 1.0], &[("on", &[])]);
    let baked = stage.bake();
    let meet = |a, b, point: [f32; 3], across: Vec3| {
        let read =
            |id, side: f32| stage.read(&baked, id, (Vec3::from(point) + across * side).into());
        assert_near(read(a, -1e-4), read(b, 1e-4), 0.015, point);
    };
    steps(-0.999, 0.099, 30).for_each(|z| meet("long", "fine", [0.0, 0.0, z], Vec3::X));
    steps(0.101, 0.999, 30).for_each(|z| meet("long", "mesh", [0.0, 0.0, z], Vec3::X));
    steps(0.001, 0.999, 30).for_each(|x| meet("fine", "mesh", [x, 0.0, 0.1], Vec3::Z));
}

#[test]
fn two_charts_of_a_curved_surface_meet_without_a_seam() {
    for facing in [1.0, -1.0] {
        let mut stage = Stage::new(8.0, 4, 0);
        stage.level.settings.denoise = false;
        stage.sky();
        stage
            .block("wall", [-2.0, -2.0, -0.6], [2.0, 2.0, -0.5])
            .lightmap_scale = 0.0;
        for (id, first) in [("a", -1.0), ("b", 0.0)] {
            stage.sheet(id, 6, |uv: Vec2| {
                let out = Vec3::new((first + uv.x).cos(), (first + uv.x).sin(), 0.0);
                (out + Vec3::Z * uv.y, out * facing)
            });
        }
        let baked = stage.bake();
        for z in steps(0.0, 1.0, 20) {
            let [a, b] = ["a", "b"].map(|id| stage.read(&baked, id, [1.0, 0.0, z]));
            assert_near(a, b, 0.03, (facing, z));
        }
    }
}

#[test]
fn light_spreads_into_the_padding_and_says_where_it_came_from() {
    let mut stage = Stage::new(4.0, 4, 0);
    stage.sun([-0.6, -0.8, 0.0]);
    stage.sheet("floor", 1, |uv| (Vec3::new(uv.x, 0.0, uv.y), Vec3::Y));
    let lightmap = stage.bake().lightmap.unwrap();
    let (rect, page) = (lightmap.layout.rects[0], &lightmap.pages[0][0]);
    let [x, y] = [0, 1].map(|axis| usize::from(rect.corner[axis] + rect.size[axis]) - 1);
    for past in 0..=2 {
        let texel = (y + past) * lightmap.layout.side as usize + x + past;
        assert_near(unpack_light(page.irradiance[texel]).y, 8.0, 0.01, past);
        for (got, wanted) in page.direction[texel].into_iter().zip([76, 102, 0, 102]) {
            assert!(got.abs_diff(wanted) <= 1, "{:?}", page.direction[texel]);
        }
    }
}
