//! Adds what follows from an act to that act's entry, so that one step takes back both.

use dh_engine::Game;
use dh_world::{Answer, Edit, Request};

use super::History;

/// An entry, counted from the first that the history ever had.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Serial(pub(super) usize);

impl History {
    /// The last act that changed the map, and its edits. It is given once, and not while it is undone.
    pub(crate) fn take_newest(&mut self) -> Option<(Serial, &[Edit])> {
        let end = Serial(self.dropped + self.cursor);
        let serial = self.newest.take_if(|it| *it < end)?;
        let entry = self.entries.get(serial.0.checked_sub(self.dropped)?)?;
        Some((serial, &entry.edits))
    }

    /// Whether an act has been neither undone nor forgotten.
    pub(crate) fn is_done(&self, act: Serial) -> bool {
        act.0 < self.dropped + self.cursor
    }

    /// Has [`Self::take_newest`] give an undone act once more, when it is redone.
    pub(crate) fn offer_again(&mut self, act: Serial) {
        self.newest.get_or_insert(act);
    }

    /// Sends edits as the end of an act that is done.
    pub(crate) fn amend(&mut self, act: Serial, edits: Vec<Edit>, game: &mut Game) {
        if !edits.is_empty() {
            let ticket = game.send(Request::edit(edits));
            self.amendments.push_back((ticket, act));
        }
    }

    /// Takes in the answer to an amendment, and says whether it was one.
    pub(super) fn amended(&mut self, answer: &Answer) -> bool {
        let Some((_, act)) = self.amendments.pop_front_if(|it| it.0 == answer.ticket) else {
            return false;
        };
        let entry = (act.0.checked_sub(self.dropped)).and_then(|it| self.entries.get_mut(it));
        if let (Some(entry), Ok(applied)) = (entry, &answer.result) {
            entry.edits.extend_from_slice(&applied.edits);
            entry.inverse.splice(..0, applied.inverse.iter().cloned());
        }
        true
    }
}
