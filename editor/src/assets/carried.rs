//! The asset in the hand: the one payload that every row, tile and thumbnail lifts.

use dh_content::Barcode;
use halcyon::{Ghost, Response, Ui};

use super::Kind;
use crate::editor::Editor;

pub(crate) struct Carried(pub Barcode);

/// Makes a widget that senses drags a handle of an asset.
pub(crate) fn lift(ui: &mut Ui, _editor: &Editor, handle: &Response, barcode: &Barcode) {
    let ghost = Ghost::new(barcode.name()).icon(Kind::of(barcode).icon());
    handle.drag_source(ui, ghost, || Carried(barcode.clone()));
}
