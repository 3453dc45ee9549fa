//! The Skinning section of the Mesh Renderer card: a node's armature, and a row for each blendshape.

use dh_content::{Blendshape, Blendshapes};
use dh_world::{Handle, Object, Scene};
use halcyon::{IconButton, ScalarCell, Style, Ui, icons};

use super::root::slots::few_rows;
use super::rows::Sheet;

struct Skinning {
    /// The topmost of the bones that it follows, and how many they are.
    armature: Option<(Handle, usize)>,
    /// One for each blendshape.
    weights: Vec<f32>,
}

/// A mesh that nothing deforms has none.
pub(super) fn section(ui: &mut Ui, sheet: &mut Sheet, node: &Object) {
    let shapes = node.blendshapes();
    let skinning = sheet.derived(|sheet| {
        let stated = node.component::<Blendshapes>().unwrap_or_default().weights;
        let weight = |shape: &Blendshape| {
            let driven = stated.iter().rfind(|it| it.name == shape.name);
            driven.map_or(shape.weight, |it| it.weight)
        };
        Skinning {
            armature: armature(sheet.scene, node),
            weights: shapes.iter().map(weight).collect(),
        }
    });
    if skinning.armature.is_none() && shapes.is_empty() {
        return;
    }
    let is_driven = !(shapes.iter().map(|it| &it.weight)).eq(&skinning.weights);
    let body = |ui: &mut Ui, sheet: &mut Sheet| {
        if let Some((top, count)) = skinning.armature {
            let tooltip = "The topmost of the bones that it deforms with.";
            sheet.figure(ui, "Armature", tooltip, sheet.scene.name(top));
            let tooltip = "How many bones it deforms with.";
            sheet.figure(ui, "Bones", tooltip, format_args!("{count}"));
        }
        few_rows(ui, ("Blendshapes", shapes.len()), false, |ui, index| {
            row(ui, sheet, node, &shapes[index], skinning.weights[index]);
        });
    };
    let words = ("dh.renderer/skinning", "Skinning");
    sheet.part(ui, words, is_driven, |_, _| {}, body);
}

fn armature(scene: &Scene, node: &Object) -> Option<(Handle, usize)> {
    let instance = node.instance()?;
    let parts = scene.get(instance)?.parts();
    let index = parts.iter().position(|it| scene.id(*it) == node.id())?;
    let joints = &scene.rig(instance)?.skin(index)?.joints;
    // A model lists parents first.
    let top = *joints.iter().min()?;
    Some((*parts.get(top as usize)?, joints.len()))
}

fn row(ui: &mut Ui, sheet: &mut Sheet, node: &Object, shape: &Blendshape, weight: f32) {
    let tooltip = "A blendshape's weight on this instance: 0 is none of it, and 1 is all.";
    let is_driven = weight != shape.weight;
    sheet.marked_fact(ui, (&*shape.name, is_driven), tooltip, |ui, sheet, name| {
        let mut cell = ScalarCell::new(weight).label(&*shape.name);
        // A line may have driven it further, and a scrub from there must not jump.
        let (low, high) = (weight.min(shape.weight), weight.max(shape.weight));
        cell = cell.range(f64::from(low.min(0.0))..=f64::from(high.max(1.0)));
        if sheet.read_only().is_none() {
            cell = cell.handle(name);
        }
        sheet.writing(ui, |ui, sheet| {
            let cell = ui.add(cell.decimals(2).style(Style::new().grow(1.0)));
            if let Some(number) = sheet.follow(&cell) {
                sheet.edit([node.weighing(shape, Some(number as f32))]);
            }
            let label = format_args!("Reset {}", shape.name);
            let reset = IconButton::new(icons::ARROW_COUNTER_CLOCKWISE, label).size(18.0);
            if ui.add(reset.enabled(is_driven)).clicked() {
                sheet.edit([node.weighing(shape, None)]);
            }
        });
    });
}
