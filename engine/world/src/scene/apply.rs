//! Applying edits, and finding their inverses.

use std::sync::Arc;

use dh_content::{BoxShape, Fields, Model, ObjectId, Place, Properties, Property, Record, Value};

use super::{Handle, Object, Scene, Shape};
use crate::{Applied, Edit, Refusal};

impl Scene {
    /// Applies an edit and returns the one that takes it back. An edit that changes nothing is its own
    /// inverse, and one that is refused changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<Edit, Refusal> {
        self.check(edit)?;
        self.perform(edit)
    }

    /// Applies all the edits in order, or none of them.
    pub fn apply_all(&mut self, edits: Vec<Edit>) -> Result<Applied, Refusal> {
        let mut applied = Applied::default();
        for edit in edits {
            match self.apply(&edit) {
                Ok(inverse) if inverse == edit => {}
                Ok(inverse) => {
                    applied.edits.push(edit);
                    applied.inverse.push(inverse);
                }
                Err(refusal) => {
                    for inverse in applied.inverse.iter().rev() {
                        self.perform(inverse)
                            .expect("an edit that just applied can be taken back");
                    }
                    return Err(refusal);
                }
            }
        }
        applied.inverse.reverse();
        Ok(applied)
    }

    /// Applies each edit only if the scene still [holds](Self::holds) the one at the same index of
    /// `expect`, and skips the rest. This keeps an undo off a colleague's work.
    pub(crate) fn apply_guarded(&mut self, edits: Vec<Edit>, expect: &[Edit]) -> Applied {
        let mut applied = Applied::default();
        for (index, edit) in edits.into_iter().enumerate() {
            let stands = expect.get(index).is_some_and(|guard| self.holds(guard));
            match stands.then(|| self.apply(&edit)) {
                Some(Ok(inverse)) if inverse == edit => {}
                Some(Ok(inverse)) => {
                    applied.edits.push(edit);
                    applied.inverse.push(inverse);
                }
                _ => applied.skipped.push(edit),
            }
        }
        applied.inverse.reverse();
        applied
    }

    /// Whether the edit's subject stands as the edit would leave it.
    pub fn holds(&self, edit: &Edit) -> bool {
        match edit {
            Edit::Set {
                object,
                property,
                value,
            } => self.subject(object, property).is_ok_and(|handle| {
                let object = self.slot(handle);
                with_value(object, property, value).is_ok_and(|new| new == *object.committed())
            }),
            Edit::Insert { record, .. } => self.live(&record.id).is_ok_and(|handle| {
                let now = self.gather(handle, |part| part.committed().clone());
                now.kind == record.kind
                    && now.properties == record.properties
                    && self.override_alike(&now, record)
            }),
            Edit::Delete { object } => self.live(object).is_err(),
            Edit::Reorder { object, follows } => {
                (self.live(object)).is_ok_and(|handle| self.stands_at(handle, follows))
            }
            Edit::Setting { path, value } => {
                let mut settings = self.settings.clone();
                let outcome = settings.set(
                    path,
                    self.or_inherited(path, value.clone()),
                    self.library.registry(),
                );
                outcome.is_ok() && settings.get(path) == self.settings.get(path)
            }
            Edit::Material {
                material,
                path,
                value,
            } => (self.assets.stated(material)).is_ok_and(|it| it.at(path) == value.as_ref()),
        }
    }

    /// Whether two records' overrides state the same, however they are ordered and addressed.
    fn override_alike(&self, a: &Record, b: &Record) -> bool {
        let [a, b] = [a, b].map(|record| {
            let all = record.overrides.iter().map(|it| &it.properties);
            Vec::from_iter(all.filter(|it| **it != self.blank.properties))
        });
        a == b || (a.len() == b.len() && a.iter().all(|it| b.contains(it)))
    }

    /// The edit that brings a deleted record or part back as it last stood, in its old place.
    pub fn restoring(&self, handle: Handle) -> Option<Edit> {
        let object = self.slot(handle);
        match (&object.node, object.held) {
            (Some(_), true) if !object.is_live() => Some(Edit::Set {
                object: object.id.clone(),
                property: Property::Removed,
                value: object.inherited().map(|_| false.into()),
            }),
            (None, false) if self.order.label(handle) != 0 => Some(Edit::Insert {
                record: self.gather(handle, |part| part.stated.properties.clone()),
                follows: self.place_of(handle),
            }),
            _ => None,
        }
    }

    /// Whether it is deleted while its model or the map's file still has it.
    pub fn is_restorable(&self, handle: Handle) -> bool {
        let object = self.slot(handle);
        match object.node {
            Some(_) => object.held && !object.is_live() && !object.spawned,
            None => !object.held && object.saved.is_some(),
        }
    }

    /// The place in the authored order after every record.
    pub fn last_place(&self) -> Place {
        self.place_after(self.order.records().next_back())
    }

    /// The place that a record has, or had, in the authored order.
    pub fn place_of(&self, handle: Handle) -> Place {
        let is_own = |each: &Handle| self.slot(*each).inherited.is_none();
        self.place_after(self.order.before(handle).filter(is_own))
    }

    fn place_after(&self, record: Option<Handle>) -> Place {
        record.map_or(Place::First, |each| {
            Place::After(self.slot(each).id.clone())
        })
    }

    fn live(&self, id: &ObjectId) -> Result<Handle, Refusal> {
        self.handle(id.as_str())
            .filter(|&handle| self.slot(handle).is_live())
            .ok_or_else(|| Refusal::missing(id))
    }

    /// The object of a `Set`. A removed part can only be brought back.
    pub(super) fn subject(&self, id: &ObjectId, property: &Property) -> Result<Handle, Refusal> {
        let held = (self.handle(id.as_str())).filter(|&handle| self.slot(handle).held);
        match held {
            Some(handle) if *property == Property::Removed => Ok(handle),
            _ => self.live(id),
        }
    }

    /// Applies an edit that is known to be allowed.
    pub(crate) fn perform(&mut self, edit: &Edit) -> Result<Edit, Refusal> {
        let inverse = match edit {
            Edit::Set {
                object,
                property,
                value,
            } => self.set(self.subject(object, property)?, property, value)?,
            Edit::Insert { record, follows } => Some(self.insert(record, follows)?),
            Edit::Delete { object } => self.delete(self.live(object)?)?,
            Edit::Reorder { object, follows } => self.reorder(self.live(object)?, follows)?,
            Edit::Setting { path, value } => self.set_setting(path, value.clone())?,
            Edit::Material {
                material,
                path,
                value,
            } => self.tune(material, path, value)?,
        };
        Ok(inverse.unwrap_or_else(|| edit.clone()))
    }

    fn set(
        &mut self,
        handle: Handle,
        property: &Property,
        value: &Option<Value>,
    ) -> Result<Option<Edit>, Refusal> {
        let object = self.slot(handle);
        let old = object.committed();
        let properties = with_value(object, property, value)
            .map_err(|reason| Refusal::invalid(&object.id, reason))?;
        if properties == *old {
            return Ok(None);
        }
        // A field that brought its component along takes it away again.
        let undone = match property {
            Property::Field(kind, _)
                if properties.stated(kind).is_some() != old.stated(kind).is_some() =>
            {
                Property::Component(kind.clone())
            }
            _ => property.clone(),
        };
        let inverse = Edit::Set {
            object: object.id.clone(),
            value: old.get(&undone),
            property: undone,
        };
        let mut record = Record {
            properties,
            ..Record::clone(&object.stated)
        };
        self.settle_kind(handle, &mut record);
        self.restate(handle, Some(Arc::new(record)));
        Ok(Some(inverse))
    }

    pub(super) fn insert(&mut self, record: &Record, follows: &Place) -> Result<Edit, Refusal> {
        let object = record.id.clone();
        let known = self.handle(object.as_str());
        if known.is_some_and(|handle| self.slot(handle).held || self.slot(handle).node.is_some()) {
            return Err(Refusal::Taken(object));
        }
        let model = self.model_of(record)?;
        let handle = self.intern(&object);
        let mut record = record.clone();
        if let Some(inherited) = &self.slot(handle).inherited {
            if !inherited.record.kind.can_become(record.kind) {
                return Err(Refusal::Taken(object));
            }
            record.properties.read_through(&inherited.record.properties);
            self.order.insert_at_home(handle);
        } else if self.names_a_spawn(&object) {
            self.slot_mut(handle).spawned = true;
            self.order.insert_spawn(handle);
        } else {
            let renumbered = self.order.insert(handle, self.live_record_at(follows));
            self.rerank(&renumbered);
        }
        self.settle_kind(handle, &mut record);
        self.stand(handle, Arc::new(record), model);
        Ok(Edit::Delete { object })
    }

    /// A brush is of the kind that its file gives it while it has that shape, so that one with both
    /// shapes reopens as it is.
    fn settle_kind(&self, handle: Handle, record: &mut Record) {
        let object = self.slot(handle);
        let inherited = object.inherited.as_ref().map(|it| it.record.kind);
        let filed = inherited.or(object.saved.as_ref().map(|it| it.kind));
        record.kind = (filed.filter(|it| it.can_become(record.kind))).unwrap_or(record.kind);
        record.follow_shape();
    }

    /// The live record that a newcomer at this place comes after.
    pub(super) fn live_record_at(&self, place: &Place) -> Option<Handle> {
        let Place::After(id) = place else {
            return None;
        };
        let record = self
            .handle(id.as_str())
            .map(|handle| self.instance_of(handle));
        match record.filter(|&record| !self.slot(record).spawned) {
            Some(record) if self.slot(record).held => Some(record),
            Some(record) if self.order.label(record) != 0 => self.order.before(record),
            _ => self.order.records().next_back(),
        }
    }

    fn delete(&mut self, handle: Handle) -> Result<Option<Edit>, Refusal> {
        if self.slot(handle).node.is_some() {
            return self.set(handle, &Property::Removed, &Some(Value::Bool(true)));
        }
        self.take_out(handle);
        let inverse = self.restoring(handle);
        self.settle_order(self.order.neighbours(handle));
        Ok(inverse)
    }

    pub(super) fn set_setting(
        &mut self,
        path: &Arc<str>,
        value: Option<Value>,
    ) -> Result<Option<Edit>, Refusal> {
        let (old, value) = (self.settings.get(path), self.or_inherited(path, value));
        (self.settings.set(path, value, self.library.registry()))
            .map_err(|reason| Refusal::invalid(path, reason))?;
        if self.settings.get(path) == old {
            return Ok(None);
        }
        self.versions.any += 1;
        self.versions.settings += 1;
        self.follow_lightmap_switch();
        self.reassess_setting(path);
        if let Some(slot) = path.strip_prefix("materials.") {
            let wears = |object: &Object| match object.shape() {
                Some(Shape::Mesh(mesh)) => {
                    (mesh.surfaces.iter()).any(|it| it.material.as_slot() == Some(slot))
                }
                _ => (object.component::<BoxShape>())
                    .is_some_and(|shape| shape.material.is_some_and(|own| &*own.0 == slot)),
            };
            let wearers = self
                .objects()
                .filter(|(_, object)| wears(object) || object.ground().is_some());
            for handle in wearers.map(|(handle, _)| handle).collect::<Vec<_>>() {
                self.derive(handle);
            }
            self.review_wetness();
        }
        Ok(Some(Edit::Setting {
            path: path.clone(),
            value: old,
        }))
    }

    fn or_inherited(&self, path: &str, value: Option<Value>) -> Option<Value> {
        value.or_else(|| self.parent.as_ref()?.settings.get(path))
    }

    /// Stands a record in the world. It already has its place in the order.
    pub(super) fn stand(&mut self, handle: Handle, record: Arc<Record>, model: Option<Arc<Model>>) {
        self.slot_mut(handle).placement = None;
        match model {
            Some(model) => self.stand_instance(handle, &record, model),
            None => self.restate(handle, Some(record)),
        }
    }

    /// Takes a record and its parts out of the map. Their slots remember what they held.
    pub(super) fn take_out(&mut self, handle: Handle) {
        self.follow_rig(handle, false);
        for part in self.slot(handle).parts().to_vec().into_iter().rev() {
            self.restate(part, None);
        }
        self.order.remove(handle);
        self.restate(handle, None);
    }
}

