//! The one session that writes the source, and the Saves that are handed to it.

use dh_content::Barcode;

use super::members::sentence;
use super::{Member, RoomUpdate, SaveOrder};
use crate::{PeerId, Refusal, Server};

/// How long a holder has to report on a Save.
pub const SAVE_SECONDS: f32 = 20.0;

#[derive(Default)]
pub(super) struct Election {
    /// The editors that have the source, in the order that they said so.
    candidates: Vec<PeerId>,
    /// All who have it, in the editor or not. A write that began before the election moved is real.
    writers: Vec<PeerId>,
    holder: Option<PeerId>,
    out: Option<Errand>,
    serial: u64,
    /// The holder and the asker as the room last heard of them.
    told: (Option<PeerId>, Option<PeerId>),
}

/// A Save that the holder has yet to report on.
struct Errand {
    asker: PeerId,
    writer: PeerId,
    seconds_left: f32,
}

impl Election {
    pub(super) fn standing(&self) -> RoomUpdate {
        let (holder, saving_for) = self.told;
        RoomUpdate::Holder { holder, saving_for }
    }
}

impl Server {
    pub(super) fn claim(&mut self, peer: PeerId, map: &Barcode, found: bool) {
        if map != self.scene.barcode() {
            return;
        }
        let election = &mut self.company.election;
        for list in [&mut election.candidates, &mut election.writers] {
            if !found {
                list.retain(|it| *it != peer);
            } else if !list.contains(&peer) {
                list.push(peer);
            }
        }
    }

    /// Whether a session may say that the file has been written.
    pub(in crate::room) fn may_announce_save(&self, peer: PeerId) -> Result<(), Refusal> {
        let election = &self.company.election;
        match election.holder {
            Some(holder) if !election.writers.contains(&peer) => {
                let reason = format!("{} holds the source", self.name_of(holder));
                Err(Refusal::invalid("save", reason))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn forward(&mut self, asker: PeerId, order: SaveOrder) -> Result<(), Refusal> {
        let election = &mut self.company.election;
        if election.out.is_some() {
            return Err(Refusal::Saving);
        }
        let writer = election.holder.ok_or(Refusal::NoHolder)?;
        election.serial += 1;
        election.out = Some(Errand {
            asker,
            writer,
            seconds_left: SAVE_SECONDS,
        });
        let serial = election.serial;
        self.tell_one(writer, RoomUpdate::Write { serial, order });
        Ok(())
    }

    pub(super) fn report(&mut self, from: PeerId, serial: u64, outcome: Result<String, String>) {
        let election = &self.company.election;
        if serial == election.serial && election.out.as_ref().is_some_and(|it| it.writer == from) {
            self.end_save(outcome.map(|it| sentence(&it)).map_err(|it| sentence(&it)));
        }
    }

    pub(super) fn holder_left(&mut self, member: &Member) {
        let election = &mut self.company.election;
        election.writers.retain(|it| *it != member.peer);
        if (election.out.as_ref()).is_some_and(|it| it.writer == member.peer) {
            let name = &member.name;
            self.end_save(Err(format!(
                "{name} held the source, and left before the save ended"
            )));
        }
    }

    pub(super) fn tick_save(&mut self, seconds: f32) {
        let election = &mut self.company.election;
        let Some(errand) = &mut election.out else {
            return;
        };
        errand.seconds_left -= seconds;
        if errand.seconds_left <= 0.0 {
            let writer = errand.writer;
            // The next Save goes to somebody who may be awake.
            election.candidates.sort_by_key(|it| *it == writer);
            let name = self.name_of(writer);
            self.end_save(Err(format!(
                "{name} holds the source, and has not answered in {SAVE_SECONDS} seconds"
            )));
        }
    }

    pub(super) fn reset_election(&mut self) {
        self.company.election.candidates.clear();
        self.company.election.writers.clear();
        self.end_save(Err(
            "the room went to another map before the save ended".to_owned()
        ));
    }

    fn end_save(&mut self, outcome: Result<String, String>) {
        if let Some(errand) = self.company.election.out.take() {
            self.tell_one(errand.asker, RoomUpdate::SaveEnded(outcome));
        }
        self.review_holder();
    }

    /// The first candidate with authority holds the source, and keeps it for as long as it may.
    pub(super) fn review_holder(&mut self) {
        let (election, members) = (&mut self.company.election, &self.company.members);
        (election.candidates).retain(|peer| members.get(peer).is_some_and(|it| it.editing));
        if let Some(index) = election.candidates.iter().position(|it| members[it].admin) {
            election.candidates[..=index].rotate_right(1);
        }
        election.holder = (election.candidates.first().copied()).filter(|it| members[it].admin);
        let now = (election.holder, election.out.as_ref().map(|it| it.asker));
        if std::mem::replace(&mut election.told, now) != now {
            let update = election.standing();
            self.tell_all(update);
        }
    }
}
