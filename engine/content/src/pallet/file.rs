//! Reads and writes a pallet's file, whole or with its large entries spread into a folder beside it.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::stored::Stored;
use super::table::{Form, Row, Table, VERSION, damaged};
use crate::atomic::{Staged, spare_newer};
use crate::{AssetKind, Diagnostic, Digest, LoadError, Pallet};

impl Pallet {
    /// Reads a pallet file. A large voxel container is not read: its file is kept open.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        Self::open_sharing(path, &[])
    }

    /// Like [`Self::open`], but a spread entry that one of `known` holds is shared and not read.
    pub fn open_sharing(path: &Path, known: &[Self]) -> Result<Self, LoadError> {
        let known: FxHashMap<_, _> = (known.iter().flat_map(Self::contents))
            .filter(|(_, stored)| stored.is_in_memory())
            .map(|(row, stored)| (row.hash, stored))
            .collect();
        Self::open_with(path, |row, file| {
            match known
                .get(&row.hash)
                .filter(|it| it.hash() == Some(row.hash))
            {
                Some(&stored) => Ok(stored.clone()),
                None => fs::read(file).map(Stored::new).map_err(damaged),
            }
        })
    }

    /// Like [`Self::open`], but a spread entry stays in its file until it is decoded or written.
    ///
    /// That suits a Build, and no pallet that is kept: a later Build may remove the file, and the
    /// entry then counts as damaged.
    pub fn open_lazily(path: &Path) -> Result<Self, LoadError> {
        Self::open_with(path, |_, file| Ok(Stored::left_in(file)))
    }

    fn open_with(
        path: &Path,
        fetch: impl Fn(&Row, PathBuf) -> Result<Arc<Stored>, String>,
    ) -> Result<Self, LoadError> {
        let apart = |row: &Row| {
            let file = entry_file(path, &row.hash);
            if !has_length(&file, row) {
                return Err(damaged(format_args!("{} is lost", file.display())));
            }
            if row.kind != AssetKind::Voxels {
                return fetch(row, file);
            }
            let file = Arc::new(Mutex::new(File::open(file).map_err(damaged)?));
            Ok(Stored::open_in(file, 0..row.stored_length))
        };
        let open = || {
            let file = File::open(path)?;
            let kept = Arc::new(Mutex::new(file.try_clone()?));
            io::Result::Ok((file.metadata()?.len(), BufReader::new(file), kept))
        };
        (open().map_err(|error| error.to_string()))
            .and_then(|(length, input, kept)| read(input, length, Some(kept), apart))
            .map_err(|cause| LoadError::unreadable(path, cause))
    }

    /// Reads a pallet from memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, LoadError> {
        let apart = |_: &Row| Err("it is only part of a pallet; build it with --out".into());
        read(Cursor::new(&bytes), bytes.len() as u64, None, apart)
            .map_err(|cause| LoadError::unreadable(Path::new("pallet"), cause))
    }

    /// What [`Self::write`] puts in the file. If an entry has been lost, they read as damaged.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes, Form::Whole).ok();
        bytes
    }

    /// Writes it as one file, atomically. A pallet of a newer format is not replaced.
    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        spare_newer(path, Form::Whole.magic(), VERSION)?;
        self.write_as(path, Form::Whole)
    }

    /// Writes it for a cache: each large entry is a file in a folder beside `path`, named by its hash.
    /// Those that `previous`, which was opened from `path`, holds undamaged are not written again.
    ///
    /// The old pallet stays whole until the new one is.
    pub fn write_spread(&self, path: &Path, previous: Option<&Self>) -> Result<(), Diagnostic> {
        let earlier: FxHashMap<_, _> = (previous.into_iter().flat_map(Self::contents))
            .map(|(row, stored)| (row.hash, stored))
            .collect();
        let folder = entry_folder(path);
        let mut wanted = FxHashSet::default();
        for (row, stored) in self.contents() {
            if !Form::Spread.sets_apart(row) {
                continue;
            }
            let file = entry_file(path, &row.hash);
            let sound = (earlier.get(&row.hash)).is_some_and(|it| it.hash() == Some(row.hash));
            if wanted.insert(file.clone()) && !(sound && has_length(&file, row)) {
                fs::create_dir_all(&folder).map_err(|cause| {
                    Diagnostic::error(&folder, format!("cannot be made: {cause}"))
                })?;
                Staged::fill(&file, |output| stored.write_to(output))?.replace()?;
            }
        }
        self.write_as(path, Form::Spread)?;
        for found in fs::read_dir(folder).into_iter().flatten().flatten() {
            // Any other name is a file that another Build is in the middle of writing.
            let is_entry = blake3::Hash::from_hex(found.file_name().as_encoded_bytes()).is_ok();
            if is_entry && !wanted.contains(&found.path()) {
                // One that stays costs only space, until the next Build.
                let _ = fs::remove_file(found.path());
            }
        }
        Ok(())
    }

    fn write_as(&self, path: &Path, form: Form) -> Result<(), Diagnostic> {
        Staged::fill(path, |output| self.write_to(output, form))?.replace()
    }

    fn write_to(&self, output: &mut dyn Write, form: Form) -> io::Result<()> {
        output.write_all(&self.table().write(form))?;
        let mut inside = self.contents().filter(|(row, _)| !form.sets_apart(row));
        inside.try_for_each(|(_, stored)| stored.write_to(output))
    }
}

/// No entry is allocated until the table has been found to account for exactly `length` bytes.
fn read(
    mut input: impl Read + Seek,
    length: u64,
    kept: Option<Arc<Mutex<File>>>,
    apart: impl Fn(&Row) -> Result<Arc<Stored>, String>,
) -> Result<Pallet, String> {
    let (table, form) = Table::read(&mut input)?;
    let start = input.stream_position().map_err(damaged)?;
    let inside = table.rows.iter().filter(|row| !form.sets_apart(row));
    let end = inside.fold(start, |end, row| end.saturating_add(row.stored_length));
    if end != length {
        return Err(damaged(format_args!("it has {length} bytes of {end}")));
    }
    let stored = table.rows.iter().map(|row| {
        if form.sets_apart(row) {
            return apart(row);
        }
        let is_streamed = row.kind == AssetKind::Voxels && Form::Spread.sets_apart(row);
        if let Some(file) = kept.as_ref().filter(|_| is_streamed) {
            let end = input
                .seek(SeekFrom::Current(row.stored_length as i64))
                .map_err(damaged)?;
            return Ok(Stored::open_in(file.clone(), end - row.stored_length..end));
        }
        let mut bytes = vec![0; row.stored_length as usize];
        input.read_exact(&mut bytes).map_err(damaged)?;
        Ok(Stored::new(bytes))
    });
    let stored = stored.collect::<Result<_, _>>()?;
    Ok(Pallet::new(table, stored))
}

fn entry_folder(pallet: &Path) -> PathBuf {
    pallet.with_extension("entries")
}

fn entry_file(pallet: &Path, hash: &Digest) -> PathBuf {
    entry_folder(pallet).join(blake3::Hash::from(*hash).to_hex().as_str())
}

fn has_length(file: &Path, row: &Row) -> bool {
    (file.metadata()).is_ok_and(|found| found.len() == row.stored_length)
}
