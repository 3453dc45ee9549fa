//! The pause menu, which frees the pointer and lists the keys.

use dh_world::Request;
use glam::Vec2;
use halcyon::{Button, Label, Modal, Rect, Style, Ui};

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

/// The menu stays whole over a picture that is smaller than this.
const LEAST_ROOM: Vec2 = Vec2::new(292.0, 320.0);

/// Dims the node that it is described in.
pub(crate) fn scrim(ui: &mut Ui) {
    ui.panel(Style::new().cover(), ui.theme().scrim, |_| {});
}

pub(crate) fn menu(ui: &mut Ui, game: &mut Game, has_editor: bool, rows: &[PauseRow]) {
    let modal = Modal::new("Paused").width(260.0).within(room(ui, game));
    let modal = modal.show(ui, |ui| {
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

/// Where the menu stands: over the picture, as far as the window lets it.
fn room(ui: &Ui, game: &Game) -> Rect {
    let window = ui.window_rect();
    if !game.view.is_shown() {
        return window;
    }
    let size = game.view.size().max(LEAST_ROOM).min(window.size());
    let corner = game.view.rect().center() - size / 2.0;
    Rect::from_min_size(corner.min(window.max - size).max(window.min), size)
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
