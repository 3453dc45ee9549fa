//! One map's snapshots on disk, and the locks that tell a live editor's from a dead one's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dh_content::{Diagnostic, ObjectId, limits, sweep_unfinished, write_atomically};

use super::snapshot::Snapshot;

/// How many of a map's snapshots are kept, and as many again of those that were set aside.
const KEPT: usize = 8;

const SNAPSHOT: &str = "edits";
const LOCK: &str = "lock";
/// Beside a tab's snapshot: the name of the Game View's store, and on a second line the tab's file.
const TAB: &str = "tab";
const SET_ASIDE: &str = "txt";

/// The folder of one map's snapshots.
pub(super) struct Store(PathBuf);

/// The sole right to one file. The system takes it back when its process ends, however it does.
pub(crate) struct Claim {
    file: PathBuf,
    lock: File,
}

/// The snapshot of an editor that has gone.
pub(super) struct Orphan {
    pub claim: Claim,
    pub snapshot: Snapshot,
    pub written: SystemTime,
}

impl Store {
    pub(super) fn of(root: &Path, map: &Path) -> Self {
        let map = fs::canonicalize(map).unwrap_or_else(|_| map.into());
        let key = blake3::hash(map.as_os_str().as_encoded_bytes()).to_hex();
        let name = map.file_stem().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().take(40).collect();
        Self(root.join(format!("{name}-{}", &key[..16])))
    }

    /// Claims a new name, for this editor's own snapshot.
    pub(super) fn begin(&self) -> Result<Claim, Diagnostic> {
        let file = self.0.join(format!("{}.{SNAPSHOT}", ObjectId::mint()));
        let claim = fs::create_dir_all(&self.0).and_then(|()| Claim::take(file));
        claim.map_err(|cause| Diagnostic::error(&self.0, format!("cannot be written: {cause}")))
    }

    /// Claims the snapshots that no editor holds, oldest first. `warn` hears of those set aside.
    pub(super) fn orphans(&self, mut warn: impl FnMut(String)) -> Vec<Orphan> {
        sweep_unfinished(&self.0.join(SNAPSHOT));
        let files = self.files(SNAPSHOT).chain(self.files(LOCK));
        let files: BTreeSet<_> = files.map(|file| file.with_extension(SNAPSHOT)).collect();
        let mut orphans = Vec::new();
        for claim in files.into_iter().filter_map(|file| Claim::take(file).ok()) {
            if !claim.file.exists() {
                claim.retire();
                continue;
            }
            match claim.read() {
                Ok(snapshot) => orphans.push(Orphan {
                    written: modified(&claim.file),
                    claim,
                    snapshot,
                }),
                Err(reason) => {
                    let aside = claim.file.with_extension(format!("damaged.{SET_ASIDE}"));
                    if fs::rename(&claim.file, &aside).is_ok() {
                        let aside = aside.display();
                        warn(format!(
                            "a recovery snapshot was set aside, because {reason}: {aside}"
                        ));
                        claim.retire();
                    }
                }
            }
        }
        orphans.sort_by_key(|orphan| orphan.written);
        let excess = orphans.len().saturating_sub(KEPT);
        orphans.drain(..excess).for_each(|old| old.claim.retire());

        let mut aside: Vec<PathBuf> = self.files(SET_ASIDE).collect();
        aside.sort_by_cached_key(|file| modified(file));
        aside.iter().rev().skip(KEPT).for_each(|old| remove(old));
        orphans
    }

    /// The files of the tabs that stood beside this map, and whose snapshots no editor holds.
    pub(super) fn lost_tabs(&self) -> Vec<String> {
        let stores = (self.0.parent().into_iter())
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let marks = stores.flat_map(|store| Self(store.path()).files(TAB).collect::<Vec<_>>());
        let lost = marks.filter_map(|mark| {
            let text = fs::read_to_string(&mark).ok()?;
            let (home, file) = text.split_once('\n')?;
            let snapshot = mark.with_extension(SNAPSHOT);
            let is_ours = home == self.name() && snapshot.exists();
            (is_ours && Claim::take(snapshot).is_ok()).then(|| file.to_owned())
        });
        lost.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn has_snapshots(&self) -> bool {
        self.files(SNAPSHOT).any(|file| Claim::take(file).is_ok())
    }

    fn name(&self) -> String {
        self.0.file_name().unwrap_or_default().display().to_string()
    }

    fn files(&self, extension: &str) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let files = entries.map(|entry| entry.path());
        files.filter(move |file| file.extension().is_some_and(|it| it == extension))
    }
}

impl Claim {
    pub(crate) fn write(&self, text: &str) -> Result<(), Diagnostic> {
        write_atomically(&self.file, text.as_bytes())
    }

    /// The file, if it has been written.
    pub(super) fn written(&self) -> Option<PathBuf> {
        self.file.exists().then(|| self.file.clone())
    }

    /// Says that the snapshot is of `map`, in a tab beside the map whose store is `home`.
    pub(super) fn mark_as_tab(&self, home: &Store, map: &Path) -> Result<(), Diagnostic> {
        let text = format!("{}\n{}", home.name(), map.display());
        write_atomically(&self.file.with_extension(TAB), text.as_bytes())
    }

    /// Where the lines that could not be restored are kept.
    pub(super) fn leftovers_file(&self) -> PathBuf {
        self.file.with_extension(format!("unapplied.{SET_ASIDE}"))
    }

    /// Removes the snapshot.
    pub(crate) fn retire(self) {
        remove(&self.file);
        remove(&self.file.with_extension(TAB));
        drop(self.lock);
        remove(&self.file.with_extension(LOCK));
    }

    /// The snapshot is replaced by each write, so the lock is on a file beside it.
    pub(crate) fn take(file: PathBuf) -> io::Result<Self> {
        let mut options = File::options();
        let lock =
            (options.append(true).read(true).create(true)).open(file.with_extension(LOCK))?;
        lock.try_lock()?;
        Ok(Self { file, lock })
    }

    fn read(&self) -> Result<Snapshot, String> {
        if fs::metadata(&self.file).is_ok_and(|found| found.len() > limits::SOURCE_BYTES) {
            return Err("it is too large".into());
        }
        Snapshot::parse(&fs::read_to_string(&self.file).map_err(|_| "it cannot be read")?)
    }
}

fn modified(file: &Path) -> SystemTime {
    let time = fs::metadata(file).and_then(|found| found.modified());
    time.unwrap_or(SystemTime::UNIX_EPOCH)
}

fn remove(file: &Path) {
    if let Err(cause) = fs::remove_file(file)
        && cause.kind() != io::ErrorKind::NotFound
    {
        log::warn!("{}: cannot be removed: {cause}", file.display());
    }
}
