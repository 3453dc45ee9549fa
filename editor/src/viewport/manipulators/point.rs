//! Stands the move handles on a point that a component's field holds, in place of its object.

use dh_engine::Game;
use dh_world::{FieldAddress, Handle, Object, Scene};
use glam::{Affine3A, Vec3};

use crate::history::{self, History};
use crate::selection::Selection;
use crate::viewport::tools::Gesture;

/// A field of three numbers that is a point in space.
pub(crate) struct FieldPoint {
    pub kind: &'static str,
    pub path: &'static str,
    /// From the field's numbers to the world.
    pub frame: fn(&Object) -> Affine3A,
}

/// The mode in which the handles move such a point. It lasts while its object alone is selected.
#[derive(Default)]
pub(crate) struct PointTool {
    on: Option<(FieldAddress, &'static FieldPoint)>,
    held: Option<Held>,
}

/// A drag is a scrub of the field: its edits apply as it goes, and are one step of the history.
struct Held {
    start: Vec3,
    sent: Vec3,
    offset: Vec3,
    gesture: Gesture,
    ending: Option<Ending>,
}

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Committed,
    Cancelled,
}

impl PointTool {
    pub(crate) fn is_on(&self, point: &FieldPoint) -> bool {
        (self.on.as_ref()).is_some_and(|(_, it)| (it.kind, it.path) == (point.kind, point.path))
    }

    /// Puts the handles on an object's point, or if they are there back on the object.
    pub(super) fn toggle(&mut self, object: Handle, point: &'static FieldPoint) {
        let address = FieldAddress::new(Some(object), point.kind, point.path);
        self.on = (!self.is_on(point)).then_some((address, point));
    }

    /// Where the point is in the world, while the mode is on.
    pub(super) fn position(&self, scene: &Scene) -> Option<Vec3> {
        let (frame, numbers) = self.read(scene)?;
        Some(frame.transform_point3(numbers))
    }

    /// The object that has the handles on this point, and where that is.
    pub(crate) fn place_of(&self, point: &FieldPoint, scene: &Scene) -> Option<(Handle, Vec3)> {
        let (address, _) = self.on.as_ref().filter(|_| self.is_on(point))?;
        address.object.zip(self.position(scene))
    }

    /// Begins a drag if the mode is on.
    pub(super) fn grab(&mut self, scene: &Scene) {
        let owner = self.on.as_ref().and_then(|(address, _)| address.object);
        self.held = self.read(scene).map(|(_, start)| Held {
            start,
            sent: start,
            offset: Vec3::ZERO,
            gesture: Gesture::new(history::of_act("Change", owner.as_slice(), scene)),
            ending: None,
        });
    }

    pub(super) fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// Takes the whole motion so far, in the world.
    pub(super) fn carry(&mut self, offset: Vec3) {
        if let Some(held) = &mut self.held {
            held.offset = offset;
        }
    }

    pub(super) fn end(&mut self, ending: Ending) {
        if let Some(held) = &mut self.held {
            held.ending.get_or_insert(ending);
        }
    }

    /// Sends what this frame's drag did. It says whether a drag has lost its point.
    pub(super) fn send(
        &mut self,
        history: &mut History,
        game: &mut Game,
        selection: &mut Selection,
    ) -> bool {
        let owner = self.on.as_ref().and_then(|(address, _)| address.object);
        let stays = game.is_editing() && selection.members() == owner.as_slice();
        let frame = self.read(game.scene()).filter(|_| stays).map(|it| it.0);
        if frame.is_none() {
            self.on = None;
        }
        let Some(mut held) = self.held.take() else {
            return false;
        };
        let (Some(frame), Some((address, _)), None | Some(Ending::Committed)) =
            (frame, &self.on, held.ending)
        else {
            held.gesture.cancel(history, game);
            return true;
        };
        let moved = held.start + frame.inverse().transform_vector3(held.offset);
        let tidy = ((moved.as_dvec3() * 1e4).round() / 1e4).as_vec3() + Vec3::ZERO;
        let now = Vec3::select(moved.cmpeq(held.start), held.start, tidy);
        if now.is_finite() && std::mem::replace(&mut held.sent, now) != now {
            let edit = address.edit(game.scene(), Some(now.into()));
            held.gesture.preview(vec![edit], history, game);
        }
        if held.ending.is_some() {
            (held.gesture).commit(Default::default(), (history, selection), game);
        } else {
            self.held = Some(held);
        }
        false
    }

    fn read(&self, scene: &Scene) -> Option<(Affine3A, Vec3)> {
        let (address, point) = self.on.as_ref()?;
        let object = scene.get(address.object?)?;
        let component = (object.components().iter()).find(|it| it.kind == address.kind)?;
        let stated = component.fields.at(point.path);
        let numbers = stated.or_else(|| Some(&address.description(scene)?.default))?;
        Some(((point.frame)(object), numbers.as_vec3()?))
    }
}
