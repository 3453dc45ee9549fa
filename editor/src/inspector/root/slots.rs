//! The map's material slots: a row that rebinds one, and the card that adds and removes them.

use std::sync::Arc;

use dh_content::{Barcode, FieldDescription, FieldKind, Fields, Property, Value};
use dh_world::{Object, Scene};
use halcyon::{Dropdown, Edges, IconButton, List, Sense, Style, Text, TextField, Ui, icons};

use crate::assets::drops::binding;
use crate::assets::{Kind, listing, thumbnails};
use crate::inspector::material_row;
use crate::inspector::rows::{Card, Row, Sheet};

/// The section of the settings that holds them.
const SECTION: &str = "materials";
/// A longer list scrolls by itself, and only the rows in view cost anything.
const MOST_ROWS: usize = 10;
const SCROLL_BAR_ROOM: f32 = 8.0;

/// The slots that the map has, then those that only its file still has.
struct Slots {
    names: Vec<Arc<str>>,
    any_has_base: bool,
}

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet) {
    let slots = sheet.derived(|sheet| {
        let settings = sheet.scene.settings();
        let saved = sheet.scene.baseline_settings().slots();
        let removed = saved.filter(|(slot, _)| settings.slot(slot).is_none());
        let all = settings.slots().chain(removed);
        Slots {
            names: all.map(|(slot, _)| slot.clone()).collect(),
            any_has_base: (settings.slots()).any(|(_, it)| material_row::has_base(sheet.game, it)),
        }
    });
    let whole = [Property::Component(sheet.word(SECTION))];
    let card = Card::new(SECTION, "Material Slots", icons::SWATCHES, &whole);
    sheet.card(ui, card, |ui, sheet| {
        few_rows(
            ui,
            ("Slots", slots.names.len()),
            slots.any_has_base,
            |ui, index| {
                let slot = &slots.names[index];
                row(ui, sheet, (slot, slot), None, true);
            },
        );
        let offered = listing::all_of(sheet.editor, &[Kind::Material]);
        let foot = Style::row().padding(Edges::new(10.0, 4.0, 0.0, 4.0));
        ui.container(foot, |ui| {
            let name = TextField::new("").label("Add Slot");
            let name = name.placeholder("Type a name to add a slot");
            let name = sheet.writing(ui, |ui, _| ui.add(name.style(Style::new().grow(1.0))));
            if let Some(name) = name.committed().map(str::trim).filter(|it| !it.is_empty()) {
                add(sheet, name, offered.as_deref().unwrap_or_default());
            }
        });
    });
}

/// A slot's row, on a sheet that is about the map. `own` is what a model's surface wears while the
/// map has no such slot. One that `is_removable` ends in a cross.
pub(crate) fn row(
    ui: &mut Ui,
    sheet: &mut Sheet,
    (caption, slot): (&str, &Arc<str>),
    own: Option<&Barcode>,
    is_removable: bool,
) {
    let property = property_of(sheet, slot);
    let (editor, game) = (sheet.editor, sheet.game);
    let worn = sheet.scene.settings().slot(slot).or(own);
    let tooltip = "A slot of the map. Everything that goes by it wears this material.";
    let row = Row {
        guards_itself: true,
        ..Row::new(caption, tooltip, &property)
    };
    let whole = material_row::around(ui.keyed(slot), editor, worn, |ui, whole| {
        sheet.row(ui, row, |ui, sheet, _, name| {
            material_row::disc(ui, (editor, game), worn);
            match worn {
                Some(worn) => material_row::words(ui, (editor, game), worn),
                None => material_row::absence(ui, "No such slot"),
            }
            if let Some(chosen) = sheet.writing(ui, |ui, sheet| chooser(ui, sheet, slot, worn)) {
                sheet.edit([binding::of_slot(slot, &chosen)]);
            }
            match worn {
                // The whole row opens it too, so in a narrow one Open leaves its room to the name.
                Some(worn) if is_removable && !material_row::is_roomy(whole) => {
                    material_row::opens(ui, editor, name, worn);
                }
                Some(worn) => material_row::open(ui, editor, (whole, name), worn),
                None => {}
            }
            if is_removable {
                sheet.writing(ui, |ui, sheet| cross(ui, sheet, slot));
            }
        });
    });
    if let Some(material) = material_row::dropped(ui, game, &whole, worn) {
        sheet.edit([binding::of_slot(slot, &material)]);
    }
}

/// Chooses a slot's material with no drag.
pub(crate) fn chooser(
    ui: &mut Ui,
    sheet: &mut Sheet,
    slot: &str,
    worn: Option<&Barcode>,
) -> Option<Barcode> {
    let (editor, game) = (sheet.editor, sheet.game);
    let materials = listing::all_of(editor, &[Kind::Material]);
    let materials = materials.as_deref().unwrap_or_default();
    let pallet = sheet.scene.barcode().pallet();
    let current = worn.and_then(|worn| materials.iter().position(|it| it == worn));
    let label = sheet.word(format_args!("{slot} Material"));
    let dropdown = Dropdown::new(&label, materials.len(), current).filter(true);
    let dropdown = dropdown.placeholder(worn.map_or("", Barcode::name));
    let choice = |index: usize| Choice(&materials[index], pallet);
    let row = |ui: &mut Ui, index: usize| {
        thumbnails::picture(ui, (editor, game), &materials[index], 16.0, Sense::NONE);
        ui.label(choice(index));
    };
    // The row names the material already, so the face is its chevron alone.
    let chosen =
        dropdown
            .style(Style::new().width(20.0))
            .show_described(ui, choice, row, |_, _| {});
    Some(materials[chosen.changed()?].clone())
}

/// Rows that scroll by themselves once there are many. They are then all of one height, which has
/// room for a second line if `any_has_base`.
pub(crate) fn few_rows(
    ui: &mut Ui,
    (name, count): (&str, usize),
    any_has_base: bool,
    mut row: impl FnMut(&mut Ui, usize),
) {
    if count <= MOST_ROWS {
        return (0..count).for_each(|index| row(ui, index));
    }
    let height = match any_has_base {
        true => material_row::TWO_LINES,
        false => ui.theme().row_height,
    };
    // Half a row more shows that the list goes on.
    let style = Style::column().height(height * (MOST_ROWS as f32 + 0.5));
    let clear = Style::column().padding(Edges::new(0.0, 0.0, SCROLL_BAR_ROOM, 0.0));
    (List::new(name, count).row_height(height).style(style)).show(ui, |ui, index| {
        ui.container(clear, |ui| row(ui, index));
    });
}

fn property_of(sheet: &mut Sheet, slot: &str) -> Property {
    Property::Field(sheet.word(SECTION), sheet.word(slot))
}

fn add(sheet: &mut Sheet, name: &str, offered: &[Barcode]) {
    let settings = sheet.scene.settings();
    if settings.slot(name).is_some() {
        return sheet.warn(format!("The map already has a slot \"{name}\""));
    }
    let first = settings.slots().next().map(|(_, material)| material);
    let Some(material) = first.or(offered.first()) else {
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

pub(crate) fn wears(scene: &Scene, object: &Object, slot: &str) -> bool {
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

/// A material as the list spells it in a map of some pallet: `oak`, or `oak (core)` if it is from
/// another. The name comes first, since a narrow list cuts the end off.
struct Choice<'a>(&'a Barcode, &'a str);

impl Text for Choice<'_> {
    fn write(&self, out: &mut String) {
        out.push_str(self.0.name());
        if self.0.pallet() != self.1 {
            out.extend([" (", self.0.pallet(), ")"]);
        }
    }
}
