//! The Console window, its badge and its prompt, and the developer overlay in play.

use glam::{Vec2, Vec3};

use crate::harness::{QUAY, Scratch, Session, assert_near};

const PROMPT: &str = "Console prompt";

fn write(session: &mut Session, text: &str) {
    session.run(&format!("input.text {}", serde_json::json!(text)));
}

fn enter(session: &mut Session, line: &str) {
    write(session, line);
    session.run("input.key enter");
}

/// An editor with an empty console, and the caret at its prompt.
fn at_prompt(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("clear\nui.click Console\nui.click Console prompt");
    session
}

fn value(session: &mut Session, label: &str) -> String {
    let widgets: Vec<serde_json::Value> = session.ask("ui.tree");
    let widget = widgets.iter().find(|widget| widget["label"] == label);
    let widget = widget.unwrap_or_else(|| panic!("nothing is labelled {label}"));
    widget["value"].as_str().unwrap_or_default().to_owned()
}

fn lines(session: &mut Session) -> Vec<(String, String)> {
    session.ask("console.lines")
}

#[test]
fn a_typed_edit_is_undoable_and_a_query_is_answered() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    let start = session.position("bale");
    enter(&mut session, "scene.transform bale 7 8 9");
    assert_near(session.position("bale"), Vec3::new(7.0, 8.0, 9.0), 1e-5);
    enter(&mut session, "echo Wérte 門");
    assert!(session.shows("echo Wérte 門") && session.shows("Wérte 門"));
    assert_eq!(value(&mut session, PROMPT), "");
    session.run("input.key escape\ninput.key ctrl+z");
    assert_near(session.position("bale"), start, 1e-5);
}

#[test]
fn a_mistyped_verb_suggests_the_nearest_and_help_explains_one() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    enter(&mut session, "scene.renam bale x");
    enter(&mut session, "help scene.rename");
    let lines = lines(&mut session);
    assert_eq!(lines.len(), 4, "{lines:?}");
    assert!(lines[1].0 == "error" && lines[1].1.ends_with("did you mean `scene.rename`?"));
    assert!(lines[3].1.starts_with("scene.rename OBJ NAME — "));
    let all: Vec<[String; 3]> = session.ask("help");
    assert!(all.windows(2).all(|pair| pair[0][0] < pair[1][0]));
}

#[test]
fn tab_completes_verbs_keys_objects_components_fields_and_values() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    session.run("scene.rename bale \"Big bale\"");
    for (typed, completed) in [
        ("scene.transf", "scene.transform "),
        ("scene.unl", "scene.unlock "),
        ("editor.debugV", "editor.debugView."),
        ("get consolewarn", "get client.editor.consoleWarnColor "),
        ("scene.get big", "scene.get \"Big bale\" "),
        (
            "editor.select lamp \"Big b",
            "editor.select lamp \"Big bale\" ",
        ),
        ("scene.set lamp dh.lig", "scene.set lamp dh.light"),
        (
            "scene.set lamp dh.lightP",
            "scene.set lamp dh.lightProbeVolume ",
        ),
        (
            "scene.set lamp dh.light inten",
            "scene.set lamp dh.light intensity ",
        ),
        (
            "set client.editor.consoleOpen f",
            "set client.editor.consoleOpen false ",
        ),
        ("echo nothing", "echo nothing"),
    ] {
        write(&mut session, typed);
        session.run("input.key tab");
        assert_eq!(value(&mut session, PROMPT), completed);
        session.run("input.key escape");
    }
    write(&mut session, "editor.debugView.");
    session.run("input.key tab\ninput.key tab");
    assert_eq!(value(&mut session, PROMPT), "editor.debugView.lightmap");
    session.run("ui.click editor.debugView.normals\ninput.key enter");
    let view: String = session.ask("get client.render.debugView");
    assert_eq!(view, "normals");
}

#[test]
fn history_lasts_and_gives_back_the_line_that_was_being_typed() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    for line in ["echo one", "echo two", "echo one"] {
        enter(&mut session, line);
    }
    drop(session);
    let mut session = at_prompt(&scratch);
    write(&mut session, "draft");
    for (key, shown) in [
        ("up", "echo one"),
        ("up", "echo two"),
        ("up", "echo two"),
        ("down", "echo one"),
        ("down", "draft"),
    ] {
        session.run(&format!("input.key {key}"));
        assert_eq!(value(&mut session, PROMPT), shown);
    }
}

