//! Replaces a file whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::Diagnostic;

/// Writes beside `path`, syncs and renames. A symbolic link is followed and permissions are kept.
///
/// A read-only file is refused, although a rename could replace it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write_pieces(path, [bytes])
}

pub(crate) fn write_pieces<'a>(
    path: &Path,
    pieces: impl IntoIterator<Item = &'a [u8]>,
) -> Result<(), Diagnostic> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if fs::metadata(&target).is_ok_and(|found| found.permissions().readonly()) {
            return Err(io::Error::other("the file is read-only"));
        }
        let mut output = BufWriter::new(AtomicWriteFile::open(target)?);
        for piece in pieces {
            output.write_all(piece)?;
        }
        output.into_inner()?.commit()
    };
    write().map_err(|cause| Diagnostic::error(path, format!("cannot be written: {cause}")))
}
