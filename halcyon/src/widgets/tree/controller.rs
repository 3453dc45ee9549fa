//! The tree's state machine: folds, rows, the cursor and renaming. It knows nothing of pixels.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::placement::Drag;
use super::source::{TreeIntent, TreeSource, ancestors};
use crate::Modifiers;

/// Keys this far apart, in seconds, start a new search.
const TYPE_AHEAD_SECONDS: f64 = 1.0;

/// A row that no fold hides.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeRow<Id> {
    /// Its node.
    pub id: Id,
    /// How many ancestors it has.
    pub depth: usize,
    /// Its place among its siblings.
    pub index: usize,
}

/// What a view of a tree remembers. The data and the selection stay the host's.
///
/// [`Tree`](crate::Tree) drives it, and so can a view of your own or a test: call
/// [`sync`](Self::sync) after the data changes, report what the user does, and apply the
/// [`TreeIntent`]s that come back. Every branch starts folded. It keeps one entry for each row that
/// no fold hides, and a fold or a reveal asks the source only about the rows that it uncovers.
pub struct TreeController<Id> {
    pub(super) rows: Vec<TreeRow<Id>>,
    pub(super) drag: Option<Drag<Id>>,
    open: FxHashSet<Id>,
    revision: Option<u64>,
    cursor: Option<usize>,
    anchor: Option<Id>,
    renaming: Option<Id>,
    /// Whether the view has yet to bring the cursor into sight.
    wants_scroll: bool,
    /// Whether it is to do so once the host has made the move that a key asked for.
    pub(super) follows_move: bool,
    typed: String,
    typed_at: f64,
}

impl<Id> Default for TreeController<Id> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            drag: None,
            open: FxHashSet::default(),
            revision: None,
            cursor: None,
            anchor: None,
            renaming: None,
            wants_scroll: false,
            follows_move: false,
            typed: String::new(),
            typed_at: 0.0,
        }
    }
}

impl<Id: Clone + Eq + Hash> TreeController<Id> {
    /// Lists the rows again if the source's revision has changed. Folds and the cursor follow ids.
    pub fn sync(&mut self, source: &impl TreeSource<Id = Id>) {
        let revision = Some(source.revision());
        if std::mem::replace(&mut self.revision, revision) == revision {
            return;
        }
        let cursor = self.cursor.map(|row| self.rows[row].id.clone());
        self.rows.clear();
        list(source, &self.open, None, 0, &mut self.rows);
        self.cursor = cursor.and_then(|id| self.position(&id));
        self.wants_scroll |= std::mem::take(&mut self.follows_move);
        if (self.renaming.as_ref()).is_some_and(|id| self.position(id).is_none()) {
            self.renaming = None;
        }
        self.drag.take_if(|drag| !drag.survives(&self.rows));
    }

    /// The rows from top to bottom, in the source's order.
    pub fn rows(&self) -> &[TreeRow<Id>] {
        &self.rows
    }

    /// A node's row, unless a fold hides it.
    pub fn position(&self, id: &Id) -> Option<usize> {
        self.rows.iter().position(|row| row.id == *id)
    }

    /// The row that keys act on.
    pub fn cursor(&self) -> Option<usize> {
        self.cursor
    }

    /// Whether a node is unfolded.
    pub fn is_open(&self, id: &Id) -> bool {
        self.open.contains(id)
    }

    /// Folds or unfolds a node. Those inside it keep their own folds.
    pub fn set_open(&mut self, source: &impl TreeSource<Id = Id>, id: &Id, open: bool) {
        self.sync(source);
        if self.is_open(id) != open {
            self.mark(id.clone(), open);
            self.relist(source, id);
        }
    }

    /// Folds or unfolds a node and everything inside it.
    pub fn set_open_deep(&mut self, source: &impl TreeSource<Id = Id>, id: &Id, open: bool) {
        self.sync(source);
        let mut waiting = vec![id.clone()];
        while let Some(id) = waiting.pop() {
            let count = source.child_count(Some(&id));
            waiting.extend((0..count).map(|index| source.child(Some(&id), index)));
            self.mark(id, open && count > 0);
        }
        self.relist(source, id);
    }

