//! The two lines above the cards: what is shown, and what kind of thing that is.

use dh_world::{Handle, Scene};
use halcyon::{Color, Icon, Label, Style, Text, Ui, icons};

use super::rows::Sheet;
use crate::kinds::kind_of;

pub(super) fn of_objects(ui: &mut Ui, sheet: &Sheet, active: Handle) {
    let Some(object) = sheet.scene.get(active) else {
        return;
    };
    let kind = kind_of(object, sheet.scene);
    match sheet.owners().len() {
        1 => header(ui, (kind.icon, kind.color), object.name(), kind.word),
        count => header(
            ui,
            (icons::STACK, None),
            format_args!("{count} objects"),
            format_args!("{} and {} more", object.name(), count - 1),
        ),
    }
}

pub(super) fn of_map(ui: &mut Ui, scene: &Scene) {
    let name = scene.barcode().name();
    header(ui, (icons::MAP_TRIFOLD, None), name, "Map Settings");
}

fn header(ui: &mut Ui, (icon, ink): (Icon, Option<Color>), name: impl Text, kind: impl Text) {
    ui.container(Style::row().padding((12.0, 10.0)).gap(10.0), |ui| {
        ui.icon_with(icon, 24.0, ink.unwrap_or(ui.theme().ink));
        ui.container(Style::column().grow(1.0).gap(0.0), |ui| {
            ui.add(Label::new(name).bold().size(14.0).color(ui.theme().bright));
            ui.add(Label::new(kind).dim().size(11.0));
        });
    });
}
