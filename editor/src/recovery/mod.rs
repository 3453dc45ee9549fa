//! Recovery: keeps a snapshot of the unsaved edits, and offers those that a crash left behind.

mod keeper;
mod lines;
mod offer;
mod snapshot;
mod store;

use std::path::{Path, PathBuf};

use dh_compiler::MapSource;
use dh_engine::{Game, Notice};
use dh_world::{Edit, Scene, Supplier};
use halcyon::Ui;

use crate::diagnostics::journal::{self, Outcome, Work};
use crate::dialog::{counted, file_name};
use crate::exits::holds_the_last_copy;
use crate::open_map::OpenMap;
use crate::saving::{Saving, sibling};
use keeper::{Job, Keeper, Restored};
use lines::Replay;
use offer::{Answer, Offer};
pub(crate) use store::Claim;
use store::{Orphan, Store};

/// Seconds from a change to the snapshot that holds it. Further changes do not put it off.
const DELAY: f64 = 3.0;

pub(crate) struct Recovery {
    /// Holds the snapshots of every map. Without one, none is kept.
    folder: Option<PathBuf>,
    watch: Option<Watch>,
    /// In any other tab, the map of the Game View. Opening that one again brings this tab back.
    pub home: Option<MapSource>,
    /// The files of the tabs that were beside this map, and in which a crash has left edits.
    pub lost_tabs: Vec<String>,
    /// Whether the tab has been closed, or the program is ending, with the user's consent.
    is_given_up: bool,
}

/// Recovery for the map that is open.
struct Watch {
    source: MapSource,
    is_focused: bool,
    keeper: Keeper,
    supplier: Supplier,
    /// The scene's version as of this editor's snapshot, while it has one.
    kept: Option<u64>,
    due: Option<f64>,
    restored: Vec<Restored>,
    /// Those yet to be offered, the newest last.
    orphans: Vec<Orphan>,
    offer: Option<Offer>,
}

