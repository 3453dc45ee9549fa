//! Which row each object is listed under, kept up to date from the scene's journal.

use dh_world::{Cursor, Delta, Handle, Object, ObjectKind, Scene};

use super::entry::{Entry, Heading};
use super::forest::Forest;
use crate::open_map::is_prefab;

/// Rows that can be read by place. One change to the map costs a logarithm here.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) forest: Forest,
    revision: u64,
    /// What the last revision touched, unless it was too much to list.
    changes: Option<Vec<Entry>>,
    cursor: Cursor,
    /// The scene's structure as it was listed. With none, nothing is listed yet.
    structure: Option<u64>,
}

impl Listing {
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn changes_since(&self, revision: u64) -> Option<&[Entry]> {
        self.changes
            .as_deref()
            .filter(|_| revision + 1 == self.revision)
    }

    /// Whether no object has come, gone or moved since it was last followed.
    pub(super) fn has_structure_of(&self, scene: &Scene) -> bool {
        self.structure == Some(scene.structure_version())
    }

    /// Empties it, to be filled from the scene as it stands now.
    pub(super) fn restart(&mut self, scene: &Scene) {
        self.forest.clear();
        scene.changes(&mut self.cursor);
        self.structure = Some(scene.structure_version());
        (self.revision, self.changes) = (self.revision + 1, None);
    }

    /// Keeps it as the list of every object, in the authored tree or through the lens.
    pub(super) fn arrange(&mut self, scene: &Scene, grouped: bool) {
        let wanted = |handle| Some(parent_of(scene.get(handle)?, scene, grouped));
        if self.structure.is_none() || !self.follow(scene, wanted) {
            match self.has_structure_of(scene) {
                true if grouped => self.relist(scene, scene.handles(), false, wanted),
                true => {}
                false => self.fill(scene, grouped),
            }
        }
    }

    /// Swaps rows with another. To whoever reads this one, they are a new revision.
    pub(super) fn trade(&mut self, other: &mut Self) {
        std::mem::swap(self, other);
        (self.revision, self.changes) = (other.revision + 1, None);
    }

    /// Lists every object. They come in authored order, so each goes last among its siblings.
    fn fill(&mut self, scene: &Scene, grouped: bool) {
        self.restart(scene);
        for (handle, object) in scene.objects().chain(scene.transients()) {
            let parent = parent_of(object, scene, grouped);
            self.forest.insert(Entry::Object(handle), parent, |_| true);
        }
        self.list_headings(scene, &mut Vec::new());
    }

    /// Lists each changed object where `wanted` says. Returns false if the journal cannot tell what
    /// has changed, and then the caller must list everything again.
    pub(super) fn follow(
        &mut self,
        scene: &Scene,
        wanted: impl Fn(Handle) -> Option<Entry>,
    ) -> bool {
        let Delta::Some(changed) = scene.changes(&mut self.cursor) else {
            return false;
        };
        let has_moved = !self.has_structure_of(scene);
        self.structure = Some(scene.structure_version());
        self.relist(scene, changed.iter().copied(), has_moved, wanted);
        true
    }

    /// Lists these objects where `wanted` says. With `has_moved`, their order may have changed too.
    pub(super) fn relist(
        &mut self,
        scene: &Scene,
        handles: impl Iterator<Item = Handle>,
        has_moved: bool,
        wanted: impl Fn(Handle) -> Option<Entry>,
    ) {
        // All leave before any comes back, so that each finds the rest in order.
        let (mut changes, mut arrivals) = (Vec::new(), Vec::new());
        for handle in handles {
            let (entry, parent) = (Entry::Object(handle), wanted(handle));
            if has_moved || parent != self.forest.parent(entry) {
                changes.push(entry);
                changes.extend(self.forest.remove(entry));
                arrivals.extend(parent.map(|parent| (entry, parent)));
            }
        }
        if changes.is_empty() {
            return;
        }
        for (entry, parent) in arrivals {
            self.insert(scene, entry, parent, &mut changes);
        }
        self.list_headings(scene, &mut changes);
        (self.revision, self.changes) = (self.revision + 1, Some(changes));
    }

    /// A heading is listed while it has something under it.
    fn list_headings(&mut self, scene: &Scene, changes: &mut Vec<Entry>) {
        for heading in Heading::ALL.map(Entry::Heading) {
            changes.push(heading);
            changes.extend(self.forest.remove(heading));
            if self.forest.child_count(heading) > 0 {
                self.insert(scene, heading, Entry::Root, changes);
            }
        }
    }

    fn insert(&mut self, scene: &Scene, entry: Entry, parent: Entry, changes: &mut Vec<Entry>) {
        // The journal may name an object twice.
        if self.forest.parent(entry).is_none() {
            let key = entry.sort_key(scene);
            self.forest
                .insert(entry, parent, |other| other.sort_key(scene) < key);
            changes.push(parent);
        }
    }
}

/// The row that an object is listed under, in the authored tree or through the lens.
fn parent_of(object: &Object, scene: &Scene, grouped: bool) -> Entry {
    match object.kind() {
        kind if !grouped || kind == ObjectKind::Part => {
            object.parent().map_or(Entry::Root, Entry::Object)
        }
        ObjectKind::Instance if !object.is_spawned() && !object.source().is_some_and(is_prefab) => {
            Entry::Root
        }
        _ => Entry::Heading(Heading::of(object, scene)),
    }
}
