//! Picking and the three manipulators, under real pointer events.

use glam::{Vec2, Vec3};

use crate::harness::{BALE, QUAY, Scratch, Session, assert_near};

fn holding_the_bale(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("editor.select bale");
    session
}

#[test]
fn a_click_selects_a_modifier_toggles_and_the_sky_clears() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("camera.look 0 2 9 0 2 0");
    let [bale, post, lamp, sky] = [
        BALE,
        Vec3::new(-3.0, 1.0, -2.0),
        Vec3::new(-1.0, 3.0, -1.0),
        Vec3::new(3.0, 6.0, -1.0),
    ]
    .map(|point| session.pixel(point));
    session.click(bale);
    session.run("input.down ctrl");
    [post, lamp, sky, post]
        .into_iter()
        .for_each(|pixel| session.click(pixel));
    session.run("input.up ctrl");
    assert_eq!(session.selection(), ["bale", "lamp"]);
    session.click(sky);
    assert!(session.selection().is_empty());
}

#[test]
fn clicking_again_reaches_what_is_behind() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.gizmo.enabled false");
    let pixel = session.pixel(BALE);
    for want in ["bale", "ground", "bale"] {
        session.click(pixel);
        assert_eq!(session.selection(), [want]);
    }
}

#[test]
fn an_arrow_moves_one_axis_under_the_pointer_at_any_interface_scale() {
    for (scale, axis) in [(1.0, Vec3::X), (2.0, Vec3::Y), (1.5, Vec3::Z)] {
        let scratch = Scratch::with_map(QUAY);
        let mut session = scratch.edit_with(&["--scale", &scale.to_string()]);
        session.run("camera.look 8 4 5 2 0.5 -1\neditor.select bale");
        let (held, dropped) = (0..200)
            .map(|step| BALE + axis * step as f32 * 0.02)
            .map(|point| (point, point + axis * 0.75))
            .find(|(point, _)| session.pixel(*point).distance(session.pixel(BALE)) > 52.0 * scale)
            .unwrap();
        let (from, to) = (session.pixel(held), session.pixel(dropped));
        session.drag(from, to);
        let moved = session.position("bale");
        assert_near(moved, BALE + axis * 0.75, 0.011);
        assert_eq!(moved * (Vec3::ONE - axis), BALE * (Vec3::ONE - axis));
        assert_near(session.position("lid") - moved, Vec3::Y * 0.55, 1e-4);
        assert_eq!(session.selection(), ["bale"]);

        session.run("input.key ctrl+z");
        assert!(
            session.pending().is_empty(),
            "the drag and its subtree are one act"
        );
    }
}

#[test]
fn a_grab_that_does_not_move_changes_nothing_in_any_mode() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = holding_the_bale(&scratch);
    let pivot = session.pixel(BALE);
    for key in ["w", "e", "r"] {
        for step in 0..24 {
            session.run(&format!("editor.select bale\ninput.key {key}"));
            session.click(pivot + Vec2::from_angle(step as f32 * 0.7) * (step * 4) as f32);
        }
    }
    assert!(session.pending().is_empty());
}

#[test]
fn escape_f2_and_a_deletion_each_end_a_drag_with_nothing_half_made() {
    let scratch = Scratch::with_map(QUAY);
    for ending in ["input.key escape", "input.key f2", "scene.delete lid"] {
        let mut session = holding_the_bale(&scratch);
        let (from, to) = (
            session.along(BALE, Vec3::X, 60.0),
            session.along(BALE, Vec3::X, 200.0),
        );
        session.pull("left", from, to);
        assert!(session.position("bale").x > 2.5 && session.pending().is_empty());
        session.run(&format!("{ending}\ninput.up left"));
        assert_eq!(
            (session.position("bale"), session.selection()),
            (BALE, vec!["bale".to_owned()]),
            "{ending}"
        );
    }
}

#[test]
fn ctrl_snaps_a_move_to_the_grid() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = holding_the_bale(&scratch);
    session.run("scene.transform bale 2.13 0.5 -1");
    let pivot = session.position("bale");
    let (from, to) = (
        session.along(pivot, Vec3::X, 60.0),
        session.along(pivot, Vec3::X, 170.0),
    );
    session.pull("left", from, to);
    session.run("input.down ctrl\ninput.up left\ninput.up ctrl");
    let x = session.position("bale").x;
    assert!(x > 2.5 && x % 0.5 == 0.0, "{x}");
}

#[test]
fn a_ring_turns_by_pointer_travel_and_counts_past_a_half_turn() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = holding_the_bale(&scratch);
    session.run("camera.look 2 10 -1 2 0.5 -1\ninput.key e");
    let on_ring = session.pixel(BALE) + Vec2::splat(90.0 * std::f32::consts::FRAC_1_SQRT_2);
    session.drag(on_ring, on_ring + Vec2::new(1.0, -1.0).normalize() * 180.0);
    assert_near(session.field("bale", "rotation"), Vec3::Y * 60.0, 0.5);
    assert_near(session.field("bale", "scale"), Vec3::ONE, 0.0);

    session.run("input.key ctrl+z\nset client.editor.rotateGain 200");
    session.pull(
        "left",
        on_ring,
        on_ring + Vec2::new(1.0, -1.0).normalize() * 90.0,
    );
    session.run("input.up left");
    assert_near(session.field("bale", "rotation"), Vec3::Y * 200.0, 1.0);
}

