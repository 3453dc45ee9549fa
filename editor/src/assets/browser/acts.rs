//! What a pane asks of the editor, and the plates and drags that ask it.

use std::path::PathBuf;

use dh_content::Barcode;
use dh_engine::{Game, Notice};
use halcyon::{Ghost, MenuItem, PointerButton, Response, Ui, icons};

use super::pane::{Ground, Pane};
use crate::assets::carried::{self, Carried};
use crate::assets::listing::{self, Entry, What, file_part, join, leaf_of, parent_of, place};
use crate::assets::{Kind, Wish, files};
use crate::editing::lacks_authority;
use crate::editor::Editor;
use crate::maps;

pub(crate) enum Act {
    /// A double-click on a file.
    Open(Barcode),
    OpenInTab(Barcode),
    /// A folder has been selected.
    TakeFolder,
    SetTreeWidth(f32),
    /// Opens a folder on the desktop.
    ShowFolder(PathBuf),
    /// In a folder, and perhaps of a texture.
    NewMaterial(Barcode, Option<Barcode>),
    /// In a folder.
    NewSea(Barcode),
    FindReferences(Barcode),
    Duplicate(Barcode),
    /// Each from where it is to its new name.
    Move(Vec<(Barcode, Barcode)>),
    Refuse(&'static str),
}

/// A folder or several rows in the hand, which only a folder takes.
struct Bundle(Vec<Barcode>);

impl Act {
    /// A name that is blank or the same asks for nothing. An asset keeps its extension.
    pub(super) fn renaming(entry: &Entry, name: &str) -> Option<Self> {
        let from = entry.barcode.as_str();
        let extension = leaf_of(from).strip_prefix(&*entry.name)?;
        let name = name.strip_suffix(extension).unwrap_or(name);
        if name.is_empty() || name == &*entry.name {
            return None;
        }
        if name.starts_with('.') || name.contains(['/', '\\']) {
            return Some(Self::Refuse(
                "A name cannot start with a dot, or have a slash in it",
            ));
        }
        let to = join(&place(parent_of(from)?), &format!("{name}{extension}"));
        Some(Self::Move(vec![(entry.barcode.clone(), to)]))
    }

    /// Does what needs no editor, and gives anything else back.
    pub(crate) fn settle(self, game: &mut Game) -> Option<Self> {
        match self {
            Self::SetTreeWidth(width) => game.preferences.set(&super::TREE_WIDTH, width),
            // A script has no desktop.
            Self::ShowFolder(folder) if game.is_scripted() => {
                game.notify(Notice::Info, format!("It is in {}", folder.display()));
            }
            Self::ShowFolder(folder) => {
                if let Err(error) = open::that_detached(&folder) {
                    let message = format!("{} cannot be shown: {error}", folder.display());
                    game.notify(Notice::Refusal, message);
                }
            }
            Self::Refuse(why) => game.notify(Notice::Refusal, why),
            other => return Some(other),
        }
        None
    }

    pub(super) fn perform(self, editor: &mut Editor, game: &mut Game) {
        match self.settle(game) {
            Some(Self::Open(asset)) => match Kind::of(&asset) {
                Kind::Map | Kind::Object | Kind::Avatar => {
                    if let Some(map) = editor.assets.listing.destination(&asset) {
                        maps::go_or_say_why(editor, game, map);
                    }
                }
                Kind::Material => editor.assets.wish(Wish::Inspect(asset)),
                Kind::Texture => editor.assets.wish(Wish::View(asset)),
                Kind::Sea => editor.assets.wish(Wish::Sea(asset)),
                Kind::Model | Kind::Voxels | Kind::Other => {}
            },
            Some(Self::OpenInTab(file)) => {
                if let Some(map) = editor.assets.listing.destination(&file) {
                    maps::open_in_tab(editor, game, map);
                }
            }
            Some(Self::NewMaterial(folder, texture)) => {
                files::new_material(editor, folder, texture);
            }
            Some(Self::NewSea(folder)) => files::new_sea(editor, folder),
            Some(Self::TakeFolder) => editor.selection = editor.selection.inspecting(None),
            Some(Self::FindReferences(asset)) => files::find_references(editor, &asset),
            Some(Self::Duplicate(asset)) => files::duplicate(editor, asset),
            Some(Self::Move(moves)) => {
                for (from, to) in moves {
                    files::rename(editor, from, to);
                }
            }
            _ => {}
        }
    }
}

/// Whether a folder's pallet has its source here.
pub(super) fn is_writable(listing: &listing::Listing, folder: &str) -> bool {
    let id = folder.split_once(':').unwrap_or_default().0;
    (listing.pallet(id)).is_some_and(|pallet| pallet.folder().is_some())
}

/// Whether an asset or a folder can go into `folder`: another of its own pallet, and not inside it.
fn can_move(what: &Barcode, folder: &str) -> bool {
    let what = what.as_str();
    let mut above = std::iter::successors(Some(folder), |it| parent_of(it));
    what.split(':').next() == folder.split(':').next()
        && file_part(what) == what
        && parent_of(what) != Some(folder)
        && above.all(|it| it != what)
}

impl Pane {
    /// Whether an entry can be renamed and moved.
    pub(super) fn may_change(&self, ground: Ground, entry: &Entry) -> bool {
        let barcode = entry.barcode.as_str();
        !self.is_picking()
            && lacks_authority(ground.game).is_none()
            && entry.what != What::Pallet
            && file_part(barcode) == barcode
            && is_writable(ground.listing, barcode)
    }

