//! The pick window: the pane, narrowed to a field's kinds, over Choose and Cancel.

use std::cell::RefCell;

use dh_content::Barcode;
use halcyon::Id;

use crate::assets::Kind;
use crate::editor::Editor;

type Question = (Id, Vec<Kind>, Option<Barcode>);

#[derive(Default)]
pub(super) struct Picking {
    asked: RefCell<Option<Question>>,
    answer: RefCell<Option<(Id, Barcode)>>,
}

/// Opens the pick window for the field `id`, standing where `at` lives.
pub(crate) fn pick(editor: &Editor, id: Id, kinds: &[Kind], at: Option<&Barcode>) {
    let picking = &editor.assets.browser.picking;
    (picking.asked).replace(Some((id, kinds.to_vec(), at.cloned())));
}

/// What was chosen for the field `id`, once.
pub(crate) fn picked(editor: &Editor, id: Id) -> Option<Barcode> {
    let mut answer = editor.assets.browser.picking.answer.borrow_mut();
    Some(answer.take_if(|(asker, _)| *asker == id)?.1)
}
