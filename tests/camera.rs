//! The camera's properties over seeded views, and what must not happen to it.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use crate::harness::{BALE, QUAY, Scratch, Session, assert_near};

/// What `camera.get` prints.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub(crate) struct Seen {
    pub eye: Vec3,
    pub pivot: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
    pub orthographic: bool,
}

pub(crate) fn seen(session: &mut Session) -> Seen {
    session.ask("camera.get")
}

fn spread(random: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach))
}

/// Stands the camera anywhere, in either projection, and gives a point at the pivot's depth.
fn stand_anywhere(session: &mut Session, random: &mut Rng) -> Vec3 {
    let (pivot, back) = (spread(random, 50.0), spread(random, 1.0).normalize());
    let distance = 2.0 + random.f32() * 80.0;
    let eye = pivot + back * distance;
    session.run(&format!(
        "camera.look {} {} {} {} {} {}",
        eye.x, eye.y, eye.z, pivot.x, pivot.y, pivot.z
    ));
    if random.bool() {
        session.run("camera.view orthographic");
    }
    pivot + spread(random, 0.12 * distance).reject_from(back)
}

#[test]
fn any_panned_or_zoomed_point_holds_its_pixel() {
    let scratch = Scratch::with_map(QUAY);
    let (mut session, mut random) = (scratch.edit(), Rng::with_seed(5));
    session.run("set client.editor.panSpeed 1");
    for _ in 0..24 {
        let point = stand_anywhere(&mut session, &mut random);
        let from = session.pixel(point);
        let to = from + spread(&mut random, 1.0).truncate().normalize() * 70.0;
        session.pull("middle", from, to);
        session.run("input.up middle");
        assert!(session.pixel(point).distance(to) < 0.1);

        let (before, notches) = (seen(&mut session), random.i32(-6..=6));
        session.run(&format!(
            "input.down alt\ninput.wheel {notches}\ninput.up alt"
        ));
        assert!(session.pixel(point).distance(to) < 0.1);
        let closed = seen(&mut session).distance / before.distance;
        assert!((closed - 0.85_f32.powi(notches)).abs() < 1e-3);
    }
}

#[test]
fn any_orbit_keeps_the_pivot_and_selects_nothing() {
    let scratch = Scratch::with_map(QUAY);
    let (mut session, mut random) = (scratch.edit(), Rng::with_seed(6));
    let centre = session.view().centre();
    session.run("input.down alt");
    session.click(centre);
    for _ in 0..24 {
        stand_anywhere(&mut session, &mut random);
        let before = seen(&mut session);
        let travel = spread(&mut random, 1.0).truncate().normalize() * 300.0;
        session.drag(centre, centre + travel);
        let after = seen(&mut session);
        assert_near(after.pivot, before.pivot, 1e-3);
        assert_eq!(
            (after.distance, after.orthographic),
            (before.distance, before.orthographic)
        );
        let pitch = (before.pitch - travel.y * 0.172).clamp(-90.0, 90.0);
        assert!((after.yaw - before.yaw + travel.x * 0.172).abs() < 0.01);
        assert!((after.pitch - pitch).abs() < 0.01);
    }
    assert!(session.selection().is_empty());
}

#[test]
fn no_frame_rate_changes_a_flight_or_a_glide() {
    let scratch = Scratch::with_map(QUAY);
    let (mut session, mut random) = (scratch.edit(), Rng::with_seed(7));
    let centre = session.view().centre();
    session.point(centre);
    session.run("editor.select post");
    for _ in 0..8 {
        let key = random.choice(["w", "a", "s", "d", "q", "e"]).unwrap();
        let (ramp, ease) = (random.f32() * 10.0, random.f32());
        session.run(&format!(
            "set client.editor.acceleration {ramp}\nset client.editor.easing {ease}"
        ));
        let [slow, quick] = [1, random.usize(2..20)].map(|frames| {
            let fifth = vec![format!("stall {}", 0.2 / frames as f64); frames].join("\n");
            let held = [fifth.as_str(); 8].join("\n");
            session.run(&format!(
                "camera.look 4 4 7 2 0.5 -1\ninput.down right\ninput.down {key}\n{held}\n\
                 input.up {key}\n{fifth}\ninput.up right"
            ));
            let flown = seen(&mut session).eye;
            session.run(&format!("input.key f\n{fifth}"));
            (flown, seen(&mut session).eye)
        });
        assert!(slow.0.length() > 10.0 && slow.0.distance(slow.1) > 5.0);
        assert_near(slow.0, quick.0, 0.01);
        assert_near(slow.1, quick.1, 0.01);
    }
}

#[test]
fn the_lowest_sensitivity_turns_by_every_pixel_even_past_the_edge() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let centre = session.view().centre();
    session.run("set client.editor.lookSensitivity 0.01");
    session.point(centre);
    session.run("input.down right");
    let start = seen(&mut session).yaw;
    for pixels in (1..20).chain(3000..3020) {
        session.point(centre + Vec2::X * pixels as f32);
        let turned = start - seen(&mut session).yaw;
        assert!((turned - 0.01 * pixels as f32).abs() < 1e-3, "{pixels}");
    }
}

