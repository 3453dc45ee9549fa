//! The developer overlay: in play, a bar with the readouts and debug views, and the console.

use dh_render::DebugView;
use dh_world::Request;
use halcyon::{BarCloseBox, BarMenu, Key, MenuItem, Style, Transition, Ui, WindowFrame, vec2};

use crate::{Game, Preference, Severity, readouts};

const READOUTS: [(&str, &Preference<bool>); 3] = [
    ("Frame", &readouts::FRAME),
    ("Position", &readouts::POSITION),
    ("Axes", &readouts::AXES),
];

#[derive(Default)]
pub(crate) struct Overlay {
    open: bool,
    console_open: bool,
}

impl Overlay {
    pub(crate) fn is_open(&self) -> bool {
        self.open
    }

    /// Opens it with the caret at the prompt, or shuts it.
    pub(crate) fn toggle(&mut self, game: &mut Game) {
        self.open = !self.open;
        self.console_open = self.open;
        if self.open {
            game.console.focus();
        }
    }

    pub(crate) fn shut(&mut self) {
        self.open = false;
    }

    /// Takes the backquote, unless it is being typed into a field other than the prompt.
    pub(crate) fn take_key(&mut self, ui: &mut Ui, game: &mut Game) {
        let at_prompt = game.console.has_keyboard(ui);
        if ui.shortcut(Key::Backquote) || (at_prompt && ui.take_key(Key::Backquote)) {
            self.toggle(game);
        }
    }

    /// Describes its part of a frame of play.
    pub(crate) fn frame(&mut self, ui: &mut Ui, game: &mut Game, has_editor: bool) {
        Transition::chrome("overlay", self.open).show(ui, |ui| self.bar(ui, game, has_editor));
        if !self.open {
            return;
        }
        let mut room = ui.window_rect();
        room.cut_top(ui.theme().bar_height);
        ui.container(Style::column().at(room), |ui| readouts::show(ui, game));
        let had_keyboard = game.console.has_keyboard(ui);
        WindowFrame::new("console", "Console")
            .size(vec2(760.0, 400.0).min(room.size()))
            .min_size(vec2(360.0, 160.0))
            .within(room)
            .resizable()
            .collapsible()
            .ignore_escape()
            .show(ui, &mut self.console_open, |ui| game.show_console(ui));
        // An empty prompt answers Escape by giving up the caret.
        if ui.shortcut(Key::Escape) || (had_keyboard && ui.focused().is_none()) {
            self.open = false;
        }
    }

    fn bar(&mut self, ui: &mut Ui, game: &mut Game, has_editor: bool) {
        ui.bar(|ui| {
            let accent = ui.theme().accent;
            BarMenu::new("DH.Overlay")
                .color(accent)
                .show(ui, |ui| session_rows(ui, game, has_editor));
            ui.menu("Readouts", |ui| readout_rows(ui, game));
            ui.menu("Water", |ui| water_rows(ui, game));
            ui.menu("Debug View", |ui| debug_view_rows(ui, game));
            ui.spacer();
            let inks = [Severity::Info, Severity::Warning, Severity::Error].map(|it| it.ink(ui));
            let badge = game.console.badge(ui, self.console_open, inks);
            if badge.tooltip(ui, "Show or hide the console").clicked() {
                self.console_open = !self.console_open;
                if self.console_open {
                    game.console.focus();
                }
            }
            let close = ui.add(BarCloseBox::new().label("Close the overlay"));
            if close.tooltip(ui, "Back to the game (`)").clicked() {
                self.open = false;
            }
        });
    }
}

fn session_rows(ui: &mut Ui, game: &mut Game, has_editor: bool) {
    if ui.menu_item("Pause").clicked() {
        game.pause();
    }
    if has_editor && ui.menu_item("Edit Level").clicked() {
        game.send(Request::Editing(true));
    }
    ui.separator();
    if ui.menu_item("Quit").clicked() {
        game.quit();
    }
}

fn readout_rows(ui: &mut Ui, game: &mut Game) {
    for (label, switch) in READOUTS {
        let on = game.preferences.on(switch);
        if ui.add(MenuItem::new(label).checked(on)).clicked() {
            game.preferences.set(switch, !on);
        }
    }
}

fn water_rows(ui: &mut Ui, game: &mut Game) {
    for switch in crate::water::SWITCHES {
        let on = game.preferences.on(switch.preference);
        if ui.add(MenuItem::new(switch.label).checked(on)).clicked() {
            game.preferences.set(switch.preference, !on);
        }
    }
}

fn debug_view_rows(ui: &mut Ui, game: &mut Game) {
    for name in DebugView::NAMES {
        let view = DebugView::named(name).expect("each name is a view's");
        let (initial, rest) = name.split_at(1);
        let initial = char::from(initial.as_bytes()[0].to_ascii_uppercase());
        let label = format_args!("{initial}{rest}");
        let row = MenuItem::new(label).checked(game.preferences.debug_view() == view);
        if ui.add(row).clicked() {
            game.preferences.set_debug_view(view);
        }
    }
}
