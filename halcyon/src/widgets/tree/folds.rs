//! Which branches are unfolded, and the arithmetic between a row's number and its node.
//!
//! No row is stored. A branch knows how many rows each of its unfolded children adds, and the rest
//! follows from the source's own counts.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::controller::TreeRow;
use super::source::TreeSource;

pub(super) struct Folds<Id> {
    /// Each unfolded node, and the branch that counts it. One that the source has lost has none.
    open: FxHashMap<Id, Option<Option<Id>>>,
    branches: FxHashMap<Option<Id>, Branch<Id>>,
}

/// The rows inside one node.
struct Branch<Id> {
    /// In order, unless it is stale. Then some may also be listed twice, or have left.
    unfolded: Vec<Unfolded<Id>>,
    rows: usize,
    /// The branch around a stale, unfolded one is stale too.
    stale: bool,
}

struct Unfolded<Id> {
    id: Id,
    /// Its place among its siblings.
    index: usize,
    /// Its own row, counted from the first of the branch.
    row: usize,
    /// How many rows are inside it.
    inside: usize,
}

impl<Id> Default for Folds<Id> {
    fn default() -> Self {
        Self {
            open: FxHashMap::default(),
            branches: FxHashMap::default(),
        }
    }
}

impl<Id> Default for Branch<Id> {
    fn default() -> Self {
        Self {
            unfolded: Vec::new(),
            rows: 0,
            stale: false,
        }
    }
}

impl<Id: Clone + Eq + Hash> Folds<Id> {
    pub(super) fn is_open(&self, id: &Id) -> bool {
        self.open.contains_key(id)
    }

    /// Takes effect on the rows at the next [`Self::settle`].
    pub(super) fn set_open(&mut self, source: &impl TreeSource<Id = Id>, id: &Id, open: bool) {
        if open && !self.is_open(id) {
            self.open.insert(id.clone(), None);
            self.refile(source, id);
        } else if !open && let Some(Some(parent)) = self.open.remove(id) {
            self.invalidate(parent);
        }
    }

    /// Notes what the source has changed, or with no list that anything may have changed.
    pub(super) fn follow(&mut self, source: &impl TreeSource<Id = Id>, changed: Option<&[Id]>) {
        self.invalidate(None);
        let all = || self.open.keys().cloned().collect();
        for id in changed.map_or_else(all, <[Id]>::to_vec) {
            self.refile(source, &id);
        }
    }

    /// Counts the stale branches that no fold hides, innermost first and without recursion.
    pub(super) fn settle(&mut self, source: &impl TreeSource<Id = Id>) {
        let mut stale = vec![None];
        let mut next = 0;
        while let Some(parent) = stale.get(next).cloned() {
            next += 1;
            let mut unfolded = std::mem::take(&mut self.branch_mut(parent.clone()).unfolded);
            let counted_here = Some(parent.clone());
            unfolded.retain_mut(|child| {
                let stays = self.open.get(&child.id) == Some(&counted_here);
                let place = stays.then(|| source.place(&child.id)).flatten();
                place.map(|index| child.index = index).is_some()
            });
            unfolded.sort_by_key(|child| child.index);
            unfolded.dedup_by_key(|child| child.index);
            let inner = unfolded.iter().map(|child| Some(child.id.clone()));
            stale.extend(inner.filter(|id| self.branches[id].stale));
            self.branch_mut(parent).unfolded = unfolded;
        }
        for parent in stale.into_iter().rev() {
            let mut unfolded = std::mem::take(&mut self.branch_mut(parent.clone()).unfolded);
            let mut added = 0;
            for child in &mut unfolded {
                child.row = child.index + added;
                child.inside = self.branches[&Some(child.id.clone())].rows;
                added += child.inside;
            }
            let rows = source.child_count(parent.as_ref()) + added;
            *self.branch_mut(parent) = Branch {
                unfolded,
                rows,
                stale: false,
            };
        }
    }

    pub(super) fn row_count(&self) -> usize {
        self.branches.get(&None).map_or(0, |top| top.rows)
    }

    pub(super) fn row(
        &self,
        source: &impl TreeSource<Id = Id>,
        mut row: usize,
    ) -> Option<TreeRow<Id>> {
        if row >= self.row_count() {
            return None;
        }
        let (mut parent, mut depth) = (None, 0);
        loop {
            let unfolded = &self.branches[&parent].unfolded;
            let above = unfolded[..unfolded.partition_point(|child| child.row < row)].last();
            let index = match above {
                Some(child) if row <= child.row + child.inside => {
                    row -= child.row + 1;
                    (parent, depth) = (Some(child.id.clone()), depth + 1);
                    continue;
                }
                Some(child) => child.index + row - child.row - child.inside,
                None => row,
            };
            let id = source.child(parent.as_ref(), index);
            return Some(TreeRow { id, depth, index });
        }
    }

    /// The row below this one.
    pub(super) fn after(
        &self,
        source: &impl TreeSource<Id = Id>,
        row: &TreeRow<Id>,
    ) -> Option<TreeRow<Id>> {
        let (mut parent, mut depth, mut index) = match self.is_open(&row.id) {
            true => (Some(row.id.clone()), row.depth + 1, 0),
            false => (source.parent(&row.id), row.depth, row.index + 1),
        };
        while index >= source.child_count(parent.as_ref()) {
            let left = parent?;
            (parent, depth, index) = (source.parent(&left), depth - 1, source.place(&left)? + 1);
        }
        let id = source.child(parent.as_ref(), index);
        Some(TreeRow { id, depth, index })
    }

    pub(super) fn position(&self, source: &impl TreeSource<Id = Id>, id: &Id) -> Option<usize> {
        let (mut id, mut row) = (id.clone(), 0);
        loop {
            let index = source.place(&id)?;
            let parent = source.parent(&id);
            if parent.as_ref().is_some_and(|parent| !self.is_open(parent)) {
                return None;
            }
            let unfolded = &self.branches.get(&parent)?.unfolded;
            let above = unfolded[..unfolded.partition_point(|child| child.index < index)].last();
            row += index + above.map_or(0, |child| child.row - child.index + child.inside);
            match parent {
                Some(parent) => (id, row) = (parent, row + 1),
                None => return Some(row),
            }
        }
    }

    /// Has an unfolded node counted again, in the branch that holds it now.
    fn refile(&mut self, source: &impl TreeSource<Id = Id>, id: &Id) {
        let Some(filed) = self.open.get_mut(id) else {
            return;
        };
        let now = source.place(id).map(|_| source.parent(id));
        let before = std::mem::replace(filed, now.clone());
        self.branch_mut(Some(id.clone())).stale = true;
        if let Some(parent) = now.clone().filter(|_| now != before) {
            self.branch_mut(parent).unfolded.push(Unfolded {
                id: id.clone(),
                index: 0,
                row: 0,
                inside: 0,
            });
        }
        for parent in [before, now].into_iter().flatten() {
            self.invalidate(parent);
        }
    }

    fn invalidate(&mut self, mut parent: Option<Id>) {
        while !std::mem::replace(&mut self.branch_mut(parent.clone()).stale, true) {
            match parent.and_then(|id| self.open.get(&id)?.clone()) {
                Some(outer) => parent = outer,
                None => return,
            }
        }
    }

    fn branch_mut(&mut self, parent: Option<Id>) -> &mut Branch<Id> {
        self.branches.entry(parent).or_default()
    }
}
