//! The camera under fingers and under a gamepad.

use glam::{Vec2, Vec3};

use crate::camera::seen;
use crate::harness::{BALE, QUAY, Scratch, Session, assert_near};

fn touch(session: &mut Session, phase: &str, finger: u8, at: Vec2) {
    session.run(&format!("input.touch {phase} {finger} {} {}", at.x, at.y));
}

#[test]
fn one_finger_looks_and_two_pan_and_dolly() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.panSpeed 1\nset client.editor.pinchNotchPx 50");
    let (centre, start) = (session.view().centre(), seen(&mut session));
    let (left, right) = (centre - Vec2::X * 60.0, centre + Vec2::X * 60.0);
    touch(&mut session, "down", 0, left);
    touch(&mut session, "down", 1, right);
    touch(&mut session, "move", 0, left + Vec2::Y * 10.0);
    touch(&mut session, "move", 1, right + Vec2::Y * 10.0);
    assert!(session.pixel(BALE).distance(centre + Vec2::Y * 10.0) < 0.1);

    let (left, right) = (left + Vec2::Y * 10.0, right + Vec2::new(100.0, 10.0));
    touch(&mut session, "move", 1, right);
    touch(&mut session, "up", 0, left);
    let pinched = seen(&mut session);
    assert!((pinched.distance / start.distance - 0.85 * 0.85).abs() < 1e-3);
    assert_eq!(pinched.yaw, start.yaw);

    touch(&mut session, "move", 1, right + Vec2::X * 50.0);
    touch(&mut session, "up", 1, right + Vec2::X * 50.0);
    let looked = seen(&mut session);
    assert!((start.yaw - looked.yaw - 8.6).abs() < 0.01 && looked.eye == pinched.eye);
    assert!(session.selection().is_empty());
}

#[test]
fn a_tap_selects_and_a_finger_on_a_handle_or_a_panel_turns_nothing() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let (bale, start) = (session.pixel(BALE), seen(&mut session));
    touch(&mut session, "down", 0, bale);
    touch(&mut session, "up", 0, bale);
    assert_eq!(session.selection(), ["bale"]);

    let [grab, drop] = [60.0, 120.0].map(|reach| session.along(BALE, Vec3::X, reach));
    for (from, to) in [(grab, drop), (Vec2::new(60.0, 500.0), bale)] {
        touch(&mut session, "down", 0, from);
        touch(&mut session, "move", 0, from.midpoint(to));
        touch(&mut session, "move", 0, to);
        touch(&mut session, "up", 0, to);
    }
    assert!(session.position("bale").x > 2.3);
    assert_eq!(seen(&mut session), start);
}

#[test]
fn a_finger_that_rests_on_a_handle_opens_no_menu_and_still_drags() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let [grab, drop] = [60.0, 120.0].map(|reach| session.along(BALE, Vec3::X, reach));
    touch(&mut session, "down", 0, grab);
    session.run("wait 0.7");
    assert!(!session.shows("Deselect") && !session.shows("Delete"));
    touch(&mut session, "move", 0, drop);
    touch(&mut session, "up", 0, drop);
    assert!(session.position("bale").x > 2.3);

    // The next finger is free again.
    session.run("editor.undo\nset client.editor.gizmo.enabled false");
    let bale = session.pixel(BALE);
    touch(&mut session, "down", 0, bale);
    session.run("wait 0.7");
    assert!(session.shows("Deselect") && session.shows("Delete"));
}

#[test]
fn a_second_finger_neither_stops_nor_inherits_a_handles_drag() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let start = seen(&mut session);
    let [grab, midway, drop] = [60.0, 90.0, 120.0].map(|reach| session.along(BALE, Vec3::X, reach));
    session.drag(grab, drop);
    let expected = session.position("bale");
    assert!(expected.x > 2.3);

    let other = grab - Vec2::new(150.0, 60.0);
    for landing in [grab, midway] {
        session.run("editor.undo");
        touch(&mut session, "down", 0, grab);
        touch(&mut session, "move", 0, landing);
        touch(&mut session, "down", 1, other);
        touch(&mut session, "move", 1, other + Vec2::X * 30.0);
        touch(&mut session, "move", 0, drop);
        touch(&mut session, "up", 0, drop);
        touch(&mut session, "move", 1, other - Vec2::X * 50.0);
        touch(&mut session, "up", 1, other - Vec2::X * 50.0);
        assert_near(session.position("bale"), expected, 0.01);
        assert_eq!(seen(&mut session), start);
    }
}

