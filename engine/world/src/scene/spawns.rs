//! Spawns: instances that the session holds, and the map's file never does.
//!
//! One is a record like any other, known by the form of its id, so every edit applies to it and is
//! replicated and undone. It is never pending, and nothing of the map may name it.

use dh_content::{Barcode, ObjectId, Place, Properties, Property, Record, RecordKind, Value};
use glam::Vec3;

use super::{Handle, Object, Scene};
use crate::{Edit, Refusal};

/// How many spawns a room holds. A guest may spawn, and must not be able to fill the host's memory.
const MOST_SPAWNS: usize = 10_000;

impl Object {
    /// Whether it is a spawn, or a part of one.
    pub fn is_spawned(&self) -> bool {
        self.spawned
    }

    /// Whether it is a spawn itself.
    pub fn is_spawn(&self) -> bool {
        self.spawned && self.node.is_none()
    }

    /// Whether it is a spawn with no asset loaded, which stands as a cube.
    pub fn is_empty_spawn(&self) -> bool {
        self.is_spawn() && self.source().is_none()
    }
}

impl Scene {
    /// [`Self::objects`] without the spawns: what the map's file would hold.
    pub fn map_objects(&self) -> impl Iterator<Item = (Handle, &Object)> {
        self.objects().take_while(|(_, object)| !object.spawned)
    }

    /// All that a picture of the map alone leaves out: players' bodies, spawns and their parts.
    pub fn visitors(&self) -> impl Iterator<Item = Handle> {
        let with_parts = |spawn| self.slot(spawn).parts().iter().copied().chain([spawn]);
        (self.order.spawns().flat_map(with_parts)).chain(self.transients.iter().copied())
    }

    /// The spawns' records, with their overrides, oldest first.
    pub fn spawn_records(&self) -> Vec<Record> {
        let records = self.order.spawns().filter_map(|it| self.record(it));
        records.collect()
    }

    /// Whether there are edits, and each is of a spawn or of a part of one.
    pub fn concern_only_spawns(&self, edits: &[Edit]) -> bool {
        let is_of_one = |edit: &Edit| edit.object().is_some_and(|id| self.names_a_spawn(id));
        !edits.is_empty() && edits.iter().all(is_of_one)
    }

    /// The edit that spawns an asset at a place, named after it.
    pub fn spawning(&self, source: Barcode, position: Vec3) -> Edit {
        let mut record = Record::new(ObjectId::mint_spawn(), RecordKind::Instance);
        record.properties.name = Some(self.unused_name(source.name()).into());
        record.properties.pose.position = position;
        record.source = Some(source);
        inserting(record)
    }

    /// The edits that give a spawn an asset, or none. It keeps its id and all that it states of itself.
    /// Its parts' overrides stay only if the asset does.
    pub fn loading(&self, spawn: Handle, source: Option<Barcode>) -> Result<Vec<Edit>, Refusal> {
        let mut record = self.spawn_record(spawn)?;
        if record.source != source {
            record.overrides.clear();
        }
        record.kind = match source {
            Some(_) => RecordKind::Instance,
            None => RecordKind::Object,
        };
        record.source = source;
        let object = record.id.clone();
        Ok(vec![Edit::Delete { object }, inserting(record)])
    }

    /// The edits that put an instance of the map in a spawn's place, with all its overrides.
    pub fn persisting(&self, spawn: Handle, id: ObjectId) -> Result<Vec<Edit>, Refusal> {
        let mut record = self.spawn_record(spawn)?;
        let object = std::mem::replace(&mut record.id, id.clone());
        if record.source.is_none() {
            return Err(Refusal::invalid(self.name(spawn), "it has no asset loaded"));
        }
        if ObjectId::is_of_a_spawn(&id) {
            return Err(Refusal::invalid(id, "that is the form of a spawn's id"));
        }
        let parts = record.overrides.iter_mut().map(|it| &mut it.properties);
        for properties in parts.chain([&mut record.properties]) {
            self.each_id(properties, |named| {
                let rest = named.strip_prefix(object.as_str())?;
                (rest.is_empty() || rest.starts_with('/')).then(|| format!("{id}{rest}").into())
            });
        }
        let follows = self.last_place();
        Ok(vec![
            Edit::Delete { object },
            Edit::Insert { record, follows },
        ])
    }

