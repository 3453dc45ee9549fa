//! Undo and redo: this client's own log of what it told the server, with the way back from each act.

mod amend;
mod gesture;
mod label;
mod parts;
mod rebase;
mod rewrite;
mod walk;
mod window;

use std::collections::VecDeque;
use std::sync::Arc;

use dh_content::ObjectId;
use dh_engine::{Game, Preference, Verb, preferences, reply};
use dh_world::{Answer, Applied, Edit, Request, Scene, Ticket};
use glam::Vec2;
use halcyon::{PointerButton, Ui};

use crate::actions::Action;
use crate::features::{Feature, Phase};
use crate::panels::Window;
use crate::selection::Selection;
pub(crate) use amend::Serial;
use gesture::Gesture;
pub(crate) use label::{objects, of_act};
pub(crate) use rewrite::Rewrite;
use walk::Step;

preferences! {
    const PREFERENCES;
    /// How many acts the history keeps.
    DEPTH: f32 = Preference::number("client.editor.undoDepth", 200.0, 10.0, 1000.0);
    /// Whether a change of selection is an act that can be undone.
    RECORDS_SELECTION: bool = Preference::switch("client.editor.undoSelection", true);
    /// Whether the History window is open.
    OPEN: bool = Preference::switch("client.editor.historyOpen", true);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&SHOW],
    verbs: &[Verb {
        name: "editor.history",
        usage: "",
        help: "Prints the names of the acts that are done, and of those that are undone.",
        run: |editor, _, _| {
            let History {
                entries, cursor, ..
            } = &editor.history;
            let labels: Vec<&str> = entries.iter().map(|entry| &*entry.label).collect();
            let (done, undone) = labels.split_at(*cursor);
            reply(&serde_json::json!({ "done": done, "undone": undone }))
        },
    }],
    windows: &[Window {
        name: "history",
        title: "History",
        floor: Vec2::new(140.0, 80.0),
        open: Some(&OPEN),
        show: |ui, _, editor, game| {
            let may_edit = game.authority().may_edit().is_ok();
            ui.enabled(may_edit, |ui| editor.history.show(ui, game));
        },
    }],
    frame: &[(Phase::Commit, |ui, editor, game| {
        if !editor.tools.is_scrubbing() {
            editor.history.end_abandoned_gesture(ui, game);
        }
    })],
    ..Feature::EMPTY
};

pub(crate) const SHOW: Action = Action {
    verb: "editor.showHistory",
    label: "History…",
    help: "Raises the list of this session's acts.",
    run: |editor, _| editor.to_raise = Some("history"),
    ..Action::PLAIN
};

/// One list, with a cursor: what lies before it is done, and what lies after it is undone.
#[derive(Default)]
pub(crate) struct History {
    entries: VecDeque<Entry>,
    cursor: usize,
    /// How many entries have fallen off the far end.
    dropped: usize,
    /// The selection as of the last entry or step.
    selection: Selection,
    steps: VecDeque<Step>,
    /// A walk that waits for the answer to a request.
    deferred: Option<(Ticket, isize)>,
    /// The acts on their way that have a name of their own.
    acts: VecDeque<(Ticket, Act)>,
    /// The files that some of those have written.
    rewrites: VecDeque<(Ticket, Arc<Rewrite>)>,
    /// The files of the entries that steps have crossed.
    crossed: VecDeque<(Arc<Rewrite>, Direction)>,
    /// Only the last can still be in hand; the others wait for their answers.
    gestures: VecDeque<Gesture>,
    /// The requests that take back cancelled gestures, and are no acts.
    unrecorded: VecDeque<Ticket>,
    /// The last act with edits, until it is taken.
    newest: Option<Serial>,
    /// The requests that add to an earlier act.
    amendments: VecDeque<(Ticket, Serial)>,
    /// What the file said, while a build is on its way in.
    footing: Option<rebase::Footing>,
    parts: parts::Parts,
    /// The position that the window last showed.
    shown: Option<(usize, usize, usize)>,
}

struct Entry {
    label: String,
    edits: Vec<Edit>,
    /// In the order that takes the edits back.
    inverse: Vec<Edit>,
    before: Selection,
    after: Selection,
    rewrite: Option<Arc<Rewrite>>,
}

/// What the history cannot read off an act's edits.
pub(crate) struct Act {
    pub label: String,
    /// What is selected once it is done. With nothing, the selection stays.
    pub selects: Vec<ObjectId>,
}

