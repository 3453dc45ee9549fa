//! A seeded room on a bad network, whose editors die in mid-drag and mid-save.

use std::sync::{Arc, Mutex};

use dh_content::Property;
use dh_world::together::{LOCK_SECONDS, RoomEvent, RoomRequest, SAVE_SECONDS, SaveOrder};
use dh_world::{Applied, Edit, Link, PeerId, Replica, Request, Server, TICK, Ticket, Update};
use fastrand::Rng;
use glam::Vec3;

use crate::fixtures::*;

const BOXES: usize = 5;

/// One direction of a connection. What is reliable keeps its order, and the rest may do anything.
struct Lane<T> {
    /// Each with the tick that it arrives on.
    on_the_way: Vec<(u64, T)>,
    last_reliable: u64,
}

impl<T> Lane<T> {
    fn new() -> Self {
        let (on_the_way, last_reliable) = (Vec::new(), 0);
        Self {
            on_the_way,
            last_reliable,
        }
    }

    fn send(&mut self, message: T, may_be_lost: bool, now: u64, chance: &mut Rng) {
        if !may_be_lost {
            self.last_reliable = self.last_reliable.max(now + chance.u64(0..8));
            self.on_the_way.push((self.last_reliable, message));
        } else if chance.f32() > 0.25 {
            self.on_the_way.push((now + chance.u64(0..30), message));
        }
    }

    fn receive(&mut self, now: u64) -> Option<T> {
        let index = self.on_the_way.iter().position(|(due, _)| *due <= now)?;
        Some(self.on_the_way.remove(index).1)
    }
}

struct BadLink {
    server: Arc<Mutex<Server>>,
    peer: PeerId,
    chance: Rng,
    now: u64,
    up: Lane<(Ticket, Request)>,
    down: Lane<Update>,
}

impl Link for BadLink {
    fn send(&mut self, ticket: Ticket, request: Request) {
        let may_be_lost = matches!(&request, Request::Room(it) if it.may_be_lost());
        (self.up).send((ticket, request), may_be_lost, self.now, &mut self.chance);
    }

    fn receive(&mut self) -> Option<Update> {
        self.down.receive(self.now)
    }

    fn advance(&mut self, _: f32) {
        self.now += 1;
        let mut server = self.server.lock().unwrap();
        while let Some((ticket, request)) = self.up.receive(self.now) {
            server.handle(self.peer, ticket, request);
        }
        while let Some(update) = server.next_update(self.peer) {
            let may_be_lost = matches!(&update, Update::Room(it) if it.may_be_lost());
            (self.down).send(update, may_be_lost, self.now, &mut self.chance);
        }
    }
}

struct Editor {
    replica: Replica,
    peer: PeerId,
    has_source: bool,
    hand: Option<String>,
    last: Option<Applied>,
}

/// What the run came across, so that it cannot pass by meeting nothing.
#[derive(Debug, Default)]
struct Tally {
    died_dragging: u32,
    died_saving: u32,
    saved: u32,
    failed_saves: u32,
    overwritten: u32,
}

impl Editor {
    fn join(server: &Arc<Mutex<Server>>, chance: &mut Rng) -> Self {
        let (peer, scene) = {
            let mut server = server.lock().unwrap();
            (server.join(true), server.scene().clone())
        };
        let link = BadLink {
            server: server.clone(),
            peer,
            chance: chance.fork(),
            now: 0,
            up: Lane::new(),
            down: Lane::new(),
        };
        let mut replica = Replica::new(scene, link);
        replica.send(Request::Editing(true));
        Self {
            replica,
            peer,
            has_source: chance.bool(),
            hand: None,
            last: None,
        }
    }

    /// Takes in a tick, and says whether it was handed a Save that it is too `frail` to finish.
    fn listen(&mut self, frail: bool, tally: &mut Tally) -> bool {
        let replica = &mut self.replica;
        replica.update(TICK);
        if replica.editing() {
            replica.declare_source(self.has_source);
        }
        let applied = replica.take_answers().into_iter().flat_map(|it| it.result);
        self.last = applied
            .rev()
            .find(|it| !it.edits.is_empty())
            .or(self.last.take());
        for event in replica.take_room_events() {
            match event {
                RoomEvent::SaveEnded(Ok(_)) => tally.saved += 1,
                RoomEvent::SaveEnded(Err(_)) => tally.failed_saves += 1,
                _ => tally.overwritten += 1,
            }
        }
        for (serial, _) in replica.take_save_orders() {
            if frail {
                return true;
            }
            replica.send(Request::Saved(replica.scene().changes_to_save()));
            let outcome = Ok("saved".to_owned());
            replica.send(Request::Room(RoomRequest::Report { serial, outcome }));
        }
        false
    }

