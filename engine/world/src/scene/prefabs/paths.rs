//! Keeps the map's wires and filing on the parts that a prefab renames or refiles.

use std::sync::Arc;

use dh_content::{Model, ObjectId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Successors;
use crate::Scene;

/// Instances, each with the prefab that it stood on.
pub(in crate::scene) type Footings = Vec<(ObjectId, Arc<Model>)>;

impl Scene {
    pub(in crate::scene) fn footings(&self) -> Footings {
        let records = self.order.records().chain(self.order.spawns());
        let footing = |handle| {
            let model = self.slot(handle).model().filter(|it| it.prefab.is_some())?;
            Some((self.id(handle).clone(), model.clone()))
        };
        records.filter_map(footing).collect()
    }

    /// Leads what names a part's old path to its new one, as unsaved edits.
    pub(in crate::scene) fn follow_paths(&mut self, before: &Footings) {
        let (mut moves, mut successors) = (FxHashMap::default(), Successors::default());
        for (id, old) in before {
            let instance = self.handle(id).and_then(|it| self.get(it));
            let Some((instance, new)) = instance.and_then(|it| Some((it, it.model()?))) else {
                continue;
            };
            let moved = moves.entry((Arc::as_ptr(old), Arc::as_ptr(new)));
            for (path, index) in &*moved.or_insert_with(|| moved_parts(old, new)) {
                let successor = self.id(instance.parts()[*index]).clone();
                successors.insert(format!("{id}/{path}").into(), successor);
            }
        }
        if successors.is_empty() {
            return;
        }
        for edit in self.following(&successors, |_| false) {
            if let Err(refusal) = self.perform(&edit) {
                log::warn!("a reference to a renamed part stays as it was: {refusal}");
            }
        }
    }
}

/// Each path that is no more, with the index that its part has now. A path that another part has
/// taken is left alone, since the map may mean that one.
fn moved_parts(old: &Arc<Model>, new: &Arc<Model>) -> Vec<(Arc<str>, usize)> {
    if Arc::ptr_eq(old, new) {
        return Vec::new();
    }
    let by_id: FxHashMap<_, _> = new.parts.iter().map(|it| &it.id).zip(0..).collect();
    let paths: FxHashSet<_> = new.parts.iter().map(|it| &it.path).collect();
    let gone = old.parts.iter().filter(|it| !paths.contains(&it.path));
    gone.filter_map(|it| Some((it.path.clone(), *by_id.get(&it.id)?)))
        .collect()
}
