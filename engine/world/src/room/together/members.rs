//! Who is in the room: names, colours, roles, cameras and selections.

use std::sync::Arc;

use dh_content::ObjectId;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{MOST_SHOWN, RoomUpdate};
use crate::{PeerId, Refusal, Server, Update};

/// Characters.
const LONGEST_NAME: usize = 24;
const LONGEST_SENTENCE: usize = 2000;
/// Metres from the origin along any axis.
const FARTHEST_EYE: f32 = 1e7;

/// One session, as the room knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Which session.
    pub peer: PeerId,
    /// Short, plain, and unlike any other in the room.
    pub name: Arc<str>,
    /// The lowest number that nobody else had when it came. An editor gives each a colour.
    pub seat: u32,
    /// Whether it has world authority.
    pub admin: bool,
    /// Whether the room runs in its process, and ends with it.
    pub host: bool,
    /// Whether it is in the editor.
    pub editing: bool,
    /// Its camera, while it edits.
    pub view: Option<Viewpoint>,
    /// The first [`MOST_SHOWN`] objects that it has selected.
    pub selection: Arc<[ObjectId]>,
}

impl Member {
    /// The colour of their body and their marks, as `0xRRGGBB` in sRGB.
    pub fn color(&self) -> u32 {
        crate::pawn::seat_color(self.seat)
    }
}

/// Where an editor looks from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// Where the camera is.
    pub eye: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

impl Server {
    /// Everybody in the room, in the order that they came.
    pub fn roster(&self) -> impl Iterator<Item = &Member> {
        self.company.members.values()
    }

    /// Puts a session out. Its last update is [`RoomUpdate::Kicked`], with the reason.
    pub fn kick(&mut self, peer: PeerId, reason: &str) {
        if self.peers.contains_key(&peer) {
            self.leave(peer);
            self.company.dismissed.insert(peer, reason.to_owned());
        }
    }

    /// The last word to a session that was put out.
    pub(in crate::room) fn dismissal(&mut self, peer: PeerId) -> Option<Update> {
        let reason = self.company.dismissed.remove(&peer)?;
        Some(Update::Room(RoomUpdate::Kicked(reason)))
    }

    /// Notes that the room runs in this session's process.
    pub(in crate::room) fn set_host(&mut self, peer: PeerId) {
        self.change_member(peer, |member| member.host = true);
    }

    pub(in crate::room) fn unseat(&mut self, peer: PeerId) {
        self.company.dismissed.remove(&peer);
        if let Some(member) = self.company.members.remove(&peer) {
            self.holder_left(&member);
            self.review_company();
            self.tell_all(RoomUpdate::Gone(peer));
        }
    }

    /// Seats newcomers, and tells the room of each role and state that has changed.
    pub(super) fn review_members(&mut self) {
        loop {
            let mut peers = self
                .peers
                .iter()
                .map(|(id, it)| (*id, it.admin, it.editing));
            let Some((peer, admin, editing)) = peers.find(|(id, admin, editing)| {
                let known = self.company.members.get(id);
                known.is_none_or(|it| (it.admin, it.editing) != (*admin, *editing))
            }) else {
                return;
            };
            if !self.company.members.contains_key(&peer) {
                self.seat(peer);
            }
            self.change_member(peer, |member| {
                (member.admin, member.editing) = (admin, editing);
                if !editing {
                    (member.view, member.selection) = Default::default();
                }
            });
        }
    }

    fn seat(&mut self, peer: PeerId) {
        for update in self.introductions().collect::<Vec<_>>() {
            self.tell_one(peer, update);
        }
        let is_free = |seat: &u32| self.roster().all(|it| it.seat != *seat);
        let member = Member {
            peer,
            name: self.free_name(peer, ""),
            seat: (0..).find(is_free).unwrap_or_default(),
            admin: false,
            host: false,
            editing: false,
            view: None,
            selection: Arc::default(),
        };
        self.company.members.insert(peer, member);
    }