    pub(super) fn lift(&self, ui: &mut Ui, ground: Ground, handle: &Response, entry: &Entry) {
        match entry.what {
            _ if entry.fault.is_some() => {}
            _ if handle.drag_started()
                && self.several.contains(&entry.barcode)
                && self.may_change(ground, entry) =>
            {
                let words = format!("{} selected", self.several.len());
                let ghost = Ghost::new(words.as_str()).icon(icons::STACK);
                handle.drag_source(ui, ghost, || Bundle(self.several.clone()));
            }
            What::Asset(_) => carried::lift(ui, ground.editor, handle, &entry.barcode),
            What::Folder if self.may_change(ground, entry) => {
                let ghost = Ghost::new(&*entry.name).icon(icons::FOLDER);
                handle.drag_source(ui, ghost, || Bundle(vec![entry.barcode.clone()]));
            }
            _ => {}
        }
    }

    /// Makes a folder's row or crumb a place to move things to, and to drop files from the desktop.
    pub(super) fn take_drops(&mut self, ui: &mut Ui, ground: Ground, row: &Response, folder: &str) {
        if self.is_picking() || !row.contains_pointer() {
            return;
        }
        if ui.input().dropped_files().next().is_some() {
            self.pointed = Some(place(folder));
        }
        let fits = |what: &Barcode| is_writable(ground.listing, folder) && can_move(what, folder);
        let asset = row.drop_target(ui, |carried: &Carried| fits(&carried.0));
        let bundle = row.drop_target(ui, |Bundle(all): &Bundle| all.iter().any(fits));
        let Some(mut moved) = asset.map(|it| vec![it.0]).or(bundle.map(|it| it.0)) else {
            return;
        };
        moved.retain(fits);
        // A search lists a folder beside what it holds, which moves with it.
        let goes_along =
            |it: &Barcode| moved.iter().any(|other| other != it && it.is_within(other));
        let moves = moved
            .iter()
            .filter(|it| !goes_along(it))
            .map(|from| (from.clone(), join(&place(folder), leaf_of(from.as_str()))));
        self.act = Some(Act::Move(moves.collect()));
    }

    /// The plate of a row, or with none of the folder that the pane stands in.
    pub(super) fn show_plate(
        &mut self,
        ui: &mut Ui,
        ground: Ground,
        view: &Response,
        row: Option<Entry>,
    ) {
        let was_up = self.plate_on == Some(view.id);
        if ui.input().button_pressed(PointerButton::Secondary) && view.contains_pointer() {
            self.puts_plate_away = was_up && row.is_none() && self.views[0] == Some(view.id);
        }
        let stays_shut = self.puts_plate_away && row.is_none() && view.context_clicked();
        let of_several = !self.several.is_empty() && self.views[0] == Some(view.id);
        let rows = |ui: &mut Ui| match &row {
            Some(_) if of_several => self.several_rows(ui),
            Some(entry) => self.entry_rows(ui, ground, entry),
            None => self.folder_rows(ui, ground, &self.query.at.clone()),
        };
        let shown = match stays_shut {
            true => view.menu_at_pointer(ui, false, rows),
            false => view.context_menu(ui, rows),
        };
        if shown.is_some() || was_up {
            self.plate_on = shown.map(|()| view.id);
        }
    }

    fn several_rows(&self, ui: &mut Ui) {
        if ui.menu_item("Copy Barcodes").clicked() {
            ui.copy(Vec::from_iter(self.several.iter().map(Barcode::as_str)).join("\n"));
        }
    }

