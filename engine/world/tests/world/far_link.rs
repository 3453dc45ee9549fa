//! A link that delays, jitters and drops, from a seed.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use dh_world::{Link, PeerId, PlayRequest, PlayUpdate, Replica, Request, Server, Ticket, Update};

/// Seconds each way, before the jitter.
const DELAY: f32 = 0.08;
const JITTER: f32 = 0.04;
const LOSS: f32 = 0.15;

/// One direction. What may be lost may also be overtaken; the rest keeps its order.
struct Way<Item> {
    flying: VecDeque<(f32, Item)>,
    last_in_order: f32,
}

impl<Item> Way<Item> {
    fn new() -> Self {
        Self {
            flying: VecDeque::new(),
            last_in_order: 0.0,
        }
    }

    fn post(&mut self, item: Item, may_be_lost: bool, now: f32, random: &mut fastrand::Rng) {
        let mut due = now + DELAY + random.f32() * JITTER;
        if !may_be_lost {
            due = due.max(self.last_in_order);
            self.last_in_order = due;
        } else if random.f32() < LOSS {
            return;
        }
        let place = self.flying.partition_point(|(other, _)| *other <= due);
        self.flying.insert(place, (due, item));
    }

    fn take(&mut self, now: f32) -> Option<Item> {
        Some(self.flying.pop_front_if(|(due, _)| *due <= now)?.1)
    }
}

struct FarLink {
    server: Arc<Mutex<Server>>,
    peer: PeerId,
    random: fastrand::Rng,
    now: f32,
    up: Way<(Ticket, Request)>,
    down: Way<Update>,
    messages: Arc<Mutex<usize>>,
}

/// A replica that is far from the server, and the count of the messages that go either way.
pub(crate) fn join_from_afar(
    server: &Arc<Mutex<Server>>,
    seed: u64,
) -> (Replica, Arc<Mutex<usize>>) {
    let mut room = server.lock().unwrap();
    let (peer, scene) = (room.join(true), room.scene().clone());
    drop(room);
    let messages = Arc::new(Mutex::new(0));
    let link = FarLink {
        server: server.clone(),
        peer,
        random: fastrand::Rng::with_seed(seed),
        now: 0.0,
        up: Way::new(),
        down: Way::new(),
        messages: messages.clone(),
    };
    (Replica::new(scene, link), messages)
}

impl Link for FarLink {
    fn send(&mut self, ticket: Ticket, request: Request) {
        *self.messages.lock().unwrap() += 1;
        let may_be_lost = matches!(request, Request::Play(PlayRequest::Inputs { .. }));
        (self.up).post((ticket, request), may_be_lost, self.now, &mut self.random);
    }

    fn receive(&mut self) -> Option<Update> {
        self.down.take(self.now)
    }

    fn advance(&mut self, seconds: f32) {
        self.now += seconds;
        let mut server = self.server.lock().unwrap();
        while let Some((ticket, request)) = self.up.take(self.now) {
            server.handle(self.peer, ticket, request);
        }
        while let Some(update) = server.next_update(self.peer) {
            *self.messages.lock().unwrap() += 1;
            let may_be_lost = matches!(update, Update::Play(PlayUpdate::Acknowledged { .. }));
            (self.down).post(update, may_be_lost, self.now, &mut self.random);
        }
    }
}
