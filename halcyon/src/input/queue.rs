//! Holds events until a frame can take them without losing one or confusing their order.

use std::collections::VecDeque;

use super::{Action, Event, Input, Key, PointerButton, Touch, TouchPhase};
use crate::Rect;

#[derive(Default)]
pub(crate) struct Queue {
    events: VecDeque<Event>,
    /// The finger that drives the pointer.
    finger: Option<u64>,
    /// Whether the press at the front has already waited for a field to commit.
    has_waited: bool,
    /// Whether the last frame took a button or a key.
    acted: bool,
}

/// What a frame has taken so far.
#[derive(Default)]
struct Taken {
    drag: bool,
    button: bool,
    keys: bool,
    /// A key after which the keyboard may belong to someone else.
    last_key: bool,
}

impl Queue {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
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
            Event::Touch(touch) => self.push_touch(touch),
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

    fn push_touch(&mut self, touch: Touch) {
        self.events.push_back(Event::Touch(touch));
        if touch.phase == TouchPhase::Started {
            self.finger.get_or_insert(touch.finger);
        }
        if self.finger != Some(touch.finger) {
            return;
        }
        let button = |pressed| Event::Button {
            button: PointerButton::Primary,
            pressed,
        };
        self.events.push_back(Event::PointerMoved(touch.position));
        match touch.phase {
            TouchPhase::Started => self.events.push_back(button(true)),
            TouchPhase::Moved => {}
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.events.extend([button(false), Event::PointerLeft]);
                self.finger = None;
            }
        }
    }

    /// Moves events into `input`, up to the first that must wait for the next frame.
    ///
    /// Widgets see a frame's input all at once, so two things whose order matters cannot share one.
    /// A field with the caret reads its events in order, and can take a whole run of typing.
    ///
    /// `field` is the rectangle of that field. A press outside it waits a frame and this returns
    /// true, so that the field can commit before the press changes what it was editing.
    pub(crate) fn take(&mut self, input: &mut Input, field: Option<Rect>, trapped: bool) -> bool {
        // That may have closed the menu or dialog, which only a frame without it can show.
        if std::mem::take(&mut self.acted) && trapped {
            return false;
        }
        let mut taken = Taken::default();
        while let Some(event) = self.events.pop_front() {
            if !taken.admits(&event, input, field.is_some()) {
                self.events.push_front(event);
                break;
            }
            if matches!(event, Event::Button { pressed: true, .. })
                && !std::mem::take(&mut self.has_waited)
                && field
                    .zip(input.pointer())
                    .is_some_and(|(field, at)| !field.contains(at))
            {
                self.events.push_front(event);
                self.has_waited = true;
                return true;
            }
            self.acted = taken.button || taken.keys;
            input.apply(event, field.is_some());
        }
        false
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
                waits = self.button && moves;
                self.drag |= input.any_button_down() && moves;
            }
            Event::PointerWarped(_) | Event::PointerLeft => waits = self.button,
            Event::Button { pressed, .. } => {
                waits = self.keys || if pressed { self.button } else { self.drag };
                self.button = true;
            }
            Event::WindowFocus(false) => {
                waits = self.keys || self.button || self.drag;
                self.button = true;
            }
            Event::Modifiers(_) => waits = self.button || (self.keys && !typing),
            Event::Key { key, .. } if key.modifier().is_some() => {
                waits = self.button || (self.keys && !typing);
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
