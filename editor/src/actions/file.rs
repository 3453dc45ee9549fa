//! The actions that write, build and leave the map.

use dh_engine::Notice;
use dh_world::Request;
use halcyon::{Chord, Key};

use super::{Action, Obstacle, WhileTyping};
use crate::assets::files::{self, Borrowed};
use crate::editing::needs_authority;
use crate::exits::{self, Exit};
use crate::features::Feature;
use crate::saving::{errand, pending_names};

pub(crate) const FEATURE: Feature = Feature {
    actions: &[
        &SAVE,
        &SAVE_COPY,
        &DISCARD,
        &DISCARD_UNASKED,
        &RELOAD,
        &BUILD,
        &PAUSE,
        &LEAVE,
        &QUIT,
    ],
    ..Feature::EMPTY
};

/// Why a map cannot be saved or built, as the bar says it.
pub(crate) const SOURCELESS: &str = "no one holds the source; use Save a Copy…";
const NO_SOURCE: Obstacle = Obstacle::Refused(SOURCELESS);
pub(crate) const NOT_HERE: Obstacle = Obstacle::Refused("This map has no source on this machine");
const SAVING: Obstacle = Obstacle::Refused("A save is already running");
const BUILDING: Obstacle = Obstacle::Refused("A build is already running");
const NOTHING_PENDING: Obstacle = Obstacle::Idle("There are no unsaved edits");
const NOTHING_ENTERED: Obstacle =
    Obstacle::Idle("There are no unsaved edits · what you type counts once you press Enter");

/// What runs on this machine needs the source here, whoever holds it.
fn needs_source(editor: &crate::editor::Editor, game: &dh_engine::Game) -> Option<Obstacle> {
    let reason = game.room().holder().map_or(NO_SOURCE, |_| NOT_HERE);
    (!editor.map.has_source()).then_some(reason)
}

pub(crate) const SAVE: Action = Action {
    verb: "editor.save",
    label: "Save",
    help: "Writes the pending edits into the map and its own materials, and changes no other byte.",
    shortcuts: &[Chord::ctrl(Key::S)],
    while_typing: WhileTyping::PassesBy,
    detail: |editor, game, out| {
        if editor.map.is_in_checkout() {
            out.write_str(" to core")?;
        }
        match game.scene().unsaved_count() {
            0 => Ok(()),
            count => write!(out, " ({count})"),
        }
    },
    stand_in: |editor, game| (!errand::is_possible(editor, game)).then_some(&SAVE_COPY),
    obstacle: |editor, game| {
        let is_idle = game.scene().unsaved_count() == 0 && game.is_settled();
        let idle = if editor.typing {
            NOTHING_ENTERED
        } else {
            NOTHING_PENDING
        };
        needs_authority(editor, game)
            .or(game.room().is_saving().then_some(SAVING))
            .or(is_idle.then_some(idle))
            .or((!errand::is_possible(editor, game)).then_some(NO_SOURCE))
    },
    run: |editor, game| {
        files::save_materials(editor, game, Borrowed::Leave);
        editor.saving.save();
    },
    ..Action::PLAIN
};

pub(crate) const SAVE_COPY: Action = Action {
    verb: "editor.askForCopy",
    needs_map: true,
    label: "Save a Copy…",
    help: "Asks where to save a copy of the map as it stands.",
    obstacle: |editor, game| {
        needs_authority(editor, game).or(editor.building.is_building().then_some(BUILDING))
    },
    run: |editor, game| editor.building.ask_for_copy(game),
    ..Action::PLAIN
};

pub(crate) const DISCARD: Action = Action {
    verb: "editor.discard",
    label: "Discard Changes",
    help: "Asks whether to put the map back as it was last saved.",
    obstacle: |editor, game| {
        needs_authority(editor, game)
            .or((game.scene().unsaved_count() == 0).then_some(NOTHING_PENDING))
    },
    run: |editor, _| exits::request(editor, Exit::Discard),
    ..Action::PLAIN
};

pub(crate) const DISCARD_UNASKED: Action = Action {
    verb: "scene.discard",
    help: "Puts the map back as it was last saved, and clears the history.",
    obstacle: needs_authority,
    run: |editor, game| {
        game.send(Request::Discard);
        editor.history.clear();
    },
    ..Action::PLAIN
};

pub(crate) const RELOAD: Action = Action {
    verb: "editor.reload",
    help: "Drops the unsaved edits, and builds the map as its source now has it.",
    obstacle: |editor, game| needs_authority(editor, game).or(needs_source(editor, game)),
    run: |editor, game| {
        if game.scene().unsaved_count() > 0 {
            let names = pending_names(game.scene());
            game.notify(
                Notice::Warning,
                format!("dropped your unsaved edits to {names}"),
            );
        }
        (DISCARD_UNASKED.run)(editor, game);
        editor.building.build(&editor.map.source);
        editor.building.unwatch();
    },
    ..Action::PLAIN
};

pub(crate) const BUILD: Action = Action {
    verb: "editor.build",
    label: "Build",
    help: "Compiles the map's pallet and swaps the result in under you.",
    shortcuts: &[Chord::ctrl(Key::B)],
    detail: |editor, _, out| {
        out.write_str(if editor.building.is_building() {
            "ing…"
        } else {
            ""
        })
    },
    obstacle: |editor, game| {
        if editor.building.is_building() {
            return Some(BUILDING);
        }
        needs_source(editor, game)
    },
    run: |editor, _| editor.building.build(&editor.map.source),
    ..Action::PLAIN
};

pub(crate) const PAUSE: Action = Action {
    verb: "editor.pause",
    label: "Pause",
    help: "Raises the pause menu over the editor.",
    run: |_, game| game.pause(),
    ..Action::PLAIN
};

pub(crate) const LEAVE: Action = Action {
    verb: "editor.leave",
    label: "Back to the Game",
    help: "Goes back to your body. Pending edits are kept.",
    shortcuts: &[Chord::new(Key::F2)],
    run: |_, game| {
        game.send(Request::Editing(false));
    },
    ..Action::PLAIN
};

pub(crate) const QUIT: Action = Action {
    verb: "editor.quit",
    label: "Quit",
    help: "Ends the program, asking first if there are unsaved edits.",
    shortcuts: &[Chord::ctrl(Key::Q)],
    while_typing: WhileTyping::Commits,
    run: |_, game| game.quit(),
    ..Action::PLAIN
};
