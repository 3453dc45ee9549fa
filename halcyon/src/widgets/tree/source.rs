//! What a host tells a tree about its data, and what the tree asks of it in return.

use std::hash::Hash;

/// A host's own tree, read through the host's own ids. A parent of `None` is the top level.
///
/// Each id stands in one place, and `parent` and `place` agree with `child`.
pub trait TreeSource {
    /// Names a node for as long as it lives, through renames and moves. It should be cheap to clone.
    type Id: Clone + Eq + Hash + 'static;

    /// A number that changes when nodes are added, removed or moved. Rows are counted again only then.
    fn revision(&self) -> u64;

    /// The nodes that came, went or moved since a revision, and the parents that they left and joined.
    ///
    /// With `None`, every unfolded branch is counted again.
    fn changes_since(&self, _revision: u64) -> Option<&[Self::Id]> {
        None
    }

    /// How many children a node has.
    fn child_count(&self, parent: Option<&Self::Id>) -> usize;

    /// A child, by its place in the order shown.
    fn child(&self, parent: Option<&Self::Id>, index: usize) -> Self::Id;

    /// The node that holds this one.
    fn parent(&self, id: &Self::Id) -> Option<Self::Id>;

    /// A node's place among its siblings, or `None` once it has been removed.
    fn place(&self, id: &Self::Id) -> Option<usize>;

    /// The words of a node's row.
    fn name(&self, id: &Self::Id) -> &str;

    /// Whether a node is selected.
    fn is_selected(&self, id: &Self::Id) -> bool;

    /// Every selected node, in any order. It is read when a drag starts.
    fn selection(&self) -> Vec<Self::Id>;

    /// Whether a node can be selected. Clicks and ranges pass over one that cannot.
    fn can_select(&self, _id: &Self::Id) -> bool {
        true
    }

    /// Whether a node can be renamed in its row.
    fn can_rename(&self, _id: &Self::Id) -> bool {
        false
    }

    /// Whether a node can be picked up.
    fn can_drag(&self, _id: &Self::Id) -> bool {
        false
    }

    /// Whether `child` may be dropped among the children of `parent`: false unless it is a container.
    ///
    /// The tree itself sees to it that nothing is dropped into its own subtree.
    fn accepts(&self, _parent: Option<&Self::Id>, _child: &Self::Id) -> bool {
        false
    }

    /// Whether a `child` that `parent` accepts may be given a place there. If not, it is only
    /// dropped on the parent's own row.
    fn can_order(&self, _parent: Option<&Self::Id>, _child: &Self::Id) -> bool {
        true
    }
}

/// What the user asks the host to do. Each is one step of the host's history.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TreeIntent<Id> {
    /// Replace the selection with these. The last is the one that the user pointed at.
    Select(Vec<Id>),
    /// Add this to the selection, or take it out.
    Toggle(Id),
    /// Take `ids` out of the tree, then insert them in this order at `index` under `parent`.
    Move {
        /// The nodes, from the top of the tree down. None is inside another.
        ids: Vec<Id>,
        /// Their new parent.
        parent: Option<Id>,
        /// The place among its children, counted once `ids` are out.
        index: usize,
    },
    /// Give a node a new name.
    Rename {
        /// The node.
        id: Id,
        /// The name, which is not blank and not the one that it has.
        name: String,
    },
    /// Open this, or do whatever else Enter means to the host.
    Activate(Id),
}

/// A node's parent, grandparent and so on.
pub(super) fn ancestors<S: TreeSource>(source: &S, id: &S::Id) -> impl Iterator<Item = S::Id> {
    std::iter::successors(source.parent(id), |id| source.parent(id))
}
