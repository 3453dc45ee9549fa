//! What play has made of an object: laid over what the map states, and never pending or saved.

use std::borrow::Cow;
use std::sync::Arc;

use dh_content::{Described, PhysicsProp};
use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Handle, Object, Scene};

/// A rigid move away from an object's rest pose, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Displacement {
    /// How far the pivot has gone, in metres.
    pub shift: Vec3,
    /// The turn about the pivot.
    pub turn: Quat,
}

impl Displacement {
    /// A move with no turn.
    pub fn sliding(shift: Vec3) -> Self {
        let turn = Quat::IDENTITY;
        Self { shift, turn }
    }

    /// A turn about a point that lies `hinge` from the pivot at rest.
    pub fn turning(hinge: Vec3, turn: Quat) -> Self {
        let shift = hinge - turn * hinge;
        Self { shift, turn }
    }

    /// The displacement that is a `share` of the way to another.
    pub fn towards(self, next: Self, share: f32) -> Self {
        Self {
            shift: self.shift.lerp(next.shift, share),
            turn: self.turn.slerp(next.turn, share),
        }
    }

    fn about(self, pivot: Vec3) -> Affine3A {
        let translation = pivot - self.turn * pivot + self.shift;
        Affine3A::from_rotation_translation(self.turn, translation)
    }

    fn is_rigid(&self) -> bool {
        self.shift.is_finite() && (self.turn.length_squared() - 1.0).abs() < 1e-2
    }
}

/// What play has made of one object. The default is the object as the map states it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// It carries the object's parts and what is filed under it, props apart. An edit of the
    /// object's pose takes it away.
    pub motion: Option<Displacement>,
    /// Whether it is left out of the picture, with all that it carries. It collides as before.
    pub hidden: bool,
    /// A word for what it is doing, such as `opening`.
    pub state: Option<Cow<'static, str>>,
    /// A lamp's switch, or a light probe volume's.
    pub on: Option<bool>,
    /// The strength that a wire has given a lamp, or the multiplier on a volume's light.
    pub intensity: Option<f32>,
    /// The colour that a wire has given a lamp, or the tint of a volume's light.
    pub color: Option<dh_content::Color>,
    /// The set that a bake zone is in, unless that is its first.
    pub set: Option<u32>,
    /// What an animator is playing.
    pub animation: Option<Arc<crate::Animation>>,
}

static UNPLAYED: Played = Played {
    motion: None,
    hidden: false,
    state: None,
    on: None,
    intensity: None,
    color: None,
    set: None,
    animation: None,
};

/// What an object holds once play has touched it or something that carries it.
#[derive(Clone, Default)]
pub(super) struct Layer {
    own: Played,
    /// Its own motion after those of all that carries it.
    carry: Option<Affine3A>,
    /// Whether it is hidden, or anything that carries it is.
    is_hidden: bool,
    /// Where it would stand without `carry`.
    rest: Affine3A,
    is_news: bool,
}

/// The scene's lists of played objects.
#[derive(Clone, Default)]
pub(super) struct Play {
    played: FxHashSet<Handle>,
    /// Those of them that play an animation, which every frame asks for.
    animated: FxHashSet<Handle>,
    news: Vec<Handle>,
    /// Objects whose carry and sway are to be worked out again.
    pub(super) unsettled: Vec<Handle>,
    /// Whether any rig has been posed, so that something may sway.
    pub(super) has_animation: bool,
}

impl Play {
    pub(super) fn unsettle(&mut self, handle: Handle) {
        if self.has_animation || !self.played.is_empty() {
            self.unsettled.push(handle);
        }
    }
}

impl Object {
    /// What play has made of it.
    pub fn played(&self) -> &Played {
        self.layer.as_ref().map_or(&UNPLAYED, |layer| &layer.own)
    }

