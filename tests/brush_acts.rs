//! The acts on selected solids, by their shortcuts and their menu rows.

use halcyon::Event;

use crate::brush_desk::Desk;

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
