//! Undo and redo.

use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch, Session};

fn state(session: &mut Session) -> Vec<Value> {
    let list: Vec<Value> = session.ask("scene.list");
    list.iter()
        .map(|row| session.ask(&format!("scene.get {}", row["id"])))
        .collect()
}

#[test]
fn undoing_everything_gives_the_start_and_redoing_it_the_end() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let scratch = Scratch::with_map(QUAY);
        let mut session = scratch.edit();
        let start = state(&mut session);
        for step in 0..25 {
            let alive = state(&mut session);
            let Some(id) = random.choice(&alive).map(|object| &object["id"]) else {
                break;
            };
            session.run(&match random.u8(..12) {
                0..=3 => format!("scene.transform {id} {step} 1 2 0 {} 0", random.u8(..)),
                4 | 5 => format!("scene.rename {id} \"n {step}\""),
                6 => format!("scene.disable {id}"),
                7 => format!("editor.select {id}\ninput.key delete"),
                8 => format!("editor.select {id}"),
                9 | 10 => "editor.save".to_owned(),
                _ => "editor.save\neditor.build".to_owned(),
            });
        }
        let end = state(&mut session);
        session.run(&["input.key ctrl+z"; 50].join("\n"));
        assert_eq!(state(&mut session), start, "seed {seed}");
        session.run(&["input.key ctrl+shift+z"; 50].join("\n"));
        assert_eq!(state(&mut session), end, "seed {seed}");
        session.run("editor.save");
        assert_eq!(state(&mut scratch.edit()), end, "seed {seed}, reopened");
    }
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
