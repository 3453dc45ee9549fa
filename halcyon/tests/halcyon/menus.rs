//! Menu bars, context menus and dialogs.

use halcyon::PointerButton::{Primary, Secondary};
use halcyon::{Chord, Event, Harness, Key, MenuItem, Modal, Role, Sense, Style, Ui, vec2};

type Log = Vec<&'static str>;

fn item(ui: &mut Ui, log: &mut Log, label: &'static str) {
    if ui.menu_item(label).clicked() {
        log.push(label);
    }
}

fn application() -> Harness<'static, Log> {
    Harness::new(vec2(600.0, 400.0), Log::new(), |ui, log| {
        for (key, name) in [(Key::Escape, "escape"), (Key::Delete, "delete")] {
            if ui.shortcut(key) {
                log.push(name);
            }
        }
        ui.bar(|ui| {
            ui.menu("File", |ui| {
                if ui
                    .add(
                        MenuItem::new("Save")
                            .shortcut(Chord::ctrl(Key::S))
                            .dead(Some("Nothing to save")),
                    )
                    .clicked()
                {
                    log.push("Save");
                }
                ui.submenu("Recent", |ui| {
                    item(ui, log, "yard");
                    item(ui, log, "town");
                });
                item(ui, log, "Quit");
            });
            ui.menu("Edit", |ui| item(ui, log, "Undo"));
        });
        let mut area = ui.node(
            Role::Group,
            Style::column().grow(1.0).padding(220.0),
            Sense::NONE,
        );
        let response = area.button("Thing");
        if response.clicked() {
            log.push("Thing");
        }
        response.context_menu(&mut area, |ui| item(ui, log, "Rename"));
        area.response()
            .context_menu(&mut area, |ui| item(ui, log, "Paste"));
    })
}

#[test]
fn a_word_opens_and_shuts_its_menu_and_a_row_shuts_it() {
    let mut harness = application();
    harness.click("File");
    assert_eq!(harness.get("Quit").role.name(), "menuItem");
    harness.click("File");
    assert!(!harness.shows("Quit"));
    harness.click("File");
    harness.click("Quit");
    assert!(!harness.shows("Quit"));
    assert_eq!(harness.state, ["Quit"]);
}

#[test]
fn sliding_along_the_bar_switches_only_while_a_menu_is_open() {
    let mut harness = application();
    harness.hover("Edit");
    assert!(!harness.shows("Undo"));
    harness.click("File");
    harness.hover("Edit");
    assert!(harness.shows("Undo") && !harness.shows("Quit"));
}

#[test]
fn the_press_that_dismisses_a_menu_still_lands() {
    let mut harness = application();
    harness.click("File");
    harness.click("Thing");
    assert!(!harness.shows("Quit"));
    assert_eq!(harness.state, ["Thing"]);
}

#[test]
fn an_open_menu_keeps_escape_and_the_shortcuts() {
    let mut harness = application();
    harness.click("File");
    harness.press("delete");
    for _ in 0..2 {
        harness.send(Event::Key {
            key: Key::Escape,
            pressed: true,
            repeat: false,
        });
    }
    harness.settle();
    assert!(!harness.shows("Quit"));
    assert_eq!(harness.state, ["escape"]);
}

#[test]
fn a_dead_row_does_nothing_and_says_why() {
    let mut harness = application();
    harness.click("File");
    harness.hover("Save");
    harness.wait(1.0);
    assert_eq!(harness.get("Nothing to save").role, Role::Tooltip);
    harness.click("Save");
    assert!(!harness.get("Save").enabled);
    assert!(harness.state.is_empty());
}

#[test]
fn a_submenu_survives_crossing_a_row_but_not_resting_on_it() {
    let mut harness = application();
    harness.click("File");
    harness.hover("Recent");
    harness.hover("Quit");
    harness.hover("town");
    harness.wait(1.0);
    harness.hover("Quit");
    assert!(harness.shows("town"));
    harness.wait(1.0);
    assert!(!harness.shows("town"));
    harness.click("Recent");
    harness.click("town");
    assert_eq!(harness.state, ["town"]);
    assert!(!harness.shows("Recent"));
}

#[test]
fn menus_work_by_keyboard() {
    let mut harness = application();
    for chord in ["tab", "enter", "right", "left"] {
        harness.press(chord);
    }
    assert!(harness.get("Recent").focused && !harness.shows("yard"));
    for chord in ["right", "down", "enter"] {
        harness.press(chord);
    }
    assert_eq!(harness.state, ["town"]);
}

