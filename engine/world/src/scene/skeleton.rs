//! The posed skeleton of an instance: rest, then clips, then its bones' overrides, then pins.
//!
//! Overrides are stated, so they decide where a part [rests](Object::rest). Clips and pins are a layer
//! over that on one client. A part with nothing to show takes its place without a journal entry.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::{Model, Playing, PosedPart, Rig, RigNode};
use dh_geometry::Pose;
use glam::Affine3A;

use super::deformed::bent;
use super::object::Node;
use super::{Deformed, Handle, Object, Scene};

/// What drives a rigged instance.
#[derive(Clone, Default)]
pub(super) struct Drive {
    /// What the instance and each instance inside it were told.
    told: BTreeMap<Handle, Told>,
    /// All of that, by the indices of the whole rig's clips.
    clips: Vec<Playing>,
    /// Whether `clips` and the pose are behind `told`.
    is_behind: bool,
    pins: Vec<(usize, Affine3A)>,
}

#[derive(Clone)]
struct Told {
    /// By the indices of the instance's own clips.
    clips: Vec<Playing>,
    /// Where those start among the whole rig's.
    first_clip: usize,
}

impl Told {
    fn in_whole(&self) -> impl Iterator<Item = Playing> {
        self.clips.iter().map(|it| Playing {
            clip: it.clip.saturating_add(self.first_clip),
            ..*it
        })
    }
}

/// What a pose has made of one part, or of what is filed under one.
#[derive(Clone, Default)]
pub(super) struct Posed {
    /// Its place in the model, while a clip or a pin has a say in it.
    pub(super) in_model: Option<Affine3A>,
    /// How the animated part that its record is filed under has moved it, after play has.
    pub(super) sway: Option<Affine3A>,
    /// Where it would then stand without them.
    pub(super) rest: Affine3A,
    pub(super) deformed: Option<Arc<Deformed>>,
}

impl Node {
    pub(super) fn rigged(&self) -> Option<&RigNode> {
        Some(&self.model.rig.as_ref()?.nodes[self.index])
    }

    pub(super) fn jointed(&self) -> Option<&RigNode> {
        self.rigged().filter(|it| it.is_jointed)
    }
}

impl Object {
    /// Whether it is a part that a skin follows.
    pub fn is_bone(&self) -> bool {
        (self.node.as_ref().and_then(Node::rigged)).is_some_and(|it| it.is_bone)
    }

    /// Whether it is a bone or is under one. Its pose is then a delta in its parent's frame.
    pub fn is_jointed(&self) -> bool {
        self.node.as_ref().and_then(Node::jointed).is_some()
    }

    /// Whether a clip or a pin has a say in where it stands.
    pub fn is_animated(&self) -> bool {
        self.unanimated().is_some()
    }

    pub(super) fn unanimated(&self) -> Option<Affine3A> {
        let posed = self.posed.as_ref()?;
        posed.in_model.or(posed.sway).map(|_| posed.rest)
    }
}

impl Scene {
    /// The rig of an instance, whose nodes are in the order of [`Object::parts`], or that of a part
    /// which is an instance inside a prefab.
    pub fn rig(&self, instance: Handle) -> Option<&Arc<Rig>> {
        Some(self.rig_within(instance)?.0)
    }

    /// The clips that an instance was told to show.
    pub fn clips(&self, instance: Handle) -> &[Playing] {
        let drive = self.drive(self.instance_of(instance));
        let told = drive.and_then(|it| it.told.get(&instance));
        told.map_or(&[], |it| &it.clips)
    }

    /// Shows an instance at a blend of its [rig's](Self::rig) clips, or with none at rest. The same
    /// again costs nothing. Like a preview it is no edit, and a new build forgets it.
    pub fn set_clips(&mut self, instance: Handle, clips: &[Playing]) {
        self.tell_clips(instance, clips);
        self.show_clips(instance);
    }

