//! The debug views and the grid, from the menu, the keyboard and the command line.

use glam::Vec3;
use image::RgbImage;

use crate::harness::{BALE, QUAY, Scratch, Session};

/// A normal that points up.
const UP: [u8; 3] = [128, 255, 128];

fn capture(session: &mut Session, scratch: &Scratch) -> RgbImage {
    session.run("capture shot.png");
    image::open(scratch.path("shot.png")).unwrap().into_rgb8()
}

#[track_caller]
fn assert_up(pixel: &image::Rgb<u8>) {
    let near = (0..3).all(|channel| pixel[channel].abs_diff(UP[channel]) <= 1);
    assert!(near, "{pixel:?}");
}

#[test]
fn the_menu_chooses_a_debug_view_and_the_preference_follows() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "800x540"]);
    for label in ["View", "Debug View", "Normals"] {
        let row = session.widget(label).centre();
        session.click(row);
    }
    assert_eq!(
        session.ask::<String>("get client.render.debugView"),
        "normals"
    );
    let top = session.pixel(BALE + Vec3::new(0.35, 0.5, 0.35)).as_uvec2();
    assert_up(capture(&mut session, &scratch).get_pixel(top.x, top.y));

    session.run("set client.render.debugView overdraw");
    let counted = capture(&mut session, &scratch);
    assert_eq!(counted.get_pixel(top.x, top.y)[0], 0);
}

#[test]
fn a_chip_names_the_view_explains_its_colours_and_leads_back() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "800x450"]);
    assert!(!session.shows("Off view"));
    session.run("editor.debugView.albedo");
    assert!(session.shows("Albedo view") && !session.shows("32"));
    session.run("input.key g");
    assert!(!session.shows("Albedo view"));

    session.run("input.key g\neditor.debugView.overdraw\nscene.delete ground\nscene.delete lid");
    session.run("camera.look 2 0.5 3 2 0.5 -1");
    let face = session.pixel(BALE + Vec3::new(0.2, -0.3, 0.5)).as_uvec2();
    let swatch = session.widget("1").rect.as_uvec4();
    let picture = capture(&mut session, &scratch);
    let once = picture.get_pixel(face.x, face.y);
    let key = picture.get_pixel(swatch.x + 2, swatch.y + 2);
    let is_alike = (0..3).all(|channel| once[channel].abs_diff(key[channel]) <= 2);
    assert!(is_alike, "{once:?} and {key:?}");

    session.run("editor.select bale\nui.click \"Overdraw view\"");
    assert_eq!(session.ask::<String>("get client.render.debugView"), "off");
    assert_eq!(session.selection(), ["bale"]);
}

#[test]
fn render_takes_a_debug_view_and_lists_them_when_one_is_misspelt() {
    let scratch = Scratch::with_map(QUAY);
    let render = |view| {
        let line = "render port/maps/quay.dh-map --out a.png --size 16x16 --look 2 3 -1 2 0 -1 --debug-view";
        scratch.command(&line.split(' ').chain([view]).collect::<Vec<_>>())
    };
    assert_eq!(render("normals").status, 0);
    assert_up(
        image::open(scratch.path("a.png"))
            .unwrap()
            .into_rgb8()
            .get_pixel(8, 8),
    );
    let refused = render("xray");
    assert!(
        refused.status != 0 && refused.said.contains("wireframe"),
        "{refused:?}"
    );
}

#[test]
fn ctrl_g_shows_the_grid_unless_the_view_is_clean() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "800x450"]);
    session.run("set client.render.debugView metallic");
    let mut has_axis_after = |lines: &str| {
        session.run(lines);
        let view = session.view().rect.as_uvec4();
        let picture = capture(&mut session, &scratch);
        let is_red = |x, y| {
            let [red, green, blue] = picture.get_pixel(x, y).0;
            red > 150 && green < 90 && blue < 90
        };
        // A column through the middle, clear of the widgets in the corners.
        (view.y..view.y + view.w).any(|y| is_red(view.x + view.z * 2 / 5, y))
    };
    assert!(!has_axis_after("camera.look 0 4 7 0 0 0"));
    assert!(has_axis_after("input.key ctrl+g"));
    assert!(!has_axis_after("input.key g"));
    assert!(!has_axis_after("input.key g\ninput.key ctrl+g"));
}
