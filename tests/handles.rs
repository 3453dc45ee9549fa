//! What holds of every drag of a manipulator, whatever the camera and the pose.

use dh_geometry::{Aabb, Pose};
use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};

use crate::harness::{BALE, QUAY, Scratch, Session, assert_near, imported_shed};

fn spread(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach))
}

fn words(vector: Vec3) -> String {
    format!("{} {} {}", vector.x, vector.y, vector.z)
}

fn pose(session: &mut Session, object: &str) -> Pose {
    session.ask(&format!("scene.get {object}"))
}

fn bounds(session: &mut Session, object: &str) -> Aabb {
    session.field(object, "bounds")
}

/// Whether a drag's readout is up.
fn is_dragging(session: &mut Session) -> bool {
    let is_readout = |label: &str| ["0 m", "0°", "1×"].contains(&label);
    (session.widgets().iter()).any(|widget| is_readout(&widget.label))
}

/// Puts the bale in a random pose before a random camera, and gives its pivot's pixel.
fn shuffle(session: &mut Session, rng: &mut Rng, reach: f32) -> Vec2 {
    let place = spread(rng, reach);
    let (turn, scale) = (spread(rng, 180.0), spread(rng, 3.0));
    let eye = place + spread(rng, 1.0).normalize() * (3.0 + rng.f32() * 30.0);
    let [place_words, turn, scale, eye] = [place, turn, scale, eye].map(words);
    session.run(&format!(
        "scene.transform bale {place_words} {turn} {scale}\neditor.select bale\ncamera.look {eye} {place_words}"
    ));
    session.pixel(place)
}

#[test]
fn a_grab_never_jumps_even_ten_kilometres_out() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let mut rng = Rng::with_seed(20);
    let mut grabs = [0; 3];
    for round in 0..60 {
        let pivot = shuffle(&mut session, &mut rng, [5.0, 10_000.0][round % 2]);
        let (key, snap) = (round % 3 + 1, rng.bool());
        session.run(&format!("input.key {key}\nset client.editor.snap {snap}"));
        if rng.bool() {
            session.run("input.key x");
        }
        let before = ["bale", "lid"].map(|id| pose(&mut session, id));
        let reach = if key == 2 {
            70.0 + rng.f32() * 40.0
        } else {
            rng.f32() * 50.0
        };
        session.point(pivot + Vec2::from_angle(rng.f32() * 6.3) * reach);
        session.run("input.down left\nwait 0.02");
        grabs[key - 1] += usize::from(is_dragging(&mut session));
        session.run("input.up left");
        assert_eq!(
            ["bale", "lid"].map(|id| pose(&mut session, id)),
            before,
            "round {round}"
        );
    }
    assert!(grabs.iter().all(|count| *count >= 5), "{grabs:?}");
}

#[test]
fn scaling_up_and_back_in_one_drag_returns_exactly() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("input.key 3");
    let mut rng = Rng::with_seed(21);
    for _ in 0..8 {
        let pivot = shuffle(&mut session, &mut rng, 20.0).round();
        let before = ["bale", "lid"].map(|id| pose(&mut session, id));
        session.pull("left", pivot, pivot + Vec2::new(64.0, -64.0));
        assert_near(
            pose(&mut session, "bale").scale,
            before[0].scale * 2.0,
            0.03,
        );
        for _ in 0..3 {
            session.point(pivot + spread(&mut rng, 200.0).truncate().round());
        }
        session.point(pivot);
        session.run("input.up left");
        assert_eq!(["bale", "lid"].map(|id| pose(&mut session, id)), before);
    }
}

#[test]
fn any_rotation_survives_its_euler_angles() {
    let mut rng = Rng::with_seed(22);
    for round in 0..2000 {
        let mut rotation = spread(&mut rng, 720.0);
        if round % 4 == 0 {
            rotation.y = [90.0, -90.0][round / 4 % 2];
        }
        let turn = Pose {
            rotation,
            ..Pose::IDENTITY
        }
        .quat();
        let rotation = Pose::euler_of(turn, spread(&mut rng, 720.0));
        let back = Pose {
            rotation,
            ..Pose::IDENTITY
        }
        .quat();
        assert_near(back * Vec3::X, turn * Vec3::X, 1e-3);
        assert_near(back * Vec3::Y, turn * Vec3::Y, 1e-3);
    }
}

