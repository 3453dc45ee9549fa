//! What a server and a replica add when their room is open to the network.

use std::collections::VecDeque;
use std::io;

use super::{PeerId, Replica, Request, Server, Update};
use crate::net::{ListenOptions, Listener, RemoteLink, Wake};
use crate::{Edit, Refusal, SceneSnapshot};

impl Request {
    /// Whether the server answers it.
    pub(crate) fn is_answered(&self) -> bool {
        match self {
            Self::Input(_) | Self::Follow { .. } => false,
            Self::Play(super::PlayRequest::Inputs { .. }) => false,
            Self::Room(request) => request.is_answered(),
            _ => true,
        }
    }
}

impl Server {
    /// Whether the room allows cheats.
    pub fn cheats(&self) -> bool {
        self.cheats
    }

    /// Applies edits from the server's own console.
    pub fn apply(&mut self, edits: Vec<Edit>) -> Result<(), Refusal> {
        self.edit(edits, None).map(drop)
    }

    /// Throws away every pending edit, from the server's own console.
    pub fn discard(&mut self) -> Result<(), Refusal> {
        self.change(PeerId(0), Request::Discard).map(drop)
    }

    /// Whether a session has world authority, if it is in the room.
    pub(crate) fn is_admin(&self, peer: PeerId) -> Option<bool> {
        Some(self.peers.get(&peer)?.admin)
    }

    /// What a session has yet to take.
    pub(crate) fn outbox(&mut self, peer: PeerId) -> Option<&mut VecDeque<Update>> {
        Some(&mut self.peers.get_mut(&peer)?.outbox)
    }
}

impl Replica {
    /// Says what to call, from another thread, when there is something for [`Self::update`].
    pub fn wake_with(&mut self, wake: Wake) {
        self.link.wake_with(wake);
    }

    /// The link, if the server is elsewhere.
    pub fn remote(&self) -> Option<&RemoteLink> {
        self.link.remote()
    }

    /// The listener, while this session's own room is open to others.
    pub fn listener(&self) -> Option<&Listener> {
        self.link.listener()
    }

    /// Opens this session's own room to others, or with `None` closes it.
    pub fn listen(&mut self, options: Option<ListenOptions>) -> io::Result<()> {
        self.link.listen(options)
    }

    /// Goes on as `other`, in its room. To all who watch, it is a switch to another map.
    pub fn replace(&mut self, mut other: Self) {
        let was_editing = self.editing;
        other.scene.follow_on_from(&self.scene);
        (other.sent, other.switches) = (self.sent.max(other.sent), self.switches + 1);
        other.supply.supplier = self.supply.supplier.take();
        *self = other;
        if was_editing && self.authority.may_enter_editor().is_ok() {
            self.send(Request::Editing(true));
        }
    }

    /// Takes the room as it is now, after a time away.
    pub(super) fn arrive(&mut self, snapshot: &SceneSnapshot) -> Result<(), Refusal> {
        self.clear_previews();
        self.bodies.leave_all(&mut self.scene);
        self.water.watches_buoyancy = false;
        let barcode = self.scene.barcode().clone();
        self.scene.catch_up(snapshot)?;
        if *self.scene.barcode() != barcode {
            self.begin_map();
        }
        Ok(())
    }
}
