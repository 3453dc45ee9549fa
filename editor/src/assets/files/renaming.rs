//! Renames or moves an asset, and takes the open session along.

use std::sync::Arc;

use dh_compiler::Progress;
use dh_content::{AssetKind, Barcode, Diagnostic, Diagnostics, Library, PictureUse, Renaming};
use dh_engine::{Game, Notice};
use dh_world::{Need, Renamed, Request, Scene};

use super::references::unsaved_references;
use super::{Work, refusal};
use crate::assets::{Kind, Wish};
use crate::dialog::counted;
use crate::editor::Editor;

/// Renames or moves an asset or a folder within its pallet, with every reference to it.
pub(crate) fn rename(editor: &mut Editor, from: Barcode, to: Barcode) {
    (editor.assets.files).order(|editor, game| prepare(editor, game.scene(), from, to).map(Some));
}

fn prepare(editor: &Editor, scene: &Scene, from: Barcode, to: Barcode) -> Result<Work, String> {
    if editor.map.source.barcode.is_within(&from) {
        let map = editor.map.source.barcode.path();
        return Err(format!(
            "{map} is open; open another map to rename or move it"
        ));
    }
    editor.tabs.may_rename(&from)?;
    let is_numbered = |slot: &&str| {
        let named = slot
            .rsplit_once('.')
            .filter(|(_, it)| it.parse::<u32>().is_ok());
        named.is_some_and(|(model, _)| model == from.name() && model != to.name())
    };
    let mut slots = scene.settings().slots().map(|(slot, _)| &**slot);
    if let Some(slot) = slots
        .find(is_numbered)
        .filter(|_| Kind::of(&from) == Kind::Model)
    {
        return Err(format!(
            "the slot {slot} goes by the model's name; unbind it first"
        ));
    }
    let (assets, library) = (scene.assets(), scene.library().clone());
    let is_concerned = library.pallet(from.pallet()).is_some()
        || assets.residents().any(|it| it.pallet() == from.pallet());
    let materials = (assets.residents()).filter(|it| assets.kind(it) == Some(AssetKind::Material));
    let mut needs: Vec<Need> = materials.cloned().map(Need::from).collect();
    let named = unsaved_references(scene).into_iter();
    needs.extend(named.map(|it| Need::picture(it.named, PictureUse::of_field(&it.path))));
    for mut spawn in scene.spawn_records() {
        (library.registry()).visit_record(&mut spawn, &mut |_, it| needs.push(it.clone().into()));
    }
    let (workspace, source) = (editor.map.workspace.clone(), editor.map.source.clone());

    let follow = move |renaming: &Renaming| -> Result<Renamed, Diagnostics> {
        let library = match source.file {
            Some(ref file) => {
                let built = workspace.build(&source, &Progress::new());
                let because = "the open map must build for its assets to be renamed";
                let explain = |problems: Diagnostics| -> Diagnostics {
                    let reason = Diagnostic::error(file, because);
                    [reason].into_iter().chain(problems).collect()
                };
                Arc::new(built.map_err(explain)?.library)
            }
            None => library,
        };
        let mut supplies = Vec::new();
        let mut asked = rustc_hash::FxHashSet::default();
        for mut need in needs {
            renaming.apply(&mut need.barcode);
            if lacks(&library, &need.barcode) && asked.insert(need.barcode.clone()) {
                // One whose file is gone or broken stays as the session has it.
                let supplied = workspace.supply(&source, &need.barcode, need.purpose);
                supplies.extend(supplied.unwrap_or_default());
            }
        }
        Ok(Renamed {
            renaming: renaming.clone(),
            library,
            supplies,
        })
    };
    Ok(Box::new(move |files| {
        let confirm = |renaming: &Renaming| {
            let renamed = is_concerned.then(|| follow(renaming)).transpose()?;
            Ok((renaming.clone(), renamed))
        };
        let (rewritten, (renaming, renamed)) = match files.rename(&from, &to, confirm) {
            Ok(done) => done,
            Err(problems) => return refusal(format!("nothing was renamed: {problems}")),
        };
        Box::new(move |editor, game| {
            let (old, new, files) = (from.path(), to.path(), counted(rewritten, "file"));
            let message = format!("{old} is now {new} · rewrote the references in {files}");
            game.notify(Notice::Success, message);
            editor.assets.wish(Wish::Reveal(to));
            editor.assets.follow_rename(&renaming);
            editor.git.refresh();
            if let Some(renamed) = renamed {
                take_along(editor, game, Arc::new(renamed));
            }
        })
    }))
}

fn lacks(library: &Library, barcode: &Barcode) -> bool {
    library.fingerprint(barcode).is_none()
}

/// All that remembers a barcode learns the new one in the same frame as the scene.
fn take_along(editor: &mut Editor, game: &mut Game, renamed: Arc<Renamed>) {
    let ticket = game.send(Request::Rename(renamed.clone()));
    let sequel = move |editor: &mut Editor, game: &mut Game| {
        let Renamed {
            renaming, library, ..
        } = &*renamed;
        for edit in editor.history.edits_mut() {
            edit.visit_assets(library, &mut |_, barcode| renaming.apply(barcode));
        }
        editor.history.rename_files(renaming);
        let selections = (editor.history.selections_mut())
            .chain(editor.inspector.locks_mut())
            .chain([&mut editor.selection]);
        for selection in selections {
            if let Some(new) = selection.material().and_then(|it| renaming.of(it)) {
                *selection = selection.inspecting(Some(new));
            }
        }
        editor.saving.renamed(renaming, game.scene());
        editor.building.adopt(game, &editor.map);
        editor.assets.files.retuning.rename(renaming, library);
    };
    editor.assets.files.awaited = Some((ticket, Box::new(sequel)));
}
