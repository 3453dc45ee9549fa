//! Scrolling, folding, revealing and re-filing in a Hierarchy of a thousand rows and of a million.

use glam::Vec2;
use halcyon::{Event, Key, PointerButton};
use measure::{OURS, Report, Samples};
use session::{Outcome, ROOM, Session, ensure};

const ROUNDS: usize = 20;
const SIZES: [usize; 2] = [1000, 1_000_000];
const OVER_THE_LIST: Vec2 = Vec2::new(120.0, 400.0);

type Act = fn(&mut Session, usize, &mut Samples) -> Outcome;

const ACTS: [(Act, [&str; 2]); 4] = [
    (scroll, ["rows/1k", "rows/1M"]),
    (reveal, ["reveal/1k", "reveal/1M"]),
    (fold, ["fold/1k", "fold/1M"]),
    (refile, ["refile/1k", "refile/1M"]),
];

pub(crate) fn run(report: &mut Report) -> Outcome {
    let mut sessions = [Session::described(SIZES[0])?, Session::described(SIZES[1])?];
    for (act, scenes) in ACTS {
        let mut samples: [Samples; 2] = Default::default();
        for round in 0..ROUNDS {
            for (index, session) in sessions.iter_mut().enumerate() {
                // A box far from the last round's, with rows to scroll through after it.
                let room = round * 7 % 8 * SIZES[index] / ROOM / 10;
                act(session, room * ROOM + 10 + round, &mut samples[index])?;
            }
        }
        for (scene, taken) in scenes.into_iter().zip(&samples) {
            let seconds = taken.seconds(0.5);
            report.add(scene, OURS, "seconds", seconds);
            report.add(scene, OURS, "ratio", seconds / samples[0].seconds(0.5));
        }
    }
    Ok(())
}

/// The middle of a box's row, if it is in sight.
fn row(session: &Session, index: usize) -> Option<Vec2> {
    let label = format!("box{index}");
    let mut rows = session.host.ui().widgets();
    let row =
        rows.find(|row| row.label == label && row.rect.max.x < 400.0 && row.rect.min.y > 40.0);
    row.map(|row| row.rect.center())
}

fn select(session: &mut Session, index: usize) -> Outcome<Vec2> {
    session.run(&format!("editor.select box{index}"))?;
    Ok(row(session, index).ok_or("the selected row is not in sight")?)
}

fn scroll(session: &mut Session, index: usize, samples: &mut Samples) -> Outcome {
    select(session, index)?;
    session.send(Event::PointerMoved(OVER_THE_LIST));
    for _ in 0..40 {
        samples.take(|| session.send(Event::Wheel(Vec2::NEG_Y)));
    }
    ensure(row(session, index).is_none(), "the list did not scroll")
}

fn reveal(session: &mut Session, index: usize, samples: &mut Samples) -> Outcome {
    samples.take(|| select(session, index)).map(drop)
}

/// From a box, Left goes to the heading over all the boxes, and then folds it.
fn fold(session: &mut Session, index: usize, samples: &mut Samples) -> Outcome {
    let at = select(session, index)?;
    session.button(at, PointerButton::Primary, true);
    session.button(at, PointerButton::Primary, false);
    press(session, Key::Left);
    for (key, shown) in [(Key::Left, false), (Key::Right, true)] {
        samples.take(|| press(session, key));
        ensure(
            row(session, 2).is_some() == shown,
            "the heading did not fold",
        )?;
    }
    Ok(())
}

fn refile(session: &mut Session, index: usize, samples: &mut Samples) -> Outcome {
    session.run("set client.editor.hierarchyGroups false")?;
    select(session, index)?;
    let line = format!("scene.put box{index} parent \"room9\"");
    samples.take(|| session.run(&line))
}

fn press(session: &mut Session, key: Key) {
    for pressed in [true, false] {
        let repeat = false;
        session.send(Event::Key {
            key,
            pressed,
            repeat,
        });
    }
}
