//! Builds maps' pallets with all that those depend on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dh_content::{Barcode, Diagnostic, Diagnostics, Library, Pallet, PalletHeader};

use crate::build::Build;
use crate::faulty::Faulty;
use crate::folder::{self, Folder};
use crate::plan::{Source, plan};
use crate::{Progress, REVISION, compiled, remedy};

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
    pub fn is_compiled(&self) -> bool {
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

    /// The map's pallets, of which only the missing and the stale are built. Other maps that are
    /// broken are left out, with a warning. No source is written.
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
        let run = Run {
            may_repair: true,
            ..Run::for_map(self, map, progress)
        };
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

/// What is wanted of one pallet.
#[derive(Clone, Copy)]
enum Goal<'a> {
    /// The cached one if it is fresh, and a new one otherwise.
    Fresh,
    /// The cached one, fresh or not.
    Last,
    /// A new one, in the cache.
    Cache,
    /// A new one, in this file.
    File(&'a Path),
    /// Its problems, or those of this file alone.
    Check(Option<&'a str>),
}

/// One pass over a pallet and its dependencies.
struct Run<'a> {
    /// Without one there is no cache, and dependencies are compiled in memory.
    workspace: Option<&'a Workspace>,
    progress: &'a Progress,
    pallets: Vec<Pallet>,
    problems: Diagnostics,
    /// The one map that is needed, if the others may be left out.
    wanted: Option<&'a Barcode>,
    may_repair: bool,
    repairs: Diagnostics,
    /// The errors of the maps that were left out.
    passed_over: Diagnostics,
}

impl<'a> Run<'a> {
    fn new(workspace: Option<&'a Workspace>, progress: &'a Progress) -> Self {
        Self {
            workspace,
            progress,
            pallets: Vec::new(),
            problems: Diagnostics::new(),
            wanted: None,
            may_repair: false,
            repairs: Diagnostics::new(),
            passed_over: Diagnostics::new(),
        }
    }

    fn for_map(workspace: &'a Workspace, map: &'a MapSource, progress: &'a Progress) -> Self {
        Self {
            wanted: Some(&map.barcode),
            ..Self::new(Some(workspace), progress)
        }
    }

    fn pallet(mut self, folder: Folder, goal: Goal) -> Result<Built, Diagnostics> {
        let sources = plan(folder)?;
        let count = sources.len();
        for (index, source) in sources.into_iter().enumerate() {
            self.progress.enter_pallet(index, count);
            let is_own = index + 1 == count;
            let goal = match goal {
                Goal::Last if source.folder == Folder::BuiltIn => Goal::Fresh,
                Goal::Last => Goal::Last,
                _ if is_own => goal,
                _ => Goal::Fresh,
            };
            match self.persist(source, goal, is_own && self.may_repair) {
                Some(pallet) => self.pallets.insert(0, pallet),
                None => return Err(self.problems),
            }
        }
        let library = Library::new(self.pallets);
        let stands = |map| remedy::stands(&library, map);
        if !self.passed_over.is_empty() && !self.wanted.is_none_or(stands) {
            return Err(self.passed_over);
        }
        self.progress.finish();
        if let Some(workspace) = self.workspace {
            *workspace.recent() = library.pallets().to_vec();
        }
        Ok(Built {
            library,
            warnings: self.problems,
            repairs: self.repairs,
        })
    }

    /// Obtains a pallet, and tries again for as long as a remedy answers the failure.
    fn persist(&mut self, mut source: Source, goal: Goal, mut may_repair: bool) -> Option<Pallet> {
        let mut said = std::mem::take(&mut self.problems);
        let pallet = loop {
            let pallet = self.obtain(&source, goal);
            let is_over = pallet.is_some() || self.progress.is_canceled();
            let Some(wanted) = self.wanted.filter(|_| !is_over) else {
                break pallet;
            };
            let repairs = match std::mem::take(&mut may_repair) {
                true => remedy::repair(&source, &self.problems),
                false => Diagnostics::new(),
            };
            if !repairs.is_empty() {
                said.extend(repairs.clone());
                self.repairs = repairs;
            } else if let Some(warnings) = remedy::leave_out(&mut source, &self.problems, wanted) {
                said.extend(warnings);
                self.passed_over.extend(self.problems.clone());
            } else {
                break None;
            }
            self.problems = Diagnostics::new();
        };
        said.extend(std::mem::take(&mut self.problems));
        self.problems = said;
        pallet
    }

    fn obtain(&mut self, source: &Source, goal: Goal) -> Option<Pallet> {
        let (file, only) = match goal {
            Goal::Fresh | Goal::Last | Goal::Cache => {
                (self.workspace.map(|it| it.cached(&source.folder)), None)
            }
            Goal::File(file) => (Some(file.to_owned()), None),
            Goal::Check(only) => (None, only),
        };
        let recent = (self.workspace).map_or_else(Vec::new, |it| it.recent().clone());
        let ready = match &source.folder {
            Folder::Compiled(file) => Some(file),
            _ => file.as_ref().filter(|_| matches!(goal, Goal::Last)),
        };
        if let Some(file) = ready {
            let manifest = source.folder.file(folder::MANIFEST);
            let read = match file.exists() {
                true => compiled::read(file, &recent),
                false => Err(Diagnostic::error(
                    manifest,
                    "this pallet has not been built yet",
                )),
            };
            return read.map_err(|problem| self.problems.push(problem)).ok();
        }
        // Only a map's pallets are drawn from, so only they need their large entries in memory.
        let previous = file.as_deref().and_then(|file| match self.wanted {
            Some(_) => Pallet::open_sharing(file, &recent).ok(),
            None => Pallet::open_lazily(file).ok(),
        });
        // A dependency may have lost something that this pallet refers to, so a pallet that
        // declares one always has its maps read again.
        if let (Goal::Fresh, Some(pallet)) = (goal, &previous)
            && source.manifest.dependencies.is_empty()
            && remedy::is_whole(pallet)
            && source.folder.matches(pallet.header())
            && pallet.verify().is_ok()
        {
            return previous;
        }

        let build = Build {
            source,
            dependencies: &self.pallets,
            previous: previous.as_ref(),
            only,
            is_lenient: self.wanted.is_some(),
            progress: self.progress,
        };
        let pallet = build.run(&mut self.problems)?;
        if previous.as_ref().is_some_and(|it| pallet.is_matched_by(it)) {
            return Some(pallet);
        }
        let write = |file: PathBuf| {
            folder::make_folder_for(&file)?;
            match goal {
                Goal::File(_) => pallet.write(&file),
                _ => pallet.write_spread(&file, previous.as_ref()),
            }
        };
        if let Some(Err(problem)) = file.map(write) {
            if !matches!(goal, Goal::Fresh) {
                self.problems.push(problem);
                return None;
            }
            // A full or read-only cache need not keep anyone from opening a map.
            self.problems
                .push(Diagnostic::warning(problem.file, problem.message));
        }
        Some(pallet)
    }
}
