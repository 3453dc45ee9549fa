//! The one reader of a workspace's folders, which remembers and watches each that it has read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dh_compiler::Workspace;
use dh_content::Barcode;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::{Entry, Folder, What, is_workspace, place};
use super::pallets::Pallet;

/// Where pallets are looked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scope {
    /// The open map's pallet.
    pub own: Option<PathBuf>,
    /// The folder that holds it.
    pub root: PathBuf,
    /// More pallets, or folders of them.
    pub others: Vec<PathBuf>,
    /// How many folders down a pallet may be.
    pub depth: usize,
}

type Table = Arc<Result<Vec<(String, u64)>, String>>;

#[derive(Default)]
struct Memory {
    pallets: Arc<[Pallet]>,
    hunted: Vec<PathBuf>,
    folders: FxHashMap<String, Arc<Folder>>,
    tables: FxHashMap<String, Table>,
}

#[derive(Default)]
struct Watching {
    watcher: Option<RecommendedWatcher>,
    folders: FxHashSet<PathBuf>,
    has_warned: bool,
}

/// Its calls wait for the disk, so the frame thread makes none but [`Self::reads`].
pub(super) struct Walker {
    pub workspace: Workspace,
    pub scope: Scope,
    memory: Mutex<Memory>,
    watching: Mutex<Watching>,
    reads: AtomicUsize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Walker {
    pub(super) fn new(workspace: Workspace, scope: Scope) -> Self {
        Self {
            workspace,
            scope,
            memory: Mutex::default(),
            watching: Mutex::default(),
            reads: AtomicUsize::new(0),
        }
    }

    pub(super) fn set_watcher(&self, watcher: Option<RecommendedWatcher>) {
        lock(&self.watching).watcher = watcher;
    }

    /// How many times a folder has been read from the disk, for whatever purpose.
    pub(super) fn reads(&self) -> usize {
        self.reads.load(Ordering::Relaxed)
    }

    /// Counts a read. The watch comes first, so that no change falls between the two.
    pub(super) fn begin_reading(&self, folder: &Path) {
        self.watch(folder);
        self.reads.fetch_add(1, Ordering::Relaxed);
    }

    /// Watches one folder alone, since a recursive watch would walk all that is under it.
    pub(super) fn watch(&self, folder: &Path) {
        let watching = &mut *lock(&self.watching);
        let Some(watcher) = &mut watching.watcher else {
            return;
        };
        if watching.folders.contains(folder) {
            return;
        }
        match watcher.watch(folder, RecursiveMode::NonRecursive) {
            Ok(()) => drop(watching.folders.insert(folder.to_owned())),
            Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                if !std::mem::replace(&mut watching.has_warned, true) {
                    log::warn!("some changes to assets will need a Refresh: {error}");
                }
            }
            Err(_) => {}
        }
    }

    pub(super) fn pallets(&self) -> Arc<[Pallet]> {
        lock(&self.memory).pallets.clone()
    }

    /// A folder as it was last read. The first call reads it.
    pub(super) fn folder(&self, place: &Barcode) -> Arc<Folder> {
        if let Some(known) = lock(&self.memory).folders.get(place.as_str()) {
            return known.clone();
        }
        let read = Arc::new(self.read(place));
        let folders = &mut lock(&self.memory).folders;
        folders.entry(place.to_string()).or_insert(read).clone()
    }

    /// The paths of a pallet's folders that have been read, and of those that they list.
    pub(super) fn known_folders_of(&self, id: &str) -> BTreeSet<String> {
        let memory = lock(&self.memory);
        let listed = memory.folders.values().flat_map(|it| it.subfolders());
        let own = listed.filter(|it| it.barcode.pallet() == id && !it.is_link);
        own.map(|it| it.barcode.path().to_owned()).collect()
    }

    fn read(&self, place: &Barcode) -> Folder {
        let pallets = self.pallets();
        if is_workspace(place) {
            let entries = pallets.iter().map(|pallet| Entry {
                fault: pallet.fault.clone(),
                ..Entry::new(pallet.root.clone(), What::Pallet)
            });
            return Folder {
                entries: entries.collect(),
                folders: pallets.len(),
                ..Folder::default()
            };
        }
        let id = place.pallet();
        let Some(pallet) = pallets.iter().find(|it| it.root.pallet() == id) else {
            let root = self.scope.root.display();
            return Folder::broken(format_args!("{root}: the pallet \"{id}\" is not here"));
        };
        if let Some((root, path)) = pallet.folder().zip(pallet.file(place.path())) {
            self.begin_reading(&path);
            return Folder::read(place, root, &path);
        }
        let known = lock(&self.memory).tables.get(id).cloned();
        let read = || Arc::new(pallet.home.table().map_err(|problem| problem.to_string()));
        let table = known.unwrap_or_else(read);
        (lock(&self.memory).tables).insert(id.to_owned(), table.clone());
        match &*table {
            Ok(table) => Folder::from_table(place, table),
            Err(fault) => Folder::broken(fault),
        }
    }

    /// Reads again what these paths bear on, or everything. It gives the folders that differ.
    pub(super) fn read_again(&self, changed: Option<&FxHashSet<PathBuf>>) -> Vec<Barcode> {
        let holders: FxHashSet<_> = (changed.into_iter().flatten())
            .filter_map(|path| path.parent())
            .collect();
        let is_replaced = |folder: &Path| {
            changed.is_none_or(|changed| folder.ancestors().any(|it| changed.contains(it)))
        };
        let is_touched = |folder: &Path| holders.contains(folder) || is_replaced(folder);
        // A folder that is made again in the same place is another to the system.
        (lock(&self.watching).folders).retain(|folder| !is_replaced(folder));

        let (before, hunted) = (self.pallets(), lock(&self.memory).hunted.clone());
        let is_manifest = |path: &PathBuf| path.ends_with("pallet.dh");
        let hunts = changed.is_none_or(|changed| changed.iter().any(is_manifest))
            || hunted.iter().any(|folder| is_touched(folder));
        if hunts {
            let (pallets, hunted) = self.hunt();
            let memory = &mut *lock(&self.memory);
            (memory.pallets, memory.hunted) = (pallets.into(), hunted);
            memory.tables.clear();
        }
        let pallets = self.pallets();
        let known = lock(&self.memory).folders.clone();
        let mut differing = Vec::new();
        for (name, old) in known {
            let place = place(&name);
            let pallet = pallets.iter().find(|it| it.root.pallet() == place.pallet());
            let is_suspect = match pallet.and_then(|it| Some((it, it.file(place.path())?))) {
                Some((pallet, path)) => is_touched(&path) || !before.contains(pallet),
                None => hunts,
            };
            let new = is_suspect.then(|| self.read(&place));
            if let Some(new) = new.filter(|new| *new != *old) {
                lock(&self.memory).folders.insert(name, Arc::new(new));
                differing.push(place);
            }
        }
        differing
    }
}
