//! What the slots wear in one viewer's picture: the map's table, under what that viewer tries on.

use std::sync::Arc;

use dh_content::brush::{self, TextureLock};
use dh_content::terrain::Ground;
use dh_content::{Assets, Barcode, Settings};
use dh_world::{Handle, Object, Scene, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blends::Layers;
use crate::{Dressing, Wearer};

/// The slot of the faces that wear what is tried on. No map can name it.
const TRIED: &str = "\0";

#[derive(Default)]
pub(super) struct Wardrobe {
    settings: Settings,
    settings_version: u64,
    tried: Option<(Wearer, Barcode)>,
    /// The boxes that wear what is tried on.
    boxes: Vec<Handle>,
    box_indices: FxHashSet<usize>,
    /// The meshes of those boxes and brushes of which only some faces do.
    patched: FxHashMap<usize, Shape>,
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
        self.patched.clear();
        match &tried {
            Some((Wearer::Slot(slot), material)) => {
                self.settings.bind(slot, material.clone());
                let wearers = scene.objects().filter(|(_, it)| is_box_in(scene, it, slot));
                self.boxes.extend(wearers.map(|(handle, _)| handle));
            }
            Some((Wearer::Box(handle), _)) => self.boxes.push(*handle),
            Some((Wearer::Faces(faces), material)) => {
                self.settings.bind(TRIED, material.clone());
                let mut by_object: FxHashMap<Handle, Vec<usize>> = FxHashMap::default();
                for &(handle, face) in faces {
                    by_object.entry(handle).or_default().push(face);
                }
                for (handle, faces) in by_object {
                    if let Some(shape) = patched(scene, handle, &faces) {
                        self.patched.insert(handle.index(), shape);
                        self.boxes.push(handle);
                    }
                }
            }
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

    /// The shape that stands in for a box or a brush which wears what is tried on.
    pub(super) fn stand_in(&self, index: usize, shape: &Shape) -> Option<Shape> {
        if let Some(patched) = self.patched.get(&index) {
            return Some(patched.clone());
        }
        let (&Shape::Box { size, .. }, Some((_, tried))) = (shape, &self.tried) else {
            return None;
        };
        let material = Some(tried.clone());
        (self.box_indices.contains(&index)).then_some(Shape::Box { size, material })
    }
}

fn patched(scene: &Scene, handle: Handle, faces: &[usize]) -> Option<Shape> {
    let to_own = scene
        .get(handle)?
        .committed()
        .pose
        .precise_matrix()
        .inverse();
    let mut solid = brush::transform(&scene.brush(handle).ok()?, &to_own, TextureLock::On).ok()?;
    let count = solid.faces().len();
    for &face in faces.iter().filter(|face| **face < count) {
        solid.data_mut(face).material = Some(TRIED.into());
    }
    Some(Shape::Mesh(Arc::new(brush::mesh_of(&solid))))
}

fn is_box_in(scene: &Scene, object: &Object, slot: &Arc<str>) -> bool {
    matches!(object.shape(), Some(Shape::Box { .. }))
        && scene.slot_of(object, 0).as_ref() == Some(slot)
}
