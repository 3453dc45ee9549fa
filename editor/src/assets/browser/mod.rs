//! The asset browser: one pane, which the Assets window, the pick window and the map picker mount.

mod acts;
mod contents;
mod header;
pub(crate) mod look;
mod marking;
mod pane;
mod pick;
mod rows;
mod tree;
mod window;

use std::sync::Arc;

use dh_content::Barcode;
use dh_engine::{Arguments, Game, Outcome, Preference, Verb, preferences, reply};
use halcyon::{Ui, vec2};

pub(crate) use self::acts::Act;
pub(crate) use self::header::crumb;
pub(crate) use self::pane::{Ground, Pane};
pub(crate) use self::pick::{pick, picked};
pub(crate) use self::window::strip_tools;
use super::Wish;
use super::listing::{self, Entry, Folder};
use crate::actions::Action;
use crate::editor::Editor;
use crate::features::Feature;
use crate::panels::Window;

preferences! {
    const PREFERENCES;
    /// Whether the Assets window is open.
    OPEN: bool = Preference::switch("client.editor.browserOpen", true);
    /// The width of the asset browser's tree. Dragging its seam sets it.
    TREE_WIDTH: f32 = Preference::number("client.editor.browserTreeWidth", 180.0, 40.0, 4000.0);
    /// The narrowest that the asset browser's tree may be.
    TREE_NARROWEST: f32 = Preference::number("client.editor.browserTreeMinWidth", 120.0, 40.0, 1000.0);
    /// The largest share of the asset browser that its tree may take.
    TREE_MOST: f32 = Preference::number("client.editor.browserTreeMaxFraction", 0.5, 0.15, 0.9);
    /// The width of an asset's thumbnail, snapped to 16, 24, 32, 48, 64, 96 or 128. At 16 the browser shows a list.
    TILE_SIZE: f32 = Preference::number("client.editor.browserTileSize", 16.0, 16.0, 128.0);
}

pub(crate) const NAME: &str = "assets";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES, listing::PREFERENCES],
    actions: &[&TOGGLE, &SELECT_MAP],
    transients: &[pick::WINDOW],
    verbs: &[
        Verb {
            name: "assets.reveal",
            usage: "BARCODE",
            help: "Raises the Assets window, with an asset or a folder selected where it lives.",
            run: reveal_named,
        },
        Verb {
            name: "assets.refresh",
            usage: "",
            help: "Reads the folders that the asset browser knows again, ahead of its watcher.",
            run: |editor, _, _| {
                editor.assets.listing.refresh();
                Ok(None)
            },
        },
        Verb {
            name: "assets.reads",
            usage: "",
            help: "Prints how many times the asset browser has read a folder from the disk.",
            run: |editor, _, _| reply(&editor.assets.listing.reads()),
        },
    ],
    windows: &[Window {
        name: NAME,
        title: "Assets",
        floor: vec2(320.0, 90.0),
        open: Some(&OPEN),
        show: window::show,
    }],
    is_busy: |editor| editor.is_open() && is_busy(editor),
    ..Feature::EMPTY
};

pub(crate) const TOGGLE: Action = Action {
    verb: "editor.assets",
    label: "Assets",
    help: "Raises the Assets window, or puts it away.",
    checked: Some(is_up),
    run: |editor, game| match is_up(editor, game) {
        true => {
            editor.to_raise = None;
            game.preferences.set(&OPEN, false);
        }
        false => editor.to_raise = Some(NAME),
    },
    ..Action::PLAIN
};

pub(crate) const SELECT_MAP: Action = Action {
    verb: "editor.selectInAssets",
    label: "Select in Assets",
    help: "Shows the map's own file in the Assets window.",
    run: |editor, _| (editor.assets).wish(Wish::Reveal(editor.map.source.barcode.clone())),
    ..Action::PLAIN
};

#[derive(Default)]
pub(crate) struct Browser {
    /// The Assets window's, once that has been shown.
    pane: Option<Pane>,
    picking: pick::Picking,
    /// Whether F2 would rename an asset, as the last frame ended.
    pub renames_on_f2: bool,
}

/// The folder that is selected in the Assets window, once it has been read.
pub(crate) fn folder_in_hand(editor: &Editor) -> Option<(Entry, Arc<Folder>)> {
    let (listing, pane) = (&editor.assets.listing, editor.assets.browser.pane.as_ref()?);
    let barcode = pane
        .selected
        .as_ref()
        .filter(|_| pane.holds_folder)?
        .as_str();
    let (_, entry) = listing.entry_of_folder(barcode)?;
    Some((entry.clone(), listing.folder(barcode)?.clone()))
}

/// Whether it is open, and not behind another tab.
fn is_up(editor: &Editor, game: &Game) -> bool {
    let in_front = (editor.layout.as_ref()).is_none_or(|it| it.dock.body_rect(NAME).is_some());
    editor.to_raise == Some(NAME) || (game.preferences.on(&OPEN) && in_front)
}

fn reveal_named(editor: &mut Editor, _: &mut Game, arguments: &mut Arguments) -> Outcome {
    let barcode = Barcode::parse(arguments.word()?, editor.map.source.barcode.pallet())?;
    reveal(editor, &barcode);
    Ok(None)
}

pub(super) fn reveal(editor: &mut Editor, barcode: &Barcode) {
    let pane = (editor.assets.browser.pane).get_or_insert_with(|| Pane::new(&[]));
    pane.reveal(barcode);
    // It may have been written a moment ago, within the watcher's quiet window.
    editor.assets.listing.refresh_above(barcode);
    editor.to_raise = Some(NAME);
}

pub(crate) fn is_busy(editor: &Editor) -> bool {
    let browser = &editor.assets.browser;
    editor.assets.listing.is_busy()
        || editor.to_raise == Some(NAME)
        || browser.pane.as_ref().is_some_and(Pane::is_busy)
        || browser.picking.is_busy()
}

/// Takes in what has been read.
pub(super) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let browser = &mut editor.assets.browser;
    browser.renames_on_f2 = (browser.pane.as_mut()).is_some_and(|pane| {
        pane.collect(ui);
        std::mem::take(&mut pane.renames_on_f2)
    });
    if game.is_editing() {
        editor.assets.browser.picking.follow(ui);
        window::take_dropped_files(ui, editor, game);
        editor.assets.listing.update(ui, game, &editor.map);
    }
}