    /// The first half of [`Self::set_clips`]. A record is posed whole, so when it has many rigs in
    /// it, all are told before any is shown.
    pub(crate) fn tell_clips(&mut self, instance: Handle, clips: &[Playing]) {
        let record = self.instance_of(instance);
        let is_news = self.clips(instance) != clips;
        if let Some((_, first_clip)) = self.rig_within(instance).filter(|_| is_news)
            && let Some(drive) = self.drive_mut(record)
        {
            let clips = clips.to_vec();
            drive.told.insert(instance, Told { clips, first_clip });
            drive.is_behind = true;
        }
    }

    /// The second half.
    pub(crate) fn show_clips(&mut self, instance: Handle) {
        let record = self.instance_of(instance);
        if let Some(drive) = self.drive_mut(record).filter(|it| it.is_behind) {
            drive.is_behind = false;
            drive.clips.clear();
            (drive.clips).extend(drive.told.values().flat_map(Told::in_whole));
            self.animate(record);
        }
    }

    /// Where clips and overrides put each part in its model's frame: what a solver starts from.
    pub fn driven_pose(&self, instance: Handle) -> Vec<Affine3A> {
        let posed = self.posed_parts(instance, self.all_clips(instance), &[]);
        posed.into_iter().map(|it| it.place).collect()
    }

    /// Holds parts, by their indices, at places in their model's frame, in place of the last pins.
    /// Each carries what is under it. This is how a solver has the last word on a pose.
    pub fn pin_parts(&mut self, instance: Handle, pins: &[(usize, Affine3A)]) {
        let mut pins = Vec::from_iter(pins.iter().copied().filter(|it| it.1.is_finite()));
        pins.sort_by_key(|pin| pin.0);
        if let Some(drive) = self.drive_mut(instance).filter(|it| it.pins != pins) {
            drive.pins = pins;
            self.animate(instance);
        }
    }

    /// The parts whose overrides carry this one, nearest first.
    pub fn hangs_from(&self, part: Handle) -> impl Iterator<Item = Handle> {
        let above = move |&part: &Handle| self.joint_parent(self.slot(part).node.as_ref()?);
        std::iter::successors(above(&part), above)
    }

    /// From the frame that an object's pose is stated in to the world, at rest.
    pub fn pose_frame(&self, handle: Handle) -> Affine3A {
        let Some(node) = &self.slot(handle).node else {
            return Affine3A::IDENTITY;
        };
        let shown = |it: &Object| it.properties().pose;
        let parent = self.joint_parent(node).map(|it| self.slot(it));
        self.slot(node.instance).rest()
            * parent.map_or(Affine3A::IDENTITY, |it| self.in_model(it, shown).0)
    }

    /// Where the poses that `pose_of` gives stand a part in its model, and whether any is a change.
    pub(super) fn in_model(&self, part: &Object, pose_of: fn(&Object) -> Pose) -> (Affine3A, bool) {
        let node = part.node.as_ref().expect("only a part stands in a model");
        let (pose, rest) = (pose_of(part), node.part().transform);
        let above = (self.joint_parent(node)).map(|it| self.in_model(self.slot(it), pose_of));
        let (frame, is_carried) = above.unwrap_or_default();
        let is_moved = is_carried || pose != Pose::IDENTITY;
        let place = match node.jointed().filter(|_| is_moved) {
            Some(joint) => frame * Model::overridden(joint.in_parent(), pose.matrix()),
            None => Model::overridden(rest, pose.matrix()),
        };
        (place, is_moved)
    }

    /// Starts or stops following an instance's rig. It is not followed while its parts come or go.
    pub(super) fn follow_rig(&mut self, instance: Handle, follows: bool) {
        let Some(placement) = &mut self.slot_mut(instance).placement else {
            return;
        };
        if placement.model.rig.is_some() {
            placement.drive = follows.then(Drive::default);
            self.repose(instance);
        }
    }

