//! The asset browser: one pane, which the Assets window, the pick window and the map picker mount.

mod pick;

use dh_engine::Game;
use halcyon::Ui;

pub(crate) use self::pick::{pick, picked};
use super::listing;
use crate::editor::Editor;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[listing::PREFERENCES],
    ..Feature::EMPTY
};

#[derive(Default)]
pub(crate) struct Browser {
    picking: pick::Picking,
}

pub(crate) fn is_busy(editor: &Editor) -> bool {
    editor.assets.listing.is_busy()
}

/// Takes in what has been read.
pub(super) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    if game.is_editing() {
        editor.assets.listing.update(ui, game, &editor.map);
    }
}
