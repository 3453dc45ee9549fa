//! The gamepad as plain events, and as the state that one frame sees.

#[cfg(feature = "gamepad")]
mod devices;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec2;
use halcyon::Waker;

/// The share of a stick's or a trigger's travel that counts as rest, since worn ones drift.
const DEAD_ZONE: f32 = 0.15;

/// A control of a gamepad. An axis runs from -1 to 1, right and up; the others from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PadControl {
    /// The left stick, sideways.
    LeftX,
    /// The left stick, forward and back.
    LeftY,
    /// The right stick, sideways.
    RightX,
    /// The right stick, forward and back.
    RightY,
    /// The left trigger.
    LeftTrigger,
    /// The right trigger.
    RightTrigger,
    /// The button above the left trigger.
    LeftBumper,
    /// The button above the right trigger.
    RightBumper,
    /// The right stick, pressed in.
    RightStick,
    /// The left stick, pressed in.
    LeftStick,
    /// The lowest of the four face buttons.
    South,
    /// The face button on the right.
    East,
    /// The face button on the left.
    West,
    /// The button to the right of the middle.
    Start,
    /// The directional pad's upper button.
    Up,
    /// Its lower button.
    Down,
}

/// What a script calls each control.
pub(crate) const CONTROLS: [(&str, PadControl); 16] = [
    ("leftX", PadControl::LeftX),
    ("leftY", PadControl::LeftY),
    ("rightX", PadControl::RightX),
    ("rightY", PadControl::RightY),
    ("leftTrigger", PadControl::LeftTrigger),
    ("rightTrigger", PadControl::RightTrigger),
    ("leftBumper", PadControl::LeftBumper),
    ("rightBumper", PadControl::RightBumper),
    ("rightStick", PadControl::RightStick),
    ("leftStick", PadControl::LeftStick),
    ("south", PadControl::South),
    ("east", PadControl::East),
    ("west", PadControl::West),
    ("start", PadControl::Start),
    ("up", PadControl::Up),
    ("down", PadControl::Down),
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum PadEvent {
    Moved(PadControl, f32),
    /// Whatever it held is let go.
    Unplugged,
}

/// The gamepad in this frame. It is at rest behind a question or the pause menu, and without the focus.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pad {
    values: [f32; CONTROLS.len()],
    pressed: [bool; CONTROLS.len()],
}

impl Pad {
    /// The left stick, right and up, no longer than 1.
    pub fn left_stick(&self) -> Vec2 {
        self.stick(PadControl::LeftX, PadControl::LeftY)
    }

    /// The right stick, right and up, no longer than 1.
    pub fn right_stick(&self) -> Vec2 {
        self.stick(PadControl::RightX, PadControl::RightY)
    }

    /// How far a trigger or a button is held, from 0 to 1.
    pub fn amount(&self, control: PadControl) -> f32 {
        past_dead_zone(self.values[control as usize])
    }

    /// Whether a button went down since the last frame.
    pub fn pressed(&self, control: PadControl) -> bool {
        self.pressed[control as usize]
    }

    /// Whether a button is down, or was for a moment since the last frame.
    pub fn held(&self, control: PadControl) -> bool {
        self.pressed(control) || self.values[control as usize] >= 0.5
    }

    fn stick(&self, x: PadControl, y: PadControl) -> Vec2 {
        let raw = Vec2::new(self.values[x as usize], self.values[y as usize]);
        raw.normalize_or_zero() * past_dead_zone(raw.length())
    }

    /// All that a frame can tell of it.
    fn felt(&self) -> impl PartialEq + use<> {
        let amounts = CONTROLS.map(|(_, control)| self.amount(control));
        (self.left_stick(), self.right_stick(), amounts)
    }
}

fn past_dead_zone(travel: f32) -> f32 {
    ((travel - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

/// Where pad events go, from any thread.
#[derive(Clone, Default)]
pub(crate) struct PadInbox(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    pad: Pad,
    /// Set only while the pad is wanted, so that playing another game wakes nothing here.
    waker: Option<Waker>,
}

impl PadInbox {
    pub(crate) fn send(&self, event: PadEvent) {
        let mut shared = self.lock();
        let before = shared.pad.felt();
        match event {
            PadEvent::Moved(control, value) => {
                let value = value.clamp(-1.0, 1.0);
                let last = std::mem::replace(&mut shared.pad.values[control as usize], value);
                let went_down = last < 0.5 && value >= 0.5;
                shared.pad.pressed[control as usize] |= went_down && shared.waker.is_some();
            }
            PadEvent::Unplugged => shared.pad = Pad::default(),
        }
        if let Some(waker) = &shared.waker
            && shared.pad.felt() != before
        {
            waker.wake();
        }
    }

    /// The pad for this frame. With no waker it is not wanted, and reads as at rest.
    pub(crate) fn take(&self, waker: Option<Waker>) -> Pad {
        let mut shared = self.lock();
        let pad = waker.as_ref().map_or(Pad::default(), |_| shared.pad);
        shared.pad.pressed.fill(false);
        shared.waker = waker;
        pad
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
