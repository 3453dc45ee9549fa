//! The file that says what a session has open and how it ended. A lock tells a live one from a dead one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::SystemTime;
use std::{fs, io};

use dh_content::{Diagnostic, ObjectId};
use serde::{Deserialize, Serialize};

use super::panics::Panic;
use crate::diagnostics::journal::Entry;
use crate::recovery::Claim;
use crate::viewport::camera::Viewpoint;

const VERSION: u64 = 1;
const PREFIX: &str = "session-";
/// How many ended sessions are remembered.
const KEPT: usize = 8;
const LARGEST: u64 = 1 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    /// The release of `dh` that wrote it.
    pub program: String,
    pub state: State,
    /// Milliseconds since 1970.
    pub updated: u64,
    /// Whether the user has answered the offer to resume it.
    pub offered: bool,
    pub panic: Option<Panic>,
    pub tabs: Vec<Place>,
    pub front: usize,
    pub journal: Vec<Entry>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum State {
    /// In a file that nobody has locked, this says that the process was killed.
    #[default]
    Running,
    Clean,
    /// It was ended unasked, and had the time to keep its edits.
    Interrupted,
    Panicked,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Place {
    /// A path or a barcode.
    pub map: String,
    pub camera: Option<Viewpoint>,
}

/// A session that is over. While this is held, no other program offers it.
pub(super) struct Ended {
    pub record: Record,
    claim: Claim,
}

/// Writes this session's own file, off the frame thread.
pub(super) struct Scribe {
    thread: Option<(Sender<String>, JoinHandle<()>)>,
    unwritten: Arc<AtomicUsize>,
}

pub(crate) fn now() -> u64 {
    (SystemTime::UNIX_EPOCH.elapsed()).map_or(0, |it| it.as_millis() as u64)
}

impl Record {
    pub(crate) fn seconds_ago(&self) -> u64 {
        now().saturating_sub(self.updated) / 1000
    }

    pub(super) fn can_be_resumed(&self) -> bool {
        self.state != State::Clean && !self.tabs.is_empty()
    }

    fn to_text(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            version: u64,
            #[serde(flatten)]
            record: &'a Record,
        }
        let (version, record) = (VERSION, self);
        serde_json::to_string_pretty(&File { version, record }).expect("its keys are strings")
            + "\n"
    }

    fn read(file: &Path) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Head {
            version: Option<u64>,
        }
        if fs::metadata(file).is_ok_and(|found| found.len() > LARGEST) {
            return Err(Diagnostic::error(file, "a session is at most 1 MiB"));
        }
        let text = fs::read_to_string(file).map_err(|cause| Diagnostic::error(file, cause))?;
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |cause: serde_json::Error| {
            Diagnostic::error(file, "it is damaged").at_line(cause.line().max(1) as _)
        };
        match serde_json::from_str::<Head>(text).map_err(damaged)?.version {
            Some(version) if version > VERSION => Err(Diagnostic::error(
                file,
                format!("a newer dh wrote it, as version {version}; this one reads {VERSION}"),
            )),
            _ => serde_json::from_str(text).map_err(damaged),
        }
    }
}

impl Ended {
    /// The newest first. With no `warn`, a file that cannot be read is left for a caller that has one.
    pub(super) fn all(folder: &Path, mut warn: Option<&mut dyn FnMut(String)>) -> Vec<Self> {
        let is_session = |file: &PathBuf| {
            let name = file.file_name().and_then(|name| name.to_str());
            name.is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(".json"))
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut all = Vec::new();
        for file in entries.map(|entry| entry.path()).filter(is_session) {
            let Ok(claim) = Claim::take(file.clone()) else {
                continue;
            };
            match (Record::read(&file), &mut warn) {
                (Ok(record), _) => all.push(Self { record, claim }),
                (Err(problem), Some(warn)) => {
                    let aside = folder.join("session.unread.txt");
                    if fs::rename(&file, &aside).is_ok() {
                        warn(format!("{problem} · it is kept as {}", aside.display()));
                    }
                    claim.retire();
                }
                (Err(_), None) => {}
            }
        }
        all.sort_by_key(|it| std::cmp::Reverse(it.record.updated));
        // The last crash outlasts any number of good runs, for the diagnostics.
        let crash = all.iter().position(|it| it.record.state != State::Clean);
        for index in (KEPT..all.len()).rev().filter(|it| Some(*it) != crash) {
            all.remove(index).claim.retire();
        }
        all
    }

    pub(super) fn store(&self) {
        if let Err(problem) = self.claim.write(&self.record.to_text()) {
            log::warn!("{problem}");
        }
    }
}

impl Scribe {
    pub(super) fn start(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let name = format!("{PREFIX}{}-{}.json", std::process::id(), ObjectId::mint());
        let claim = Claim::take(folder.join(name))?;
        let ((sender, texts), unwritten) =
            (mpsc::channel::<String>(), Arc::<AtomicUsize>::default());
        let left = unwritten.clone();
        let thread = std::thread::spawn(move || {
            for text in texts {
                // The snapshots share the folder, and it is they that tell the user of its faults.
                if let Err(problem) = claim.write(&text) {
                    log::debug!("{problem}");
                }
                left.fetch_sub(1, Ordering::Release);
            }
        });
        Ok(Self {
            thread: Some((sender, thread)),
            unwritten,
        })
    }

    pub(super) fn write(&self, record: &Record) {
        if let Some((texts, _)) = &self.thread {
            self.unwritten.fetch_add(1, Ordering::Relaxed);
            texts.send(record.to_text()).ok();
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.unwritten.load(Ordering::Acquire) > 0
    }
}

impl Drop for Scribe {
    fn drop(&mut self) {
        if let Some((texts, thread)) = self.thread.take() {
            drop(texts);
            thread.join().ok();
        }
    }
}
