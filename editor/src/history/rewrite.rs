//! The acts that also change another file, which a step across them has to change back.

use std::sync::Arc;

use dh_content::Barcode;
use dh_engine::Game;
use dh_world::{Edit, Request};

use super::{Act, Direction, History};

/// A file's whole text on either side of an act.
pub(crate) struct Rewrite {
    pub file: Barcode,
    pub before: String,
    pub after: String,
}

impl History {
    /// [`Self::perform`], for an act that has written a file.
    pub(crate) fn perform_with(
        &mut self,
        act: Act,
        edits: Vec<Edit>,
        rewrite: Rewrite,
        game: &mut Game,
    ) {
        let ticket = game.send(Request::edit(edits));
        self.acts.push_back((ticket, act));
        self.rewrites.push_back((ticket, Arc::new(rewrite)));
    }

    /// The next file that a step has left to be written.
    pub(crate) fn take_rewrite(&mut self) -> Option<(Arc<Rewrite>, Direction)> {
        self.crossed.pop_front()
    }
}
