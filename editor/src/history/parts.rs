//! Keeps the history on its parts, whose ids change when their prefab renames or refiles them.

use std::sync::Arc;

use dh_content::ObjectId;
use dh_world::{Edit, Scene};
use rustc_hash::FxHashMap;

/// For each part of a prefab that an act has named: its instance, and its id and index in the prefab.
#[derive(Default)]
pub(super) struct Parts(FxHashMap<ObjectId, (ObjectId, Arc<str>, usize)>);

impl Parts {
    pub(super) fn note(&mut self, edits: &[Edit], scene: &Scene) {
        let whereabouts = |id: &ObjectId| {
            let handle = scene.handle(id)?;
            let (instance, index) = scene.place_in_prefab(handle)?;
            let part = &scene.get(instance)?.model()?.parts[index];
            Some((
                id.clone(),
                (scene.id(instance).clone(), part.id.clone(), index),
            ))
        };
        self.0.extend(
            edits
                .iter()
                .filter_map(Edit::object)
                .filter_map(whereabouts),
        );
    }

    /// The edit, naming its part as the scene does now.
    pub(super) fn follow(&self, edit: &Edit, scene: &Scene) -> Edit {
        let mut edit = edit.clone();
        if let Edit::Set { object, .. } | Edit::Delete { object } = &mut edit
            && let Some(now) = self.now(object, scene)
        {
            *object = now.clone();
        }
        edit
    }

    fn now<'a>(&self, id: &ObjectId, scene: &'a Scene) -> Option<&'a ObjectId> {
        let (instance, own, index) = self.0.get(id)?;
        let instance = scene.get(scene.handle(instance)?)?;
        let parts = &instance.model()?.parts;
        let index = match parts.get(*index) {
            Some(part) if part.id == *own => *index,
            _ => parts.iter().position(|it| it.id == *own)?,
        };
        Some(scene.id(instance.parts()[index]))
    }
}
