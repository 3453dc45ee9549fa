//! What is filed under what: the tree that the Hierarchy shows.
//!
//! A record whose parent is not in the map is at the top level, and such a part is under its
//! instance. Objects whose parents form a loop are all at the top level. The tree follows from what
//! the objects state and never from the order of edits, so an undo gives the same tree back.

use std::collections::{BTreeMap, BTreeSet};

use super::{Handle, Scene};

/// Sorts objects into authored order: a record's label, then zero for it or one past a part's index.
pub(super) type Rank = (u64, u32);

#[derive(Clone, Default)]
pub(super) struct Filing {
    rows: BTreeMap<(Option<Handle>, Rank), Handle>,
    /// Each wanted parent, in the map or not, with an object that wants it.
    claims: BTreeSet<(Handle, Handle)>,
}

/// One object's place in the tree.
#[derive(Clone, Default)]
pub(super) struct Filed {
    pub(super) parent: Option<Handle>,
    rank: Rank,
    wanted: Option<Handle>,
    /// The parent that it would have if loops were allowed.
    target: Option<Handle>,
    looped: bool,
    listed: bool,
}

impl Scene {
    /// Whether an object is locked, or is filed under one that is.
    pub fn is_locked(&self, handle: Handle) -> bool {
        let mut line = std::iter::once(handle).chain(self.ancestors(handle));
        line.any(|each| self.slot(each).locked())
    }

