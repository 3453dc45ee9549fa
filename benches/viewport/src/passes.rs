//! The device's time on each pass, in a level of 1,000,000 triangles and 256 lights.

use dh_content::{BoxShape, Color, Described, Light, LightKind, Record, RecordKind};
use dh_geometry::Camera;
use dh_render::{Renderer, View};
use glam::{UVec2, Vec3};
use halcyon::Gpu;
use measure::{OURS, Report, Samples};

use crate::rocks::{self, EXTENT, within_cube};
use crate::{Outcome, ensure};

const WARM_UP: usize = 30;
const FRAMES: usize = 120;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let gpu = Gpu::open()?;
    let adapter = gpu.info().name;
    if gpu.is_software() {
        eprintln!("passes: not measured, because {adapter} is a software adapter");
        return Ok(());
    }
    let scene = rocks::field(ground_and_lamps())?;
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let mut passes: Vec<(&str, Vec<f64>)> = Vec::new();
    let mut recording = Samples::default();
    let mut shadow_maps = 0;
    for frame in 0..WARM_UP + FRAMES {
        // Sideways at 15 m/s, looking over the whole field from beyond its edge.
        let eye = Vec3::new(EXTENT / 2.0 - 20.0 + frame as f32 * 0.25, 35.0, -30.0);
        let camera = Camera::looking(eye, eye + Vec3::new(0.0, -35.0, 70.0));
        let view = View::new(camera, UVec2::new(1920, 1080));
        if frame == WARM_UP {
            (passes, recording, shadow_maps) = Default::default();
        }
        recording.take(|| renderer.render(&scene, &view));
        shadow_maps += renderer.stats().shadow_maps_drawn;
        // This waits for the frame, so the times are its own.
        renderer.read_triangles_in_view()?;
        let times = renderer.timings();
        ensure(!times.is_empty(), "the device keeps no time")?;
        let times = times
            .iter()
            .map(|pass| (pass.name, pass.time.as_secs_f64()));
        let whole = times.clone().map(|(_, seconds)| seconds).sum();
        for (name, seconds) in times.chain([("whole", whole)]) {
            match passes.iter_mut().find(|(known, _)| *known == name) {
                Some((_, all)) => all.push(seconds),
                None => passes.push((name, vec![seconds])),
            }
        }
    }
    for (name, seconds) in passes {
        // A mean over all frames, since some passes run in only some of them.
        let mean = seconds.iter().sum::<f64>() / FRAMES as f64;
        report.add(format!("gpu/{name}").leak(), OURS, "seconds", mean);
    }
    report.add("recording", OURS, "seconds", recording.seconds(0.5));
    eprintln!(
        "passes: on {adapter}, with {} of {} triangles and {} lamps in view, and {:.1} shadow maps drawn in a frame",
        renderer.read_triangles_in_view()?,
        renderer.stats().triangles,
        renderer.stats().lamps,
        f64::from(shadow_maps) / FRAMES as f64,
    );
    Ok(())
}

/// A slab under the field, and sixteen rows of sixteen lamps over it. Every fourth is a spot.
fn ground_and_lamps() -> Vec<Record> {
    let mut random = fastrand::Rng::with_seed(3);
    let lamp = |index: u32| {
        let light = Light {
            light: [LightKind::Point, LightKind::Spot][usize::from(index.is_multiple_of(4))],
            color: Color::from_linear(within_cube(&mut random) * 0.7 + 0.3),
            intensity: 40.0,
            range: 20.0,
            ..Light::default()
        };
        let cell = Vec3::new((index % 16) as f32, 0.0, (index / 16) as f32) + 0.5;
        let mut record = Record::new(format!("lamp{index}").as_str(), RecordKind::Object);
        record.properties.components.push(light.to_component());
        record.properties.pose.position = (cell * EXTENT / 16.0).with_y(5.0);
        record.properties.pose.rotation.x = -90.0;
        record
    };
    let slab = BoxShape {
        size: Vec3::new(EXTENT, 1.0, EXTENT),
        material: None,
    };
    let mut ground = Record::new("ground", RecordKind::BoxBrush);
    ground.properties.components.push(slab.to_component());
    ground.properties.pose.position = Vec3::new(EXTENT, -1.0, EXTENT) / 2.0;
    (0..256).map(lamp).chain([ground]).collect()
}
