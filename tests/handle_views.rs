//! The manipulators in orthographic views, under a finger, and among hidden things.

use glam::{Vec2, Vec3};

use crate::harness::{BALE, QUAY, Scratch, assert_near};

#[test]
fn every_manipulator_works_from_above_without_perspective() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\ncamera.view top");
    let pivot = session.pixel(BALE);
    let metre = session.pixel(BALE + Vec3::X) - pivot;
    let arrow = pivot + Vec2::X * 60.0;
    session.drag(arrow, arrow + metre * 2.0);
    assert_near(session.position("bale"), BALE + Vec3::X * 2.0, 0.011);

    session.run("input.key ctrl+z\ninput.key e");
    let on_ring = pivot + Vec2::splat(63.6);
    session.drag(on_ring, on_ring + Vec2::new(63.6, -63.6));
    assert_near(session.field("bale", "rotation"), Vec3::Y * 30.0, 0.2);

    session.run("input.key ctrl+z\ninput.key r");
    session.drag(pivot + Vec2::Y * 90.0, pivot + Vec2::Y * 180.0);
    assert_near(
        session.field("bale", "scale"),
        Vec3::new(1.0, 1.0, 2.0),
        0.01,
    );

    // From above, each upper corner hides a lower one.
    session.run("input.key ctrl+z\ninput.down v");
    let (corner, target) = (Vec3::new(2.5, 1.0, -0.5), Vec3::new(-2.75, 2.0, -1.75));
    let [from, to] = [corner, target].map(|point| session.pixel(point) + Vec2::splat(3.0));
    session.drag(from, to);
    assert_near(session.position("bale"), BALE + target - corner, 1e-4);
}

#[test]
fn a_finger_takes_a_handle_from_farther_off_than_a_mouse_and_the_camera_stays() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\ncamera.look 2 0.5 8 2 0.5 -1");
    let pivot = session.pixel(BALE);
    let beside = pivot + Vec2::new(70.0, 26.0);
    session.drag(beside, beside + Vec2::X * 80.0);
    assert_eq!(session.position("bale"), BALE);

    session.run("editor.select bale");
    for (phase, travel) in [("down", 0.0), ("move", 40.0), ("move", 80.0), ("up", 80.0)] {
        session.run(&format!(
            "input.touch {phase} 1 {} {}",
            beside.x + travel,
            beside.y
        ));
    }
    let moved = session.position("bale");
    assert!(
        session.pixel(moved).distance(pivot + Vec2::X * 80.0) < 1.0,
        "{moved}"
    );
    session.run("wait 0.2");
    assert_eq!(session.pixel(BALE), pivot);
}

#[test]
fn nothing_comes_to_rest_on_a_hidden_object() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let [from, to] = [BALE, Vec3::new(-3.0, 2.0, -2.0)].map(|point| session.pixel(point));
    for (lines, height) in [("", 2.5), ("editor.select post\ninput.key h\n", 0.5)] {
        session.run(&format!("{lines}editor.select bale"));
        session.pull("left", from, to);
        assert_eq!(session.position("bale").y, height);
        session.run("input.key escape\ninput.up left");
    }
}
