//! The acts that also change another file, which a step across them has to change back.

use std::sync::Arc;

use dh_content::{Barcode, Renaming};
use dh_engine::Game;
use dh_world::{Edit, Request};

use super::{Act, Direction, History};
use crate::prefabs::Offsets;

/// A file's whole text on either side of an act.
#[derive(Clone)]
pub(crate) struct Rewrite {
    pub file: Barcode,
    pub before: String,
    pub after: String,
    /// What went into it out of the map's file.
    pub offsets: Offsets,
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

    /// Hears that assets have new names.
    pub(crate) fn rename_files(&mut self, renaming: &Renaming) {
        for rewrite in self.entries.iter_mut().filter_map(|it| it.rewrite.as_mut()) {
            renaming.apply(&mut Arc::make_mut(rewrite).file);
        }
    }

    /// The next file that a step has left to be written.
    pub(crate) fn take_rewrite(&mut self) -> Option<(Arc<Rewrite>, Direction)> {
        self.crossed.pop_front()
    }
}
