//! What the Renderer card shows for one node of a model: the materials that it wears by itself.

use std::sync::Arc;

use dh_content::Barcode;
use dh_world::{Object, Shape};
use halcyon::{IconButton, Label, Ui, icons};

use super::material_row;
use super::root::slots;
use super::rows::Sheet;

/// The node's slots, each with its caption and its first surface.
struct Slots(Vec<(Arc<str>, String, usize)>);

/// The part with a mesh that is all that the sheet is about.
pub(super) fn node<'a>(sheet: &Sheet<'a>) -> Option<&'a Object> {
    let [Some(only)] = *sheet.owners() else {
        return None;
    };
    let has_mesh = |it: &&Object| {
        matches!(it.shape(), Some(Shape::Mesh(_) | Shape::Box { .. })) && !it.is_placeholder()
    };
    (sheet.scene.get(only).filter(has_mesh)).filter(|it| it.instance().is_some())
}

/// Gives a node that goes by the map's slots what it wears now as its own.
pub(super) fn unshare_button(ui: &mut Ui, sheet: &mut Sheet, node: &Object) {
    let button = IconButton::new(icons::LINK_BREAK, "Dress This Instance Alone").size(18.0);
    if sheet.writing(ui, |ui, _| ui.add(button)).clicked() {
        let scene = sheet.scene;
        let slots = scene.mesh_slots(node);
        let worn = (slots.iter()).map(|(slot, surface)| (slot, scene.material_of(node, *surface)));
        sheet.edit([node.dressing(worn)]);
    }
}

/// The Materials list, with rows that dress this node of this instance alone.
pub(super) fn materials(ui: &mut Ui, sheet: &mut Sheet, node: &Object) {
    let list = sheet.derived(|sheet| {
        let slots = sheet.scene.mesh_slots(node).into_iter().enumerate();
        let captioned = slots.map(|(number, (slot, surface))| {
            let caption = format!("{number} · {slot}");
            (slot, caption, surface)
        });
        Slots(captioned.collect())
    });
    let (list, is_dressed) = (&list.0, node.worn().is_some());
    let heading = |ui: &mut Ui, sheet: &mut Sheet| {
        let undress = IconButton::new(icons::LINK, "Wear the Shared Materials");
        let undress = undress.size(18.0).color(ui.theme().accent);
        if is_dressed && sheet.writing(ui, |ui, _| ui.add(undress)).clicked() {
            sheet.edit([node.dressing(list.iter().map(|(slot, ..)| (slot, None)))]);
        }
        ui.add(Label::new(format_args!("{}", list.len())).dim());
    };
    sheet.part(
        ui,
        super::renderer::MATERIALS,
        is_dressed,
        heading,
        |ui, sheet| {
            let scene = sheet.scene;
            let mut worn = list.iter().filter_map(|it| scene.material_of(node, it.2));
            let any_has_base = worn.any(|it| material_row::has_base(sheet.game, it));
            slots::few_rows(
                ui,
                ("Worn materials", list.len()),
                any_has_base,
                |ui, index| {
                    let (slot, caption, surface) = &list[index];
                    if let Some(material) = row(ui, sheet, node, (slot, caption), *surface) {
                        sheet.edit([node.dressing([(slot, Some(&material))])]);
                    }
                },
            );
        },
    );
}

/// Returns the material that was chosen in it, or dropped on it.
fn row(
    ui: &mut Ui,
    sheet: &mut Sheet,
    node: &Object,
    (slot, caption): (&str, &str),
    surface: usize,
) -> Option<Barcode> {
    let (editor, game) = (sheet.editor, sheet.game);
    let worn = sheet.scene.material_of(node, surface);
    let is_own = node.worn().is_some_and(|it| it[surface].is_some());
    let tooltip = "What this node of this instance wears. Other instances are left as they are.";
    let mut chosen = None;
    let whole = material_row::around(ui.keyed(slot), editor, worn, |ui, whole| {
        sheet.marked_fact(ui, (caption, is_own), tooltip, |ui, sheet, name| {
            material_row::disc(ui, (editor, game), worn);
            match worn {
                Some(worn) => material_row::words(ui, (editor, game), worn),
                None => material_row::absence(ui, "Default"),
            }
            chosen = sheet.writing(ui, |ui, sheet| slots::chooser(ui, sheet, slot, worn));
            if let Some(worn) = worn {
                material_row::open(ui, editor, (whole, name), worn);
            }
        });
    });
    material_row::dropped(ui, game, &whole, worn).or(chosen)
}
