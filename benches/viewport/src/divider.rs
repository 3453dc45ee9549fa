//! The render targets that are allocated while a divider resizes the game view.

use glam::Vec2;
use halcyon::{Event, Gpu, PointerButton};
use measure::{OURS, Report};

use crate::{Outcome, ensure};
use session::Session;

const FRAMES: u32 = 40;
/// How far the divider goes to each side, in the interface's pixels: about 6% of the view.
const SWING: f32 = 60.0;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let mut session = Session::drawn(&Gpu::open()?, 1000)?;
    session.frame()?;
    let view = &session.client.game().view;
    let (rect, before) = (view.rect(), view.stats().targets_allocated);
    let grip = Vec2::new(rect.max.x + 1.0, rect.center().y);
    session.button(grip, PointerButton::Primary, true);
    let (mut narrowest, mut widest) = (f32::MAX, 0.0_f32);
    for frame in 1..=FRAMES {
        let offset = (frame as f32 / FRAMES as f32 * std::f32::consts::TAU).sin() * SWING;
        session
            .host
            .send(Event::PointerMoved(grip + Vec2::X * offset));
        session.frame()?;
        let width = session.client.game().view.size().x;
        (narrowest, widest) = (narrowest.min(width), widest.max(width));
    }
    ensure(
        before > 0 && widest - narrowest > 1.8 * SWING,
        "the view did not follow the divider",
    )?;
    let allocated = session.client.game().view.stats().targets_allocated - before;
    report.add("divider", OURS, "targets", allocated.into());
    Ok(())
}
