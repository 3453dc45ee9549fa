//! Saves a material's retuning: in place in the map's own pallet, and otherwise as a variant.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_compiler::Written;
use dh_content::{
    Barcode, Described, Fields, Library, Material, Property, Renaming, SaveError, SettingChange,
    Value,
};
use dh_engine::{Game, Notice};
use dh_world::together::SaveOrder;
use dh_world::{Edit, Scene};

use super::{Sequel, Work, dependency_note, once_fetched, refusal};
use crate::actions::file::SOURCELESS;
use crate::assets::drops::binding;
use crate::assets::{Wish, is_in_a_placed_model};
use crate::dialog::counted;
use crate::editor::Editor;
use crate::history::Act;
use crate::saving::errand;

const NOTHING_RETUNED: &str = "Nothing is retuned, so there is nothing to save";

/// What the button at a material's foot says.
pub(crate) struct SavingLabel {
    /// `Save` or `Make variant`.
    pub text: &'static str,
    /// Why it cannot be used now.
    pub refusal: Option<&'static str>,
}

/// What a Save of everything does with the materials that cannot be written in place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Borrowed {
    Leave,
    MakeVariants,
}

/// The unsaved edits of materials, each with what the file stated when it was made. The scene
/// forgets that when the file is read again, and Save would then write over an outside change.
#[derive(Default)]
pub(super) struct Retuning {
    version: u64,
    edits: Vec<Edit>,
    made_over: BTreeMap<(Barcode, Arc<str>), Option<Value>>,
}

impl Retuning {
    pub(super) fn follow(&mut self, scene: &Scene) {
        let assets = scene.assets();
        if std::mem::replace(&mut self.version, assets.version()) == assets.version() {
            return;
        }
        self.edits = scene.retuning();
        let mut earlier = std::mem::take(&mut self.made_over);
        for material in assets.tuned() {
            let saved = assets.saved(material).unwrap_or_default();
            for path in assets.tuned_paths(material) {
                let (now, key) = (saved.at(&path).cloned(), (material.clone(), path));
                let then = earlier.remove(&key).unwrap_or(now);
                self.made_over.insert(key, then);
            }
        }
    }

    pub(super) fn into_edits(self) -> Vec<Edit> {
        self.edits
    }

    pub(super) fn rename(&mut self, renaming: &Renaming, library: &Library) {
        for ((mut material, path), mut value) in std::mem::take(&mut self.made_over) {
            renaming.apply(&mut material);
            let kind = library.kind_of(&Property::Field(Material::KIND.into(), path.clone()));
            if let Some((kind, value)) = kind.zip(value.as_mut()) {
                kind.visit_assets(&path, value, &mut |_, barcode| renaming.apply(barcode));
            }
            self.made_over.insert((material, path), value);
        }
    }

    /// From the next look on, the edits count as made over what the files state then.
    fn forget(&mut self, is_meant: impl Fn(&Barcode, &str) -> bool) {
        (self.made_over).retain(|(material, path), _| !is_meant(material, path));
        self.version = 0;
    }
}

pub(crate) fn saving_label(editor: &Editor, game: &Game, material: &Barcode) -> SavingLabel {
    let is_own = is_own(game.scene(), material);
    let is_tuned = game.scene().assets().tuned().any(|it| it == material);
    SavingLabel {
        text: if is_own { "Save" } else { "Make variant" },
        refusal: match () {
            _ if game.authority().may_edit().is_err() => Some("You may not edit this world"),
            _ if !errand::is_possible(editor, game) => Some(SOURCELESS),
            _ => (is_own && !is_tuned).then_some(NOTHING_RETUNED),
        },
    }
}

/// Whether it has a file of its own in the map's pallet. One inside a model has none.
fn is_own(scene: &Scene, material: &Barcode) -> bool {
    material.pallet() == scene.barcode().pallet() && material.extension() == Some("dh-mat")
}

