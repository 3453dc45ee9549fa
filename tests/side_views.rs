//! Orthographic views, the orientation widget and bookmarks.

use glam::{Vec2, Vec3};

use crate::camera::seen;
use crate::harness::{BALE, QUAY, Scratch, assert_near};

#[test]
fn the_widget_glides_to_each_side_and_its_middle_back_to_perspective() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let sides = [
        ("Top", Vec3::Y),
        ("Right", Vec3::X),
        ("Back", Vec3::NEG_Z),
        ("Left", Vec3::NEG_X),
        ("Bottom", Vec3::NEG_Y),
        ("Front", Vec3::Z),
    ];
    for (name, direction) in sides {
        let toward_eye = |view: crate::camera::Seen| (view.eye - view.pivot).normalize();
        session.run(&format!("ui.click {name} view\nwait 0.05"));
        assert!(toward_eye(seen(&mut session)).distance(direction) > 0.05);
        session.run("wait 0.5");
        let view = seen(&mut session);
        assert_near(toward_eye(view), direction, 1e-5);
        assert_near(view.pivot, BALE, 1e-3);
        assert!(view.orthographic && session.shows(name));
    }
    session.run("ui.click Projection\nwait 0.6");
    assert!(!seen(&mut session).orthographic && session.shows("Perspective"));
    assert!(session.selection().is_empty());

    let middle = session.widget("Projection").centre();
    session.drag(middle, middle - Vec2::X * 50.0);
    let view = seen(&mut session);
    assert!(view.yaw.rem_euclid(360.0) > 20.0 && !view.orthographic);
    assert_near(view.pivot, BALE, 1e-3);
}

#[test]
fn a_side_view_zooms_at_the_pointer_frames_and_clips_nothing() {
    let tower = r#"{ "$type": "boxBrush", "id": "cloud", "position": [4, 3000, -1], "size": [1, 1, 1], "material": "stone" },"#;
    let scratch = Scratch::with_map(&QUAY.replace("// The one that gets moved.", tower));
    let mut session = scratch.edit();
    // The wheel does not leave the glide short of its side.
    let centre = session.view().centre();
    session.point(centre);
    session.run("input.key num7\ninput.wheel -1\nwait 0.6");
    assert_eq!(seen(&mut session).pitch, -90.0);

    let spot = Vec3::new(4.0, -20.0, -1.0);
    let pixel = session.pixel(spot);
    session.point(pixel);
    session.run("input.wheel 4");
    assert!(session.pixel(spot).distance(pixel) < 0.5);
    session.click(pixel);
    assert_eq!(session.selection(), ["cloud"]);

    session.run("editor.select post\ninput.key ctrl+num1\ninput.key f\nwait 0.6");
    let [foot, top] = [0.0, 2.0].map(|y| session.pixel(Vec3::new(-3.0, y, -2.0)));
    let share = foot.distance(top) / session.view().rect.w;
    assert!(foot.midpoint(top).distance(centre) < 0.5 && (0.7..1.0).contains(&share));
    assert!(session.shows("Back"));
}

#[test]
fn orbiting_leaves_a_side_view_but_a_shaky_right_click_does_not() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let centre = session.view().centre();
    session.run("camera.view front");
    session.run("input.down alt");
    session.drag(centre, centre + 60.0);
    session.run("input.up alt\nwait 0.6");
    let view = seen(&mut session);
    assert!(!view.orthographic && (view.eye.distance(BALE) - view.distance).abs() < 1e-3);
    assert_near(view.pivot, BALE, 1e-3);

    session.run("camera.view front");
    session.pull("right", centre, centre + 2.0);
    session.run("input.up right");
    assert!(seen(&mut session).orthographic);
}

#[test]
fn shift_f_goes_back_to_the_first_view() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("editor");
    let first = seen(&mut session);
    session.run("camera.look 9 9 9 0 0 0\ncamera.view side\ninput.key shift+f\nwait 0.6");
    let back = seen(&mut session);
    assert_near(back.eye, first.eye, 1e-3);
    assert_near(back.pivot, first.pivot, 1e-3);
}

#[test]
fn bookmarks_outlast_the_session_and_belong_to_one_map() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let near = seen(&mut session);
    session.run("input.key ctrl+shift+1\ncamera.look 30 9 9 5 0 0\ncamera.view top");
    let above = seen(&mut session);
    session.run("ui.click View\nui.click Store Bookmark\nwait 0.5\nui.click Store Bookmark 9");
    assert!(session.pending().is_empty());
    drop(session);

    let mut session = scratch.edit();
    for (number, wanted) in [(9, above), (1, near)] {
        session.run(&format!("input.key ctrl+{number}\nwait 0.6"));
        let view = seen(&mut session);
        assert_near(view.eye, wanted.eye, 1e-3);
        assert_near(view.pivot, wanted.pivot, 1e-3);
        assert_eq!(view.orthographic, wanted.orthographic);
    }
    drop(session);
    assert_eq!(scratch.source(), QUAY);

    scratch.write("port/maps/pier.dh-map", QUAY);
    scratch.write("recall.txt", "editor\ncamera.bookmark1");
    let other = scratch.command(&["run", "port/maps/pier.dh-map", "recall.txt"]);
    assert!(
        other.status != 0 && other.said.contains("no bookmark 1"),
        "{other:?}"
    );
}
