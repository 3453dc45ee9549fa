//! The map as Halcyon's tree reads it, and the rules of what may be dropped where.

use dh_world::{Handle, Object, ObjectKind, Scene};
use halcyon::TreeSource;

use super::entry::Entry;
use super::listing::Listing;
use crate::selection::Selection;

/// The ways that the same objects are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrangement {
    Authored,
    Grouped,
    /// A search's matches, with no root row.
    Matches,
}

pub(super) struct Source<'a> {
    pub scene: &'a Scene,
    pub selection: &'a Selection,
    pub listing: &'a Listing,
    pub arrangement: Arrangement,
    /// The row that all others are under: the map's, or that of an isolated branch.
    pub top: Entry,
    pub may_edit: bool,
}

impl Source<'_> {
    /// The record or part. A player is not renamed, dragged or dropped on.
    fn object(&self, entry: &Entry) -> Option<&Object> {
        (self.scene.get(entry.handle()?)).filter(|object| !object.is_transient())
    }

    /// The entry whose children these are. There is none above the root row.
    fn holder(&self, parent: Option<&Entry>) -> Option<Entry> {
        let is_flat = self.arrangement == Arrangement::Matches;
        parent.copied().or(is_flat.then_some(Entry::Root))
    }

    /// Whether an entry is outside the isolated branch, and so has no row.
    fn is_left_out(&self, entry: &Entry) -> bool {
        let mut line = std::iter::successors(Some(*entry), |it| self.listing.forest.parent(*it));
        self.top != Entry::Root && !line.any(|it| it == self.top)
    }

    /// Whether `parent` is `child` or under it. The lens hides filing, so the scene is asked.
    fn is_within(&self, parent: Handle, child: Handle) -> bool {
        let mut line = std::iter::once(parent).chain(self.scene.ancestors(parent));
        line.any(|each| {
            each == child || self.scene.get(each).and_then(Object::instance) == Some(child)
        })
    }
}

impl TreeSource for Source<'_> {
    type Id = Entry;

    fn revision(&self) -> u64 {
        self.listing.revision()
    }

    fn changes_since(&self, revision: u64) -> Option<&[Entry]> {
        (self.listing.changes_since(revision)).filter(|_| self.top == Entry::Root)
    }

    fn child_count(&self, parent: Option<&Entry>) -> usize {
        self.holder(parent)
            .map_or(1, |holder| self.listing.forest.child_count(holder))
    }

    fn child(&self, parent: Option<&Entry>, index: usize) -> Entry {
        self.holder(parent).map_or(self.top, |holder| {
            let child = self.listing.forest.child(holder, index);
            child.expect("the tree asks only for children that were counted")
        })
    }

    fn parent(&self, entry: &Entry) -> Option<Entry> {
        let parent = self.listing.forest.parent(*entry);
        let parent = parent.filter(|_| *entry != self.top && !self.is_left_out(entry));
        parent.filter(|_| self.arrangement != Arrangement::Matches)
    }

    fn place(&self, entry: &Entry) -> Option<usize> {
        match entry {
            _ if *entry == self.top => (self.arrangement != Arrangement::Matches).then_some(0),
            _ if self.is_left_out(entry) => None,
            _ => self.listing.forest.place(*entry),
        }
    }

    fn name(&self, entry: &Entry) -> &str {
        match entry {
            Entry::Root => self.scene.barcode().name(),
            Entry::Heading(heading) => heading.look().0,
            Entry::Object(handle) => self.scene.name(*handle),
        }
    }

    fn is_selected(&self, entry: &Entry) -> bool {
        match entry {
            Entry::Root => self.selection.is_root(),
            Entry::Heading(_) => false,
            Entry::Object(handle) => self.selection.contains(*handle),
        }
    }

    fn selection(&self) -> Vec<Entry> {
        self.selection
            .members()
            .iter()
            .copied()
            .map(Entry::Object)
            .collect()
    }

    fn can_select(&self, entry: &Entry) -> bool {
        !matches!(entry, Entry::Heading(_))
    }

    fn can_rename(&self, entry: &Entry) -> bool {
        self.may_edit && self.object(entry).is_some()
    }

    fn can_drag(&self, entry: &Entry) -> bool {
        self.may_edit && self.object(entry).is_some_and(|it| !it.is_spawned())
    }

    fn accepts(&self, parent: Option<&Entry>, child: &Entry) -> bool {
        let (Some(parent), Entry::Object(handle)) = (parent, child) else {
            return false;
        };
        match parent {
            _ if self.object(child).is_none() => false,
            Entry::Root => true,
            Entry::Heading(_) => {
                self.parent(child) == Some(*parent) && self.can_order(Some(parent), child)
            }
            Entry::Object(holder) => {
                let is_record =
                    |object: &Object| object.kind() != ObjectKind::Part && !object.is_spawned();
                self.object(parent).is_some_and(is_record) && !self.is_within(*holder, *handle)
            }
        }
    }

    /// A mark between two rows is offered only where the row would then be listed.
    fn can_order(&self, parent: Option<&Entry>, child: &Entry) -> bool {
        let has_parts = |parent| self.object(parent).is_some_and(|it| !it.parts().is_empty());
        self.object(child).is_some_and(Object::can_reorder)
            && match self.arrangement {
                Arrangement::Authored => !parent.is_some_and(has_parts),
                Arrangement::Grouped => matches!(parent, Some(Entry::Heading(_))),
                Arrangement::Matches => false,
            }
    }
}
