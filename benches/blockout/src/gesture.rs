//! Times the whole frames of one drag of a tool, in a small map and a large one by turns.

use dh_world::Scene;
use glam::Vec3;
use halcyon::{Event, Gpu, PointerButton};
use measure::{OURS, Report, Samples};
use session::{Outcome, Session, ensure};

const ROUNDS: usize = 30;
/// Drawing without a GPU takes long, though that time is not counted.
const SOFTWARE_ROUNDS: usize = 3;
/// In each drag, after those that are not timed.
const FRAMES: usize = 6;
const WARM_UP: usize = 2;

/// A drag with the tool that is open.
pub(crate) struct Gesture {
    /// The point of the world that is pressed.
    pub(crate) grip: Vec3,
    /// How far the pointer goes in each frame.
    pub(crate) step: Vec3,
    /// A number that every frame of the drag must raise.
    pub(crate) gauge: fn(&Scene) -> Option<f32>,
}

/// `scenes` names the drag's frames in each session, and then the frames that let go.
pub(crate) fn compare(
    report: &mut Report,
    gpu: &Gpu,
    gesture: &Gesture,
    sessions: &mut [Session; 2],
    scenes: [[&'static str; 2]; 2],
) -> Outcome {
    let (mut drags, mut releases): ([Samples; 2], [Samples; 2]) = Default::default();
    let rounds = if gpu.is_software() {
        SOFTWARE_ROUNDS
    } else {
        ROUNDS
    };
    for _ in 0..rounds {
        for (index, session) in sessions.iter_mut().enumerate() {
            gesture.play(session, &mut drags[index], &mut releases[index])?;
        }
    }
    for (names, pair) in scenes.into_iter().zip([drags, releases]) {
        for (scene, samples) in names.into_iter().zip(&pair) {
            let seconds = samples.seconds(0.5);
            report.add(scene, OURS, "seconds", seconds);
            report.add(scene, OURS, "ratio", seconds / pair[0].seconds(0.5));
            report.add(scene, OURS, "allocations", samples.allocations().round());
        }
    }
    Ok(())
}

impl Gesture {
    /// Drags, lets go and undoes it.
    fn play(&self, session: &mut Session, drags: &mut Samples, releases: &mut Samples) -> Outcome {
        let first = self.read(session)?;
        let mut last = first;
        self.point(session, 0)?;
        session.frame()?;
        session.send(button(true));
        for index in 0..WARM_UP + FRAMES {
            self.point(session, index + 1)?;
            if index < WARM_UP {
                session.frame()?;
            } else {
                drags.take(|| session.frame())?;
                ensure(
                    self.read(session)? > last,
                    "a frame of the drag changed nothing",
                )?;
            }
            last = self.read(session)?;
        }
        session.host.send(button(false));
        releases.take(|| session.frame())?;
        session.step();
        session.step();
        session.run("editor.undo")?;
        ensure(
            self.read(session)? == first,
            "one undo did not take the drag back",
        )
    }

    fn point(&self, session: &mut Session, steps: usize) -> Outcome {
        let place = self.grip + self.step * steps as f32;
        let pixel = session.client.game().view.project(place);
        session.host.send(Event::PointerMoved(
            pixel.ok_or("the drag is behind the eye")?,
        ));
        Ok(())
    }

    fn read(&self, session: &mut Session) -> Outcome<f32> {
        Ok((self.gauge)(session.client.game().scene()).ok_or("what is dragged is missing")?)
    }
}

fn button(pressed: bool) -> Event {
    let button = PointerButton::Primary;
    Event::Button { button, pressed }
}
