//! What the editor does to the files of assets.

use std::path::PathBuf;
use std::sync::Arc;

use dh_content::Barcode;
use dh_engine::{Game, Notice};

use crate::editor::Editor;

/// What the button at a material's foot says.
pub(crate) struct SavingLabel {
    /// `Save` or `Make variant`.
    pub text: &'static str,
    /// Why it cannot be used now.
    pub refusal: Option<&'static str>,
}

pub(crate) fn saving_label(editor: &Editor, game: &Game, material: &Barcode) -> SavingLabel {
    let is_own = material.pallet() == editor.map.source.barcode.pallet();
    SavingLabel {
        text: if is_own { "Save" } else { "Make variant" },
        refusal: (is_own && game.scene().assets().tuned().all(|it| it != material))
            .then_some("Nothing is retuned"),
    }
}

/// Writes a material's retuning, or `only` these fields of it, in place or as a variant.
pub(crate) fn save_material(
    _: &mut Editor,
    game: &mut Game,
    _material: &Barcode,
    _only: Option<&[Arc<str>]>,
) {
    refuse(game);
}

/// Writes a material into a folder of a pallet. An empty folder is the pallet's top.
pub(crate) fn new_material(
    _: &mut Editor,
    game: &mut Game,
    _pallet: &str,
    _folder: &str,
    _base_color: Option<Barcode>,
) {
    refuse(game);
}

/// Copies files and folders into a folder of a pallet.
pub(crate) fn import(
    _: &mut Editor,
    game: &mut Game,
    _paths: Vec<PathBuf>,
    _pallet: &str,
    _folder: &str,
) {
    refuse(game);
}

/// Opens the window that lists what names an asset, or anything in a folder.
pub(crate) fn find_references(_: &mut Editor, _asset: &Barcode) {}

/// Renames or moves an asset or a folder within its pallet, with every reference to it.
pub(crate) fn rename(_: &mut Editor, game: &mut Game, _from: &Barcode, _to: &Barcode) {
    refuse(game);
}

fn refuse(game: &mut Game) {
    game.notify(Notice::Refusal, "asset files cannot be written yet");
}
