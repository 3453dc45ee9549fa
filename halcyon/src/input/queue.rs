//! Holds events until a frame can take them without losing one or confusing their order.

use std::collections::VecDeque;

use super::touch::Fingers;
use super::{Action, Event, Input, Key, Touch, TouchPhase};
use crate::Rect;
use crate::tree::Tree;

#[derive(Default)]
pub(crate) struct Queue {
    events: VecDeque<Event>,
    pub(crate) fingers: Fingers,
    /// Whether the press at the front has already waited for a field to commit.
    has_waited: bool,
    /// Whether the last frame took a button or a key.
    acted: bool,
}

/// What this frame's input is aimed at.
pub(crate) struct Setting<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) time: f64,
    /// The rectangle of the field that has the caret.
    pub(crate) field: Option<Rect>,
    /// Whether a menu or dialog keeps the keys.
    pub(crate) trapped: bool,
}

/// What a frame has taken so far.
#[derive(Default)]
struct Taken {
    drag: bool,
    button: bool,
    keys: bool,
    wheel: bool,
    /// A key after which the keyboard may belong to someone else.
    last_key: bool,
}

impl Queue {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty() && self.fingers.derived.is_empty()
    }

    pub(crate) fn rescale(&mut self, factor: f32) {
        self.events
            .iter_mut()
            .for_each(|event| event.rescale(factor));
    }

    pub(crate) fn push(&mut self, event: Event) {
        match event {
            Event::PointerMoved(vector)
            | Event::PointerWarped(vector)
            | Event::RawMotion(vector)
            | Event::Wheel(vector)
            | Event::Scroll(vector)
            | Event::Action {
                action: Action::Scroll(vector),
                ..
            }
            | Event::Touch(Touch {
                position: vector, ..
            }) if !vector.is_finite() => {}
            // Slow frames would otherwise go on repeating a key long after it came up.
            Event::Key { repeat: true, .. }
                if self
                    .events
                    .iter()
                    .filter(|&waiting| *waiting == event)
                    .count()
                    > 1 => {}
            _ => self.events.push_back(event),
        }
    }

    /// Moves events into `input`, up to the first that must wait for the next frame.
    ///
    /// Widgets see a frame's input all at once, so two things whose order matters cannot share one.
    /// A field with the caret reads its events in order, and can take a whole run of typing.
    ///
    /// A press outside that field waits a frame and this returns true,
    /// so that the field can commit before the press changes what it was editing.
    pub(crate) fn take(&mut self, input: &mut Input, setting: &Setting) -> bool {
        // That may have closed the menu or dialog, which only a frame without it can show.
        if std::mem::take(&mut self.acted) && setting.trapped {
            return false;
        }
        // A finger is only known to have rested once all that it did has been heard.
        if self.is_empty() {
            self.fingers.pass_time(input, setting.time);
        }
        let typing = setting.field.is_some();
        let mut taken = Taken::default();
        while let Some(event) = self.fingers.derived.front().or(self.events.front()) {
            if !taken.admits(event, input, typing) {
                break;
            }
            if matches!(event, Event::Button { pressed: true, .. })
                && !std::mem::take(&mut self.has_waited)
                && (setting.field.zip(input.pointer()))
                    .is_some_and(|(field, at)| !field.contains(at))
            {
                self.has_waited = true;
                return true;
            }
            self.acted = taken.button || taken.keys;
            if let Some(event) = self.fingers.derived.pop_front() {
                input.apply(event, typing);
            } else if let Some(event) = self.events.pop_front() {
                self.show_fingers(&event, input, setting);
                input.apply(event, typing);
            }
        }
        input.finger_rests = self.fingers.is_resting();
        false
    }

    fn show_fingers(&mut self, event: &Event, input: &mut Input, setting: &Setting) {
        match *event {
            Event::Touch(touch) => {
                input.touch_target = Some(self.fingers.options.target);
                self.fingers.touch(touch, input, setting.tree, setting.time);
            }
            Event::PointerMoved(_) => input.touch_target = None,
            Event::Button { .. } | Event::Wheel(_) | Event::Scroll(_) => self.fingers.fling = None,
            Event::WindowFocus(false) => self.fingers.forget(),
            _ => {}
        }
    }
}

impl Taken {
    fn admits(&mut self, event: &Event, input: &Input, typing: bool) -> bool {
        if input.action().is_some() {
            return false;
        }
        let waits;
        match *event {
            Event::Action { .. } => {
                waits = !input.events().is_empty();
                self.keys = true;
            }
            Event::PointerMoved(position) => {
                let moves = input.pointer() != Some(position);
                waits = (self.button || self.wheel) && moves;
                self.drag |= input.any_button_down() && moves;
            }
            Event::PointerWarped(_) | Event::PointerLeft => waits = self.button || self.wheel,
            Event::Button { pressed, .. } => {
                waits = self.keys
                    || if pressed {
                        self.button || self.wheel
                    } else {
                        self.drag
                    };
                self.button = true;
            }
            // A finger is aimed at what the last one left on screen.
            Event::Touch(touch) if touch.phase == TouchPhase::Started => {
                waits = self.button || self.keys || input.scrolled.is_some();
            }
            Event::Wheel(_) | Event::Scroll(_) => {
                waits = self.button || input.scrolled.is_some();
                self.wheel = true;
            }
            Event::WindowFocus(false) | Event::PointerCancelled => {
                waits = self.keys || self.button || self.drag;
                self.button = true;
            }
            Event::Modifiers(_) => waits = self.button || self.wheel || (self.keys && !typing),
            Event::Key { key, .. } if key.modifier().is_some() => {
                waits = self.button || self.wheel || (self.keys && !typing);
            }
            Event::Key {
                key, pressed: true, ..
            } => {
                let modifiers = input.modifiers();
                let command = modifiers.ctrl() || modifiers.alt() || key == Key::Tab;
                waits = self.button || self.last_key || (self.keys && (command || !typing));
                self.keys = true;
                self.last_key = command || matches!(key, Key::Enter | Key::Escape);
            }
            Event::Text(_) | Event::Paste(_) | Event::Ime(_) => {
                waits = self.button || self.last_key;
                self.keys = true;
            }
            _ => waits = false,
        }
        !waits
    }
}
