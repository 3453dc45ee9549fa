//! The game's component, command, panel and tool, in the editor.

use std::fs;

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{MAP, Scratch, Session};

fn done(game: &mut Session) -> Value {
    game.ask::<Value>("editor.history")["done"].take()
}

#[test]
fn a_start_writes_the_component_into_the_pallet_unless_it_is_there() {
    let scratch = Scratch::new();
    let check = || scratch.editor().args(["check", "pallet"]).output().unwrap();
    let committed = scratch.read("pallet/pallet.dh");
    assert_eq!(String::from_utf8(check().stderr).unwrap(), "");
    assert_eq!(scratch.read("pallet/pallet.dh"), committed);

    let older = committed.replace("\"default\": 120", "\"default\": 90");
    fs::write(scratch.path("pallet/pallet.dh"), older).unwrap();
    assert!(check().status.success());
    assert_eq!(scratch.read("pallet/pallet.dh"), committed);
}

#[test]
fn the_component_has_its_card_and_is_saved_built_and_undone() {
    let scratch = Scratch::new();
    let mut game = scratch.edit();
    game.run("editor.select path1");
    let rows: Vec<Value> = game.ask("ui.tree");
    let is_the_field = |it: &&Value| it["label"] == "Value" && it["role"] != "label";
    let field = rows
        .iter()
        .find(is_the_field)
        .unwrap_or_else(|| panic!("{rows:?}"));
    let [x, y, width, height]: [f32; 4] = serde_json::from_value(field["rect"].clone()).unwrap();
    game.run(&format!(
        "input.move {} {}",
        x + width / 2.0,
        y + height / 2.0
    ));
    game.run("input.down left\ninput.up left\ninput.key ctrl+a\ninput.text 7\ninput.key enter");
    assert!(game.shows("8 worth 21"));
    game.run("input.key ctrl+s\neditor.build");
    assert!(scratch.read(MAP).contains(r#""coins.coin", "value": 7"#));
    game.run("input.key ctrl+z");
    assert!(game.shows("8 worth 15"));
}

#[test]
fn the_command_runs_from_its_menu_its_key_the_palette_and_the_console() {
    let scratch = Scratch::new();
    let mut game = scratch.edit();
    game.run("ui.click Tools");
    assert_eq!(game.widget("Ring of Coins").unwrap()["enabled"], false);
    game.run("input.key escape");
    assert_eq!(
        game.ask::<Value>("bindings")["coins.ring"],
        json!(["Shift+K"])
    );
    for way in [
        "ui.click Tools\nui.click Ring of Coins",
        "input.key shift+k",
        "editor.palette\ninput.text ring of coins\ninput.key enter",
        "coins.ring",
        "bind ctrl+f9 coins.ring\ninput.key ctrl+f9",
    ] {
        game.run(&format!("editor.select crate\n{way}"));
        assert!(game.shows("16 worth 23"), "{way}");
        assert_eq!(game.ids("editor.selection").len(), 8);
        game.run("editor.undo");
        assert!(game.ids("editor.pending").is_empty(), "{way}");
    }
}

#[test]
fn a_command_that_cannot_run_fails_its_line_and_says_why() {
    let scratch = Scratch::new();
    let mut game = scratch.start(&["run", MAP, "--keep-going"]);
    game.run("editor\ncoins.ring\neditor.select sun\ncoins.ring");
    let said = game.said();
    assert!(said.contains("stdin(2): Select one object"), "{said}");
    assert!(said.contains("stdin(4): It has no shape"), "{said}");
}

#[test]
fn the_panel_selects_docks_and_is_remembered() {
    let scratch = Scratch::new();
    let mut game = scratch.edit();
    let rect = |game: &mut Session, label| {
        serde_json::from_value::<[f32; 4]>(game.widget(label).unwrap()["rect"].take()).unwrap()
    };
    game.run("ui.click Large coin");
    assert_eq!(game.ids("editor.selection"), ["key"]);

    let widgets: Vec<Value> = game.ask("ui.tree");
    let is_the_tab = |it: &&Value| it["label"] == "Coins" && it["role"] == "tab";
    let tab = &widgets.iter().find(is_the_tab).unwrap()["rect"];
    let [x, y] = [0, 1].map(|axis| tab[axis].as_f64().unwrap() + 10.0);
    let [left, top, width, _] = rect(&mut game, "Inspector");
    game.run(&format!(
        "input.move {x} {y}\ninput.down left\ninput.move 800 400"
    ));
    game.run(&format!(
        "input.move {} {}",
        left + width + 20.0,
        top + 18.0
    ));
    game.run("input.up left\nwait 1");
    let layout: String = game.ask("get client.editor.layout");
    assert!(layout.contains("coins.list"), "{layout}");
    let moved = rect(&mut game, "Put Back");
    assert!(moved[0] > 1200.0, "{layout}");
    drop(game);

    let mut game = scratch.edit();
    assert_eq!(rect(&mut game, "Put Back"), moved);
    game.run("ui.click View\nui.click Coins\nwait 0.5");
    assert!(!game.shows("Put Back") && !game.ask::<bool>("get coins.listOpen"));
    game.run("editor.resetLayout");
    assert!(rect(&mut game, "Put Back")[0] < 400.0);
}

#[test]
fn the_tool_previews_a_row_and_commits_it_as_one_entry() {
    let scratch = Scratch::new();
    let mut game = scratch.edit();
    game.run("ui.click Row of Coins");
    assert_eq!(game.ask::<Value>("editor.tool")["mode"], "coins.row");
    assert!(game.shows("Spacing"));
    game.point_at([2.0, 0.0, 3.0]);
    game.run("input.down left");
    for (x, count) in [(4.0, 2), (8.5, 5), (5.5, 3)] {
        game.point_at([x, 0.0, 3.0]);
        assert_eq!(game.ids("editor.pending").len(), count);
        assert!(game.shows(&format!("{count} coins")));
    }
    game.run("input.up left");
    assert_eq!(done(&mut game), json!(["Row of coins"]));
    let laid = game.ids("editor.selection");
    assert_eq!(laid.len(), 3);
    for (coin, x) in laid.iter().zip([2.0, 3.5, 5.0]) {
        assert!(game.place(coin).abs_diff_eq(Vec3::new(x, 1.0, 3.0), 0.05));
    }
    game.run("input.key ctrl+z");
    assert!(game.ids("editor.pending").is_empty());
    game.run("editor.redo\neditor.save\neditor.build\ninput.key f2\nteleport 3.5 0 3\nwait 0.1");
    assert!(game.shows("1 / 18"));
}

#[test]
fn escape_undo_and_lost_focus_each_take_a_row_back() {
    let scratch = Scratch::new();
    let mut game = scratch.edit();
    game.run("input.key k");
    for way in [
        "input.key escape",
        "input.key ctrl+z",
        "input.focus off\ninput.focus on",
    ] {
        game.point_at([2.0, 0.0, 3.0]);
        game.run("input.down left");
        game.point_at([7.0, 0.0, 3.0]);
        assert_eq!(game.ids("editor.pending").len(), 4, "{way}");
        game.run(&format!("{way}\ninput.up left"));
        assert!(game.ids("editor.pending").is_empty(), "{way}");
    }
    assert_eq!(done(&mut game), json!([]));
}
