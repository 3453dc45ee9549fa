//! The thread that reads folders when asked, and again once a burst of changes has ended.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use dh_content::Barcode;
use halcyon::Waker;
use notify::Event;
use rustc_hash::FxHashSet;

use super::folder::Folder;
use super::pallets::{Marker, Pallet};
use super::walker::Walker;

pub(super) enum Request {
    Read(Barcode),
    Markers,
    Refresh,
    RefreshOnly(Vec<PathBuf>),
    Patience(Patience),
    /// From the watcher. With no paths, something may have been missed.
    Changed(Vec<PathBuf>),
    Stop,
}

pub(super) enum News {
    Pallets(Arc<[Pallet]>),
    Folder(Barcode, Arc<Folder>),
    Markers(Vec<(Barcode, Marker)>),
    /// A folder is not as it was, so what was made from the folders is out of date.
    Changed,
    /// One of the frame thread's requests has been answered.
    Done,
}

/// How long changes are collected.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Patience {
    pub quiet: Duration,
    pub longest: Duration,
}

/// The changes that have not been answered yet.
struct Burst {
    began: Instant,
    latest: Instant,
    /// None if anything may have changed.
    paths: Option<FxHashSet<PathBuf>>,
}

pub(super) struct Worker {
    pub walker: Arc<Walker>,
    pub news: Sender<News>,
    pub waker: Waker,
    /// Once they have been asked for.
    pub markers: Option<Vec<(Barcode, Marker)>>,
}

impl Worker {
    pub(super) fn run(mut self, requests: &Receiver<Request>, events: Sender<Request>) {
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let paths = match event {
                Ok(event) if !matters(&event) => return,
                Ok(event) if !event.need_rescan() => event.paths,
                _ => Vec::new(),
            };
            events.send(Request::Changed(paths)).ok();
        });
        let warn = |error: &_| log::warn!("changes to assets will need a Refresh: {error}");
        self.walker.set_watcher(watcher.inspect_err(warn).ok());

        let (mut patience, mut burst) = (Patience::default(), None::<Burst>);
        loop {
            let due = (burst.as_ref())
                .map(|it| (it.latest + patience.quiet).min(it.began + patience.longest));
            let request = match due.map(|due| due.saturating_duration_since(Instant::now())) {
                None => requests.recv().map_err(Into::into),
                Some(Duration::ZERO) => Err(RecvTimeoutError::Timeout),
                Some(left) => requests.recv_timeout(left),
            };
            match request {
                Ok(Request::Read(place)) => self.tell(place),
                Ok(Request::Markers) => self.mark(),
                Ok(Request::Refresh) => {
                    burst = None;
                    self.refresh(None);
                }
                Ok(Request::RefreshOnly(folders)) => {
                    // A change to any one entry has its folder read, and none under that.
                    let entries = folders.iter().map(|folder| folder.join(".entry"));
                    self.refresh(Some(&entries.collect()));
                }
                Ok(Request::Patience(new)) => patience = new,
                Ok(Request::Changed(paths)) => {
                    burst.get_or_insert_with(Burst::new).add(paths);
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => {
                    self.refresh(burst.take().and_then(|it| it.paths).as_ref());
                    continue;
                }
                Ok(Request::Stop) | Err(_) => return self.walker.set_watcher(None),
            }
            self.send(News::Done);
        }
    }

    fn send(&self, news: News) {
        self.news.send(news).ok();
        self.waker.wake();
    }

    fn tell(&self, place: Barcode) {
        let folder = self.walker.folder(&place);
        self.send(News::Folder(place, folder));
    }

    fn refresh(&mut self, changed: Option<&FxHashSet<PathBuf>>) {
        let before = self.walker.pallets();
        let differing = self.walker.read_again(changed);
        if before != self.walker.pallets() {
            self.send(News::Pallets(self.walker.pallets()));
        }
        if !differing.is_empty() {
            differing.into_iter().for_each(|place| self.tell(place));
            self.send(News::Changed);
        }
        if self.markers.is_some() {
            self.mark();
        }
    }

    fn mark(&mut self) {
        let walker = &self.walker;
        let builds = walker.workspace.cache().join("pallets");
        std::fs::create_dir_all(&builds).ok();
        walker.watch(&builds);
        let pallets = walker.pallets();
        let markers = pallets
            .iter()
            .map(|it| (it.root.clone(), walker.marker(it)));
        let markers: Vec<_> = markers.collect();
        if self.markers.as_ref() != Some(&markers) {
            self.markers = Some(markers.clone());
            self.send(News::Markers(markers));
        }
    }
}

impl Burst {
    fn new() -> Self {
        Self {
            began: Instant::now(),
            latest: Instant::now(),
            paths: Some(FxHashSet::default()),
        }
    }

    fn add(&mut self, paths: Vec<PathBuf>) {
        self.latest = Instant::now();
        match &mut self.paths {
            Some(known) if !paths.is_empty() => known.extend(paths),
            _ => self.paths = None,
        }
    }
}

/// Reading is no change, or each walk would cause the next. Hidden files are in no pallet.
fn matters(event: &Event) -> bool {
    let is_hidden = |path: &PathBuf| {
        (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_seen = !event.paths.iter().all(is_hidden);
    event.need_rescan() || (!event.kind.is_access() && is_seen)
}