#[test]
fn a_second_finger_on_a_panel_makes_no_pinch() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let (centre, start) = (session.view().centre(), seen(&mut session));
    touch(&mut session, "down", 0, centre);
    touch(&mut session, "down", 1, Vec2::new(60.0, 500.0));
    touch(&mut session, "move", 1, Vec2::new(120.0, 400.0));
    assert_eq!(seen(&mut session), start);
    touch(&mut session, "move", 0, centre + Vec2::X * 50.0);
    let looked = seen(&mut session);
    assert!((start.yaw - looked.yaw - 8.6).abs() < 0.01 && looked.eye == start.eye);
}

#[test]
fn the_touch_preferences_set_the_hold_and_the_reach() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let beside = session.widget("Perspective").centre() + Vec2::Y * 18.0;
    for (target, hits) in [(0, false), (44, true)] {
        session.run(&format!("set client.ui.touchTargetMin {target}"));
        touch(&mut session, "down", 0, beside);
        touch(&mut session, "up", 0, beside);
        assert_eq!(seen(&mut session).orthographic, hits);
    }

    // A finger that has rested long enough is a right click, and so no longer a tap.
    session.run("set client.ui.longPress 1.5");
    let cube = session.widget("Projection").centre();
    for (rest, orthographic) in [(1.7, true), (1.2, false)] {
        touch(&mut session, "down", 0, cube);
        session.run(&format!("wait {rest}"));
        touch(&mut session, "up", 0, cube);
        assert_eq!(seen(&mut session).orthographic, orthographic);
    }
}

#[test]
fn a_gamepad_flies_orbits_zooms_climbs_and_resets() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("editor\nset client.editor.acceleration 0\nset client.editor.easing 0");
    let first = seen(&mut session);
    let mut hold = |control: &str, value: f32| {
        session.run(&format!(
            "camera.look 0 0 100 0 0 0\ninput.pad {control} {value}\nwait 0.5\ninput.pad {control} 0"
        ));
        seen(&mut session)
    };
    assert_near(hold("leftY", 1.0).eye, Vec3::Z * 94.0, 0.01);
    assert_near(hold("leftX", -0.575).eye, Vec3::new(-3.0, 0.0, 100.0), 0.01);
    assert_near(hold("leftX", 0.1).eye, Vec3::Z * 100.0, 0.0);
    assert_near(
        hold("rightBumper", 1.0).eye,
        Vec3::new(0.0, 6.0, 100.0),
        0.01,
    );
    assert_near(hold("rightTrigger", 1.0).eye, Vec3::Z * 52.2, 0.01);
    let orbited = hold("rightX", 1.0);
    assert_near(orbited.pivot, Vec3::ZERO, 0.01);
    assert!((orbited.yaw + 60.0).abs() < 0.01);
    assert_near(hold("rightStick", 1.0).eye, first.eye, 0.01);
}

#[test]
fn a_gamepad_moves_nothing_without_the_focus_or_once_unplugged() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let start = seen(&mut session);
    session.run("input.focus off\ninput.pad leftY 1\ninput.pad rightStick 1\nwait 0.3");
    assert_eq!(seen(&mut session), start);
    session.run("input.focus on\nwait 0.3\ninput.pad unplug\nwait 0.5");
    let stopped = seen(&mut session);
    assert!(stopped.eye.distance(start.eye) > 3.0 && stopped.yaw == start.yaw);
    session.run("wait 0.3");
    assert_eq!(seen(&mut session), stopped);
}
