//! The Box card, whose Material field names a slot and pictures what that wears.

use dh_content::{BoxShape, Described, Description, FieldKind, Property};
use halcyon::Ui;

use super::components::Extension;
use super::material_row;
use super::rows::{Row, Sheet};
use crate::assets::drops::binding;

pub(super) const CARD: Extension = Extension {
    kind: BoxShape::KIND,
    body: Some(body),
    ..Extension::PLAIN
};

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    for field in &description.fields {
        let property = Property::Field(description.kind.clone(), field.key.clone());
        let row = Row {
            unit: field.hints.unit.as_deref(),
            ..Row::new(&field.label, &field.doc, &property)
        };
        match &field.kind {
            FieldKind::Slot => material(ui.keyed(&property), sheet, row),
            kind => sheet.plain(ui, row, kind),
        }
    }
}

/// A material that is dropped here dresses these boxes alone, as the field is theirs.
fn material(ui: &mut Ui, sheet: &mut Sheet, mut row: Row) {
    row.guards_itself = true;
    let (editor, game, scene) = (sheet.editor, sheet.game, sheet.scene);
    let summary = sheet.summary(row.property);
    let slot = summary.value.as_str().filter(|_| !summary.is_mixed());
    let active = sheet.owners().last().and_then(|it| scene.get((*it)?));
    let worn = (slot.zip(active)).and_then(|(slot, active)| scene.worn_in(active, slot));
    let whole = material_row::around(ui, editor, worn, |ui, whole| {
        sheet.row(ui, row, |ui, sheet, field, name| {
            material_row::disc(ui, (editor, game), worn);
            sheet.writing(ui, |ui, sheet| {
                sheet.control(ui, field, name, &FieldKind::Slot)
            });
            if let Some(worn) = worn {
                material_row::open(ui, editor, (whole, name), worn);
            }
        });
    });
    if let Some(material) = material_row::dropped(ui, game, &whole, worn) {
        let boxes = sheet.owners().iter().flatten().copied();
        sheet.edit(binding::of_boxes(scene, boxes, &material));
    }
}
