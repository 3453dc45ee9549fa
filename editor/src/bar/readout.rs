//! What the bar says right of the map's name: how its file stands, and what is selected.

use dh_engine::Game;
use halcyon::{Align, Color, Label, Plate, Role, Sense, Style, Ui, icons};

use crate::actions::file;
use crate::barcode_label::BarcodeLabel;
use crate::editor::Editor;

/// Room for the count, which never gives way, and the first letters of the name.
const FLOOR: f32 = 130.0;

/// What git says of the source, or that there is none. A narrow bar keeps the marks alone.
pub(super) fn source(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let width = ui.window_rect().width();
    let may_edit = game.authority().may_edit().is_ok();
    if width < super::BUTTONS_FROM && may_edit {
        return;
    }
    let has_words = width >= super::WORDS_FROM;
    let style = Style::row().gap(4.0).padding((6.0, 0.0));
    let style = style.align_self(Align::Stretch);
    if !may_edit {
        return crate::room::list::read_only(ui, style, has_words);
    } else if editor.map.has_source() {
        return editor.git.show(ui, style, has_words);
    } else if game.room().holder().is_some() {
        return;
    }
    let response = {
        let mut node = ui.node(Role::Button, style, Sense::CLICK);
        let (response, theme) = (node.response(), node.theme());
        let (ink, hover) = (theme.warning, theme.hover);
        let fill = if response.hovered() {
            hover
        } else {
            Color::TRANSPARENT
        };
        node.plate(Plate::new(fill));
        node.set_label(file::SOURCELESS);
        node.icon_with(icons::LOCK, 13.0, ink);
        if has_words {
            let words = Label::new("no one holds the source").color(ink);
            node.add(words.style(Style::new()));
        }
        response
    };
    let why = "No one holds this map's source, so it cannot be saved. Click to save a copy.";
    if response.tooltip(ui, why).clicked() {
        file::SAVE_COPY.invoke(editor, game);
    }
}

/// Returns the least width that it needs.
pub(super) fn show(ui: &mut Ui, editor: &Editor, game: &Game) -> f32 {
    let style = Style::row().grow(1.0).gap(6.0).padding((4.0, 0.0));
    ui.container(style.min_width(0.0).clip(), |ui| {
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
