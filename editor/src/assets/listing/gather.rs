//! What needs more than one folder: a search, the list of a kind, and the inside of a model.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dh_content::{Assets, Barcode, Library};
use dh_world::{Need, Supplier};

use super::folder::{Entry, Folder, What, compare, is_workspace, leaf_of};
use super::walker::Walker;
use crate::any_case::contains;
use crate::assets::Kind;
use crate::building::Task;

/// How many folders down a search looks.
const SEARCH_DEPTH: usize = 8;

/// Work on another thread, whose last answer stands until the next one comes.
pub(crate) struct Gathering<T> {
    task: Option<(Task<T>, Arc<AtomicBool>)>,
    pub answer: Option<T>,
    /// The state of the listing that it was last started in.
    pub(super) generation: u64,
}

impl<T> Default for Gathering<T> {
    fn default() -> Self {
        Self {
            task: None,
            answer: None,
            generation: 0,
        }
    }
}

impl<T> Drop for Gathering<T> {
    fn drop(&mut self) {
        if let Some((_, is_unwanted)) = &self.task {
            is_unwanted.store(true, Ordering::Relaxed);
        }
    }
}

impl<T: Send + 'static> Gathering<T> {
    pub(super) fn start(
        &mut self,
        waker: halcyon::Waker,
        generation: u64,
        work: impl FnOnce(&AtomicBool) -> T + Send + 'static,
    ) {
        let is_unwanted = Arc::new(AtomicBool::new(false));
        let flag = is_unwanted.clone();
        *self = Self {
            task: Some((Task::start(waker, move || work(&flag)), is_unwanted)),
            answer: self.answer.take(),
            generation,
        };
    }

    /// Takes in a finished answer, and says whether there was one.
    pub(crate) fn collect(&mut self) -> bool {
        let Some(result) = self.task.as_ref().and_then(|(task, _)| task.poll()) else {
            return false;
        };
        (self.task, self.answer) = (None, result.ok());
        true
    }

    /// Has it done again, since the question is another.
    pub(crate) fn outdate(&mut self) {
        self.generation = 0;
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}

impl Walker {
    /// Calls `visit` with each entry down to `depth` folders under `top`, nearest first.
    fn walk(&self, top: &Barcode, depth: usize, stop: &AtomicBool, mut visit: impl FnMut(&Entry)) {
        let mut level = vec![top.clone()];
        for _ in 0..=depth.saturating_add(is_workspace(top).into()) {
            for place in std::mem::take(&mut level) {
                let folder = self.folder(&place);
                folder.entries.iter().for_each(&mut visit);
                let inner = folder.subfolders().iter().filter(|it| !it.is_link);
                level.extend(inner.map(|it| it.barcode.clone()));
                if stop.load(Ordering::Relaxed) {
                    return;
                }
            }
            if level.is_empty() {
                return;
            }
        }
    }

    /// What is under `top` and has `text` in its name, in any case. With no text, every file.
    /// Extensions count only for a text with a dot, or `mat` would find every material.
    pub(super) fn search(&self, top: &Barcode, text: &str, stop: &AtomicBool) -> Folder {
        let mut found = Vec::new();
        let with_extension = text.contains('.').then(|| text.trim_start_matches('*'));
        let depth = match text.is_empty() {
            true => usize::MAX,
            false => SEARCH_DEPTH,
        };
        self.walk(top, depth, stop, |entry| {
            let is_match = match with_extension {
                Some(text) => contains(leaf_of(entry.barcode.as_str()), text),
                None if text.is_empty() => !entry.is_folder(),
                None => contains(&entry.name, text),
            };
            found.extend(is_match.then(|| entry.clone()));
        });
        found.sort_by(|a, b| {
            (b.is_folder().cmp(&a.is_folder())).then_with(|| compare(&a.name, &b.name))
        });
        Folder {
            folders: found.partition_point(Entry::is_folder),
            entries: found,
            ..Folder::default()
        }
    }

    /// Every asset of these kinds that the open map can refer to, by barcode.
    pub(super) fn all_of(&self, kinds: &[Kind], stop: &AtomicBool) -> Arc<[Barcode]> {
        let mut found = Vec::new();
        for pallet in self.pallets().iter().filter(|it| it.is_in_reach) {
            self.walk(&pallet.root, usize::MAX, stop, |entry| {
                let is_wanted = entry.kind().is_some_and(|kind| kinds.contains(&kind));
                found.extend((is_wanted && entry.fault.is_none()).then(|| entry.barcode.clone()));
            });
        }
        found.sort_unstable_by(|a, b| compare(a.as_str(), b.as_str()));
        found.into()
    }
}

/// A model's meshes, each named after the first part that draws it, and then its materials.
pub(super) fn inside_model(supplier: &Supplier, barcode: &Barcode) -> Folder {
    let need = Need::from(barcode.clone());
    let loaded = supplier(&need).and_then(|pallets| {
        let assets = Assets::new(Arc::new(Library::new(pallets)));
        Ok((assets.model(barcode).map_err(|it| it.to_string())?, assets))
    });
    let (model, assets) = match loaded {
        Ok(loaded) => loaded,
        Err(fault) => return Folder::broken(fault.trim()),
    };
    let mut names = vec![None; model.meshes.len()];
    for part in model.parts.iter().rev() {
        if let Some(name) = part.mesh.and_then(|mesh| names.get_mut(mesh as usize)) {
            *name = Some(part.name.clone());
        }
    }
    let meshes = names.into_iter().enumerate().map(|(index, name)| Entry {
        name: name.unwrap_or_else(|| format!("Mesh {index}").into()),
        ..Entry::new(barcode.inside(format_args!("mesh/{index}")), What::Mesh)
    });
    let surfaces = model.meshes.iter().flat_map(|mesh| &mesh.surfaces);
    let mut materials: Vec<_> = surfaces
        .map(|surface| Entry {
            name: assets.slot_of(&surface.material),
            ..Entry::new(surface.material.clone(), What::Asset(Kind::Material))
        })
        .collect();
    materials.sort_by(|a, b| compare(a.barcode.as_str(), b.barcode.as_str()));
    materials.dedup_by(|a, b| a.barcode == b.barcode);
    Folder {
        entries: meshes.chain(materials).collect(),
        ..Folder::default()
    }
}
