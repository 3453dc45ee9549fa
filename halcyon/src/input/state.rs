//! The pointer and keyboard as one frame sees them.

use super::gesture::Pinch;
use super::{Action, Chord, Event, Ime, Key, Modifiers, PointerButton};
use crate::{Id, Vec2};

/// The pointer and keyboard in this frame, whichever widget they are aimed at.
#[derive(Debug, Default)]
pub struct Input {
    events: Vec<(Event, Modifiers)>,
    pointer: Option<Vec2>,
    travel: Vec2,
    raw_motion: Vec2,
    wheel: Vec2,
    scroll: Vec2,
    /// The widget that this frame's scrolling is for, if not the one under the pointer.
    pub(crate) scrolled: Option<Id>,
    pub(super) pinch: Pinch,
    /// The least target's side, while fingers drive the pointer.
    pub(super) touch_target: Option<f32>,
    pub(super) finger_rests: bool,
    action: Option<(Id, Action)>,
    modifiers: Modifiers,
    /// The modifiers as the host last gave them.
    reported: Modifiers,
    keys: u128,
    down: u8,
    pub(super) pressed: u8,
    pub(super) released: u8,
    /// Whether whatever was held has been taken away rather than let go.
    pub(super) interrupted: bool,
    locked: bool,
    composing: bool,
    in_background: bool,
}

