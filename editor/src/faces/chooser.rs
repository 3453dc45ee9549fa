//! The control that chooses what faces wear: a slot of the map, or any material in the workspace.

use dh_content::Barcode;
use dh_engine::Game;
use halcyon::{Align, Dropdown, Label, Sense, Style, Text, Ui};

use super::Wear;
use crate::assets::carried::Carried;
use crate::assets::{Kind, listing, thumbnails};
use crate::editor::Editor;

const PICTURE: f32 = 16.0;
const ROW_PICTURE: f32 = 28.0;

/// What some faces wear.
#[derive(Clone, Copy)]
pub(crate) enum Worn<'a> {
    Nothing,
    Mixed,
    All(&'a Wear),
}

/// Lists the slots, and then the materials. It takes a dropped material too.
pub(crate) fn show(
    ui: &mut Ui,
    (editor, game): (&Editor, &Game),
    label: &str,
    worn: Worn,
) -> Option<Wear> {
    let (scene, materials) = (game.scene(), listing::all_of(editor, &[Kind::Material]));
    let (settings, materials) = (scene.settings(), materials.as_deref().unwrap_or_default());
    let slots = settings.slots().len();
    let entry = |index: usize| match settings.slots().nth(index) {
        Some((slot, material)) => Entry(Some(slot), material),
        None => Entry(None, &materials[index - slots]),
    };
    let (current, absence) = match worn {
        Worn::Nothing => (None, "None"),
        Worn::Mixed => (None, "Mixed"),
        Worn::All(Wear::Slot(own)) => (settings.slots().position(|it| it.0 == own), &**own),
        Worn::All(Wear::Material(own)) => {
            let place = materials.iter().position(|it| it == own);
            (place.map(|it| slots + it), own.name())
        }
    };
    let row = |ui: &mut Ui, index: usize| {
        let Entry(slot, material) = entry(index);
        thumbnails::picture(ui, (editor, game), material, ROW_PICTURE, Sense::NONE);
        ui.label(slot.unwrap_or(material.name()));
        ui.add(Label::new(slot.map_or(material.pallet(), |_| "slot")).dim());
    };
    let words = |ui: &mut Ui| match worn {
        Worn::All(wear) => {
            if let Some(material) = wear.material(scene) {
                thumbnails::picture(ui, (editor, game), material, PICTURE, Sense::NONE);
            }
            ui.add(Label::new(wear.name()).style(Style::new().grow(1.0)));
        }
        _ => drop(ui.add(Label::new(absence).dim().style(Style::new().grow(1.0)))),
    };
    let line = Style::row().grow(1.0).min_width(0.0).gap(5.0);
    let face = |ui: &mut Ui, _| ui.container(line.align(Align::Center), words);
    let list = Dropdown::new(label, slots + materials.len(), current).filter(true);
    let list = list.placeholder(absence).row_height(ROW_PICTURE + 4.0);
    let list = list.show_described(ui, entry, row, face);
    let dropped = list.drop_zone(ui, |held: &Carried| held.is(Kind::Material));
    let chosen = list.changed().map(|index| match entry(index) {
        Entry(Some(slot), _) => Wear::Slot(slot.into()),
        Entry(None, material) => Wear::Material(material.clone()),
    });
    chosen.or(dropped.map(|Carried(material)| Wear::Material(material)))
}

/// A slot or none, and the material. The filter looks at what the row says.
struct Entry<'a>(Option<&'a str>, &'a Barcode);

impl Text for Entry<'_> {
    fn write(&self, out: &mut String) {
        match self.0 {
            Some(slot) => out.push_str(slot),
            None => out.extend([self.1.name(), " (", self.1.pallet(), ")"]),
        }
    }
}
