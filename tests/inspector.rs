//! The Inspector's windows, and its Identity, Transform and Renderer cards, through real input.

use glam::{Vec3, vec2, vec3};

use crate::harness::{BALE, QUAY, Scratch, Session, Widget, assert_near, imported_shed};

/// The editor with every card in sight.
pub(crate) fn inspect(scratch: &Scratch, line: &str) -> Session {
    let mut session = scratch.edit_with(&["--size", "1280x1400"]);
    session.run(line);
    session
}

#[track_caller]
pub(crate) fn press(session: &mut Session, labels: &[&str]) {
    for label in labels {
        let centre = session.widget(label).centre();
        session.click(centre);
        session.run("wait 0.6");
    }
}

#[track_caller]
fn start_typing(session: &mut Session, label: &str, text: &str) {
    press(session, &[label]);
    session.run(&format!("input.key ctrl+a\ninput.text {text}"));
}

#[track_caller]
pub(crate) fn enter(session: &mut Session, label: &str, text: &str) {
    start_typing(session, label, text);
    session.run("input.key enter");
}

pub(crate) fn all(session: &mut Session, role: &str, label: &str) -> Vec<Widget> {
    let mut widgets = session.widgets();
    widgets.retain(|it| it.role == role && it.label == label);
    widgets
}

fn names(session: &mut Session) -> Vec<String> {
    (all(session, "textInput", "Name")
        .into_iter()
        .map(|it| it.value))
    .collect()
}

#[test]
fn what_is_typed_goes_to_its_own_object_when_another_is_clicked() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "editor.select bale");
    start_typing(session, "Name", "Wool");
    press(session, &["post"]);
    assert_eq!(session.selection(), ["post"]);
    assert_eq!(session.field::<String>("bale", "name"), "Wool");
    assert_eq!(names(session), ["post"]);

    start_typing(session, "Position Y", "7");
    let on_bale = session.pixel(BALE);
    session.click(on_bale);
    session.run("wait 0.6");
    assert_eq!(session.selection(), ["bale"]);
    assert_eq!(session.position("post"), vec3(-3.0, 7.0, -2.0));
    assert_eq!(session.position("bale"), BALE);

    start_typing(session, "Position X", "4");
    session.run("editor.mapSettings\nwait 0.2");
    assert_eq!(session.position("bale").x, 4.0);
}

#[test]
fn one_axis_reaches_every_member_and_their_subtrees_as_one_entry() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "editor.select cargo post bale");
    assert!(session.shows("3 objects") && !session.shows("Id"));
    assert_eq!(session.widget("Scale X").value, "1");
    assert!(session.widget("Position X").value.parse::<f32>().is_err());
    enter(session, "Position X", "2");
    assert_eq!(session.position("post"), vec3(2.0, 1.0, -2.0));
    assert_eq!(session.widget("Position X").value, "2");
    assert!(session.widget("Position Y").value.parse::<f32>().is_err());
    enter(session, "Position Y", "3");
    assert_eq!(session.position("post"), vec3(2.0, 3.0, -2.0));
    assert_near(session.position("lid"), vec3(2.0, 3.55, -1.0), 1e-5);
    session.run("editor.undo");
    assert_eq!(session.pending(), ["post"]);
}

#[test]
fn a_member_under_another_takes_the_number_whichever_was_selected_first() {
    let scratch = Scratch::with_map(QUAY);
    for order in ["lid bale", "bale lid"] {
        let session = &mut inspect(&scratch, &format!("editor.select {order}"));
        enter(session, "Position Y", "3");
        assert_eq!(session.position("lid"), vec3(2.0, 3.0, -1.0));
        assert_eq!(session.position("bale"), vec3(2.0, 3.0, -1.0));
    }
}

#[test]
fn a_scrub_of_many_is_one_entry_and_escape_puts_it_back() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "editor.select post bale");
    let cell = session.widget("Position Z");
    let letter = vec2(cell.rect.x + 4.0, cell.centre().y);
    session.pull("left", letter, letter - vec2(80.0, 0.0));
    session.run("input.key escape\ninput.up left");
    assert!(session.pending().is_empty());
    session.drag(letter, letter - vec2(80.0, 0.0));
    let z = session.position("bale").z;
    assert!(z < BALE.z && session.position("post").z == z);
    session.run("editor.undo");
    assert!(session.pending().is_empty());
}

