//! A UI toolkit for tools: immediate-mode calls over a retained tree.
//!
//! Describe the interface each frame with plain calls on a [`Ui`], and read the answers at once:
//!
//! ```
//! fn counter(ui: &mut halcyon::Ui, count: &mut u32) {
//!     ui.row(|ui| {
//!         if ui.button("Add one").clicked() {
//!             *count += 1;
//!         }
//!         ui.label(format_args!("{count} so far"));
//!     });
//! }
//!
//! let mut harness = halcyon::Harness::new(halcyon::vec2(200.0, 100.0), 0, counter);
//! harness.click("Add one");
//! assert!(harness.ui.find("1 so far").is_some());
//! ```
//!
//! [`Style`] lays things out, [`Node`] is what a widget of your own is made of, and a frame ends
//! in a [`PaintList`] that any backend can draw.

#[cfg(feature = "wgpu")]
mod backend;
mod color;
#[cfg(feature = "wgpu")]
mod comparison;
pub mod dock;
mod harness;
#[cfg(feature = "wgpu")]
mod host;
mod id;
mod input;
mod layout;
mod motion;
mod output;
mod paint;
mod rect;
mod role;
pub mod text;
mod theme;
mod tree;
mod ui;
mod widgets;
mod words;

pub use accesskit;
#[cfg(feature = "wgpu")]
pub use backend::{Backend, Target};
pub use color::Color;
#[cfg(feature = "wgpu")]
pub use comparison::Difference;
pub use glam::{Vec2, vec2};
pub use harness::Harness;
#[cfg(feature = "wgpu")]
pub use host::*;
pub use id::Id;
pub use input::{
    Action, Chord, ChordError, Event, Ime, Input, Key, Modifiers, PointerButton, Response, Touch,
    TouchOptions, TouchPhase,
};
pub use layout::{Align, Justify, Side, Style};
pub use motion::{Easing, Motion};
pub use output::{Cursor, Output, PointerMode, Waker};
pub use paint::{
    Batch, Corners, PaintList, Painter, Picture, PictureError, Pixels, Plate, Primitive,
    PrimitiveKind, TextureId,
};
pub use rect::{Edges, Rect};
pub use role::{Role, Sense};
pub use text::{Face, Fonts, Icon, Shaped, TextStyle, icons};
pub use theme::{Scheme, Theme, ThemeError, ThemeFile};
pub use ui::{HostedWindow, SystemWindow, SystemWindowResponse};
pub use ui::{Layer, Node, Ui, Widget, WidgetInfo};
#[cfg(feature = "wgpu")]
pub use wgpu;
pub use widgets::*;
#[cfg(feature = "winit")]
pub use winit;
pub use words::Text;

/// The examples of the README and the guide are compiled and run with the other doctests.
#[cfg(all(doctest, feature = "winit"))]
#[doc = concat!(include_str!("../README.md"), include_str!("../../docs/halcyon.md"))]
struct Guide;
