//! Bakes a level's light into a lightmap and probes, on a Vulkan device or on the processor.

mod control;
pub mod trace;
pub mod tree;

pub use control::{BakeError, Control, Pace};
