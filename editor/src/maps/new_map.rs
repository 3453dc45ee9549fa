//! The box that asks for a new map's name and template.

use std::path::{MAIN_SEPARATOR, PathBuf};

use dh_compiler::{Listed, Template};
use dh_engine::Game;
use halcyon::{Align, Button, Grid, ItemSelection, Label, Modal, Style, TextField, Ui};

use super::{Destination, tiles};
use crate::assets::thumbnails::Thumbnails;
use crate::barcode_label::BarcodeLabel;
use crate::dialog::{buttons, is_escaped};
use crate::open_map::OpenMap;

const TEMPLATES: [(&str, Template); 2] = [("Flat map", Template::Flat), ("Empty", Template::Empty)];
/// The pallet in the user's workspace that takes the map when no other can.
const OWN_PALLET: &str = "my-maps";
const LONGEST_NAME: usize = 64;

pub(super) struct NewMapBox {
    pallet: PathBuf,
    folder: PathBuf,
    name: String,
    objection: Option<&'static str>,
    template: ItemSelection,
    /// The map whose picture the first template wears.
    flat_map: Listed,
    thumbnails: Thumbnails,
    is_shown: bool,
}

impl NewMapBox {
    /// The map goes into the chosen pallet, or else beside the open map.
    pub(super) fn new(map: &OpenMap, chosen: Option<PathBuf>, thumbnails: &Thumbnails) -> Self {
        let open =
            (map.source.pallet.clone()).filter(|_| map.has_source() && !map.is_in_checkout());
        let own = || map.workspace.default_workspace().join(OWN_PALLET);
        let pallet = chosen.or(open).unwrap_or_else(own);
        let mut new = Self {
            folder: pallet.join("maps"),
            pallet,
            name: "new-map".to_owned(),
            objection: None,
            template: ItemSelection::single(),
            flat_map: map.workspace.flat_map(),
            thumbnails: thumbnails.clone(),
            is_shown: false,
        };
        new.template.select(0);
        let mut number = 1;
        while new.is_taken() {
            number += 1;
            new.name = format!("new-map-{number}");
        }
        new
    }

    /// Hears that another box is shown in its place.
    pub(super) fn rest(&mut self) {
        self.is_shown = false;
    }

    /// Once it is answered: the map to make, unless it was canceled.
    pub(super) fn show(&mut self, ui: &mut Ui, game: &Game) -> Option<Option<Destination>> {
        let modal = Modal::new("New Map").width(420.0).show(ui, |ui| {
            if is_escaped(ui) {
                return (false, true);
            }
            let submitted = ui.container(Style::column().gap(4.0), |ui| self.naming(ui));
            let activated = self.templates(ui, game);
            buttons(ui, |ui| {
                let create = Button::new("Create").primary();
                let create = ui.add(create.enabled(self.objection.is_none())).clicked();
                let canceled = ui.button("Cancel").clicked();
                (create || submitted || activated, canceled)
            })
        });
        let (creates, canceled) = modal.inner;
        if canceled {
            return Some(None);
        }
        ((creates || modal.accepted) && self.objection.is_none()).then(|| {
            Some(Destination::New {
                pallet: self.pallet.clone(),
                name: self.name.clone(),
                template: TEMPLATES[self.template.iter().next().unwrap_or(0)].1,
            })
        })
    }

    /// Whether Enter was pressed in the field.
    fn naming(&mut self, ui: &mut Ui) -> bool {
        let is_new = !std::mem::replace(&mut self.is_shown, true);
        let field = TextField::bound(&mut self.name).label("Map name");
        let response = ui.add(field.select_all_on_focus().keep_focus().focus(is_new));
        let (changed, submitted) = (response.changed().is_some(), response.submitted().is_some());
        if changed {
            self.objection = self.judge();
        }
        // One line holds the path or the objection, so that nothing shifts while typing.
        ui.container(Style::row().height(18.0), |ui| match self.objection {
            Some(objection) => {
                let ink = ui.theme().danger;
                ui.add(Label::new(objection).color(ink))
            }
            None => ui.add(BarcodeLabel::parts(
                format_args!("{}{MAIN_SEPARATOR}", self.folder.display()),
                format_args!("{}.dh-map", self.name),
            )),
        });
        submitted
    }

    /// Whether one was double-clicked.
    fn templates(&mut self, ui: &mut Ui, game: &Game) -> bool {
        let size = tiles::SIZE * glam::vec2(2.0, 1.0) + glam::vec2(20.0, 12.0);
        let grid = Grid::new("Templates", TEMPLATES.len(), &mut self.template);
        let style = Style::column().size(size).align_self(Align::Center);
        let grid = grid.tile_size(tiles::SIZE).style(style);
        let response = grid.show(ui, |tile, index| {
            let (name, template) = TEMPLATES[index];
            let map = (template == Template::Flat).then_some(&self.flat_map.source);
            tiles::plate(tile, (&self.thumbnails, game), map, |_| ());
            tile.caption(name);
        });
        if self.template.is_empty() {
            self.template.select(0);
        }
        response.activated.is_some()
    }

    fn is_taken(&self) -> bool {
        let file = self.folder.join(format!("{}.dh-map", self.name));
        file.symlink_metadata().is_ok()
    }

    fn judge(&self) -> Option<&'static str> {
        let is_plain = |letter: u8| letter.is_ascii_lowercase() || letter.is_ascii_digit();
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(is_plain);
        if self.name.trim().is_empty() {
            Some("Give the map a name.")
        } else if !self.name.split('-').all(is_word) {
            Some("Use lowercase words joined by dashes, like old-town-2.")
        } else if self.name.len() > LONGEST_NAME {
            Some("A name has at most 64 letters.")
        } else if self.is_taken() {
            Some("This folder has a map of that name already.")
        } else {
            None
        }
    }
}
