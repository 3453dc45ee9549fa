//! Make Prefab and Apply: each writes an object's file, and then brings the map in step with it.

use std::sync::Arc;

use dh_content::{Barcode, ObjectId, Pallet, PictureUse, Record};
use dh_engine::{Game, Notice};
use dh_world::{Handle, Object, Request, Scene};

use super::{Sequel, Work, mark_stale, refusal};
use crate::dialog::counted;
use crate::editing::copies::Originals;
use crate::editor::Editor;
use crate::history::{Act, Direction, Rewrite};
use crate::prefabs::Offsets;

const FOLDER: &str = "objects";
const MEANWHILE: &str = "it was edited while the file was being written";

/// Writes these objects, and all that is filed under them, as `objects/STEM.dh-obj`.
pub(crate) fn make(editor: &mut Editor, selection: Vec<Handle>, stem: String) {
    editor.assets.files.order(move |editor, game| {
        let originals = Originals::of(game.scene(), &selection);
        originals.warn_of_parts(game);
        if originals.handles.is_empty() {
            return Ok(None);
        }
        let (scene, compile) = (game.scene(), compiler(editor));
        let (extract, library) = (scene.extract(&originals.handles), scene.library().clone());
        let taken = records(scene, &originals.handles);
        let folder = Barcode::new(scene.barcode().pallet(), FOLDER);
        let work: Work = Box::new(move |files| {
            let written = files.new_object(&folder, &stem, &extract.changes, library.registry());
            let made =
                (written.map_err(|it| it.to_string())).and_then(|it| Ok((compile(&it)?, it)));
            let (pallets, object) = match made {
                Ok(made) => made,
                Err(why) => return refusal(why),
            };
            Box::new(move |editor, game| {
                if records(game.scene(), &originals.handles) != taken {
                    let why = format!("{MEANWHILE}, and stays; {} has it as it was", object.path());
                    return refusal(why)(editor, game);
                }
                let mut assets = game.scene().assets().clone();
                assets.supply(&pallets);
                let model = match assets.model(&object) {
                    Ok(model) => model,
                    Err(error) => return refusal(error)(editor, game),
                };
                let id = ObjectId::mint();
                let edits = game
                    .scene()
                    .instancing(&extract, id.clone(), object.clone(), &model);
                bring_in(editor, game, &object, pallets);
                let (label, selects) = (format!("Make Prefab {}", object.name()), vec![id]);
                editor.history.perform(Act { label, selects }, edits, game);
                game.notify(Notice::Success, format!("made {}", object.path()));
            })
        });
        Ok(Some(work))
    });
}

/// Writes the overrides of an instance or a part into its object's file.
pub(crate) fn apply(editor: &mut Editor, subject: Handle) {
    editor.assets.files.order(move |editor, game| {
        let scene = game.scene();
        if scene.get(subject).is_none() || scene.overridden(subject).is_empty() {
            game.notify(Notice::Info, "It has no overrides to apply");
            return Ok(None);
        }
        let applying = scene.applying(subject).map_err(|it| it.to_string())?;
        let kept = match applying.kept {
            0 => String::new(),
            count => format!(
                " · what only this map can hold stays on {}",
                counted(count, "part")
            ),
        };
        if applying.changes.is_empty() && applying.kept > 0 {
            game.notify(Notice::Info, format!("Nothing was applied{kept}"));
            return Ok(None);
        }
        let (library, compile) = (scene.library().clone(), compiler(editor));
        let offsets = Offsets::of(scene, subject);
        let instance = [scene
            .get(subject)
            .and_then(Object::instance)
            .unwrap_or(subject)];
        let taken = records(scene, &instance);
        let label = format!("Apply {}", scene.name(subject));
        let work: Work = Box::new(move |files| {
            let file = applying.source;
            let saved = match files.save_object(&file, &applying.changes, library.registry()) {
                Ok(saved) => saved,
                Err(error) => return refusal(format!("nothing was applied: {error}")),
            };
            let (before, after) = (saved.old_text, saved.new_text);
            let pallets = match compile(&file) {
                Ok(pallets) => pallets,
                Err(why) => return taking_back(file, [after, before], why)(files),
            };
            Box::new(move |editor, game| {
                if records(game.scene(), &instance) != taken {
                    let work = taking_back(file, [after, before], MEANWHILE.into());
                    return editor.assets.files.order(|_, _| Ok(Some(work)));
                }
                let message = format!("applied to {}{kept}", file.path());
                bring_in(editor, game, &file, pallets);
                save_offsets(editor, offsets.clone(), Direction::Redo);
                let (selects, rewrite) = (
                    Vec::new(),
                    Rewrite {
                        file,
                        before,
                        after,
                        offsets,
                    },
                );
                (editor.history).perform_with(
                    Act { label, selects },
                    applying.edits,
                    rewrite,
                    game,
                );
                game.notify(Notice::Success, message);
            })
        });
        Ok(Some(work))
    });
}

/// Both acts end by restating these whole, which would undo an edit that has come in between.
fn records(scene: &Scene, handles: &[Handle]) -> Vec<Option<Record>> {
    handles.iter().map(|&it| scene.record(it)).collect()
}

/// Gives an object's file its text from before an Apply that cannot be finished.
fn taking_back(file: Barcode, [after, before]: [String; 2], why: String) -> Work {
    Box::new(move |files| match files.exchange(&file, &after, &before) {
        Ok(()) => refusal(format!("nothing was applied: {why}")),
        Err(stuck) => refusal(format!("{why}\n{stuck}")),
    })
}

/// Writes the files of the Applies that were just undone or redone.
pub(super) fn follow_history(editor: &mut Editor) {
    while let Some((rewrite, direction)) = editor.history.take_rewrite() {
        editor.assets.files.order(move |editor, _| {
            let compile = compiler(editor);
            let work: Work = Box::new(move |files| -> Sequel {
                let Rewrite {
                    file,
                    before,
                    after,
                    ..
                } = &*rewrite;
                let (old, new) = match direction {
                    Direction::Undo => (after, before),
                    Direction::Redo => (before, after),
                };
                let written = files.exchange(file, old, new).map_err(|it| it.to_string());
                match written.and_then(|()| compile(file)) {
                    Ok(pallets) => Box::new(move |editor, game| {
                        bring_in(editor, game, &rewrite.file, pallets);
                        save_offsets(editor, rewrite.offsets.clone(), direction);
                    }),
                    Err(why) => refusal(format!("{direction:?} reached only the instance: {why}")),
                }
            });
            Ok(Some(work))
        });
    }
}

/// Brings the map's file in step with the object's, once the instance has followed that.
fn save_offsets(editor: &mut Editor, offsets: Offsets, direction: Direction) {
    editor.assets.files.order(move |editor, game| {
        let fields = offsets.owed(game.scene(), direction);
        if !fields.0.is_empty() {
            editor.saving.save_also(fields);
        }
        Ok(None)
    });
}

fn compiler(editor: &Editor) -> impl Fn(&Barcode) -> Result<Vec<Pallet>, String> + Send + use<> {
    let (workspace, source) = (editor.map.workspace.clone(), editor.map.source.clone());
    move |object| {
        (workspace.supply(&source, object, PictureUse::Color)).map_err(|it| it.to_string())
    }
}

/// Stands every instance in the room on the file as it is now.
fn bring_in(editor: &mut Editor, game: &mut Game, object: &Barcode, pallets: Vec<Pallet>) {
    game.send(Request::Supply(Arc::from(pallets)));
    mark_stale(editor, game, object.pallet());
    editor.saving.written.push(object.clone());
    editor.git.refresh();
}
