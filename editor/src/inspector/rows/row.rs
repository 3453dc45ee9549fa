//! The one row: a gutter, a label with its tooltip and menu, and controls.

use dh_content::{AssetKind, Barcode, FieldKind, Property};
use halcyon::{IconButton, Label, MenuItem, Response, Role, Sense, Style, Text, Ui, icons, vec2};

use super::summary::{discarding, is_own, is_pending, pieces, stating};
use super::{Field, Sheet};
use crate::assets::Wish;
use crate::assets::files::saving_label;
use crate::inspector::field::NO_SOURCE;

const WAY_BACK_SIZE: f32 = 16.0;

/// A row's words, and the property that it marks, saves and discards.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub label: &'a str,
    pub tooltip: &'a str,
    pub unit: Option<&'a str>,
    /// The kinds of asset that its picker offers. With none, it offers all.
    pub takes: &'a [AssetKind],
    pub property: &'a Property,
    /// Whether it has controls that only look, and so puts the others in [`Sheet::writing`] itself.
    pub guards_itself: bool,
}

impl<'a> Row<'a> {
    pub(crate) fn new(label: &'a str, tooltip: &'a str, property: &'a Property) -> Self {
        Self {
            label,
            tooltip,
            unit: None,
            takes: &[],
            property,
            guards_itself: false,
        }
    }
}

