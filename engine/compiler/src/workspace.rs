//! The ways to ask for a map's pallets, and where they are kept.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dh_content::{Barcode, Diagnostic, Diagnostics, Library, Pallet, PalletHeader};

use crate::faulty::Faulty;
use crate::folder::{self, Folder};
use crate::plan::{Source, plan};
use crate::run::{Goal, Run};
use crate::{Progress, REVISION, compiled};

/// Where a checkout of the engine keeps core's sources.
const CORE_IN_CHECKOUT: &str = "engine/compiler/core";

/// A map, and where its source is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapSource {
    /// Its barcode, with the extension.
    pub barcode: Barcode,
    /// Its `.dh-map`; none for a map that is built into the program, or that came compiled.
    pub file: Option<PathBuf>,
    /// Its pallet's folder, or the `.pallet` that it came in; none for one built into the program.
    pub pallet: Option<PathBuf>,
}

impl MapSource {
    /// The source of this built-in map in a checkout of the engine, if `checkout` is one, or is
    /// the folder of its core pallet.
    pub fn in_checkout(&self, checkout: &Path) -> Option<Self> {
        let checkout = folder::absolute(checkout).ok()?;
        let path = self.barcode.path();
        let source = [checkout.join(CORE_IN_CHECKOUT), checkout]
            .into_iter()
            .filter_map(|root| Source::open(Folder::Disk(root)).ok())
            .find(|source| source.id() == self.barcode.pallet() && source.folder.contains(path))?;
        Some(Self {
            barcode: self.barcode.clone(),
            file: Some(source.folder.file(path)),
            pallet: source.folder.root().map(Path::to_owned),
        })
    }

    /// Whether it came in a compiled pallet, with no source.
    pub(crate) fn is_compiled(&self) -> bool {
        self.file.is_none() && self.pallet.is_some()
    }

    pub(crate) fn folder(&self) -> Folder {
        match self.pallet.clone() {
            Some(file) if self.is_compiled() => Folder::Compiled(file),
            Some(root) => Folder::Disk(root),
            None => Folder::BuiltIn,
        }
    }
}

/// What a build or a load gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    /// The pallet, first, and all that it depends on.
    pub library: Library,
    /// The warnings of the pallets that were compiled this time.
    pub warnings: Diagnostics,
    /// What was mended in the sources on the way. These are among the warnings too.
    pub repairs: Diagnostics,
}

/// Finds sources and keeps what is built from them. Nothing is written beside a source.
#[derive(Clone, Debug)]
pub struct Workspace {
    /// The pallets of the last build, whose large entries the next one need not read.
    recent: Arc<Mutex<Vec<Pallet>>>,
    /// The warnings that supplying has logged.
    logged: Arc<Mutex<BTreeSet<String>>>,
    pub(crate) faulty: Faulty,
    cache: PathBuf,
    pub(crate) default_workspace: PathBuf,
}

impl Workspace {
    /// Compiled pallets go in `cache`, and a barcode is looked for among the pallets in
    /// `default_workspace`. Neither folder need exist yet.
    pub fn new(cache: PathBuf, default_workspace: PathBuf) -> Self {
        Self {
            recent: Arc::default(),
            logged: Arc::default(),
            faulty: Faulty::default(),
            cache,
            default_workspace,
        }
    }

    /// The same folders, for side work that should not displace what this one keeps in memory.
    pub fn apart(&self) -> Self {
        Self::new(self.cache.clone(), self.default_workspace.clone())
    }

    /// The folder for what can be made again.
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// The folder of the user's own pallets.
    pub fn default_workspace(&self) -> &Path {
        &self.default_workspace
    }

    /// Where the map's pallet is kept once it is built.
    pub fn built_path(&self, map: &MapSource) -> PathBuf {
        self.cached(&map.folder())
    }

    /// Whether the map's pallet, or one that it depends on, is not built from the files as they are
    /// now. It reads every source, so call it off the frame thread.
    pub fn is_stale(&self, map: &MapSource) -> bool {
        let fresh = |source: &Source| {
            PalletHeader::read(&self.cached(&source.folder))
                .is_ok_and(|header| source.folder.matches(&header))
        };
        !plan(map.folder()).is_ok_and(|sources| sources.iter().all(fresh))
    }

    /// The map's pallets, of which only the missing and the stale are built. Broken files that the
    /// map does not use are left out, with a warning. No source is written.
    pub fn load(&self, map: &MapSource, progress: &Progress) -> Result<Built, Diagnostics> {
        let built = Run::for_map(self, map, progress).pallet(map.folder(), Goal::Fresh);
        built.inspect(|built| self.note_placeholders(map, built))
    }