    fn spawn_record(&self, handle: Handle) -> Result<Record, Refusal> {
        let record = self.record(handle).filter(|_| self.slot(handle).spawned);
        record.ok_or_else(|| Refusal::invalid(self.name(handle), "it is not a spawn"))
    }

    /// A map's file may have taken such an id all the same, and then keeps it.
    pub(super) fn names_a_spawn(&self, id: &str) -> bool {
        let is_the_maps = |handle: Handle| {
            let record = self.instance_of(handle);
            self.order.label(record) != 0 && !self.slot(record).spawned
        };
        ObjectId::is_of_a_spawn(id) && !self.handle(id).is_some_and(is_the_maps)
    }

    /// Stands the spawns of an older scene in this one.
    pub(super) fn respawn(&mut self, records: &[Record]) {
        for record in records {
            if let Err(refusal) = self.insert(record, &Place::First) {
                log::warn!("a spawn is gone: {refusal}");
            }
        }
    }

    /// Keeps the spawns and the map apart, so that no Save writes the id of one.
    pub(super) fn check_spawns(&self, edit: &Edit) -> Result<(), Refusal> {
        let Some(id) = edit.object() else {
            return Ok(());
        };
        let reason = match (edit, self.names_a_spawn(id)) {
            (Edit::Insert { record, .. }, true) => self.objection_to(record),
            (Edit::Insert { record, .. }, false) => {
                let parts = record.overrides.iter().map(|it| &it.properties);
                (parts.chain([&record.properties]).any(|it| self.is_tied(it))).then_some(UNSAVED)
            }
            (
                Edit::Set {
                    property,
                    value: Some(value),
                    ..
                },
                is_spawned,
            ) => match property {
                Property::Name => None,
                Property::Parent if is_spawned => Some(UNFILED),
                _ => (!is_spawned && self.mentions_a_spawn(value)).then_some(UNSAVED),
            },
            _ => None,
        };
        let name = self.handle(id).map_or(id.as_str(), |it| self.name(it));
        reason.map_or(Ok(()), |reason| Err(Refusal::invalid(name, reason)))
    }

    fn objection_to(&self, spawn: &Record) -> Option<&'static str> {
        if !matches!(spawn.kind, RecordKind::Instance | RecordKind::Object) {
            Some("a spawn is an instance, or an empty slot for one")
        } else if spawn.properties.parent.is_some() {
            Some(UNFILED)
        } else {
            (self.order.spawns().len() >= MOST_SPAWNS)
                .then_some("a room holds at most 10,000 spawns")
        }
    }

    fn is_tied(&self, properties: &Properties) -> bool {
        let mut fields = properties.components.iter().flat_map(|it| it.fields.iter());
        (properties.parent.as_ref()).is_some_and(|it| self.names_a_spawn(it))
            || fields.any(|(_, value)| self.mentions_a_spawn(value))
    }

    fn mentions_a_spawn(&self, value: &Value) -> bool {
        match value {
            Value::Text(text) => self.names_a_spawn(text),
            Value::List(all) => all.iter().any(|it| self.mentions_a_spawn(it)),
            Value::Object(fields) => fields.iter().any(|(_, it)| self.mentions_a_spawn(it)),
            _ => false,
        }
    }
}

const UNFILED: &str = "a spawn is not filed in the map; Make Persistent first";
const UNSAVED: &str = "the map cannot name a spawn, which is never saved; Make Persistent first";

fn inserting(record: Record) -> Edit {
    let follows = Place::First;
    Edit::Insert { record, follows }
}
