//! The Restore card: everything that is switched off or deleted, and a way back for each.

use std::fmt;

use dh_engine::Game;
use dh_world::{Handle, Scene};
use halcyon::{Button, Edges, Label, Style, Ui, icons};

use super::slots::few_rows;
use crate::barcode_label::BarcodeLabel;
use crate::editing::lacks_authority;
use crate::editor::Editor;
use crate::history::Act;
use crate::inspector::rows::{Card, Sheet, foot_line};

/// A path shows no more steps than this, nearest last.
const MOST_STEPS: usize = 8;

/// The row that is to come back, or with `None` all of them.
pub(crate) struct Restoring(Option<Handle>);

impl Restoring {
    /// It selects nothing, so that the ledger stays in sight.
    pub(crate) fn perform(self, editor: &mut Editor, game: &mut Game) {
        let scene = game.scene();
        let label = format!("Restore {}", self.0.map_or("all", |it| scene.name(it)));
        let edits = editor.editing.restoring(scene, self.0);
        editor.history.perform(Act::named(label), edits, game);
    }
}

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet) -> Option<Restoring> {
    let (scene, rows) = (sheet.scene, sheet.editor.editing.last_ledger());
    let dead = lacks_authority(sheet.game);
    let mut restoring = None;
    let card = Card::new("restore", "Restore", icons::CLOCK_COUNTER_CLOCKWISE, &[]);
    sheet.card(ui, card, |ui, sheet| {
        if rows.is_empty() {
            sheet.note(ui, "Nothing disabled");
        }
        few_rows(
            ui,
            ("Disabled and deleted", rows.len()),
            false,
            |ui, index| {
                let row = &rows[index];
                let line = Style::row().gap(6.0).height(ui.theme().row_height);
                let line = line.padding(Edges::new(10.0, 0.0, 0.0, 0.0));
                ui.keyed(row.handle).container(line, |ui| {
                    let icon = if row.deleted {
                        icons::TRASH
                    } else {
                        icons::EYE_SLASH
                    };
                    ui.icon_with(icon, 14.0, ui.theme().dim);
                    ui.container(Style::row().grow(1.0).min_width(0.0).gap(4.0), |ui| {
                        let name = scene.name(row.handle);
                        ui.add(BarcodeLabel::parts(path_to(scene, row.handle), name));
                        if !row.folded.is_empty() {
                            ui.add(Label::new(format_args!("+{}", row.folded.len())).dim());
                        }
                    });
                    let tooltip = match row.deleted {
                        true => "It is deleted. Brings it back, with what went with it.",
                        false => "It is switched off. Switches it on, with what went off with it.",
                    };
                    let button = ui.add(Button::new("Restore").enabled(dead.is_none()));
                    if button.tooltip(ui, dead.unwrap_or(tooltip)).clicked() {
                        restoring = Some(Restoring(Some(row.handle)));
                    }
                });
            },
        );
        let dead = dead.or(rows.is_empty().then_some("Nothing is disabled or deleted"));
        ui.container(foot_line(), |ui| {
            let button = ui.add(Button::new("Restore all").wide().enabled(dead.is_none()));
            let tooltip = dead.unwrap_or("Brings back every row, as one step of undo.");
            if button.tooltip(ui, tooltip).clicked() {
                restoring = Some(Restoring(None));
            }
        });
    });
    restoring
}

/// `Cargo/Bale/`.
fn path_to(scene: &Scene, handle: Handle) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        let mut parents = std::iter::successors(Some(handle), |&it| scene.last_parent(it)).skip(1);
        let steps: [_; MOST_STEPS] = std::array::from_fn(|_| parents.next());
        if parents.next().is_some() {
            out.write_str("…/")?;
        }
        (steps.into_iter().rev().flatten()).try_for_each(|it| write!(out, "{}/", scene.name(it)))
    })
}
