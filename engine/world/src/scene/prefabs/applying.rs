//! Lays an instance's overrides on its object, as the edits that somebody would make with that open.

use std::sync::Arc;

use dh_content::{Barcode, Changes, Component, FieldKind, ObjectId, Properties, Property, Value};
use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{bindings, tidied, wear};
use crate::{Edit, Handle, Object, Refusal, Scene};

/// Marks an id of the placing map while it is among an object's. No file's ids have it.
pub(super) const OUTSIDE: char = '\0';

/// What Apply writes, and what it leaves of the instance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applying {
    /// The object's file.
    pub source: Barcode,
    /// What is to be saved into that.
    pub changes: Changes,
    /// They take the overrides off the instance.
    pub edits: Vec<Edit>,
    /// How many parts keep something that the object cannot hold, such as a wire into this map.
    pub kept: usize,
}

/// What becomes of an override that names something outside its instance.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outside {
    Stays,
    IsMarked,
}

/// An object open by itself, under an instance's overrides.
pub(super) struct Overridden {
    pub(super) scene: Scene,
    /// What is left of each override that was taken.
    rests: FxHashMap<ObjectId, Properties>,
}

impl Scene {
    /// How the [overrides](Self::overridden) of an instance or a part would become its object's own.
    pub fn applying(&self, handle: Handle) -> Result<Applying, Refusal> {
        let instance = self.instance_of(handle);
        let Overridden { scene, rests } = self.laid_on_source(handle, Outside::Stays)?;
        let record = self.gather(instance, |part| {
            rests.get(&part.id).unwrap_or(part.committed()).clone()
        });
        Ok(Applying {
            changes: scene.changes_to_save(),
            source: scene.barcode,
            edits: self.restating_whole(instance, record).into(),
            kept: rests
                .values()
                .filter(|it| **it != self.blank.properties)
                .count(),
        })
    }

    pub(super) fn laid_on_source(
        &self,
        handle: Handle,
        outside: Outside,
    ) -> Result<Overridden, Refusal> {
        let instance = self.slot(self.instance_of(handle));
        let refuse = |why: String| Refusal::invalid(instance.name(), why);
        let source = instance.source().and_then(|it| self.assets.document(it));
        let source =
            source.ok_or_else(|| refuse("it places no object or map that is here".into()))?;
        if let Some(parent) = instance.inherited_from() {
            return Err(refuse(format!("it is inherited; open {parent} to do this")));
        }
        let mut inner = Self::load_among(source, self.assets.clone(), std::iter::empty())?;
        let (parts, reach) = (instance.parts(), self.reach_of(handle));
        let taken: FxHashSet<&Handle> = reach.iter().collect();
        let delta = |index: usize| match taken.contains(&parts[index]) {
            true => self.slot(parts[index]).committed().pose.matrix(),
            false => Affine3A::IDENTITY,
        };
        let places = instance
            .model()
            .map_or(Vec::new(), |it| it.stated_places(delta));
        let (mut rests, mut removed) = (FxHashMap::default(), Vec::new());
        for part in reach.iter().map(|&it| self.slot(it)) {
            let Some((node, origin)) = part.node.as_ref().zip(part.origin()) else {
                continue;
            };
            let target = inner.find(&origin.address)?;
            let stated = part.committed();
            // Its heights are in another file, which an undo could not bring back.
            if stated.removed && outside == Outside::Stays && !origin.tiles.is_empty() {
                rests.insert(part.id.clone(), stated.clone());
                continue;
            }
            // A nested instance has taken its parts along, so those with no override are stood too.
            inner.stand_like(target, places[node.index])?;
            if *stated != self.blank.properties {
                let rest = self.lay_on(part, (&mut inner, target), outside)?;
                rests.insert(part.id.clone(), rest);
                removed.extend(stated.removed.then(|| origin.address.clone()));
            }
        }
        for object in removed.into_iter().rev() {
            inner.apply(&Edit::Delete { object })?;
        }
        Ok(Overridden {
            scene: inner,
            rests,
        })
    }

    fn stand_like(&mut self, handle: Handle, world: Affine3A) -> Result<(), Refusal> {
        let object = self.slot(handle);
        if !object.rest().abs_diff_eq(world, 1e-6) {
            let (old, mut new) = (object.committed().pose, self.pose_for(handle, world));
            if new.position != old.position {
                new.position = tidied(new.position, world.translation.abs().max_element());
            }
            self.apply_all(Edit::pose(&object.id, old, new).collect())?;
        }
        Ok(())
    }

    /// States all of a part's override but its pose on its record, and returns what cannot go there.
    fn lay_on(
        &self,
        part: &Object,
        (inner, target): (&mut Self, Handle),
        outside: Outside,
    ) -> Result<Properties, Refusal> {
        let (stated, object) = (part.committed(), inner.slot(target));
        let (own, id) = (object.committed(), &object.id);
        let address = |named: &str| {
            let other = self.handle(named).map(|it| self.slot(it));
            let kin = other
                .filter(|it| it.instance() == part.instance())
                .and_then(Object::origin);
            let marked =
                || (outside == Outside::IsMarked).then(|| format!("{OUTSIDE}{named}").into());
            kin.map(|it| it.address.clone()).or_else(marked)
        };
        let (mut rest, mut edits) = (Properties::default(), Vec::new());
        if part.origin().is_some_and(|it| it.enabled != part.is_on()) {
            edits.push(object.switching(part.is_on()));
        }
        let mut set = |property, value: Value| edits.push(Edit::set(id.clone(), property, value));
        for property in [Property::Name, Property::Static, Property::Locked] {
            let value = stated
                .get(&property)
                .filter(|it| rest.get(&property).as_ref() != Some(it));
            value.into_iter().for_each(|it| set(property.clone(), it));
        }
        let density = own.lightmap_scale * stated.lightmap_scale;
        if density != own.lightmap_scale {
            let most = *Properties::LIGHTMAP_SCALES.end() as f32;
            set(Property::LightmapScale, density.min(most).into());
        }
        match stated.parent.as_deref().map(|it| (it, address(it))) {
            Some((_, Some(parent))) => set(Property::Parent, parent.into()),
            Some((parent, None))
                if self.handle(parent) == part.instance() && object.node.is_none() =>
            {
                edits.push(Edit::Set {
                    object: id.clone(),
                    property: Property::Parent,
                    value: None,
                });
            }
            _ => rest.parent = stated.parent.clone(),
        }

        let (registry, mut settings) = (self.library.registry(), inner.settings.clone());
        for component in &stated.components {
            if component.is_removal() {
                edits.extend(object.removing(&component.kind).ok());
                continue;
            }
            let (mut moved, mut is_inside) = ([component.clone()], true);
            registry.visit_texts(
                &mut moved,
                &FieldKind::Object,
                &mut |named| match address(named) {
                    Some(new) => *named = new.as_str().into(),
                    None => is_inside = false,
                },
            );
            if !is_inside {
                rest.components.push(component.clone());
                continue;
            }
            registry.visit_texts(&mut moved, &FieldKind::Slot, &mut |slot: &mut Arc<str>| {
                if let Some(material) = self.worn_in(part, slot) {
                    wear(&mut settings, slot, material);
                }
            });
            let mut merged = Vec::from_iter(own.stated(&component.kind).cloned());
            Component::overlay(&mut merged, &moved);
            edits.extend(merged.into_iter().map(|it| {
                Edit::set(
                    id.clone(),
                    Property::Component(it.kind),
                    Value::Object(it.fields),
                )
            }));
        }
        inner.apply_all(bindings(&inner.settings, &settings).chain(edits).collect())?;
        Ok(rest)
    }
}
