//! The Renderer card: whether a shape is drawn, how large it is, and the materials that it wears.

use std::rc::Rc;
use std::sync::Arc;

use dh_content::{Barcode, Described, Description, Visibility};
use dh_geometry::Aabb;
use dh_world::{Edit, Object, Scene, Shape};
use halcyon::{IconButton, Label, Number, Ui, icons};
use rustc_hash::FxHashMap;

use super::components::{Extension, unshared_note};
use super::root::slots;
use super::rows::{Owner, Sheet};
use super::{material_row, mesh_renderer};
use crate::assets::drops::binding;

pub(super) const CARD: Extension = Extension {
    kind: Visibility::KIND,
    icon: Some(icons::EYE),
    switch: Some("enabled"),
    body: Some(body),
    ..Extension::PLAIN
};

/// The key and the title of the list of what is worn.
pub(super) const MATERIALS: (&str, &str) = ("dh.renderer/materials", "Materials");

/// A slot is the map's, whatever is selected.
struct MapAlone(Rc<[Owner]>);

/// What the members draw.
struct Drawn {
    bounds: Aabb,
    /// The slots that all of them go by, in the active member's order.
    shared: Vec<Worn>,
    /// How many slots only some of them go by.
    unshared: usize,
    any_has_base: bool,
    /// Whether any of the shared slots is not as the file has it.
    is_pending: bool,
    /// What puts those back.
    reverting: Vec<Edit>,
}

struct Worn {
    /// A box may name none.
    slot: Option<Arc<str>>,
    /// Its place among the active member's surfaces, and its name.
    caption: String,
    /// The model's own material.
    own: Option<Barcode>,
}

impl Drawn {
    fn of(sheet: &Sheet) -> Self {
        let (scene, mut bounds, mut order) = (sheet.scene, Aabb::EMPTY, Vec::new());
        // For each slot, how many members go by it and which did last.
        let mut wearers: FxHashMap<_, (usize, Option<usize>)> = FxHashMap::default();
        let objects = sheet.owners().iter().rev();
        for (index, object) in (objects.filter_map(|&it| scene.get(it?))).enumerate() {
            bounds = bounds.union(&object.bounds().unwrap_or(Aabb::EMPTY));
            each_surface(object, |surface, own| {
                let slot = scene.slot_of(object, surface);
                let (count, last) = wearers.entry(slot.clone()).or_default();
                if *count == 0 {
                    let name = slot.as_deref().unwrap_or("No slot");
                    let (caption, own) = (format!("{} · {name}", order.len()), own.cloned());
                    order.push(Worn { slot, caption, own });
                }
                *count += usize::from(last.replace(index) != Some(index));
            });
        }
        order.retain(|worn| wearers[&worn.slot].0 == sheet.owners().len());
        let (now, saved) = (scene.settings(), scene.baseline_settings());
        let slots = order.iter().filter_map(|worn| worn.slot.as_deref());
        let rebound = slots.clone().filter(|it| now.slot(it) != saved.slot(it));
        let mut bound = slots.filter_map(|slot| now.slot(slot));
        Self {
            bounds,
            unshared: wearers.len() - order.len(),
            any_has_base: bound.any(|it| material_row::has_base(sheet.game, it)),
            is_pending: rebound.clone().next().is_some(),
            reverting: rebound.filter_map(|it| reverting(scene, it)).collect(),
            shared: order,
        }
    }
}

/// Visits each surface's index, with the model's own material for it.
fn each_surface(object: &Object, mut visit: impl FnMut(usize, Option<&Barcode>)) {
    match object.shape() {
        Some(Shape::Mesh(mesh)) => {
            (mesh.surfaces.iter().enumerate()).for_each(|(at, it)| {
                visit(at, Some(&it.material).filter(|own| own.as_slot().is_none()))
            });
        }
        Some(Shape::Terrain(ground)) => {
            (0..ground.terrain.materials.len()).for_each(|at| visit(at, None))
        }
        Some(Shape::Voxels(_)) | None => {}
        Some(_) => visit(0, None),
    }
}

/// A new slot that an object names must stay, or the map would not build.
fn reverting(scene: &Scene, slot: &str) -> Option<Edit> {
    let saved = scene.baseline_settings().slot(slot);
    let is_named = || (scene.objects()).any(|(_, object)| slots::wears(scene, object, slot));
    (saved.is_some() || !is_named()).then(|| Edit::Setting {
        path: format!("materials.{slot}").into(),
        value: saved.cloned().map(Into::into),
    })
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
    let [x, y, z] = (live.unwrap_or(drawn.bounds).size().to_array()).map(|it| Number::new(it, 2));
    sheet.figure(ui, "Size", tooltip, format_args!("{x} × {y} × {z}"));
    let node = mesh_renderer::node(sheet);
    match node.filter(|it| it.is_spawned() || it.worn().is_some()) {
        Some(node) => mesh_renderer::materials(ui, sheet, node),
        None => slot_list(ui, sheet, &drawn, node),
    }
    if let Some(node) = node {
        super::skinning::section(ui, sheet, node);
    }
}

/// The slots of the map that the members go by.
fn slot_list(ui: &mut Ui, sheet: &mut Sheet, drawn: &Drawn, node: Option<&Object>) {
    let count = drawn.shared.len() + drawn.unshared;
    if count == 0 {
        return;
    }
    let heading = |ui: &mut Ui, sheet: &mut Sheet| {
        let revert = IconButton::new(icons::ARROW_COUNTER_CLOCKWISE, "Revert Materials");
        let revert = revert.size(18.0).color(ui.theme().accent);
        if !drawn.reverting.is_empty() && sheet.writing(ui, |ui, _| ui.add(revert)).clicked() {
            sheet.edit(drawn.reverting.iter().cloned());
        }
        if let Some(node) = node {
            mesh_renderer::unshare_button(ui, sheet, node);
        }
        ui.add(Label::new(format_args!("{count}")).dim());
    };
    sheet.part(ui, MATERIALS, drawn.is_pending, heading, |ui, sheet| {
        let list = ("Worn materials", drawn.shared.len());
        slots::few_rows(ui, list, drawn.any_has_base, |ui, index| {
            row(ui, sheet, &drawn.shared[index]);
        });
        unshared_note(ui, drawn.unshared, "slot");
    });
}

fn row(ui: &mut Ui, sheet: &mut Sheet, worn: &Worn) {
    if let Some(slot) = &worn.slot {
        let map = sheet.derived(|_| MapAlone([None].into()));
        return sheet.among(&map.0, |sheet| {
            let words = (&*worn.caption, slot);
            slots::row(ui, sheet, words, worn.own.as_ref(), false);
        });
    }
    let (editor, game) = (sheet.editor, sheet.game);
    let tooltip = "It names no slot of the map. Drop a material here, and it gets one.";
    let whole = material_row::around(ui, editor, None, |ui, _| {
        sheet.fact(ui, "No slot", tooltip, |ui, _, _| {
            material_row::disc(ui, (editor, game), None);
            material_row::absence(ui, "Default");
        });
    });
    if let Some(material) = material_row::dropped(ui, game, &whole, None) {
        let boxes = sheet.owners().iter().flatten().copied();
        sheet.edit(binding::of_boxes(sheet.scene, boxes, &material));
    }
}
