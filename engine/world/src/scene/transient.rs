//! Objects that stand in the world and are no part of the map, such as players' bodies.
//!
//! One has a slot and a [`Handle`], and goes through the journal as any object does. The map never
//! holds it, so it is in no order, tree or file, is never pending, and stops no ray and no pawn.

use std::sync::Arc;

use dh_content::{ModelMesh, ObjectId, Property, Record, RecordKind, Value};
use dh_geometry::Pose;

use super::object::Standing;
use super::{Handle, Object, ObjectKind, Scene, Shape};
use crate::{Edit, Refusal};

/// What a transient's id begins with. No edit gives a record such an id.
const MARK: &str = "@live/";

/// What sets a transient apart from a vacant slot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Presence {
    pub(crate) kind: ObjectKind,
    /// A private one is drawn, and nothing else knows of it.
    pub(crate) private: bool,
    pub(crate) opacity: f32,
}

impl Object {
    /// Whether it stands in the world without being part of the map. No edit applies to it.
    pub fn is_transient(&self) -> bool {
        self.presence.is_some()
    }

    /// The share of its pixels that are drawn.
    pub fn opacity(&self) -> f32 {
        self.presence.map_or(1.0, |presence| presence.opacity)
    }

    pub(super) fn is_public_transient(&self) -> bool {
        self.presence.is_some_and(|presence| !presence.private)
    }
}

impl Scene {
    /// The objects that are no part of the map. [`Self::objects`] leaves them out.
    pub fn transients(&self) -> impl Iterator<Item = (Handle, &Object)> {
        (self.transients.iter()).filter_map(|&handle| Some((handle, self.get(handle)?)))
    }

    /// Those that only this session's picture shows: its own body.
    pub fn private_transients(&self) -> impl Iterator<Item = Handle> {
        (self.transients.iter().copied()).filter(|&handle| self.get(handle).is_none())
    }

    /// What a picture shows for a handle: as [`Self::get`], but also this session's own body.
    pub fn depicted(&self, handle: Handle) -> Option<&Object> {
        (self.objects.get(handle.index())).filter(|it| it.is_live() || it.is_transient())
    }

    /// The slot for the transient that `key` stands for. It is vacant until it is placed.
    pub(crate) fn reserve_transient(&mut self, key: &str, name: &str) -> Handle {
        let mut id = format!("{MARK}{key}");
        while !self.is_for_transients(&id) {
            id.push('+');
        }
        let id = ObjectId::from(id.as_str());
        let handle = self.intern(&id);
        let mut record = Record::new(id, RecordKind::Object);
        record.properties.name = Some(name.into());
        self.slot_mut(handle).stated = Arc::new(record);
        handle
    }

    /// Gives a transient a name, unless it has that one.
    pub(crate) fn name_transient(&mut self, handle: Handle, name: &Arc<str>) {
        let object = self.slot_mut(handle);
        if !object.held && object.given_name() != Some(name) {
            Arc::make_mut(&mut object.stated).properties.name = Some(name.clone());
            self.journal.push(handle);
            self.versions.any += 1;
        }
    }

    /// Brings a transient in, or changes it. One that stands so already disturbs no reader.
    pub(crate) fn place_transient(
        &mut self,
        handle: Handle,
        presence: Presence,
        pose: Pose,
        mesh: &Arc<ModelMesh>,
    ) {
        let object = self.slot_mut(handle);
        let wears = matches!(object.shape(), Some(Shape::Mesh(worn)) if Arc::ptr_eq(worn, mesh));
        if wears && object.presence == Some(presence) && object.committed().pose == pose {
            return;
        }
        if object.held {
            return;
        }
        Arc::make_mut(&mut object.stated).properties.pose = pose;
        let world = pose.matrix();
        object.standing = Standing {
            world,
            shape: Some(Shape::Mesh(mesh.clone())),
            bounds: Some(mesh.bounds.transformed(&world)),
            active: true,
            visible: true,
            ..Standing::default()
        };
        if object.presence.replace(presence).is_none() {
            self.transients.push(handle);
            self.versions.structure += u64::from(!presence.private);
        }
        self.journal.push(handle);
        self.versions.any += 1;
        // Like a preview, its move is no edit.
        self.versions.previews += 1;
    }

    pub(crate) fn remove_transient(&mut self, handle: Handle) {
        let object = self.slot_mut(handle);
        if let Some(presence) = object.presence.take() {
            object.standing = Standing::default();
            self.transients.retain(|each| *each != handle);
            self.journal.push(handle);
            self.versions.any += 1;
            self.versions.structure += u64::from(!presence.private);
        }
    }

    /// A new build of the map has the transients of the old one, and the names of those that are away.
    pub(super) fn keep_transients_of(&mut self, older: &Self) {
        let touched = older.journal.touched().map(|handle| older.slot(handle));
        for old in touched.filter(|old| older.is_for_transients(&old.id)) {
            if !self.is_for_transients(&old.id) {
                continue;
            }
            let handle = self.intern(&old.id);
            *self.slot_mut(handle) = old.clone();
            self.transients.extend(old.presence.map(|_| handle));
            self.journal.push(handle);
        }
        self.transients.sort_unstable();
    }

    /// A map's file may have taken such an id all the same, and then keeps it.
    fn is_for_transients(&self, id: &str) -> bool {
        let is_the_maps =
            |handle| self.order.label(handle) != 0 || self.slot(handle).node.is_some();
        id.starts_with(MARK) && !self.handle(id).is_some_and(is_the_maps)
    }

    /// Refuses an edit of a transient, or one that files something under it.
    pub(super) fn check_not_transient(&self, edit: &Edit) -> Result<(), Refusal> {
        let parent = match edit {
            Edit::Set {
                property: Property::Parent,
                value,
                ..
            } => value.as_ref().and_then(Value::as_str),
            Edit::Insert { record, .. } => record.properties.parent.as_deref(),
            _ => None,
        };
        let mut named = edit
            .object()
            .map(ObjectId::as_str)
            .into_iter()
            .chain(parent);
        match named.find(|id| self.is_for_transients(id)) {
            Some(id) => Err(Refusal::invalid(
                id,
                "it is no part of the map, and cannot be edited",
            )),
            None => Ok(()),
        }
    }
}