    /// As [`Self::world`], but where the map puts it, whatever play or a clip has moved.
    pub fn rest(&self) -> Affine3A {
        let moved = self.layer.as_ref().filter(|layer| layer.carry.is_some());
        let unplayed = moved.map_or(self.standing.world, |layer| layer.rest);
        self.unanimated().unwrap_or(unplayed)
    }

    /// The rigid transform from [`Self::rest`] to [`Self::world`], if play has moved it.
    pub fn carry(&self) -> Option<Affine3A> {
        self.layer.as_ref()?.carry
    }

    pub(super) fn is_hidden_by_play(&self) -> bool {
        self.layer.as_ref().is_some_and(|layer| layer.is_hidden)
    }

    /// Whether it has `dh.physicsProp`.
    pub fn is_prop(&self) -> bool {
        (self.components().iter()).any(|each| &*each.kind == PhysicsProp::KIND)
    }

    /// Notes a new rest pose, and gives the place that it stands at.
    pub(super) fn carried_from(&mut self, rest: Affine3A) -> Affine3A {
        let Some(layer) = &mut self.layer else {
            return rest;
        };
        layer.rest = rest;
        layer.carry.map_or(rest, |carry| carry * rest)
    }
}

impl Scene {
    /// Says what play has made of an object. A motion that is not rigid and finite counts as none.
    pub fn set_played(&mut self, handle: Handle, mut played: Played) {
        played.motion = played.motion.filter(Displacement::is_rigid);
        let object = self.slot_mut(handle);
        if !object.is_live() || *object.played() == played {
            return;
        }
        let layer = object.layer.get_or_insert_default();
        let stays = (layer.own.motion, layer.own.hidden) == (played.motion, played.hidden);
        layer.own = played;
        let (is_blank, is_animated) = (layer.own == UNPLAYED, layer.own.animation.is_some());
        if !std::mem::replace(&mut layer.is_news, true) {
            self.play.news.push(handle);
        }
        match is_blank {
            true => self.play.played.remove(&handle),
            false => self.play.played.insert(handle),
        };
        match is_animated {
            true => self.play.animated.insert(handle),
            false => self.play.animated.remove(&handle),
        };
        let before = self.versions.any;
        if !stays {
            self.play.unsettled.push(handle);
            self.settle_carries();
        }
        if self.versions.any == before {
            self.journal.push(handle);
            self.versions.any += 1;
        }
        // Like a preview, it is no edit.
        self.versions.previews += self.versions.any - before;
    }

    /// Changes an object's motion, and leaves the rest of what play has made of it.
    pub(crate) fn set_motion(&mut self, handle: Handle, motion: Option<Displacement>) {
        let played = self.slot(handle).played().clone();
        self.set_played(handle, Played { motion, ..played });
    }

    /// Stands every object as the map states it.
    pub(crate) fn clear_played(&mut self) {
        for handle in self.play.played.clone() {
            self.set_played(handle, Played::default());
        }
    }

    /// The prop that an object is, or is carried by.
    pub fn prop_of(&self, handle: Handle) -> Option<Handle> {
        let top = std::iter::successors(Some(handle), |&each| self.carrier(each)).last();
        top.filter(|&top| self.get(top).is_some_and(Object::is_prop))
    }

    /// The objects that play has changed, in no order.
    pub fn played(&self) -> impl Iterator<Item = (Handle, &Played)> {
        (self.play.played.iter()).map(|&handle| (handle, self.slot(handle).played()))
    }

    /// The objects that play an animation, in no order.
    pub(crate) fn animations(&self) -> impl Iterator<Item = (Handle, &crate::Animation)> {
        let playing = |&it: &Handle| Some((it, self.slot(it).played().animation.as_deref()?));
        self.play.animated.iter().filter_map(playing)
    }

    /// What an object moves with: what it is filed under. A part stays with its own model, and a prop
    /// goes its own way.
    pub fn carrier(&self, handle: Handle) -> Option<Handle> {
        let object = self.get(handle).filter(|object| !object.is_prop())?;
        let instance = object.instance();
        let is_kin =
            |&parent: &Handle| instance.is_none() || self.slot(parent).instance() == instance;
        object.parent().filter(is_kin).or(instance)
    }

