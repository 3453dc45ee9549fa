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
    let (mark, name) = ((kind.icon, kind.color), object.name());
    let in_model = object.part().map(|part| &*part.name);
    match (
        sheet.owners().len(),
        in_model.filter(|it| *it != name && !it.is_empty()),
    ) {
        (1, None) if object.is_spawn() || object.is_transient() => {
            marked_header(ui, mark, (name, Some("Spawned")), kind.word);
        }
        (1, None) => header(ui, mark, name, kind.word),
        (1, Some(was)) => header(ui, mark, name, format_args!("{} · {was}", kind.word)),
        (count, _) => header(
            ui,
            (icons::STACK, None),
            format_args!("{count} objects"),
            format_args!("{name} and {} more", count - 1),
        ),
    }
}

pub(super) fn of_map(ui: &mut Ui, scene: &Scene) {
    let name = scene.barcode().name();
    match crate::open_map::is_prefab(scene.barcode()) {
        true => header(ui, (icons::CUBE, None), name, "Prefab"),
        false => header(ui, (icons::MAP_TRIFOLD, None), name, "Map Settings"),
    }
}

pub(super) fn header(ui: &mut Ui, mark: (Icon, Option<Color>), name: impl Text, kind: impl Text) {
    marked_header(ui, mark, (name, None), kind);
}

/// With a word beside the name, in the ink of what is unsaved.
fn marked_header(
    ui: &mut Ui,
    (icon, ink): (Icon, Option<Color>),
    (name, word): (impl Text, Option<&str>),
    kind: impl Text,
) {
    ui.container(Style::row().padding((12.0, 10.0)).gap(10.0), |ui| {
        ui.icon_with(icon, 24.0, ink.unwrap_or(ui.theme().ink));
        ui.container(Style::column().grow(1.0).gap(0.0), |ui| {
            ui.add(Label::new(name).bold().size(14.0).color(ui.theme().bright));
            ui.add(Label::new(kind).dim().size(11.0));
        });
        if let Some(word) = word {
            ui.add(Label::new(word).size(11.0).color(ui.theme().warning));
        }
    });
}
