//! The map picker: a rail of categories, a search box, and the maps as tiles or in the browser's pane.

mod listing;
mod panes;
mod workspace;

use std::path::PathBuf;

use dh_compiler::Listed;
use dh_engine::Game;
use halcyon::{
    Align, Button, Chord, Id, ItemSelection, Key, NavigationRail, Role, ScrollArea, Sense, Style,
    TextField, Ui, icons, vec2,
};

use super::Destination;
use super::shelf::Shelves;
use crate::assets::thumbnails::Thumbnails;
use crate::barcode_label::BarcodeLabel;
use crate::building::Task;
use crate::dialog::is_escaped;
use crate::editor::Editor;
use crate::open_map::OpenMap;
use crate::transient::Ticket;
use listing::{Category, Listing};
use workspace::Workspace;

const WIDTH: f32 = 906.0;
const HEIGHT: f32 = 552.0;
/// How far above its body a press is still on the window, by its tab or its title bar.
const HEADER: f32 = 26.0;

pub(super) enum Picked {
    Map(Destination),
    Tab(Destination),
    New,
    Nothing,
}

enum Reading {
    Wanted(Vec<PathBuf>),
    Running(Task<Vec<Listed>>),
    Done,
}

pub(super) struct Picker {
    pub ticket: Ticket,
    reading: Reading,
    /// The folder whose category opens first, if it is a pallet.
    start: Option<PathBuf>,
    listing: Listing,
    workspace: Workspace,
    category: Category,
    search: String,
    /// Counts lines of the listing.
    selection: ItemSelection,
    reveal: Option<usize>,
    /// The grid or the list, which Down takes the keyboard to.
    pane: Option<Id>,
    thumbnails: Thumbnails,
    is_shown: bool,
    shown_frame: u64,
    /// Whether nothing else has been pressed since it came up or was last pressed.
    is_attended: bool,
    /// Whether this frame's keys are its own.
    has_keys: bool,
}

impl Picker {
    pub(super) fn new(editor: &Editor, start: Option<PathBuf>) -> Self {
        // Nothing watches the other workspaces that it lists.
        editor.assets.thumbnails.files_changed();
        // One that is up already stays where it was put.
        let ticket = editor.maps.picker.as_ref().map(|it| it.ticket.clone());
        let ticket = ticket.unwrap_or_else(|| Ticket::new("Open Map", vec2(WIDTH, HEIGHT)));
        ticket.raise();
        Self {
            ticket,
            shown_frame: 0,
            is_attended: true,
            has_keys: false,
            reading: Reading::Wanted(editor.maps.places.clone()),
            start,
            listing: Listing::default(),
            workspace: Workspace::new(Vec::new()),
            category: Category::default(),
            search: String::new(),
            selection: ItemSelection::single(),
            reveal: None,
            pane: None,
            thumbnails: editor.assets.thumbnails.clone(),
            is_shown: false,
        }
    }

    pub(super) fn on_recent(mut self) -> Self {
        self.category = Category::Recent;
        self
    }

    pub(super) fn is_busy(&self) -> bool {
        let is_browsing = self.browsed().is_some_and(Workspace::is_busy);
        self.is_shown && (is_browsing || !matches!(self.reading, Reading::Done))
    }

    /// Notices that it is folded or behind a tab, or that another box is shown in its place.
    pub(super) fn end_frame(&mut self, ui: &Ui) {
        if self.is_shown && self.shown_frame != ui.frame_number() {
            (self.is_shown, self.is_attended) = (false, false);
        }
    }

    pub(super) fn is_in_the_way(&self) -> bool {
        self.is_attended && self.ticket.floats()
    }

    fn browsed(&self) -> Option<&Workspace> {
        (self.category == Category::Workspace).then_some(&self.workspace)
    }

