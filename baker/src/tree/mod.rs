//! Trees of boxes over triangles, and the rays that the processor casts through them.
//!
//! A [`Binary`] tree is built once and collapsed to a [`Wide`] one for each kind of device. No
//! result depends on the number of threads, or on the instructions that the processor has.

mod arena;
mod binary;
mod bins;
mod collapse;
mod packet;
mod pieces;
mod rays;
mod simd;

pub use binary::Binary;
pub use collapse::{Child, Wide, WideNode};
pub use rays::{Hit, Rays};

/// How far rounding may move a point, as a share of its largest coordinate. Boxes and rays are
/// both widened by it, so that no box turns away a ray that its triangle would stop.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
