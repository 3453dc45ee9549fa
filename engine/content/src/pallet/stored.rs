//! An entry's compressed bytes, in memory or still in a file of the cache.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::table::{Digest, damaged};

/// Every pallet that takes an entry over shares these.
#[derive(Debug)]
pub(super) struct Stored {
    place: Place,
    /// None if the file cannot be read.
    hash: OnceLock<Option<Digest>>,
}

#[derive(Debug)]
enum Place {
    Memory(Vec<u8>),
    /// The file, and its bytes once they have been asked for.
    File(PathBuf, OnceLock<Option<Vec<u8>>>),
}

impl Stored {
    pub(super) fn new(bytes: Vec<u8>) -> Arc<Self> {
        Self::at(Place::Memory(bytes))
    }

    pub(super) fn left_in(file: PathBuf) -> Arc<Self> {
        Self::at(Place::File(file, OnceLock::new()))
    }

    fn at(place: Place) -> Arc<Self> {
        let hash = OnceLock::new();
        Arc::new(Self { place, hash })
    }

    pub(super) fn is_in_memory(&self) -> bool {
        matches!(self.place, Place::Memory(_))
    }

    /// A file is hashed through a small buffer, since fresh memory costs more than hashing does.
    pub(super) fn hash(&self) -> Option<Digest> {
        *self.hash.get_or_init(|| {
            let mut hasher = blake3::Hasher::new();
            match &self.place {
                Place::Memory(bytes) => hasher.update(bytes),
                Place::File(file, _) => hasher.update_reader(File::open(file).ok()?).ok()?,
            };
            Some(hasher.finalize().into())
        })
    }

    /// The bytes that [`Self::hash`] is of.
    pub(super) fn bytes(&self) -> Result<&[u8], String> {
        match &self.place {
            Place::Memory(bytes) => Ok(bytes),
            Place::File(file, bytes) => {
                let is_same = |bytes: &Vec<u8>| self.hash() == Some(blake3::hash(bytes).into());
                let bytes = bytes.get_or_init(|| fs::read(file).ok().filter(is_same));
                (bytes.as_deref())
                    .ok_or_else(|| damaged(format_args!("{} is lost", file.display())))
            }
        }
    }
}
