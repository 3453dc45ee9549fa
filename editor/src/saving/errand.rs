//! Save in a room: it travels to the one who holds the source, and the holder's sentence comes back.

use std::path::Path;

use dh_content::source::{SourceText, read_text};
use dh_content::terrain::TerrainFile;
use dh_content::{Changes, SaveError, save_map, splice_map, splice_map_and_terrain};
use dh_engine::{Game, Notice};
use dh_world::together::{RoomRequest, SaveOrder};
use dh_world::{Refusal, Request, Scene};

use super::Saving;
use crate::assets::files::{self, Borrowed};
use crate::dialog::file_name;
use crate::editor::Editor;
use crate::inspector::field::Fields;
use crate::open_map::OpenMap;

/// A colleague's Save, which this editor is carrying out.
pub(super) struct Errand {
    serial: u64,
    said: Vec<String>,
    has_failed: bool,
}

/// Whether a Save has anywhere to go: this disk, or the holder's.
pub(crate) fn is_possible(editor: &Editor, game: &Game) -> bool {
    editor.map.has_source() || game.room().holder().is_some()
}

pub(crate) fn forward(game: &mut Game, order: SaveOrder) {
    game.send(Request::Room(RoomRequest::Save(order)));
}

/// Follows the room's Saves. Call it before files are written and before a Build starts.
pub(crate) fn follow(editor: &mut Editor, game: &mut Game) {
    editor.saving.hear_colleagues(game, &editor.map);
    // A Build of a copy that is behind would take the room's saved edits away again.
    if let Some(file) = (editor.map.source.file.as_ref()).filter(|_| editor.building.is_building())
        && let Err(reason) = editor.saving.catch_up(game, file)
    {
        editor.saving.missed.clear();
        game.notify(Notice::Warning, reason);
    }
    serve(editor, game);
}

/// Starts the Saves that the server has handed over, and reports on the one that has ended.
fn serve(editor: &mut Editor, game: &mut Game) {
    let has_ended = !editor.saving.wanted && !editor.assets.files.is_writing();
    if let Some(errand) = editor.saving.errand.take_if(|_| has_ended) {
        let outcome = match errand.said.join("\n") {
            said if errand.has_failed => Err(said),
            said if said.is_empty() => Ok("there are no unsaved edits".to_owned()),
            said => Ok(said),
        };
        let serial = errand.serial;
        game.send(Request::Room(RoomRequest::Report { serial, outcome }));
    }
    for (serial, order) in game.take_save_orders() {
        editor.saving.errand = Some(Errand {
            serial,
            said: Vec::new(),
            has_failed: false,
        });
        if let Err(reason) = start(editor, game, order) {
            editor.saving.say(game, Notice::Refusal, reason);
        }
    }
}

fn start(editor: &mut Editor, game: &mut Game, order: SaveOrder) -> Result<(), String> {
    if !editor.map.has_source() {
        return Err(Refusal::NoHolder.to_string());
    } else if editor.saving.wanted || editor.saving.clash.is_some() {
        return Err(Refusal::Saving.to_string());
    }
    match order {
        SaveOrder::Everything => {
            files::save_materials(editor, game, Borrowed::Leave);
            editor.saving.save();
        }
        SaveOrder::Fields(fields) => {
            let scene = game.scene();
            let find = |id| {
                scene
                    .handle(id)
                    .ok_or(format!("no object is called `{id}`"))
            };
            let found = fields
                .iter()
                .map(|(id, property)| Ok((id.as_deref().map(find).transpose()?, property.clone())));
            let found: Result<_, String> = found.collect();
            editor.saving.save_only(Fields(found?));
        }
        // Only what the room has in it can be asked for, so no peer makes this disk be searched.
        SaveOrder::Material { material, .. } if game.scene().assets().kind(&material).is_none() => {
            return Err(format!("the room has no material {material}"));
        }
        SaveOrder::Material { material, only } => {
            files::save_material(editor, game, &material, only.as_deref());
        }
    }
    Ok(())
}

impl Saving {
    /// Whether the Save that is under way is a colleague's.
    pub(crate) fn is_on_errand(&self) -> bool {
        self.errand.is_some()
    }

    /// Whether this editor's own Save has to travel.
    pub(crate) fn goes_elsewhere(&self, game: &Game) -> bool {
        game.room().saves_elsewhere() && !self.is_on_errand()
    }

    /// Says what came of writing, to whoever asked for it.
    pub(crate) fn say(&mut self, game: &mut Game, notice: Notice, message: String) {
        let Some(errand) = &mut self.errand else {
            return game.notify(notice, message);
        };
        log::info!("for a colleague: {message}");
        errand.has_failed |= notice == Notice::Refusal;
        errand.said.push(message);
    }

    pub(super) fn send_to_holder(&mut self, game: &mut Game) {
        let order = self.only.take().map_or(SaveOrder::Everything, |only| {
            let named = |(owner, property): (Option<_>, _)| {
                (owner.map(|it| game.scene().id(it).clone()), property)
            };
            SaveOrder::Fields(only.0.into_iter().map(named).collect())
        });
        forward(game, order);
    }

    /// Takes in what other holders have written.
    fn hear_colleagues(&mut self, game: &mut Game, map: &OpenMap) {
        let saves = game.take_colleagues_saves();
        if let Some(file) = map.source.file.as_ref().filter(|_| !saves.is_empty()) {
            let scene = game.scene();
            self.known.follow(scene, file);
            for changes in &saves {
                self.known.splice(|text| spliced(text, scene, changes));
            }
            self.baseline.forget_builds();
            self.missed.extend(saves);
        }
    }

    /// Writes into this machine's copy of the source what other holders wrote into theirs, since the
    /// room's baseline has it. A file that they share has it already, and is left alone.
    pub(super) fn catch_up(&mut self, game: &mut Game, file: &Path) -> Result<(), String> {
        if self.missed.is_empty() {
            return Ok(());
        }
        let scene = game.scene();
        let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
        let found = read_text(file).map_err(|it| it.to_string())?.into_text();
        let (mut text, mut fitting) = (found.clone(), Vec::new());
        let mut terrains = None;
        for changes in &self.missed {
            let next = if changes.touches_tiles() {
                let read = || {
                    (terrains.clone()).map_or_else(|| TerrainFile::read(file), |it| Ok(Some(it)))
                };
                match splice_map_and_terrain(
                    &SourceText::new(file, &text),
                    read,
                    pallet,
                    registry,
                    changes,
                ) {
                    Ok((next, ground)) => {
                        terrains = Some(ground);
                        Some(next)
                    }
                    Err(SaveError::File(problem)) => return Err(problem.to_string()),
                    Err(_) => None,
                }
            } else {
                spliced(&text, scene, changes)
            };
            // One that clashes has been overtaken, and the next Save of that value will ask.
            if let Some(next) = next {
                text = next;
                fitting.push(changes);
            }
        }
        let is_behind = text != found;
        for changes in fitting.into_iter().filter(|_| is_behind) {
            save_map(file, pallet, registry, changes).map_err(|it| it.to_string())?;
        }
        self.missed.clear();
        if self.known.is(&text) {
            let digest = blake3::hash(text.as_bytes());
            self.baseline.adopt(scene, digest.into());
        }
        if is_behind {
            let message = format!(
                "brought {} up to date with the room's saves",
                file_name(file)
            );
            game.notify(Notice::Info, message);
        }
        Ok(())
    }
}

fn spliced(text: &str, scene: &Scene, changes: &Changes) -> Option<String> {
    let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
    splice_map(text, pallet, registry, changes).ok()
}
