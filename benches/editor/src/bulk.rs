//! Select All, a drag of everything and its undo, at three sizes.

use glam::Vec3;
use halcyon::{Event, PointerButton};
use measure::{OURS, Report, Samples};
use session::{Outcome, Session, ensure};

const ROUNDS: usize = 7;
const SIZES: [(usize, [&str; 3]); 3] = [
    (1000, ["select/1k", "move/1k", "undo/1k"]),
    (10_000, ["select/10k", "move/10k", "undo/10k"]),
    (100_000, ["select/100k", "move/100k", "undo/100k"]),
];

pub(crate) fn run(report: &mut Report) -> Outcome {
    for (objects, scenes) in SIZES {
        let mut session = Session::described(objects)?;
        let last = format!("box{}", objects - 1);
        let pivot = session.position(&last)?;
        let Vec3 { x, y, z } = pivot;
        session.run(&format!(
            "camera.look {x} {} {} {x} {y} {z}",
            y + 4.0,
            z + 9.0
        ))?;

        let mut samples: [Samples; 3] = Default::default();
        let mut messages = [0; 3];
        for _ in 0..ROUNDS {
            let acts: [&dyn Fn(&mut Session) -> Outcome; 3] = [
                &|session| session.run("editor.selectAll"),
                &|session| drag(session, pivot),
                &|session| session.run("editor.undo"),
            ];
            for (index, act) in acts.into_iter().enumerate() {
                let before = session.messages();
                samples[index].take(|| act(&mut session))?;
                messages[index] = messages[index].max(session.messages() - before);
                // Folders have no place, and so do not move.
                let moved = [0, objects / 100 * 99, 0][index];
                let pending = session.client.game().scene().pending_count();
                ensure(pending == moved, "one act did not reach every object")?;
            }
            session.run("editor.select")?;
        }
        for ((scene, samples), messages) in scenes.into_iter().zip(samples).zip(messages) {
            let seconds = samples.seconds(0.5);
            report.add(scene, OURS, "seconds", seconds);
            report.add(scene, OURS, "seconds each", seconds / objects as f64);
            report.add(scene, OURS, "messages", messages as f64);
        }
    }
    Ok(())
}

/// Pulls the X arrow in one step, lets go, and waits for the server's answer.
fn drag(session: &mut Session, pivot: Vec3) -> Outcome {
    let middle = session.client.game().view.project(pivot);
    let grip = middle.ok_or("the handles are behind the eye")? + glam::Vec2::X * 55.0;
    let end = grip + glam::Vec2::X * 60.0;
    session.button(grip, PointerButton::Primary, true);
    session.send(Event::PointerMoved(end));
    session.button(end, PointerButton::Primary, false);
    session.step();
    session.step();
    Ok(())
}
