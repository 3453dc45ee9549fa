//! The pause menu, which frees the pointer and lists the keys.

use dh_world::Request;
use halcyon::{Button, Label, Modal, Ui};

use crate::Game;

const KEYS: [(&str, &str); 4] = [
    ("Walk", "W A S D"),
    ("Jump", "Space"),
    ("Crouch", "Ctrl"),
    ("Sprint", "Shift"),
];

/// A row that a module adds, and the console line that it runs.
pub(crate) struct PauseRow {
    pub label: &'static str,
    pub line: &'static str,
}

pub(crate) fn menu(ui: &mut Ui, game: &mut Game, has_editor: bool, rows: &[PauseRow]) {
    let modal = Modal::new("Paused").width(260.0).show(ui, |ui| {
        if !game.is_editing() {
            keys(ui);
        }
        if ui.add(Button::new("Resume").primary().wide()).clicked() {
            game.paused = false;
        }
        let switch = if game.is_editing() {
            "Play (F2)"
        } else {
            "Edit Level (F2)"
        };
        if has_editor && ui.add(Button::new(switch).wide()).clicked() {
            game.paused = false;
            game.send(Request::Editing(!game.is_editing()));
        }
        for row in rows {
            if ui.add(Button::new(row.label).wide()).clicked() {
                game.paused = false;
                game.queue_line(row.line);
            }
        }
        if ui.add(Button::new("Quit").wide()).clicked() {
            game.paused = false;
            game.quit();
        }
    });
    game.paused &= !modal.dismissed;
}

fn keys(ui: &mut Ui) {
    for (act, keys) in KEYS {
        ui.row(|ui| {
            ui.add(Label::new(act).dim());
            ui.spacer();
            ui.label(keys);
        });
    }
    ui.separator();
}
