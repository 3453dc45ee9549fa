//! How the scene differs from its file, and the three ways that ends: Save, Discard and a revision.

use std::collections::BTreeSet;
use std::sync::Arc;

use dh_content::{
    Assets, Changes, Library, ObjectId, Override, Properties, Property, Record, RecordChange,
    SettingChange,
};
use rustc_hash::FxHashSet;

use super::apply::state;
use super::{Handle, Object, Scene, Versions};
use crate::Refusal;

/// What differs from the baseline. An object is compared when it or its baseline changes, and at no
/// other time.
#[derive(Clone, Default)]
pub(super) struct Pending {
    objects: FxHashSet<Handle>,
    settings: BTreeSet<Arc<str>>,
}

impl Scene {
    /// The ids of the objects that are not as the file has them, deleted ones too, in authored order.
    pub fn pending(&self) -> Vec<ObjectId> {
        let handles = self.in_order(self.pending.objects.iter().copied());
        (handles.into_iter().map(|each| self.id(each).clone())).collect()
    }

    /// The paths of the settings that are not as the file has them.
    pub fn pending_settings(&self) -> impl Iterator<Item = &str> {
        self.pending.settings.iter().map(|path| &**path)
    }

    /// How many objects and settings are not as the file has them.
    pub fn pending_count(&self) -> usize {
        self.pending.objects.len() + self.pending.settings.len()
    }

    /// Whether anything about an object is not as the file has it.
    pub fn has_pending(&self, handle: Handle) -> bool {
        self.pending.objects.contains(&handle)
    }

    /// Whether one property is not as the file has it. All of a new object's are pending.
    pub fn is_pending(&self, handle: Handle, property: &Property) -> bool {
        let now = self.authored(handle);
        self.has_pending(handle)
            && self.baseline(handle).is_none_or(|saved| match property {
                Property::Position => saved.pose.position != now.pose.position,
                Property::Rotation => saved.pose.rotation != now.pose.rotation,
                Property::Scale => saved.pose.scale != now.pose.scale,
                _ => saved.get(property) != now.get(property),
            })
    }

    /// What the file says of an object. There is nothing for one that was made since the last Save.
    pub fn baseline(&self, handle: Handle) -> Option<&Properties> {
        Some(&self.slot(handle).saved.as_ref()?.properties)
    }

    /// What Save has to write.
    pub fn changes_to_save(&self) -> Changes {
        let record_of = |&handle: &Handle| self.instance_of(handle);
        let (mut records, covered) = (Vec::new(), self.covered_records());
        for handle in self.in_order(self.pending.objects.iter().map(record_of)) {
            let object = self.slot(handle);
            let mut before = object.saved.as_deref().cloned();
            let after = object.held.then(|| Record {
                properties: self.uncovered(object).into_owned(),
                ..self.gather(handle, |part| part_to_save(part, &self.uncovered(part)))
            });
            // A record that changed its place or its kind is written anew.
            let is_own = object.inherited.is_none();
            if object.held && is_own && before.is_some() && self.is_replaced(handle) {
                records.push(RecordChange {
                    before: before.take(),
                    after: None,
                    follows: None,
                });
            }
            records.push(RecordChange {
                follows: before
                    .is_none()
                    .then(|| self.place_in_file(handle, &covered)),
                before,
                after,
            });
        }
        let settings = self.pending.settings.iter().map(|path| SettingChange {
            path: path.clone(),
            before: self.saved_settings.get(path),
            after: self.settings.get(path),
        });
        let mut changes = Changes {
            records,
            settings: settings.collect(),
            ..Changes::default()
        };
        changes.inherited = self.inherited_under(&changes);
        changes
    }

    /// Moves the baseline to what a Save wrote. Nothing moves, and an edit made since stays pending.
    pub fn mark_saved(&mut self, changes: &Changes) {
        self.saves.push(Arc::new(changes.clone()));
        self.overlay = self.standing_overlay();
        let mut placed = Vec::new();
        for change in &changes.records {
            let Some(record) = change.after.as_ref().or(change.before.as_ref()) else {
                continue;
            };
            let known = self.handle(record.id.as_str());
            let Some(handle) = known.filter(|&handle| self.order.label(handle) != 0) else {
                continue;
            };
            let mut after = change.after.clone();
            if let (Some(before), Some(after), Some(saved)) =
                (&change.before, &mut after, self.baseline(handle))
            {
                // From another machine come only the tiles that differ.
                let tiles = &mut after.properties.tiles;
                *tiles = tiles.over(&saved.tiles.following(&before.properties.tiles, tiles));
            }
            self.slot_mut(handle).saved = after.map(Arc::new);
            if change.before.is_none() {
                self.order.mark_saved(handle);
                placed.extend(change.follows.as_ref().map(|place| (handle, place)));
            }
            self.rebase_parts(handle);
            self.reassess(handle);
        }
        self.mark_places_saved(&placed);
        for SettingChange { path, after, .. } in &changes.settings {
            let registry = self.library.registry();
            if let Err(reason) = self.saved_settings.set(path, after.clone(), registry) {
                log::warn!("{path}: {reason}");
            }
            self.reassess_setting(path);
        }
        self.versions.any += 1;
    }

