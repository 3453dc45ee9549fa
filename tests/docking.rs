//! Lighting, and the windows that come and go, as windows of the dock.

use glam::{Vec2, Vec4Swizzles};

use crate::harness::{QUAY, Scratch, Session};
use crate::options::find;

fn layout(session: &mut Session) -> String {
    session.ask("get client.editor.layout")
}

fn floats(session: &mut Session, title: &str) -> bool {
    find(session, "window", title).is_some()
}

fn is_up(session: &mut Session, title: &str) -> bool {
    find(session, "tab", title).is_some()
}

fn click_tab(session: &mut Session, button: &str, title: &str) {
    let tab = find(session, "tab", title).unwrap().centre();
    session.point(tab);
    session.run(&format!("input.down {button}\ninput.up {button}\nwait 0.1"));
}

/// Drops a window's tab on the strip of another.
fn tab_beside(session: &mut Session, title: &str, neighbour: &str) {
    assert!(floats(session, title), "{title} opens floating");
    let from = find(session, "tab", title).unwrap().centre();
    let to = find(session, "tab", neighbour).unwrap().centre();
    session.drag(from, to + Vec2::X * 20.0);
    assert!(is_up(session, title) && !floats(session, title));
}

#[test]
fn lighting_docks_and_is_there_at_the_next_launch() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("ui.click Map\nui.click Lighting…");
    assert!(layout(&mut session).ends_with(",372,446:lighting"));
    tab_beside(&mut session, "Lighting", "Inspector");
    assert!(layout(&mut session).contains("inspector+lighting!1"));
    drop(session);

    let mut session = scratch.edit();
    assert!(session.shows("Render Bake") && !floats(&mut session, "Lighting"));
    click_tab(&mut session, "left", "Inspector");
    assert!(!session.shows("Render Bake"));
    session.run("editor.lighting");
    assert!(session.shows("Render Bake"));
    click_tab(&mut session, "middle", "Lighting");
    assert!(!is_up(&mut session, "Lighting"));
    session.run("ui.click View\nui.click Lighting");
    assert!(floats(&mut session, "Lighting"));
}

#[test]
fn questions_and_pictures_tab_outlast_escape_and_are_never_stored() {
    let scratch = Scratch::with_map(QUAY);
    let sign = image::RgbaImage::from_pixel(4, 4, [90, 60, 30, 255].into());
    sign.save(scratch.path("port/sign.png")).unwrap();
    scratch.write("port/rust.dh-mat", r#"{ "$type": "dh.material" }"#);
    let mut session = scratch.edit();
    session.run("set client.editor.renderThumbnails false");
    for (line, title, content) in [
        ("input.key ctrl+,", "Options", "Search options"),
        ("input.key ctrl+o", "Open Map", "Search maps"),
        ("editor.preview port:sign.png", "port:sign.png", "4 × 4"),
        ("editor.preview port:rust.dh-mat", "rust", "Sphere"),
        (
            "asset.findReferences sign.png",
            "References",
            "Nothing names port:sign.png",
        ),
    ] {
        session.run(&format!("{line}\ninput.key escape"));
        assert!(!is_up(&mut session, title), "{title}");
        session.run(line);
        tab_beside(&mut session, title, "Inspector");
        assert!(layout(&mut session).ends_with(":inspector]"));

        click_tab(&mut session, "left", "Inspector");
        assert!(!session.shows(content), "{title}");
        session.run(line);
        assert!(session.shows(content) && !floats(&mut session, title));
        session.run("ui.click post\ninput.key escape");
        assert!(session.selection().is_empty() && is_up(&mut session, title));

        click_tab(&mut session, "middle", title);
        assert!(!is_up(&mut session, title), "{title}");
    }
}

#[test]
fn a_docked_picker_leaves_the_keys_to_the_editor_and_still_opens_a_map() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.renderThumbnails false\ninput.key ctrl+o");
    tab_beside(&mut session, "Open Map", "Inspector");
    session.run("ui.click post\ninput.key ctrl+d");
    assert_eq!(session.pending().len(), 1, "it was duplicated");
    session.run("input.key ctrl+z\nui.click \"Search maps\"\ninput.text flat\ninput.key enter");
    assert!(session.shows("core:maps/flat-map.dh-map") && !is_up(&mut session, "Open Map"));
}

#[test]
fn options_keeps_its_size_and_a_docked_one_lets_f2_through() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.options");
    let first = find(&mut session, "window", "Options").unwrap();
    let corner = first.rect.xy() + first.rect.zw() - 1.0;
    session.drag(corner, corner - 60.0);
    session.run("input.key escape\neditor.options");
    let second = find(&mut session, "window", "Options").unwrap();
    assert_eq!(second.rect.zw(), first.rect.zw() - 60.0);
    assert!(second.centre().distance(first.centre()) <= 1.0);

    tab_beside(&mut session, "Options", "Inspector");
    session.run("input.key f2\nwait 0.5");
    assert!(!session.shows("Hierarchy") && !session.shows("Options"));
}

#[test]
fn a_folded_picker_lets_go_of_the_keys_and_escape_closes_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.rename bale Sack\ninput.key ctrl+o\nui.click \"Fold Open Map\"");
    session.run("input.key ctrl+z");
    assert_eq!(session.pending(), [""; 0]);
    session.run("input.key escape");
    assert!(!is_up(&mut session, "Open Map") && !session.shows("Paused"));
}

#[test]
fn the_host_box_is_shown_over_the_picker_and_new_map_which_then_come_back() {
    let scratch = Scratch::with_map(QUAY);
    let host = "ui.click File\nui.click Host…";
    for (lines, hidden) in [
        (
            format!("input.key ctrl+o\nui.click \"Fold Open Map\"\n{host}"),
            "Open Map",
        ),
        ("input.key ctrl+o\neditor.host".to_owned(), "Open Map"),
        ("editor.newMap\neditor.host".to_owned(), "New Map"),
    ] {
        let mut session = scratch.edit_with(&["--ask"]);
        session.run(&lines);
        assert!(
            session.shows("Listen on") && !session.shows(hidden),
            "{lines}"
        );
        session.run("ui.click Cancel");
        assert!(
            !session.shows("Listen on") && session.shows(hidden),
            "{lines}"
        );
    }
}

#[test]
fn a_floating_window_folds_to_its_header_and_keeps_its_size() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    for (line, title, content) in [
        ("editor.options", "Options", "Search options"),
        ("editor.lighting", "Lighting", "Render Bake"),
    ] {
        let rect = |session: &mut Session| find(session, "window", title).unwrap().rect;
        session.run(line);
        let (open, stored) = (rect(&mut session), layout(&mut session));
        session.run(&format!("ui.click \"Fold {title}\""));
        assert!(!session.shows(content), "{title}");
        assert_eq!(rect(&mut session), open.with_w(26.0));
        assert_eq!(layout(&mut session), stored);

        let blank = open.xy() + Vec2::new(open.z / 2.0, 13.0);
        session.drag(blank, blank + Vec2::X * 40.0);
        assert!(!session.shows(content), "moving {title} leaves it folded");
        session.run(&format!("ui.click \"Unfold {title}\""));
        assert_eq!(rect(&mut session), open.with_x(open.x + 40.0));

        session.run(&format!("ui.click \"Fold {title}\"\n{line}"));
        assert!(session.shows(content), "asking for {title} unfolds it");
        session.run(&format!("ui.click \"Fold {title}\""));
        session.run(&format!("ui.click \"Close {title}\""));
        assert!(!is_up(&mut session, title), "{title}");
    }
}