    /// The map's pallets as they were last built, stale or not. It compiles none but the one that
    /// is built into the program, and fails if any other is missing or damaged.
    pub fn last_built(&self, map: &MapSource, progress: &Progress) -> Result<Built, Diagnostics> {
        let built = Run::new(Some(self), progress).pallet(map.folder(), Goal::Last)?;
        if built.library.fingerprint(&map.barcode).is_none() {
            let file = map.folder().file(map.barcode.path());
            return Err(Diagnostic::error(file, "its pallet's last build does not have it").into());
        }
        Ok(built)
    }

    /// Like [`Self::load`], but first it finishes a rename that a crash cut short, and mends those
    /// of the pallet's maps whose records share an id.
    pub fn open(&self, map: &MapSource, progress: &Progress) -> Result<Built, Diagnostics> {
        self.mend(map, progress, Goal::Fresh)
    }

    /// Like [`Self::open`], but the map's own pallet is built whether or not it is stale.
    pub fn build(&self, map: &MapSource, progress: &Progress) -> Result<Built, Diagnostics> {
        self.mend(map, progress, Goal::Cache)
    }

    fn mend(&self, map: &MapSource, progress: &Progress, goal: Goal) -> Result<Built, Diagnostics> {
        for warning in self.files(map).finish_renames().iter() {
            log::warn!("{warning}");
        }
        let run = Run::for_map(self, map, progress).repairing();
        let built = run.pallet(map.folder(), goal);
        built.inspect(|built| self.note_placeholders(map, built))
    }

    /// Builds the pallet that is or holds `path`. Any broken map fails it, and none is mended.
    ///
    /// Large entries that were taken over stay in the cache, as with [`Pallet::open_lazily`].
    pub fn build_folder(&self, path: &Path, progress: &Progress) -> Result<Built, Diagnostics> {
        Run::new(Some(self), progress).pallet(Folder::holding(path)?.0, Goal::Cache)
    }

    /// Whether a warning is heard for the first time.
    pub(crate) fn is_news(&self, warning: &str) -> bool {
        let mut logged = self.logged.lock().unwrap_or_else(PoisonError::into_inner);
        logged.insert(warning.into())
    }

    pub(crate) fn recent(&self) -> MutexGuard<'_, Vec<Pallet>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the pallet that is or holds `path` is kept once it is built.
    pub fn compiled_path(&self, path: &Path) -> Result<PathBuf, Diagnostics> {
        Ok(self.cached(&Folder::holding(path)?.0))
    }

    pub(crate) fn cached(&self, folder: &Folder) -> PathBuf {
        if let Folder::Compiled(file) = folder {
            return file.clone();
        }
        let name = folder.root().map_or_else(
            || folder::CORE.to_owned(),
            |root| {
                let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
                blake3::hash(root.as_os_str().as_encoded_bytes()).to_hex()[..32].to_owned()
            },
        );
        self.cache
            .join("pallets")
            .join(format!("{name}-{REVISION}.pallet"))
    }
}

/// Builds the pallet that is or holds `path` into the file `out`, which a failure leaves as it was.
pub fn build_to(path: &Path, out: &Path, progress: &Progress) -> Result<Built, Diagnostics> {
    Run::new(None, progress).pallet(Folder::holding(path)?.0, Goal::File(out))
}

/// Every problem of a pallet, or of one source file and what it refers to. Nothing is written.
///
/// A compiled pallet is checked for damage.
pub fn check(path: &Path) -> Diagnostics {
    check_and_build(path).0
}

/// As [`check`], with what was compiled of the sources on the way, if they have no error.
pub fn check_and_build(path: &Path) -> (Diagnostics, Option<Library>) {
    if compiled::is_compiled(path) {
        let damage = compiled::read(path, &[]).err();
        return (
            damage.map_or_else(Diagnostics::new, Diagnostics::from),
            None,
        );
    }
    let checked = Folder::holding(path)
        .map_err(Diagnostics::from)
        .and_then(|(folder, inner)| {
            let whole = path.is_dir() || inner == folder::MANIFEST;
            if !whole && folder::kind_of(&inner).is_none() {
                return Err(
                    Diagnostic::error(path, "it is not a map, a material or a model").into(),
                );
            }
            Run::new(None, &Progress::new()).pallet(folder, Goal::Check((!whole).then_some(&inner)))
        });
    checked.map_or_else(
        |problems| (problems, None),
        |built| (built.warnings, Some(built.library)),
    )
}
