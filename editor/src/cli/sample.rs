//! The sample level, which travels inside the program and is copied out to be edited.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static SAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample");

/// Copies the sample pallet into a workspace unless it is there already, and returns its map.
pub(super) fn install(workspace: &Path) -> Result<PathBuf, String> {
    let pallet = workspace.join("sample");
    if !pallet.exists() {
        copy(workspace, &pallet).map_err(|error| format!("{}: {error}", pallet.display()))?;
        log::info!("The sample level is yours to edit, in {}", pallet.display());
    }
    Ok(pallet.join("maps").join("courtyard.dh-map"))
}

/// The copy is made beside its place and then renamed, so that half of one is never found there.
fn copy(workspace: &Path, pallet: &Path) -> io::Result<()> {
    std::fs::create_dir_all(workspace)?;
    let beside = tempfile::tempdir_in(workspace)?;
    let whole = beside.path().join("sample");
    std::fs::create_dir(&whole)?;
    SAMPLE.extract(&whole)?;
    std::fs::rename(whole, pallet)
}
