//! A terrain's layers of heights: the base, the edit layers, and the one that is reserved for water.

use dh_content::{Described, Property, Terrain, Value};
use dh_world::Edit;
use dh_world::terrain::{Layer, adding_layer, removing_layer, replacing_layer};
use halcyon::{Button, IconButton, Label, ScalarCell, Style, TextField, Ui, icons};

use super::{BUTTON, NUMBER_WIDTH, Subject, captions, line, menu, moves, radio};
use crate::inspector::rows::Sheet;
use crate::terrain::choice::layer_name;

pub(super) fn list(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    captions(ui, "Sculpt on", "Strength");
    let listed = (0..subject.ground.terrain.layers.len()).map(Layer::Listed);
    let all = [Layer::Base]
        .into_iter()
        .chain(listed)
        .chain([Layer::Water]);
    sheet.writing(ui, |ui, sheet| {
        for (row, layer) in all.enumerate() {
            let key = (layer != Layer::Water).then_some(row);
            (ui.keyed(key)).container(line(), |ui| entry(ui, sheet, subject, layer));
        }
        crate::water::stale_carve(ui, sheet.editor);
        let button = Button::new("Add Layer").icon(icons::PLUS).wide();
        let button = button.enabled(has_room(subject));
        if ui.container(line().height(28.0), |ui| ui.add(button).clicked()) {
            add(sheet, subject);
        }
    });
}

pub(in crate::terrain) fn small_add_button(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    let button = IconButton::new(icons::PLUS, "New Edit Layer");
    if ui.add(button.enabled(has_room(subject))).clicked() {
        add(sheet, subject);
    }
}

fn has_room(subject: Subject) -> bool {
    subject.ground.terrain.layers.len() < Terrain::MOST_LAYERS
}

/// The new layer is the one that is sculpted.
fn add(sheet: &mut Sheet, subject: Subject) {
    let terrain = &subject.ground.terrain;
    let name = ((1..).map(|number| format!("Layer {number}")))
        .find(|name| terrain.layers.iter().all(|it| *it.name != **name))
        .expect("the numbers never run out");
    let end = Layer::Listed(terrain.layers.len());
    (sheet.editor.terrains).choose_layer(subject.handle, terrain, end);
    let edits = adding_layer(sheet.scene, subject.handle, &name);
    subject.act(sheet, "Add a Layer to", edits);
}

fn entry(ui: &mut Ui, sheet: &mut Sheet, subject: Subject, layer: Layer) {
    let (state, terrain) = (&sheet.editor.terrains, &subject.ground.terrain);
    let name = layer_name(terrain, layer);
    let is_chosen = state.layer(subject.handle, terrain) == layer;
    if layer == Layer::Water {
        let (cell, color) = (
            Style::row().width(BUTTON).padding((3.0, 0.0)),
            ui.theme().dim,
        );
        ui.container(cell, |ui| ui.icon_with(icons::DROP, 14.0, color));
    } else if radio(ui, format_args!("Sculpt on {name}"), is_chosen) {
        state.choose_layer(subject.handle, terrain, layer);
        ui.request_frame();
    }
    match layer {
        Layer::Base => {
            ui.container(Style::row().width(BUTTON), |_| {});
            fixed_name(ui, name, "The heights under every layer.");
        }
        Layer::Listed(index) => listed(ui, sheet, subject, index),
        Layer::Water => water(ui, sheet, subject),
    }
    menu(ui, format_args!("Layer {name} Menu"), |ui| {
        commands(ui, sheet, subject, layer);
    });
}

