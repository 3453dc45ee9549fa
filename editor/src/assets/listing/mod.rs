//! What the workspace holds, as far as somebody has looked. It draws nothing, and waits for nothing.

mod folder;
mod gather;
mod pallets;
mod walker;
mod worker;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use dh_compiler::{Home, LastBuild, MapSource};
use dh_content::Barcode;
use dh_engine::{Game, Notice, Preference, preferences};
use halcyon::{Ui, Waker};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::folder::{
    Entry, Folder, What, file_part, is_workspace, join, leaf_of, parent_of, place, workspace,
};
pub(crate) use self::gather::Gathering;
pub(crate) use self::pallets::{Marker, Pallet};
use self::walker::{Scope, Walker};
use self::worker::{News, Patience, Request, Worker};
use super::Kind;
use crate::editor::Editor;
use crate::maps::Destination;
use crate::open_map::OpenMap;

preferences! {
    pub(crate) const PREFERENCES;
    /// How long the workspace must be quiet, in milliseconds, before the asset browser reads what changed.
    QUIET: f32 = Preference::number("client.editor.browserRefreshMs", 250.0, 0.0, 60_000.0);
    /// The longest that a burst of changes may hold the asset browser's reading off, in milliseconds.
    LONGEST: f32 = Preference::number("client.editor.browserRefreshMaxMs", 2000.0, 0.0, 600_000.0);
    /// How many folders below the workspace the asset browser looks for a pallet.
    DEPTH: f32 = Preference::number("client.editor.browserSearchDepth", 4.0, 1.0, 16.0);
}

/// Every asset of these kinds that the open map can refer to. There is none until it is gathered.
pub(crate) fn all_of(editor: &Editor, kinds: &[Kind]) -> Option<Arc<[Barcode]>> {
    let listing = &editor.assets.listing;
    let mut lists = listing.lists.borrow_mut();
    let known = lists.iter().position(|(known, _)| known == kinds);
    let index = known.unwrap_or_else(|| {
        lists.push((kinds.to_vec(), Gathering::default()));
        lists.len() - 1
    });
    let (kinds, list) = &mut lists[index];
    if let Some(link) = listing.link_to_renew(list) {
        let (walker, kinds) = (link.walker.clone(), kinds.clone());
        link.start(list, listing, move |stop| walker.all_of(&kinds, stop));
    }
    list.answer.clone()
}

/// Whether the open map can refer to this file. There is no answer until its folder has been read.
pub(crate) fn holds(editor: &Editor, barcode: &Barcode) -> Option<bool> {
    let (listing, file) = (&editor.assets.listing, file_part(barcode.as_str()));
    let folder = listing.folder(parent_of(file).unwrap_or(":"))?;
    let is_in_reach = (listing.pallet(barcode.pallet())).is_some_and(|it| it.is_in_reach);
    Some(is_in_reach && folder.has_file(file))
}

/// Where the source of an asset or a folder is, or would be. A compiled pallet has none.
pub(crate) fn file_of(editor: &Editor, barcode: &Barcode) -> Option<PathBuf> {
    let (_, path) = file_part(barcode.as_str()).split_once(':')?;
    let own = &editor.map.source;
    match editor.assets.listing.pallet(barcode.pallet()) {
        Some(pallet) => pallet.file(path),
        None if own.file.is_some() && own.barcode.pallet() == barcode.pallet() => {
            Some(own.pallet.as_ref()?.join(path))
        }
        None => None,
    }
}

type List = Gathering<Arc<[Barcode]>>;

/// The frame thread's copy of what has been read. Asking for anything else has it read.
#[derive(Default)]
pub(crate) struct Listing {
    /// More places to look for pallets in than the open map's workspace.
    others: Vec<PathBuf>,
    link: Option<Link>,
    pallets: Option<Arc<[Pallet]>>,
    markers: Vec<(Barcode, Marker)>,
    folders: FxHashMap<String, Arc<Folder>>,
    /// Counts the news, and the news that outdate what was gathered.
    revision: u64,
    generation: u64,
    lists: RefCell<Vec<(Vec<Kind>, List)>>,
    /// Whether there is news that no frame has shown yet.
    is_fresh: bool,
    faults: RefCell<Faults>,
}

#[derive(Default)]
struct Faults {
    shown: FxHashSet<Arc<str>>,
    /// Those of them that the user has not been told of yet.
    untold: Vec<Arc<str>>,
}

/// The line to the worker, which stops when it is dropped.
struct Link {
    walker: Arc<Walker>,
    waker: Waker,
    requests: Sender<Request>,
    news: Receiver<News>,
    patience: Patience,
    asked: RefCell<FxHashSet<String>>,
    has_asked_markers: Cell<bool>,
    unanswered: Cell<usize>,
}

