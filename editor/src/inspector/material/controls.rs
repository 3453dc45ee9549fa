//! The controls of the two fields of a material that their types say too little about.

use dh_content::{Described, FieldKind, Material};
use halcyon::{Dropdown, Icon, Label, Response, ScalarCell, Style, Ui, icons};

use crate::inspector::rows::{Field, Sheet, Title};

const TILES: [(&str, Icon); 11] = [
    ("stone", icons::WALL),
    ("metal", icons::NUT),
    ("wood", icons::TREE),
    ("dirt", icons::SHOVEL),
    ("grass", icons::PLANT),
    ("sand", icons::DOTS_NINE),
    ("glass", icons::WINE),
    ("fabric", icons::T_SHIRT),
    ("snow", icons::SNOWFLAKE),
    ("ice", icons::DIAMOND),
    ("water", icons::DROP),
];

/// The mark of a kind of surface.
pub(super) fn tile(kind: Option<&str>) -> Icon {
    let known = TILES.iter().find(|(word, _)| Some(*word) == kind);
    known.map_or(icons::SPHERE, |&(_, icon)| icon)
}

/// The kind of surface, with its mark before each word.
pub(super) fn kind(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    let description = sheet.scene.library().registry().get(Material::KIND);
    let described = description.and_then(|it| it.field("kind"));
    let Some(FieldKind::Choice(words)) = described.map(|it| &it.kind) else {
        return;
    };
    let current = words
        .iter()
        .position(|it| Some(&**it) == field.value.as_str());
    let named = |ui: &mut Ui, index: usize| {
        ui.icon(tile(Some(&words[index])));
        ui.add(Label::new(Title(&words[index])).style(Style::new().grow(1.0)));
    };
    sheet.dimmed(ui, field, |ui, sheet| {
        let style = Style::row()
            .grow(1.0)
            .gap(6.0)
            .height(ui.theme().control_height);
        let dropdown = Dropdown::new(field.label, words.len(), current).style(style);
        let face = |ui: &mut Ui, _| named(ui, current.unwrap_or_default());
        let list = dropdown.show_described(ui, |index| Title(&words[index]), named, face);
        if let Some(index) = list.changed() {
            sheet.set(field, words[index].as_str());
        }
    });
}

/// Water's current, whose three numbers are a direction along X and Z, and a speed.
pub(super) fn current(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    let (axes, dim) = (ui.theme().axes, ui.theme().dim);
    let parts = [
        ("X", "X", axes[0]),
        ("Z", "Z", axes[2]),
        ("S", "Speed", dim),
    ];
    let room = sheet.room_for_axes(ui, field, parts.len());
    ui.container(room, |ui| {
        ui.container(Style::row(), |ui| {
            sheet.dimmed(ui, field, |ui, sheet| {
                for (index, (letter, word, ink)) in parts.into_iter().enumerate() {
                    let part = field.element(index, field.label);
                    let cell = ScalarCell::new(part.value.as_f64().unwrap_or(0.0));
                    let label = format_args!("{} {word}", field.label);
                    let cell = cell
                        .letter(letter, ink)
                        .range(f32::MIN.into()..=f32::MAX.into());
                    let cell = ui.keyed(index).add(cell.label(label));
                    if let Some(number) = sheet.follow(&cell) {
                        sheet.set(&part, number);
                    }
                }
            });
        });
    });
}