#[test]
fn a_turn_keeps_an_uneven_mirrored_or_zero_scale_in_the_drag_and_after_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("input.key 2\nscene.transform lid 2 1.05 -1 10 20 30 3 0 0.5");
    let mut rng = Rng::with_seed(23);
    for _ in 0..8 {
        let on_view_ring = shuffle(&mut session, &mut rng, 5.0) + Vec2::X * 104.0;
        let before = ["bale", "lid"].map(|id| pose(&mut session, id));
        session.pull("left", on_view_ring, on_view_ring - Vec2::Y * 120.0);
        for line in ["wait 0.02", "input.up left"] {
            session.run(line);
            let after = ["bale", "lid"].map(|id| pose(&mut session, id));
            let turn = after[0].quat() * before[0].quat().inverse();
            assert!((turn.angle_between(Quat::IDENTITY).to_degrees() - 40.0).abs() < 0.3);
            assert_near(
                after[1].quat() * Vec3::ONE,
                turn * before[1].quat() * Vec3::ONE,
                1e-3,
            );
            let arm = before[1].position - before[0].position;
            assert_near(after[1].position - after[0].position, turn * arm, 2e-3);
            assert_eq!(after.map(|pose| pose.scale), before.map(|pose| pose.scale));
        }
    }
}

#[test]
fn a_part_of_a_scaled_model_follows_the_pointer_one_to_one_and_turns_without_growing() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    let wall = "world/shed/wall";
    session.run(&format!(
        "scene.transform world 0 0 0 0 0 0 4 2 0.5\neditor.select {wall}\ncamera.look 0 2 12 0 2 0"
    ));
    let before = bounds(&mut session, wall);
    let [from, to] = [1.2, 3.2].map(|x| session.pixel(Vec3::new(x, 2.0, 0.0)));
    session.drag(from, to);
    assert_near(
        bounds(&mut session, wall).min,
        before.min + Vec3::X * 2.0,
        0.011,
    );

    session.run("input.key ctrl+z\ninput.key 2");
    let on_ring = session.pixel(Vec3::Y * 2.0) + Vec2::splat(63.6);
    session.drag(on_ring, on_ring + Vec2::splat(63.6) * Vec2::new(1.0, -1.0));
    let turned = pose(&mut session, wall);
    assert_near(turned.rotation, Vec3::Z * 30.0, 0.3);
    assert_eq!(turned.scale, Vec3::ONE);
}

#[test]
fn a_mirrored_object_has_handles_that_go_the_way_they_point() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\ncamera.look 8 4 5 2 0.5 -1\ninput.key x");
    for (mirrored, axis) in [(0, 0), (1, 1), (1, 0), (2, 2)] {
        let (mut scale, along) = (Vec3::ONE, Vec3::AXES[axis]);
        scale[mirrored] = -1.0;
        let reset = format!("scene.transform bale 2 0.5 -1 0 0 0 {}", words(scale));
        let [from, to] = [58.0, 120.0].map(|reach| session.along(BALE, along, reach));
        session.run(&format!("{reset}\ninput.key 1"));
        session.drag(from, to);
        assert!(
            (session.position("bale") - BALE).dot(along) > 0.3,
            "{scale} {along}"
        );
        session.run(&format!("{reset}\ninput.key 3"));
        session.drag(from, to);
        let grown = pose(&mut session, "bale");
        assert!((grown.scale / scale).dot(along) > 1.3, "{scale} {along}");
        assert_eq!(grown.rotation, Vec3::ZERO);
    }
}

#[test]
fn a_square_scales_two_axes_and_leaves_a_zero_alone() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.transform bale 2 0.5 -1 0 0 0 1 2 0\neditor.select bale");
    session.run("camera.look 2 0.5 8 2 0.5 -1\ninput.key r\nset client.editor.snap true");
    let square = session.pixel(BALE) + Vec2::new(26.0, -26.0);
    session.pull("left", square, square + Vec2::new(34.0, -34.0));
    assert!(session.shows("1.5×"));
    session.run("input.up left");
    assert_eq!(pose(&mut session, "bale").scale, Vec3::new(1.5, 3.0, 0.0));
}

#[test]
fn z_turns_a_group_about_its_centre_and_not_the_active_pivot() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.transform post -2 1 -1\neditor.select post bale\ninput.key e");
    session.run("set client.editor.snap true\nset client.editor.rotateGain 180");
    let centre = Vec3::new(0.125, 1.0, -1.0);
    for (pivot, name) in [(BALE, "Pivot"), (centre, "Center")] {
        assert!(session.shows(name));
        session.run(&format!(
            "camera.look {} {}",
            words(pivot + Vec3::Y * 12.0),
            words(pivot)
        ));
        let on_ring = session.pixel(pivot) + Vec2::splat(63.6);
        session.drag(on_ring, on_ring + Vec2::new(63.6, -63.6));
        assert_near(
            session.position("post"),
            Vec3::new(pivot.x * 2.0 + 2.0, 1.0, -1.0),
            1e-3,
        );
        session.run("input.key ctrl+z\ninput.key z");
    }
}

