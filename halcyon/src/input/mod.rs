//! Input: the events that a host sends, and what a frame makes of them.

mod aim;
mod event;
mod fling;
mod gesture;
mod key;
mod queue;
mod response;
mod state;
mod touch;

pub use event::{Action, Event, Ime, PointerButton, Touch, TouchPhase};
pub(crate) use gesture::Gesture;
pub use key::{Chord, ChordError, Key, Modifiers};
pub(crate) use queue::{Queue, Setting};
pub use response::Response;
pub use state::Input;
pub use touch::TouchOptions;
