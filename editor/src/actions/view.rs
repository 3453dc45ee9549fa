//! The actions that choose what is on screen and what a drag does.

use dh_engine::{Game, Preference};
use halcyon::{Chord, Key};

use super::Action;
use crate::editor::Editor;
use crate::features::Feature;
use crate::selection::Selection;
use crate::viewport::manipulators::{self, Mode};
use crate::viewport::tools;
use crate::{hierarchy, inspector, panels};

pub(crate) const FEATURE: Feature = Feature {
    actions: &[
        &HIERARCHY,
        &INSPECTOR,
        &TOOLS,
        &RESET_LAYOUT,
        &MOVE,
        &ROTATE,
        &SCALE,
        &VIEW_ONLY,
        &HANDLE_SPACE,
        &FRAME,
    ],
    ..Feature::EMPTY
};

pub(crate) const HIERARCHY: Action = Action {
    verb: "editor.hierarchy",
    label: "Hierarchy",
    help: "Shows or hides the Hierarchy.",
    checked: Some(|_, game| game.preferences.on(&hierarchy::OPEN)),
    run: |_, game| flip(game, &hierarchy::OPEN),
    ..Action::PLAIN
};

pub(crate) const INSPECTOR: Action = Action {
    verb: "editor.inspector",
    label: "Inspector",
    help: "Shows or hides the Inspector.",
    checked: Some(|_, game| game.preferences.on(&inspector::OPEN)),
    run: |_, game| flip(game, &inspector::OPEN),
    ..Action::PLAIN
};

pub(crate) const TOOLS: Action = Action {
    verb: "editor.tools",
    label: "Tools",
    help: "Shows or hides the toolbox.",
    checked: Some(|_, game| game.preferences.on(&panels::TOOLBOX_OPEN)),
    run: |_, game| flip(game, &panels::TOOLBOX_OPEN),
    ..Action::PLAIN
};

pub(crate) const RESET_LAYOUT: Action = Action {
    verb: "editor.resetLayout",
    label: "Reset Layout",
    help: "Puts every window back where it was at first.",
    run: |_, game| panels::reset(&mut game.preferences),
    ..Action::PLAIN
};

pub(crate) const MOVE: Action = Action {
    verb: "editor.move",
    label: "Move",
    help: "Gives the selection the arrows that move it.",
    shortcuts: &[Chord::new(Key::W), Chord::new(Key::Digit1)],
    run: |editor, game| tools::wear(editor, game, Mode::Move),
    ..Action::PLAIN
};

pub(crate) const ROTATE: Action = Action {
    verb: "editor.rotate",
    label: "Rotate",
    help: "Gives the selection the rings that turn it.",
    shortcuts: &[Chord::new(Key::E), Chord::new(Key::Digit2)],
    run: |editor, game| tools::wear(editor, game, Mode::Rotate),
    ..Action::PLAIN
};

pub(crate) const SCALE: Action = Action {
    verb: "editor.scale",
    label: "Scale",
    help: "Gives the selection the boxes that size it.",
    shortcuts: &[Chord::new(Key::R), Chord::new(Key::Digit3)],
    run: |editor, game| tools::wear(editor, game, Mode::Scale),
    ..Action::PLAIN
};

pub(crate) const VIEW_ONLY: Action = Action {
    verb: "editor.viewOnly",
    label: "View only",
    help: "Drops the selection. Nothing in the world answers the pointer.",
    shortcuts: &[Chord::new(Key::T)],
    run: |editor, game| {
        tools::wear(editor, game, Mode::ViewOnly);
        editor.selection = Selection::default();
    },
    ..Action::PLAIN
};

pub(crate) const HANDLE_SPACE: Action = Action {
    verb: "editor.handleSpace",
    label: "Handle space",
    help: "Switches the handles between the world's axes and the object's own.",
    shortcuts: &[Chord::new(Key::X)],
    run: |_, game| {
        let other = if manipulators::is_local(&game.preferences) {
            "global"
        } else {
            "local"
        };
        game.preferences.set(&manipulators::SPACE, other);
    },
    ..Action::PLAIN
};

pub(crate) const FRAME: Action = Action {
    verb: "editor.frame",
    label: "Frame Selection",
    help: "Flies to the selection. Over the Hierarchy, it scrolls to the active row instead.",
    shortcuts: &[Chord::new(Key::F)],
    run: frame,
    ..Action::PLAIN
};

pub(crate) fn flip(game: &mut Game, switch: &Preference<bool>) {
    game.preferences.set(switch, !game.preferences.on(switch));
}

fn frame(editor: &mut Editor, game: &mut Game) {
    if editor.selection.is_root() {
        editor
            .viewport
            .navigation
            .frame(game, &game.scene().roots().collect());
    } else if editor.hierarchy.has_pointer() {
        editor.hierarchy.reveal_again();
    } else {
        editor.viewport.navigation.frame(game, &editor.selection);
    }
}
