//! The listing, as rows or as tiles. Both answer the same gestures.

use halcyon::{
    Align, Edges, Grid, Key, Label, List, Modifiers, Response, Role, Row, Sense, Style, TextField,
    Tile, Ui, Vec2, icons, vec2,
};

use super::acts::Act;
use super::look;
use super::pane::{Ground, Pane};
use super::rows::MOST_MATCHES;
use crate::assets::listing::{Entry, What, is_workspace, parent_of, place};
use crate::assets::{Kind, thumbnails};

/// What a tile adds to its picture: the margins, and the caption's line.
const TILE_MARGIN: Vec2 = vec2(24.0, 28.0);
/// A narrower tile would show too little of a name.
const NARROWEST_TILE: f32 = 72.0;

/// What the user did to the entries in one frame.
#[derive(Default)]
struct Gestures {
    /// A row, and the keys that were held.
    picks: Option<(usize, Modifiers)>,
    opens: Option<usize>,
    /// Whether the secondary button was clicked on one of them.
    wants_plate: bool,
}

impl Pane {
    pub(super) fn show_listing(&mut self, ui: &mut Ui, ground: Ground) {
        let is_listed = self.rows.folder().is_some();
        let scroll_to = (self.scrolls && is_listed).then(|| self.current.unwrap_or(0));
        // What was revealed may be listed only once its folder has been read again.
        let is_awaited = self.current.is_none() && self.selected.is_some();
        self.scrolls &= !is_listed || (is_awaited && ground.listing.is_busy());
        self.notice(ui, ground);
        let mut gestures = Gestures::default();
        let view = match ground.tile {
            None => self.list(ui, ground, scroll_to, &mut gestures),
            Some(side) => self.grid(ui, ground, (side, scroll_to), &mut gestures),
        };
        self.views[0] = Some(view.id);
        if std::mem::take(&mut self.takes_keys) {
            ui.focus(view.id);
            ui.request_frame();
        }
        if view.clicked() || (view.context_clicked() && !gestures.wants_plate) {
            self.select(None);
        }
        if let Some((row, keys)) = gestures.picks {
            self.pick(row, keys);
        }
        if let Some(entry) = gestures.opens.and_then(|row| self.rows.get(row)).cloned() {
            self.open(&entry);
        }
        if view.has_focus() {
            self.keys(ui, ground);
            if ground.tile.is_none() {
                self.widening_keys(ui);
            }
        }
        let row = self.current.and_then(|row| self.rows.get(row)).cloned();
        self.show_plate(ui, ground, &view, row);
    }

    pub(super) fn open(&mut self, entry: &Entry) {
        self.select(self.rows.row_of(&entry.barcode));
        let is_wanted = |kind| self.query.only.contains(&kind);
        match entry.what {
            _ if entry.fault.is_some() && entry.what != What::Pallet => {}
            What::Pallet | What::Folder => self.enter(entry.barcode.clone(), false),
            What::Asset(Kind::Model) if !is_wanted(Kind::Model) => {
                self.enter(entry.barcode.clone(), true);
            }
            What::Asset(_) => self.act = Some(Act::Open(entry.barcode.clone())),
            What::Mesh => {}
        }
    }

    fn keys(&mut self, ui: &mut Ui, ground: Ground) {
        let at = self.query.at.clone();
        let entry = self.current.and_then(|row| self.rows.get(row));
        let entry = entry.filter(|entry| self.may_change(ground, entry));
        self.renames_on_f2 = entry.is_some();
        if let Some(entry) = entry.filter(|_| ui.take_key(Key::F2)).cloned() {
            self.begin_renaming(&entry);
            ui.request_frame();
        } else if ui.take_key(Key::Backspace) && !is_workspace(&at) {
            self.enter(place(parent_of(at.as_str()).unwrap_or(":")), false);
            self.selected = Some(at);
        } else if !self.query.search.is_empty() && ui.take_key(Key::Escape) {
            match self.selected.clone() {
                Some(selected) => self.reveal(&selected),
                None => self.enter(at, self.query.is_model),
            }
            ui.request_frame();
        }
    }

