//! Which of the catalogue's maps a category and a search leave. It draws nothing.

use std::path::{Path, PathBuf};

use dh_compiler::Listed;

use crate::maps::shelf::{Remembered, Shelves};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Category {
    /// The source pallets' maps, by folder.
    Workspace,
    #[default]
    All,
    Favourites,
    Recent,
    /// By its place in [`Listing::pallets`].
    Pallet(usize),
}

/// A map by its place in the catalogue, or in the Workspace the heading of that map's folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Line {
    Folder(usize),
    Map(usize),
}

#[derive(Default)]
pub(super) struct Listing {
    pub maps: Vec<Listed>,
    /// Each pallet's id, and how many of its maps the search leaves.
    pub pallets: Vec<(String, usize)>,
    /// How many maps the search leaves in the Workspace, All, Favourites and Recent.
    pub counts: [usize; 4],
    pub lines: Vec<Line>,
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
        let mut sources = only(&|map| map.source.file.is_some());
        let (favourites, recent) = (shelved(shelves.favourites()), shelved(shelves.recent()));
        self.counts = [&sources, &all, &favourites, &recent].map(Vec::len);
        for (id, count) in &mut self.pallets {
            *count = of_pallet(id).len();
        }
        let shown = match category {
            Category::Workspace => {
                let folder = |index: usize| maps[index].source.file.as_deref()?.parent();
                sources.sort_by_key(|&index| folder(index));
                let folders = sources.chunk_by(|&a, &b| folder(a) == folder(b));
                let lines = folders.flat_map(|inside| {
                    let heading = Line::Folder(inside[0]);
                    std::iter::once(heading).chain(inside.iter().copied().map(Line::Map))
                });
                return self.lines = lines.collect();
            }
            Category::All => all,
            Category::Favourites => favourites,
            Category::Recent => recent,
            Category::Pallet(index) => of_pallet(&self.pallets[index].0),
        };
        self.lines = shown.into_iter().map(Line::Map).collect();
    }

    /// The catalogue's place for the map on this line.
    pub(super) fn map_on(&self, line: usize) -> Option<usize> {
        match self.lines.get(line)? {
            Line::Map(index) => Some(*index),
            Line::Folder(_) => None,
        }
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
