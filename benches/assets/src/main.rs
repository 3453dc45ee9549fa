//! Opens and scrolls the asset browser in a workspace of 500 files, and in one of 50,000.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use glam::Vec2;
use halcyon::Event;
use measure::{OURS, Report, Samples};
use session::{Outcome, Session, ensure};

#[global_allocator]
static ALLOCATOR: measure::Counting = measure::Counting;

const SIZES: [usize; 2] = [500, 50_000];
const ROUNDS: usize = 20;
const NOTCHES: usize = 16;
/// A TGA of one grey pixel.
const PICTURE: [u8; 21] = [
    0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 128, 128, 128,
];

/// A way to show the files: its tile size, its widget, and its scene for each size.
const VIEWS: [(u32, &str, [&str; 2]); 2] = [
    (16, "Asset list", ["list/500", "list/50k"]),
    (64, "Asset tiles", ["tiles/500", "tiles/50k"]),
];

fn main() -> Outcome {
    measure::settle_allocator();
    let mut report = Report::default();
    let outcome = run(&mut report);
    report.print();
    outcome
}

fn run(report: &mut Report) -> Outcome {
    let open = |files| Session::furnished(|pallet| furnish(pallet, files));
    let mut sessions = [open(SIZES[0])?, open(SIZES[1])?];
    for (session, scene) in sessions.iter_mut().zip(["open/500", "open/50k"]) {
        settle(session, "bench")?;
        let reads = session.client.run("assets.reads")?.ok_or("no count")?;
        report.add(scene, OURS, "folders", reads.parse()?);
    }
    for (size, view, scenes) in VIEWS {
        let mut samples: [Samples; 2] = Default::default();
        for session in &mut sessions {
            session.run(&format!("set client.editor.browserTileSize {size}"))?;
            session.run("assets.reveal textures/flat/picture0.tga")?;
            settle(session, "picture0")?;
        }
        for _ in 0..ROUNDS {
            for (session, samples) in sessions.iter_mut().zip(&mut samples) {
                scroll(session, view, samples)?;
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

/// Half of the files are in the folder that is scrolled, and the rest in folders of fifty.
fn furnish(pallet: &Path, files: usize) -> Outcome {
    for index in 0..files {
        let folder = match index < files / 2 {
            true => pallet.join("textures/flat"),
            false => pallet.join(format!("textures/sets/set{}", index / 50)),
        };
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("picture{index}.tga")), PICTURE)?;
    }
    Ok(())
}

/// Runs frames until a row is shown, and then for a second, in which other threads catch up.
fn settle(session: &mut Session, row: &str) -> Outcome {
    let (began, mut missed) = (Instant::now(), Instant::now());
    while missed.elapsed() < Duration::from_secs(1) {
        ensure(began.elapsed().as_secs() < 60, "a row was never listed")?;
        session.step();
        if middle(session, row).is_none() {
            missed = Instant::now();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

fn middle(session: &Session, label: &str) -> Option<Vec2> {
    let mut widgets = session.host.ui().widgets();
    Some(widgets.find(|it| it.label == label)?.rect.center())
}

/// Down from the top, and back.
fn scroll(session: &mut Session, view: &str, samples: &mut Samples) -> Outcome {
    let over = middle(session, view).ok_or("the listing is not shown")?;
    session.send(Event::PointerMoved(over));
    for (notch, ends_at_top) in [(Vec2::NEG_Y, false), (Vec2::Y, true)] {
        for _ in 0..NOTCHES {
            samples.take(|| session.send(Event::Wheel(notch)));
        }
        for _ in 0..30 {
            session.step();
        }
        let is_at_top = middle(session, "picture0").is_some();
        ensure(is_at_top == ends_at_top, "the listing did not scroll")?;
    }
    Ok(())
}
