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
// These two are open to the tests and the benches alone. Nothing in them but `Device` is promised.
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod tree;

pub use control::{BakeError, Control, Pace};
pub use pipeline::{Baked, bake};
pub use progress::{Phase, Progress, ZoneSet};
pub use request::{Request, check};
pub use shards::{bake_shard, gather_shards};
#[doc(inline)]
pub use trace::Device;
