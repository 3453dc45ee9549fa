//! The room's rules: names, roles, the holder, locks and notices.

use std::sync::{Arc, Mutex};

use dh_content::{Changes, Property};
use dh_geometry::Pose;
use dh_world::together::{
    LOCK_SECONDS, RoomEvent, RoomRequest, RoomUpdate, SAVE_SECONDS, SaveOrder,
};
use dh_world::{
    Edit, LocalLink, PeerId, Prepared, Refusal, Replica, Request, Server, TICK, Ticket, Update,
};
use glam::Vec3;

use crate::fixtures::*;

struct Studio(Arc<Mutex<Server>>);

impl Studio {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Server::new(scene(yard())))))
    }

    fn join(&self, name: &str, admin: bool) -> Replica {
        let (link, scene) = LocalLink::join(self.0.clone(), admin);
        let mut replica = Replica::new(scene, link);
        replica.set_name(name);
        replica.send(Request::Editing(true));
        replica.update(0.0);
        replica.take_answers();
        replica
    }

    fn holder(&self, name: &str) -> Replica {
        let mut replica = self.join(name, true);
        replica.declare_source(true);
        replica.update(0.0);
        replica.take_answers();
        replica
    }

    fn pass(&self, seconds: f32, awake: &mut [&mut Replica]) {
        for _ in 0..(seconds / TICK).ceil() as u32 {
            awake.iter_mut().for_each(|it| it.update(TICK));
            self.0.lock().unwrap().advance(TICK * 1.001);
        }
        awake.iter_mut().for_each(|it| it.update(0.0));
    }
}

fn peer(replica: &Replica) -> PeerId {
    replica.room().me().unwrap().peer
}

fn holder(replica: &mut Replica) -> Option<String> {
    replica.update(0.0);
    replica.room().holder().map(|it| it.name.to_string())
}

fn events(replica: &mut Replica) -> Vec<RoomEvent> {
    replica.update(0.0);
    replica.take_room_events()
}

fn save(replica: &mut Replica) -> Result<(), Refusal> {
    ask(
        replica,
        Request::Room(RoomRequest::Save(SaveOrder::Everything)),
    )
    .map(drop)
}

fn at(x: f32) -> Pose {
    Pose {
        position: Vec3::X * x,
        rotation: Vec3::ZERO,
        scale: Vec3::ONE,
    }
}

fn hold(replica: &mut Replica, x: f32) {
    replica.preview(replica.scene().handle("crate").unwrap(), at(x));
}

fn shown(replica: &Replica) -> Vec3 {
    object(replica.scene(), "crate").properties().pose.position
}

#[test]
fn names_are_plain_short_and_unlike_each_other() {
    let studio = Studio::new();
    let asked = [
        "wren",
        "Wren",
        " \u{1b}[2Jzoë:\n\u{202e} b ",
        "",
        &"x".repeat(999),
    ];
    let mut all = asked.map(|name| studio.join(name, false));
    all[0].update(0.0);
    let names: Vec<&str> = all[0].room().members().map(|it| &*it.name).collect();
    assert_eq!(
        names,
        ["wren", "Wren 2", "2Jzoë b", "Player 4", &"x".repeat(24)]
    );
}

#[test]
fn only_an_admin_manages_the_room_and_nobody_the_host() {
    let studio = Studio::new();
    let (link, scene) = LocalLink::host(studio.0.clone());
    let host = Replica::new(scene, link);
    let (mut admin, mut guest) = (studio.join("ada", true), studio.join("gil", false));
    let role = |peer, admin| Request::Room(RoomRequest::Role { peer, admin });
    let kick = |peer| Request::Room(RoomRequest::Kick(peer));
    let cheats = Request::Room(RoomRequest::Cheats(true));
    for request in [role(peer(&guest), true), kick(peer(&admin)), cheats] {
        assert_eq!(ask(&mut guest, request), Err(Refusal::NotAdmin));
    }
    assert_eq!(save(&mut guest), Err(Refusal::NoAuthority));
    assert!(ask(&mut admin, kick(peer(&host))).is_err());
    assert!(ask(&mut admin, role(peer(&host), false)).is_err());
    assert!(guest.room().outlives_session() && !host.room().outlives_session());

    ask(&mut admin, kick(peer(&guest))).unwrap();
    let reason = "ada removed you from the room".to_owned();
    assert_eq!(events(&mut guest), [RoomEvent::Kicked(reason.clone())]);
    assert_eq!(
        say(&mut guest, "scene.delete crate"),
        Err(Refusal::Kicked(reason))
    );
    assert!(!guest.is_waiting() && admin.room().members().count() == 2);
}

