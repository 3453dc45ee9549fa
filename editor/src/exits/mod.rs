//! Every way out of unsaved work: quitting, closing a tab or the editor, another map or room, Discard
//! Changes, and the ends that nobody asked for.

mod question;
pub(crate) mod resume;
mod stakes;

use std::panic::{AssertUnwindSafe, catch_unwind};

use dh_engine::{Game, Notice};
use halcyon::Ui;

use crate::actions::file;
use crate::assets::files::{self, Borrowed};
use crate::editor::Editor;
use crate::maps::{self, Destination};
use crate::tabs::{self, TabId};
use question::Answer;
use stakes::Stakes;
pub(crate) use stakes::holds_the_last_copy;

/// A wait that lasts longer than this many seconds shows a box, from which it can be called off.
const UNSEEN_WAIT: f64 = 0.5;

pub(crate) enum Exit {
    Quit,
    /// The program must end, and nobody is there to ask. The edits stay in their snapshots.
    Terminate,
    Close(TabId),
    /// The front tab goes to another map or room.
    Open(Destination),
    /// The front tab goes back to its file.
    Discard,
    /// The bar's close box: back to the game, with the front tab's edits saved or dropped.
    Shut,
}

/// It belongs to the window, whichever tab and map that shows.
#[derive(Default)]
pub(crate) struct Exits {
    leaving: Option<Leaving>,
    pub resume: resume::Resume,
}

struct Leaving {
    exit: Exit,
    /// The tab that was in front when it was asked for.
    front: TabId,
    step: Step,
    waits_since: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// Lets a field commit what was typed into it.
    Committing,
    /// Cancels a drag, whose release may never come.
    LettingGo,
    /// Waits for the server and the disk, to see whether anything is left to ask about.
    Settling,
    Asking,
    Saving,
    Discarding,
}

impl Exit {
    fn ends_the_program(&self) -> bool {
        matches!(self, Self::Quit | Self::Terminate)
    }

    fn takes(&self, tab: TabId, front: TabId) -> bool {
        match self {
            Self::Quit | Self::Terminate => true,
            Self::Close(closed) => tab == *closed,
            Self::Open(_) | Self::Discard | Self::Shut => tab == front,
        }
    }
}

impl Exits {
    pub(crate) fn is_asking(&self) -> bool {
        self.leaving.is_some() || self.resume.is_asking()
    }

    /// A resume stands still while the user `is_asked` something.
    pub(crate) fn is_busy(&self, is_asked: bool) -> bool {
        let is_under_way = |it: &Leaving| it.step != Step::Asking;
        self.leaving.as_ref().is_some_and(is_under_way) || self.resume.is_busy(is_asked)
    }
}

/// Sets out, and asks first about what that would lose.
pub(crate) fn request(editor: &mut Editor, exit: Exit) {
    let leaving = &mut editor.exits.leaving;
    if !(leaving.as_ref()).is_some_and(|it| matches!(it.exit, Exit::Terminate)) {
        *leaving = Some(Leaving {
            exit,
            front: editor.tabs.front_id(),
            step: Step::Committing,
            waits_since: None,
        });
    }
}

/// Whether the program may end at once. If not, it is ended from here, when that loses nothing.
pub(crate) fn may_quit(editor: &mut Editor, game: &mut Game) -> bool {
    let exit = match game.is_terminating() {
        true => Exit::Terminate,
        false => Exit::Quit,
    };
    let is_free = !editor.typing && Stakes::of(&exit, editor, game).is_nothing();
    if !is_free {
        request(editor, exit);
    }
    is_free
}

/// Takes the front tab elsewhere, at once if that loses nothing. A script is refused and not asked.
pub(crate) fn open(editor: &mut Editor, game: &mut Game, to: Destination) -> Result<(), String> {
    let exit = Exit::Open(to);
    let stakes = Stakes::of(&exit, editor, game);
    match exit {
        Exit::Open(to) if stakes.is_nothing() => return maps::depart(editor, to),
        _ if game.is_scripted() && stakes.has_edits() => {
            return Err("there are unsaved edits; editor.save or scene.discard first".to_owned());
        }
        exit => request(editor, exit),
    }
    Ok(())
}