#[test]
fn a_frame_that_takes_a_second_makes_no_leap() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let centre = session.view().centre();
    let before = seen(&mut session);
    session.pull("right", centre, centre + Vec2::X * 50.0);
    session.run("stall 1");
    session.point(centre + Vec2::X * 100.0);
    let after = seen(&mut session);
    assert!((before.yaw - after.yaw - 17.2).abs() < 0.01 && after.eye == before.eye);

    session.run("set client.editor.acceleration 0\ninput.down w\nstall 1");
    let flown = seen(&mut session).eye.distance(before.eye);
    assert!(flown > 0.0 && flown < 3.3, "{flown} m");
}

#[test]
fn a_gesture_that_ends_where_it_began_is_no_click() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let bale = session.pixel(BALE);
    let has_menu = |session: &mut Session| session.widgets().iter().any(|it| it.role == "menu");
    for button in ["right", "middle"] {
        session.pull(button, bale, bale + Vec2::X * 80.0);
        session.run("wait 3");
        session.point(bale);
        session.run(&format!("input.up {button}\nwait 0.1"));
        assert!(!has_menu(&mut session) && session.selection().is_empty());
    }
    session.run("input.down right\ninput.down w\ninput.up w\ninput.up right\nwait 0.1");
    assert!(!has_menu(&mut session), "flying by the keys alone");
}

#[test]
fn focus_lost_in_flight_leaves_no_key_or_button_stuck() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let centre = session.view().centre();
    session.point(centre);
    let start = seen(&mut session);
    session.run("input.down right\ninput.down w\nwait 0.3\ninput.focus off");
    let stopped = seen(&mut session);
    assert!(stopped.eye.distance(start.eye) > 3.0);
    session.run("wait 0.3\ninput.focus on");
    session.point(centre + 40.0);
    session.run("input.down right\nwait 0.3\ninput.up right");
    assert_eq!(seen(&mut session), stopped);
}

#[test]
fn the_first_button_wins_and_the_wheel_trims_a_flight() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let centre = session.view().centre();
    let start = seen(&mut session);
    session.point(centre);
    session.run("input.down middle");
    session.pull("right", centre, centre + 60.0);
    session.run("input.up middle");
    session.point(centre + 120.0);
    session.run("input.up right");
    let panned = seen(&mut session);
    assert!(panned.yaw == start.yaw && panned.eye != start.eye);

    session.run("set client.editor.acceleration 0\ninput.down right\ninput.wheel 500");
    assert_eq!(session.widget("Fly speed").value, "10.00x");
    session.run("input.down e\ninput.up right\ninput.up e\nwait 2");
    let risen = seen(&mut session).eye - panned.eye;
    assert_near(risen, Vec3::Y * 120.0 * 2.0 / 60.0, 1e-3);
    assert!(!session.shows("Fly speed"));
}

#[test]
fn a_middle_click_goes_through_what_is_hidden() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let bale = session.pixel(BALE);
    session.point(bale);
    session.run("editor.select bale\ninput.key h\ninput.down middle\ninput.up middle\nwait 0.6");
    assert!(seen(&mut session).pivot.y.abs() < 1e-3, "on the ground");
}

#[test]
fn an_object_at_the_end_of_the_numbers_leaves_the_camera_finite() {
    let map = QUAY.replace("[0, 0, 6]", "[0, 3.4e38, 0]");
    let scratch = Scratch::with_map(&map.replace("[-1, 3, -1]", "[0, -3.4e38, 0]"));
    let mut session = scratch.edit();
    for lines in [
        "editor.select start\ninput.key f",
        "editor.select start lamp\ninput.key f",
        "camera.look 3e38 0 0 -3e38 0 0",
    ] {
        let centre = session.view().centre();
        session.point(centre);
        session.run(&format!("camera.look 4 4 7 0 0 0\n{lines}\nwait 1"));
        let eye = seen(&mut session).eye;
        assert!(eye.length() > 1e4 && eye.length() < 2e7, "{lines}: {eye}");
    }
}

#[test]
fn a_terrain_whose_box_overflows_is_drawn_in_every_view() {
    let map = QUAY.replace(
        r#""dh.light", "intensity": 20"#,
        r#""dh.terrain", "size": 32, "resolution": 33"#,
    );
    for pose in [
        r#"[0, 0, 0], "scale": [1, 1, 3.4e38]"#,
        r#"[0, 3e38, 0], "rotation": [0, 30, 0], "scale": [3e38, 3e38, -3e38]"#,
    ] {
        let scratch = Scratch::with_map(&map.replace("[-1, 3, -1]", pose));
        let mut session = scratch.edit_with(&["--size", "480x320"]);
        for view in ["right", "top", "perspective"] {
            session.run(&format!("camera.view {view}\ncapture {view}.png"));
            assert!(seen(&mut session).eye.is_finite(), "{pose} from {view}");
        }
    }
}