    fn act(&mut self, chance: &mut Rng) {
        let replica = &mut self.replica;
        let id = (self.hand.clone()).unwrap_or_else(|| format!("box{}", chance.usize(..BOXES)));
        let handle = replica.scene().handle(&id).unwrap();
        let pose = replica.scene().get(handle).map(|it| it.properties().pose);
        let place = Vec3::X * chance.i32(-50..50) as f32;
        match (chance.u32(0..120), pose, self.hand.is_some()) {
            (0..8, Some(pose), true) => {
                let edit = Edit::set(id.as_str(), Property::Position, pose.position);
                replica.send(Request::edit([edit]));
                self.let_go();
            }
            (8, _, true) | (_, None, true) => self.let_go(),
            (_, Some(mut pose), true) | (0..4, Some(mut pose), false) => {
                pose.position = place;
                replica.preview(handle, pose);
                self.hand = Some(id);
            }
            (0..20, None, false) => {
                replica.send(Request::edit(replica.scene().restoring(handle)));
            }
            (4..7, ..) => {
                let name = format!("n{}", place.x);
                replica.send(Request::edit([Edit::set(
                    id.as_str(),
                    Property::Name,
                    &*name,
                )]));
            }
            (7, ..) => {
                let object = id.as_str().into();
                replica.send(Request::edit([Edit::Delete { object }]));
            }
            (8..10, ..) if let Some(last) = self.last.take() => {
                replica.send(Request::undo(&last));
            }
            (10, ..) => {
                replica.send(Request::Room(RoomRequest::Save(SaveOrder::Everything)));
            }
            _ => {}
        }
    }

    fn let_go(&mut self) {
        self.hand = None;
        self.replica.end_preview();
    }
}

fn storm(seed: u64, tally: &mut Tally) {
    let mut chance = Rng::with_seed(seed);
    let boxes = (0..BOXES).map(|index| brush(&format!("box{index}"), [0.0; 3], [1.0; 3]));
    let server = Arc::new(Mutex::new(Server::new(scene(boxes.collect()))));
    let mut editors: Vec<Editor> = (0..5).map(|_| Editor::join(&server, &mut chance)).collect();
    for _ in 0..900 {
        for editor in &mut editors {
            let dies_saving = editor.listen(chance.u32(0..4) == 0, tally);
            editor.act(&mut chance);
            let dies_dragging = editor.hand.is_some() && chance.u32(0..300) == 0;
            tally.died_saving += u32::from(dies_saving);
            tally.died_dragging += u32::from(dies_dragging);
            if dies_saving || dies_dragging {
                // Of some deaths the server never hears.
                if chance.u32(0..4) > 0 {
                    server.lock().unwrap().leave(editor.peer);
                }
                *editor = Editor::join(&server, &mut chance);
            }
        }
        server.lock().unwrap().advance(TICK);
    }
    editors.iter_mut().for_each(Editor::let_go);
    for _ in 0..((SAVE_SECONDS + LOCK_SECONDS) / TICK) as u32 {
        for editor in &mut editors {
            editor.listen(false, tally);
        }
        server.lock().unwrap().advance(TICK);
    }
    let server = server.lock().unwrap();
    assert_eq!(server.locked_count(), 0, "seed {seed}");
    for Editor { replica, .. } in &editors {
        let (scene, room) = (replica.scene(), replica.room());
        assert_eq!(records(scene), records(server.scene()), "seed {seed}");
        assert_eq!(pending(scene), pending(server.scene()), "seed {seed}");
        let is_uncovered = scene
            .objects()
            .all(|(_, it)| it.properties() == it.committed());
        assert!(is_uncovered && room.locked().count() == 0, "seed {seed}");
        assert!(!room.is_saving() && !replica.is_waiting(), "seed {seed}");
        assert!(room.members().eq(server.roster()), "seed {seed}");
    }
}

#[test]
fn every_replica_ends_equal_to_the_server_with_no_lock_held() {
    let mut tally = Tally::default();
    (0..12).for_each(|seed| storm(seed, &mut tally));
    let deaths = tally.died_dragging.min(tally.died_saving);
    let heard = tally.saved.min(tally.failed_saves).min(tally.overwritten);
    assert!(deaths >= 5 && heard >= 5, "{tally:?}");
}