/// Writes a material's retuning, or `only` these fields of it, in place or as a variant.
pub(crate) fn save_material(
    editor: &mut Editor,
    game: &mut Game,
    material: &Barcode,
    only: Option<&[Arc<str>]>,
) {
    if game.scene().assets().kind(material).is_none() {
        game.fetch(vec![material.clone().into()]);
    }
    let (material, only) = (material.clone(), only.map(<[_]>::to_vec));
    (editor.assets.files).order(move |editor, game| {
        if editor.saving.goes_elsewhere(game) {
            errand::forward(game, SaveOrder::Material { material, only });
            return Ok(None);
        }
        let inspects = !editor.saving.is_on_errand();
        prepare(editor, game, material, only.as_deref(), inspects).map(Some)
    });
}

/// Saves every retuned material.
pub(crate) fn save_materials(editor: &mut Editor, game: &Game, borrowed: Borrowed) {
    // An order waits for a running Build, and the map's own Save waits for the order.
    if game.is_settled() && game.scene().assets().tuned().len() == 0 {
        return;
    }
    editor.assets.files.order(move |editor, game| {
        if editor.saving.goes_elsewhere(game) {
            return Ok(None);
        }
        let scene = game.scene();
        let (saved, left): (Vec<_>, Vec<_>) = (scene.assets().tuned().cloned())
            .partition(|it| borrowed == Borrowed::MakeVariants || is_own(scene, it));
        for material in saved {
            editor.assets.files.order(move |editor, game| {
                let is_tuned = game.scene().assets().tuned().any(|it| *it == material);
                (is_tuned.then(|| prepare(editor, game, material, None, false))).transpose()
            });
        }
        if !left.is_empty() {
            let names: Vec<&str> = left.iter().map(Barcode::as_str).collect();
            let names = names.join(", ");
            let message = format!("left unsaved: {names} · Make variant keeps borrowed materials");
            editor.saving.say(game, Notice::Warning, message);
        }
        Ok(None)
    });
}

