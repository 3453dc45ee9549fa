//! The tree's state machine: folds, rows, the cursor and renaming. It knows nothing of pixels.

use std::hash::Hash;

use super::folds::Folds;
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
/// [`TreeIntent`]s that come back. Every branch starts folded. It stores no rows, only the unfolded
/// branches, so a fold, a reveal or a change costs the same however many rows there are.
pub struct TreeController<Id> {
    pub(super) drag: Option<Drag<Id>>,
    folds: Folds<Id>,
    revision: Option<u64>,
    /// The row that keys act on, and its node.
    cursor: Option<(usize, Id)>,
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
            drag: None,
            folds: Folds::default(),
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
    /// Follows the source if its revision has changed. Folds and the cursor follow ids.
    pub fn sync(&mut self, source: &impl TreeSource<Id = Id>) {
        let seen = self.revision.replace(source.revision());
        if seen == self.revision {
            return;
        }
        let changed = seen.and_then(|seen| source.changes_since(seen));
        self.folds.follow(source, changed);
        self.folds.settle(source);
        let position = |id: &Id| self.folds.position(source, id);
        self.cursor = (self.cursor.take()).and_then(|(_, id)| Some((position(&id)?, id)));
        self.wants_scroll |= std::mem::take(&mut self.follows_move);
        self.renaming.take_if(|id| position(id).is_none());
        self.drag
            .take_if(|drag| !drag.survives(|id| source.place(id).is_some()));
    }

    /// How many rows no fold hides.
    pub fn row_count(&self) -> usize {
        self.folds.row_count()
    }

    /// One row, counted from the top.
    pub fn row(&self, source: &impl TreeSource<Id = Id>, row: usize) -> Option<TreeRow<Id>> {
        self.folds.row(source, row)
    }

    /// The rows from `first` to the bottom, in the source's order.
    pub fn rows(
        &self,
        source: &impl TreeSource<Id = Id>,
        first: usize,
    ) -> impl Iterator<Item = TreeRow<Id>> {
        std::iter::successors(self.row(source, first), |row| self.folds.after(source, row))
    }

    /// A node's row, unless a fold hides it.
    pub fn position(&self, source: &impl TreeSource<Id = Id>, id: &Id) -> Option<usize> {
        self.folds.position(source, id)
    }

    /// The row that keys act on.
    pub fn cursor(&self) -> Option<usize> {
        self.cursor.as_ref().map(|(row, _)| *row)
    }

    /// Whether a node is unfolded.
    pub fn is_open(&self, id: &Id) -> bool {
        self.folds.is_open(id)
    }

    /// The node itself if it has a row, or else the folded ancestor whose row stands for it.
    pub fn nearest_shown(&self, source: &impl TreeSource<Id = Id>, id: &Id) -> Id {
        let folded = ancestors(source, id).filter(|ancestor| !self.is_open(ancestor));
        folded.last().unwrap_or_else(|| id.clone())
    }

    /// Folds or unfolds a node. Those inside it keep their own folds.
    pub fn set_open(&mut self, source: &impl TreeSource<Id = Id>, id: &Id, open: bool) {
        self.sync(source);
        if self.is_open(id) != open {
            self.folds.set_open(source, id, open);
            self.refold(source);
        }
    }

    /// Folds or unfolds a node and everything inside it.
    pub fn set_open_deep(&mut self, source: &impl TreeSource<Id = Id>, id: &Id, open: bool) {
        self.sync(source);
        let mut waiting = vec![id.clone()];
        while let Some(id) = waiting.pop() {
            let count = source.child_count(Some(&id));
            waiting.extend((0..count).map(|index| source.child(Some(&id), index)));
            self.folds.set_open(source, &id, open && count > 0);
        }
        self.refold(source);
    }

    /// Unfolds a node's ancestors, puts the cursor and the anchor on it, and has the view scroll to it.
    ///
    /// Call it when the node is selected somewhere else.
    pub fn reveal(&mut self, source: &impl TreeSource<Id = Id>, id: &Id) {
        self.sync(source);
        for ancestor in ancestors(source, id) {
            self.folds.set_open(source, &ancestor, true);
        }
        self.refold(source);
        if let Some(row) = self.position(source, id) {
            (self.cursor, self.anchor) = (Some((row, id.clone())), Some(id.clone()));
            self.wants_scroll = true;
        }
    }

    /// The row to bring into view, once. A click never asks for one.
    pub fn take_scroll(&mut self) -> Option<usize> {
        std::mem::take(&mut self.wants_scroll).then_some(self.cursor()?)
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
        let id = self.row(source, row)?.id;
        self.cursor = Some((row, id.clone()));
        let anchor = self.anchor.as_ref().filter(|_| modifiers.shift());
        if let Some(anchor) = anchor.and_then(|anchor| self.position(source, anchor)) {
            let swept = self
                .rows(source, anchor.min(row))
                .take(anchor.abs_diff(row) + 1);
            let swept = swept.filter(|row| source.can_select(&row.id));
            let mut ids: Vec<_> = swept.map(|row| row.id).collect();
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
        let id = self.row(source, row)?.id;
        (self.cursor, self.wants_scroll) = (Some((row, id)), true);
        match modifiers.ctrl() {
            true => None,
            false => self.click(source, row, modifiers),
        }
    }

    /// The Right key: unfolds the cursor's row, or goes to its first child.
    pub fn go_in(&mut self, source: &impl TreeSource<Id = Id>) -> Option<TreeIntent<Id>> {
        let (row, id) = self.cursor.clone()?;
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
        let (_, id) = self.cursor.clone()?;
        if self.is_open(&id) && source.child_count(Some(&id)) > 0 {
            self.set_open(source, &id, false);
            return None;
        }
        let parent = self.position(source, &source.parent(&id)?)?;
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
            let from = |first| (first..).zip(self.rows(source, first));
            let found = from(start).chain(from(0).take(start)).find(|(_, row)| {
                let mut name = source.name(&row.id).chars().flat_map(char::to_lowercase);
                prefix.chars().all(|letter| name.next() == Some(letter))
            });
            found.map(|(row, _)| row)
        };
        let first = self.typed.chars().next()?;
        let (head, rest) = self.typed.split_at(first.len_utf8());
        let repeats = rest.chars().all(|letter| letter == first);
        let row = match rest.is_empty() {
            true => None,
            false => find(self.cursor().unwrap_or(0), &self.typed),
        };
        let next = self.cursor().map_or(0, |row| row + 1);
        let row = row.or_else(|| repeats.then(|| find(next, head))?)?;
        self.go_to(source, row, Modifiers::NONE)
    }

    /// Reveals a node and starts to edit its name, if the source allows that.
    pub fn begin_rename(&mut self, source: &impl TreeSource<Id = Id>, id: &Id) {
        if source.can_rename(id) {
            self.reveal(source, id);
            self.renaming = self.position(source, id).map(|_| id.clone());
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

    pub(super) fn row_after(
        &self,
        source: &impl TreeSource<Id = Id>,
        row: &TreeRow<Id>,
    ) -> Option<TreeRow<Id>> {
        self.folds.after(source, row)
    }

    /// Counts the rows after a fold. A cursor that it swallows goes to the folded row.
    fn refold(&mut self, source: &impl TreeSource<Id = Id>) {
        self.folds.settle(source);
        self.cursor = self.cursor.take().and_then(|(_, id)| {
            let id = self.nearest_shown(source, &id);
            Some((self.position(source, &id)?, id))
        });
        if let Some(drag) = &mut self.drag {
            drag.aim = None;
        }
    }
}
