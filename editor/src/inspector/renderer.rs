//! The Renderer card: whether a shape is drawn, how large it is, and the materials that it wears.

use std::rc::Rc;
use std::sync::Arc;

use dh_content::{Barcode, BoxShape, Described, Description, Visibility};
use dh_geometry::Aabb;
use dh_world::{Object, Shape};
use halcyon::{Label, Number, Style, Ui, icons};
use rustc_hash::FxHashMap;

use super::components::Extension;
use super::root::slots;
use super::rows::{Owner, Sheet};
use crate::barcode_label::BarcodeLabel;

pub(super) const CARD: Extension = Extension {
    kind: Visibility::KIND,
    icon: Some(icons::EYE),
    switch: Some("enabled"),
    body: Some(body),
    ..Extension::PLAIN
};

/// Where a surface has its material from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Worn {
    /// A box names a slot of the map, or none.
    Slot(Option<Arc<str>>),
    /// A model names its materials itself.
    FromModel(Barcode),
}

/// A slot is the map's, whatever is selected.
struct MapAlone(Rc<[Owner]>);

/// What the members draw.
struct Drawn {
    bounds: Aabb,
    /// What all of them wear, in the active member's order.
    shared: Vec<Worn>,
    /// How many materials only some of them wear.
    unshared: usize,
}

impl Drawn {
    fn of(sheet: &Sheet) -> Self {
        let (mut bounds, mut order) = (Aabb::EMPTY, Vec::new());
        // For each, how many members wear it and which did last.
        let mut wearers: FxHashMap<Worn, (usize, Option<usize>)> = FxHashMap::default();
        let objects = sheet.owners().iter().rev();
        for (index, object) in (objects.filter_map(|&it| sheet.scene.get(it?))).enumerate() {
            bounds = bounds.union(&object.bounds().unwrap_or(Aabb::EMPTY));
            each_worn(object, |worn| {
                let (count, last) = wearers.entry(worn.clone()).or_default();
                order.extend((*count == 0).then_some(worn));
                *count += usize::from(last.replace(index) != Some(index));
            });
        }
        order.retain(|worn| wearers[worn].0 == sheet.owners().len());
        Self {
            bounds,
            unshared: wearers.len() - order.len(),
            shared: order,
        }
    }
}

fn each_worn(object: &Object, mut visit: impl FnMut(Worn)) {
    match object.shape() {
        Some(Shape::Mesh(mesh)) => {
            (mesh.surfaces.iter()).for_each(|it| visit(Worn::FromModel(it.material.clone())));
        }
        Some(_) => {
            let slot = object.component::<BoxShape>().and_then(|it| it.material);
            visit(Worn::Slot(slot.map(|it| it.0)));
        }
        None => {}
    }
}

fn body(ui: &mut Ui, sheet: &mut Sheet, _: &Description) {
    let drawn = sheet.derived(Drawn::of);
    if drawn.bounds.is_empty() {
        return sheet.note(ui, "It has no shape to draw.");
    }
    let tooltip = "Metres along the world's X, Y and Z, around all that is selected.";
    // One object's size follows a drag. That of many is measured when the drag ends.
    let live = match *sheet.owners() {
        [Some(only)] => sheet.scene.get(only).and_then(Object::bounds),
        _ => None,
    };
    sheet.fact(ui, "Size", tooltip, |ui, _, _| {
        let [x, y, z] =
            (live.unwrap_or(drawn.bounds).size().to_array()).map(|it| Number::new(it, 2));
        let size = format_args!("{x} × {y} × {z}");
        ui.add(Label::new(size).dim().style(Style::new().grow(1.0)));
    });
    let count = drawn.shared.len() + drawn.unshared;
    if count == 0 {
        return;
    }
    let heading = |ui: &mut Ui, _: &mut Sheet| {
        ui.add(Label::new(format_args!("{count}")).dim());
    };
    let words = ("dh.renderer/materials", "Materials");
    sheet.part(ui, words, false, heading, |ui, sheet| {
        slots::few_rows(ui, "Worn materials", drawn.shared.len(), |ui, index| {
            row(ui, sheet, index, &drawn.shared[index]);
        });
        match drawn.unshared {
            0 => {}
            1 => sheet.note(ui, "— 1 is not on all of them."),
            count => sheet.note(ui, format_args!("— {count} are not on all of them.")),
        }
    });
}

fn row(ui: &mut Ui, sheet: &mut Sheet, index: usize, worn: &Worn) {
    let catalog = &sheet.editor.inspector.catalog;
    match worn {
        Worn::Slot(Some(slot)) => {
            let map = sheet.derived(|_| MapAlone([None].into()));
            sheet.among(&map.0, |sheet| slots::row(ui, sheet, slot, |_, _| {}));
        }
        Worn::Slot(None) => {
            let tooltip = "It names no slot of the map. Choose one on its Box card.";
            sheet.fact(ui, "No slot", tooltip, |ui, _, _| {
                catalog.disc(ui, None);
                ui.add(Label::new("Default").dim());
            });
        }
        Worn::FromModel(material) => {
            let label = sheet.word(format_args!("Surface {index}"));
            let tooltip = "The model's own material for these triangles.";
            sheet.fact(ui, &*label, tooltip, |ui, _, _| {
                catalog.disc(ui, Some(material));
                // One that lies inside the model is known by the file and its place there.
                match material.path().rsplit_once('#') {
                    Some((file, inner)) => {
                        let file = file.rsplit('/').next().unwrap_or(file);
                        ui.add(BarcodeLabel::parts(format_args!("{file}#"), inner))
                    }
                    None => ui.add(BarcodeLabel::new(material)),
                };
            });
        }
    }
}
