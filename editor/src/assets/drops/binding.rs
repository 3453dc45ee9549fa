//! The edits that put a material on a slot, or on some boxes alone.

use std::sync::Arc;

use dh_content::{Barcode, BoxShape, Described, Property};
use dh_world::{Edit, Handle, Scene, Shape};
use rustc_hash::FxHashSet;

/// One `material.bind`.
pub(crate) fn of_slot(slot: &str, material: &Barcode) -> Edit {
    Edit::Setting {
        path: format!("materials.{slot}").into(),
        value: Some(material.clone().into()),
    }
}

/// Moves boxes to a slot that wears the material, which is made if the map has none.
pub(crate) fn of_boxes(
    scene: &Scene,
    boxes: impl IntoIterator<Item = Handle>,
    material: &Barcode,
) -> Vec<Edit> {
    let (slot, mut edits) = slot_for(scene, material);
    edits.extend(boxes.into_iter().map(|handle| Edit::Set {
        object: scene.id(handle).clone(),
        property: Property::Field(BoxShape::KIND.into(), "material".into()),
        value: Some(slot.clone().into()),
    }));
    edits
}

/// A slot that wears the material, and the edit that makes it if the map has none.
pub(crate) fn slot_for(scene: &Scene, material: &Barcode) -> (Arc<str>, Vec<Edit>) {
    if let Some((slot, _)) = scene.settings().slots().find(|(_, it)| *it == material) {
        return (slot.clone(), Vec::new());
    }
    let slot = unused_slot(scene, material);
    let making = of_slot(&slot, material);
    (slot, vec![making])
}

/// A name after the material that nothing goes by, or a model would be dressed as well.
fn unused_slot(scene: &Scene, material: &Barcode) -> Arc<str> {
    let named = scene.settings().slots().map(|(slot, _)| slot.clone());
    let (mut taken, mut meshes) = (named.collect::<FxHashSet<_>>(), FxHashSet::default());
    for (_, object) in scene.objects() {
        let count = match object.shape() {
            Some(Shape::Mesh(mesh)) if meshes.insert(Arc::as_ptr(mesh)) => mesh.surfaces.len(),
            Some(Shape::Box { material: None, .. }) => 1,
            _ => 0,
        };
        taken.extend((0..count).filter_map(|surface| scene.slot_of(object, surface)));
    }
    let stem = match material.path().contains('#') {
        true => scene.assets().slot_of(material),
        false => material.name().into(),
    };
    let numbered = (2..).map(|number| format!("{stem}{number}").into());
    (std::iter::once(stem.clone()).chain(numbered))
        .find(|name| !taken.contains(name))
        .expect("the numbers never run out")
}
