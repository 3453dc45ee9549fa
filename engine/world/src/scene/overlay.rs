//! The overlay: edits that the world shows and the map's source never gets.
//!
//! The baseline stays the file's. A property that stands as the overlay put it counts as the
//! baseline's value, for what is pending and for what Save writes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::{ObjectId, Properties, Property, Record};

use super::apply::state;
use super::{Handle, Object, Scene};
use crate::Edit;

/// A part's id sorts after its instance's.
pub(super) type Overlay = BTreeMap<ObjectId, Cover>;

/// What lies over one object.
#[derive(Clone, Default)]
pub(super) struct Cover {
    pub(super) edits: Vec<Edit>,
    /// The baseline that it was laid on, for a record that comes back after a Save that deleted it.
    under: Option<Arc<Record>>,
}

impl Scene {
    /// Lifts the overlay, and lays these `Set`s and `Delete`s in its place. They are laid again over
    /// every revision and Discard. One whose object is not in the file waits for a build that has it.
    pub fn set_overlay(&mut self, edits: &[Edit]) {
        for (id, laid) in self.overlay.clone() {
            self.lift(&id, &laid.edits);
        }
        for edit in edits {
            if let Edit::Set { object, .. } | Edit::Delete { object } = edit {
                let own = self.overlay.entry(object.clone()).or_default();
                own.edits.push(edit.clone());
            }
        }
        self.lay_overlay();
        self.versions.any += 1;
    }

    /// The edits of the overlay.
    pub fn overlay(&self) -> impl Iterator<Item = &Edit> {
        self.overlay.values().flat_map(|cover| &cover.edits)
    }

    /// What an object would state without the overlay.
    pub fn authored(&self, handle: Handle) -> Cow<'_, Properties> {
        self.uncovered(self.slot(handle))
    }

    pub(super) fn uncovered<'a>(&self, object: &'a Object) -> Cow<'a, Properties> {
        let mut now = Cow::Borrowed(object.committed());
        let Some(cover) = self.overlay.get(&object.id) else {
            return now;
        };
        let Some(saved) = object.saved.as_ref().or(cover.under.as_ref()) else {
            return now;
        };
        for edit in &cover.edits {
            match edit {
                Edit::Set {
                    property, value, ..
                } if now.get(property) == *value => {
                    put_back(now.to_mut(), property, &saved.properties);
                }
                Edit::Delete { .. } if now.removed => {
                    now.to_mut().removed = saved.properties.removed;
                }
                _ => {}
            }
        }
        now
    }

    /// Whether a record is out of the map because the overlay deletes it.
    pub(super) fn is_covered(&self, object: &Object) -> bool {
        !object.held && (self.overlay.get(&object.id)).is_some_and(|it| deletes(&it.edits))
    }

    /// The overlay, less the edits that somebody has since taken back.
    pub(super) fn standing_overlay(&self) -> Overlay {
        let mut overlay = self.overlay.clone();
        overlay.retain(|id, Cover { edits, .. }| {
            if self.handle(id).is_some_and(|it| self.get(it).is_some()) {
                edits.retain(|edit| self.holds(edit));
            }
            !edits.is_empty()
        });
        overlay
    }

    pub(super) fn lay_overlay(&mut self) {
        for (id, mut cover) in self.overlay.clone().into_iter().rev() {
            let Some(handle) = self.handle(&id).filter(|&it| self.baseline(it).is_some()) else {
                continue;
            };
            for edit in &cover.edits {
                // An object that is gone already refuses it, and is as good as covered.
                self.apply(edit).ok();
            }
            cover.under = self.slot(handle).saved.clone();
            self.overlay.insert(id, cover);
            self.reassess(handle);
        }
    }

    fn lift(&mut self, id: &ObjectId, laid: &[Edit]) {
        let handle = self.handle(id).filter(|&it| self.baseline(it).is_some());
        if let Some(handle) = handle {
            if self.slot(handle).node.is_none() && deletes(laid) {
                // The record stood on this build before, so its model loads.
                self.restoring(handle).map(|edit| self.perform(&edit));
            }
            let object = self.slot(handle);
            if object.held {
                let record = Record {
                    properties: self.uncovered(object).into_owned(),
                    ..Record::clone(&object.stated)
                };
                self.restate(handle, Some(Arc::new(record)));
            }
        }
        self.overlay.remove(id);
        handle.inspect(|&handle| self.reassess(handle));
    }
}

fn deletes(edits: &[Edit]) -> bool {
    edits.iter().any(|edit| matches!(edit, Edit::Delete { .. }))
}

/// A field that brought its component along takes it away again.
fn put_back(now: &mut Properties, property: &Property, saved: &Properties) {
    state(now, property, saved.get(property)).expect("a property takes a value that it had");
    if let Property::Field(kind, _) = property
        && saved.stated(kind).is_none()
    {
        (now.components).retain(|each| each.kind != *kind || !each.fields.is_empty());
    }
}