    /// Unfolds a node's ancestors, puts the cursor and the anchor on it, and has the view scroll to it.
    ///
    /// Call it when the node is selected somewhere else.
    pub fn reveal(&mut self, source: &impl TreeSource<Id = Id>, id: &Id) {
        self.sync(source);
        let opened = ancestors(source, id).filter(|ancestor| self.open.insert(ancestor.clone()));
        if let Some(outermost) = opened.last() {
            self.relist(source, &outermost);
        }
        if let Some(row) = self.position(id) {
            (self.cursor, self.anchor) = (Some(row), Some(id.clone()));
            self.wants_scroll = true;
        }
    }

    /// The row to bring into view, once. A click never asks for one.
    pub fn take_scroll(&mut self) -> Option<usize> {
        std::mem::take(&mut self.wants_scroll).then_some(self.cursor?)
    }

    /// A click on a row: it replaces the selection, toggles with Ctrl, and sweeps with Shift.
    ///
    /// A sweep takes the rows from the anchor, which is the last click without Shift.
    pub fn click(
        &mut self,
        source: &impl TreeSource<Id = Id>,
        row: usize,
        modifiers: Modifiers,
    ) -> Option<TreeIntent<Id>> {
        let id = self.rows.get(row)?.id.clone();
        self.cursor = Some(row);
        let anchor = self.anchor.as_ref().filter(|_| modifiers.shift());
        if let Some(anchor) = anchor.and_then(|anchor| self.position(anchor)) {
            let swept = self.rows[anchor.min(row)..=anchor.max(row)].iter();
            let swept = swept.filter(|row| source.can_select(&row.id));
            let mut ids: Vec<_> = swept.map(|row| row.id.clone()).collect();
            if row < anchor {
                ids.reverse();
            }
            return Some(TreeIntent::Select(ids));
        }
        if !source.can_select(&id) {
            return None;
        }
        self.anchor = Some(id.clone());
        Some(
            match modifiers.ctrl() || modifiers.contains(Modifiers::SUPER) {
                true => TreeIntent::Toggle(id),
                false => TreeIntent::Select(vec![id]),
            },
        )
    }

    /// A key's move to a row: as a click, but the view follows, and with Ctrl only the cursor moves.
    pub fn go_to(
        &mut self,
        source: &impl TreeSource<Id = Id>,
        row: usize,
        modifiers: Modifiers,
    ) -> Option<TreeIntent<Id>> {
        self.rows.get(row)?;
        (self.cursor, self.wants_scroll) = (Some(row), true);
        match modifiers.ctrl() {
            true => None,
            false => self.click(source, row, modifiers),
        }
    }

    /// The Right key: unfolds the cursor's row, or goes to its first child.
    pub fn go_in(&mut self, source: &impl TreeSource<Id = Id>) -> Option<TreeIntent<Id>> {
        let row = self.cursor?;
        let id = self.rows[row].id.clone();
        if source.child_count(Some(&id)) == 0 {
            return None;
        }
        if self.is_open(&id) {
            return self.go_to(source, row + 1, Modifiers::NONE);
        }
        self.set_open(source, &id, true);
        None
    }

    /// The Left key: folds the cursor's row, or goes to its parent.
    pub fn go_out(&mut self, source: &impl TreeSource<Id = Id>) -> Option<TreeIntent<Id>> {
        let row = self.cursor?;
        let TreeRow { id, depth, .. } = self.rows[row].clone();
        if self
            .rows
            .get(row + 1)
            .is_some_and(|next| next.depth > depth)
        {
            self.set_open(source, &id, false);
            return None;
        }
        let parent = self.rows[..row].iter().rposition(|row| row.depth < depth)?;
        self.go_to(source, parent, Modifiers::NONE)
    }

    /// Whether a search by typing is under way at this time, in seconds.
    pub fn is_searching(&self, time: f64) -> bool {
        !self.typed.is_empty() && time - self.typed_at <= TYPE_AHEAD_SECONDS
    }