impl Recovery {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            watch: None,
            home: None,
            lost_tabs: Vec::new(),
            is_given_up: false,
        }
    }

    /// For another tab.
    pub(crate) fn another(&self) -> Self {
        Self::new(self.folder.clone())
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn has_snapshot_of(&self, map: &MapSource) -> bool {
        (self.folder()).is_some_and(|folder| Store::of(folder, &key(map)).has_snapshots())
    }

    /// Orders a snapshot at once, as the program ends.
    pub(crate) fn keep_now(&mut self, game: &Game, saving: &Saving) {
        let scene = game.scene();
        // A panic may have come between the two halves of a change of tab.
        let is_its =
            |it: &&mut Watch| it.source.barcode.as_document() == scene.barcode().as_document();
        match self.watch.as_mut().filter(is_its) {
            _ if self.is_given_up => {}
            Some(watch) if scene.unsaved_count() > 0 => {
                watch.write(scene, saving, self.home.as_ref())
            }
            // After a panic, the earlier snapshot is more to be trusted than a scene with no edits.
            Some(watch) if !std::thread::panicking() => watch.retire(),
            _ => {}
        }
    }

    /// Waits for the disk, and gives the snapshot that is left there.
    pub(crate) fn finish(&mut self) -> Option<PathBuf> {
        self.watch.take()?.keeper.finish()
    }

    /// Removes the snapshot, and keeps none from now on.
    pub(crate) fn give_up(&mut self) {
        self.is_given_up = true;
        self.watch.iter_mut().for_each(Watch::retire);
    }

    /// Whether the snapshot has yet to catch up with the scene.
    pub(crate) fn lags(&self, scene: &Scene) -> bool {
        let wanted = (scene.unsaved_count() > 0).then(|| scene.version());
        !self.is_given_up && self.watch.as_ref().is_some_and(|it| it.kept != wanted)
    }

    /// Whether there may yet be an offer to make.
    pub(crate) fn is_looking(&self) -> bool {
        self.is_busy() || self.watch.as_ref().is_some_and(|it| !it.orphans.is_empty())
    }

    /// Shows the offer, if there is one.
    pub(crate) fn ask(&mut self, ui: &mut Ui, game: &mut Game) {
        self.watch.iter_mut().for_each(|watch| watch.ask(ui, game));
    }

    pub(crate) fn is_busy(&self) -> bool {
        let is_busy = |it: &Watch| it.keeper.is_busy() || !it.restored.is_empty();
        !self.lost_tabs.is_empty() || self.watch.as_ref().is_some_and(is_busy)
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.watch.as_ref().is_some_and(|it| it.offer.is_some())
    }

    /// Call it last in a frame, so that it hears of a decision to quit. A snapshot costs as much as
    /// there is unsaved, so none is taken in the middle of a stroke.
    pub(crate) fn frame(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        map: &OpenMap,
        (saving, is_mid_stroke): (&Saving, bool),
    ) {
        // A room's map that has no source here cannot be opened alone, so nothing could offer its edits.
        let can_be_offered = map.has_source() || game.remote().is_none();
        let is_at_risk = !game.is_scripted() && can_be_offered && holds_the_last_copy(game);
        if let Some(mut left) = self
            .watch
            .take_if(|it| !is_at_risk || it.source != map.source)
        {
            left.retire();
        }
        let Some(folder) = self.folder.as_ref().filter(|_| is_at_risk) else {
            return;
        };
        let watch = (self.watch).get_or_insert_with(|| Watch::start(folder, map, game, ui));
        while let Some(report) = watch.keeper.report() {
            watch.orphans.extend(report.orphans);
            if !report.lost_tabs.is_empty() {
                self.lost_tabs = report.lost_tabs;
                ui.request_frame();
            }
            for warning in report.warnings {
                journal::note(Work::Snapshot, Outcome::Failed);
                game.notify(Notice::Warning, warning);
            }
        }
        if self.is_given_up {
            return watch.retire();
        }
        // A window that is about to be minimised will run no frame when the snapshot is due.
        let is_focused = ui.input().window_focused();
        if std::mem::replace(&mut watch.is_focused, is_focused) && !is_focused {
            watch.due = Some(ui.time());
        }
        if game.is_settled() && !is_mid_stroke {
            watch.keep(ui, game.scene(), saving, self.home.as_ref());
            watch.take_next_orphan(game.scene(), saving);
        }
    }
}

impl Watch {
    fn start(folder: &Path, map: &OpenMap, game: &Game, ui: &Ui) -> Self {
        let mut keeper = Keeper::start(folder.into(), key(&map.source), ui.waker());
        // A room that is out of reach would refuse what was restored.
        if game.remote().is_none() {
            keeper.send(Job::Search);
        }
        Self {
            source: map.source.clone(),
            is_focused: false,
            keeper,
            supplier: map.supplier(),
            kept: None,
            due: None,
            restored: Vec::new(),
            orphans: Vec::new(),
            offer: None,
        }
    }

    /// Brings this editor's snapshot into step with the scene, at once or when it is due.
    fn keep(&mut self, ui: &mut Ui, scene: &Scene, saving: &Saving, home: Option<&MapSource>) {
        if scene.unsaved_count() == 0 {
            return self.retire();
        }
        if self.restored.is_empty() {
            if self.kept == Some(scene.version()) {
                return;
            }
            let wait = *self.due.get_or_insert(ui.time() + DELAY) - ui.time();
            if wait > 0.0 {
                return ui.request_frame_after(wait as _);
            }
        }
        self.write(scene, saving, home);
    }

    fn write(&mut self, scene: &Scene, saving: &Saving, home: Option<&MapSource>) {
        (self.kept, self.due) = (Some(scene.version()), None);
        self.keeper.send(Job::Keep {
            edits: lines::pending_edits(scene),
            source: source_hash(scene, saving),
            home: home.map(key),
            restored: std::mem::take(&mut self.restored),
        });
    }