impl Sheet<'_> {
    /// A row with the usual control for a type that fits on one line.
    pub(crate) fn plain(&mut self, ui: &mut Ui, row: Row, kind: &FieldKind) {
        self.row(ui, row, |ui, sheet, field, name| {
            sheet.control(ui, field, name, kind);
        });
    }

    /// A row with controls of the caller's. They get the label's response, to scrub by.
    pub(crate) fn row(
        &mut self,
        ui: &mut Ui,
        row: Row,
        controls: impl FnOnce(&mut Ui, &mut Self, &Field, &Response),
    ) {
        let summary = self.summary(row.property);
        let mut field = Field::new(row.label, row.property, &summary);
        field.takes = row.takes;
        let name = caption(row.label, row.unit);
        let name = format_args!("{name}");
        let line = halcyon::Property::new(name)
            .tooltip(row.tooltip)
            .accented(summary.persisted)
            .faint(summary.unstated && self.material.is_none());
        let line = line.marked(summary.pending).name_width(self.split.label);
        line.show(ui.keyed(row.property), |ui, name| {
            match row.guards_itself {
                true => controls(ui, self, &field, name),
                false => self.controls_of(ui, &field, name, |ui, sheet, name| {
                    controls(ui, sheet, &field, name)
                }),
            }
            if let Some(ghost) = field.ghost {
                let top = (ui.theme().row_height - WAY_BACK_SIZE) / 2.0;
                let place = Style::new().pin(vec2(0.0, 0.0), vec2(-WAY_BACK_SIZE - 2.0, top));
                ui.container(place, |ui| self.way_back(ui, row, ghost));
            }
            name.context_menu(ui, |ui| self.field_menu(ui, row.label, row.property));
        });
    }

    /// A row's controls. With no authority they are dead, and a material can still be inspected.
    pub(super) fn controls_of(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        name: &Response,
        controls: impl FnOnce(&mut Ui, &mut Self, &Response),
    ) {
        if self.read_only().is_none() {
            return controls(ui, self, name);
        }
        ui.enabled(false, |ui| {
            // The label keeps its tooltip and its menu, but nothing is scrubbed by it.
            let inert = ui.node(Role::Group, Style::new(), Sense::NONE).response();
            controls(ui, self, &inert);
        });
        let material = field.value.as_str().filter(|it| it.ends_with(".dh-mat"));
        if let Some(material) = material {
            let label = format_args!("Inspect {}", field.label);
            let button = ui.add(IconButton::new(icons::EYE, label).size(20.0));
            if button.clicked()
                && let Ok(material) = Barcode::parse(material, self.scene.barcode().pallet())
            {
                self.editor.assets.wish(Wish::Inspect(material));
            }
        }
    }

    /// A fact that is only words.
    pub(crate) fn figure(&mut self, ui: &mut Ui, label: &str, help: &str, text: impl Text) {
        self.fact(ui, label, help, |ui, _, _| {
            ui.add(Label::new(text).dim().style(Style::new().grow(1.0)));
        });
    }

    /// A row that is about no property, such as an id or a size.
    pub(crate) fn fact(
        &mut self,
        ui: &mut Ui,
        label: impl Text + std::hash::Hash,
        tooltip: &str,
        content: impl FnOnce(&mut Ui, &mut Self, &Response),
    ) {
        self.marked_fact(ui, (label, false), tooltip, content);
    }

    /// The same, with its gutter lit if it is `marked`.
    pub(crate) fn marked_fact(
        &mut self,
        ui: &mut Ui,
        (label, marked): (impl Text + std::hash::Hash, bool),
        tooltip: &str,
        content: impl FnOnce(&mut Ui, &mut Self, &Response),
    ) {
        let line = halcyon::Property::new(&label)
            .tooltip(tooltip)
            .marked(marked);
        let line = line.name_width(self.split.label);
        line.show(ui.keyed(&label), |ui, name| content(ui, self, name));
    }

    pub(super) fn way_back(&mut self, ui: &mut Ui, row: Row, ghost: &str) {
        let label = format_args!("{} {ghost}", row.label);
        let button = IconButton::new(icons::ARROW_COUNTER_CLOCKWISE, label);
        let button = button.size(WAY_BACK_SIZE).color(ui.theme().accent);
        if ui.add(button.enabled(self.read_only().is_none())).clicked() {
            self.reset(row.property);
        }
    }

    pub(super) fn field_menu(&mut self, ui: &mut Ui, label: &str, property: &Property) {
        let properties = std::slice::from_ref(property);
        self.save_item(ui, label, properties);
        self.discard_item(ui, format_args!("Discard {label}"), properties);
        let summary = self.summary(property);
        let (verb, idle) = match (summary.inherits, property) {
            (true, _) => ("Inherit", "It is as it is inherited"),
            (false, Property::Field(..)) => ("Reset", "It has its default"),
            _ => return,
        };
        ui.separator();
        let label = format_args!("{verb} {label}");
        let item = MenuItem::new(label);
        if ui
            .add(item.dead(self.read_only().or((!summary.own).then_some(idle))))
            .clicked()
        {
            self.reset(property);
        }
    }

    /// Takes back what this map says of a property.
    pub(super) fn reset(&mut self, property: &Property) {
        let scene = self.source();
        for &owner in &*self.rows.owners {
            let pieces = pieces(scene, owner, property).into_iter();
            let own = pieces.filter(|piece| is_own(scene, owner, piece));
            (self.asked.edits).extend(own.filter_map(|piece| stating(scene, owner, &piece, None)));
        }
    }

    pub(super) fn save_item(&mut self, ui: &mut Ui, label: &str, properties: &[Property]) {
        let no_source = match self.material {
            Some(material) => saving_label(self.editor, self.game, material).refusal,
            None => {
                (!crate::saving::errand::is_possible(self.editor, self.game)).then_some(NO_SOURCE)
            }
        };
        let dead = self.why_settled(properties).or(no_source);
        if (ui.add(MenuItem::new(format_args!("Save {label}")).dead(dead))).clicked() {
            self.asked.save = self.pending_among(properties);
        }
    }

    pub(super) fn discard_item(&mut self, ui: &mut Ui, label: impl Text, properties: &[Property]) {
        let dead = self.why_settled(properties);
        if ui.add(MenuItem::new(label).dead(dead)).clicked() {
            for (owner, property) in self.pending_among(properties) {
                (self.asked.edits).extend(discarding(self.source(), owner, &property));
            }
        }
    }

    /// Why there is nothing to save or to discard, if there is not.
    fn why_settled(&mut self, properties: &[Property]) -> Option<&'static str> {
        if let Some(reason) = self.read_only() {
            return Some(reason);
        }
        let mut reason = "It is as the file has it";
        for property in properties {
            let summary = self.summary(property);
            if summary.pending_in_file {
                return None;
            } else if summary.pending {
                reason = "This object is not in the file yet";
            }
        }
        Some(reason)
    }

    fn pending_among(&self, properties: &[Property]) -> Vec<(super::Owner, Property)> {
        let (scene, mut pending) = (self.source(), Vec::new());
        let in_file = |owner: &&super::Owner| owner.is_none_or(|it| scene.is_in_file(it));
        for &owner in self.owners().iter().filter(in_file) {
            let all = properties.iter().flat_map(|it| pieces(scene, owner, it));
            let changed = all.filter(|piece| is_pending(scene, owner, piece));
            pending.extend(changed.map(|piece| (owner, piece)));
        }
        pending
    }
}

/// `Range (m)`.
pub(super) fn caption(label: &str, unit: Option<&str>) -> impl std::fmt::Display {
    std::fmt::from_fn(move |out| match unit {
        Some(unit) => write!(out, "{label} ({unit})"),
        None => out.write_str(label),
    })
}