#[test]
fn the_first_editor_with_the_source_holds_it_until_it_leaves_or_the_map_changes() {
    let studio = Studio::new();
    let mut visitor = studio.join("vi", true);
    assert_eq!(save(&mut visitor), Err(Refusal::NoHolder));
    let (mut first, second, mut third) =
        (studio.holder("a"), studio.holder("b"), studio.holder("c"));
    assert_eq!(holder(&mut visitor).unwrap(), "a");
    assert!(ask(&mut visitor, Request::Saved(Changes::default())).is_err());
    ask(&mut first, Request::Editing(false)).unwrap();
    assert_eq!(holder(&mut visitor).unwrap(), "b");
    drop(second);
    assert_eq!(holder(&mut visitor).unwrap(), "c");

    let other = Prepared::map(barcode(), library(vec![floor()])).unwrap();
    ask(&mut visitor, Request::Switch(Arc::new(other))).unwrap();
    assert_eq!(holder(&mut third), None);
    third.declare_source(true);
    assert_eq!(holder(&mut third).unwrap(), "c");
}

#[test]
fn a_save_is_always_answered() {
    let studio = Studio::new();
    let (mut first, second) = (studio.holder("a"), studio.holder("b"));
    let mut asker = studio.join("vi", true);
    let failure = |asker: &mut Replica| match events(asker).as_slice() {
        [RoomEvent::SaveEnded(Err(why))] if !asker.room().is_saving() => why.clone(),
        other => panic!("{other:?}"),
    };
    let report = |holder: &mut Replica| {
        holder.update(0.0);
        let (serial, outcome) = (holder.take_save_orders()[0].0, Ok("saved".to_owned()));
        holder.send(Request::Room(RoomRequest::Report { serial, outcome }));
        holder.update(0.0);
    };
    save(&mut asker).unwrap();
    assert_eq!(save(&mut asker), Err(Refusal::Saving));
    assert!(asker.room().awaits_save());
    report(&mut first);
    assert_eq!(
        events(&mut asker),
        [RoomEvent::SaveEnded(Ok("saved".into()))]
    );

    save(&mut asker).unwrap();
    studio.pass(SAVE_SECONDS + 0.1, &mut []);
    assert!(failure(&mut asker).starts_with("a holds the source, and has not answered"));
    save(&mut asker).unwrap();
    report(&mut first);
    assert_eq!(
        events(&mut asker),
        [],
        "the late report is about the last Save"
    );
    drop(second);
    assert_eq!(
        failure(&mut asker),
        "b held the source, and left before the save ended"
    );
}

#[test]
fn a_drag_is_shown_live_and_locks_the_placement_alone() {
    let studio = Studio::new();
    let (mut wren, mut ada) = (studio.join("wren", true), studio.join("ada", true));
    let moved = say(&mut ada, "scene.transform crate 9 0 0").unwrap();
    for x in [1.0, 2.0] {
        hold(&mut wren, x);
        studio.pass(TICK, &mut [&mut wren, &mut ada]);
        assert_eq!(shown(&ada), Vec3::X * x);
    }
    studio.pass(2.0 * LOCK_SECONDS, &mut [&mut wren, &mut ada]);
    assert_eq!(shown(&studio.join("late", true)), Vec3::X * 2.0);
    let refusal = say(&mut ada, "scene.transform crate 5 0 0").unwrap_err();
    assert_eq!(refusal.to_string(), "wren is moving this object");
    assert_eq!(
        ask(&mut ada, Request::undo(&moved)).unwrap().skipped.len(),
        1
    );
    say(&mut ada, "scene.rename crate Kiste").unwrap();
    assert_eq!(object(ada.scene(), "crate").name(), "Kiste");

    studio.pass(LOCK_SECONDS + 0.1, &mut [&mut ada]);
    assert!(ada.room().mover_of("crate").is_none());
    assert_eq!(shown(&ada), Vec3::X * 9.0);
}

#[test]
fn a_lost_role_or_a_delete_ends_a_drag() {
    for deletes in [false, true] {
        let studio = Studio::new();
        let (mut wren, mut ada) = (studio.join("wren", true), studio.join("ada", true));
        hold(&mut wren, 7.0);
        studio.pass(TICK, &mut [&mut wren, &mut ada]);
        assert!(ada.room().mover_of("crate").is_some());
        match deletes {
            true => drop(say(&mut ada, "scene.delete crate").unwrap()),
            false => studio.0.lock().unwrap().set_admin(peer(&wren), false),
        }
        studio.pass(1.0, &mut [&mut wren, &mut ada]);
        assert_eq!(ada.room().locked().count(), 0);
    }
}

