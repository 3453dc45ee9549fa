//! The box that offers an earlier editor's unsaved edits.

use dh_compiler::MapSource;
use halcyon::{Button, Label, Modal, ScrollArea, Style, Ui};

use super::lines::Unapplied;
use super::store::Orphan;
use crate::dialog::{ago, buttons, counted, file_name};

/// The box lists this many lines of each kind.
const LISTED: usize = 50;

pub(super) struct Offer {
    pub orphan: Orphan,
    pub source_changed: bool,
    /// Each line, and the name of its object where the line does not say it.
    pub applicable: Vec<(String, Option<String>)>,
    pub unapplied: Vec<Unapplied>,
    /// What came of Keep a Copy.
    pub copied: Option<Result<String, String>>,
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    Restore,
    KeepCopy,
    Discard,
    Later,
}

impl Offer {
    pub(super) fn show(&self, ui: &mut Ui, map: &MapSource) -> Option<Answer> {
        let modal = Modal::new("Restore unsaved edits?").width(480.0);
        let modal = modal.show(ui, |ui| {
            self.describe(ui, map);
            buttons(ui, |ui| {
                let can_copy = map.file.is_some()
                    && !self.applicable.is_empty()
                    && !matches!(self.copied, Some(Ok(_)));
                let answers = [
                    (Button::new("Restore").primary(), Answer::Restore),
                    (
                        Button::new("Keep a Copy").enabled(can_copy),
                        Answer::KeepCopy,
                    ),
                    (Button::new("Discard"), Answer::Discard),
                    (Button::new("Later"), Answer::Later),
                ];
                let picked =
                    answers.map(|(button, answer)| ui.add(button).clicked().then_some(answer));
                picked.into_iter().flatten().next()
            })
        });
        modal.inner.or(modal.dismissed.then_some(Answer::Later))
    }

    fn describe(&self, ui: &mut Ui, map: &MapSource) {
        let theme = ui.theme();
        let (warning, danger, accent) = (theme.warning, theme.danger, theme.accent);
        let summary = format!(
            "An editor ended {} with {} to {}.{}",
            ago(self.orphan.written.elapsed().map_or(0, |it| it.as_secs())),
            counted(self.orphan.snapshot.lines.len(), "unsaved edit"),
            file_name(&super::key(map)),
            if self.source_changed {
                " The file has changed since."
            } else {
                ""
            },
        );
        ui.add(Label::new(&summary).wrap());
        listing(ui, "applicable", &self.applicable, |ui, (line, name)| {
            ui.row(|ui| {
                if let Some(name) = name {
                    ui.add(Label::new(name).style(Style::new().max_width(160.0)));
                }
                ui.add(Label::new(line).mono().dim());
            });
        });
        if !self.unapplied.is_empty() {
            let heading = format!(
                "{} can no longer be applied. Restore keeps what is left over in a text file.",
                counted(self.unapplied.len(), "edit")
            );
            ui.add(Label::new(&heading).color(warning).wrap());
            listing(ui, "unapplied", &self.unapplied, |ui, it| {
                ui.add(Label::new(&it.line).mono().dim());
                ui.add(Label::new(&it.reason).color(warning).wrap());
            });
        }
        if let Some(copied) = &self.copied {
            let (Ok(text) | Err(text)) = copied;
            let ink = if copied.is_ok() { accent } else { danger };
            ui.add(Label::new(text).color(ink).wrap());
        }
    }
}

fn listing<Item>(ui: &mut Ui, name: &str, items: &[Item], row: impl Fn(&mut Ui, &Item)) {
    if items.is_empty() {
        return;
    }
    let style = Style::column().max_height(140.0).gap(4.0);
    ui.scope(name, |ui| {
        ScrollArea::new()
            .style(style.padding((12.0, 0.0)))
            .show(ui, |ui| {
                items.iter().take(LISTED).for_each(|item| row(ui, item));
                if items.len() > LISTED {
                    ui.add(Label::new(format_args!("and {} more", items.len() - LISTED)).dim());
                }
            });
    });
}
