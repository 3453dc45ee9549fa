//! What the editor's dialogs share.

use halcyon::Ui;

/// The row of answers, at the right.
pub(crate) fn buttons<R>(ui: &mut Ui, describe: impl FnOnce(&mut Ui) -> R) -> R {
    ui.row(|ui| {
        ui.spacer();
        describe(ui)
    })
}
