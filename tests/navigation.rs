//! The editor's camera, under real input.

use glam::{Vec2, Vec3};

use crate::harness::{BALE, QUAY, Scratch, Session};

/// How far ahead the origin is, for a camera on the Z axis that faces it.
fn distance_to_origin(session: &mut Session) -> f32 {
    let per_metre = session.pixel(Vec3::X).x - session.pixel(Vec3::ZERO).x;
    session.view().rect.w / 2.0 / 30_f32.to_radians().tan() / per_metre
}

fn facing_the_origin(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("camera.look 0 0 100 0 0 0");
    let centre = session.view().centre();
    session.point(centre);
    session
}

#[test]
fn keys_fly_only_while_the_right_button_is_held() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_origin(&scratch);
    session.run("set client.editor.acceleration 0\ninput.down w\nwait 1\ninput.up w");
    assert!((distance_to_origin(&mut session) - 100.0).abs() < 0.1);
    session.run("input.down right\ninput.down w\nwait 1\ninput.up right\nwait 1\ninput.up w");
    assert!(
        (distance_to_origin(&mut session) - 88.0).abs() < 0.6,
        "a second at 12 m/s, and then a dead stop"
    );
}

#[test]
fn a_flight_ramps_and_eases_alike_at_any_frame_rate() {
    let scratch = Scratch::with_map(QUAY);
    let flown = ["wait 1".to_owned(), ["wait 0.005"; 200].join("\n")].map(|second| {
        let mut session = facing_the_origin(&scratch);
        session.run(&format!(
            "input.down right\ninput.down w\n{second}\ninput.up w\n{second}"
        ));
        100.0 - distance_to_origin(&mut session)
    });
    let ramp = 12.0 * 1.1 / 2.1_f32.ln();
    assert!(
        (flown[0] - flown[1]).abs() < 0.05 && flown[0] > ramp && flown[0] < ramp + 6.0,
        "{flown:?}"
    );
}

#[test]
fn a_right_drag_turns_at_a_flat_rate_but_not_from_a_panel() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_origin(&scratch);
    let centre = session.view().centre();
    session.pull("right", Vec2::new(60.0, 700.0), centre);
    session.run("input.up right");
    assert!(session.pixel(Vec3::ZERO).distance(centre) < 0.5);

    session.pull("right", centre, centre + Vec2::X * 100.0);
    session.run("input.up right");
    let ahead =
        Vec3::Z * 100.0 + glam::Quat::from_rotation_y(-17.2_f32.to_radians()) * Vec3::NEG_Z * 10.0;
    assert!(session.pixel(ahead).distance(centre) < 0.5);
}

#[test]
fn a_panned_point_holds_its_pixel() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.panSpeed 1");
    let (from, travel) = (session.pixel(BALE), Vec2::new(130.0, -70.0));
    session.pull("middle", from, from + travel);
    session.run("input.up middle\nwait 1");
    assert!(session.pixel(BALE).distance(from + travel) < 0.5);
}

#[test]
fn the_wheel_closes_by_a_share_and_with_alt_holds_the_pointed_pixel() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = facing_the_origin(&scratch);
    session.run("input.wheel 2");
    assert!((distance_to_origin(&mut session) - 72.25).abs() < 0.1);
    let point = Vec3::new(12.0, 9.0, 0.0);
    let pixel = session.pixel(point);
    session.point(pixel);
    session.run("input.down alt\ninput.wheel 3\ninput.up alt");
    assert!(session.pixel(point).distance(pixel) < 0.5 && distance_to_origin(&mut session) < 50.0);
}

#[test]
fn f_and_a_middle_click_bring_their_subject_to_the_middle() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let (centre, post) = (session.view().centre(), Vec3::new(-3.0, 1.0, -2.0));
    let spot = Vec3::new(4.0, 0.0, 1.0);
    let pixel = session.pixel(spot);
    session.point(pixel);
    session.run("input.down middle\ninput.up middle\nwait 1");
    assert!(session.pixel(spot).distance(centre) < 1.0);
    session.run("editor.select post\ninput.key f\nwait 1");
    assert!(session.pixel(post).distance(centre) < 1.0);
}
