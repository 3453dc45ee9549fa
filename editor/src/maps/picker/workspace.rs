//! The picker's Workspace: the asset browser's own pane, narrowed to maps.

use std::path::PathBuf;

use dh_content::Barcode;
use dh_engine::Game;
use halcyon::Ui;

use crate::assets::Kind;
use crate::assets::browser::{Act, Ground, Pane};
use crate::assets::listing::Listing;
use crate::editor::Editor;
use crate::maps::Destination;

pub(super) struct Workspace {
    /// It looks further than the editor's own, since a map can be opened from anywhere.
    listing: Listing,
    pane: Pane,
    is_shown: bool,
}

impl Workspace {
    pub(super) fn new(places: Vec<PathBuf>) -> Self {
        Self {
            listing: Listing::with_places(places),
            pane: Pane::new(&[Kind::Map]),
            is_shown: false,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_shown && (self.listing.is_busy() || self.pane.is_busy())
    }

    pub(super) fn selected(&self) -> Option<&Barcode> {
        self.pane.file()
    }

    pub(super) fn destination(&self) -> Option<Destination> {
        self.listing.destination(self.selected()?)
    }

    /// The source pallet that it stands in.
    pub(super) fn pallet_folder(&self) -> Option<PathBuf> {
        let (id, _) = self.pane.folder().split_once(':')?;
        self.listing.pallet(id)?.file("")
    }

    /// Whether the selected map is to be opened.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        editor: &Editor,
        game: &mut Game,
        width: f32,
        seeks: bool,
    ) -> bool {
        self.is_shown = true;
        if seeks {
            self.pane.focus_search();
        }
        self.listing.update(ui, game, &editor.map);
        self.pane.collect(ui);
        let ground = Ground {
            editor,
            game,
            listing: &self.listing,
            tile: None,
            width,
        };
        let act = self.pane.show(ui, ground, |_, _| {});
        matches!(act.and_then(|act| act.settle(game)), Some(Act::Open(_)))
    }
}
