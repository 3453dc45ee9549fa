//! Joins a room over QUIC on loopback, and fills it with editors who drag.

mod crowd;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use dh_compiler::Progress;
use dh_world::net::{ListenOptions, Listener, RemoteLink, Store};
use dh_world::{Replica, Scene, Server};
use measure::{OURS, Report};
use session::Outcome;

/// The records of each map, and its scenes for joining and for dragging.
const MAPS: [(usize, &str, &str); 2] = [
    (1_000, "join/1k", "drag/1k"),
    (100_000, "join/100k", "drag/100k"),
];
const JOINS: usize = 5;

fn main() -> Outcome {
    let mut report = Report::default();
    let outcome = MAPS.into_iter().try_for_each(|map| run(&mut report, map));
    report.print();
    outcome
}

fn run(
    report: &mut Report,
    (objects, joining, dragging): (usize, &'static str, &'static str),
) -> Outcome {
    let folder = tempfile::tempdir()?;
    let (workspace, source) = session::level(folder.path(), objects)?;
    let library = || -> Outcome<_> {
        let built = workspace.apart().load(&source, &Progress::new())?;
        Ok(Arc::new(built.library))
    };
    let server = Server::new(Scene::new(source.barcode.clone(), library()?)?);
    let listener = Listener::start(Arc::new(Mutex::new(server)), ListenOptions::default())?;

    let (mut alone, mut joined) = (f64::MAX, f64::MAX);
    for _ in 0..JOINS {
        alone = alone.min(seconds(|| {
            Ok(Replica::local(source.barcode.clone(), library()?)?)
        })?);
        joined = joined.min(seconds(|| join(&listener))?);
    }
    report.add(joining, "alone", "seconds", alone);
    report.add(joining, OURS, "seconds", joined);
    report.add(joining, OURS, "ratio", joined / alone);
    crowd::drag(report, dragging, &listener)
}

/// A newcomer who has none of the room's pallets.
fn join(listener: &Listener) -> Outcome<Replica> {
    let (link, scene) = RemoteLink::join(&listener.invites().admin, Store::default(), |_| true)?;
    Ok(Replica::new(scene, link))
}

/// Letting go of the session is not counted.
fn seconds(open: impl FnOnce() -> Outcome<Replica>) -> Outcome<f64> {
    let began = Instant::now();
    let _session = open()?;
    Ok(began.elapsed().as_secs_f64())
}
