//! Which of the catalogue's maps a category and a search leave. It draws nothing.

use std::path::{Path, PathBuf};

use dh_compiler::Listed;

use crate::maps::shelf::{Remembered, Shelves};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Category {
    /// The asset browser's pane, which lists for itself.
    Workspace,
    #[default]
    All,
    Favourites,
    Recent,
    /// By its place in [`Listing::pallets`].
    Pallet(usize),
}

#[derive(Default)]
pub(super) struct Listing {
    pub maps: Vec<Listed>,
    /// Each pallet's id, and how many of its maps the search leaves.
    pub pallets: Vec<(String, usize)>,
    /// How many maps the search leaves in the Workspace, All, Favourites and Recent.
    pub counts: [usize; 4],
    /// The maps that are shown, by their places in the catalogue.
    pub lines: Vec<usize>,
}

impl Listing {
    pub(super) fn new(maps: Vec<Listed>) -> Self {
        let ids = maps.iter().map(|map| map.source.barcode.pallet());
        let mut pallets: Vec<_> = ids.map(|id| (id.to_owned(), 0)).collect();
        pallets.dedup();
        Self {
            maps,
            pallets,
            ..Self::default()
        }
    }

    /// Keeps the maps whose barcodes hold every word of the search, in any case.
    pub(super) fn sift(&mut self, category: Category, search: &str, shelves: &Shelves) {
        let (maps, search) = (&self.maps, search.to_lowercase());
        let mut all: Vec<usize> = (0..maps.len()).collect();
        all.retain(|&index| {
            let barcode = maps[index].source.barcode.as_str().to_lowercase();
            let barcode = barcode.trim_end_matches(".dh-map");
            search.split_whitespace().all(|word| barcode.contains(word))
        });
        let only = |keep: &dyn Fn(&Listed) -> bool| -> Vec<usize> {
            all.iter().copied().filter(|&it| keep(&maps[it])).collect()
        };
        let shelved = |shelf: &[Remembered]| -> Vec<usize> {
            let find = |it: &Remembered| all.iter().find(|&&index| it.is(&maps[index].source));
            shelf.iter().filter_map(find).copied().collect()
        };
        let of_pallet = |id: &str| only(&|map| map.source.barcode.pallet() == id);
        let sources = only(&|map| map.source.file.is_some());
        let (favourites, recent) = (shelved(shelves.favourites()), shelved(shelves.recent()));
        self.counts = [&sources, &all, &favourites, &recent].map(Vec::len);
        for (id, count) in &mut self.pallets {
            *count = of_pallet(id).len();
        }
        self.lines = match category {
            Category::Workspace => Vec::new(),
            Category::All => all,
            Category::Favourites => favourites,
            Category::Recent => recent,
            Category::Pallet(index) => of_pallet(&self.pallets[index].0),
        };
    }

    /// The catalogue's place for the map on this line.
    pub(super) fn map_on(&self, line: usize) -> Option<usize> {
        self.lines.get(line).copied()
    }

    /// The category of the pallet that is this folder.
    pub(super) fn category_of(&self, folder: &Path) -> Option<Category> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let folder = Some(folder.canonicalize().ok()?);
        let mut sources = self.maps.iter().map(|map| &map.source);
        let map = sources.find(|map| map.pallet.as_ref().and_then(real) == folder)?;
        let place = (self.pallets.iter()).position(|(id, _)| id == map.barcode.pallet());
        place.map(Category::Pallet)
    }
}
