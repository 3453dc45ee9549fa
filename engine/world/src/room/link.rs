//! The way between a replica and its server.

use std::sync::{Arc, Mutex, MutexGuard};

use super::{PeerId, Request, Server, Ticket, Update};
use crate::Scene;

/// The way between a replica and its server. Both directions keep their order.
pub trait Link: Send {
    /// Queues a request.
    fn send(&mut self, ticket: Ticket, request: Request);

    /// The oldest update that has arrived.
    fn receive(&mut self) -> Option<Update>;

    /// Delivers what is queued, and lets time pass.
    fn advance(&mut self, seconds: f32);
}

/// A link to a server in this process.
pub struct LocalLink {
    server: Arc<Mutex<Server>>,
    peer: PeerId,
    /// The host's frames are the server's clock.
    is_host: bool,
    queue: Vec<(Ticket, Request)>,
}

impl LocalLink {
    /// Joins as the host, who has world authority and whose frames run the server. Also gives the
    /// scene to start the replica from.
    pub fn host(server: Arc<Mutex<Server>>) -> (Self, Scene) {
        let (mut link, scene) = Self::join(server, true);
        link.is_host = true;
        lock(&link.server).set_host(link.peer);
        (link, scene)
    }

    /// Joins a server that something else runs. Also gives the scene to start the replica from.
    pub fn join(server: Arc<Mutex<Server>>, admin: bool) -> (Self, Scene) {
        let (peer, scene) = {
            let mut server = lock(&server);
            (server.join(admin), server.scene().clone())
        };
        let link = Self {
            server,
            peer,
            is_host: false,
            queue: Vec::new(),
        };
        (link, scene)
    }

    /// Who this session is to the server.
    pub fn peer(&self) -> PeerId {
        self.peer
    }
}

impl Link for LocalLink {
    fn send(&mut self, ticket: Ticket, request: Request) {
        self.queue.push((ticket, request));
    }

    fn receive(&mut self) -> Option<Update> {
        lock(&self.server).next_update(self.peer)
    }

    fn advance(&mut self, seconds: f32) {
        let mut server = lock(&self.server);
        for (ticket, request) in self.queue.drain(..) {
            server.handle(self.peer, ticket, request);
        }
        if self.is_host {
            server.advance(seconds);
        }
    }
}

impl Drop for LocalLink {
    fn drop(&mut self) {
        if let Ok(mut server) = self.server.lock() {
            server.leave(self.peer);
        }
    }
}

fn lock(server: &Mutex<Server>) -> MutexGuard<'_, Server> {
    server.lock().expect("the server does not panic")
}
