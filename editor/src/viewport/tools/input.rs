//! Hands a tool the presses that it claims, and the keys ahead of the global shortcuts.

use dh_engine::Game;
use glam::Vec2;
use halcyon::{Key, Response, Ui};

use super::lifecycle::{choose, lend};
use super::{Claim, Pointer, interrupt, leave};
use crate::actions::edit::UNDO;
use crate::editor::Editor;

/// The keys of the sub-tools.
pub(super) const DIGITS: [Key; 9] = [
    Key::Digit1,
    Key::Digit2,
    Key::Digit3,
    Key::Digit4,
    Key::Digit5,
    Key::Digit6,
    Key::Digit7,
    Key::Digit8,
    Key::Digit9,
];

/// What the left button's press is to the tool.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Hold {
    #[default]
    Free,
    /// It is the tool's if it becomes a drag.
    Waiting,
    Held,
    /// It is over for the tool, and its release is nobody's click.
    Spent,
}

/// Whether a press in the view ends in this frame with nothing done. It takes Escape.
pub(crate) fn is_broken(ui: &mut Ui, view: &Response, game: &Game) -> bool {
    let is_lost = view.cancelled() || !(view.held() || view.released());
    is_lost || game.view.rect().size().min_element() < 1.0 || ui.take_key(Key::Escape)
}

/// Says whether the tool has the pointer. Unless it is `free`, the tool cannot take it, and a press
/// that is in hand holds still.
pub(crate) fn follow_pointer(
    ui: &mut Ui,
    (view, free): (&Response, bool),
    editor: &mut Editor,
    game: &mut Game,
) -> bool {
    if view.pressed() && editor.tools.hold == Hold::Spent {
        editor.tools.hold = Hold::Free;
    }
    let mut claim = Claim::Nothing;
    if editor.tools.hold == Hold::Free {
        claim = aim(ui, (view, free), editor, game);
        if view.pressed() && claim != Claim::Nothing && editor.tools.mode.is_some() {
            editor.tools.hold = Hold::Waiting;
        }
    }
    // A second finger means the camera.
    let is_pinched = view.pan() != Vec2::ZERO || view.pinch() != 0.0;
    if editor.tools.is_pressed() && (is_pinched || is_broken(ui, view, game)) {
        interrupt(editor, game);
    }
    let is_drag = view.dragged() || view.drag_stopped();
    if editor.tools.hold == Hold::Waiting && (claim == Claim::Press || is_drag) {
        editor.tools.hold = Hold::Held;
        let pointer = Pointer::at(view.press_origin(), ui, view, game);
        lend(editor, game, |tool, cx| tool.press(cx, &pointer));
    }
    if editor.tools.hold == Hold::Held {
        carry_on(ui, (view, free), editor, game);
    }
    let has_pointer = match editor.tools.hold {
        Hold::Free => claim == Claim::Press,
        Hold::Waiting => !view.released(),
        Hold::Held | Hold::Spent => true,
    };
    if !view.held() {
        editor.tools.hold = Hold::Free;
    }
    if view.released() && editor.tools.mode.is_some() {
        // The tool aims again from the next frame.
        ui.request_frame();
    }
    has_pointer
}

fn aim(ui: &Ui, (view, free): (&Response, bool), editor: &mut Editor, game: &mut Game) -> Claim {
    let pixel = if view.pressed() {
        Some(view.press_origin())
    } else {
        (ui.input().pointer()).filter(|_| view.hovered() && !view.held() && !view.released())
    };
    let pointer = (pixel.filter(|_| free)).map(|pixel| Pointer::at(pixel, ui, view, game));
    let claim = lend(editor, game, |tool, cx| tool.aim(cx, pointer.as_ref()));
    claim.filter(|_| pointer.is_some()).unwrap_or_default()
}

fn carry_on(ui: &mut Ui, (view, free): (&Response, bool), editor: &mut Editor, game: &mut Game) {
    if view.dragged() {
        ui.keep_finger();
    }
    let pixel = (ui.input().pointer()).unwrap_or(view.press_origin() + view.drag_total());
    let pointer = Pointer::at(pixel, ui, view, game);
    if free {
        lend(editor, game, |tool, cx| tool.drag(cx, &pointer));
    }
    if view.released() && editor.tools.hold == Hold::Held {
        editor.tools.hold = Hold::Spent;
        lend(editor, game, |tool, cx| tool.release(cx, &pointer));
    }
}

/// Gives the mode its keys. Call it just before the global shortcuts, under their conditions.
pub(crate) fn keys(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(mode) = editor.tools.mode.filter(|_| !ui.is_typing()) else {
        return;
    };
    let is_key = |event: &halcyon::Event| matches!(event, halcyon::Event::Key { .. });
    if !ui.input().events().iter().any(|(event, _)| is_key(event)) {
        return;
    }
    ui.request_frame();
    if !editor.viewport.covered {
        lend(editor, game, |tool, cx| tool.keys(ui, cx));
        for (subtool, key) in DIGITS.into_iter().take(mode.subtools.len()).enumerate() {
            if editor.tools.is_on(mode) && !editor.tools.is_pressed() && ui.shortcut(key) {
                choose(editor, game, subtool);
            }
        }
    }
    if editor.tools.gesture.is_some() {
        // The act that the hand means to take back is the one that it has not finished.
        let undoes = UNDO.chords(&game.preferences).any(|it| ui.shortcut(it));
        if undoes || ui.shortcut(Key::Escape) {
            interrupt(editor, game);
        }
    } else if editor.tools.mode.is_some() && ui.shortcut(Key::Escape) {
        leave(editor, game);
    }
}