impl PointerButton {
    #[inline]
    pub(crate) fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Input {
    /// This frame's events in order, each with the modifiers then held. Taken keys are gone from it.
    pub fn events(&self) -> &[(Event, Modifiers)] {
        &self.events
    }

    /// The files that were dropped from the desktop in this frame.
    pub fn dropped_files(&self) -> impl Iterator<Item = &std::path::Path> {
        self.events().iter().filter_map(|(event, _)| match event {
            Event::FileDropped(path) => Some(path.as_path()),
            _ => None,
        })
    }

    /// Where the pointer is, unless it is outside the window.
    #[inline]
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// How far the pointer travelled, not counting wraps. While it is locked, the raw motion.
    pub fn pointer_delta(&self) -> Vec2 {
        if self.locked {
            self.raw_motion
        } else {
            self.travel
        }
    }

    /// How far the mouse itself moved, in its own units.
    pub fn raw_motion(&self) -> Vec2 {
        self.raw_motion
    }

    /// Notches of the wheel. Positive Y is away from the user.
    pub fn wheel(&self) -> Vec2 {
        self.wheel + self.scroll / super::response::PIXELS_PER_NOTCH
    }

    /// The held modifiers.
    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// Whether a button is held.
    pub fn button_down(&self, button: PointerButton) -> bool {
        self.down & button.bit() != 0
    }

    /// Whether a button went down in this frame.
    pub fn button_pressed(&self, button: PointerButton) -> bool {
        self.pressed & button.bit() != 0
    }

    /// Whether a button came up in this frame.
    pub fn button_released(&self, button: PointerButton) -> bool {
        self.released & button.bit() != 0
    }

    /// Whether any button is held.
    pub fn any_button_down(&self) -> bool {
        self.down != 0
    }

    /// Whether any button went down in this frame.
    pub fn any_button_pressed(&self) -> bool {
        self.pressed != 0
    }

    /// Whether a key is held. One that a field saw stays unheld until it is pressed again.
    pub fn key_down(&self, key: Key) -> bool {
        self.keys & (1 << key as u32) != 0
    }

    /// Whether an input method is in the middle of composing.
    pub fn is_composing(&self) -> bool {
        self.composing
    }

    /// Whether the window has the keyboard.
    pub fn window_focused(&self) -> bool {
        !self.in_background
    }

    /// Whether a finger, rather than the mouse, last drove the pointer.
    pub fn is_touch(&self) -> bool {
        self.touch_target.is_some()
    }

    /// The side of the least square that a hit test of your own should answer to: 0 for a mouse.
    pub fn touch_target(&self) -> f32 {
        self.touch_target.unwrap_or(0.0)
    }

    /// Whether one finger is down, and has not yet become a drag, a scroll or a hold.
    pub(crate) fn finger_rests(&self) -> bool {
        self.finger_rests
    }

    /// What a screen reader or a script did in this frame.
    #[inline]
    pub(crate) fn action(&self) -> Option<(Id, Action)> {
        self.action
    }

    pub(crate) fn begin_frame(&mut self, locked: bool) {
        self.events.clear();
        self.travel = Vec2::ZERO;
        self.raw_motion = Vec2::ZERO;
        self.wheel = Vec2::ZERO;
        self.scroll = Vec2::ZERO;
        self.scrolled = None;
        self.pinch = Pinch::default();
        self.action = None;
        self.pressed = 0;
        self.released = 0;
        self.interrupted = false;
        self.locked = locked;
    }

    pub(crate) fn rescale(&mut self, factor: f32) {
        self.pointer = self.pointer.map(|pointer| pointer * factor);
    }

    pub(crate) fn take_wheel(&mut self) -> Vec2 {
        let notches = self.wheel();
        (self.wheel, self.scroll) = (Vec2::ZERO, Vec2::ZERO);
        notches
    }

    pub(crate) fn release_keys(&mut self) {
        self.keys = 0;
    }

    /// Adds a key press that was made in another window, and so holds nothing down here.
    pub(crate) fn relay(&mut self, press: Event, modifiers: Modifiers) {
        self.events.push((press, modifiers));
    }

    /// Removes the first press of `chord`, and says whether there was one.
    pub(crate) fn take_key(&mut self, chord: Chord) -> bool {
        let found = self.events.iter().position(|(event, modifiers)| {
            matches!(*event, Event::Key { key, pressed: true, repeat }
                if Chord { key, modifiers: *modifiers } == chord && (!repeat || repeats(chord)))
        });
        found.map(|position| self.events.remove(position)).is_some()
    }

    pub(super) fn apply(&mut self, event: Event, typing: bool) {
        // Not every host follows a modifier's key with the new state.
        if let Event::Key { key, pressed, .. } = event
            && let Some(modifier) = key.modifier()
        {
            // The host's word stands: of two Shift keys, one may still be down.
            self.modifiers = self.modifiers.with(modifier, pressed) | self.reported;
        }
        match event {
            Event::Action { widget, action } => {
                self.action = Some((widget, action));
                if let Action::Scroll(pixels) = action {
                    self.scroll_widget(widget, pixels);
                }
            }
            Event::PointerMoved(position) => {
                self.travel += position - self.pointer.unwrap_or(position);
                self.pointer = Some(position);
            }
            Event::PointerWarped(position) => self.pointer = Some(position),
            // A drag goes on outside the window.
            Event::PointerLeft if self.down == 0 => self.pointer = None,
            Event::RawMotion(motion) => self.raw_motion += motion,
            Event::Wheel(notches) => self.wheel += notches,
            Event::Scroll(pixels) => self.scroll += pixels,
            Event::Button {
                button,
                pressed: true,
            } => {
                self.pressed |= button.bit();
                self.down |= button.bit();
            }
            Event::Button { button, .. } => {
                self.released |= button.bit() & self.down;
                self.down &= !button.bit();
            }
            Event::Key {
                key, repeat: true, ..
            } if !typing && !self.key_down(key) => return,
            Event::Key {
                key, pressed: true, ..
            } => self.keys |= 1 << key as u32,
            Event::Key { key, .. } => self.keys &= !(1 << key as u32),
            Event::Modifiers(modifiers) => (self.modifiers, self.reported) = (modifiers, modifiers),
            Event::PointerCancelled => self.interrupt(),
            Event::Ime(Ime::Preedit { ref text, .. }) => self.composing = !text.is_empty(),
            Event::Ime(Ime::Commit(_)) => self.composing = false,
            Event::WindowFocus(true) => self.in_background = false,
            Event::WindowFocus(false) => {
                self.in_background = true;
                self.keys = 0;
                (self.modifiers, self.reported) = (Modifiers::NONE, Modifiers::NONE);
                self.interrupt();
            }
            _ => {}
        }
        self.events.push((event, self.modifiers));
    }

    pub(super) fn scroll_widget(&mut self, widget: Id, pixels: Vec2) {
        self.scrolled = Some(widget);
        self.scroll += pixels;
    }

    /// Adds a step of two fingers, which were and now are `spans` apart.
    pub(super) fn pinch_widget(&mut self, widget: Id, pan: Vec2, spans: [f32; 2]) {
        let [before, after] = spans.map(|span| span.max(1.0));
        self.scrolled = Some(widget);
        self.pinch.pan += pan;
        self.pinch.spread += after - before;
        self.pinch.octaves += (after / before).log2();
    }

    fn interrupt(&mut self) {
        self.released |= std::mem::take(&mut self.down);
        self.interrupted = true;
    }
}

/// Holding Ctrl+Z or an arrow should go on acting; holding a key that toggles something should not.
fn repeats(chord: Chord) -> bool {
    use Key::{Backspace, Down, Left, PageDown, PageUp, Right, Tab, Up};
    chord.modifiers.ctrl()
        || matches!(
            chord.key,
            Left | Right | Up | Down | PageUp | PageDown | Tab | Backspace
        )
}
