//! Replaces a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Diagnostic;

/// Starts the name of a file that is still being written. The dot keeps it out of a pallet, and the
/// rest tells it from anything of the user's.
const UNFINISHED: &str = ".dh-unfinished-";

/// Writes beside `path`, syncs, renames and syncs the folder. A symbolic link is followed and
/// permissions are kept.
///
/// A read-only file is refused, although a rename could replace it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    Staged::write(path, [bytes])?.replace()
}

/// Refuses if the file begins with `magic` and a later version than `known`.
pub(crate) fn spare_newer(path: &Path, magic: &[u8; 8], known: u32) -> Result<(), Diagnostic> {
    let mut head = [0; 12];
    // Opening a pipe would wait for its writer.
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let is_read = file.is_some_and(|mut file| io::Read::read_exact(&mut file, &mut head).is_ok());
    let [found @ .., a, b, c, d] = head;
    match u32::from_le_bytes([a, b, c, d]) {
        version if is_read && found == *magic && version > known => Err(Diagnostic::error(
            path,
            format!(
                "a newer dh wrote it: its format is version {version}, and this program writes \
                 {known}; update dh, or delete the file"
            ),
        )),
        _ => Ok(()),
    }
}

/// Like [`write_atomically`], but refuses a path that is taken.
pub fn create_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let Staged { file, target, .. } = Staged::write(path, [bytes])?;
    match file.persist_noclobber(&target) {
        Ok(_) => sync_folder(&target).map_err(|cause| unwritable(path, cause)),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
            Err(Diagnostic::error(path, "already exists"))
        }
        Err(failure) => Err(unwritable(path, failure.error)),
    }
}

/// Removes what killed writes have left in the folder of `path`. A write under way is left alone.
pub fn sweep_unfinished(path: &Path) {
    let entries = fs::read_dir(folder_of(&followed(path))).into_iter();
    for entry in entries.flatten().flatten() {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(UNFINISHED.as_bytes())
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
            && let Err(cause) = fs::remove_file(entry.path())
        {
            log::warn!("{}: cannot be removed: {cause}", entry.path().display());
        }
    }
}

/// New contents that are safely on the disk, and need only the rename. Dropping it removes them.
pub(crate) struct Staged<'a> {
    path: &'a Path,
    target: PathBuf,
    file: NamedTempFile,
}

impl<'a> Staged<'a> {
    pub(crate) fn write<'b>(
        path: &'a Path,
        pieces: impl IntoIterator<Item = &'b [u8]>,
    ) -> Result<Self, Diagnostic> {
        Self::fill(path, |output| {
            pieces.into_iter().try_for_each(|it| output.write_all(it))
        })
    }

    pub(crate) fn fill(
        path: &'a Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, Diagnostic> {
        let target = followed(path);
        let file = write_beside(&target, fill).map_err(|cause| unwritable(path, cause))?;
        Ok(Self { path, target, file })
    }

    pub(crate) fn replace(self) -> Result<(), Diagnostic> {
        let Self { path, target, file } = self;
        let rename = || -> io::Result<()> {
            refuse_read_only(&target)?;
            file.persist(&target)?;
            sync_folder(&target)
        };
        rename().map_err(|cause| unwritable(path, cause))
    }
}

fn write_beside(
    target: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(folder_of(target), |path| File::create_new(path))?;
    // The lock only wards off a sweep, and where locks do not work a sweep removes nothing.
    file.as_file().lock().ok();
    if let Some(old) = refuse_read_only(target)? {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Few users may give a file away, but a member of its group may keep it there.
            fchown(file.as_file(), None, Some(old.gid())).ok();
            fchown(file.as_file(), Some(old.uid()), None).ok();
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    let mut output = BufWriter::new(file.as_file());
    fill(&mut output)?;
    output.into_inner()?.sync_all()?;
    Ok(file)
}

fn refuse_read_only(target: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(target).ok() {
        Some(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
        old => Ok(old),
    }
}

/// Makes a rename outlast a power cut. Only Unix lets a folder be opened for it.
fn sync_folder(target: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder_of(target))?.sync_all()?;
    }
    Ok(())
}

fn followed(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, cause: io::Error) -> Diagnostic {
    Diagnostic::error(path, format!("cannot be written: {cause}"))
}
