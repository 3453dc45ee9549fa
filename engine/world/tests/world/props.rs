//! Props, and what play makes of a scene.

use std::sync::{Arc, Mutex};

use dh_content::{Component, Record};
use dh_geometry::Aabb;
use dh_world::{Displacement, LocalLink, PawnInput, Played, Replica, Request, Server, TICK};
use glam::{Quat, Vec2, Vec3};

use crate::fixtures::*;

pub(crate) fn prop(id: &str, position: [f32; 3]) -> Record {
    let mut record = brush(id, position, [0.5; 3]);
    record
        .properties
        .components
        .push(Component::new("dh.physicsProp"));
    record
}

/// A floor, with a pawn at the origin that faces -Z.
pub(crate) fn among(mut records: Vec<Record>) -> Vec<Record> {
    records.extend([floor(), holding("start", [0.0; 3], "dh.spawnPoint")]);
    records
}

pub(crate) fn wait(replica: &mut Replica, seconds: f32) {
    (0..(seconds / TICK).round() as u32).for_each(|_| replica.update(TICK));
}

pub(crate) fn walk(replica: &mut Replica, ahead: f32, seconds: f32) -> Vec3 {
    let walk = Vec2::Y * ahead;
    replica.send(Request::Input(PawnInput {
        walk,
        ..PawnInput::default()
    }));
    wait(replica, seconds);
    replica.pawn().feet
}

pub(crate) fn bounds(replica: &Replica, id: &str) -> Aabb {
    object(replica.scene(), id).bounds().unwrap()
}

#[track_caller]
pub(crate) fn assert_rests(replica: &mut Replica, id: &str, height: f32) {
    wait(replica, 4.0);
    let (bottom, version) = (bounds(replica, id).min.y, replica.scene().version());
    assert!(
        (bottom - height).abs() < 0.02,
        "{id} is at {bottom}, not {height}"
    );
    wait(replica, 0.2);
    assert_eq!(replica.scene().version(), version, "{id} is not asleep");
}

