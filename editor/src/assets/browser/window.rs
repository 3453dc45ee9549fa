//! The Assets window: the pane, over the selection's barcode and the scale slider.

use dh_engine::{Game, Notice};
use halcyon::{Edges, IconButton, Plate, Rect, Slider, Style, Ui, icons};

use super::TILE_SIZE;
use super::acts::{is_writable, new_rows};
use super::pane::{Ground, Pane};
use crate::assets::listing::{self, leaf_of, place};
use crate::assets::{Kind, files};
use crate::barcode_label::BarcodeLabel;
use crate::editor::Editor;

/// The widths of a picture that the slider stops at. The first is the list.
const LADDER: [f32; 7] = [16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0];

fn rung(game: &Game) -> usize {
    let size = game.preferences.number(&TILE_SIZE);
    let passed = LADDER
        .windows(2)
        .filter(|two| size >= two[0].midpoint(two[1]));
    passed.count()
}

/// What a pane over the editor's own listing reads.
pub(super) fn ground<'a>(editor: &'a Editor, game: &'a Game, width: f32) -> Ground<'a> {
    Ground {
        editor,
        game,
        listing: &editor.assets.listing,
        tile: Some(LADDER[rung(game)]).filter(|side| *side > LADDER[0]),
        width,
    }
}

pub(super) fn show(ui: &mut Ui, area: Rect, editor: &mut Editor, game: &mut Game) {
    // Its rows are lent the whole editor, so the pane steps out of it meanwhile.
    let mut pane = (editor.assets.browser.pane.take()).unwrap_or_else(|| Pane::new(&[]));
    let mut size = None;
    let act = ui.container(Style::column().at(area), |ui| {
        pane.show(ui, ground(editor, game, area.width()), |ui, pane| {
            footer(ui, pane, |ui| size = slider(ui, game));
        })
    });
    editor.assets.browser.pane = Some(pane);
    size.inspect(|&size| game.preferences.set(&TILE_SIZE, size));
    act.into_iter().for_each(|act| act.perform(editor, game));
}

/// The selection's barcode, and then `tools`.
pub(super) fn footer(ui: &mut Ui, pane: &Pane, tools: impl FnOnce(&mut Ui)) {
    let line = Plate::new(ui.theme().line);
    ui.panel(Style::new().height(1.0), line, |_| {});
    let style = Style::row().padding(Edges::new(8.0, 3.0, 10.0, 3.0));
    ui.container(style.gap(8.0), |ui| {
        ui.container(Style::row().grow(1.0).min_width(0.0), |ui| {
            if !pane.several.is_empty() {
                ui.label(format_args!("{} selected", pane.several.len()));
                return;
            }
            let Some(selected) = &pane.selected else {
                let faint = ui.theme().faint;
                let nothing = BarcodeLabel::parts("", "Nothing selected");
                ui.add(nothing.inks(faint, faint));
                return;
            };
            let (whole, leaf) = (selected.as_str(), leaf_of(selected.as_str()));
            let has_extension = !pane.holds_folder && Kind::of(selected) != Kind::Other;
            let name = if has_extension { selected.name() } else { leaf };
            let prefix = whole.strip_suffix(leaf).unwrap_or_default();
            ui.add(BarcodeLabel::parts(prefix, name));
        });
        tools(ui);
    });
}

/// The size that it was moved to.
pub(super) fn slider(ui: &mut Ui, game: &Game) -> Option<f32> {
    let last = (LADDER.len() - 1) as f64;
    let slider = Slider::new("Thumbnail size", rung(game) as f64, 0.0..=last).step(1.0);
    let slider = ui.add(slider.without_readout().style(Style::new().width(100.0)));
    let rung = slider.changed()?;
    ui.request_frame();
    LADDER.get(rung.round() as usize).copied()
}

/// New and Refresh, at the end of the window's strip of tabs.
pub(crate) fn strip_tools(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let (listing, pane) = (&editor.assets.listing, &editor.assets.browser.pane);
    let folder = pane.as_ref().map_or(":", Pane::folder);
    let (label, can_write) = match is_writable(listing, folder) {
        true => ("New Asset", true),
        false => (
            "New Asset: go into a pallet that has its source here",
            false,
        ),
    };
    let can_write = can_write && game.authority().may_edit().is_ok();
    let new = ui.add(IconButton::new(icons::PLUS, label).enabled(can_write));
    let act = new.menu(ui, |ui| new_rows(ui, folder)).flatten();
    if (ui.icon_button(icons::ARROW_CLOCKWISE, "Refresh Assets")).clicked() {
        listing.refresh();
    }
    act.into_iter().for_each(|act| act.perform(editor, game));
}

/// Imports files from the desktop: into the folder under the pointer, or the one that the window
/// stands in, or else the open map's pallet.
pub(super) fn take_dropped_files(ui: &Ui, editor: &mut Editor, game: &mut Game) {
    let paths: Vec<_> = ui.input().dropped_files().map(Into::into).collect();
    if paths.is_empty() {
        return;
    }
    let pane = editor.assets.browser.pane.as_mut();
    let folder = pane.map(|pane| pane.pointed.take().unwrap_or_else(|| place(pane.folder())));
    let own = dh_content::Barcode::new(editor.map.source.barcode.pallet(), "");
    let folder = (folder.filter(|it| !listing::is_workspace(it))).unwrap_or(own);
    if listing::file_of(editor, &folder).is_some() {
        files::import(editor, paths, folder);
    } else {
        let id = folder.pallet();
        let message = format!("{id} has no source here, so nothing can be imported into it");
        game.notify(Notice::Refusal, message);
    }
}
