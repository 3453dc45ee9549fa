//! The actions on the history and the selection.

use std::fmt;

use dh_engine::Game;
use dh_world::{Handle, Object};
use halcyon::{Chord, Key};

use super::{Action, Obstacle};
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::features::Feature;
use crate::history::Direction;
use crate::selection::Selection;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[
        &UNDO,
        &REDO,
        &SELECT_ALL,
        &SELECT_DISABLED,
        &SELECT_INVISIBLE,
        &DESELECT_ALL,
        &INVERT_SELECTION,
        &DELETE,
    ],
    ..Feature::EMPTY
};

pub(crate) const UNDO: Action = Action {
    verb: "editor.undo",
    label: "Undo",
    help: "Takes back your last act.",
    shortcuts: &[Chord::ctrl(Key::Z)],
    detail: |editor, _, out| name_the_act(editor, Direction::Undo, out),
    obstacle: |editor, game| {
        let empty = editor.history.next(Direction::Undo).is_none();
        needs_authority_to(Direction::Undo, editor, game)
            .or(empty.then_some(Obstacle::Idle("There is nothing to undo")))
    },
    run: |editor, game| editor.history.step(Direction::Undo, game),
    ..Action::PLAIN
};

pub(crate) const REDO: Action = Action {
    verb: "editor.redo",
    label: "Redo",
    help: "Does again the act that you last took back.",
    shortcuts: &[Chord::ctrl(Key::Y), Chord::ctrl(Key::Z).shift()],
    detail: |editor, _, out| name_the_act(editor, Direction::Redo, out),
    obstacle: |editor, game| {
        let empty = editor.history.next(Direction::Redo).is_none();
        needs_authority_to(Direction::Redo, editor, game)
            .or(empty.then_some(Obstacle::Idle("There is nothing to redo")))
    },
    run: |editor, game| editor.history.step(Direction::Redo, game),
    ..Action::PLAIN
};

pub(crate) const SELECT_ALL: Action = Action {
    verb: "editor.selectAll",
    label: "Select All",
    help: "Selects every object in the map.",
    shortcuts: &[Chord::ctrl(Key::A)],
    run: |editor, game| editor.selection = matching(game, |_, _| true),
    ..Action::PLAIN
};

pub(crate) const SELECT_DISABLED: Action = Action {
    verb: "editor.selectDisabled",
    label: "Select Disabled",
    help: "Selects the objects that are switched off.",
    run: |editor, game| editor.selection = matching(game, |_, object| !object.is_on()),
    ..Action::PLAIN
};

pub(crate) const SELECT_INVISIBLE: Action = Action {
    verb: "editor.selectInvisible",
    label: "Select Invisible",
    help: "Selects the objects that are switched off, or whose renderer is.",
    run: |editor, game| editor.selection = matching(game, |_, object| !object.visible()),
    ..Action::PLAIN
};

pub(crate) const DESELECT_ALL: Action = Action {
    verb: "editor.deselectAll",
    label: "Deselect All",
    help: "Empties the selection.",
    shortcuts: &[Chord::ctrl(Key::A).shift()],
    obstacle: |editor, game| {
        needs_a_selection(editor, game).filter(|_| !editor.selection.is_root())
    },
    run: |editor, _| editor.selection = Selection::default(),
    ..Action::PLAIN
};

pub(crate) const INVERT_SELECTION: Action = Action {
    verb: "editor.invertSelection",
    label: "Invert Selection",
    help: "Selects every object that is not selected.",
    shortcuts: &[Chord::ctrl(Key::I)],
    run: |editor, game| {
        editor.selection = matching(game, |handle, _| !editor.selection.contains(handle))
    },
    ..Action::PLAIN
};

pub(crate) const DELETE: Action = Action {
    verb: "editor.delete",
    label: "Delete",
    help: "Deletes the selection, with all that is filed under it.",
    shortcuts: &[Chord::new(Key::Delete)],
    obstacle: crate::editing::changes_the_selection,
    run: crate::editing::delete,
    ..Action::PLAIN
};

/// A guest who may spawn may also take that back.
fn needs_authority_to(direction: Direction, editor: &Editor, game: &Game) -> Option<Obstacle> {
    needs_authority(editor, game).filter(|_| {
        let edits = editor.history.next_edits(direction);
        let is_of_spawns = edits.is_some_and(|it| game.scene().concern_only_spawns(it));
        !is_of_spawns || game.authority().may_spawn().is_err()
    })
}

fn name_the_act(editor: &Editor, direction: Direction, out: &mut fmt::Formatter) -> fmt::Result {
    editor
        .history
        .next(direction)
        .map_or(Ok(()), |act| write!(out, " {act}"))
}

pub(crate) fn needs_a_selection(editor: &Editor, _: &Game) -> Option<Obstacle> {
    editor
        .selection
        .is_empty()
        .then_some(Obstacle::Idle("Nothing is selected"))
}

fn matching(game: &Game, wanted: impl Fn(Handle, &Object) -> bool) -> Selection {
    let objects = game.scene().objects();
    objects
        .filter(|(handle, object)| wanted(*handle, object))
        .map(|(handle, _)| handle)
        .collect()
}
