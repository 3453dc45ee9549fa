//! Brings a new build into the world, whoever built it, and knows when one is due.

use std::collections::BTreeSet;
use std::sync::Arc;

use dh_content::Library;
use dh_engine::{Game, Notice};
use dh_world::together::RoomRequest;
use dh_world::{Prepared, Refusal, Request};
use halcyon::Ui;

use super::boxes::{self, Answer};
use super::revision::{self, Revision};
use super::task::Task;
use super::watch::{News, Subject, Watch};
use crate::actions::{Action, file};
use crate::assets::reload::Refresh;
use crate::open_map::{MapReload, OpenMap};

#[derive(Default)]
pub(super) struct Reload {
    /// There is none under a script.
    watch: Option<Watch>,
    /// The last build that was offered.
    known: Option<Arc<Library>>,
    /// The build that waits to be sent. A later one takes its place.
    held: Option<Revision>,
    /// The loading of `held`, which goes on while the user works.
    preparing: Option<Task<Result<Prepared, Refusal>>>,
    consent: Consent,
    /// A build that this program made for another tab, which comes in with no question.
    pub(super) trusted: Option<Arc<Library>>,
    /// The build that waits for the server's answer.
    sent: Option<Revision>,
    /// Whether the world has been saved since it was built.
    saved: bool,
    /// Whether the watcher last found the sources newer, once it has looked.
    outdated: Option<bool>,
    /// Whether the user has yet to be told of that.
    is_stale_unsaid: bool,
    /// The pallets outside the build that the session was supplied from.
    lenders: BTreeSet<String>,
    /// The version of the assets that `lenders` was found in.
    lenders_version: u64,
    pub(super) refresh: Refresh,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Consent {
    #[default]
    Unasked,
    Asking,
    Given,
}

impl Reload {
    pub(super) fn is_stale(&self) -> bool {
        self.saved || self.outdated == Some(true)
    }

    /// Whether [`Self::is_stale`] has yet to hear of the files, or a build is on its way in.
    pub(super) fn is_unsure(&self) -> bool {
        (self.watch.is_some() && self.outdated.is_none()) || self.held.is_some() || self.is_busy()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.sent.is_some() || self.preparing.is_some() || self.consent == Consent::Given
    }

    pub(super) fn is_asking(&self) -> bool {
        self.consent == Consent::Asking
    }

    /// Hears of a Save, which any build so far would take back.
    pub(super) fn saved(&mut self, game: &Game, map: &OpenMap) {
        (self.saved, self.held, self.consent) = (true, None, Consent::Unasked);
        self.preparing = None;
        self.look(game, map);
    }

    pub(super) fn adopt(&mut self, game: &Game, map: &OpenMap) {
        *self = Self {
            watch: self.watch.take(),
            outdated: Some(false),
            ..Self::default()
        };
        self.look(game, map);
    }

    pub(super) fn offer(&mut self, revision: Revision, game: &Game, map: &OpenMap) {
        self.known = Some(revision.library.clone());
        if map.reload == MapReload::Follow {
            (self.held, self.preparing) = (Some(revision), None);
        }
        self.look(game, map);
    }

    /// Has the watcher compare the files with the session as it is now.
    pub(super) fn look(&mut self, game: &Game, map: &OpenMap) {
        let loaded = game.scene().library();
        if let Some(watch) = &mut self.watch {
            watch.follow(Subject {
                source: map.source.clone(),
                loaded: loaded.clone(),
                known: self.known.as_ref().unwrap_or(loaded).clone(),
                lenders: self.lenders.clone(),
            });
        }
    }

    /// The watcher's news waits while this session is `building`, since that build supersedes it.
    pub(super) fn update(&mut self, ui: &Ui, game: &mut Game, map: &OpenMap, building: bool) {
        self.find_lenders(game, map);
        let has_files = map.source.pallet.is_some() || !self.lenders.is_empty();
        if self.watch.is_none() && !game.is_scripted() && has_files {
            self.watch = Some(Watch::start(map.workspace.clone(), ui.waker()));
            self.look(game, map);
        }
        if let Some(watch) = &self.watch {
            let follows = map.reload == MapReload::Follow;
            self.refresh.hear(watch.take_changes().filter(|_| follows));
        }
        self.refresh.update(ui, game, map);
        if !game.is_settled() {
            return;
        }
        if let Some(sent) = self.sent.take() {
            self.land(sent, game, map);
        }
        if let Some(news) = (self.watch.as_ref().filter(|_| !building)).and_then(Watch::take_news) {
            self.hear(news, game, map);
        }
        self.say_stale(game, map);
        let has_work = game.is_editing() && game.scene().pending_count() > 0;
        let builds = self.trusted.as_ref().zip(self.held.as_ref());
        let is_trusted = builds.is_some_and(|(trusted, held)| trusted.is_same_build(&held.library));
        if has_work && !is_trusted && !game.is_scripted() && self.consent != Consent::Given {
            self.preparing = None;
            // A box that came up under a drag would take the pointer from it.
            if self.held.is_some() && !ui.input().any_button_down() {
                self.consent = Consent::Asking;
            }
        } else {
            self.bring_in(ui, game);
        }
    }