impl Link {
    fn open(ui: &Ui, walker: Walker) -> Self {
        let ((requests, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        let (walker, events) = (Arc::new(walker), requests.clone());
        let worker = Worker {
            walker: walker.clone(),
            news: outbox,
            waker: ui.waker(),
            markers: None,
        };
        std::thread::spawn(move || worker.run(&inbox, events));
        let link = Self {
            walker,
            waker: ui.waker(),
            requests,
            news,
            patience: Patience::default(),
            asked: RefCell::default(),
            has_asked_markers: Cell::new(false),
            unanswered: Cell::new(0),
        };
        link.ask(Request::Refresh);
        link
    }

    fn ask(&self, request: Request) {
        if self.requests.send(request).is_ok() {
            self.unanswered.set(self.unanswered.get() + 1);
        }
    }

    fn start<T: Send + 'static>(
        &self,
        gathering: &mut Gathering<T>,
        listing: &Listing,
        work: impl FnOnce(&std::sync::atomic::AtomicBool) -> T + Send + 'static,
    ) {
        gathering.start(self.waker.clone(), listing.generation, work);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.requests.send(Request::Stop).ok();
    }
}

impl Listing {
    /// Rises when files have changed.
    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    /// One that also looks in these pallets, or folders of them.
    pub(crate) fn with_places(others: Vec<PathBuf>) -> Self {
        Self {
            others,
            ..Self::default()
        }
    }

    /// Follows the open map and the preferences, and takes in what has been read.
    pub(crate) fn update(&mut self, ui: &mut Ui, game: &mut Game, map: &OpenMap) {
        self.aim(ui, game, map);
        let Some(link) = &mut self.link else { return };
        let [quiet, longest] = [QUIET, LONGEST]
            .map(|it| Duration::from_secs_f32(game.preferences.number(&it) / 1000.0));
        let patience = Patience { quiet, longest };
        if std::mem::replace(&mut link.patience, patience) != patience {
            link.ask(Request::Patience(patience));
        }
        let (before, Faults { shown, untold }) = (self.revision, self.faults.get_mut());
        for news in link.news.try_iter() {
            self.revision += 1;
            match news {
                News::Pallets(pallets) => {
                    self.pallets = Some(pallets);
                    self.generation += 1;
                }
                News::Folder(place, folder) => {
                    let old = self.folders.insert(place.to_string(), folder.clone());
                    let mended = old.and_then(|old| old.fault.clone());
                    if let Some(mended) = mended.filter(|_| folder.fault.is_none()) {
                        shown.remove(&mended);
                    }
                }
                News::Markers(markers) => self.markers = markers,
                News::Changed => self.generation += 1,
                News::Done => link.unanswered.set(link.unanswered.get() - 1),
            }
        }
        for fault in untold.drain(..) {
            game.notify(Notice::Warning, &*fault);
        }
        self.is_fresh = before != self.revision;
        for (_, list) in self.lists.get_mut() {
            self.is_fresh |= list.collect();
        }
        if self.is_fresh {
            ui.request_frame();
        }
    }

    /// Starts anew when the map is in another workspace.
    fn aim(&mut self, ui: &Ui, game: &Game, map: &OpenMap) {
        let own = map.source.pallet.as_deref();
        let root = (own.and_then(Path::parent)).unwrap_or(map.workspace.default_workspace());
        let depth = game.preferences.number(&DEPTH) as usize;
        let is_current =
            |it: &Scope| (&*it.root, it.own.as_deref(), it.depth) == (root, own, depth);
        if (self.link.as_ref()).is_some_and(|link| is_current(&link.walker.scope)) {
            return;
        }
        let scope = Scope {
            own: own.map(Path::to_owned),
            root: root.to_owned(),
            others: self.others.clone(),
            depth,
        };
        *self = Self {
            link: Some(Link::open(ui, Walker::new(map.workspace.apart(), scope))),
            revision: self.revision + 1,
            generation: self.generation + 1,
            ..Self::with_places(std::mem::take(&mut self.others))
        };
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_fresh
            || (self.link.as_ref()).is_some_and(|link| link.unanswered.get() > 0)
            || self.lists.borrow().iter().any(|(_, list)| list.is_busy())
    }

    /// Reads every known folder again, ahead of the watcher.
    pub(crate) fn refresh(&self) {
        (self.link.as_ref()).inspect(|link| link.ask(Request::Refresh));
    }

