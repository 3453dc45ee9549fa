//! The DigitalHeaven scene renderer: draws a [`dh_world::Scene`] into a texture, with wgpu.
//!
//! A [`Renderer`] follows the scene's changes by itself. Each frame, hand it the scene and a [`View`].

mod beside;
mod frame;
mod gpu;
mod lighting;
#[cfg(debug_assertions)]
#[doc(hidden)]
pub mod live;
mod passes;
mod picture;
mod quality;
mod read_back;
mod recording;
mod reflections;
mod renderer;
mod stage;
mod stats;
mod studio;
mod targets;
mod timings;
mod view;
mod viewpoint;
mod water;
mod wgsl;

pub use picture::Picture;
pub use quality::Quality;
pub use read_back::{ReadBackError, Reading};
pub use reflections::MirrorBalls;
pub use renderer::{Aside, Renderer};
pub use stats::Stats;
pub use studio::{Easel, Piece, Rig, Shot, Studio};
pub use timings::PassTime;
pub use view::{
    DebugView, Dressing, Grid, Headroom, Hidden, OutlineStyle, Outlines, Streamed, Streaming, View,
    Wearer,
};
pub use water::{WaterLevel, WaterMesh, WaterPatch};