/// States a property. A field brings its component along, as it must in a part's override.
pub(super) fn state(
    properties: &mut Properties,
    property: &Property,
    value: Option<Value>,
) -> Result<(), String> {
    if let Property::Field(kind, _) = property
        && properties.stated(kind).is_none()
    {
        if value.is_none() {
            return Ok(());
        }
        let bare = Value::Object(Fields::new());
        properties.set(&Property::Component(kind.clone()), Some(bare))?;
    }
    properties.set(property, value)
}

/// An object's properties with one of them changed. What an inherited one does not state reads through.
fn with_value(
    object: &Object,
    property: &Property,
    value: &Option<Value>,
) -> Result<Properties, String> {
    let mut properties = object.committed().clone();
    let value = &match property {
        Property::Field(..) => value.clone().and_then(Value::stated),
        _ => value.clone(),
    };
    if matches!((property, value), (Property::Field(kind, _), None) if properties.removes(kind)) {
        return Ok(properties);
    }
    let inherited = || object.inherited()?.get(property);
    state(&mut properties, property, value.clone().or_else(inherited))?;
    if let (Property::Field(kind, _), None, Some(part)) = (property, value, object.part()) {
        // An override that states no field of the model's component has nothing to say about it.
        let from_model =
            object.is_given(kind) && part.components.iter().any(|each| each.kind == *kind);
        (properties.components)
            .retain(|each| !(from_model && each.kind == *kind && each.fields.is_empty()));
    }
    // A tile has read through already, and going over them all would cost the whole terrain.
    if let Some(base) = object
        .inherited()
        .filter(|_| !matches!(property, Property::Tile(_)))
    {
        properties.read_through(base);
    }
    Ok(properties)
}
