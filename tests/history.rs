//! Undo and redo.

use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch, Session};

pub(crate) fn state(session: &mut Session) -> Vec<Value> {
    let list: Vec<Value> = session.ask("scene.list");
    list.iter()
        .map(|row| session.ask(&format!("scene.get {}", row["id"])))
        .collect()
}

/// The names of the acts that are done.
pub(crate) fn done(session: &mut Session) -> Vec<String> {
    serde_json::from_value(session.ask::<Value>("editor.history")["done"].take()).unwrap()
}

/// Some lines that edit, and that may be refused.
fn some_lines(random: &mut fastrand::Rng, alive: &[Value], step: usize) -> String {
    let mut any = || {
        random
            .choice(alive)
            .map_or("none".into(), |it| it["id"].to_string())
    };
    let (id, other, third) = (any(), any(), any());
    let act = match random.u8(..22) {
        0 | 1 => return format!("scene.transform {id} {step} 1 2 0 {} 0", random.u8(..)),
        2 => return format!("scene.rename {id} \"n {step}\""),
        3 => return format!("scene.reorder {id} {other}"),
        4 => return format!("scene.delete {id}"),
        5 => return "editor.addBox".into(),
        6 => return "editor.restore".into(),
        7 | 8 => return "editor.save".into(),
        9 => return "editor.save\neditor.build".into(),
        10 => return "editor.build".into(),
        11 => "input.key delete".into(),
        12 => "input.key ctrl+d".into(),
        13 => format!("input.key ctrl+c\neditor.select {third}\ninput.key ctrl+v"),
        14 => "input.key ctrl+x\ninput.key ctrl+v".into(),
        15 => "input.key ctrl+shift+g".into(),
        16 => "editor.selectAll\ninput.key ctrl+shift+u".into(),
        17 => "editor.toFront".into(),
        18 => "editor.toBack".into(),
        19 => format!("editor.file {third}"),
        20 => "editor.toggleLocked".into(),
        _ => "editor.toggleEnabled".into(),
    };
    format!("editor.select {id} {other}\n{act}")
}

fn check_any_run_of_edits(scratch: &Scratch, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut session = scratch.edit_with(&["--keep-going"]);
    let start = state(&mut session);
    for step in 0..30 {
        let alive: Vec<Value> = session.ask("scene.list");
        session.run(&some_lines(&mut random, &alive, step));
    }
    let (end, acts) = (state(&mut session), done(&mut session).len());
    assert!(acts > 20, "seed {seed}: {}", session.said());
    session.run(&vec!["editor.undo"; acts].join("\n"));
    assert_eq!(state(&mut session), start, "seed {seed}");
    session.run("editor.save");
    assert_eq!(state(&mut scratch.edit()), start, "seed {seed}, reopened");
    session.run(&vec!["editor.redo"; acts].join("\n"));
    assert_eq!(state(&mut session), end, "seed {seed}");
    session.run("editor.save");
    assert_eq!(state(&mut scratch.edit()), end, "seed {seed}, reopened");
    assert!(
        !session.said().contains("skipped"),
        "seed {seed}: {}",
        session.said()
    );
}

#[test]
fn undoing_everything_gives_the_start_and_redoing_it_the_end() {
    for seed in 0..4 {
        check_any_run_of_edits(&Scratch::with_map(QUAY), seed);
        check_any_run_of_edits(&crate::editing::shed_with_a_lamp(), seed + 1000);
    }
}

#[test]
fn the_window_lists_the_acts_and_a_click_walks_to_one() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("ui.click Edit\nui.click History…\nwait 0.3");
    assert!(session.shows("Map as loaded"));
    session.run("scene.transform bale 0 0 0\neditor.select post\nscene.rename post Mast\nwait 0.1");
    session.run("ui.click \"Move Bale\"");
    assert_eq!(done(&mut session), ["Move Bale"]);
    assert!(session.selection().is_empty() && session.shows("Undo · 2 acts"));
    session.run("ui.click \"Map as loaded\"");
    assert!(session.pending().is_empty());
    session.run("ui.click \"Rename Mast\"");
    assert_eq!(session.pending(), ["bale", "post"]);
    assert_eq!(session.selection(), ["post"]);
}

#[test]
fn a_step_whose_subject_moved_on_is_skipped_out_loud_and_the_rest_runs() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select lamp post\neditor.toggleEnabled\neditor.save");
    let source = scratch.source();
    let outside = source.replace(r#""post", "enabled": false,"#, r#""post","#);
    assert_ne!(outside, source);
    scratch.write("port/maps/quay.dh-map", outside);
    session.run("editor.build\neditor.undo");
    assert!(session.shows("Undo skipped: post changed by someone else"));
    assert!(session.field::<bool>("lamp", "enabled"));
}

#[test]
fn a_selection_that_is_gone_is_not_seated_in_part() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select post lamp\neditor.select bale");
    scratch.write(
        "port/maps/quay.dh-map",
        QUAY.replace("\"post\"", "\"mast\""),
    );
    session.run("editor.build\neditor.undo");
    assert!(session.shows("Undo · Select Bale · selection is gone"));
    assert!(session.selection().is_empty());
}

