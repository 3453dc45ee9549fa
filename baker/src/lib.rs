//! Bakes a level's light into a lightmap and probes, on a Vulkan device or on the processor.
//!
//! [`bake`] does it all, and a [`Control`] watches, paces and cancels it from another thread.

mod atlas;
mod burial;
mod control;
mod gathering;
mod pipeline;
mod preview;
mod probes;
mod progress;
mod request;
mod shards;
mod tasks;
pub mod trace;
pub mod tree;

pub use control::{BakeError, Control, Pace};
pub use pipeline::{Baked, bake};
pub use progress::{Phase, Progress, ZoneSet};
pub use request::{Request, check};
pub use shards::{bake_shard, gather_shards};
