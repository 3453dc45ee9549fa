//! The box that offers to go on where a session broke off.

use halcyon::{Button, Label, Modal, Ui};

use super::record::{Ended, State};
use crate::dialog::{ago, buttons};
use crate::open_map::OpenMap;
use crate::recovery::Recovery;

pub(super) struct Offer {
    pub session: Ended,
    /// Each tab's name, and what there is to say about it.
    tabs: Vec<(String, Option<&'static str>)>,
    /// The map that the command line named, which waits for the answer, and its button.
    pub withheld: Option<(String, String)>,
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    Resume,
    StartSafely,
    Skip,
}

impl Offer {
    pub(super) fn new(session: Ended, map: &OpenMap, recovery: &Recovery) -> Self {
        let describe = |address: &str| match map.workspace.locate(address) {
            Ok(source) => {
                let note = recovery.has_snapshot_of(&source).then_some("unsaved edits");
                (source.barcode.to_string(), note)
            }
            Err(_) => (address.to_owned(), Some("not found")),
        };
        let tabs = session.record.tabs.iter();
        Self {
            tabs: tabs.map(|tab| describe(&tab.map)).collect(),
            session,
            withheld: None,
        }
    }

    pub(super) fn show(&self, ui: &mut Ui) -> Option<Answer> {
        let modal = Modal::new("Resume the last session?").width(460.0);
        let modal = modal.show(ui, |ui| {
            self.describe(ui);
            buttons(ui, |ui| {
                let skip = self.withheld.as_ref().map_or("Skip", |(_, label)| label);
                let answers = [
                    (Button::new("Resume").primary(), Answer::Resume),
                    (Button::new("Start Safely"), Answer::StartSafely),
                    (Button::new(skip), Answer::Skip),
                ];
                let picked =
                    answers.map(|(button, answer)| ui.add(button).clicked().then_some(answer));
                picked.into_iter().flatten().next()
            })
        });
        let entered = modal.accepted.then_some(Answer::Resume);
        (modal.inner.or(entered)).or(modal.dismissed.then_some(Answer::Skip))
    }

    fn describe(&self, ui: &mut Ui) {
        const CHOICES: &str = "Resume opens these as they were, and offers their unsaved edits. \
            Start Safely opens no further map, and resets the window layout. Unsaved edits wait until \
            you open their map.";
        let (record, warning) = (&self.session.record, ui.theme().warning);
        let when = ago(record.seconds_ago());
        let summary = match record.state {
            State::Panicked => format!("The editor crashed {when}, with these open:"),
            State::Interrupted => format!("The editor was ended {when}, with these open:"),
            _ => format!("The editor did not shut down. It was last used {when}, with these open:"),
        };
        ui.add(Label::new(&summary).wrap());
        ui.column(|ui| {
            for (index, (name, note)) in self.tabs.iter().enumerate() {
                ui.keyed(index).row(|ui| {
                    ui.add(Label::new(name).bold());
                    if let Some(note) = note {
                        ui.add(Label::new(*note).color(warning));
                    }
                });
            }
        });
        if let Some(panic) = &record.panic {
            let text = format!("{}: {}", panic.place, panic.message);
            ui.add(Label::new(&text).mono().dim().wrap().selectable());
        }
        ui.add(Label::new(CHOICES).dim().wrap());
    }
}
