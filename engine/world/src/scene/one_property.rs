//! Saving or discarding one property, while every other edit stays pending.

use dh_content::{Changes, Properties, Property, Record, RecordChange};

use super::apply::state;
use super::{Handle, Object, Scene};
use crate::{Edit, Refusal};

impl Scene {
    /// Whether the file has a record to write one property of this object into.
    pub fn is_in_file(&self, handle: Handle) -> bool {
        let record = self.slot(handle).instance().unwrap_or(handle);
        self.slot(record).saved.is_some() && !self.is_replaced(record)
    }

    /// What Save has to write for one property alone. It is empty unless that is pending.
    pub fn changes_to_save_of(
        &self,
        handle: Handle,
        property: &Property,
    ) -> Result<Changes, Refusal> {
        let saved = self.in_file(handle)?;
        let mut changes = Changes::default();
        if !self.is_pending(handle, property) {
            return Ok(changes);
        }
        let object = self.slot(handle);
        let mut written = saved.clone();
        state(&mut written, property, object.committed().get(property))
            .map_err(|reason| Refusal::invalid(&object.id, reason))?;
        if let Some(base) = object.inherited() {
            written.read_through(base);
        }
        let to_write = |each: &Object| match &each.saved {
            Some(saved) if each.id != object.id => saved.properties.clone(),
            _ => written.clone(),
        };
        let record = object.instance().unwrap_or(handle);
        let after = Record {
            properties: to_write(self.slot(record)),
            ..self.gather(record, to_write)
        };
        changes.records.push(RecordChange {
            before: self.slot(record).saved.as_deref().cloned(),
            after: Some(after),
            follows: None,
        });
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

    fn in_file(&self, handle: Handle) -> Result<&Properties, Refusal> {
        let saved = self.baseline(handle).filter(|_| self.is_in_file(handle));
        let reason = "it is not in the file yet; save the map first";
        saved.ok_or_else(|| Refusal::invalid(self.id(handle), reason))
    }
}
