//! Where the viewport's parts meet: the camera, picking, markers, hiding, the handles and Add.

use glam::{Vec2, Vec3};

use crate::camera::seen;
use crate::frames::Stepped;
use crate::harness::{BALE, QUAY, Scratch, Session, assert_near};

const LAMP: Vec3 = Vec3::new(-1.0, 3.0, -1.0);

fn click_with(session: &mut Session, button: &str, point: Vec3) {
    let pixel = session.pixel(point);
    session.point(pixel);
    session.run(&format!("input.down {button}\ninput.up {button}"));
}

fn newest(session: &mut Session) -> Vec3 {
    let id = session.selection().remove(0);
    session.position(&id)
}

#[test]
fn the_bar_adds_at_the_pivot_of_a_side_view() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    for side in ["top", "front", "left"] {
        session.run(&format!(
            "camera.view {side}\nui.click Add\nui.click Camera"
        ));
        assert_eq!(newest(&mut session), BALE, "{side}");
    }
}

#[test]
fn the_menu_adds_at_the_pivots_depth_where_a_side_view_shows_nothing() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("camera.view front\nwait 0.02");
    let open_air = Vec3::new(4.0, 1.5, BALE.z);
    click_with(&mut session, "right", open_air);
    for row in ["Add", "Camera"] {
        let row = session.widget(row).centre();
        session.click(row);
    }
    assert_near(newest(&mut session), open_air, 0.02);
}

#[test]
fn the_middle_square_keeps_the_depth_in_a_side_view_unless_asked_to_slide() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select lamp\ncamera.view top\nwait 0.02");
    let goal = LAMP + Vec3::new(1.0, 0.0, 2.0);
    let [from, to] = [LAMP, goal].map(|point| session.pixel(point));
    session.pull("left", from, to);
    assert_near(session.position("lamp"), goal, 0.011);
    session.run("input.down ctrl\ninput.down shift\ninput.up left");
    assert_near(session.position("lamp"), goal.with_y(0.0), 0.011);
}

#[test]
fn triangles_with_no_area_hinder_no_click_rectangle_or_slide() {
    let scratch = Scratch::empty();
    let corners = "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nv 0 1 0\nv 1 1 0\nv 2 1 0\n";
    let faces = "f 5 5 5\nf 5 6 7\nf 5 5 6\nf 1 2 3 4\n";
    scratch.write("floor.obj", format!("{corners}o floor\n{faces}"));
    let done = scratch.command(&["import", "floor.obj", "--into", "port", "--name", "quay"]);
    assert_eq!(done.status, 0, "{done:?}");
    let mut session = scratch.edit();
    session.run("camera.look 1 6 3 1 1 0");
    let on_slivers = session.pixel(Vec3::new(1.0, 1.0, 0.0));
    session.click(on_slivers);
    let floor = session.selection();
    assert_eq!(floor.len(), 1);
    session.run("editor.select");
    session.drag(on_slivers - 30.0, on_slivers + 30.0);
    assert_eq!(session.selection(), floor);

    session.run("ui.click Add\nui.click Camera");
    let pivot = newest(&mut session);
    let pivot = session.pixel(pivot);
    session.drag(pivot, on_slivers + Vec2::X * 20.0);
    assert!(newest(&mut session).y.abs() < 1e-3);
}

#[test]
fn view_only_opens_no_menu() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    for (key, opens) in [("t", false), ("w", true)] {
        session.run(&format!("input.key {key}"));
        click_with(&mut session, "right", BALE);
        assert_eq!(session.shows("Select"), opens);
    }
}

#[test]
fn the_clean_view_picks_no_marker() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    for shown in [false, true] {
        session.run("input.key g");
        let lamp = session.pixel(LAMP);
        session.drag(lamp - 9.0, lamp + 9.0);
        assert_eq!(session.selection() == ["lamp"], shown);
        session.run("editor.select");
        session.click(lamp);
        assert_eq!(session.selection() == ["lamp"], shown);
    }
}

#[test]
fn a_middle_click_recentres_on_a_marker_and_on_what_is_locked() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("scene.lock ground");
    for point in [LAMP, Vec3::new(0.0, 0.0, -3.0)] {
        click_with(&mut session, "middle", point);
        session.run("wait 0.6");
        assert_near(seen(&mut session).pivot, point, 0.26);
    }
}

