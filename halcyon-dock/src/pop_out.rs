//! Floating windows that have left the area for a window of the operating system.

use crate::drop::Destination;
use crate::geometry::{Point, Rect, Size};
use crate::layout::Layout;

/// Where a popped-out window stands on the desktop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The size of its inside, in logical pixels.
    pub size: Size,
    /// Its corner in the desktop's own pixels. Not every desktop tells.
    pub position: Option<Point>,
}

impl Placement {
    /// In whole pixels and within the limits of the spelling.
    pub(crate) fn stored(self) -> Self {
        let Point { x, y } = self.position.unwrap_or_default();
        let rect = Rect::new(x, y, self.size.width, self.size.height).snapped(1.0);
        Self {
            size: Size::new(rect.width.max(1.0), rect.height.max(1.0)),
            position: self.position.map(|_| Point::new(rect.x, rect.y)),
        }
    }
}

impl Layout {
    /// Where the system window that holds `window` stands, if it is popped out.
    pub fn placement(&self, window: &str) -> Option<Placement> {
        self.floats[self.float_of(window)?].placement
    }

    /// Pops out the floating window that holds `window`, with all its tabs, or records where it has
    /// been moved to. Returns whether that changed anything.
    pub fn pop_out(&mut self, window: &str, placement: Placement) -> bool {
        self.set_placement(window, Some(placement.stored()))
    }

    /// Pops `window` out alone, from wherever it is. It will come back floating at `rect`.
    pub fn pop_out_tab(&mut self, window: &str, rect: Rect) -> bool {
        let placement = Placement {
            size: rect.size(),
            position: None,
        };
        self.place(window, Destination::Float(rect)) && self.pop_out(window, placement)
    }

    /// Returns the system window that holds `window` to the rectangle where it floated.
    /// Returns whether it was popped out.
    pub fn bring_back(&mut self, window: &str) -> bool {
        self.set_placement(window, None)
    }

    fn set_placement(&mut self, window: &str, placement: Option<Placement>) -> bool {
        self.fold(window, false);
        self.float_of(window).is_some_and(|index| {
            std::mem::replace(&mut self.floats[index].placement, placement) != placement
        })
    }
}
