//! Undoing and redoing: sends entries' guarded edits, and says what came of them.

use dh_engine::{Game, Notice};
use dh_world::{Answer, Request, Ticket};

use super::{Direction, History, label};
use crate::selection::Selection;

/// The crossing of one entry, which the server has yet to answer.
pub(super) struct Step {
    pub ticket: Ticket,
    direction: Direction,
    /// Where the cursor stood before it.
    from: usize,
    /// What the toast calls the walk. Only its last step has this.
    label: Option<String>,
    selection: Selection,
    rewrite: Option<std::sync::Arc<super::Rewrite>>,
}

impl History {
    /// Asks the server to cross one entry. It leaves alone whatever has changed since.
    pub(crate) fn step(&mut self, direction: Direction, game: &mut Game) {
        self.walk(if direction == Direction::Undo { -1 } else { 1 }, game);
    }

    /// Crosses several entries, backwards for a negative count, and stops at either end.
    pub(super) fn walk(&mut self, count: isize, game: &mut Game) {
        self.end_gesture(game);
        // An edit that is still on its way is the act that the hand means to take back.
        let last_step = self.steps.back().map(|step| step.ticket);
        if let Some(awaited) = game.awaited().filter(|it| Some(*it) != last_step) {
            let earlier = self.deferred.map_or(0, |(_, count)| count);
            self.deferred = Some((awaited, earlier + count));
            return;
        }
        self.cross(count, game);
    }

    pub(super) fn cross(&mut self, count: isize, game: &mut Game) {
        let target = (self.cursor.saturating_add_signed(count)).min(self.entries.len());
        let length = target.abs_diff(self.cursor);
        let direction = if count < 0 {
            Direction::Undo
        } else {
            Direction::Redo
        };
        while let Some(index) = self.index(direction).filter(|_| self.cursor != target) {
            let entry = &self.entries[index];
            let (edits, standing, selection, cursor) = match direction {
                Direction::Undo => (&entry.inverse, &entry.edits, &entry.before, index),
                Direction::Redo => (&entry.edits, &entry.inverse, &entry.after, index + 1),
            };
            let follow = |edit| self.parts.follow(edit, game.scene());
            let request = Request::Edit {
                edits: edits.iter().map(follow).collect(),
                expect: Some(standing.iter().rev().map(follow).collect()),
            };
            let ticket = game.send(request);
            let label = || match length {
                1 => entry.label.clone(),
                _ => format!("{length} acts"),
            };
            self.steps.push_back(Step {
                ticket,
                direction,
                from: std::mem::replace(&mut self.cursor, cursor),
                label: (cursor == target).then(label),
                selection: selection.clone(),
                rewrite: entry.rewrite.clone(),
            });
        }
    }

    /// Says what a step did, and returns the selection that it leaves.
    pub(super) fn finish(
        &mut self,
        step: Step,
        answer: &Answer,
        game: &mut Game,
    ) -> Option<Selection> {
        let Ok(applied) = &answer.result else {
            // The rest of the walk is refused for the same reason, and must not move the cursor.
            self.cursor = step.from.min(self.entries.len());
            self.steps
                .iter_mut()
                .for_each(|later| later.from = step.from);
            return None;
        };
        let direction = step.direction;
        let rewrite = step.rewrite.filter(|_| applied.skipped.is_empty());
        self.crossed.extend(rewrite.map(|it| (it, direction)));
        let is_whole = step.selection.surviving(game.scene()) == step.selection;
        if !applied.skipped.is_empty() {
            let subjects = label::subjects(&applied.skipped, &step.selection, game.scene());
            let message = format!("{direction:?} skipped: {subjects} changed by someone else");
            game.notify(Notice::Warning, message);
        } else if let Some(label) = step.label {
            let loss = if is_whole {
                ""
            } else {
                " · selection is gone"
            };
            game.notify(Notice::Info, format!("{direction:?} · {label}{loss}"));
        }
        Some(if is_whole {
            step.selection
        } else {
            Selection::default()
        })
    }
}
