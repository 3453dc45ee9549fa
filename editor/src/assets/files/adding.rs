//! New materials and sea states, duplicates, and files that are brought in from elsewhere.

use std::path::PathBuf;

use dh_compiler::Imported;
use dh_content::{Barcode, Fields, Severity};
use dh_engine::{Game, Notice};

use super::{dependency_note, mark_stale, once_fetched, refusal};
use crate::assets::{Kind, Wish};
use crate::dialog::counted;
use crate::editor::Editor;

/// Writes a material into a folder, and opens it.
pub(crate) fn new_material(editor: &mut Editor, folder: Barcode, base_color: Option<Barcode>) {
    editor.assets.files.order(|_, _| {
        Ok(Some(Box::new(move |files| {
            let written = match &base_color {
                Some(picture) => files.material_from(folder.pallet(), folder.path(), picture),
                None => files.new_material(
                    folder.pallet(),
                    folder.path(),
                    "new-material",
                    &Fields::new(),
                ),
            };
            let (material, added) = match written {
                Ok(written) => (written.material, dependency_note(&written.dependencies)),
                Err(problems) => return refusal(problems),
            };
            Box::new(move |editor, game| {
                game.notify(Notice::Success, format!("made {}{added}", material.path()));
                editor.assets.wish(Wish::Reveal(material.clone()));
                once_fetched(editor, game, &material.clone(), |editor, _| {
                    editor.assets.wish(Wish::Inspect(material));
                });
            })
        })))
    });
}

/// Writes the waves of the zone in hand into a folder of a pallet.
pub(crate) fn new_sea(editor: &mut Editor, folder: Barcode) {
    editor.assets.files.order(|editor, game| {
        let state = crate::water::seas::current(editor, game);
        Ok(Some(Box::new(move |files| {
            match files.new_sea(folder.pallet(), folder.path(), "new-sea", &state) {
                Ok(sea) => Box::new(move |editor, game| {
                    game.notify(Notice::Success, format!("made {}", sea.path()));
                    mark_stale(editor, game, sea.pallet());
                    editor.assets.wish(Wish::Reveal(sea));
                }),
                Err(problems) => refusal(problems),
            }
        })))
    });
}

/// Copies an asset's file beside itself. Unsaved edits stay with the original.
pub(crate) fn duplicate(editor: &mut Editor, asset: Barcode) {
    editor.assets.files.order(|_, _| {
        Ok(Some(Box::new(move |files| match files.duplicate(&asset) {
            Ok(copy) => Box::new(move |editor, game| {
                game.notify(Notice::Success, format!("made {}", copy.path()));
                if Kind::of(&copy) != Kind::Texture {
                    mark_stale(editor, game, copy.pallet());
                }
                editor.assets.wish(Wish::Reveal(copy));
            }),
            Err(problems) => refusal(problems),
        })))
    });
}

/// Copies files and folders into a folder of a pallet.
pub(crate) fn import(editor: &mut Editor, paths: Vec<PathBuf>, folder: Barcode) {
    editor.assets.files.order(|_, _| {
        Ok(Some(Box::new(move |files| {
            match files.import(&paths, folder.pallet(), folder.path()) {
                Ok(imported) => Box::new(|editor, game| announce(editor, game, imported)),
                Err(problems) => refusal(problems),
            }
        })))
    });
}

fn announce(editor: &mut Editor, game: &mut Game, imported: Imported) {
    if let Some(last) = imported.assets.last() {
        let what = match imported.assets.len() {
            1 => last.path().to_owned(),
            count => counted(count, "asset"),
        };
        let added = dependency_note(&imported.dependencies);
        game.notify(Notice::Success, format!("imported {what}{added}"));
        editor.assets.wish(Wish::Reveal(last.clone()));
        // A picture is in no build until something uses it.
        if (imported.assets.iter()).any(|it| Kind::of(it) != Kind::Texture) {
            mark_stale(editor, game, last.pallet());
        }
    }
    for (severity, notice) in [
        (Severity::Warning, Notice::Warning),
        (Severity::Error, Notice::Refusal),
    ] {
        let problems = imported
            .problems
            .iter()
            .filter(|it| it.severity == severity);
        let lines: Vec<String> = problems.map(ToString::to_string).collect();
        if !lines.is_empty() {
            game.notify(notice, lines.join("\n"));
        }
    }
}
