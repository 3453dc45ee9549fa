//! A terrain's material layers, as the card and the tool's plate list them.

use dh_content::{Barcode, Slot, Terrain};
use dh_world::terrain::removing_material;
use halcyon::{Button, Dropdown, Role, ScalarCell, Sense, Style, Ui, icons};

use super::{NUMBER_WIDTH, Subject, captions, line, menu, moves, radio};
use crate::assets::{Kind, browser};
use crate::inspector::material_row;
use crate::inspector::rows::Sheet;
use crate::terrain::choice::material_name;
use crate::terrain::dressing::Dressing;

pub(in crate::terrain) fn list(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    let count = subject.ground.terrain.materials.len();
    if count > 0 {
        captions(ui, "Paint with", "Tiling (m)");
    }
    sheet.writing(ui, |ui, sheet| {
        (0..count).for_each(|index| ui.scope(index, |ui| entry(ui, sheet, subject, index)));
        if count < Terrain::MOST_MATERIALS {
            add_button(ui, sheet, subject);
        }
    });
}

fn entry(ui: &mut Ui, sheet: &mut Sheet, subject: Subject, index: usize) {
    let (editor, game, Subject { handle, ground }) = (sheet.editor, sheet.game, subject);
    let (terrain, state) = (&ground.terrain, &editor.terrains);
    let (name, worn) = (
        material_name(terrain, index),
        ground.materials[index].as_ref(),
    );
    let mut row = ui.node(Role::Group, line(), Sense::NONE);
    let (whole, ui) = (row.response(), &mut *row);
    let is_chosen = state.material(handle, terrain) == index;
    if radio(ui, format_args!("Paint with {name}"), is_chosen) {
        state.choose_material(handle, terrain, index);
        ui.request_frame();
    }
    material_row::disc(ui, (editor, game), worn);
    slot(ui, sheet, subject, index);
    let cell = ScalarCell::new(terrain.materials[index].tiling).range(0.01..=65536.0);
    let cell = cell.decimals(2).style(Style::new().width(NUMBER_WIDTH));
    let cell = ui.add(cell.label(format_args!("Tiling of {name}")));
    if let Some(tiling) = sheet.follow(&cell) {
        let edits = subject.changed(sheet, |it| it.materials[index].tiling = tiling as f32);
        subject.act(sheet, "Tile a Material of", edits);
    }
    menu(ui, format_args!("Material {name} Menu"), |ui| {
        if let Some(to) = moves(ui, index, terrain.materials.len()) {
            let edits = subject.changed(sheet, |it| {
                it.materials.swap(index, to);
                state.choose_material(handle, it, to);
            });
            subject.act(sheet, "Reorder the Materials of", edits);
        }
        if ui.menu_item("Remove").clicked() {
            let edits = removing_material(sheet.scene, handle, index);
            subject.act(sheet, "Remove a Material from", edits);
        }
    });
    if let Some(material) = material_row::dropped(ui, game, &whole, worn) {
        dress(sheet, subject, index, &material);
    }
}

/// The list of the map's slots.
fn slot(ui: &mut Ui, sheet: &mut Sheet, subject: Subject, index: usize) {
    let settings = sheet.scene.settings();
    let name = material_name(&subject.ground.terrain, index);
    let slot = |row: usize| settings.slots().nth(row).map(|(slot, _)| slot);
    let chosen = settings.slots().position(|(slot, _)| **slot == *name);
    let label = sheet.word(format_args!("Material {}", index + 1));
    let list = Dropdown::new(&label, settings.slots().len(), chosen).placeholder(name);
    let list = list.style(Style::new().grow(1.0).min_width(0.0));
    if let Some(row) = (list.show(ui, |row| slot(row).map_or("", |it| &**it))).changed() {
        let slot = slot(row).cloned().map(Slot);
        let edits = subject.changed(sheet, |it| it.materials[index].material = slot);
        subject.act(sheet, "Dress", edits);
    }
}

fn add_button(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    let button = Button::new("Add Material…").icon(icons::PLUS).wide();
    let button = ui.container(line().height(28.0), |ui| ui.add(button));
    button.tooltip(ui, "Choose a material, or drop one here");
    if button.clicked() {
        browser::pick(sheet.editor, button.id, &[Kind::Material], None);
    }
    let dropped = material_row::dropped(ui, sheet.game, &button, None);
    if let Some(material) = dropped.or_else(|| browser::picked(sheet.editor, button.id)) {
        let end = subject.ground.terrain.materials.len();
        dress(sheet, subject, end, &material);
    }
}

fn dress(sheet: &mut Sheet, subject: Subject, index: usize, material: &Barcode) {
    if let Some(dressing) = Dressing::of(sheet.scene, (subject.handle, index), material, true) {
        let edits = dressing.apply(&sheet.editor.terrains);
        if edits.as_ref().is_ok_and(Vec::is_empty) {
            let name = sheet.scene.name(subject.handle);
            sheet.warn(format!("{name} has {} already", material.name()));
        }
        subject.act(sheet, "Dress", edits);
    }
}
