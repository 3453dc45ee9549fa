//! The thread that does all of recovery's work on disk, one job at a time and in order.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use dh_content::{Diagnostic, sweep_unfinished, write_atomically};
use dh_world::Edit;
use halcyon::Waker;

use super::snapshot::Snapshot;
use super::store::{Claim, Orphan, Store};

pub(super) struct Keeper {
    thread: Option<(Sender<Job>, JoinHandle<Option<PathBuf>>)>,
    reports: Receiver<Report>,
    unanswered: usize,
}

pub(super) enum Job {
    Search,
    /// Makes this editor's snapshot say this. With no edits, there is no snapshot.
    Keep {
        edits: Vec<Edit>,
        source: String,
        /// The map that this tab stands beside.
        home: Option<PathBuf>,
        /// What has been restored into the edits, and so can go once they are written.
        restored: Vec<Restored>,
    },
    Discard(Claim),
}

pub(super) struct Restored {
    pub claim: Claim,
    /// The lines that did not apply.
    pub leftovers: String,
}

/// What came of a job.
#[derive(Default)]
pub(super) struct Report {
    pub orphans: Vec<Orphan>,
    pub lost_tabs: Vec<String>,
    pub warnings: Vec<String>,
}

impl Keeper {
    pub(super) fn start(root: PathBuf, map: PathBuf, waker: Waker) -> Self {
        let ((jobs, queue), (sender, reports)) = (mpsc::channel(), mpsc::channel());
        let thread = std::thread::spawn(move || {
            sweep_unfinished(&map);
            let mut shelf = Shelf {
                store: Store::of(&root, &map),
                root,
                map,
                own: None,
                failing: false,
            };
            for job in queue {
                let report = shelf.run(job);
                let is_news = !report.orphans.is_empty()
                    || !report.warnings.is_empty()
                    || !report.lost_tabs.is_empty();
                if sender.send(report).is_ok() && is_news {
                    waker.wake();
                }
            }
            shelf.own.and_then(|own| own.written())
        });
        Self {
            thread: Some((jobs, thread)),
            reports,
            unanswered: 0,
        }
    }

    pub(super) fn send(&mut self, job: Job) {
        let sent = (self.thread.as_ref()).is_some_and(|(jobs, _)| jobs.send(job).is_ok());
        self.unanswered += usize::from(sent);
    }

    pub(super) fn is_busy(&self) -> bool {
        let is_alive = |(_, thread): &(_, JoinHandle<_>)| !thread.is_finished();
        self.unanswered > 0 && self.thread.as_ref().is_some_and(is_alive)
    }

    pub(super) fn report(&mut self) -> Option<Report> {
        self.reports
            .try_recv()
            .ok()
            .inspect(|_| self.unanswered -= 1)
    }

    /// Waits for the jobs that are queued, and gives the snapshot that they leave.
    pub(super) fn finish(&mut self) -> Option<PathBuf> {
        let (jobs, thread) = self.thread.take()?;
        drop(jobs);
        let left = thread.join().ok()?;
        let warnings = self.reports.try_iter().flat_map(|report| report.warnings);
        warnings.for_each(|warning| log::warn!("{warning}"));
        left
    }
}

impl Drop for Keeper {
    /// So that a clean exit leaves nothing to be offered.
    fn drop(&mut self) {
        self.finish();
    }
}

struct Shelf {
    store: Store,
    root: PathBuf,
    map: PathBuf,
    own: Option<Claim>,
    /// Whether the last write failed, which has then been said.
    failing: bool,
}

impl Shelf {
    fn run(&mut self, job: Job) -> Report {
        let mut report = Report::default();
        match job {
            Job::Search => {
                report.orphans = self.store.orphans(|it| report.warnings.push(it));
                report.lost_tabs = self.store.lost_tabs();
            }
            Job::Discard(claim) => claim.retire(),
            Job::Keep {
                edits,
                source,
                home,
                restored,
            } => {
                let kept = self.keep(&edits, source, home);
                let kept = kept.and_then(|()| restored.into_iter().try_for_each(Restored::retire));
                let was_failing = std::mem::replace(&mut self.failing, kept.is_err());
                if let (Err(cause), false) = (kept, was_failing) {
                    let warning = format!("unsaved edits would not outlive a crash: {cause}");
                    report.warnings.push(warning);
                }
            }
        }
        report
    }

    fn keep(
        &mut self,
        edits: &[Edit],
        source: String,
        home: Option<PathBuf>,
    ) -> Result<(), Diagnostic> {
        let own = self.own.take();
        if edits.is_empty() {
            own.into_iter().for_each(Claim::retire);
            return Ok(());
        }
        let own = self.own.insert(own.map_or_else(|| self.store.begin(), Ok)?);
        if let Some(home) = home {
            own.mark_as_tab(&Store::of(&self.root, &home), &self.map)?;
        }
        let lines = edits.iter().map(Edit::to_string).collect();
        own.write(&Snapshot { source, lines }.to_text())
    }
}

impl Restored {
    fn retire(self) -> Result<(), Diagnostic> {
        if !self.leftovers.is_empty() {
            write_atomically(&self.claim.leftovers_file(), self.leftovers.as_bytes())?;
        }
        self.claim.retire();
        Ok(())
    }
}
