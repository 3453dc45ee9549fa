//! What comes from the system: fingers, sizes, focus, dropped files and time.

use glam::{UVec2, Vec2};
use halcyon::{App, Event, Touch, TouchPhase};

use super::{nudge, view, widgets};
use crate::desk::Desk;
use crate::fault::Checked;
use crate::home;

const SIDES: [u32; 10] = [0, 1, 37, 240, 321, 577, 800, 999, 1280, 1601];
const SCALES: [f32; 8] = [1.0, 1.0, 0.5, 0.77, 1.25, 1.5, 2.0, 3.3];

/// A tap, a long press, a swipe or a pinch.
pub(super) fn touch(desk: &mut Desk) -> Checked {
    let widget = desk.random.bool();
    let widget = widget.then(|| widgets::aim(desk, widgets::takes_clicks));
    let first = widget.flatten().unwrap_or_else(|| view::spot(desk));
    let count = desk.pick(&[1, 1, 1, 2, 2, 3]);
    let apart = desk.pick(&[0.0, 150.0, 150.0]);
    let mut fingers: Vec<Vec2> = (0..count).map(|_| first + nudge(desk, apart)).collect();
    fingers[0] = first;
    desk.trail.add(format!("{count} at {first:.0}"));

    report(desk, &fingers, TouchPhase::Started)?;
    if desk.one_in(4) {
        desk.frame(1.0)?;
    }
    for _ in 0..desk.pick(&[0, 0, 2, 4]) {
        fingers.iter_mut().for_each(|it| *it += nudge(desk, 90.0));
        report(desk, &fingers, TouchPhase::Moved)?;
    }
    let is_taken = desk.one_in(6);
    let end = [TouchPhase::Ended, TouchPhase::Cancelled][usize::from(is_taken)];
    report(desk, &fingers, end)?;
    widgets::follow_menus(desk)
}

fn report(desk: &mut Desk, fingers: &[Vec2], phase: TouchPhase) -> Checked {
    (0..).zip(fingers).try_for_each(|(finger, &at)| {
        let position = at * desk.ui().zoom();
        desk.send(Event::Touch(Touch {
            finger,
            phase,
            position,
        }))
    })
}

pub(super) fn resize(desk: &mut Desk) -> Checked {
    let size = match desk.one_in(10) {
        true => UVec2::ZERO,
        false => UVec2::new(desk.pick(&SIDES), desk.pick(&SIDES)),
    };
    let scale = desk.pick(&SCALES);
    desk.trail.add(format!("{size} at {scale}"));
    match desk
        .window
        .and_then(|id| desk.host.ui_mut().system_window_mut(id))
    {
        Some(window) => window.resize(size.as_vec2(), scale),
        None => desk.host.resize(size, scale),
    }
    desk.frames(2)
}

pub(super) fn lose_focus(desk: &mut Desk) -> Checked {
    desk.trail.add("focus lost");
    desk.send(Event::WindowFocus(false))?;
    desk.send(Event::WindowFocus(true))
}

fn turn_to(desk: &mut Desk, window: Option<halcyon::Id>) -> Checked {
    desk.queue(Event::PointerLeft);
    desk.queue(Event::WindowFocus(false));
    desk.window = window;
    desk.send(Event::WindowFocus(true))
}

/// Goes back to the main window, and sometimes closes the other.
pub(super) fn leave(desk: &mut Desk) -> Checked {
    let closed = desk.window.filter(|_| desk.random.bool());
    if let Some(window) = closed.and_then(|id| desk.host.ui_mut().system_window_mut(id)) {
        desk.trail.add("close");
        window.request_close();
    }
    turn_to(desk, None)
}

pub(super) fn desktop(desk: &mut Desk) -> Checked {
    let others = desk.host.ui().system_windows();
    if let Some(window) = desk.random.choice(others).map(|window| window.id()) {
        desk.trail.add("other window");
        return turn_to(desk, Some(window));
    }
    match desk.random.u32(..4) {
        0 => lose_focus(desk),
        1 => {
            desk.trail.add("close box");
            desk.tally.quits += u64::from(desk.client.close_requested());
            Ok(())
        }
        _ => {
            let (path, bytes) = desk.pick(home::FILES);
            let file = desk.root.join(path.rsplit('/').next().unwrap_or(path));
            std::fs::write(&file, bytes)?;
            desk.trail.add(format!("drop {path}"));
            let place = widgets::aim(desk, |it| it.label.starts_with("Asset"));
            desk.point(place.unwrap_or_default())?;
            desk.send(Event::FileDropped(file))
        }
    }
}

/// Long enough for a tooltip, a fading toast or a recovery snapshot.
pub(super) fn wait(desk: &mut Desk) -> Checked {
    let point = widgets::aim(desk, |_| true);
    desk.point(point.unwrap_or_default())?;
    for _ in 0..3 {
        let seconds = desk.pick(&[0.0, 0.3, 1.0, 4.0]);
        desk.frame(seconds)?;
    }
    desk.idle()
}
