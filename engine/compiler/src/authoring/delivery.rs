//! New files that arrive together or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use dh_content::Diagnostic;

use crate::folder::write_file;

/// Files written so far. Dropped without [`Delivery::keep`], it takes them and their new folders
/// away again.
#[derive(Default)]
pub(super) struct Delivery {
    files: Vec<PathBuf>,
    /// Parents first.
    folders: Vec<PathBuf>,
}

impl Delivery {
    /// Writes a file that does not exist yet.
    pub(super) fn add(&mut self, file: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        if file.symlink_metadata().is_ok() {
            return Err(Diagnostic::error(
                file,
                "it exists already; choose another name",
            ));
        }
        let first_new = self.folders.len();
        for folder in file
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists())
        {
            self.folders.insert(first_new, folder.into());
        }
        write_file(file, bytes)?;
        self.files.push(file.into());
        Ok(())
    }

    pub(super) fn keep(mut self) {
        self.files.clear();
        self.folders.clear();
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        // The failure that led here is the one to report, so these go unheard.
        for file in &self.files {
            fs::remove_file(file).ok();
        }
        for folder in self.folders.iter().rev() {
            fs::remove_dir(folder).ok();
        }
    }
}
