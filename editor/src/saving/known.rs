//! The text of the source as the world knows it, which shows what others have done to it since.

use std::path::Path;
use std::sync::{Arc, Weak};

use dh_content::source::{SourceText, read_references, read_text};
use dh_content::{
    AssetKind, Changes, Library, ObjectId, Property, RecordChange, Renaming, Saved, Tangle,
    splice_map,
};
use dh_world::Scene;
use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::id_of;

#[derive(Default)]
pub(super) struct Known {
    /// The build that `text` was read for.
    build: Weak<Library>,
    /// The source of that build, with this editor's Saves in it and nobody else's.
    text: Option<Arc<String>>,
    /// For a record whose unsaved edits are older than the build, the text that they were made over.
    earlier: FxHashMap<ObjectId, Arc<String>>,
}

impl Known {
    /// Reads the source when a new build of it has arrived.
    pub(super) fn follow(&mut self, scene: &Scene, file: &Path) {
        if scene.pending_count() == 0 {
            self.earlier.clear();
        }
        if self.build.as_ptr() == Arc::as_ptr(scene.library()) {
            return;
        }
        self.build = Arc::downgrade(scene.library());
        // If the file cannot be read, the next Save says so.
        let Ok(source) = read_text(file) else { return };
        let Some(old) = self.text.replace(Arc::new(source.into_text())) else {
            return;
        };
        let mut earlier = std::mem::take(&mut self.earlier);
        for change in scene
            .changes_to_save()
            .records
            .iter()
            .filter(|it| !only_sets_values(it))
        {
            let id = id_of(change);
            let text = earlier.remove(id).unwrap_or_else(|| old.clone());
            let is_news = Some(&text) != self.text.as_ref();
            if is_news && !self.earlier.contains_key(id) {
                self.earlier.insert(id.clone(), text);
            }
        }
    }

    /// The new names are this editor's own doing, and so no news to it.
    pub(super) fn rename(&mut self, renaming: &Renaming, scene: &Scene) {
        let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
        let mut renamed: FxHashMap<Arc<String>, Arc<String>> = FxHashMap::default();
        for text in self.text.iter_mut().chain(self.earlier.values_mut()) {
            let splice = || {
                let source = SourceText::new("", text.as_str());
                let references = read_references(&source, AssetKind::Map, pallet, registry);
                (renaming.splice(&source, pallet, &references)).map_or(text.clone(), Arc::new)
            };
            *text = renamed.entry(text.clone()).or_insert_with(splice).clone();
        }
    }

    /// Hears of a colleague's Save, which the world has too.
    pub(super) fn splice(&mut self, splice: impl FnOnce(&str) -> Option<String>) {
        if let Some(text) = self.text.as_ref().and_then(|text| splice(text)) {
            self.text = Some(Arc::new(text));
        }
    }

    pub(super) fn is(&self, text: &str) -> bool {
        self.text.as_ref().is_some_and(|known| **known == text)
    }

    /// How `changes` cross what others have done to the source, which is `now` this text.
    pub(super) fn tangles(&self, scene: &Scene, changes: &Changes, now: &str) -> Vec<Tangle> {
        let inherited = |id: &str| scene.get(scene.handle(id)?)?.inherited();
        let text_of = |id: &str| self.earlier.get(id).or(self.text.as_ref());
        let (mut compared, mut tangles) = (FxHashSet::default(), Vec::new());
        for known in changes.records.iter().filter_map(|it| text_of(id_of(it))) {
            if compared.insert(Arc::as_ptr(known)) {
                let is_over_it =
                    |it: &Tangle| text_of(&it.record).is_some_and(|text| Arc::ptr_eq(text, known));
                let found = changes.tangles(known, now, inherited);
                tangles.extend(found.into_iter().filter(is_over_it));
            }
        }
        tangles
    }

    /// Whether `changes` override the records of a map that the source no longer inherits.
    pub(super) fn uproots(&self, changes: &Changes, now: &str) -> bool {
        (self.text.as_ref()).is_some_and(|known| changes.are_uprooted(known, now))
    }

    /// Notes a Save. What it kept of others' changes stays unknown, until a Build shows it.
    pub(super) fn saved(&mut self, scene: &Scene, changes: &Changes, saved: Saved, is_whole: bool) {
        if is_whole {
            self.earlier.clear();
        }
        let known = self.text.take().filter(|known| **known != saved.old_text);
        let ours_alone = known.and_then(|known| {
            // The world's records are written over whatever stands there, so nothing can clash.
            let mut changes = changes.clone();
            changes.settings.clear();
            let edited = changes.records.iter_mut().filter(|it| it.after.is_some());
            edited.for_each(|change| change.before = None);
            let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
            splice_map(&known, pallet, registry, &changes).ok()
        });
        self.text = Some(Arc::new(ours_alone.unwrap_or(saved.new_text)));
    }
}

/// Such edits cannot tangle, and a later one that can is made over the build in hand.
fn only_sets_values(change: &RecordChange) -> bool {
    let Some((before, after)) = change.before.as_ref().zip(change.after.as_ref()) else {
        return false;
    };
    let reaches_further = |it: &Property| matches!(it, Property::Parent | Property::Component(_));
    let differences = before.properties.written_differences(&after.properties);
    before.overrides == after.overrides && !differences.iter().any(reaches_further)
}
