//! Writes a Save only over the very bytes that it was planned against.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::{SaveError, plan};
use crate::atomic::Staged;
use crate::source::{SourceText, read_bytes};
use crate::{Changes, Diagnostic, Digest, Registry, sweep_unfinished};

/// How often a Save starts again because somebody else wrote the file meanwhile.
const ATTEMPTS: usize = 5;

/// The BLAKE3 hashes of a map's source on either side of a Save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The bytes that the changes were written into.
    pub found: Digest,
    /// The bytes that the file holds now.
    pub written: Digest,
}

/// Writes `changes` into the map at `file`, atomically. If they alter nothing it is left alone.
///
/// The file is looked at again just before the rename. If it has changed, the Save starts over.
pub fn save_map(
    file: &Path,
    pallet: &str,
    registry: &Registry,
    changes: &Changes,
) -> Result<Saved, SaveError> {
    sweep_unfinished(file);
    for _ in 0..ATTEMPTS {
        let bytes = read_bytes(file)?;
        let found = blake3::hash(&bytes).into();
        let source = SourceText::from_bytes(file, bytes)?;
        let mut splicer = plan::plan(file, source.text(), pallet, registry, changes)?;
        if splicer.is_empty() {
            let written = found;
            return Ok(Saved { found, written });
        }
        let pieces = splicer.pieces();
        let staged = Staged::write(file, pieces.iter().map(|piece| piece.as_bytes()))?;
        if still_holds(file, found).unwrap_or(false) {
            staged.replace()?;
            let mut hasher = blake3::Hasher::new();
            for piece in pieces {
                hasher.update(piece.as_bytes());
            }
            let written = hasher.finalize().into();
            return Ok(Saved { found, written });
        }
    }
    Err(Diagnostic::error(file, "not saved, because another program keeps changing it").into())
}

fn still_holds(file: &Path, digest: Digest) -> io::Result<bool> {
    // Hashing a large map takes a while, so the last look is at its length and time.
    let stamp = || fs::metadata(file).map(|found| (found.len(), found.modified().ok()));
    let before = stamp()?;
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(file)?)?;
    Ok(hasher.finalize() == digest && stamp()? == before)
}
