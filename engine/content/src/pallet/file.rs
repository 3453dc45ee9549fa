//! Reads and writes a pallet's file, whole or with its large entries spread into a folder beside it.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stored::Stored;
use super::table::{Form, Row, Table, damaged};
use crate::atomic::Staged;
use crate::{Diagnostic, Digest, LoadError, Pallet, write_atomically};

impl Pallet {
    /// Reads a pallet file.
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
            fetch(row, file)
        };
        let open = || {
            let file = File::open(path)?;
            io::Result::Ok((file.metadata()?.len(), BufReader::new(file)))
        };
        (open().map_err(|error| error.to_string()))
            .and_then(|(length, input)| read(input, length, apart))
            .map_err(|cause| LoadError::unreadable(path, cause))
    }

    /// Reads a pallet from memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, LoadError> {
        let apart = |_: &Row| Err("it is only part of a pallet; build it with --out".into());
        read(Cursor::new(&bytes), bytes.len() as u64, apart)
            .map_err(|cause| LoadError::unreadable(Path::new("pallet"), cause))
    }

    /// What [`Self::write`] puts in the file. If an entry has been lost, they read as damaged.
    pub fn to_bytes(&self) -> Vec<u8> {
        let head = self.table().write(Form::Whole);
        Vec::from_iter(self.pieces(&head, Form::Whole).flatten()).concat()
    }

    /// Writes it as one file, atomically.
    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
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
                let bytes = stored
                    .bytes()
                    .map_err(|cause| Diagnostic::error(path, cause))?;
                write_atomically(&file, bytes)?;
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
        let head = self.table().write(form);
        let pieces: Result<Vec<_>, _> = self.pieces(&head, form).collect();
        let pieces = pieces.map_err(|cause| Diagnostic::error(path, cause))?;
        Staged::write(path, pieces)?.replace()
    }

    fn pieces<'a>(
        &'a self,
        head: &'a [u8],
        form: Form,
    ) -> impl Iterator<Item = Result<&'a [u8], String>> {
        let inside = self
            .contents()
            .filter(move |(row, _)| !form.sets_apart(row));
        std::iter::once(Ok(head)).chain(inside.map(|(_, stored)| stored.bytes()))
    }
}

/// No entry is allocated until the table has been found to account for exactly `length` bytes.
fn read(
    mut input: impl Read + Seek,
    length: u64,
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
