//! The one question about unsaved work, and the box that a long wait shows.

use halcyon::{Button, Label, Modal, Ui};

use super::Exit;
use super::stakes::{Loss, Stakes};
use crate::actions::file::{SAVE, SAVE_COPY};
use crate::dialog::{buttons, counted};
use crate::tabs::SAVE_ALL;

#[derive(Clone, Copy)]
pub(super) enum Answer {
    Save,
    SaveCopy,
    Discard,
    Cancel,
}

pub(super) fn ask(ui: &mut Ui, exit: &Exit, stakes: &Stakes) -> Option<Answer> {
    let (title, act) = match exit {
        Exit::Quit | Exit::Terminate => ("Save before quitting?", "Quitting".to_owned()),
        Exit::Close(_) => ("Save before closing?", "Closing the tab".to_owned()),
        Exit::Open(map) => ("Save before leaving?", format!("Opening {map}")),
        Exit::Shut => ("Save before closing the editor?", "Discard".to_owned()),
        Exit::Discard => ("Discard changes?", "Going back to the saved map".to_owned()),
    };
    let (title, discard, stay) = match exit {
        _ if !stakes.has_edits() => ("Stop the bake?", "Stop", "Keep baking"),
        Exit::Close(_) => (title, "Close and discard", "Keep editing"),
        _ => (title, "Discard", "Cancel"),
    };
    let save = match &stakes.losses[..] {
        _ if matches!(exit, Exit::Discard) || !stakes.has_edits() => None,
        [only] if only.needs_a_copy => Some((SAVE_COPY.label, Answer::SaveCopy)),
        _ if stakes.tabs > 1 => Some((SAVE_ALL.label, Answer::Save)),
        _ => Some((SAVE.label, Answer::Save)),
    };
    let modal = Modal::new(title).width(400.0).show(ui, |ui| {
        ui.add(Label::new(format_args!("{act} will drop:")).wrap());
        for (index, loss) in stakes.losses.iter().enumerate() {
            ui.scope(index, |ui| describe(ui, loss));
        }
        if matches!(exit, Exit::Shut) {
            ui.add(Label::new("To play and keep them unsaved, cancel and press F2.").wrap());
        }
        buttons(ui, |ui| {
            let saved = save.filter(|(label, _)| ui.add(Button::new(*label).primary()).clicked());
            let discarded = ui.button(discard).clicked().then_some(Answer::Discard);
            let stayed = ui.button(stay).clicked().then_some(Answer::Cancel);
            saved.map(|(_, answer)| answer).or(discarded).or(stayed)
        })
    });
    let entered = save.filter(|_| modal.accepted).map(|(_, answer)| answer);
    (modal.inner.or(entered)).or(modal.dismissed.then_some(Answer::Cancel))
}

fn describe(ui: &mut Ui, loss: &Loss) {
    let name = &loss.name;
    if loss.edits > 0 {
        let edits = counted(loss.edits, "unsaved edit");
        ui.add(Label::new(format_args!("{name}: {edits}")).dim());
    }
    if loss.is_baking {
        ui.add(Label::new(format_args!("{name}: a running bake")).dim());
    }
    if loss.is_cut_off {
        const ALONE: &str = "The room is out of reach, so this may be the last copy of its edits.";
        let ink = ui.theme().warning;
        ui.add(Label::new(ALONE).color(ink).wrap());
    }
}

pub(super) fn wait(ui: &mut Ui, exit: &Exit) -> Option<Answer> {
    let may_cancel = !matches!(exit, Exit::Terminate);
    ui.request_frame_after(0.05);
    let modal = Modal::new("Finishing…").width(400.0).show(ui, |ui| {
        ui.add(Label::new("Waiting for files to be written, and for the room to answer.").wrap());
        may_cancel && buttons(ui, |ui| ui.button("Cancel").clicked())
    });
    (modal.inner || (may_cancel && modal.dismissed)).then_some(Answer::Cancel)
}
