//! The way between a replica and its server.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use super::{PeerId, Request, Server, Ticket, Update};
use crate::Scene;
use crate::logic::Rules;
use crate::net::{ListenOptions, Listener, RemoteLink, Wake};

/// The way between a replica and its server. Both directions keep their order.
pub trait Link: Send {
    /// Queues a request.
    fn send(&mut self, ticket: Ticket, request: Request);

    /// The oldest update that has arrived.
    fn receive(&mut self) -> Option<Update>;

    /// Delivers what is queued, and lets time pass.
    fn advance(&mut self, seconds: f32);

    /// Says what to call when an update arrives between frames.
    fn wake_with(&mut self, _wake: Wake) {}

    /// Itself, if it reaches a server over the network.
    fn remote(&self) -> Option<&RemoteLink> {
        None
    }

    /// The listener, while the server is this session's own and is open to others.
    fn listener(&self) -> Option<&Listener> {
        None
    }

    /// Opens this session's own server to others, or with `None` closes it.
    fn listen(&mut self, _options: Option<ListenOptions>) -> io::Result<()> {
        Err(io::Error::other("this session is in somebody else's room"))
    }

    /// Hands a game's rules to the server, if that is this session's own.
    fn set_rules(&mut self, _rules: &Rules) {}

    /// The server's water clock, if it can be read at once.
    fn water_time(&self) -> Option<f64> {
        None
    }

    /// Whether it takes no time. On any other, the replica predicts its pawn and shows the rest late.
    fn is_local(&self) -> bool {
        false
    }
}

/// A link to a server in this process.
pub struct LocalLink {
    server: Arc<Mutex<Server>>,
    peer: PeerId,
    /// The host's frames are the server's clock.
    is_host: bool,
    queue: Vec<(Ticket, Request)>,
    listener: Option<Listener>,
    wake: Option<Wake>,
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
            listener: None,
            wake: None,
        };
        (link, scene)
    }

    /// Who this session is to the server.
    pub fn peer(&self) -> PeerId {
        self.peer
    }
}

impl Link for LocalLink {
    fn is_local(&self) -> bool {
        true
    }

    fn set_rules(&mut self, rules: &Rules) {
        if self.is_host {
            lock(&self.server).set_rules(rules);
        }
    }

    fn water_time(&self) -> Option<f64> {
        Some(lock(&self.server).water_time())
    }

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
            server.advance((self.listener.as_ref()).map_or(seconds, |it| it.frame(seconds)));
        }
    }

    fn wake_with(&mut self, wake: Wake) {
        if let Some(listener) = &self.listener {
            listener.attend(self.peer, wake.clone());
        }
        self.wake = Some(wake);
    }

    fn listener(&self) -> Option<&Listener> {
        self.listener.as_ref()
    }

    fn listen(&mut self, options: Option<ListenOptions>) -> io::Result<()> {
        if let Some(listener) = self.listener.take() {
            listener.close("the host has closed the room");
        }
        let start = |options| Listener::start(self.server.clone(), options);
        self.listener = options.map(start).transpose()?;
        if let Some(wake) = self.wake.take() {
            self.wake_with(wake);
        }
        Ok(())
    }
}

impl Drop for LocalLink {
    fn drop(&mut self) {
        if let Some(listener) = self.listener.take() {
            listener.close("the host has left");
        }
        if let Ok(mut server) = self.server.lock() {
            server.leave(self.peer);
        }
    }
}

fn lock(server: &Mutex<Server>) -> MutexGuard<'_, Server> {
    server.lock().expect("the server does not panic")
}
