//! The box that asks before work is dropped.

use halcyon::{Button, Label, Modal, Ui};

use super::Question;
use crate::dialog::{buttons, counted};

#[derive(Clone, Copy)]
pub(super) enum Answer {
    Save,
    Discard,
    Cancel,
}

pub(super) fn ask(
    ui: &mut Ui,
    question: Question,
    edits: usize,
    has_source: bool,
) -> Option<Answer> {
    let (title, act) = match question {
        Question::Discard => ("Discard changes?", "Going back to the saved map"),
        Question::Quit => ("Save before quitting?", "Quitting"),
    };
    let modal = Modal::new(title).width(340.0).show(ui, |ui| {
        let edits = counted(edits, "unsaved edit");
        ui.add(Label::new(format_args!("{act} will drop {edits}.")).wrap());
        buttons(ui, |ui| {
            let save = Button::new(if has_source { "Save" } else { "Save a Copy…" });
            let save = question == Question::Quit && ui.add(save.primary()).clicked();
            let discard = ui.button("Discard").clicked();
            let cancel = ui.button("Cancel").clicked();
            let answers = [
                (save, Answer::Save),
                (discard, Answer::Discard),
                (cancel, Answer::Cancel),
            ];
            answers
                .into_iter()
                .find_map(|(picked, answer)| picked.then_some(answer))
        })
    });
    modal.inner.or(modal.dismissed.then_some(Answer::Cancel))
}
