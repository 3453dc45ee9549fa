//! The tree flattened into the rows that are not folded away.

use dh_world::{Handle, Scene};
use rustc_hash::FxHashSet;

pub(super) struct Rows {
    /// Each with its depth.
    visible: Vec<(Handle, usize)>,
    unfolded: FxHashSet<Handle>,
    /// The scene's structure when `visible` was made. With none, a fold has changed since.
    made_at: Option<u64>,
}

impl Rows {
    /// Everything starts folded but the map's own model.
    pub(super) fn new(scene: &Scene) -> Self {
        Self {
            visible: Vec::new(),
            unfolded: scene.handle("world").into_iter().collect(),
            made_at: None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.visible.len()
    }

    pub(super) fn get(&self, index: usize) -> (Handle, usize) {
        self.visible[index]
    }

    pub(super) fn position(&self, handle: Handle) -> Option<usize> {
        self.visible.iter().position(|(row, _)| *row == handle)
    }

    /// The visible rows from one to another, in that direction.
    pub(super) fn between(&self, from: Handle, to: Handle) -> Option<Vec<Handle>> {
        let (from, to) = (self.position(from)?, self.position(to)?);
        let range = self.visible[from.min(to)..=from.max(to)]
            .iter()
            .map(|(row, _)| *row);
        Some(if from <= to {
            range.collect()
        } else {
            range.rev().collect()
        })
    }

    pub(super) fn is_unfolded(&self, handle: Handle) -> bool {
        self.unfolded.contains(&handle)
    }

    pub(super) fn toggle(&mut self, handle: Handle) {
        if !self.unfolded.remove(&handle) {
            self.unfolded.insert(handle);
        }
        self.made_at = None;
    }

    pub(super) fn unfold_to(&mut self, scene: &Scene, handle: Handle) {
        for ancestor in scene.ancestors(handle) {
            if self.unfolded.insert(ancestor) {
                self.made_at = None;
            }
        }
    }

    pub(super) fn follow(&mut self, scene: &Scene) {
        let structure = Some(scene.structure_version());
        if std::mem::replace(&mut self.made_at, structure) == structure {
            return;
        }
        self.visible.clear();
        let mut waiting: Vec<(Handle, usize)> = scene.roots().rev().map(|root| (root, 0)).collect();
        while let Some((handle, depth)) = waiting.pop() {
            self.visible.push((handle, depth));
            if self.is_unfolded(handle) {
                waiting.extend(scene.children(handle).rev().map(|child| (child, depth + 1)));
            }
        }
    }
}
