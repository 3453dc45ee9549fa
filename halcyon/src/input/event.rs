//! What a host tells the interface.

use glam::Vec2;

use super::{Key, Modifiers};
use crate::Id;

/// One thing that the user did. Positions are logical pixels from the window's top left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The pointer moved to a position.
    PointerMoved(Vec2),
    /// The host put the pointer here, as when it wraps. The jump is not travel.
    PointerWarped(Vec2),
    /// The pointer left the window.
    PointerLeft,
    /// The press in progress was taken away. Its buttons come up, and nothing is clicked.
    PointerCancelled,
    /// The mouse itself moved, whether or not the pointer could follow.
    RawMotion(Vec2),
    /// A button went down or up where the pointer is.
    Button {
        /// Which button.
        button: PointerButton,
        /// Down, or up.
        pressed: bool,
    },
    /// The wheel turned, in notches. Positive Y is away from the user, which scrolls up.
    Wheel(Vec2),
    /// A touchpad scrolled, in logical pixels, with the signs of `Wheel`.
    Scroll(Vec2),
    /// A key went down, repeated or came up.
    Key {
        /// Which key.
        key: Key,
        /// Down, or up.
        pressed: bool,
        /// The system's repeat of a held key.
        repeat: bool,
    },
    /// The held modifiers changed. They apply to the events that follow.
    Modifiers(Modifiers),
    /// Text was typed. It follows the key press that made it.
    Text(String),
    /// The user pasted this text.
    Paste(String),
    /// A file or a folder from the desktop was let go over the window. Several come one by one.
    /// Some systems report no motion during such a drag, so the pointer may be unknown.
    FileDropped(std::path::PathBuf),
    /// The input method composed something.
    Ime(Ime),
    /// A finger touched, moved or lifted. The interface makes the pointer follow.
    Touch(Touch),
    /// The window gained or lost the keyboard. Losing it releases everything held.
    WindowFocus(bool),
    /// A screen reader or a script acted on a widget, with neither pointer nor keys.
    Action {
        /// Which widget.
        widget: Id,
        /// What to do to it.
        action: Action,
    },
}

impl Event {
    /// Multiplies the position or distance that it carries.
    pub(crate) fn rescale(&mut self, factor: f32) {
        if let Self::PointerMoved(pixels)
        | Self::PointerWarped(pixels)
        | Self::Scroll(pixels)
        | Self::Touch(Touch {
            position: pixels, ..
        }) = self
        {
            *pixels *= factor;
        }
    }
}

/// Something done to a widget by its id. A widget that is disabled or gone ignores it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Clicks it, and gives it the keyboard if it takes it.
    Click,
    /// Gives it the keyboard.
    Focus,
    /// Takes the keyboard from it.
    Blur,
    /// Scrolls it by logical pixels, with the signs of [`Event::Wheel`].
    Scroll(Vec2),
    /// Sets the number that it offers through [`crate::Node::offer_number`].
    SetNumber(f64),
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PointerButton {
    /// Usually the left.
    Primary,
    /// Usually the right.
    Secondary,
    /// The wheel.
    Middle,
    /// The thumb button that goes back.
    Back,
    /// The thumb button that goes forward.
    Forward,
}

/// A step of an input method's composition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ime {
    /// The text being composed. Empty text ends the composition.
    Preedit {
        /// What to show at the caret.
        text: String,
        /// The bytes of `text` that the input method has selected.
        cursor: Option<(usize, usize)>,
    },
    /// The finished text.
    Commit(String),
}

/// One finger's report.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// The same from touching to lifting.
    pub finger: u64,
    /// What the finger did.
    pub phase: TouchPhase,
    /// Where it is.
    pub position: Vec2,
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchPhase {
    /// It touched.
    Started,
    /// It moved.
    Moved,
    /// It lifted.
    Ended,
    /// The system took the gesture away.
    Cancelled,
}
