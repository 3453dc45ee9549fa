//! The Brush tool pulls a face up, among 200 brushes and among 20,000, with the camera looking over them all.

use dh_world::Scene;
use glam::Vec3;
use halcyon::Gpu;
use measure::Report;
use session::{Outcome, Session};

use crate::gesture::{Gesture, compare};

/// It stands at (4, 6), in the middle of the picture.
const HELD: &str = "brush11";

pub(crate) fn run(report: &mut Report) -> Outcome {
    let gpu = Gpu::open()?;
    let mut sessions = [open(&gpu, 200)?, open(&gpu, 20_000)?];
    let gesture = Gesture {
        grip: Vec3::new(4.0, 1.0, 6.0),
        step: Vec3::Y,
        gauge: top,
    };
    let scenes = [["push/200", "push/20k"], ["pushed/200", "pushed/20k"]];
    compare(report, &gpu, &gesture, &mut sessions, scenes)
}

fn open(gpu: &Gpu, brushes: usize) -> Outcome<Session> {
    let records: String = (0..brushes).map(brush).collect();
    let mut session = Session::drawn_on(gpu, &records)?;
    session.run(&format!("editor.select {HELD}"))?;
    session.run("editor.tool brush Face")?;
    Ok(session)
}

fn top(scene: &Scene) -> Option<f32> {
    Some(scene.get(scene.handle(HELD)?)?.bounds()?.max.y)
}

/// A cube with one corner cut off, in a square that grows from the origin. Its texture is in step
/// with the world's, as a drawn brush's is, so no two share a mesh.
fn brush(index: usize) -> String {
    let ring = index.isqrt();
    let along = index - ring * ring;
    let (x, z) = (2 * along.min(ring), 2 * (2 * ring - along).min(ring));
    let planes = [
        "1, 0, 0, 0.5",
        "-1, 0, 0, 0.5",
        "0, 1, 0, 0.5",
        "0, -1, 0, 0.5",
        "0, 0, 1, 0.5",
        "0, 0, -1, 0.5",
        "1, 0, -1, 0.75",
    ];
    let faces = planes
        .map(|plane| format!(r#"{{"plane": [{plane}]}}"#))
        .join(", ");
    let (place, paint) = (format!("[{x}, 0.5, {z}]"), index % 8);
    format!(
        r#"{{"$type": "brush", "id": "brush{index}", "position": {place}, "textureOffset": {place}, "material": "paint{paint}", "faces": [{faces}]}},
"#
    )
}
