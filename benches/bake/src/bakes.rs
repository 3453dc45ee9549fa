//! Whole bakes: the time of each phase, the two devices' agreement, and what many lamps cost.

use std::time::Instant;

use dh_baker::{Device, Baked, Control, Request};
use dh_content::LightKind;
use dh_content::bake::{Lamp, Level, unpack_light};
use dh_world::Scene;
use glam::Vec3;
use measure::{OURS, Report};

use crate::{Outcome, levels, scene_name};

const SIDE: u32 = 2048;
const NO_LIGHTMAP: &str = "the bake made no lightmap";

/// One full page at 256 samples and 4 bounces, from the level in memory to the file's bytes.
pub(crate) fn whole(report: &mut Report, suffix: &str, scene: &Scene) -> Outcome {
    let (name, mut level) = (scene_name("bake", suffix), scene.level());
    (level.settings.samples, level.settings.bounces) = (256, 4);
    let layout = levels::fill_one_page(&mut level, SIDE)?;
    let start = Instant::now();
    let baked = bake(&level, scene, Device::Gpu)?;
    let encoding = Instant::now();
    std::hint::black_box(baked.lightmap.as_ref().ok_or(NO_LIGHTMAP)?.to_bytes());
    let encoding = ("encoding", encoding.elapsed().as_secs_f32());
    report.add(name, OURS, "seconds", start.elapsed().as_secs_f64());
    let sizes = layout.rects.iter().map(|rect| rect.size.map(f64::from));
    report.add(name, OURS, "texels", sizes.map(|[u, v]| u * v).sum());
    for (phase, seconds) in baked.seconds.into_iter().chain([encoding]) {
        let name = scene_name(name, &format!(":{phase}"));
        report.add(name, OURS, "seconds", seconds.into());
    }
    Ok(())
}

/// Bakes a small page on each device, and fails if their texels differ by over 1% on average.
pub(crate) fn agree(report: &mut Report, suffix: &str, scene: &Scene) -> Outcome {
    let mut level = scene.level();
    (level.settings.samples, level.settings.denoise) = (64, false);
    levels::fill_one_page(&mut level, SIDE / 2)?;
    let texels = |device| -> Outcome<Vec<Vec3>> {
        let lightmap = bake(&level, scene, device)?.lightmap.ok_or(NO_LIGHTMAP)?;
        let packed = lightmap.pages[0][0].irradiance.iter();
        Ok(packed.map(|texel| unpack_light(*texel)).collect())
    };
    let (mut light, mut difference) = (0.0, 0.0);
    for (gpu, cpu) in texels(Device::Gpu)?.into_iter().zip(texels(Device::Cpu)?) {
        light += f64::from(cpu.element_sum());
        difference += f64::from((gpu - cpu).abs().element_sum());
    }
    let (name, share) = (scene_name("agree", suffix), difference / light);
    if share.is_nan() || share > 0.01 {
        return Err(format!("{name}: the two devices differ by {share}").into());
    }
    report.add(name, OURS, "parts/million", (share * 1e6).round());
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
    Ok(dh_baker::bake(
        level,
        scene.assets(),
        &request,
        &Control::default(),
    )?)
}
