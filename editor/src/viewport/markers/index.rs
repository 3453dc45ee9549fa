//! Where the marked objects stand, kept up to date from the scene's journal.

use std::sync::Arc;

use dh_content::{Collider, Described, Visibility};
use dh_engine::Game;
use dh_geometry::{Aabb, BoxTree};
use dh_world::{Cursor, Delta, Handle};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::figures::Subject;
use super::kinds::{Drawing, KINDS, MarkerKind, PickShape};
use crate::kinds::marked_component;

/// One marked object.
#[derive(Clone)]
pub(super) struct Entry {
    pub handle: Handle,
    /// Its kind's place in [`KINDS`].
    pub row: usize,
    pub kind: &'static MarkerKind,
    /// The `$type` of the component that it is marked for.
    pub component: Arc<str>,
    /// What its distance is measured to: its dot, or all of a volume.
    pub bounds: Aabb,
}

#[derive(Default)]
pub(super) struct Index {
    entries: FxHashMap<u32, Entry>,
    tree: BoxTree,
    cursor: Cursor,
    /// Rises when an object gains or loses its marker.
    pub version: u64,
}

impl Index {
    /// Returns whether the whole scene was read again.
    pub(super) fn follow(&mut self, game: &Game) -> bool {
        let Delta::Some(handles) = game.scene().changes(&mut self.cursor) else {
            let marked = (game.scene().objects()).filter_map(|(handle, _)| entry(handle, game));
            self.entries = marked.map(|entry| (key(entry.handle), entry)).collect();
            self.tree = (self.entries.iter())
                .map(|(key, entry)| (*key, entry.bounds))
                .collect();
            self.version += 1;
            return true;
        };
        for &handle in handles {
            let before = self.entries.len();
            if let Some(entry) = entry(handle, game) {
                self.tree.update(key(handle), entry.bounds);
                self.entries.insert(key(handle), entry);
            } else if self.entries.remove(&key(handle)).is_some() {
                self.tree.remove(key(handle));
            }
            self.version += u64::from(self.entries.len() != before);
        }
        false
    }

    pub(super) fn get(&self, handle: Handle) -> Option<&Entry> {
        self.entries.get(&key(handle))
    }

    pub(super) fn overlapping(&self, region: &Aabb, mut visit: impl FnMut(&Entry)) {
        (self.tree).overlapping(region, |key| visit(&self.entries[&key]));
    }
}

fn key(handle: Handle) -> u32 {
    handle.index() as u32
}

pub(super) fn entry(handle: Handle, game: &Game) -> Option<Entry> {
    let object = game.scene().get(handle).filter(|object| object.active())?;
    let component = match marked_component(object, game.scene()) {
        Some((component, _)) => component,
        None if object.is_spawn() => game.scene().library().registry().get(Visibility::KIND)?,
        None if object.has_collider() && object.shape().is_none() && object.parts().is_empty() => {
            game.scene().library().registry().get(Collider::KIND)?
        }
        None => return None,
    };
    let (row, kind) = KINDS
        .iter()
        .enumerate()
        .find_map(|(row, kind)| match &kind.drawing {
            Drawing::Marker(kind) if (kind.claims)(component) => Some((row, kind)),
            _ => None,
        })?;
    if object.shape().is_some() && !kind.marks_solids {
        return None;
    }
    let subject = Subject {
        object,
        component,
        preferences: &game.preferences,
        dot: 0.0,
        selected: false,
    };
    let bounds = match (kind.body)(&subject) {
        PickShape::Volume { world } => {
            Aabb::from_center_size(Vec3::ZERO, Vec3::ONE).transformed(&world)
        }
        _ => Aabb::new(object.pivot(), object.pivot()),
    };
    Some(Entry {
        handle,
        row,
        kind,
        component: component.kind.clone(),
        bounds,
    })
}
