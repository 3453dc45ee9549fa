//! What a map takes from those that it inherits, and the way back to it.

use std::sync::Arc;

use dh_content::{Barcode, Changes, Component, Map, Place, Properties, Property, Record, Value};

use super::{Handle, Object, Scene};
use crate::{Edit, Refusal};

/// A record, or a part's override, as the parent map has it.
#[derive(Clone)]
pub(super) struct Inherited {
    /// The map that brought the record in.
    pub(super) from: Barcode,
    pub(super) record: Arc<Record>,
}

impl Object {
    /// The map that it comes from, unless it is this map's own. A part comes with its instance.
    pub fn inherited_from(&self) -> Option<&Barcode> {
        Some(&self.inherited.as_ref()?.from)
    }

    /// What it would state if this map said nothing of it.
    pub fn inherited(&self) -> Option<&Properties> {
        Some(&self.inherited.as_ref()?.record.properties)
    }

    /// Whether this map gives an inherited object a value of its own for the property.
    pub fn overrides(&self, property: &Property) -> bool {
        (self.inherited()).is_some_and(|base| base.get(property) != self.committed().get(property))
    }

    /// Whether it would have a component of this kind if this map said nothing of it.
    pub fn is_given(&self, kind: &str) -> bool {
        let mut from_model = self.modelled().iter();
        match self.inherited() {
            Some(base) if base.removes(kind) => false,
            Some(base) if base.stated(kind).is_some() => true,
            _ => from_model.any(|each| &*each.kind == kind),
        }
    }

    /// The kinds of the given components that this map removes. Unsetting one restores it.
    pub fn removed_components(&self) -> impl Iterator<Item = &Arc<str>> {
        let removals = (self.committed().components.iter()).filter(|each| each.is_removal());
        (removals.map(|each| &each.kind)).filter(|kind| self.is_given(kind))
    }

    /// The edit that takes a component away, be it this map's own, the parent's or the model's.
    pub fn removing(&self, kind: &str) -> Result<Edit, Refusal> {
        if !self.components().iter().any(|each| &*each.kind == kind) {
            let reason = format!("it has no {kind} component");
            return Err(Refusal::invalid(&self.id, reason));
        }
        let removal = || Value::Object(Component::removal(kind).fields);
        Ok(Edit::Set {
            object: self.id.clone(),
            property: Property::Component(kind.into()),
            value: self.is_given(kind).then(removal),
        })
    }
}

impl Scene {
    /// The map that this one inherits, folded over its own parents.
    pub fn inherited(&self) -> Option<&Arc<Map>> {
        self.parent.as_ref()
    }

    /// The edits that put an inherited object back as the parent has it, also when it is deleted.
    /// An instance takes its parts along.
    pub(crate) fn reverting(&self, handle: Handle) -> Result<Vec<Edit>, Refusal> {
        let object = self.slot(handle);
        let Some(inherited) = &object.inherited else {
            return Err(Refusal::invalid(&object.id, "it is not inherited"));
        };
        let anew = || Edit::Insert {
            record: Record::clone(&inherited.record),
            follows: Place::First,
        };
        if object.node.is_none() && !object.held {
            return Ok(vec![anew()]);
        }
        if object.stated.source != inherited.record.source {
            let object = object.id.clone();
            return Ok(vec![Edit::Delete { object }, anew()]);
        }
        let handles = std::iter::once(&handle).chain(object.parts());
        Ok(handles.flat_map(|&each| reverts(self.slot(each))).collect())
    }

    /// Gives each of the parent's records a slot that remembers it, and returns them in order.
    pub(super) fn inherit(&mut self, parent: Option<&Barcode>) -> Result<Vec<Handle>, Refusal> {
        let (mut handles, mut next) = (Vec::new(), parent.cloned());
        while let Some(from) = next {
            let map = self.assets.map(&from).map_err(Refusal::unloadable)?;
            if self.parent.is_none() {
                for record in &map.records {
                    let handle = self.intern(&record.id);
                    let (from, record) = (from.clone(), Arc::new(record.clone()));
                    self.slot_mut(handle).stated = record.clone();
                    self.slot_mut(handle).inherited = Some(Box::new(Inherited { from, record }));
                    handles.push(handle);
                }
                self.parent = Some(map.clone());
            } else {
                for record in &map.records {
                    let handle = self.handle(&record.id);
                    let known = handle.and_then(|each| self.slot_mut(each).inherited.as_mut());
                    if let Some(inherited) = known {
                        inherited.from = from.clone();
                    }
                }
            }
            next = map.inherits.clone();
        }
        Ok(handles)
    }

    /// What Save has to know of the parent to write these changes as differences from it.
    pub fn inherited_under(&self, changes: &Changes) -> Box<Map> {
        let Some(parent) = &self.parent else {
            return Box::default();
        };
        let records = changes.records.iter().filter_map(|change| {
            let id = &change.after.as_ref().or(change.before.as_ref())?.id;
            let inherited = self.slot(self.handle(id)?).inherited.as_ref()?;
            Some(Record::clone(&inherited.record))
        });
        Box::new(Map {
            settings: parent.settings.clone(),
            records: records.collect(),
            ..Map::default()
        })
    }
}

/// A removed part takes no other edit, so it comes back first and goes again last.
fn reverts(object: &Object) -> Vec<Edit> {
    let Some(base) = object
        .inherited()
        .filter(|base| *base != object.committed())
    else {
        return Vec::new();
    };
    let set = |property: Property, value| Edit::Set {
        object: object.id.clone(),
        property,
        value,
    };
    let differences = object.committed().differences(base).into_iter();
    let others = differences.filter(|property| *property != Property::Removed);
    let first = (!object.is_live()).then(|| set(Property::Removed, Some(false.into())));
    let last = base.removed.then(|| set(Property::Removed, None));
    let others = others.map(|property| set(property, None));
    first.into_iter().chain(others).chain(last).collect()
}