#[test]
fn a_box_scales_its_own_axis_and_comes_back_within_one_drag() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = holding_the_bale(&scratch);
    session.run("camera.look 2 0.5 8 2 0.5 -1\ninput.key r");
    let head = session.pixel(BALE) - Vec2::Y * 90.0;
    session.pull("left", head, head - Vec2::Y * 90.0);
    assert_near(
        session.field("bale", "scale"),
        Vec3::new(1.0, 2.0, 1.0),
        0.01,
    );
    assert_near(session.position("lid"), Vec3::new(2.0, 1.6, -1.0), 0.01);
    session.point(head + Vec2::Y * 300.0);
    assert_eq!(session.field::<Vec3>("bale", "scale").y, 0.01);
    session.point(head);
    session.run("input.up left");
    assert!(session.pending().is_empty());
}

#[test]
fn local_space_moves_along_the_objects_own_axis() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = holding_the_bale(&scratch);
    session.run("scene.transform bale 2 0.5 -1 0 0 45\ninput.key x");
    let axis = Vec3::new(1.0, 1.0, 0.0);
    let (from, to) = (
        session.along(BALE, axis, 60.0),
        session.along(BALE, axis, 160.0),
    );
    session.drag(from, to);
    let offset = session.position("bale") - BALE;
    assert!(offset.x > 0.3);
    assert_near(offset, axis * offset.x, 1e-3);
}

#[test]
fn view_only_drops_the_selection_and_picks_nothing() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = holding_the_bale(&scratch);
    session.run("ui.click \"View only\"");
    let pixel = session.pixel(BALE);
    session.click(pixel);
    assert!(session.selection().is_empty());
}

#[test]
fn with_the_pivot_out_of_sight_the_arrows_stand_where_the_click_was() {
    let cellar =
        r#"{ "$type": "boxBrush", "id": "cellar", "position": [0, -3, 0], "size": [30, 1, 30] },"#;
    let scratch = Scratch::with_map(&QUAY.replace("// The one that gets moved.", cellar));
    let mut session = scratch.edit();
    let spot = Vec3::new(10.2, 0.0, 10.0);
    session.run("camera.look 10 5 7 10.2 0 10");
    let pixel = session.pixel(spot);
    for taken in ["ground", "cellar", "ground"] {
        session.click(pixel);
        assert_eq!(session.selection(), [taken]);
    }
    let [from, to] = [60.0, 220.0].map(|reach| session.along(spot, Vec3::X, reach));
    session.pull("left", from, to);
    session.run("input.down ctrl\ninput.up left\ninput.up ctrl");
    let moved = session.position("ground");
    assert!(moved.x > 0.0 && moved.x % 0.5 == 0.0, "{moved}");
    assert_eq!((moved.y, moved.z), (-0.5, 0.0));
}

#[test]
fn what_play_has_moved_is_grabbed_where_it_stands() {
    let moving = r#"{ "$type": "boxBrush", "id": "crate", "position": [0, 4, 2], "size": [1, 1, 1], "components": [{ "$type": "dh.physicsProp" }] },
    { "$type": "boxBrush", "id": "gate", "position": [4, 1, 2], "size": [1, 1, 1], "components": [{ "$type": "dh.mover" }] },
    { "$type": "object", "id": "arm", "position": [-2, 2, 3], "components": [{ "$type": "dh.mover", "motion": "rotate", "angle": 90 }] },
    { "$type": "boxBrush", "id": "hook", "parent": "arm", "position": [-4, 2, 3], "size": [1, 1, 1] },
    { "$type": "folder""#;
    let scratch = Scratch::with_map(&QUAY.replace(r#"{ "$type": "folder""#, moving));
    let mut session = scratch.play();
    session.run("logic.call gate mover.open\nlogic.call arm mover.open\nwait 4\neditor\ncamera.look 3 5 12 2 1 2");
    let middle = |session: &mut Session, id: &str| {
        let bounds: std::collections::BTreeMap<String, Vec3> = session.field(id, "bounds");
        (bounds["min"] + bounds["max"]) / 2.0
    };
    for (id, stated) in [
        ("crate", Vec3::new(0.0, 4.0, 2.0)),
        ("gate", Vec3::new(4.0, 1.0, 2.0)),
        ("hook", Vec3::new(-4.0, 2.0, 3.0)),
    ] {
        session.run(&format!("editor.select {id}"));
        let stands = middle(&mut session, id);
        assert!(stands.distance(stated) > 0.9, "{id} stands at {stands}");
        let [from, to] = [60.0, 120.0].map(|reach| session.along(stands, Vec3::X, reach));
        session.click(from);
        session.pull("left", from, to);
        session.run("input.key escape\ninput.up left");
        assert_eq!(session.position(id), stated);
        assert_near(middle(&mut session, id), stands, 1e-3);

        session.pull("left", from, to);
        let held = middle(&mut session, id);
        assert!(held.x > stands.x + 0.3, "{id} is held at {held}");
        assert_near(held.with_x(stands.x), stands, 0.02);
        session.run("input.up left\nwait 0.1");
        assert_near(middle(&mut session, id), held, 0.02);
        let written = match id {
            "crate" => held,
            "gate" => stated + held - stands,
            _ => stated + Vec3::Z * (held.x - stands.x),
        };
        assert_near(session.position(id), written, 0.02);
    }
}
