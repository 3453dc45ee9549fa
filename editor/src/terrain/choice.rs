//! Which edit layer a stroke sculpts, and which material it paints.

use std::cell::Cell;

use dh_content::Terrain;
use dh_world::Handle;
use dh_world::terrain::Layer;

use super::Terrains;

/// An entry of one terrain's list. A card chooses it while it can only read the editor.
#[derive(Default)]
pub(super) struct Choice(Cell<Option<Entry>>);

#[derive(Clone, Copy)]
struct Entry {
    terrain: Handle,
    index: usize,
    /// What follows it through a reordering, if it has one.
    id: Option<u32>,
}

impl Choice {
    fn set(&self, terrain: Handle, index: usize, id: Option<u32>) {
        self.0.set(Some(Entry { terrain, index, id }));
    }

    fn find(
        &self,
        terrain: Handle,
        mut ids: impl ExactSizeIterator<Item = Option<u32>>,
    ) -> Option<usize> {
        let entry = self.0.get().filter(|it| it.terrain == terrain)?;
        match entry.id {
            Some(_) => ids.position(|id| id == entry.id),
            None => Some(entry.index).filter(|index| *index < ids.len()),
        }
    }
}

impl Terrains {
    /// The base, unless a layer that is still there was chosen.
    pub(super) fn layer(&self, handle: Handle, terrain: &Terrain) -> Layer {
        let ids = terrain.layers.iter().map(|it| it.id);
        (self.layer.find(handle, ids)).map_or(Layer::Base, Layer::Listed)
    }

    pub(super) fn choose_layer(&self, handle: Handle, terrain: &Terrain, layer: Layer) {
        match layer {
            Layer::Listed(index) => {
                let id = terrain.layers.get(index).and_then(|it| it.id);
                self.layer.set(handle, index, id);
            }
            Layer::Base | Layer::Water => self.layer.0.set(None),
        }
    }

    /// The second, unless another was chosen: the first is on all new ground already.
    pub(super) fn material(&self, handle: Handle, terrain: &Terrain) -> usize {
        let ids = terrain.materials.iter().map(|it| it.id);
        (self.material.find(handle, ids)).unwrap_or(usize::from(terrain.materials.len() > 1))
    }

    pub(super) fn choose_material(&self, handle: Handle, terrain: &Terrain, index: usize) {
        let id = terrain.materials.get(index).and_then(|it| it.id);
        self.material.set(handle, index, id);
    }
}

/// What a layer of heights is called.
pub(super) fn layer_name(terrain: &Terrain, layer: Layer) -> &str {
    match layer {
        Layer::Base => Terrain::BASE,
        Layer::Water => Terrain::WATER,
        Layer::Listed(index) => (terrain.layers.get(index).map(|it| &*it.name))
            .filter(|name| !name.is_empty())
            .unwrap_or("Unnamed"),
    }
}

pub(super) fn material_name(terrain: &Terrain, index: usize) -> &str {
    let slot = terrain.materials.get(index).map(|it| &it.material);
    slot.and_then(|it| it.as_deref()).unwrap_or("None")
}
