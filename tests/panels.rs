//! The Inspector, and the dock that the windows sit in.

use glam::{Vec2, Vec3};

use crate::harness::{BALE, QUAY, Scratch, Session};

fn field(session: &mut Session, label: &str) -> Vec2 {
    session.widget(label).centre()
}

fn type_into(session: &mut Session, label: &str, text: &str) {
    let centre = field(session, label);
    session.click(centre);
    session.run(&format!("input.key ctrl+a\ninput.text {text}"));
}

#[test]
fn a_typed_number_moves_the_subtree_as_one_act() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    type_into(&mut session, "Position Y", "2*1,25");
    session.run("input.key enter");
    assert_eq!(
        (session.position("bale"), session.position("lid").y),
        (BALE.with_y(2.5), 3.05)
    );
    assert_eq!(
        (
            session.widget("Position").value,
            session.widget("Rotation").value
        ),
        ("changed".into(), String::new())
    );
    session.run("editor.undo");
    assert!(session.pending().is_empty());
}

#[test]
fn a_scrub_is_one_act_and_escape_takes_it_back() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select post");
    let cell = session.widget("Position X");
    let letter = Vec2::new(cell.rect.x + 4.0, cell.centre().y);
    session.pull("left", letter, letter + Vec2::X * 80.0);
    assert!(session.position("post").x > -3.0);
    session.run("input.key escape\ninput.up left");
    assert_eq!(
        (session.position("post").x, session.selection().len()),
        (-3.0, 1)
    );

    session.run("wait 1");
    session.drag(letter, letter + Vec2::X * 80.0);
    assert_eq!(session.pending(), ["post"]);
    session.run("editor.undo");
    assert!(session.pending().is_empty());
}

#[test]
fn what_was_typed_goes_to_the_object_that_it_was_typed_for() {
    let scratch = Scratch::with_map(QUAY);
    for leave in ["ui.click lamp", "editor.select lamp"] {
        let mut session = scratch.edit();
        session.run("editor.select post");
        type_into(&mut session, "Name", "\"Wer t\"");
        session.run(&format!("input.key t\n{leave}\nwait 0.1"));
        assert_eq!(session.field::<String>("post", "name"), "Wer t");
        assert_eq!(
            (session.pending(), session.selection()),
            (vec!["post".to_owned()], vec!["lamp".to_owned()])
        );
    }
}

#[test]
fn the_switch_reaches_the_subtree() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\nui.click Enabled");
    assert!(!session.field::<bool>("lid", "enabled"));
    assert_eq!(
        session.ask::<serde_json::Value>("scene.pick 2 5 -1 0 -1 0")["id"],
        "ground"
    );
}

#[test]
fn the_picture_and_the_pick_follow_the_layout() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    for layout in [
        "v[0.6:hierarchy+inspector,0.4:gameView]",
        "h[0.5:hierarchy,0.5:inspector];400,300,500,320:gameView",
        "h[oops",
    ] {
        session.run(&format!(
            "editor.select\nset client.editor.layout \"{layout}\""
        ));
        let centre = session.view().centre();
        assert!(session.pixel(BALE).distance(centre) < 1.0, "{layout}");
        session.click(centre);
        assert_eq!(session.selection(), ["bale"], "{layout}");
    }
}

#[test]
fn a_closed_window_stays_closed_until_the_layout_is_reset() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.historyOpen false");
    let narrow = session.view().rect;
    session.run("ui.click View\nui.click Hierarchy");
    let mut session = scratch.edit();
    assert!(!session.shows("Cargo") && session.view().rect.z > narrow.z);
    session.run("ui.click View\nui.click \"Reset Layout\"");
    assert_eq!(session.view().rect, narrow);
}

#[test]
fn a_window_of_one_pixel_does_no_harm() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "1x1"]);
    session.run("editor.select bale\ninput.key f");
    session.drag(Vec2::ZERO, Vec2::ONE);
    assert_eq!(session.field::<Vec3>("bale", "position"), BALE);
}

#[test]
fn what_is_being_typed_is_taken_by_play_and_quit() {
    for (label, text, saved) in [
        ("Position X", "7", "[7, 1, -2]"),
        ("Name", "Pole", "\"Pole\""),
    ] {
        for keys in [
            "input.key f2\ninput.key f2\ninput.key ctrl+s",
            "input.key ctrl+q\nui.click Cancel\neditor.save",
        ] {
            let scratch = Scratch::with_map(QUAY);
            let mut session = scratch.edit();
            session.run("editor.select post");
            type_into(&mut session, label, text);
            session.run(keys);
            assert!(scratch.source().contains(saved), "{label}, then {keys}");
        }
    }
}

#[test]
fn save_leaves_a_half_typed_value_in_its_box() {
    for (label, [first, rest], saved) in [
        ("Position X", ["7", "5"], "[75, 1, -2]"),
        ("Name", ["Po", "le"], "\"Pole\""),
    ] {
        let scratch = Scratch::with_map(QUAY);
        let mut session = scratch.edit();
        session.run("scene.rename bale Hay\neditor.select post");
        type_into(&mut session, label, first);
        session.run("input.key ctrl+s");
        let source = scratch.source();
        assert!(
            source.contains("Hay") && source.contains(r#""post", "position": [-3, 1, -2]"#),
            "{label}"
        );
        session.run(&format!(
            "input.text {rest}\ninput.key enter\ninput.key ctrl+s"
        ));
        assert!(scratch.source().contains(saved), "{label}");
    }
}

#[test]
fn the_inspectors_fields_fill_their_rows_and_line_up() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let ends = ["Name", "Position Z", "Scale Z"].map(|label| {
        let rect = session.widget(label).rect;
        rect.x + rect.z
    });
    assert!(
        ends.iter().all(|end| *end == ends[0] && *end > 1570.0),
        "{ends:?}"
    );
}
