//! Editing together: who is here, who saves, what is in whose hand, and whose edit was overwritten.
//!
//! The server keeps `Company`, and each session a [`Room`] that follows it.

mod authors;
mod hands;
mod holder;
mod members;
mod messages;
mod scrubs;
mod session;
mod view;

use std::collections::BTreeMap;

pub use self::hands::{LOCK_SECONDS, MOST_SHOWN};
pub use self::holder::SAVE_SECONDS;
pub use self::members::{Member, Viewpoint};
pub use self::messages::{RoomRequest, RoomUpdate, SaveOrder};
pub(super) use self::session::Outgoing;
pub use self::view::{Room, RoomEvent};
use super::clock::Clock;
use super::{PeerId, Server, Update};
use crate::{Applied, Refusal};

/// What the server knows of the people in its room.
#[derive(Default)]
pub(super) struct Company {
    members: BTreeMap<PeerId, Member>,
    /// Those whose camera has moved since the last tick.
    turned: Vec<PeerId>,
    /// Those who were put out, with the reason that each has yet to take.
    dismissed: BTreeMap<PeerId, String>,
    election: holder::Election,
    hands: hands::Hands,
    authors: authors::Authors,
    scrubs: scrubs::Scrubs,
    clock: Clock,
}

impl Server {
    /// Checks and applies a request about the room. One that is not answered gives nothing.
    pub(super) fn handle_room(
        &mut self,
        from: PeerId,
        request: RoomRequest,
    ) -> Option<Result<Applied, Refusal>> {
        let authority = self.peers.get(&from)?.authority(self.cheats);
        let is_answered = request.is_answered();
        let mut outcome = Ok(());
        match request {
            RoomRequest::Hello { name } => self.name(from, &name),
            RoomRequest::Look(view) => self.look(from, view),
            RoomRequest::Select(objects) => self.select(from, objects),
            RoomRequest::Source { map, found } => self.claim(from, &map, found),
            RoomRequest::Release { sequence } => self.release(from, sequence),
            RoomRequest::Report { serial, outcome } => self.report(from, serial, outcome),
            RoomRequest::Cheats(_) | RoomRequest::Role { .. } | RoomRequest::Kick(_)
                if !authority.admin =>
            {
                outcome = Err(Refusal::NotAdmin);
            }
            _ if let Err(refusal) = authority.may_edit() => outcome = Err(refusal),
            RoomRequest::Drag { sequence, poses } => self.drag(from, sequence, poses),
            RoomRequest::Scrub(on) => self.company.scrubs.set(from, on),
            RoomRequest::Save(order) => outcome = self.forward(from, order),
            RoomRequest::Built { changes } => {
                let message = format!("Map rebuilt: {}", members::sentence(&changes));
                self.tell_others(from, &RoomUpdate::Built(message));
            }
            RoomRequest::Cheats(on) => self.set_cheats(on),
            RoomRequest::Role { peer, admin } => {
                outcome = self.managed(peer).map(|()| self.set_admin(peer, admin));
            }
            RoomRequest::Kick(peer) => {
                let reason = format!("{} removed you from the room", self.name_of(from));
                outcome = self.managed(peer).map(|()| self.kick(peer, &reason));
            }
        }
        is_answered.then(|| outcome.map(|()| Applied::default()))
    }

    /// What brings a newcomer's [`Room`] up to date.
    fn introductions(&self) -> impl Iterator<Item = RoomUpdate> + '_ {
        let members = self.company.members.values().cloned();
        (members.map(RoomUpdate::Member))
            .chain([self.company.election.standing()])
            .chain(self.company.hands.standing())
    }

    /// Follows a change in who is here, who edits and who may.
    pub(super) fn review_company(&mut self) {
        self.review_members();
        self.review_scrubs();
        self.review_hands();
        self.review_holder();
    }

    /// Lets locks and Saves run out, and sends a tick's poses and cameras as one update each.
    pub(super) fn advance_company(&mut self, seconds: f32) {
        let ticks = self.company.clock.advance(seconds);
        if ticks > 0 {
            let seconds = ticks as f32 * crate::TICK;
            self.tick_hands(seconds);
            self.tick_save(seconds);
            self.tell_of_cameras();
        }
    }

    /// Forgets all that was about the last map.
    pub(super) fn company_switched(&mut self) {
        self.company.authors.clear();
        self.company.scrubs = Default::default();
        self.drop_hands(|_, _| true);
        self.reset_election();
        for member in self.company.members.values_mut() {
            (member.view, member.selection) = Default::default();
        }
    }

    fn tell_one(&mut self, peer: PeerId, update: RoomUpdate) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.outbox.push_back(Update::Room(update));
        }
    }

    fn tell_all(&mut self, update: RoomUpdate) {
        self.tell_room(&Update::Room(update));
    }

    fn tell_others(&mut self, from: PeerId, update: &RoomUpdate) {
        for (_, peer) in self.peers.iter_mut().filter(|(id, _)| **id != from) {
            peer.outbox.push_back(Update::Room(update.clone()));
        }
    }
}
