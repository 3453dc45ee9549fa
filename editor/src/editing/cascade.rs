//! The switch, and the memory of what went off or was deleted together.

use dh_content::Property;
use dh_engine::Game;
use dh_world::{Applied, Edit, Handle, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Editing, family};

/// For each object that this session switched off or deleted, the number of the act that did it.
///
/// It listens to the server's answers, so an undo, a redo and a typed line all keep it true.
#[derive(Default)]
pub(super) struct Cascades {
    pub acts: u64,
    disabled: FxHashMap<Handle, u64>,
    deleted: FxHashMap<Handle, u64>,
}

impl Cascades {
    pub(super) fn hear(&mut self, applied: &Applied, scene: &Scene) {
        let act = self.acts + 1;
        for edit in &applied.edits {
            let Some(handle) = edit.object().and_then(|id| scene.handle(id)) else {
                continue;
            };
            let (memory, is_gone) = match edit {
                Edit::Set {
                    property: Property::Enabled | Property::SwitchedOn,
                    ..
                } => (&mut self.disabled, is_off(scene, handle)),
                Edit::Set {
                    property: Property::Removed,
                    ..
                }
                | Edit::Delete { .. }
                | Edit::Insert { .. } => (&mut self.deleted, scene.get(handle).is_none()),
                _ => continue,
            };
            match is_gone {
                true => memory.insert(handle, act),
                false => memory.remove(&handle),
            };
            self.acts = act;
        }
    }

    /// Whether bringing `top` back brings back this object under it. What this session never saw
    /// go comes back whole.
    pub(super) fn took(&self, top: Handle, handle: Handle, deleted: bool) -> bool {
        let memory = if deleted {
            &self.deleted
        } else {
            &self.disabled
        };
        memory
            .get(&top)
            .is_none_or(|act| memory.get(&handle) == Some(act))
    }

    /// The edits that switch objects on, each with what its own switch took.
    pub(super) fn switching_on(&self, scene: &Scene, handles: &[Handle]) -> Vec<Edit> {
        let mut tops = handles.to_vec();
        tops.retain(|&it| is_off(scene, it));
        // Those that went off together are walked together, so that no subtree is walked twice.
        tops.sort_by_key(|top| self.disabled.get(top));
        let (mut seen, mut edits) = (FxHashSet::default(), Vec::new());
        for together in tops.chunk_by(|a, b| self.disabled.get(a) == self.disabled.get(b)) {
            let below = family::without_followers(scene, family::subtrees(scene, together));
            for &handle in together.iter().chain(&below) {
                if is_off(scene, handle)
                    && self.took(together[0], handle, false)
                    && seen.insert(handle)
                {
                    edits.extend(scene.get(handle).map(|it| it.switching(true)));
                }
            }
        }
        edits
    }
}

impl Editing {
    /// Switches objects off with all that is filed under them, or on with what that took.
    pub(crate) fn switch(&self, game: &mut Game, handles: &[Handle], on: bool) {
        game.edit(self.switching(game.scene(), handles, on));
    }

    /// The edits that do so.
    pub(crate) fn switching(&self, scene: &Scene, handles: &[Handle], on: bool) -> Vec<Edit> {
        if on {
            return self.cascades.switching_on(scene, handles);
        }
        let branches = family::without_followers(scene, family::subtrees(scene, handles));
        let still_on = branches.into_iter().filter(|&it| !is_off(scene, it));
        let edits = still_on.filter_map(|it| Some(scene.get(it)?.switching(false)));
        edits.collect()
    }
}

pub(super) fn is_off(scene: &Scene, handle: Handle) -> bool {
    scene.get(handle).is_some_and(|it| !it.is_on())
}
