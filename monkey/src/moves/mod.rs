//! What the monkey does in a step, and how often.

mod keys;
mod view;
mod widgets;
mod window;
mod words;

use glam::Vec2;
use halcyon::{Chord, Event, Key, Modifiers, PointerButton, Role};

use crate::desk::{Desk, SIZE};
use crate::fault::Checked;

type Move = fn(&mut Desk) -> Checked;

const MOVES: &[(u32, &str, Move)] = &[
    (18, "click", widgets::click),
    (8, "menu", widgets::menu),
    (3, "add", widgets::add),
    (10, "field", widgets::fill),
    (7, "drag", widgets::drag),
    (4, "scroll", widgets::scroll),
    (7, "select", view::select),
    (8, "handle", view::drag_handle),
    (7, "tool", view::use_tool),
    (3, "camera", view::steer),
    (6, "shortcut", keys::shortcut),
    (2, "keys", keys::mash),
    (4, "palette", keys::palette),
    (4, "console", keys::console),
    (4, "undo", keys::undo),
    (4, "save", keys::save),
    (2, "build", keys::build),
    (1, "play", keys::play),
    (3, "touch", window::touch),
    (1, "resize", window::resize),
    (1, "desktop", window::desktop),
    (2, "wait", window::wait),
];

pub(crate) fn make(desk: &mut Desk, step: u64) -> Checked {
    let (name, make) = way_back(desk).unwrap_or_else(|| {
        let mut lot = desk.random.u32(..MOVES.iter().map(|it| it.0).sum::<u32>());
        let drawn = MOVES.iter().find(|(weight, ..)| {
            let rest = lot.checked_sub(*weight);
            rest.inspect(|&rest| lot = rest).is_none()
        });
        let &(_, name, make) = drawn.expect("the lot is below the sum of the weights");
        (name, make)
    });
    desk.trail.begin(step, name);
    make(desk)?;
    desk.hold(Modifiers::NONE);
    desk.frames(1)
}

/// Most often leaves a state in which little can be done.
fn way_back(desk: &mut Desk) -> Option<(&'static str, Move)> {
    let is_covered = desk.ui().widgets().any(|it| it.role == Role::Dialog);
    let lot = desk.random.u32(..12);
    Some(if is_covered || desk.game().is_paused() {
        match lot {
            0..5 => ("answer", widgets::click),
            5..7 => ("answer", widgets::fill),
            7..10 => ("dismiss", |desk| desk.press(Key::Escape)),
            _ => return None,
        }
    } else if desk.window.is_some() && lot < 3 {
        ("main window", window::leave)
    } else if (desk.host.size(), desk.host.scale()) != (SIZE, 1.0) && lot < 2 {
        ("restore", |desk| {
            desk.host.resize(SIZE, 1.0);
            Ok(())
        })
    } else if !desk.game().is_editing() && lot < 6 {
        ("edit", |desk| {
            desk.press(Key::F2)?;
            match desk.game().is_editing() {
                true => Ok(()),
                false => desk.press(Key::Escape),
            }
        })
    } else if desk.game().is_possessing() && lot < 4 {
        ("stop", |desk| desk.press(Key::F5))
    } else if !desk.game().view.is_shown() && lot < 1 {
        ("layout", |desk| keys::run_by_name(desk, "Reset Layout"))
    } else {
        return None;
    })
}

/// Now and then holds some modifiers, until the step ends.
fn modify(desk: &mut Desk, one_in: u32) {
    if desk.one_in(one_in) {
        let (ctrl, shift, alt) = (Modifiers::CTRL, Modifiers::SHIFT, Modifiers::ALT);
        let modifiers = desk.pick(&[ctrl, ctrl, shift, shift, alt, ctrl | shift, ctrl | alt]);
        desk.trail.add(format!("{modifiers:?}"));
        desk.hold(modifiers);
    }
}

/// An offset of up to `reach` each way, and more often a short one.
fn nudge(desk: &mut Desk, reach: f32) -> Vec2 {
    let way = Vec2::new(desk.random.f32(), desk.random.f32()) * 2.0 - 1.0;
    way * reach * desk.random.f32()
}

/// A drag, which something else interrupts now and then.
fn pull(desk: &mut Desk, button: PointerButton, from: Vec2, to: Vec2) -> Checked {
    (desk.trail).add(format!("{button:?} from {from:.0} to {to:.0}"));
    desk.point(from)?;
    desk.button(button, true)?;
    let legs = desk.random.u32(1..5);
    for leg in 1..=legs {
        desk.point(from.lerp(to, leg as f32 / legs as f32))?;
        if desk.one_in(14) {
            interrupt(desk)?;
        }
    }
    desk.button(button, false)
}

fn interrupt(desk: &mut Desk) -> Checked {
    match desk.random.u32(..10) {
        0 => desk.press(Key::Escape),
        1 => desk.press(Key::Delete),
        2 => desk.press(Chord::ctrl(Key::Z)),
        3 => desk.press(Chord::ctrl(Key::S)),
        4 => window::lose_focus(desk),
        5 => window::resize(desk),
        6 => {
            desk.trail.add("other button");
            desk.button(PointerButton::Secondary, true)?;
            desk.button(PointerButton::Secondary, false)
        }
        7 => {
            let event = [Event::PointerCancelled, Event::Wheel(Vec2::Y)];
            let event = event[desk.random.usize(..2)].clone();
            desk.trail.add(format!("{event:?}"));
            desk.send(event)
        }
        _ => keys::shortcut(desk),
    }
}