#[test]
fn a_pasted_transform_carries_the_subtree_and_a_revert_takes_one_row() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "editor.select post");
    enter(session, "Rotation Y", "90");
    press(session, &["Transform Menu", "Copy Transform"]);
    session.run("editor.select bale");
    press(session, &["Transform Menu", "Paste Transform"]);
    assert_eq!(session.position("bale"), session.position("post"));
    assert_near(session.position("lid"), vec3(-3.0, 1.55, -2.0), 1e-4);
    press(session, &["Transform Menu", "Revert Position"]);
    assert_eq!(session.position("bale"), BALE);
    assert_eq!(session.field::<Vec3>("bale", "rotation").y, 90.0);
}

#[test]
fn enabled_gives_back_only_what_it_took() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "editor.select lid");
    press(session, &["Enabled"]);
    session.run("editor.select cargo");
    assert!(!session.shows("Static") && !session.shows("Transform"));
    press(session, &["Enabled"]);
    assert!(!session.field::<bool>("bale", "enabled"));
    press(session, &["Enabled"]);
    assert_eq!(session.pending(), ["lid"]);
}

#[test]
fn static_and_the_renderer_switch_save() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "editor.select lamp post");
    press(session, &["Static"]);
    assert_eq!(session.pending(), ["post"]);
    session.run("editor.select post");
    assert!(session.shows("0.5 × 2 × 0.5"));
    assert_eq!(session.widget("stone Material").value, "stone");
    press(session, &["Renderer Enabled"]);
    session.run("editor.save");
    let source = scratch.source();
    assert!(source.contains("\"static\"") && source.contains("dh.renderer"));
    assert!(session.pending().is_empty());
}

#[test]
fn a_renamed_part_keeps_its_models_name_in_sight() {
    let scratch = imported_shed();
    let session = &mut inspect(&scratch, "editor.select world");
    assert!(session.shows("Instance of"));
    session.run("editor.select sign");
    assert!(session.shows("0 · shed.default"));
    enter(session, "Name", "Notice");
    assert_eq!(names(session), ["Notice"]);
    assert!((session.widgets().iter()).any(|it| it.label.ends_with(" · sign")));
}

#[test]
fn long_numbers_stay_inside_their_card_and_a_narrow_one_never_moves() {
    let scratch = Scratch::with_map(QUAY);
    for (size, is_narrow) in [("1280x900", true), ("1920x900", false)] {
        let session = &mut scratch.edit_with(&["--size", size]);
        session.run("editor.select post\nwait 0.1");
        let boxes = ["Position X", "Position Z", "Rotation Z", "Size Z"];
        let before = boxes.map(|it| session.widget(it).rect);
        session.run("scene.transform post -123.45 -1024.5 -170.25 -35.26 135 -179.99");
        session.run("scene.set post dh.box size [1000.25,1000.25,1000.25]\nwait 0.1");
        let (name, after) = (
            session.widget("Name").rect,
            boxes.map(|it| session.widget(it).rect),
        );
        assert!(
            after.iter().all(|it| it.x + it.z <= name.x + name.z + 0.5),
            "{after:?}"
        );
        assert!(!is_narrow || before == after, "{before:?} {after:?}");
    }
}

#[test]
fn a_scrub_goes_on_when_its_numbers_outgrow_the_row() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut scratch.edit_with(&["--size", "1600x900"]);
    session.run("scene.transform post 900 1 2\neditor.select post\nwait 0.1");
    session.run("set client.editor.inspectorLabelFraction 0.3\nwait 0.1");
    let rect = session.widget("Position X").rect;
    let letter = vec2(rect.x + 4.0, rect.y + 10.0);
    session.pull("left", letter, letter + vec2(20.0, 0.0));
    session.run("set client.editor.inspectorLabelFraction 0.5\nwait 0.1");
    assert!(session.widget("Position X").rect.y > rect.y);
    let halfway: f32 = session.widget("Position X").value.parse().unwrap();
    session.point(letter + vec2(60.0, 0.0));
    session.run("input.up left");
    assert!(session.position("post").x > halfway && halfway > 900.0);
    assert_eq!(session.pending(), ["post"]);
}