    /// The objects at the top level, in authored order.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = Handle> + '_ {
        self.filed_under(None)
    }

    /// The objects filed directly under one, in authored order.
    pub fn children(&self, parent: Handle) -> impl DoubleEndedIterator<Item = Handle> + '_ {
        self.filed_under(Some(parent))
    }

    /// Whether anything is filed under it.
    pub fn has_children(&self, parent: Handle) -> bool {
        self.children(parent).next().is_some()
    }

    /// An object and all that is filed below it, from the top row to the bottom one.
    pub fn subtree(&self, top: Handle) -> impl Iterator<Item = Handle> + '_ {
        std::iter::successors(self.get(top).map(|_| top), move |&at| {
            self.children(at).next().or_else(|| {
                let upward = std::iter::once(at).chain(self.ancestors(at));
                upward
                    .take_while(|&each| each != top)
                    .find_map(|each| self.siblings_after(each).next())
            })
        })
    }

    /// What an object is filed under, nearest first.
    pub fn ancestors(&self, handle: Handle) -> impl Iterator<Item = Handle> + '_ {
        let parent = |&each: &Handle| self.get(each)?.parent();
        std::iter::successors(parent(&handle), parent)
    }

    /// The objects above this one under the same parent, nearest first.
    pub fn siblings_before(&self, handle: Handle) -> impl Iterator<Item = Handle> + '_ {
        let Filed { parent, rank, .. } = self.slot(handle).filed;
        let rows = self.filing.rows.range((parent, (0, 0))..(parent, rank));
        rows.rev().map(|(_, &sibling)| sibling)
    }

    /// The objects below this one under the same parent, nearest first.
    pub fn siblings_after(&self, handle: Handle) -> impl Iterator<Item = Handle> + '_ {
        let Filed { parent, rank, .. } = self.slot(handle).filed;
        let range = (parent, rank)..=(parent, (u64::MAX, u32::MAX));
        self.filing
            .rows
            .range(range)
            .skip(1)
            .map(|(_, &sibling)| sibling)
    }

    /// What an object is filed under, or for a deleted one, what it would come back under. Deleted
    /// objects may name each other in a loop.
    pub fn last_parent(&self, handle: Handle) -> Option<Handle> {
        let object = self.slot(handle);
        match &object.stated.properties.parent {
            _ if object.is_live() => object.parent(),
            Some(id) => self.handle(id),
            None => self.parent_in_model(handle),
        }
    }

    /// What a part is filed under unless its override says otherwise: another part, or its instance.
    pub fn parent_in_model(&self, part: Handle) -> Option<Handle> {
        let node = self.slot(part).node.as_ref()?;
        let parts = self.slot(node.instance).parts();
        let above = node
            .part()
            .parent
            .and_then(|index| parts.get(index as usize));
        Some(above.copied().unwrap_or(node.instance))
    }

    /// A key that sorts objects, deleted ones too, into authored order. It holds until the next edit.
    pub fn order_key(&self, handle: Handle) -> impl Ord + Copy + use<> {
        self.rank(handle)
    }

    fn rank(&self, handle: Handle) -> Rank {
        match &self.slot(handle).node {
            Some(node) => (self.order.label(node.instance), node.index as u32 + 1),
            None if self.slot(handle).is_transient() => (u64::MAX, handle.0),
            None => (self.order.label(handle), 0),
        }
    }

    fn filed_under(&self, parent: Option<Handle>) -> impl DoubleEndedIterator<Item = Handle> + '_ {
        let range = (parent, (0, 0))..=(parent, (u64::MAX, u32::MAX));
        self.filing.rows.range(range).map(|(_, &handle)| handle)
    }

    /// Brings the tree up to date with whether an object is live and which parent it states.
    pub(super) fn file(&mut self, handle: Handle) {
        let live = self.slot(handle).is_live();
        let wanted = live.then(|| self.wanted_parent(handle)).flatten();
        let before = self.slot(handle).filed.clone();
        if (before.listed, before.wanted) == (live, wanted) {
            return;
        }
        self.versions.structure += 1;
        if let Some(old) = before.wanted {
            self.filing.claims.remove(&(old, handle));
        }
        if let Some(new) = wanted {
            self.filing.claims.insert((new, handle));
        }
        self.break_loop(handle);
        self.unlist(handle);
        let rank = self.rank(handle);
        self.slot_mut(handle).filed = Filed {
            rank,
            wanted,
            listed: live,
            ..Filed::default()
        };
        if live {
            self.retarget(handle);
        }
        if before.listed != live {
            let range = (handle, Handle(0))..=(handle, Handle(u32::MAX));
            let claims = self.filing.claims.range(range);
            for claimant in claims.map(|&(_, child)| child).collect::<Vec<_>>() {
                self.retarget(claimant);
            }
        }
    }

    /// Moves the rows of records, and of their parts, to the labels that the order now gives them.
    pub(super) fn rerank(&mut self, records: &[Handle]) {
        let mut rows = records.to_vec();
        for &record in records {
            rows.extend(self.slot(record).parts());
        }
        rows.retain(|&row| self.slot(row).filed.listed);
        for &row in &rows {
            self.unlist(row);
        }
        for row in rows {
            let rank = self.rank(row);
            let filed = &mut self.objects[row.index()].filed;
            filed.rank = rank;
            self.filing.rows.insert((filed.parent, rank), row);
        }
    }

    fn wanted_parent(&mut self, handle: Handle) -> Option<Handle> {
        let object = self.slot(handle);
        if let Some(id) = object.stated.properties.parent.clone() {
            return Some(self.intern(&id));
        }
        let node = object.node.as_ref()?;
        let parts = self.slot(node.instance).parts();
        Some(parts[node.part().parent? as usize])
    }

    fn retarget(&mut self, handle: Handle) {
        self.break_loop(handle);
        let object = self.slot(handle);
        let wanted = object.filed.wanted;
        let target = wanted
            .filter(|&wanted| self.slot(wanted).filed.listed)
            .or(object.instance());
        self.slot_mut(handle).filed.target = target;
        if self.closes_loop(handle) {
            self.set_looped(handle, true);
        } else {
            self.list_under(handle, target);
        }
    }

    fn closes_loop(&self, handle: Handle) -> bool {
        let target = self.slot(handle).filed.target;
        // With nothing under it, no walk can come back: this keeps a deep map quick to open.
        if target != Some(handle) && !self.has_children(handle) {
            return false;
        }
        std::iter::successors(target, |&each| self.slot(each).filed.target)
            .take_while(|&each| !self.slot(each).filed.looped)
            .any(|each| each == handle)
    }

    fn break_loop(&mut self, handle: Handle) {
        if self.slot(handle).filed.looped {
            self.set_looped(handle, false);
        }
    }

    fn set_looped(&mut self, start: Handle, looped: bool) {
        let mut member = start;
        loop {
            let filed = &mut self.slot_mut(member).filed;
            filed.looped = looped;
            let target = filed.target.expect("a member of a loop has a target");
            self.list_under(member, (!looped).then_some(target));
            member = target;
            if member == start {
                return;
            }
        }
    }

    fn list_under(&mut self, handle: Handle, parent: Option<Handle>) {
        self.unlist(handle);
        let filed = &mut self.objects[handle.index()].filed;
        self.filing.rows.insert((parent, filed.rank), handle);
        if std::mem::replace(&mut filed.parent, parent) != parent {
            self.play.unsettle(handle);
            self.journal.push(handle);
        }
    }

    fn unlist(&mut self, handle: Handle) {
        let filed = &self.objects[handle.index()].filed;
        if filed.listed {
            self.filing.rows.remove(&(filed.parent, filed.rank));
        }
    }
}
