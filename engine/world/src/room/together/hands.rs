//! Drags: their streamed poses, and the locks that they take.

use std::collections::BTreeMap;

use dh_content::{ObjectId, Property};
use dh_geometry::Pose;
use rustc_hash::FxHashMap;

use super::RoomUpdate;
use super::messages::Movement;
use crate::{Applied, Edit, PeerId, Refusal, Server};

/// How long a lock outlasts the last word from its hand.
pub const LOCK_SECONDS: f32 = 3.0;
/// How many objects of one drag, or of one selection, the others are shown.
pub const MOST_SHOWN: usize = 256;

#[derive(Default)]
pub(super) struct Hands {
    /// Each session's greatest sequence number. It outlasts the drag, so that no late pose counts.
    newest: BTreeMap<PeerId, u64>,
    closed: BTreeMap<PeerId, Hand>,
    locks: FxHashMap<ObjectId, PeerId>,
}

struct Hand {
    grip: u64,
    poses: Vec<(ObjectId, Pose)>,
    /// Whether a pose has come since the last tick.
    moved: bool,
    seconds_left: f32,
}

impl Hands {
    pub(super) fn standing(&self) -> impl Iterator<Item = RoomUpdate> + '_ {
        self.closed.iter().map(|(peer, hand)| hand.held(*peer))
    }

    /// Who other than `from` holds what an edit would move.
    fn obstacle(&self, from: PeerId, edit: &Edit) -> Option<PeerId> {
        match edit {
            Edit::Set {
                object,
                property: Property::Position | Property::Rotation | Property::Scale,
                ..
            } => self.locks.get(object).copied().filter(|it| *it != from),
            _ => None,
        }
    }
}

impl Hand {
    fn held(&self, peer: PeerId) -> RoomUpdate {
        RoomUpdate::Held {
            peer,
            grip: self.grip,
            poses: self.poses.as_slice().into(),
        }
    }
}

impl Server {
    /// How many objects are in somebody's hand.
    pub fn locked_count(&self) -> usize {
        self.company.hands.locks.len()
    }

    pub(super) fn drag(&mut self, from: PeerId, sequence: u64, poses: Vec<(ObjectId, Pose)>) {
        let hands = &mut self.company.hands;
        let newest = hands.newest.entry(from).or_default();
        if sequence <= *newest || poses.is_empty() || poses.len() > MOST_SHOWN {
            return;
        }
        *newest = sequence;
        let is_editing = self.peers.get(&from).is_some_and(|it| it.editing);
        let may_take = |(id, pose): &(ObjectId, Pose)| {
            let object = self.scene.handle(id).and_then(|it| self.scene.get(it));
            let is_free = hands.locks.get(id).is_none_or(|it| *it == from);
            object.is_some() && is_free && pose.matrix().is_finite()
        };
        if !is_editing || !poses.iter().all(may_take) {
            return;
        }
        let is_same =
            |hand: &&mut Hand| (hand.poses.iter().map(|it| &it.0)).eq(poses.iter().map(|it| &it.0));
        if let Some(hand) = hands.closed.get_mut(&from).filter(is_same) {
            (hand.poses, hand.moved, hand.seconds_left) = (poses, true, LOCK_SECONDS);
            return;
        }
        for (id, _) in hands.closed.remove(&from).iter().flat_map(|it| &it.poses) {
            hands.locks.remove(id);
        }
        (hands.locks).extend(poses.iter().map(|(id, _)| (id.clone(), from)));
        let hand = Hand {
            grip: sequence,
            poses,
            moved: false,
            seconds_left: LOCK_SECONDS,
        };
        let update = hand.held(from);
        hands.closed.insert(from, hand);
        self.tell_others(from, &update);
    }

    pub(super) fn release(&mut self, from: PeerId, sequence: u64) {
        let newest = self.company.hands.newest.entry(from).or_default();
        // Otherwise the next drag has overtaken it.
        if sequence > *newest {
            *newest = sequence;
            self.drop_hands(|_, peer| peer == from);
        }
    }

    pub(super) fn review_hands(&mut self) {
        self.drop_hands(|server, peer| {
            let may_hold = (server.peers.get(&peer)).is_some_and(|it| it.admin && it.editing);
            let is_there = |id| server.scene.handle(id).and_then(|it| server.scene.get(it));
            let mut poses = server.company.hands.closed[&peer].poses.iter();
            !may_hold || poses.any(|(id, _)| is_there(id).is_none())
        });
        (self.company.hands.newest).retain(|peer, _| self.peers.contains_key(peer));
    }

    pub(super) fn tick_hands(&mut self, seconds: f32) {
        let hands = &mut self.company.hands;
        let mut movements = Vec::new();
        for (&peer, hand) in &mut hands.closed {
            hand.seconds_left -= seconds;
            if std::mem::take(&mut hand.moved) {
                movements.push(Movement {
                    peer,
                    grip: hand.grip,
                    sequence: hands.newest[&peer],
                    poses: hand.poses.iter().map(|(_, pose)| *pose).collect(),
                });
            }
        }
        match movements.as_slice() {
            [] => {}
            [only] => self.tell_others(only.peer, &RoomUpdate::Moved([only.clone()].into())),
            _ => self.tell_all(RoomUpdate::Moved(movements.into())),
        }
        self.drop_hands(|server, peer| server.company.hands.closed[&peer].seconds_left <= 0.0);
    }

    pub(super) fn drop_hands(&mut self, is_over: impl Fn(&Self, PeerId) -> bool) {
        let peers = self.company.hands.closed.keys().copied();
        for peer in peers.filter(|it| is_over(self, *it)).collect::<Vec<_>>() {
            let hands = &mut self.company.hands;
            for (id, _) in hands.closed.remove(&peer).iter().flat_map(|it| &it.poses) {
                hands.locks.remove(id);
            }
            let (grip, poses) = Default::default();
            self.tell_others(peer, &RoomUpdate::Held { peer, grip, poses });
        }
    }

    /// Applies a batch unless it moves what is in another's hand. A guarded batch skips those edits.
    pub(in crate::room) fn edit_around_locks(
        &mut self,
        from: PeerId,
        mut edits: Vec<Edit>,
        mut expect: Option<Vec<Edit>>,
    ) -> Result<Applied, Refusal> {
        let (hands, mut locked) = (&self.company.hands, Vec::new());
        if let Some(holder) = edits.iter().find_map(|edit| hands.obstacle(from, edit)) {
            let Some(guards) = expect else {
                return Err(Refusal::Held(self.name_of(holder).to_string()));
            };
            let (free, held): (Vec<_>, Vec<_>) = (edits.into_iter().zip(guards))
                .partition(|(edit, _)| hands.obstacle(from, edit).is_none());
            locked.extend(held.into_iter().map(|(edit, _)| edit));
            let (free, guards) = free.into_iter().unzip();
            (edits, expect) = (free, Some(guards));
        }
        let mut applied = self.edit(edits, expect)?;
        applied.skipped.extend(locked);
        self.company.scrubs.fold(from, &applied);
        self.tell_losers(from, &applied.edits);
        Ok(applied)
    }
}