fn listed(ui: &mut Ui, sheet: &mut Sheet, subject: Subject, index: usize) {
    let terrain = &subject.ground.terrain;
    let (own, name) = (
        &terrain.layers[index],
        layer_name(terrain, Layer::Listed(index)),
    );
    if let Some(verb) = eye(ui, name, own.visible) {
        let edits = subject.changed(sheet, |it| it.layers[index].visible = !own.visible);
        subject.act(sheet, &format!("{verb} {name} of"), edits);
    }
    let label = sheet.word(format_args!("Name of Layer {}", index + 1));
    let field = TextField::new(&own.name).label(&label).placeholder(name);
    let field = field.select_all_on_focus();
    let field = ui.add(field.style(Style::new().grow(1.0).min_width(0.0)));
    if let Some(typed) = field.committed() {
        let edits = subject.changed(sheet, |it| it.layers[index].name = typed.trim().into());
        subject.act(sheet, &format!("Rename {name} of"), edits);
    }
    if let Some(strength) = strength(ui, sheet, (name, own.strength), -4.0) {
        let edits = subject.changed(sheet, |it| it.layers[index].strength = strength as f32);
        subject.act(sheet, &format!("Weigh {name} of"), edits);
    }
}

fn water(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    let (own, name) = (&subject.ground.terrain.water, Terrain::WATER);
    let set = |sheet: &mut Sheet, verb: &str, path: &str, value: Value| {
        let property = Property::Field(Terrain::KIND.into(), path.into());
        let edit = Edit::set(sheet.scene.id(subject.handle).clone(), property, value);
        let edits: Result<_, String> = Ok(vec![edit]);
        subject.act(sheet, &format!("{verb} {name} of"), edits);
    };
    if let Some(verb) = eye(ui, name, own.visible) {
        set(sheet, verb, "water.visible", (!own.visible).into());
    }
    let help = "The beds of lakes and rivers. Each carve makes it anew, so it is not sculpted.";
    fixed_name(ui, name, help);
    if let Some(strength) = strength(ui, sheet, (name, own.strength), 0.0) {
        set(sheet, "Weigh", "water.strength", strength.into());
    }
}

fn commands(ui: &mut Ui, sheet: &mut Sheet, subject: Subject, layer: Layer) {
    let (state, scene, handle) = (&sheet.editor.terrains, sheet.scene, subject.handle);
    let terrain = &subject.ground.terrain;
    let name = layer_name(terrain, layer);
    if let Layer::Listed(index) = layer
        && let Some(to) = moves(ui, index, terrain.layers.len())
    {
        // Chosen afresh, it is known by its id if it has been given one since.
        state.choose_layer(handle, terrain, state.layer(handle, terrain));
        let edits = subject.changed(sheet, |it| it.layers.swap(index, to));
        subject.act(sheet, "Reorder the Layers of", edits);
    }
    if ui.menu_item("Clear").clicked() {
        let edits = replacing_layer(scene, handle, layer, &[]);
        subject.act(sheet, &format!("Clear {name} of"), edits);
    }
    if matches!(layer, Layer::Listed(_)) && ui.menu_item("Delete").clicked() {
        state.choose_layer(handle, terrain, state.layer(handle, terrain));
        let edits = removing_layer(scene, handle, layer);
        subject.act(sheet, &format!("Delete {name} of"), edits);
    }
}

/// The verb for what a click on it does, once it is clicked.
fn eye(ui: &mut Ui, name: &str, is_visible: bool) -> Option<&'static str> {
    let (icon, verb) = match is_visible {
        true => (icons::EYE, "Hide"),
        false => (icons::EYE_SLASH, "Show"),
    };
    let button = ui.add(IconButton::new(icon, format_args!("{verb} {name}")).size(BUTTON));
    button.clicked().then_some(verb)
}

fn fixed_name(ui: &mut Ui, name: &str, help: &str) {
    let style = Style::row().grow(1.0).padding((6.0, 0.0));
    ui.container(style, |ui| ui.add(Label::new(name)).tooltip(ui, help));
}

fn strength(ui: &mut Ui, sheet: &mut Sheet, (name, now): (&str, f32), least: f64) -> Option<f64> {
    let cell = ScalarCell::new(now).range(least..=4.0).decimals(2);
    let cell = cell.style(Style::new().width(NUMBER_WIDTH));
    let cell = ui.add(cell.label(format_args!("Strength of {name}")));
    sheet.follow(&cell)
}
