//! The pieces of pallets that a machine has already, in memory or in its cache.

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dh_content::{Digest, Pallet, Piece, PieceIndex};

use super::lock;

/// How many pallets' tables are kept in memory. Nothing else holds those.
const OUTLINES: usize = 64;
/// A file that was fetched longer ago is removed.
const SHELF_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

/// The pieces that need not be sent to this machine. Clones share them. By default it has no folder.
#[derive(Clone, Default)]
pub struct Store {
    folder: Option<PathBuf>,
    memory: Arc<Mutex<(PieceIndex, VecDeque<Piece>)>>,
}

impl Store {
    /// One that also keeps what it is sent in a folder, in files that are named by their hashes.
    pub fn in_folder(folder: PathBuf) -> Self {
        for file in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let written = file.metadata().and_then(|facts| facts.modified());
            if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SHELF_LIFE)) {
                // One that stays costs only space.
                fs::remove_file(file.path()).ok();
            }
        }
        Self {
            folder: Some(folder),
            ..Self::default()
        }
    }

    /// Notes a pallet's entries, for as long as anything holds them.
    pub fn note(&self, pallet: &Pallet) {
        let index = &mut lock(&self.memory).0;
        (pallet.entry_pieces()).for_each(|(hash, piece)| index.note(hash, &piece));
    }

    pub(super) fn note_outline(&self, hash: Digest, outline: &Piece) {
        let (index, outlines) = &mut *lock(&self.memory);
        if index.find(&hash).is_none() {
            index.note(hash, outline);
            outlines.push_front(outline.clone());
            outlines.truncate(OUTLINES);
        }
    }

    pub(super) fn find(&self, hash: &Digest) -> Option<Piece> {
        let known = lock(&self.memory).0.find(hash);
        known.or_else(|| {
            let piece = Piece::new(fs::read(self.folder.as_ref()?.join(name_of(hash))).ok()?);
            (piece.hash() == Some(*hash)).then_some(piece)
        })
    }

    /// A file that is cut short fails its hash and is fetched again, so it is written plainly.
    pub(super) fn keep(&self, hash: &Digest, bytes: &[u8]) {
        if let Some(folder) = &self.folder
            && let Err(cause) = fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(name_of(hash)), bytes))
        {
            log::debug!("{}: {cause}", folder.display());
        }
    }
}

pub(super) fn name_of(hash: &Digest) -> String {
    blake3::Hash::from(*hash).to_hex().to_string()
}
