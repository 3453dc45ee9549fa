//! The protocol and its limits, with no socket and on a clock of the test's own.

use std::sync::Arc;
use std::time::Duration;

use dh_content::Value;
use dh_world::net::{Channel, Identity, Lane, Parting, Secret, Store, Visitor, limits};
use dh_world::together::RoomRequest;
use dh_world::{Edit, PawnInput, PlayRequest, Request, Server, Ticket, Update};
use fastrand::Rng;
use glam::Vec3;

use crate::fixtures::{scene, yard};
use crate::network::heavy;

struct Pair {
    server: Server,
    visitor: Visitor,
    session: Channel<(Ticket, Request)>,
    now: Duration,
    heard: Vec<Update>,
}

impl Pair {
    fn calling(admin: bool) -> Self {
        let identity = Arc::new(Identity::generate());
        let invites = identity.invites("localhost:1");
        let invite = if admin { invites.admin } else { invites.guest };
        Self {
            server: Server::new(scene(yard())),
            visitor: Visitor::new(identity, Store::default(), Duration::ZERO),
            session: Channel::calling(&invite.secret, &Secret::random(), Store::default()),
            now: Duration::ZERO,
            heard: Vec::new(),
        }
    }

    fn seated(admin: bool) -> Self {
        let mut pair = Self::calling(admin);
        pair.exchange(&[Lane::Messages, Lane::Freight]).unwrap();
        assert!(matches!(pair.heard[0], Update::Arrived(_)));
        pair.heard.clear();
        pair
    }

    fn hand(&mut self, lane: Lane, bytes: &[u8]) -> Result<(), Parting> {
        (self.visitor).receive(lane, bytes, &mut self.server, self.now)
    }

    /// Carries these lanes until they are quiet, in pieces that cut across frames.
    fn exchange(&mut self, lanes: &[Lane]) -> Result<(), Parting> {
        let mut quiet = 0;
        for &lane in lanes.iter().cycle() {
            let up = self.session.transmit(lane).unwrap();
            up.chunks(997)
                .try_for_each(|bytes| self.hand(lane, bytes))?;
            self.visitor.collect(&mut self.server, self.now)?;
            let down = self.visitor.transmit(lane, self.now)?;
            for bytes in down.chunks(13) {
                self.session.receive(lane, bytes);
                (self.heard).extend(std::iter::from_fn(|| self.session.next_update().unwrap()));
            }
            quiet = if up.is_empty() && down.is_empty() {
                quiet + 1
            } else {
                0
            };
            if quiet > lanes.len() {
                break;
            }
        }
        Ok(())
    }

    fn ask(&mut self, request: Request) -> Result<(), Parting> {
        self.session.send((Ticket(1), request));
        self.exchange(&[Lane::Messages])
    }
}

#[track_caller]
fn assert_dropped(outcome: Result<(), Parting>, words: &str) {
    let reason = outcome.unwrap_err().reason;
    assert!(reason.contains(words), "{reason}");
}

fn follow(x: f32) -> Request {
    Request::Follow {
        feet: Vec3::X * x,
        yaw: 0.0,
        pitch: 0.0,
    }
}

#[test]
fn another_protocol_version_is_refused_in_words() {
    let mut pair = Pair::calling(true);
    let mut greeting = pair.session.transmit(Lane::Messages).unwrap();
    greeting[8] = 200;
    assert_dropped(
        pair.hand(Lane::Messages, &greeting),
        "this program version 200",
    );
}

#[test]
fn a_message_past_the_limit_is_refused_by_its_length_alone() {
    for (mut pair, limit) in [
        (Pair::calling(true), limits::GREETING_BYTES),
        (Pair::seated(false), limits::GUEST_MESSAGE_BYTES),
        (Pair::seated(true), limits::MESSAGE_BYTES),
    ] {
        let length = (limit as u32 + 1).to_le_bytes();
        assert_dropped(pair.hand(Lane::Messages, &length), "past the limit");
    }
}

#[test]
fn a_message_that_is_nested_too_deep_is_refused() {
    let value = (0..100).fold(Value::Bool(true), |inner, _| Value::List(vec![inner]));
    let edit = Edit::Setting {
        path: "lighting.sky.color".into(),
        value: Some(value),
    };
    assert_dropped(
        Pair::seated(true).ask(Request::edit([edit])),
        "nested too deep",
    );
}

#[test]
fn a_flood_is_dropped_and_a_fast_sender_is_not() {
    let mut pair = Pair::seated(false);
    for _ in 0..20_000 {
        pair.now += Duration::from_millis(1);
        pair.ask(follow(0.0)).unwrap();
    }
    assert_dropped(
        (0..20_000).try_for_each(|_| pair.ask(follow(0.0))),
        "messages a second",
    );
}

#[test]
fn a_silent_newcomer_and_one_who_stops_reading_are_dropped() {
    let mut pair = Pair::calling(true);
    let late = limits::GREETING * 2;
    assert_dropped(pair.visitor.collect(&mut pair.server, late), "no greeting");

    let mut pair = Pair::seated(true);
    pair.server.set_cheats(true);
    pair.visitor
        .collect(&mut pair.server, limits::STALL * 9)
        .unwrap();
    let outcome = pair.visitor.collect(&mut pair.server, limits::STALL * 11);
    assert_dropped(outcome, "stopped reading");
}

