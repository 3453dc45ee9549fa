//! Writes a Save only over the very bytes that it was planned against.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::thread;

use super::terrain::{Merge, Sighting};
use super::{SaveError, plan};
use crate::atomic::Staged;
use crate::source::{SourceText, read_bytes};
use crate::{Changes, Diagnostic, Digest, Registry, sweep_unfinished};

/// How often a Save starts again because somebody else wrote the file meanwhile.
const ATTEMPTS: usize = 5;

/// A map's source on either side of a Save.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The BLAKE3 hash of the bytes that the changes were written into.
    pub found: Digest,
    /// That of the bytes that the file holds now.
    pub written: Digest,
    /// The text that was found.
    pub old_text: String,
    /// The text that the file holds now.
    pub new_text: String,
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
    save_map_over(None, file, pallet, registry, changes)
}

/// Like [`save_map`], and quicker if the file still has the hash `baseline`, because its syntax is not
/// checked again. That must be the hash of a text that was read with no error, or that a Save wrote.
pub fn save_map_over(
    baseline: Option<Digest>,
    file: &Path,
    pallet: &str,
    registry: &Registry,
    changes: &Changes,
) -> Result<Saved, SaveError> {
    save_map_unless(baseline, file, pallet, registry, changes, |_| false)
}

/// Like [`save_map_over`], but `objects` sees each text that is about to be written into. If it says
/// yes, the Save ends in [`SaveError::Clash`], even with no clash to list.
pub fn save_map_unless(
    baseline: Option<Digest>,
    file: &Path,
    pallet: &str,
    registry: &Registry,
    changes: &Changes,
    mut objects: impl FnMut(&str) -> bool,
) -> Result<Saved, SaveError> {
    sweep_unfinished(file);
    for _ in 0..ATTEMPTS {
        let bytes = read_bytes(file)?;
        let found = blake3::hash(&bytes).into();
        let source = SourceText::from_bytes(file, bytes)?;
        let is_sound = baseline == Some(found);
        let seen = Sighting::beside(file);
        let ground = Merge::in_place(&source, is_sound, pallet, registry, changes)?;
        let planned = plan::plan(
            file,
            source.text(),
            is_sound,
            pallet,
            registry,
            &ground.changes,
        );
        let mut splicer = ground.unless_clashing(file, planned)?;
        if objects(source.text()) {
            let (file, clashes) = (file.into(), Vec::new());
            return Err(SaveError::Clash { file, clashes });
        }
        let (written, new_text) = if splicer.is_empty() {
            (found, source.text().to_owned())
        } else {
            let pieces = splicer.pieces();
            // The new text is joined and hashed while the disk is waited for.
            let (staged, new): (_, (Digest, String)) = thread::scope(|scope| {
                let hashing = scope.spawn(|| {
                    let text = pieces.concat();
                    (blake3::hash(text.as_bytes()).into(), text)
                });
                let staged = Staged::write(file, pieces.iter().map(|piece| piece.as_bytes()));
                (staged, hashing.join().expect("hashing does not panic"))
            });
            let staged = staged?;
            if !ground.add_new(file, &seen)?
                || !still_holds(file, source.text(), found).unwrap_or(false)
            {
                continue;
            }
            staged.replace()?;
            ground.drop_old(file, &new.1);
            new
        };
        drop(splicer);
        return Ok(Saved {
            found,
            written,
            old_text: source.into_text(),
            new_text,
        });
    }
    Err(Diagnostic::error(file, "not saved, because another program keeps changing it").into())
}

fn still_holds(file: &Path, text: &str, digest: Digest) -> io::Result<bool> {
    // Reading a large map takes a while, so the last look is at its length and time.
    let stamp = || fs::metadata(file).map(|found| (found.len(), found.modified().ok()));
    let before = stamp()?;
    // Comparing is quicker than hashing, but a file in UTF-16 differs from its text.
    let same = holds(file, text.as_bytes())? || blake3::hash(&fs::read(file)?) == digest;
    Ok(same && stamp()? == before)
}

fn holds(file: &Path, mut bytes: &[u8]) -> io::Result<bool> {
    let (mut input, mut buffer) = (File::open(file)?, vec![0; 64 << 10]);
    loop {
        let length = input.read(&mut buffer)?;
        match bytes.strip_prefix(&buffer[..length]) {
            Some(rest) if length > 0 => bytes = rest,
            rest => return Ok(rest.is_some_and(<[u8]>::is_empty)),
        }
    }
}
