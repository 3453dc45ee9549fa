//! Save, and what it asks when the file has changed too.

mod baseline;
mod clash_boxes;
mod conflict;
mod deleted;
mod dispute;
pub(crate) mod errand;
mod known;
pub(crate) mod parts;
pub(crate) mod sibling;

use std::path::{Path, PathBuf};

use dh_content::{
    Changes, Entanglement, Renaming, SaveError, Tangle, repair_map_file, save_map_unless,
};
use dh_engine::{Game, Notice};
use dh_world::{Request, Scene};
use halcyon::Ui;

use crate::actions::{Action, file};
use crate::assets::files::{dependency_note, named_by};
use crate::building::announce_repairs;
use crate::diagnostics::journal::{self, Outcome, Work};
use crate::dialog::file_name;
use crate::history::objects;
use crate::inspector::field::Fields;
use crate::open_map::OpenMap;
use baseline::Baseline;
use clash_boxes::{ClashBoxes, Verdict};
use conflict::Conflict;
use dispute::Side;

#[derive(Default)]
pub(crate) struct Saving {
    pub baseline: Baseline,
    /// The maps and prefabs whose files were written, until the other tabs have heard of it.
    pub written: Vec<dh_content::Barcode>,
    /// A Save waits until the server has answered every edit, so that it sees all of them.
    wanted: bool,
    /// The fields that the wanted Save writes, if not all of them.
    only: Option<Fields>,
    /// The same, of the Save that `clash` is about.
    clashing_field: Option<Fields>,
    /// The sides that the wanted Save was told to take.
    settled: Option<Conflict>,
    clash: Option<ClashBoxes>,
    deleted: deleted::Deleted,
    known: known::Known,
    errand: Option<errand::Errand>,
    /// What other holders have saved, which this machine's copy of the source may lack.
    missed: Vec<std::sync::Arc<Changes>>,
}

impl Saving {
    pub(crate) fn is_busy(&self) -> bool {
        self.wanted || self.is_on_errand()
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.clash.is_some()
    }

    pub(crate) fn save(&mut self) {
        self.wanted = true;
    }

    pub(crate) fn save_only(&mut self, field: Fields) {
        (self.wanted, self.only) = (true, Some(field));
    }

    /// The same, and keeps a Save that is wanted already.
    pub(crate) fn save_also(&mut self, fields: Fields) {
        match (self.wanted, &mut self.only) {
            (true, Some(only)) => only.0.extend(fields.0),
            (true, None) => {}
            (false, _) => self.save_only(fields),
        }
    }

    /// Call it once a new build may have been sent for, and before the server answers.
    pub(crate) fn follow(&mut self, game: &Game, map: &OpenMap) {
        self.baseline.follow(game);
        if let Some(file) = &map.source.file {
            self.known.follow(game.scene(), file);
        }
    }

    /// Hears that assets have new names, in the file and in the scene.
    pub(crate) fn renamed(&mut self, renaming: &Renaming, scene: &Scene) {
        self.baseline.rename(renaming, scene);
        self.known.rename(renaming, scene);
    }

    /// Carries out a Save that is wanted, and says whether the world is now behind the source.
    pub(crate) fn update(&mut self, game: &mut Game, map: &OpenMap) -> bool {
        if !(game.is_settled() && std::mem::take(&mut self.wanted)) {
            return false;
        }
        self.clash = None;
        if self.goes_elsewhere(game) {
            self.send_to_holder(game);
            return false;
        }
        let written = match map.source.file.as_deref() {
            Some(file) => {
                self.known.follow(game.scene(), file);
                (self.catch_up(game, file)).and_then(|()| self.write(game, map, file))
            }
            None => Ok(false),
        };
        let written = written.map_err(|cause| self.say(game, Notice::Refusal, cause));
        match written {
            Ok(true) => journal::note(Work::Save, Outcome::Done),
            Ok(false) if self.clash.is_some() => journal::note(Work::Save, Outcome::Clashed),
            Ok(false) => {}
            Err(()) => journal::note(Work::Save, Outcome::Failed),
        }
        written == Ok(true)
    }

