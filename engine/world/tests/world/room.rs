//! The server, its gates and its replicas.

use std::sync::{Arc, Mutex};

use dh_content::{Changes, Property};
use dh_geometry::{Pose, Ray};
use dh_world::{Edit, LocalLink, PeerId, Refusal, Replica, Request, Server};
use glam::Vec3;

use crate::fixtures::*;

fn room() -> Arc<Mutex<Server>> {
    Arc::new(Mutex::new(Server::new(scene(yard()))))
}

fn join(server: &Arc<Mutex<Server>>, admin: bool) -> (Replica, PeerId) {
    let (link, scene) = LocalLink::join(server.clone(), admin);
    let peer = link.peer();
    (Replica::new(scene, link), peer)
}

#[test]
fn nothing_changes_until_the_server_has_answered() {
    let mut replica = replica(yard());
    let first = replica.send(Request::Editing(true));
    let second = replica.send(Request::edit([Edit::set("crate", Property::Name, "Kiste")]));
    assert!(replica.is_waiting() && !replica.editing());
    assert_eq!(replica.scene().pending_count(), 0);
    replica.update(0.0);
    assert!(!replica.is_waiting() && replica.editing());
    assert_eq!(pending(replica.scene()), ["crate"]);
    let answered: Vec<_> = replica
        .take_answers()
        .iter()
        .map(|each| each.ticket)
        .collect();
    assert_eq!(answered, [first, second]);
}

#[test]
fn a_guest_changes_nothing_and_enters_the_editor_only_with_cheats() {
    let server = room();
    let (mut guest, _) = join(&server, false);
    assert_eq!(
        ask(&mut guest, Request::Editing(true)),
        Err(Refusal::NoCheats)
    );
    assert!(!guest.editing());
    server.lock().unwrap().set_cheats(true);
    ask(&mut guest, Request::Editing(true)).unwrap();
    assert!(guest.editing() && guest.authority().may_edit().is_err());
    for request in [
        Request::edit([Edit::set("crate", Property::Name, "Mine")]),
        Request::Saved(Changes::default()),
        Request::Discard,
        Request::Revise(library(Vec::new())),
    ] {
        assert_eq!(ask(&mut guest, request), Err(Refusal::NoAuthority));
    }
    assert_eq!(records(server.lock().unwrap().scene()), yard());
}

#[test]
fn losing_authority_refuses_what_was_queued_and_ends_the_editing() {
    let server = room();
    let (mut admin, peer) = join(&server, true);
    ask(&mut admin, Request::Editing(true)).unwrap();
    admin.send(Request::edit([Edit::set("crate", Property::Name, "Late")]));
    server.lock().unwrap().set_admin(peer, false);
    admin.update(0.0);
    assert_eq!(admin.take_answers()[0].result, Err(Refusal::NoAuthority));
    assert!(!admin.editing());
}

#[test]
fn undo_leaves_a_colleagues_edit_alone_and_takes_back_the_rest() {
    let server = room();
    let [(mut first, _), (mut second, _)] = [true; 2].map(|admin| join(&server, admin));
    let moves = ["crate", "pillar", "lamp"].map(|id| Edit::set(id, Property::Position, Vec3::ONE));
    let moved = ask(&mut first, Request::edit(moves)).unwrap();
    say(&mut second, "scene.transform crate 4 4 4").unwrap();
    say(&mut second, "scene.delete lamp").unwrap();
    let undone = ask(&mut first, Request::undo(&moved)).unwrap();
    assert_eq!((undone.edits.len(), undone.skipped.len()), (1, 2));
    assert_eq!(object(first.scene(), "crate").pivot(), Vec3::splat(4.0));
    assert_eq!(pending(first.scene()), ["crate", "lamp"]);
}

#[test]
fn the_baseline_is_the_rooms() {
    let server = room();
    let (mut holder, _) = join(&server, true);
    say(&mut holder, "scene.transform crate 4 4 4").unwrap();
    let (mut late, _) = join(&server, false);
    assert_eq!(pending(late.scene()), ["crate"]);
    let changes = holder.scene().changes_to_save();
    ask(&mut holder, Request::Saved(changes)).unwrap();
    say(&mut holder, "scene.delete crate").unwrap();
    ask(&mut holder, Request::Discard).unwrap();
    late.update(0.0);
    assert_eq!(late.scene().pending_count(), 0);
    assert_eq!(object(late.scene(), "crate").pivot(), Vec3::splat(4.0));
}

#[test]
fn a_preview_is_seen_and_picked_but_is_never_pending() {
    let mut replica = replica(yard());
    let world = replica.scene().find("world").unwrap();
    let ray = Ray::new(Vec3::new(10.0, 50.0, 0.0), Vec3::NEG_Y);
    let height = |replica: &Replica| replica.scene().pick(&ray).unwrap().point.y.round();
    let lifted = Pose::at(Vec3::Y * 4.5);
    let edited = replica.scene().edit_version();
    replica.preview(world, lifted);
    assert_eq!(replica.scene().edit_version(), edited);
    assert_eq!(height(&replica), 5.0);
    assert_eq!(object(replica.scene(), "world").properties().pose, lifted);
    assert!(replica.scene().changes_to_save().is_empty());
    replica.end_preview();
    assert!(replica.scene().edit_version() > edited);
    assert!(height(&replica) <= 1.0);

    replica.preview(world, lifted);
    replica.send(Request::edit(Edit::pose(
        &"world".into(),
        Pose::IDENTITY,
        lifted,
    )));
    replica.end_preview();
    assert_eq!(
        height(&replica),
        5.0,
        "the old pose must not show for a frame"
    );
    replica.update(0.0);
    let moved = replica.take_answers().remove(0).result.unwrap();
    assert_eq!(height(&replica), 5.0);
    ask(&mut replica, Request::undo(&moved)).unwrap();
    assert!(height(&replica) <= 1.0);
}

#[test]
fn a_dragged_box_is_picked_where_it_is_in_every_frame_and_leaves_no_slack() {
    let mut replica = replica(yard());
    let handle = replica.scene().find("crate").unwrap();
    let before = replica.scene().bounds();
    let picked = |replica: &Replica, x: f32| {
        let ray = Ray::new(Vec3::new(x, 50.0, 0.0), Vec3::NEG_Y);
        replica.scene().pick(&ray).map(|hit| hit.object)
    };
    for step in 0..100 {
        let x = 100.0 + step as f32 * 0.07;
        replica.preview(handle, Pose::at(Vec3::X * x));
        assert_eq!(picked(&replica, x), Some(handle), "step {step}");
        assert_eq!(picked(&replica, x + 1.2), None, "step {step}");
    }
    replica.end_preview();
    assert_eq!(replica.scene().bounds(), before);
}
