//! The pawn, driven through a replica.

use dh_content::Record;
use dh_geometry::Mesh;
use dh_world::{PawnInput, PawnState, Replica, Request, TICK};
use glam::{Affine3A, Vec2, Vec3};

use crate::fixtures::*;

const REST: PawnInput = PawnInput {
    walk: Vec2::ZERO,
    yaw: 0.0,
    pitch: 0.0,
    jump: false,
    crouch: false,
    sprint: false,
    using: false,
};
const AHEAD: PawnInput = PawnInput {
    walk: Vec2::Y,
    ..REST
};

/// A pawn that stands at the origin of a floor, facing -Z.
fn standing_among(mut records: Vec<Record>) -> Replica {
    records.extend([floor(), holding("start", [0.0; 3], "dh.spawnPoint")]);
    let mut replica = replica(records);
    hold(&mut replica, REST, 0.2);
    replica
}

fn hold(replica: &mut Replica, input: PawnInput, seconds: f32) -> PawnState {
    replica.send(Request::Input(input));
    for _ in 0..(seconds / TICK).round() as u32 {
        replica.update(TICK);
    }
    replica.pawn()
}

/// A slab whose top rises toward -Z from the floor at z = -2.
fn ramp(degrees: f32) -> Record {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let middle = [0.0, 10.0 * sin - 0.5 * cos, -2.0 - 10.0 * cos - 0.5 * sin];
    let mut ramp = brush("ramp", middle, [8.0, 1.0, 20.0]);
    ramp.properties.pose.rotation.x = degrees;
    ramp
}

#[test]
fn it_walks_sprints_and_creeps_the_way_it_faces() {
    for (input, wanted) in [
        (AHEAD, [0.0, 0.0, -4.5]),
        (PawnInput { yaw: 90.0, ..AHEAD }, [-4.5, 0.0, 0.0]),
        (
            PawnInput {
                walk: Vec2::X * 9.0,
                ..REST
            },
            [4.5, 0.0, 0.0],
        ),
        (
            PawnInput {
                sprint: true,
                ..AHEAD
            },
            [0.0, 0.0, -7.5],
        ),
        (
            PawnInput {
                crouch: true,
                ..AHEAD
            },
            [0.0, 0.0, -2.0],
        ),
    ] {
        let mut replica = standing_among(Vec::new());
        let from = hold(&mut replica, input, 0.5).feet;
        assert_near(hold(&mut replica, input, 1.0).feet - from, wanted, 0.02);
    }
}

#[test]
fn it_moves_evenly_at_any_frame_rate() {
    for frame in [1.0 / 144.0, 1.0 / 50.0] {
        let mut replica = standing_among(Vec::new());
        let mut last = hold(&mut replica, AHEAD, 0.5).eye;
        for _ in 0..100 {
            replica.update(frame);
            let eye = replica.pawn().eye;
            assert_near(eye - last, [0.0, 0.0, -4.5 * frame], 1e-3);
            last = eye;
        }
    }
}

#[test]
fn a_wall_stops_it_and_it_slides_along() {
    let mut replica = standing_among(vec![brush("wall", [0.0, 2.0, -2.5], [30.0, 4.0, 1.0])]);
    assert_near(hold(&mut replica, AHEAD, 1.0).feet, [0.0, 0.0, -1.69], 0.02);
    let feet = hold(
        &mut replica,
        PawnInput {
            yaw: -45.0,
            ..AHEAD
        },
        1.0,
    )
    .feet;
    assert!(
        feet.x > 2.5 && feet.z > -1.71 && feet.y.abs() < 1e-3,
        "{feet}"
    );
}

#[test]
fn a_tap_of_jump_between_two_ticks_lifts_it_a_metre() {
    let mut replica = standing_among(Vec::new());
    replica.send(Request::Input(PawnInput { jump: true, ..REST }));
    let heights: Vec<f32> = (0..60)
        .map(|_| hold(&mut replica, REST, TICK).feet.y)
        .collect();
    let top = heights.iter().copied().fold(0.0, f32::max);
    assert!((1.0..1.2).contains(&top), "{top}");
    assert!(heights[59].abs() < 1e-3 && replica.pawn().grounded);
}