#[test]
fn a_motion_carries_what_is_filed_under_it_until_the_pose_is_edited() {
    let mut scene = scene(yard());
    run(&mut scene, r#"scene.put crate parent "world""#);
    let (world, pending_before) = (scene.find("world").unwrap(), pending(&scene));
    let turn = Quat::from_rotation_y(std::f32::consts::PI);
    let played = Played {
        motion: Some(Displacement {
            shift: Vec3::Y,
            turn,
        }),
        state: Some("open".into()),
        ..Played::default()
    };
    scene.set_played(world, played);
    assert_near(object(&scene, "crate").pivot(), [-1.0, 1.5, -2.0], 1e-4);
    assert_near(
        object(&scene, "world").bounds().unwrap().min,
        [-20.5, 0.5, -0.5],
        1e-4,
    );
    assert_eq!(pending(&scene), pending_before);
    scene.revise(library(yard())).unwrap();
    assert_near(object(&scene, "crate").pivot(), [-1.0, 1.5, -2.0], 1e-4);
    run(&mut scene, r#"scene.put crate parent "pillar""#);
    assert_near(object(&scene, "crate").pivot(), [1.0, 0.5, 2.0], 0.0);
    run(&mut scene, "scene.transform world 0 0 3");
    assert_near(
        object(&scene, "world/district/tower").pivot(),
        [20.0, 0.0, 3.0],
        0.0,
    );
}

#[test]
fn props_fall_stack_and_sleep_and_nothing_is_pending() {
    let stack = (0..4).map(|at| prop(&format!("crate{at}"), [3.0, 1.0 + 0.6 * at as f32, 0.0]));
    let mut replica = replica(among(stack.collect()));
    assert_rests(&mut replica, "crate0", 0.0);
    assert_rests(&mut replica, "crate3", 1.5);
    assert!(pending(replica.scene()).is_empty());
    say(&mut replica, "scene.delete crate0").unwrap();
    assert_rests(&mut replica, "crate3", 1.0);
}

#[test]
fn props_rest_while_everybody_edits() {
    let mut replica = replica(among(vec![prop("crate", [3.0, 4.0, 0.0])]));
    wait(&mut replica, 0.4);
    ask(&mut replica, Request::Editing(true)).unwrap();
    let held = bounds(&replica, "crate");
    wait(&mut replica, 1.0);
    assert!(bounds(&replica, "crate") == held && (1.0..3.5).contains(&held.min.y));
    ask(&mut replica, Request::Editing(false)).unwrap();
    assert_rests(&mut replica, "crate", 0.0);
}

#[test]
fn what_is_a_prop_no_more_stands_where_the_map_says() {
    let mut replica = replica(among(vec![prop("crate", [3.0, 4.0, 0.0])]));
    wait(&mut replica, 0.5);
    say(&mut replica, "scene.remove crate dh.physicsProp").unwrap();
    assert_rests(&mut replica, "crate", 3.75);
}

#[test]
fn an_edit_wakes_what_lay_on_it() {
    let table = brush("table", [3.0, 0.5, 0.0], [1.0; 3]);
    let records = || among(vec![table.clone(), prop("crate", [3.0, 2.0, 0.0])]);
    for (text, height) in [
        ("scene.delete table", 0.0),
        ("scene.transform table 9 0.5 0", 0.0),
        ("scene.set table dh.box size [1,0.5,1]", 0.75),
        ("scene.set table dh.collider state trigger", 0.0),
    ] {
        let mut replica = replica(records());
        assert_rests(&mut replica, "crate", 1.0);
        let applied = say(&mut replica, text).unwrap();
        assert_rests(&mut replica, "crate", height);
        ask(&mut replica, Request::undo(&applied)).unwrap();
        say(&mut replica, "scene.transform crate 3 3 0").unwrap();
        assert_near(bounds(&replica, "crate").center(), [3.0, 3.0, 0.0], 1e-5);
        assert_rests(&mut replica, "crate", 1.0);
    }
    let mut replica = replica(records());
    assert_rests(&mut replica, "crate", 1.0);
    ask(
        &mut replica,
        Request::Revise(library(records().split_off(1))),
    )
    .unwrap();
    assert!(bounds(&replica, "crate").min.y < 1.1);
    assert_rests(&mut replica, "crate", 0.0);
}

#[test]
fn the_pawn_pushes_a_light_prop_and_not_a_heavy_one() {
    for (mass, moves) in [(20.0, true), (2000.0, false)] {
        let mut replica = replica(among(vec![prop("crate", [0.0, 0.25, -2.0])]));
        say(
            &mut replica,
            &format!("scene.set crate dh.physicsProp mass {mass}"),
        )
        .unwrap();
        wait(&mut replica, 2.0);
        let (feet, at) = (
            walk(&mut replica, 1.0, 2.0),
            bounds(&replica, "crate").center(),
        );
        assert!(
            if moves { at.z < -4.0 } else { at.z > -2.05 },
            "{mass} kg is at {at}"
        );
        assert!(feet.z > at.z && feet.y < 0.01, "{feet} and {at}");
    }
}

#[test]
fn a_prop_that_falls_out_of_the_world_starts_again() {
    let mut replica = replica(among(vec![prop("crate", [30.0, 1.0, 0.0])]));
    let heights: Vec<f32> = (0..200)
        .map(|_| {
            replica.update(TICK);
            bounds(&replica, "crate").center().y
        })
        .collect();
    let lowest = heights.iter().copied().fold(0.0, f32::min);
    assert!((-21.0..-19.0).contains(&lowest), "{lowest}");
    assert!(heights[199] > -10.0, "{}", heights[199]);
}

#[test]
fn a_model_falls_whole_and_lands_on_a_mesh() {
    let mut falling = instance("falling");
    falling.properties.pose.position.y = 3.0;
    falling
        .properties
        .components
        .push(Component::new("dh.physicsProp"));
    let mut replica = replica(among(vec![falling, instance("world")]));
    assert_rests(&mut replica, "falling", 0.5);
    let tower = object(replica.scene(), "falling/district/tower");
    assert_near(tower.pivot(), [20.0, 1.0, 0.0], 0.05);
}

#[test]
fn a_surface_decides_whether_a_prop_slides() {
    for (surface, slides) in [("stone", false), ("ice", true)] {
        let mut slope = brush("slope", [8.0, 3.0, 0.0], [4.0, 0.2, 10.0]);
        let mut resting = prop("crate", [8.0, 3.4, 0.0]);
        (
            slope.properties.pose.rotation.x,
            resting.properties.pose.rotation.x,
        ) = (15.0, 15.0);
        let mut replica = replica(among(vec![slope, resting]));
        say(
            &mut replica,
            &format!("scene.set slope dh.collider material {surface}"),
        )
        .unwrap();
        wait(&mut replica, 1.5);
        assert_eq!(
            bounds(&replica, "crate").center().z > 1.0,
            slides,
            "{surface}"
        );
    }
}

#[test]
fn a_prop_slides_on_a_model_by_the_material_that_it_wears_now() {
    let own = r#"scene.set world/slope dh.renderer materials [{"slot":"plaster","material":"materials/brick.dh-mat"}]"#;
    let bound = "material.bind plaster materials/brick";
    for (line, slides) in [("", false), (own, true), (bound, true)] {
        let tilt = Quat::from_rotation_x(15_f32.to_radians());
        let (size, place) = (Vec3::new(4.0, 0.2, 10.0), Vec3::new(8.0, 3.0, 0.0));
        let frame = glam::Affine3A::from_scale_rotation_translation(size, tilt, place);
        let slope = model(
            vec![part("s", "slope", None, frame)],
            dh_geometry::Mesh::unit_box(),
        );
        let mut resting = prop("crate", [8.0, 3.4, 0.0]);
        resting.properties.pose.rotation.x = 15.0;
        let records = among(vec![instance("world"), resting]);
        let mut replica = Replica::local(barcode(), build(map(records), slope)).unwrap();
        say(&mut replica, "material.set materials/brick kind ice").unwrap();
        wait(&mut replica, 0.3);
        say(&mut replica, line).unwrap();
        wait(&mut replica, 1.5);
        assert_eq!(bounds(&replica, "crate").center().z > 1.0, slides, "{line}");
    }
}

#[test]
fn restoring_puts_back_what_moved_and_keeps_the_edits() {
    let records = among(vec![
        prop("crate", [3.0, 6.0, 0.0]),
        prop("moved", [5.0, 6.0, 0.0]),
    ]);
    let server = Arc::new(Mutex::new(Server::new(scene(records))));
    let (link, copy) = LocalLink::host(server.clone());
    let mut replica = Replica::new(copy, link);
    wait(&mut replica, 0.5);
    let (snapshot, then) = (server.lock().unwrap().snapshot(), bounds(&replica, "crate"));
    let after_a_tick = |replica: &mut Replica| {
        server.lock().unwrap().tick();
        replica.update(0.0);
        bounds(replica, "crate").min
    };
    let next = after_a_tick(&mut replica);
    assert!(next.y < then.min.y - 0.05);
    say(&mut replica, "scene.transform moved 7 2 0").unwrap();
    wait(&mut replica, 3.0);
    let (link, copy) = LocalLink::join(server.clone(), false);
    assert_eq!(
        bounds(&Replica::new(copy, link), "crate"),
        bounds(&replica, "crate")
    );
    server.lock().unwrap().restore(&snapshot);
    replica.update(0.0);
    assert_eq!(bounds(&replica, "crate"), then);
    assert_near(bounds(&replica, "moved").center(), [7.0, 2.0, 0.0], 0.0);
    assert_near(after_a_tick(&mut replica), next.into(), 1e-4);
}
