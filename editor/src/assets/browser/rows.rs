//! Which entries a place, a search and a chip leave. It draws nothing.

use std::sync::Arc;

use dh_content::Barcode;

use crate::assets::Kind;
use crate::assets::listing::{Entry, Folder, Gathering, Listing, is_workspace};
use crate::open_map::OpenMap;

/// The most that a search lists.
pub(super) const MOST_MATCHES: usize = 500;

/// What a pane is asked to list.
pub(super) struct Query {
    pub at: Barcode,
    /// Whether `at` is a model, and no folder.
    pub is_model: bool,
    pub search: String,
    pub chip: Option<Kind>,
    /// With any, files of other kinds are never listed.
    pub only: Vec<Kind>,
}

#[derive(Default)]
pub(super) struct Rows {
    /// A search's matches, or a model's parts.
    found: Gathering<Arc<Folder>>,
    /// Every file of the workspace, once its counts are wanted.
    census: Gathering<Arc<Folder>>,
    pub wants_census: bool,
    /// What is listed: a folder, and on Workspace the census after it.
    sources: [Option<Arc<Folder>>; 2],
    /// Places in the sources, end to end.
    shown: Vec<u32>,
    /// How many files there are of each kind, if that is known.
    counts: Option<Vec<(Kind, usize)>>,
    /// Whether a search has more matches than are listed.
    pub is_cut: bool,
    is_sifted: bool,
    /// Whether work has ended that no frame has shown yet.
    is_fresh: bool,
}

impl Query {
    pub(super) fn text(&self) -> &str {
        self.search.trim()
    }

    /// Where a search starts: the pallet's root, or the workspace.
    fn top(&self) -> &str {
        &self.at.as_str()[..=self.at.pallet().len()]
    }
}

impl Rows {
    /// Hears that the place or the search is another.
    pub(super) fn ask_anew(&mut self, query: &Query) {
        self.found.outdate();
        if query.text().is_empty() || self.sources[0].as_ref() != self.found.answer.as_ref() {
            self.found = Gathering::default();
        }
        self.is_sifted = false;
    }

    /// Hears that the chip is another.
    pub(super) fn sift_anew(&mut self) {
        self.is_sifted = false;
    }

    /// Takes in finished work. The answer is whether there was any.
    pub(super) fn collect(&mut self) -> bool {
        self.is_fresh = self.found.collect() | self.census.collect();
        self.is_fresh
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_fresh || self.found.is_busy() || self.census.is_busy()
    }

    /// Catches up with the listing, and says whether the rows are others.
    pub(super) fn follow(&mut self, query: &Query, listing: &Listing, map: &OpenMap) -> bool {
        let is_searching = !query.text().is_empty();
        let is_on_top = is_workspace(&query.at) && !is_searching;
        let first = if is_searching {
            listing.search(&mut self.found, query.top(), query.text());
            self.found.answer.as_ref()
        } else if query.is_model {
            listing.open_model(&mut self.found, map, &query.at);
            self.found.answer.as_ref()
        } else {
            listing.folder(query.at.as_str())
        };
        if is_on_top && (self.wants_census || query.chip.is_some()) {
            listing.search(&mut self.census, query.top(), "");
        }
        let sources = [first, self.census.answer.as_ref().filter(|_| is_on_top)];
        let address = |folder: Option<&Arc<Folder>>| folder.map(Arc::as_ptr);
        let held = self.sources.each_ref().map(Option::as_ref);
        if self.is_sifted && sources.map(address) == held.map(address) {
            return false;
        }
        self.sources = sources.map(|it| it.cloned());
        self.sift(query, is_on_top);
        true
    }

    fn sift(&mut self, query: &Query, is_on_top: bool) {
        let mut counts: Vec<(Kind, usize)> = Vec::new();
        self.shown.clear();
        let entries = self.sources.iter().flatten().flat_map(|it| &it.entries);
        for (place, entry) in (0..).zip(entries) {
            let kind = entry.kind().unwrap_or(Kind::Other);
            if !entry.is_folder() {
                if !(query.only.is_empty() || query.only.contains(&kind)) {
                    continue;
                }
                match counts.iter_mut().find(|(known, _)| *known == kind) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((kind, 1)),
                }
            }
            if entry.is_folder() || query.chip.map_or(!is_on_top, |chip| chip == kind) {
                self.shown.push(place);
            }
        }
        self.is_cut = !query.text().is_empty() && self.shown.len() > MOST_MATCHES;
        if self.is_cut {
            self.shown.truncate(MOST_MATCHES);
        }
        self.counts = self.sources[usize::from(is_on_top)]
            .as_ref()
            .map(|_| counts);
        self.is_sifted = true;
    }

    /// The folder that is listed, once it has been read.
    pub(super) fn folder(&self) -> Option<&Folder> {
        self.sources[0].as_deref()
    }

    pub(super) fn len(&self) -> usize {
        self.shown.len()
    }

    pub(super) fn get(&self, row: usize) -> Option<&Entry> {
        let (place, first) = (*self.shown.get(row)? as usize, &self.folder()?.entries);
        let census = || self.sources[1].as_ref()?.entries.get(place - first.len());
        first.get(place).or_else(census)
    }

    pub(super) fn row_of(&self, barcode: &Barcode) -> Option<usize> {
        (0..self.len()).find(|&row| self.get(row).is_some_and(|it| it.barcode == *barcode))
    }

    /// How many files a chip would show. `None` is the chip All.
    pub(super) fn count(&self, chip: Option<Kind>) -> Option<usize> {
        let counts = self.counts.as_ref()?.iter();
        let lit = counts.filter(|(kind, _)| chip.is_none_or(|chip| chip == *kind));
        Some(lit.map(|(_, count)| count).sum())
    }
}
