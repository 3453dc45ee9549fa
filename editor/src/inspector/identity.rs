//! The Identity card: an object's name, its id, where it comes from, and its switches.

use std::rc::Rc;

use dh_content::{Barcode, FieldKind, LightProbeVolume, NumberRange, Properties, Property, Value};
use dh_world::{Handle, Object, ObjectKind};
use halcyon::{Checkbox, Chip, Label, Sense, Style, TextField, Ui, icons};

use super::rows::{Card, Field, Owner, Row, Sheet};
use crate::assets::{Kind, Wish, carried, thumbnails};
use crate::barcode_label::BarcodeLabel;
use crate::open_map::is_document;

pub(super) const KEY: &str = "identity";

const PICTURE_SIDE: f32 = 20.0;
const SHOWS_IN_ASSETS: &str = "Shows that file in the Assets window.";

const PROPERTIES: [Property; 5] = [
    Property::Name,
    Property::Enabled,
    Property::Static,
    Property::LightmapScale,
    Property::Locked,
];

/// The members that a bake reads.
struct Baked {
    /// Those that light can be baked onto.
    surfaces: Rc<[Owner]>,
    /// Those, and the light probe volumes.
    statics: Rc<[Owner]>,
}

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet, active: Handle) {
    let alone = sheet.scene.get(active);
    let alone = alone.filter(|_| sheet.owners().len() == 1);
    let baked = sheet.derived(|sheet| {
        let scene = sheet.scene;
        let is_surface = |it: &Object| {
            let moves = || {
                scene
                    .handle(it.id())
                    .and_then(|it| scene.moved_by(it))
                    .is_some()
            };
            (it.shape().is_some() || it.kind() == ObjectKind::Instance)
                && !it.is_spawned()
                && !moves()
        };
        let is_volume = |it: &Object| it.component::<LightProbeVolume>().is_some();
        Baked {
            surfaces: sheet.owners_that(is_surface),
            statics: sheet.owners_that(|it| is_surface(it) || is_volume(it)),
        }
    });
    let card = Card::new(KEY, "Identity", icons::TAG, &PROPERTIES);
    paste(ui, sheet, &card, &baked);
    sheet.card(ui, card, |ui, sheet| {
        let tooltip = "What the editor calls it. Its id stays the same.";
        let row = Row::new("Name", tooltip, &Property::Name);
        sheet.row(ui, row, |ui, sheet, field, _| name(ui, sheet, field));
        if let Some(object) = alone {
            facts(ui, sheet, active, object);
        }
        let tooltip = "Off, it and all that is filed under it is neither drawn nor solid.";
        let switch = alone.map_or(Property::Enabled, Object::switch);
        let row = Row::new("Enabled", tooltip, &switch);
        sheet.row(ui, row, |ui, sheet, field, _| {
            let mut on = *field.value == Value::Bool(true);
            let checkbox = Checkbox::new(&mut on, "Enabled").bare();
            if ui.add(checkbox.mixed(field.is_mixed())).changed() {
                sheet.state(&Property::Enabled, Some(on.into()));
            }
        });
        baking(ui, sheet, &baked);
        let tooltip = "Clicks in the view pass through it and all that is filed under it.";
        let row = Row::new("Locked", tooltip, &Property::Locked);
        sheet.plain(ui, row, &FieldKind::Bool);
    });
}

fn baking(ui: &mut Ui, sheet: &mut Sheet, baked: &Baked) {
    if !baked.statics.is_empty() {
        let tooltip = "It is in the next bake. Switch it off for what is often moved or replaced.";
        let row = Row::new("Static", tooltip, &Property::Static);
        sheet.among(&baked.statics, |sheet| {
            sheet.plain(ui, row, &FieldKind::Bool)
        });
    }
    if !baked.surfaces.is_empty() {
        let tooltip =
            "A multiplier on its texel density. At 0 it casts shadows, but has no texels.";
        let row = Row::new("Lightmap Scale", tooltip, &Property::LightmapScale);
        let range = NumberRange::new(Properties::LIGHTMAP_SCALES);
        sheet.among(&baked.surfaces, |sheet| {
            sheet.plain(ui, row, &FieldKind::Number { range })
        });
    }
}

fn name(ui: &mut Ui, sheet: &mut Sheet, field: &Field) {
    let shown = field.value.as_str().filter(|_| !field.is_mixed());
    let text = TextField::new(shown.unwrap_or("")).label("Name");
    let text = text.placeholder(if shown.is_some() { "" } else { "Mixed" });
    let text = ui.add(text.style(Style::new().grow(1.0)));
    match text.committed().map(str::trim) {
        Some("") if shown.is_some() => sheet.warn("A name cannot be blank"),
        Some("") | None => {}
        Some(name) => sheet.state(&Property::Name, Some(name.into())),
    }
}

fn facts(ui: &mut Ui, sheet: &mut Sheet, handle: Handle, object: &Object) {
    let tooltip = "What files and console lines know it by.";
    sheet.fact(ui, "Id", tooltip, |ui, _, _| {
        let id = Label::new(object.id().as_str()).dim().selectable();
        ui.add(id.style(Style::new().grow(1.0)));
    });
    super::source::rows(ui, sheet, handle, object);
    if let Some(map) = object.inherited_from() {
        let tooltip = "The map that states it. Edits here are overrides, and leave that map alone.";
        origin(ui, sheet, "Inherited from", tooltip, map);
    }
}

/// A row that names another file. Open edits a map or a prefab, and shows anything else in Assets.
pub(super) fn origin(ui: &mut Ui, sheet: &mut Sheet, label: &str, tooltip: &str, file: &Barcode) {
    let (editor, scene) = (sheet.editor, sheet.scene);
    let is_here = scene.assets().kind(file).is_some();
    sheet.fact(ui, label, tooltip, |ui, sheet, _| {
        if is_here && Kind::of(file).has_parts() {
            let sense = Sense::CLICK | Sense::DRAG;
            let picture = thumbnails::picture(ui, (editor, sheet.game), file, PICTURE_SIDE, sense);
            carried::lift(ui, editor, &picture, file);
            if picture.tooltip(ui, SHOWS_IN_ASSETS).clicked() {
                editor.assets.wish(Wish::Reveal(file.clone()));
            }
        }
        ui.container(Style::row().grow(1.0).min_width(0.0), |ui| {
            ui.add(BarcodeLabel::new(file)).tooltip(ui, file.as_str())
        });
        if is_here && file != scene.barcode() {
            let (help, wish): (_, fn(Barcode) -> Wish) = match is_document(file) {
                true => ("Edits that file in a tab of its own.", Wish::Tab),
                false => (SHOWS_IN_ASSETS, Wish::Reveal),
            };
            if ui.add(Chip::new("Open")).tooltip(ui, help).clicked() {
                editor.assets.wish(wish(file.clone()));
            }
        }
    });
}

/// Each pasted value goes the way that its row would send it.
fn paste(ui: &mut Ui, sheet: &mut Sheet, card: &Card, baked: &Baked) {
    let Some(fields) = sheet.pasted(ui, card) else {
        return;
    };
    for property in &PROPERTIES {
        match (property, fields.get(property.key())) {
            (_, None | Some(Value::Null)) => {}
            (Property::Static, value) => {
                sheet.among(&baked.statics, |sheet| {
                    sheet.state(property, value.cloned())
                });
            }
            (Property::LightmapScale, value) => {
                sheet.among(&baked.surfaces, |sheet| {
                    sheet.state(property, value.cloned())
                });
            }
            (_, value) => sheet.state(property, value.cloned()),
        }
    }
}
