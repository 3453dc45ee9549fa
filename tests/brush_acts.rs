//! The acts on selected solids, by their shortcuts and their menu rows.

use dh_content::Mover;
use glam::Vec3;
use halcyon::Event;
use serde_json::json;

use crate::brush_desk::{Desk, YARD};
use crate::frames::Stepped;
use crate::harness::Scratch;

/// A box that shares a metre's cube with the block.
const OTHER: &str =
    r#"{ "$type": "boxBrush", "id": "other", "position": [2, 2, 2], "size": [2, 2, 2] },"#;

fn choose(desk: &mut Desk, rows: &[&str]) {
    for label in rows {
        let row = desk.game.host.ui().find(label).unwrap().rect.center();
        desk.send(Event::PointerMoved(row));
        desk.button(true);
        desk.button(false);
        desk.game.frames(20);
    }
}

#[test]
fn each_act_is_one_entry_that_undoes_whole() {
    let mut desk = Desk::with(OTHER);
    desk.run("set client.editor.brush.wallThickness 0.5");
    for (selected, chord, label, volume) in [
        ("other", "ctrl+k", "Subtract other", 7.0),
        ("block other", "ctrl+l", "Intersect 2 objects", 1.0),
        ("block other", "ctrl+j", "Merge 2 objects", 20.0),
        ("block", "ctrl+shift+k", "Hollow block", 15.0),
    ] {
        desk.run(&format!("editor.select {selected}"));
        desk.key(chord);
        assert_eq!(desk.acts(), [label]);
        desk.assert_volume(volume);
        desk.assert_on_grid();
        desk.key("ctrl+z");
        assert_eq!(desk.pending(), 0);
    }
}

#[test]
fn revert_on_the_card_makes_a_clipped_box_a_box_again() {
    let mut desk = Desk::new();
    desk.key("b");
    desk.run("editor.resetLayout\nbrush.clip block 1 1 1 1 1 0\neditor.select block");
    desk.game.frames(20);
    assert!(desk.is_brush("block"));
    choose(&mut desk, &["Brush Menu", "Revert Brush"]);
    assert!(!desk.is_brush("block") && desk.pending() == 0);
    desk.key("ctrl+z");
    assert!(desk.is_brush("block"));
    desk.run("editor.discardField block dh.box");
    assert!(!desk.is_brush("block") && desk.pending() == 0);
}

#[test]
fn what_cannot_be_done_says_why_and_changes_nothing() {
    let mut desk = Desk::with(OTHER);
    desk.key("escape");
    choose(&mut desk, &["Tools"]);
    assert!(!desk.game.host.ui().find("Hollow").unwrap().enabled);
    desk.key("escape");
    desk.run("set client.editor.brush.wallThickness 1\nscene.put other locked true");
    for (selected, chord, words) in [
        ("block", "ctrl+j", "Select two boxes or brushes"),
        ("block", "ctrl+k", "reaches into no other"),
        ("block ground", "ctrl+l", "nothing in common"),
        ("block", "ctrl+shift+k", "leave no room"),
    ] {
        desk.run(&format!("editor.select {selected}"));
        desk.key(chord);
        assert!(desk.was_told(words) && desk.acts().len() == 1, "{words}");
    }
}

#[test]
fn four_turns_or_two_mirrors_give_the_same_numbers() {
    let mut desk = Desk::with(OTHER);
    // Its middle is half a step off the grid along X alone.
    desk.run("brush.clip block 2 1 0 1 1 0\nbrush.push block -1 0 0 0.5");
    desk.run("brush.push other 0 0 1 1.5");
    for selected in ["block", "other", "block other"] {
        desk.run(&format!("editor.select {selected}"));
        let numbers =
            |desk: &mut Desk| ["block", "other"].map(|it| desk.ask(&format!("scene.get {it}")));
        let before = numbers(&mut desk);
        for (chord, times) in [
            (",", 4),
            (".", 4),
            ("shift+,", 4),
            ("shift+.", 4),
            ("shift+x", 2),
            ("shift+y", 2),
        ] {
            for time in 1..=times {
                desk.key(chord);
                desk.assert_on_grid();
                let is_symmetric = selected == "other";
                let is_back = numbers(&mut desk) == before;
                assert!(
                    is_back == (time == times) || (is_symmetric && is_back),
                    "{selected} {chord} {time}"
                );
            }
        }
    }
}

