//! Light stays on its own side of a wall, and the dark stays inside a solid.

use std::f32::consts::PI;

use dh_content::bake::unpack_light;
use dh_content::{Material, RenderFace};
use glam::{Affine3A, Quat, Vec3};

use crate::stage::{Stage, assert_near, square, steps};

/// A room from 0 to 1 on each axis, whose walls stand on y = 0 and reach past its corners.
fn walls(stage: &mut Stage, thickness: f32) {
    let (low, high) = (-thickness, 1.0 + thickness);
    stage.block("west", [low, 0.0, -0.3], [0.0, 1.2, 1.3]);
    stage.block("east", [1.0, 0.0, -0.3], [high, 1.2, 1.3]);
    stage.block("north", [-0.2, 0.0, low], [1.2, 1.1, 0.0]);
    stage.block("south", [0.0, 0.0, 1.0], [1.0, 1.0, high]);
    stage.block("roof", [-0.4, 1.0, -0.4], [1.4, high, 1.4]);
}

#[track_caller]
fn assert_black_inside(stage: &Stage, floor: impl Fn(f32, f32) -> &'static str, case: &str) {
    let baked = stage.bake();
    for (u, v) in square(0.001, 0.999, 21) {
        for (id, point) in [
            (floor(u, v), [u, 0.0, v]),
            ("roof", [u, 1.0, v]),
            ("west", [0.0, u, v]),
            ("east", [1.0, u, v]),
            ("north", [u, v, 0.0]),
            ("south", [u, v, 1.0]),
        ] {
            let light = stage.read(&baked, id, point);
            assert!(light < 1e-3, "{case}: {light} on {id} at {point:?}");
        }
    }
    assert!(
        stage.read(&baked, "roof", [0.5, 1.3, 0.5]) > 5.0,
        "{case}: no sun"
    );
}

fn sunlit(density: f32) -> Stage {
    let mut stage = Stage::new(density, 8, 1);
    stage.sky();
    stage.sun([0.3, -1.0, 0.2]);
    stage
}

#[test]
fn a_sealed_room_is_black_inside_however_thin_its_walls_and_however_it_stands() {
    let mut random = fastrand::Rng::with_seed(9);
    for case in 0..24 {
        let mut stage = sunlit(4.0);
        let away = Affine3A::from_translation(Vec3::splat(if case % 5 == 4 { 300.0 } else { 0.0 }));
        stage.frame = away;
        stage.block("ground", [-2.0, -0.25, -2.0], [2.0, 0.0, 2.0]);
        if case >= 3 {
            let shift = Vec3::new(random.f32(), 0.0, random.f32()) * -0.25;
            let turn = Quat::from_rotation_y(random.f32() * 2.0 * PI);
            stage.frame = away * Affine3A::from_rotation_translation(turn, shift);
        }
        walls(&mut stage, [0.01, 0.125, 0.25][case % 3]);
        assert_black_inside(&stage, |_, _| "ground", &format!("case {case}"));
    }
}

#[test]
fn a_corner_that_pokes_between_four_sunlit_texels_is_black() {
    for shift in steps(0.0, 0.25, 8) {
        let mut stage = sunlit(4.0);
        stage.block("ground", [-2.0, -0.25, -2.0], [2.0, 0.0, 2.0]);
        let turn = Quat::from_rotation_y(PI / 4.0);
        stage.frame = Affine3A::from_rotation_translation(turn, Vec3::new(shift, 0.0, 0.125));
        stage.block("west", [-0.01, 0.0, -0.01], [0.0, 1.0, 1.01]);
        stage.block("east", [1.0, 0.0, -0.01], [1.01, 1.0, 1.01]);
        stage.block("north", [0.0, 0.0, -0.01], [1.0, 1.0, 0.0]);
        stage.block("south", [0.0, 0.0, 1.0], [1.0, 1.0, 1.01]);
        stage.block("roof", [-0.01, 1.0, -0.01], [1.01, 1.01, 1.01]);
        assert_black_inside(&stage, |_, _| "ground", &format!("shift {shift}"));
    }
}

#[test]
fn stitching_carries_no_light_under_a_wall() {
    // The floor is cut through the room, along a wall's inside, its middle and its outside.
    for cut in [0.5, 0.0, -0.01, -0.02] {
        let mut stage = sunlit(4.0);
        stage.block("left", [-2.0, -0.25, -2.0], [cut, 0.0, 2.0]);
        stage
            .block("right", [cut, -0.25, -1.9], [2.0, 0.0, 2.3])
            .lightmap_scale = 1.7;
        walls(&mut stage, 0.02);
        let floor = |x, _| if x < cut { "left" } else { "right" };
        assert_black_inside(&stage, floor, &format!("cut at {cut}"));
    }
}

#[test]
fn a_solid_sunk_into_another_leaves_no_dark_smear() {
    for (turn, depth) in [(0.0, 0.0), (0.0, -0.1), (0.5, -0.1), (0.9, 0.0)] {
        let mut stage = Stage::new(4.0, 16, 0);
        stage.sun([0.0, -1.0, 0.0]);
        stage.level.lamps[0].light.angular_size = 0.0;
        stage.block("ground", [-2.0, -0.25, -2.0], [2.0, 0.0, 2.0]);
        stage.frame = Affine3A::from_rotation_y(turn);
        stage.block("crate", [-0.5, depth, -0.5], [0.5, 0.5, 0.5]);
        // Solids inside it show its buried texels fronts, where backs were to be expected.
        stage.block("core", [-0.45, 0.01, -0.45], [0.45, 0.4, 0.45]);
        let baked = stage.bake();
        for (x, z) in square(-0.905, 0.905, 41).filter(|it| it.0.abs().max(it.1.abs()) > 0.5) {
            assert_near(
                stage.read(&baked, "ground", [x, 0.0, z]),
                10.0,
                0.01,
                (turn, x, z),
            );
        }
    }
}

