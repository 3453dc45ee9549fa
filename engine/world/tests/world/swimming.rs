//! The pawn in water, driven through a replica.

use std::sync::{Arc, Mutex};

use dh_content::Record;
use dh_world::{LocalLink, PawnInput, PawnState, Replica, Request, Server, TICK};
use glam::Vec2;

use crate::far_link::join_from_afar;
use crate::fixtures::*;
use crate::props::wait;
use crate::water::{ocean, pool, river, zone};

fn start(height: f32) -> Record {
    holding("start", [0.0, height, 0.0], "dh.spawnPoint")
}

fn hold(replica: &mut Replica, seconds: f32, press: impl Fn(&mut PawnInput)) -> PawnState {
    let mut input = PawnInput::default();
    press(&mut input);
    replica.send(Request::Input(input));
    wait(replica, seconds);
    replica.pawn()
}

fn ahead(input: &mut PawnInput) {
    input.walk = Vec2::Y;
}

#[test]
fn it_falls_in_comes_up_and_rests_with_its_eye_clear() {
    let mut replica = pool(5.0, vec![start(9.0)]);
    assert!(hold(&mut replica, 1.1, |_| ()).eye.y < 5.0);
    assert!(replica.ripples()[0].strength > 0.9);
    let afloat = hold(&mut replica, 5.0, |_| ());
    assert_near(afloat.eye, [0.0, 5.25, 0.0], 0.01);
    assert!(afloat.swimming && !afloat.grounded);
    assert_eq!(hold(&mut replica, 0.5, |_| ()), afloat);
    assert_near(
        hold(&mut replica, 1.0, ahead).velocity,
        [0.0, 0.0, -3.0],
        0.05,
    );
    assert!(replica.ripples().len() >= 3);
}

#[test]
fn it_dives_and_rises_by_its_look_and_by_crouch_and_jump() {
    let mut replica = pool(5.0, vec![start(3.6)]);
    let mut looking = |pitch| {
        hold(&mut replica, 0.6, |it| {
            (it.walk, it.pitch) = (Vec2::Y, pitch)
        })
    };
    assert!((looking(-20.0).feet.y - 3.6).abs() < 0.01);
    assert!(looking(-80.0).feet.y < 2.5);
    assert!(looking(80.0).velocity.y > 2.0);
    let bottom = hold(&mut replica, 2.0, |it| it.crouch = true);
    assert!(
        bottom.feet.y.abs() < 0.01 && !bottom.crouching,
        "{bottom:?}"
    );
    assert!((hold(&mut replica, 2.5, |it| it.jump = true).feet.y - 3.6).abs() < 0.05);
    hold(&mut replica, 2.0, |it| it.crouch = true);
    assert!((hold(&mut replica, 6.0, |_| ()).feet.y - 3.6).abs() < 0.05);
}

#[test]
fn it_climbs_out_at_a_ledge_and_not_at_a_wall() {
    for (top, gets_out) in [(2.5, true), (3.0, true), (3.8, true), (4.2, false)] {
        let quay = brush("quay", [0.0, top / 2.0, -12.0], [20.0, top, 20.0]);
        let pawn = hold(&mut pool(3.0, vec![start(1.6), quay]), 3.0, ahead);
        let height = if gets_out { top } else { 1.6 };
        assert!((pawn.feet.y - height).abs() < 0.02, "at {top}: {pawn:?}");
        assert_eq!(pawn.swimming, !gets_out);
    }
}

#[test]
fn it_swims_to_a_beach_and_walks_up_it() {
    let mut beach = brush("beach", [0.0, 1.5, -4.0], [20.0, 0.2, 30.0]);
    beach.properties.pose.rotation.x = 30.0;
    let mut replica = pool(2.0, vec![start(0.6), beach]);
    assert!(hold(&mut replica, 0.2, ahead).swimming);
    let pawn = hold(&mut replica, 2.5, ahead);
    assert!(
        pawn.grounded && !pawn.swimming && pawn.feet.y > 2.0,
        "{pawn:?}"
    );
}

#[test]
fn wading_slows_it_by_the_depth() {
    for (depth, speed) in [(0.13, 4.275), (0.65, 3.375), (1.17, 2.475)] {
        let pawn = hold(&mut pool(depth, vec![start(0.0)]), 0.6, ahead);
        assert_near(pawn.velocity, [0.0, 0.0, -speed], 0.01);
        assert!(pawn.grounded && !pawn.swimming);
    }
}

#[test]
fn a_current_carries_it() {
    let mut replica = replica(vec![floor(), zone(), river(), start(0.6)]);
    assert_near(hold(&mut replica, 4.0, |_| ()).feet, [5.7, 0.6, 0.0], 0.4);
}

#[test]
fn far_from_the_server_it_answers_at_once_and_rides_the_waves_with_no_jerk() {
    let records = vec![floor(), zone(), ocean(), start(2.6)];
    let server = Arc::new(Mutex::new(Server::new(scene(records))));
    let (link, scene) = LocalLink::host(server.clone());
    let mut host = Replica::new(scene, link);
    let (mut far, _) = join_from_afar(&server, 1);
    let mut tick = |far: &mut Replica| {
        host.update(TICK);
        far.update(TICK);
        far.pawn()
    };
    let before = (0..180).map(|_| tick(&mut far)).last().unwrap();
    far.send(Request::Input(PawnInput {
        walk: Vec2::X,
        ..PawnInput::default()
    }));
    let path = Vec::from_iter((0..300).map(|_| tick(&mut far)));
    assert!(path[3].velocity.x > before.velocity.x + 0.5);
    for three in path.windows(3) {
        let jerk = three[0].feet + three[2].feet - 2.0 * three[1].feet;
        assert!(jerk.length() < 0.01, "{jerk}");
    }
    for pawn in &path {
        assert!(pawn.swimming && (pawn.feet.y - 2.6).abs() < 0.6);
    }
    assert!(path.iter().any(|it| (it.feet.y - 2.6).abs() > 0.1));
}
