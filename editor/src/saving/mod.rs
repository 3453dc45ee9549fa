//! Save, and the guard on dropping unsaved work.

mod deleted;
mod question;

use dh_content::save_map;
use dh_engine::{Game, Notice};
use dh_world::Request;
use halcyon::Ui;

use crate::actions::{Action, file};
use crate::history::objects;
use crate::open_map::OpenMap;
use question::Answer;

#[derive(Default)]
pub(crate) struct Saving {
    /// A Save waits until the server has answered every edit, so that it sees all of them.
    wanted: bool,
    quit_after: bool,
    question: Option<Question>,
    deleted: deleted::Deleted,
}

/// Something that would lose work, and is asked about first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Discard,
    Quit,
}

impl Saving {
    pub(crate) fn is_busy(&self) -> bool {
        self.wanted
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub(crate) fn save(&mut self) {
        self.wanted = true;
    }

    pub(crate) fn ask(&mut self, question: Question) {
        self.question = Some(question);
    }

    /// With unsaved work it asks instead.
    pub(crate) fn may_quit(&mut self, game: &Game, map: &OpenMap) -> bool {
        let free = (game.scene().pending_count() == 0 && game.is_settled()) || !map.has_source();
        if !free {
            self.ask(Question::Quit);
        }
        free
    }

    /// Carries out a Save that is wanted, and says whether the source changed.
    pub(crate) fn update(&mut self, ui: &mut Ui, game: &mut Game, map: &OpenMap) -> bool {
        if !(game.is_settled() && std::mem::take(&mut self.wanted)) {
            return false;
        }
        let written = write(game, map, &mut self.deleted)
            .map_err(|cause| game.notify(Notice::Refusal, cause));
        if std::mem::take(&mut self.quit_after) && written.is_ok() {
            ui.quit();
        }
        written == Ok(true)
    }

    /// Shows the question that is up, and returns the action that its answer asks for.
    pub(crate) fn dialog(&mut self, ui: &mut Ui, game: &Game) -> Option<&'static Action> {
        let question = self.question?;
        let answer = question::ask(ui, question, game.scene().pending_count())?;
        self.question = None;
        ui.request_frame();
        match (question, answer) {
            (Question::Discard, Answer::Discard) => return Some(&file::DISCARD_UNASKED),
            (Question::Quit, Answer::Discard) => ui.quit(),
            (_, Answer::Save) => (self.wanted, self.quit_after) = (true, true),
            (_, Answer::Cancel) => {}
        }
        None
    }
}

/// Whether there was anything to write. A failure changes neither the file nor the world.
fn write(game: &mut Game, map: &OpenMap, deleted: &mut deleted::Deleted) -> Result<bool, String> {
    let scene = game.scene();
    let changes = scene.changes_to_save();
    let Some(file) = map.source.file.as_deref().filter(|_| !changes.is_empty()) else {
        return Ok(false);
    };
    let changes = deleted.exchange(file, changes);
    let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
    save_map(file, pallet, registry, &changes).map_err(|error| error.to_string())?;
    let name = file.file_name().unwrap_or_default().display();
    let what = match scene.pending().len() {
        0 => "the map's settings".to_owned(),
        count => objects(count),
    };
    game.notify(Notice::Success, format!("saved {what} to {name}"));
    game.send(Request::Saved(changes));
    Ok(true)
}
