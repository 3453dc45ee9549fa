//! The one pane: where it stands, what is selected, and how its parts are laid out.

use dh_content::Barcode;
use dh_engine::Game;
use halcyon::{Align, Cursor, Id, ItemSelection, Role, Sense, Style, TreeController, Ui};

use super::acts::Act;
use super::rows::{Query, Rows};
use super::{TREE_MOST, TREE_NARROWEST, TREE_WIDTH};
use crate::assets::Kind;
use crate::assets::listing::{Entry, Listing, file_part, parent_of, place, workspace};
use crate::editor::Editor;

/// The width in which the seam can be taken hold of.
const SEAM: f32 = 5.0;

/// What a pane reads in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub editor: &'a Editor,
    pub game: &'a Game,
    pub listing: &'a Listing,
    /// The width of a tile's picture, or none for a list.
    pub tile: Option<f32>,
    pub width: f32,
}

pub(crate) struct Pane {
    pub(super) query: Query,
    pub(super) rows: Rows,
    pub(super) tree: TreeController<Barcode>,
    /// The active member of the selection.
    pub(super) selected: Option<Barcode>,
    /// All of the selection, in the order listed, while that is more than one.
    pub(super) several: Vec<Barcode>,
    /// The selection's rows.
    pub(super) marked: ItemSelection,
    /// The active member's row.
    pub(super) current: Option<usize>,
    /// Whether the selection is a folder.
    pub(super) holds_folder: bool,
    /// Whether the tree is still to unfold to the place, and the listing to scroll to the selection.
    pub(super) unfolds: bool,
    pub(super) scrolls: bool,
    /// Whether the listing, or the search box, is to take the keyboard.
    pub(super) takes_keys: bool,
    pub(super) takes_caret: bool,
    /// The listing's widget, and the tree's.
    pub(super) views: [Option<Id>; 2],
    /// The view whose plate is up, and whether the press in progress only puts that away.
    pub(super) plate_on: Option<Id>,
    pub(super) puts_plate_away: bool,
    pub(super) renames_on_f2: bool,
    /// What is being renamed, and whether its field has had the caret.
    pub(super) renaming: Option<(Barcode, bool)>,
    /// The folder whose row is under the pointer.
    pub(super) pointed: Option<Barcode>,
    pub(super) act: Option<Act>,
}

impl Pane {
    /// A pane on Workspace. With any kinds in `only`, it lists those alone and changes no file.
    pub(crate) fn new(only: &[Kind]) -> Self {
        Self {
            query: Query {
                at: workspace(),
                is_model: false,
                search: String::new(),
                chip: None,
                only: only.to_vec(),
            },
            rows: Rows::default(),
            tree: TreeController::default(),
            selected: None,
            several: Vec::new(),
            marked: match only {
                [] => ItemSelection::default(),
                _ => ItemSelection::single(),
            },
            current: None,
            holds_folder: false,
            unfolds: true,
            scrolls: false,
            takes_keys: false,
            takes_caret: false,
            views: [None; 2],
            plate_on: None,
            puts_plate_away: false,
            renames_on_f2: false,
            renaming: None,
            pointed: None,
            act: None,
        }
    }

    pub(super) fn is_picking(&self) -> bool {
        !self.query.only.is_empty()
    }

    /// The selected file.
    pub(crate) fn file(&self) -> Option<&Barcode> {
        let entry = self.rows.get(self.current?)?;
        (entry.kind().is_some() && entry.fault.is_none()).then_some(&entry.barcode)
    }

    /// The folder that it stands in, or that holds the model that it stands in.
    pub(crate) fn folder(&self) -> &str {
        let at = self.query.at.as_str();
        parent_of(at).filter(|_| self.query.is_model).unwrap_or(at)
    }