    /// A typed letter: goes to the next row whose name starts with the letters so far, in any case.
    ///
    /// One letter again and again steps through the names that start with it.
    pub fn type_ahead(
        &mut self,
        source: &impl TreeSource<Id = Id>,
        letter: char,
        time: f64,
    ) -> Option<TreeIntent<Id>> {
        if !self.is_searching(time) {
            self.typed.clear();
        }
        self.typed_at = time;
        self.typed.extend(letter.to_lowercase());
        let find = |start: usize, prefix: &str| {
            (start..self.rows.len()).chain(0..start).find(|&row| {
                let name = source.name(&self.rows[row].id);
                let mut name = name.chars().flat_map(char::to_lowercase);
                prefix.chars().all(|letter| name.next() == Some(letter))
            })
        };
        let first = self.typed.chars().next()?;
        let (head, rest) = self.typed.split_at(first.len_utf8());
        let repeats = rest.chars().all(|letter| letter == first);
        let row = match rest.is_empty() {
            true => None,
            false => find(self.cursor.unwrap_or(0), &self.typed),
        };
        let next = self.cursor.map_or(0, |row| row + 1);
        let row = row.or_else(|| repeats.then(|| find(next, head))?)?;
        self.go_to(source, row, Modifiers::NONE)
    }

    /// Reveals a node and starts to edit its name, if the source allows that.
    pub fn begin_rename(&mut self, source: &impl TreeSource<Id = Id>, id: &Id) {
        if source.can_rename(id) {
            self.reveal(source, id);
            self.renaming = self.position(id).map(|_| id.clone());
        }
    }

    /// The node whose name is being edited.
    pub fn renaming(&self) -> Option<&Id> {
        self.renaming.as_ref()
    }

    /// Ends the edit with this name. A blank or unchanged one asks for nothing.
    pub fn confirm_rename(
        &mut self,
        source: &impl TreeSource<Id = Id>,
        name: &str,
    ) -> Option<TreeIntent<Id>> {
        let id = self.renaming.take()?;
        (!name.trim().is_empty() && name != source.name(&id)).then(|| TreeIntent::Rename {
            id,
            name: name.to_owned(),
        })
    }

    /// Ends the edit and asks for nothing.
    pub fn cancel_rename(&mut self) {
        self.renaming = None;
    }

    fn mark(&mut self, id: Id, open: bool) {
        match open {
            true => self.open.insert(id),
            false => self.open.remove(&id),
        };
    }

    /// Replaces the rows inside one node. A cursor that a fold swallows goes to the folded row.
    fn relist(&mut self, source: &impl TreeSource<Id = Id>, id: &Id) {
        let Some(row) = self.position(id) else {
            return;
        };
        let depth = self.rows[row].depth;
        let inside = self.rows[row + 1..].iter();
        let end = row + 1 + inside.take_while(|row| row.depth > depth).count();
        let mut inside = Vec::new();
        if self.is_open(id) {
            list(source, &self.open, Some(id.clone()), depth + 1, &mut inside);
        }
        self.cursor = self.cursor.map(|cursor| match cursor {
            _ if cursor <= row => cursor,
            _ if cursor >= end => cursor - end + row + 1 + inside.len(),
            _ => (inside.iter())
                .position(|row| row.id == self.rows[cursor].id)
                .map_or(row, |position| row + 1 + position),
        });
        self.rows.splice(row + 1..end, inside);
        if let Some(drag) = &mut self.drag {
            drag.aim = None;
        }
    }
}

/// Appends the rows under `parent`, without recursion, since a tree may be as deep as it is large.
fn list<S: TreeSource>(
    source: &S,
    open: &FxHashSet<S::Id>,
    parent: Option<S::Id>,
    depth: usize,
    rows: &mut Vec<TreeRow<S::Id>>,
) {
    let mut levels = vec![(0..source.child_count(parent.as_ref()), parent)];
    while let Some((children, parent)) = levels.last_mut() {
        let Some(index) = children.next() else {
            levels.pop();
            continue;
        };
        let id = source.child(parent.as_ref(), index);
        let depth = depth + levels.len() - 1;
        if open.contains(&id) {
            levels.push((0..source.child_count(Some(&id)), Some(id.clone())));
        }
        rows.push(TreeRow { id, depth, index });
    }
}
