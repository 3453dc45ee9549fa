//! The edits that carry records and overrides between a map and the objects that it places.

mod applying;
mod extracting;
mod paths;
mod unpacking;

use std::sync::Arc;

use dh_content::{Barcode, FieldKind, ObjectId, Properties, Property, Record, Settings, Value};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::applying::Applying;
pub use self::extracting::Extract;
use super::{Handle, Object, Scene, Shape};
use crate::Edit;

/// The new id of each object that an act replaces.
type Successors = FxHashMap<ObjectId, ObjectId>;

impl Scene {
    /// The parts that this map says something about, removed ones too: of an instance, or of a part
    /// and what its model files under it.
    pub fn overridden(&self, handle: Handle) -> Vec<Handle> {
        let is_overridden = |part: &Handle| {
            let part = self.slot(*part);
            part.committed() != part.inherited().unwrap_or(&self.blank.properties)
        };
        self.reach_of(handle)
            .into_iter()
            .filter(is_overridden)
            .collect()
    }

    /// The edits that take those overrides away. A whole instance also loses the ones that match no part.
    pub fn reverting_overrides(&self, handles: &[Handle]) -> Vec<Edit> {
        let whole: FxHashSet<Handle> = handles.iter().copied().collect();
        let parts = handles.iter().flat_map(|&it| self.overridden(it));
        let parts: FxHashSet<&ObjectId> = parts.map(|it| self.id(it)).collect();
        let mut instances: Vec<Handle> = handles.iter().map(|&it| self.instance_of(it)).collect();
        instances.sort_unstable();
        instances.dedup();
        let revert = |instance: Handle| {
            let mut record = self.gather(instance, |part| match parts.contains(&part.id) {
                true => part.inherited().cloned().unwrap_or_default(),
                false => part.committed().clone(),
            });
            // A placeholder has no parts, and its overrides wait for them.
            if whole.contains(&instance) && !self.slot(instance).is_placeholder() {
                let strays = self.stray_overrides(instance);
                let given = self.slot(instance).inherited.as_ref();
                let is_given = |it| given.is_some_and(|given| given.record.overrides.contains(it));
                let doomed: Vec<_> = strays.iter().filter(|it| !is_given(*it)).collect();
                record.overrides.retain(|it| !doomed.contains(&it));
            }
            (self.record(instance)? != record).then(|| self.restating_whole(instance, record))
        };
        instances.into_iter().filter_map(revert).flatten().collect()
    }

    fn reach_of(&self, handle: Handle) -> Vec<Handle> {
        let parts = self.slot(self.instance_of(handle)).parts();
        let Some(node) = &self.slot(handle).node else {
            return parts.to_vec();
        };
        let mut is_within = vec![false; parts.len()];
        for index in node.index..parts.len() {
            let owner = node.model.origin(index).and_then(|it| it.owner);
            let mut above = node.model.parts[index].parent.into_iter().chain(owner);
            is_within[index] = index == node.index || above.any(|it| is_within[it as usize]);
        }
        let within = parts
            .iter()
            .zip(is_within)
            .filter(|(_, is_within)| *is_within);
        within.map(|(part, _)| *part).collect()
    }

    /// Puts another record in the place of one. Overrides go by their parts' own ids here, so this
    /// holds on both sides of a change to the object, which may give those parts other paths.
    fn restating_whole(&self, handle: Handle, record: Record) -> [Edit; 2] {
        let (object, follows) = (self.id(handle).clone(), self.place_of(handle));
        [Edit::Delete { object }, Edit::Insert { record, follows }]
    }

    /// The edits that make the objects which stay name the successors of those which go.
    fn following(&self, successors: &Successors, goes: impl Fn(Handle) -> bool) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (_, object) in self
            .objects()
            .filter(|(it, _)| !goes(self.instance_of(*it)))
        {
            let (old, mut new) = (object.committed(), object.committed().clone());
            self.each_id(&mut new, |id| successors.get(id).cloned());
            let changed = new.components.iter().zip(&old.components);
            let changed = changed.filter(|(new, old)| new != old);
            let changed = changed.map(|(it, _)| Property::Component(it.kind.clone()));
            let refiled = (new.parent != old.parent).then_some(Property::Parent);
            edits.extend(changed.chain(refiled).map(|property| Edit::Set {
                object: object.id.clone(),
                value: new.get(&property),
                property,
            }));
        }
        edits
    }

    /// Offers to replace the parent, and each object that a component names.
    pub(super) fn each_id(
        &self,
        properties: &mut Properties,
        mut new: impl FnMut(&str) -> Option<ObjectId>,
    ) {
        if let Some(parent) = properties.parent.as_deref().and_then(&mut new) {
            properties.parent = Some(parent);
        }
        let visit = &mut |id: &mut Arc<str>| {
            if let Some(new) = new(id) {
                *id = new.as_str().into();
            }
        };
        (self.library.registry()).visit_texts(
            &mut properties.components,
            &FieldKind::Object,
            visit,
        );
    }

    /// The slots that dress an instance's parts, with their materials.
    fn dressing(&self, instance: &Object) -> Vec<(Arc<str>, Barcode)> {
        let mut slots = Vec::new();
        for part in instance.parts().iter().filter_map(|&it| self.get(it)) {
            let count = match part.shape() {
                Some(Shape::Mesh(mesh)) => mesh.surfaces.len(),
                shape => usize::from(shape.is_some()),
            };
            slots.extend((0..count).filter_map(|surface| self.slot_of(part, surface)));
        }
        slots.sort_unstable();
        slots.dedup();
        let bound = |slot: Arc<str>| Some((slot.clone(), self.settings.slot(&slot)?.clone()));
        slots.into_iter().filter_map(bound).collect()
    }
}

/// What a record states of itself, and of its parts.
fn all_properties(record: &mut Record) -> impl Iterator<Item = &mut Properties> {
    let parts = record.overrides.iter_mut().map(|it| &mut it.properties);
    std::iter::once(&mut record.properties).chain(parts)
}

/// Makes `slot` one of `settings` that wears a material, and adds one like it if there is none.
fn wear(settings: &mut Settings, slot: &mut Arc<str>, material: &Barcode) {
    if settings.slot(slot) == Some(material) {
        return;
    }
    if let Some((known, _)) = settings.slots().find(|(_, worn)| *worn == material) {
        return *slot = known.clone();
    }
    let mut names = std::iter::once(slot.to_string()).chain((2..).map(|it| format!("{slot}{it}")));
    let free = names.find(|name| settings.slot(name).is_none());
    *slot = free.expect("the numbers never run out").into();
    settings.bind(slot, material.clone());
}

/// The edits that bind the slots which `new` has and `old` has not.
fn bindings<'a>(old: &'a Settings, new: &'a Settings) -> impl Iterator<Item = Edit> + 'a {
    let added = new.slots().filter(|(slot, _)| old.slot(slot).is_none());
    added.map(|(slot, material)| Edit::Setting {
        path: format!("materials.{slot}").into(),
        value: Some(Value::from(material.clone())),
    })
}

/// A sum of positions, without the noise that single precision leaves in one of this `reach`.
fn tidied(position: Vec3, reach: f32) -> Vec3 {
    let round = ((position.as_dvec3() * 1e3).round() / 1e3).as_vec3() + Vec3::ZERO;
    let noise = 4.0 * f32::EPSILON * reach.max(position.abs().max_element()).max(1.0);
    Vec3::select(
        (round - position).abs().cmple(Vec3::splat(noise)),
        round,
        position,
    )
}