    fn find_lenders(&mut self, game: &Game, map: &OpenMap) {
        let (assets, known) = (game.scene().assets(), self.lenders.len());
        if std::mem::replace(&mut self.lenders_version, assets.version()) != assets.version() {
            let ids = assets.residents().map(|barcode| barcode.pallet());
            let outside = ids.filter(|id| assets.library().pallet(id).is_none());
            self.lenders.extend(outside.map(Into::into));
        }
        if self.lenders.len() != known {
            self.look(game, map);
        }
    }

    /// Loads the held build on another thread, and sends it once it is ready.
    fn bring_in(&mut self, ui: &Ui, game: &mut Game) {
        let Some(held) = &self.held else {
            return;
        };
        let task = self.preparing.get_or_insert_with(|| {
            let (roster, library) = (game.scene().roster(), held.library.clone());
            Task::start(ui.waker(), || Prepared::revision(roster, library))
        });
        if self.consent == Consent::Asking {
            self.consent = Consent::Unasked;
        }
        let Some(result) = task.poll() else {
            return;
        };
        self.preparing = None;
        match result {
            // An object was made meanwhile, and has taken a handle that the build gave away.
            Ok(Ok(prepared)) if !prepared.fits(game.scene()) => return self.bring_in(ui, game),
            Ok(Ok(prepared)) => {
                game.send(Request::Swap(Arc::new(prepared)));
                self.sent = self.held.take();
            }
            Ok(Err(refusal)) => game.notify(Notice::Refusal, refusal.to_string()),
            Err(stopped) => game.notify(Notice::Refusal, format!("loading the build: {stopped}")),
        }
        (self.held, self.consent) = (None, Consent::Unasked);
    }

    /// Shows the question, and returns the action that its answer asks for.
    pub(super) fn dialog(&mut self, ui: &mut Ui, game: &Game) -> Option<&'static Action> {
        let changes = self.held.as_ref()?.changes.as_deref();
        let answer = boxes::question(ui, changes, game.scene().pending_count())?;
        self.consent = Consent::Given;
        if answer == Answer::KeepEditing {
            (self.held, self.consent) = (None, Consent::Unasked);
        }
        ui.request_frame();
        (answer == Answer::Discard).then_some(&file::DISCARD_UNASKED)
    }

    fn hear(&mut self, news: News, game: &mut Game, map: &OpenMap) {
        let was_stale = self.is_stale();
        self.outdated = Some(news.stale);
        // One session brings in a build that was made outside, or a shared folder would send it twice.
        let is_ours = game.authority().may_edit().is_ok() && !game.room().saves_elsewhere();
        if let Some(revision) = news.rebuilt.filter(|_| is_ours) {
            self.offer(revision, game, map);
        }
        self.is_stale_unsaid = news.stale && (self.is_stale_unsaid || !was_stale);
    }

    /// One change gets one message: a reload that has named a fault has said enough.
    fn say_stale(&mut self, game: &mut Game, map: &OpenMap) {
        if self.refresh.is_busy() || !std::mem::take(&mut self.is_stale_unsaid) {
            return;
        }
        let (name, file) = (map.source.barcode.name(), map.source.file.as_deref());
        let message = match file.filter(|file| !file.exists()) {
            _ if self.held.is_some() || self.refresh.found_a_fault || !self.is_stale() => return,
            Some(file) => format!(
                "{}: it is gone; Save a Copy… keeps the map as it stands",
                file.display()
            ),
            None => format!(
                "{name} source is newer than its build; Build in the editor or run dh build to see \
                 the saved edits"
            ),
        };
        game.notify(Notice::Warning, message);
    }

    fn land(&mut self, sent: Revision, game: &mut Game, map: &OpenMap) {
        // If it is another library, the server refused and has said why.
        if game.scene().library().is_same_build(&sent.library) {
            (self.saved, self.outdated) = (false, Some(false));
            if let Some(changes) = sent.changes {
                let noun = if map.is_prefab() { "Prefab" } else { "Map" };
                game.notify(Notice::Success, format!("{noun} rebuilt: {changes}"));
                game.send(Request::Room(RoomRequest::Built { changes }));
                if let Some(strays) = revision::strays(game.scene()) {
                    game.notify(Notice::Warning, strays);
                }
            }
        }
        self.look(game, map);
    }
}