    /// Throws away every pending edit.
    pub fn discard(&mut self) -> Result<(), Refusal> {
        let record_of = |&handle: &Handle| self.instance_of(handle);
        let mut records = Vec::new();
        for handle in self.in_order(self.pending.objects.iter().map(record_of)) {
            let saved = self.slot(handle).saved.clone();
            let model = saved.as_ref().map(|saved| self.model_of(saved));
            records.push((handle, saved, model.transpose()?.flatten()));
        }
        for (handle, saved, model) in records {
            if self.slot(handle).held {
                self.take_out(handle);
            }
            if let Some(saved) = saved {
                self.order.insert_at_home(handle);
                self.stand(handle, saved, model);
            }
        }
        for path in self.pending.settings.clone() {
            self.set_setting(&path, self.saved_settings.get(&path))?;
        }
        self.discard_tuning();
        self.lay_overlay();
        Ok(())
    }

    /// Takes in a new build of the map. Its records become the baseline, each id keeps its handle, and
    /// the unsaved edits are laid over them. A refusal leaves the scene as it was.
    pub fn revise(&mut self, library: Arc<Library>) -> Result<(), Refusal> {
        let assets = self.assets.rebuilt_as(library);
        self.revise_with(assets, &self.changes_to_save(), &self.spawn_records())
    }

    /// Stands on the build under `assets`, with `changes` as the unsaved edits.
    pub(super) fn revise_with(
        &mut self,
        assets: Assets,
        changes: &Changes,
        spawns: &[Record],
    ) -> Result<(), Refusal> {
        let ids = self.objects.iter().map(Object::id);
        let mut revised = Self::load(self.barcode.clone(), assets.library().clone(), ids)?;
        revised.take_on(self, assets, changes)?;
        revised.respawn(spawns);
        revised.versions = Versions {
            any: self.versions.any + 1,
            previews: self.versions.previews,
            structure: self.versions.structure + 1,
            settings: self.versions.settings + 1,
            bake: revised.bake_version_after(self),
        };
        *self = revised;
        Ok(())
    }

    /// Takes on what an older scene holds beyond its build: its unsaved work, its overlay and its spawns.
    pub(super) fn take_over(&mut self, older: &Self) -> Result<(), Refusal> {
        let assets = older.assets.rebuilt_as(self.library.clone());
        self.take_on(older, assets, &older.changes_to_save())?;
        self.respawn(&older.spawn_records());
        Ok(())
    }

    fn take_on(&mut self, older: &Self, assets: Assets, changes: &Changes) -> Result<(), Refusal> {
        let loaded = std::mem::replace(&mut self.assets, assets);
        self.assets.keep_flattened_of(&loaded);
        self.follow_sources();
        if self.assets.tuned().len() > 0 || self.assets.residents().next().is_some() {
            self.review_wetness();
        }
        self.carry(changes)?;
        self.remember_removed_parts(older);
        self.follow_paths(&older.footings());
        self.keep_transients_of(older);
        self.overlay = older.standing_overlay();
        self.lay_overlay();
        self.keep_played_of(older);
        self.keep_bakes_of(older);
        Ok(())
    }

    /// A removed part's unsaved edits are in no file, and must be there when its removal is undone.
    fn remember_removed_parts(&mut self, older: &Self) {
        let is_removed = |object: &Object| object.held && !object.is_live();
        for old in older.journal.touched().map(|handle| older.slot(handle)) {
            if is_removed(old)
                && let Some(saved) = &old.saved
                && let Some(handle) = self.handle(&old.id).filter(|&it| is_removed(self.slot(it)))
            {
                let mut record = Record::clone(&self.slot(handle).stated);
                lay_over(
                    &saved.properties,
                    &older.uncovered(old),
                    &mut record.properties,
                );
                record.properties.removed = true;
                self.restate(handle, Some(Arc::new(record)));
            }
        }
    }