    /// Says why there are no rows, or not all of them.
    fn notice(&self, ui: &mut Ui, ground: Ground) {
        let folder = self.rows.folder();
        if let Some(fault) = folder.and_then(|it| it.fault.as_ref()) {
            ground.listing.report(fault);
            let line = fault.lines().next().unwrap_or_default();
            let row = Row::new(line).icon(icons::WARNING);
            let row = ui.add(row.icon_color(ui.theme().danger).role(Role::Status));
            row.tooltip(ui, &**fault);
            return;
        }
        let words = std::fmt::from_fn(|out| match (folder, self.query.text()) {
            _ if self.rows.is_cut => write!(out, "The first {MOST_MATCHES} matches"),
            (None, "") => out.write_str("Reading…"),
            (None, _) => out.write_str("Searching…"),
            (_, "") if self.query.chip.is_some() || self.is_picking() => {
                out.write_str("Nothing of that kind is in this folder")
            }
            (_, "") => out.write_str("This folder is empty"),
            (_, text) => write!(out, "No name has \"{text}\" in it"),
        });
        // A folder is read within a frame or two, and words that flashed would be noise.
        let is_brief = folder.is_none() && !self.rows.is_busy();
        if self.rows.is_cut || (self.rows.len() == 0 && !is_brief) {
            let style = Style::new().margin(Edges::new(8.0, 2.0, 8.0, 2.0));
            ui.add(Label::new(format_args!("{words}")).dim().style(style));
        }
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        ground: Ground,
        scroll_to: Option<usize>,
        gestures: &mut Gestures,
    ) -> Response {
        let list = List::new("Asset list", self.rows.len()).current(self.current);
        let list = list.scroll_to(scroll_to).show(ui, |ui, index| {
            let Some(entry) = self.rows.get(index).cloned() else {
                return;
            };
            let (icon, ink) = look::row_badge(&entry, false, ground.listing, ui.theme());
            let mark = look::mark(&entry, ground.listing, ui.theme());
            let is_elsewhere = !self.query.text().is_empty() || is_workspace(&self.query.at);
            let detail = std::fmt::from_fn(|out| {
                if is_elsewhere && entry.what != What::Pallet {
                    out.write_str(parent_of(entry.barcode.as_str()).unwrap_or_default())?;
                }
                (entry.size).map_or(Ok(()), |size| write!(out, "    {}", look::size(size)))
            });
            let row = Row::new(&*entry.name).icon(icon).icon_color(ink);
            let row =
                (row.marks(mark.as_slice()).draggable()).selected(self.marked.contains(index));
            let row = ui.add(row.detail(format_args!("{detail}")));
            let keys = ui.input().modifiers();
            if row.double_clicked() && keys == Modifiers::NONE {
                gestures.opens = Some(index);
            } else if row.clicked() {
                gestures.picks = Some((index, keys));
            } else if row.context_clicked() && !self.marked.contains(index) {
                gestures.picks = Some((index, Modifiers::NONE));
            }
            self.answer(ui, ground, &row, &entry, gestures);
            let margin = Edges::new(row.text_inset - 5.0, 0.0, 2.0, 0.0);
            self.rename(ui, &entry, Style::new().margin(margin).cover());
        });
        gestures.picks = gestures
            .picks
            .or(list.moved_to.map(|row| (row, Modifiers::NONE)));
        gestures.opens = gestures.opens.or(list.activated);
        list.response
    }

    fn grid(
        &mut self,
        ui: &mut Ui,
        ground: Ground,
        (side, scroll_to): (f32, Option<usize>),
        gestures: &mut Gestures,
    ) -> Response {
        let mut selection = std::mem::take(&mut self.marked);
        let size = (Vec2::splat(side) + TILE_MARGIN).max(vec2(NARROWEST_TILE, 0.0));
        let grid = Grid::new("Asset tiles", self.rows.len(), &mut selection);
        let grid = grid.tile_size(size).scroll_to(scroll_to);
        let grid = grid.show(ui, |tile, index| {
            let Some(entry) = self.rows.get(index).cloned() else {
                return;
            };
            tile.caption(&*entry.name);
            picture(tile, ground, &entry, side);
            let response = tile.response();
            self.answer(tile, ground, &response, &entry, gestures);
            let style = Style::new().width(size.x).pin(Vec2::Y, Vec2::ZERO);
            self.rename(tile, &entry, style);
        });
        (gestures.opens, self.marked) = (grid.activated, selection);
        if grid.changed() {
            self.read_marks();
        }
        grid.response
    }

    /// What a row and a tile have in common.
    fn answer(
        &mut self,
        ui: &mut Ui,
        ground: Ground,
        handle: &Response,
        entry: &Entry,
        gestures: &mut Gestures,
    ) {
        gestures.wants_plate |= handle.context_clicked();
        let words = look::tooltip(entry, ground.listing, ui.theme());
        handle.tooltip(ui, format_args!("{words}"));
        self.lift(ui, ground, handle, entry);
        if entry.is_folder() && entry.fault.is_none() {
            self.take_drops(ui, ground, handle, entry.barcode.as_str());
        }
    }

    fn rename(&mut self, ui: &mut Ui, entry: &Entry, style: Style) {
        let Some((_, has_begun)) = self.renaming.as_mut().filter(|it| it.0 == entry.barcode) else {
            return;
        };
        let field = TextField::new(&entry.name).label("Rename asset");
        let field = field.style(style).select_all_on_focus();
        let field = ui.add(field.focus(!std::mem::replace(has_begun, true)));
        if let Some(name) = field.committed().map(str::trim) {
            self.act = Act::renaming(entry, name);
        }
        self.takes_keys |= field.cancelled() || field.submitted().is_some();
        if field.ended() || field.cancelled() {
            self.renaming = None;
            ui.request_frame();
        }
    }
}

fn picture(tile: &mut Tile, ground: Ground, entry: &Entry, side: f32) {
    if entry.kind().is_some_and(|it| it != Kind::Other) && entry.fault.is_none() {
        let world = (ground.editor, ground.game);
        thumbnails::picture(tile, world, &entry.barcode, side, Sense::NONE);
        return;
    }
    let (icon, ink) = look::row_badge(entry, false, ground.listing, tile.theme());
    tile.glyph(icon, ink);
    if let Some((icon, ink, words)) = look::marker(entry, ground.listing, tile.theme()) {
        let style = Style::row()
            .align(Align::Center)
            .pin(Vec2::X, vec2(-4.0, 4.0));
        let mut corner = tile.node(Role::Group, style, Sense::NONE);
        corner.set_label(words);
        corner.icon_with(icon, 12.0, ink);
    }
}
