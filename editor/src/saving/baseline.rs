//! What the source held when the world was made from it, which is what a Save is checked against.

use std::sync::{Arc, Weak};

use dh_content::{Changes, Digest, Library, ObjectId, Properties, Record, RecordChange, Renaming};
use dh_engine::Game;
use dh_world::Scene;
use rustc_hash::FxHashMap;

use super::parts::{twin, twin_mut};

#[derive(Default)]
pub(crate) struct Baseline {
    /// The hash that the last Save wrote. It stands until a newer build takes this one's place.
    saved: Option<(Weak<Library>, Digest)>,
    /// The unsaved edits as they stood before a Build, which moves the scene's own baseline to what
    /// the file has. Without them, a Save would write over an outside change that a Build had read.
    before_build: Changes,
    /// The scene has yet to hear of the last Save, so its edits are not those to remember.
    announcing: bool,
}

impl Baseline {
    /// The hash of the source as this editor last read or wrote it.
    pub(crate) fn digest(&self, scene: &Scene) -> Option<Digest> {
        if let Some((build, digest)) = &self.saved
            && build.as_ptr() == Arc::as_ptr(scene.library())
        {
            return Some(*digest);
        }
        let barcode = scene.barcode();
        let sources = &scene.library().pallet(barcode.pallet())?.header().sources;
        let source = sources.iter().find(|it| it.path == barcode.path())?;
        Some(source.hash)
    }

    /// Call it once a new build may have been sent for, and before the server answers.
    pub(crate) fn follow(&mut self, game: &Game) {
        self.announcing &= !game.is_settled();
        if game.scene().pending_count() == 0 {
            if !self.before_build.is_empty() {
                self.before_build = Changes::default();
            }
        } else if !game.is_settled() && !self.announcing {
            self.before_build = self.changes(game.scene());
        }
    }

    pub(super) fn rename(&mut self, renaming: &Renaming, scene: &Scene) {
        (self.before_build).rename(renaming, scene.library().registry());
    }

    /// Hears of a colleague's Save, after which the edits count as made over the room's baseline.
    pub(super) fn forget_builds(&mut self) {
        self.before_build = Changes::default();
    }

    /// Takes a source that holds the colleagues' Saves and nothing else as the one that was read.
    pub(super) fn adopt(&mut self, scene: &Scene, digest: Digest) {
        self.saved = Some((Arc::downgrade(scene.library()), digest));
    }

    /// Notes a Save of everything, or of `only` these changes.
    pub(super) fn saved(&mut self, scene: &Scene, written: Digest, only: Option<&Changes>) {
        self.saved = Some((Arc::downgrade(scene.library()), written));
        self.announcing = true;
        let Some(changes) = only else {
            self.before_build = Changes::default();
            return;
        };
        let written = by_id(changes);
        for old in &mut self.before_build.records {
            if let Some(Some(change)) = written.get(id_of(old)) {
                forget(old, change);
            }
        }
        let is_written = |path| changes.settings.iter().any(|change| change.path == path);
        (self.before_build.settings).retain(|old| !is_written(old.path.clone()));
    }

    /// What Save has to write, with each edit beside the value that it was made over.
    pub(super) fn changes(&self, scene: &Scene) -> Changes {
        self.rewound(scene.changes_to_save())
    }

    /// The same, of some of the edits.
    pub(super) fn rewound(&self, mut changes: Changes) -> Changes {
        let (earlier, current) = (by_id(&self.before_build), by_id(&changes));
        let replaced: Vec<bool> = (changes.records.iter())
            .map(|change| current[id_of(change)].is_none())
            .collect();
        for (change, replaced) in changes.records.iter_mut().zip(replaced) {
            if let (Some(Some(old)), false) = (earlier.get(id_of(change)), replaced) {
                rewind(change, old);
            }
        }
        for change in &mut changes.settings {
            let mut earlier = self.before_build.settings.iter();
            if let Some(old) = earlier.find(|old| old.path == change.path) {
                change.before = old.before.clone();
            }
        }
        changes
    }
}

pub(super) fn id_of(change: &RecordChange) -> &ObjectId {
    let record = change.after.as_ref().or(change.before.as_ref());
    &record.expect("a change has a record on one side").id
}

/// A record that is deleted and written anew has two changes, and is listed with none.
fn by_id(changes: &Changes) -> FxHashMap<&ObjectId, Option<&RecordChange>> {
    let mut found = FxHashMap::default();
    for change in &changes.records {
        let entry = found.entry(id_of(change));
        entry.and_modify(|it| *it = None).or_insert(Some(change));
    }
    found
}

/// Takes out of the `old` edits the properties that `written` has put in the file.
fn forget(old: &mut RecordChange, written: &RecordChange) {
    let (Some(loaded), Some(edited), Some(before), Some(after)) =
        (&mut old.before, &old.after, &written.before, &written.after)
    else {
        return;
    };
    let level = |loaded: &mut Properties, [edited, before, after]: [&Properties; 3]| {
        for property in before.differences(after) {
            // It is refused only for a field of a new component, which is remembered whole.
            loaded.set(&property, edited.get(&property)).ok();
        }
    };
    level(
        &mut loaded.properties,
        [edited, before, after].map(|record| &record.properties),
    );
    for part in before.overrides.iter().chain(&after.overrides) {
        let sides = [edited, before, after].map(|record| twin(record, part));
        level(twin_mut(loaded, part), sides.each_ref());
    }
}

/// Puts back into `change` what the file held when the `old` edits were made.
fn rewind(change: &mut RecordChange, old: &RecordChange) {
    let Some(loaded) = &old.before else { return };
    match (&mut change.before, &change.after, &old.after) {
        (Some(before), Some(after), Some(edited)) => rewind_record(before, after, loaded, edited),
        (before @ None, Some(_), Some(_)) | (before @ Some(_), None, None) => {
            *before = Some(loaded.clone());
        }
        _ => {}
    }
}

fn rewind_record(before: &mut Record, after: &Record, loaded: &Record, edited: &Record) {
    let sides = [&after.properties, &loaded.properties, &edited.properties];
    rewind_properties(&mut before.properties, sides);
    for part in loaded.overrides.iter().chain(&edited.overrides) {
        let sides = [after, loaded, edited].map(|record| twin(record, part));
        if sides[1] != sides[2] {
            rewind_properties(twin_mut(before, part), sides.each_ref());
        }
    }
}

fn rewind_properties(before: &mut Properties, [after, loaded, edited]: [&Properties; 3]) {
    // This runs in each frame of a stroke, which must not pay for every unsaved tile.
    if before == loaded {
        return;
    }
    for property in loaded.differences(edited) {
        let (value, wanted) = (loaded.get(&property), after.get(&property));
        if wanted != value && wanted != before.get(&property) {
            // It is refused only for a component that the build dropped, which is then written whole.
            before.set(&property, value).ok();
        }
    }
}
