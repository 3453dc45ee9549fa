//! The room as one session knows it.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::{Changes, ObjectId};
use dh_geometry::Pose;
use rustc_hash::FxHashMap;

use super::{Member, RoomUpdate, SaveOrder};
use crate::{PeerId, Replica, Ticket};

/// Who is here, who holds the source, and what is in whose hand.
#[derive(Default)]
pub struct Room {
    pub(in crate::room) me: Option<PeerId>,
    members: BTreeMap<PeerId, Member>,
    holder: Option<PeerId>,
    saving_for: Option<PeerId>,
    hands: BTreeMap<PeerId, Hand>,
    locks: FxHashMap<ObjectId, PeerId>,
    version: u64,
    pub(super) kicked: Option<String>,
    /// This session's Saves that the holder has yet to report on.
    pub(super) asked: Vec<Ticket>,
    /// This session's own writes, which the server has yet to answer.
    pub(super) announced: Vec<Ticket>,
    pub(super) colleagues_saves: Vec<Arc<Changes>>,
    pub(super) orders: Vec<(u64, SaveOrder)>,
    pub(super) events: Vec<RoomEvent>,
}

struct Hand {
    grip: u64,
    sequence: u64,
    objects: Vec<ObjectId>,
}

/// Something that the person at this session should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomEvent {
    /// The holder's sentence on this session's Save.
    SaveEnded(Result<String, String>),
    /// A colleague has changed what this session had changed.
    Overwritten(String),
    /// A colleague's Build has come in.
    Built(String),
    /// This session was put out of the room.
    Kicked(String),
}

impl Room {
    /// Everybody, in the order that they came.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    /// This session.
    pub fn me(&self) -> Option<&Member> {
        self.members.get(&self.me?)
    }

    /// Everybody else.
    pub fn others(&self) -> impl Iterator<Item = &Member> {
        self.members().filter(|it| Some(it.peer) != self.me)
    }

    /// Whether nobody else is here.
    pub fn is_alone(&self) -> bool {
        self.others().next().is_none()
    }

    /// The session that writes the source.
    pub fn holder(&self) -> Option<&Member> {
        self.members.get(&self.holder?)
    }

    /// Whether a Save has to travel, because another session is the holder.
    pub fn saves_elsewhere(&self) -> bool {
        self.holder.is_some() && self.holder != self.me
    }

    /// Whether anybody's Save is with the holder.
    pub fn is_saving(&self) -> bool {
        self.saving_for.is_some() || self.awaits_save()
    }

    /// Whether this session's own Save is.
    pub fn awaits_save(&self) -> bool {
        !self.asked.is_empty()
    }

    /// Whether the unsaved edits stay in the room when this session ends.
    pub fn outlives_session(&self) -> bool {
        self.kicked.is_some() || self.me().is_some_and(|it| !it.host)
    }

    /// Why this session was put out, if it was.
    pub fn kicked(&self) -> Option<&str> {
        self.kicked.as_deref()
    }

    /// The colleague who has an object in hand.
    pub fn mover_of(&self, object: &str) -> Option<&Member> {
        self.members.get(self.locks.get(object)?)
    }

    /// Every object that is in a colleague's hand.
    pub fn locked(&self) -> impl Iterator<Item = (&ObjectId, &Member)> {
        (self.locks.iter()).filter_map(|(id, peer)| Some((id, self.members.get(peer)?)))
    }

    /// Changes with the members, their selections and the locks. A camera's move leaves it alone.
    pub fn version(&self) -> u64 {
        self.version
    }
}