#[test]
fn the_innermost_context_menu_opens_and_a_second_click_moves_it() {
    let mut harness = application();
    harness.secondary_click("Thing");
    assert!(harness.shows("Rename") && !harness.shows("Paste"));
    for x in [20.0, 410.0] {
        harness.click_at(vec2(x, 100.0), Secondary);
        assert!(harness.get("Paste").rect.min.distance(vec2(x, 100.0)) < 10.0);
        assert!(!harness.shows("Rename"));
    }
    harness.click_at(vec2(20.0, 300.0), Primary);
    assert!(!harness.shows("Paste"));
}

#[test]
fn a_dialog_blocks_the_pointer_and_the_keys_until_it_is_dismissed() {
    let mut harness = Harness::new(vec2(600.0, 400.0), (true, 0), |ui, (open, acts)| {
        *acts += u32::from(ui.button("Behind").clicked()) + u32::from(ui.shortcut(Key::Delete));
        if *open {
            *open = !Modal::new("Leave?")
                .show(ui, |ui| ui.button("Stay"))
                .dismissed;
        }
    });
    harness.click("Behind");
    for chord in ["delete", "tab", "tab"] {
        harness.press(chord);
    }
    assert!(harness.get("Stay").focused);
    assert_eq!(harness.state, (true, 0));
    harness.press("escape");
    harness.press("delete");
    assert_eq!(harness.state, (false, 1));
}

#[test]
fn a_press_that_is_dragged_to_a_row_picks_it_on_release() {
    let mut harness = application();
    for (path, picked) in [
        (&["File", "Edit", "Undo"][..], 1),
        (&["File", "Recent", "town"], 2),
        (&["File", "Save"], 2),
    ] {
        harness.hover(path[0]);
        harness.set_button(Primary, true);
        path.iter().for_each(|label| harness.hover(label));
        harness.set_button(Primary, false);
        assert_eq!(harness.state, ["Undo", "town"][..picked]);
    }
}

#[test]
fn arrows_cross_the_bar_and_the_focus_comes_back() {
    let mut harness = application();
    harness.click("Thing");
    for (chord, focused) in [
        ("f10", "Recent"),
        ("end", "Quit"),
        ("right", "Undo"),
        ("left", "Recent"),
        ("right", "yard"),
        ("right", "Undo"),
        ("escape", "Thing"),
    ] {
        harness.press(chord);
        assert!(harness.get(focused).focused, "{chord} leads to {focused}");
    }
    harness.click("File");
    harness.hover("Quit");
    harness.press("enter");
    assert!(harness.get("Thing").focused);
    assert_eq!(harness.state, ["Thing", "Quit"]);
}

#[test]
fn a_menu_taller_than_the_window_scrolls_under_its_bar() {
    let mut harness = Harness::new(vec2(300.0, 200.0), (), |ui, ()| {
        ui.bar(|ui| {
            ui.menu("Open", |ui| {
                (0..40).for_each(|row| _ = ui.menu_item(format_args!("map {row}")))
            })
        });
    });
    harness.click("Open");
    assert!(harness.get("map 0").rect.min.y >= harness.get("Open").rect.max.y);
    harness.press("end");
    assert!(harness.shows("map 39") && !harness.shows("map 0"));
    harness.hover("map 38");
    harness.wheel(100.0);
    harness.wait(1.0);
    assert!(harness.shows("map 0"));
}

#[test]
fn a_dialog_hears_enter_and_gives_the_focus_back() {
    let mut harness = Harness::new(vec2(600.0, 400.0), (false, 0), |ui, (open, accepts)| {
        *open |= ui.button("Leave").clicked();
        if *open {
            let dialog = Modal::new("Sure?").show(ui, |ui| ui.button("Stay").clicked());
            *accepts += u32::from(dialog.accepted);
            *open = !(dialog.inner || dialog.accepted);
        }
    });
    for chord in ["tab", "enter", "tab", "enter", "enter", "enter"] {
        harness.press(chord);
    }
    assert_eq!(harness.state, (false, 1));
    assert!(harness.get("Leave").focused);
}

#[test]
fn a_context_menu_opens_by_key_on_the_focused_widget() {
    let mut harness = application();
    harness.click("Thing");
    harness.press("shift+f10");
    harness.press("enter");
    assert_eq!(harness.state, ["Thing", "Rename"]);
    assert!(harness.get("Thing").focused);
}
