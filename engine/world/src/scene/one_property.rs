//! Saving or discarding one property, while every other edit stays pending.

use std::collections::BTreeSet;

use dh_content::{
    BoxShape, BrushShape, Changes, Described, ObjectId, Properties, Property, Record, RecordChange,
};
use rustc_hash::FxHashMap;

use super::apply::state;
use super::{FieldAddress, Handle, Object, Scene};
use crate::{Edit, Refusal};

impl Scene {
    /// Whether the file has a record to write one property of this object into.
    pub fn is_in_file(&self, handle: Handle) -> bool {
        let record = self.instance_of(handle);
        self.slot(record).saved.is_some() && !self.has_become_another(record)
    }

    /// What Save has to write for one property alone. It is empty unless that is pending.
    pub fn changes_to_save_of(
        &self,
        handle: Handle,
        property: &Property,
    ) -> Result<Changes, Refusal> {
        self.changes_to_save_among(&[(Some(handle), property.clone())])
    }

    /// The same for several. With no object, a [`Property::Field`] is one of the map's settings.
    pub fn changes_to_save_among(
        &self,
        properties: &[(Option<Handle>, Property)],
    ) -> Result<Changes, Refusal> {
        let mut changes = Changes::default();
        let mut written: FxHashMap<&ObjectId, Properties> = FxHashMap::default();
        let mut records = BTreeSet::new();
        for (owner, property) in properties {
            let Some(handle) = *owner else {
                if let Property::Field(kind, path) = property {
                    let setting = FieldAddress::new(None, kind, path).changes_to_save(self)?;
                    changes.settings.extend(setting.settings);
                }
                continue;
            };
            let (saved, object) = (self.in_file(handle)?, self.slot(handle));
            if !self.is_pending(handle, property) {
                continue;
            }
            let written = written.entry(&object.id).or_insert_with(|| saved.clone());
            for property in &inseparable(property, saved, object.committed()) {
                state(written, property, object.committed().get(property))
                    .map_err(|reason| Refusal::invalid(&object.id, reason))?;
            }
            if let Some(base) = object.inherited() {
                written.read_through(base);
            }
            records.insert(object.instance().unwrap_or(handle));
        }
        let to_write = |each: &Object| {
            let saved = each.saved.as_ref().map(|saved| &saved.properties);
            let known = written.get(&each.id).or(saved);
            known.unwrap_or(each.committed()).clone()
        };
        for record in records {
            let mut after = Record {
                properties: to_write(self.slot(record)),
                ..self.gather(record, to_write)
            };
            after.follow_shape();
            changes.records.push(RecordChange {
                before: self.slot(record).saved.as_deref().cloned(),
                after: Some(after),
                follows: None,
            });
        }
        if changes.is_empty() {
            return Ok(changes);
        }
        changes.inherited = self.inherited_under(&changes);
        Ok(changes)
    }

    /// The edit that puts one property back as the file has it.
    pub fn discarding(&self, handle: Handle, property: &Property) -> Result<Edit, Refusal> {
        let (saved, object) = (self.in_file(handle)?, self.slot(handle));
        let is_all_of = |kind: &str, path: &str| {
            object.committed().stated(kind).is_some_and(|now| {
                let mut rest = now.clone();
                rest.set(path, None);
                let base = object.inherited().and_then(|base| base.stated(kind));
                (rest.fields.paths().iter())
                    .all(|each| rest.get(each) == base.and_then(|base| base.get(each)))
            })
        };
        // A field that brought its component along takes it away again.
        let property = match property {
            Property::Field(kind, key) if saved.stated(kind).is_none() && is_all_of(kind, key) => {
                Property::Component(kind.clone())
            }
            _ => property.clone(),
        };
        Ok(Edit::Set {
            object: object.id.clone(),
            value: saved.get(&property),
            property,
        })
    }

    /// The same with all that goes with it: a box that has become a brush is a box again.
    pub fn discarding_whole(
        &self,
        handle: Handle,
        property: &Property,
    ) -> Result<Vec<Edit>, Refusal> {
        let (saved, now) = (self.in_file(handle)?, self.slot(handle).committed());
        let mut all = inseparable(property, saved, now);
        // The file's shape comes back before the other goes, since a brush is never without one.
        all.sort_by_key(
            |it| matches!(it, Property::Component(kind) if saved.stated(kind).is_none()),
        );
        all.iter().map(|it| self.discarding(handle, it)).collect()
    }

    fn in_file(&self, handle: Handle) -> Result<&Properties, Refusal> {
        let saved = self.baseline(handle).filter(|_| self.is_in_file(handle));
        let reason = "it is not in the file yet; save the map first";
        saved.ok_or_else(|| Refusal::invalid(self.id(handle), reason))
    }
}

/// What is saved or discarded with a property. Half of a trade of a box for a brush would leave both or neither.
fn inseparable(property: &Property, saved: &Properties, now: &Properties) -> Vec<Property> {
    let shapes = [BoxShape::KIND, BrushShape::KIND];
    let is_traded = |shape: &&str| saved.stated(shape).is_some() != now.stated(shape).is_some();
    match property {
        Property::Component(kind) | Property::Field(kind, _)
            if shapes.contains(&&**kind) && shapes.iter().all(is_traded) =>
        {
            Vec::from(shapes.map(|shape| Property::Component(shape.into())))
        }
        _ => vec![property.clone()],
    }
}
