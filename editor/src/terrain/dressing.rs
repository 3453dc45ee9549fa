//! What a material does to the terrain that it is dropped on.

use std::fmt;

use dh_content::{Barcode, Slot, Terrain, TerrainMaterial};
use dh_world::terrain::relisting;
use dh_world::{Edit, Handle, Scene};

use super::choice::material_name;
use super::{Terrains, ground_of};
use crate::assets::drops::binding;

/// A material, and the place in a terrain's list that it would have.
pub(crate) struct Dressing<'a> {
    scene: &'a Scene,
    handle: Handle,
    terrain: &'a Terrain,
    material: &'a Barcode,
    index: usize,
    is_listed: bool,
}

impl<'a> Dressing<'a> {
    /// It is added to the list. It takes the place of the one `under` the pointer if it `replaces`,
    /// if that is blank, or if the list is full.
    pub(crate) fn of(
        scene: &'a Scene,
        (handle, under): (Handle, usize),
        material: &'a Barcode,
        replaces: bool,
    ) -> Option<Self> {
        let ground = ground_of(scene, handle)?;
        let (terrain, worn) = (&ground.terrain, &ground.materials);
        let count = terrain.materials.len();
        let listed = worn.iter().position(|it| it.as_ref() == Some(material));
        let is_blank = worn.get(under).is_some_and(Option::is_none);
        let replaces = replaces || is_blank || count == Terrain::MOST_MATERIALS;
        Some(Self {
            scene,
            handle,
            terrain,
            material,
            index: listed.unwrap_or(if replaces { under.min(count) } else { count }),
            is_listed: listed.is_some(),
        })
    }

    /// Makes it the material that is painted, and gives the edits that list it.
    pub(crate) fn apply(&self, state: &Terrains) -> Result<Vec<Edit>, String> {
        state.choose_material(self.handle, self.terrain, self.index);
        if self.is_listed {
            return Ok(Vec::new());
        }
        let (slot, mut edits) = binding::slot_for(self.scene, self.material);
        let mut terrain = self.terrain.clone();
        if self.index == terrain.materials.len() {
            terrain.materials.push(TerrainMaterial::default());
        }
        terrain.materials[self.index].material = Some(Slot(slot));
        edits.extend(relisting(self.scene, self.handle, &terrain).map_err(|it| it.to_string())?);
        Ok(edits)
    }
}

/// What letting go would do.
impl fmt::Display for Dressing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = self.scene.name(self.handle);
        if self.is_listed {
            write!(out, "{name} has it already\nChooses it to paint with")
        } else if self.index < self.terrain.materials.len() {
            let old = material_name(self.terrain, self.index);
            write!(out, "Replaces “{old}” on {name}")
        } else if self.index == 0 {
            write!(out, "Covers {name}")
        } else {
            let other = "Hold Ctrl to replace the material under the pointer";
            write!(out, "Adds it to {name}, to paint with\n{other}")
        }
    }
}
