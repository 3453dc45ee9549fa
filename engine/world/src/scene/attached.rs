//! What is filed under a bone, or under any part that a clip moves, goes along with it.
//!
//! That is a layer over play, on one client, so collision and logic know nothing of it.

use dh_content::Described;
use dh_content::animator::Animator;
use glam::Affine3A;

use super::{Handle, Object, Scene};

impl Object {
    /// Where play alone has taken it. The server knows of no clips, so this is where it collides,
    /// and where a session must predict that it does.
    pub(crate) fn unanimated_world(&self) -> Affine3A {
        (self.unanimated()).map_or(self.world(), |rest| self.carry().unwrap_or_default() * rest)
    }

    pub(super) fn sway(&self) -> Option<Affine3A> {
        self.posed.as_ref()?.sway
    }

    fn animated_in_model(&self) -> Option<Affine3A> {
        self.posed.as_ref()?.in_model
    }
}

impl Scene {
    /// Whether a bake must leave an object out, since its mesh can bend or an animator can move it.
    pub(super) fn is_lively(&self, handle: Handle) -> bool {
        let is_played = |part: Handle| {
            let object = self.slot(part);
            let mut kinds = self.with_owners(object).flat_map(Object::components);
            (object.node.as_ref().and_then(|it| it.rigged())).is_some_and(|it| it.is_keyed)
                && kinds.any(|it| &*it.kind == Animator::KIND)
        };
        self.slot(handle).deformer().is_some()
            || std::iter::successors(Some(handle), |&it| self.carrier(it)).any(is_played)
    }

    /// Notes an object's rest, and gives its place in the world if it is animated.
    pub(super) fn animated_from(&mut self, handle: Handle, rest: Affine3A) -> Option<Affine3A> {
        self.slot_mut(handle).posed.as_mut()?.rest = rest;
        let object = self.slot(handle);
        let own = match object.animated_in_model().zip(object.instance()) {
            Some((in_model, instance)) => self.slot(instance).rest() * in_model,
            None => object.sway().and(Some(rest))?,
        };
        Some(object.sway().unwrap_or_default() * object.carry().unwrap_or_default() * own)
    }

    /// The sway that an object takes from its carrier. A part has its instance's, since its own
    /// model's bones have placed it already.
    pub(super) fn sway_for(&self, handle: Handle) -> Option<Affine3A> {
        let carrier = self.slot(self.carrier(handle)?);
        if self.slot(handle).node.is_some() || carrier.animated_in_model().is_none() {
            return carrier.sway();
        }
        Some(carrier.world() * carrier.unanimated_world().inverse()).filter(Affine3A::is_finite)
    }

    /// Has the records that are filed under a part take up its place.
    pub(super) fn unsettle_attached(&mut self, part: Handle) {
        let mut unsettled = std::mem::take(&mut self.play.unsettled);
        unsettled.extend(self.attached(part));
        self.play.unsettled = unsettled;
    }

    /// The records that are filed under a part.
    pub(super) fn attached(&self, part: Handle) -> impl Iterator<Item = Handle> {
        (self.children(part)).filter(|&it| self.slot(it).node.is_none())
    }
}
