//! How the pallets that a session stands on compare with their sources, and with the cache.

use std::path::PathBuf;

use dh_content::{Library, Pallet, PalletHeader};

use crate::plan::{Source, plan};
use crate::{MapSource, Workspace};

/// Where a change that matters to one map can happen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Places {
    /// The folders of its pallet and of those that it depends on.
    pub sources: Vec<PathBuf>,
    /// The files that they are built into.
    pub builds: Vec<PathBuf>,
}

impl MapSource {
    /// Whether a source of the map's pallet, or of one that it depends on, is not as it was when
    /// `library` was built. It reads every source, so call it off the frame thread.
    pub fn is_newer_than(&self, library: &Library) -> bool {
        let fresh = |source: &Source| {
            let pallet = library.pallet(source.id());
            pallet.is_some_and(|pallet| source.folder.matches(pallet.header()))
        };
        !self.is_compiled() && !plan(self.folder()).is_ok_and(|sources| sources.iter().all(fresh))
    }
}

impl Workspace {
    /// What to watch for a map. While a manifest is broken, that is the map's own pallet alone.
    pub fn places(&self, map: &MapSource) -> Places {
        let folders = match plan(map.folder()) {
            Ok(sources) => sources.into_iter().map(|source| source.folder).collect(),
            Err(_) => vec![map.folder()],
        };
        let roots = folders.iter().filter_map(|folder| folder.root());
        Places {
            sources: roots.map(Into::into).collect(),
            builds: folders.iter().map(|folder| self.cached(folder)).collect(),
        }
    }

    /// The map's pallets as the cache has them, if somebody has built one since `known`. A build
    /// that its sources have left behind is passed over, since it would take saved work back.
    pub fn rebuilt(&self, map: &MapSource, known: &Library) -> Option<Library> {
        let (mut pallets, mut any_new) = (Vec::new(), false);
        for source in plan(map.folder()).ok()?.iter().rev() {
            let (file, old) = (self.cached(&source.folder), known.pallet(source.id()));
            let is_new = |header: &PalletHeader| {
                old.is_none_or(|old| old.header() != header) && source.folder.matches(header)
            };
            if PalletHeader::read(&file).is_ok_and(|header| is_new(&header)) {
                let pallet = Pallet::open_sharing(&file, known.pallets()).ok();
                pallets.push(pallet.filter(|pallet| pallet.verify().is_ok())?);
                any_new = true;
            } else {
                pallets.push(old?.clone());
            }
        }
        if !any_new {
            return None;
        }
        let path = map.barcode.path();
        let is_current = map.is_compiled() || {
            let built_from = pallets[0].sources().iter().find(|file| file.path == path)?;
            blake3::hash(&map.folder().read(path).ok()?) == built_from.hash
        };
        let library = Library::new(pallets);
        (is_current && library.map(&map.barcode).is_ok()).then_some(library)
    }
}