#[test]
fn shortcuts_stand_down_at_the_prompt() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    session.run("editor.select bale\nscene.transform bale 7 8 9");
    for chord in ["delete", "ctrl+z", "ctrl+s", "ctrl+a", "t", "f2"] {
        session.run(&format!("input.key {chord}"));
    }
    assert_eq!(session.selection(), ["bale"]);
    assert_eq!(session.pending(), ["bale"]);
    assert!(session.shows("File"));
}

#[test]
fn a_flight_borrows_the_keyboard_and_gives_back_the_line_and_caret() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    session.run("camera.look 0 2 10 0 2 0");
    let (mark, centre) = (Vec3::X, session.view().centre());
    let before = session.pixel(mark);
    write(&mut session, "echo ac");
    session.run("input.key left");
    session.point(centre - Vec2::Y * 100.0);
    session.run("input.down right\ninput.down w\ninput.text w\nwait 0.3");
    session.run("input.up w\ninput.up right");
    assert!(session.pixel(mark).distance(before) > 2.0);
    write(&mut session, "b");
    assert_eq!(value(&mut session, PROMPT), "echo abc");
}

#[test]
fn the_badge_counts_what_is_held_and_switches_the_window() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    let badge = |session: &mut Session| value(session, "Console counts");
    let place = session.widget("Console counts").centre();
    enter(&mut session, "nonsense");
    assert_eq!(
        badge(&mut session),
        "1 messages, 0 warnings, 1 errors; open"
    );
    session.run("ui.click Console counts");
    assert!(badge(&mut session).ends_with("shut") && !session.shows(PROMPT));
    session.run("ui.click Console counts");
    enter(&mut session, &format!("echo \"{}\"", "x\\n".repeat(5_000)));
    assert_eq!(
        badge(&mut session),
        "999+ messages, 0 warnings, 0 errors; open"
    );
    assert_eq!(lines(&mut session).len(), 5_000);
    assert_eq!(session.widget("Console counts").centre(), place);
    enter(&mut session, "clear");
    session.run("input.key backquote");
    assert_eq!(
        badge(&mut session),
        "0 messages, 0 warnings, 0 errors; shut"
    );
    session.run("input.key backquote");
    enter(&mut session, "echo back");
    assert!(session.shows("back"));
}

#[test]
fn filters_and_search_choose_the_rows_and_a_long_line_wraps() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    enter(&mut session, "echo Apple");
    enter(&mut session, "qqqqqqqqq");
    let refusal = "there is no verb `qqqqqqqqq`";
    session.run("ui.click Errors");
    assert!(session.shows("Apple") && !session.shows(refusal));
    session.run("ui.click Errors\nui.click Search the console\ninput.text NO VERB");
    assert!(!session.shows("Apple") && session.shows(refusal));
    session.run("input.key escape\nui.click Console prompt");
    enter(&mut session, &format!("echo {}end", "word ".repeat(400)));
    let widgets: Vec<serde_json::Value> = session.ask("ui.tree");
    let mut labels = widgets.iter().filter_map(|widget| widget["label"].as_str());
    assert!(labels.any(|row| row.ends_with("end") && row.starts_with("word") && row.len() < 200));
}

#[test]
fn log_lines_toasts_and_a_builds_diagnostics_each_arrive_once() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("clear\nset client.editor.layout nonsense[\neditor.undo");
    let odd = scratch.source().replacen('{', "{ \"colour\": 1,", 1);
    std::fs::write(scratch.map(), odd).unwrap();
    session.run("editor.build");
    let lines = lines(&mut session);
    let count = |severity: &str, start: &str, part: &str| {
        let of_severity = lines.iter().filter(|line| line.0 == severity);
        let found = of_severity.filter(|line| line.1.starts_with(start) && line.1.contains(part));
        found.count()
    };
    assert_eq!(count("warning", "[editor] ", "layout"), 1, "{lines:?}");
    assert_eq!(count("warning", "[build] ", "colour"), 1, "{lines:?}");
    assert_eq!(count("info", "", "built in"), 1, "{lines:?}");
    assert!(session.said().contains("client.editor.layout"));
}