fn two_sided() -> Material {
    Material {
        render_face: RenderFace::Both,
        ..Material::default()
    }
}

fn ground_at_noon() -> Stage {
    let mut stage = Stage::new(4.0, 16, 0);
    stage.sun([0.0, -1.0, 0.0]);
    stage.level.lamps[0].light.angular_size = 0.0;
    stage.block("ground", [-2.0, -0.25, -2.0], [2.0, 0.0, 2.0]);
    stage
}

#[test]
fn a_two_sided_solid_darkens_neither_the_ground_around_it_nor_a_probe() {
    let mut stage = ground_at_noon();
    stage.block("crate", [-0.6, -0.1, -0.6], [0.6, 0.7, 0.6]);
    stage.paint(two_sided());
    stage.volume("probes", [-1.0, 0.3, -1.0], [1.0, 1.3, 1.0], 1.0);
    let baked = stage.bake();
    for (x, z) in square(-0.905, 0.905, 41).filter(|it| it.0.abs().max(it.1.abs()) > 0.6) {
        assert_near(
            stage.read(&baked, "ground", [x, 0.0, z]),
            10.0,
            0.01,
            (x, z),
        );
    }
    for probe in &baked.probes.unwrap().volumes[0].sets[0] {
        assert_near(unpack_light(probe[2]).y, 10.0, 0.01, "a probe's top");
    }
}

#[test]
fn a_step_without_its_hidden_faces_leaves_no_dark_smear() {
    let mut stage = ground_at_noon();
    stage.sheet("riser", 1, |uv| {
        (Vec3::new(0.1, uv.y * 0.4, uv.x * 4.0 - 2.0), Vec3::X)
    });
    stage.sheet("tread", 1, |uv| {
        (Vec3::new(0.1 - uv.y * 0.6, 0.4, uv.x * 4.0 - 2.0), Vec3::Y)
    });
    let baked = stage.bake();
    for z in steps(-1.5, 1.5, 20) {
        assert_near(stage.read(&baked, "ground", [0.11, 0.0, z]), 10.0, 0.01, z);
    }
}

#[test]
fn a_two_sided_partition_lets_no_light_under_it_whichever_way_it_is_wound() {
    for facing in [Vec3::X, Vec3::NEG_X] {
        let mut stage = Stage::new(4.0, 16, 0);
        stage.lamp("lamp", [1.0, 0.5, 0.0]);
        stage.block("ground", [-2.0, -0.25, -2.0], [2.0, 0.0, 2.0]);
        stage.sheet("wall", 1, |uv| {
            (Vec3::new(0.1, uv.y * 2.0, uv.x * 6.0 - 3.0), facing)
        });
        stage.paint(two_sided());
        let baked = stage.bake();
        for z in steps(-1.9, 1.9, 20) {
            assert!(stage.read(&baked, "ground", [0.09, 0.0, z]) < 1e-3, "{z}");
        }
    }
}

#[test]
fn the_shade_under_a_one_sided_awning_is_not_taken_for_a_solid() {
    let mut stage = Stage::new(4.0, 32, 0);
    stage.sun([0.0, -1.0, 0.0]);
    stage.block("ground", [-3.0, -0.25, -3.0], [3.0, 0.0, 3.0]);
    stage.sheet("awning", 1, |uv| {
        (Vec3::new(uv.x * 4.0 - 2.0, 0.3, uv.y * 4.0 - 2.0), Vec3::Y)
    });
    let baked = stage.bake();
    for x in steps(-1.7, 1.7, 20) {
        assert!(stage.read(&baked, "ground", [x, 0.0, 0.0]) < 1e-3, "{x}");
    }
    assert_near(
        stage.read(&baked, "ground", [2.3, 0.0, 0.0]),
        10.0,
        0.01,
        "beside",
    );
}

#[test]
fn mirrored_curved_and_tiny_surfaces_are_lit_from_outside() {
    let mut stage = Stage::new(4.0, 16, 0);
    stage.sky();
    stage.frame = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    stage.block("mirrored", [0.0; 3], [1.0; 3]);
    stage.block("speck", [90.0; 3], [90.01; 3]);
    stage.block("flat", [-90.0; 3], [-89.0, -90.0, -89.0]);
    let bulge = |turn: f32| Vec3::new(turn.cos(), turn.sin(), 0.0);
    stage.sheet("vault", 20, |uv| {
        (
            bulge(uv.x * 2.0) + Vec3::Z * (uv.y + 50.0),
            bulge(uv.x * 2.0),
        )
    });
    let baked = stage.bake();
    assert_near(
        stage.read(&baked, "mirrored", [1.0, 0.5, 0.5]),
        PI,
        0.02,
        "mirrored",
    );
    assert_near(
        stage.read(&baked, "speck", [90.005, 90.01, 90.005]),
        PI,
        0.02,
        "speck",
    );
    for turn in steps(0.0, 2.0, 30) {
        let point = bulge(turn) + Vec3::Z * 50.5;
        assert_near(stage.read(&baked, "vault", point.into()), PI, 0.05, turn);
    }
    assert_eq!(baked.warnings, ["skipped 8 triangles that have no area"]);
}
