//! Which slot of the map each surface goes by, and which material it wears through that.

use std::sync::Arc;

use dh_content::{Barcode, BoxShape};

use super::{Object, Scene, Shape};

impl Scene {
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
