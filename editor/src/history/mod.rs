//! Undo and redo: this client's own log of what it told the server, with the way back from each act.

mod label;

use std::collections::VecDeque;

use dh_engine::{Game, Notice, Preference, preferences};
use dh_world::{Answer, Applied, Edit, Request, Ticket};

use crate::features::Feature;
use crate::selection::Selection;
pub(crate) use label::objects;

preferences! {
    const PREFERENCES;
    /// How many acts the history keeps.
    DEPTH: f32 = Preference::number("client.editor.undoDepth", 200.0, 10.0, 1000.0);
    /// Whether a change of selection is an act that can be undone.
    RECORDS_SELECTION: bool = Preference::switch("client.editor.undoSelection", true);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    ..Feature::EMPTY
};

/// One list, with a cursor: what lies before it is done, and what lies after it is undone.
#[derive(Default)]
pub(crate) struct History {
    entries: VecDeque<Entry>,
    cursor: usize,
    /// The selection as of the last entry or step.
    selection: Selection,
    /// Steps that the server has yet to answer.
    steps: Vec<Step>,
}

struct Entry {
    label: String,
    edits: Vec<Edit>,
    /// In the order that takes the edits back.
    inverse: Vec<Edit>,
    before: Selection,
    after: Selection,
}

struct Step {
    ticket: Ticket,
    direction: Direction,
    label: String,
    selection: Selection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

impl History {
    /// The name of the act that a step in this direction would cross.
    pub(crate) fn next(&self, direction: Direction) -> Option<&str> {
        Some(&self.entries[self.index(direction)?].label)
    }

    /// Asks the server to cross one entry. It leaves alone whatever has changed since.
    pub(crate) fn step(&mut self, direction: Direction, game: &mut Game) {
        let Some(index) = self.index(direction) else {
            return;
        };
        let entry = &self.entries[index];
        let (edits, standing, selection, cursor) = match direction {
            Direction::Undo => (&entry.inverse, &entry.edits, &entry.before, index),
            Direction::Redo => (&entry.edits, &entry.inverse, &entry.after, index + 1),
        };
        let ticket = game.send(Request::Edit {
            edits: edits.clone(),
            expect: Some(standing.iter().rev().cloned().collect()),
        });
        self.cursor = cursor;
        self.steps.push(Step {
            ticket,
            direction,
            label: entry.label.clone(),
            selection: selection.clone(),
        });
    }

    /// Records a change of selection that no edit and no step made.
    pub(crate) fn note_selection(&mut self, selection: &Selection, game: &Game) {
        if self.selection == *selection {
            return;
        }
        let before = std::mem::replace(&mut self.selection, selection.clone());
        if game.preferences.on(&RECORDS_SELECTION) {
            let entry = Entry {
                label: label::of_selection(selection, game.scene()),
                edits: Vec::new(),
                inverse: Vec::new(),
                before,
                after: selection.clone(),
            };
            self.record(entry, game);
        }
    }

    /// Every edit of this client passes here, whether a drag, a field or a console line sent it.
    pub(crate) fn answered(&mut self, answer: &Answer, selection: &mut Selection, game: &mut Game) {
        let step = self
            .steps
            .iter()
            .position(|step| step.ticket == answer.ticket);
        let step = step.map(|index| self.steps.remove(index));
        match (&answer.result, step) {
            (Ok(applied), Some(step)) => *selection = step.finish(applied, game),
            (Ok(applied), None) if !applied.edits.is_empty() => {
                let after =
                    made(applied, game).unwrap_or_else(|| selection.surviving(game.scene()));
                let entry = Entry {
                    label: label::of_edits(applied, game.scene()),
                    edits: applied.edits.clone(),
                    inverse: applied.inverse.clone(),
                    before: std::mem::replace(selection, after.clone()),
                    after,
                };
                self.record(entry, game);
            }
            _ => *selection = selection.surviving(game.scene()),
        }
        self.selection = selection.clone();
    }

    /// Forgets every act, for when the edits that they name have been thrown away.
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.cursor = 0;
    }

    fn index(&self, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Undo => self.cursor.checked_sub(1),
            Direction::Redo => (self.cursor < self.entries.len()).then_some(self.cursor),
        }
    }

    fn record(&mut self, entry: Entry, game: &Game) {
        self.entries.truncate(self.cursor);
        self.entries.push_back(entry);
        let excess = self
            .entries
            .len()
            .saturating_sub(game.preferences.number(&DEPTH) as usize);
        self.entries.drain(..excess);
        self.cursor = self.entries.len();
    }
}

/// The records that an act made, if it made any. They are selected as part of that act.
fn made(applied: &Applied, game: &Game) -> Option<Selection> {
    let handles = applied.edits.iter().filter_map(|edit| match edit {
        Edit::Insert { record, .. } => game.scene().handle(&record.id),
        _ => None,
    });
    Some(Selection::from_iter(handles).surviving(game.scene())).filter(|made| !made.is_empty())
}

impl Step {
    /// Says what the step did, and returns the selection that it leaves.
    fn finish(self, applied: &Applied, game: &mut Game) -> Selection {
        let Self {
            direction, label, ..
        } = &self;
        let whole = self.selection.surviving(game.scene()) == self.selection;
        if !applied.skipped.is_empty() {
            let subjects = label::subjects(&applied.skipped, &[], game.scene());
            let message = format!("{direction:?} skipped: {subjects} changed since");
            game.notify(Notice::Warning, message);
        } else if whole {
            game.notify(Notice::Info, format!("{direction:?} · {label}"));
        } else {
            game.notify(
                Notice::Info,
                format!("{direction:?} · {label} · selection is gone"),
            );
        }
        if whole {
            self.selection
        } else {
            Selection::default()
        }
    }
}
