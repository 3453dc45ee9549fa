//! Finds maps, and builds their pallets with all that those depend on.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dh_content::{AssetKind, Barcode, Diagnostic, Diagnostics, Library, Pallet, PalletHeader};

use crate::build::Build;
use crate::folder::{self, Folder};
use crate::plan::{Source, plan};
use crate::{Progress, REVISION};

/// A map, and where its source is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapSource {
    /// Its barcode, with the extension.
    pub barcode: Barcode,
    /// Its `.dh-map`; none for a map that is built into the program.
    pub file: Option<PathBuf>,
    /// Its pallet's folder; none for a map that is built into the program.
    pub pallet: Option<PathBuf>,
}

impl MapSource {
    fn folder(&self) -> Folder {
        self.pallet.clone().map_or(Folder::BuiltIn, Folder::Disk)
    }
}

/// What a build or a load gives.
#[derive(Debug)]
pub struct Built {
    /// The pallet, first, and all that it depends on.
    pub library: Library,
    /// The warnings of the pallets that were compiled this time.
    pub warnings: Diagnostics,
}

/// Finds sources and keeps what is built from them. Nothing is written beside a source.
#[derive(Clone, Debug)]
pub struct Workspace {
    /// The pallets of the last build, whose large entries the next one need not read.
    recent: Arc<Mutex<Vec<Pallet>>>,
    cache: PathBuf,
    default_workspace: PathBuf,
}

impl Workspace {
    /// Compiled pallets go in `cache`, and a barcode is looked for among the pallets in
    /// `default_workspace`. Neither folder need exist yet.
    pub fn new(cache: PathBuf, default_workspace: PathBuf) -> Self {
        Self {
            recent: Arc::default(),
            cache,
            default_workspace,
        }
    }

    /// Finds a map by the path of its `.dh-map`, or by a barcode such as `core:maps/flat-map`.
    pub fn locate(&self, map: &str) -> Result<MapSource, Diagnostics> {
        let refuse = |message: String| Diagnostics::from(Diagnostic::error(map, message));
        let file = Path::new(map);
        let barcode = Barcode::parse(map, "").ok().filter(|_| !file.exists());
        let (source, path) = match barcode {
            Some(barcode) => {
                let (id, workspace) = (barcode.pallet(), &self.default_workspace);
                let root = folder::absolute(workspace).ok();
                let source = Source::find(root.as_deref(), id)?.ok_or_else(|| {
                    refuse(format!(
                        "no pallet in {} has the id \"{id}\"",
                        workspace.display()
                    ))
                })?;
                (source, barcode.with_extension("dh-map").path().to_owned())
            }
            None => {
                let (folder, path) = Folder::holding(file)?;
                (Source::open(folder)?, path)
            }
        };
        match folder::kind_of(&path) {
            Some(AssetKind::Map) if source.folder.contains(&path) => {}
            Some(AssetKind::Map) => return Err(refuse("its pallet has no such map".into())),
            _ => return Err(refuse("it is not a map: name a .dh-map file".into())),
        }
        let root = source.folder.root();
        Ok(MapSource {
            barcode: Barcode::new(source.id(), &path),
            file: root.map(|_| source.folder.file(&path)),
            pallet: root.map(Path::to_owned),
        })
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

    /// The map's pallets, of which only the missing and the stale are built.
    pub fn load(&self, map: &MapSource, progress: &Progress) -> Result<Built, Diagnostics> {
        Run::new(Some(self), progress).pallet(map.folder(), Goal::Fresh)
    }

    /// Builds the map's pallet, and those of its dependencies that are stale.
    pub fn build(&self, map: &MapSource, progress: &Progress) -> Result<Built, Diagnostics> {
        Run::new(Some(self), progress).pallet(map.folder(), Goal::Cache)
    }

    /// Like [`Self::build`], for the pallet that is or holds `path`.
    pub fn build_folder(&self, path: &Path, progress: &Progress) -> Result<Built, Diagnostics> {
        Run::new(Some(self), progress).pallet(Folder::holding(path)?.0, Goal::Cache)
    }

    fn recent(&self) -> MutexGuard<'_, Vec<Pallet>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the pallet that is or holds `path` is kept once it is built.
    pub fn compiled_path(&self, path: &Path) -> Result<PathBuf, Diagnostics> {
        Ok(self.cached(&Folder::holding(path)?.0))
    }

    fn cached(&self, folder: &Folder) -> PathBuf {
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
pub fn check(path: &Path) -> Diagnostics {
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
    checked.map_or_else(|problems| problems, |built| built.warnings)
}

/// What is wanted of one pallet.
#[derive(Clone, Copy)]
enum Goal<'a> {
    /// The cached one if it is fresh, and a new one otherwise.
    Fresh,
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
}

impl<'a> Run<'a> {
    fn new(workspace: Option<&'a Workspace>, progress: &'a Progress) -> Self {
        Self {
            workspace,
            progress,
            pallets: Vec::new(),
            problems: Diagnostics::new(),
        }
    }

    fn pallet(mut self, folder: Folder, goal: Goal) -> Result<Built, Diagnostics> {
        let mut sources = plan(folder)?.into_iter().peekable();
        while let Some(source) = sources.next() {
            let goal = sources.peek().map_or(goal, |_| Goal::Fresh);
            match self.obtain(&source, goal) {
                Some(pallet) => self.pallets.insert(0, pallet),
                None => return Err(self.problems),
            }
        }
        self.progress.finish();
        if let Some(workspace) = self.workspace {
            workspace.recent().clone_from(&self.pallets);
        }
        Ok(Built {
            library: Library::new(self.pallets),
            warnings: self.problems,
        })
    }

    fn obtain(&mut self, source: &Source, goal: Goal) -> Option<Pallet> {
        let (file, only) = match goal {
            Goal::Fresh | Goal::Cache => (self.workspace.map(|it| it.cached(&source.folder)), None),
            Goal::File(file) => (Some(file.to_owned()), None),
            Goal::Check(only) => (None, only),
        };
        let recent = (self.workspace).map_or_else(Vec::new, |it| it.recent().clone());
        let previous = (file.as_deref()).and_then(|file| Pallet::open_sharing(file, &recent).ok());
        // A dependency may have lost something that this pallet refers to, so a pallet that
        // declares one always has its maps read again.
        if let (Goal::Fresh, Some(pallet)) = (goal, &previous)
            && source.manifest.dependencies.is_empty()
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
