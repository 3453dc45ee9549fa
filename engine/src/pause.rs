//! The pause menu, which frees the pointer and lists the keys.

use dh_world::Request;
use glam::Vec2;
use halcyon::{Button, Key, Label, Modal, Plate, Rect, Style, Ui};

use crate::{Game, Pad, PadControl};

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

/// The row that Enter or the pad would press.
#[derive(Default)]
pub(crate) struct Cursor {
    row: usize,
    /// The rows that the pad has asked to go down by in this frame.
    steps: isize,
    /// Which way the stick leans. It must come back before it steps again.
    lean: isize,
    presses: bool,
    cancels: bool,
}

impl Cursor {
    /// While the menu is up it takes the pad, and leaves the game one at rest.
    pub(crate) fn follow(&mut self, is_paused: bool, pad: &mut Pad) {
        let lean = -pad.left_stick().y.round() as isize;
        let (row, last) = (self.row, self.lean);
        *self = Self {
            lean,
            ..Self::default()
        };
        if is_paused {
            let pad = std::mem::take(pad);
            let [up, down] = [PadControl::Up, PadControl::Down].map(|it| pad.pressed(it));
            self.row = row;
            self.steps = isize::from(down) - isize::from(up) + if lean == last { 0 } else { lean };
            self.presses = pad.pressed(PadControl::South);
            self.cancels = pad.pressed(PadControl::East);
        }
    }
}

/// The menu stays whole over a picture that is smaller than this.
const LEAST_ROOM: Vec2 = Vec2::new(312.0, 400.0);

/// Dims the node that it is described in.
pub(crate) fn scrim(ui: &mut Ui) {
    ui.panel(Style::new().cover(), ui.theme().scrim, |_| {});
}

pub(crate) fn menu(ui: &mut Ui, game: &mut Game, has_editor: bool, rows: &[PauseRow]) {
    let switch = match game.is_editing() {
        true => "Play (F2)",
        false => "Edit Level (F2)",
    };
    let acts = [("Resume", Act::Resume)].into_iter();
    let acts = acts.chain(has_editor.then_some((switch, Act::Switch)));
    let acts = acts.chain(rows.iter().map(|row| (row.label, Act::Run(row.line))));
    let acts = acts.chain([("Quit", Act::Quit)]);

    let modal = Modal::new("Paused").width(280.0).within(room(ui, game));
    let modal = modal.show(ui, |ui| {
        let buttons = |ui: &mut Ui| buttons(ui, &mut game.pause_cursor, acts.clone());
        let clicked = ui.container(Style::column().gap(6.0), buttons);
        if !game.is_editing() {
            ui.container(Style::column().gap(4.0), keys);
        }
        clicked
    });
    let cursor = &game.pause_cursor;
    let pressed = (acts.clone().nth(cursor.row)).filter(|_| modal.accepted || cursor.presses);
    let canceled = (modal.dismissed || cursor.cancels).then_some(Act::Resume);
    let Some(act) = modal.inner.or(pressed.map(|(_, act)| act)).or(canceled) else {
        return;
    };
    game.paused = false;
    ui.request_frame();
    match act {
        Act::Resume => {}
        Act::Switch => {
            game.send(Request::Editing(!game.is_editing()));
        }
        Act::Run(line) => game.queue_line(line),
        Act::Quit => game.quit(),
    }
}

#[derive(Clone, Copy)]
enum Act {
    Resume,
    Switch,
    Run(&'static str),
    Quit,
}

/// Moves the cursor, and gives the row that was clicked.
fn buttons(
    ui: &mut Ui,
    cursor: &mut Cursor,
    acts: impl Iterator<Item = (&'static str, Act)> + Clone,
) -> Option<Act> {
    let [up, down] = [Key::Up, Key::Down].map(|key| isize::from(ui.take_key(key)));
    let row = cursor.row as isize + cursor.steps + down - up;
    cursor.row = row.rem_euclid(acts.clone().count() as isize) as usize;
    let mut clicked = None;
    for (index, (label, act)) in acts.enumerate() {
        let mut button = Button::new(label).wide().height(BUTTON_HEIGHT);
        if index == cursor.row {
            button = button.primary();
        }
        if ui.keyed(index).add(button).clicked() {
            clicked = Some(act);
        }
    }
    clicked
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
