//! What a rename is about to do, kept on the disk so that one which a crash cut short is finished.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use dh_content::{Diagnostic, Diagnostics, Digest};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{AssetFiles, Delivery};

/// Every step of one rename. The files are rewritten first, where they are, and then moved.
#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    pub workspace: PathBuf,
    pub rewrites: Vec<Rewrite>,
    pub moves: Vec<(PathBuf, PathBuf)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rewrite {
    pub file: PathBuf,
    pub old: Digest,
    pub new: String,
}

impl Journal {
    /// Puts it in `folder` for as long as the file is held. Its lock tells it from a crash's.
    pub(super) fn keep(&self, folder: &Path) -> Option<NamedTempFile> {
        let write = || -> Result<_, Box<dyn Error>> {
            fs::create_dir_all(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            file.as_file().lock()?;
            file.write_all(&serde_json::to_vec(self)?)?;
            file.as_file().sync_all()?;
            Ok(file)
        };
        let unguarded = |why: &_| {
            log::warn!(
                "{}: a crash would leave this rename half done: {why}",
                folder.display()
            )
        };
        write().inspect_err(unguarded).ok()
    }

    /// Takes the steps that are still to take. A file that has changed since is left alone.
    fn finish(&self) -> Diagnostics {
        let (mut delivery, mut said) = (Delivery::default(), Diagnostics::new());
        let mut note = |file: &Path, outcome: Result<(), Diagnostic>| {
            said.push(Diagnostic::warning(
                file,
                match outcome {
                    Ok(()) => "a rename that was cut short has been finished here".to_owned(),
                    Err(why) => format!(
                        "a rename that was cut short cannot be finished here: {}",
                        why.message
                    ),
                },
            ));
        };
        for Rewrite { file, old, new } in &self.rewrites {
            let Some(now) = fs::read(file).ok().filter(|now| now != new.as_bytes()) else {
                continue;
            };
            note(
                file,
                match blake3::hash(&now) == *old {
                    true => delivery.rewrite(file, &now, new),
                    false => Err(Diagnostic::error(
                        file,
                        "it has changed since; check what it names",
                    )),
                },
            );
        }
        for (from, to) in self.moves.iter().filter(|(from, _)| from.exists()) {
            note(from, delivery.shift(from, to));
        }
        delivery.keep();
        said
    }
}

impl AssetFiles {
    /// Finishes this workspace's renames that a crash cut short, and says what that touched.
    pub(crate) fn finish_renames(&self) -> Diagnostics {
        let mut said = Diagnostics::new();
        for entry in fs::read_dir(&self.journals).into_iter().flatten().flatten() {
            let Some(file) = File::open(entry.path())
                .ok()
                .filter(|it| it.try_lock().is_ok())
            else {
                continue;
            };
            // One that cannot be read was never whole, so its rename had not begun.
            match serde_json::from_reader::<_, Journal>(std::io::BufReader::new(&file)) {
                Ok(journal) if journal.workspace != self.real_workspace() => continue,
                Ok(journal) => said.extend(journal.finish()),
                Err(_) => {}
            }
            fs::remove_file(entry.path()).ok();
        }
        said
    }

    pub(super) fn real_workspace(&self) -> PathBuf {
        self.workspace
            .canonicalize()
            .unwrap_or_else(|_| self.workspace.clone())
    }
}
