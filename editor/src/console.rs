//! The Console window, and its badge on the bar.

use dh_engine::{Game, Preference, preferences};
use halcyon::{Chord, Color, Key, Rect, Style, Ui, vec2};

use crate::actions::Action;
use crate::editor::Editor;
use crate::features::Feature;
use crate::panels::Window;

preferences! {
    const PREFERENCES;
    /// Whether the Console is open.
    OPEN: bool = Preference::switch("client.editor.consoleOpen", true);
    /// The ink of the console badge's count of messages, once there are any.
    INFO_INK: Color = Preference::color("client.editor.consoleInfoColor", [205, 210, 220, 255]);
    /// The ink of the console badge's count of warnings, once there are any.
    WARNING_INK: Color = Preference::color("client.editor.consoleWarnColor", [253, 181, 57, 255]);
    /// The ink of the console badge's count of errors, once there are any.
    ERROR_INK: Color = Preference::color("client.editor.consoleErrorColor", [240, 96, 84, 255]);
}

const NAME: &str = "console";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&TOGGLE],
    windows: &[Window {
        name: NAME,
        title: "Console",
        floor: vec2(320.0, 90.0),
        open: Some(&OPEN),
        show,
    }],
    ..Feature::EMPTY
};

pub(crate) const TOGGLE: Action = Action {
    verb: "editor.console",
    label: "Console",
    help: "Raises the Console and gives it the keyboard, or puts it away.",
    shortcuts: &[Chord::new(Key::Backquote)],
    checked: Some(is_up),
    run: toggle,
    ..Action::PLAIN
};

/// Shows the counts, which are a switch for the window.
pub(crate) fn badge(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    // The one shortcut that the prompt does not keep. It is taken here, ahead of the windows, so
    // that the prompt is gone before the key's character reaches it.
    if game.console.has_keyboard(ui)
        && (TOGGLE.chords(&game.preferences)).any(|chord| ui.take_key(chord))
    {
        game.preferences.set(&OPEN, false);
    }
    let inks = [INFO_INK, WARNING_INK, ERROR_INK].map(|ink| game.preferences.color(&ink));
    let badge = game.console.badge(ui, is_up(editor, game), inks);
    if badge.tooltip(ui, "Show or hide the Console").clicked() {
        toggle(editor, game);
    }
}

/// Whether it is open, and not behind another tab.
fn is_up(editor: &Editor, game: &Game) -> bool {
    let in_front = editor
        .layout
        .as_ref()
        .is_none_or(|layout| layout.dock.body_rect(NAME).is_some());
    editor.to_raise == Some(NAME) || (game.preferences.on(&OPEN) && in_front)
}

fn toggle(editor: &mut Editor, game: &mut Game) {
    if is_up(editor, game) {
        editor.to_raise = None;
        game.preferences.set(&OPEN, false);
    } else {
        editor.to_raise = Some(NAME);
        game.console.focus();
    }
}

fn show(ui: &mut Ui, rect: Rect, _: &mut Editor, game: &mut Game) {
    ui.container(Style::column().at(rect), |ui| game.show_console(ui));
}