    /// Visits the objects that have this one as their [carrier](Self::carrier).
    pub(crate) fn each_carried(&self, handle: Handle, visit: impl FnMut(Handle)) {
        let parts = self.slot(handle).parts().iter().copied();
        let strayed = parts.filter(|&part| self.slot(part).parent() != Some(handle));
        (self.children(handle).chain(strayed))
            .filter(|&each| self.carrier(each) == Some(handle))
            .for_each(visit);
    }

    pub(crate) fn has_played_news(&self) -> bool {
        !self.play.news.is_empty()
    }

    /// Visits each object that [`Self::set_played`] has changed since the last call.
    pub(crate) fn take_played_news(&mut self, mut visit: impl FnMut(&Object)) {
        for handle in self.play.news.drain(..) {
            let object = &mut self.objects[handle.index()];
            if let Some(layer) = &mut object.layer {
                layer.is_news = false;
            }
            visit(object);
        }
    }

    /// Starts an object again from its rest pose. One that has left the map loses all.
    pub(super) fn reseed(&mut self, handle: Handle) {
        let object = self.slot_mut(handle);
        let is_live = object.is_live();
        let Some(layer) = &mut object.layer else {
            return;
        };
        layer.own.motion = None;
        if !is_live || layer.own == UNPLAYED {
            layer.own = Played::default();
            self.play.played.remove(&handle);
            self.play.animated.remove(&handle);
        }
        self.play.unsettled.push(handle);
    }

    /// Moves the unsettled objects, and all that they carry, to where motions and bones put them.
    pub(super) fn settle_carries(&mut self) {
        let mut unsettled = std::mem::take(&mut self.play.unsettled);
        while let Some(handle) = unsettled.pop() {
            let object = self.slot(handle);
            let rest = object.rest();
            // A prop will lie where the drag leaves it. A door is as open afterwards as before.
            let is_lifted = object.preview.is_some() && object.is_prop();
            let own = (object.played().motion.filter(|_| !is_lifted))
                .map(|motion| motion.about(rest.translation.into()));
            let above = self.carrier(handle).and_then(|it| self.slot(it).carry());
            let carry = match (above, own) {
                (Some(above), Some(own)) => Some(above * own),
                _ => above.or(own),
            };
            let sway = self.sway_for(handle);
            let is_hidden = object.played().hidden
                || (self.carrier(handle)).is_some_and(|it| self.slot(it).is_hidden_by_play());
            let was = (object.carry(), object.sway(), object.is_hidden_by_play());
            if (carry, sway, is_hidden) != was {
                let object = self.slot_mut(handle);
                if is_hidden != object.is_hidden_by_play() {
                    object.layer.get_or_insert_default().is_hidden = is_hidden;
                }
                if carry != object.carry() {
                    object.layer.get_or_insert_default().carry = carry;
                }
                if sway != object.sway() {
                    object.posed.get_or_insert_default().sway = sway;
                }
                self.move_on(handle, rest);
                self.each_carried(handle, |each| unsettled.push(each));
            } else if object.node.is_some() && object.is_animated() {
                // Its rest may have moved, which their sway is measured from.
                unsettled.extend(self.attached(handle));
            }
        }
        self.play.unsettled = unsettled;
    }

    /// A new build of the map stands as play left the old one, but for the poses that it changes.
    pub(super) fn keep_played_of(&mut self, older: &Self) {
        for (old, played) in older.played() {
            let old = older.slot(old);
            if let Some(handle) = self.handle(&old.id) {
                let stays = self.slot(handle).committed().pose == old.committed().pose;
                let mut played = played.clone();
                played.motion = played.motion.filter(|_| stays);
                self.set_played(handle, played);
            }
        }
    }
}
