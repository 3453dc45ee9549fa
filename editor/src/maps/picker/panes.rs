//! The picker's maps: as tiles.

use dh_engine::Game;
use halcyon::{
    Align, Chord, Grid, Justify, Key, Label, Painter, Role, Sense, Style, Ui, Vec2, icons,
};

use super::listing::Category;
use super::{Picker, Reading};
use crate::barcode_label::BarcodeLabel;
use crate::maps::shelf::Shelves;
use crate::maps::tiles;

impl Picker {
    /// Whether a map was double-clicked, or had the cursor when Enter was pressed.
    pub(super) fn pane(&mut self, ui: &mut Ui, game: &mut Game, shelves: &mut Shelves) -> bool {
        let mut starred = self.selected_index();
        starred = starred.filter(|_| self.has_keys && ui.take_key(Chord::ctrl(Key::D)));
        let opens = if self.listing.lines.is_empty() {
            self.pane = None;
            self.nothing(ui);
            false
        } else {
            self.grid(ui, game, shelves, &mut starred)
        };
        if let Some(index) = starred {
            shelves.toggle_favourite(&mut game.preferences, &self.listing.maps[index].source);
            self.sift(shelves);
            ui.request_frame();
        }
        opens
    }

    fn nothing(&self, ui: &mut Ui) {
        let words = match self.category {
            _ if !matches!(self.reading, Reading::Done) => "Looking for maps…",
            _ if !self.search.trim().is_empty() => "No map here matches the search.",
            Category::Favourites => "Click a map's star, or press Ctrl+D, to keep it here.",
            Category::Recent => "The maps that you edit are listed here.",
            _ => "There are no maps here yet. New Map… makes one.",
        };
        let centred = Style::column().grow(1.0).align(Align::Center);
        ui.container(centred.justify(Justify::Center), |ui| {
            ui.add(Label::new(words).dim());
        });
    }

    fn grid(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        shelves: &Shelves,
        starred: &mut Option<usize>,
    ) -> bool {
        let (listing, thumbnails) = (&self.listing, &self.thumbnails);
        let grid = Grid::new("Maps", listing.lines.len(), &mut self.selection);
        let grid = grid.tile_size(tiles::SIZE).scroll_to(self.reveal.take());
        let response = grid.show(ui, |tile, line| {
            let Some(index) = listing.map_on(line) else {
                return;
            };
            let (map, response) = (&listing.maps[index].source, tile.response());
            let is_favourite = shelves.favourites().iter().any(|it| it.is(map));
            tiles::plate(tile, (thumbnails, game), Some(map), |ui| {
                let is_shown = is_favourite || response.contains_pointer();
                if is_shown && star(ui, is_favourite) {
                    *starred = Some(index);
                }
            });
            tiles::caption(tile, |ui| {
                ui.add(BarcodeLabel::new(&map.barcode));
            });
            match map.file.as_ref().or(map.pallet.as_ref()) {
                Some(file) => response.tooltip(tile, format_args!("{}", file.display())),
                None => response.tooltip(tile, "Built into the program"),
            };
        });
        if response.changed() {
            ui.request_frame();
        }
        self.pane = Some(response.id);
        response.activated.is_some()
    }
}

/// Whether it was clicked.
fn star(ui: &mut Ui, is_lit: bool) -> bool {
    let style = Style::new().size(Vec2::splat(22.0));
    let mut node = ui.node(Role::Button, style, Sense::CLICK);
    let response = node.response();
    node.set_label(if is_lit { "Unfavourite" } else { "Favourite" });
    node.paint((is_lit, response.hovered()), paint_star);
    response.clicked()
}

fn paint_star(painter: &mut Painter, &(is_lit, hovered): &(bool, bool)) {
    let (theme, rect) = (painter.theme(), painter.rect());
    let (ground, ink) = match (is_lit, hovered) {
        (true, true) => (theme.accent_hover, theme.on_accent),
        (true, false) => (theme.accent, theme.on_accent),
        (false, true) => (theme.control_hover, theme.bright),
        (false, false) => (theme.control, theme.ink),
    };
    painter.fill(rect, rect.width() / 2.0, ground);
    let star = if is_lit {
        icons::STAR.filled()
    } else {
        icons::STAR
    };
    painter.icon(star, rect.center(), 14.0, ink);
}
