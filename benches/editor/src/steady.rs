//! What a frame allocates when only the pointer moves, and whether the editor then rests.

use glam::Vec2;
use halcyon::Event;
use measure::{OURS, Report, Samples};
use session::{Outcome, Session};

const FRAMES: usize = 600;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let mut session = Session::described(10_000)?;
    for (scene, line) in [
        ("steady/box", "editor.select box32"),
        ("steady/lamp", "editor.select lamp0"),
        ("steady/all", "editor.selectAll"),
    ] {
        session.run(line)?;
        // The first passes grow the buffers that the last one uses.
        sweep(&mut session);
        sweep(&mut session);
        let samples = sweep(&mut session);
        report.add(scene, OURS, "seconds", samples.seconds(0.5));
        report.add(scene, OURS, "allocations", samples.allocations());

        session.send(Event::PointerLeft);
        for _ in 0..FRAMES {
            session.step();
        }
        let wanted = (0..FRAMES).filter(|_| session.step()).count();
        report.add(scene, OURS, "idle frames", wanted as f64);
    }
    Ok(())
}

/// The pointer crosses the Hierarchy, the world and the Inspector, back and forth.
fn sweep(session: &mut Session) -> Samples {
    let mut samples = Samples::default();
    for frame in 0..FRAMES {
        let across = (frame % 200).abs_diff(100) as f32 / 100.0;
        let down = frame as f32 / FRAMES as f32;
        let pointer = Vec2::new(20.0 + 1560.0 * across, 100.0 + 500.0 * down);
        samples.take(|| session.send(Event::PointerMoved(pointer)));
    }
    samples
}
