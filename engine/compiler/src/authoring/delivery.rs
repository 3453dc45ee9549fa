//! Changes to files that happen together or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use dh_content::{Diagnostic, create_atomically, write_atomically};

use crate::folder::make_folder_for;

/// What has been done so far. Dropped without [`Delivery::keep`], it takes all of that back.
#[derive(Default)]
pub(super) struct Delivery(Vec<Step>);

enum Step {
    Folder(PathBuf),
    File(PathBuf),
    /// With the bytes that the file had.
    Rewritten(PathBuf, Vec<u8>),
    Moved {
        from: PathBuf,
        to: PathBuf,
    },
}

impl Delivery {
    /// Writes a file that does not exist yet.
    pub(super) fn add(&mut self, file: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        if file.symlink_metadata().is_ok() {
            return Err(taken(file));
        }
        self.make_way(file)?;
        create_atomically(file, bytes)?;
        self.0.push(Step::File(file.into()));
        Ok(())
    }

    /// Replaces a file, provided that it still holds `old`.
    pub(super) fn rewrite(&mut self, file: &Path, old: &[u8], new: &str) -> Result<(), Diagnostic> {
        if !fs::read(file).is_ok_and(|now| now == old) {
            return Err(Diagnostic::error(file, "it changed meanwhile; try again"));
        }
        write_atomically(file, new.as_bytes())?;
        self.0.push(Step::Rewritten(file.into(), old.into()));
        Ok(())
    }

    /// Refuses a move to where something is.
    pub(super) fn check_free(from: &Path, to: &Path) -> Result<(), Diagnostic> {
        match to.symlink_metadata().is_ok() && !is_respelling(from, to) {
            true => Err(taken(to)),
            false => Ok(()),
        }
    }

    /// Moves a file or a folder to where nothing is.
    pub(super) fn shift(&mut self, from: &Path, to: &Path) -> Result<(), Diagnostic> {
        Self::check_free(from, to)?;
        self.make_way(to)?;
        fs::rename(from, to)
            .map_err(|cause| Diagnostic::error(from, format!("it cannot be moved: {cause}")))?;
        let (from, to) = (from.into(), to.into());
        self.0.push(Step::Moved { from, to });
        Ok(())
    }

    pub(super) fn keep(mut self) {
        self.0.clear();
    }

    /// Takes everything back, and says what it could not.
    pub(super) fn take_back(&mut self) -> Vec<Diagnostic> {
        let undo = |step| match step {
            // One that somebody has put a file in since is theirs.
            Step::Folder(folder) => fs::remove_dir(folder).ok().and(None),
            Step::File(file) => fs::remove_file(&file).err().map(|why| stuck(&file, why)),
            Step::Rewritten(file, old) => {
                (write_atomically(&file, &old).err()).map(|why| stuck(&file, why.message))
            }
            Step::Moved { from, to } => fs::rename(&to, from).err().map(|why| stuck(&to, why)),
        };
        self.0.drain(..).rev().filter_map(undo).collect()
    }

    fn make_way(&mut self, file: &Path) -> Result<(), Diagnostic> {
        let first_new = self.0.len();
        for folder in file.ancestors().skip(1).take_while(|it| !it.exists()) {
            self.0.insert(first_new, Step::Folder(folder.into()));
        }
        make_folder_for(file)
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        // The failure that led here is the one to report, so these go unheard.
        self.take_back();
    }
}

/// Whether `to` only seems to exist, because the file system takes it for `from`.
fn is_respelling(from: &Path, to: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut beside = to.parent().into_iter().flat_map(fs::read_dir).flatten();
    folded(from) == folded(to)
        && from.parent() == to.parent()
        && !beside.any(|entry| entry.is_ok_and(|it| Some(&*it.file_name()) == to.file_name()))
}

fn taken(file: &Path) -> Diagnostic {
    Diagnostic::error(file, "it exists already; choose another name")
}

fn stuck(file: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(file, format!("it could not be put back: {cause}"))
}
