//! The Inspector: cards that describe the active member of the selection, and edit it.

pub(crate) mod components;
pub(crate) mod field;
mod identity;
pub(crate) mod rows;
mod transform;

use dh_engine::{Game, Preference, preferences};
use dh_world::Object;
use glam::Vec2;
use halcyon::{Edges, Label, Rect, ScrollArea, Style, Ui};

use crate::editor::Editor;
use crate::features::Feature;
use crate::kinds::{Kind, has_place, kind_of};
use crate::panels::Window;
use rows::Rows;

preferences! {
    const PREFERENCES;
    /// Whether the Inspector is open.
    pub(crate) OPEN: bool = Preference::switch("client.editor.inspectorOpen", true);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    windows: &[Window {
        name: "inspector",
        title: "Inspector",
        floor: Vec2::new(280.0, 120.0),
        open: Some(&OPEN),
        show: Inspector::show,
    }],
    ..Feature::EMPTY
};

/// The room at each side of the cards.
const MARGIN: f32 = 8.0;

#[derive(Default)]
pub(crate) struct Inspector {
    rows: Rows,
    transform: transform::TransformCard,
}

impl Inspector {
    pub(crate) fn is_scrubbing(&self) -> bool {
        self.transform.is_scrubbing() || self.rows.is_scrubbing()
    }

    /// Ends a scrub and puts everything back.
    pub(crate) fn cancel(editor: &mut Editor, game: &mut Game) {
        let mut this = std::mem::take(&mut editor.inspector);
        this.transform.cancel(game);
        this.rows.cancel(editor, game);
        editor.inspector = this;
    }

    fn show(ui: &mut Ui, area: Rect, editor: &mut Editor, game: &mut Game) {
        let (mut this, selection) = (
            std::mem::take(&mut editor.inspector),
            editor.selection.clone(),
        );
        let (mut scrub, width) = (None, area.width() - 2.0 * MARGIN);
        this.rows
            .show(ui, (editor, game), &selection, width, |ui, sheet| {
                let active = sheet.owners().last().copied().flatten();
                let Some((handle, object)) = active.and_then(|it| Some((it, sheet.scene.get(it)?)))
                else {
                    let hint = Label::new(
                        "Click something in the world or in the Hierarchy to see it here.",
                    );
                    ui.container(Style::column().padding(12.0), |ui| {
                        ui.add(hint.dim().wrap())
                    });
                    return;
                };
                header(ui, object, kind_of(object, sheet.scene));
                let padding = Edges::new(MARGIN, 0.0, MARGIN, MARGIN);
                let column = Style::column().grow(1.0).padding(padding).gap(6.0);
                ScrollArea::new().style(column).show(ui, |ui| {
                    identity::card(ui, sheet, handle, object);
                    if has_place(object) {
                        scrub = Some(transform::card(ui, sheet, handle, object));
                    }
                    components::show(ui, sheet);
                });
            });
        this.transform.follow(ui, game, scrub);
        editor.inspector = this;
    }
}

fn header(ui: &mut Ui, object: &Object, kind: Kind) {
    let ink = kind.color.unwrap_or(ui.theme().ink);
    ui.container(Style::row().padding((12.0, 10.0)).gap(10.0), |ui| {
        let mut mark = ui.node(
            halcyon::Role::Image,
            Style::new().size(glam::Vec2::splat(24.0)),
            halcyon::Sense::NONE,
        );
        mark.paint((kind.icon, ink), |painter, &(icon, ink)| {
            painter.icon(icon, painter.rect().center(), 24.0, ink);
        });
        drop(mark);
        ui.container(Style::column().grow(1.0).gap(0.0), |ui| {
            ui.add(
                Label::new(object.name())
                    .bold()
                    .size(14.0)
                    .color(ui.theme().bright),
            );
            ui.add(Label::new(kind.word).dim().size(11.0));
            if let Some(map) = object.inherited_from() {
                let label = format_args!("Inherited from {map}");
                ui.add(Label::new(label).dim().size(11.0).wrap());
            }
        });
    });
}