    /// Removes this editor's snapshot.
    fn retire(&mut self) {
        self.due = None;
        if self.kept.take().is_some() || !self.restored.is_empty() {
            self.keeper.send(Job::Keep {
                edits: Vec::new(),
                source: String::new(),
                home: None,
                restored: std::mem::take(&mut self.restored),
            });
        }
    }

    fn take_next_orphan(&mut self, scene: &Scene, saving: &Saving) {
        while self.offer.is_none()
            && let Some(orphan) = self.orphans.pop()
        {
            let replay = Replay::of(&orphan.snapshot.lines, scene, &self.supplier);
            // Its editor died between a Save and the tidying up, so the file has all of it.
            if replay.edits.is_empty() && replay.unapplied.is_empty() && scene.unsaved_count() == 0
            {
                self.keeper.send(Job::Discard(orphan.claim));
                continue;
            }
            let listed = |edit: &Edit| {
                let name = edit.object().and_then(|id| {
                    let name = replay.scene.name(replay.scene.handle(id)?);
                    (name != id.as_str()).then(|| name.to_owned())
                });
                (edit.to_string(), name)
            };
            self.offer = Some(Offer {
                source_changed: orphan.snapshot.source != source_hash(scene, saving),
                applicable: replay.edits.iter().map(listed).collect(),
                unapplied: replay.unapplied,
                copied: None,
                orphan,
            });
        }
    }

    fn ask(&mut self, ui: &mut Ui, game: &mut Game) {
        let Some(mut offer) = self.offer.take() else {
            return;
        };
        let Some(answer) = offer.show(ui, &self.source) else {
            self.offer = Some(offer);
            return;
        };
        ui.request_frame();
        match answer {
            Answer::Restore => self
                .restored
                .push(restore(offer.orphan, game, &self.supplier)),
            Answer::KeepCopy => {
                offer.copied = Some(copy(
                    &offer.orphan,
                    &key(&self.source),
                    game.scene(),
                    &self.supplier,
                ));
                self.offer = Some(offer);
            }
            Answer::Discard => self.keeper.send(Job::Discard(offer.orphan.claim)),
            Answer::Later => self.orphans.clear(),
        }
    }
}

/// What a map's snapshots are filed under. It also opens the map.
fn key(map: &MapSource) -> PathBuf {
    map.file.clone().unwrap_or_else(|| map.address().into())
}

fn source_hash(scene: &Scene, saving: &Saving) -> String {
    let digest = saving.baseline.digest(scene).unwrap_or_default();
    blake3::Hash::from(digest).to_string()
}

/// Sends the edits that still apply, as one act.
fn restore(
    Orphan {
        claim, snapshot, ..
    }: Orphan,
    game: &mut Game,
    supplier: &Supplier,
) -> Restored {
    let Replay {
        edits, unapplied, ..
    } = Replay::of(&snapshot.lines, game.scene(), supplier);
    let message = format!("restored {}", counted(edits.len(), "edit"));
    game.edit(edits);
    if unapplied.is_empty() {
        game.notify(Notice::Success, message);
    } else {
        let (count, file) = (unapplied.len(), claim.leftovers_file());
        let message = format!(
            "{message} · the rest ({count}) are kept in {}",
            file.display()
        );
        game.notify(Notice::Warning, message);
    }
    let entry = |it: lines::Unapplied| format!("# {}\n{}\n", it.reason.replace('\n', " "), it.line);
    let leftovers = unapplied.into_iter().map(entry).collect();
    Restored { claim, leftovers }
}

/// Writes the map with the snapshot's edits in it to a new file, and says which.
fn copy(orphan: &Orphan, map: &Path, scene: &Scene, supplier: &Supplier) -> Result<String, String> {
    let Replay { scene, .. } = Replay::of(&orphan.snapshot.lines, scene, supplier);
    let name = sibling::free_name(map, "recovered");
    let file = sibling::write(map, &name, &scene, &scene.changes_to_save())?;
    Ok(format!("A copy with the edits is in {}.", file_name(&file)))
}
