//! Watches a map's sources and its built pallets, on a thread of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use dh_compiler::{MapSource, Places, Workspace};
use dh_content::{Barcode, Library};
use halcyon::Waker;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::revision::Revision;

/// An export or a checkout writes many files, so they are read once none has changed for this long.
const QUIET: Duration = Duration::from_millis(150);
/// A file that never stops changing holds the news up for no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// What the files are compared with.
pub(super) struct Subject {
    pub source: MapSource,
    /// The build that the world stands on.
    pub loaded: Arc<Library>,
    /// The last build that was offered, whether or not it was taken.
    pub known: Arc<Library>,
    /// The pallets outside the build that the session was supplied from.
    pub lenders: BTreeSet<String>,
}

/// What a look at the files found.
pub(super) struct News {
    /// Whether the sources are newer than the loaded build.
    pub stale: bool,
    pub rebuilt: Option<Revision>,
}

pub(super) struct Watch {
    messages: Sender<Message>,
    news: Receiver<(u64, News)>,
    changes: Receiver<Barcode>,
    /// Counts the subjects. News of an earlier one is out of date.
    generation: u64,
}

enum Message {
    Subject(u64, Subject),
    /// These files or folders, or anything if there are none.
    Changed(Vec<PathBuf>),
    Stop,
}

impl Watch {
    pub(super) fn start(workspace: Workspace, waker: Waker) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, news) = mpsc::channel();
        let (teller, changes) = mpsc::channel();
        let events = messages.clone();
        std::thread::spawn(move || {
            let (mut subject, mut watcher, mut warned) = (None, None, false);
            while let Some(changed) = wait(&inbox, &mut subject) {
                let Some((generation, subject)) = &subject else {
                    continue;
                };
                let (roots, mut places) = (
                    roots(&workspace, subject),
                    workspace.places(&subject.source),
                );
                let lent = roots.iter().filter(|(id, _)| subject.lenders.contains(id));
                places.sources.extend(lent.map(|(_, root)| root.clone()));
                // Watching anew before each look finds new dependencies and replaced folders.
                match watch(places, events.clone()) {
                    Ok(fresh) => drop(watcher.replace(fresh)),
                    Err(_) if warned => {}
                    Err(error) => {
                        log::warn!("changes to the map's files may go unnoticed: {error}");
                        warned = true;
                    }
                }
                if !changed.is_empty() {
                    barcodes(&roots, &changed).for_each(|barcode| drop(teller.send(barcode)));
                    waker.wake();
                }
                outbox.send((*generation, look(&workspace, subject))).ok();
                waker.wake();
            }
        });
        Self {
            messages,
            news,
            changes,
            generation: 0,
        }
    }

    /// Looks at the files now, and again whenever one changes.
    pub(super) fn follow(&mut self, subject: Subject) {
        self.generation += 1;
        let message = Message::Subject(self.generation, subject);
        self.messages.send(message).ok();
    }

    /// The sources that have changed, once. A whole pallet has an empty path.
    pub(super) fn take_changes(&self) -> impl Iterator<Item = Barcode> {
        self.changes.try_iter()
    }

    /// What the latest look found, once.
    pub(super) fn take_news(&self) -> Option<News> {
        let current = |(generation, _): &(u64, News)| *generation == self.generation;
        Some(self.news.try_iter().filter(current).last()?.1)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
    }
}

/// Waits for a burst of messages to end, and gives the paths that changed in it, with `None` for
/// any at all. There is nothing once the watch has been dropped.
fn wait(inbox: &Receiver<Message>, subject: &mut Option<(u64, Subject)>) -> Option<Changed> {
    let mut next = inbox.recv().ok();
    let (began, mut changed) = (Instant::now(), Changed::new());
    while let Some(message) = next {
        match message {
            Message::Subject(generation, new) => {
                // Until a folder is watched, its changes are lost.
                let is_watched =
                    (subject.as_ref()).is_some_and(|(_, old)| old.lenders == new.lenders);
                *subject = Some((generation, new));
                if !is_watched {
                    break;
                }
            }
            Message::Changed(paths) if paths.is_empty() => drop(changed.insert(None)),
            Message::Changed(paths) => changed.extend(paths.into_iter().map(Some)),
            Message::Stop => return None,
        }
        let is_patient = began.elapsed() < LONGEST_WAIT;
        next = is_patient.then(|| inbox.recv_timeout(QUIET).ok()).flatten();
    }
    Some(changed)
}

type Changed = BTreeSet<Option<PathBuf>>;

/// The id and the folder of each pallet that the session has assets of.
fn roots(workspace: &Workspace, subject: &Subject) -> Vec<(String, PathBuf)> {
    let built = subject.loaded.pallets().iter().map(|pallet| pallet.id());
    let ids = built.chain(subject.lenders.iter().map(String::as_str));
    ids.filter_map(|id| Some((id.into(), workspace.root_of(&subject.source, id)?)))
        .collect()
}

fn barcodes(roots: &[(String, PathBuf)], changed: &Changed) -> impl Iterator<Item = Barcode> {
    roots.iter().flat_map(move |(id, root)| {
        changed.iter().filter_map(move |path| {
            let inner = path.as_ref().unwrap_or(root).strip_prefix(root).ok()?;
            let steps: Option<Vec<_>> = inner.iter().map(|step| step.to_str()).collect();
            Some(Barcode::new(id, &steps?.join("/")))
        })
    })
}

fn look(workspace: &Workspace, subject: &Subject) -> News {
    let Subject {
        source,
        loaded,
        known,
        ..
    } = subject;
    let rebuilt = workspace.rebuilt(source, known);
    News {
        stale: source.is_newer_than(loaded),
        rebuilt: rebuilt.map(|library| Revision::new(library, loaded, &source.barcode)),
    }
}

/// It watches folders and never files, since a save by rename puts another file in the place.
fn watch(places: Places, events: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    let watched = places.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // After an error something may have been missed.
        let paths = match event {
            Ok(event) if !matters(&event, &watched) => return,
            Ok(event) if !event.need_rescan() => event.paths,
            // A folder that cannot be watched fails again in each new watch, which would never rest.
            Err(error) if !error.paths.is_empty() => return,
            _ => Vec::new(),
        };
        events.send(Message::Changed(paths)).ok();
    })?;
    let all = places.builds.iter().chain(&places.sources);
    for folder in all.filter_map(|path| path.parent()) {
        if folder.is_dir() {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
    }
    for folder in places.sources.iter().filter(|folder| folder.is_dir()) {
        watcher.watch(folder, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

/// Reading is no change, or each look would cause the next. Hidden files are in no pallet.
fn matters(event: &Event, places: &Places) -> bool {
    let is_hidden = |inner: &Path| {
        inner
            .iter()
            .any(|it| it.as_encoded_bytes().starts_with(b"."))
    };
    let is_ours = |path: &Path| {
        let mut inner = places
            .sources
            .iter()
            .filter_map(|root| path.strip_prefix(root).ok());
        places.builds.iter().any(|build| build == path) || inner.any(|inner| !is_hidden(inner))
    };
    event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(|it| is_ours(it)))
}