#[test]
fn it_climbs_stairs_at_any_pace_and_keeps_its_feet_going_down() {
    let step = |at: u8| {
        let (top, edge) = (f32::from(at + 1) * 0.25, -1.0 - f32::from(at) * 0.25);
        brush(
            &format!("step{at}"),
            [0.0, top / 2.0, edge - 9.0],
            [30.0, top, 18.0],
        )
    };
    for (input, seconds) in [
        (AHEAD, 1.5),
        (
            PawnInput {
                sprint: true,
                ..AHEAD
            },
            1.0,
        ),
        (
            PawnInput {
                walk: Vec2::Y * 0.1,
                ..REST
            },
            9.0,
        ),
        (
            PawnInput {
                yaw: 60.0,
                crouch: true,
                ..AHEAD
            },
            4.0,
        ),
    ] {
        let mut replica = standing_among((0..8).map(step).collect());
        let feet = hold(&mut replica, input, seconds).feet;
        assert!((feet.y - 2.0).abs() < 1e-3, "{input:?}: {feet}");
        let back = PawnInput {
            walk: -input.walk,
            ..input
        };
        for _ in 0..((seconds + 0.5) / TICK) as u32 {
            let state = hold(&mut replica, back, TICK);
            assert!(state.grounded, "{input:?}: {state:?}");
        }
        assert!(replica.pawn().feet.y.abs() < 1e-3, "{input:?}");
    }
}

#[test]
fn a_ledge_above_a_step_takes_a_jump() {
    for height in [0.45, 0.6, 0.9] {
        let ledge = brush("ledge", [0.0, height / 2.0, -11.0], [9.0, height, 18.0]);
        let mut replica = standing_among(vec![ledge]);
        let feet = hold(&mut replica, AHEAD, 1.5).feet;
        assert!(feet.y.abs() < 1e-3 && feet.z > -2.0, "{height}: {feet}");
        hold(
            &mut replica,
            PawnInput {
                jump: true,
                ..AHEAD
            },
            TICK,
        );
        assert!((hold(&mut replica, AHEAD, 1.5).feet.y - height).abs() < 1e-3);
    }
}

#[test]
fn it_climbs_a_slope_and_rests_on_it_but_not_a_steep_one() {
    for degrees in [15.0, 45.0] {
        let mut replica = standing_among(vec![ramp(degrees)]);
        hold(&mut replica, AHEAD, 2.0);
        let feet = hold(&mut replica, REST, 0.5).feet;
        assert!(feet.y > 1.5 && feet.z < -8.0, "{degrees}: {feet}");
        assert_eq!(hold(&mut replica, REST, 1.0).feet, feet);
    }
    for degrees in [52.0, 60.0, 80.0] {
        let mut replica = standing_among(vec![ramp(degrees)]);
        let feet = hold(&mut replica, AHEAD, 3.0).feet;
        assert!(feet.y < 0.1 && feet.z > -2.5, "{degrees}: {feet}");
        let feet = hold(
            &mut replica,
            PawnInput {
                jump: true,
                ..AHEAD
            },
            5.0,
        )
        .feet;
        assert!(feet.y < 2.0, "{degrees}, jumping: {feet}");
    }
}

#[test]
fn it_crouches_under_a_low_ceiling_and_stands_only_once_it_is_out() {
    let mut replica = standing_among(vec![brush("lintel", [0.0, 2.25, -3.0], [9.0, 2.0, 2.0])]);
    assert!(hold(&mut replica, AHEAD, 1.0).feet.z > -2.0);
    hold(
        &mut replica,
        PawnInput {
            crouch: true,
            ..AHEAD
        },
        0.6,
    );
    let under = hold(&mut replica, REST, 1.0);
    assert!(under.crouching && under.eye.y < 1.1, "{under:?}");
    let out = hold(&mut replica, AHEAD, 2.0);
    assert!(!out.crouching && (out.eye.y - 1.65).abs() < 1e-3, "{out:?}");
}

#[test]
fn it_starts_at_the_spawn_point_and_again_after_falling_out() {
    let mut spawn = holding("start", [18.0, 0.0, 3.0], "dh.spawnPoint");
    spawn.properties.pose.rotation.y = -90.0;
    let mut replica = replica(vec![floor(), spawn]);
    let start = replica.pawn();
    assert_eq!(
        (start.feet, start.start_yaw, start.lives),
        (Vec3::new(18.0, 0.0, 3.0), -90.0, 1)
    );
    assert!(
        hold(
            &mut replica,
            PawnInput {
                yaw: -90.0,
                ..AHEAD
            },
            1.5
        )
        .feet
        .y < -1.0
    );
    let again = hold(&mut replica, REST, 2.0);
    assert_eq!(again.lives, 2);
    assert_near(again.feet, start.feet.into(), 1e-3);
}

