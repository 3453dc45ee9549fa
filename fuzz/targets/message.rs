//! Hands frames to both ends of a connection, with no socket. A guest's must leave the map alone.
#![no_main]

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use dh_content::{Barcode, Library, Pallet};
use dh_world::net::{Channel, Identity, Lane, Secret, Store, Visitor};
use dh_world::{Scene, Server};

static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| {
    let pallet = Pallet::from_bytes(dh_fuzz::pallet(dh_fuzz::assets())).unwrap();
    Arc::new(Library::new(vec![pallet]))
});
static IDENTITY: LazyLock<Arc<Identity>> = LazyLock::new(|| Arc::new(Identity::generate()));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((role, mut rest)) = input.split_first() else {
        return;
    };
    let (is_admin, invites) = (role % 2 == 1, IDENTITY.invites("localhost:1"));
    let invite = if is_admin {
        invites.admin
    } else {
        invites.guest
    };
    let scene = Scene::new(Barcode::new("demo", dh_fuzz::MAP), LIBRARY.clone()).unwrap();
    let (mut server, now) = (Server::new(scene), Duration::ZERO);
    let mut visitor = Visitor::new(IDENTITY.clone(), Store::default(), now);
    let mut session = Channel::calling(&invite.secret, &Secret::random(), Store::default());
    let greeting = session.transmit(Lane::Messages).unwrap();
    (visitor.receive(Lane::Messages, &greeting, &mut server, now)).unwrap();

    // A byte gives each frame's lane and length, so that a mutation seldom spoils the framing.
    let (mut is_seated, mut is_listening) = (true, true);
    while let Some((head, after)) = rest.split_first() {
        let lane = [Lane::Messages, Lane::Freight][usize::from(head >> 7)];
        let body;
        (body, rest) = after.split_at(usize::from(head & 127).min(after.len()));
        let frame = [&(body.len() as u32).to_le_bytes()[..], body].concat();
        if is_seated {
            is_seated = visitor.receive(lane, &frame, &mut server, now).is_ok();
            server.tick();
        }
        if is_listening {
            session.receive(lane, &frame);
            is_listening = session.next_update().is_ok();
        }
    }
    assert!(is_admin || server.scene().pending_count() == 0);
    server.scene().changes_to_save();
});
