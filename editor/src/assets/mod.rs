//! The workspace's assets: the browser, their pictures, and what is done with them.

pub(crate) mod browser;
pub(crate) mod carried;
pub(crate) mod drops;
pub(crate) mod files;
mod kind;
pub(crate) mod listing;
pub(crate) mod pictures;
pub(crate) mod preview;
pub(crate) mod reload;
pub(crate) mod showing;
pub(crate) mod thumbnails;

use std::cell::RefCell;

use dh_content::{Barcode, Renaming};
use dh_engine::Game;
use dh_world::Scene;
use halcyon::Ui;

pub(crate) use self::kind::Kind;
use crate::editor::Editor;
use crate::features::{Feature, Phase};

pub(crate) const FEATURE: Feature = Feature {
    frame: &[
        (Phase::Begin, |_, editor, _| editor.assets.begin_frame()),
        (Phase::Assets, frame),
    ],
    is_busy: |editor| editor.assets.is_showing_busy(editor.is_open()),
    ..Feature::EMPTY
};

/// What one window asks of another about an asset.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wish {
    /// Shows a material in the Inspector.
    Inspect(Barcode),
    /// Raises the browser, with the asset selected where it lives.
    Reveal(Barcode),
    /// Opens a texture in a picture window.
    View(Barcode),
    /// Opens a material in a preview window.
    Preview(Barcode),
    /// Opens a sea state in a window.
    Sea(Barcode),
    /// Opens a map or a prefab in a tab.
    Tab(Barcode),
}

#[derive(Default)]
pub(crate) struct Assets {
    pub listing: listing::Listing,
    pub browser: browser::Browser,
    pub files: files::Files,
    pub thumbnails: thumbnails::Thumbnails,
    previews: preview::Previews,
    pictures: pictures::Pictures,
    pub seas: crate::water::seas::Windows,
    showing: showing::Showing,
    wishes: RefCell<Vec<Wish>>,
    pub drops: drops::Drops,
}

impl Assets {
    /// It is granted at the end of this frame.
    pub(crate) fn wish(&self, wish: Wish) {
        self.wishes.borrow_mut().push(wish);
    }

    /// The preview and picture windows go on showing what was renamed.
    fn follow_rename(&mut self, renaming: &Renaming) {
        self.previews.rename(renaming);
        self.pictures.rename(renaming);
        self.seas.rename(renaming);
    }
}

/// Whether an asset lies inside a model of which the map has an instance.
pub(crate) fn is_in_a_placed_model(scene: &Scene, asset: &Barcode) -> bool {
    asset.path().rsplit_once('#').is_some_and(|(file, _)| {
        let model = Barcode::new(asset.pallet(), file);
        scene.objects().any(|(_, it)| it.placed() == Some(&model))
    })
}

/// Runs once in each frame, whether or not the editor is open.
pub(crate) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    browser::frame(ui, editor, game);
    drops::frame(ui, editor, game);
    for wish in editor.assets.wishes.take() {
        ui.request_frame();
        match wish {
            Wish::Inspect(material) => crate::inspector::Inspector::inspect(editor, material),
            Wish::Reveal(barcode) => browser::reveal(editor, &barcode),
            Wish::View(texture) => editor.assets.pictures.open(&texture, game),
            Wish::Preview(material) => editor.assets.previews.open(&material, game),
            Wish::Sea(sea) => editor.assets.seas.open(&sea),
            Wish::Tab(file) => {
                if let Err(why) = crate::tabs::open_named(editor, file.as_str()) {
                    game.notify(dh_engine::Notice::Refusal, why);
                }
            }
        }
    }
    showing::end_frame(ui, editor, game);
}