impl Act {
    /// An act that leaves the selection as it is.
    pub(crate) fn named(label: impl Into<String>) -> Self {
        let (label, selects) = (label.into(), Vec::new());
        Self { label, selects }
    }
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

    /// The edits of that act.
    pub(crate) fn next_edits(&self, direction: Direction) -> Option<&[Edit]> {
        Some(&self.entries[self.index(direction)?].edits)
    }

    /// Sends edits as one act with a name of its own.
    pub(crate) fn perform(&mut self, act: Act, edits: Vec<Edit>, game: &mut Game) {
        if !edits.is_empty() {
            self.acts.push_back((game.send(Request::edit(edits)), act));
        }
    }

    /// Folds every edit from now until [`Self::end_gesture`] into one entry.
    pub(crate) fn begin_gesture(&mut self, game: &mut Game) {
        self.end_gesture(game);
        self.gestures.push_back(Gesture {
            after: game.awaited(),
            before: self.selection.clone(),
            ..Gesture::default()
        });
        game.set_scrubbing(true);
    }

    /// Ends the gesture in hand, if there is one. Send its last edit first.
    pub(crate) fn end_gesture(&mut self, game: &mut Game) {
        if let Some(gesture) = self.in_hand() {
            game.set_scrubbing(false);
            gesture.until = game.awaited();
            if gesture.until.is_none() {
                self.close_gesture(game);
            }
        }
    }

    /// Gives the gesture in hand a name of its own.
    pub(crate) fn name_gesture(&mut self, act: Act) {
        if let Some(gesture) = self.in_hand() {
            gesture.act = Some(act);
        }
    }

    /// Ends a gesture, and gives it a name of its own.
    pub(crate) fn end_gesture_as(&mut self, act: Act, selection: &mut Selection, game: &mut Game) {
        self.name_gesture(act);
        let before = self.selection.clone();
        self.end_gesture(game);
        if self.selection != before {
            *selection = self.selection.clone();
        }
    }

    pub(crate) fn has_gesture(&self) -> bool {
        self.gestures.back().is_some_and(|it| it.until.is_none())
    }

    /// Takes back what the gesture in hand did, and records nothing.
    pub(crate) fn cancel_gesture(&mut self, game: &mut Game) {
        if let Some(gesture) = self.in_hand() {
            gesture.cancelled = true;
        }
        self.end_gesture(game);
    }

    /// Ends a gesture whose widget went away before it could say so.
    pub(crate) fn end_abandoned_gesture(&mut self, ui: &Ui, game: &mut Game) {
        if !ui.input().button_down(PointerButton::Primary) && !ui.is_typing() {
            self.end_gesture(game);
        }
    }

    /// Records a change of selection that no edit and no step made.
    pub(crate) fn note_selection(&mut self, selection: &Selection, game: &Game) {
        // An equal one is taken too, so that the next frame compares two pointers.
        let before = std::mem::replace(&mut self.selection, selection.clone());
        if before != *selection && game.preferences.on(&RECORDS_SELECTION) {
            let label = label::of_selection(selection, game.scene());
            self.record(label, Applied::default(), before, game);
        }
    }

    /// Lets what a colleague has deleted leave the selection, which is no act of this editor's.
    pub(crate) fn forget_deleted(&mut self, scene: &Scene) {
        self.selection = self.selection.surviving(scene);
    }

