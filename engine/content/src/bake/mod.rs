//! Baked light: what a bake is of, where its texels lie, and the files that hold it.

mod encoding;
mod geometry;
mod layout;
mod level;
mod lightmap;
mod packing;
mod probes;
mod reflections;
mod rgb9e5;
mod sampling;
mod shelves;
mod sidecar;

pub(crate) use geometry::shape_of;
pub use layout::{ChartRect, Layout, Plot};
pub use level::{Lamp, Level, LightSet, Receiver, Zone};
pub use lightmap::{BakedLightmap, Page};
pub use probes::{BakedProbes, BakedVolume, Probe, ProbeGrid};
pub use reflections::{BakedCube, BakedReflections, CubePlace};
pub use rgb9e5::{pack_light, unpack_light};
pub use sidecar::Sidecar;
