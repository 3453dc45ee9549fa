//! What the bar says right of the map's name: how its file stands, and what is selected.

use dh_engine::Game;
use halcyon::{Label, Style, Ui};

use crate::actions::file;
use crate::barcode_label::BarcodeLabel;
use crate::editor::Editor;

/// Room for the count, which never gives way, and the first letters of the name.
const FLOOR: f32 = 130.0;

/// Returns the least width that it needs.
pub(super) fn show(ui: &mut Ui, editor: &Editor, game: &Game) -> f32 {
    let style = Style::row().grow(1.0).gap(6.0).padding((4.0, 0.0));
    ui.container(style.min_width(0.0).clip(), |ui| {
        editor.git.show(ui);
        if !editor.map.has_source() {
            ui.add(Label::new(file::SOURCELESS).color(ui.theme().warning));
        }
        ui.spacer();
        selection(ui, editor, game);
    });
    FLOOR
}

fn selection(ui: &mut Ui, editor: &Editor, game: &Game) {
    let (faint, accent) = (ui.theme().faint, ui.theme().accent);
    let (selection, scene) = (&editor.selection, game.scene());
    let active = selection.active().and_then(|active| scene.get(active));
    if active.is_none() && !selection.is_root() {
        let nothing = Label::new("Nothing selected").color(faint);
        ui.add(nothing.style(Style::new()));
        return;
    }
    let count = selection.members().len().max(1);
    let count = format_args!("{count} selected");
    ui.add(Label::new(count).color(faint).style(Style::new()));
    match active {
        Some(active) => ui.add(Label::new(active.name()).color(accent)),
        None => ui.add(BarcodeLabel::new(scene.barcode()).inks(faint, accent)),
    };
}