#[test]
fn the_overlay_has_the_console_readouts_and_debug_views() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("input.key backquote\nwait 0.3\ninput.key f2");
    enter(&mut session, "echo playing");
    assert!(session.shows("playing") && !session.shows("File"));
    session.run("ui.click Debug View\nui.click Albedo");
    assert_eq!(
        session.ask::<String>("get client.render.debugView"),
        "albedo"
    );
    session.run("ui.click Readouts\nui.click Position\nui.click Close the overlay\nwait 1.2");
    assert!(session.shows("Position") && !session.shows(PROMPT));
    session.run("input.key backquote\ninput.key escape\nwait 0.3");
    assert!(!session.shows("DH.Overlay") && !session.shows("Resume"));
    session.run("input.key backquote");
    write(&mut session, "quit");
    assert!(session.has_ended_after("input.key enter"));
}

#[test]
fn the_pause_menu_resumes_edits_and_quits() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.play();
    session.run("input.key escape\nui.click Resume");
    assert!(!session.shows("Paused"));
    session.run("input.key escape\nui.click Edit Level (F2)");
    assert!(session.shows("File"));
    session.run("input.key escape");
    assert!(session.has_ended_after("ui.click Quit"));
}

#[test]
fn the_badge_raises_a_console_that_is_behind_another_tab() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session
        .run("set client.editor.layout h[0.5:gameView,0.5:console+inspector]\nui.click Inspector");
    assert!(value(&mut session, "Console counts").ends_with("shut") && !session.shows(PROMPT));
    session.run("ui.click Console counts");
    enter(&mut session, "echo raised");
    assert!(session.shows("raised"));
}

#[test]
fn a_view_that_is_scrolled_up_holds_still_while_the_full_ring_drops_lines() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = at_prompt(&scratch);
    let say = |session: &mut Session, numbers: std::ops::Range<usize>| {
        let lines: Vec<String> = numbers.map(|number| format!("line {number}")).collect();
        enter(session, &serde_json::json!(lines.join("\n")).to_string());
    };
    let top = |session: &mut Session| {
        let mut rows = session.widgets().into_iter();
        let row = rows.find(|it| it.role == "listItem" && it.label.starts_with("line "));
        row.map(|it| (it.label, it.rect)).unwrap()
    };
    say(&mut session, 0..5100);
    assert_eq!(lines(&mut session).len(), 5000);
    let list = session.widget("Console lines").centre();
    session.point(list);
    session.run("input.wheel 20\nwait 1");
    let before = top(&mut session);
    session.run("scene.rename bale Sack\neditor.undo\neditor.redo\neditor.undo");
    assert!(lines(&mut session)[4999].1.contains("Undo"));
    assert_eq!(top(&mut session), before);
    say(&mut session, 7000..7007);
    assert!(session.shows("line 7005"));
}

#[test]
fn a_large_scene_is_searched_over_several_frames_and_tab_waits_for_all_of_it() {
    let peg = |number| format!(r#"{{ "$type": "folder", "id": "peg{number}" }},"#);
    let pegs: String = (0..30_000).map(peg).collect();
    let list = "\"objects\": [";
    let scratch = Scratch::with_map(&QUAY.replace(list, &format!("{list}{pegs}")));
    let mut session = at_prompt(&scratch);
    let offers = |session: &mut Session| {
        let mut widgets = session.widgets().into_iter();
        widgets.any(|it| it.label == "peg29999")
    };
    write(&mut session, "scene.get g29999");
    assert!(!offers(&mut session), "one key does not search it all");
    session.run("wait 0.5");
    assert!(offers(&mut session));
    session.run("input.key escape");
    write(&mut session, "scene.get g29998");
    session.run("input.key tab");
    assert_eq!(value(&mut session, PROMPT), "scene.get peg29998 ");
}

#[test]
fn the_pause_menu_stands_aside_for_a_question_and_comes_back() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("scene.rename bale Sack\ninput.key escape\neditor.build");
    assert!(session.shows("The map was rebuilt") && !session.shows("Paused"));
    session.run("input.key escape");
    assert!(!session.shows("The map was rebuilt") && session.shows("Paused"));
}

#[test]
fn a_toast_keeps_off_a_dialog_in_a_small_window() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask", "--size", "640x360"]);
    session.run("scene.rename bale Sack\neditor.undo\neditor.redo\nquit\nwait 0.5");
    let button = session.widget("Cancel").rect;
    let toasts = session.widgets().into_iter();
    let toasts = toasts.filter(|it| it.role != "listItem" && it.label.starts_with("Redo · "));
    let top = toasts.map(|it| it.rect.y).reduce(f32::min).unwrap();
    assert!(top > button.y + button.w, "{top}, {button}");
}
