//! Who is in which trigger, and who is on which pressure plate.

use dh_content::{Collider, ColliderState, Described, PressurePlate};
use dh_geometry::Aabb;
use rapier3d::parry::query::contact;
use rapier3d::prelude::{Pose, Shape};
use rustc_hash::FxHashMap;

use super::Walker;
use super::pieces::{Pieces, pose_of};
use super::props::grown;
use crate::{Cursor, Delta, Handle, Object, PeerId, Scene};

/// How near a plate one must be to press it, in metres.
const NEAR: f32 = 0.04;

/// Something that sets off triggers and plates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Toucher {
    /// A player's body.
    Pawn(PeerId),
    /// A physics prop.
    Prop(Handle),
}

/// The beginning or the end of a touch. Every beginning has its end, also when one side is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// The trigger or the plate.
    pub object: Handle,
    /// Who touches it.
    pub by: Toucher,
    /// Whether this is the beginning.
    pub began: bool,
    /// How many touch the object after this.
    pub touching: usize,
}

#[derive(Default)]
pub(super) struct Touches {
    /// In order.
    pairs: Vec<(Toucher, Handle)>,
    counts: FxHashMap<Handle, usize>,
    news: Vec<Touch>,
    cursor: Cursor,
    /// Scratch: who may touch something else now, what one of them touches, and a prop's objects.
    unsure: Vec<Toucher>,
    found: Vec<Handle>,
    members: Vec<Handle>,
}

impl Touches {
    pub(super) fn news(&self) -> &[Touch] {
        &self.news
    }

    /// Looks again at the pawns, and at the props that have moved or are near what has changed.
    pub(super) fn update(
        &mut self,
        scene: &Scene,
        pieces: &mut Pieces,
        walkers: impl Iterator<Item = Walker> + Clone,
    ) {
        self.news.clear();
        self.doubt(scene);
        self.unsure
            .extend(walkers.clone().map(|it| Toucher::Pawn(it.peer)));
        self.unsure.sort_unstable();
        self.unsure.dedup();
        while let Some(toucher) = self.unsure.pop() {
            self.found.clear();
            match toucher {
                Toucher::Prop(prop) => self.find_for_prop(scene, pieces, prop),
                Toucher::Pawn(peer) => match walkers.clone().find(|it| it.peer == peer) {
                    // One who edits flies through triggers unnoticed, and stays in those that it was in.
                    Some(walker) if walker.is_frozen => {
                        let held = self.pairs.iter().filter(|pair| pair.0 == toucher);
                        let held = held.map(|pair| pair.1);
                        self.found
                            .extend(held.filter(|&it| sensor(scene, it).is_some()));
                    }
                    Some(walker) => {
                        let (pose, column) = walker.column(0.0);
                        self.find(scene, pieces, (&pose, &column), None);
                    }
                    None => {}
                },
            }
            self.compare(toucher);
        }
    }

    fn doubt(&mut self, scene: &Scene) {
        let mut is_all_unsure = false;
        let mut doubt = |handle| self.unsure.extend(scene.prop_of(handle).map(Toucher::Prop));
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                let props = scene.objects().filter(|(_, object)| object.is_prop());
                props.for_each(|(handle, _)| doubt(handle));
                is_all_unsure = true;
            }
            Delta::Some(handles) => {
                for &handle in handles {
                    let object = scene.get(handle);
                    let owners = [Some(handle), object.and_then(Object::instance)];
                    let key = Toucher::Prop(handle);
                    is_all_unsure |= owners
                        .iter()
                        .flatten()
                        .any(|it| self.counts.contains_key(it))
                        || (!object.is_some_and(Object::is_prop)
                            && self.pairs.binary_search_by_key(&key, |it| it.0).is_ok());
                    doubt(handle);
                    if let Some(reach) = sensor(scene, handle).and(object).and_then(Object::reach) {
                        scene.overlapping(&grown(reach, NEAR), |near, _| doubt(near));
                    }
                }
            }
        }
        let touchers = self.pairs.iter().map(|pair| pair.0);
        (self.unsure).extend(touchers.filter(|it| is_all_unsure || matches!(it, Toucher::Pawn(_))));
    }

    fn find_for_prop(&mut self, scene: &Scene, pieces: &mut Pieces, prop: Handle) {
        self.members
            .extend(scene.prop_of(prop).filter(|&it| it == prop));
        while let Some(member) = self.members.pop() {
            scene.each_carried(member, |each| self.members.push(each));
            if let Some(object) = scene.get(member).filter(|object| object.solid()) {
                for piece in pieces.of(scene, member).iter() {
                    let pose = pose_of(object) * piece.pose;
                    self.find(scene, pieces, (&pose, &*piece.shape), Some(prop));
                }
            }
        }
    }

    /// Adds the triggers and plates that a shape touches, but for those that its own prop carries.
    fn find(
        &mut self,
        scene: &Scene,
        pieces: &mut Pieces,
        (pose, shape): (&Pose, &dyn Shape),
        prop: Option<Handle>,
    ) {
        let bounds = shape.compute_aabb(pose);
        let region = grown(Aabb::new(bounds.mins, bounds.maxs), NEAR);
        scene.overlapping(&region, |handle, object| {
            let Some(owner) = sensor(scene, handle).filter(|it| !self.found.contains(it)) else {
                return;
            };
            let margin = if object.solid() { NEAR } else { 0.0 };
            let is_own = prop.is_some() && scene.prop_of(handle) == prop;
            let touches = pieces.of(scene, handle).iter().any(|piece| {
                let place = pose_of(object) * piece.pose;
                contact(pose, shape, &place, &*piece.shape, margin).is_ok_and(|it| it.is_some())
            });
            if touches && !is_own {
                self.found.push(owner);
            }
        });
    }

    /// Makes `found` what somebody touches, and tells of the difference.
    fn compare(&mut self, by: Toucher) {
        let mut tell = |object, began| {
            let count = self.counts.entry(object).or_default();
            *count = if began { *count + 1 } else { *count - 1 };
            let touching = *count;
            if touching == 0 {
                self.counts.remove(&object);
            }
            self.news.push(Touch {
                object,
                by,
                began,
                touching,
            });
        };
        let mut at = self.pairs.partition_point(|pair| pair.0 < by);
        while let Some(&(_, object)) = self.pairs.get(at).filter(|pair| pair.0 == by) {
            if self.found.contains(&object) {
                at += 1;
            } else {
                self.pairs.remove(at);
                tell(object, false);
            }
        }
        for &object in &self.found {
            if let Err(at) = self.pairs.binary_search(&(by, object)) {
                self.pairs.insert(at, (by, object));
                tell(object, true);
            }
        }
    }
}

/// The trigger or plate that an object's shapes feel for: itself, or its instance.
fn sensor(scene: &Scene, handle: Handle) -> Option<Handle> {
    let object = scene.get(handle)?;
    let has = |handle: Handle, kind: &str| {
        (scene.get(handle)).is_some_and(|it| it.components().iter().any(|it| &*it.kind == kind))
    };
    let owner = |&it: &Handle| scene.owner(scene.get(it)?);
    let mut owners = std::iter::successors(Some(handle), owner);
    match object.collider_state() {
        ColliderState::Solid => owners.find(|&it| has(it, PressurePlate::KIND)),
        ColliderState::Trigger => owners.find(|it| {
            let above = owner(it).and_then(|it| scene.get(it));
            has(*it, Collider::KIND)
                || above.map(Object::collider_state) != Some(ColliderState::Trigger)
        }),
        _ => None,
    }
}
