//! Rows generated from a description.

use std::sync::Arc;

use dh_content::{Description, FieldDescription, FieldKind, Property, Value};
use halcyon::Ui;

use super::{Fold, Row, Sheet};
use crate::inspector::components::{defaulting_section, extension};

impl Sheet<'_> {
    /// A row for each field of a component, or of a section of settings, that applies.
    pub(crate) fn fields(&mut self, ui: &mut Ui, description: &Description) {
        self.members(ui, &description.kind, "", &description.fields);
    }

    /// Rows for some fields. `prefix` is the path of the group that they are in, with its dot.
    pub(crate) fn members(
        &mut self,
        ui: &mut Ui,
        kind: &Arc<str>,
        prefix: &str,
        fields: &[FieldDescription],
    ) {
        for field in fields {
            let mut beside = |key: &str| {
                let path = self.word(format_args!("{prefix}{key}"));
                (Property::Field(kind.clone(), path.clone()), path)
            };
            let (property, path) = beside(&field.key);
            if extension(kind).is_some_and(|it| it.switch == Some(&path)) {
                continue;
            }
            if let Some((key, values)) = &field.hints.when {
                let (decider, _) = beside(key);
                let decider = self.summary(&decider);
                // Where the members disagree, it may apply to some of them.
                if !decider.is_mixed() && !values.contains(&decider.value) {
                    continue;
                }
            }
            let row = Row {
                unit: field.hints.unit.as_deref(),
                takes: &field.hints.takes,
                ..Row::new(&field.label, &field.doc, &property)
            };
            self.described(ui, row, (kind, &path), field);
        }
    }

    fn described(
        &mut self,
        ui: &mut Ui,
        row: Row,
        (kind, path): (&Arc<str>, &str),
        described: &FieldDescription,
    ) {
        let custom = extension(kind).and_then(|it| it.controls.iter().find(|it| it.0 == path));
        let is_optional =
            described.default == Value::Null && defaulting_section(kind, path).is_none();
        match (&described.kind, custom) {
            (_, Some((_, control))) => self.row(ui, row, control),
            (FieldKind::Group(members), _) => {
                let key = self.word(format_args!("{kind}/{path}"));
                let prefix = self.word(format_args!("{path}."));
                let pending = self.summary(row.property).pending;
                let marked = pending && !Fold::StartsOpen.is_open(&self.game.preferences, &key);
                let rows =
                    |ui: &mut Ui, sheet: &mut Self| sheet.members(ui, kind, &prefix, members);
                self.part(ui, (&key, row.label), marked, |_, _| {}, rows);
            }
            (FieldKind::List(element), _) => {
                let key = self.word(format_args!("{kind}/{path}"));
                self.list(ui, row, &key, element);
            }
            (kind, _) if is_optional => {
                self.row(ui, row, |ui, sheet, field, name| {
                    sheet.optional(ui, field, name, kind)
                });
            }
            (kind, _) => self.plain(ui, row, kind),
        }
    }
}
