//! The sample pallet, which travels inside the program and is copied out to be edited.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use dh_content::write_atomically;
use include_dir::{Dir, File, include_dir};

static SAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample");

/// Lists the files that have been copied out, so that one which the user deletes stays deleted.
const LEDGER: &str = ".installed";

/// Copies the sample into a workspace, or gives the one there the files that it never had. No file
/// is replaced. Returns its first map.
pub(super) fn install(workspace: &Path) -> Result<PathBuf, String> {
    let pallet = workspace.join("sample");
    let map = pallet.join("maps").join("courtyard.dh-map");
    if !pallet.exists() {
        copy(workspace, &pallet).map_err(|error| format!("{}: {error}", pallet.display()))?;
        log::info!("The sample level is yours to edit, in {}", pallet.display());
    } else if (map.exists() || pallet.join(LEDGER).exists())
        && let Err(error) = fill(&pallet)
    {
        log::warn!(
            "{}: the sample's new files were not added: {error}",
            pallet.display()
        );
    }
    Ok(map)
}

/// The copy is made beside its place and then renamed, so that half of one is never found there.
fn copy(workspace: &Path, pallet: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(workspace)?;
    let beside = tempfile::tempdir_in(workspace)?;
    let whole = beside.path().join("sample");
    fs::create_dir(&whole)?;
    SAMPLE.extract(&whole)?;
    fill(&whole)?;
    // Another process may have been quicker.
    match fs::rename(whole, pallet) {
        Err(error) if !pallet.exists() => Err(error.into()),
        _ => Ok(()),
    }
}

fn fill(pallet: &Path) -> Result<(), Box<dyn Error>> {
    let mut ledger = fs::read_to_string(pallet.join(LEDGER)).unwrap_or_default();
    let known: BTreeSet<PathBuf> = ledger.lines().map(PathBuf::from).collect();
    let mut new = files(&SAMPLE);
    new.retain(|file| !known.contains(file.path()));
    for file in &new {
        let place = pallet.join(file.path());
        if place.symlink_metadata().is_err() {
            fs::create_dir_all(place.parent().unwrap_or(pallet))?;
            write_atomically(&place, file.contents())?;
        }
        ledger += &format!("{}\n", file.path().display());
    }
    if !new.is_empty() {
        write_atomically(&pallet.join(LEDGER), ledger.as_bytes())?;
    }
    Ok(())
}

fn files<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    folder
        .files()
        .chain(folder.dirs().flat_map(files))
        .collect()
}