#[test]
fn with_no_spawn_point_it_starts_on_a_clear_floor_near_the_middle() {
    let mut replica = replica(vec![
        floor(),
        brush("roof", [0.0, 4.0, 0.0], [40.0, 0.2, 40.0]),
        brush("block", [0.0, 1.0, 0.0], [3.0, 3.0, 3.0]),
        brush("sky", [0.0; 3], [60.0; 3]),
        brush("crate", [8.0, 0.5, 0.0], [1.0; 3]),
    ]);
    say(&mut replica, "scene.set sky dh.collider state off").unwrap();
    let feet = replica.pawn().feet;
    let from_middle = feet.x.abs().max(feet.z.abs());
    assert!(
        feet.y.abs() < 1e-3 && (1.8..4.0).contains(&from_middle),
        "{feet}"
    );
    assert_near(hold(&mut replica, REST, 1.0).feet, feet.into(), 1e-3);
}

#[test]
fn it_does_not_start_at_what_is_out_of_reach() {
    let far = [0.0, 2.0, 3.4e38];
    for records in [
        vec![brush("block", far, [1.0; 3])],
        vec![floor(), brush("block", far, [1.0; 3])],
        vec![floor(), holding("start", far, "dh.spawnPoint")],
    ] {
        let eye = hold(&mut replica(records), REST, 0.2).eye;
        assert!(eye.length() < 10.0, "{eye}");
    }
}

#[test]
fn it_starts_in_the_open_rather_than_in_a_ditch() {
    let bank = |id, side: f32| {
        let mut bank = brush(id, [side * 2.5, 0.0, 0.0], [2.0, 2.0, 12.0]);
        bank.properties.pose.rotation.z = 45.0;
        bank
    };
    let feet = replica(vec![floor(), bank("west", -1.0), bank("east", 1.0)])
        .pawn()
        .feet;
    let is_out = feet.x.abs() > 4.0 || feet.z.abs() > 6.0;
    assert!(is_out && feet.y.abs() < 1e-3, "{feet}");
}

#[test]
fn it_waits_in_an_empty_map() {
    let state = hold(&mut replica(Vec::new()), REST, 1.0);
    assert_eq!((state.feet, state.lives), (Vec3::ZERO, 1));
}

#[test]
fn it_is_frozen_while_editing_and_then_meets_the_edited_world() {
    let mut replica = standing_among(Vec::new());
    hold(&mut replica, PawnInput { jump: true, ..REST }, 0.2);
    ask(&mut replica, Request::Editing(true)).unwrap();
    let frozen = replica.pawn();
    say(&mut replica, "scene.transform floor 0 -3.1 0").unwrap();
    assert_eq!(hold(&mut replica, AHEAD, 1.0), frozen);
    ask(&mut replica, Request::Editing(false)).unwrap();
    assert_near(hold(&mut replica, REST, 2.0).feet, [0.0, -3.0, 0.0], 1e-3);
}

#[test]
fn collision_follows_every_edit() {
    for text in [
        "scene.delete wall",
        "scene.disable wall",
        "scene.transform wall 9 0 0",
        "scene.set wall dh.collider state off",
        "scene.transform wall 0 2 -2 0 0 0 0 0 0",
    ] {
        let mut replica = standing_among(vec![brush("wall", [0.0, 2.0, -2.0], [4.0, 4.0, 0.1])]);
        assert!(hold(&mut replica, AHEAD, 1.0).feet.z > -2.0);
        let applied = say(&mut replica, text).unwrap();
        assert!(hold(&mut replica, AHEAD, 1.0).feet.z < -4.0, "{text}");
        ask(&mut replica, Request::undo(&applied)).unwrap();
        let back = PawnInput {
            yaw: 180.0,
            ..AHEAD
        };
        assert!(hold(&mut replica, back, 2.0).feet.z < -2.0, "{text}");
    }
}

#[test]
fn a_box_put_in_its_place_pushes_it_out() {
    let mut replica = standing_among(vec![brush("block", [9.0; 3], [3.0, 6.0, 3.0])]);
    say(&mut replica, "scene.transform block 0.5 3 0").unwrap();
    assert_near(hold(&mut replica, REST, 1.0).feet, [-1.31, 0.0, 0.0], 0.05);
}