/// Leaves once nothing is unsaved or the user has given it up. Call it first in a frame: it may put
/// another editor in this one's place.
pub(crate) fn begin_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    resume::begin_frame(editor, game);
    let Some(mut leaving) = editor.exits.leaving.take() else {
        return;
    };
    let is_about_the_front = matches!(leaving.exit, Exit::Open(_) | Exit::Discard | Exit::Shut);
    if is_about_the_front && leaving.front != editor.tabs.front_id() {
        return;
    }
    if leaving.step == Step::Committing {
        leaving.step = Step::LettingGo;
        if editor.typing && (leaving.exit.ends_the_program() || !game.console.has_keyboard(ui)) {
            ui.clear_focus();
            editor.exits.leaving = Some(leaving);
            return;
        }
    }
    if leaving.step == Step::LettingGo {
        leaving.step = Step::Settling;
        if leaving.exit.takes(editor.tabs.front_id(), leaving.front) {
            tabs::put_down(editor, game);
        }
    }
    let stakes = Stakes::of(&leaving.exit, editor, game);
    let is_unasked = matches!(leaving.exit, Exit::Terminate);
    match leaving.step {
        Step::Asking if !stakes.losses.is_empty() => {}
        // A room that does not answer must not keep somebody who has given its edits up.
        step if stakes.is_writing || (stakes.is_unanswered && step != Step::Discarding) => {}
        Step::Settling if !stakes.losses.is_empty() && !is_unasked => leaving.step = Step::Asking,
        // The Save failed or met a clash, and has said so.
        Step::Saving if stakes.has_edits() => return,
        step => return leave(ui, editor, game, leaving.exit, step),
    }
    editor.exits.leaving = Some(leaving);
}

fn leave(ui: &mut Ui, editor: &mut Editor, game: &mut Game, exit: Exit, last: Step) {
    ui.request_frame();
    match exit {
        Exit::Quit => {
            tabs::visit(editor, game, |_| true, |it, _| it.recovery.give_up());
            ui.quit();
        }
        Exit::Terminate => ui.quit(),
        Exit::Close(tab) => tabs::remove(editor, game, tab),
        // The edits go with the map, so a load that fails has cost nothing.
        Exit::Open(destination) => {
            if let Err(refusal) = maps::depart(editor, destination) {
                game.notify(Notice::Refusal, refusal);
            }
        }
        Exit::Discard | Exit::Shut => {
            if last == Step::Discarding {
                file::DISCARD_UNASKED.invoke(editor, game);
            }
            if matches!(exit, Exit::Shut) {
                file::LEAVE.invoke(editor, game);
            }
        }
    }
}

/// Shows the box that is up. Call it after the tabs and their recovery have had their turn.
pub(crate) fn end_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    resume::end_frame(ui, editor, game);
    let Some(mut leaving) = editor.exits.leaving.take() else {
        return;
    };
    let answer = if leaving.step == Step::Asking {
        leaving.waits_since = None;
        let stakes = Stakes::of(&leaving.exit, editor, game);
        question::ask(ui, &leaving.exit, &stakes)
    } else if ui.time() < *leaving.waits_since.get_or_insert(ui.time()) + UNSEEN_WAIT {
        ui.request_frame();
        None
    } else {
        question::wait(ui, &leaving.exit)
    };
    if answer.is_some() {
        ui.request_frame();
    }
    match answer {
        None => {}
        Some(Answer::Save) => {
            leaving.step = Step::Saving;
            let is_meant = |tab| leaving.exit.takes(tab, leaving.front);
            tabs::visit(editor, game, is_meant, |editor, game| {
                if stakes::edits_lost_by(&leaving.exit, game) > 0 && tabs::may_save(editor, game) {
                    files::save_materials(editor, game, Borrowed::MakeVariants);
                    editor.saving.save();
                }
            });
        }
        Some(Answer::SaveCopy) => return file::SAVE_COPY.invoke(editor, game),
        Some(Answer::Discard) => leaving.step = Step::Discarding,
        Some(Answer::Cancel) => return,
    }
    editor.exits.leaving = Some(leaving);
}

/// The program is ending, perhaps in a panic. Keeps what nobody has given up, and says where.
pub(crate) fn end(editor: &mut Editor, game: &mut Game) {
    let mut has_kept = false;
    // A panic may have left anything half done, so each step is tried on its own.
    let attempt = |step: &mut dyn FnMut()| drop(catch_unwind(AssertUnwindSafe(step)));
    let mut rescue = |editor: &mut Editor, game: &mut Game| {
        attempt(&mut || editor.recovery.keep_now(game, &editor.saving));
        if let Some(file) = editor.recovery.finish() {
            has_kept = true;
            let (name, file) = (editor.map.source.barcode.name(), file.display());
            log::warn!(
                "The unsaved edits to {name} are kept in {file}. The next start offers them."
            );
        }
    };
    attempt(&mut || tabs::visit(editor, game, |_| true, &mut rescue));
    attempt(&mut || resume::end(editor, has_kept));
}
