//! What one gesture does to some faces, as edits.

use dh_content::Property;
use dh_content::brush::Brush;
use dh_world::{Adjustment, Edit, Handle, Object, Scene};
use rustc_hash::FxHashMap;

use super::{Face, Wear};

/// It works on the objects as it first found them, because the scene lags behind its previews.
#[derive(Default)]
pub(super) struct Change {
    subjects: Vec<Subject>,
    places: FxHashMap<Handle, usize>,
    /// The edits that make a slot which it uses.
    pub ahead: Vec<Edit>,
}

struct Subject {
    handle: Handle,
    object: Object,
    start: Brush,
    now: Brush,
    /// Whether `now` has changed since its last batch.
    is_behind: bool,
    /// What its last batch stated.
    sent: Vec<Property>,
}

impl Change {
    pub(super) fn of(scene: &Scene, faces: &[Face], adjustment: &Adjustment) -> Self {
        let mut change = Self::default();
        change.adjust(scene, faces, adjustment);
        change
    }

    /// Adds to what it has done.
    pub(super) fn adjust(&mut self, scene: &Scene, faces: &[Face], adjustment: &Adjustment) {
        for face in faces {
            let subject = self.subject(scene, face.object);
            if let Some(subject) = subject.filter(|it| face.index < it.now.faces().len()) {
                let before = subject.now.faces()[face.index].data.clone();
                adjustment.apply(scene, &mut subject.now, face.index);
                subject.is_behind |= subject.now.faces()[face.index].data != before;
            }
        }
    }

    /// Forgets what it has done, so that a drag is never added up frame by frame.
    pub(super) fn rewind(&mut self) {
        for subject in &mut self.subjects {
            subject.now.clone_from(&subject.start);
            subject.is_behind = true;
        }
    }

    /// A solid as it has left it, if it has touched it.
    pub(super) fn solid(&self, object: Handle) -> Option<&Brush> {
        Some(&self.subjects[*self.places.get(&object)?].now)
    }

    /// The next batch, for the solids that have changed since their last. It also takes back what that
    /// stated and this one would not.
    pub(super) fn edits(&mut self, scene: &Scene) -> Vec<Edit> {
        let mut batch = Vec::new();
        let behind = self.subjects.iter_mut().filter(|it| it.is_behind);
        for subject in behind.filter(|it| scene.get(it.handle).is_some()) {
            subject.is_behind = false;
            let object = &subject.object;
            let edits = object.reshaping(&subject.now).unwrap_or_default();
            let stated = edits.iter().filter_map(|edit| match edit {
                Edit::Set { property, .. } => Some(property.clone()),
                _ => None,
            });
            let mut dropped = std::mem::replace(&mut subject.sent, stated.collect());
            dropped.retain(|it| !subject.sent.contains(it));
            batch.extend(dropped.into_iter().rev().map(|property| Edit::Set {
                object: object.id().clone(),
                value: object.committed().get(&property),
                property,
            }));
            batch.extend(edits);
        }
        if !batch.is_empty() {
            batch.splice(..0, self.ahead.iter().cloned());
        }
        batch
    }

    fn subject(&mut self, scene: &Scene, handle: Handle) -> Option<&mut Subject> {
        if let Some(place) = self.places.get(&handle) {
            return self.subjects.get_mut(*place);
        }
        let (object, start) = (scene.get(handle)?.clone(), scene.brush(handle).ok()?);
        self.places.insert(handle, self.subjects.len());
        Some(self.subjects.push_mut(Subject {
            handle,
            object,
            now: start.clone(),
            start,
            is_behind: false,
            sent: Vec::new(),
        }))
    }
}

/// The edits that dress some faces, with the slot if that is new.
pub(crate) fn dressing(scene: &Scene, faces: &[Face], wear: &Wear) -> Vec<Edit> {
    let (slot, ahead) = wear.slot(scene);
    let mut change = Change::of(scene, faces, &Adjustment::Wear(Some(slot)));
    change.ahead = ahead;
    change.edits(scene)
}
