//! The Terrain tool raises a ridge on a terrain of 257² samples and on one of 4097², a metre apart in both.

use dh_world::Scene;
use glam::{Vec2, Vec3};
use halcyon::Gpu;
use measure::Report;
use session::{Outcome, Session};

use crate::gesture::{Gesture, compare};

/// Metres. The whole terrain is one hill, so that every tile holds heights.
const HILL: f32 = 10.0;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let gpu = Gpu::open()?;
    let mut sessions = [open(&gpu, 257)?, open(&gpu, 4097)?];
    let gesture = Gesture {
        grip: Vec3::new(-12.0, HILL, 0.0),
        step: Vec3::X * 3.0,
        gauge: heights,
    };
    let scenes = [
        ["stroke/257", "stroke/4097"],
        ["stroked/257", "stroked/4097"],
    ];
    compare(report, &gpu, &gesture, &mut sessions, scenes)
}

fn open(gpu: &Gpu, resolution: usize) -> Outcome<Session> {
    let size = resolution - 1;
    let record = format!(
        r#"{{"$type": "object", "id": "land", "components": [{{"$type": "dh.terrain", "size": {size}, "resolution": {resolution}, "materials": [{{"material": "paint0"}}]}}]}}"#
    );
    let mut session = Session::drawn_on(gpu, &record)?;
    session.run(&format!("terrain.raise land 0 0 {size} {HILL} 1"))?;
    // A designer's ground is in its file, and no part of what is unsaved.
    session.run("editor.save")?;
    session.wait_until(|scene| scene.pending_count() == 0)?;
    session.run("camera.look 0 35 45 0 10 0")?;
    session.run("editor.tool terrain Raise")?;
    Ok(session)
}

/// Their sum along the stroke.
fn heights(scene: &Scene) -> Option<f32> {
    let land = scene.get(scene.handle("land")?)?;
    let height = |x: i16| Some(land.ground_at(Vec2::X * f32::from(x))?.y);
    (-20..=20).map(height).sum()
}
