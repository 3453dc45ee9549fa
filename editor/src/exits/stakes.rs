//! What an exit would lose, and what it has to wait for.

use dh_engine::Game;
use dh_world::net::Connection;

use super::Exit;
use crate::editor::Editor;
use crate::maps::Destination;
use crate::saving::errand;
use crate::tabs;

#[derive(Default)]
pub(super) struct Stakes {
    /// One for each tab that has something to lose.
    pub losses: Vec<Loss>,
    /// How many tabs the exit takes.
    pub tabs: usize,
    /// Whether this machine is writing files.
    pub is_writing: bool,
    /// Whether a server has yet to answer an edit or a Save.
    pub is_unanswered: bool,
}

pub(super) struct Loss {
    pub name: String,
    pub edits: usize,
    pub is_baking: bool,
    pub is_cut_off: bool,
    /// Whether it is the front tab, and Save has nowhere to go.
    pub needs_a_copy: bool,
}

impl Stakes {
    pub(super) fn of(exit: &Exit, editor: &mut Editor, game: &mut Game) -> Self {
        let (mut stakes, front) = (Self::default(), editor.tabs.front_id());
        let is_meant = |tab| exit.takes(tab, front);
        tabs::visit(editor, game, is_meant, |editor, game| {
            stakes.add(exit, editor, game);
        });
        stakes
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.losses.is_empty() && !self.is_writing && !self.is_unanswered
    }

    pub(super) fn has_edits(&self) -> bool {
        self.losses.iter().any(|loss| loss.edits > 0)
    }

    fn add(&mut self, exit: &Exit, editor: &Editor, game: &Game) {
        let is_cut_off = is_cut_off(game);
        self.tabs += 1;
        self.is_writing |= editor.saving.is_busy() || editor.assets.files.is_writing();
        // A Save to core builds too, and no map opens during a build.
        self.is_writing |= matches!(exit, Exit::Open(_)) && editor.building.is_building();
        self.is_unanswered |= !game.is_settled() || (game.room().awaits_save() && !is_cut_off);
        // Closing the editor costs nothing, so it asks only where Save can be the answer.
        let is_waived = matches!(exit, Exit::Shut) && !errand::is_possible(editor, game);
        let edits = if is_waived {
            0
        } else {
            edits_lost_by(exit, game)
        };
        let is_baking = editor.lighting.is_baking() || editor.reflections.is_busy();
        let is_baking = is_baking && !matches!(exit, Exit::Discard | Exit::Shut);
        if edits > 0 || is_baking {
            let cannot_save = is_cut_off || !errand::is_possible(editor, game);
            self.losses.push(Loss {
                name: editor.map.source.barcode.name().to_owned(),
                edits,
                is_baking,
                is_cut_off,
                needs_a_copy: cannot_save && editor.tabs.is_in_front(),
            });
        }
    }
}

/// Another map and Discard Changes take the edits from the whole room. Any other exit only leaves it.
pub(super) fn edits_lost_by(exit: &Exit, game: &Game) -> usize {
    let is_for_everybody = match exit {
        Exit::Open(to) => !matches!(to, Destination::Room(_)),
        other => matches!(other, Exit::Discard),
    };
    match is_for_everybody || holds_the_last_copy(game) {
        true => game.scene().unsaved_count(),
        false => 0,
    }
}

/// Whether the unsaved edits would be lost with this session. A room that runs elsewhere keeps its own.
pub(crate) fn holds_the_last_copy(game: &Game) -> bool {
    !game.room().outlives_session() || is_cut_off(game)
}

/// Whether an editor has lost a room that may not come back.
fn is_cut_off(game: &Game) -> bool {
    let is_lost = |it| matches!(it, Connection::Rejoining(_) | Connection::Ended(_));
    game.remote().is_some_and(|link| is_lost(link.connection()))
        && game.room().kicked().is_none()
        && game.authority().may_edit().is_ok()
        && !game.is_scripted()
}
