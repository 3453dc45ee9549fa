//! The DigitalHeaven game client: the frame loop, the player, the console, the preferences, the
//! picture of the world, and the seam that an editor plugs into.
//!
//! A [`Client`] is a Halcyon app. [`halcyon::run`] gives it a window, and a [`Script`] drives the
//! same frames with none.

mod animator;
mod body;
mod client;
mod company;
mod console;
mod cube_capture;
mod debug_view;
mod delta;
mod draft;
mod folders;
mod game;
mod gameplay;
mod inset;
pub mod lines;
#[cfg(debug_assertions)]
mod live;
mod logic;
mod mirror_balls;
mod module;
mod network;
#[doc(hidden)]
pub mod outline;
mod overlay;
mod pad;
mod pause;
mod player;
mod possession;
mod preferences;
#[doc(hidden)]
pub mod readouts;
mod script;
mod session;
mod spawning;
mod touch;
mod view;
mod voxels;
#[doc(hidden)]
pub mod water;

pub use body::ExitMode;
pub use client::Client;
pub use console::{Arguments, Console, Outcome, Severity, Verb, log_to_console, reply};
#[doc(hidden)]
pub use cube_capture::CubeCapture;
pub use folders::Folders;
pub use game::{Arrival, Game, Notice};
#[doc(hidden)]
pub use inset::Inset;
pub use module::{Module, Plug};
pub use pad::{Pad, PadControl};
pub use player::FIELD_OF_VIEW;
pub use preferences::{Declaration, Preference, Preferences, Setting, interface};
pub use script::Script;
pub use session::Session;
pub use view::{GameView, Outlined, camera_of};
