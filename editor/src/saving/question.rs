//! The one guard on every way of dropping unsaved work: quitting, another map, and Discard Changes.

use dh_engine::{Game, Notice};
use halcyon::{Button, Label, Modal, Ui};

use crate::actions::file;
use crate::assets::files::{self, Borrowed};
use crate::dialog::{buttons, counted};
use crate::editor::Editor;
use crate::maps::{self, Destination};

/// Something that would lose work, and is asked about first.
#[derive(Debug)]
pub(crate) enum Question {
    Discard,
    Quit,
    Open(Destination),
}

#[derive(Default)]
pub(super) struct Guard {
    pub question: Option<Question>,
    /// Whether it was answered with Save, and waits to see that through.
    pub is_saving: bool,
    pub has_quit: bool,
}

#[derive(Clone, Copy)]
enum Answer {
    Save,
    Discard,
    Cancel,
}

/// Asks the question that is up, and carries on once nothing is unsaved or the user gives it up.
pub(crate) fn guard(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let saving = &mut editor.saving;
    let Some(question) = &saving.guard.question else {
        return;
    };
    let edits = match question {
        Question::Quit if game.room().outlives_session() => 0,
        _ => game.scene().unsaved_count(),
    };
    let is_writing = saving.wanted || editor.assets.files.is_writing() || game.room().awaits_save();
    let is_settled = game.is_settled() && !is_writing;
    let goes_on = if edits == 0 {
        // A Save to core builds too, and no map opens during a build.
        let waits = matches!(question, Question::Open(_)) && editor.building.is_building();
        if waits || !is_settled {
            return;
        }
        !matches!(question, Question::Discard)
    } else if saving.guard.is_saving {
        if !is_settled {
            return;
        }
        // The Save failed or met a clash, and has said so.
        false
    } else {
        let has_source = editor.map.has_source() || game.room().holder().is_some();
        match ask(ui, question, edits, has_source) {
            None => return,
            Some(Answer::Save) if has_source => {
                (saving.wanted, saving.only, saving.guard.is_saving) = (true, None, true);
                files::save_materials(editor, game, Borrowed::MakeVariants);
                return ui.request_frame();
            }
            Some(Answer::Save) => {
                file::SAVE_COPY.invoke(editor, game);
                false
            }
            Some(Answer::Discard) => true,
            Some(Answer::Cancel) => false,
        }
    };
    ui.request_frame();
    match editor.saving.guard.question.take().filter(|_| goes_on) {
        Some(Question::Discard) => file::DISCARD_UNASKED.invoke(editor, game),
        Some(Question::Quit) => {
            editor.saving.guard.has_quit = true;
            ui.quit();
        }
        // The edits go with the map, so a load that fails has cost nothing.
        Some(Question::Open(destination)) => {
            if let Err(refusal) = maps::depart(editor, destination) {
                game.notify(Notice::Refusal, refusal);
            }
        }
        None => {}
    }
}

fn ask(ui: &mut Ui, question: &Question, edits: usize, has_source: bool) -> Option<Answer> {
    let (title, act) = match question {
        Question::Discard => ("Discard changes?", "Going back to the saved map".to_owned()),
        Question::Quit => ("Save before quitting?", "Quitting".to_owned()),
        Question::Open(map) => ("Save before leaving?", format!("Opening {map}")),
    };
    let offers_save = !matches!(question, Question::Discard);
    let modal = Modal::new(title).width(380.0).show(ui, |ui| {
        let edits = counted(edits, "unsaved edit");
        ui.add(Label::new(format_args!("{act} will drop {edits}.")).wrap());
        buttons(ui, |ui| {
            let save = Button::new(if has_source { "Save" } else { "Save a Copy…" });
            let answers = [
                (
                    offers_save && ui.add(save.primary()).clicked(),
                    Answer::Save,
                ),
                (ui.button("Discard").clicked(), Answer::Discard),
                (ui.button("Cancel").clicked(), Answer::Cancel),
            ];
            (answers.into_iter()).find_map(|(picked, answer)| picked.then_some(answer))
        })
    });
    let entered = (modal.accepted && offers_save).then_some(Answer::Save);
    (modal.inner.or(entered)).or(modal.dismissed.then_some(Answer::Cancel))
}