#[test]
fn a_body_overtakes_a_pallet_and_an_edit_waits_for_it() {
    let mut pair = Pair::seated(true);
    pair.ask(Request::Editing(true)).unwrap();
    pair.ask(Request::Revise(heavy(yard(), 200_000))).unwrap();
    pair.ask(Request::edit([Edit::Delete {
        object: "crate".into(),
    }]))
    .unwrap();
    pair.heard.clear();
    pair.ask(follow(5.0)).unwrap();
    assert!(
        pair.heard
            .iter()
            .any(|it| matches!(it, Update::Pawn { to, .. } if to.feet.x == 5.0))
    );
    assert_eq!(pair.server.scene().pending_count(), 0);
    pair.exchange(&[Lane::Messages, Lane::Freight]).unwrap();
    assert!(pair.server.scene().library().pallet("ballast").is_some());
    assert_eq!(pair.server.scene().pending_count(), 1);
}

#[test]
fn moves_do_not_pile_up_and_the_last_one_arrives() {
    let mut pair = Pair::seated(true);
    pair.session.send((Ticket(1), Request::Editing(true)));
    (0..=10_000).for_each(|x| pair.session.send((Ticket(2), follow(x as f32))));
    assert!(pair.session.backlog() < 300);
    pair.exchange(&[Lane::Messages]).unwrap();
    assert!(
        pair.heard
            .iter()
            .any(|it| matches!(it, Update::Pawn { to, .. } if to.feet.x == 1e4))
    );
}

#[test]
fn a_damaged_piece_is_refused() {
    let mut pair = Pair::seated(true);
    pair.ask(Request::Revise(heavy(yard(), 1000))).unwrap();
    let offer = pair.session.transmit(Lane::Freight).unwrap();
    pair.hand(Lane::Freight, &offer).unwrap();
    let want = pair.visitor.transmit(Lane::Freight, pair.now).unwrap();
    pair.session.receive(Lane::Freight, &want);
    assert!(pair.session.next_update().unwrap().is_none());
    let mut pieces = pair.session.transmit(Lane::Freight).unwrap();
    *pieces.last_mut().unwrap() ^= 1;
    assert_dropped(pair.hand(Lane::Freight, &pieces), "does not match its hash");
}

fn any_request(random: &mut Rng, server: &Server) -> Request {
    let (feet, yaw, pitch) = (Vec3::ONE, 10.0, 10.0);
    let input = PawnInput {
        walk: glam::Vec2::Y,
        ..PawnInput::default()
    };
    match random.u8(..14) {
        0 => Request::Editing(random.bool()),
        1 => Request::Input(input),
        2 => Request::Teleport(feet),
        3 => Request::Follow { feet, yaw, pitch },
        4 => Request::Play(PlayRequest::Start { feet, yaw, pitch }),
        5 => Request::Play(PlayRequest::Inputs {
            newest: random.u64(..),
            inputs: vec![input; 3],
        }),
        6 => Request::Room(RoomRequest::Drag {
            sequence: 1,
            poses: vec![("crate".into(), Default::default())],
        }),
        7 => Request::Saved(server.scene().changes_to_save()),
        _ => Request::edit([crate::random::edit(random, server.scene())]),
    }
}

/// Leaves a frame's length alone, so that the damage reaches the decoder.
fn mangle(random: &mut Rng, frame: &mut [u8]) {
    let body = &mut frame[4..];
    for _ in 0..random.u8(..3) {
        let place = random.usize(..body.len());
        let odd_number = random.choice([f32::NAN, f32::INFINITY, f32::MAX]).unwrap();
        match (random.u8(..3), body[place..].first_chunk_mut()) {
            (0, Some(four)) => *four = odd_number.to_le_bytes(),
            (1, _) => body[place] = random.u8(..),
            _ => body[place] ^= 1 << random.u8(..8),
        }
    }
}

#[test]
fn mangled_messages_are_refused_or_served_and_a_guests_change_nothing() {
    let (mut served, mut dropped) = (0, 0);
    for seed in 0..400 {
        let (mut random, is_admin) = (Rng::with_seed(seed), seed % 4 > 0);
        let mut pair = Pair::seated(is_admin);
        let outcome = (0..30).try_for_each(|_| {
            let request = any_request(&mut random, &pair.server);
            pair.session.send((Ticket(1), request));
            let mut frame = pair.session.transmit(Lane::Messages).unwrap();
            mangle(&mut random, &mut frame);
            pair.hand(Lane::Messages, &frame)?;
            pair.server.tick();
            served += 1;
            pair.exchange(&[Lane::Messages])
        });
        dropped += usize::from(outcome.is_err());
        let scene = pair.server.scene();
        assert!(is_admin || scene.pending_count() == 0, "seed {seed}");
        for (_, object) in scene.objects() {
            assert!(!object.world().is_nan(), "seed {seed}: {}", object.id());
        }
    }
    assert!(served > 400 && dropped > 100, "{served} and {dropped}");
}

#[test]
fn a_mangled_offer_of_pallets_is_refused_or_read() {
    let mut pair = Pair::calling(true);
    let greeting = pair.session.transmit(Lane::Messages).unwrap();
    pair.hand(Lane::Messages, &greeting).unwrap();
    pair.visitor.transmit(Lane::Messages, pair.now).unwrap();
    let offer = pair.visitor.transmit(Lane::Freight, pair.now).unwrap();
    let refused = (0..2000).filter(|&seed| {
        let mut bytes = offer.clone();
        mangle(&mut Rng::with_seed(seed), &mut bytes);
        let mut session = Channel::calling(&Secret::random(), &Secret::random(), Store::default());
        session.receive(Lane::Freight, &bytes);
        session.next_update().is_err()
    });
    // Most of an offer is hashes, and a wrong one only names a piece that is asked for.
    let refused = refused.count();
    assert!((1..2000).contains(&refused), "{refused}");
}