    /// The source pallet whose category is open.
    pub(super) fn pallet_folder(&self) -> Option<PathBuf> {
        if let Some(workspace) = self.browsed() {
            return workspace.pallet_folder();
        }
        let map = &self.selected()?.source;
        let is_chosen = matches!(self.category, Category::Pallet(_));
        (map.pallet.clone()).filter(|_| is_chosen && map.file.is_some())
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        editor: &Editor,
        shelves: &mut Shelves,
    ) -> Option<Picked> {
        let map = &editor.map;
        shelves.follow(&game.preferences);
        self.read(ui, map, shelves);
        let is_new = !std::mem::replace(&mut self.is_shown, true);
        self.shown_frame = ui.frame_number();
        let style = Style::column().grow(1.0).min_height(0.0).padding(12.0);
        let mut node = ui.node(Role::Group, style.gap(12.0), Sense::NONE);
        let (mut rect, ui) = (node.response().rect, &mut *node);
        rect.min.y -= HEADER;
        if is_new {
            self.is_attended = true;
        } else if ui.input().any_button_pressed() && ui.keys_reach_here() {
            self.is_attended = ui.input().pointer().is_some_and(|it| rect.contains(it));
        }
        self.has_keys = self.is_attended && ui.keys_reach_here();
        if self.has_keys && self.ticket.floats() && is_escaped(ui) {
            return Some(Picked::Nothing);
        }
        // It has no rectangle until it has been laid out once.
        let width = if is_new { WIDTH } else { rect.width() };
        let body = Style::row().grow(1.0).min_height(0.0).gap(12.0);
        let opens = ui.container(body.align(Align::Stretch), |ui| {
            self.rail(ui, shelves, width);
            ui.container(Style::column().grow(1.0).min_width(0.0).gap(8.0), |ui| {
                if self.category == Category::Workspace {
                    let seeks = self.has_keys && ui.take_key(Chord::ctrl(Key::F));
                    return self.workspace.show(ui, editor, game, width * 0.75, seeks);
                }
                let submitted = self.search_box(ui, shelves, is_new);
                self.pane(ui, game, shelves) || submitted
            })
        });
        let picked = self.footer(ui, game.is_editing());
        let opens = opens || (self.has_keys && ui.shortcut(Key::Enter));
        picked.or_else(|| opens.then(|| self.pick()).flatten())
    }

    fn read(&mut self, ui: &Ui, map: &OpenMap, shelves: &Shelves) {
        match &mut self.reading {
            Reading::Wanted(places) => {
                let mut places = std::mem::take(places);
                let shelved = shelves.recent().iter().chain(shelves.favourites());
                places.extend(shelved.filter_map(|it| it.pallet.as_ref().map(PathBuf::from)));
                let beside = map.source.pallet.as_deref().and_then(|it| it.parent());
                places.extend(beside.map(PathBuf::from));
                let default = map.workspace.default_workspace().to_owned();
                self.workspace = Workspace::new([&places[..], &[default]].concat());
                let workspace = map.workspace.apart();
                let task = Task::start(ui.waker(), move || workspace.catalogue(&places));
                self.reading = Reading::Running(task);
            }
            Reading::Running(task) => {
                let Some(maps) = task.poll() else { return };
                self.listing = Listing::new(maps.unwrap_or_default());
                let start = self.start.as_deref();
                let start = start.and_then(|folder| self.listing.category_of(folder));
                (self.reading, self.category) = (Reading::Done, start.unwrap_or(self.category));
                self.sift(shelves);
            }
            Reading::Done => {}
        }
    }

    /// Lists the maps again. The selected one stays so if it is still there, or else the first is.
    fn sift(&mut self, shelves: &Shelves) {
        let before = self.selected_index();
        self.listing.sift(self.category, &self.search, shelves);
        let maps = || (0..self.listing.lines.len()).map(|line| self.listing.map_on(line));
        let kept = maps().position(|map| map.is_some() && map == before);
        self.reveal = kept.or_else(|| maps().position(|map| map.is_some()));
        self.selection = ItemSelection::single();
        if let Some(line) = self.reveal {
            self.selection.select(line);
        }
    }

    fn selected_index(&self) -> Option<usize> {
        self.listing.map_on(self.selection.iter().next()?)
    }

