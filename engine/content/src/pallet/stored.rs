//! An entry's stored bytes: in memory, still in a file of the cache, or in a file that is kept open.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::table::{Digest, damaged};

/// How much of an open file is in memory while it is hashed or copied.
const STRIDE: u64 = 1 << 18;

/// Every pallet that takes an entry over shares these.
#[derive(Debug)]
pub(crate) struct Stored {
    place: Place,
    /// None if the file cannot be read.
    hash: OnceLock<Option<Digest>>,
}

#[derive(Debug)]
enum Place {
    Memory(Vec<u8>),
    /// The file, and its bytes once they have been asked for.
    File(PathBuf, OnceLock<Option<Vec<u8>>>),
    /// A stretch of a file, which can be read even after the file is removed or replaced.
    Open(Arc<Mutex<File>>, Range<u64>, OnceLock<Option<Vec<u8>>>),
}

impl Stored {
    pub(crate) fn new(bytes: Vec<u8>) -> Arc<Self> {
        Self::at(Place::Memory(bytes))
    }

    pub(super) fn left_in(file: PathBuf) -> Arc<Self> {
        Self::at(Place::File(file, OnceLock::new()))
    }

    pub(super) fn open_in(file: Arc<Mutex<File>>, stretch: Range<u64>) -> Arc<Self> {
        Self::at(Place::Open(file, stretch, OnceLock::new()))
    }

    fn at(place: Place) -> Arc<Self> {
        let hash = OnceLock::new();
        Arc::new(Self { place, hash })
    }

    pub(super) fn is_in_memory(&self) -> bool {
        matches!(self.place, Place::Memory(_))
    }

    /// Whether a later Build may take its file away.
    pub(super) fn is_left_in_cache(&self) -> bool {
        matches!(self.place, Place::File(..))
    }

    pub(crate) fn length(&self) -> u64 {
        match &self.place {
            Place::Open(_, stretch, _) => stretch.end - stretch.start,
            _ => self.bytes().map_or(0, |it| it.len() as u64),
        }
    }

    pub(crate) fn held_bytes(&self) -> u64 {
        let held = match &self.place {
            Place::Memory(bytes) => Some(bytes),
            Place::File(_, bytes) | Place::Open(.., bytes) => bytes.get().and_then(Option::as_ref),
        };
        held.map_or(0, |it| it.len() as u64)
    }

    /// Some of the bytes, unchecked.
    pub(crate) fn part(&self, offset: u64, length: usize) -> Option<Vec<u8>> {
        (offset.checked_add(length as u64)? <= self.length()).then_some(())?;
        let Place::Open(file, stretch, _) = &self.place else {
            return Some(self.bytes().ok()?[offset as usize..][..length].to_vec());
        };
        let mut bytes = vec![0; length];
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(stretch.start + offset)).ok()?;
        file.read_exact(&mut bytes).ok().and(Some(bytes))
    }

    /// A file is hashed through a small buffer, since fresh memory costs more than hashing does.
    pub(super) fn hash(&self) -> Option<Digest> {
        *self.hash.get_or_init(|| {
            let mut hasher = blake3::Hasher::new();
            match &self.place {
                Place::File(file, _) => _ = hasher.update_reader(File::open(file).ok()?).ok()?,
                _ => self.write_to(&mut hasher).ok()?,
            }
            Some(hasher.finalize().into())
        })
    }

    /// What is in an open file is never in memory all at once.
    pub(super) fn write_to(&self, output: &mut dyn Write) -> io::Result<()> {
        let Place::Open(..) = self.place else {
            return output.write_all(self.bytes().map_err(io::Error::other)?);
        };
        for offset in (0..self.length()).step_by(STRIDE as usize) {
            let part = self.part(offset, STRIDE.min(self.length() - offset) as usize);
            output.write_all(&part.ok_or(io::ErrorKind::UnexpectedEof)?)?;
        }
        Ok(())
    }

    /// The bytes that [`Self::hash`] is of.
    pub(super) fn bytes(&self) -> Result<&[u8], String> {
        let is_same = |bytes: &Vec<u8>| self.hash() == Some(blake3::hash(bytes).into());
        match &self.place {
            Place::Memory(bytes) => Ok(bytes),
            Place::File(file, bytes) => {
                let bytes = bytes.get_or_init(|| fs::read(file).ok().filter(is_same));
                (bytes.as_deref())
                    .ok_or_else(|| damaged(format_args!("{} is lost", file.display())))
            }
            Place::Open(.., bytes) => {
                let whole = || self.part(0, self.length() as usize).filter(is_same);
                (bytes.get_or_init(whole).as_deref()).ok_or_else(|| damaged("an entry is lost"))
            }
        }
    }
}
