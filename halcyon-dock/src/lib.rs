//! A dock that draws nothing: the tree, its solver, the drop rules and the layout spelling.
//!
//! - A [`Layout`] is the arrangement: splits, tabs and floating windows. It prints and parses
//!   as one line.
//! - [`Rules`] hold what the host knows: the default layout, which windows are required or
//!   transient, and where each opens.
//! - A [`Solution`] is a layout's rectangles in one area.
//! - A [`Gesture`] turns a pointer's travel into changes of the layout.
//!
//! Lengths are logical pixels, with y growing downwards.
//!
//! ```
//! use halcyon_dock::{Metrics, Rect, Rules, Size, Solution, WindowSize};
//!
//! let rules = Rules::new("h[0.25:files,0.75:canvas]")?.required("canvas");
//! let layout = rules.read("h[0.5:files+search!1,0.5:canvas]")?;
//!
//! let mut solution = Solution::default();
//! let area = Rect::new(0.0, 0.0, 802.0, 600.0);
//! solution.solve(&layout, area, &Metrics::default(), |_window| WindowSize {
//!     floor: Size::new(100.0, 50.0),
//!     tab_width: 70.0,
//! });
//! assert_eq!(solution.panes()[1].rect, Rect::new(402.0, 0.0, 400.0, 600.0));
//! # Ok::<(), halcyon_dock::ParseError>(())
//! ```

mod drop;
mod geometry;
mod gesture;
mod layout;
mod metrics;
mod pop_out;
mod rules;
mod solver;
mod spelling;
mod tree;

pub use drop::{Destination, Offer};
pub use geometry::{Axis, Edges, Point, Rect, Side, Size};
pub use gesture::{Gesture, Grab, Torn};
pub use layout::{Float, Layout, MAX_DEPTH, MAX_WINDOWS};
pub use metrics::Metrics;
pub use pop_out::Placement;
pub use rules::{Rules, Spot};
pub use solver::{Divider, Pane, Solution, WindowSize};
pub use spelling::{MAX_SPELLING_BYTES, ParseError};
pub use tree::{Node, Split, Tabs};
