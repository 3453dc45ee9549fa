//! The one set of selected objects, which the viewport and every panel share.

use std::sync::{Arc, LazyLock, OnceLock};

use dh_content::Barcode;
use dh_world::{Handle, ObjectKind, Scene};
use rustc_hash::FxHashSet;

/// The selected objects in the order that they were taken. The last is the active member.
///
/// It is a value: the history keeps one from before and after each act, and a clone is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Selection(Arc<Members>);

#[derive(Debug, Default)]
struct Members {
    order: Vec<Handle>,
    set: FxHashSet<Handle>,
    root: bool,
    material: Option<Barcode>,
    /// Whether it holds a record, and a folder. A menu asks on every frame.
    kinds: OnceLock<(bool, bool)>,
}

impl Selection {
    /// The map itself, which is always selected alone and so has no members.
    pub(crate) fn root() -> Self {
        Self(Arc::new(Members {
            root: true,
            ..Members::default()
        }))
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.root
    }

    /// The material that the Inspector shows in place of the members. Selecting anything lets it go.
    pub(crate) fn material(&self) -> Option<&Barcode> {
        self.0.material.as_ref()
    }

    /// The same members, with a material before them in the Inspector, or with none.
    pub(crate) fn inspecting(&self, material: Option<Barcode>) -> Self {
        Self(Arc::new(Members {
            order: self.0.order.clone(),
            set: self.0.set.clone(),
            root: self.0.root,
            material,
            kinds: self.0.kinds.clone(),
        }))
    }

    pub(crate) fn members(&self) -> &[Handle] {
        &self.0.order
    }

    pub(crate) fn active(&self) -> Option<Handle> {
        self.members().last().copied()
    }

    pub(crate) fn contains(&self, handle: Handle) -> bool {
        self.0.set.contains(&handle)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.members().is_empty()
    }

    /// Whether an Inspector would have nothing of it to show.
    pub(crate) fn is_blank(&self) -> bool {
        self.is_empty() && !self.is_root() && self.material().is_none()
    }

    /// Whether any member is more than a part of a model.
    pub(crate) fn holds_a_record(&self, scene: &Scene) -> bool {
        self.kinds(scene).0
    }

    pub(crate) fn holds_a_folder(&self, scene: &Scene) -> bool {
        self.kinds(scene).1
    }

    /// Whether any member is no part of the map, as a player is.
    pub(crate) fn holds_a_transient(&self, scene: &Scene) -> bool {
        scene.transients().any(|(handle, _)| self.contains(handle))
    }

    fn kinds(&self, scene: &Scene) -> (bool, bool) {
        *self.0.kinds.get_or_init(|| {
            let mut kinds = self
                .members()
                .iter()
                .filter_map(|it| Some(scene.get(*it)?.kind()));
            let record = kinds.clone().any(|kind| kind != ObjectKind::Part);
            (record, kinds.any(|kind| kind == ObjectKind::Folder))
        })
    }

    /// This selection with `handle` taken out, or added as the active member.
    pub(crate) fn toggled(&self, handle: Handle) -> Self {
        let others = self
            .members()
            .iter()
            .copied()
            .filter(|member| *member != handle);
        others
            .chain((!self.contains(handle)).then_some(handle))
            .collect()
    }

    /// This selection without what the scene no longer holds.
    pub(crate) fn surviving(&self, scene: &Scene) -> Self {
        let alive = |handle: &Handle| scene.get(*handle).is_some();
        if self.members().iter().all(alive) {
            return self.clone();
        }
        self.members().iter().copied().filter(alive).collect()
    }

    /// The members and everything filed under them, each once, parents first.
    pub(crate) fn with_subtrees(&self, scene: &Scene) -> Vec<Handle> {
        crate::editing::family::subtrees(scene, self.members())
    }
}

impl Default for Selection {
    /// One empty selection is shared, so that making another allocates nothing.
    fn default() -> Self {
        static EMPTY: LazyLock<Arc<Members>> = LazyLock::new(Arc::default);
        Self(EMPTY.clone())
    }
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.is_root() == other.is_root()
                && self.material() == other.material()
                && self.members() == other.members())
    }
}

impl FromIterator<Handle> for Selection {
    fn from_iter<I: IntoIterator<Item = Handle>>(handles: I) -> Self {
        let mut set = FxHashSet::default();
        let order = handles
            .into_iter()
            .filter(|handle| set.insert(*handle))
            .collect();
        Self(Arc::new(Members {
            order,
            set,
            ..Members::default()
        }))
    }
}