#[test]
fn a_slow_turn_loses_nothing_to_a_step_that_the_popup_has_set() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\ncamera.look 2 10 -1 2 0.5 -1");
    session.run("ui.click \"0.5 m\"\nui.click \"Snap steps\"\nui.click \"Rotate step\"");
    session.run(
        "input.key ctrl+a\ninput.text 10\ninput.key enter\nui.click \"Snap steps\"\ninput.key 2",
    );
    assert!(session.shows("10°"));
    let on_ring = session.pixel(BALE) + Vec2::splat(63.6);
    session.pull("left", on_ring, on_ring);
    for step in 1..=24 {
        session.point(on_ring + Vec2::new(2.0, -2.0) * step as f32);
    }
    assert_eq!(pose(&mut session, "bale").rotation, Vec3::Y * 20.0);
    session.run("input.down ctrl\ninput.key 1\ninput.up left");
    assert_near(pose(&mut session, "bale").rotation, Vec3::Y * 22.6, 0.15);
}

#[test]
fn v_lands_the_nearest_corner_on_another_objects_corner() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\ninput.key e");
    let (corner, target) = (Vec3::new(2.5, 0.0, -0.5), Vec3::new(-2.75, 2.0, -1.75));
    let [from, to] = [corner, target].map(|point| session.pixel(point) + Vec2::new(-5.0, 4.0));
    session.run("input.down v");
    session.pull("left", from, to);
    assert!(session.shows("on a vertex"));
    session.run("input.up v\ninput.up left");
    assert_near(session.position("bale"), BALE + target - corner, 1e-5);
    session.run("input.key ctrl+z");
    assert!(session.pending().is_empty());
}

#[test]
fn v_finds_the_vertices_of_models() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    let sign = "world/shed/wall/sign";
    session.run(&format!(
        "editor.select {sign}\ncamera.look 1 2 6 0 2 0\ninput.down v"
    ));
    let corners = [Vec3::new(-0.3, 2.7, 0.0), Vec3::new(1.0, 0.0, 0.0)];
    let [from, to] = corners.map(|point| session.pixel(point) + Vec2::splat(6.0));
    session.drag(from, to);
    assert_near(bounds(&mut session, sign).min, corners[1], 1e-4);
}

#[test]
fn the_middle_square_rests_the_selection_on_what_the_pointer_meets_and_never_on_itself() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let pivot = session.pixel(BALE);
    session.pull("left", pivot, pivot + Vec2::X * 5.0);
    assert_near(session.position("bale"), BALE, 0.12);
    for step in 1..6 {
        let pointer = pivot + Vec2::new(12.0, 7.0) * step as f32;
        session.point(pointer);
        let place = session.position("bale");
        assert_eq!(place.y, 0.5);
        assert!(session.pixel(place).distance(pointer) < 1.0);
    }
    session.run("input.key escape\ninput.up left");

    // By an arrow with Ctrl+Shift, a tilted bale comes to stand on its edge on the post.
    session.run("scene.transform bale 2 0.5 -1 0 0 45\ninput.down ctrl\ninput.down shift");
    let top = Vec3::new(-3.0, 2.0, -2.0);
    let (from, to) = (session.along(BALE, Vec3::X, 60.0), session.pixel(top));
    session.drag(from, to);
    assert_near(
        session.position("bale"),
        top + Vec3::Y * 0.5_f32.sqrt(),
        0.011,
    );
    assert_near(
        bounds(&mut session, "bale").min * Vec3::Y,
        Vec3::Y * 2.0,
        1e-3,
    );
}

#[test]
fn an_arrow_that_points_at_the_eye_is_not_offered_and_a_grazing_ray_holds_still() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\nset client.editor.gizmo.sizePx 400");
    session.run("camera.look 3.2 0.5 8 2 0.5 -1");
    let on_arrow = session.along(BALE, Vec3::Z, 75.0);
    for (cull, offered) in [(10, false), (0, true)] {
        session.run(&format!(
            "editor.select bale\nset client.editor.gizmo.cullDegrees {cull}"
        ));
        session.pull("left", on_arrow, on_arrow);
        assert_eq!(is_dragging(&mut session), offered);
        session.run("input.up left");
    }
    let vanishing = session.pixel(BALE - Vec3::Z * 1e5);
    session.point(on_arrow);
    session.run("input.down left");
    session.point(vanishing - Vec2::X);
    assert_eq!(session.position("bale"), BALE);
}

#[test]
fn lost_focus_a_change_to_the_map_or_a_lost_pane_cancels_a_drag() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let [from, to] = [60.0, 200.0].map(|reach| session.along(BALE, Vec3::X, reach));
    for ending in [
        "input.focus off\ninput.focus on",
        "scene.transform lid 0 5 0",
        "set client.editor.layout \"gameView+hierarchy+inspector!1\"",
    ] {
        session.pull("left", from, to);
        assert!(session.position("bale").x > 2.5);
        session.run(&format!("{ending}\ninput.up left"));
        assert_eq!(session.position("bale"), BALE, "{ending}");
    }
}
