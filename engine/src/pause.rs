//! The pause menu, which frees the pointer and lists the keys.

use dh_world::Request;
use glam::Vec2;
use halcyon::{Button, Label, Modal, Plate, Rect, Style, Ui};

use crate::Game;

const BUTTON_HEIGHT: f32 = 28.0;

const KEYS: [(&str, &[&str]); 5] = [
    ("Walk", &["W", "A", "S", "D"]),
    ("Jump", &["Space"]),
    ("Crouch", &["Ctrl"]),
    ("Sprint", &["Shift"]),
    ("Console", &["`"]),
];

/// A row that a module adds, and the console line that it runs.
pub(crate) struct PauseRow {
    pub label: &'static str,
    pub line: &'static str,
}

/// The menu stays whole over a picture that is smaller than this.
const LEAST_ROOM: Vec2 = Vec2::new(312.0, 400.0);

/// Dims the node that it is described in.
pub(crate) fn scrim(ui: &mut Ui) {
    ui.panel(Style::new().cover(), ui.theme().scrim, |_| {});
}

pub(crate) fn menu(ui: &mut Ui, game: &mut Game, has_editor: bool, rows: &[PauseRow]) {
    let modal = Modal::new("Paused").width(280.0).within(room(ui, game));
    let modal = modal.show(ui, |ui| {
        ui.container(Style::column().gap(6.0), |ui| {
            buttons(ui, game, has_editor, rows);
        });
        if !game.is_editing() {
            ui.container(Style::column().gap(4.0), keys);
        }
    });
    game.paused &= !(modal.dismissed || modal.accepted);
}

fn buttons(ui: &mut Ui, game: &mut Game, has_editor: bool, rows: &[PauseRow]) {
    let button = |label| Button::new(label).wide().height(BUTTON_HEIGHT);
    if ui.add(button("Resume").primary()).clicked() {
        game.paused = false;
    }
    let switch = if game.is_editing() {
        "Play (F2)"
    } else {
        "Edit Level (F2)"
    };
    if has_editor && ui.add(button(switch)).clicked() {
        game.paused = false;
        game.send(Request::Editing(!game.is_editing()));
    }
    for row in rows {
        if ui.add(button(row.label)).clicked() {
            game.paused = false;
            game.queue_line(row.line);
        }
    }
    if ui.add(button("Quit")).clicked() {
        game.paused = false;
        game.quit();
    }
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
    let theme = ui.theme();
    let cap = Plate::new(theme.well)
        .border(theme.line)
        .radius(theme.radius);
    let cap_style = Style::row().height(18.0).padding((6.0, 0.0));
    for (act, keys) in KEYS {
        ui.container(Style::row().gap(3.0), |ui| {
            ui.add(Label::new(act).dim());
            ui.spacer();
            for key in keys {
                ui.panel(cap_style, cap, |ui| ui.add(Label::new(*key).mono()));
            }
        });
    }
}
