//! What the editor's dialogs share.

use std::fmt::Display;
use std::path::Path;

use halcyon::{Key, Ui};

/// The row of answers, at the right.
pub(crate) fn buttons<R>(ui: &mut Ui, describe: impl FnOnce(&mut Ui) -> R) -> R {
    ui.row(|ui| {
        ui.spacer();
        describe(ui)
    })
}

/// Whether Escape was pressed. Ask before a dialog's fields, which would spend it on the caret.
pub(crate) fn is_escaped(ui: &mut Ui) -> bool {
    let is_pressed = ui.take_key(Key::Escape);
    if is_pressed {
        ui.clear_focus();
    }
    is_pressed
}

/// `1 edit`, `2 edits`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    counting(count, noun).to_string()
}

/// The same for what is described in every frame, which must not allocate.
pub(crate) fn counting(count: usize, noun: &str) -> impl Display {
    std::fmt::from_fn(move |out| write!(out, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

pub(crate) fn file_name(file: &Path) -> impl Display {
    file.file_name().unwrap_or_default().display()
}

/// `3 hours ago`.
pub(crate) fn ago(seconds: u64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|(length, _)| seconds >= *length) {
        Some((length, unit)) => format!("{} ago", counted((seconds / length) as usize, unit)),
        None => "moments ago".to_owned(),
    }
}