#[test]
fn it_walks_on_meshes_that_are_mirrored_flattened_or_mostly_without_area() {
    let mut mesh = Mesh::unit_box();
    let slivers = (0..600).flat_map(|at| [at % 24, at % 24, at * 7 % 24]);
    mesh.indices.extend(slivers);
    for (ground, wall) in [([30.0, 0.0, 30.0], -0.5), ([-30.0, 1e-4, 30.0], 0.0)] {
        let place = |scale: [f32; 3], z| {
            Affine3A::from_translation(Vec3::Z * z) * Affine3A::from_scale(scale.into())
        };
        let parts = vec![
            part("g", "ground", None, place(ground, 0.0)),
            part("w", "wall", None, place([9.0, 9.0, wall], -5.0)),
            part("p", "point", None, place([0.0; 3], -1.0)),
        ];
        let records = vec![
            instance("world"),
            holding("start", [0.0, 1.0, 0.0], "dh.spawnPoint"),
        ];
        let library = build(map(records), model(parts, mesh.clone()));
        let mut replica = Replica::local(barcode(), library).unwrap();
        let feet = hold(&mut replica, AHEAD, 3.0).feet;
        assert_near(feet, [0.0, 0.0, -4.69 - wall / 2.0], 0.02);
    }
}

#[test]
fn input_and_time_that_are_no_numbers_are_ignored() {
    let mut replica = standing_among(Vec::new());
    replica.update(f32::NAN);
    replica.update(f32::INFINITY);
    let state = hold(
        &mut replica,
        PawnInput {
            yaw: f32::NAN,
            ..AHEAD
        },
        0.5,
    );
    assert_near(state.feet, [0.0; 3], 1e-3);
}

#[test]
fn it_takes_no_step_that_has_no_headroom_and_walks_out_of_a_squeeze() {
    let mut replica = standing_among(vec![
        brush("step", [0.0, 0.15, -3.0], [4.0, 0.3, 2.0]),
        brush("ceiling", [0.0, 2.4, 0.0], [20.0, 1.0, 20.0]),
    ]);
    let feet = hold(&mut replica, AHEAD, 1.5).feet;
    assert!(feet.z > -2.0 && feet.y.abs() < 1e-3, "{feet}");
    say(&mut replica, "scene.transform step 0 0.15 -2").unwrap();
    let feet = hold(&mut replica, AHEAD, 1.5).feet;
    assert!(feet.z < -4.0 && feet.y.abs() < 1e-3, "{feet}");
}

#[test]
fn no_run_of_input_takes_it_out_of_a_cluttered_room_of_thin_walls() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut within = |reach: f32| (random.f32() * 2.0 - 1.0) * reach;
        let shell = Affine3A::from_translation(Vec3::Y * 2.0)
            * Affine3A::from_scale(Vec3::new(12.0, 4.0, 12.0));
        let mut records = vec![
            instance("room"),
            holding("start", [0.0; 3], "dh.spawnPoint"),
        ];
        for count in 0..25 {
            let place = Vec2::from_angle(within(3.2)) * (4.5 + within(2.0));
            let size = [1.0 + within(0.9), 1.0 + within(0.9), 1.0 + within(0.9)];
            let mut clutter = brush(
                &count.to_string(),
                [place.x, 0.6 + within(1.0), place.y],
                size,
            );
            clutter.properties.pose.rotation = Vec3::new(within(60.0), within(180.0), within(20.0));
            records.push(clutter);
        }
        let room = model(vec![part("s", "shell", None, shell)], Mesh::unit_box());
        let mut replica = Replica::local(barcode(), build(map(records), room)).unwrap();
        let (mut travelled, mut last) = (0.0, Vec3::ZERO);
        for burst in 0..120 {
            let input = PawnInput {
                yaw: within(180.0),
                jump: within(1.0) > 0.4,
                crouch: within(1.0) > 0.6,
                sprint: within(1.0) > 0.0,
                using: false,
                ..AHEAD
            };
            let PawnState { feet, lives, .. } = hold(&mut replica, input, 0.5);
            let inside =
                feet.x.abs() < 5.72 && feet.z.abs() < 5.72 && (-0.41..3.0).contains(&feet.y);
            assert!(inside && lives == 1, "seed {seed}: {feet}");
            travelled += if burst >= 100 {
                feet.distance(last)
            } else {
                0.0
            };
            last = feet;
        }
        assert!(travelled > 2.0, "seed {seed}: stuck at {last}");
    }
}
