//! The processor's time on a whole frame of the editor, in a small level and in a large one.

use dh_content::Property;
use dh_world::Edit;
use glam::{Vec2, Vec3};
use halcyon::{Event, Gpu, Key, PointerButton};
use measure::{OURS, Report, Samples};

use crate::{Outcome, ensure};
use session::{ROOM, Session};

const DRAGGED: usize = 1000;
const ROUNDS: usize = 30;
/// Drawing the large level without a GPU takes long, though that time is not counted.
const SOFTWARE_ROUNDS: usize = 1;
/// In each turn, after those that are not timed.
const FRAMES: usize = 5;
const WARM_UP: usize = 1;
/// The box that the handles stand on, near the middle of the picture.
const HELD: &str = "box32";

pub(crate) fn run(report: &mut Report) -> Outcome {
    let gpu = Gpu::open()?;
    let mut small = Session::drawn(&gpu, 1000)?;
    let mut large = Session::drawn(&gpu, 100_000)?;
    let mut samples: [Samples; 4] = Default::default();
    let rounds = if gpu.is_software() {
        SOFTWARE_ROUNDS
    } else {
        ROUNDS
    };
    for _ in 0..rounds {
        fly(&mut small, &mut samples[0])?;
        fly(&mut large, &mut samples[1])?;
        drag(&mut large, &mut samples[2])?;
        switch(&mut large, &mut samples[3])?;
    }
    // Each with the scene that it is compared with.
    let scenes = [
        ("frame/1k", 0),
        ("frame/100k", 0),
        ("drag/100k", 1),
        ("switch/100k", 1),
    ];
    for ((scene, baseline), taken) in scenes.into_iter().zip(&samples) {
        let seconds = taken.seconds(0.5);
        report.add(scene, OURS, "seconds", seconds);
        report.add(
            scene,
            OURS,
            "ratio",
            seconds / samples[baseline].seconds(0.5),
        );
        report.add(scene, OURS, "allocations", taken.allocations().round());
    }
    Ok(())
}

/// Plays a turn: `input` comes before each frame, and `check` after it.
fn turn(
    session: &mut Session,
    samples: &mut Samples,
    mut input: impl FnMut(&mut Session, usize),
    mut check: impl FnMut(&mut Session) -> Outcome,
) -> Outcome {
    for index in 0..WARM_UP + FRAMES {
        input(session, index);
        if index < WARM_UP {
            session.frame()?;
        } else {
            samples.take(|| session.frame())?;
            check(session)?;
        }
    }
    Ok(())
}

/// The right button and W are held.
fn fly(session: &mut Session, samples: &mut Samples) -> Outcome {
    let hold = |session: &mut Session, pressed| {
        let middle = session.client.game().view.rect().center();
        session.button(middle, PointerButton::Secondary, pressed);
        session.send(Event::Key {
            key: Key::W,
            pressed,
            repeat: false,
        });
    };
    session.look_ahead()?;
    hold(session, true);
    let mut eye = session.client.game().view.camera.eye;
    let moved = |session: &mut Session| {
        let before = std::mem::replace(&mut eye, session.client.game().view.camera.eye);
        ensure(before != eye, "the camera stood still")
    };
    turn(session, samples, |_, _| {}, moved)?;
    hold(session, false);
    session.look_ahead()
}

/// The pointer pulls the X arrow of a selection of boxes, and Escape puts them back.
fn drag(session: &mut Session, samples: &mut Samples) -> Outcome {
    let boxes = (0..).filter(|index| index % ROOM > 1);
    let others = boxes
        .map(|index| format!("box{index}"))
        .filter(|id| id != HELD);
    let others: Vec<String> = others.take(DRAGGED - 1).collect();
    session.run(&format!("editor.select {} {HELD}", others.join(" ")))?;

    let pivot = session.position(HELD)?;
    let view = &session.client.game().view;
    let ends = view.project(pivot).zip(view.project(pivot + Vec3::X));
    let (middle, beside) = ends.ok_or("the handles are behind the eye")?;
    let along: Vec2 = (beside - middle).normalize();
    let grip = middle + along * 55.0;
    session.button(grip, PointerButton::Primary, true);
    let pull = |session: &mut Session, index: usize| {
        let pointer = grip + along * 8.0 * (index + 1) as f32;
        session.host.send(Event::PointerMoved(pointer));
    };
    let all_moved = |session: &mut Session| {
        let moved = session.client.game().view.stats().matrices_written;
        ensure(moved as usize == DRAGGED, "the drag did not move every box")
    };
    turn(session, samples, pull, all_moved)?;

    for pressed in [true, false] {
        session.send(Event::Key {
            key: Key::Escape,
            pressed,
            repeat: false,
        });
    }
    session.button(grip, PointerButton::Primary, false);
    ensure(
        session.position(HELD)? == pivot,
        "the boxes did not go back",
    )?;
    session.run("editor.select")
}

/// In each frame the server switches a box off, or on again.
fn switch(session: &mut Session, samples: &mut Samples) -> Outcome {
    let toggle = |session: &mut Session, index: usize| {
        let edit = Edit::set(HELD, Property::Enabled, index % 2 == 1);
        session.client.game().edit(vec![edit]);
    };
    let mut triangles = 0;
    let changed = |session: &mut Session| {
        let now = session.client.game().view.stats().triangles;
        ensure(
            std::mem::replace(&mut triangles, now) != now,
            "the box was not switched",
        )
    };
    turn(session, samples, toggle, changed)
}
