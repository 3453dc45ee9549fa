//! Physics placement: what falls, what it lands on, and how it ends.

use dh_world::{Handle, Placement, Scene};
use glam::{Quat, Vec3};

use crate::fixtures::*;
use crate::props::prop;

fn falling(scene: &Scene, tops: &[&str]) -> Placement {
    let group = |id: &&str| scene.subtree(scene.handle(id).unwrap()).collect();
    let groups: Vec<Vec<Handle>> = tops.iter().map(group).collect();
    Placement::new(scene, groups.iter().map(Vec::as_slice))
}

#[track_caller]
fn assert_dropped(placement: &Placement, body: usize, metres: f32) {
    let displacement = placement.displacement(body);
    assert_near(displacement.shift, [0.0, -metres, 0.0], 0.003);
    assert_eq!(displacement.turn, Quat::IDENTITY);
}

#[test]
fn bodies_stack_on_a_prop_that_stands_still_in_the_air() {
    let scene = scene(vec![
        floor(),
        prop("shelf", [0.0, 2.0, 0.0]),
        brush("low", [0.0, 3.0, 0.0], [0.4; 3]),
        brush("high", [0.0, 4.0, 0.0], [0.2; 3]),
    ]);
    let mut placement = falling(&scene, &["low", "high"]);
    placement.settle(&scene);
    assert_dropped(&placement, 0, 0.55);
    assert_dropped(&placement, 1, 1.25);
}

#[test]
fn an_instance_falls_as_one_and_a_light_stays() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.transform world -15 3 8");
    let mut placement = falling(&scene, &["world", "lamp"]);
    placement.settle(&scene);
    assert_dropped(&placement, 0, 2.5);
    assert!(!placement.can_fall(1));
    assert_dropped(&placement, 1, 0.0);
}

#[test]
fn a_long_frame_takes_eight_steps_and_what_leaves_the_world_is_put_back() {
    let scene = scene(vec![floor(), brush("far", [50.0, 3.0, 0.0], [1.0; 3])]);
    let mut placement = falling(&scene, &["far"]);
    placement.advance(&scene, 60.0);
    let fallen = -placement.displacement(0).shift.y;
    assert!((0.015..0.03).contains(&fallen), "{fallen}");
    placement.settle(&scene);
    assert_eq!(placement.lost(), 1);
    assert_dropped(&placement, 0, 0.0);

    placement.hold(0, Vec3::new(10.0, 3.0, 0.0));
    (0..500).for_each(|_| placement.advance(&scene, 1.0 / 60.0));
    placement.let_go();
    placement.settle(&scene);
    assert_eq!(placement.lost(), 0);
    assert_near(placement.displacement(0).shift, [-40.0, -2.5, 0.0], 0.01);
}

#[test]
fn it_falls_on_when_its_support_is_deleted() {
    let mut records = yard();
    records.push(brush("cup", [1.0, 2.0, 2.0], [0.2; 3]));
    let mut scene = scene(records);
    let mut placement = falling(&scene, &["cup"]);
    placement.settle(&scene);
    assert_dropped(&placement, 0, 0.9);
    run(&mut scene, "scene.delete crate");
    placement.settle(&scene);
    assert_dropped(&placement, 0, 1.9);
}
