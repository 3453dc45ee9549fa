//! The CPU time that each baker takes to bring one page to the same noise.

use cpu_time::ProcessTime;
use dh_baker::{Device, Control, Request};
use dh_content::bake::{Layout, Level, unpack_light};
use dh_content::{Assets, Color};
use dh_world::Scene;
use glam::Vec3;
use measure::{OURS, Report};

use crate::{Outcome, cycles, levels, scene_name};

pub(crate) const SEEDS: [u32; 2] = [1, 2];
/// The first that holds the level's charts is taken.
const SIDES: [u32; 2] = [512, 1024];
const PEER_SAMPLES: u32 = 64;

/// One bake of the page.
pub(crate) struct Picture {
    /// From the top row down.
    pub irradiance: Vec<Vec3>,
    /// CPU time on all threads.
    pub seconds: f64,
}

/// What two bakes that differ in their seeds show.
#[derive(Clone, Copy)]
struct Trial {
    samples: f64,
    seconds: f64,
    /// The root mean square of a texel's relative noise.
    error: f64,
    /// The mean of the texels' square roots, squared, so that rooms count beside sunlit roofs.
    light: f64,
}

pub(crate) fn run(report: &mut Report, suffix: &str, scene: &Scene) -> Outcome {
    let (name, mut level) = (scene_name("converge", suffix), scene.level());
    // The daylight of a map that states no sky is not exported.
    level.sky.color.get_or_insert(Color::WHITE);
    level.lamps.retain(|lamp| lamp.id.is_some());
    level.settings.bounces = 4;
    (level.settings.samples, level.settings.denoise) = (PEER_SAMPLES, false);
    for lamp in &mut level.lamps {
        // A lamp in Cycles has no range.
        lamp.light.range = levels::EVERYWHERE;
    }
    let layout = levels::fill_one_page(&mut level, SIDES[0])
        .or_else(|_| levels::fill_one_page(&mut level, SIDES[1]))?;
    let Some(theirs) = cycles::bake(scene, &level, &layout)? else {
        eprintln!("{name}: Blender is not installed, so there is no error to reach");
        return Ok(());
    };
    let texels = compared_texels(&layout, &theirs);
    let peer = Trial::of(PEER_SAMPLES, &theirs, &texels);

    let (mut samples, mut before) = (4, None);
    let ours = loop {
        level.settings.samples = samples;
        let bakes = SEEDS.iter().map(|seed| bake(&level, scene.assets(), *seed));
        let trial = Trial::of(samples, &bakes.collect::<Outcome<Vec<_>>>()?, &texels);
        if trial.error <= peer.error {
            break before.map_or(trial, |before| trial.back_to(peer.error, before));
        }
        if samples >= PEER_SAMPLES * 16 {
            return Err(format!("{name}: {samples} samples do not reach the peer's error").into());
        }
        (samples, before) = (samples * 2, Some(trial));
    };
    eprintln!(
        "{name}: {} texels on a page of {}² at an error of {:.3}",
        texels.len(),
        layout.side,
        peer.error
    );
    let light = (100.0 * ours.light / peer.light).round();
    report.add(name, OURS, "% of light", light);
    for (subject, trial) in [(OURS, ours), ("cycles", peer)] {
        report.add(name, subject, "seconds", trial.seconds);
        report.add(name, subject, "samples", trial.samples.round());
    }
    Ok(())
}

fn bake(level: &Level, assets: &Assets, seed: u32) -> Outcome<Picture> {
    let mut request = Request::default();
    (request.device, request.seed) = (Device::Cpu, seed);
    let start = ProcessTime::now();
    let baked = dh_baker::bake(level, assets, &request, &Control::default())?;
    let seconds = start.elapsed().as_secs_f64();
    let lightmap = baked.lightmap.ok_or("the bake made no lightmap")?;
    let texels = lightmap.pages[0][0].irradiance.iter();
    Ok(Picture {
        irradiance: texels.map(|texel| unpack_light(*texel)).collect(),
        seconds,
    })
}

/// Those inside their charts' borders that Cycles lights. It leaves out texels whose centres lie on
/// an edge, and those buried in a solid are black.
fn compared_texels(layout: &Layout, theirs: &[Picture]) -> Vec<usize> {
    let mut texels = Vec::new();
    for rect in &layout.rects {
        let inner = |axis: usize| rect.corner[axis] + 1..rect.corner[axis] + rect.size[axis] - 1;
        for row in inner(1) {
            let start = usize::from(row) * layout.side as usize;
            texels.extend(inner(0).map(|column| start + usize::from(column)));
        }
    }
    texels.retain(|texel| theirs.iter().all(|picture| picture.at(*texel) > 0.0));
    texels
}

impl Picture {
    fn at(&self, texel: usize) -> f64 {
        (self.irradiance[texel].dot(Vec3::new(0.2126, 0.7152, 0.0722))).into()
    }
}

impl Trial {
    fn of(samples: u32, pictures: &[Picture], texels: &[usize]) -> Self {
        let mean = |value: &dyn Fn(f64, f64) -> f64| {
            let at = |texel: &usize| value(pictures[0].at(*texel), pictures[1].at(*texel));
            texels.iter().map(at).sum::<f64>() / texels.len() as f64
        };
        // Keeps the darkest texels from deciding the result.
        let floor = 0.05 * mean(&f64::midpoint);
        Self {
            samples: samples.into(),
            seconds: pictures[0].seconds.min(pictures[1].seconds),
            error: (mean(&|a, b| ((a - b) / (a.midpoint(b) + floor)).powi(2)) / 2.0).sqrt(),
            light: mean(&|a, b| a.midpoint(b).sqrt()).powi(2),
        }
    }

    /// The trial that would just reach an error between its own and a noisier one's, by a power law.
    fn back_to(self, error: f64, noisier: Self) -> Self {
        let share = (error / self.error).ln() / (noisier.error / self.error).ln();
        Self {
            samples: self.samples * (noisier.samples / self.samples).powf(share),
            seconds: self.seconds * (noisier.seconds / self.seconds).powf(share),
            error,
            light: self.light,
        }
    }
}
