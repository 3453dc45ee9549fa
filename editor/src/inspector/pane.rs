//! One Inspector window: what it is about, and the column of cards for that.

use dh_engine::Game;
use halcyon::{Button, Edges, Label, Rect, ScrollArea, Style, Text, Ui};

use super::rows::{Rows, Sheet};
use super::transform::TransformCard;
use super::{components, header, identity, material, root};
use crate::editor::Editor;
use crate::selection::Selection;

/// The room at each side of the cards.
const MARGIN: f32 = 8.0;

#[derive(Default)]
pub(super) struct Pane {
    /// What the dock calls it.
    pub window: String,
    /// What the padlock holds it to.
    pub locked: Option<Selection>,
    /// Whether it has been described in this frame.
    pub was_seen: bool,
    /// Whether it was in the last whole frame.
    pub is_in_sight: bool,
    rows: Rows,
    transform: TransformCard,
}

impl Pane {
    pub(super) fn new(window: &str) -> Self {
        Self {
            window: window.to_owned(),
            ..Self::default()
        }
    }

    pub(super) fn is_scrubbing(&self) -> bool {
        self.transform.is_scrubbing() || self.rows.is_scrubbing()
    }

    pub(super) fn cancel(&mut self, editor: &mut Editor, game: &mut Game) {
        self.transform.cancel(game);
        self.rows.cancel(editor, game);
    }

    pub(super) fn reveal(&mut self, key: &str) {
        self.rows.reveal(key);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, area: Rect, editor: &mut Editor, game: &mut Game) {
        self.was_seen = true;
        let subject = self.locked.as_ref().unwrap_or(&editor.selection).clone();
        if subject.is_root() {
            editor.editing.ledger(game.scene());
        }
        let (mut posing, mut restoring, mut visited) = (None, None, None);
        let locked = &mut self.locked;
        let folder = crate::assets::browser::folder_in_hand(editor);
        let content = |ui: &mut Ui, sheet: &mut Sheet| match sheet.owners().last() {
            _ if let Some(shown) = sheet.material() => material::show(ui, sheet, shown),
            Some(&Some(active)) => {
                header::of_objects(ui, sheet, active);
                column(ui, |ui| {
                    if sheet.selection().holds_a_transient(sheet.scene) {
                        return crate::body::cards::show(ui, sheet, active);
                    }
                    identity::card(ui, sheet, active);
                    posing = super::transform::card(ui, sheet);
                    crate::rigs::cards::bones(ui, sheet, active);
                    components::show(ui, sheet);
                });
            }
            _ if sheet.selection().is_root() => {
                header::of_map(ui, sheet.scene);
                column(ui, |ui| (restoring, visited) = root::cards(ui, sheet));
            }
            _ if locked.is_some() => {
                if deleted(ui, sheet) {
                    *locked = None;
                    ui.request_frame();
                }
            }
            _ => match &folder {
                Some((entry, folder)) => {
                    super::folder::header(ui, entry);
                    column(ui, |ui| super::folder::card(ui, sheet, entry, folder));
                }
                None => notice(ui, "Nothing selected", |_| {}),
            },
        };
        let width = area.width() - 2.0 * MARGIN;
        (self.rows).show(ui, (editor, game), &subject, width, content);
        material::finish(ui, (editor, game), &self.rows, &self.window);
        self.transform.follow(ui, game, posing);
        if let Some(row) = visited {
            row.visit(editor, game.scene());
        }
        if let Some(restoring) = restoring {
            restoring.perform(editor, game);
        }
    }
}

pub(super) fn column(ui: &mut Ui, cards: impl FnOnce(&mut Ui)) {
    let padding = Edges::new(MARGIN, 0.0, MARGIN, MARGIN);
    let style = Style::column().grow(1.0).padding(padding).gap(6.0);
    ScrollArea::new().style(style).show(ui, cards);
}

/// Says that all it is locked to has gone. Returns whether it is to be unlocked.
fn deleted(ui: &mut Ui, sheet: &Sheet) -> bool {
    let mut unlock = false;
    let button = |ui: &mut Ui| unlock = ui.add(Button::new("Follow the Selection")).clicked();
    match *sheet.selection().members() {
        [only] => {
            let name = sheet.scene.name(only);
            notice(ui, format_args!("{name} has been deleted"), button);
        }
        _ => notice(ui, "These objects have been deleted", button),
    }
    unlock
}

fn notice(ui: &mut Ui, text: impl Text, below: impl FnOnce(&mut Ui)) {
    ui.container(Style::column().padding(12.0).gap(8.0), |ui| {
        ui.add(Label::new(text).dim().wrap());
        ui.container(Style::row(), below);
    });
}