#[test]
fn f_frames_the_whole_body_of_a_spawn_point() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select start\ninput.key f\nwait 0.6");
    assert_near(seen(&mut session).pivot, Vec3::new(0.0, 0.9, 6.0), 0.1);
    let (head, view) = (session.pixel(Vec3::new(0.0, 1.8, 6.0)), session.view());
    assert!(head.y > view.rect.y);
}

#[test]
fn the_field_of_view_follows_its_preference() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("camera.look 0 0 10 0 0 0");
    for degrees in [60.0_f32, 90.0] {
        session.run(&format!("set client.fov {degrees}\nwait 0.02"));
        let top = session.pixel(Vec3::Y * 10.0 * (degrees / 2.0).to_radians().tan());
        assert!((top.y - session.view().rect.y).abs() < 0.5, "{degrees}");
    }
}

#[test]
fn a_hidden_light_goes_out_but_isolating_leaves_it_on() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    for (selected, verb, lamps) in [
        ("lamp", "editor.hide", 0),
        ("bale", "editor.isolate", 0),
        ("bale", "editor.showAll", 1),
        ("bale", "editor.isolate", 1),
        ("bale", "editor.showAll", 1),
        ("lamp", "editor.isolate", 1),
        ("lamp", "editor.hide", 0),
    ] {
        game.run(&format!("editor.select {selected}"));
        game.run(verb);
        game.host.draw(&mut game.client).unwrap();
        let lit = game.client.game().view.stats().lamps;
        assert_eq!(lit, lamps, "{verb} {selected}");
    }
}

#[test]
fn a_drag_goes_on_through_a_build_of_other_things() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let [from, to] = [60.0, 200.0].map(|reach| session.along(BALE, Vec3::X, reach));
    session.pull("left", from, to);
    let held = session.position("bale");
    scratch.write("port/maps/quay.dh-map", QUAY.replace("[-3, 1,", "[-4, 1,"));
    session.run("editor.build\ninput.up left");
    assert_eq!(session.position("post").x, -4.0);
    assert_eq!(session.position("bale"), held);
    assert_eq!(session.pending(), ["bale", "lid"]);
}

#[test]
fn a_build_that_moves_what_is_dragged_leaves_no_edit_and_the_next_drag_works() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let [from, to] = [60.0, 200.0].map(|reach| session.along(BALE, Vec3::X, reach));
    session.pull("left", from, to);
    assert!(session.position("bale").x > 2.5);
    scratch.write("port/maps/quay.dh-map", QUAY.replace("1.05", "1.5"));
    session.run("editor.build");
    session.point(to + Vec2::X * 20.0);
    session.run("input.up left");
    assert_eq!(session.position("lid").y, 1.5);
    assert!(session.said().contains("the drag was canceled"));
    assert_eq!(session.position("bale"), BALE);
    assert!(session.pending().is_empty());
    session.drag(from, to);
    assert!(session.position("bale").x > 2.5);
}

#[test]
fn a_pane_that_shrinks_to_nothing_in_mid_gesture_leaves_no_edit_and_nothing_stuck() {
    use halcyon::{Event, PointerButton};

    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("editor.select bale");
    let state = |game: &mut Stepped| {
        ["scene.get bale", "camera.get"].map(|query| game.client.run(query).unwrap().unwrap())
    };
    let send = |game: &mut Stepped, event| {
        game.host.send(event);
        game.frames(2);
    };
    for button in [
        PointerButton::Primary,
        PointerButton::Middle,
        PointerButton::Secondary,
    ] {
        let before = state(&mut game);
        let pivot = game.client.game().view.project(BALE).unwrap();
        let press = |pressed| Event::Button { button, pressed };
        send(&mut game, Event::PointerMoved(pivot));
        send(&mut game, press(true));
        send(&mut game, Event::PointerMoved(pivot + 30.0));
        let pulled = state(&mut game);
        assert_ne!(pulled, before, "{button:?}");

        game.host.resize([800, 40], 1.0);
        game.frames(2);
        send(&mut game, Event::PointerMoved(pivot + 60.0));
        send(&mut game, press(false));
        game.host.resize([800, 450], 1.0);
        send(&mut game, Event::PointerMoved(pivot));
        let [bale, camera] = state(&mut game);
        assert_eq!([&bale, &camera], [&before[0], &pulled[1]], "{button:?}");
    }
}
