//! What the slots wear in one viewer's picture: the map's table, under what that viewer tries on.

use std::sync::Arc;

use dh_content::terrain::Ground;
use dh_content::{Assets, Barcode, Settings};
use dh_world::{Handle, Object, Scene, Shape};
use rustc_hash::FxHashSet;

use super::blends::Layers;
use crate::{Dressing, Wearer};

#[derive(Default)]
pub(super) struct Wardrobe {
    settings: Settings,
    settings_version: u64,
    tried: Option<(Wearer, Barcode)>,
    /// The boxes that wear what is tried on.
    boxes: Vec<Handle>,
    box_indices: FxHashSet<usize>,
    /// Set when models' surfaces may wear other materials than they were given.
    pub(super) stale: bool,
}

impl Wardrobe {
    /// Returns the boxes that are to be placed again. A version says nothing `anew`, when the scene
    /// may be another.
    pub(super) fn follow(
        &mut self,
        scene: &Scene,
        dressing: Option<&Dressing>,
        anew: bool,
    ) -> Vec<Handle> {
        let version = std::mem::replace(&mut self.settings_version, scene.settings_version());
        let tried = dressing.map(|it| (it.wearer.clone(), it.material.clone()));
        if !anew && version == self.settings_version && tried == self.tried {
            return Vec::new();
        }
        self.settings.clone_from(scene.settings());
        let mut changed = std::mem::take(&mut self.boxes);
        match &tried {
            Some((Wearer::Slot(slot), material)) => {
                self.settings.bind(slot, material.clone());
                let wearers = scene.objects().filter(|(_, it)| is_box_in(scene, it, slot));
                self.boxes.extend(wearers.map(|(handle, _)| handle));
            }
            Some((Wearer::Box(handle), _)) => self.boxes.push(*handle),
            None => {}
        }
        self.box_indices = self.boxes.iter().map(|it| it.index()).collect();
        (self.tried, self.stale) = (tried, true);
        changed.extend(&self.boxes);
        changed
    }

    /// What is worn in place of a model's own material.
    pub(super) fn bound<'a>(&'a self, assets: &Assets, own: &'a Barcode) -> &'a Barcode {
        self.settings.slot(&assets.slot_of(own)).unwrap_or(own)
    }

    /// What a terrain's layers wear.
    pub(super) fn layers_of(&self, ground: &Ground) -> Layers {
        std::array::from_fn(|index| {
            let layer = ground.terrain.materials.get(index);
            let slot = layer.and_then(|it| it.material.as_ref());
            let worn = match &self.tried {
                Some((Wearer::Slot(tried), material)) if slot.is_some_and(|it| it.0 == *tried) => {
                    Some(material)
                }
                _ => ground.materials[index].as_ref(),
            };
            (worn.cloned(), layer.map_or(1.0, |it| it.tiling))
        })
    }

    /// The shape that stands in for a box which wears what is tried on.
    pub(super) fn stand_in(&self, index: usize, shape: &Shape) -> Option<Shape> {
        let (&Shape::Box { size, .. }, Some((_, tried))) = (shape, &self.tried) else {
            return None;
        };
        let material = Some(tried.clone());
        (self.box_indices.contains(&index)).then_some(Shape::Box { size, material })
    }
}

fn is_box_in(scene: &Scene, object: &Object, slot: &Arc<str>) -> bool {
    matches!(object.shape(), Some(Shape::Box { .. }))
        && scene.slot_of(object, 0).as_ref() == Some(slot)
}
