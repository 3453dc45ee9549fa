//! Prediction and playback, over a link that delays, jitters and drops.

use std::sync::{Arc, Mutex};

use dh_content::Record;
use dh_world::{
    LocalLink, PawnInput, PlayRequest, PlayUpdate, Replica, Request, Server, TICK, Ticket, Update,
};
use glam::{Vec2, Vec3};

use crate::far_link::join_from_afar;
use crate::fixtures::*;
use crate::playing::{door, open_door};

fn ahead() -> Request {
    Request::Input(PawnInput {
        walk: Vec2::Y,
        ..PawnInput::default()
    })
}

/// A host, whose frames run the server, and a player far from it.
struct Room {
    host: Replica,
    far: Replica,
    messages: Arc<Mutex<usize>>,
}

fn server(mut records: Vec<Record>) -> Arc<Mutex<Server>> {
    records.extend([floor(), holding("start", [0.0; 3], "dh.spawnPoint")]);
    Arc::new(Mutex::new(Server::new(scene(records))))
}

impl Room {
    fn new(records: Vec<Record>, seed: u64) -> Self {
        let server = server(records);
        let (link, scene) = LocalLink::host(server.clone());
        let host = Replica::new(scene, link);
        let (far, messages) = join_from_afar(&server, seed);
        let mut room = Self {
            host,
            far,
            messages,
        };
        room.run(90);
        room
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.host.update(TICK);
            self.far.update(TICK);
        }
    }

    /// How far a place moves in each of some ticks.
    fn strides(&mut self, ticks: u32, place: impl Fn(&Self) -> Vec3) -> Vec<f32> {
        let stride = |_| {
            let before = place(self);
            self.run(1);
            place(self).distance(before)
        };
        (0..ticks).map(stride).collect()
    }
}

fn other_body(replica: &Replica) -> Vec3 {
    replica.scene().transients().next().unwrap().1.pivot()
}

#[track_caller]
fn assert_even(strides: &[f32], wanted: f32, share: f32) {
    let is_even = |stride: &f32| (stride - wanted).abs() <= wanted * share;
    assert!(strides.iter().all(is_even), "not {wanted}: {strides:?}");
}

#[test]
fn the_own_pawn_answers_at_once_moves_evenly_and_ends_where_the_server_has_it() {
    for seed in 0..4 {
        let mut room = Room::new(Vec::new(), seed);
        room.far.send(ahead());
        room.run(3);
        assert!(room.far.pawn().feet.z < -0.03, "seed {seed}");
        assert_eq!(other_body(&room.host).z, 0.0, "the server has not heard");
        room.run(10);
        let strides = room.strides(120, |room| room.far.pawn().feet);
        assert_even(&strides, 4.5 * TICK, 0.01);
        room.far.send(Request::Input(PawnInput::default()));
        room.run(90);
        assert_near(other_body(&room.host), room.far.pawn().feet.into(), 1e-4);

        let sent = *room.messages.lock().unwrap();
        room.run(60);
        assert_eq!(*room.messages.lock().unwrap(), sent, "rest is silent");
    }
}

#[test]
fn a_wrong_guess_is_smoothed_and_a_teleport_is_a_cut() {
    let mut room = Room::new(Vec::new(), 7);
    room.far.send(Request::Teleport(Vec3::X * 0.5));
    let strides = room.strides(90, |room| room.far.pawn().feet);
    assert!(strides.iter().all(|stride| *stride < 0.1), "{strides:?}");
    assert_near(room.far.pawn().feet, [0.5, 0.0, 0.0], 0.01);

    room.far.send(Request::Teleport(Vec3::X * 10.0));
    let strides = room.strides(90, |room| room.far.pawn().feet);
    assert!(strides.iter().any(|stride| *stride > 9.4), "{strides:?}");
}

#[test]
fn a_wall_that_the_player_has_yet_to_hear_of_stops_it_all_the_same() {
    let mut room = Room::new(vec![brush("wall", [0.0, 1.0, -15.0], [8.0, 2.0, 1.0])], 3);
    room.far.send(ahead());
    room.run(30);
    say(&mut room.host, "scene.transform wall 0 1 -3").unwrap();
    room.run(120);
    assert_near(room.far.pawn().feet, [0.0, 0.0, -2.19], 0.03);
}

#[test]
fn jitter_does_not_show_in_another_player_or_a_mover() {
    for seed in 0..4 {
        let mut room = Room::new(vec![door()], seed);
        room.host.send(ahead());
        room.host.send(open_door());
        room.run(40);
        let strides = room.strides(60, |room| other_body(&room.far));
        assert_even(&strides, 4.5 * TICK, 0.06);
        // A mover may ease, so it is the change of speed that is small.
        let strides = room.strides(40, |room| object(room.far.scene(), "door").pivot());
        for pair in strides.windows(2) {
            assert_even(&pair[1..], pair[0].max(1e-3), 0.1);
        }
        room.host.send(Request::Input(PawnInput::default()));
        room.run(180);
        assert_near(other_body(&room.far), room.host.pawn().feet.into(), 1e-5);
        let [near, far] = [&room.host, &room.far].map(|it| object(it.scene(), "door").played());
        assert_eq!(near, far);
        assert!(!room.far.others_are_moving());
    }
}

#[test]
fn a_flood_of_inputs_makes_nobody_faster() {
    let server = server(Vec::new());
    let mut server = server.lock().unwrap();
    let peer = server.join(false);
    let input = PawnInput {
        walk: Vec2::Y,
        ..PawnInput::default()
    };
    let (mut newest, mut feet) = (0, Vec3::ZERO);
    for _ in 0..120 {
        for _ in 0..10 {
            newest += 16;
            let inputs = vec![input; 16];
            let request = Request::Play(PlayRequest::Inputs { newest, inputs });
            server.handle(peer, Ticket(newest), request);
        }
        server.advance(TICK);
        while let Some(update) = server.next_update(peer) {
            if let Update::Play(PlayUpdate::Acknowledged { state, .. }) = update {
                feet = state.feet;
            }
        }
    }
    assert!((8.0..=9.0).contains(&-feet.z), "two seconds gave {feet}");
}
