//! The rows of the Terrain tool's options plate.

use dh_content::terrain::HIGHEST;
use dh_world::Handle;
use dh_world::terrain::Layer;
use halcyon::{Checkbox, Dropdown, Label, ScalarCell, Style, Ui};

use super::brush::{Brush, FALLOFF, RADIUS, STRENGTH};
use super::card::{Subject, layers, materials};
use super::choice::layer_name;
use super::ground_of;
use super::tool::{FLATTEN, PAINT};
use crate::actions::Action;
use crate::inspector::rows::Sheet;
use crate::viewport::tools::Context;

pub(super) const CREATE: Action = Action {
    label: "Create Terrain",
    ..super::ADD
};

pub(super) fn rows(ui: &mut Ui, cx: &mut Context, terrain: Option<Handle>) {
    let Some(handle) = terrain else {
        return;
    };
    cx.preference(ui, "Radius (m)", &RADIUS);
    cx.preference(ui, "Strength", &STRENGTH);
    cx.preference(ui, "Falloff", &FALLOFF);
    let (subtool, mut level) = (cx.subtool(), cx.editor.terrains.level);
    cx.rows(ui, |ui, sheet| {
        let Some(ground) = ground_of(sheet.scene, handle) else {
            return;
        };
        let subject = Subject { handle, ground };
        if subtool == FLATTEN {
            height(ui, sheet, &mut level);
        }
        match subtool {
            PAINT => materials::list(ui, sheet, subject),
            _ => layer(ui, sheet, subject),
        }
        limit(ui, sheet, subject);
    });
    cx.editor.terrains.level = level;
}

fn height(ui: &mut Ui, sheet: &mut Sheet, level: &mut Option<f32>) {
    let help = "The height in the world that the ground is drawn to.";
    sheet.fact(ui, "Height (m)", help, |ui, _, name| {
        let mut is_fixed = level.is_some();
        if (ui.add(Checkbox::new(&mut is_fixed, "Fixed Height").bare())).changed() {
            *level = is_fixed.then_some(0.0);
        }
        let Some(height) = level else {
            ui.add(Label::new("Under the press").dim());
            return;
        };
        let cell = ScalarCell::new(*height).range(f64::from(-HIGHEST)..=f64::from(HIGHEST));
        let cell = cell.decimals(3).label("Flatten Height").handle(name);
        if let Some(typed) = ui.add(cell).changed() {
            *height = typed as f32;
        }
    });
}

fn layer(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    let (state, terrain) = (&sheet.editor.terrains, &subject.ground.terrain);
    let layer = |row: usize| row.checked_sub(1).map_or(Layer::Base, Layer::Listed);
    let count = terrain.layers.len() + 1;
    let chosen = (0..count).find(|row| layer(*row) == state.layer(subject.handle, terrain));
    let help = "The edit layer that a stroke changes.";
    sheet.fact(ui, "Layer", help, |ui, sheet, _| {
        let list = Dropdown::new("Edit Layer", count, chosen).style(Style::new().grow(1.0));
        let list = list.show(ui, |row| layer_name(terrain, layer(row)));
        if let Some(row) = list.changed() {
            state.choose_layer(subject.handle, terrain, layer(row));
        }
        layers::small_add_button(ui, sheet, subject);
    });
}

/// Says so when the terrain's cells do not allow the radius that is set.
fn limit(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    let (preferences, field) = (&sheet.game.preferences, &subject.ground.field);
    let brush = (sheet.scene.get(subject.handle)).map(|it| Brush::on(it, field, preferences));
    if let Some(Brush { radius, .. }) = brush.filter(|it| it.radius != preferences.number(&RADIUS))
    {
        let note = format_args!("At this resolution the radius is held to {radius:.2} m.");
        sheet.note(ui, note);
    }
}