    pub(super) fn name(&mut self, peer: PeerId, wanted: &str) {
        let name = self.free_name(peer, wanted);
        if name != self.name_of(peer) {
            self.change_member(peer, |member| member.name = name);
        }
    }

    fn free_name(&self, peer: PeerId, wanted: &str) -> Arc<str> {
        let stem = match plain_name(wanted) {
            name if name.is_empty() => format!("Player {}", peer.0),
            name => name,
        };
        let is_taken = |name: &str| {
            let mut others = self.roster().filter(|it| it.peer != peer);
            others.any(|it| it.name.to_lowercase() == name.to_lowercase())
        };
        let (mut name, mut count) = (stem.clone(), 1);
        while is_taken(&name) {
            count += 1;
            name = format!("{stem} {count}");
        }
        name.into()
    }

    pub(super) fn name_of(&self, peer: PeerId) -> Arc<str> {
        let member = self.company.members.get(&peer);
        member.map_or_else(|| "somebody".into(), |it| it.name.clone())
    }

    /// Whether another may change this session's role, or put it out.
    pub(super) fn managed(&self, peer: PeerId) -> Result<(), Refusal> {
        match self.company.members.get(&peer) {
            None => Err(Refusal::invalid("room", "that session has left")),
            Some(member) if member.host => Err(Refusal::invalid(&member.name, "hosts the room")),
            Some(_) => Ok(()),
        }
    }

    pub(super) fn look(&mut self, peer: PeerId, view: Viewpoint) {
        let is_sound = view.eye.abs().cmple(Vec3::splat(FARTHEST_EYE)).all()
            && (view.rotation.length() - 1.0).abs() < 0.01;
        let company = &mut self.company;
        if let Some(member) = (company.members.get_mut(&peer)).filter(|it| it.editing && is_sound) {
            let rotation = view.rotation.normalize();
            member.view = Some(Viewpoint { rotation, ..view });
            if !company.turned.contains(&peer) {
                company.turned.push(peer);
            }
        }
    }

    pub(super) fn select(&mut self, peer: PeerId, objects: Arc<[ObjectId]>) {
        let known = (objects.iter().take(MOST_SHOWN)).filter(|id| self.scene.handle(id).is_some());
        let selection: Arc<[ObjectId]> = known.cloned().collect();
        if let Some(member) = self.company.members.get_mut(&peer).filter(|it| it.editing) {
            member.selection = selection.clone();
            self.tell_others(peer, &RoomUpdate::Selected(peer, selection));
        }
    }

    pub(super) fn tell_of_cameras(&mut self) {
        let company = &mut self.company;
        if !company.turned.is_empty() {
            let seen = |peer| Some((peer, company.members.get(&peer)?.view?));
            let views = company.turned.drain(..).filter_map(seen).collect();
            self.tell_all(RoomUpdate::Looked(views));
        }
    }

    fn change_member(&mut self, peer: PeerId, change: impl FnOnce(&mut Member)) {
        if let Some(member) = self.company.members.get_mut(&peer) {
            change(member);
            let update = RoomUpdate::Member(member.clone());
            self.tell_all(update);
        }
    }
}

/// Letters, digits, a few marks and single spaces, so that a name cannot pass for more of a message.
fn plain_name(text: &str) -> String {
    let is_plain = |it: &char| it.is_alphanumeric() || it.is_whitespace() || "-_.'".contains(*it);
    let kept: String = text
        .chars()
        .take(4 * LONGEST_NAME)
        .filter(is_plain)
        .collect();
    let words: Vec<&str> = kept.split_whitespace().collect();
    let name: String = words.join(" ").chars().take(LONGEST_NAME).collect();
    name.trim_end().to_owned()
}

/// Another session's words, fit for a toast and a terminal.
pub(super) fn sentence(text: &str) -> String {
    let kept = text.chars().take(LONGEST_SENTENCE);
    kept.filter(|it| !it.is_control() || *it == '\n').collect()
}