    /// Every edit of this client passes here, whether a drag, a field or a console line sent it.
    pub(crate) fn answered(&mut self, answer: &Answer, selection: &mut Selection, game: &mut Game) {
        self.follow_build(game.scene());
        let ticket = answer.ticket;
        let step = self.steps.pop_front_if(|step| step.ticket == ticket);
        let act = self.acts.pop_front_if(|(sent, _)| *sent == ticket);
        let rewrite = self.rewrites.pop_front_if(|(sent, _)| *sent == ticket);
        let is_unrecorded = self.unrecorded.pop_front_if(|sent| *sent == ticket);
        let is_act = is_unrecorded.is_none() && !self.amended(answer);
        let gesture = self
            .gestures
            .front_mut()
            .filter(|it| it.after < Some(ticket));
        let before = std::mem::replace(&mut self.selection, selection.surviving(game.scene()));
        let applied = answer.result.as_ref().ok();
        match (
            step,
            applied.filter(|it| is_act && !it.edits.is_empty()),
            gesture,
        ) {
            (Some(step), ..) => {
                if let Some(left) = self.finish(step, answer, game) {
                    self.selection = left;
                }
            }
            (None, Some(applied), Some(gesture)) => gesture.scrub.fold(applied),
            (None, Some(applied), None) => {
                let scene = game.scene();
                let (label, selects) = match act {
                    Some((_, act)) => (act.label, act.selects),
                    None => (
                        label::of_edits(&applied.edits, selection, scene),
                        made(applied),
                    ),
                };
                if let Some(selected) = selection_of(&selects, scene) {
                    self.selection = selected;
                }
                self.record(label, applied.clone(), before, game);
                if let Some(entry) = self.entries.back_mut() {
                    entry.rewrite = rewrite.map(|(_, rewrite)| rewrite);
                }
            }
            (None, None, _) => {}
        }
        while (self.gestures.front().and_then(|it| it.until)).is_some_and(|last| last <= ticket) {
            self.close_gesture(game);
        }
        *selection = self.selection.clone();
        if let Some((_, count)) = self.deferred.take_if(|(awaited, _)| *awaited <= ticket) {
            self.cross(count, game);
        }
    }

    /// Every edit that a step would send.
    pub(crate) fn edits_mut(&mut self) -> impl Iterator<Item = &mut Edit> {
        (self.entries.iter_mut()).flat_map(|entry| entry.edits.iter_mut().chain(&mut entry.inverse))
    }

    /// Every selection that it remembers.
    pub(crate) fn selections_mut(&mut self) -> impl Iterator<Item = &mut Selection> {
        let entries = self.entries.iter_mut();
        (entries.flat_map(|entry| [&mut entry.before, &mut entry.after]))
            .chain([&mut self.selection])
    }

    /// Forgets every act, for when the edits that they name have been thrown away.
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        (self.cursor, self.dropped, self.deferred) = (0, 0, None);
        self.newest = None;
    }

    fn in_hand(&mut self) -> Option<&mut Gesture> {
        self.gestures.back_mut().filter(|it| it.until.is_none())
    }

    fn close_gesture(&mut self, game: &mut Game) {
        let Some(gesture) = self.gestures.pop_front() else {
            return;
        };
        let applied = gesture.scrub.sum(game.scene());
        if applied.edits.is_empty() {
            return;
        }
        if gesture.cancelled {
            self.unrecorded
                .push_back(game.send(Request::undo(&applied)));
        } else if let Some(act) = gesture.act {
            if let Some(selected) = selection_of(&act.selects, game.scene()) {
                self.selection = selected;
            }
            self.record(act.label, applied, gesture.before, game);
        } else {
            let label = label::of_edits(&applied.edits, &self.selection, game.scene());
            self.record(label, applied, self.selection.clone(), game);
        }
    }

    fn index(&self, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Undo => self.cursor.checked_sub(1),
            Direction::Redo => (self.cursor < self.entries.len()).then_some(self.cursor),
        }
    }

    fn record(&mut self, label: String, applied: Applied, before: Selection, game: &Game) {
        self.entries.truncate(self.cursor);
        self.parts.note(&applied.edits, game.scene());
        let serial = Serial(self.dropped + self.cursor);
        self.newest = match applied.edits.is_empty() {
            true => self.newest.filter(|it| *it < serial),
            false => Some(serial),
        };
        self.entries.push_back(Entry {
            label,
            edits: applied.edits,
            inverse: applied.inverse,
            before,
            after: self.selection.clone(),
            rewrite: None,
        });
        let depth = game.preferences.number(&DEPTH) as usize;
        let excess = self.entries.len().saturating_sub(depth);
        self.entries.drain(..excess);
        self.dropped += excess;
        self.cursor = self.entries.len();
    }
}

/// The records that an act made. They are selected as part of that act.
fn made(applied: &Applied) -> Vec<ObjectId> {
    let inserts = applied
        .edits
        .iter()
        .filter(|edit| matches!(edit, Edit::Insert { .. }));
    inserts.filter_map(Edit::object).cloned().collect()
}

fn selection_of(ids: &[ObjectId], scene: &Scene) -> Option<Selection> {
    let handles = ids.iter().filter_map(|id| scene.handle(id));
    Some(Selection::from_iter(handles).surviving(scene)).filter(|it| !it.is_empty())
}
