//! Turns presses and motion into clicks and drags, for the widget that captured the pointer.

use super::Input;
use crate::{Id, Sense, Vec2};

/// How far the pointer travels before a press is a drag, in logical pixels.
const DRAG_THRESHOLD: f32 = 4.0;
/// How far apart the two taps of a double tap may be.
const TAP_DISTANCE: f32 = 24.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;

/// One bit for each button, in each phase of a gesture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Phases {
    pub(crate) pressed: u8,
    pub(crate) held: u8,
    pub(crate) released: u8,
    pub(crate) clicked: u8,
    pub(crate) drag_started: u8,
    pub(crate) dragged: u8,
    pub(crate) drag_stopped: u8,
    pub(crate) cancelled: bool,
    pub(crate) click_count: u8,
}

/// The travel of a gesture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    pub(crate) origin: Vec2,
    pub(crate) delta: Vec2,
    pub(crate) total: Vec2,
    pub(super) pinch: Pinch,
}

/// What two fingers did in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pinch {
    pub(super) pan: Vec2,
    pub(super) spread: f32,
    /// The logarithm of the zoom, so that the default is none.
    pub(super) octaves: f32,
}

/// From the first press until every button is up, all of them belong to one widget.
#[derive(Default)]
pub(crate) struct Gesture {
    pub(crate) captor: Option<Id>,
    pub(crate) phases: Phases,
    pub(crate) travel: Travel,
    can_drag: bool,
    past_threshold: bool,
    last_press: Option<Press>,
}

struct Press {
    target: Option<Id>,
    buttons: u8,
    time: f64,
    count: u8,
}

impl Gesture {
    /// `target` is the widget under the pointer.
    pub(crate) fn update(&mut self, input: &Input, target: Option<(Id, Sense)>, time: f64) {
        let Phases {
            held,
            dragged,
            click_count,
            ..
        } = self.phases;
        self.phases = Phases {
            held,
            dragged,
            click_count,
            ..Phases::default()
        };
        self.travel.delta = Vec2::ZERO;
        if held == 0 {
            self.captor = None;
        } else {
            self.advance(input.pointer_delta());
        }
        if input.pressed != 0 {
            self.press(input, target, time);
        }
        let is_pinched = input.scrolled == self.captor;
        self.travel.pinch = if is_pinched {
            input.pinch
        } else {
            Pinch::default()
        };
        if input.interrupted {
            self.cancel();
        }

        let phases = &mut self.phases;
        phases.released = input.released & phases.held;
        phases.drag_stopped |= phases.released & phases.dragged;
        if target.map(|(id, _)| id) == self.captor {
            phases.clicked = phases.released & !phases.dragged;
        }
        phases.held &= !phases.released;
        phases.dragged &= !phases.released;
    }

    /// Ends the gesture without a click. The buttons count for nothing until they are pressed again.
    pub(crate) fn cancel(&mut self) {
        let phases = &mut self.phases;
        phases.cancelled |= std::mem::take(&mut phases.held) != 0;
        phases.drag_stopped |= std::mem::take(&mut phases.dragged);
        self.last_press = None;
    }

    fn advance(&mut self, delta: Vec2) {
        self.travel.total += delta;
        if self.past_threshold {
            self.travel.delta = delta;
        } else if self.travel.total.length() > DRAG_THRESHOLD {
            self.past_threshold = true;
            self.travel.delta = self.travel.total;
            self.last_press = None;
        }
        if self.past_threshold && self.can_drag {
            self.phases.drag_started = self.phases.held & !self.phases.dragged;
            self.phases.dragged = self.phases.held;
        }
    }

    fn press(&mut self, input: &Input, target: Option<(Id, Sense)>, time: f64) {
        if self.phases.held == 0 {
            let origin = input.pointer().unwrap_or_default();
            self.captor = target.map(|(id, _)| id);
            self.can_drag = target.is_some_and(|(_, sense)| sense.contains(Sense::DRAG));
            self.past_threshold = false;

            let reach = if input.is_touch() {
                TAP_DISTANCE
            } else {
                DRAG_THRESHOLD
            };
            let repeated = self.last_press.take().filter(|last| {
                (last.target, last.buttons) == (self.captor, input.pressed)
                    && time - last.time <= DOUBLE_CLICK_SECONDS
                    && origin.distance(self.travel.origin) <= reach
            });
            let count = repeated.map_or(1, |last| last.count.saturating_add(1));
            self.last_press = Some(Press {
                target: self.captor,
                buttons: input.pressed,
                time,
                count,
            });
            self.phases.click_count = count;
            self.travel = Travel {
                origin,
                ..Travel::default()
            };
        }
        self.phases.pressed = input.pressed;
        self.phases.held |= input.pressed;
    }
}
