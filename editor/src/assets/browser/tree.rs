//! The tree of pallets and their folders. A folder is read when its row comes into view.

use dh_content::Barcode;
use halcyon::{Edges, Style, Tree, TreeIntent, TreeSource, Ui, icons};

use super::look;
use super::pane::{Ground, Pane};
use crate::assets::listing::{Entry, Listing, is_workspace, parent_of, place, workspace};

struct Folders<'a> {
    listing: &'a Listing,
    at: &'a str,
}

impl Folders<'_> {
    fn children(&self, parent: &str) -> &[Entry] {
        (self.listing.known(parent)).map_or(&[], |folder| folder.subfolders())
    }

    fn entry(&self, id: &Barcode) -> Option<&Entry> {
        Some(self.listing.entry_of_folder(id.as_str())?.1)
    }
}

impl TreeSource for Folders<'_> {
    type Id = Barcode;

    fn revision(&self) -> u64 {
        self.listing.revision()
    }

    fn child_count(&self, parent: Option<&Barcode>) -> usize {
        parent.map_or(1, |parent| self.children(parent.as_str()).len())
    }

    fn child(&self, parent: Option<&Barcode>, index: usize) -> Barcode {
        match parent {
            Some(parent) => self.children(parent.as_str())[index].barcode.clone(),
            None => workspace(),
        }
    }

    fn parent(&self, id: &Barcode) -> Option<Barcode> {
        let parent = parent_of(id.as_str())?;
        Some(match self.listing.entry_of_folder(parent) {
            Some((_, entry)) => entry.barcode.clone(),
            None if parent == ":" => workspace(),
            None => place(parent),
        })
    }

    fn place(&self, id: &Barcode) -> Option<usize> {
        if is_workspace(id) {
            return Some(0);
        }
        Some(self.listing.entry_of_folder(id.as_str())?.0)
    }

    fn name(&self, id: &Barcode) -> &str {
        self.entry(id).map_or("Workspace", |entry| &entry.name)
    }

    fn is_selected(&self, id: &Barcode) -> bool {
        id.as_str() == self.at
    }

    fn selection(&self) -> Vec<Barcode> {
        vec![place(self.at)]
    }

    fn can_select(&self, id: &Barcode) -> bool {
        !(self.entry(id)).is_some_and(|entry| entry.is_link && entry.fault.is_some())
    }
}

impl Pane {
    pub(super) fn show_tree(&mut self, ui: &mut Ui, ground: Ground) {
        let (listing, at) = (ground.listing, self.query.at.clone());
        let at = parent_of(at.as_str())
            .filter(|_| self.query.is_model)
            .unwrap_or(at.as_str());
        let source = Folders { listing, at };
        let above = std::iter::successors(Some(at), |it| parent_of(it));
        let unread = above.filter(|it| listing.folder(it).is_none()).count();
        if unread == 0 && std::mem::take(&mut self.unfolds) {
            self.tree.set_open(&source, &workspace(), true);
            if source.place(&place(at)).is_some() {
                self.tree.reveal(&source, &place(at));
            }
        }
        // The rows are dressed by the pane, so the controller steps out of it meanwhile.
        let mut controller = std::mem::take(&mut self.tree);
        let style = Style::column()
            .grow(1.0)
            .margin(Edges::new(0.0, 4.0, 0.0, 0.0));
        let tree = Tree::new("Asset folders", &mut controller).style(style);
        let shown = tree.type_ahead(false).show(ui, &source, |ui, id, row| {
            let Some(entry) = source.entry(id) else {
                return ui.add(row.icon(icons::FOLDERS));
            };
            let is_open = row.is_unfolded() || id.as_str() == at;
            let (icon, ink) = look::row_badge(entry, is_open, listing, ui.theme());
            let mark = look::mark(entry, listing, ui.theme());
            let row = ui.add(row.icon(icon).icon_color(ink).marks(mark.as_slice()));
            let words = look::tooltip(entry, listing, ui.theme());
            row.tooltip(ui, format_args!("{words}"));
            self.take_drops(ui, ground, &row, id.as_str());
            row
        });
        for intent in &shown.intents {
            match intent {
                TreeIntent::Select(ids) => {
                    let Some(id) = ids.last() else { continue };
                    self.enter(id.clone(), false);
                    self.unfolds = false;
                    self.selected = Some(id.clone()).filter(|id| !is_workspace(id));
                    self.holds_folder = true;
                }
                TreeIntent::Activate(id) => {
                    controller.set_open(&source, id, !controller.is_open(id));
                    ui.request_frame();
                }
                _ => {}
            }
        }
        (self.tree, self.views[1]) = (controller, Some(shown.response.id));
        let row = listing
            .entry_of_folder(self.folder())
            .map(|(_, it)| it.clone());
        self.show_plate(ui, ground, &shown.response, row);
    }
}