#[test]
fn play_keeps_the_history_and_discarding_clears_it() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let start = state(&mut session);
    session.run("editor.select cargo\ninput.key ctrl+d\neditor.toBack\neditor\neditor");
    assert_eq!(
        done(&mut session),
        ["Select Cargo", "Duplicate Cargo", "Reorder Cargo2"]
    );
    session.run("ui.click File\nui.click \"Discard Changes\"\nwait 0.3\nui.click Discard");
    assert_eq!(state(&mut session), start);
    assert!(done(&mut session).is_empty() && session.selection().is_empty());
}

#[test]
fn the_menu_names_the_act_and_a_new_act_clears_the_redo_half() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("ui.click Edit");
    assert!(!session.widget("Undo").enabled);
    session.run("input.key escape\nscene.transform bale 0 0 0\nscene.delete bale\neditor.undo\nui.click Edit");
    assert!(session.widget("Undo Move Bale").enabled && session.widget("Redo Delete Bale").enabled);
    session.run("input.key escape\nscene.rename post Mast\nui.click Edit");
    assert!(session.shows("Undo Rename Mast") && !session.widget("Redo").enabled);
}

#[test]
fn a_change_of_selection_is_an_act_unless_that_is_switched_off() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\neditor.select post\neditor.select post\neditor.undo");
    assert_eq!(session.selection(), ["bale"]);
    session.run(
        "set client.editor.undoSelection false\ninput.key delete\neditor.select post\neditor.undo",
    );
    assert_eq!(
        (session.selection(), session.position("bale")),
        (vec!["bale".to_owned()], BALE)
    );
}

#[test]
fn the_oldest_act_falls_off_past_the_depth() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.undoDepth 10");
    (1..=12).for_each(|x| session.run(&format!("scene.transform post {x} 0 0")));
    session.run(&["editor.undo"; 12].join("\n"));
    assert_eq!(session.position("post").x, 2.0);
}

/// Makes `edits`, lets a teammate put `theirs` for `old` in the file, and reloads with the edits kept.
fn reloaded(scratch: &Scratch, edits: &str, [old, theirs]: [&str; 2]) -> (Session, String) {
    let mut session = scratch.edit_with(&["--ask"]);
    session.run(edits);
    assert!(scratch.source().contains(old), "{}", scratch.source());
    let text = scratch.source().replace(old, theirs);
    std::fs::write(scratch.map(), &text).unwrap();
    session.run("editor.build\nui.click \"Reload and keep edits\"");
    (session, text)
}

#[test]
fn after_a_reload_that_kept_the_edits_undo_comes_back_to_what_the_file_now_says() {
    let post = ["[-3, 1, -2]", "[8, 1, -2]"];
    let lamp = ["\"intensity\": 20", "\"intensity\": 7"];
    let sky = [
        "\"version\": 1,",
        r#""version": 1, "lighting": { "sky": { "intensity": 3 } },"#,
    ];
    for (edits, change) in [
        ("scene.transform post 1 1 1", post),
        (
            "scene.transform post 1 1 1\nscene.transform post 2 2 2",
            post,
        ),
        ("scene.delete post", post),
        ("scene.rename post Pole\nscene.delete post", post),
        ("scene.set lamp dh.light intensity 40", lamp),
        ("map.set lighting.sky.intensity 2", sky),
    ] {
        let scratch = Scratch::with_map(QUAY);
        let (mut session, theirs) = reloaded(&scratch, edits, change);
        let walk = |verb| vec![verb; edits.lines().count()].join("\n");
        for _ in 0..2 {
            session.run(&walk("editor.undo"));
            assert!(!session.shows("Unsaved edits"), "{edits}");
            session.run(&walk("editor.redo"));
            assert!(session.shows("Unsaved edits"), "{edits}");
        }
        session.run(&walk("editor.undo"));
        session.run("editor.save");
        assert_eq!(scratch.source(), theirs, "{edits}");
        assert!(!session.said().contains("skipped"), "{edits}");
    }
}

#[test]
fn after_such_a_reload_no_step_across_a_save_overwrites_the_files_value() {
    let change = ["[1, 1, 1], \"size\": [0.5", "[8, 1, 1], \"size\": [0.5"];
    for (last, steps) in [
        ("scene.transform post 2 2 2", "editor.undo\neditor.undo"),
        ("editor.undo", "editor.redo"),
    ] {
        let scratch = Scratch::with_map(QUAY);
        let edits = format!("scene.transform post 1 1 1\neditor.save\n{last}");
        let (mut session, _) = reloaded(&scratch, &edits, change);
        session.run(steps);
        assert_eq!(session.position("post").x, 8.0, "{last}");
        assert!(session.pending().is_empty());
    }
}

#[test]
fn after_such_a_reload_a_part_comes_back_to_the_files_override() {
    for edit in ["scene.transform wall 1 0 0", "scene.delete world"] {
        let scratch = crate::harness::imported_shed();
        let edits = format!("scene.transform wall 3 0 0\neditor.save\n{edit}");
        let (mut session, _) = reloaded(&scratch, &edits, ["[3, 0, 0]", "[8, 0, 0]"]);
        session.run("editor.undo");
        assert_eq!(session.position("wall").x, 8.0, "{edit}");
        assert!(session.pending().is_empty());
    }
}
