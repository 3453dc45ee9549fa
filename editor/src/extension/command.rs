//! A game's command, as an action of the editor's.

use dh_engine::{Game, Notice};
use dh_world::Handle;
use halcyon::Chord;

use super::Context;
use crate::actions::{Action, Obstacle};
use crate::editing::needs_authority;

/// Something that is done at once: a menu row, an entry of the palette, a console verb and a
/// shortcut that the user can change. It is dead for one who may not edit.
pub trait Command: 'static {
    /// Its console verb, such as `coins.ring`.
    const NAME: &'static str;
    /// What its row says.
    const LABEL: &'static str;
    /// What it does, in a sentence.
    const HELP: &'static str;
    /// Its chord, until the user binds another.
    const SHORTCUT: Option<Chord> = None;

    /// Why it cannot run just now, if so. Its row is then dead, and says this.
    fn obstacle(_game: &Game, _selection: &[Handle]) -> Option<&'static str> {
        None
    }

    /// Does it. An error is shown as a refusal, and fails a script's line.
    fn run(context: &mut Context) -> Result<(), String>;
}

pub(super) fn action<C: Command>() -> Action {
    Action {
        verb: C::NAME,
        label: C::LABEL,
        help: C::HELP,
        shortcuts: const { C::SHORTCUT.as_slice() },
        obstacle: |editor, game| {
            let own = || C::obstacle(game, editor.selection.members()).map(Obstacle::Refused);
            needs_authority(editor, game).or_else(own)
        },
        run: |editor, game| {
            if let Err(why) = C::run(&mut Context { editor, game }) {
                game.notify(Notice::Refusal, why);
            }
        },
        ..Action::PLAIN
    }
}
