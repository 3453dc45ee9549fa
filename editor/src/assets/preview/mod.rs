//! A material on a body that can be turned: in the Inspector's drawer, and in windows.

use dh_content::{Barcode, Value};
use dh_engine::Game;
use halcyon::{Id, Sense, Ui};

use crate::editor::Editor;

/// The drawer at the foot of a pane's column. `hover` is a field as it would be, which is shown
/// and not sent.
pub(crate) fn drawer(
    ui: &mut Ui,
    (editor, game): (&Editor, &mut Game),
    _id: Id,
    barcode: &Barcode,
    _hover: Option<(&str, &Value)>,
) {
    super::thumbnails::picture(ui, (editor, game), barcode, 128.0, Sense::NONE);
}
