//! Windows that dock, tab and float.
//!
//! A [`Dock`] holds the arrangement and a [`DockHost`] supplies the windows. The arrangement's own
//! logic is the `halcyon-dock` crate, whose types are re-exported here where a host meets them.

mod host;
mod pane;
mod pop_out;
mod show;
mod state;
mod titles;

pub use halcyon_dock::{Destination, Layout, Metrics, ParseError, Placement, Rules, Side, Spot};
pub use host::{DockHost, Tab};
pub use show::DockResponse;
pub use state::Dock;

use crate::{Rect, Vec2};

impl From<halcyon_dock::Rect> for Rect {
    fn from(rect: halcyon_dock::Rect) -> Self {
        Self::new(rect.x, rect.y, rect.width, rect.height)
    }
}

impl From<Rect> for halcyon_dock::Rect {
    fn from(rect: Rect) -> Self {
        Self::new(rect.min.x, rect.min.y, rect.width(), rect.height())
    }
}

pub(crate) fn point(position: Vec2) -> halcyon_dock::Point {
    halcyon_dock::Point::new(position.x, position.y)
}

pub(crate) fn size(size: Vec2) -> halcyon_dock::Size {
    halcyon_dock::Size::new(size.x, size.y)
}
