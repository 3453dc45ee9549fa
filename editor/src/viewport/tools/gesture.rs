//! One gesture's edits: previewed as it goes, and then one entry of the history or none.

use dh_content::ObjectId;
use dh_engine::Game;
use dh_world::Edit;

use crate::history::{Act, History};
use crate::selection::Selection;

pub(crate) struct Gesture {
    pub label: String,
    /// The last batch that it previewed. With one, the history has a scrub in hand.
    previewed: Option<Vec<Edit>>,
}

impl Gesture {
    pub(crate) fn new(label: String) -> Self {
        let previewed = None;
        Self { label, previewed }
    }

    pub(super) fn is_scrub(&self) -> bool {
        self.previewed.is_some()
    }

    /// Sends real edits, which colleagues see. A hand at rest repeats itself, and sends nothing.
    pub(crate) fn preview(&mut self, edits: Vec<Edit>, history: &mut History, game: &mut Game) {
        if edits.is_empty() || self.previewed.as_ref() == Some(&edits) {
            return;
        }
        if self.previewed.replace(edits.clone()).is_none() {
            history.begin_gesture(game);
        }
        game.edit(edits);
    }

    /// Makes one entry of what was previewed and these last edits.
    pub(crate) fn commit(
        mut self,
        (edits, selects): (Vec<Edit>, Vec<ObjectId>),
        (history, selection): (&mut History, &mut Selection),
        game: &mut Game,
    ) {
        let label = std::mem::take(&mut self.label);
        let act = Act { label, selects };
        if self.is_scrub() {
            self.preview(edits, history, game);
            history.end_gesture_as(act, selection, game);
        } else {
            history.perform(act, edits, game);
        }
        game.end_preview_once_settled();
    }

    /// Takes back the edits and the poses that it previewed.
    pub(crate) fn cancel(self, history: &mut History, game: &mut Game) {
        if self.is_scrub() {
            history.cancel_gesture(game);
        }
        game.end_preview();
    }
}
