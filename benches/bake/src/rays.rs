//! Incoherent rays on one core, and the building of the tree, against Embree.

use std::time::Instant;

use cpu_time::ProcessTime;
use dh_baker::Control;
use dh_baker::tree::{Binary, Rays};
use dh_content::bake::Level;
use measure::{OURS, Report, Samples};

use crate::embree::{self, Embree, Quality};
use crate::paths::{self, Ray};
use crate::{Outcome, scene_name};

const TURNS: usize = 8;
const RAYS_PER_TURN: usize = 1 << 18;

pub(crate) fn run(report: &mut Report, suffix: &str, level: &Level) -> Outcome {
    let [scene, building] = ["rays", "tree"].map(|name| scene_name(name, suffix));
    let triangles = paths::triangles(level, |_| true);
    let ours = timed(report, building, OURS, || {
        let binary = Binary::build(&triangles, &Control::default())?;
        Ok(Rays::new(&binary, &triangles, |_| false))
    })?;
    report.add(building, OURS, "triangles", triangles.len() as f64);
    let mut peers = Vec::new();
    if let Some(library) = embree::library() {
        for (name, quality) in [("embree", Quality::High), ("embree/fast", Quality::Medium)] {
            let build = || Embree::new(library, &triangles, quality);
            peers.push((
                name,
                timed(report, building, name, build)?,
                Samples::default(),
            ));
        }
    } else {
        eprintln!("{scene}: Embree 3 is not installed, so there is no peer");
    }

    let rays = paths::bounces(level, &triangles, &ours, TURNS * RAYS_PER_TURN);
    if rays.len() < TURNS * RAYS_PER_TURN {
        return Err(format!("{scene}: nearly all of the level's surfaces face into solids").into());
    }
    let mut samples = Samples::default();
    for turn in rays.chunks(RAYS_PER_TURN) {
        let found: Vec<_> = samples.take(|| turn.iter().map(|ray| cast(&ours, ray)).collect());
        for (name, peer, samples) in &mut peers {
            let cast = |(origin, direction): &Ray| peer.nearest(*origin, *direction);
            let theirs: Vec<_> = samples.take(|| turn.iter().map(cast).collect());
            agree(name, &found, &theirs)?;
        }
    }
    let peers = peers.iter().map(|(name, _, samples)| (*name, samples));
    for (subject, samples) in [(OURS, &samples)].into_iter().chain(peers) {
        let seconds = samples.seconds(0.5) / RAYS_PER_TURN as f64;
        report.add(scene, subject, "seconds", seconds);
    }
    Ok(())
}

pub(crate) fn cast(tree: &Rays, (origin, direction): &Ray) -> Option<f32> {
    let hit = tree.nearest(*origin, *direction, f32::INFINITY, |_, _, _| true);
    hit.map(|hit| hit.distance)
}

/// Fails if more than one ray in 2,000 ends elsewhere for the other subject.
pub(crate) fn agree(other: &str, ours: &[Option<f32>], theirs: &[Option<f32>]) -> Outcome {
    let same = |pair: &(&Option<f32>, &Option<f32>)| match pair {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-3 * (1.0 + a),
        (a, b) => a == b,
    };
    let different = ours.len() - ours.iter().zip(theirs).filter(same).count();
    match different * 2000 <= ours.len() {
        true => Ok(()),
        false => Err(format!("{other} differs on {different} of {} rays", ours.len()).into()),
    }
}

/// Reports the CPU time of some work on all threads, and its time by the wall clock.
fn timed<T>(
    report: &mut Report,
    scene: &'static str,
    subject: &'static str,
    work: impl FnOnce() -> Outcome<T>,
) -> Outcome<T> {
    let (busy, wall) = (ProcessTime::now(), Instant::now());
    let result = work()?;
    report.add(scene, subject, "seconds", busy.elapsed().as_secs_f64());
    report.add(scene, subject, "seconds/wall", wall.elapsed().as_secs_f64());
    Ok(result)
}
