//! Rooms over real sockets on loopback.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use dh_content::{Asset, Barcode, Library, Material, PalletWriter};
use dh_world::net::{Connection, Invite, ListenOptions, Listener, RemoteLink, Secret, Store};
use dh_world::{Applied, Prepared, Refusal, Replica, Request, Scene, Server, line};

use crate::fixtures::{barcode, brush, library, pending, records, replica, scene, yard};

fn serve(scene: Scene, options: ListenOptions) -> (Arc<Mutex<Server>>, Listener) {
    let server = Arc::new(Mutex::new(Server::new(scene)));
    (server.clone(), Listener::start(server, options).unwrap())
}

fn join_with(invite: &Invite, store: Store) -> Result<Replica, String> {
    let (link, scene) = RemoteLink::join(invite, store, |_| true)?;
    Ok(Replica::new(scene, link))
}

fn join(invite: &Invite) -> Replica {
    join_with(invite, Store::default()).unwrap()
}

#[track_caller]
fn until(replica: &mut Replica, holds: impl Fn(&Replica) -> bool) {
    let began = Instant::now();
    while !holds(replica) {
        assert!(began.elapsed() < Duration::from_secs(30), "it never came");
        std::thread::sleep(Duration::from_millis(1));
        replica.update(0.001);
    }
}

#[track_caller]
fn ask(replica: &mut Replica, request: Request) -> Result<Applied, Refusal> {
    replica.send(request);
    until(replica, |it| !it.is_waiting());
    replica.take_answers().pop().unwrap().result
}

#[track_caller]
fn say(replica: &mut Replica, text: &str) -> Result<Applied, Refusal> {
    let edits = line::parse(text, replica.scene()).unwrap();
    ask(replica, Request::edit(edits))
}

fn connection(replica: &Replica) -> Connection {
    replica.remote().unwrap().connection()
}

fn received(replica: &Replica) -> u64 {
    replica.remote().unwrap().traffic().received()
}

/// A build with a second map, of about `bytes` that do not compress.
pub(crate) fn heavy(objects: Vec<dh_content::Record>, bytes: usize) -> Arc<Library> {
    let mut random = fastrand::Rng::with_seed(7);
    let name: String = (0..bytes).map(|_| random.alphanumeric()).collect();
    let mut writer = PalletWriter::new("ballast", Vec::new());
    let map = crate::fixtures::map(vec![brush(&name, [0.0; 3], [1.0; 3])]);
    writer.add("maps/heavy.dh-map", Asset::Map(map));
    let pallets = [library(objects).pallets(), &[writer.into_pallet()]].concat();
    Arc::new(Library::new(pallets))
}

#[test]
fn a_late_joiner_has_the_baseline_the_unsaved_edits_and_the_supplied_assets() {
    let (server, listener) = serve(scene(yard()), ListenOptions::default());
    let mut first = join(&listener.invites().admin);
    ask(&mut first, Request::Editing(true)).unwrap();
    first.declare_source(true);
    until(&mut first, |it| {
        it.room().holder().is_some() && !it.is_waiting()
    });
    for text in ["scene.delete pillar", "scene.transform crate 3 3 3"] {
        say(&mut first, text).unwrap();
    }
    let saved = first.scene().changes_to_save();
    ask(&mut first, Request::Saved(saved)).unwrap();
    let mut writer = PalletWriter::new("demo", Vec::new());
    writer.add("materials/new.dh-mat", Asset::from(Material::default()));
    ask(&mut first, Request::Supply([writer.into_pallet()].into())).unwrap();
    for text in [
        "scene.transform world/district/wall 0 1 0",
        "scene.reorder lamp \"\"",
        "material.bind wall demo:materials/new.dh-mat",
        "material.set demo:materials/new.dh-mat roughness 0.25",
    ] {
        say(&mut first, text).unwrap();
    }

    let late = join(&listener.invites().guest);
    let server = server.lock().unwrap().scene().clone();
    assert_eq!(records(late.scene()), records(&server));
    assert_eq!(pending(late.scene()), pending(&server));
    assert_eq!(late.scene().changes_to_save(), server.changes_to_save());
    assert!(!pending(late.scene()).contains(&"crate".to_owned()));
    let material = Barcode::new("demo", "materials/new.dh-mat");
    assert_eq!(
        late.scene().assets().material(&material).unwrap().roughness,
        0.25
    );
}

#[test]
fn a_wrong_secret_or_certificate_is_refused_in_words() {
    let (_, listener) = serve(scene(yard()), ListenOptions::default());
    let refusal = |invite: Invite| join_with(&invite, Store::default()).err().unwrap();
    let good: Invite = listener.invites().admin.to_string().parse().unwrap();
    let secret = Secret::random();
    let said = refusal(Invite {
        secret,
        ..good.clone()
    });
    assert!(said.contains("secret is wrong"), "{said}");
    let said = refusal(Invite {
        certificate: [1; 32],
        ..good.clone()
    });
    assert!(said.contains("certificate is not the one"), "{said}");
    assert!(join(&good).authority().admin);
    assert!(listener.address().ip().is_loopback());
    assert!(good.to_string()[..60].parse::<Invite>().is_err());
}

