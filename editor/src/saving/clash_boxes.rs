//! The boxes that a clash raises: the question, the comparison and Save As.

use std::path::Path;

use halcyon::{Button, Color, Label, List, Modal, Segmented, Style, TextField, Ui};

use super::conflict::Conflict;
use super::dispute::{Dispute, Side};
use super::sibling;
use crate::dialog::{buttons, counted, file_name};

/// The question lists this many clashes, and leaves the rest to the comparison.
const LISTED: usize = 4;
const ROWS_IN_VIEW: usize = 12;
const ROW_HEIGHT: f32 = 26.0;
const CHOICE_WIDTH: f32 = 132.0;

pub(super) struct ClashBoxes {
    pub conflict: Conflict,
    page: Page,
    /// Why the last Save As wrote nothing.
    pub objection: Option<String>,
}

enum Page {
    Question,
    Compare,
    SaveAs { name: String, is_new: bool },
}

pub(super) enum Verdict {
    Reload,
    /// With the side that each row has been given.
    Save,
    SaveAs(String),
    Cancel,
}

impl ClashBoxes {
    pub(super) fn new(conflict: Conflict) -> Self {
        Self {
            conflict,
            page: Page::Question,
            objection: None,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, file: &Path, edits: usize) -> Option<Verdict> {
        let (verdict, back) = match &mut self.page {
            Page::Question => return self.question(ui, file, edits),
            Page::Compare => compare(ui, file, &mut self.conflict.rows),
            Page::SaveAs { name, is_new } => {
                save_as(ui, name, std::mem::take(is_new), self.objection.as_deref())
            }
        };
        if back {
            self.turn_to(ui, Page::Question);
        }
        verdict
    }

    fn turn_to(&mut self, ui: &mut Ui, page: Page) {
        (self.page, self.objection) = (page, None);
        ui.request_frame();
    }

    fn question(&mut self, ui: &mut Ui, file: &Path, edits: usize) -> Option<Verdict> {
        let (rows, mut page) = (&self.conflict.rows, None);
        let title = format!("{} has changed on disk", file_name(file));
        let modal = Modal::new(&title).width(440.0).show(ui, |ui| {
            ui.add(Label::new("Nothing was saved. Both you and the file have changed:").wrap());
            ui.container(Style::column().gap(4.0).padding((12.0, 0.0)), |ui| {
                for row in rows.iter().take(LISTED) {
                    let text = format!("{} · {} · line {}", row.name, row.field, row.line);
                    ui.add(Label::new(&text).color(ui.theme().warning));
                }
                if rows.len() > LISTED {
                    ui.add(Label::new(format_args!("and {} more", rows.len() - LISTED)).dim());
                }
            });
            let choices = format!(
                "Compare lets you pick a side for each. Save As writes your version to a new map. \
                 Reload takes the file as it is, and drops your {}.",
                counted(edits, "unsaved edit")
            );
            ui.add(Label::new(&choices).dim().wrap());
            buttons(ui, |ui| {
                if ui.add(Button::new("Compare").primary()).clicked() {
                    page = Some(Page::Compare);
                }
                if ui.button("Save As").clicked() {
                    let name = sibling::free_name(file, "mine");
                    page = Some(Page::SaveAs { name, is_new: true });
                }
                let reload = ui.button("Reload").clicked().then_some(Verdict::Reload);
                let cancel = ui.button("Cancel").clicked().then_some(Verdict::Cancel);
                reload.or(cancel)
            })
        });
        if let Some(page) = page.or(modal.accepted.then_some(Page::Compare)) {
            self.turn_to(ui, page);
        }
        modal.inner.or(modal.dismissed.then_some(Verdict::Cancel))
    }
}

/// Returns the verdict, and whether to go back to the question.
fn compare(ui: &mut Ui, file: &Path, rows: &mut [Dispute]) -> (Option<Verdict>, bool) {
    let title = format!("Compare with {}", file_name(file));
    let modal = Modal::new(&title).width(820.0).show(ui, |ui| {
        ui.container(Style::column().gap(4.0), |ui| table(ui, rows));
        let note = "Everything else that you or the file changed is kept either way.";
        ui.add(Label::new(note).dim().wrap());
        ui.row(|ui| {
            for (label, side) in [
                ("Keep All Mine", Side::Yours),
                ("Take All Theirs", Side::Disk),
            ] {
                if ui.button(label).clicked() {
                    rows.iter_mut().for_each(|row| row.side = side);
                    ui.request_frame();
                }
            }
            ui.spacer();
            let save = ui.add(Button::new("Save").primary()).clicked();
            (save, ui.button("Back").clicked())
        })
    });
    let (save, back) = modal.inner;
    (save.then_some(Verdict::Save), back || modal.dismissed)
}

fn table(ui: &mut Ui, rows: &mut [Dispute]) {
    let theme = ui.theme();
    let (ink, dim, accent) = (theme.ink, theme.dim, theme.accent);
    let headings = ["Object", "Field", "As loaded", "On disk", "Yours"];
    line(ui, headings.map(|heading| (heading, dim)), |ui| {
        ui.add(Label::new("Keep").dim());
    });
    ui.separator();
    let height = rows.len().min(ROWS_IN_VIEW) as f32 * ROW_HEIGHT;
    let list = List::new("clashes", rows.len()).row_height(ROW_HEIGHT);
    let list = list.style(Style::column().height(height));
    list.show(ui, |ui, index| {
        let row = &mut rows[index];
        let lit = |side| if row.side == side { accent } else { dim };
        let cells = [
            (row.name.as_str(), ink),
            (&row.field, ink),
            (&row.loaded, dim),
            (&row.on_disk, lit(Side::Disk)),
            (&row.yours, lit(Side::Yours)),
        ];
        line(ui, cells, |ui| {
            let sides = [(Side::Disk, "Theirs"), (Side::Yours, "Mine")];
            if ui
                .add(Segmented::new(&mut row.side, &sides).wide())
                .changed()
            {
                ui.request_frame();
            }
        });
    });
}

fn line(ui: &mut Ui, cells: [(&str, Color); 5], choice: impl FnOnce(&mut Ui)) {
    ui.container(Style::row().height(ROW_HEIGHT).gap(10.0), |ui| {
        for (text, ink) in cells {
            ui.container(Style::row().grow(1.0).min_width(0.0), |ui| {
                ui.add(Label::new(text).color(ink)).tooltip(ui, text);
            });
        }
        ui.container(Style::row().width(CHOICE_WIDTH), choice);
    });
}

/// Returns the verdict, and whether to go back to the question.
fn save_as(
    ui: &mut Ui,
    name: &mut String,
    is_new: bool,
    objection: Option<&str>,
) -> (Option<Verdict>, bool) {
    let modal = Modal::new("Save as a new map").width(440.0).show(ui, |ui| {
        let note = "It goes beside this map, with your side of every clash. This map's file is \
                    left as it is.";
        ui.add(Label::new(note).wrap());
        let entered = ui.row(|ui| {
            let field = TextField::bound(name).label("Map name");
            let field = field.select_all_on_focus().focus(is_new);
            let field = ui.add(field.style(Style::new().grow(1.0)));
            ui.add(Label::new(".dh-map").dim());
            field.submitted().is_some()
        });
        if let Some(objection) = objection {
            ui.add(Label::new(objection).color(ui.theme().danger).wrap());
        }
        buttons(ui, |ui| {
            let save = ui.add(Button::new("Save").primary()).clicked();
            (save || entered, ui.button("Back").clicked())
        })
    });
    let (save, back) = modal.inner;
    let verdict = (save || modal.accepted).then(|| Verdict::SaveAs(name.clone()));
    (verdict, back || modal.dismissed)
}
