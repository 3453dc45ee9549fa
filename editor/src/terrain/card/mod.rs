//! The Terrain card: its grid with the figures that follow from it, and its three parts.

pub(super) mod heightmap;
pub(super) mod layers;
pub(super) mod materials;

use dh_content::terrain::Ground;
use dh_content::{Described, Description, Property, Terrain};
use dh_geometry::heightfield::{Grid, TILE};
use dh_world::terrain::relisting;
use dh_world::{Edit, Handle, Refusal};
use halcyon::{
    Align, Dropdown, Edges, IconButton, Label, MenuItem, Number, Response, Style, Text, Ui, icons,
};

use super::ground_of;
use crate::history::of_act;
use crate::inspector::components::Extension;
use crate::inspector::rows::{Field, Sheet};

pub(super) const CARD: Extension = Extension {
    kind: Terrain::KIND,
    body: Some(body),
    controls: &[("resolution", resolution)],
    ..Extension::PLAIN
};

/// From 33 samples a side to 4,097.
const RESOLUTIONS: usize = 8;
const BUTTON: f32 = 20.0;
const NUMBER_WIDTH: f32 = 48.0;

/// The one terrain that some rows are about.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub handle: Handle,
    pub ground: &'a Ground,
}

impl Subject<'_> {
    /// Sends edits as an act that the history calls by `verb` and the terrain's name.
    fn act(self, sheet: &mut Sheet, verb: &str, edits: Result<Vec<Edit>, impl ToString>) {
        match edits {
            Ok(edits) => sheet.perform(of_act(verb, &[self.handle], sheet.scene), edits),
            Err(refusal) => sheet.warn(refusal.to_string()),
        }
    }

    /// The edits that give it its lists as `change` leaves them.
    fn changed(
        self,
        sheet: &Sheet,
        change: impl FnOnce(&mut Terrain),
    ) -> Result<Vec<Edit>, Refusal> {
        let mut terrain = self.ground.terrain.clone();
        change(&mut terrain);
        relisting(sheet.scene, self.handle, &terrain)
    }
}

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    let kind = &description.kind;
    let is_plain = |key: &str| ["size", "resolution"].contains(&key);
    for field in description.fields.iter().filter(|it| is_plain(&it.key)) {
        sheet.members(ui, kind, "", std::slice::from_ref(field));
    }
    let &[Some(handle)] = sheet.owners() else {
        return sheet.note(ui, "Select one terrain to see its materials and layers.");
    };
    let Some(ground) = ground_of(sheet.scene, handle) else {
        return sheet.note(ui, "This object has another shape, so it has no ground.");
    };
    let subject = Subject { handle, ground };
    figures(ui, sheet, ground);
    let [has_materials, has_layers, has_water] = ["materials", "layers", "water"].map(|key| {
        let property = Property::Field(kind.clone(), sheet.word(key));
        sheet.summary(&property).pending
    });
    let count = |count: usize, most: usize| {
        move |ui: &mut Ui, _: &mut Sheet| {
            ui.add(Label::new(format_args!("{count} of {most}")).dim());
        }
    };
    let heading = count(ground.terrain.materials.len(), Terrain::MOST_MATERIALS);
    let words = ("dh.terrain/materials", "Material Layers");
    sheet.part(ui, words, has_materials, heading, |ui, sheet| {
        materials::list(ui, sheet, subject);
    });
    let heading = count(ground.terrain.layers.len(), Terrain::MOST_LAYERS);
    let words = ("dh.terrain/layers", "Edit Layers");
    sheet.part(ui, words, has_layers || has_water, heading, |ui, sheet| {
        layers::list(ui, sheet, subject);
    });
    let rows = |ui: &mut Ui, sheet: &mut Sheet| heightmap::rows(ui, sheet, subject);
    sheet.part(
        ui,
        ("dh.terrain/heightmap", "Heightmap"),
        false,
        |_, _| {},
        rows,
    );
}

fn resolution(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    let side = |row: usize| (TILE << row) + 1;
    let stated = field.value.as_f64().filter(|_| !field.is_mixed());
    let stated = stated.map(|it| Grid::new(it as u32, 1.0).side());
    let chosen = (0..RESOLUTIONS).find(|row| Some(side(*row)) == stated);
    let titles: [_; RESOLUTIONS] =
        std::array::from_fn(|row| sheet.word(format_args!("{0} × {0}", side(row))));
    let list = Dropdown::new(field.label, RESOLUTIONS, chosen).placeholder("Mixed");
    let list = list.style(Style::new().grow(1.0));
    if let Some(row) = list.show(ui, |row| &*titles[row]).changed() {
        sheet.set(field, side(row));
    }
}

fn figures(ui: &mut Ui, sheet: &mut Sheet, ground: &Ground) {
    let spacing = Number::new(ground.field.grid().spacing(), 3);
    let help = "From one sample to the next, before the object's scale. No detail is finer.";
    sheet.figure(ui, "Spacing", help, format_args!("{spacing} m"));
    let bounds = ground.field.bounds();
    let [low, high] = [bounds.min.y, bounds.max.y].map(|it| Number::new(it, 2));
    let help = "Its lowest and its highest point, from its pivot.";
    sheet.figure(ui, "Heights", help, format_args!("{low} to {high} m"));
    let (stored, unit) = match ground.tiles.bytes() as f32 / 1024.0 {
        large @ 1024.0.. => (Number::new(large / 1024.0, 1), "MiB"),
        small => (Number::new(small, 1), "KiB"),
    };
    let help = "What its heights and its paint take. Flat, unpainted ground takes nothing.";
    sheet.figure(ui, "Stored", help, format_args!("{stored} {unit}"));
}

/// One line of a list.
fn line() -> Style {
    let line = Style::row().height(24.0).gap(4.0).align(Align::Center);
    line.padding(Edges::new(5.0, 0.0, 0.0, 0.0))
}

/// The words over a list's names and its numbers.
fn captions(ui: &mut Ui, names: &str, numbers: &str) {
    let style = line().height(18.0);
    ui.container(
        style.padding(Edges::new(8.0, 0.0, BUTTON + 4.0, 0.0)),
        |ui| {
            ui.add(Label::new(names).size(11.0).dim());
            ui.spacer();
            ui.add(Label::new(numbers).size(11.0).dim());
        },
    );
}

/// The radio button that gives a line to the brush. Says whether it was clicked.
fn radio(ui: &mut Ui, label: impl Text, is_chosen: bool) -> bool {
    let (icon, color) = match is_chosen {
        true => (icons::RADIO_BUTTON, ui.theme().accent),
        false => (icons::CIRCLE, ui.theme().dim),
    };
    (ui.add(IconButton::new(icon, label).size(BUTTON).color(color))).clicked()
}

fn menu(ui: &mut Ui, label: impl Text, rows: impl FnOnce(&mut Ui)) {
    let button = ui.add(IconButton::new(icons::DOTS_THREE_VERTICAL, label).size(BUTTON));
    button.menu(ui, rows);
}

/// The rows of a menu that move an entry, and the index that one of them asks for.
fn moves(ui: &mut Ui, index: usize, count: usize) -> Option<usize> {
    let below = Some(index + 1).filter(|it| *it < count);
    let mut asked = None;
    for (label, to) in [("Move Up", index.checked_sub(1)), ("Move Down", below)] {
        let item = MenuItem::new(label).enabled(to.is_some());
        if ui.keyed(label).add(item).clicked() {
            asked = to;
        }
    }
    ui.separator();
    asked
}