#[test]
fn a_guest_is_refused_and_uploads_nothing() {
    let (_, listener) = serve(scene(yard()), ListenOptions::default());
    let mut guest = join(&listener.invites().guest);
    assert_eq!(
        say(&mut guest, "scene.delete crate"),
        Err(Refusal::NoAuthority)
    );
    let build = Request::Revise(heavy(yard(), 300_000));
    assert_eq!(ask(&mut guest, build), Err(Refusal::NoAuthority));
    assert!(listener.traffic().received() < 10_000);
    assert_eq!(connection(&guest), Connection::Open);
}

#[test]
fn only_the_entries_that_a_machine_lacks_are_sent() {
    let start = Scene::new(barcode(), heavy(yard(), 2_000_000)).unwrap();
    let (_, listener) = serve(start, ListenOptions::default());
    let (invite, cache) = (&listener.invites().admin, tempfile::tempdir().unwrap());
    let cached = || join_with(invite, Store::in_folder(cache.path().into())).unwrap();
    let (mut builder, mut other) = (cached(), cached());
    assert!(received(&builder) > 1_000_000 && received(&other) < 10_000);

    let mut objects = yard();
    objects.push(brush("barrel", [0.0; 3], [1.0; 3]));
    let build = heavy(objects, 2_000_000);
    let prepared = Prepared::revision(builder.scene().roster(), build.clone()).unwrap();
    ask(&mut builder, Request::Swap(Arc::new(prepared))).unwrap();
    until(&mut other, |it| it.scene().find("barrel").is_ok());
    assert!(builder.scene().library().is_same_build(&build));
    assert!(listener.traffic().received() < 20_000 && received(&other) < 20_000);

    let elsewhere = Barcode::new("ballast", "maps/heavy.dh-map");
    let prepared = Prepared::map(elsewhere.clone(), build).unwrap();
    ask(&mut builder, Request::Switch(Arc::new(prepared))).unwrap();
    until(&mut other, |it| *it.scene().barcode() == elsewhere);

    for file in std::fs::read_dir(cache.path()).unwrap() {
        std::fs::write(file.unwrap().path(), "damaged").unwrap();
    }
    assert!(received(&cached()) > 1_000_000);
}

#[test]
fn a_dropped_editor_rejoins_and_keeps_its_handles() {
    let mut options = ListenOptions::default();
    let (server, listener) = serve(scene(yard()), options.clone());
    let mut editor = join(&listener.invites().admin);
    ask(&mut editor, Request::Editing(true)).unwrap();
    let handle = editor.scene().find("lamp").unwrap();
    options.address = listener.address();
    drop(listener);
    until(&mut editor, |it| {
        matches!(connection(it), Connection::Rejoining(_))
    });
    assert!(matches!(
        say(&mut editor, "scene.delete lamp"),
        Err(Refusal::Offline(_))
    ));

    let edits = line::parse("scene.delete crate", editor.scene()).unwrap();
    server.lock().unwrap().apply(edits).unwrap();
    let _listener = Listener::start(server.clone(), options).unwrap();
    until(&mut editor, |it| pending(it.scene()) == ["crate"]);
    say(&mut editor, "scene.rename lamp Lantern").unwrap();
    assert_eq!(editor.scene().name(handle), "Lantern");
    assert!(editor.editing() && server.lock().unwrap().roster().all(|it| it.editing));
}

#[test]
fn a_kicked_session_stays_out() {
    let (server, listener) = serve(scene(yard()), ListenOptions::default());
    let mut guest = join(&listener.invites().guest);
    let peer = server.lock().unwrap().roster().next().unwrap().peer;
    server.lock().unwrap().kick(peer, "goodbye");
    until(&mut guest, |it| {
        connection(it) == Connection::Ended("goodbye".into())
    });
    std::thread::sleep(Duration::from_millis(1200));
    assert_eq!(server.lock().unwrap().roster().count(), 0);
}

#[test]
fn a_host_that_runs_no_frames_still_serves_and_is_woken() {
    let mut host = replica(yard());
    host.listen(Some(ListenOptions::default())).unwrap();
    let woken = Arc::new(AtomicBool::new(false));
    let flag = woken.clone();
    host.wake_with(Arc::new(move || flag.store(true, Ordering::Relaxed)));
    let mut visitor = join(&host.listener().unwrap().invites().admin.clone());
    say(&mut visitor, "scene.delete crate").unwrap();
    ask(&mut visitor, Request::Teleport(glam::vec3(10.0, 3.0, 10.0))).unwrap();
    until(&mut visitor, |it| {
        it.pawn().feet.x > 9.0 && it.pawn().feet.y < 0.5
    });
    assert!(woken.load(Ordering::Relaxed));
    host.update(0.0);
    assert_eq!(pending(host.scene()), ["crate"]);
    host.listen(None).unwrap();
    until(&mut visitor, |it| {
        matches!(connection(it), Connection::Ended(_))
    });
}