    /// Reads the folders that lead to one asset again, and no others.
    pub(crate) fn refresh_above(&self, barcode: &Barcode) {
        let folder = parent_of(file_part(barcode.as_str()));
        let above = std::iter::successors(folder, |it| parent_of(it)).filter(|it| *it != ":");
        let pallet = self.pallet(barcode.pallet());
        let paths = above.filter_map(|it| pallet?.file(it.split_once(':')?.1));
        if let Some(link) = &self.link {
            link.ask(Request::RefreshOnly(paths.collect()));
        }
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// How many times a folder has been read from the disk.
    pub(crate) fn reads(&self) -> usize {
        self.link.as_ref().map_or(0, |link| link.walker.reads())
    }

    pub(crate) fn pallets(&self) -> &[Pallet] {
        self.pallets.as_deref().unwrap_or_default()
    }

    pub(crate) fn pallet(&self, id: &str) -> Option<&Pallet> {
        self.pallets().iter().find(|it| it.root.pallet() == id)
    }

    pub(crate) fn marker(&self, root: &Barcode) -> Option<Marker> {
        let link = self.link.as_ref()?;
        if !link.has_asked_markers.replace(true) {
            link.ask(Request::Markers);
        }
        Some(self.markers.iter().find(|(known, _)| known == root)?.1)
    }

    /// A folder, if it has been read. This does not have it read.
    pub(crate) fn known(&self, barcode: &str) -> Option<&Arc<Folder>> {
        self.folders.get(barcode)
    }

    /// A folder's place among its parent's entries, and its entry, if that parent has been read.
    pub(crate) fn entry_of_folder(&self, barcode: &str) -> Option<(usize, &Entry)> {
        let (parent, leaf) = (parent_of(barcode)?, leaf_of(barcode));
        let siblings = self.known(parent)?.subfolders();
        let index = match parent {
            ":" => siblings.iter().position(|it| &*it.name == leaf)?,
            _ => (siblings.binary_search_by(|it| folder::compare(&it.name, leaf))).ok()?,
        };
        Some((index, &siblings[index]))
    }

    /// What opens one of its maps.
    pub(crate) fn destination(&self, map: &Barcode) -> Option<Destination> {
        let (pallet, workspace) = (
            self.pallet(map.pallet())?,
            &self.link.as_ref()?.walker.workspace,
        );
        let has_it = |build: LastBuild| !build.lacks(map.path());
        Some(Destination::Listed {
            is_built: (pallet.folder())
                .is_none_or(|it| workspace.last_build(it).is_some_and(has_it)),
            map: MapSource {
                barcode: map.clone(),
                file: pallet.file(map.path()),
                pallet: match &pallet.home {
                    Home::Source(path) | Home::Compiled(path) => Some(path.clone()),
                    Home::BuiltIn => None,
                },
            },
        })
    }

    /// A folder, once it has been read.
    pub(crate) fn folder(&self, barcode: &str) -> Option<&Arc<Folder>> {
        let (link, known) = (self.link.as_ref()?, self.known(barcode));
        if known.is_none() && !link.asked.borrow().contains(barcode) {
            link.asked.borrow_mut().insert(barcode.to_owned());
            link.ask(Request::Read(place(barcode)));
        }
        known
    }

    /// Hears that a fault is on show. The user is told of each once.
    pub(crate) fn report(&self, fault: &Arc<str>) {
        let Faults { shown, untold } = &mut *self.faults.borrow_mut();
        if shown.insert(fault.clone()) {
            untold.push(fault.clone());
        }
    }

    fn link_to_renew<T>(&self, gathering: &Gathering<T>) -> Option<&Link> {
        let is_due = self.pallets.is_some() && gathering.generation != self.generation;
        self.link.as_ref().filter(|_| is_due)
    }

    /// Keeps `found` as what lies under `top` with `text` in its name; with no text, every file.
    pub(crate) fn search(&self, found: &mut Gathering<Arc<Folder>>, top: &str, text: &str) {
        if let Some(link) = self.link_to_renew(found) {
            let (walker, top, text) = (link.walker.clone(), place(top), text.to_owned());
            link.start(found, self, move |stop| {
                walker.search(&top, &text, stop).into()
            });
        }
    }

    /// Keeps `found` as a model's meshes and materials.
    pub(crate) fn open_model(
        &self,
        found: &mut Gathering<Arc<Folder>>,
        map: &OpenMap,
        model: &Barcode,
    ) {
        if let Some(link) = self.link_to_renew(found) {
            let (supplier, model) = (map.supplier(), model.clone());
            link.start(found, self, move |_| {
                gather::inside_model(&supplier, &model).into()
            });
        }
    }
}
