//! Makes an object of some records, and puts an instance of it in their place.

use dh_content::wiring::Wiring;
use dh_content::{
    Barcode, Changes, Described, FieldKind, Model, ObjectId, Override, Place, Properties, Record,
    RecordChange, RecordKind, SettingChange, Settings,
};
use dh_geometry::Aabb;
use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{Successors, all_properties, tidied};
use crate::{Edit, Handle, Object, Scene};

/// Records on their way out of a map, and into an object's file.
#[derive(Clone, Debug)]
pub struct Extract {
    /// What to save into an empty file.
    pub changes: Changes,
    /// Where the object's origin is in the map.
    pivot: Vec3,
    records: Vec<Handle>,
    /// The ids of those, and of their parts.
    inside: FxHashSet<ObjectId>,
}

impl Scene {
    /// An object of these records, which come in authored order. Its origin is that of the one which
    /// the rest are filed under, or else the middle of their underside.
    pub fn extract(&self, handles: &[Handle]) -> Extract {
        let objects = || handles.iter().map(|&it| self.slot(it));
        let parts = objects().flat_map(|it| it.parts()).map(|&it| self.slot(it));
        let inside: FxHashSet<ObjectId> = objects().chain(parts).map(|it| it.id.clone()).collect();
        let pivot = self.pivot_of(handles, &inside);
        let (mut settings, mut changes) = (Settings::default(), Changes::default());
        // The instance does the job of a folder that holds all the rest.
        let is_bare =
            |it: &&Object| it.stated.kind == RecordKind::Folder && it.components().is_empty();
        let cover = self
            .only_top(handles, &inside)
            .filter(is_bare)
            .map(Object::id);
        let records = handles.iter().filter_map(|&it| self.record(it));
        for mut record in records.filter(|it| Some(&it.id) != cover) {
            let own = &mut record.properties;
            own.components.retain(|it| !it.is_removal());
            if record.kind != RecordKind::Folder {
                own.pose.position = tidied(own.pose.position - pivot, pivot.abs().max_element());
            }
            for properties in all_properties(&mut record) {
                properties
                    .parent
                    .take_if(|it| !inside.contains(&*it) || Some(&*it) == cover);
                cut_outer_wires(properties, &inside);
                let components = &mut properties.components;
                (self.library.registry()).visit_texts(components, &FieldKind::Slot, &mut |slot| {
                    if let Some(material) = self.settings.slot(slot) {
                        settings.bind(slot, material.clone());
                    }
                });
            }
            changes.records.push(RecordChange {
                before: None,
                after: Some(record),
                follows: None,
            });
        }
        for (slot, material) in objects().flat_map(|it| self.dressing(it)) {
            settings.bind(&slot, material);
        }
        changes
            .settings
            .extend(settings.paths().map(|path| SettingChange {
                before: None,
                after: settings.get(&path),
                path: path.into(),
            }));
        Extract {
            changes,
            pivot,
            records: handles.to_vec(),
            inside,
        }
    }

