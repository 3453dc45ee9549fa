//! What a frame asks of its host.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::Rect;

/// The requests of one frame. The picture is in the [`PaintList`](crate::PaintList).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// Whether the paint list differs from the last frame's.
    pub changed: bool,
    /// How soon the next frame is wanted. With `None`, not until something happens.
    pub next_frame: Option<Duration>,
    /// The pointer's picture.
    pub cursor: Cursor,
    /// How the pointer may move.
    pub pointer_mode: PointerMode,
    /// Text to put on the clipboard.
    pub copied: Option<String>,
    /// The application asks for the clipboard's text. Answer with [`Ui::give_paste`](crate::Ui::give_paste).
    pub wants_paste: bool,
    /// The caret in logical pixels, while a field takes text from an input method.
    pub ime: Option<Rect>,
    /// The window's new title, in the frame that changed it.
    pub title: Option<String>,
    /// The application asks to close.
    pub quit: bool,
}

/// The pointer's picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// The ordinary arrow.
    #[default]
    Arrow,
    /// A pointing hand.
    Hand,
    /// A text beam.
    Text,
    /// A crosshair.
    Crosshair,
    /// An open hand.
    Grab,
    /// A closed hand.
    Grabbing,
    /// Arrows in four directions.
    Move,
    /// A refusal.
    NotAllowed,
    /// Arrows left and right.
    ResizeHorizontal,
    /// Arrows up and down.
    ResizeVertical,
    /// Arrows to the top left and bottom right.
    ResizeFalling,
    /// Arrows to the bottom left and top right.
    ResizeRising,
}

/// How the pointer may move. A request lasts one frame, so nothing can forget to let go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointerMode {
    /// As usual.
    #[default]
    Free,
    /// It comes back in at the opposite edge of the window.
    Wrapped,
    /// It is hidden and still, and only raw motion arrives.
    Locked,
}

/// Asks for a frame from any thread. The default one wakes nothing.
#[derive(Clone, Default)]
pub struct Waker(Option<Arc<dyn Fn() + Send + Sync>>);

impl Waker {
    /// A waker that calls into a host's event loop.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(wake)))
    }

    /// Makes the host run a frame soon.
    pub fn wake(&self) {
        if let Some(wake) = &self.0 {
            wake();
        }
    }
}

impl fmt::Debug for Waker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Waker")
    }
}