fn prepare(
    editor: &Editor,
    game: &Game,
    material: Barcode,
    only: Option<&[Arc<str>]>,
    inspects: bool,
) -> Result<Work, String> {
    let (scene, assets) = (game.scene(), game.scene().assets());
    if !editor.map.has_source() {
        return Err(SOURCELESS.into());
    }
    let now = assets.stated(&material).map_err(|it| it.to_string())?;
    let saved = assets.saved(&material).map_err(|it| it.to_string())?;
    let is_under = |path: &str, wanted: &str| {
        (path.strip_prefix(wanted)).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let mut paths = assets.tuned_paths(&material);
    // Stating nothing, or another base, is more than a child of the material can do.
    let is_copied = (paths.iter()).any(|path| &**path == "inherits" || now.at(path).is_none());
    paths.retain(|path| only.is_none_or(|only| only.iter().any(|it| is_under(path, it))));

    if is_own(scene, &material) {
        let made_over = &editor.assets.files.retuning.made_over;
        let change = |path: Arc<str>| SettingChange {
            before: (made_over.get(&(material.clone(), path.clone())).cloned())
                .unwrap_or_else(|| saved.at(&path).cloned()),
            after: now.at(&path).cloned(),
            path,
        };
        let changes: Vec<_> = paths.into_iter().map(change).collect();
        if changes.is_empty() {
            return Err(format!("{}: {NOTHING_RETUNED}", material.path()));
        }
        return Ok(Box::new(move |files| {
            let outcome = files.save_material(&material, &changes);
            saved_in_place(material, changes, outcome)
        }));
    }

    let stem = match material.path().rsplit_once('#') {
        Some((model, inner)) if material.extension() != Some("dh-mat") => {
            let name = now.get("name").and_then(Value::as_str).unwrap_or(inner);
            let model = Barcode::new(material.pallet(), model);
            format!("{}-{}", model.name(), name.replace('/', "-"))
        }
        _ => material.name().to_owned(),
    };
    let mut fields = Fields::from_iter([("name", stem.as_str().into())]);
    if is_copied {
        fields.overlay(&saved);
        fields.set("name", Some(stem.as_str().into()));
    } else {
        fields.set("inherits", Some(material.clone().into()));
    }
    for path in paths {
        fields.set_at(&path, now.at(&path).cloned());
    }
    let pallet = scene.barcode().pallet().to_owned();
    Ok(Box::new(move |files| {
        match files.new_material(&pallet, "materials", &stem, &fields) {
            Ok(written) => Box::new(move |editor, game| {
                once_fetched(
                    editor,
                    game,
                    &written.material.clone(),
                    move |editor, game| {
                        if inspects {
                            editor.assets.wish(Wish::Inspect(written.material.clone()));
                        }
                        hand_over(editor, game, &material, &written);
                    },
                );
            }),
            Err(problems) => refusal(problems),
        }
    }))
}

fn saved_in_place(
    material: Barcode,
    changes: Vec<SettingChange>,
    outcome: Result<Written, SaveError>,
) -> Sequel {
    let file = material.path().to_owned();
    let (settled, notice, message): (Vec<Arc<str>>, _, _) = match outcome {
        Ok(written) => {
            let what = counted(changes.len(), "field");
            let added = dependency_note(&written.dependencies);
            let message =
                format!("saved {what} to {file}{added} · Build brings it into the pallet");
            let paths = changes.into_iter().map(|it| it.path);
            (paths.collect(), Notice::Success, message)
        }
        Err(SaveError::Clash { clashes, .. }) => {
            let paths: Vec<Arc<str>> = clashes.into_iter().map(|it| it.subject.into()).collect();
            let message = format!(
                "{file}: {} changed outside the editor too, so nothing was saved · revert yours \
                 to take theirs, or save again to write yours",
                paths.join(", ")
            );
            (paths, Notice::Refusal, message)
        }
        Err(error) => return refusal(error),
    };
    Box::new(move |editor, game| {
        editor.saving.say(game, notice, message);
        once_fetched(editor, game, &material.clone(), move |editor, _| {
            let retuning = &mut editor.assets.files.retuning;
            retuning.forget(|it, path| *it == material && settled.iter().any(|it| **it == *path));
        });
    })
}

/// Puts a variant in its base's place, in one act, so that no frame shows the base untuned.
fn hand_over(editor: &mut Editor, game: &mut Game, base: &Barcode, written: &Written) {
    let (scene, variant) = (game.scene(), &written.material);
    let bind = |slot: Arc<str>| binding::of_slot(&slot, variant);
    let mut edits: Vec<Edit> = slots_wearing(scene, base).into_iter().map(bind).collect();
    let slots = counted(edits.len(), "slot");
    // What was not asked for, or was retuned meanwhile, is the variant's to save.
    let now = scene.assets().stated(base).unwrap_or_default();
    let paths = scene.assets().tuned_paths(base).into_iter();
    edits.extend(
        paths
            .filter(|path| &**path != "name")
            .map(|path| Edit::Material {
                material: variant.clone(),
                value: now.at(&path).cloned(),
                path,
            }),
    );
    edits.extend(scene.resetting(base).unwrap_or_default());
    let act = Act::named(format!("Make variant of {}", base.name()));
    editor.history.perform(act, edits, game);
    let added = dependency_note(&written.dependencies);
    let message = format!("made {} and bound it to {slots}{added}", variant.path());
    editor.saving.say(game, Notice::Success, message);
}

fn slots_wearing(scene: &Scene, material: &Barcode) -> Vec<Arc<str>> {
    let slots = scene.settings().slots();
    let bound = slots.filter(|(_, bound)| *bound == material);
    let mut slots: Vec<_> = bound.map(|(slot, _)| slot.clone()).collect();
    // A placed model wears its own material through a slot that the table does not have yet.
    if is_in_a_placed_model(scene, material) {
        let own = scene.assets().slot_of(material);
        slots.extend(scene.settings().slot(&own).is_none().then_some(own));
    }
    slots
}
