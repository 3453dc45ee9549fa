//! Turns an instance of an object into records of the map's own, which look and act as it did.

use dh_content::{
    Collider, ColliderState, Component, Described, FieldKind, ObjectId, Place, Properties, Record,
    RecordKind, Settings, Visibility,
};
use dh_geometry::Pose;
use rustc_hash::FxHashSet;

use super::applying::{OUTSIDE, Outside};
use super::{Successors, all_properties, bindings, tidied, wear};
use crate::{Edit, Handle, Object, Refusal, Scene};

impl Scene {
    /// The edits that unpack instances by one level, so that those nested in them stay instances.
    /// Each keeps its id, as a folder or a plain object with the new records filed under it.
    pub fn unpacking(&self, instances: &[Handle]) -> Result<Vec<Edit>, Refusal> {
        let (mut settings, mut successors) = (self.settings.clone(), Successors::default());
        let mut unpacked = Vec::new();
        for &instance in instances {
            unpacked.push(self.unpack(instance, &mut settings, &mut successors)?);
        }
        let mut edits: Vec<Edit> = bindings(&self.settings, &settings).collect();
        for (&instance, records) in instances.iter().zip(unpacked) {
            let (object, mut place) = (self.id(instance).clone(), self.place_of(instance));
            edits.push(Edit::Delete { object });
            for mut record in records {
                for properties in all_properties(&mut record) {
                    self.each_id(properties, |id| successors.get(id).cloned());
                }
                let follows = std::mem::replace(&mut place, Place::After(record.id.clone()));
                edits.push(Edit::Insert { record, follows });
            }
        }
        let gone: FxHashSet<&Handle> = instances.iter().collect();
        edits.extend(self.following(&successors, |it| gone.contains(&it)));
        Ok(edits)
    }

    /// The record that takes an instance's place, and then those under it.
    fn unpack(
        &self,
        handle: Handle,
        settings: &mut Settings,
        successors: &mut Successors,
    ) -> Result<Vec<Record>, Refusal> {
        let (instance, inner) = (
            self.slot(handle),
            self.laid_on_source(handle, Outside::IsMarked)?.scene,
        );
        let mut ids = Successors::default();
        for (_, object) in inner.objects() {
            let new = match object.instance().zip(object.part()) {
                Some((above, part)) => format!("{}/{}", ids[inner.id(above)], part.path).into(),
                None => ObjectId::mint(),
            };
            ids.insert(object.id.clone(), new);
        }
        for part in instance.parts().iter().map(|&it| self.slot(it)) {
            let new = part.origin().and_then(|it| ids.get(&it.address));
            successors.extend(new.map(|new| (part.id.clone(), new.clone())));
        }

        let mut records = vec![holder_of(instance)];
        for (each, object) in inner.objects() {
            let Some(mut record) = inner.record(each) else {
                continue;
            };
            record.id = ids[&object.id].clone();
            let own = &mut record.properties;
            own.name = Some(object.name().into());
            own.components.retain(|it| !it.is_removal());
            own.parent
                .take_if(|it| !ids.contains_key(&*it) && !it.starts_with(OUTSIDE));
            if record.kind != RecordKind::Folder {
                own.pose = inner.pose_for(each, instance.rest() * object.rest());
                own.pose.position = tidied(own.pose.position, instance.pivot().abs().max_element());
            }
            hand_down(
                instance,
                own,
                object.shape().is_some() || object.source().is_some(),
            );
            for properties in all_properties(&mut record) {
                self.each_id(properties, |id| {
                    (id.strip_prefix(OUTSIDE).map(Into::into)).or_else(|| ids.get(id).cloned())
                });
                let components = &mut properties.components;
                (self.library.registry()).visit_texts(components, &FieldKind::Slot, &mut |slot| {
                    if let Some(material) = inner.settings.slot(slot) {
                        wear(settings, slot, self.bound(material));
                    }
                });
            }
            record
                .properties
                .parent
                .get_or_insert_with(|| instance.id.clone());
            records.push(record);
            for (slot, material) in inner.dressing(object) {
                if settings.slot(&slot).is_none() {
                    settings.bind(&slot, material);
                }
            }
        }
        Ok(records)
    }
}

/// What is left of an instance once it places nothing.
fn holder_of(instance: &Object) -> Record {
    let mut holder = Record::new(instance.id.clone(), RecordKind::Object);
    holder.properties = instance.committed().clone();
    if holder.properties.components.is_empty() {
        (holder.kind, holder.properties.pose) = (RecordKind::Folder, Pose::IDENTITY);
    }
    holder
}

/// States on a record what it took from its instance, since filing hands nothing down.
fn hand_down(instance: &Object, own: &mut Properties, has_geometry: bool) {
    let above = instance.committed();
    own.enabled &= above.enabled;
    own.is_static &= above.is_static;
    let most = *Properties::LIGHTMAP_SCALES.end() as f32;
    own.lightmap_scale = (own.lightmap_scale * above.lightmap_scale).min(most);
    if !has_geometry {
        return;
    }
    if let Some(hidden) = above.component::<Visibility>().filter(|it| !it.enabled) {
        Component::overlay(&mut own.components, &[hidden.to_component()]);
    }
    if let Some(mut collider) = above.component::<Collider>() {
        // The instance's own shapes stay with its holder, and stood in for its parts' geometry.
        if instance.collider_solids().next().is_some() {
            (collider.state, collider.shapes) = (ColliderState::Off, Vec::new());
        }
        if own.stated(Collider::KIND).is_none() {
            own.components.push(collider.to_component());
        }
    }
}
