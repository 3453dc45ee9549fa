//! Incoherent rays on a GPU, checked against the processor's.

use dh_baker::Control;
use dh_baker::trace::{Device, Tracer};
use dh_baker::tree::{Binary, Rays};
use dh_geometry::Ray;
use dh_world::Scene;
use measure::{OURS, Report};
use rayon::prelude::*;

use crate::{Outcome, paths, rays, scene_name};

const RAYS: usize = 6 << 20;
const TURNS: usize = 5;

/// Whether the baker finds a GPU that is not a software one. If so, it is named on standard error.
pub(crate) fn is_present(scene: &Scene) -> Outcome<bool> {
    let tracer = open(scene)?;
    match tracer.is_gpu() {
        true => eprintln!("the GPU is {}", tracer.device_name()),
        false => eprintln!("there is no GPU: `gpu`, `bake` and `agree` measure nothing"),
    }
    Ok(tracer.is_gpu())
}

fn open(scene: &Scene) -> Outcome<Tracer> {
    let control = Control::default();
    Ok(Tracer::new(
        &scene.level(),
        scene.assets(),
        Device::Auto,
        &control,
    )?)
}

pub(crate) fn run(report: &mut Report, suffix: &str, scene: &Scene) -> Outcome {
    let (level, mut tracer) = (scene.level(), open(scene)?);
    let triangles = paths::triangles(&level, |_| true);
    let binary = Binary::build(&triangles, &Control::default())?;
    let tree = Rays::new(&binary, &triangles, |_| false);
    let rays = paths::bounces(&level, &triangles, &tree, RAYS);
    let rays: Vec<Ray> = (rays.into_iter())
        .map(|(origin, direction)| Ray { origin, direction })
        .collect();

    let (_, found) = tracer.time_rays(&rays)?;
    // The tracer's own cast, since both devices see through cutouts.
    let cast = rays
        .par_iter()
        .map(|ray| tracer.cast(ray.origin, ray.direction, f32::INFINITY));
    let expected: Vec<_> = cast.map(|hit| hit.map(|hit| hit.distance)).collect();
    rays::agree("the GPU", &expected, &found)?;

    let times = (0..TURNS).map(|_| Ok(tracer.time_rays(&rays)?.0));
    let mut times = times.collect::<Outcome<Vec<_>>>()?;
    times.sort();
    let seconds = times[TURNS / 2].as_secs_f64() / rays.len() as f64;
    let name = scene_name("gpu", suffix);
    report.add(name, OURS, "seconds", seconds);
    report.add(name, OURS, "rays/µs", (1e-6 / seconds).round());
    Ok(())
}
