//! One pass over a pallet and its dependencies, which reads each from the cache or builds it.

use std::path::{Path, PathBuf};

use dh_content::{Barcode, Diagnostic, Diagnostics, Library, Pallet};

use crate::build::Build;
use crate::folder::{self, Folder};
use crate::plan::{Source, plan};
use crate::{Built, MapSource, Progress, Workspace, compiled, remedy};

/// What is wanted of one pallet.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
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

pub(crate) struct Run<'a> {
    /// Without one there is no cache, and dependencies are compiled in memory.
    workspace: Option<&'a Workspace>,
    progress: &'a Progress,
    pallets: Vec<Pallet>,
    problems: Diagnostics,
    /// The one map that is needed, if the others may be left out.
    wanted: Option<&'a Barcode>,
    may_repair: bool,
    repairs: Diagnostics,
    /// The errors of the files that were left out.
    passed_over: Diagnostics,
}

impl<'a> Run<'a> {
    pub(crate) fn new(workspace: Option<&'a Workspace>, progress: &'a Progress) -> Self {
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

    pub(crate) fn for_map(
        workspace: &'a Workspace,
        map: &'a MapSource,
        progress: &'a Progress,
    ) -> Self {
        Self {
            wanted: Some(&map.barcode),
            ..Self::new(Some(workspace), progress)
        }
    }

    pub(crate) fn repairing(self) -> Self {
        Self {
            may_repair: true,
            ..self
        }
    }

    pub(crate) fn pallet(mut self, folder: Folder, goal: Goal) -> Result<Built, Diagnostics> {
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
            } else if let Some(warnings) =
                remedy::leave_out(&mut source, &self.problems, wanted, &self.pallets)
            {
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
            && remedy::is_whole(pallet, source)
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