    fn entry_rows(&mut self, ui: &mut Ui, ground: Ground, entry: &Entry) {
        let (barcode, manages) = (&entry.barcode, !self.is_picking());
        let verb = match entry.kind() {
            _ if !manages || entry.fault.is_some() => None,
            Some(kind @ (Kind::Map | Kind::Object | Kind::Avatar)) => Some((
                if kind == Kind::Map {
                    "Load Map"
                } else {
                    "Open Prefab"
                },
                lacks_authority(ground.game).or(ground.editor.building.may_open().err()),
            )),
            Some(Kind::Material) => Some(("Open in Inspector", None)),
            Some(Kind::Texture) => Some(("Open Picture", None)),
            Some(Kind::Sea) => Some(("Open Sea State", None)),
            Some(Kind::Model) => Some(("Show Meshes and Materials", None)),
            _ => None,
        };
        if verb.is_some_and(|(verb, why_not)| ui.add(MenuItem::new(verb).dead(why_not)).clicked()) {
            self.open(entry);
        }
        let is_map = verb.is_some() && entry.kind() == Some(Kind::Map);
        if is_map && ui.menu_item("Open in New Tab").clicked() {
            self.act = Some(Act::OpenInTab(barcode.clone()));
        }
        let is_texture = verb.is_some() && entry.kind() == Some(Kind::Texture);
        if is_texture
            && is_writable(ground.listing, barcode.as_str())
            && ui
                .add(MenuItem::new("New Material from Texture").dead(lacks_authority(ground.game)))
                .clicked()
        {
            let folder = place(parent_of(barcode.as_str()).unwrap_or(":"));
            self.act = Some(Act::NewMaterial(folder, Some(barcode.clone())));
        }
        if verb.is_some() {
            ui.separator();
        }
        if !entry.is_folder() && ui.menu_item("Copy Barcode").clicked() {
            ui.copy(barcode.as_str());
        }
        let is_named = matches!(entry.what, What::Folder | What::Asset(_));
        if manages && is_named && ui.menu_item("Find References").clicked() {
            self.act = Some(Act::FindReferences(barcode.clone()));
        }
        let rename = MenuItem::new("Rename").shortcut(halcyon::Key::F2);
        if self.may_change(ground, entry) && ui.add(rename).clicked() {
            self.begin_renaming(entry);
        }
        let is_asset = entry.kind().is_some_and(|kind| kind != Kind::Other);
        if is_asset && self.may_change(ground, entry) && ui.menu_item("Duplicate").clicked() {
            self.act = Some(Act::Duplicate(barcode.clone()));
        }
        if entry.is_folder() {
            self.folder_rows(ui, ground, barcode);
        } else {
            let folder = parent_of(file_part(barcode.as_str())).unwrap_or(":");
            self.source_row(ui, ground, folder);
        }
    }

    fn folder_rows(&mut self, ui: &mut Ui, ground: Ground, at: &Barcode) {
        let in_model = self.query.is_model && *at == self.query.at;
        let folder = (parent_of(at.as_str()).filter(|_| in_model)).unwrap_or(at.as_str());
        if ui.menu_item("Refresh").clicked() {
            ground.listing.refresh();
        }
        self.source_row(ui, ground, folder);
        if !self.is_picking() && is_writable(ground.listing, folder) {
            ui.separator();
            let new = MenuItem::new("New").dead(lacks_authority(ground.game));
            new.submenu(ui, |ui| self.act = new_rows(ui, folder));
        }
    }

    fn source_row(&mut self, ui: &mut Ui, ground: Ground, folder: &str) {
        if is_writable(ground.listing, folder) && ui.menu_item("Reveal Source").clicked() {
            let (id, path) = folder.split_once(':').unwrap_or_default();
            let on_disk = ground.listing.pallet(id).and_then(|it| it.file(path));
            self.act = on_disk.map(Act::ShowFolder);
        }
    }
}

/// What can be made in a folder.
pub(super) fn new_rows(ui: &mut Ui, folder: &str) -> Option<Act> {
    let material = MenuItem::new("Material").icon(Kind::Material.icon());
    let material = (ui.add(material).clicked()).then(|| Act::NewMaterial(place(folder), None));
    let sea = MenuItem::new(Kind::Sea.label()).icon(Kind::Sea.icon());
    material.or((ui.add(sea).clicked()).then(|| Act::NewSea(place(folder))))
}
