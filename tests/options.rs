//! The Options window, the interface's scale and theme, and the remembered layout.

use std::fs;

use glam::{Vec2, Vec4Swizzles};
use halcyon::{Role, Theme};

use crate::frames::Stepped;
use crate::harness::{QUAY, Scratch, Session, Widget};

pub(crate) fn find(session: &mut Session, role: &str, label: &str) -> Option<Widget> {
    let mut widgets = session.widgets().into_iter();
    widgets.find(|widget| widget.role == role && widget.label == label)
}

pub(crate) fn search(session: &mut Session, words: &str) {
    session.run(&format!(
        "ui.click \"Search options\"\ninput.key ctrl+a\ninput.text {words}"
    ));
}

fn window(session: &mut Session) -> Option<Widget> {
    find(session, "window", "Options")
}

#[test]
fn a_control_applies_at_once_is_marked_and_resets() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("ui.click DH.Editor\nui.click Options…");
    let slider = find(&mut session, "slider", "Look Sensitivity").unwrap();
    session.drag(slider.centre(), slider.centre() + Vec2::X * 400.0);
    assert_eq!(session.ask::<f32>("get client.editor.lookSensitivity"), 0.5);
    let name = find(&mut session, "label", "Look Sensitivity").unwrap();
    assert_eq!(name.value, "changed");
    assert_eq!(
        find(&mut session, "slider", "Look Sensitivity")
            .unwrap()
            .rect,
        slider.rect
    );

    session.run("ui.click \"Reset Look Sensitivity\"");
    assert_eq!(
        session.ask::<f32>("get client.editor.lookSensitivity"),
        0.172
    );
    assert!(!session.widget("Reset Look Sensitivity").enabled);
    let stored = fs::read_to_string(scratch.path("home/preferences.json")).unwrap();
    assert!(!stored.contains("lookSensitivity"), "{stored}");
}

#[test]
fn search_finds_by_key_and_by_meaning_and_changed_lists_what_was_set() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.fov 80\neditor.options");
    search(&mut session, "FLYSPEED");
    assert!(session.shows("Fly Speed") && !session.shows("Look Sensitivity"));
    search(&mut session, "tooltip wrap");
    assert!(session.shows("Tooltip Width") && !session.shows("Tooltip Opacity"));
    search(&mut session, "zzzz");
    assert!(session.shows("No preference or shortcut matches."));
    session.run("ui.click Changed");
    assert!(session.shows("Fov") && !session.shows("Fly Speed"));
}

#[test]
fn escape_closes_options_then_the_selection_and_the_window_reopens_in_the_middle() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\neditor.options");
    let first = window(&mut session).unwrap();
    let title = first.rect.xy() + Vec2::new(200.0, 12.0);
    session.drag(title, title + Vec2::new(60.0, 20.0));
    assert_ne!(window(&mut session).unwrap().rect, first.rect);

    session.run("editor.pause\ninput.key escape");
    assert!(window(&mut session).is_some(), "the pause menu goes first");
    session.run("input.key escape");
    assert!(window(&mut session).is_none());
    assert_eq!(session.selection(), ["bale"]);
    session.run("input.key escape\ninput.key ctrl+,");
    assert!(session.selection().is_empty());
    assert_eq!(window(&mut session).unwrap().rect, first.rect);
}

#[test]
fn the_pause_menu_opens_options_in_play() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("input.key escape\nui.click Options…\nui.click \"Reset Theme\"");
    let section = session.widget("Camera").centre();
    session.point(section);
    session.run("input.wheel -20\nwait 0.5\nui.click Player");
    assert!(session.shows("Fov"));
    session.run("input.key escape");
    assert!(window(&mut session).is_none() && !session.shows("Resume"));
}