impl Replica {
    pub(in crate::room) fn follow_room(&mut self, update: RoomUpdate) {
        let room = &mut self.room;
        room.version += u64::from(!matches!(
            update,
            RoomUpdate::Looked(_) | RoomUpdate::Moved(_)
        ));
        match update {
            RoomUpdate::Member(member) => drop(room.members.insert(member.peer, member)),
            RoomUpdate::Gone(peer) => drop(room.members.remove(&peer)),
            RoomUpdate::Looked(views) => {
                for (peer, view) in views.iter() {
                    room.members
                        .entry(*peer)
                        .and_modify(|it| it.view = Some(*view));
                }
            }
            RoomUpdate::Selected(peer, objects) => {
                room.members
                    .entry(peer)
                    .and_modify(|it| it.selection = objects);
            }
            RoomUpdate::Holder { holder, saving_for } => {
                (room.holder, room.saving_for) = (holder, saving_for);
            }
            RoomUpdate::Write { serial, order } => room.orders.push((serial, order)),
            RoomUpdate::SaveEnded(outcome) => {
                room.asked.drain(..room.asked.len().min(1));
                room.events.push(RoomEvent::SaveEnded(outcome));
            }
            RoomUpdate::Held { peer, grip, poses } => self.follow_hand(peer, grip, &poses),
            RoomUpdate::Moved(movements) => {
                let mut hands = std::mem::take(&mut room.hands);
                for moved in movements.iter() {
                    let is_news =
                        |it: &&mut Hand| it.grip == moved.grip && it.sequence < moved.sequence;
                    if let Some(hand) = hands.get_mut(&moved.peer).filter(is_news) {
                        hand.sequence = moved.sequence;
                        for (id, pose) in hand.objects.iter().zip(&moved.poses) {
                            self.show_held(id, Some(*pose));
                        }
                    }
                }
                self.room.hands = hands;
            }
            RoomUpdate::Overwritten(message) => room.events.push(RoomEvent::Overwritten(message)),
            RoomUpdate::Built(message) => room.events.push(RoomEvent::Built(message)),
            RoomUpdate::Kicked(reason) => {
                self.forget_room();
                self.room.events.push(RoomEvent::Kicked(reason.clone()));
                self.room.kicked = Some(reason);
                (self.authority, self.editing, self.awaited) = Default::default();
            }
        }
    }

    /// Forgets who was here and what they held. Every join begins with that, a second one too.
    pub(in crate::room) fn forget_room(&mut self) {
        while let Some(&peer) = self.room.hands.keys().next() {
            self.follow_hand(peer, 0, &[]);
        }
        let room = &mut self.room;
        if room.awaits_save() {
            let reason = "this session left the room before the save ended";
            room.events.push(RoomEvent::SaveEnded(Err(reason.into())));
        }
        *room = Room {
            version: room.version + 1,
            events: std::mem::take(&mut room.events),
            colleagues_saves: std::mem::take(&mut room.colleagues_saves),
            ..Room::default()
        };
    }

    /// Hears that the room is on another map.
    pub(in crate::room) fn room_switched(&mut self) {
        let room = &mut self.room;
        for member in room.members.values_mut() {
            (member.view, member.selection) = Default::default();
        }
        room.colleagues_saves.clear();
        room.orders.clear();
        room.version += 1;
        self.outgoing.forget_editor();
    }

    fn follow_hand(&mut self, peer: PeerId, grip: u64, poses: &[(ObjectId, Pose)]) {
        for id in self
            .room
            .hands
            .remove(&peer)
            .iter()
            .flat_map(|it| &it.objects)
        {
            self.room.locks.remove(id);
            self.show_held(id, None);
        }
        for (id, pose) in poses {
            self.room.locks.insert(id.clone(), peer);
            self.show_held(id, Some(*pose));
        }
        if !poses.is_empty() {
            let hand = Hand {
                grip,
                sequence: grip,
                objects: poses.iter().map(|(id, _)| id.clone()).collect(),
            };
            self.room.hands.insert(peer, hand);
        }
    }

    /// What this session has in hand itself stays where its own pointer has it.
    fn show_held(&mut self, id: &ObjectId, pose: Option<Pose>) {
        let handle = (self.scene.handle(id)).filter(|it| !self.previewed.contains(it));
        if let Some(handle) = handle.filter(|_| pose.is_none_or(|it| it.matrix().is_finite())) {
            self.scene.set_preview(handle, pose);
        }
    }
}
