//! Sentences among a card's rows.

use halcyon::{Color, Edges, Label, Style, Text, Ui};

use super::controls::GUTTER;

/// A quiet one.
pub(crate) fn note(ui: &mut Ui, text: impl Text) {
    alert(ui, ui.theme().dim, text);
}

/// One about something that works, but hardly as it was meant.
pub(crate) fn warning(ui: &mut Ui, text: impl Text) {
    alert(ui, ui.theme().warning, text);
}

/// One about something that does not work.
pub(crate) fn fault(ui: &mut Ui, text: impl Text) {
    alert(ui, ui.theme().danger, text);
}

fn alert(ui: &mut Ui, ink: Color, text: impl Text) {
    let around = Style::column().padding(Edges::new(GUTTER, 4.0, 0.0, 4.0));
    ui.container(around, |ui| ui.add(Label::new(text).color(ink).wrap()));
}
