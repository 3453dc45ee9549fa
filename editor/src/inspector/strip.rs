//! What an Inspector has on its strip and in its tab's menu: the padlock, and one more inspector.

use halcyon::{IconButton, MenuItem, Ui, icons};

use super::FIRST;
use crate::actions::Action;
use crate::editor::Editor;

pub(super) const NEW: Action = Action {
    verb: "editor.newInspector",
    label: "New Inspector",
    help: "Opens one more Inspector, so that one can be locked while another follows the selection.",
    run: |editor, _| editor.to_multiply = Some(FIRST.to_owned()),
    ..Action::PLAIN
};

const BUTTON_SIZE: f32 = 20.0;

pub(super) fn tools(ui: &mut Ui, window: &str, editor: &mut Editor) {
    if (ui.add(IconButton::new(icons::PLUS, NEW.label).size(BUTTON_SIZE))).clicked() {
        multiply(ui, window, editor);
    }
    let padlock = match editor.inspector.pane(window).locked {
        Some(_) => IconButton::new(icons::LOCK_SIMPLE, "Unlock Inspector").color(ui.theme().accent),
        None => IconButton::new(icons::LOCK_SIMPLE_OPEN, "Lock Inspector"),
    };
    let dead = why_not_lock(window, editor);
    let padlock = ui.add(padlock.size(BUTTON_SIZE).enabled(dead.is_none()));
    if let Some(why) = dead {
        padlock.tooltip(ui, why);
    }
    if padlock.clicked() {
        toggle_lock(ui, window, editor);
    }
}

pub(super) fn menu(ui: &mut Ui, window: &str, editor: &mut Editor) {
    let lock = MenuItem::new("Lock").checked(editor.inspector.pane(window).locked.is_some());
    if ui.add(lock.dead(why_not_lock(window, editor))).clicked() {
        toggle_lock(ui, window, editor);
    }
    if ui.menu_item(NEW.label).clicked() {
        multiply(ui, window, editor);
    }
    ui.separator();
}

fn why_not_lock(window: &str, editor: &mut Editor) -> Option<&'static str> {
    (editor.selection.is_blank() && editor.inspector.pane(window).locked.is_none())
        .then_some("Select something to lock this Inspector to")
}

fn toggle_lock(ui: &mut Ui, window: &str, editor: &mut Editor) {
    let locked = &mut editor.inspector.pane(window).locked;
    *locked = locked.is_none().then(|| editor.selection.clone());
    ui.request_frame();
}

fn multiply(ui: &mut Ui, window: &str, editor: &mut Editor) {
    editor.to_multiply = Some(window.to_owned());
    ui.request_frame();
}