#[test]
fn the_switch_on_a_lights_card_takes_its_subtree() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "scene.put bale parent lamp\nscene.disable lid");
    session.run("editor.select lamp");
    let states = |session: &mut Session| {
        ["lamp", "bale", "lid"].map(|it| session.field::<bool>(it, "enabled"))
    };
    press(session, &["Light Enabled"]);
    assert_eq!(states(session), [false; 3]);
    press(session, &["Light Enabled"]);
    assert_eq!(states(session), [true, true, false]);
}

#[test]
fn a_part_follows_its_selected_parent_once_while_their_instance_moves_too() {
    let scratch = imported_shed();
    let session = &mut inspect(&scratch, "editor.select wall world");
    enter(session, "Position X", "2");
    for object in ["world", "wall", "sign"] {
        assert_eq!(session.position(object), vec3(2.0, 0.0, 0.0), "{object}");
    }
}

#[test]
fn a_locked_inspector_edits_its_own_object_and_says_when_it_is_deleted() {
    let scratch = Scratch::with_map(QUAY);
    let session = &mut inspect(&scratch, "wait 0.1");
    assert!(session.shows("Nothing selected") && !session.widget("Lock Inspector").enabled);
    session.run("editor.select post");
    press(session, &["Lock Inspector"]);
    session.run("editor.select bale");
    enter(session, "Position Y", "5");
    assert_eq!(session.pending(), ["post"]);
    session.run("scene.delete post");
    assert!(session.shows("post has been deleted"));
    session.run("editor.undo");
    assert_eq!(names(session), ["post"]);
    press(session, &["Unlock Inspector"]);
    session.run("editor.select bale");
    assert_eq!(names(session), ["Bale"]);
}

#[test]
fn further_inspectors_dock_close_and_come_back_after_a_restart() {
    let scratch = Scratch::with_map(QUAY);
    let tabs = |session: &mut Session| all(session, "tab", "Inspector");
    let session = &mut inspect(&scratch, "editor.select post");
    press(session, &["Lock Inspector", "New Inspector"]);
    session.run("editor.select bale");
    assert_eq!(names(session), ["Bale"]);
    let (tab, view) = (tabs(session)[1].centre(), session.view());
    session.drag(tab, vec2(view.rect.x + view.rect.z - 60.0, view.centre().y));
    session.run("wait 0.6");
    let mut shown = names(session);
    shown.sort();
    assert_eq!(shown, ["Bale", "post"]);
    assert!(session.has_ended_after("quit"));

    let session = &mut inspect(&scratch, "editor.newInspector\nwait 0.1");
    assert_eq!(tabs(session).len(), 3);
    session.run("editor.select bale");
    assert_eq!(
        names(session),
        ["Bale", "Bale"],
        "the new one hides the first"
    );
    let plus = session.widget("New Inspector").centre();
    session.point(plus - vec2(20.0, 0.0));
    session.run("input.down right\ninput.up right\nwait 0.2");
    assert!(session.shows("Lock"));
    press(session, &["Close"]);
    assert_eq!(tabs(session).len(), 2);
    press(session, &["New Inspector"]);
    let layout: String = session.ask("get client.editor.layout");
    assert!(layout.contains("inspector%3A4"), "{layout}");
}

#[test]
fn a_lock_outlasts_a_restart_until_it_is_opened_or_its_object_is_gone() {
    let scratch = Scratch::with_map(QUAY);
    let restart = |session: &mut Session| {
        assert!(session.has_ended_after("quit"));
        *session = inspect(&scratch, "editor.select bale\nwait 0.1");
    };
    let session = &mut inspect(&scratch, "editor.inspect materials/stone\nwait 0.1");
    press(session, &["Lock Inspector"]);
    restart(session);
    assert!(session.shows("Roughness") && !session.shows("Position"));
    press(session, &["Unlock Inspector"]);
    restart(session);
    assert_eq!(names(session), ["Bale"]);

    session.run("editor.select post");
    press(session, &["Lock Inspector"]);
    scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("\"post\"", "\"pole\""),
    );
    restart(session);
    assert!(names(session) == ["Bale"] && session.shows("Lock Inspector"));
}

#[test]
fn open_on_an_instance_of_a_model_shows_its_file() {
    let scratch = imported_shed();
    let session = &mut inspect(&scratch, "editor.select world\nwait 0.1");
    assert!(!session.shows("port:models/shed/shed"));
    press(session, &["Open"]);
    assert!(session.shows("port:models/shed/shed"));
}