#[test]
fn the_scale_follows_the_wheel_and_the_keys_and_clicks_still_land() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let (height, spot) = (
        session.widget("File").rect.w,
        session.pixel(glam::Vec3::ZERO),
    );
    let middle = session.view().centre();
    session.point(middle);
    session.run("input.down ctrl\ninput.wheel 2\ninput.up ctrl\ninput.key ctrl+=");
    assert_eq!(session.ask::<f32>("get client.ui.scale"), 1.5);
    assert!((session.widget("File").rect.w - height * 1.5).abs() <= 1.0);
    session.run("ui.click post");
    assert_eq!(session.selection(), ["post"]);
    let lamp = session.widget("lamp").centre();
    session.click(lamp);
    assert_eq!(session.selection(), ["lamp"]);
    session.run("input.key ctrl+-");
    assert_eq!(session.ask::<f32>("get client.ui.scale"), 1.25);
    session.run("input.key ctrl+0");
    assert_eq!(session.widget("File").rect.w, height);
    assert_eq!(
        session.pixel(glam::Vec3::ZERO),
        spot,
        "the wheel did not dolly"
    );
}

#[test]
fn the_theme_and_the_tooltips_follow_their_preferences() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    game.run("set client.ui.theme light");
    assert_eq!(game.host.ui().theme().panel, Theme::light().panel);
    game.run("set client.ui.themeColor [200,40,40,255]");
    game.run("set client.editor.tooltipFontSize 99");
    game.run("set client.editor.tooltipOpacity 0.5");
    let theme = game.host.ui().theme();
    assert!(theme.accent.red > theme.accent.green * 2.0);
    assert_eq!(
        (theme.tooltip_text.size, theme.tooltip_opacity),
        (24.0, 0.5)
    );
}

#[test]
fn the_bar_slides_in_and_out() {
    let scratch = Scratch::with_map(QUAY);
    let mut game = Stepped::edit(&scratch);
    let bottom = |game: &Stepped| {
        let mut widgets = game.host.ui().widgets();
        widgets
            .find(|widget| widget.role == Role::MenuBar)
            .map(|bar| bar.rect.max.y)
    };
    let height = game.host.ui().theme().bar_height;
    assert!(bottom(&game).unwrap() < height);
    game.frames(15);
    assert_eq!(bottom(&game), Some(height));
    game.run("editor");
    assert!(bottom(&game).is_some());
    game.frames(15);
    assert_eq!(bottom(&game), None);
}

#[test]
fn a_layout_from_before_a_window_existed_gains_it_and_reset_layout_forgets_it() {
    let scratch = Scratch::with_map(QUAY);
    let stored = r#"{ "client.editor.layout": "h[0.4:hierarchy,0.6:gameView]" }"#;
    scratch.write("home/preferences.json", stored);
    let mut session = scratch.edit();
    let view = session.view().rect;
    let inspector = find(&mut session, "tab", "Inspector").unwrap().rect;
    assert!(
        inspector.x >= view.x + view.z,
        "{inspector} is not right of {view}"
    );
    session.run("ui.click View\nui.click \"Reset Layout\"");
    assert!(session.view().rect.x < view.x * 0.7);
}

#[test]
fn set_reads_a_decimal_comma_and_null_gives_the_default() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.flySpeed 1,5");
    assert_eq!(session.ask::<f32>("get client.editor.flySpeed"), 1.5);
    session.run("set client.editor.flySpeed null");
    assert_eq!(session.ask::<f32>("get client.editor.flySpeed"), 12.0);
    session.run("set client.editor.selectionColor [1,2,3,4]");
    session.run("set client.editor.selectionColor null");
    let unset: [u8; 4] = session.ask("get client.editor.selectionColor");
    assert_eq!(unset, [0; 4]);
}

#[test]
fn f2_does_not_leave_the_editor_from_under_the_options() {
    let scratch = crate::harness::Scratch::with_map(crate::harness::QUAY);
    let mut session = scratch.edit();
    session.run("editor.options\nwait 0.3\ninput.key f2\nwait 0.5");
    assert!(session.shows("Hierarchy"));
}

#[test]
fn the_shortcuts_page_has_one_heading_for_each_menu() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("ui.click DH.Editor\nui.click Shortcuts…");
    assert!(session.shows("Change shortcut for Save"));
    assert!(!session.said().contains("one id"), "{}", session.said());
}
