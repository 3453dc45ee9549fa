//! Finds a workspace's pallets, and tells how far each one's build is behind its source.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dh_compiler::Home;
use dh_content::Barcode;

use super::folder::{compare, parent_of};
use super::walker::Walker;

/// A pallet may lie in somebody's home folder, all of which is not worth a search.
const MOST_HUNTED: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pallet {
    /// Its id and a colon.
    pub root: Barcode,
    pub home: Home,
    /// Whether it lies where the open map's references are looked for.
    pub is_in_reach: bool,
    /// What is wrong with its manifest. Its id is then its folder's name.
    pub fault: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    Built,
    Stale,
    Unbuilt,
    CompiledOnly,
}

impl Pallet {
    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.home {
            Home::Source(root) => Some(root),
            _ => None,
        }
    }

    /// Where one of its files or folders is on disk.
    pub(crate) fn file(&self, path: &str) -> Option<PathBuf> {
        let steps = path.split('/').filter(|step| !step.is_empty());
        Some(steps.fold(self.folder()?.to_owned(), |file, step| file.join(step)))
    }

    fn new(home: Home, path: &Path, is_in_reach: bool) -> Self {
        let id = home.id();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            root: Barcode::new(id.as_deref().unwrap_or(&stem.replace(':', "")), ""),
            fault: id.err().map(|problems| problems.to_string().trim().into()),
            home,
            is_in_reach,
        }
    }
}

impl Walker {
    /// Source pallets and then compiled ones, and the folders that were looked in. Of two with one
    /// id, the nearer to the open map is kept.
    pub(super) fn hunt(&self) -> (Vec<Pallet>, Vec<PathBuf>) {
        let scope = &self.scope;
        let named = (scope.own.iter().chain(&scope.others))
            .filter_map(|path| Some((Home::at(path)?, path)));
        let is_beside = |path: &Path| path.parent() == Some(&scope.root);
        let mut pallets: Vec<_> = named
            .map(|(home, path)| Pallet::new(home, path, is_beside(path)))
            .collect();
        let roots = std::iter::once(&scope.root).chain(&scope.others);
        let roots = roots.filter(|root| Home::at(root).is_none() || **root == scope.root);
        let mut waiting: VecDeque<_> = roots.map(|root| (root.clone(), 1)).collect();
        let mut hunted = Vec::new();
        while let Some((folder, depth)) = waiting.pop_front().filter(|_| hunted.len() < MOST_HUNTED)
        {
            if hunted.contains(&folder) {
                continue;
            }
            self.begin_reading(&folder);
            let found = std::fs::read_dir(&folder).into_iter().flatten().flatten();
            let mut found: Vec<_> = found.collect();
            found.sort_by_key(|it| it.file_name());
            for found in found {
                let path = found.path();
                if found.file_name().as_encoded_bytes().starts_with(b".") {
                    continue;
                } else if let Some(home) = Home::at(&path) {
                    pallets.push(Pallet::new(home, &path, is_beside(&path)));
                } else if depth < scope.depth
                    && path != self.workspace.cache()
                    && found.file_type().is_ok_and(|it| it.is_dir())
                {
                    waiting.push_back((path, depth + 1));
                }
            }
            hunted.push(folder);
        }
        pallets.push(Pallet::new(Home::BuiltIn, Path::new(""), true));
        pallets.sort_by_key(|pallet| (!pallet.is_in_reach, pallet.folder().is_none()));
        let mut ids = BTreeSet::new();
        pallets.retain(|pallet| ids.insert(pallet.root.pallet().to_owned()));
        pallets.sort_by(|a, b| {
            let by_home = a.folder().is_none().cmp(&b.folder().is_none());
            by_home.then_with(|| compare(a.root.pallet(), b.root.pallet()))
        });
        (pallets, hunted)
    }

    /// It looks at the dates of the build's inputs, and reads only the folders that were written
    /// since, to find files that the build lacks.
    pub(super) fn marker(&self, pallet: &Pallet) -> Marker {
        let Some(root) = pallet.folder() else {
            return Marker::CompiledOnly;
        };
        let Some(build) = self.workspace.last_build(root) else {
            return Marker::Unbuilt;
        };
        let id = pallet.root.pallet();
        let mut seen = self.known_folders_of(id);
        for input in build.inputs() {
            let input = format!("{id}:{input}");
            let above = std::iter::successors(parent_of(&input), |it| parent_of(it));
            seen.extend(above.filter_map(|it| Some(it.strip_prefix(id)?[1..].to_owned())));
        }
        let folders = seen.iter().filter_map(|path| pallet.file(path));
        folders.for_each(|folder| self.watch(&folder));
        if build.has_changed_input() {
            return Marker::Stale;
        }
        let mut waiting: Vec<String> = seen.iter().cloned().collect();
        while let Some(path) = waiting.pop() {
            if !build.is_older_than(&path) {
                continue;
            }
            let folder = self.folder(&Barcode::new(id, &path));
            if (folder.files().iter()).any(|file| build.lacks(file.barcode.path())) {
                return Marker::Stale;
            }
            let inner = folder.subfolders().iter().filter(|it| !it.is_link);
            let inner = inner.map(|it| it.barcode.path().to_owned());
            waiting.extend(inner.filter(|path| seen.insert(path.clone())));
        }
        Marker::Built
    }
}
