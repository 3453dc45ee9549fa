//! Which slot of the map each surface goes by, and which material it wears through that.

use std::sync::Arc;

use dh_content::{
    Barcode, BoxShape, Component, Described, OwnMaterial, Property, Value, Visibility,
};

use super::object::read;
use super::{Object, Scene, Shape};
use crate::Edit;

/// For each surface of a mesh, the material that one object wears there by itself.
pub type Worn = Arc<[Option<Barcode>]>;

impl Object {
    /// The materials of its own, if its renderer gives any of its surfaces one.
    pub fn worn(&self) -> Option<&Worn> {
        self.standing.worn.as_ref()
    }

    /// The edit that gives some of its slots a material of their own, or with `None` takes that off.
    pub fn dressing<'a>(
        &self,
        changes: impl IntoIterator<Item = (&'a Arc<str>, Option<&'a Barcode>)>,
    ) -> Edit {
        let mut renderer = self.component::<Visibility>().unwrap_or_default();
        for (slot, material) in changes {
            renderer.materials.retain(|it| it.slot != *slot);
            renderer
                .materials
                .extend(material.map(|material| OwnMaterial {
                    slot: slot.clone(),
                    material: Some(material.clone()),
                }));
        }
        renderer.materials.sort_by(|a, b| a.slot.cmp(&b.slot));
        // Unstated, the list would be its source's again.
        let given = read::<Visibility>(self.modelled());
        let is_as_given =
            given.unwrap_or_default().materials == renderer.materials && self.inherited.is_none();
        let list = renderer.to_fields().get("materials").cloned();
        Edit::Set {
            object: self.id.clone(),
            property: Property::Field(Visibility::KIND.into(), "materials".into()),
            value: (!is_as_given).then(|| list.unwrap_or(Value::List(Vec::new()))),
        }
    }
}

impl Scene {
    /// The slots that an object's mesh or box goes by, each once, in the order drawn. With each comes
    /// the first surface that goes by it.
    pub fn mesh_slots(&self, object: &Object) -> Vec<(Arc<str>, usize)> {
        let mut slots: Vec<(Arc<str>, usize)> = Vec::new();
        let all = self.surface_slots(object.shape(), object.components());
        for (index, slot) in all.into_iter().enumerate() {
            if !slots.iter().any(|(known, _)| *known == slot) {
                slots.push((slot, index));
            }
        }
        slots
    }

    /// What an object's own materials call the slot of each of its surfaces.
    pub fn surface_slots(&self, shape: Option<&Shape>, components: &[Component]) -> Vec<Arc<str>> {
        let slots = match shape {
            Some(Shape::Mesh(mesh)) => Vec::from_iter(
                mesh.surfaces
                    .iter()
                    .map(|it| self.assets.slot_of(&it.material)),
            ),
            Some(Shape::Box { .. }) => {
                let slot = read::<BoxShape>(components).and_then(|it| it.material);
                vec![slot.map_or_else(|| "".into(), |it| it.0)]
            }
            _ => Vec::new(),
        };
        let named = |slot: Arc<str>| {
            if slot.is_empty() {
                "default".into()
            } else {
                slot
            }
        };
        slots.into_iter().map(named).collect()
    }

    pub(super) fn worn_by(&self, shape: Option<&Shape>, components: &[Component]) -> Option<Worn> {
        let own = read::<Visibility>(components)?.materials;
        own.first()?;
        let slots = self.surface_slots(shape, components).into_iter();
        let worn = slots.map(|slot| own.iter().rfind(|it| it.slot == slot)?.material.clone());
        Some(worn.collect()).filter(|worn: &Worn| worn.iter().any(Option::is_some))
    }

    /// The slot of one surface of an object. A box is one surface, and a brush has one for each slot
    /// that its faces wear. Either may name no slot.
    pub fn slot_of(&self, object: &Object, surface: usize) -> Option<Arc<str>> {
        match object.shape()? {
            Shape::Box { .. } => Some(object.component::<BoxShape>()?.material?.0),
            Shape::Mesh(mesh) => {
                let own = &mesh.surfaces.get(surface)?.material;
                (own.as_slot() != Some("")).then(|| self.assets.slot_of(own))
            }
            Shape::Voxels(_) => None,
            Shape::Terrain(ground) => {
                Some(ground.terrain.materials.get(surface)?.material.clone()?.0)
            }
        }
    }

    /// The material that one surface of an object wears.
    pub fn material_of<'a>(&'a self, object: &'a Object, surface: usize) -> Option<&'a Barcode> {
        if let Some(own) = object.worn().and_then(|it| it.get(surface)?.as_ref()) {
            return Some(own);
        }
        match object.shape()? {
            Shape::Box { material, .. } => material.as_ref(),
            Shape::Mesh(mesh) => Some(self.bound(&mesh.surfaces.get(surface)?.material))
                .filter(|worn| worn.as_slot().is_none()),
            Shape::Voxels(_) => None,
            Shape::Terrain(ground) => ground.materials.get(surface)?.as_ref(),
        }
    }

    /// What is worn in place of a model's own material: its slot's, if the map has that slot.
    pub fn bound<'a>(&'a self, own: &'a Barcode) -> &'a Barcode {
        self.settings.slot(&self.assets.slot_of(own)).unwrap_or(own)
    }
}