#[test]
fn a_freely_turned_box_comes_back_from_four_turns() {
    let mut desk = Desk::new();
    desk.run("scene.put block rotation [0,30,0]\neditor.select block");
    for angle in [120.0, -150.0, -60.0, 30.0] {
        desk.key(",");
        assert_eq!(desk.ask("scene.get block")["rotation"][1], angle);
    }
}

#[test]
fn snapping_a_turned_solid_gives_a_valid_one_or_a_refusal() {
    let mut desk = Desk::new();
    desk.run("scene.put block rotation [20,30,35]\neditor.select block");
    desk.key("ctrl+shift+v");
    assert!((desk.solid("block").volume() - 8.0).abs() < 3.0);
    for vertex in desk.solid("block").vertices() {
        assert!(
            ((*vertex * 2.0).round() / 2.0).distance(*vertex) < 1e-9,
            "{vertex}"
        );
    }
    desk.run("set client.editor.snapTranslate 16");
    desk.key("ctrl+shift+v");
    assert!(desk.was_told("block is unchanged, because") && desk.acts().len() == 2);
}

#[test]
fn the_add_menu_stands_a_shape_on_the_grid_and_it_is_saved() {
    let mut desk = Desk::new();
    choose(&mut desk, &["Add", "Brushes", "Stairs Brush"]);
    assert!(desk.solids().len() == 9 && desk.acts() == ["Add stairs"]);
    // The folder stands for its steps.
    desk.key("ctrl+j");
    assert_eq!(desk.solids().len(), 2);
    for shape in ["Box", "Wedge", "Cylinder", "Cone", "Arch"] {
        desk.run(&format!("editor.add{shape}Brush"));
    }
    desk.run("editor.save");
    desk.game
        .until(|game| game.client.game().scene().pending_count() == 0);
    assert_eq!(
        desk.scratch.source().matches(r#""$type": "brush""#).count(),
        13
    );
}

#[test]
fn what_is_filed_under_a_lock_is_neither_cut_nor_pushed() {
    let layer = r#"{ "$type": "folder", "id": "layer", "locked": true },"#;
    let filed = OTHER.replace(r#""position""#, r#""parent": "layer", "position""#);
    let mut desk = Desk::with(&format!("{layer}{filed}"));
    desk.run("editor.select block");
    desk.key("ctrl+k");
    assert!(desk.was_told("reaches into no other"));
    desk.run("editor.select");
    desk.key("3");
    desk.drag([2.8, 3.0, 2.8], [2.8, 4.0, 2.8]);
    assert_eq!(desk.bounds("other"), [[1.0; 3], [3.0; 3]]);
}

#[test]
fn a_subtracted_shape_leaves_no_empty_folder() {
    let mut desk = Desk::new();
    desk.run("set client.editor.brush.shape arch");
    desk.drag([0.5, 0.0, 2.5], [2.5, 0.0, 1.5]);
    desk.key("enter");
    let before = desk.ask("scene.list");
    assert!(before.to_string().contains("folder"));
    desk.key("ctrl+k");
    assert!(!desk.ask("scene.list").to_string().contains("arch"));
    desk.key("ctrl+z");
    assert_eq!(desk.ask("scene.list"), before);
}

#[test]
fn a_lamp_and_what_is_filed_under_a_solid_turn_and_mirror_with_it() {
    let mut desk = Desk::with(
        r#"{ "$type": "boxBrush", "id": "knob", "parent": "block", "position": [2, 1, 2], "size": [1, 1, 1] },
        { "$type": "object", "id": "lamp", "parent": "block", "position": [1.5, 3, 0], "rotation": [-45, 30, 0],
          "components": [{ "$type": "dh.light", "light": "spot" }] },"#,
    );
    desk.run("editor.select block");
    for (chord, times, place, angles, knob) in [
        (
            ",",
            4,
            [0.0, 3.0, 0.5],
            [-45.0, 120.0, 0.0],
            [2.0, 1.0, 0.0],
        ),
        (
            "shift+x",
            2,
            [0.5, 3.0, 0.0],
            [-45.0, -30.0, 0.0],
            [0.0, 1.0, 2.0],
        ),
        (
            "shift+y",
            2,
            [1.5, -1.0, 0.0],
            [45.0, 30.0, 0.0],
            [2.0, 1.0, 2.0],
        ),
        (
            "shift+z",
            2,
            [1.5, 3.0, 2.0],
            [-45.0, 150.0, 0.0],
            [2.0, 1.0, 0.0],
        ),
    ] {
        desk.key(chord);
        let lamp = desk.ask("scene.get lamp");
        assert_eq!(
            (&lamp["position"], &lamp["rotation"]),
            (&json!(place), &json!(angles)),
            "{chord}"
        );
        assert_eq!(desk.ask("scene.get knob")["position"], json!(knob));
        (1..times).for_each(|_| desk.key(chord));
        assert_eq!(desk.pending(), 0, "{chord}");
    }
}

#[test]
fn no_mirror_carries_a_solid_out_of_reach() {
    let scratch = Scratch::with_map(YARD);
    let mut game = Stepped::edit(&scratch);
    let refusal = game.client.run("brush.mirror block x 1e9").unwrap_err();
    assert!(refusal.to_string().contains("within 16384 m"));
}

#[test]
fn a_mirrored_door_opens_the_other_way() {
    let mover = r#""components": [{ "$type": "dh.mover", "motion": "rotate", "direction": [0, 1, 0], "hinge": [1, 0, 0] }]"#;
    let mut desk = Desk::with(&format!(
        r#"{{ "$type": "boxBrush", "id": "door", "position": [4, 1, 0], "size": [2, 2, 0.5], {mover} }},
        {{ "$type": "object", "id": "post", {mover} }},"#
    ));
    desk.run("editor.select block door post");
    for is_locked in [true, false] {
        desk.run(&format!("set client.editor.textureLock {is_locked}"));
        desk.key("shift+x");
        let scene = desk.game.client.game().scene();
        for id in ["door", "post"] {
            let object = scene.get(scene.find(id).unwrap()).unwrap();
            let mover: Mover = object.component().unwrap();
            assert_eq!((mover.hinge, mover.direction), (Vec3::NEG_X, Vec3::NEG_Y));
        }
        desk.key("ctrl+z");
    }
}

#[test]
fn any_run_of_gestures_in_both_tools_leaves_solids_and_undoes_whole() {
    let keys = "1 2 3 4 5 6 enter enter right pageup , shift+x shift+u ctrl+k ctrl+j ctrl+shift+v";
    let keys: Vec<&str> = keys.split(' ').collect();
    let (mut desk, mut chance) = (Desk::with(OTHER), fastrand::Rng::with_seed(1));
    let before = desk.solids();
    for tool in ["brush", "faces", "brush"] {
        desk.run(&format!("editor.select block\neditor.tool {tool}"));
        for _ in 0..25 {
            desk.key(keys[chance.usize(..keys.len())]);
            let from = [(); 3].map(|()| f64::from(chance.u8(1..4)));
            desk.drag(from, from.map(|at| at + chance.f64() - 0.5));
            let scene = desk.game.client.game().scene();
            let mut solids = scene.objects().filter(|(_, it)| it.is_box_or_brush());
            assert!(solids.all(|(handle, _)| scene.brush(handle).is_ok()));
        }
        desk.run("editor.tool none");
        let entries = desk.acts().len();
        assert!(entries > 3, "{tool}: {entries}");
        (0..entries).for_each(|_| desk.key("ctrl+z"));
        assert_eq!((desk.pending(), &desk.solids()), (0, &before));
    }
}