    /// Takes in finished work. Call it in each frame, whether or not the pane is shown.
    pub(crate) fn collect(&mut self, ui: &mut Ui) {
        if self.rows.collect() {
            ui.request_frame();
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.rows.is_busy()
    }

    pub(crate) fn focus_search(&mut self) {
        self.takes_caret = true;
    }

    pub(super) fn enter(&mut self, at: Barcode, is_model: bool) {
        (self.query.at, self.query.is_model) = (at, is_model);
        self.query.chip.take_if(|_| is_model);
        self.query.search.clear();
        self.rows.ask_anew(&self.query);
        self.select(None);
        self.renaming = None;
        (self.unfolds, self.scrolls) = (true, true);
    }

    pub(super) fn begin_renaming(&mut self, entry: &Entry) {
        if self.rows.row_of(&entry.barcode).is_none() {
            self.reveal(&entry.barcode);
        }
        (self.renaming, self.scrolls) = (Some((entry.barcode.clone(), false)), true);
    }

    /// Goes to where an asset or a folder lives, and selects it there once it is listed.
    pub(crate) fn reveal(&mut self, barcode: &Barcode) {
        let file = file_part(barcode.as_str());
        match file == barcode.as_str() {
            true => self.enter(place(parent_of(file).unwrap_or(":")), false),
            false => self.enter(place(file), true),
        }
        self.query.chip.take_if(|chip| *chip != Kind::of(barcode));
        (self.selected, self.holds_folder) = (Some(barcode.clone()), false);
    }

    /// Describes the pane, with `footer` under its listing, and gives what the user asked for.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        ground: Ground,
        footer: impl FnOnce(&mut Ui, &mut Self),
    ) -> Option<Act> {
        let state = |pane: &Self| {
            (
                pane.query.at.clone(),
                pane.selected.clone(),
                pane.several.len(),
            )
        };
        let before = state(self);
        let preferences = &ground.game.preferences;
        let widest = ground.width * preferences.number(&TREE_MOST);
        let fit = |width: f32| (width.min(widest).max(preferences.number(&TREE_NARROWEST))).round();
        let tree_width = fit(preferences.number(&TREE_WIDTH));
        self.pointed = None;
        ui.container(
            Style::row().grow(1.0).align(Align::Stretch).gap(0.0),
            |ui| {
                let style = Style::column().width(tree_width - SEAM / 2.0).clip();
                ui.container(style, |ui| self.show_tree(ui, ground));
                if let Some(offset) = seam(ui) {
                    self.act = Some(Act::SetTreeWidth(fit(tree_width + offset)));
                }
                let style = Style::column().grow(1.0).min_width(0.0).gap(0.0).clip();
                ui.container(style, |ui| {
                    self.follow(ground);
                    self.show_header(ui, ground, ground.width - tree_width);
                    self.follow(ground);
                    self.show_listing(ui, ground);
                    footer(ui, self);
                });
            },
        );
        // What a gesture has just asked for is begun in this frame.
        self.follow(ground);
        // The field that is being picked for must stay in the Inspector.
        let takes_folder = self.holds_folder && !self.is_picking();
        if takes_folder && self.selected.is_some() && self.selected != before.1 {
            self.act.get_or_insert(Act::TakeFolder);
        }
        if self.act.is_some() || before != state(self) {
            ui.request_frame();
        }
        self.act.take()
    }

    fn follow(&mut self, ground: Ground) {
        if (self.rows).follow(&self.query, ground.listing, &ground.editor.map) {
            self.mark_anew();
        }
    }
}

/// While it is dragged, how far the pointer is from its middle.
fn seam(ui: &mut Ui) -> Option<f32> {
    let mut node = ui.node(Role::Custom("seam"), Style::new().width(SEAM), Sense::DRAG);
    node.set_label("Width of the folder tree");
    let response = node.response();
    let is_hot = response.hovered() || response.dragged();
    if is_hot {
        node.set_cursor(Cursor::ResizeHorizontal);
    }
    node.paint(is_hot, |painter, &is_hot| {
        let (theme, rect) = (painter.theme(), painter.rect());
        let ink = if is_hot { theme.accent } else { theme.line };
        painter.fill(rect.inset(((SEAM - 1.0) / 2.0, 0.0)), 0.0, ink);
    });
    let pointer = node.input().pointer().filter(|_| response.dragged())?;
    Some(pointer.x - response.rect.center().x).filter(|offset| offset.abs() >= 1.0)
}