#[test]
fn a_ticks_poses_are_one_update_and_a_late_one_is_dropped() {
    let name = |index| format!("box{index}");
    let boxes = (0..32).map(|index| brush(&name(index), [0.0; 3], [1.0; 3]));
    let mut server = Server::new(scene(boxes.collect()));
    let peers: Vec<PeerId> = (0..32).map(|_| server.join(true)).collect();
    let drag = |server: &mut Server, index: usize, sequence| {
        let poses = vec![(name(index).as_str().into(), at(sequence as f32))];
        let request = Request::Room(RoomRequest::Drag { sequence, poses });
        server.handle(peers[index], Ticket(0), request);
    };
    let tick = |server: &mut Server| {
        server.advance(TICK * 1.001);
        std::iter::from_fn(|| server.next_update(peers[0])).collect::<Vec<_>>()
    };
    for (index, peer) in peers.iter().enumerate() {
        server.handle(*peer, Ticket(0), Request::Editing(true));
        drag(&mut server, index, 1);
    }
    tick(&mut server);
    for sequence in [2, 4] {
        (0..32).for_each(|index| drag(&mut server, index, sequence));
    }
    assert!(
        matches!(&tick(&mut server)[..], [Update::Room(RoomUpdate::Moved(all))] if all.len() == 32)
    );
    drag(&mut server, 1, 3);
    assert!(tick(&mut server).is_empty());
    let release = RoomRequest::Release { sequence: 6 };
    server.handle(peers[1], Ticket(0), Request::Room(release));
    drag(&mut server, 1, 5);
    assert_eq!(server.locked_count(), 31);
}

#[test]
fn nothing_is_streamed_when_alone() {
    let studio = Studio::new();
    let mut wren = studio.join("wren", true);
    hold(&mut wren, 7.0);
    studio.pass(0.5, &mut [&mut wren]);
    assert!(!wren.is_streaming() && studio.0.lock().unwrap().locked_count() == 0);
}

#[test]
fn the_loser_alone_hears_of_an_overwrite() {
    let studio = Studio::new();
    let [mut wren, mut ada, mut bo] = ["wren", "ada", "bo"].map(|name| studio.join(name, true));
    let moves = |x| ["crate", "lamp"].map(|id| Edit::set(id, Property::Position, Vec3::X * x));
    ask(&mut ada, Request::edit(moves(4.0))).unwrap();
    say(&mut wren, "scene.rename lamp Lantern").unwrap();
    assert_eq!(events(&mut ada), []);
    for x in [5.0, 6.0] {
        ask(&mut wren, Request::edit(moves(x))).unwrap();
    }
    let notice = RoomEvent::Overwritten("wren moved crate and 1 more".into());
    assert_eq!(events(&mut ada), [notice]);
    assert_eq!((events(&mut wren), events(&mut bo)), (vec![], vec![]));
}

#[test]
fn a_scrub_that_makes_and_deletes_records_folds_and_is_taken_back_whole() {
    let made = |id: &str| {
        let (record, follows) = (brush(id, [0.0; 3], [1.0; 3]), dh_content::Place::First);
        Request::edit(vec![dh_world::Edit::Insert { record, follows }])
    };
    let studio = Studio::new();
    let (mut ada, mut wren) = (studio.join("ada", true), studio.join("wren", true));
    let mut scrub = dh_world::Scrub::default();
    wren.set_scrubbing(true);
    for id in ["step", "step2", "step3"] {
        scrub.fold(&ask(&mut wren, made(id)).unwrap());
    }
    for line in [
        "scene.rename step one",
        "scene.rename step2 two",
        "scene.rename step2 three",
        "scene.delete step",
        "scene.rename crate gone",
        "scene.delete crate",
        "scene.rename step3 four",
    ] {
        scrub.fold(&say(&mut wren, line).unwrap());
    }
    let sum = scrub.sum(wren.scene());
    let subjects = sum.edits.iter().map(|edit| edit.object().unwrap().as_str());
    let wanted = ["step2", "step3", "step2", "crate", "crate", "step3"];
    assert_eq!(subjects.collect::<Vec<_>>(), wanted);

    studio.0.lock().unwrap().set_admin(peer(&wren), false);
    ada.update(0.0);
    assert_eq!(object(ada.scene(), "crate").name(), "crate");
    assert!(pending(ada.scene()).is_empty());
}

#[test]
fn a_scrub_that_cannot_be_finished_is_taken_back() {
    for (finishes, left) in [(false, "crate"), (true, "two")] {
        let studio = Studio::new();
        let (mut ada, mut wren) = (studio.join("ada", true), studio.join("wren", true));
        wren.set_scrubbing(true);
        say(&mut wren, "scene.rename crate one").unwrap();
        say(&mut wren, "scene.rename crate two").unwrap();
        if finishes {
            wren.set_scrubbing(false);
            wren.update(0.0);
        }
        studio.0.lock().unwrap().set_admin(peer(&wren), false);
        ada.update(0.0);
        assert_eq!(object(ada.scene(), "crate").name(), left);
    }
}
