//! Which items of a grid or table are selected, and how clicks and keys change that.

use std::ops::{Deref, Range};

use super::lines::View;
use crate::{Chord, Key, Modifiers, Response};

/// Selected items, by index. It keeps runs, so a million in a row cost no more than one.
///
/// The widget knows only indices: when you sort or filter the items, set the selection again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ItemSelection {
    /// In order, neither empty nor touching.
    runs: Vec<Range<usize>>,
    cursor: Option<usize>,
    anchor: Option<usize>,
    is_single: bool,
}

/// What the user did to a [`Grid`](crate::Grid) or a [`Table`](crate::Table).
///
/// It derefs to the response of the view itself, which is `changed` when the selection is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ItemsResponse {
    /// The view itself.
    pub response: Response,
    /// The item that was double-clicked, or that had the cursor when Enter was pressed.
    pub activated: Option<usize>,
    /// Whether a table's [`Sort`](crate::Sort) was changed.
    pub sorted: bool,
}

impl ItemSelection {
    /// A selection that the user cannot grow past one item. The default takes any number.
    pub fn single() -> Self {
        Self {
            is_single: true,
            ..Self::default()
        }
    }

    /// Whether an item is selected.
    pub fn contains(&self, index: usize) -> bool {
        let position = self.runs.partition_point(|run| run.end <= index);
        self.runs
            .get(position)
            .is_some_and(|run| run.start <= index)
    }

    /// The selected items in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().cloned().flatten()
    }

    /// How many are selected.
    pub fn len(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The item that keys act on: the last one clicked or moved to.
    pub fn cursor(&self) -> Option<usize> {
        self.cursor
    }

    /// Selects nothing.
    pub fn clear(&mut self) {
        self.runs.clear();
        (self.cursor, self.anchor) = (None, None);
    }

    /// Selects one item alone.
    pub fn select(&mut self, index: usize) {
        self.runs.clear();
        self.toggle(index);
    }

    /// Adds an item or takes it out, and puts the cursor on it.
    pub fn toggle(&mut self, index: usize) {
        (self.cursor, self.anchor) = (Some(index), Some(index));
        let position = self.runs.partition_point(|run| run.end <= index);
        if self.contains(index) {
            let Range { start, end } = self.runs[position];
            let parts = [start..index, index + 1..end].into_iter();
            self.runs
                .splice(position..=position, parts.filter(|run| !run.is_empty()));
            return;
        }
        self.runs.insert(position, index..index + 1);
        self.runs.dedup_by(|next, run| {
            let touches = run.end == next.start;
            if touches {
                run.end = next.end;
            }
            touches
        });
    }

    fn sweep(&mut self, run: Range<usize>) {
        self.runs.clear();
        self.runs.push(run);
    }

    /// Does what a click on an item does with these keys held, for a [`List`](crate::List), which
    /// keeps no selection of its own.
    pub fn pick(&mut self, index: usize, modifiers: Modifiers) {
        let toggles = modifiers.ctrl() || modifiers.contains(Modifiers::SUPER);
        match self.anchor {
            _ if self.is_single => self.select(index),
            Some(anchor) if modifiers.shift() => {
                self.sweep(anchor.min(index)..anchor.max(index) + 1);
                self.cursor = Some(index);
            }
            _ if toggles => self.toggle(index),
            _ => self.select(index),
        }
    }

    fn truncate(&mut self, count: usize) {
        while self.runs.pop_if(|run| run.start >= count).is_some() {}
        if let Some(run) = self.runs.last_mut() {
            run.end = run.end.min(count);
        }
        self.cursor.take_if(|index| *index >= count);
        self.anchor.take_if(|index| *index >= count);
    }
}

/// Applies one frame's keys and clicks to a selection.
pub(super) struct Picker<'a> {
    pub(super) selection: &'a mut ItemSelection,
    pub(super) result: ItemsResponse,
    modifiers: Modifiers,
}

impl<'a> Picker<'a> {
    /// Takes the view's keys, and its click on the blank part.
    pub(super) fn new(
        view: &mut View,
        selection: &'a mut ItemSelection,
        count: usize,
        columns: usize,
    ) -> Self {
        selection.truncate(count);
        let modifiers = view.node.input().modifiers();
        let mut response = view.response;
        let is_many = !selection.is_single;
        if let Some(step) = view.step(selection.cursor, count, columns, is_many) {
            view.lines.wanted = Some(step.to / columns);
            if step.modifiers.ctrl() {
                selection.cursor = Some(step.to);
            } else {
                selection.pick(step.to, step.modifiers);
                response.mark_changed();
            }
        } else if is_many && count > 0 && view.key(Chord::ctrl(Key::A)) {
            selection.sweep(0..count);
            response.mark_changed();
        } else if let Some(cursor) = selection.cursor
            && view.key(Chord::ctrl(Key::Space))
        {
            selection.pick(cursor, Modifiers::CTRL);
            response.mark_changed();
        } else if response.clicked() && modifiers == Modifiers::NONE && !selection.is_empty() {
            selection.clear();
            response.mark_changed();
        }
        let result = ItemsResponse {
            response,
            activated: selection.cursor.filter(|_| view.enter()),
            sorted: false,
        };
        Self {
            selection,
            result,
            modifiers,
        }
    }

    /// Acts on what the pointer did to an item.
    pub(super) fn touch(&mut self, index: usize, item: &Response) {
        if item.double_clicked() && self.modifiers == Modifiers::NONE {
            self.result.activated = Some(index);
        } else if item.clicked() {
            self.selection.pick(index, self.modifiers);
            self.result.response.mark_changed();
        } else if (item.context_clicked() || item.drag_started()) && !self.selection.contains(index)
        {
            self.selection.select(index);
            self.result.response.mark_changed();
        }
    }

    /// Whether an item wears the focus ring.
    pub(super) fn is_ringed(&self, index: usize) -> bool {
        self.result.focus_visible() && self.selection.cursor == Some(index)
    }
}

impl Deref for ItemsResponse {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}