    /// Shows the box about a clash, and returns the action that its answer asks for.
    pub(crate) fn dialog(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        map: &OpenMap,
    ) -> Option<&'static Action> {
        let file = map.source.file.as_deref()?;
        let boxes = self.clash.as_mut()?;
        let verdict = boxes.show(ui, file, game.scene().pending_count())?;
        ui.request_frame();
        let mut boxes = self.clash.take()?;
        match verdict {
            Verdict::Cancel => {}
            Verdict::Save => {
                (self.wanted, self.settled) = (true, Some(boxes.conflict));
                self.only = self.clashing_field.take();
            }
            Verdict::Reload => return Some(&file::RELOAD),
            Verdict::SaveAs(name) => match self.write_copy(game.scene(), file, &name) {
                Ok(copy) => {
                    let (copy, file) = (file_name(&copy), file_name(file));
                    let message = format!("saved your version to {copy} · {file} is still open");
                    game.notify(Notice::Success, message);
                }
                Err(objection) => {
                    boxes.objection = Some(objection);
                    self.clash = Some(boxes);
                }
            },
        }
        None
    }

    /// Writes every unsaved edit to a new map, also if the clash arose in saving one field.
    fn write_copy(&mut self, scene: &Scene, file: &Path, name: &str) -> Result<PathBuf, String> {
        let edits = self.deleted.exchange(file, self.baseline.changes(scene));
        let conflict = Conflict::read(file, scene, edits, &self.known);
        let conflict = conflict.map_err(|problems| problems.to_string())?;
        sibling::write(file, name, scene, &conflict.untied(conflict.settle()))
    }

    /// Whether anything was saved. A failure or a clash changes neither the file nor the world.
    fn write(&mut self, game: &mut Game, map: &OpenMap, file: &Path) -> Result<bool, String> {
        let scene = game.scene();
        let only = self.only.take();
        let edits = match &only {
            Some(field) => self.baseline.rewound(field.changes(scene)?),
            None => self.deleted.exchange(file, self.baseline.changes(scene)),
        };
        let settled = self.settled.take().filter(|it| it.is_about(&edits));
        let changes = settled.as_ref().map_or(edits, Conflict::settle);
        if changes.is_empty() {
            return Ok(false);
        }
        let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
        let baseline = self.baseline.digest(scene);
        let untied = settled.as_ref().map(|it| it.untied(changes.clone()));
        let to_write = untied.as_ref().unwrap_or(&changes);
        let is_tangled = |text: &str| {
            let is_chosen = settled.as_ref().is_some_and(|it| it.was_read_from(text));
            // No choice lets a loop be written, since the file could not be read again.
            let stands = |it: &Tangle| !is_chosen || matches!(it.cause, Entanglement::Loop { .. });
            self.known.uproots(to_write, text)
                || self.known.tangles(scene, to_write, text).iter().any(stands)
        };
        let named = named_by(to_write, registry);
        let pallets = named.iter().map(|(.., barcode)| barcode.pallet());
        let save = || save_map_unless(baseline, file, pallet, registry, to_write, is_tangled);
        let files = map.workspace.files(&map.source);
        (files.check_placing(scene.barcode(), to_write, registry))
            .map_err(|circle| format!("nothing was saved: with these edits, {circle}"))?;
        let outcome = files.depending(pallet, pallets, save);
        let (saved, added) = match outcome.map_err(|problems| problems.to_string())? {
            Ok(saved) => saved,
            // The file has changed again since it was compared, so the question starts over.
            Err(SaveError::Clash { .. }) if settled.is_some() => {
                self.only = only;
                return self.write(game, map, file);
            }
            Err(SaveError::Clash { .. }) => {
                let conflict = Conflict::read(file, scene, changes, &self.known);
                let conflict = conflict.map_err(|problems| problems.to_string())?;
                if conflict.rows.is_empty() {
                    let file = file_name(file);
                    return Err(format!("{file} changed while it was saved · save again"));
                } else if game.is_scripted() || self.is_on_errand() {
                    return Err(conflict.refusal(file).to_string());
                }
                (self.clash, self.clashing_field) = (Some(ClashBoxes::new(conflict)), only);
                return Ok(false);
            }
            Err(SaveError::Malformed(_)) if let Some(repairs) = repair_map_file(file) => {
                log::warn!("{repairs}");
                announce_repairs(game, &repairs);
                self.only = only;
                return self.write(game, map, file);
            }
            Err(error) => return Err(error.to_string()),
        };
        let mut message = match scene.pending().len() {
            _ if saved.found == saved.written => format!("{} is up to date", file_name(file)),
            _ if let Some(only) = &only => format!("saved {only} to {}", file_name(file)),
            0 => format!("saved the map's settings to {}", file_name(file)),
            count => format!("saved {} to {}", objects(count), file_name(file)),
        };
        message += &dependency_note(&added);
        if baseline.is_some_and(|known| known != saved.found) {
            message += " · kept the changes made outside the editor, which Build brings in";
        }
        self.baseline
            .saved(scene, saved.written, only.as_ref().map(|_| &changes));
        self.known.saved(scene, &changes, saved, only.is_none());
        self.say(game, Notice::Success, message);
        announce(game, changes, settled, only);
        Ok(true)
    }
}

/// Makes what was written the room's baseline.
fn announce(game: &mut Game, changes: Changes, settled: Option<Conflict>, only: Option<Fields>) {
    game.send(Request::Saved(changes));
    let Some(settled) = settled.filter(|it| it.rows.iter().any(|row| row.side == Side::Disk))
    else {
        return;
    };
    match only {
        // Only the edits that gave way to the file are pending after a whole Save.
        None => drop(game.send(Request::Discard)),
        Some(only) => {
            let edits = settled.yielding(game.scene(), &only);
            game.edit(edits);
        }
    }
}

/// The first few things that have unsaved edits, by name.
pub(crate) fn pending_names(scene: &Scene) -> String {
    const NAMED: usize = 6;
    let ids = scene.pending();
    let objects = ids.iter().map(|id| {
        let object = scene.handle(id).and_then(|handle| scene.get(handle));
        object.map_or(id.as_str(), |object| object.name())
    });
    let names: Vec<&str> = objects
        .chain(scene.pending_settings())
        .chain(scene.assets().tuned().map(|material| material.path()))
        .take(NAMED)
        .collect();
    match scene.unsaved_count() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
