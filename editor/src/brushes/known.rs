//! What a tool has worked out of boxes and brushes, each kept until an edit touches its object.

use dh_world::{Cursor, Delta, Handle, Scene};
use rustc_hash::FxHashMap;

pub(crate) struct Known<T> {
    /// What is no valid solid is remembered too, as nothing.
    all: FxHashMap<Handle, Option<T>>,
    cursor: Cursor,
}

impl<T> Known<T> {
    /// Forgets the objects that have changed.
    pub(crate) fn follow(&mut self, scene: &Scene) {
        match scene.changes(&mut self.cursor) {
            Delta::Everything => self.all.clear(),
            Delta::Some(changed) => changed.iter().for_each(|it| drop(self.all.remove(it))),
        }
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&T> {
        self.all.get(&handle)?.as_ref()
    }

    pub(crate) fn learn(&mut self, handle: Handle, make: impl FnOnce() -> Option<T>) -> Option<&T> {
        self.all.entry(handle).or_insert_with(make).as_ref()
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&Handle) -> bool) {
        self.all.retain(|handle, _| keeps(handle));
    }
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self {
            all: FxHashMap::default(),
            cursor: Cursor::default(),
        }
    }
}