    /// After a part has been restated, brings along what hangs from it and the meshes that it bends.
    pub(super) fn follow_part(&mut self, part: Handle) {
        let object = self.slot(part);
        let Some(node) = object.node.clone() else {
            return;
        };
        let (Some(rigged), Some(drive)) = (node.rigged(), self.drive(node.instance)) else {
            return;
        };
        let is_driven = !(drive.clips.is_empty() && drive.pins.is_empty());
        let bends = rigged.is_jointed || rigged.bears_joints || object.deformer().is_some();
        if rigged.bears_joints {
            let mut is_carried = vec![false; node.model.parts.len()];
            is_carried[node.index] = true;
            for index in node.index + 1..is_carried.len() {
                let handle = self.slot(node.instance).parts()[index];
                let parent = node.model.parts[index].parent;
                is_carried[index] = self.slot(handle).is_jointed()
                    && parent.is_some_and(|it| is_carried[it as usize]);
                if is_carried[index] && self.slot(handle).is_live() {
                    self.derive(handle);
                }
            }
        }
        if bends || is_driven {
            self.repose(node.instance);
        }
    }

    /// An instance's rig, and where its clips start among its record's.
    fn rig_within(&self, instance: Handle) -> Option<(&Arc<Rig>, usize)> {
        let object = self.get(instance)?;
        let Some(node) = &object.node else {
            return Some((object.model()?.rig.as_ref()?, 0));
        };
        let nest = node.model.rig.as_ref()?.nest(node.index)?;
        Some((&nest.rig, nest.first_clip))
    }

    fn all_clips(&self, instance: Handle) -> &[Playing] {
        self.drive(instance).map_or(&[], |it| &it.clips)
    }

    /// Those of them that can key a part: the ones that its owners were told.
    fn clips_over(&self, part: &Object) -> Vec<Playing> {
        let drive = part.instance().and_then(|it| self.drive(it));
        let owners = std::iter::successors(self.owner(part), |&it| self.owner(self.slot(it)));
        let told = owners.filter_map(|it| drive?.told.get(&it));
        told.flat_map(Told::in_whole).collect()
    }

    fn joint_parent(&self, node: &Node) -> Option<Handle> {
        let parent = node.jointed().and(node.part().parent)?;
        let parts = self.slot(node.instance).parts();
        parts.get(parent as usize).copied()
    }

    fn drive(&self, instance: Handle) -> Option<&Drive> {
        self.slot(instance).placement.as_ref()?.drive.as_ref()
    }

    fn drive_mut(&mut self, instance: Handle) -> Option<&mut Drive> {
        self.slot_mut(instance).placement.as_mut()?.drive.as_mut()
    }

    fn animate(&mut self, instance: Handle) {
        let before = self.versions.any;
        self.repose(instance);
        self.versions.previews += self.versions.any - before;
    }

    fn posed_parts(
        &self,
        instance: Handle,
        clips: &[Playing],
        pins: &[(usize, Affine3A)],
    ) -> Vec<PosedPart> {
        let Some(placement) = &self.slot(instance).placement else {
            return Vec::new();
        };
        let delta = |index: usize| match self.slot(placement.parts[index]).properties().pose {
            pose if pose == Pose::IDENTITY => Affine3A::IDENTITY,
            pose => pose.matrix(),
        };
        placement.model.posed(clips, delta, pins)
    }

    fn repose(&mut self, instance: Handle) {
        let Some(drive) = self.drive(instance) else {
            return;
        };
        let posed = self.posed_parts(instance, &drive.clips, &drive.pins);
        for (index, own) in posed.iter().enumerate() {
            let handle = self.slot(instance).parts()[index];
            let object = self.slot(handle);
            let in_model = Some(own.place).filter(|it| own.is_animated && it.is_finite());
            let deformed = bent(object, &posed, || self.clips_over(object));
            let address = |it: Option<&Arc<Deformed>>| it.map(Arc::as_ptr);
            if in_model == object.posed.as_ref().and_then(|it| it.in_model)
                && address(deformed.as_ref()) == address(object.deformed())
            {
                continue;
            }
            let (rest, is_live) = (object.rest(), object.is_live());
            let shows = object.shape().is_some() || !object.components().is_empty();
            let own = self.slot_mut(handle).posed.get_or_insert_default();
            (own.in_model, own.rest, own.deformed) = (in_model, rest, deformed);
            if shows {
                self.move_on(handle, rest);
            } else if is_live {
                self.place(handle, rest);
                self.versions.any += 1;
            }
            self.play.has_animation = true;
            self.unsettle_attached(handle);
        }
        self.settle_carries();
    }
}
