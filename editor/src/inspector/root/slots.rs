//! The map's material slots: a row that rebinds one, and the card that adds and removes them.

use std::sync::Arc;

use dh_content::{FieldDescription, FieldKind, Fields, Property, Value};
use dh_world::{Object, Scene};
use halcyon::{Dropdown, Edges, IconButton, List, Style, TextField, Ui, icons};

use super::Choice;
use crate::inspector::rows::{Card, Row, Sheet};

/// The section of the settings that holds them.
const SECTION: &str = "materials";
/// A longer list scrolls by itself, and only the rows in view cost anything.
const MOST_ROWS: usize = 10;

/// The slots that the map has, then those that only its file still has.
struct Slots(Vec<Arc<str>>);

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet) {
    let slots = sheet.derived(|sheet| {
        let settings = sheet.scene.settings();
        let saved = sheet.scene.baseline_settings().slots();
        let removed = saved.filter(|(slot, _)| settings.slot(slot).is_none());
        let all = settings.slots().chain(removed);
        Slots(all.map(|(slot, _)| slot.clone()).collect())
    });
    let whole = [Property::Component(sheet.word(SECTION))];
    let card = Card::new(SECTION, "Material Slots", icons::SWATCHES, &whole);
    sheet.card(ui, card, |ui, sheet| {
        few_rows(ui, "Slots", slots.0.len(), |ui, index| {
            let slot = &slots.0[index];
            row(ui, sheet, slot, |ui, sheet| cross(ui, sheet, slot));
        });
        let foot = Style::row().padding(Edges::new(10.0, 4.0, 0.0, 4.0));
        ui.container(foot, |ui| {
            let name = TextField::new("").label("Add Slot");
            let name = name.placeholder("Type a name to add a slot");
            let name = ui.add(name.style(Style::new().grow(1.0)));
            if let Some(name) = name.committed().map(str::trim).filter(|it| !it.is_empty()) {
                add(sheet, name);
            }
        });
    });
}

/// A slot's name and its material, on a sheet that is about the map. `end` follows the dropdown.
pub(crate) fn row(
    ui: &mut Ui,
    sheet: &mut Sheet,
    slot: &Arc<str>,
    end: impl FnOnce(&mut Ui, &mut Sheet),
) {
    let property = property_of(sheet, slot);
    let (catalog, bound) = (
        &sheet.editor.inspector.catalog,
        sheet.scene.settings().slot(slot),
    );
    let tooltip = "A slot of the map. Everything that names it wears this material.";
    let row = Row::new(slot, tooltip, &property);
    sheet.row(ui, row, |ui, sheet, field, _| {
        catalog.disc(ui, bound);
        let (materials, pallet) = (&catalog.materials, sheet.scene.barcode().pallet());
        let current = bound.and_then(|bound| {
            (materials.binary_search_by(|it| it.as_str().cmp(bound.as_str()))).ok()
        });
        let label = sheet.word(format_args!("{slot} Material"));
        let dropdown = Dropdown::new(&label, materials.len(), current).filter(true);
        let dropdown = dropdown.placeholder(bound.map_or("No such slot", |it| it.as_str()));
        let chosen = dropdown.style(Style::new().grow(1.0)).show_with_pictures(
            ui,
            |index| Choice(materials.get(index), pallet),
            |ui, index| catalog.disc(ui, materials.get(index)),
        );
        if let Some(index) = chosen.changed() {
            sheet.set(field, materials[index].clone());
        }
        end(ui, sheet);
    });
}

/// Rows of one height, which scroll by themselves once there are many.
pub(crate) fn few_rows(ui: &mut Ui, name: &str, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    if count <= MOST_ROWS {
        return (0..count).for_each(|index| row(ui, index));
    }
    let height = ui.theme().row_height;
    // Half a row more shows that the list goes on.
    let style = Style::column().height(height * (MOST_ROWS as f32 + 0.5));
    (List::new(name, count).row_height(height).style(style)).show(ui, row);
}

fn property_of(sheet: &mut Sheet, slot: &str) -> Property {
    Property::Field(sheet.word(SECTION), sheet.word(slot))
}

fn add(sheet: &mut Sheet, name: &str) {
    let settings = sheet.scene.settings();
    if settings.slot(name).is_some() {
        return sheet.warn(format!("The map already has a slot \"{name}\""));
    }
    let first = settings.slots().next().map(|(_, material)| material);
    let Some(material) = first.or(sheet.editor.inspector.catalog.materials.first()) else {
        return sheet.warn("No pallet here has a material for a slot to wear");
    };
    let property = property_of(sheet, name);
    sheet.state(&property, Some(material.clone().into()));
}

fn cross(ui: &mut Ui, sheet: &mut Sheet, slot: &str) {
    let scene = sheet.scene;
    let dead = if scene.settings().slot(slot).is_none() {
        Some("It is removed. Choose a material to bring it back")
    } else if (scene.inherited()).is_some_and(|parent| parent.settings.slot(slot).is_some()) {
        Some("It is inherited, so it can be rebound but not removed")
    } else {
        None
    };
    let label = format_args!("Remove {slot}");
    let cross = IconButton::new(icons::X, label).size(20.0);
    let cross = ui.add(cross.enabled(dead.is_none()));
    if let Some(why) = dead {
        cross.tooltip(ui, why);
    }
    if !cross.clicked() {
        return;
    }
    // A map whose objects name a slot that it lacks does not build.
    let mut wearers = (scene.objects()).filter(|(_, object)| wears(scene, object, slot));
    let Some((_, first)) = wearers.next() else {
        let property = property_of(sheet, slot);
        return sheet.state(&property, None);
    };
    sheet.warn(match wearers.count() {
        0 => format!("\"{slot}\" is still worn by {}", first.name()),
        more => format!(
            "\"{slot}\" is still worn by {} and {more} more",
            first.name()
        ),
    });
}

fn wears(scene: &Scene, object: &Object, slot: &str) -> bool {
    object.components().iter().any(|component| {
        let description = scene.library().registry().get(&component.kind);
        description.is_some_and(|it| any_names(&it.fields, &component.fields, slot))
    })
}

fn any_names(described: &[FieldDescription], stated: &Fields, slot: &str) -> bool {
    described.iter().any(|field| {
        let value = stated.get(&field.key).unwrap_or(&field.default);
        names(&field.kind, value, slot)
    })
}

fn names(kind: &FieldKind, value: &Value, slot: &str) -> bool {
    match (kind, value) {
        (FieldKind::Slot, value) => value.as_str() == Some(slot),
        (FieldKind::List(kind), Value::List(all)) => all.iter().any(|it| names(kind, it, slot)),
        (FieldKind::Group(members), Value::Object(stated)) => any_names(members, stated, slot),
        _ => false,
    }
}