    /// The edits that trade the records for the instance `id` of `source`, the file that they are in
    /// now. What they said to the rest of the map, and it to them, goes on through the instance.
    pub fn instancing(
        &self,
        extract: &Extract,
        id: ObjectId,
        source: Barcode,
        model: &Model,
    ) -> Vec<Edit> {
        let origins = || {
            model
                .parts
                .iter()
                .zip(model.prefab.iter().flat_map(|it| &it.origins))
        };
        let successors: Successors = origins()
            .map(|(part, origin)| (origin.address.clone(), format!("{id}/{}", part.path).into()))
            .collect();
        let mut record = Record::new(id, RecordKind::Instance);
        for (part, origin) in origins() {
            let old = self.handle(&origin.address).and_then(|it| self.get(it));
            let mut properties = Properties::default();
            for component in old.into_iter().flat_map(|it| &it.committed().components) {
                let (mut alone, mut leads_out) = (Properties::default(), false);
                alone.components.push(component.clone());
                self.each_id(&mut alone, |named| {
                    leads_out |= !extract.inside.contains(named);
                    successors.get(named).cloned()
                });
                properties
                    .components
                    .extend(alone.components.pop().filter(|_| leads_out));
            }
            if !properties.components.is_empty() {
                let (id, path) = (part.id.clone(), part.path.clone());
                record.overrides.push(Override {
                    id,
                    path,
                    properties,
                });
            }
        }

        let mut living = extract.records.clone();
        living.retain(|&it| self.get(it).is_some());
        let mut parents = living
            .iter()
            .filter_map(|&it| self.slot(it).committed().parent.clone());
        let own = &mut record.properties;
        own.parent = parents.find(|it| !extract.inside.contains(it));
        let is_taken = |it: Handle| !extract.inside.contains(self.id(it));
        own.name = Some(
            match self.find(source.name()).is_ok_and(|it| !is_taken(it)) {
                true => source.name().into(),
                false => self.unused_name(source.name()).into(),
            },
        );
        own.pose.position = extract.pivot;
        record.source = Some(source);
        let first = living.iter().find(|&&it| self.slot(it).can_reorder());
        let follows = first.map_or(Place::First, |&it| self.place_of(it));
        let gone: FxHashSet<&Handle> = living.iter().collect();
        let mut edits = vec![Edit::Insert { record, follows }];
        edits.extend(self.following(&successors, |it| gone.contains(&it)));
        edits.extend(living.iter().rev().map(|&it| Edit::Delete {
            object: self.id(it).clone(),
        }));
        edits
    }

    fn only_top(&self, handles: &[Handle], inside: &FxHashSet<ObjectId>) -> Option<&Object> {
        let is_top = |it: &&Object| it.parent().is_none_or(|it| !inside.contains(self.id(it)));
        let mut tops = handles.iter().map(|&it| self.slot(it)).filter(is_top);
        tops.next().filter(|_| tops.next().is_none())
    }

    fn pivot_of(&self, handles: &[Handle], inside: &FxHashSet<ObjectId>) -> Vec3 {
        let objects = || handles.iter().map(|&it| self.slot(it));
        let only = self.only_top(handles, inside);
        if let Some(only) = only.filter(|it| it.stated.kind != RecordKind::Folder) {
            return only.committed().pose.position;
        }
        let placed = objects().filter(|it| it.stated.kind != RecordKind::Folder);
        let boxes = placed.map(|it| it.bounds().unwrap_or(Aabb::new(it.pivot(), it.pivot())));
        let foot = |all: Aabb| all.center().with_y(all.min.y);
        let foot = boxes
            .reduce(|all, it| all.union(&it))
            .map_or(Vec3::ZERO, foot);
        ((foot.as_dvec3() * 100.0).round() / 100.0).as_vec3() + Vec3::ZERO
    }
}

/// An object cannot call into one map, so those calls are left to the instance.
fn cut_outer_wires(properties: &mut Properties, inside: &FxHashSet<ObjectId>) {
    let Some(at) = properties
        .components
        .iter()
        .position(|it| &*it.kind == Wiring::KIND)
    else {
        return;
    };
    let mut wiring = Wiring::read(&properties.components[at]);
    let count = |it: &Wiring| {
        it.connections
            .iter()
            .map(|it| it.actions.len())
            .sum::<usize>()
    };
    let before = count(&wiring);
    for connection in &mut wiring.connections {
        (connection.actions).retain(|it| it.target.as_ref().is_none_or(|it| inside.contains(it)));
    }
    if count(&wiring) != before {
        (wiring.connections).retain(|it| it.actions.iter().any(|it| it.target.is_some()));
        match wiring.connections.is_empty() {
            true => drop(properties.components.remove(at)),
            false => properties.components[at] = wiring.to_component(),
        }
    }
}
