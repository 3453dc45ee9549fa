//! Keeps the history true to a file that a build has changed under unsaved edits.
//!
//! A step that would have led back to what the file said leads to what it says now. Otherwise it
//! would bring back the old value as a new edit, and Save would write that over somebody's work.

use std::sync::{Arc, Weak};

use dh_content::{Library, ObjectId, Override, Properties, Record, Settings};
use dh_world::{Edit, Scene};
use rustc_hash::FxHashMap;

use super::History;
use crate::saving::parts::{twin, twin_mut};

/// What the file said of everything that has unsaved edits, just before a build arrived.
pub(super) struct Footing {
    build: Weak<Library>,
    version: u64,
    objects: FxHashMap<ObjectId, Properties>,
    /// Of the instances that are deleted.
    deleted: FxHashMap<ObjectId, Record>,
    settings: Settings,
}

impl History {
    /// Call it in each frame, once a new build may have been sent for.
    pub(crate) fn expect_build(&mut self, is_coming: bool, scene: &Scene) {
        self.follow_build(scene);
        if !is_coming || self.entries.is_empty() {
            self.footing = None;
        } else if (self.footing.as_ref()).is_none_or(|it| it.version != scene.version()) {
            self.footing = Some(Footing::of(scene));
        }
    }

    /// Restates the steps, if the build has arrived.
    pub(super) fn follow_build(&mut self, scene: &Scene) {
        let has_arrived = |it: &mut Footing| it.build.as_ptr() != Arc::as_ptr(scene.library());
        let Some(old) = self.footing.take_if(has_arrived) else {
            return;
        };
        let deleted = deleted_instances(scene);
        for (index, entry) in self.entries.iter_mut().enumerate() {
            // The other half is the guard, which must go on refusing a value that has moved on.
            let step = match index < self.cursor {
                true => &mut entry.inverse,
                false => &mut entry.edits,
            };
            for edit in step {
                old.restate(edit, scene, &deleted);
            }
        }
    }
}

impl Footing {
    fn of(scene: &Scene) -> Self {
        let with_baseline = |id: ObjectId| {
            let baseline = scene.baseline(scene.handle(&id)?)?.clone();
            Some((id, baseline))
        };
        let pending = scene.pending().into_iter();
        Self {
            build: Arc::downgrade(scene.library()),
            version: scene.version(),
            objects: pending.filter_map(with_baseline).collect(),
            deleted: deleted_instances(scene),
            settings: scene.baseline_settings().clone(),
        }
    }

    fn restate(&self, edit: &mut Edit, scene: &Scene, deleted: &FxHashMap<ObjectId, Record>) {
        let moved = |id: &ObjectId| {
            let sides = (self.objects.get(id)?, scene.baseline(scene.handle(id)?)?);
            Some(sides).filter(|(old, new)| old != new)
        };
        match edit {
            Edit::Set {
                object,
                property,
                value,
            } => {
                let Some((old, new)) = moved(object) else {
                    return;
                };
                let inherited = || scene.get(scene.handle(object)?)?.inherited()?.get(property);
                let mut reached = old.clone();
                let meant = value.clone().or_else(inherited);
                if reached.set(property, meant).is_ok() {
                    let before = reached.get(property);
                    catch_up(&mut reached, old, new);
                    if reached.get(property) != before {
                        *value = reached.get(property);
                    }
                }
            }
            Edit::Insert { record, .. } => {
                if let Some((old, new)) = moved(&record.id) {
                    catch_up(&mut record.properties, old, new);
                }
                if let Some((old, new)) = self.deleted.get(&record.id).zip(deleted.get(&record.id))
                {
                    catch_up_parts(record, old, new);
                }
            }
            Edit::Setting { path, value } => {
                let old = self.settings.get(path);
                let inherited = || scene.inherited()?.settings.get(path);
                let new = scene.baseline_settings().get(path);
                if old != new && value.clone().or_else(inherited) == old {
                    *value = new;
                }
            }
            _ => {}
        }
    }
}

/// Takes what changed from `old` to `new`, wherever `reached` has no change of its own.
fn catch_up(reached: &mut Properties, old: &Properties, new: &Properties) {
    for property in old.differences(new) {
        if reached.get(&property) == old.get(&property) {
            // It is refused only for a field of a component that `reached` does not have.
            reached.set(&property, new.get(&property)).ok();
        }
    }
}

fn catch_up_parts(reached: &mut Record, old: &Record, new: &Record) {
    for part in old.overrides.iter().chain(&new.overrides) {
        let (old, new) = (twin(old, part), twin(new, part));
        if old != new {
            catch_up(twin_mut(reached, part), &old, &new);
        }
    }
    let states_something = |it: &Override| it.properties != Properties::default();
    reached.overrides.retain(states_something);
}

/// As the file has them.
fn deleted_instances(scene: &Scene) -> FxHashMap<ObjectId, Record> {
    let changes = scene.changes_to_save().records.into_iter();
    changes
        .filter(|change| change.after.is_none())
        .filter_map(|change| change.before.filter(|record| record.source.is_some()))
        .map(|record| (record.id.clone(), record))
        .collect()
}