    /// Lays another scene's unsaved work over this one, property by property.
    pub(super) fn carry(&mut self, changes: &Changes) -> Result<(), Refusal> {
        for change in &changes.records {
            let Some(record) = change.after.as_ref().or(change.before.as_ref()) else {
                continue;
            };
            let handle = self.intern(&record.id);
            let built = self.record(handle);
            let place = match (&change.follows, &built) {
                (Some(place), _) => place.clone(),
                (None, Some(_)) => self.place_of(handle),
                (None, None) => self.last_place(),
            };
            if built.is_some() {
                self.take_out(handle);
                self.settle_order(self.order.neighbours(handle));
            }
            match (&change.before, &change.after, built) {
                (_, None, _) => continue,
                (Some(before), Some(after), Some(built)) => {
                    self.insert(&carried(before, after, built), &place)?
                }
                // New, or gone from the build while it has unsaved edits: either way it is kept.
                (_, Some(after), _) => self.insert(after, &place)?,
            };
        }
        for SettingChange { path, after, .. } in &changes.settings {
            self.set_setting(path, after.clone())?;
        }
        Ok(())
    }

    pub(super) fn reassess(&mut self, handle: Handle) {
        if self.differs(handle) {
            self.pending.objects.insert(handle);
        } else {
            self.pending.objects.remove(&handle);
        }
    }

    pub(super) fn reassess_setting(&mut self, path: &Arc<str>) {
        if self.settings.get(path) == self.saved_settings.get(path) {
            self.pending.settings.remove(path);
        } else {
            self.pending.settings.insert(path.clone());
        }
    }

    fn differs(&self, handle: Handle) -> bool {
        let object = self.slot(handle);
        if self.slot(object.instance().unwrap_or(handle)).spawned {
            return false;
        }
        let Some(saved) = &object.saved else {
            return object.held;
        };
        if self.is_covered(object) {
            return false;
        }
        let (now, then) = (&*self.uncovered(object), &saved.properties);
        let unchanged = || Arc::ptr_eq(saved, &object.stated) || then == now;
        if object.node.is_some() {
            return object.held && !(now.removed && then.removed) && !unchanged();
        }
        let is_saved = |stray: &Override| saved.overrides.contains(stray);
        !object.held
            || self.is_replaced(handle)
            || !unchanged()
            || !object.stated.overrides.iter().all(is_saved)
            || (object.placement.iter()).any(|it| it.saved_strays > object.stated.overrides.len())
    }

    fn is_replaced(&self, handle: Handle) -> bool {
        self.order.is_moved(handle) || self.has_become_another(handle)
    }

    /// Whether the file's record of this id is of another kind, or places something else.
    pub(super) fn has_become_another(&self, handle: Handle) -> bool {
        let Object { stated, saved, .. } = self.slot(handle);
        (saved.as_ref())
            .is_some_and(|it| !it.kind.can_become(stated.kind) || it.source != stated.source)
    }

    fn in_order(&self, handles: impl Iterator<Item = Handle>) -> Vec<Handle> {
        let mut handles: Vec<Handle> = handles.collect();
        handles.sort_unstable_by_key(|&handle| self.order_key(handle));
        handles.dedup();
        handles
    }
}

/// A removed part owes the file its removal alone.
fn part_to_save(part: &Object, now: &Properties) -> Properties {
    match &part.saved {
        Some(saved) if now.removed => Properties {
            removed: true,
            ..saved.properties.clone()
        },
        _ => now.clone(),
    }
}

/// `built`, with whatever changed from `before` to `after`.
fn carried(before: &Record, after: &Record, mut built: Record) -> Record {
    lay_over(&before.properties, &after.properties, &mut built.properties);
    let blank = Properties::default();
    let [old, new] = [before, after].map(|record| {
        let entries = record.overrides.iter();
        let entries = entries.map(|entry| ((&entry.id, &entry.path), &entry.properties));
        entries.collect::<std::collections::BTreeMap<_, _>>()
    });
    let addresses: BTreeSet<_> = old.keys().chain(new.keys()).copied().collect();
    for address @ (id, path) in addresses {
        let [old, new] = [&old, &new].map(|each| each.get(&address).copied().unwrap_or(&blank));
        if old == new {
            continue;
        }
        let entries = &mut built.overrides;
        let by_id = entries
            .iter()
            .position(|entry| !id.is_empty() && entry.id == *id);
        let found = by_id.or_else(|| {
            entries
                .iter()
                .position(|entry| !path.is_empty() && entry.path == *path)
        });
        let index = found.unwrap_or_else(|| {
            entries.push(Override {
                id: id.clone(),
                path: path.clone(),
                properties: blank.clone(),
            });
            entries.len() - 1
        });
        lay_over(old, new, &mut entries[index].properties);
    }
    built.overrides.retain(|entry| entry.properties != blank);
    built
}

fn lay_over(before: &Properties, after: &Properties, built: &mut Properties) {
    built.tiles = built.tiles.following(&before.tiles, &after.tiles);
    for property in before.written_differences(after) {
        if let Err(reason) = state(built, &property, after.get(&property)) {
            log::warn!("an unsaved edit does not fit the new build: {reason}");
        }
    }
}
