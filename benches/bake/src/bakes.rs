//! Whole bakes of the large town: the time of each phase, and what many lamps cost.

use std::time::Instant;

use dh_baker::trace::Device;
use dh_baker::{Baked, Control, Request};
use dh_content::LightKind;
use dh_content::bake::{Lamp, Level};
use dh_world::Scene;
use glam::Vec3;
use measure::{OURS, Report};

use crate::{Outcome, levels, scene_name};

const SIDE: u32 = 2048;

/// One full page at the town's own 256 samples and 4 bounces.
pub(crate) fn whole(report: &mut Report, scene: &Scene) -> Outcome {
    let mut level = scene.level();
    let layout = levels::fill_one_page(&mut level, SIDE)?;
    let start = Instant::now();
    let baked = bake(&level, scene, Device::Gpu)?;
    report.add("bake", OURS, "seconds", start.elapsed().as_secs_f64());
    let sizes = layout.rects.iter().map(|rect| rect.size.map(f64::from));
    report.add("bake", OURS, "texels", sizes.map(|[u, v]| u * v).sum());
    for (phase, seconds) in baked.seconds {
        let name = scene_name("bake/", phase);
        report.add(name, OURS, "seconds", seconds.into());
    }
    Ok(())
}

/// The tracing phase under 500 lamps and under 10. The processor is given fewer texels and samples.
pub(crate) fn lamps(report: &mut Report, scene: &Scene, device: Device) -> Outcome {
    let mut level = scene.level();
    if device == Device::Cpu {
        (level.settings.texel_density, level.settings.samples) = (0.25, 8);
    } else {
        levels::fill_one_page(&mut level, SIDE)?;
    }
    let is_sun = |lamp: &Lamp| lamp.light.light == LightKind::Directional;
    let (suns, lamps): (Vec<_>, Vec<_>) = level.lamps.drain(..).partition(is_sun);
    for (subject, count) in [(OURS, 500), ("10-lamps", 10)] {
        let chosen = (0..count).map(|index| {
            let mut lamp = lamps[index * lamps.len() / count].clone();
            // Some are chosen twice. With no range, every point has a lamp to sample in both bakes.
            lamp.position -= Vec3::Y * (index % 2) as f32;
            lamp.light.range = levels::EVERYWHERE;
            lamp
        });
        level.lamps = chosen.chain(suns.iter().cloned()).collect();
        let phases = bake(&level, scene, device)?.seconds;
        let tracing = phases.iter().find(|(phase, _)| *phase == "tracing");
        let (_, seconds) = tracing.ok_or("the bake has no tracing phase")?;
        report.add("lamps", subject, "seconds", f64::from(*seconds));
    }
    Ok(())
}

fn bake(level: &Level, scene: &Scene, device: Device) -> Outcome<Baked> {
    let mut request = Request::default();
    request.device = device;
    Ok(dh_baker::bake(level, scene.assets(), &request, &Control::default())?)
}
