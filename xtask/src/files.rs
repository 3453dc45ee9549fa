//! Copies and writes files, with the path in every failure.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::process::Failure;

/// The checkout.
pub(crate) const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub(crate) fn at<T>(path: &Path, result: io::Result<T>) -> Result<T, Failure> {
    result.map_err(|error| format!("{}: {error}", path.display()).into())
}

pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let entries = at(folder, fs::read_dir(folder))?;
    at(folder, entries.map(|entry| Ok(entry?.path())).collect())
}

pub(crate) fn write(path: &Path, text: &str) -> Result<(), Failure> {
    make_folder_for(path)?;
    at(path, fs::write(path, text))
}

/// Copies a file, or a folder with all that it holds.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<(), Failure> {
    if !from.is_dir() {
        make_folder_for(to)?;
        return at(from, fs::copy(from, to)).map(drop);
    }
    list(from)?.iter().try_for_each(|path| {
        let name = path.file_name().expect("an entry has a name");
        copy(path, &to.join(name))
    })
}

fn make_folder_for(file: &Path) -> Result<(), Failure> {
    let folder = file.parent().expect("a file is in a folder");
    at(folder, fs::create_dir_all(folder))
}
