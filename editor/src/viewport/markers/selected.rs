//! The markers and colliders of the selection.

use dh_engine::Game;
use dh_world::Handle;
use rustc_hash::FxHashSet;

use super::index::Index;
use crate::kinds::has_place;
use crate::selection::Selection;

/// The most markers of the selection that are shown from beyond the reach.
const MOST_PINNED: usize = 256;
/// The most members whose colliders are drawn. More would only be a thicket of lines.
const MOST_SHAPES: usize = 64;

/// What the selection holds, with all that is filed under it, so that a steady frame walks none of it.
#[derive(Default)]
pub(super) struct Selected {
    made_from: Option<(Selection, u64, u64)>,
    pub marked: FxHashSet<Handle>,
    /// The last of `marked` to be taken, which are shown from any distance.
    pub pinned: Vec<Handle>,
    /// The members that have colliders, the active one first.
    pub shapes: Vec<Handle>,
}

impl Selected {
    pub(super) fn follow(&mut self, selection: &Selection, index: &Index, game: &Game) {
        let scene = game.scene();
        let now = Some((selection.clone(), scene.structure_version(), index.version));
        // The newer clone is kept even when equal, since it compares by address from then on.
        if std::mem::replace(&mut self.made_from, now) == self.made_from {
            return;
        }
        let mut marked = selection.with_subtrees(scene);
        marked.retain(|handle| index.get(*handle).is_some());
        self.pinned = marked.iter().rev().take(MOST_PINNED).copied().collect();
        self.marked = marked.into_iter().collect();
        let members = selection.members().iter().rev().copied();
        let placed = members.filter(|member| scene.get(*member).is_some_and(has_place));
        self.shapes = placed.take(MOST_SHAPES).collect();
    }
}
