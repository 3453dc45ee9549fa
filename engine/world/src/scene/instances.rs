//! Placed models: an instance's overrides are dealt out to its parts, and gathered again for Save.

use std::sync::Arc;

use dh_content::{Model, ObjectId, Override, Properties, Record};
use dh_geometry::Aabb;
use rustc_hash::FxHashMap;

use super::inheritance::Inherited;
use super::object::Node;
use super::{Handle, Object, Scene};

/// What an instance holds beyond a plain record.
#[derive(Clone)]
pub(super) struct Placement {
    pub(super) model: Arc<Model>,
    /// A model with a rig has one while all its parts stand.
    pub(super) drive: Option<super::skeleton::Drive>,
    pub(super) parts: Vec<Handle>,
    /// The id and path by which an override found a part. After the model was exported again they
    /// may not be the part's own, and Save must find the same entry by them.
    addresses: FxHashMap<usize, (Arc<str>, Arc<str>)>,
    /// How many of the file's overrides match no part.
    pub(super) saved_strays: usize,
    /// A binary heap of unions with the parts' boxes as its second half, so that moving one part
    /// does not visit the others.
    boxes: Vec<Aabb>,
}

impl Placement {
    pub(super) fn bounds(&self) -> Aabb {
        self.boxes.get(1).copied().unwrap_or(Aabb::EMPTY)
    }

    pub(super) fn set_bounds(&mut self, part: usize, bounds: Aabb) {
        let mut at = self.parts.len() + part;
        self.boxes[at] = bounds;
        while at > 1 {
            at /= 2;
            self.boxes[at] = self.boxes[2 * at].union(&self.boxes[2 * at + 1]);
        }
    }

    /// The overrides by the index of their part, and those that match none.
    fn deal<'a>(
        &mut self,
        record: &'a Record,
    ) -> (FxHashMap<usize, &'a Properties>, Vec<Override>) {
        let mut found = FxHashMap::default();
        let mut strays = Vec::new();
        if record.overrides.is_empty() {
            return (found, strays);
        }
        for (entry, index) in record
            .overrides
            .iter()
            .zip(self.model.find(&record.overrides))
        {
            match index {
                Some(index) => {
                    found.insert(index, &entry.properties);
                    let address = (entry.id.clone(), entry.path.clone());
                    self.addresses.insert(index, address);
                }
                None => strays.push(entry.clone()),
            }
        }
        (found, strays)
    }
}

impl Scene {
    /// The record as the file would hold it, with an instance's overrides. A part has none.
    pub fn record(&self, handle: Handle) -> Option<Record> {
        self.get(handle).filter(|object| object.node.is_none())?;
        Some(self.gather(handle, |part| part.stated.properties.clone()))
    }

    /// An instance's overrides that match no part of its model. They do nothing, and are kept.
    pub fn stray_overrides(&self, instance: Handle) -> &[Override] {
        self.get(instance)
            .map_or(&[], |object| &object.stated.overrides)
    }

    /// The instance that a part belongs to. Anything else stands for itself.
    pub(super) fn instance_of(&self, handle: Handle) -> Handle {
        self.slot(handle).instance().unwrap_or(handle)
    }

    /// The record that a slot last held, with the override that `of_part` gives for each part.
    pub(super) fn gather(&self, handle: Handle, of_part: impl Fn(&Object) -> Properties) -> Record {
        let object = self.slot(handle);
        let mut record = Record::clone(&object.stated);
        let Some(placement) = &object.placement else {
            return record;
        };
        let strays = std::mem::take(&mut record.overrides);
        for (index, &part) in placement.parts.iter().enumerate() {
            let properties = of_part(self.slot(part));
            if properties != self.blank.properties {
                let own = &placement.model.parts[index];
                let address = placement.addresses.get(&index).cloned();
                let (id, path) = address.unwrap_or_else(|| (own.id.clone(), own.path.clone()));
                record.overrides.push(Override {
                    id,
                    path,
                    properties,
                });
            }
        }
        record.overrides.extend(strays);
        record
    }

    /// Stands an instance and its parts in the world.
    pub(super) fn stand_instance(&mut self, handle: Handle, record: &Record, model: Arc<Model>) {
        let mut placement = Placement {
            parts: Vec::with_capacity(model.parts.len()),
            addresses: FxHashMap::default(),
            saved_strays: 0,
            drive: None,
            boxes: vec![Aabb::EMPTY; 2 * model.parts.len()],
            model: model.clone(),
        };
        let inherited = self.slot(handle).inherited.clone();
        let bases = inherited.as_ref().map(|it| placement.deal(&it.record).0);
        let bases = bases.unwrap_or_default();
        let (overrides, strays) = placement.deal(record);
        for (index, part) in model.parts.iter().enumerate() {
            let part = self.part_slot(format!("{}/{}", record.id, part.path), handle);
            self.slot_mut(part).posed = None;
            self.slot_mut(part).node = Some(Node {
                instance: handle,
                model: model.clone(),
                index,
                scoped: self.scoped(&record.id, &model, index),
            });
            self.slot_mut(part).inherited = inherited.as_ref().map(|instance| {
                let from = instance.from.clone();
                let record = self.part_record(bases.get(&index).copied());
                Box::new(Inherited { from, record })
            });
            placement.parts.push(part);
        }
        let parts = placement.parts.clone();
        self.slot_mut(handle).placement = Some(Box::new(placement));
        self.rebase_parts(handle);
        let stated = Record {
            overrides: strays,
            ..record.clone()
        };
        self.restate(handle, Some(Arc::new(stated)));
        for (index, part) in parts.into_iter().enumerate() {
            let mut stated = self.part_record(overrides.get(&index).copied());
            if let Some(base) = bases.get(&index) {
                Arc::make_mut(&mut stated).properties.read_through(base);
            }
            self.restate(part, Some(stated));
        }
        self.follow_rig(handle, true);
    }

    /// Gives an instance's parts the baselines that its saved record holds for them.
    pub(super) fn rebase_parts(&mut self, instance: Handle) {
        let saved = self.slot(instance).saved.clone();
        let saved = saved.unwrap_or_else(|| self.blank.clone());
        let Some(placement) = &mut self.slot_mut(instance).placement else {
            return;
        };
        let (overrides, strays) = placement.deal(&saved);
        placement.saved_strays = strays.len();
        for (index, part) in placement.parts.clone().into_iter().enumerate() {
            let baseline = self.part_record(overrides.get(&index).copied());
            self.slot_mut(part).saved = Some(baseline);
            self.reassess(part);
        }
    }

    fn part_record(&self, properties: Option<&Properties>) -> Arc<Record> {
        match properties {
            None => self.blank.clone(),
            Some(properties) => Arc::new(Record {
                properties: properties.clone(),
                ..Record::clone(&self.blank)
            }),
        }
    }

    /// The slot for a part's id. A record is free to have an id that looks like a path, so the part
    /// gives way with a suffix.
    fn part_slot(&mut self, mut id: String, instance: Handle) -> Handle {
        loop {
            let handle = self.intern(&ObjectId::from(id.as_str()));
            let object = self.slot(handle);
            let unused =
                object.node.is_none() && object.saved.is_none() && object.inherited.is_none();
            if !object.held && (unused || object.instance() == Some(instance)) {
                return handle;
            }
            id.push('~');
        }
    }
}
