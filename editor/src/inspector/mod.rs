//! The Inspector: cards that describe the active member of the selection, and edit it.

pub(crate) mod field;
mod identity;
mod transform;

use dh_engine::{Game, Preference, preferences};
use dh_world::{Handle, Object};
use glam::Vec2;
use halcyon::{Label, ScrollArea, Style, Ui};

use crate::features::Feature;
use crate::kinds::{Kind, has_place, kind_of};
use crate::panels::Window;
use crate::selection::Selection;
use field::{Field, Rows};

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
        show: |ui, _, editor, game| editor.inspector.show(ui, game, &editor.selection),
    }],
    ..Feature::EMPTY
};

/// Narrow names leave three numbers room in a narrow window.
const NAME_WIDTH: f32 = 72.0;

#[derive(Default)]
pub(crate) struct Inspector {
    /// The object that the cards were last described for.
    shown: Option<Handle>,
    was_typing: bool,
    /// Whether the map has a source to save a field into.
    pub has_source: bool,
    /// The field that a row asked to have saved.
    pub to_save: Option<Field>,
    transform: transform::TransformCard,
}

impl Inspector {
    pub(crate) fn is_scrubbing(&self) -> bool {
        self.transform.is_scrubbing()
    }

    /// Ends a scrub and puts everything back.
    pub(crate) fn cancel(&mut self, game: &mut Game) {
        self.transform.cancel(game);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, game: &mut Game, selection: &Selection) {
        // A field that is being left gets one more frame with its own object, so that what was
        // typed goes to the object that it was typed for.
        let leaving = self
            .shown
            .filter(|_| self.was_typing && self.shown != selection.active());
        if leaving.is_some() {
            ui.clear_focus();
            ui.request_frame();
        }
        self.shown = leaving.or(selection.active());
        self.cards(ui, game);
        self.was_typing = ui.is_typing();
    }

    fn cards(&mut self, ui: &mut Ui, game: &mut Game) {
        let Some((handle, object)) = self
            .shown
            .and_then(|handle| Some((handle, game.scene().get(handle)?)))
        else {
            self.cancel(game);
            return ui.container(Style::column().padding(12.0), |ui| {
                ui.add(
                    Label::new("Click something in the world or in the Hierarchy to see it here.")
                        .dim()
                        .wrap(),
                );
            });
        };
        header(ui, object, kind_of(object, game.scene()));
        let placed = has_place(object);
        let mut rows = Rows {
            object: handle,
            has_source: self.has_source,
            to_save: None,
            edits: Vec::new(),
        };
        ScrollArea::new()
            .style(Style::column().grow(1.0).padding((8.0, 0.0)).gap(8.0))
            .show(ui, |ui| {
                identity::card(ui, game, &mut rows);
                if placed {
                    self.transform.show(ui, game, &mut rows);
                }
            });
        self.to_save = rows.to_save;
        game.edit(rows.edits);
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