    fn selected(&self) -> Option<&Listed> {
        Some(&self.listing.maps[self.selected_index()?])
    }

    fn pick(&self) -> Option<Picked> {
        self.destination().map(Picked::Map)
    }

    fn destination(&self) -> Option<Destination> {
        if let Some(workspace) = self.browsed() {
            return workspace.destination();
        }
        let listed = self.selected()?;
        Some(Destination::Listed {
            map: listed.source.clone(),
            is_built: listed.built.is_some(),
        })
    }

    fn rail(&mut self, ui: &mut Ui, shelves: &Shelves, room: f32) {
        let width = (room * 0.22).clamp(96.0, 164.0).round();
        let (listing, category) = (&self.listing, &mut self.category);
        let [sources, all, favourites, recent] = listing.counts;
        let view = ScrollArea::new().style(Style::column().width(width));
        let rail = view.show(ui, |ui| {
            let rail = NavigationRail::new("Categories", category);
            rail.style(Style::column().gap(2.0)).show(ui, |rail| {
                let mut entries = [
                    (Category::Workspace, icons::FOLDER, "Workspace", sources),
                    (Category::All, icons::SQUARES_FOUR, "All", all),
                    (Category::Favourites, icons::STAR, "Favourites", favourites),
                    (Category::Recent, icons::CLOCK, "Recent", recent),
                ]
                .into_iter();
                for group in [1, 3] {
                    for (category, icon, name, count) in entries.by_ref().take(group) {
                        rail.counted_item(category, Some(icon), name, count);
                    }
                    rail.separator();
                }
                for (index, (id, count)) in listing.pallets.iter().enumerate() {
                    rail.counted_item(Category::Pallet(index), Some(icons::PACKAGE), id, *count);
                }
            })
        });
        if rail.changed() {
            self.sift(shelves);
        }
    }

    /// Whether Enter was pressed in it.
    fn search_box(&mut self, ui: &mut Ui, shelves: &Shelves, is_new: bool) -> bool {
        let focus = (self.has_keys && ui.take_key(Chord::ctrl(Key::F))) || is_new;
        if let Some(pane) = self.pane.filter(|_| self.has_keys && ui.is_typing())
            && ui.take_key(Key::Down)
        {
            ui.focus(pane);
            ui.request_frame();
        }
        let field = TextField::bound(&mut self.search).label("Search maps");
        let field = field.placeholder("Search").icon(icons::MAGNIFYING_GLASS);
        let response = ui.add(field.keep_focus().focus(focus));
        let (submitted, changed) = (response.submitted().is_some(), response.changed().is_some());
        if changed {
            self.sift(shelves);
            ui.request_frame();
        }
        submitted
    }

    fn footer(&mut self, ui: &mut Ui, has_tabs: bool) -> Option<Picked> {
        ui.row(|ui| {
            let new = ui.add(Button::new("New Map…").icon(icons::PLUS)).clicked();
            let selected = match self.browsed() {
                Some(workspace) => workspace.selected(),
                None => self.selected().map(|map| &map.source.barcode),
            };
            ui.container(Style::row().grow(1.0).padding((8.0, 0.0)), |ui| {
                if let Some(barcode) = selected {
                    let whole = barcode.as_str();
                    let (folder, file) =
                        whole.split_at(whole.rfind(['/', ':']).map_or(0, |at| at + 1));
                    ui.add(BarcodeLabel::parts(folder, file));
                }
            });
            let beside = Button::new("Open in New Tab").enabled(selected.is_some());
            let beside = has_tabs && ui.add(beside).clicked();
            let open = Button::new("Open").primary().enabled(selected.is_some());
            let (open, cancel) = (ui.add(open).clicked(), ui.button("Cancel").clicked());
            let opened = open.then(|| self.pick()).flatten();
            let opened = opened.or_else(|| beside.then(|| self.destination().map(Picked::Tab))?);
            (opened.or(new.then_some(Picked::New))).or(cancel.then_some(Picked::Nothing))
        })
    }
}
